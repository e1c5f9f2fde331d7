// The step for an operation whose effects cannot be journalled: a class run, risky tests, a git pull or push.
import { getSapErrorInfo, isOutcomeUnknown } from "../../adt/errors.ts";
import type { SapObject } from "../../adt/objects/object.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import type { LocalizedText } from "../../messages/localized-text.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import { type ChangeContext, prepareWrite, type Step } from "../change.ts";
import { assertPermittedName } from "../policy/policy.ts";

export interface ExecuteStep<Outcome> extends Step {
  /** Valid after the step has been applied. */
  getOutcome(): Outcome;
}

/** `execute` receives the result of `plan`. If its response is lost, it fails with `lostResponseAdvice` and is not retried. */
export function createExecuteStep<Plan, Outcome>(
  objects: SapObject[],
  plan: (context: ChangeContext) => Promise<Plan>,
  execute: (plan: Plan) => Promise<Outcome>,
  lostResponseAdvice: LocalizedText = workflowMessages.checkEffectsBeforeRerun,
): ExecuteStep<Outcome> {
  let planned: Plan;
  let outcome: Outcome;
  return {
    objects,
    async plan(context) {
      for (const object of objects) assertPermittedName(context.env.settings.writes, object);
      planned = await plan(context);
    },
    async apply(context) {
      await prepareWrite(context);
      try {
        outcome = await execute(planned);
      } catch (cause) {
        // Code that ends with a runtime error may have committed before it.
        if (getSapErrorInfo(cause)?.status === 500) context.progress.unverifiedOperation = "save";
        if (!isFailure(cause) || !isOutcomeUnknown(cause)) throw cause;
        context.progress.unverifiedOperation = "save";
        throw new Failure(cause.kind, `${cause.message}. SAP may have executed it`, {
          next: lostResponseAdvice,
          cause,
        });
      }
    },
    getOutcome: () => outcome,
  };
}
