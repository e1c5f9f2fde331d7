// Which change `adt_undo` reverts, and whether it can be reverted.
import { getObjectLabel } from "../../adt/objects/object.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { changeMessages } from "../../messages/changes.ts";
import type { LocalizedText } from "../../messages/localized-text.ts";
import { undoMessages } from "../../messages/undo.ts";
import type { ChangeEnv } from "../env.ts";
import { isFirstActivation, type ObjectEffect } from "../journal/effects.ts";
import { recoverChange } from "../journal/recovery.ts";
import type { JournalFile } from "../journal/store.ts";
import { type JournalledChange, readVerifiedChange } from "../journal/verification.ts";

const MAX_SKIPPED_SHOWN = 3;

export interface UndoSelection {
  changeId: string;
  /** Why the user may expect another change. If it is not empty, the undo needs a confirmation. */
  caveats: LocalizedText[];
}

/** Newest first, without the attempts that changed nothing. A process may have been killed since this one started. */
export function listJournalFiles({ system: { journalStore }, settings }: ChangeEnv) {
  return journalStore.listFiles().map((file) => recoverChange(journalStore, file, settings).file)
    .filter(({ state }) => state !== "nothing");
}

export function getJournalFile({ system: { journalStore }, settings }: ChangeEnv, changeId: string): JournalFile {
  const found = journalStore.findFile(changeId);
  const file = found && recoverChange(journalStore, found, settings).file;
  if (file && file.state !== "nothing") return file;
  throw new Failure("notFound", `The journal has no file for change ${changeId.slice(0, 60)}`, {
    next: changeMessages.listUndoableChanges,
  });
}

const isOnlyFirstActivation = (effect: ObjectEffect) =>
  isFirstActivation(effect) && ![...effect.parts.values()].some(({ saved }) => saved);

/** Throws if the journal alone shows that the change cannot be undone. */
export async function readUndoableChange(env: ChangeEnv, changeId: string): Promise<JournalledChange> {
  const file = getJournalFile(env, changeId);
  if (file.state === "open" || file.state === "undone") {
    const header = env.system.journalStore.readHeader(file);
    if (isFailure(header)) throw header;
    const reason = file.state === "open" ? "still running" : "already undone";
    throw new Failure("conflict", `Change ${changeId} is ${reason}`, { next: changeMessages.listUndoableChanges });
  }
  const change = await readVerifiedChange(env.system.journalStore, file);
  if (!change.effects.every(isOnlyFirstActivation)) return change;
  throw new Failure(
    "unsupported",
    `Cannot undo change ${changeId}: it is a first activation, and ADT cannot deactivate`,
    {
      next: undoMessages.deleteOrEdit,
      details: { staysActive: change.effects.map(({ object }) => getObjectLabel(object)) },
    },
  );
}

/** Undos are skipped, so that consecutive undos revert successively older changes. */
async function selectNewestChange(env: ChangeEnv): Promise<UndoSelection> {
  const skippedIds: string[] = [];
  let firstFailure: Failure | undefined;
  for (const file of listJournalFiles(env).filter(({ state }) => state === "done" || state === "cutOff")) {
    const header = env.system.journalStore.readHeader(file);
    if (!isFailure(header) && header.undoes) continue;
    try {
      await readUndoableChange(env, file.id);
      const shownIds = skippedIds.length > MAX_SKIPPED_SHOWN
        ? [...skippedIds.slice(0, MAX_SKIPPED_SHOWN), "…"]
        : skippedIds;
      const skipped = shownIds.length ? [undoMessages.listSkippedChanges(shownIds.join(", "))] : [];
      return { changeId: file.id, caveats: [undoMessages.changeFromOtherSession, ...skipped] };
    } catch (error) {
      if (!isFailure(error)) throw error;
      skippedIds.push(file.id);
      firstFailure ??= error;
    }
  }
  throw firstFailure ??
    new Failure("notFound", "The journal holds no change to undo", { next: changeMessages.listUndoableChanges });
}

/** The change that an undo without `changeId` means. */
export async function selectDefaultChange(env: ChangeEnv): Promise<UndoSelection> {
  const { changeHistory } = env;
  const runningAttempt = changeHistory.findRunningAttempt();
  if (runningAttempt) {
    throw new Failure(
      "conflict",
      `Cannot undo the last change: this client's ${runningAttempt.tool} is still running`,
      {
        next: undoMessages.awaitRunningChange,
      },
    );
  }
  const changeId = changeHistory.lastChangeId;
  if (!changeId) return await selectNewestChange(env);
  return { changeId, caveats: changeHistory.isLastChangeAmbiguous ? [undoMessages.laterCallNotUndoable] : [] };
}
