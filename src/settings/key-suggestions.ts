// Suggests the intended setting for an unknown key.
import { distance } from "fastest-levenshtein";
import { settingEntries, type SettingKey } from "./table.ts";

const normalizeKey = (name: string) => name.normalize("NFKC").toUpperCase().replace(/[^A-Z\d]/g, "");
const removeProductPrefix = (name: string) => name.replace(/^(?:ABAP|SAP|ADT|MCP)+/, "");
const sortCharacters = (name: string) => [...name].sort().join("");
const isSimilar = (input: string, known: string) => {
  const maxDistance = known.length >= 8 ? 2 : known.length >= 6 ? 1 : 0;
  if (Math.abs(input.length - known.length) > maxDistance) return false;
  // A transposition is one typo but has an edit distance of 2.
  return distance(input, known) <=
    (maxDistance > 0 && sortCharacters(input) === sortCharacters(known) ? 2 : maxDistance);
};

const spellings = settingEntries.flatMap(([key, row]) =>
  [key, ...row.aliases ?? [], ...row.foreignNames ?? []].map((name) => ({ key, row, name: normalizeKey(name) }))
);

/** The environment has other programs' variables, so unless `inFile`, `input` must contain SAP, ABAP or MCP. */
export function suggestKey(input: string, inFile: boolean): SettingKey | undefined {
  const name = normalizeKey(input);
  if (!inFile && !/SAP|ABAP|MCP/.test(name)) return undefined;
  // ABAP_MCP_URL is two edits from ABAP_MCP_SQL, but is SAP_URL with the wrong prefix.
  const hasWrongPrefix = spellings.some((known) => removeProductPrefix(known.name) === removeProductPrefix(name));
  const [nearest] = spellings.filter((known) =>
    isSimilar(name, known.name) && !(hasWrongPrefix && known.row.failSafeValue)
  )
    .sort((a, b) => distance(name, a.name) - distance(name, b.name));
  if (nearest || !(inFile || /^(?:SAP|ABAP)/.test(name))) return nearest?.key;
  return spellings.find((known) =>
    isSimilar(removeProductPrefix(name), removeProductPrefix(known.name)) ||
    known.row.safetyKeyword !== undefined && name.startsWith("ABAPMCP") && name.includes(known.row.safetyKeyword)
  )?.key;
}

/** The settings that are mentioned in `line`, which is not in KEY=value format. */
export function findMentionedKeys(line: string): SettingKey[] {
  const normalizedLine = normalizeKey(line);
  const words = line.normalize("NFKC").split(/[^\w-]+/).filter((word) => /[_-]/.test(word));
  const candidates = [line.split(/[=:＝：]/, 1)[0] ?? "", ...words];
  const exactMatches = settingEntries.map(([key]) => key).filter((key) => normalizedLine.includes(normalizeKey(key)));
  return [...new Set([...exactMatches, ...candidates.flatMap((word) => suggestKey(word, true) ?? [])])];
}

/** True for an unknown ABAP_MCP_ key whose name or value suggests a write restriction. */
export function looksLikeWriteRestriction(key: string, value: string): boolean {
  return /^ABAP_MCP_/i.test(key) &&
    (/_(RO|WRIT[EA]\w*|SAFE\w*|PROD\w*)(_|$)/i.test(key) || /^(prod\w*|prd|qas?|read.?only)$/i.test(value.trim()));
}
