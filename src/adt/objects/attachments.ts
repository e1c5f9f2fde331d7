// Data that belongs to an object but is inaccessible over ADT, so that the journal cannot restore it.
import { isFailure } from "../../base/failure.ts";
import { compareValue, matchAnyValue, matchPattern, matchValue } from "../sql/conditions.ts";
import type { Condition } from "../sql/query.ts";
import { selectRows } from "../sql/select.ts";
import { fromAllVersions } from "../sql/tables.ts";
import type { Attachment } from "./type-definition.ts";
import { listChildNodes } from "../search/package-tree.ts";
import { isSqlAllowed, isSqlRefusal, SQL_DISABLED_REASON } from "../sql/data-preview.ts";
import { tolerateFailure } from "../tolerated-failures.ts";

/** By the subtype of a tree node: `PS` in `PROG/PS`. */
const LABELS_BY_SUBTYPE: Record<string, string> = { PS: "screen", PC: "GUI status", PZ: "GUI title" };
const MAX_ROWS = 200;

export const listScreens: Attachment = async (adt, object) =>
  (await listChildNodes(adt, object.name, object.type.id)).flatMap(({ type, name }) => {
    const kind = LABELS_BY_SUBTYPE[type.split("/")[1] ?? ""];
    return kind ? [`${kind} ${name}`] : [];
  });

/** `describe` receives the distinct values of `column`. A failed or truncated query does not prove absence. */
function createTableAttachment(
  label: string,
  { table, column, getConditions }: { table: string; column: string; getConditions(name: string): Condition[] },
  describe: (values: string[], name: string) => string[],
): Attachment {
  return async (adt, { name }) => {
    const tables = [fromAllVersions(table, column, ...getConditions(name))];
    const result = await selectRows(adt, { tables, orderBy: [column], distinct: true, limit: MAX_ROWS }).catch(
      tolerateFailure,
    );
    const unlistedNote = isSqlAllowed(adt)
      ? `any ${label} of ${name}, which SAP ${isSqlRefusal(result) ? "refuses" : "failed"} to list`
      : `any ${label} of ${name}, which cannot be listed because ${SQL_DISABLED_REASON}`;
    if (isFailure(result)) return [unlistedNote];
    const attachments = describe(result.rows.flatMap((row) => row[column] || []), name);
    return result.isComplete || attachments.length > 0 ? attachments : [unlistedNote];
  };
}

export const listVariants = createTableAttachment(
  "variants",
  { table: "VARID", column: "VARIANT", getConditions: (name) => [matchValue("REPORT", name)] },
  (names) => names.map((name) => `variant ${name}`),
);

export const listIndexes = createTableAttachment(
  "indexes",
  { table: "DD12L", column: "INDEXNAME", getConditions: (name) => [matchValue("SQLTAB", name)] },
  (names) => names.map((name) => `index ${name}`),
);

/** SAP generates selection screens from the source. */
const excludeSelectionScreens = [..."SWJ"].map((type) => compareValue("TYPE", "<>", type));

/** The probes that one query can replace for many objects. Each table has the object's name in `column`. */
export const BULK_ATTACHMENTS = [
  {
    probe: listScreens,
    tables: [
      { label: "screen", table: "D020S", column: "PROG", conditions: excludeSelectionScreens },
      { label: "GUI status or title", table: "RSMPTEXTS", column: "PROGNAME", conditions: [] },
    ],
  },
  { probe: listVariants, tables: [{ label: "variant", table: "VARID", column: "REPORT", conditions: [] }] },
  { probe: listIndexes, tables: [{ label: "index", table: "DD12L", column: "SQLTAB", conditions: [] }] },
];

/** The key of a component's document is the object's name followed by the component's name. */
export function createDocumentationAttachment(
  documentClasses: string[],
  isOwnKey = (key: string, name: string) => key === name,
): Attachment {
  const getConditions = (name: string) => [matchAnyValue("ID", documentClasses), matchPattern("OBJECT", `${name}*`)];
  return createTableAttachment(
    "documentation",
    { table: "DOKIL", column: "OBJECT", getConditions },
    (keys, name) => keys.some((key) => isOwnKey(key, name)) ? [`the documentation of ${name}`] : [],
  );
}

/** The journal holds the texts of one language. */
export function createTranslationAttachment(
  table: string,
  key: string,
  column: string,
  getKey = (name: string) => name,
): Attachment {
  return createTableAttachment(
    "translations",
    { table, column, getConditions: (name) => [matchValue(key, getKey(name))] },
    (languages, name) => languages.length > 1 ? [`the translations of ${name}`] : [],
  );
}

export const createTextPoolAttachment = (getProgramName?: (name: string) => string): Attachment =>
  createTranslationAttachment("D010TINF", "PROG", "LANGUAGE", getProgramName);
