// Builds the fields of a tool result from the progress of a change.
import { createDiff } from "../abap/diff.ts";
import { countRemovedLines } from "../abap/removed-lines.ts";
import { formatFinding } from "../adt/checks/findings.ts";
import {
  deduplicateObjects,
  getObjectLabel,
  getPartAddress,
  getPartLabel,
  type Part,
  type SapObject,
} from "../adt/objects/object.ts";
import { getContentRevision } from "../adt/source/source-store.ts";
import { omitIfEmpty, uniqueBy } from "../base/collections.ts";
import type { ChangeContext } from "./change.ts";
import { getEffects } from "./journal/effects.ts";
import type { SaveRecord, WriteKind } from "./progress.ts";
import type { RollbackFailure } from "./rollback/rollback.ts";

export const MAX_DIFF_CHARS = 2500;
const MAX_WARNINGS = 10;

/** The state fields of a success or a failure, for the objects that `isIncluded` accepts. */
export function getChangeState(context: ChangeContext, isIncluded: (object: SapObject) => boolean = () => true) {
  const effects = getEffects(context.journal.entries);
  const requests = new Set(effects.flatMap(({ object }) => context.transports.getAssignment(object).request ?? []));
  const toStateValue = (value: boolean, kind: WriteKind) =>
    context.progress.unverifiedOperation === kind ? "unknown" as const : value;
  const changed = deduplicateObjects(
    [...context.progress.created, ...context.progress.saves.map(({ part }) => part.object)].filter(isIncluded),
  );
  const activeWhenSaved = context.progress.activated ? [] : changed.filter(({ type }) => type.alwaysActive);
  const attributeChanges = context.progress.attributeChanges.filter(({ object }) => isIncluded(object));
  const isAllActive = activeWhenSaved.length > 0 && activeWhenSaved.length === changed.length;
  const isPhasePending = effects.some(({ object }) =>
    isIncluded(object) && context.progress.pendingPhaseUris.has(object.uri)
  );
  return {
    created: toStateValue(context.progress.created.some(isIncluded), "creation") || undefined,
    deleted: toStateValue(context.progress.deleted.some(isIncluded), "deletion") || undefined,
    written: toStateValue(
      attributeChanges.length > 0 || context.progress.saves.some(({ part }) => isIncluded(part.object)),
      "save",
    ),
    attributesSet: omitIfEmpty(attributeChanges.map(({ object, after }) => ({ objectUri: object.uri, ...after }))),
    activated: toStateValue(context.progress.activated && !isPhasePending || isAllActive, "activation"),
    activeWhenSaved: omitIfEmpty(activeWhenSaved.map(getObjectLabel)),
    transport: [...requests].join(", ") || null,
    leftEmpty:
      [...new Set(context.progress.emptyIncludes)].filter((part) =>
        isIncluded(part.object) && !context.progress.saves.some((save) => save.part.uri === part.uri)
      ).map(getPartLabel).join(", ") || undefined,
    changeId: effects.length ? context.journal.id : undefined,
  };
}

/** The state fields of a failed change whose target is not a repository object, such as a transport request. */
export const getNonRepositoryState = ({ progress: { unverifiedOperation } }: ChangeContext) => ({
  written: unverifiedOperation === "save" ? "unknown" : undefined,
  created: unverifiedOperation === "creation" ? "unknown" : undefined,
});

export function getStateAfterRollback(context: ChangeContext, rollbackFailures: RollbackFailure[]) {
  const entries = getEffects(context.journal.entries).flatMap(({ object }) => {
    const { request, wasAlreadyRecorded } = context.transports.getAssignment(object);
    return request && !wasAlreadyRecorded ? [`${getObjectLabel(object)} in ${request}`] : [];
  });
  const transportEntriesRemain = omitIfEmpty(entries);
  if (rollbackFailures.length === 0) {
    return { written: false, activated: false, rolledBack: true, transportEntriesRemain };
  }
  const isRemaining = (object: SapObject) =>
    rollbackFailures.some((failure) => failure.object === getObjectLabel(object));
  // The rollback itself may be incomplete.
  const isUncertain = rollbackFailures.some(({ isPartial }) => isPartial);
  const state = getChangeState(context, isRemaining);
  const unknownFields = Object.entries(state).filter(([, value]) => isUncertain && value === true).map((
    [key],
  ) => [key, "unknown"]);
  const notPutBack = rollbackFailures.map(({ object, reason }) => ({ object, reason }));
  return { ...state, ...Object.fromEntries(unknownFields), rolledBack: false, notPutBack, transportEntriesRemain };
}

/** One diff for each part, from before its first save to after its last. */
export function buildDiffs(
  context: ChangeContext,
  saves: SaveRecord[],
  maxChars = MAX_DIFF_CHARS,
): Promise<{ objectUri: string; diff?: string; removedLines?: number }[]> {
  const byPart = Map.groupBy(saves, ({ part }) => part.uri).values();
  return Promise.all([...byPart].map(async (partSaves) => {
    const { part, before } = partSaves[0]!;
    const isOwnText = context.plan.isNew(part.object) && !context.change.dryRun;
    return {
      objectUri: getPartAddress(part),
      diff: !isOwnText && await createDiff(before.text, partSaves.at(-1)!.after.text, maxChars) || undefined,
      removedLines: !isOwnText && countRemovedLines(before.text, partSaves.at(-1)!.after.text) || undefined,
    };
  }));
}

export function getFindingFields(context: ChangeContext, address = "") {
  const distinctWarnings = uniqueBy(context.progress.warnings, (warning) => JSON.stringify(warning));
  const warnings = distinctWarnings.slice(0, MAX_WARNINGS).map((warning) => ({
    ...formatFinding(warning, address),
    severity: undefined,
  }));
  const unsetProperties = context.progress.created.flatMap(({ type, uri, name }) => {
    const found = type.creation?.findUnappliedSetting?.(
      context.plan.creations.get(uri)?.text ?? "",
      context.env.adt.cache.metadata.get(uri)?.document,
    );
    return found
      ? [{ ...found, label: context.progress.created.length > 1 ? `${name}: ${found.label}` : found.label }]
      : [];
  });
  return {
    activatedDrafts: omitIfEmpty(context.progress.activatedDrafts),
    notSet: unsetProperties.map(({ label }) => label).join("; ") || undefined,
    next: unsetProperties[0]?.next[context.env.settings.language],
    warnings: omitIfEmpty(warnings),
    moreWarnings: distinctWarnings.length - warnings.length || undefined,
    notChecked: context.progress.uncheckedReasons.length
      ? [...new Set(context.progress.uncheckedReasons)].join("; ")
      : undefined,
  };
}

/** The result of a change to one part. */
export async function buildChangeResult(context: ChangeContext, part: Part) {
  const saves = context.progress.saves.filter((save) => save.part.uri === part.uri);
  const after = saves.at(-1)?.after;
  const [partDiff] = await buildDiffs(context, saves);
  return {
    success: true,
    objectUri: getPartAddress(part),
    ...getChangeState(context),
    unchanged:
      context.plan.finalSaves.size > 0 && context.progress.saves.length + context.progress.created.length === 0 ||
      undefined,
    // A revision permits replacing the whole text, so it is returned only to a client that has read all of it.
    revision: after && context.env.readTracker.hasReadRevision(part, after) ? getContentRevision(after) : undefined,
    diff: partDiff?.diff,
    removedLines: partDiff?.removedLines,
    ...getFindingFields(context, getPartAddress(part)),
  };
}
