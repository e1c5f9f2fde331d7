import { createMissingParameterError, localizeText, SapError } from "../sap-error.ts";
import type { Logon, SessionContext } from "../state/sessions.ts";
import type { System } from "../state/system.ts";
import { declareNamespaces, escapeXml, renderXml, XML_DECLARATION } from "../xml.ts";

/** A received request, as stored in the request log. */
export interface SimRequest {
  method: string;
  /** As sent, still percent-encoded. */
  path: string;
  query: Record<string, string>;
  /** Path and query string, as sent. */
  url: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: string;
  /** Undefined until a response is sent. */
  status?: number;
  /** A `performance.now()` timestamp. */
  startedAt: number;
  endedAt?: number;
  /** The processing time that the simulator has imitated for it. */
  serviceMs?: number;
  /** Whether a test has scheduled a fault or hook for this part of a batch. */
  isPartIntercepted?: (part: SimRequest) => boolean;
  user?: string;
  /** Present over TLS, with the common name of a client certificate that the system trusts. */
  secure?: { certifiedName?: string };
}

export interface SimResponse {
  status: number;
  /** The reason phrase, if it is not the standard one. */
  statusText?: string;
  headers?: Record<string, string | string[]>;
  body?: string | Uint8Array;
}

/** A request that has passed logon and the CSRF check. */
export interface RouteCall {
  system: System;
  request: SimRequest;
  /** The decoded `:name` segments of the route. */
  params: Record<string, string>;
  logon: Logon;
  /** Owns the locks. The context of a stateless request ends with the request. */
  context: SessionContext;
  user: string;
  language: string;
}

export const EMPTY_RESPONSE: SimResponse = { status: 200 };
export const ASX_MEDIA_TYPE = "application/vnd.sap.as+xml";

export function getAdtMediaType(name: string): string {
  return `application/vnd.sap.adt.${name}`;
}

export function createTextResponse(body: string, type = "text/plain", status = 200): SimResponse {
  return { status, headers: { "content-type": `${type}; charset=utf-8` }, body };
}

export function createXmlResponse(root: string, type = "application/xml", status = 200): SimResponse {
  return createTextResponse(XML_DECLARATION + root, type, status);
}

export function createAsxResponse(root: string, dataName: string): SimResponse {
  const type = `${ASX_MEDIA_TYPE}; charset=utf-8; dataname=${dataName}`;
  return { status: 200, headers: { "content-type": type }, body: XML_DECLARATION + root };
}

export function addHeaders(response: SimResponse, headers: SimResponse["headers"]): SimResponse {
  return { ...response, headers: { ...response.headers, ...headers } };
}

/** Adds the ETag header, and responds with 304 if `If-None-Match` equals `etag`. */
export function createConditionalResponse(
  { request, system }: RouteCall,
  etag: string,
  createResponse: () => SimResponse,
): SimResponse {
  const isUnchanged = system.release.basis >= 750 && request.headers["if-none-match"] === etag;
  return addHeaders(isUnchanged ? { status: 304 } : createResponse(), { etag });
}

export function createErrorResponse(
  { status, type, text, details }: SapError,
  language: string,
): SimResponse {
  const [id, number, ...variables] = details.t100 ?? [];
  const properties = Object.entries({
    ...details.properties,
    ...(number && { "T100KEY-ID": id ?? "", "T100KEY-NO": number }),
    ...Object.fromEntries(variables.map((value, index) => [`T100KEY-V${index + 1}`, value])),
  });
  const root = renderXml(
    "exc:exception",
    declareNamespaces("exc"),
    renderXml("namespace", { id: details.namespace ?? "com.sap.adt" }),
    renderXml("type", { id: type }),
    ["message", "localizedMessage"].map((name) =>
      renderXml(name, { lang: language }, escapeXml(localizeText(text, language)))
    ),
    renderXml("properties", {}, properties.map(([key, value]) => renderXml("entry", { key }, escapeXml(value)))),
  );
  return createXmlResponse(root, "application/xml", status);
}

export function requireParameter({ request }: RouteCall, name: string): string {
  const value = request.query[name];
  if (!value) throw createMissingParameterError(name);
  return value;
}

function matchesMediaType(header: string, type: string): boolean {
  const ranges = header.toLowerCase().split(",").map((range) => range.split(";")[0]?.trim());
  return ["*/*", type.replace(/\/.*/, "/*"), type.toLowerCase()].some((match) => ranges.includes(match));
}

/** Returns the first of the `offered` media types that matches the Accept header. */
export function negotiateMediaType({ request }: RouteCall, ...offered: string[]): string {
  const type = offered.find((candidate) => matchesMediaType(request.headers.accept || "*/*", candidate));
  if (type) return type;
  const text = `The message content is not acceptable. Accepted content types: ${offered.join(", ")}`;
  throw new SapError(406, "ExceptionResourceNotAcceptable", text);
}

export function requireContentType({ request }: RouteCall, ...supported: string[]): void {
  if (supported.some((type) => matchesMediaType(request.headers["content-type"] ?? "", type))) return;
  const text = `Unsupported Media Type. Supported Media Types: ${supported.join(", ")}`;
  throw new SapError(415, "ExceptionUnsupportedMediaType", text);
}
