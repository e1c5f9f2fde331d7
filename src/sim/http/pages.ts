// The HTML and plain-text responses of the web server in front of ADT.
import { escapeXml, renderXml } from "../xml.ts";
import { addHeaders, createTextResponse, type SimResponse } from "./exchange.ts";

export function createHtmlResponse(status: number, title: string, text: string, extraHtml = ""): SimResponse {
  const head = renderXml("head", {}, renderXml("title", {}, escapeXml(title)));
  const body = renderXml(
    "body",
    {},
    renderXml("h1", {}, escapeXml(title)),
    renderXml("p", {}, escapeXml(text)),
    extraHtml,
  );
  return createTextResponse(`<!DOCTYPE html>${renderXml("html", {}, head, body)}`, "text/html", status);
}

export function createLogonFailedResponse(realm: string): SimResponse {
  const page = createHtmlResponse(401, "Logon Error Message", "401 Not authorized. Logon failed.");
  return addHeaders(page, { "www-authenticate": `Basic realm="SAP NetWeaver Application Server [${realm}]"` });
}

export function createLogonPageResponse(): SimResponse {
  const fields = [
    renderXml("input", { name: "sap-user" }),
    renderXml("input", { name: "sap-password", type: "password" }),
  ];
  return createHtmlResponse(
    200,
    "Logon",
    "SAP NetWeaver",
    renderXml("form", { name: "loginForm", method: "post" }, fields),
  );
}

/** The form that posts the browser to the identity provider. */
export function createSamlResponse(): SimResponse {
  const field = renderXml("input", { type: "hidden", name: "SAMLRequest", value: "PHNhbWxwOkF1dGhuUmVxdWVzdC8+" });
  const form = renderXml("form", { method: "post", action: "https://idp.example/saml2/idp/sso" }, field);
  return createHtmlResponse(200, "Redirecting", "Your browser does not support JavaScript. Press Continue.", form);
}

export function createDumpResponse(reason: string): SimResponse {
  return createHtmlResponse(500, "Application Server Error", `500 Internal Server Error. ${reason}`);
}

export function createCsrfFailedResponse(): SimResponse {
  return addHeaders(createTextResponse("CSRF token validation failed", "text/plain", 403), {
    "x-csrf-token": "Required",
  });
}

export function createSessionTimeoutResponse(): SimResponse {
  const now = new Date().toISOString().slice(0, 19).replace("T", " ");
  const response = createTextResponse(`400 Session Timed Out\n\n ${now}`, "text/plain", 400);
  return addHeaders(response, { "sap-err-id": "ICMENOSESSION", "x-sap-icm-err-id": "ICMENOSESSION" });
}
