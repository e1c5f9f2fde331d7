// Conversions to the value formats of SAP system tables.
import { formatTimestamp, type RepositoryObject } from "../../state/objects.ts";
import type { System } from "../../state/system.ts";

const languageKeys: Record<string, string> = { ZH: "1", ZF: "M", KO: "3", ES: "S" };

export function toLanguageKey(language: string): string {
  return languageKeys[language] ?? language.slice(0, 1);
}

/** An object has its texts in its original language only. */
export function getMasterLanguageKey(object: RepositoryObject): string {
  return toLanguageKey(object.masterLanguage);
}

export function toSapDate(date: Date): string {
  return formatTimestamp(date).slice(0, 8);
}

export function toSapTime(date: Date): string {
  return formatTimestamp(date).slice(8);
}

export function toSapFlag(isSet: unknown): string {
  return isSet ? "X" : "";
}

export function getObjectsByKind({ repository }: System, ...codes: string[]): RepositoryObject[] {
  return codes.flatMap((code) => repository.getAll(code));
}

/** The attributes `prefix.NAME`, which store subobjects that ADT cannot edit: screens and indexes. */
export function getAttributesByPrefix(
  { attributes }: RepositoryObject,
  prefix: string,
): [name: string, value: string][] {
  const matchingEntries = Object.entries(attributes).filter(([key]) => key.startsWith(`${prefix}.`));
  return matchingEntries.map(([key, value]) => [key.slice(prefix.length + 1), value]);
}

export function getFillerTableNames({ switches }: System): string[] {
  return Array.from({ length: switches.fillerTables }, (_, index) => `ZFILL_${String(index + 1).padStart(6, "0")}`);
}
