// Detects the changes that a killed process left unfinished.
import { isFailure } from "../../base/failure.ts";
import type { Settings } from "../../settings/settings.ts";
import { writeAuditLine } from "./audit.ts";
import { getEffects } from "./effects.ts";
import type { JournalFile, JournalStore } from "./store.ts";

/** An unreadable file counts as having effects, so that `adt_undo` lists it and names its defect. */
function mayHaveEffects(store: JournalStore, file: JournalFile): boolean {
  const content = store.readContent(file);
  try {
    return isFailure(content) || getEffects(content.entries).length > 0;
  } catch {
    return true;
  }
}

/** Closes `file` if its process has ended. Of several processes, one gets the `notice`. */
export function recoverChange(
  store: JournalStore,
  file: JournalFile,
  settings: Settings,
): { file: JournalFile; notice?: string } {
  if (file.state !== "open") return { file };
  const header = store.readHeader(file);
  if (isFailure(header) || !store.hasWriterEnded(header)) return { file: store.findFile(file.id) ?? file };
  const isUndoable = mayHaveEffects(store, file);
  const closedFile = store.setState(file, isUndoable ? "cutOff" : "nothing");
  if (!closedFile) return { file: store.findFile(file.id) ?? file };
  const { tool, user } = header;
  const object = header.objects.join(", ");
  writeAuditLine(settings, { tool, object, user, status: "cutOff", changeId: isUndoable ? file.id : undefined });
  const advice = isUndoable ? `adt_undo with changeId ${file.id} reverts it` : "Check its outcome before you repeat it";
  return {
    file: closedFile,
    notice: `An earlier ${tool} of ${object} was cut off and may be incomplete. ${advice}.`,
  };
}

/** Returns a notice for each change that it closes. */
export function recoverInterruptedChanges(store: JournalStore, settings: Settings): string[] {
  return [...store.listFiles(["open"])].flatMap((file) => recoverChange(store, file, settings).notice ?? []);
}
