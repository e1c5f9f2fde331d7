// The responses by which real systems report an expired logon or stateful context.
import type { ContextExpiry, LogonExpiry } from "../state/sessions.ts";
import { addHeaders, createTextResponse, type SimResponse } from "./exchange.ts";
import {
  createHtmlResponse,
  createLogonFailedResponse,
  createLogonPageResponse,
  createSamlResponse,
  createSessionTimeoutResponse,
} from "./pages.ts";

const contextResponses: Record<ContextExpiry, () => SimResponse | undefined> = {
  timedOutText: createSessionTimeoutResponse,
  timedOutHtml: () => createHtmlResponse(400, "Session Timed Out", "400 Session timed out - please log in again"),
  errorIdHeader: () =>
    addHeaders(createHtmlResponse(400, "Fehler", "400 Sitzung abgelaufen"), { "sap-err-id": "ICMENOSESSION" }),
  icmErrorIdHeader: () => ({ status: 400, headers: { "x-sap-icm-err-id": "ICMENOSESSION" } }),
  statusText: () => ({ status: 400, statusText: "Session timed out" }),
  sessionNotFound: () => createTextResponse("400 Session not found", "text/plain", 400),
  noLongerExists: () => createHtmlResponse(400, "Bad Request", "Session no longer exists"),
  serviceUnreachable: () => createHtmlResponse(400, "Service cannot be reached", "400 Bad Request"),
  newContext: () => undefined,
};

/** Undefined if SAP ignores the context cookie, so that the request runs without the context's locks. */
export function createExpiredContextResponse(expiry: ContextExpiry = "timedOutText"): SimResponse | undefined {
  return contextResponses[expiry]();
}

/** The response to a request that has neither a live logon nor valid credentials. */
export function createLogonChallenge(expiry: LogonExpiry | undefined, realm: string): SimResponse {
  if (expiry === "redirect") return { status: 302, headers: { location: "/sap/public/bc/sec/saml2/idp?RelayState=1" } };
  if (expiry === "logonPage") return createLogonPageResponse();
  return expiry === "samlPage" ? createSamlResponse() : createLogonFailedResponse(realm);
}
