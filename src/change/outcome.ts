// The return value of the write pipeline. The tool result and the audit line are both derived from it.
import { Failure, getErrorMessage, isFailure } from "../base/failure.ts";
import { connectionMessages } from "../messages/connection.ts";
import { ClarificationRequest } from "./plan/clarification.ts";

export interface AuditFields {
  objects: string[];
  transport?: string;
  changeId?: string;
  confirmed?: string[];
  /** A request that could change SAP was sent, although `changeId` may be absent. */
  hasAttemptedWrite?: boolean;
}

/** `state` says what the change has left in SAP. */
export type Completion<Result> = Readonly<
  | { status: "success" | "dryRun"; result: Result }
  | { status: "question"; request: ClarificationRequest; state?: object }
  | { status: "failed"; error: Failure; state?: object }
>;

/** Converts a thrown value. Anything but a `Failure` or a clarification request is a bug, and is logged. */
export function toCompletion(thrown: unknown, tool: string, state?: object): Completion<never> {
  if (thrown instanceof ClarificationRequest) return { status: "question", request: thrown, state };
  if (isFailure(thrown)) return { status: "failed", error: thrown, state };
  console.error(`${tool}: ${thrown instanceof Error ? thrown.stack : thrown}`);
  const message = `${tool} failed unexpectedly: ${getErrorMessage(thrown)}`;
  const error = new Failure("bug", message, { next: connectionMessages.reportBug, cause: thrown });
  return { status: "failed", error, state };
}

export class ChangeOutcome<Result extends object = object> {
  constructor(readonly completion: Completion<Result>, readonly auditFields: Readonly<AuditFields> = { objects: [] }) {}

  /** Transforms a successful result. A question or a failure passes through. */
  async mapResult<Next extends object>(
    transform: (result: Result) => Next | Promise<Next>,
  ): Promise<ChangeOutcome<Next>> {
    const { completion, auditFields } = this;
    if (completion.status === "question" || completion.status === "failed") {
      return new ChangeOutcome(completion, auditFields);
    }
    return new ChangeOutcome({ status: completion.status, result: await transform(completion.result) }, auditFields);
  }
}
