import PQueue from "p-queue";

const MIN_SLOW_LATENCY_MS = 1000;
const SLOW_LATENCY_FACTOR = 5;

/** Bounds the requests in flight, as each takes a work process: halved under overload, then incremented. */
export class Throttle {
  readonly #queue: PQueue;
  #averageMs: number | undefined;
  #fastResponseCount = 0;
  #lastReducedAt = 0;

  constructor(readonly maxConcurrency: number) {
    this.#queue = new PQueue({ concurrency: maxConcurrency });
  }

  get isBusy(): boolean {
    return this.#queue.pending > 0;
  }

  /** How many more requests would start at once. */
  get freeSlotCount(): number {
    return Math.max(0, this.#queue.concurrency - this.#queue.pending - this.#queue.size);
  }

  run<T>(request: () => Promise<T>, options: { urgent: boolean; signal?: AbortSignal }): Promise<T> {
    return this.#queue.add(request, { priority: Number(options.urgent), signal: options.signal });
  }

  /** For GET requests only: a slow activation or test run does not indicate overload. */
  recordLatency(startedAt: number): void {
    const latencyMs = performance.now() - startedAt;
    const averageMs = this.#averageMs ?? latencyMs;
    this.#averageMs = averageMs + (latencyMs - averageMs) / 16;
    if (latencyMs > Math.max(MIN_SLOW_LATENCY_MS, averageMs * SLOW_LATENCY_FACTOR)) {
      return this.halveConcurrency(startedAt);
    }
    if (this.#queue.concurrency < this.maxConcurrency && ++this.#fastResponseCount >= this.#queue.concurrency) {
      this.#fastResponseCount = 0;
      this.#queue.concurrency++;
    }
  }

  halveConcurrency(startedAt: number): void {
    // Requests that started before the last reduction do not reflect the new limit.
    if (startedAt < this.#lastReducedAt) return;
    this.#lastReducedAt = performance.now();
    this.#fastResponseCount = 0;
    this.#queue.concurrency = Math.ceil(this.#queue.concurrency / 2);
  }
}
