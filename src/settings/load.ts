import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import envPaths from "env-paths";
import { Failure } from "../base/failure.ts";
import type { Language } from "../messages/localized-text.ts";
import { settingsMessages } from "../messages/settings.ts";
import { applyServerSettings, createAddedSystemRefusal, parseSystemNames, readSystemSources } from "./added-systems.ts";
import { resolveConnection } from "./connection.ts";
import type { Feature } from "./features.ts";
import { interpretEntries, type ResolvedSettings } from "./interpret.ts";
import { type ConnectionSettings, type LoadedSettings, MAIN_SYSTEM_NAME, type Toolset, toolsets } from "./settings.ts";
import { readSources, type SettingSources, type SourceOptions } from "./sources.ts";
import type { SettingValues } from "./table.ts";
import { adviceLanguageSchema } from "./values.ts";

export { formatSettingsFile } from "./file-format.ts";

export type LoadOptions = Partial<SourceOptions>;

/** Never throws, and is cheap enough to call before every tool call. */
export function loadSettings(options: LoadOptions = {}): LoadedSettings {
  const { environment = process.env, directory = dirname(process.execPath) } = options;
  const sources = readSources({ ...options, environment, directory });
  const resolved = interpretEntries(sources.entries);
  const names = options.isolated ? [] : parseSystemNames(resolved);
  const settings = buildSettings(sources, resolved, environment, {
    systemName: names.length > 0 ? MAIN_SYSTEM_NAME : undefined,
  });
  if (names.length === 0) return settings;
  const addedSystems = names.map((name) =>
    loadAddedSystem(name, readSystemSources(dirname(sources.settingsFile), name), settings, resolved.values)
  );
  const protectedPaths = [settings, ...addedSystems].flatMap((each) => each.protectedPaths);
  return {
    ...settings,
    protectedPaths,
    addedSystems: addedSystems.map((each) => ({ ...each, protectedPaths })),
    signature: hashValues([settings, ...addedSystems].map((each) => each.signature)),
  };
}

/** The settings of the system `name` from `sources` alone, plus those of the server as a whole. */
export function loadAddedSystem(
  name: string,
  sources: SettingSources,
  main: LoadedSettings,
  mainValues: SettingValues = {},
): LoadedSettings {
  const resolved = interpretEntries(sources.entries);
  applyServerSettings(resolved, main, mainValues);
  const settings = {
    ...buildSettings({ ...sources, excludesEnvironment: true }, resolved, {}, {
      systemName: name,
      refusal: createAddedSystemRefusal(name, resolved, sources),
    }),
    addedSystemFile: sources.settingsFile,
  };
  const { connection } = settings;
  if (connection instanceof Failure) return settings;
  // The advice after a failed logon names these commands without a system.
  const hints = [
    ...connection.hints,
    `The commands init and login take this system's name: abap-adt-mcp init ${name}.`,
  ];
  return { ...settings, connection: { ...connection, hints } };
}

/** `refusal` forbids writing, whatever `resolved` permits. */
function buildSettings(
  sources: SettingSources,
  resolved: ResolvedSettings,
  environment: SourceOptions["environment"],
  { systemName, refusal }: { systemName?: string; refusal?: Failure },
): LoadedSettings {
  const { values } = resolved;

  // A file that cannot be read may hold safety settings.
  const unreadable = sources.files.flatMap(({ path, reason }) =>
    reason ? [`Cannot read the settings file ${path}: ${reason}.`] : []
  );
  const fileFailure = unreadable.length > 0
    ? new Failure("settings", unreadable.join(" "), { next: settingsMessages.fixUnreadableFile })
    : undefined;
  for (const { path, state } of sources.files) {
    if (state === "ignored") resolved.notices.push(`${path} is ignored, because the same name without .txt exists.`);
  }

  const connection = resolveConnection(resolved, sources);
  const validConnection = connection instanceof Failure ? undefined : connection;
  const stateDir = values.ABAP_MCP_STATE_DIR ?? envPaths("abap-adt-mcp", { suffix: "" }).data;
  const language = values.ABAP_MCP_LANG ??
    getDefaultLanguage(validConnection?.language ?? values.SAP_LANGUAGE, environment);
  const connectionFiles = [values.SAP_CA_FILE, values.SAP_CLIENT_CERT, values.SAP_CLIENT_KEY, values.SAP_SERVICE_KEY];
  const fileFingerprints = connectionFiles.map(getFileFingerprint);

  return {
    connection: fileFailure ?? connection,
    writes: {
      refusal: refusal ?? createReadOnlyFailure(resolved, systemName) ?? fileFailure ?? createSafetyFailure(resolved),
      role: values.ABAP_MCP_SYSTEM_ROLE,
      allowedPrefixes: values.ABAP_MCP_ALLOWED_PREFIXES ?? ["Z", "Y"],
      allowedPackages: values.ABAP_MCP_ALLOWED_PACKAGES,
    },
    allowData: values.ABAP_MCP_ALLOW_DATA ?? false,
    toolsets: resolveToolsets(values, validConnection),
    features: listFeatures({ systems: systemName, workspace: values.ABAP_MCP_WORKSPACE }),
    confirmedBy: values.ABAP_MCP_CONFIRM ?? "agent",
    systemName,
    addedSystems: [],
    language,
    stateDir,
    auditLog: values.ABAP_MCP_AUDIT_LOG ?? join(stateDir, "audit.jsonl"),
    workspace: values.ABAP_MCP_WORKSPACE,
    protectedPaths: [
      stateDir,
      ...sources.files.map(({ path }) => path),
      ...[values.ABAP_MCP_AUDIT_LOG, values.SAP_ICF_CATALOG, ...connectionFiles].flatMap((path) => path ?? []),
    ],
    icfCatalogFile: values.SAP_ICF_CATALOG,
    defaultMaxRows: values.ABAP_MCP_DEFAULT_MAX_ROWS ?? 200,
    maxOutputChars: values.ABAP_MCP_MAX_OUTPUT_CHARS ?? 120_000,
    responseTimeoutMs: values.ABAP_MCP_ANSWER_WITHIN ?? 50_000,
    httpToken: values.ABAP_MCP_HTTP_TOKEN,
    signature: hashValues(
      resolved.relevantEntries,
      sources.files,
      language,
      fileFingerprints,
      getFileFingerprint(values.SAP_ICF_CATALOG),
    ),
    connectionSignature: hashValues({ ...validConnection, hints: undefined }, !fileFailure, stateDir, fileFingerprints),
    report: {
      settingsFile: sources.settingsFile,
      files: sources.files.map(({ path, state }) => ({ path, state })),
      values: resolved.displayValues,
      misspelledKeys: resolved.misspelledKeys,
      notices: resolved.notices,
    },
  };
}

