// A change set: several objects saved as drafts, checked together and activated in one request, or all rolled back.
import { createBatchingClient } from "../../adt/batch.ts";
import { type Creation, getNestingDepth, getPart, type Part, type SapObject } from "../../adt/objects/object.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { type ChangeContext, type ChangeOptions, pickChangeOptions, type Step } from "../change.ts";
import type { ChangeEnv } from "../env.ts";
import { runChange } from "../pipeline.ts";
import type { ChangeProgress } from "../progress.ts";
import { splitIntoStages } from "../plan/stages.ts";
import { buildDiffs, getChangeState, getFindingFields } from "../result.ts";
import { createActivateStep } from "../steps/activate.ts";
import { createJointCheckStep } from "../steps/check.ts";
import { createCreationStep } from "../steps/create.ts";
import { createParallelStep } from "../steps/parallel.ts";
import { createWriteStep } from "../steps/write.ts";
import type { Rewrite } from "./rewrite.ts";

export interface ChangeSet extends ChangeOptions {
  creations: [SapObject, Creation][];
  writes: [Part, Rewrite][];
  activate?: boolean;
  dryRun?: boolean;
  /** Runs last. Its failure rolls the change set back. */
  verification?: Step;
  /** Awaited before the first write. */
  precondition?: Promise<void>;
  /** Run first, and are rolled back with the rest. */
  initialSteps?: Step[];
  /** Objects are created and saved in ascending stages, and concurrently within one. By default all creations come first. */
  getStage?(object: SapObject): number;
}

/** Below this, the lookup of the batch service costs more round trips than it saves. */
const MIN_PARTS_FOR_BATCHES = 10;

/** The diffs are the purpose of a dry run, so their size limit is higher. */
const DRY_RUN_DIFF_CHARS = 20_000;

const needsBase = ([{ type }, { text = "" }]: [SapObject, Creation]) =>
  Boolean(type.creation?.referencesOtherObject?.(text));

/** The creation request of an extension, a behavior pool or a binding names its base, which is created first. */
const sortCreations = ({ creations }: ChangeSet) =>
  creations.toSorted((a, b) =>
    getNestingDepth(a[0]) - getNestingDepth(b[0]) || Number(needsBase(a)) - Number(needsBase(b))
  );

/** Some objects can be created only from active ones, such as a lock object from its table. */
function splitIntoPhases(changeSet: ChangeSet): ChangeSet[] {
  const { creations, writes } = changeSet;
  const creationPhases = new Map(creations.map(([{ uri, type }]) => [uri, type.creation?.phase]));
  const getPhase = ({ uri }: SapObject) => creationPhases.get(uri) ?? 0;
  const phases = new Set(
    [...creations.map(([object]) => object), ...writes.map(([part]) => part.object)].map(getPhase),
  );
  return [...phases].sort((a, b) => a - b).map((phase) => ({
    ...changeSet,
    creations: creations.filter(([object]) => getPhase(object) === phase),
    writes: writes.filter(([{ object }]) => getPhase(object) === phase),
  }));
}

function createSaveSteps(phase: ChangeSet): Step[] {
  const { writes, getStage } = phase;
  const creationSteps = sortCreations(phase).map(([object, creation]) =>
    createCreationStep(object, creation, { checkExistsFirst: true })
  );
  const writeSteps = writes.map(([part, rewrite]) => createWriteStep(part, rewrite, { checkSyntax: false }));
  const getObject = (step: Step) => step.objects[0]!;
  const stages = getStage
    ? [...Map.groupBy([...creationSteps, ...writeSteps], (step) => getStage(getObject(step)))]
      .sort(([a], [b]) => a - b).map(([, steps]) => steps)
    : [...splitIntoStages(creationSteps, getObject), writeSteps];
  return stages.map(createParallelStep);
}

const createProgressStep = (fields: Partial<ChangeProgress>): Step => ({
  objects: [],
  plan: () => Promise.resolve(),
  apply: ({ progress }) => Promise.resolve(void Object.assign(progress, fields)),
});

const createPendingPhaseStep = (parts: Part[]) =>
  createProgressStep({ pendingPhaseUris: new Set(parts.map(({ object }) => object.uri)) });

function createPhaseSteps(phase: ChangeSet, phaseIndex: number): Step[] {
  const { writes, activate = true } = phase;
  const creations = sortCreations(phase);
  const parts = [...creations.map(([object]) => getPart(object)), ...writes.map(([part]) => part)];
  const steps = [
    ...createSaveSteps(phase),
    createJointCheckStep(parts),
    ...activate ? [createActivateStep(parts)] : [],
  ];
  // An activation by `initialSteps` does not cover the saves that follow.
  if (phaseIndex === 0) return [createProgressStep({ activated: false }), ...steps];
  return [createPendingPhaseStep(parts), ...steps, createPendingPhaseStep([])];
}

export function runChangeSet<Result extends object>(
  env: ChangeEnv,
  changeSet: ChangeSet,
  buildResult: (context: ChangeContext) => Promise<Result>,
) {
  const { creations, writes, dryRun, verification, precondition } = changeSet;
  const steps = [
    ...changeSet.initialSteps ?? [],
    ...splitIntoPhases(changeSet).flatMap(createPhaseSteps),
    ...verification ? [verification] : [],
  ];
  // The saves alone reach the request limit, so a batch of two reads is already worthwhile.
  const changeEnv = creations.length + writes.length < MIN_PARTS_FOR_BATCHES
    ? env
    : { ...env, adt: createBatchingClient(env.adt, "perFreeSlot") };
  const change = { ...pickChangeOptions(changeSet), steps, dryRun, precondition, allOrNothing: true };
  return runChange(changeEnv, change, buildResult);
}

export function applyChangeSet(env: ChangeEnv, changeSet: ChangeSet) {
  const createdUris = omitIfEmpty(sortCreations(changeSet).map(([object]) => object.uri));
  return runChangeSet(env, changeSet, async (context) => {
    if (changeSet.dryRun) return await buildDryRunResult(context, createdUris);
    const diffs = await buildDiffs(context, context.progress.saves);
    return {
      success: true,
      ...getChangeState(context),
      created: createdUris,
      changes: diffs.filter(({ objectUri, diff }) => diff || !createdUris?.includes(objectUri)),
      ...getFindingFields(context),
    };
  });
}

export async function buildDryRunResult(context: ChangeContext, wouldCreate?: string[]) {
  return {
    dryRun: true,
    written: false,
    notChecked: "SAP checks the syntax once the drafts are saved",
    transport: context.transports.listRequests().join(", ") || null,
    wouldCreate,
    changes: await buildDiffs(context, await Promise.all(context.plan.saves), DRY_RUN_DIFF_CHARS),
  };
}
