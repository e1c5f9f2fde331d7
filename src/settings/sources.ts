// Collects the raw entries from the overrides, the environment and the files, highest priority first.
import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { getErrorMessage } from "../base/failure.ts";
import { parseSettingsFile, type SettingsLine } from "./file-format.ts";
import type { FileReport } from "./settings.ts";

export interface SourceOptions {
  /** Replaces both files beside the executable. */
  envFile?: string;
  /** Has the highest priority. */
  overrides?: Record<string, string>;
  environment: Record<string, string | undefined>;
  /** Where the settings files are looked for. */
  directory: string;
  /** No file is read, and the environment's SAP_* and proxy values are left out. */
  isolated?: boolean;
}

export interface SettingEntry extends Omit<SettingsLine, "number"> {
  /** For messages: a file and line, or "the environment". */
  location: string;
  /** Entries with the same rank come from the same source; the lowest rank has priority. */
  rank: number;
  inFile: boolean;
  /** Relative paths are resolved against it. */
  baseDirectory: string;
}

export interface SettingSources {
  entries: SettingEntry[];
  files: (FileReport & { reason?: string })[];
  settingsFile: string;
  /** True for an added system. */
  excludesEnvironment?: boolean;
}

const MAX_FILE_BYTES = 128 * 1024;
const UNFILLED_PLACEHOLDER_PATTERN = /^\$\{user_config\.[^}]*\}$/;

export function readSources(options: SourceOptions): SettingSources {
  const { directory, isolated } = options;
  const explicitPath = options.envFile === undefined ? undefined : resolve(options.envFile);
  const defaultPath = explicitPath ?? join(directory, "MCP.env");
  const paths = isolated ? [] : explicitPath ? [explicitPath] : [join(directory, ".env"), defaultPath];
  const inherited = Object.entries(options.environment).filter(([key]) => !isolated || !/^SAP|_PROXY$/i.test(key));

  const entries: SettingEntry[] = [Object.entries(options.overrides ?? {}), inherited].flatMap((variables, rank) => {
    const location = rank === 0 ? "the command" : "the environment";
    return variables.map(([key, value = ""]) => ({
      key,
      value,
      location,
      rank,
      inFile: false,
      baseDirectory: directory,
    }));
  });
  const files: SettingSources["files"] = [];
  for (const expectedPath of paths) {
    // Notepad adds .txt and Explorer hides it.
    const [path, ignored] = [expectedPath, `${expectedPath}.txt`].filter(isPresent);
    if (path !== expectedPath) {
      files.push({
        path: expectedPath,
        state: "absent",
        reason: explicitPath && !path ? "there is no such file" : undefined,
      });
    }
    if (!path) continue;
    try {
      const rank = 2 + files.length;
      for (const { number, ...line } of parseSettingsFile(readTextFile(path))) {
        entries.push({
          ...line,
          location: `${path}, line ${number}`,
          rank,
          inFile: true,
          baseDirectory: dirname(path),
        });
      }
      files.push({ path, state: "read" });
    } catch (error) {
      files.push({ path, state: "unreadable", reason: getErrorMessage(error) });
    }
    if (ignored) files.push({ path: ignored, state: "ignored" });
  }

  const urlLocation = entries.find((entry) => entry.inFile && entry.key === "SAP_URL")?.location;
  const loadedFiles = files.filter((file) => file.state === "read");
  return {
    entries: entries.filter(({ value }) => value.trim() !== "" && !UNFILLED_PLACEHOLDER_PATTERN.test(value.trim())),
    files,
    settingsFile: (loadedFiles.find((file) => urlLocation?.startsWith(`${file.path}, line`)) ??
      loadedFiles.find((file) => file.path.startsWith(defaultPath)))?.path ?? defaultPath,
  };
}

/** A directory named .env is a Python virtualenv. A file that cannot be examined is present, and fails when read. */
function isPresent(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
  } catch {
    return true;
  }
}

export function readTextFile(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > MAX_FILE_BYTES) throw new Error("it is larger than 128 KB");
  const bytes = readFileSync(path);
  const text = legacyHookDecode(bytes, "utf-8");
  // Plain text that is appended to UTF-16 decodes to CJK characters, and its settings would be ignored.
  if (bytes[0]! >= 0xfe && /SAP_|ABAP_MCP_/.test(bytes.toString("latin1"))) {
    throw new Error("it is UTF-16, with lines added in another encoding");
  }
  if (text.includes("\0")) throw new Error("it is not UTF-8 text, nor UTF-16 with a byte order mark");
  return text;
}
