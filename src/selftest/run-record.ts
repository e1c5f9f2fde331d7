// The objects that one self-test may have created, stored before each creation so that a later run can delete them.
import { randomInt } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { listFiles, readJsonFile, writePrivateFile } from "../base/private-files.ts";
import { getProcessIdentity, hasProcessEnded, type ProcessIdentity } from "../base/process-identity.ts";

const FORMAT = 1;
const RUN_ID = /^ST[0-9A-Z]{6}$/;

/** The keys are part of the stored format. */
export interface RecordedObject {
  uri: string;
  /** Objects of one chain may depend on earlier ones, so they are deleted in reverse order. */
  chain: string;
  /** The row of the result table. */
  subject: string;
}

interface StoredRecord {
  format: number;
  process: ProcessIdentity;
  objects: RecordedObject[];
}

const getRunsDirectory = (systemDirectory: string) => join(systemDirectory, "selftest");

export const createRunId = (): string => `ST${randomInt(36 ** 6).toString(36).toUpperCase().padStart(6, "0")}`;

export class RunRecord {
  readonly #directory: string;
  #objects: RecordedObject[] = [];

  /** `runId` is a part of each object's name and description. */
  constructor(private readonly systemDirectory: string, readonly runId: string) {
    this.#directory = join(getRunsDirectory(systemDirectory), runId);
  }

  /** The records of runs whose process has ended. */
  static listOrphaned(systemDirectory: string): RunRecord[] {
    return listFiles(getRunsDirectory(systemDirectory)).filter((name) => RUN_ID.test(name)).flatMap((runId) => {
      const record = new RunRecord(systemDirectory, runId);
      const stored = readJsonFile<StoredRecord>(record.#path);
      if (stored?.format !== FORMAT || !hasProcessEnded(stored.process, systemDirectory)) return [];
      record.#objects = stored.objects;
      return [record];
    });
  }

  get #path(): string {
    return join(this.#directory, "objects.json");
  }

  /** Separate from the user's journal, so that `adt_undo` never offers a change of the self-test. */
  get journalDirectory(): string {
    return join(this.#directory, "journal");
  }

  get objects(): readonly RecordedObject[] {
    return this.#objects;
  }

  addObject(object: RecordedObject): void {
    this.#saveObjects([...this.#objects, object]);
  }

  removeObject(uri: string): void {
    this.#saveObjects(this.#objects.filter((object) => object.uri !== uri));
  }

  /** Makes this process the owner, so that a concurrent run skips the record. */
  claimOwnership(): void {
    this.#saveObjects(this.#objects);
  }

  /** Removes the journal, and the record unless it still lists an object. */
  close(): void {
    rmSync(this.#objects.length ? this.journalDirectory : this.#directory, { recursive: true, force: true });
  }

  #saveObjects(objects: RecordedObject[]): void {
    const stored: StoredRecord = { format: FORMAT, process: getProcessIdentity(this.systemDirectory), objects };
    writePrivateFile(this.#path, JSON.stringify(stored));
    this.#objects = objects;
  }
}
