// Builds the text of every SELECT that the client sends, except a user's own statement in adt_query.
import { ALWAYS_FALSE } from "./conditions.ts";
import type { Condition, QueryTable, SqlQuery } from "./query.ts";

export function buildStatement({ tables, orderBy = [], descending, distinct }: SqlQuery): string {
  const hasJoins = tables.length > 1;
  /** By result field, the qualified column of the first table that lists it. */
  const columnsByField = new Map<string, string>();
  const whereConditions: string[] = [];
  const fromClauses = tables.map(({ name, columns, where, isLeftJoin }, index) => {
    const qualifier = hasJoins ? `t${index}~` : "";
    const joinConditions: string[] = [];
    for (const [field, column] of Object.entries(columns)) {
      if (columnsByField.has(field)) joinConditions.push(`${qualifier}${column} = ${columnsByField.get(field)}`);
      else columnsByField.set(field, qualifier + column);
    }
    const conditions = where.map((condition) => condition(name, qualifier));
    (isLeftJoin && index > 0 ? joinConditions : whereConditions).push(...conditions);
    if (index === 0) return hasJoins ? `${name} AS t0` : name;
    return `${isLeftJoin ? "LEFT OUTER" : "INNER"} JOIN ${name} AS t${index} ON ${joinConditions.join(" AND ")}`;
  });
  const selectList = [...columnsByField].map(([field, column]) =>
    column.split("~").at(-1) === field ? column : `${column} AS ${field}`
  );
  const sortKeys = orderBy.map((field) => `${columnsByField.get(field)}${descending ? " DESCENDING" : ""}`);
  return [
    `SELECT ${distinct ? "DISTINCT " : ""}${selectList.join(", ")} FROM ${fromClauses.join(" ")}`,
    whereConditions.length > 0 && `WHERE ${whereConditions.join(" AND ")}`,
    sortKeys.length > 0 && `ORDER BY ${sortKeys.join(", ")}`,
  ].filter(Boolean).join(" ");
}

/** `undefined` if `tableName` is not an identifier. A table name cannot be quoted, so it is validated instead. */
export const buildCountStatement = (tableName: string): string | undefined =>
  /^[\w/]+$/.test(tableName) ? `SELECT COUNT(*) AS n FROM ${tableName}` : undefined;

/** Selects only a count for each group of equal rows, so that no value leaves SAP. `undefined` as above. */
export const buildDuplicatesStatement = (tableName: string, columns: string[]): string | undefined =>
  columns.every((column) => /^[\w/]+$/.test(column))
    ? buildCountStatement(tableName)?.concat(` GROUP BY ${columns.join(", ")} HAVING COUNT(*) > 1`)
    : undefined;

/** True if a condition matches no row, so that the query need not be sent. */
export const isUnsatisfiable = ({ tables }: SqlQuery): boolean =>
  tables.some(({ name, where }) => where.some((condition) => condition(name, "") === ALWAYS_FALSE));

/** `subqueryTable` must list exactly one column. */
export function matchSubquery(column: string, subqueryTable: QueryTable): Condition {
  const subquery = { tables: [subqueryTable] };
  return (_, qualifier) =>
    isUnsatisfiable(subquery) ? ALWAYS_FALSE : `${qualifier}${column} IN ( ${buildStatement(subquery)} )`;
}
