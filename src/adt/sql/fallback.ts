// Runs a query as one statement, or with a client-side join if SAP refuses joins. Refusals are cached.
import { ignoreFailureKinds } from "../../base/failure.ts";
import type { AdtClient } from "../client.ts";
import { searchObjects } from "../search/search.ts";
import { selectWithClientJoin } from "./client-join.ts";
import { matchValue } from "./conditions.ts";
import { type QueryTable, type Row, type RowSet, type SqlQuery, SqlUnavailableError } from "./query.ts";
import { selectRows } from "./select.ts";
import { isSqlAllowed, isSqlRefusal, SQL_DISABLED_REASON } from "./data-preview.ts";
import { isUnsatisfiable } from "./statement.ts";
import { fromObjectDirectory } from "./tables.ts";
import { applyEnglishFallback } from "./text-tables.ts";

const ALL_SQL_REFUSED = "SAP refuses SQL";

/** A refusal may concern one table or one piece of syntax. A refusal of the simplest query concerns all SQL. */
async function probeSqlAccess(adt: AdtClient): Promise<void> {
  const tables = [fromObjectDirectory("DEVC", "OBJ_NAME", matchValue("OBJ_NAME", "$TMP"))];
  await selectRows(adt, { tables, orderBy: ["OBJ_NAME"], limit: 1 }).catch(async (error) => {
    if (!isSqlRefusal(error)) throw error;
    // Throws if SAP refuses the rest of ADT too, in which case the refusal is not specific to SQL.
    await searchObjects(adt, { query: "$TMP", objectType: "DEVC/K", maxResults: 1 });
    adt.cache.sqlRefusals.add("everything");
  });
}

/** Returns SAP's refusal instead of throwing it. */
async function trySelect(adt: AdtClient, select: typeof selectRows, query: SqlQuery): Promise<RowSet | Error> {
  if (adt.cache.sqlRefusals.has("everything")) throw new SqlUnavailableError(ALL_SQL_REFUSED);
  try {
    return await select(adt, query);
  } catch (error) {
    if (!isSqlRefusal(error)) throw error;
    await adt.cache.sqlRefusals.probe.getValue(() => probeSqlAccess(adt)).catch(
      ignoreFailureKinds("sap", "notFound", "unsupported"),
    );
    return error as Error;
  }
}

/** Throws `SqlUnavailableError` if SAP refuses the query in both forms. */
export async function selectWithFallback(adt: AdtClient, query: SqlQuery): Promise<RowSet> {
  if (isUnsatisfiable(query)) return { rows: [], isComplete: true };
  if (!isSqlAllowed(adt)) throw new SqlUnavailableError(SQL_DISABLED_REASON);
  const refusals = adt.cache.sqlRefusals;
  const hasJoins = query.tables.length > 1;
  let result = hasJoins && refusals.has("joins") ? undefined : await trySelect(adt, selectRows, query);
  if (!result || hasJoins && result instanceof Error) {
    result = await trySelect(adt, selectWithClientJoin, query);
    if (!(result instanceof Error)) refusals.add("joins");
  }
  if (result instanceof Error) {
    throw new SqlUnavailableError(refusals.has("everything") ? ALL_SQL_REFUSED : result.message);
  }
  result.rows.forEach(applyEnglishFallback);
  return result;
}

/** Throws `SqlUnavailableError` if the result is truncated. `orderBy` is a space-separated list of fields. */
export async function selectAllRows(adt: AdtClient, orderBy: string, ...tables: QueryTable[]): Promise<Row[]> {
  const { rows, isComplete } = await selectWithFallback(adt, { tables, orderBy: orderBy.split(" ") });
  if (isComplete) return rows;
  throw new SqlUnavailableError(`SAP returned only the first ${rows.length} rows of ${tables[0]?.name}`);
}
