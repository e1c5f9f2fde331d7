// Connects a change with the stored question that its `confirm: true` answers.
import { type Change, getTargetLabels } from "../change.ts";
import type { ChangeEnv } from "../env.ts";
import { type Completion, toCompletion } from "../outcome.ts";
import { ConfirmationRequest } from "../plan/clarification.ts";
import type { QuestionKey } from "./confirmation-store.ts";
import { type Consent, createConsent } from "./confirmations.ts";

function getQuestionKey({ tool }: ChangeEnv, change: Change): QuestionKey {
  return { tool, subjects: change.undoes ? [change.undoes] : getTargetLabels(change) };
}

export function findConsent(env: ChangeEnv, change: Change): Consent | undefined {
  if (env.settings.confirmedBy === "user") return env.userConsent;
  if (!change.confirm) return undefined;
  const consequenceIds = env.system.confirmationStore.findQuestion(
    getQuestionKey(env, change),
    env.client,
    env.callStartTime,
  );
  return consequenceIds && createConsent(consequenceIds);
}

/**
 * Stores the question that the call returns; it can be answered once the client has received it.
 * A success consumes the pending one; a failure leaves it for a retry.
 * Returns `completion`, or a failure if its question cannot be stored and so could never be answered.
 */
export function updatePendingQuestion<Result>(
  env: ChangeEnv,
  change: Change,
  completion: Completion<Result>,
): Completion<Result> {
  if (env.settings.confirmedBy === "user") return completion;
  const key = getQuestionKey(env, change);
  if (completion.status === "success") env.system.confirmationStore.deleteQuestion(key);
  if (completion.status !== "question" || !(completion.request instanceof ConfirmationRequest)) return completion;
  try {
    const { consequenceIds } = completion.request;
    env.addDeliveryListener(env.system.confirmationStore.saveQuestion(key, env.client, consequenceIds));
    return completion;
  } catch (error) {
    return toCompletion(error, env.tool, completion.state);
  }
}
