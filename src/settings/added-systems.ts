// The systems of ABAP_MCP_SYSTEMS: their names, their files, and the few settings that they share with the main system.
import { join } from "node:path";
import { Failure } from "../base/failure.ts";
import { listFiles } from "../base/private-files.ts";
import { systemMessages } from "../messages/systems.ts";
import type { ResolvedSettings } from "./interpret.ts";
import { MAIN_SYSTEM_NAME, type Settings } from "./settings.ts";
import { readSources, type SettingSources } from "./sources.ts";
import type { SettingValues } from "./table.ts";

const SYSTEM_NAME_RULE = `up to 30 letters, digits, _ and -, and not "${MAIN_SYSTEM_NAME}"`;

/** `name` is lower case. It becomes part of a file name, so it has no path characters. */
export const isValidSystemName = (name: string): boolean =>
  /^[a-z\d][\w-]{0,29}$/.test(name) && name !== MAIN_SYSTEM_NAME;

const splitSystemNames = (list = ""): string[] => [
  ...new Set(list.toLowerCase().split(/[\s,;、"'“”‘’[\]]+/).filter(Boolean)),
];

/** Appends a notice to `resolved` for each invalid name. */
export function parseSystemNames({ values, effectiveEntries, notices }: ResolvedSettings): string[] {
  const names = splitSystemNames(values.ABAP_MCP_SYSTEMS);
  for (const name of names.filter((each) => !isValidSystemName(each))) {
    const location = effectiveEntries.ABAP_MCP_SYSTEMS?.location;
    notices.push(`"${name.slice(0, 60)}" in ABAP_MCP_SYSTEMS (${location}) is ignored: a name is ${SYSTEM_NAME_RULE}.`);
  }
  return names.filter(isValidSystemName);
}

/** Reads `MCP.NAME.env` in any letter case, and neither the environment nor another file. */
export function readSystemSources(directory: string, name: string): SettingSources {
  const expectedName = `MCP.${name}.env`;
  const fileNames = listFileNames(directory);
  const matches = fileNames.filter((each) => each.toLowerCase().replace(/\.txt$/, "") === expectedName.toLowerCase());
  const [match, ...others] = Map.groupBy(matches, (each) => each.slice(0, expectedName.length)).values();
  const failWith = (reason: string): SettingSources => {
    const path = join(directory, expectedName);
    return { entries: [], files: [{ path, state: match ? "unreadable" : "absent", reason }], settingsFile: path };
  };
  if (others.length > 0) return failWith(`it exists more than once, as ${matches.join(" and ")}`);
  if (match) {
    const baseName = match.length > 1 ? match[0]!.slice(0, expectedName.length) : match[0]!;
    return readSources({ envFile: join(directory, baseName), environment: {}, directory });
  }
  const similarName = fileNames.find((each) => /env/i.test(each) && each.toLowerCase().split(/[. _-]/).includes(name));
  if (similarName) return failWith(`there is no such file; if ${similarName} is meant, rename it`);
  // A directory that cannot be listed may still permit reading the file.
  return readSources({ envFile: join(directory, expectedName), environment: {}, directory });
}

function listFileNames(directory: string): string[] {
  try {
    return listFiles(directory);
  } catch {
    return [];
  }
}

/** They have one value for the whole process. */
const SERVER_KEYS = ["ABAP_MCP_SYSTEMS", "ABAP_MCP_STATE_DIR", "ABAP_MCP_HTTP_TOKEN"] as const;

/** Adds to `resolved` the settings that concern the server and its client, and the restrictions of `main`. */
export function applyServerSettings(
  { values, effectiveEntries, notices }: ResolvedSettings,
  main: Settings,
  mainValues: SettingValues,
): void {
  for (const key of SERVER_KEYS) {
    const location = effectiveEntries[key]?.location;
    if (location) notices.push(`${key} (${location}) is ignored: it belongs in the main settings file.`);
  }
  values.ABAP_MCP_STATE_DIR = main.stateDir;
  values.ABAP_MCP_WORKSPACE = main.workspace;
  values.ABAP_MCP_AUDIT_LOG ??= main.auditLog;
  values.ABAP_MCP_LANG ??= main.language;
  values.ABAP_MCP_DEFAULT_MAX_ROWS ??= main.defaultMaxRows;
  values.ABAP_MCP_MAX_OUTPUT_CHARS ??= main.maxOutputChars;
  values.ABAP_MCP_CACHE_MB ??= mainValues.ABAP_MCP_CACHE_MB;
  values.ABAP_MCP_ANSWER_WITHIN ??= main.responseTimeoutMs;
  // The other toolsets push or execute code, so enabling one is a permission.
  values.ABAP_MCP_TOOLSETS ??= mainValues.ABAP_MCP_TOOLSETS &&
    main.toolsets.filter((toolset) => ["core", "workflow", "repository"].includes(toolset));
  if (mainValues.ABAP_MCP_SQL === false) values.ABAP_MCP_SQL = false;
  if (main.confirmedBy === "user") values.ABAP_MCP_CONFIRM = "user";
}

/** Undefined for the role `dev`, and where the settings have a more specific reason against writing. */
export function createAddedSystemRefusal(
  name: string,
  { values: { ABAP_MCP_SYSTEM_ROLE: role }, safetyErrors }: ResolvedSettings,
  { settingsFile, files }: SettingSources,
): Failure | undefined {
  if (role === "dev" || role === "prod" || safetyErrors.length > 0 || files.some(({ reason }) => reason)) {
    return undefined;
  }
  return new Failure("refused", `The system ${name} is read-only: its file does not set ABAP_MCP_SYSTEM_ROLE=dev.`, {
    next: systemMessages.useWritableSystem(settingsFile),
  });
}
