// Reads a journalled change for an undo, and refuses one that is incomplete or has been altered.
import { computeRevision } from "../../abap/text.ts";
import { parseContent } from "../../adt/source/content.ts";
import { getErrorMessage, isFailure } from "../../base/failure.ts";
import { getEffects, type ObjectEffect, parseJournalledPart } from "./effects.ts";
import type { Entry, JournalHeader } from "./entries.ts";
import { createCorruptionFailure, type JournalFile, type JournalStore } from "./store.ts";

export interface JournalledChange {
  file: JournalFile;
  header: JournalHeader;
  effects: ObjectEffect[];
}

/** The text that the `revision` of `entry` was computed from, if the entry holds it. */
async function getRevisionText(entry: Entry): Promise<string | undefined> {
  if (entry.kind === "save") return entry.text;
  if (entry.kind !== "before") return undefined;
  const stored = entry.draft ?? entry.active;
  return stored ? (await parseContent(parseJournalledPart(entry.uri), stored)).text : "";
}

/** Format 1 has no checksums. Its revisions cover every text but an active one that had a draft. */
async function findRevisionMismatch(entries: Entry[]): Promise<string | undefined> {
  for (const [index, entry] of entries.entries()) {
    const text = await getRevisionText(entry);
    if (text !== undefined && "revision" in entry && computeRevision(text) !== entry.revision) {
      return `the text in line ${index + 2} does not match its revision`;
    }
  }
  return undefined;
}

function findMissingEntry(effects: ObjectEffect[]): string | undefined {
  if (effects.length === 0) return "it records no effect";
  const unrestorable = effects.filter(({ created }) => !created).flatMap(({ parts }) => [...parts.values()])
    .find(({ before }) => !before);
  return unrestorable && `it lacks the previous text of ${unrestorable.part.uri}`;
}

export async function readVerifiedChange(store: JournalStore, file: JournalFile): Promise<JournalledChange> {
  const content = store.readContent(file);
  if (isFailure(content)) throw content;
  const { header, entries, hasChecksums, truncation } = content;
  if (truncation && file.state !== "cutOff") throw createCorruptionFailure(file, truncation);
  let reason: string | undefined;
  try {
    const effects = getEffects(entries);
    reason = findMissingEntry(effects) ?? (hasChecksums ? undefined : await findRevisionMismatch(entries));
    if (!reason) return { file, header, effects };
  } catch (error) {
    // A stored URI or document does not parse.
    if (!isFailure(error)) throw error;
    reason = getErrorMessage(error);
  }
  throw createCorruptionFailure(file, reason);
}
