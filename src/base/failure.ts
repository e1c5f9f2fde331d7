import type { LocalizedText } from "../messages/localized-text.ts";

export type FailureKind =
  | "settings" // a setting is missing or invalid
  | "input" // the call's arguments are invalid
  | "limit" // the input or response exceeds a documented limit
  | "refused" // denied by this server's policy
  | "network"
  | "timeout"
  | "cancelled"
  | "logon"
  | "notFound"
  | "unsupported" // this SAP release, or this object type, does not support the operation
  | "locked"
  | "conflict" // another user changed the object, or the name already exists
  | "syntax"
  | "activation"
  | "transport"
  | "sap" // SAP rejected the request for another reason
  | "unreadable" // SAP's response has an unknown format
  | "storage" // an I/O error in the state directory or the audit log
  | "bug"; // an internal error

export interface FailureOptions {
  /** The recommended next step, from the message catalog. */
  next: LocalizedText;
  /** Data for the next step, serialized as JSON fields: candidates, findings, a diff. */
  details?: Record<string, unknown>;
  cause?: unknown;
}

/** An expected failure, as opposed to a bug. The message names the failed action and the value involved. */
export class Failure extends Error {
  readonly next: LocalizedText;
  readonly details: Readonly<Record<string, unknown>>;

  constructor(readonly kind: FailureKind, message: string, options: FailureOptions) {
    super(message, { cause: options.cause });
    this.next = options.next;
    this.details = { ...options.details };
  }
}

/** Concurrent calls can share one error object, so an error is never modified. The copy keeps its class. */
export function copyWithDetails<T extends Failure>(
  error: T,
  details: object,
  overrides: { message?: string; next?: LocalizedText } = {},
): T {
  const { message, stack, cause } = error;
  const copy = Object.create(Object.getPrototypeOf(error));
  return Object.assign(copy, error, { message, stack, cause, details: { ...error.details, ...details } }, overrides);
}

export function isFailure(error: unknown, ...kinds: FailureKind[]): error is Failure {
  return error instanceof Failure && (kinds.length === 0 || kinds.includes(error.kind));
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For `.catch`: converts failures of `kinds` to `undefined`, and rethrows other errors. */
export function ignoreFailureKinds(...kinds: FailureKind[]): (error: unknown) => undefined {
  return (error) => {
    if (!isFailure(error, ...kinds)) throw error;
    return undefined;
  };
}
