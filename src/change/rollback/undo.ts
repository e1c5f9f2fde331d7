// Reverts a journalled change. An undo is a change like any other: authorized, journalled, and rolled back on failure.
import { Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { changeMessages } from "../../messages/changes.ts";
import { createLocalizedText } from "../../messages/localized-text.ts";
import { undoMessages } from "../../messages/undo.ts";
import { type ChangeOptions, pickChangeOptions, type Step } from "../change.ts";
import type { ChangeEnv } from "../env.ts";
import { getEffects, sortByCreationOrder } from "../journal/effects.ts";
import type { JournalHeader } from "../journal/entries.ts";
import type { JournalFile } from "../journal/store.ts";
import { ChangeOutcome } from "../outcome.ts";
import { runChange } from "../pipeline.ts";
import { splitIntoStages } from "../plan/stages.ts";
import { createActivateStep } from "../steps/activate.ts";
import { createParallelStep } from "../steps/parallel.ts";
import { createUsageCheckStep } from "../steps/usage-check.ts";
import { createLaterDraftsStep } from "./later-drafts.ts";
import { planRestoration, type Restoration } from "./restore.ts";
import { buildUndoResult } from "./undo-result.ts";
import { readUndoableChange, selectDefaultChange, type UndoSelection } from "./undo-selection.ts";

const MAX_OBJECTS_IN_QUESTION = 10;

function createRestoreSteps(restorations: Restoration[]): Step[] {
  const removed = restorations.filter(({ removal }) => removal.length).reverse();
  const reactivated = restorations.filter(({ activate }) => activate.length);
  const wholeObjects = reactivated.filter(({ activate }) => activate.some(({ kind }) => !kind.activatesAlone));
  const groupByStage = (group: Restoration[], stage: "recreation" | "removal") =>
    splitIntoStages(group, ({ object }) => object).map((members) =>
      createParallelStep(members.flatMap((each) => each[stage]))
    );
  return [
    ...groupByStage(restorations, "recreation"),
    createParallelStep(restorations.flatMap(({ beforeActivation }) => beforeActivation)),
    createLaterDraftsStep(wholeObjects.map(({ effect }) => effect)),
    ...reactivated.length ? [createActivateStep(reactivated.flatMap(({ activate }) => activate))] : [],
    createParallelStep(restorations.flatMap(({ afterActivation }) => afterActivation)),
    ...restorations.flatMap(({ attributes }) => attributes),
    ...removed.map(({ object }) => createUsageCheckStep(object)),
    ...groupByStage(removed, "removal"),
  ];
}

/** Asks whether the selected change is the one that the user means. */
function createSelectionStep({ changeId, caveats }: UndoSelection, { tool, objects, time }: JournalHeader): Step {
  const omittedCount = objects.length - MAX_OBJECTS_IN_QUESTION;
  const objectList = objects.slice(0, MAX_OBJECTS_IN_QUESTION).join(", ") +
    (omittedCount > 0 ? ` (+${omittedCount})` : "");
  const sentences = [undoMessages.describeUndo({ changeId, tool, objects: objectList, time }), ...caveats];
  const text = createLocalizedText((language) => sentences.map((sentence) => sentence[language]).join(" "));
  return {
    objects: [],
    plan: ({ confirmations }) =>
      Promise.resolve(confirmations.addConsequence({ kind: "undo", subject: changeId, text })),
    apply: () => Promise.resolve(),
  };
}

/** Marks `file` as undone. If it is itself an undo, the change that it reverted is in effect again, and so on. */
function markAsUndone(env: ChangeEnv, file: JournalFile, isUndone = true): void {
  const { system: { journalStore }, changeHistory } = env;
  const content = journalStore.readContent(file);
  const { header, truncation } = isFailure(content) ? {} : content;
  journalStore.setState(file, isUndone ? "undone" : truncation ? "cutOff" : "done");
  if (isUndone) changeHistory.removeChange(file.id, "undone");
  else if (!header?.undoes) changeHistory.addChange(file.id);
  const revertedFile = header?.undoes ? journalStore.findFile(header.undoes) : undefined;
  if (revertedFile && revertedFile.id < file.id && (revertedFile.state === "undone") === isUndone) {
    markAsUndone(env, revertedFile, !isUndone);
  }
}

async function revertChange(env: ChangeEnv, selection: UndoSelection, options: ChangeOptions) {
  const { changeId } = selection;
  const { file, header, effects: unsortedEffects } = await readUndoableChange(env, changeId).catch((error) => {
    env.changeHistory.removeChange(changeId, "notUndoable");
    throw error;
  });
  const effects = sortByCreationOrder(unsortedEffects);
  const restorations = await awaitAllResults(effects.map((effect) => planRestoration(env.adt, effect)));
  const change = {
    ...pickChangeOptions(options),
    mainProgram: options.mainProgram ?? header.mainProgram,
    steps: [
      ...selection.caveats.length ? [createSelectionStep(selection, header)] : [],
      ...createRestoreSteps(restorations),
    ],
    allOrNothing: true,
    undoes: changeId,
  };
  const outcome = await runChange(env, change, async (context) => {
    const hasEffects = getEffects(context.journal.entries).length > 0;
    if (!hasEffects) env.changeHistory.removeChange(changeId, "notUndoable");
    markAsUndone(env, file);
    return hasEffects ? await buildUndoResult(context, changeId, header, effects) : { unchanged: true };
  });
  if (outcome.completion.status !== "success" || !("unchanged" in outcome.completion.result)) return outcome;
  const error = new Failure("conflict", `Nothing to undo: change ${changeId} is not in effect in SAP`, {
    next: changeMessages.listUndoableChanges,
    details: { unchanged: true },
  });
  return new ChangeOutcome({ status: "failed", error }, outcome.auditFields);
}

/** The change's state is read inside its queue, so that only one of several parallel undos reverts it. */
export async function runUndo(env: ChangeEnv, changeId: string | undefined, options: ChangeOptions) {
  const selection = changeId ? { changeId, caveats: [] } : await selectDefaultChange(env);
  const queueKey = `the objects of change ${selection.changeId.slice(0, 60)}`;
  return await env.system.objectQueue.runExclusively([queueKey], () => revertChange(env, selection, options));
}
