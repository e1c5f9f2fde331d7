// Sends an ABAP SQL statement to ADT's data preview. Every value stays the string that SAP sent.
import { wrapSql } from "../../abap/sql-text.ts";
import { Failure } from "../../base/failure.ts";
import type { XmlElement } from "../../base/xml.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { systemMessages } from "../../messages/systems.ts";
import { type AdtClient, IDEMPOTENT_POST } from "../client.ts";
import { createUnreadableError, getSapErrorInfo } from "../errors.ts";

export interface ColumnSet {
  /** `type` is the ABAP kind: C, N, D, T, P, I and so on. Column names need not be unique. */
  columns: { name: string; type: string; cells: string[] }[];
  rowCount: number;
  /** The number of all matches, if SAP counts them. */
  total?: number;
  /** False if more rows may match: `maxRows` was reached, or SAP applied a lower limit of its own. */
  isComplete: boolean;
}

/** The number of rows that SAP returns when it ignores `rowNumber`. */
const DEFAULT_ROW_LIMIT = 100;

function isCompleteResult(root: XmlElement, rowCount: number, maxRows: number, total: number | undefined): boolean {
  const appliedLimit = Number(/UP TO\s+(\d+)\s+ROWS\s*\.?\s*$/.exec(root.getChildText("executedQueryString"))?.[1]);
  // On some releases `total` counts only the returned rows, so it can disprove completeness but not prove it.
  if (rowCount >= maxRows || rowCount === appliedLimit || (total ?? 0) > rowCount) return false;
  return rowCount !== DEFAULT_ROW_LIMIT || total !== undefined && appliedLimit > rowCount;
}

export const SQL_DISABLED_REASON = "SQL is off (ABAP_MCP_SQL=false)";

/** Its kind is that of a release without the data preview, so that callers take the same routes. */
class SqlDisabledFailure extends Failure {
  constructor() {
    super("unsupported", `Cannot run the SELECT: ${SQL_DISABLED_REASON}`, { next: systemMessages.enableSql });
  }
}

export const isSqlAllowed = (adt: AdtClient): boolean => adt.logon.settings.allowsSql;

export function assertSqlAllowed(adt: AdtClient): void {
  if (!isSqlAllowed(adt)) throw new SqlDisabledFailure();
}

/** Runs `statement` as it is; the client's own queries use `selectRows`. SAP treats a `maxRows` of 0 as unlimited. */
export async function selectColumns(adt: AdtClient, statement: string, maxRows: number): Promise<ColumnSet> {
  assertSqlAllowed(adt);
  const operation = "run the SELECT";
  const cellsByDataSet = new Map<XmlElement, string[]>();
  const getCells = (dataSet: XmlElement) =>
    cellsByDataSet.get(dataSet) ?? cellsByDataSet.set(dataSet, []).get(dataSet)!;
  const root = await adt.requestXml({
    ...IDEMPOTENT_POST,
    operation,
    path: "datapreview/freestyle",
    query: { rowNumber: Math.max(1, maxRows) },
    contentType: "text/plain; charset=utf-8",
    accept: "application/xml, application/vnd.sap.adt.datapreview.table.v1+xml",
    body: wrapSql(statement),
    consumeElement: ({ local, text }, parent) => local === "data" && getCells(parent).push(text) > 0,
  }, "tableData");
  const columns = root.getChildren("columns").map((column) => ({
    name: column.findChild("metadata")?.getAttribute("name") ?? "",
    type: column.findChild("metadata")?.getAttribute("type") ?? "",
    cells: getCells(column.findChild("dataSet") ?? column),
  }));
  if (columns.length === 0) {
    const message = root.find("message");
    throw new Failure(
      "sap",
      `Cannot ${operation}: ${message?.getAttribute("text") || message?.text || "SAP sent no columns"}`,
      {
        next: connectionMessages.fixSapError,
      },
    );
  }
  if (columns.some(({ cells }) => cells.length !== columns[0]!.cells.length)) {
    throw createUnreadableError(operation, "a table with uneven columns");
  }
  const rowCount = columns[0]!.cells.length;
  const totalRows = Number(root.getChildText("totalRows"));
  const total = totalRows > 0 && totalRows >= rowCount ? totalRows : undefined;
  return { columns, rowCount, total, isComplete: isCompleteResult(root, rowCount, maxRows, total) };
}

/** SQL is off, or SAP lacks the service, the authorization or the syntax. A retry would not help. */
export function isSqlRefusal(error: unknown): boolean {
  if (error instanceof SqlDisabledFailure) return true;
  const errorInfo = getSapErrorInfo(error);
  if (!errorInfo) return false;
  // A 400 without an ADT exception comes from the web server or a gateway, as for an expired session.
  return errorInfo.status === 400 ? errorInfo.type !== "" : [403, 404, 405, 406].includes(errorInfo.status);
}
