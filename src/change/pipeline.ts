// Write pipeline: authorize, queue, plan, confirm, apply; roll back on failure if `allOrNothing` is set.
import { assertNotDefinition, getPart } from "../adt/objects/object.ts";
import { runCleanup } from "../base/call-context.ts";
import { omitIfEmpty } from "../base/collections.ts";
import { copyWithDetails, Failure, isFailure } from "../base/failure.ts";
import { activationMessages } from "../messages/activation.ts";
import { changeMessages } from "../messages/changes.ts";
import { createLocalizedText } from "../messages/localized-text.ts";
import { type Change, type ChangeContext, createChangeContext, getChangedObjects, getTargetLabels } from "./change.ts";
import type { ChangeEnv } from "./env.ts";
import { getEffects } from "./journal/effects.ts";
import { Journal } from "./journal/journal.ts";
import { getQueueKey } from "./object-queue.ts";
import { ChangeOutcome, type Completion, toCompletion } from "./outcome.ts";
import { ClarificationRequest } from "./plan/clarification.ts";
import { ObjectStateCache } from "./plan/object-state-cache.ts";
import { planSteps } from "./plan/planning.ts";
import type { Consent } from "./policy/confirmations.ts";
import { findConsent, updatePendingQuestion } from "./policy/pending-question.ts";
import { assertPermittedName, assertWritableSystem } from "./policy/policy.ts";
import { getChangeState, getNonRepositoryState, getStateAfterRollback } from "./result.ts";
import { rollBackChange } from "./rollback/rollback.ts";

const ROLLBACK_TIMEOUT_MS = 30_000;
const RETRY_ADVICE = /call again|repeat the whole call/i;

type ResultBuilder<Result> = (context: ChangeContext) => Result | Promise<Result>;

/** Never throws. `buildResult` runs only if every step has succeeded. */
export async function runChange<Result extends object>(
  env: ChangeEnv,
  change: Change,
  buildResult: ResultBuilder<Result>,
): Promise<ChangeOutcome<Result>> {
  try {
    const objects = getChangedObjects(change);
    for (const object of objects) assertNotDefinition(getPart(object));
    // Whether an object exists is not known yet. The steps repeat the check for one that does.
    for (const object of objects) assertPermittedName(env.settings.writes, object, { isNew: true });
    const keys = change.targetLabel ? [change.targetLabel] : objects.map(getQueueKey);
    return await env.system.objectQueue.runExclusively(keys, () => executeChange(env, change, buildResult));
  } catch (error) {
    return new ChangeOutcome(toCompletion(error, env.tool), { objects: getTargetLabels(change) });
  }
}

async function executeChange<Result extends object>(
  env: ChangeEnv,
  change: Change,
  buildResult: ResultBuilder<Result>,
): Promise<ChangeOutcome<Result>> {
  const { undoes, mainProgram } = change;
  const description = { tool: env.tool, objects: getTargetLabels(change), undoes, mainProgram };
  const journal = new Journal({ store: env.system.journalStore, description });
  const consent = findConsent(env, change);
  const cachedContext = await planFromCache(env, change, journal, consent);
  const context = cachedContext ?? createChangeContext(env, change, new ObjectStateCache(env.adt), journal, consent);
  let isPlanned = false;
  let isRolledBack = false;
  let completion: Completion<Result>;
  try {
    if (!cachedContext) await planChange(context);
    isPlanned = true;
    if (!change.dryRun) await applySteps(context);
    const result = await buildResult(context);
    completion = change.dryRun
      ? { status: "dryRun", result: { wouldNeedConfirmation: listConsequenceTexts(context), ...result } }
      : { status: "success", result };
  } catch (error) {
    if (isPlanned) ({ completion, isRolledBack } = await handleFailedApply(context, error));
    else completion = toCompletion(error, env.tool);
  }
  await env.system.lockManager.waitForCleanup();
  const isUndoable = hasEffects(journal) && !isRolledBack;
  journal.close(isUndoable ? "done" : "nothing");
  const confirmed = isPlanned && !change.dryRun ? context.confirmations.listConfirmed() : [];
  return new ChangeOutcome(updatePendingQuestion(env, change, completion), {
    objects: context.plan.targetLabels,
    transport: context.transports.listRequests().join(", ") || undefined,
    changeId: isUndoable ? journal.id : undefined,
    // An activation of active objects has entries, but no effect. A write without entries cannot be journalled.
    hasAttemptedWrite: journal.id !== undefined && (completion.status !== "success" || journal.entries.length === 0),
    confirmed: omitIfEmpty([...new Set(confirmed.map(({ text }) => text.en))]),
  });
}

