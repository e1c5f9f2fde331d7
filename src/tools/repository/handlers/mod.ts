// Implements the built-in methods over ADT, without the ICF service.
import { SQL_DISABLED_REASON } from "../../../adt/sql/data-preview.ts";
import { SqlUnavailableError } from "../../../adt/sql/query.ts";
import { toSapLanguage } from "../../../adt/sql/text-tables.ts";
import { type Failure, isFailure } from "../../../base/failure.ts";
import type { Language } from "../../../messages/localized-text.ts";
import { repositoryMessages } from "../../../messages/repository.ts";
import { systemMessages } from "../../../messages/systems.ts";
import type { Env } from "../../tool.ts";
import {
  addWarnings,
  createErrorResponse,
  formatTruncationNotice,
  type MethodArguments,
  type MethodResponse,
} from "../response.ts";
import { classDetailHandler } from "./classes.ts";
import { dataElementDetailHandler } from "./data-elements.ts";
import { objectListHandler, objectTypeHandler, packageListHandler } from "./directory.ts";
import { fieldListByTextHandler } from "./field-search.ts";
import { assertFiltersExist } from "./filters.ts";
import { functionDetailHandler, functionListHandler } from "./functions.ts";
import { programListHandler, programSourceHandler } from "./programs.ts";
import { type MethodHandler, type MethodRequest, type MethodResult, NotFoundFailure } from "./handler.ts";
import { tableDetailHandler, tableListHandler } from "./tables.ts";
import { tcodeInfoHandler } from "./transactions.ts";
import { transportListHandler } from "./transports.ts";
import { versionListHandler, versionSourceHandler } from "./versions.ts";
import { whereUsedListHandler } from "./where-used.ts";

const HANDLERS: Record<string, MethodHandler> = {
  get_package_list: packageListHandler,
  get_object_list_by_package: objectListHandler,
  get_program_list: programListHandler,
  get_field_list_by_text: fieldListByTextHandler,
  get_table_list: tableListHandler,
  get_table_detail: tableDetailHandler,
  get_data_element_detail: dataElementDetailHandler,
  get_program_source: programSourceHandler,
  get_function_list: functionListHandler,
  get_function_detail: functionDetailHandler,
  get_version_list: versionListHandler,
  get_version_source: versionSourceHandler,
  get_class_detail: classDetailHandler,
  get_transport_list: transportListHandler,
  get_where_used_list: whereUsedListHandler,
  get_tcode_info: tcodeInfoHandler,
  get_object_type: objectTypeHandler,
};

function toResponse(
  { rows, isComplete = true, total, warnings = [] }: MethodResult,
  language: Language,
): MethodResponse {
  const response: MethodResponse = {
    type: "S",
    messages: [],
    total: isComplete ? rows.length : total ?? null,
    result: { RESULT: rows },
  };
  if (!isComplete) {
    addWarnings(response, formatTruncationNotice(rows.length, total), repositoryMessages.narrowList[language]);
  }
  addWarnings(response, ...warnings);
  return response;
}

/** Replaces the default `notFound` advice, which names tools that may be outside the enabled toolsets. */
function toErrorResponse(failure: Failure, language: Language): MethodResponse {
  const { kind, message, next } = failure;
  return createErrorResponse(
    `${message}.`,
    (kind === "notFound" && !(failure instanceof NotFoundFailure) ? repositoryMessages.checkObjectName : next)[
      language
    ],
  );
}

async function runHandler(
  { handleRequest, handleWithoutSql }: MethodHandler,
  request: MethodRequest,
  language: Language,
): Promise<MethodResponse> {
  try {
    return toResponse(await handleRequest(request), language);
  } catch (error) {
    if (!(error instanceof SqlUnavailableError)) throw error;
    const advice = error.message === SQL_DISABLED_REASON
      ? systemMessages.enableSql
      : repositoryMessages.requestSqlAuthorization;
    if (!handleWithoutSql) {
      return createErrorResponse(
        `Over ADT this method requires SQL: ${error.message}.`,
        advice[language],
      );
    }
    const result = await handleWithoutSql(request);
    if (result.warnings?.length) {
      result.warnings.push(`${error.message}.`, advice[language]);
    }
    return toResponse(result, language);
  }
}

export async function callMethodOverAdt(
  tool: string,
  args: MethodArguments,
  { adt, settings }: Env,
  limit: number,
): Promise<MethodResponse> {
  const { language, maxOutputChars } = settings;
  const textArgs = Object.fromEntries(Object.entries(args).filter(([, value]) => value && typeof value === "string"));
  const sapLanguage = toSapLanguage(adt.logon.settings.language ?? language);
  const request = {
    adt,
    args,
    textArgs: textArgs as MethodRequest["textArgs"],
    limit,
    sapLanguage,
    maxOutputChars,
  };
  try {
    const response = await runHandler(HANDLERS[tool]!, request, language);
    if (response.total === 0) await assertFiltersExist(request);
    return response;
  } catch (error) {
    if (!isFailure(error, "notFound", "unsupported", "input")) throw error;
    return toErrorResponse(error, language);
  }
}
