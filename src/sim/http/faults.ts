import type { SimRequest, SimResponse } from "./exchange.ts";

/** An HTTP method, a pattern for "METHOD path?query", or a predicate. */
export type RequestMatcher = string | RegExp | ((request: SimRequest) => boolean);
export type Hook = (request: SimRequest) => unknown;
export type Fault =
  | number
  | "html200"
  | "logonPage"
  | "staleCsrf"
  | "sessionEnded"
  | "dropBefore"
  | "dropAfter"
  | "hang"
  | "hangAfter"
  | SimResponse
  | { delayMs: number };

function matchesRequest(match: RequestMatcher, request: SimRequest): boolean {
  if (typeof match === "string") return request.method === match;
  return typeof match === "function" ? match(request) : `${request.method} ${request.url}`.search(match) >= 0;
}

/** Values that each apply to the next `times` matching requests. */
class RequestTriggers<T> {
  #pending: { match: RequestMatcher; value: T; times: number }[] = [];

  add(match: RequestMatcher, value: T, times = 1): void {
    this.#pending.push({ match, value, times });
  }

  consumeMatching(request: SimRequest, maxCount = Infinity): T[] {
    const triggered = this.#pending.filter(({ match }) => matchesRequest(match, request)).slice(0, maxCount);
    for (const trigger of triggered) trigger.times--;
    this.#pending = this.#pending.filter(({ times }) => times > 0);
    return triggered.map(({ value }) => value);
  }

  /** Ignores predicates, which may count their calls. */
  hasMatchingPattern(request: SimRequest): boolean {
    return this.#pending.some(({ match }) => match instanceof RegExp && matchesRequest(match, request));
  }

  clear(): void {
    this.#pending = [];
  }
}

/** The faults, hooks and outage that a test has scheduled for future requests. */
export class FaultSchedule {
  readonly faults = new RequestTriggers<Fault>();
  readonly arrivals = new RequestTriggers<Hook>();
  readonly before = new RequestTriggers<Hook>();
  readonly after = new RequestTriggers<Hook>();
  outageUntil = 0;

  isScheduledFor(request: SimRequest): boolean {
    return [this.faults, this.arrivals, this.before, this.after].some((each) => each.hasMatchingPattern(request));
  }

  clear(): void {
    for (const triggers of [this.faults, this.before, this.after]) triggers.clear();
    this.outageUntil = 0;
  }
}
