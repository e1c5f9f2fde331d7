// The journal as `adt_undo` lists it.
import { isFailure } from "../../base/failure.ts";
import type { ChangeEnv } from "../env.ts";
import { CorruptJournalError } from "../journal/format.ts";
import type { JournalFile } from "../journal/store.ts";
import { getJournalFile, listJournalFiles } from "./undo-selection.ts";

const MAX_OBJECTS_IN_SUMMARY = 5;

function describeChange({ system: { journalStore } }: ChangeEnv, file: JournalFile, maxObjects: number) {
  const header = journalStore.readHeader(file);
  if (isFailure(header)) {
    return { changeId: file.id, state: header.cause instanceof CorruptJournalError ? "corrupt" : "unreadable" };
  }
  return {
    changeId: file.id,
    time: header.time,
    tool: header.tool,
    objects: header.objects.slice(0, maxObjects),
    moreObjects: Math.max(0, header.objects.length - maxObjects) || undefined,
    undoes: header.undoes,
    state: file.state === "open" ? "running" : file.state,
  };
}

export function listChanges(env: ChangeEnv, maxChanges: number) {
  const files = [...listJournalFiles(env)];
  const changes = files.slice(0, maxChanges).map((file) => describeChange(env, file, MAX_OBJECTS_IN_SUMMARY));
  return { changes, older: files.length - changes.length || undefined };
}

/** One change, with all of its objects. */
export function listSingleChange(env: ChangeEnv, changeId: string) {
  return { changes: [describeChange(env, getJournalFile(env, changeId), Infinity)] };
}
