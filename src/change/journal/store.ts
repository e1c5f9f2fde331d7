// The undo journal of one system and user: a directory with one file for each change.
import { randomBytes } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, readSync, renameSync } from "node:fs";
import { join } from "node:path";
import { Failure, getErrorMessage } from "../../base/failure.ts";
import { listFiles, removeFile } from "../../base/private-files.ts";
import { getProcessIdentity, hasProcessEnded, type ProcessIdentity } from "../../base/process-identity.ts";
import { changeMessages } from "../../messages/changes.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { undoMessages } from "../../messages/undo.ts";
import type { JournalHeader } from "./entries.ts";
import {
  CorruptJournalError,
  type JournalContent,
  parseHeader,
  parseJournal,
  UnsupportedFormatError,
} from "./format.ts";

const RETENTION_DAYS = 90;
const MAX_HEADER_BYTES = 64 * 1024;
const FILE_NAME = /^(\d{8}-\d{9}-[0-9a-f]{4})\.(\w+)\.jsonl$/;

/** The state of a change is a part of its file name, so that a listing reads no source text. */
const STATES = ["open", "done", "cutOff", "undone", "nothing"] as const;
export type JournalState = typeof STATES[number];

export type JournalFile = Readonly<{ id: string; state: JournalState; path: string }>;

const formatTimestamp = (time: Date) => time.toISOString().replace(/\D/g, "").replace(/^\d{8}/, "$&-");

export function createCorruptionFailure({ id, path }: JournalFile, reason: string, cause?: unknown): Failure {
  return new Failure("storage", `The journal of change ${id} is corrupt: ${reason}`, {
    next: undoMessages.restoreFromVersions,
    details: { file: path },
    cause,
  });
}

function createReadFailure(file: JournalFile, cause: unknown): Failure {
  if (cause instanceof CorruptJournalError) return createCorruptionFailure(file, cause.message, cause);
  if (cause instanceof UnsupportedFormatError) {
    return new Failure(
      "storage",
      `Change ${file.id} is journalled in ${cause.message}, which this version cannot read`,
      {
        next: changeMessages.useNewerServer,
      },
    );
  }
  return new Failure("storage", `Cannot read the journal of change ${file.id}: ${getErrorMessage(cause)}`, {
    next: connectionMessages.fixStateDirectory,
    cause,
  });
}

function readFileStart(path: string, maxBytes: number): string {
  const buffer = new Uint8Array(maxBytes);
  const descriptor = openSync(path, "r");
  try {
    return new TextDecoder().decode(buffer.subarray(0, readSync(descriptor, buffer)));
  } finally {
    closeSync(descriptor);
  }
}

export class JournalStore {
  readonly #directory: string;
  #isPruned = false;

  constructor(private readonly systemDirectory: string, directory = join(systemDirectory, "journal")) {
    this.#directory = directory;
  }

  #getFile(id: string, state: JournalState): JournalFile {
    return { id, state, path: join(this.#directory, `${id}.${state}.jsonl`) };
  }

  getWriterIdentity(): ProcessIdentity {
    return getProcessIdentity(this.systemDirectory);
  }

  hasWriterEnded(header: JournalHeader): boolean {
    return hasProcessEnded(header.process, this.systemDirectory);
  }

  /** Names the file of a new change, without creating it. */
  allocateFile(time: Date): JournalFile {
    return this.#getFile(`${formatTimestamp(time)}-${randomBytes(2).toString("hex")}`, "open");
  }

  /** Newest first, and lazily: a journal can hold tens of thousands of changes. */
  *listFiles(states: readonly JournalState[] = STATES): Generator<JournalFile> {
    for (const name of listFiles(this.#directory).reverse()) {
      const [, id, state] = FILE_NAME.exec(name) ?? [];
      if (id && states.includes(state as JournalState)) yield this.#getFile(id, state as JournalState);
    }
  }

  findFile(id: string): JournalFile | undefined {
    if (!FILE_NAME.test(`${id}.open.jsonl`)) return undefined;
    return STATES.map((state) => this.#getFile(id, state)).find(({ path }) => existsSync(path));
  }

  /** The id of the newest change after change `id` that has changed one of its objects. */
  findLaterChange(id: string): string | undefined {
    const listObjects = (file: JournalFile | undefined) => {
      const header = file && this.readHeader(file);
      return !header || header instanceof Failure ? [] : header.objects;
    };
    const objects = listObjects(this.findFile(id));
    for (const file of this.listFiles(["done", "cutOff", "undone"])) {
      if (file.id <= id) break;
      if (listObjects(file).some((object) => objects.includes(object))) return file.id;
    }
    return undefined;
  }

  /** Returns the renamed file, or `undefined` if it cannot be renamed, as when another process has done so first. */
  setState(file: JournalFile, state: JournalState): JournalFile | undefined {
    const renamed = this.#getFile(file.id, state);
    try {
      renameSync(file.path, renamed.path);
      return renamed;
    } catch {
      return undefined;
    }
  }

  /** Returns the failure instead of throwing it, as one unreadable file must not end a listing. */
  readHeader(file: JournalFile): JournalHeader | Failure {
    try {
      return parseHeader(readFileStart(file.path, MAX_HEADER_BYTES)).header;
    } catch (cause) {
      return createReadFailure(file, cause);
    }
  }

  /** Returns the failure instead of throwing it, like `readHeader`. */
  readContent(file: JournalFile): JournalContent | Failure {
    try {
      return parseJournal(readFileSync(file.path, "utf8"));
    } catch (cause) {
      return createReadFailure(file, cause);
    }
  }

  /** Only the first call scans the directory. */
  pruneExpiredFiles(): void {
    if (this.#isPruned) return;
    this.#isPruned = true;
    const oldestId = formatTimestamp(new Date(Date.now() - RETENTION_DAYS * 86_400_000));
    for (const { id, path } of this.listFiles()) if (id < oldestId) removeFile(path);
  }
}
