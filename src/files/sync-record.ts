// The state of each object when its files and SAP last agreed: the base of three-way comparisons.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { computeRevision, normalizeSource } from "../abap/text.ts";
import type { ObjectContent } from "../adt/objects/types/files/mapping.ts";
import { compareStrings } from "../base/collections.ts";
import { readJsonFile, writePrivateFile } from "../base/private-files.ts";
import type { ChangeEnv } from "../change/env.ts";
import type { JournalStore } from "../change/journal/store.ts";
import { getSystemDirectory } from "../sap/system-directory.ts";
import { type FileTexts, getPartTexts, listContentObjects } from "./conversion.ts";

const FORMAT = 1;
export const ABSENT_REVISION = "absent";

export interface SyncEntry {
  /** In SAP. */
  content: ObjectContent;
  package: string;
  /** Of the local files, by suffix. */
  fileRevisions: Record<string, string>;
  /** Set by an import. If SAP has this revision again, the import was undone, and the files hold the only copy. */
  revisionBeforeImport?: string;
  /** The journal knows of an undo of this change even if the object has changed again. */
  importChangeId?: string;
}

export const computeFileRevision = (text: string | undefined): string | undefined =>
  text === undefined ? undefined : computeRevision(normalizeSource(text));

export const computeFileRevisions = (files: FileTexts): Record<string, string> =>
  Object.fromEntries([...files].map(([suffix, text]) => [suffix, computeFileRevision(text)!]));

export const areFilesUnedited = (entry: SyncEntry | undefined, files: FileTexts): boolean =>
  [...files].every(([suffix, text]) => entry?.fileRevisions[suffix] === computeFileRevision(text));

/** `content` must be normalized. */
export function computeContentRevision(content: ObjectContent | undefined): string {
  if (!content) return ABSENT_REVISION;
  const descriptions = listContentObjects(content).map(({ object, content }) =>
    [`${object.uri} description`, content.description] as const
  );
  const parts = [...getPartTexts(content), ...descriptions].sort(([a], [b]) => compareStrings(a, b));
  return computeRevision(parts.map(([uri, text]) => `${uri} ${computeRevision(text)}`).join());
}

/** One file in the state directory for each system, directory and root package. Without it, overwriting needs a confirmation. */
export class SyncRecord {
  /** By object key. */
  readonly entries: Map<string, SyncEntry>;
  readonly #path: string;
  readonly #journalStore: JournalStore;

  constructor({ adt, settings, system }: ChangeEnv, directory: string, rootPackage: string) {
    this.#journalStore = system.journalStore;
    const digest = createHash("sha256").update(JSON.stringify([directory, rootPackage])).digest("hex").slice(0, 24);
    this.#path = join(getSystemDirectory(settings.stateDir, adt.logon.settings), "exports", `${digest}.json`);
    const stored = readJsonFile<{ format: number; objects: Record<string, SyncEntry> }>(this.#path);
    this.entries = new Map(Object.entries(stored?.format === FORMAT ? stored.objects : {}));
  }

  isImportUndone({ importChangeId }: SyncEntry): boolean {
    return importChangeId !== undefined && this.#journalStore.findFile(importChangeId)?.state === "undone";
  }

  saveEntries(): void {
    writePrivateFile(this.#path, JSON.stringify({ format: FORMAT, objects: Object.fromEntries(this.entries) }));
  }
}
