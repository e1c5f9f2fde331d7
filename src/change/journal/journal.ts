// Writes the journal file of one change, each entry ahead of the request that it describes.
import { Buffer } from "node:buffer";
import { statSync } from "node:fs";
import { appendPrivateFile, writePrivateFile } from "../../base/private-files.ts";
import type { ChangeDescription, Entry, JournalHeader } from "./entries.ts";
import { encodeEntry, encodeHeader, END_RECORD, formatLines } from "./format.ts";
import type { JournalFile, JournalStore } from "./store.ts";

function getFileSize(path: string): number | undefined {
  try {
    return statSync(path).size;
  } catch {
    return undefined;
  }
}

class JournalWriter {
  /** What the last write left in the file. Absent after a failed write. */
  #written: { byteCount: number; checksum: string } | undefined;

  constructor(
    private readonly store: JournalStore,
    readonly file: JournalFile,
    private readonly header: Omit<JournalHeader, "process">,
  ) {
    const { text, checksum } = formatLines([this.#encodeHeader()]);
    appendPrivateFile(file.path, text, { flush: false });
    this.#written = { byteCount: Buffer.byteLength(text), checksum };
  }

  #encodeHeader(): object {
    return encodeHeader({ ...this.header, process: this.store.getWriterIdentity() });
  }

  /** Rewrites the file from `previousEntries` if it is not as expected, as after a deletion or a failed write. */
  appendRecord(record: object, previousEntries: Entry[], options: { flush: boolean }): void {
    const { path } = this.file;
    const intact = this.#written?.byteCount === getFileSize(path) ? this.#written : undefined;
    this.#written = undefined;
    const { text, checksum } = intact
      ? formatLines([record], intact.checksum)
      : formatLines([this.#encodeHeader(), ...previousEntries.map(encodeEntry), record]);
    if (intact) appendPrivateFile(path, text, options);
    else writePrivateFile(path, text);
    this.#written = { byteCount: (intact?.byteCount ?? 0) + Buffer.byteLength(text), checksum };
  }
}

/** Without a `target` the entries stay in memory, as a rollback needs no journal file of its own. */
export class Journal {
  readonly entries: Entry[] = [];
  #writer: JournalWriter | undefined;

  constructor(private readonly target?: { store: JournalStore; description: ChangeDescription }) {}

  get id(): string | undefined {
    return this.#writer?.file.id;
  }

  /** Writes the header, so that a killed process leaves a record even of a change that has no entries. */
  begin(user: string | undefined, tablesLosingData?: string[]): void {
    if (!this.target || this.#writer) return;
    const { store, description } = this.target;
    const time = new Date();
    this.#writer = new JournalWriter(store, store.allocateFile(time), {
      ...description,
      time: time.toISOString(),
      user,
      tablesLosingData,
    });
    store.pruneExpiredFiles();
  }

  /** Flushes `entry` to disk before it returns, and throws if it cannot. */
  writeIntentEntry(entry: Entry): void {
    this.begin(undefined);
    this.#writer?.appendRecord(encodeEntry(entry), this.entries, { flush: true });
    this.entries.push(entry);
  }

  /** For an effect that has happened already, so it never throws: the next write repairs a failed one. */
  appendEntry(entry: Entry): void {
    this.#tryAppendRecord(encodeEntry(entry), { flush: false });
    this.entries.push(entry);
  }

  /** A file whose end record cannot be written is treated like that of a killed process. */
  close(state: "done" | "nothing"): void {
    if (!this.#writer) return;
    const isComplete = state === "nothing" || this.#tryAppendRecord(END_RECORD, { flush: true });
    this.target?.store.setState(this.#writer.file, isComplete ? state : "cutOff");
  }

  #tryAppendRecord(record: object, options: { flush: boolean }): boolean {
    try {
      this.begin(undefined);
      this.#writer?.appendRecord(record, this.entries, options);
      return true;
    } catch {
      return false;
    }
  }
}
