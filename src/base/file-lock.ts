// Named locks across processes. Each is a file that names the operating-system lock of its holder, so one such lock
// backs any number of names, and a file whose holder has exited or released it is stale.
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connectionMessages } from "../messages/connection.ts";
import { throwIfCancelled } from "./call-context.ts";
import { Failure, ignoreFailureKinds } from "./failure.ts";
import { type OsLock, runWithMutex } from "./os-lock.ts";
import { createPrivateFile, createStorageFailure, listFiles, readJsonFile, tryRemoveFile } from "./private-files.ts";
import { createProcessIdentity, hasProcessEnded, type ProcessIdentity } from "./process-identity.ts";

const FORMAT = 1;
const POLL_INTERVAL_MS = 20;

export interface FileLockRequest {
  /** The same for every process that uses these `files`. */
  directory: string;
  files: string[];
  /** How long to wait for another holder. A lock is never taken from a live holder. */
  timeoutMs: number;
  describeConflict(file: string): string;
}

function isHeld(file: string, directory: string): boolean {
  const holder = readJsonFile<ProcessIdentity>(file);
  return holder != null && !hasProcessEnded(holder, directory);
}

function releaseFiles(files: string[], lock: OsLock): void {
  for (const file of files) {
    // If the directory was deleted in the meantime, the file may belong to a successor.
    if (readJsonFile<ProcessIdentity>(file)?.lockId === lock.id) tryRemoveFile(file);
  }
  lock.release();
}

/** Takes all files or none, which rules out deadlocks. Returns the first held file in case of a conflict. */
function tryAcquireFiles({ directory, files }: FileLockRequest): OsLock | string {
  return runWithMutex(directory, (createLock) => {
    const heldFile = files.find((file) => isHeld(file, directory));
    if (heldFile) return heldFile;
    const lock = createLock();
    try {
      const content = JSON.stringify({ format: FORMAT, ...createProcessIdentity(lock) });
      for (const file of files) {
        tryRemoveFile(file);
        if (!createPrivateFile(file, content)) throw createStorageFailure(`Cannot replace ${file}`, "it is in use");
      }
      return lock;
    } catch (error) {
      releaseFiles(files, lock);
      throw error;
    }
  });
}

/** Returns the function that releases the locks. Throws a `locked`, `storage` or `cancelled` failure. */
export async function acquireFileLocks(request: FileLockRequest): Promise<() => void> {
  const deadline = Date.now() + request.timeoutMs;
  while (true) {
    const result = tryAcquireFiles(request);
    if (typeof result !== "string") return () => releaseFiles(request.files, result);
    throwIfCancelled();
    if (Date.now() >= deadline) {
      throw new Failure("locked", request.describeConflict(result), { next: connectionMessages.retryCall });
    }
    await sleep(POLL_INTERVAL_MS);
  }
}

/** If `file` cannot be written, `work` runs without the lock, so that a logon needs no writable state directory. */
export async function runWithFileLock<T>(file: string, timeoutMs: number, work: () => Promise<T>): Promise<T> {
  const release = await acquireFileLocks({
    directory: dirname(file),
    files: [file],
    timeoutMs,
    describeConflict: () => `Another abap-adt-mcp process still holds ${basename(file)} after ${timeoutMs / 1000} s`,
  }).catch(ignoreFailureKinds("storage"));
  try {
    return await work();
  } finally {
    release?.();
  }
}

/** Deletes what killed processes left in `lockFileDirectory`, which must contain only lock files. */
export function removeStaleLockFiles(directory: string, lockFileDirectory: string): void {
  runWithMutex(directory, () => {
    const files = listFiles(lockFileDirectory).map((name) => join(lockFileDirectory, name));
    for (const file of files) if (!isHeld(file, directory)) tryRemoveFile(file);
  });
}
