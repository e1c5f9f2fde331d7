import type { SimRequest } from "./exchange.ts";

/** The oldest requests are evicted when the request count or the total body length exceeds its limit. */
const MAX_REQUESTS = 50_000;
const MAX_BODY_CHARACTERS = 64_000_000;

export class RequestLog {
  readonly requests: SimRequest[] = [];
  maxInFlight = 0;
  #inFlightCount = 0;
  #bodyCharacterCount = 0;

  start(request: SimRequest): void {
    this.requests.push(request);
    this.#bodyCharacterCount += request.body.length;
    while (this.requests.length > MAX_REQUESTS || this.#bodyCharacterCount > MAX_BODY_CHARACTERS) {
      this.#bodyCharacterCount -= this.requests.shift()?.body.length ?? this.#bodyCharacterCount;
    }
    this.maxInFlight = Math.max(this.maxInFlight, ++this.#inFlightCount);
  }

  end(request: SimRequest): void {
    if (request.endedAt !== undefined) return;
    request.endedAt = performance.now();
    this.#inFlightCount--;
  }

  clear(): void {
    this.requests.length = this.#bodyCharacterCount = this.maxInFlight = 0;
  }

  /** The longest chain of requests that do not overlap. */
  countTrips(): number {
    const spans = this.requests.map(({ startedAt, endedAt = Number.MAX_VALUE }) => ({ startedAt, endedAt }));
    let tripCount = 0;
    let previousEnd = 0;
    for (const { startedAt, endedAt } of spans.sort((a, b) => a.endedAt - b.endedAt)) {
      if (startedAt < previousEnd) continue;
      tripCount++;
      previousEnd = endedAt;
    }
    return tripCount;
  }
}
