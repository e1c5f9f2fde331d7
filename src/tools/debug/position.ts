// The position of a stop, as results show it.
import type { AdtClient } from "../../adt/client.ts";
import type { SkippedStop } from "../../adt/debugger/debug-run.ts";
import type { Frame } from "../../adt/debugger/stack.ts";
import { getPartAddress } from "../../adt/objects/object.ts";
import { parseSourcePosition, tryParsePartUri } from "../../adt/objects/uri.ts";
import { readContent } from "../../adt/source/content.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";

const MAX_CALLERS = 8;

const SKIP_REASONS: Record<SkippedStop["reason"], string> = {
  nonExclusive: "SAP offered only non-exclusive debugging, in which each step commits database changes",
  notAttachable: "The program had dumped, or SAP allowed no attach",
};

function getAddress(uri: string): string {
  const part = tryParsePartUri(uri);
  return part ? getPartAddress(part) : uri.split("#")[0]!;
}

const formatFrame = ({ uri, line, procedure }: Frame) => ({ objectUri: getAddress(uri), line, procedure });

async function readSourceLine(adt: AdtClient, { uri, line }: Frame): Promise<string | undefined> {
  const part = tryParsePartUri(uri);
  if (!part?.kind.language) return undefined;
  const content = await readContent(adt, part, "active").catch(ignoreFailureKinds("notFound", "sap", "unsupported"));
  return content?.text.split("\n")[line - 1]?.trim();
}

export async function formatPosition(adt: AdtClient, [top, ...frames]: [Frame, ...Frame[]]) {
  const callers = frames.filter(({ isFramework }) => !isFramework);
  return {
    ...formatFrame(top),
    source: await readSourceLine(adt, top),
    calledFrom: omitIfEmpty(callers.slice(0, MAX_CALLERS).map(formatFrame)),
    moreCallers: callers.length > MAX_CALLERS ? callers.length - MAX_CALLERS : undefined,
  };
}

export const formatSkippedStop = ({ uri, reason }: SkippedStop) => ({
  objectUri: getAddress(uri),
  line: parseSourcePosition(uri).line,
  reason: SKIP_REASONS[reason],
});
