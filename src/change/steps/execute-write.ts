// The rule for every write: its effect counts only if SAP's response states it or it is read back.
import { isOutcomeUnknown, isPossiblyPending } from "../../adt/errors.ts";
import { runWithoutCancellation } from "../../base/call-context.ts";
import { Failure, getErrorMessage, isFailure } from "../../base/failure.ts";
import { activationMessages } from "../../messages/activation.ts";
import { changeMessages } from "../../messages/changes.ts";
import { ChangeProgress, type WriteKind } from "../progress.ts";
import { readStateWithRetry } from "./read-back.ts";

/** `requestError` is set if the write took effect although its request failed. */
export type WriteResult<Effect> =
  | { status: "applied"; effect: Effect; requestError?: unknown }
  | { status: "notApplied" | "pending" | "unknown"; error: unknown };

export interface WriteOperation<Response, Effect> {
  /** The result field that becomes "unknown" if the effect cannot be determined. */
  kind?: WriteKind;
  /** Completes "the request to …": `delete class ZCL_X`. */
  description: string;
  sendRequest(): Promise<Response>;
  /** Returns `undefined` if SAP's state lacks the effect. `response` is absent if the request failed. */
  readEffect(response: Response | undefined): Promise<Effect | undefined>;
  /**
   * For a `sendRequest` that takes and releases a lock. It can fail before the write is sent,
   * and a write that timed out cannot take effect after the unlock.
   */
  wasSentUnderLock?(): boolean;
  /** SAP's error responses to this request do not exclude an effect. */
  verifiesRefusal?: boolean;
}

/** Never sends a request twice, and never throws. */
export async function executeWrite<Response, Effect>(
  progress: ChangeProgress,
  operation: WriteOperation<Response, Effect>,
): Promise<WriteResult<Effect>> {
  const result = await sendAndVerify(operation);
  if (result.status === "pending" || result.status === "unknown") progress.unverifiedOperation ??= operation.kind;
  if (result.status === "pending") progress.isRequestPending = true;
  return result;
}

export function requireEffect<Effect>(result: WriteResult<Effect>): Effect {
  if (result.status !== "applied") throw result.error;
  return result.effect;
}

/** For a write that took effect, but whose unlock failed. */
export function throwIfLockRemains(result: WriteResult<unknown>): void {
  const error = result.status === "applied" && result.requestError;
  if (isFailure(error) && error.details.lockMayRemain) throw error;
}

async function sendAndVerify<Response, Effect>(
  { description, sendRequest, readEffect, wasSentUnderLock, verifiesRefusal }: WriteOperation<Response, Effect>,
): Promise<WriteResult<Effect>> {
  let response: Response | undefined;
  let requestError: unknown;
  try {
    // SAP would continue after a cancellation, so the response is awaited. Waiting for a lock stays cancellable.
    response = await (wasSentUnderLock ? sendRequest() : runWithoutCancellation(sendRequest));
  } catch (error) {
    requestError = error;
  }
  const isRefused = requestError !== undefined && !isOutcomeUnknown(requestError);
  if (requestError && wasSentUnderLock?.() === false || isRefused && !verifiesRefusal) {
    return { status: "notApplied", error: requestError };
  }
  let effect: Effect | undefined;
  try {
    effect = await readStateWithRetry(() => readEffect(response));
  } catch (readError) {
    if (isRefused) return { status: "notApplied", error: requestError };
    const message = `Cannot tell whether SAP executed the request to ${description}: ${getErrorMessage(readError)}`;
    const details = isFailure(requestError) ? { cause: requestError.message, ...requestError.details } : {};
    const error = new Failure("unreadable", message, {
      next: changeMessages.readStateBeforeRetry,
      details,
      cause: readError,
    });
    return { status: isPossiblyPending(requestError) && !wasSentUnderLock ? "pending" : "unknown", error };
  }
  if (effect !== undefined) return { status: "applied", effect, requestError };
  if (isPossiblyPending(requestError) && !wasSentUnderLock) {
    const message = `${getErrorMessage(requestError)}. SAP may still execute the request to ${description}`;
    const error = new Failure("timeout", message, { next: changeMessages.readStateBeforeRetry, cause: requestError });
    return { status: "pending", error };
  }
  return { status: "notApplied", error: requestError ?? createNoEffectError(description) };
}

export function createNoEffectError(description: string): Failure {
  const message = `SAP acknowledged the request to ${description}, but reading back shows that it had no effect`;
  return new Failure("sap", message, { next: activationMessages.retryThenUseSapGui });
}
