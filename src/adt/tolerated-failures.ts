import { type Failure, type FailureKind, isFailure } from "../base/failure.ts";

/** Rethrows `error` if it is not a `Failure`, is a cancellation, or has one of `fatalKinds`. */
export function assertTolerable(error: unknown, ...fatalKinds: FailureKind[]): asserts error is Failure {
  if (!isFailure(error) || isFailure(error, "cancelled", ...fatalKinds)) throw error;
}

/** For `.catch` on an optional read: returns the failure, so that the result can report it. */
export function tolerateFailure(error: unknown): Failure {
  assertTolerable(error, "logon");
  return error;
}

/** For `.catch`: a failed request yields `undefined` (unknown). Cancellations and bugs are rethrown. */
export function ignoreRequestFailure(error: unknown): undefined {
  assertTolerable(error);
}
