// Several requests in one multipart request. The parts run one after another.
import { STATUS_CODES } from "node:http";
import { Buffer } from "node:buffer";
import { createErrorResponse, type RouteCall, type SimRequest, type SimResponse } from "../http/exchange.ts";
import { dispatchRequest, findRoute, type Route } from "../http/router.ts";
import { chargeServiceTime } from "../http/service-time.ts";
import { SapError } from "../sap-error.ts";

const RESPONSE_BOUNDARY = "A1B2C3D4E5F60718293A4B5C6D7E8F900";

const createParsingError = () =>
  new SapError(400, "ExceptionBatchParsingErroneousData", "Erroneous data in batch request", {
    t100: ["SADT_REST", "104"],
  });

function parseParts(outer: SimRequest): SimRequest[] {
  const boundary = /^multipart\/mixed; *boundary=(\S+)$/.exec(outer.headers["content-type"] ?? "")?.[1];
  const sections = boundary ? `\r\n${outer.body}`.split(`\r\n--${boundary}`) : [];
  if (!sections.at(-1)?.startsWith("--")) throw createParsingError();
  return sections.slice(1, -1).map((section) => {
    const [, message, body] = section.split("\r\n\r\n");
    const [requestLine = "", ...headerLines] = message?.split("\r\n") ?? [];
    const [, method, url] = /^(\w+) (\S+) HTTP\/1\.1$/.exec(requestLine) ?? [];
    if (!method || !url || body === undefined) throw createParsingError();
    const { pathname, searchParams } = new URL(url, "http://localhost");
    const headers = Object.fromEntries(headerLines.map((line) => {
      const colonIndex = line.indexOf(":");
      return [line.slice(0, colonIndex).toLowerCase(), line.slice(colonIndex + 1).trim()];
    }));
    return { ...outer, method, url, path: pathname, query: Object.fromEntries(searchParams), headers, body };
  });
}

function formatPart({ status, headers = {}, body = "" }: SimResponse): string {
  const lines = [
    `--${RESPONSE_BOUNDARY}`,
    "content-type: application/http",
    "content-transfer-encoding: binary",
    "",
    `HTTP/1.1 ${status}  ${STATUS_CODES[status]}`,
    "~server_protocol: HTTP/1.1",
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    ...body.length ? ["", Buffer.from(body).toString()] : [""],
  ];
  return `${lines.join("\r\n")}\r\n`;
}

export function createBatchRoute(routes: Route[]): Route {
  async function runPart(call: RouteCall, request: SimRequest): Promise<SimResponse> {
    // Faults and hooks act on whole HTTP exchanges, so the part fails and they await its repetition.
    if (call.request.isPartIntercepted?.(request)) return { status: 500 };
    await chargeServiceTime(call.system, call.request);
    try {
      return await dispatchRequest(routes, findRoute(routes, request), { ...call, request });
    } catch (error) {
      if (error instanceof SapError) return createErrorResponse(error, call.language);
      throw error;
    }
  }
  return {
    method: "POST",
    path: "communication/batch",
    discovery: { title: "Batch" },
    async handle(call) {
      if (call.system.switches.batchService !== "served") {
        throw new SapError(404, "ExceptionResourceNotFound", `Resource  ${call.request.path} does not exist.`);
      }
      let body = "";
      for (const request of parseParts(call.request)) body += formatPart(await runPart(call, request));
      const headers = { "content-type": `multipart/mixed; boundary=${RESPONSE_BOUNDARY}; charset=utf-8` };
      return { status: 202, headers, body: `${body}--${RESPONSE_BOUNDARY}--\r\n` };
    },
  };
}
