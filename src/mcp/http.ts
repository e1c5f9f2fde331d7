// Streamable HTTP on loopback, for clients that present the token.
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { finished } from "node:stream/promises";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode, isInitializeRequest } from "@modelcontextprotocol/sdk/types.js";
import type { App } from "../app/app.ts";
import { getErrorMessage } from "../base/failure.ts";
import { limits } from "../base/limits.ts";
import { awaitWithTimeout } from "../base/promises.ts";
import { HttpSessions } from "./http-sessions.ts";
import { hasValidToken } from "./http-token.ts";

const IDLE_TIMEOUT_MS = 30 * 60_000;
const LINGER_MS = 2000;
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

class HttpError extends Error {
  constructor(readonly status: number, message: string, readonly code = ErrorCode.InvalidRequest) {
    super(message);
  }
}

function assertAuthorized({ headers, url = "" }: IncomingMessage, token: string): void {
  // A web page can send requests to loopback, also through DNS rebinding.
  if (!LOOPBACK.test(headers.host ?? "")) throw new HttpError(403, "The Host header must be 127.0.0.1 or localhost.");
  if (headers.origin !== undefined && !LOOPBACK.test(URL.parse(headers.origin)?.host ?? "")) {
    throw new HttpError(403, "This Origin is not allowed.");
  }
  if (!hasValidToken(headers.authorization, token)) {
    throw new HttpError(401, "Send the server's token as Authorization: Bearer.");
  }
  if (url.split("?")[0] !== "/mcp") throw new HttpError(404, "MCP is served at /mcp.");
}

async function readMessage(request: IncomingMessage): Promise<unknown> {
  const createSizeError = () => new HttpError(413, `The message is larger than ${limits.messageBytes / 2 ** 20} MiB.`);
  if (Number(request.headers["content-length"]) > limits.messageBytes) throw createSizeError();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    if ((size += chunk.length) > limits.messageBytes) throw createSizeError();
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new HttpError(400, "The body is not JSON.", ErrorCode.ParseError);
  }
}

async function handleRequest(
  request: IncomingMessage,
  response: ServerResponse,
  sessions: HttpSessions,
): Promise<void> {
  const message = request.method === "POST" ? await readMessage(request) : undefined;
  const id = request.headers["mcp-session-id"];
  if (!id && !isInitializeRequest(message)) {
    throw new HttpError(400, "Initialize first, then send the Mcp-Session-Id header.");
  }
  const session = id ? sessions.findSession(String(id)) : await sessions.createSession();
  if (!session) {
    throw id
      ? new HttpError(404, "This session has ended. Initialize again.")
      : new HttpError(503, `${limits.httpSessions} sessions are open already.`);
  }
  await session.handleRequest(request, response, message);
}

async function sendErrorResponse(request: IncomingMessage, response: ServerResponse, error: unknown): Promise<void> {
  if (response.headersSent) return void response.end();
  const { status, code, message } = error instanceof HttpError
    ? error
    : new HttpError(500, getErrorMessage(error), ErrorCode.InternalError);
  const body = JSON.stringify({ jsonrpc: "2.0", id: null, error: { code, message } });
  response.writeHead(status, {
    "content-type": "application/json",
    "content-length": Buffer.byteLength(body),
    ...status === 401 && { "www-authenticate": "Bearer" },
  });
  response.write(body);
  // Closing on a client that is still sending would reset the connection before it reads the error response.
  await awaitWithTimeout(LINGER_MS, finished(request.resume()).catch(() => {}));
  if (request.readableEnded) response.end();
  else response.destroy();
}

/** Resolves when the server is listening. */
export async function serveHttp(
  app: App,
  { port, token, idleMs = IDLE_TIMEOUT_MS }: { port: number; token: string; idleMs?: number },
) {
  const sessions = new HttpSessions(app, idleMs);
  const server = createServer(async (request, response) => {
    try {
      assertAuthorized(request, token);
      await handleRequest(request, response, sessions);
    } catch (error) {
      await sendErrorResponse(request, response, error);
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    throw new Error(`Cannot listen on 127.0.0.1:${port}: ${getErrorMessage(error)}. Give --http another port.`);
  });
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp` };
}
