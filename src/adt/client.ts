// The ADT client: stateless requests on the shared logon. Locks use separate stateful sessions (session/).
import { isRecord } from "../base/collections.ts";
import { type ElementConsumer, parseXml, type XmlElement } from "../base/xml.ts";
import type { Logon, SapRequest } from "../sap/logon.ts";
import type { HttpResponse } from "../sap/http-client.ts";
import { requiresLogon } from "../sap/pages.ts";
import { RunGate } from "./debugger/run-gate.ts";
import { createUnreadableError, isErrorResponse, parseSapError } from "./errors.ts";
import { SystemCache } from "./system-cache.ts";

export const ADT_ROOT = "/sap/bc/adt";
export const SESSION_HEADER = "x-sap-adt-sessiontype";
export const ATOM_FEED = "application/atom+xml;type=feed";
export const CORE_NAMESPACE = "http://www.sap.com/adt/core";

export interface AdtRequest extends SapRequest {
  /** Completes "Cannot …" in a failure: `read class ZCL_X`. */
  operation: string;
  /** Relative to /sap/bc/adt/ unless it starts with a slash. */
  path: string;
  accept?: string;
  contentType?: string;
  /** The resource is an HTML document, so only a logon page counts as an error page. */
  acceptsHtml?: boolean;
}

/** Request options for a POST that is safe to retry. */
export const IDEMPOTENT_POST = { method: "POST", idempotent: true } as const;

export const toAbsolutePath = (path: string): string => path.startsWith("/") ? path : `${ADT_ROOT}/${path}`;

/** After a 406, only a GET is retried: any other method may have been executed. */
function getHeaderToRenegotiate(status: number, method = "GET"): string | undefined {
  if (status === 415) return "content-type";
  return status === 406 && method === "GET" ? "accept" : undefined;
}

export class AdtClient {
  constructor(
    readonly logon: Logon,
    readonly cache = new SystemCache(),
    private readonly sendRequest = (request: SapRequest) => logon.send(request),
    /** Every request that runs the user's ABAP must pass it. */
    readonly runGate = new RunGate(),
  ) {}

  /** Throws `SapFailure` if the response is an error, a redirect or an HTML page. */
  async send(
    { operation, path, accept = "*/*", contentType, ...request }: AdtRequest,
    isRenegotiated = false,
  ): Promise<HttpResponse> {
    const response = await this.sendRequest({
      ...request,
      path: toAbsolutePath(path),
      headers: {
        accept,
        "cache-control": "no-cache",
        [SESSION_HEADER]: "stateless",
        ...contentType && { "content-type": contentType },
        ...request.headers,
      },
    });
    const header = isRenegotiated ? undefined : getHeaderToRenegotiate(response.status, request.method);
    if (header) {
      // The response body lists the supported media types.
      const triedTypes = [accept, contentType, request.headers?.[header]];
      const supportedType = response.body.match(/application\/vnd\.sap\.[\w.+-]*\w/g)?.find((type) =>
        !triedTypes.includes(type)
      );
      if (supportedType) {
        const headers = { ...request.headers, [header]: supportedType };
        return this.send({ operation, path, accept, contentType, ...request, headers }, true);
      }
    }
    if (request.acceptsHtml && response.status === 200 && !requiresLogon(response)) return response;
    if (isErrorResponse(response)) throw await parseSapError(operation, response, (text) => this.logon.redact(text));
    return response;
  }

  /** Returns the response's root element. Its name must be in `rootNames`, unless that is empty. */
  async requestXml(
    { consumeElement, ...request }: AdtRequest & { consumeElement?: ElementConsumer },
    ...rootNames: string[]
  ): Promise<XmlElement> {
    const { body } = await this.send(request);
    return requireRoot(request.operation, body, await parseXml(body, consumeElement), rootNames);
  }
}

export async function parseXmlResponse(operation: string, body: string, ...rootNames: string[]): Promise<XmlElement> {
  return requireRoot(operation, body, await parseXml(body), rootNames);
}

export function parseJsonResponse(operation: string, body: string): Record<string, unknown> {
  try {
    const document: unknown = JSON.parse(body);
    if (isRecord(document)) return document;
  } catch {
    // Reported below, like any other body that is not an object.
  }
  throw createUnreadableError(operation, body ? "not a JSON object" : "empty");
}

function requireRoot(operation: string, body: string, root: XmlElement | undefined, rootNames: string[]): XmlElement {
  if (!root) throw createUnreadableError(operation, body ? "not XML" : "empty");
  if (rootNames.length && !rootNames.includes(root.local)) {
    throw createUnreadableError(operation, `a <${root.local}>, not a <${rootNames[0]}>`);
  }
  return root;
}
