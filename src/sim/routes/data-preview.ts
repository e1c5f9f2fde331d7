import {
  createXmlResponse,
  getAdtMediaType,
  negotiateMediaType,
  requireParameter,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import type { Switches } from "../options.ts";
import { createAuthorizationError, createSqlError } from "../sql/errors.ts";
import { type QueryResult, runQuery } from "../sql/query.ts";
import { type Column, getInitialValue, isNumeric } from "../sql/table.ts";
import { addPrefix, declareNamespaces, escapeXml, renderTextElements, renderXml } from "../xml.ts";

const TABLE_DATA_MEDIA_TYPE = getAdtMediaType("datapreview.table.v1+xml");
const MAX_LINE_LENGTH = 255;

/** The statement as SAP sees it: lines silently truncated, and comments removed, even inside a literal. */
function parseStatement(body: string): string {
  const lines = body.split(/\r?\n/).map((line) => line.slice(0, MAX_LINE_LENGTH)).filter((line) =>
    !line.startsWith("*")
  );
  return lines.map((line) => line.replace(/".*/, "")).join("\n");
}

function formatCell(switches: Switches, column: Column, value: unknown): string {
  const text = String(value ?? getInitialValue(column));
  if (column.type === "T" && switches.timeFormat === "HH:MM:SS") return text.replace(/(\d\d)(?=\d)/g, "$1:");
  if (!isNumeric(column)) return text;
  const decimalText = typeof value === "string" || "Fae".includes(column.type)
    ? text
    : Number(text).toFixed(column.decimals);
  if (!decimalText.startsWith("-")) return `${decimalText} `;
  return switches.negativeNumbers === "leadingSign" ? decimalText : `${decimalText.slice(1)}-`;
}

function createTableDataResponse(
  { system }: RouteCall,
  result: QueryResult,
  headerFields: Record<string, string | number>,
  withKeys: boolean,
) {
  const columns = result.columns.map((column, index) => {
    const { name, type, key } = column;
    const columnInfo = {
      name,
      type,
      description: name,
      keyAttribute: withKeys && key,
      colType: "",
      isKeyFigure: false,
    };
    const cells = result.rows.map((row) =>
      renderXml("dataPreview:data", {}, escapeXml(formatCell(system.switches, column, row[index])))
    );
    const metadata = renderXml("dataPreview:metadata", addPrefix("dataPreview", columnInfo));
    return renderXml("dataPreview:columns", {}, metadata, renderXml("dataPreview:dataSet", {}, cells));
  });
  const root = renderXml(
    "dataPreview:tableData",
    declareNamespaces("dataPreview"),
    renderTextElements(addPrefix("dataPreview", headerFields)),
    columns,
  );
  return createXmlResponse(root, TABLE_DATA_MEDIA_TYPE);
}

async function runPreview(call: RouteCall, statement: string, isFreestyle: boolean): Promise<SimResponse> {
  const { system, logon, request } = call;
  negotiateMediaType(call, TABLE_DATA_MEDIA_TYPE);
  if (!system.switches.sql) throw createAuthorizationError();
  const { sqlLiteralLimit, sqlRowLimit, sqlTotalRows } = system.switches;
  if (sqlLiteralLimit && (statement.match(/'[^']*'/g)?.length ?? 0) > sqlLiteralLimit) {
    throw createSqlError("The statement is too long or too complex.");
  }
  const startTime = performance.now();
  const { columns, rows } = await runQuery(system, logon.client, statement);
  const requestedRowCount = Number(request.query.rowNumber ?? 100);
  const rowLimit = Math.min(
    requestedRowCount ? requestedRowCount + (isFreestyle ? 0 : 1) : Infinity,
    sqlRowLimit || Infinity,
  );
  const returnedRows = rows.slice(0, rowLimit);
  const totalRows = isFreestyle ? (sqlTotalRows === "matches" ? rows : returnedRows).length : 0;
  const headerFields = {
    ...sqlTotalRows !== "absent" && { totalRows },
    isHanaAnalyticalView: "false",
    executedQueryString: `${statement.replaceAll("\n", " ")}   INTO     TABLE @DATA(LT_RESULT)   UP TO ${
      Math.min(requestedRowCount, rowLimit)
    }  ROWS   .`,
    queryExecutionTime: (performance.now() - startTime).toFixed(7),
  };
  return createTableDataResponse(call, { columns, rows: returnedRows }, headerFields, !isFreestyle);
}

export const dataPreviewRoutes: Route[] = [{
  method: "POST",
  path: "datapreview/freestyle",
  discovery: { title: "Freestyle Data Preview", templates: ["{?rowNumber}"] },
  handle: (call) => runPreview(call, parseStatement(call.request.body), true),
}, {
  method: "POST",
  path: "datapreview/ddic",
  discovery: { title: "Dictionary Data Preview", templates: ["{?rowNumber,ddicEntityName}"] },
  handle(call) {
    const table = requireParameter(call, "ddicEntityName");
    return runPreview(call, parseStatement(call.request.body) || `SELECT * FROM ${table}`, false);
  },
}, {
  method: "GET",
  path: "datapreview/ddic/:table/metadata",
  handle: (call) => runPreview(call, `SELECT * FROM ${call.params.table} WHERE 1 = 0`, false),
}];
