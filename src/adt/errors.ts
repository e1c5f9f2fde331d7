// Converts SAP's error responses to failures. They are classified by code, as the texts depend on the logon language.
import { Failure, type FailureKind, type FailureOptions, isFailure } from "../base/failure.ts";
import { parseXml } from "../base/xml.ts";
import { connectionMessages } from "../messages/connection.ts";
import { objectMessages } from "../messages/objects.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import { sessionMessages } from "../messages/sessions.ts";
import { isHtmlPage, isRedirect, isSessionExpired, requiresLogon, summarizeErrorPage } from "../sap/pages.ts";
import type { HttpResponse } from "../sap/http-client.ts";

export interface SapErrorInfo {
  status: number;
  /** The exception's type without its `Exception` prefix, or "" if the response is not an ADT exception. */
  type: string;
  /** Message class and number, as in `EU/510`. */
  t100: string;
  properties: Record<string, string>;
  /** The stateful context or the logon has expired, and its locks with it. */
  isSessionExpired: boolean;
  isHtmlPage: boolean;
}

export class SapFailure extends Failure {
  constructor(kind: FailureKind, message: string, options: FailureOptions, readonly errorInfo: SapErrorInfo) {
    super(kind, message, options);
  }
}

export const getSapErrorInfo = (error: unknown): SapErrorInfo | undefined =>
  error instanceof SapFailure ? error.errorInfo : undefined;

/** SAP may have executed the request despite `error`, so the state must be read back. */
export function isOutcomeUnknown(error: unknown): boolean {
  const errorInfo = getSapErrorInfo(error);
  if (errorInfo && errorInfo.status >= 500) return errorInfo.type === "";
  return isFailure(error, "network", "timeout", "cancelled", "unreadable");
}

/** The client or a gateway stopped waiting, so SAP may execute the request even after the state was read back. */
export const isPossiblyPending = (error: unknown): boolean =>
  isFailure(error, "timeout", "cancelled") || getSapErrorInfo(error)?.status === 504;

export function isErrorResponse(response: HttpResponse): boolean {
  const hasHtmlContentType = response.body !== "" && response.headers.get("content-type")?.startsWith("text/html");
  return response.status >= 400 || isRedirect(response) || isHtmlPage(response) || Boolean(hasHtmlContentType);
}

/** `problem` completes "SAP's response is …". */
export function createUnreadableError(operation: string, problem: string): Failure {
  return new Failure("unreadable", `Cannot ${operation}: SAP's response is ${problem}`, {
    next: connectionMessages.reportUnexpectedResponse,
  });
}

export async function parseSapError(
  operation: string,
  response: HttpResponse,
  redact: (text: string) => string,
): Promise<SapFailure> {
  const { status } = response;
  const root = isHtmlPage(response) ? undefined : await parseXml(response.body);
  const exception = root?.local === "exception" ? root : undefined;
  const properties = Object.fromEntries(
    exception?.findAll("entry").map((entry) => [entry.getAttribute("key"), entry.text.trim()]) ?? [],
  );
  const errorInfo: SapErrorInfo = {
    status,
    type: exception?.findChild("type")?.getAttribute("id").replace(/^Exception/, "") ?? "",
    t100: properties["T100KEY-ID"] ? `${properties["T100KEY-ID"]}/${properties["T100KEY-NO"]}` : "",
    properties,
    isSessionExpired: isSessionExpired(response),
    isHtmlPage: isHtmlPage(response),
  };
  const message = exception
    ? exception.getChildText("localizedMessage") || exception.getChildText("message")
    : summarizeErrorPage(response);
  // The message of a 500 can be generic, with the cause only in the long text.
  const longText = status === 500 && properties.LONGTEXT &&
    summarizeErrorPage({ ...response, body: properties.LONGTEXT });
  const text = redact(longText ? `${message}: ${longText}` : message);
  const displayText = isHtmlPage(response)
    ? `SAP responded with an HTML page: ${text.slice(0, 300)}`
    : text.slice(0, 600);
  const [kind, next] = classifyError(errorInfo, response);
  const code = [`HTTP ${status}`, errorInfo.t100].filter(Boolean).join(", ");
  return new SapFailure(
    kind,
    `Cannot ${operation}: ${displayText || "SAP gave no reason"} (${code})`,
    { next },
    errorInfo,
  );
}

function classifyError(
  { status, type, t100, properties, isSessionExpired }: SapErrorInfo,
  response: HttpResponse,
): [FailureKind, LocalizedText] {
  if (t100 === "EU/510") return ["locked", objectMessages.closeEditor(properties["T100KEY-V1"] ?? "?")];
  if (properties.corrNr) return ["transport", objectMessages.useRequest(properties.corrNr)];
  if (t100.startsWith("CTS_WBO_API/") || type === "ADT_TM_COMMON_EXCEPTION") {
    return ["transport", objectMessages.chooseOpenRequest];
  }
  if (isSessionExpired || status === 423) return ["sap", sessionMessages.checkSessionAffinity];
  if (requiresLogon(response)) return ["logon", connectionMessages.checkAuthorization];
  if (status === 503) return ["sap", connectionMessages.waitForSap];
  if (status >= 500 && !type) return ["sap", connectionMessages.checkShortDump];
  if (status < 400) return ["unreadable", connectionMessages.checkUrl];
  if (isHtmlPage(response)) {
    return ["sap", status === 403 ? connectionMessages.checkAuthorization : connectionMessages.checkUrl];
  }
  if (status === 404) return ["notFound", objectMessages.findWithSearch];
  if (status === 403 && type !== "ResourceNoAccess") return ["sap", connectionMessages.checkAuthorization];
  if (status === 405 || status === 501) return ["unsupported", connectionMessages.useSapGui];
  return ["sap", connectionMessages.fixSapError];
}
