import { parseIdentifier } from "../../adt/objects/identifiers.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import type { SapObject } from "../../adt/objects/object.ts";
import { runWithResolvedPart } from "../../adt/objects/resolve.ts";
import { parseMethodName } from "../../adt/objects/uri.ts";
import { readReferencingObjects, readUsageLocations } from "../../adt/search/where-used.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { Failure, ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { count, objectUri, text } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";
import { describeUsages } from "./member-usages.ts";
import { getMaxLinesPerObject, MAX_LINE_CHARS } from "./output-limits.ts";

const MAX_DEPTH = 10;

async function listReferencingObjects({ adt, settings }: Env, object: SapObject, maxResults?: number) {
  const references = await readReferencingObjects(adt, object);
  // Throws notFound for a misspelled name, for which SAP also returns an empty list.
  if (references.length === 0) await readMetadata(adt, object);
  const shown = references.slice(0, maxResults || settings.defaultMaxRows);
  const usages = await readUsageLocations(adt, shown).catch(tolerateFailure);
  const maxLines = getMaxLinesPerObject(shown.length);
  return {
    objectUri: object.uri,
    total: references.length,
    users: shown.map((reference, index) => {
      const objectUsages = isFailure(usages) ? [] : usages[index]!;
      const lines = objectUsages.slice(0, maxLines).map((usage) => ({
        include: usage.include,
        line: usage.line,
        method: usage.method,
        lineInMethod: usage.lineInMethod,
        text: usage.text.slice(0, MAX_LINE_CHARS),
      }));
      return {
        name: reference.name,
        type: reference.type,
        package: reference.package,
        description: reference.description,
        objectUri: reference.uri,
        lines: omitIfEmpty(lines),
        moreLines: objectUsages.length - lines.length || undefined,
      };
    }),
    linesMissing: isFailure(usages) ? usages.message : undefined,
    more: references.length > shown.length
      ? `Only ${shown.length} of ${references.length} users are shown. Raise maxResults for more.`
      : undefined,
  };
}

/** The member that `member` or `objectUri` names. */
function getMember(objectUri: string, member: string | undefined): string | undefined {
  const memberInUri = parseIdentifier(objectUri).method ?? parseMethodName(objectUri);
  if (!member || !memberInUri || member.trim().toUpperCase() === memberInUri.toUpperCase()) {
    return member ?? memberInUri;
  }
  throw new Failure(
    "input",
    `objectUri names the member ${memberInUri.slice(0, 130)}, but member is ${member.slice(0, 130)}`,
    { next: connectionMessages.correctArguments },
  );
}

export const whereUsedTool = defineTool({
  name: "adt_where_used",
  toolset: "core",
  effect: "read",
  description: "List the users of an object or one member, with the lines. Active versions only.",
  input: {
    objectUri,
    member: text.optional().describe("Method, attribute, type, event, FORM, field or message number"),
    depth: count.describe("Levels of callers"),
    maxResults: count,
  },
  parameterAliases: { method: "member" },
  run({ objectUri, maxResults, depth = 1, ...args }, env) {
    if (depth > MAX_DEPTH) {
      throw new Failure("limit", `depth is ${depth}, and the limit is ${MAX_DEPTH}`, {
        next: connectionMessages.reduceRequestSize,
      });
    }
    const options = { member: getMember(objectUri, args.member), depth, maxResults };
    return runWithResolvedPart(env.adt, objectUri, async (part) => {
      const result = options.member || depth > 1
        ? undefined
        : await listReferencingObjects(env, part.object, maxResults).catch(ignoreFailureKinds("unsupported"));
      return result ?? describeUsages(env, part, options);
    });
  },
});
