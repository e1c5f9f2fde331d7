// Locks that the operating system releases when their process exits. Neither runtime exposes flock, so each lock is an
// empty SQLite database with an open exclusive transaction.
//
// POSIX drops a process's lock when it closes any descriptor of the file. SQLite accounts for that among its own
// connections, so only SQLite may open an existing lock file.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import type { DatabaseSync } from "node:sqlite";
import { getErrorMessage } from "./failure.ts";
import { createPrivateFile, createStorageFailure, listFiles, tryRemoveFile } from "./private-files.ts";

const MUTEX_NAME = "mutex";
/** The mutex is only held across synchronous file operations. */
const MUTEX_TIMEOUT_MS = 5000;
const LOCK_ID = /^[0-9a-f-]{36}$/;
/** Only one of the runtimes exposes the numeric code. */
const SQLITE_BUSY_MESSAGE = "database is locked";

export interface OsLock {
  /** Never reused, so deleting the file of a released lock cannot affect another lock. */
  id: string;
  path: string;
  release(): void;
}

const getLockDirectory = (directory: string) => join(directory, "locks");

function openDatabase(path: string, options: { readOnly?: boolean; timeout?: number }): DatabaseSync {
  // Loaded on first use to keep the start fast.
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
  return new DatabaseSync(path, options);
}

function lockExclusively(path: string): DatabaseSync {
  // SQLite would create the file readable by other users.
  createPrivateFile(path, "");
  let database: DatabaseSync | undefined;
  try {
    database = openDatabase(path, { timeout: MUTEX_TIMEOUT_MS });
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return database;
  } catch (cause) {
    database?.close();
    throw createStorageFailure(`Cannot lock ${path}`, cause);
  }
}

/** Whether a live process, this one included, holds the lock `id`. A lock file that cannot be opened counts as held. */
export function isOsLockHeld(directory: string, id: string): boolean {
  if (!LOCK_ID.test(id)) return false;
  const path = join(getLockDirectory(directory), id);
  let database: DatabaseSync | undefined;
  try {
    // A shared lock, so that concurrent probes do not take each other for the holder.
    database = openDatabase(path, { readOnly: true });
    database.exec("PRAGMA busy_timeout = 0; PRAGMA schema_version");
    return false;
  } catch (error) {
    return getErrorMessage(error).includes(SQLITE_BUSY_MESSAGE) || !database && existsSync(path);
  } finally {
    database?.close();
  }
}

/**
 * Runs the synchronous `work` in one process at a time. Locks are created only here, because a new lock file is
 * indistinguishable from an abandoned one until it is locked. The mutex file is never deleted.
 */
export function runWithMutex<T>(directory: string, work: (createLock: () => OsLock) => T): T {
  const mutex = lockExclusively(join(getLockDirectory(directory), MUTEX_NAME));
  try {
    return work(() => createOsLock(directory));
  } finally {
    mutex.close();
  }
}

function createOsLock(directory: string): OsLock {
  const lockDirectory = getLockDirectory(directory);
  for (const name of listFiles(lockDirectory)) {
    if (LOCK_ID.test(name) && !isOsLockHeld(directory, name)) tryRemoveFile(join(lockDirectory, name));
  }
  const id = randomUUID();
  const path = join(lockDirectory, id);
  const database = lockExclusively(path);
  return {
    id,
    path,
    release() {
      // Windows cannot delete an open file.
      database.close();
      tryRemoveFile(path);
    },
  };
}
