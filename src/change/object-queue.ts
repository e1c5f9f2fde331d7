// Serializes changes to one object, within this process and across the processes that share its state directory.
import { createHash } from "node:crypto";
import { join } from "node:path";
import type { SapObject } from "../adt/objects/object.ts";
import { awaitUnlessCancelled } from "../base/call-context.ts";
import { acquireFileLocks, removeStaleLockFiles } from "../base/file-lock.ts";

const OTHER_PROCESS_TIMEOUT_MS = 5000;

/** Locking a function module may block its whole group. */
export const getQueueKey = (object: SapObject): string => (object.group ?? object).uri;

export class ObjectQueue {
  readonly #tails = new Map<string, Promise<unknown>>();
  #hasRemovedStaleFiles = false;

  constructor(readonly systemDirectory: string) {}

  /** Runs `task` after every earlier change to `keys`. It enqueues for all keys at once, so changes cannot deadlock. */
  async runExclusively<T>(keys: string[], task: () => Promise<T>): Promise<T> {
    const predecessors = Promise.all(keys.map((key) => this.#tails.get(key)));
    const { promise: finished, resolve: finish } = Promise.withResolvers<void>();
    const tail = predecessors.then(() => finished);
    for (const key of keys) this.#tails.set(key, tail);
    tail.then(() => keys.forEach((key) => this.#tails.get(key) === tail && this.#tails.delete(key)));
    let releaseFileLocks: (() => void) | undefined;
    try {
      await awaitUnlessCancelled(predecessors);
      releaseFileLocks = await this.#lockOutOtherProcesses(keys);
      return await task();
    } finally {
      releaseFileLocks?.();
      finish();
    }
  }

  /**
   * SAP's lock ends with each save. Another process of this user could then journal a half-finished change as the
   * previous state, and restore it later.
   */
  #lockOutOtherProcesses(keys: string[]): Promise<() => void> {
    const lockFileDirectory = join(this.systemDirectory, "changing");
    if (!this.#hasRemovedStaleFiles) removeStaleLockFiles(this.systemDirectory, lockFileDirectory);
    this.#hasRemovedStaleFiles = true;
    const getFile = (key: string) =>
      join(lockFileDirectory, createHash("sha256").update(key).digest("hex").slice(0, 32));
    const keysByFile = new Map(keys.map((key) => [getFile(key), key]));
    return acquireFileLocks({
      directory: this.systemDirectory,
      files: [...keysByFile.keys()],
      timeoutMs: OTHER_PROCESS_TIMEOUT_MS,
      describeConflict: (file) => `Another abap-adt-mcp process is still changing ${keysByFile.get(file)}`,
    });
  }
}
