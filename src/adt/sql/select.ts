// Runs a query as one statement. If SAP refuses it, SAP's error is thrown.
import type { AdtClient } from "../client.ts";
import { MAX_ROWS, type Row, type RowSet, type SqlQuery } from "./query.ts";
import { selectColumns } from "./data-preview.ts";
import { buildCountStatement, buildDuplicatesStatement, buildStatement, isUnsatisfiable } from "./statement.ts";

/** Formats as asXML does, so that ADT and the ICF service return equal values. */
function formatValue(value: string, abapType: string): string {
  return abapType === "D" ? value.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3") : value.trimEnd();
}

/** Values have no trailing spaces, and dates are `YYYY-MM-DD`. */
export async function selectRows(adt: AdtClient, query: SqlQuery): Promise<RowSet> {
  if (isUnsatisfiable(query)) return { rows: [], isComplete: true };
  const { limit = MAX_ROWS } = query;
  // The extra row shows whether more than `limit` rows match.
  const { columns, rowCount, total, isComplete } = await selectColumns(adt, buildStatement(query), limit + 1);
  const rows = Array.from({ length: Math.min(rowCount, limit) }, (_, index) => {
    const row: Row = {};
    for (const { name, type, cells } of columns) row[name] = formatValue(cells[index]!, type);
    return row;
  });
  // On some releases `total` counts only the returned rows.
  return { rows, isComplete, total: !isComplete && total !== rowCount ? total : undefined };
}

/** Whether two rows of the logon client agree in all `columns`. `undefined` if a name is not an identifier. */
export async function hasDuplicateRows(
  adt: AdtClient,
  tableName: string,
  columns: string[],
): Promise<boolean | undefined> {
  const statement = buildDuplicatesStatement(tableName, columns);
  return statement ? (await selectColumns(adt, statement, 1)).rowCount > 0 : undefined;
}

/** Counts in the logon client only. `undefined` if `tableName` is not an identifier or SAP returns no number. */
export async function countRows(adt: AdtClient, tableName: string): Promise<number | undefined> {
  const statement = buildCountStatement(tableName);
  if (!statement) return undefined;
  const cell = (await selectColumns(adt, statement, 1)).columns[0]?.cells[0]?.trim() ?? "";
  return /^\d+$/.test(cell) ? Number(cell) : undefined;
}
