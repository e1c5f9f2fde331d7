import { isFailure } from "../../base/failure.ts";
import type { ChangeContext, Step } from "../change.ts";
import { ClarificationRequest } from "./clarification.ts";

/** Lowest first: a refusal precedes other failures, and a clarification request matters only if nothing has failed. */
const getErrorRank = (error: unknown) =>
  isFailure(error, "refused") ? 0 : error instanceof ClarificationRequest ? 2 : 1;

/** Runs the plans of `steps` concurrently with `otherChecks`, and throws the error with the lowest rank. */
export async function planSteps(
  steps: Step[],
  context: ChangeContext,
  otherChecks: Promise<unknown>[] = [],
): Promise<void> {
  const plans = steps.map(async (step) => await step.plan(context));
  const outcomes = await Promise.allSettled([...otherChecks, ...plans]);
  const errors: unknown[] = outcomes.flatMap((outcome) => outcome.status === "rejected" ? [outcome.reason] : []);
  if (errors.length) throw errors.sort((a, b) => getErrorRank(a) - getErrorRank(b))[0];
}
