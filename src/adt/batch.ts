// Sends concurrent GET requests as parts of `communication/batch`, once a call has more of them than may be in flight.
import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers";
import { type CallContext, getCallContext, runInContext } from "../base/call-context.ts";
import { isFailure } from "../base/failure.ts";
import type { HttpResponse } from "../sap/http-client.ts";
import type { SapRequest } from "../sap/logon.ts";
import { ADT_ROOT, AdtClient, IDEMPOTENT_POST, toAbsolutePath } from "./client.ts";
import { readServices } from "./discovery.ts";
import { createUnreadableError } from "./errors.ts";
import { CONFIGURATION_MAX_AGE_MS } from "./system-cache.ts";

const DISCOVERY_PATH = "core/discovery";
const BATCH_PATH = "communication/batch";
/** SAP runs the parts one after another, so a batch of this size holds a work process for about a second at most. */
export const MAX_BATCH_PARTS = 25;
/** Other statuses can concern the logon or the gateway, which only a single request handles. */
const CONCLUSIVE_STATUSES = [200, 304, 404];
/** With fewer round trips of reads waiting, the lookup of the service costs more than it saves. */
const MIN_WAITING_TRIPS = 3;

/** `perFreeSlot` divides the waiting reads among the request slots that are free, or sends them as one batch. */
type MinParts = number | "perFreeSlot";

interface PendingRead {
  request: SapRequest;
  /** A single request runs in the context of its caller: a cleanup read must survive another read's cancellation. */
  context: CallContext;
  resolve(response: HttpResponse | Promise<HttpResponse>): void;
}

/** The reads of one call. They wait here and not in the throttle, where they would delay other calls. */
class ReadQueue {
  readonly waitingReads: PendingRead[] = [];
  requestsInFlight = 0;
  readsInFlight = 0;
  isDrainScheduled = false;
}

/** Never rejects: single requests work without the service. */
export function isBatchServiceListed(adt: AdtClient): Promise<boolean> {
  const { cache } = adt;
  const isListed = async () =>
    cache.batching.isListed = (await readServices(adt, DISCOVERY_PATH)).has(toAbsolutePath(BATCH_PATH));
  return cache.listsBatchService.getValue(isListed, () => CONFIGURATION_MAX_AGE_MS).catch(() => false);
}

/**
 * Shares the state of `adt`. By default it spreads reads over all allowed requests, and looks the service up only
 * behind a long queue, so that no read takes longer than as a single request. A call that competes with its own other
 * requests sets `minParts`: its reads wait for the lookup, and fill batches up to that size first.
 */
export function createBatchingClient(adt: AdtClient, minParts?: MinParts): AdtClient {
  const batcher = new ReadBatcher(adt, minParts);
  return new AdtClient(adt.logon, adt.cache, (request) => batcher.send(request), adt.runGate);
}

function isBatchable({ method = "GET", path, context, idempotent = true, blockingTimeoutMs }: SapRequest): boolean {
  return method === "GET" && idempotent && !context && !blockingTimeoutMs && path.startsWith(`${ADT_ROOT}/`) &&
    path !== toAbsolutePath(DISCOVERY_PATH) && /^[!-~]+$/.test(path);
}

class ReadBatcher {
  /** By the call's signal. Reads without one are keyed by whether they belong to a cleanup, which has priority. */
  readonly #queues = new Map<AbortSignal | boolean, ReadQueue>();
  #lookupExpiresAt = 0;
  readonly #initialLookup: Promise<boolean> | undefined;

  constructor(private readonly adt: AdtClient, private readonly minParts?: MinParts) {
    if (minParts) this.#initialLookup = isBatchServiceListed(adt);
  }

