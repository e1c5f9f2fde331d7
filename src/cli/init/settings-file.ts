// The settings file that `init` writes. Lines of settings that were not prompted for are preserved.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { Failure, getErrorMessage, isFailure } from "../../base/failure.ts";
import { createPrivateFile, removeFile, writePrivateFile } from "../../base/private-files.ts";
import { settingsMessages } from "../../messages/settings.ts";
import { parseSettingsFile } from "../../settings/file-format.ts";
import { formatSettingsFile, loadAddedSystem, loadSettings } from "../../settings/load.ts";
import type { LoadedSettings } from "../../settings/settings.ts";
import { readSources, readTextFile } from "../../settings/sources.ts";
import { keysByName } from "../../settings/table.ts";
import type { Answers } from "./questions.ts";

const isAnswered = (name: string | undefined, answers: Answers) => (keysByName.get(name ?? "") ?? "") in answers;

export class SettingsFile {
  readonly existed: boolean;
  readonly values: Record<string, string>;
  readonly #text: string;

  /** `addedSystem` is absent for the main settings file. */
  constructor(readonly path: string, readonly addedSystem?: { name: string; main: LoadedSettings }) {
    this.existed = existsSync(path);
    try {
      this.#text = this.existed ? readTextFile(path) : "";
      if (this.#text.includes("\uFFFD")) throw new Error("it is not UTF-8 text, so rewriting it would corrupt it");
    } catch (error) {
      throw new Failure("settings", `Cannot read ${path}: ${getErrorMessage(error)}`, {
        next: settingsMessages.fixUnreadableFile,
      });
    }
    this.values = Object.fromEntries(
      parseSettingsFile(this.#text).flatMap(({ key, value }) => key && value ? [[key, value]] : []),
    );
  }

  get isWritable(): boolean {
    const probe = `${this.path}.${randomUUID()}.tmp`;
    try {
      createPrivateFile(probe, "");
      removeFile(probe);
      return true;
    } catch (error) {
      if (!isFailure(error, "storage")) throw error;
      return false;
    }
  }

  /** The settings as they would be with these answers. Nothing is written. */
  previewSettings(answers: Answers): LoadedSettings {
    const retained = Object.entries({ ...this.values, ...this.addedSystem ? {} : process.env }).filter(([name]) =>
      !isAnswered(name, answers)
    );
    const overrides = Object.fromEntries(
      [...retained, ...Object.entries(answers)].map(([key, value = ""]) => [key, value]),
    );
    const options = { isolated: true, envFile: this.path, directory: dirname(this.path), overrides };
    const settings = this.addedSystem
      ? loadAddedSystem(this.addedSystem.name, readSources({ ...options, environment: {} }), this.addedSystem.main)
      : loadSettings(options);
    const { connection } = settings;
    // The password is not saved yet, so error messages must not cite a location for it.
    if (!isFailure(connection)) connection.passwordSource &&= "SAP_PASSWORD";
    return settings;
  }

  save(answers: Answers): void {
    const retained = this.#text.split(/\r\n|\r|\n/).filter((line) =>
      !isAnswered(parseSettingsFile(line)[0]?.key, answers)
    );
    const text = `${formatSettingsFile(answers)}\n${retained.join("\n").trim()}`.trimEnd();
    writePrivateFile(this.existed ? realpathSync(this.path) : this.path, `${text}\n`);
  }

  /** Windows ignores the file mode and inherits the directory's ACL. Returns false if the ACL cannot be replaced. */
  restrictToOwner(): boolean {
    if (process.platform !== "win32") return true;
    const { SYSTEMROOT = "C:\\Windows", USERDOMAIN } = process.env;
    const owner = [USERDOMAIN, userInfo().username].filter(Boolean).join("\\");
    try {
      execFileSync(
        join(SYSTEMROOT, "System32", "icacls.exe"),
        [this.path, "/inheritance:r", "/grant:r", `${owner}:F`],
        { stdio: "ignore" },
      );
      return true;
    } catch {
      return false;
    }
  }
}
