// The context that a tool call propagates to all of its requests, including those of libraries.
import { AsyncLocalStorage } from "node:async_hooks";
import { connectionMessages } from "../messages/connection.ts";
import { Failure } from "./failure.ts";

export interface CallContext {
  signal?: AbortSignal;
  onProgress?: (operation: string) => void;
  /** Set during cleanup: requests have priority, and are retried during an outage until this timestamp. */
  retryDeadline?: number;
}

const CLEANUP_TIMEOUT_MS = 15_000;
const MAX_PROGRESS_CHARS = 200;
const storage = new AsyncLocalStorage<CallContext>();

export const getCallContext = (): CallContext => storage.getStore() ?? {};

export const runInContext = <T>(context: CallContext, work: () => T): T => storage.run(context, work);

/** For work that several calls wait for: cancelling one of them must not fail the others. */
export const runWithoutCancellation = <T>(work: () => T): T =>
  runInContext({ ...getCallContext(), signal: undefined }, work);

/** For unlocking, verification reads and rollback, which must continue after a cancellation. */
export const runCleanup = <T>(work: () => T, timeoutMs = CLEANUP_TIMEOUT_MS): T =>
  runInContext({ ...getCallContext(), signal: undefined, retryDeadline: Date.now() + timeoutMs }, work);

/** The text is repeated in every progress notification and `stillRunning` result, so it is truncated. */
export function reportProgress(operation: string): void {
  const isTooLong = operation.length > MAX_PROGRESS_CHARS;
  getCallContext().onProgress?.(isTooLong ? `${operation.slice(0, MAX_PROGRESS_CHARS)}…` : operation);
}

export const createCancellationFailure = (): Failure =>
  new Failure("cancelled", "The call was cancelled", { next: connectionMessages.retryCall });

export function throwIfCancelled(): void {
  if (getCallContext().signal?.aborted) throw createCancellationFailure();
}

/** Rejects when the call is cancelled. `work` itself keeps running. */
export function awaitUnlessCancelled<T>(work: Promise<T>): Promise<T> {
  const { signal } = getCallContext();
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(createCancellationFailure());
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}