  get #isAvailable(): boolean {
    const { isListed, suspendedUntil } = this.adt.cache.batching;
    return isListed && Date.now() >= suspendedUntil;
  }

  async send(request: SapRequest): Promise<HttpResponse> {
    if (!isBatchable(request)) return this.adt.logon.send(request);
    if (this.#initialLookup) await this.#initialLookup;
    const context = getCallContext();
    const key = context.signal ?? context.retryDeadline !== undefined;
    const queue = this.#queues.get(key) ?? new ReadQueue();
    this.#queues.set(key, queue);
    const { promise, resolve } = Promise.withResolvers<HttpResponse>();
    queue.waitingReads.push({ request, context, resolve });
    this.#lookUpServiceIfWorthwhile(queue);
    this.#scheduleDrain(key, queue);
    return promise;
  }

  #lookUpServiceIfWorthwhile({ waitingReads }: ReadQueue): void {
    const isLongQueue = waitingReads.length >= MIN_WAITING_TRIPS * this.adt.logon.settings.concurrency;
    if (!isLongQueue || Date.now() < this.#lookupExpiresAt) return;
    this.#lookupExpiresAt = Date.now() + CONFIGURATION_MAX_AGE_MS;
    isBatchServiceListed(this.adt);
  }

  /** A batch collects the reads of one turn of the event loop. Without batches, requests keep their order. */
  #scheduleDrain(key: AbortSignal | boolean, queue: ReadQueue): void {
    if (!this.#isAvailable) return this.#drainQueue(key, queue);
    if (queue.isDrainScheduled) return;
    queue.isDrainScheduled = true;
    setImmediate(() => {
      queue.isDrainScheduled = false;
      this.#drainQueue(key, queue);
    });
  }

  #drainQueue(key: AbortSignal | boolean, queue: ReadQueue): void {
    const { concurrency } = this.adt.logon.settings;
    const { waitingReads } = queue;
    const minParts = this.minParts === "perFreeSlot"
      ? Math.ceil(waitingReads.length / Math.max(1, this.adt.logon.httpClient.freeSlotCount))
      : this.minParts ?? 1;
    while (waitingReads.length > 0 && queue.requestsInFlight < concurrency) {
      const evenShare = Math.ceil((waitingReads.length + queue.readsInFlight) / concurrency);
      const partCount = this.#isAvailable ? Math.min(MAX_BATCH_PARTS, Math.max(minParts, evenShare)) : 1;
      const reads = waitingReads.splice(0, partCount);
      queue.requestsInFlight++;
      queue.readsInFlight += reads.length;
      this.#sendReads(reads).then(() => {
        queue.requestsInFlight--;
        queue.readsInFlight -= reads.length;
        this.#scheduleDrain(key, queue);
      });
    }
    if (queue.requestsInFlight === 0 && this.#queues.get(key) === queue) this.#queues.delete(key);
  }

  /** Never rejects. Each read without a conclusive part is sent as a single request. */
  async #sendReads(reads: PendingRead[]): Promise<void> {
    const responses = reads.length === 1
      ? []
      : await runInContext(reads[0]!.context, () => this.#requestBatch(reads.map(({ request }) => request)))
        .catch((error) => this.#suspendBatches(error));
    await Promise.allSettled(reads.map(({ request, context, resolve }, index) => {
      const part = responses[index];
      const response = part && isConclusive(part) ? part : runInContext(context, () => this.adt.logon.send(request));
      resolve(response);
      return response;
    }));
  }

  #suspendBatches(error: unknown): [] {
    if (!isFailure(error, "cancelled")) this.adt.cache.batching.suspendedUntil = Date.now() + CONFIGURATION_MAX_AGE_MS;
    return [];
  }

  async #requestBatch(requests: SapRequest[]): Promise<HttpResponse[]> {
    const operation = `read ${requests.length} resources in one batch`;
    const boundary = `batch_${randomUUID()}`;
    const startedAt = performance.now();
    const { headers, body } = await this.adt.send({
      ...IDEMPOTENT_POST,
      operation,
      path: BATCH_PATH,
      contentType: `multipart/mixed; boundary=${boundary}`,
      accept: "multipart/mixed",
      body: `${requests.map((request) => `--${boundary}\r\n${formatPart(request)}\r\n`).join("")}--${boundary}--`,
    });
    const responseBoundary = /boundary="?([^";\s]+)/.exec(headers.get("content-type") ?? "")?.[1];
    const sections = `\r\n${body}`.split(`\r\n--${responseBoundary}`);
    const responses = sections.slice(1, -1).flatMap((section) => parsePart(section) ?? []);
    if (
      !sections.at(-1)!.startsWith("--") || sections.length - 2 !== requests.length ||
      responses.length !== requests.length
    ) {
      throw createUnreadableError(operation, `not ${requests.length} complete parts`);
    }
    // A part was generated at some time during the batch, which decides whether its ETag can validate a cache entry.
    for (const response of responses) {
      response.headers.set("date", headers.get("date") ?? "");
      response.headers.set("age", String(Math.ceil((performance.now() - startedAt) / 1000)));
    }
    return responses;
  }
}

/** The whole response is decoded as UTF-8. */
function isConclusive({ status, headers }: HttpResponse): boolean {
  return CONCLUSIVE_STATUSES.includes(status) && !/html|charset=(?!"?utf-8)/i.test(headers.get("content-type") ?? "");
}

function formatPart({ path, query = {}, headers = {} }: SapRequest): string {
  const search = Object.entries(query).filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value).toWellFormed())}`).join("&");
  return [
    "Content-Type: application/http",
    "content-transfer-encoding: binary",
    "",
    `GET ${path}${search && `${path.includes("?") ? "&" : "?"}${search}`} HTTP/1.1`,
    // `Headers` rejects line breaks in a value.
    ...[...new Headers(headers)].map(([name, value]) => `${name}: ${value}`),
    "",
    "",
  ].join("\r\n");
}

function parsePart(section: string): HttpResponse | undefined {
  const match = /\r\n\r\nHTTP\/1\.[01] (\d{3}).*((?:\r\n.+)*)(?:\r\n){0,2}/.exec(section);
  if (!match) return undefined;
  // Names that start with `~` are SAP's pseudo-headers.
  const headerPairs = [...match[2]!.matchAll(/^([\w-]+): *(.*)$/gm)].map((
    [, name, value],
  ): [string, string] => [name!, value!]);
  return {
    status: Number(match[1]),
    headers: new Headers(headerPairs),
    body: section.slice(match.index + match[0].length),
  };
}
