import { formatUriFragment } from "../abap/statements.ts";
import { getKindBehavior } from "../kinds/behaviors.ts";
import type { Release } from "../releases.ts";
import { getPartUri } from "../state/uris.ts";
import { checkAbap } from "./abap.ts";
import { checkCds } from "./cds.ts";
import { checkDocument, checkTable } from "./dictionary.ts";
import { checkPlugin } from "./enhancements.ts";
import type { CheckContext, Finding } from "./finding.ts";
import { checkXml } from "./xml.ts";

const checkers = {
  abap: checkAbap,
  table: checkTable,
  document: checkDocument,
  cds: checkCds,
  xml: checkXml,
  json: () => [],
  text: () => [],
  none: () => [],
};

export async function runCheck(check: CheckContext): Promise<Finding[]> {
  const { kind } = check.object;
  if (kind.code === "ENHO") return await checkPlugin(check);
  return [...await checkers[kind.format](check), ...getKindBehavior(kind).check?.(check) ?? []];
}

export function getFindingUri(release: Release, { object, part, start, end, line = 1 }: Finding): string {
  return getPartUri(release, object, part) + (start ? formatUriFragment(start, end) : `#start=${line}`);
}
