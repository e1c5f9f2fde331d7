// Converts raw entries to validated values, and collects errors and notices.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { findMentionedKeys, looksLikeWriteRestriction, suggestKey } from "./key-suggestions.ts";
import type { MisspelledKey, SettingsReport } from "./settings.ts";
import type { SettingEntry } from "./sources.ts";
import { getSettingDefinition, keysByName, settingEntries, type SettingKey, type SettingValues } from "./table.ts";
import { pathSchema } from "./values.ts";

export interface ResolvedSettings {
  values: SettingValues;
  /** The entry that supplied each value. */
  effectiveEntries: Partial<Record<SettingKey, SettingEntry>>;
  displayValues: SettingsReport["values"];
  misspelledKeys: MisspelledKey[];
  notices: string[];
  /** Errors that disable writing. */
  safetyErrors: string[];
  /** Errors that prevent connecting. */
  connectionErrors: string[];
  /** The entries that concern this server, without unrelated environment variables. */
  relevantEntries: SettingEntry[];
}

const safetyKeys = settingEntries.filter(([, row]) => row.safetyKeyword).map(([key]) => key);
const failSafeKeys = settingEntries.filter(([, row]) => row.failSafeValue).map(([key]) => key);
/** Another assignment inside a value. It may be the password, which must not be used as part of a name. */
const EMBEDDED_ASSIGNMENT = /(?:SAP|ABAP_MCP)_\w{1,40}\s*=/i;

export function interpretEntries(entries: SettingEntry[]): ResolvedSettings {
  const resolved: ResolvedSettings = {
    values: {},
    effectiveEntries: {},
    displayValues: [],
    misspelledKeys: [],
    notices: [],
    safetyErrors: [],
    connectionErrors: [],
    relevantEntries: [],
  };
  const byKey = Map.groupBy(entries, (entry) => keysByName.get(entry.key ?? ""));
  byKey.set("ABAP_MCP_SYSTEMS", mergeListEntries(byKey.get("ABAP_MCP_SYSTEMS") ?? []));
  for (const [key] of settingEntries) interpretKey(key, byKey.get(key) ?? [], resolved);
  for (const entry of byKey.get(undefined) ?? []) reportUnknownEntry(entry, resolved);
  // Appending to a file that lacks its last line break joins a setting to the previous value.
  for (const { value, location } of entries.filter((entry) => entry.key && entry.inFile)) {
    const embeddedKey = safetyKeys.find((key) => value.includes(key));
    if (embeddedKey) resolved.safetyErrors.push(`${embeddedKey} (${location}) needs a line of its own.`);
    for (const key of failSafeKeys.filter((key) => value.includes(key))) {
      applyFailSafeValue(key, `it needs a line of its own (${location})`, resolved);
    }
  }
  return resolved;
}

/** Joins the lines of a list that is repeated within one source. */
const mergeListEntries = (entries: SettingEntry[]): SettingEntry[] =>
  [...Map.groupBy(entries, ({ rank }) => rank).values()].map((lines) => (
    { ...lines.at(-1)!, value: lines.map(({ value }) => value).join() }
  ));

/** Does nothing for a setting without `failSafeValue`. */
function applyFailSafeValue(key: SettingKey, reason: string, resolved: ResolvedSettings): void {
  const { schema, failSafeValue } = getSettingDefinition(key);
  if (!failSafeValue) return;
  Object.assign(resolved.values, { [key]: schema.parse(failSafeValue) });
  resolved.notices.push(`${key}=${failSafeValue} applies, because ${reason}.`);
}

export function describeMisspelledKey({ key, suggestion, location }: MisspelledKey): string {
  return `${key} (${location}) is not a setting; did you mean ${suggestion}?`;
}

