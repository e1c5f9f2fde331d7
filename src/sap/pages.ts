// Classifies the responses that SAP's web server, or a proxy in front of it, sends instead of the application's.
import type { HttpResponse } from "./http-client.ts";

const SESSION_EXPIRED_PATTERN =
  /ICMENOSESSION|service cannot be reached|session (has )?(timed?[ -]?out|expired|not found|no longer exists|does not exist)/i;

export function isHtmlPage({ headers, body }: HttpResponse): boolean {
  return !headers.get("content-type")?.startsWith("text/plain") && /^\s*<(!doctype html|html|head|body)/i.test(body);
}

export const isRedirect = ({ status }: HttpResponse): boolean => status >= 300 && status < 400 && status !== 304;

/** The response sends the browser to an identity provider. It does not say whether a password is valid. */
export function isSingleSignOn(response: HttpResponse): boolean {
  if (!isRedirect(response)) return isHtmlPage(response) && /SAMLRequest|oauth\/authorize/i.test(response.body);
  const location = response.headers.get("location") ?? "";
  // A redirect to an ADT resource can follow an executed request, and its path can contain any object name.
  return !/^[^?]*\/sap\/bc\/adt\//.test(location) && /log[io]n|sign-?in|saml|auth|idp|sso/i.test(location);
}

export function requiresLogon(response: HttpResponse): boolean {
  return response.status === 401 || isSingleSignOn(response) ||
    isHtmlPage(response) && /type=["']?password|sap-system-login/i.test(response.body);
}

/** The logon or the stateful context has expired, and the request was not executed. */
export function isSessionExpired(response: HttpResponse): boolean {
  const { status, statusText, headers, body } = response;
  // An application's XML or JSON error can quote any text.
  if (status !== 400 || /^\s*[<{]/.test(body) && !isHtmlPage(response)) return false;
  return SESSION_EXPIRED_PATTERN.test(
    [headers.get("sap-err-id"), headers.get("x-sap-icm-err-id"), statusText, body].join(),
  );
}

export function rejectsCsrfToken({ status, headers, body }: HttpResponse): boolean {
  return status === 403 &&
    (headers.get("x-csrf-token")?.toLowerCase() === "required" || body.startsWith("CSRF token validation failed"));
}

/** The text of a page, on one line. */
export function summarizeErrorPage(response: HttpResponse): string {
  // The query of a redirect can carry a ticket.
  if (isRedirect(response)) return `a redirect to ${response.headers.get("location")?.split(/[?#]/)[0]}`;
  if (!response.body && isSessionExpired(response)) return "Session timed out";
  return response.body.slice(0, 50_000)
    .replace(/<(style|script)\b.*?(<\/\1>|$)|<[^<>]*>|&#?\w+;/gis, " ")
    .replace(/\s+/g, " ")
    .trim()
    // A page's title is often its first heading too.
    .replace(/^(.{4,80}) \1(?= |$)/, "$1");
}
