// One MCP server for each HTTP client, until the client ends its session or goes idle.
import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
// @ts-types="@modelcontextprotocol/sdk/server/streamableHttp"
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { CancelledNotificationSchema, ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import type { App } from "../app/app.ts";
import { limits } from "../base/limits.ts";
import { createServer } from "./server.ts";

class Session {
  /** Open requests and streams. A session with an open event stream is not idle. */
  openResponseCount = 0;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly transport: StreamableHTTPServerTransport, readonly idleTimeoutMs: number) {}

  async handleRequest(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    clearTimeout(this.#idleTimer);
    this.openResponseCount++;
    response.on("close", () => {
      if (--this.openResponseCount === 0) {
        this.#idleTimer = setTimeout(() => this.transport.close(), this.idleTimeoutMs);
      }
    });
    await this.transport.handleRequest(request, response, body);
    await this.#respondToCancelledRequest(body);
  }

  /** The SDK sends no response to a cancelled request, which would keep its socket and session open indefinitely. */
  async #respondToCancelledRequest(message: unknown): Promise<void> {
    const id = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
    if (id === undefined) return;
    const error = { code: ErrorCode.ConnectionClosed, message: "The request was cancelled." };
    // Rejects if the response has already been sent.
    await this.transport.send({ jsonrpc: "2.0", id, error }).catch(() => {});
  }

  markClosed(): void {
    clearTimeout(this.#idleTimer);
    this.openResponseCount = Infinity;
  }
}

export class HttpSessions {
  /** The least recently used comes first. */
  readonly #sessions = new Map<string, Session>();

  constructor(readonly app: App, readonly idleTimeoutMs: number) {}

  findSession(id: string): Session | undefined {
    const session = this.#sessions.get(id);
    if (this.#sessions.delete(id)) this.#sessions.set(id, session!);
    return session;
  }

  /** `undefined` if `limits.httpSessions` is reached and no session is idle. */
  async createSession(): Promise<Session | undefined> {
    if (this.#sessions.size >= limits.httpSessions) {
      const idleSession = [...this.#sessions.values()].find(({ openResponseCount }) => openResponseCount === 0);
      if (!idleSession) return undefined;
      await idleSession.transport.close();
    }
    const id = randomUUID();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    const session = new Session(transport, this.idleTimeoutMs);
    transport.onclose = () => {
      session.markClosed();
      this.#sessions.delete(id);
    };
    this.#sessions.set(id, session);
    await createServer(this.app).connect(transport);
    return session;
  }
}
