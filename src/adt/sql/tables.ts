// The tables of a query. Two tables are joined on the fields that both list.
import { matchValue } from "./conditions.ts";
import type { Condition, QueryTable } from "./query.ts";

/** Falsy values are skipped, so that a caller can write `pattern && matchPattern(…)`. */
type OptionalCondition = Condition | "" | false | undefined;

/** Like `fromTable`, but includes the inactive rows of a dictionary table. */
export function fromAllVersions(name: string, columns: string, ...conditions: OptionalCondition[]): QueryTable {
  const pairs = columns.split(" ").map((entry) => entry.split("="));
  return {
    name,
    columns: Object.fromEntries(pairs.map(([field, column = field]) => [field, column])),
    where: conditions.filter((condition) => typeof condition === "function"),
  };
}

/**
 * `columns` lists `COLUMN` or `FIELD=COLUMN` entries, such as `NAME=OBJ_NAME DEVCLASS`.
 * Of a dictionary table (`DD…`), only the active rows are selected.
 */
export const fromTable = (name: string, columns: string, ...conditions: OptionalCondition[]): QueryTable =>
  fromAllVersions(name, columns, name.startsWith("DD") && matchValue("AS4LOCAL", "A"), ...conditions);

export const toLeftJoin = (table: QueryTable): QueryTable => ({ ...table, isLeftJoin: true });

/** The TADIR entries that are not marked as deleted, of `objectType` or of all types. */
export function fromObjectDirectory(
  objectType: string | undefined,
  columns: string,
  ...conditions: OptionalCondition[]
): QueryTable {
  const typeCondition = objectType && matchValue("OBJECT", objectType);
  return fromTable(
    "TADIR",
    columns,
    matchValue("PGMID", "R3TR"),
    typeCondition,
    matchValue("DELFLAG", " "),
    ...conditions,
  );
}