function interpretKey(key: SettingKey, entries: SettingEntry[], resolved: ResolvedSettings): void {
  const highestPriority = entries.filter((entry) => entry.rank === entries[0]?.rank);
  const effectiveEntry = highestPriority.findLast((entry) => entry.key === key) ?? highestPriority.at(-1);
  if (!effectiveEntry) return;
  const { safetyKeyword, failSafeValue } = getSettingDefinition(key);
  const diagnostics = safetyKeyword
    ? resolved.safetyErrors
    : failSafeValue || key === "ABAP_MCP_ALLOW_DATA" || key === "ABAP_MCP_SYSTEMS"
    ? resolved.notices
    : resolved.connectionErrors;
  const parsedEntries = new Map(
    (safetyKeyword ? entries : highestPriority).map((entry) => [entry, parseValue(key, entry)]),
  );

  for (const [entry, { value, error }] of parsedEntries) {
    resolved.relevantEntries.push(entry);
    if (entry === effectiveEntry && !error) Object.assign(resolved.values, { [key]: value });
    if (error && (safetyKeyword || entry === effectiveEntry)) {
      diagnostics.push(
        `${entry.key}=${formatDisplayValue(key, entry)} (${entry.location}) is invalid: it must be ${error}.`,
      );
    }
  }
  for (const sourceEntries of Map.groupBy(parsedEntries, ([entry]) => entry.rank).values()) {
    if (new Set(sourceEntries.map(([, result]) => JSON.stringify(result))).size === 1) continue;
    const conflictMessage = `${key} has different values in ${
      sourceEntries.slice(0, 3).map(([entry]) => entry.location).join(" and ")
    }`;
    if (diagnostics === resolved.connectionErrors) {
      resolved.notices.push(`${conflictMessage}; the one in ${effectiveEntry.location} takes precedence.`);
    } else {
      diagnostics.push(`${conflictMessage}.`);
      delete resolved.values[key];
    }
  }
  if (!(key in resolved.values)) applyFailSafeValue(key, "its value is unclear", resolved);
  if (effectiveEntry.hasTrailingComment && key === "SAP_PASSWORD") {
    resolved.notices.push(
      `The password (${effectiveEntry.location}) ends before " #"; quote it if that is part of it.`,
    );
  }
  resolved.effectiveEntries[key] = effectiveEntry;
  resolved.displayValues.push({
    key: effectiveEntry.key ?? key,
    value: formatDisplayValue(key, effectiveEntry),
    location: effectiveEntry.location,
  });
}

function parseValue(key: SettingKey, entry: SettingEntry): { value?: unknown; error?: string } {
  if (entry.inFile && entry.value.includes("\uFFFD")) return { error: "in a file that is saved as UTF-8" };
  if (key !== "SAP_PASSWORD_COMMAND" && EMBEDDED_ASSIGNMENT.test(entry.value)) return { error: "alone on its line" };
  const { schema } = getSettingDefinition(key);
  const { data, error } = schema.safeParse(entry.value);
  if (error) return { error: error.issues[0]?.message };
  return {
    value: schema === pathSchema ? resolve(entry.baseDirectory, String(data).replace(/^~(?=[\\/]|$)/, homedir)) : data,
  };
}

/** What follows another setting's name on the same line may be a password. */
function formatDisplayValue(key: SettingKey, { value }: SettingEntry): string {
  const masked = (getSettingDefinition(key).mask?.(value) ?? value).replace(
    new RegExp(`(${EMBEDDED_ASSIGNMENT.source}).*`, "is"),
    "$1…",
  );
  return masked.length > 300 ? `${masked.slice(0, 300)}…` : masked;
}

/** An unknown line may be part of a password, so only keys that resemble a setting are quoted in messages. */
function reportUnknownEntry(entry: SettingEntry, resolved: ResolvedSettings): void {
  const { key, location, inFile } = entry;
  const suggestion = key === undefined ? undefined : suggestKey(key, inFile);
  if (key === undefined) {
    const mentioned = findMentionedKeys(entry.precedingKey ? `${entry.precedingKey}=${entry.value}` : entry.value);
    for (const setting of mentioned) applyFailSafeValue(setting, `${location} is not KEY=value`, resolved);
    const diagnostics = mentioned.some((setting) => getSettingDefinition(setting).safetyKeyword)
      ? resolved.safetyErrors
      : resolved.notices;
    diagnostics.push(
      `${location}${mentioned.length > 0 ? ` mentions ${mentioned.join(" and ")} but` : ""} is not KEY=value.`,
    );
  } else if (
    suggestion && (getSettingDefinition(suggestion).safetyKeyword || !looksLikeWriteRestriction(key, entry.value))
  ) {
    applyFailSafeValue(suggestion, `${key} seems to be its misspelling`, resolved);
    resolved.misspelledKeys.push({ key, suggestion, location });
    if (getSettingDefinition(suggestion).safetyKeyword) {
      resolved.safetyErrors.push(describeMisspelledKey({ key, suggestion, location }));
    }
  } else if (looksLikeWriteRestriction(key, entry.value)) {
    resolved.safetyErrors.push(`${key} (${location}) is not a setting, but seems meant to forbid writing.`);
  } else if (inFile || key.startsWith("ABAP_MCP_")) {
    resolved.notices.push(
      /^(?:SAP|ABAP)_/.test(key) ? `${key} (${location}) is not a setting.` : `${location} sets nothing known.`,
    );
  } else return;
  resolved.relevantEntries.push(entry);
}
