// Runs a query on a system that refuses joins: selects from each table separately and joins the rows in the client.
import { compareStrings, splitIntoBatches, uniqueBy } from "../../base/collections.ts";
import type { AdtClient } from "../client.ts";
import { matchAnyValue } from "./conditions.ts";
import { MAX_ROWS, type QueryTable, type Row, type RowSet, type SqlQuery, SqlUnavailableError } from "./query.ts";
import { selectRows } from "./select.ts";
import { isSqlRefusal } from "./data-preview.ts";

export const KEYS_PER_SELECT = 500;

/** A statement with at most this many keys is not refused for its size. */
const MAX_UNSPLIT_KEYS = 20;

/** The rows of `table` whose `keyFields[0]` is in `values`. A list that SAP refuses is retried in halves. */
async function selectByKeys(
  adt: AdtClient,
  table: QueryTable,
  keyFields: string[],
  values: string[],
): Promise<RowSet[]> {
  const where = [...table.where, matchAnyValue(table.columns[keyFields[0]!]!, values)];
  try {
    return [await selectRows(adt, { tables: [{ ...table, where }], orderBy: keyFields, limit: 10 * MAX_ROWS })];
  } catch (error) {
    if (!isSqlRefusal(error) || values.length <= MAX_UNSPLIT_KEYS) throw error;
    const middleIndex = Math.ceil(values.length / 2);
    const firstHalf = await selectByKeys(adt, table, keyFields, values.slice(0, middleIndex));
    return [...firstHalf, ...await selectByKeys(adt, table, keyFields, values.slice(middleIndex))];
  }
}

async function joinTable(adt: AdtClient, rows: Row[], table: QueryTable): Promise<Row[]> {
  const [firstRow] = rows;
  if (!firstRow) return [];
  const fields = Object.keys(table.columns);
  const keyFields = fields.filter((field) => field in firstRow);
  const keyValues = [...new Set(rows.map((row) => row[keyFields[0]!]!))].filter(Boolean);
  const batches = splitIntoBatches(keyValues, KEYS_PER_SELECT);
  const rowSets = (await Promise.all(batches.map((values) => selectByKeys(adt, table, keyFields, values)))).flat();
  if (rowSets.some(({ isComplete }) => !isComplete)) {
    throw new SqlUnavailableError(`too many rows of ${table.name} for a client-side join`);
  }
  const getJoinKey = (row: Row) => keyFields.map((field) => row[field]).join("\n");
  const matchesByKey = Map.groupBy(rowSets.flatMap((rowSet) => rowSet.rows), getJoinKey);
  const defaultMatches = table.isLeftJoin ? [Object.fromEntries(fields.map((field) => [field, ""]))] : [];
  // The first `row` fixes the field order; the second keeps its keys, which a default match has empty.
  return rows.flatMap((row) =>
    (matchesByKey.get(getJoinKey(row)) ?? defaultMatches).map((match) => ({ ...row, ...match, ...row }))
  );
}

async function joinTables(adt: AdtClient, rows: Row[], tables: QueryTable[]): Promise<Row[]> {
  for (const table of tables) rows = await joinTable(adt, rows, table);
  return rows;
}

export async function selectWithClientJoin(adt: AdtClient, query: SqlQuery): Promise<RowSet> {
  const { tables, orderBy = [], descending, distinct, limit = MAX_ROWS } = query;
  const [firstTable, ...joinedTables] = tables as [QueryTable, ...QueryTable[]];
  const innerTables = joinedTables.filter((table) => !table.isLeftJoin);
  const leftTables = joinedTables.filter((table) => table.isLeftJoin);
  const firstOrderBy = orderBy.filter((field) => field in firstTable.columns);
  const firstRowSet = await selectRows(adt, {
    tables: [firstTable],
    orderBy: firstOrderBy.length ? firstOrderBy : Object.keys(firstTable.columns),
    descending,
    limit: innerTables.length ? MAX_ROWS : limit,
  });
  const sortRows = (rows: Row[]) =>
    rows.sort((a, b) => {
      const field = orderBy.find((sortField) => a[sortField] !== b[sortField]);
      if (!field) return 0;
      return descending ? compareStrings(b[field]!, a[field]!) : compareStrings(a[field]!, b[field]!);
    });
  let rows: Row[] = [];
  const batches = splitIntoBatches(firstRowSet.rows, KEYS_PER_SELECT);
  // If `firstTable` has the primary sort field, later batches sort after `rows` and are not needed beyond `limit`.
  while (batches.length > 0 && !(rows.length > limit && firstOrderBy[0] === orderBy[0])) {
    rows = rows.concat(await joinTables(adt, batches.shift()!, innerTables));
    if (distinct) rows = uniqueBy(rows, (row) => JSON.stringify(row));
  }
  const joinedRowCount = firstRowSet.isComplete && batches.length === 0 ? rows.length : undefined;
  return {
    rows: sortRows(await joinTables(adt, sortRows(rows).slice(0, limit), leftTables)),
    isComplete: firstRowSet.isComplete && rows.length <= limit,
    total: innerTables.length ? joinedRowCount : firstRowSet.total,
  };
}
