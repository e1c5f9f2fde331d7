// The read-only repository service that some systems expose under a custom ICF node.
import { EMPTY_RESPONSE, type RouteCall, type SimResponse } from "../http/exchange.ts";
import { createHtmlResponse } from "../http/pages.ts";
import type { Route } from "../http/router.ts";
import { getDatabase } from "../sql/database.ts";
import { toLanguageKey } from "../sql/repository/values.ts";
import { type Dialect, dialects } from "./dialects.ts";
import { dictionaryMethods } from "./dictionary-methods.ts";
import { directoryMethods } from "./directory-methods.ts";
import { type Fields, MAX_ROWS, MethodError, type MethodResult, type ParameterGetter } from "./method.ts";
import { TableReader } from "./table-reader.ts";
import { sourceMethods } from "./source-methods.ts";

const methods = [...directoryMethods, ...dictionaryMethods, ...sourceMethods];

function parseJsonBody(body: string) {
  try {
    return JSON.parse(body || "{}");
  } catch {
    throw new MethodError("JSON 형식이 올바르지 않습니다");
  }
}

function createParameterGetter(body: string, { wrapper }: Dialect): ParameterGetter {
  const parameters = wrapper ? parseJsonBody(body)?.[wrapper] : parseJsonBody(body);
  return (name) => {
    const value = String(parameters?.[`IV_${name}`] ?? "").trimEnd();
    return name === "TEXT" ? value : name.startsWith("DATE_") ? value.replaceAll("-", "") : value.toUpperCase();
  };
}

function createEnvelope(TYPE: string, MESSAGE: string, TOTAL_ROWS = 0, payload: Fields = { RESULT: [] }): Fields {
  return { RETURN: { TYPE, MESSAGE, TOTAL_ROWS }, ...payload };
}

function createSuccessEnvelope(
  { system }: RouteCall,
  getParameter: ParameterGetter,
  { result, message = "조회 완료", totalRows }: MethodResult,
): Fields {
  if (!Array.isArray(result)) {
    const payloadByLayout = { row: { RESULT: [result] }, structure: { RESULT: result }, topLevel: result };
    return createEnvelope("S", message, 1, payloadByLayout[system.switches.icfDetails]);
  }
  const limit = Number(getParameter("MAX_ROWS"));
  const RESULT = result.slice(0, limit > 0 ? Math.min(limit, MAX_ROWS) : MAX_ROWS);
  const totalRowCount = totalRows ?? result.length;
  const isTruncated = RESULT.length < totalRowCount;
  return createEnvelope(
    isTruncated ? "W" : "S",
    `${RESULT.length}건 조회${isTruncated ? ` (전체 ${totalRowCount}건)` : ""}`,
    totalRowCount,
    { RESULT },
  );
}

async function handleMethodCall(call: RouteCall, dialect: Dialect): Promise<SimResponse> {
  const { system, request, params, logon, language } = call;
  const method = methods.find(({ name }) => name === params.method?.toUpperCase());
  if (!method || (method.inferred && system.switches.icfMethods === "documented")) {
    return createHtmlResponse(404, "Not found", `The service has no method ${params.method}.`);
  }
  const reader = new TableReader(system, await getDatabase(system), logon.client, toLanguageKey(language));
  const formatRequiredMessage = (names: string[]) =>
    `${names.map((name) => `IV_${name}`).join(" 또는 ")} 은(는) 필수입니다`;
  try {
    const getParameter = createParameterGetter(request.body, dialect);
    const missing = method.requiredParameters?.find((name) => !getParameter(name));
    if (missing) throw new MethodError(formatRequiredMessage([missing]));
    if (method.filterParameters?.every((name) => !getParameter(name))) {
      return dialect.createResponse(
        createEnvelope(dialect.unfilteredReturnType, formatRequiredMessage(method.filterParameters)),
      );
    }
    const methodResult = method.run(reader, getParameter);
    const hasEmptyResponse = system.switches.icfOldDefects && method.name === "GET_FIELD_LIST_BY_TEXT" &&
      !methodResult.totalRows;
    return hasEmptyResponse
      ? EMPTY_RESPONSE
      : dialect.createResponse(createSuccessEnvelope(call, getParameter, methodResult));
  } catch (error) {
    if (error instanceof MethodError) return dialect.createResponse(createEnvelope("E", error.message));
    throw error;
  }
}

export const icfRoutes: Route[] = dialects.map((dialect) => ({
  method: "POST",
  path: `/sap/bc/${dialect.node}/:method`,
  withoutCsrf: true,
  handle: (call) => handleMethodCall(call, dialect),
}));