const listFeatures = (values: Partial<Record<Feature, unknown>>) =>
  (Object.keys(values) as Feature[]).filter((feature) => values[feature]);

function hashValues(...values: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("hex");
}

function createReadOnlyFailure(
  { values, effectiveEntries }: ResolvedSettings,
  systemName?: string,
): Failure | undefined {
  const { ABAP_MCP_SYSTEM_ROLE: role, ABAP_MCP_READONLY: readOnly } = values;
  const createFailure = (
    key: "ABAP_MCP_SYSTEM_ROLE" | "ABAP_MCP_READONLY",
    advice: "productionIsReadOnly" | "disableReadOnly" | "qualityIsReadOnly",
  ) =>
    new Failure(
      "refused",
      `${systemName ? `The system ${systemName}` : "This server"} is read-only: ${key}=${values[key]} (${
        effectiveEntries[key]?.location
      }).`,
      {
        next: settingsMessages[advice],
      },
    );
  if (role === "prod") return createFailure("ABAP_MCP_SYSTEM_ROLE", "productionIsReadOnly");
  if (readOnly) return createFailure("ABAP_MCP_READONLY", "disableReadOnly");
  if (role === "qa" && readOnly !== false) return createFailure("ABAP_MCP_SYSTEM_ROLE", "qualityIsReadOnly");
}

function createSafetyFailure({ safetyErrors }: ResolvedSettings): Failure | undefined {
  if (safetyErrors.length === 0) return undefined;
  return new Failure(
    "settings",
    `Writing is off, because a safety setting is unclear: ${safetyErrors.slice(0, 10).join(" ")}`,
    {
      next: settingsMessages.correctSafetySetting,
    },
  );
}

function resolveToolsets(
  { ABAP_MCP_TOOLSETS: configuredToolsets }: SettingValues,
  connection?: ConnectionSettings,
): Toolset[] {
  const requested = configuredToolsets?.map((name) => name.toLowerCase()) ??
    (connection?.icfOnly ? [] : ["core", "workflow"]);
  if (connection?.icfUrl) requested.push("repository");
  return toolsets.filter((name) => requested.includes(name) || requested.includes("all"));
}

function getDefaultLanguage(logonLanguage: string | undefined, environment: SourceOptions["environment"]): Language {
  const fromLogon = adviceLanguageSchema.safeParse(logonLanguage ?? "EN").data;
  if (fromLogon && fromLogon !== "en") return fromLogon;
  // Initializing Intl takes milliseconds, and on Linux it only reads the same environment variables.
  const locale = environment.LC_ALL || environment.LC_MESSAGES || environment.LANG ||
    (process.platform === "linux" ? "en" : new Intl.DateTimeFormat().resolvedOptions().locale);
  return adviceLanguageSchema.safeParse(locale).data ?? "en";
}

function getFileFingerprint(path: string | undefined): string | undefined {
  try {
    const stats = path ? statSync(path) : undefined;
    return stats && `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  } catch {
    return undefined; // The code that reads the file reports the error.
  }
}