const listConsequenceTexts = ({ confirmations, env }: ChangeContext) =>
  omitIfEmpty(confirmations.listSentences().map((text) => text[env.settings.language]));

const hasEffects = (journal: Journal) => getEffects(journal.entries).length > 0;

/** Saves the round trip of planning. An error that stale state can cause returns `undefined`, to plan again. */
async function planFromCache(
  env: ChangeEnv,
  change: Change,
  journal: Journal,
  consent: Consent | undefined,
): Promise<ChangeContext | undefined> {
  const { onlyPart: part } = change;
  // These are authorized by more than their name, and an object that is not permitted must not even be locked.
  if (!part || env.settings.writes.allowedPackages || part.object.group || part.object.type.detectDataLoss) {
    return undefined;
  }
  const objectStates = ObjectStateCache.fromSystemCache(env.adt, part);
  if (!objectStates) return undefined;
  const context = createChangeContext(env, change, objectStates, journal, consent);
  return await planChange(context).then(() => context, (error) => {
    if (
      isFailure(error, "input", "conflict", "refused", "transport", "notFound") || error instanceof ClarificationRequest
    ) {
      return undefined;
    }
    throw error;
  });
}

async function planChange(context: ChangeContext): Promise<void> {
  await planSteps(context.change.steps, context, [assertWritableSystem(context.env)]);
  if (!context.change.dryRun) context.confirmations.assertConfirmed(context.plan.targetLabels);
}

async function applySteps(context: ChangeContext): Promise<void> {
  await context.env.system.lockManager.retryClosingSessions();
  for (const step of context.change.steps) await step.apply(context);
}

/**
 * After a write, a repeat of the call would apply it twice. A clarification request implies a repeat, so it becomes
 * a failure, and the general advice to call again is replaced.
 */
function convertErrorAfterWrite(thrown: unknown, { progress }: ChangeContext): unknown {
  if (
    isFailure(thrown) && RETRY_ADVICE.test(thrown.next.en) &&
    progress.saves.length + progress.created.length + progress.attributeChanges.length > 0
  ) {
    const { continueAfterWrite, releaseLockAfterWrite } = activationMessages;
    const sentences = thrown.kind === "locked" ? [releaseLockAfterWrite, continueAfterWrite] : [continueAfterWrite];
    const next = createLocalizedText((language) => sentences.map((sentence) => sentence[language]).join(" "));
    return copyWithDetails(thrown, {}, { next });
  }
  if (!(thrown instanceof ClarificationRequest)) return thrown;
  return new Failure("conflict", `The change stopped after a save, because it needs a decision: ${thrown.message}`, {
    next: activationMessages.activateAfterConsent,
  });
}

async function handleFailedApply(
  context: ChangeContext,
  error: unknown,
): Promise<{ completion: Completion<never>; isRolledBack: boolean }> {
  const { env, change, journal } = context;
  const buildCompletion = (thrown: unknown, state: object, isRolledBack = false) => ({
    completion: toCompletion(
      hasEffects(journal) && !isRolledBack ? convertErrorAfterWrite(thrown, context) : thrown,
      env.tool,
      {
        ...state,
        lockMayRemain: env.system.lockManager.unreleasedLockLabels,
      },
    ),
    isRolledBack,
  });
  if (change.targetLabel) return buildCompletion(error, getNonRepositoryState(context));
  if (!change.allOrNothing || !hasEffects(journal)) return buildCompletion(error, getChangeState(context));
  const failures = await runCleanup(() =>
    rollBackChange(context, async (steps, consent) => {
      const { transport, mainProgram } = change;
      const rollback = { steps, transport, mainProgram, undoes: journal.id };
      const rollbackContext = createChangeContext(env, rollback, new ObjectStateCache(env.adt), new Journal(), consent);
      await planChange(rollbackContext);
      await applySteps(rollbackContext);
    }), ROLLBACK_TIMEOUT_MS);
  const isRolledBack = failures.length === 0;
  // After a complete rollback, no draft is left to activate later.
  const reported = isRolledBack && isFailure(error, "activation")
    ? copyWithDetails(error, {}, { next: changeMessages.fixAndRetry })
    : error;
  return buildCompletion(reported, getStateAfterRollback(context, failures), isRolledBack);
}
