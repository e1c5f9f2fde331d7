// Which programs have plug-ins, from SAP's index table. It saves one request for each source that has none.
import { POOL_NAME_LENGTH } from "../../abap/include-names.ts";
import { Failure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import type { AdtClient } from "../client.ts";
import type { SapObject } from "../objects/object.ts";
import { matchAnyCondition, matchPattern, matchValue } from "../sql/conditions.ts";
import type { Condition, QueryTable, Row } from "../sql/query.ts";
import { selectRows } from "../sql/select.ts";
import { fromTable } from "../sql/tables.ts";
import { canHostPlugins, getHostProgramName } from "./options.ts";

const MAX_PATTERNS = 60;
const MAX_NAME_LENGTH = 40;

/** Matches a superset of `names` with a statement of bounded size, by shortening them to common prefixes. */
function matchNamePrefixes(column: string, names: string[]): Condition {
  let patterns = [...new Set(names)];
  for (let length = MAX_NAME_LENGTH; patterns.length > MAX_PATTERNS; length--) {
    patterns = [...new Set(names.map((name) => name.length < length ? name : `${name.slice(0, length)}*`))];
  }
  return matchAnyCondition(patterns.map((pattern) => matchPattern(column, pattern)));
}

async function selectDistinctRows(adt: AdtClient, ...tables: QueryTable[]): Promise<Row[]> {
  const { rows, isComplete } = await selectRows(adt, { tables, distinct: true });
  if (isComplete) return rows;
  throw new Failure("limit", `SAP returned only the first ${rows.length} rows of ENHINCINX`, {
    next: connectionMessages.reduceRequestSize,
  });
}

/** Returns a predicate that tells whether the main program of one of `objects` has plug-ins. */
export async function readEnhancedObjects(
  adt: AdtClient,
  objects: SapObject[],
): Promise<(object: SapObject) => boolean> {
  const isSharedInclude = ({ type, group }: SapObject) => Boolean(type.needsMainProgram && !group);
  const getKey = (object: SapObject) =>
    isSharedInclude(object) ? object.name : getHostProgramName(object.group ?? object);
  const candidates = objects.filter(canHostPlugins);
  const programNames = candidates.filter((object) => !isSharedInclude(object)).map(getKey);
  const includeNames = candidates.filter(isSharedInclude).map(getKey);
  const rows = await Promise.all([
    selectDistinctRows(adt, fromTable("ENHINCINX", "NAME=PROGRAMNAME", matchNamePrefixes("PROGRAMNAME", programNames))),
    selectDistinctRows(
      adt,
      fromTable("D010INC", "MASTER NAME=INCLUDE", matchNamePrefixes("INCLUDE", includeNames)),
      fromTable("ENHINCINX", "MASTER=PROGRAMNAME"),
    ),
  ]);
  const enhancedNames = new Set(rows.flat().map(({ NAME }) => NAME));
  return (object) => canHostPlugins(object) && enhancedNames.has(getKey(object));
}

/** Also lists what the plug-in list of a source omits, such as class enhancements. */
export async function listIndexedPlugins(adt: AdtClient, host: SapObject) {
  const table = fromTable("ENHINCINX", "FULL_NAME ENHINCLUDE", matchValue("PROGRAMNAME", getHostProgramName(host)));
  return (await selectDistinctRows(adt, table)).map(({ FULL_NAME = "", ENHINCLUDE = "" }) => ({
    implementation: ENHINCLUDE.slice(0, POOL_NAME_LENGTH).replace(/=+$/, ""),
    option: FULL_NAME,
  }));
}
