// One HTTP exchange with the configured system: fixed base URL, throttling, timeout and response size limit.
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, isFailure } from "../base/failure.ts";
import { limits } from "../base/limits.ts";
import {
  awaitUnlessCancelled,
  createCancellationFailure,
  getCallContext,
  throwIfCancelled,
} from "../base/call-context.ts";
import { connectionMessages } from "../messages/connection.ts";
import type { ConnectionSettings } from "../settings/settings.ts";
import {
  createNetworkFailure,
  isConnectionDropped,
  loadNetworkOptions,
  type NetworkOptions,
  throwIfProxyRefused,
} from "./network.ts";
import { Throttle } from "./throttle.ts";

export interface HttpRequest {
  /** Default: GET. */
  method?: string;
  /** Starts with `/sap/`; already percent-encoded. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  /** Names in lower case. */
  headers?: Record<string, string>;
  body?: string;
  /** Whether the request may be retried. Default: true for GET, otherwise false. */
  idempotent?: boolean;
  /** It carries an unverified password: after a dropped connection, a retry could be a second failed logon. */
  isLogonAttempt?: boolean;
  /** The timeout of a request that blocks by design. It bypasses the throttle, and its timeout is no sign of overload. */
  blockingTimeoutMs?: number;
  /** Creates a single-use Authorization header, for each attempt. */
  createAuthorization?: () => Promise<string>;
}

export interface HttpResponse {
  status: number;
  statusText?: string;
  headers: Headers;
  body: string;
}

const BUSY_RETRY_DELAYS_MS = [100, 400, 1200];
const OUTAGE_RETRY_DELAY_MS = 250;
/** Cleanup releases locks, so its requests time out early and are retried. */
const CLEANUP_TIMEOUT_MS = 10_000;

export class HttpClient {
  readonly #throttle: Throttle;
  #networkOptions: NetworkOptions | undefined;

  /** `baseUrl` precedes `/sap/` in every URL. A path that resolves outside it is rejected. */
  constructor(readonly settings: ConnectionSettings, readonly baseUrl = settings.origin + settings.pathPrefix) {
    this.#throttle = new Throttle(settings.concurrency);
  }

  /** Whether requests other than blocking ones are in flight. */
  get hasThrottledRequests(): boolean {
    return this.#throttle.isBusy;
  }

  get freeSlotCount(): number {
    return this.#throttle.freeSlotCount;
  }

  async send(request: HttpRequest): Promise<HttpResponse> {
    const idempotent = request.idempotent ?? (request.method ?? "GET") === "GET";
    const mayKeepRetrying = () => Date.now() < (getCallContext().retryDeadline ?? 0);
    for (let retryCount = 0;; retryCount++) {
      let delayMs: number | undefined;
      try {
        const response = await this.#sendThrottled(request, idempotent);
        delayMs = BUSY_RETRY_DELAYS_MS[retryCount] ?? (mayKeepRetrying() ? OUTAGE_RETRY_DELAY_MS : undefined);
        if (response.status !== 503 || !idempotent || delayMs === undefined) return response;
      } catch (error) {
        if (!idempotent || !isFailure(error, "network", "timeout")) throw error;
        if (!mayKeepRetrying() && !(retryCount === 0 && !request.isLogonAttempt && isConnectionDropped(error.cause))) {
          throw error;
        }
        delayMs = retryCount && OUTAGE_RETRY_DELAY_MS;
      }
      await awaitUnlessCancelled(sleep(delayMs));
    }
  }

  async #sendThrottled(request: HttpRequest, idempotent: boolean): Promise<HttpResponse> {
    throwIfCancelled();
    const { signal, retryDeadline } = getCallContext();
    const urgent = retryDeadline !== undefined;
    const timeoutMs = request.blockingTimeoutMs ??
      Math.min(this.settings.timeoutMs, urgent && idempotent ? CLEANUP_TIMEOUT_MS : Infinity);
    const fetchResponse = () => this.#fetchResponse(request, idempotent, timeoutMs, signal);
    try {
      return await (request.blockingTimeoutMs
        ? fetchResponse()
        : this.#throttle.run(fetchResponse, { urgent, signal }));
    } catch (error) {
      throw signal?.aborted ? createCancellationFailure() : error;
    }
  }

  async #fetchResponse(
    request: HttpRequest,
    idempotent: boolean,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<HttpResponse> {
    const { method = "GET", body, createAuthorization } = request;
    const url = this.#buildUrl(request);
    const network = this.#networkOptions ??= await loadNetworkOptions(this.settings, url);
    const headers = { ...request.headers, ...createAuthorization && { authorization: await createAuthorization() } };
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeoutMs);
    const startedAt = performance.now();
    try {
      const response = await fetch(url, {
        method,
        headers,
        body,
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal,
        // The runtime resends a request by itself when a reused connection drops.
        keepalive: idempotent && !createAuthorization,
        ...{ timeout: false, ...network },
      });
      throwIfProxyRefused(this.settings, url, response);
      if (response.status === 503) this.#throttle.halveConcurrency(startedAt);
      else if (method === "GET") this.#throttle.recordLatency(startedAt);
      const { status, statusText } = response;
      return { status, statusText, headers: response.headers, body: await readBody(response) };
    } catch (error) {
      if (isFailure(error)) throw error;
      if (!deadline.signal.aborted) throw createNetworkFailure(this.settings, url, error);
      if (!request.blockingTimeoutMs) this.#throttle.halveConcurrency(startedAt);
      throw new Failure("timeout", `SAP did not respond to ${method} ${request.path} within ${timeoutMs / 1000} s`, {
        next: connectionMessages.increaseTimeout,
      });
    } finally {
      clearTimeout(timer);
    }
  }

  #buildUrl({ path, query }: HttpRequest): URL {
    const parameters = { ...query, "sap-client": this.settings.client, "sap-language": this.settings.language };
    const pairs = Object.entries(parameters).flatMap(([key, value]) =>
      value === undefined ? [] : [`${key}=${encodeURIComponent(String(value).toWellFormed())}`]
    );
    const url = new URL(this.baseUrl + path + (pairs.length ? (path.includes("?") ? "&" : "?") + pairs.join("&") : ""));
    if (!path.startsWith("/") || !url.href.startsWith(new URL(`${this.baseUrl}/`).href)) {
      throw new Failure("refused", `${path} is not a path of the configured system`, {
        next: connectionMessages.correctArguments,
      });
    }
    return url;
  }
}

async function readBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    if ((byteCount += chunk.length) > limits.responseBytes) {
      throw new Failure("limit", `SAP's response is larger than ${limits.responseBytes / 2 ** 20} MiB`, {
        next: connectionMessages.reduceRequestSize,
      });
    }
  }
  const charset = /charset="?([\w-]+)/i.exec(response.headers.get("content-type") ?? "")?.[1];
  return new TextDecoder(charset).decode(Buffer.concat(chunks));
}
