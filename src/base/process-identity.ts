// Detects whether the process that wrote a record in the state directory is still running.
import { existsSync, readFileSync } from "node:fs";
import { hostname, uptime } from "node:os";
import process from "node:process";
import { isOsLockHeld, type OsLock, runWithMutex } from "./os-lock.ts";

export interface ProcessIdentity {
  host: string;
  pid: number;
  startedAt: number;
  /** The operating-system lock that the process holds. Absent in records of release 0.1.0. */
  lockId?: string;
}

const CLOCK_TOLERANCE_MS = 60_000;
const START_TOLERANCE_MS = 5000;
const LINUX_TICK_MS = 10;

/** By directory. They belong to the process itself and last until its exit. */
const processLocks = new Map<string, OsLock>();

export function createProcessIdentity({ id }: OsLock): ProcessIdentity {
  return { host: hostname(), pid: process.pid, startedAt: Math.round(performance.timeOrigin), lockId: id };
}

/** The identity for records below `directory`. Throws a `storage` failure if its lock cannot be created. */
export function getProcessIdentity(directory: string): ProcessIdentity {
  const current = processLocks.get(directory);
  // The directory may have been deleted since the lock was created.
  if (current && existsSync(current.path)) return createProcessIdentity(current);
  const lock = runWithMutex(directory, (createLock) => createLock());
  // Before other listeners, because Windows cannot delete a directory with an open lock file.
  if (processLocks.size === 0) {
    process.prependOnceListener("exit", () => processLocks.forEach((each) => each.release()));
  }
  current?.release();
  processLocks.set(directory, lock);
  return createProcessIdentity(lock);
}

/** `directory` is the one that `getProcessIdentity` was called with. */
export function hasProcessEnded(identity: ProcessIdentity, directory: string): boolean {
  return identity.lockId === undefined ? !isPidRunning(identity) : !isOsLockHeld(directory, identity.lockId);
}

/** For records without `lockId`. */
function isPidRunning({ host, pid, startedAt }: ProcessIdentity): boolean {
  const bootedAt = Date.now() - uptime() * 1000;
  if (host !== hostname() || pid === process.pid || !(pid > 0) || startedAt < bootedAt - CLOCK_TOLERANCE_MS) {
    return false;
  }
  try {
    // Throws for an unused PID, and for a process of another user.
    process.kill(pid, 0);
    if (process.platform !== "linux") return true;
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
    const [state, startTicks] = [fields[0], Number(fields[19])];
    return state !== "Z" && Math.abs(bootedAt + startTicks * LINUX_TICK_MS - startedAt) < START_TOLERANCE_MS;
  } catch {
    return false;
  }
}
