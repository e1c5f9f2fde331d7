// Converts the ICF service's response, with workarounds for the defects of older installations.
import type { Method } from "../../icf/methods.ts";
import { isStructure, type Structure } from "../../icf/response.ts";
import type { Language } from "../../messages/localized-text.ts";
import { repositoryMessages } from "../../messages/repository.ts";
import {
  addWarnings,
  createErrorResponse,
  formatTruncationNotice,
  type MethodArguments,
  type MethodResponse,
} from "./response.ts";

/** The default and maximum row limits of an installation without TOTAL_ROWS. */
const LEGACY_ROW_LIMITS = [200, 2000];

const RESPONSE_TYPES = new Map<unknown, MethodResponse["type"]>([["S", "S"], ["W", "W"], ["E", "E"], ["A", "E"], [
  "X",
  "E",
]]);

export function parseServiceResponse(
  method: Method,
  data: Structure | undefined,
  limit: number,
  language: Language,
): MethodResponse {
  if (!data) {
    if (!method.list) return createErrorResponse("The service sent an empty response.");
    return {
      ...createErrorResponse("The service sent an empty response, as older ones do when nothing matches."),
      type: "W",
    };
  }
  const { RETURN, ...result } = data;
  const { TYPE = "", MESSAGE, TOTAL_ROWS, ...otherFields } = RETURN as Structure;
  const hasTotal = typeof TOTAL_ROWS === "string" && /^\s*\d+\s*$/.test(TOTAL_ROWS);
  const response: MethodResponse = {
    type: RESPONSE_TYPES.get(TYPE) ?? "W",
    messages: typeof MESSAGE === "string" && MESSAGE ? [MESSAGE] : [],
    total: hasTotal ? Number(TOTAL_ROWS) : undefined,
    result: Object.keys(otherFields).length ? { RETURN: otherFields, ...result } : result,
  };
  if (response.type !== TYPE) response.messages.push(`The service's RETURN.TYPE is ${JSON.stringify(TYPE)}.`);
  if (isStructure(result.RESULT)) response.result.RESULT = [result.RESULT];
  const rows = response.result.RESULT;
  if (!method.list || !Array.isArray(rows)) return response;

  const total = Math.max(response.total ?? 0, rows.length);
  // Some installations return `W` for a truncated list, but count only the returned rows.
  const isTotalUnknown = !hasTotal || response.type === "W" && total === rows.length;
  const mayBeTruncated = isTotalUnknown && [limit, ...LEGACY_ROW_LIMITS].includes(rows.length);
  if (rows.length > limit || response.type === "S" && (total > rows.length || mayBeTruncated)) {
    response.result.RESULT = rows.slice(0, limit);
    const shownCount = Math.min(limit, rows.length);
    addWarnings(
      response,
      formatTruncationNotice(shownCount, total > shownCount && !mayBeTruncated ? total : undefined),
      repositoryMessages.narrowList[language],
    );
  }
  return { ...response, total: mayBeTruncated ? null : total };
}

/** Adds a hint, because the service returns the same empty list for an unsupported filter as for no match. */
export function explainEmptyResult(response: MethodResponse, args: MethodArguments): void {
  const { RESULT } = response.result;
  if (response.type !== "S" || !Array.isArray(RESULT) || RESULT.length > 0) return;
  const names = ["package", "group", "user", "trkorr", "object_name", "object_type"].filter((name) => args[name]);
  if (names.length === 0) return;
  const hint = `The service may match ${
    names.join(" and ")
  } literally, and may not report a value that does not exist.`;
  if (args.object_type && !/^(?!FUNC|INCL|STRU)\w{4}$/.test(String(args.object_type)) && args.package) {
    addWarnings(response, hint, "Give a type of the object directory, such as PROG, CLAS or FUGR.");
  } else if (names.some((name) => String(args[name]).includes("*"))) {
    addWarnings(response, hint, "Give a name without *.");
  } else response.messages.push(hint);
}
