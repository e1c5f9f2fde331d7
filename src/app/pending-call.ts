// One execution of a tool, which may outlive the request that started it.
import type { CallContext } from "../base/call-context.ts";
import { awaitWithTimeout } from "../base/promises.ts";
import type { RenderedResult } from "../tools/render.ts";
import type { CallDescriptor } from "./call-descriptor.ts";
import { parseHeader } from "./result-fields.ts";

const PROGRESS_INTERVAL_MS = 5000;
const EFFECT_FIELDS = ["written", "created", "deleted", "notPutBack"];

export interface Caller {
  signal: AbortSignal;
  /** Absent if the host has not requested progress. */
  onProgress?: (seconds: number, operation: string) => void;
}

export interface Execution {
  result: Promise<RenderedResult>;
  /** Called when the client receives the result. */
  onDelivered(): void;
  findLaterChange(changeId: string): string | undefined;
}

export class PendingCall {
  readonly #startedAt = Date.now();
  readonly #abortController = new AbortController();
  readonly execution: Execution;
  readonly finished: Promise<RenderedResult>;
  outcome?: RenderedResult;
  finishedAt?: number;
  operation = "Waiting for SAP";
  waiterCount = 0;
  /** The client was told `stillRunning` or cancelled, so an identical call may be a request for this outcome. */
  isDetached = false;
  /** The client's changes that started after this call was detached. */
  readonly laterChanges: PendingCall[] = [];
  /** The outcome was passed on in the result of another call. */
  isReported = false;

  /** `isRestart` marks a read that replaces one whose outcome was not collected in time. */
  constructor(
    readonly descriptor: CallDescriptor,
    start: (context: CallContext) => Execution,
    readonly isRestart = false,
  ) {
    this.execution = start({
      signal: this.#abortController.signal,
      onProgress: (operation) => this.operation = operation,
    });
    this.finished = this.execution.result.then((outcome) => {
      this.finishedAt = performance.now();
      return this.outcome = outcome;
    });
  }

  get elapsedSeconds(): number {
    return (Date.now() - this.#startedAt) / 1000;
  }

  get isCancelled(): boolean {
    return this.#abortController.signal.aborted;
  }

  /** True for a finished call that failed or asked a question without changing anything. */
  get hadNoEffect(): boolean {
    if (!this.outcome) return false;
    const header = parseHeader(this.outcome);
    // `activated` is also true for an object that was already active, which leaves nothing to journal.
    if (header.activated && header.changeId) return false;
    return (this.outcome.isError || Boolean(header.needsClarification)) && !EFFECT_FIELDS.some((name) => header[name]);
  }

  /** A later change to the objects of this finished change, by any process. */
  findLaterChangeId(): string | undefined {
    const changeId = this.outcome && parseHeader(this.outcome).changeId;
    return typeof changeId === "string" ? this.execution.findLaterChange(changeId) : undefined;
  }

  cancel(): void {
    this.#abortController.abort();
  }

  /** Resolves to `undefined` after `timeoutMs`. The execution is cancelled with its last waiter. */
  async awaitOutcome({ signal, onProgress }: Caller, timeoutMs: number): Promise<RenderedResult | undefined> {
    const removeWaiter = () => {
      if (--this.waiterCount === 0) this.cancel();
    };
    this.waiterCount++;
    if (signal.aborted) removeWaiter();
    else signal.addEventListener("abort", removeWaiter);
    const intervalMs = Math.min(PROGRESS_INTERVAL_MS, timeoutMs / 4);
    const timer = setInterval(() => onProgress?.(this.elapsedSeconds, this.operation), intervalMs);
    try {
      return await awaitWithTimeout(timeoutMs, this.finished);
    } finally {
      clearInterval(timer);
      signal.removeEventListener("abort", removeWaiter);
      if (!signal.aborted) this.waiterCount--;
    }
  }
}
