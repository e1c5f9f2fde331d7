// The result of a successful undo.
import { createDiff } from "../../abap/diff.ts";
import { getObjectLabel, getPartAddress } from "../../adt/objects/object.ts";
import { parseContent } from "../../adt/source/content.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { undoMessages } from "../../messages/undo.ts";
import type { ChangeContext } from "../change.ts";
import { getPersistentAttributes } from "../journal/deleted-object.ts";
import { isFirstActivation, type ObjectEffect } from "../journal/effects.ts";
import type { JournalHeader } from "../journal/entries.ts";
import { buildDiffs, getChangeState, getFindingFields, MAX_DIFF_CHARS } from "../result.ts";

const MAX_TOTAL_DIFF_CHARS = 2 * MAX_DIFF_CHARS;

/** Compares a recreated object with the deleted one. */
async function findLostAttributes({ objectStates, progress }: ChangeContext, { object, deleted }: ObjectEffect) {
  if (!deleted?.attributes || !progress.hasCreated(object)) return [];
  let attributes: Record<string, string>;
  try {
    attributes = getPersistentAttributes(await objectStates.readFreshMetadata(object));
  } catch (error) {
    if (!isFailure(error)) throw error;
    return [{ object: getObjectLabel(object), attribute: "unknown", reason: error.message }];
  }
  return Object.entries(deleted.attributes)
    .map(([attribute, previous]) => ({
      object: getObjectLabel(object),
      attribute,
      previous,
      current: attributes[attribute] ?? "",
    }))
    .filter(({ previous, current }) => previous !== current);
}

/** By `objectUri`, for the parts whose active version is restored beneath a draft. */
async function buildActiveDiffs({ previousState }: ChangeContext, effects: ObjectEffect[]) {
  const partEffects = new Map(effects.flatMap(({ parts }) => [...parts]));
  const diffs = new Map<string, string>();
  for (const { part, active } of previousState.listStates()) {
    const before = partEffects.get(part.uri)?.before;
    if (!active || !before?.active || before.draft === undefined) continue;
    const diff = await createDiff(active.text, (await parseContent(part, before.active)).text, MAX_DIFF_CHARS);
    if (diff) diffs.set(getPartAddress(part), diff);
  }
  return diffs;
}

function summarizeDiff(diff: string): string {
  // The lines of a truncated diff are incomplete; only its notice can have the totals.
  const notice = diff.slice(diff.lastIndexOf("\n") + 1);
  if (notice.startsWith("[diff cut")) {
    return notice.match(/\d/) ? notice : "(diff omitted: too many changes to compare)";
  }
  const countLines = (prefix: string) => diff.split("\n").filter((line) => line.startsWith(prefix)).length;
  return `(diff omitted: +${countLines("+")} -${countLines("-")} lines)`;
}

/** `diff` is that of the newest version, or of the active one if only that has changed. */
async function buildUndoDiffs(context: ChangeContext, effects: ObjectEffect[]) {
  const activeDiffs = await buildActiveDiffs(context, effects);
  let remainingChars = MAX_TOTAL_DIFF_CHARS;
  const fitToBudget = (diff: string | undefined) => {
    if (!diff) return diff;
    if (diff.length > remainingChars) return summarizeDiff(diff);
    remainingChars -= diff.length;
    return diff;
  };
  return (await buildDiffs(context, context.progress.saves)).map(({ objectUri, diff, ...otherFields }) => {
    const activeDiff = activeDiffs.get(objectUri);
    return {
      objectUri,
      diff: fitToBudget(diff ?? activeDiff),
      activeDiff: fitToBudget(diff && activeDiff),
      ...otherFields,
    };
  });
}

/** The requests from which the undo of a move has removed the entry that the move added. */
function listRequestsWithRemovedEntry({ transports }: ChangeContext, effects: ObjectEffect[]): string[] {
  return transports.listRequests().filter((request) =>
    effects.some(({ object, attributeChange }) =>
      attributeChange?.request === request && transports.getAssignment(object).request !== request
    )
  );
}

export async function buildUndoResult(
  context: ChangeContext,
  changeId: string,
  header: JournalHeader,
  effects: ObjectEffect[],
) {
  const tables = effects.some(({ activated, deleted }) => activated || deleted) ? header.tablesLosingData : undefined;
  const lostAttributes = await Promise.all(effects.map((effect) => findLostAttributes(context, effect)));
  return {
    success: true,
    undone: changeId,
    ...getChangeState(context),
    removedFromRequests: omitIfEmpty(listRequestsWithRemovedEntry(context, effects)),
    created: omitIfEmpty(context.progress.created.map(getObjectLabel)),
    deleted: omitIfEmpty(context.progress.deleted.map(getObjectLabel)),
    staysActive: omitIfEmpty(effects.filter(isFirstActivation).map(({ object }) => getObjectLabel(object))),
    attributesNotRestored: omitIfEmpty(lostAttributes.flat()),
    dataNotRestored: tables && { tables, message: undoMessages.dataStaysLost[context.env.settings.language] },
    changes: await buildUndoDiffs(context, effects),
    ...getFindingFields(context),
  };
}
