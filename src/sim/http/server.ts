// The HTTP server: sockets, request log, latency and fault injection.
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { TLSSocket } from "node:tls";
import type { SimTls } from "../options.ts";
import type { SimRequest, SimResponse } from "./exchange.ts";
import { type Fault, FaultSchedule } from "./faults.ts";
import { findLogon, getContextId, handleRequest, type ServerConfig } from "./request-handler.ts";
import {
  createCsrfFailedResponse,
  createDumpResponse,
  createHtmlResponse,
  createLogonFailedResponse,
  createLogonPageResponse,
  createSessionTimeoutResponse,
} from "./pages.ts";
import { RequestLog } from "./request-log.ts";
import { chargeServiceTime } from "./service-time.ts";

const HOST = "127.0.0.1";

function getTlsInfo(socket: TLSSocket): SimRequest["secure"] {
  if (!socket.encrypted) return undefined;
  return { certifiedName: socket.authorized ? socket.getPeerCertificate().subject?.CN?.toString() : undefined };
}

async function readRequest(incoming: IncomingMessage): Promise<SimRequest> {
  const startedAt = performance.now();
  const url = incoming.url ?? "/";
  const { pathname, searchParams } = new URL(`http://${HOST}${url}`);
  return {
    method: incoming.method ?? "GET",
    path: pathname,
    query: Object.fromEntries(searchParams),
    url,
    headers: Object.fromEntries(Object.entries(incoming.headers).map(([name, value]) => [name, String(value)])),
    secure: getTlsInfo(incoming.socket as TLSSocket),
    body: await text(incoming),
    startedAt,
  };
}

export class SimServer {
  readonly log = new RequestLog();
  readonly faultSchedule = new FaultSchedule();
  latencyMs = 0;
  url = "";
  readonly #sockets = new Set<Socket>();
  readonly #closeController = new AbortController();
  readonly #server: Server;
  readonly #onRequest = (incoming: IncomingMessage, outgoing: ServerResponse) => {
    this.#serveRequest(incoming, outgoing).catch((error) => {
      // Unless the client disconnected, the error comes from a test's hook and must be logged.
      if (incoming.readableEnded && !this.#closeController.signal.aborted) console.error(error);
      incoming.socket.destroy();
    });
  };

  constructor(private readonly config: ServerConfig, private readonly tls?: SimTls) {
    this.#server = tls
      ? createTlsServer({ ...tls, requestCert: tls.ca !== undefined, rejectUnauthorized: false }, this.#onRequest)
      : createServer(this.#onRequest);
    // Closing an idle connection just as the client reuses it would cause an unintended network error.
    this.#server.keepAliveTimeout = 0;
    this.#server.on("connection", (socket: Socket) => {
      this.#sockets.add(socket.once("close", () => this.#sockets.delete(socket)));
    });
  }

  async listen(port: number): Promise<void> {
    await new Promise<void>((resolve, reject) => this.#server.once("error", reject).listen(port, HOST, resolve));
    this.url = `${this.tls ? "https" : "http"}://${HOST}:${(this.#server.address() as AddressInfo).port}`;
  }

  dropConnections(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async close(): Promise<void> {
    this.#closeController.abort();
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.dropConnections();
    await closed;
  }

  async #sleep(ms: number): Promise<void> {
    if (ms > 0) await sleep(ms, undefined, { signal: AbortSignal.any([this.#closeController.signal]) });
  }

  #isInOutage(): boolean {
    return performance.now() < this.faultSchedule.outageUntil;
  }

  async #serveRequest(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const request = await readRequest(incoming);
    this.log.start(request);
    outgoing.once("close", () => this.log.end(request));
    const response = this.#isInOutage() ? "drop" : await this.#processWithFaults(request);
    if (response === "hang") return;
    this.log.end(request);
    if (response === "drop" || this.#isInOutage()) return void incoming.socket.destroy();
    request.status = outgoing.statusCode = response.status;
    if (response.statusText) outgoing.statusMessage = response.statusText;
    for (const [name, value] of Object.entries(response.headers ?? {})) outgoing.setHeader(name, value);
    outgoing.end(response.body);
  }

  async #processWithFaults(request: SimRequest): Promise<SimResponse | "drop" | "hang"> {
    const { faults, arrivals, before, after } = this.faultSchedule;
    if (request.path.endsWith("/batch")) request.isPartIntercepted = (part) => this.faultSchedule.isScheduledFor(part);
    const [fault] = faults.consumeMatching(request, 1);
    const [hooksBefore, hooksAfter] = [before.consumeMatching(request), after.consumeMatching(request)];
    for (const notify of arrivals.consumeMatching(request)) notify(request);

    await this.#sleep(this.latencyMs);
    for (const hook of hooksBefore) await hook(request);
    if (fault === "hang") return "hang";
    if (fault === "dropBefore") return "drop";
    const response = await this.#runInContextQueue(request, async () => {
      await chargeServiceTime(this.config.system, request);
      if (typeof fault === "object" && "delayMs" in fault) await this.#sleep(fault.delayMs);
      return this.#applyFault(request, fault) ?? await handleRequest(this.config, request);
    });
    for (const hook of hooksAfter) await hook(request);
    return fault === "dropAfter" ? "drop" : fault === "hangAfter" ? "hang" : response;
  }

  /** Requests of one context run one at a time. */
  #runInContextQueue(request: SimRequest, operation: () => Promise<SimResponse>): Promise<SimResponse> {
    const context = this.config.system.sessions.contexts.get(getContextId(request) ?? "");
    if (!context) return operation();
    return context.queueTail = context.queueTail.then(operation, operation);
  }

  /** Returns the response for a `fault` that prevents the request from being processed. */
  #applyFault(request: SimRequest, fault: Fault | undefined): SimResponse | undefined {
    const { system } = this.config;
    const context = system.sessions.contexts.get(getContextId(request) ?? "");
    if (context && (fault === 500 || fault === "sessionEnded")) system.sessions.endContext(context);
    switch (fault) {
      case 401:
        return createLogonFailedResponse("fault");
      case 500:
        return createDumpResponse("The current application has triggered a termination with a short dump.");
      case "html200":
        return createHtmlResponse(200, "Scheduled maintenance", "This service will be back shortly.");
      case "logonPage":
        return createLogonPageResponse();
      case "sessionEnded":
        return createSessionTimeoutResponse();
      case "staleCsrf":
        findLogon(system, request)?.rotateCsrfToken();
        // A GET needs no token, so it is the next write that fails.
        return request.method === "GET" ? undefined : createCsrfFailedResponse();
    }
    if (typeof fault === "number") return createHtmlResponse(fault, STATUS_CODES[fault] ?? "Error", `HTTP ${fault}`);
    return typeof fault === "object" && "status" in fault ? fault : undefined;
  }
}
