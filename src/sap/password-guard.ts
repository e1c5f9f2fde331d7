// Prevents a lock-out: a password that failed is not sent again, by this process or any other.
import { scryptSync } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { runWithFileLock } from "../base/file-lock.ts";
import { listFiles, readJsonFile, removeFile, writePrivateFile } from "../base/private-files.ts";
import type { ConnectionSettings } from "../settings/settings.ts";
import { getSystemKey } from "./system-directory.ts";

const FORMAT = 1;

/** Counts logon attempts by password, in one file for each. */
class AttemptStore {
  /** Used when the directory cannot be written. */
  readonly #unsavedCounts = new Map<string, number>();

  constructor(private readonly directory: string, private readonly salt: string) {}

  /** The hash is slow to compute, and too short to identify one password among an attacker's guesses. */
  #getPath(password: string): string {
    return join(this.directory, `${scryptSync(password, this.salt, 3, { N: 4096 }).toString("hex")}.json`);
  }

  getCount(password: string): number {
    const unsavedCount = this.#unsavedCounts.get(password);
    if (unsavedCount || listFiles(this.directory).length === 0) return unsavedCount ?? 0;
    const path = this.#getPath(password);
    return existsSync(path) ? readJsonFile<{ count?: number }>(path)?.count ?? 1 : 0;
  }

  addAttempt(password: string): void {
    const count = this.getCount(password) + 1;
    try {
      const record = { format: FORMAT, time: new Date(), count: count > 1 ? count : undefined };
      writePrivateFile(this.#getPath(password), JSON.stringify(record));
    } catch {
      this.#unsavedCounts.set(password, count);
    }
  }

  clearAttempts(password: string): void {
    this.#unsavedCounts.delete(password);
    if (this.getCount(password) > 0) removeFile(this.#getPath(password));
  }
}

export class PasswordGuard {
  readonly rejections: AttemptStore;
  /** Attempts that ended in single sign-on. SAP may or may not have counted them as failed logons. */
  readonly redirections: AttemptStore;

  constructor(private readonly settings: ConnectionSettings, private readonly directory: string) {
    const salt = getSystemKey(settings);
    this.rejections = new AttemptStore(join(directory, "rejected-logons"), salt);
    this.redirections = new AttemptStore(join(directory, "redirected-logons"), `${salt}${settings.disableSaml}`);
  }

  /** Processes that start together try the password one at a time. */
  runExclusively<T>(attempt: () => Promise<T>): Promise<T> {
    return runWithFileLock(join(this.directory, "logon-in-progress.json"), this.settings.timeoutMs, attempt);
  }
}
