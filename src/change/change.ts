// A change, its steps, and the context that the steps share.
import { deduplicateObjects, type Part, type SapObject } from "../adt/objects/object.ts";
import { getIdentity } from "../adt/system.ts";
import { throwIfCancelled } from "../base/call-context.ts";
import { omitIfEmpty } from "../base/collections.ts";
import type { ChangeEnv } from "./env.ts";
import type { Journal } from "./journal/journal.ts";
import { PreviousStateRecorder } from "./journal/previous-state.ts";
import { ChangePlan } from "./plan/change-plan.ts";
import type { ObjectStateCache } from "./plan/object-state-cache.ts";
import { TransportPlanner } from "./plan/transport-planner.ts";
import { Authorizer } from "./policy/authorizer.ts";
import { Confirmations, type Consent } from "./policy/confirmations.ts";
import { ChangeProgress } from "./progress.ts";

export interface Step {
  /** The objects that the step changes. They are authorized, and other changes to them wait. */
  objects: SapObject[];
  /** Reads, authorizes and collects questions, concurrently with the other steps' plans. Changes nothing. */
  plan(context: ChangeContext): Promise<unknown>;
  /** Runs after all plans have succeeded, in step order. */
  apply(context: ChangeContext): Promise<void>;
}

/** The caller's answers to clarification requests. */
export interface ChangeOptions {
  transport?: string;
  confirm?: boolean;
  mainProgram?: string;
}

/** The input of the write pipeline. */
export interface Change extends ChangeOptions {
  steps: Step[];
  /** Roll back if a step fails. */
  allOrNothing?: boolean;
  /** Stop after planning. */
  dryRun?: boolean;
  /** The only part that is written. Its plan may use cached text, because the text is read again under the lock. */
  onlyPart?: Part;
  /** Awaited before the first write. */
  precondition?: Promise<void>;
  /** The id of the journalled change that this change reverts. */
  undoes?: string;
  /** Labels a target that is not a repository object, such as a transport request. */
  targetLabel?: string;
}

export interface ChangeContext {
  readonly env: ChangeEnv;
  readonly objectStates: ObjectStateCache;
  readonly plan: ChangePlan;
  readonly progress: ChangeProgress;
  readonly authorizer: Authorizer;
  readonly confirmations: Confirmations;
  readonly transports: TransportPlanner;
  readonly journal: Journal;
  readonly previousState: PreviousStateRecorder;
  readonly change: Change;
}

export const getChangedObjects = ({ steps }: Change): SapObject[] =>
  deduplicateObjects(steps.flatMap((step) => step.objects));

/** Names the targets in the audit log, the journal and confirmation requests. */
export const getTargetLabels = (change: Change): string[] =>
  change.targetLabel
    ? [change.targetLabel]
    : getChangedObjects(change).map(({ type, name }) => `${type.aliases[0] ?? type.id} ${name}`);

export const pickChangeOptions = ({ transport, confirm, mainProgram }: ChangeOptions): ChangeOptions => ({
  transport,
  confirm,
  mainProgram,
});

export function createChangeContext(
  env: ChangeEnv,
  change: Change,
  objectStates: ObjectStateCache,
  journal: Journal,
  consent: Consent | undefined,
): ChangeContext {
  const progress = new ChangeProgress();
  const plan = new ChangePlan(env.adt, objectStates, progress, getTargetLabels(change), change.mainProgram);
  const confirmations = new Confirmations(consent, Boolean(change.confirm));
  const authorizer = new Authorizer(env, plan, progress, objectStates, confirmations, change.undoes !== undefined);
  return {
    env,
    change,
    objectStates,
    plan,
    progress,
    confirmations,
    journal,
    authorizer,
    transports: new TransportPlanner(env.adt, plan, change.transport),
    previousState: new PreviousStateRecorder(env.adt, plan, objectStates, journal, progress, authorizer),
  };
}

/** Call before each request that changes SAP. Throws if the change must not proceed. */
export async function prepareWrite({ env, change, plan, confirmations, journal }: ChangeContext): Promise<void> {
  await change.precondition;
  confirmations.assertConfirmed(plan.targetLabels);
  throwIfCancelled();
  journal.begin((await getIdentity(env.adt)).user, omitIfEmpty(confirmations.listTablesLosingData()));
}
