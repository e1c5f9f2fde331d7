import { parseSelectedTables } from "../../abap/sql-tables.ts";
import { createMissingServiceHandler } from "../../adt/discovery.ts";
import { assertSqlAllowed, selectColumns } from "../../adt/sql/data-preview.ts";
import { copyWithDetails, isFailure } from "../../base/failure.ts";
import { objectMessages } from "../../messages/objects.ts";
import { count, text } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { assertReadable } from "./query-guard.ts";

const MAX_ROWS = 5000;
const MAX_SQL_CHARS = 100_000;
/** The ABAP kinds of packed numbers, integers and floating point numbers. */
const NUMERIC_TYPE = /^[PIbs8Fae]$/;

/** Moves a trailing sign to the front. Returns a string, because a JSON number would lose precision. */
const normalizeNumber = (value: string) => value.trim().replace(/^(.*?)\s*-$/, "-$1");

/** The data preview adds its own row limit, and reports another one as a grammar error. */
function addRowLimitAdvice(error: unknown, sql: string): unknown {
  const hasRowLimit = /^\s*SELECT\s+SINGLE\s|\sUP\s+TO\s+\d+\s+ROWS\b|\sLIMIT\s+\d+[\s.;]*$/i.test(sql);
  return hasRowLimit && isFailure(error, "sap")
    ? copyWithDetails(error, {}, { next: objectMessages.useMaxRows })
    : error;
}

export const queryTool = defineTool({
  name: "adt_query",
  toolset: "workflow",
  effect: "read",
  description:
    "One ABAP SQL SELECT (tab~field, 'UPPER CASE' names, DESCENDING; maxRows instead of LIMIT; no INTO). Repository and Dictionary tables only, unless the " +
    "user allowed data. Values are exact strings.",
  input: { sql: text.max(MAX_SQL_CHARS), maxRows: count },
  truncationHint: "Select fewer columns or rows.",
  async run({ sql, maxRows }, env) {
    assertSqlAllowed(env.adt);
    await assertReadable(env, parseSelectedTables(sql));
    const limit = Math.min(maxRows || env.settings.defaultMaxRows, MAX_ROWS);
    const { columns, rowCount, total = 0, isComplete } = await selectColumns(env.adt, sql, limit + 1)
      .catch(createMissingServiceHandler(env.adt, "datapreview", "data preview"))
      .catch((error) => Promise.reject(addRowLimitAdvice(error, sql)));
    const matchCount = total > rowCount ? total : `More than ${limit}`;
    const truncationNotice = rowCount > limit
      ? `${matchCount} rows match. Narrow the query, or raise maxRows (up to ${MAX_ROWS}).`
      : `SAP returned only ${rowCount} rows, and ${total > rowCount ? total : "more may"} match. Narrow the query.`;
    return {
      columns: columns.map(({ name }) => name),
      rows: Array.from(
        { length: Math.min(rowCount, limit) },
        (_, row) =>
          columns.map(({ cells, type }) => NUMERIC_TYPE.test(type) ? normalizeNumber(cells[row]!) : cells[row]),
      ),
      more: isComplete ? undefined : truncationNotice,
    };
  },
});
