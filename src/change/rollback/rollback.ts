// Rolls back a failed all-or-nothing change as far as possible, object by object, and reports what remains.
import { getObjectLabel, type SapObject } from "../../adt/objects/object.ts";
import { reportProgress } from "../../base/call-context.ts";
import { getErrorMessage, isFailure } from "../../base/failure.ts";
import type { ChangeContext, Step } from "../change.ts";
import { getEffects, isFirstActivation, type ObjectEffect, sortByCreationOrder } from "../journal/effects.ts";
import { splitIntoStages } from "../plan/stages.ts";
import { type Consent, consentToAll } from "../policy/confirmations.ts";
import { createActivateStep } from "../steps/activate.ts";
import { planRestoration, type Restoration } from "./restore.ts";

export interface RollbackFailure {
  object: string;
  reason: string;
  /** The object is, or may be, partly rolled back. */
  isPartial?: boolean;
}

/** Runs `steps` as a change of their own. */
type StepRunner = (steps: Step[], consent: Consent | undefined) => Promise<unknown>;

const ACTIVATION_PENDING = "SAP may still be activating it, and would make its earlier draft active";

const hadDraft = ({ parts }: ObjectEffect) => [...parts.values()].some(({ before }) => before?.draft !== undefined);

export async function rollBackChange(context: ChangeContext, runSteps: StepRunner): Promise<RollbackFailure[]> {
  const { progress, journal } = context;
  const effects = sortByCreationOrder(getEffects(journal.entries));
  if (progress.isRequestPending && progress.unverifiedOperation === "activation" && effects.some(hadDraft)) {
    return effects.map(({ object }) => ({ object: getObjectLabel(object), reason: ACTIVATION_PENDING }));
  }
  reportProgress("Rolling back the change");
  const executor = new RollbackExecutor(context, runSteps);
  await executor.revertEffects(effects);
  // Each step starts from SAP's current state, so a second pass repeats nothing and survives a transient error.
  await executor.revertEffects(effects.filter(({ object }) => executor.canRetry(object)));
  const unconfirmedCreations = effects.filter(({ object, created }) => created && !progress.hasCreated(object));
  for (const { object } of progress.isRequestPending ? unconfirmedCreations : []) {
    executor.recordFailure(object, "SAP may still be creating it");
  }
  const moves = effects.filter(({ attributeChange }) => attributeChange?.after.package);
  for (const { object } of progress.isRequestPending ? moves : []) {
    executor.recordFailure(object, "SAP may still be moving it");
  }
  for (const { object } of progress.activated ? effects.filter(isFirstActivation) : []) {
    executor.recordFailure(object, "It was never active before, and stays active");
  }
  for (const { object, message } of progress.foreignActivations) executor.recordFailure(object, message);
  return [...executor.failures.values()];
}

class RollbackExecutor {
  /** By object URI. */
  readonly failures = new Map<string, RollbackFailure>();
  readonly #modifiedUris = new Set<string>();
  /** Objects whose activation made another user's text active. A retry would only hide that. */
  readonly #conflictUris = new Set<string>();
  readonly #consent: Consent | undefined;
  #isActivationPending = false;

  constructor(private readonly context: ChangeContext, private readonly runSteps: StepRunner) {
    this.#consent = context.confirmations.deriveRollbackConsent();
  }

  recordFailure(object: SapObject, reason: string): void {
    this.failures.set(object.uri, {
      object: getObjectLabel(object),
      reason,
      isPartial: this.#modifiedUris.has(object.uri),
    });
  }

  canRetry({ uri }: SapObject): boolean {
    return this.failures.has(uri) && !this.#conflictUris.has(uri);
  }

  async revertEffects(effects: ObjectEffect[]): Promise<void> {
    for (const { object } of effects) this.failures.delete(object.uri);
    const restorations = await Promise.all(
      effects.map((effect) => this.#catchFailure(effect.object, planRestoration(this.context.env.adt, effect))),
    );
    const listRemaining = () =>
      restorations.flatMap((each) => each && !this.failures.has(each.object.uri) ? [each] : []);
    await this.#runStage(listRemaining(), (each) => [...each.recreation, ...each.beforeActivation], this.#consent);
    const toActivate = listRemaining().filter((each) => each.activate.length);
    const withDrafts = listRemaining().filter((each) => each.afterActivation.length);
    // An object that cannot be activated must not block the others, nor lose its earlier draft.
    const isAllActive = toActivate.length > 1 && await this.#activateTogether(toActivate).then(() => true, () => false);
    for (const each of isAllActive ? [] : toActivate.filter(({ object }) => !this.#conflictUris.has(object.uri))) {
      await this.#catchFailure(each.object, this.#activateTogether([each]));
    }
    if (this.#isActivationPending) withDrafts.forEach(({ object }) => this.recordFailure(object, ACTIVATION_PENDING));
    else await this.#runStage(withDrafts, (each) => each.afterActivation, this.#consent);
    await this.#runStage(listRemaining(), (each) => each.attributes, this.#consent);
    // An object that this call created holds no rows and no attachments.
    await this.#runStage(listRemaining().reverse(), (each) => each.removal, consentToAll);
  }

  #activateTogether(restorations: Restoration[]): Promise<unknown> {
    const step = createActivateStep(restorations.flatMap((each) => each.activate));
    return this.runSteps([step], this.#consent).catch((error) => {
      this.#isActivationPending ||= isFailure(error) && error.details.activated === "unknown";
      for (const { object } of isFailure(error, "conflict") && error.details.activated === true ? restorations : []) {
        this.#conflictUris.add(object.uri);
        this.recordFailure(object, getErrorMessage(error));
      }
      throw error;
    });
  }

  async #runStage(
    restorations: Restoration[],
    getSteps: (restoration: Restoration) => Step[],
    consent: Consent | undefined,
  ): Promise<void> {
    for (const group of splitIntoStages(restorations.filter((each) => getSteps(each).length), ({ object }) => object)) {
      await Promise.all(group.map((each) => this.#runObjectSteps(each.object, getSteps(each), consent)));
    }
  }

  async #runObjectSteps(object: SapObject, steps: Step[], consent: Consent | undefined): Promise<void> {
    try {
      await this.runSteps(steps, consent);
      this.#modifiedUris.add(object.uri);
    } catch (error) {
      const mayBeModified = isFailure(error) && (error.kind === "unreadable" || error.details.lockMayRemain);
      if (mayBeModified) this.#modifiedUris.add(object.uri);
      this.recordFailure(object, getErrorMessage(error));
    }
  }

  #catchFailure<T>(object: SapObject, operation: Promise<T>): Promise<T | undefined> {
    return operation.catch((error) => void this.recordFailure(object, getErrorMessage(error)));
  }
}
