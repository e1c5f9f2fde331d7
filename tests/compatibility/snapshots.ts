// Reads the snapshots of the released build, and compares values with them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Written once by `record.ts` and never edited. A deliberate change belongs in `differences.ts`. */
export const RELEASED_DIRECTORY = fileURLToPath(new URL("released", import.meta.url));

export const readSnapshot = (name) => JSON.parse(readFileSync(join(RELEASED_DIRECTORY, `${name}.json`), "utf8"));

/** Fields whose value depends on the clock. */
const VOLATILE_FIELDS = /^(seconds|ms|AS4TIME)$/;

/** Replaces the values that differ between runs. Seeded timestamps are in January 2026 and stay. */
export function normalizeResult(result, { sap, directory }) {
  const normalizeText = (text) =>
    text.replaceAll(new URL(sap.url).host, "{host}").replaceAll(directory, "{directory}")
      .replace(/\d{8}-\d{9}-[0-9a-f]{4}/g, "{changeId}")
      .replace(/(?!2026-01)\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?Z?/g, "{time}")
      .replace(/^(?!2026-?01)20\d\d-?\d\d-?\d\d$/, "{date}");
  return JSON.parse(JSON.stringify(result), (key, value) => {
    if (VOLATILE_FIELDS.test(key)) return `{${typeof value}}`;
    return typeof value === "string" ? normalizeText(value) : value;
  });
}

const getTypeName = (value) => value === null ? "null" : Array.isArray(value) ? "array" : typeof value;

/**
 * Lists what `released` has and `current` lacks or has changed. Added fields and array elements are compatible.
 * At paths that match `textPaths`, only the type is compared.
 */
export function findIncompatibilities(released, current, textPaths = /$^/, path = "") {
  const mismatch = [{ path, released, current }];
  if (getTypeName(released) !== getTypeName(current)) return mismatch;
  if (released === null || typeof released !== "object") {
    return released === current || typeof released === "string" && textPaths.test(path) ? [] : mismatch;
  }
  const compareChild = (key, value, currentValue) =>
    findIncompatibilities(value, currentValue, textPaths, path ? `${path}.${key}` : String(key));
  if (!Array.isArray(released)) {
    return Object.entries(released).flatMap(([key, value]) => compareChild(key, value, current[key]));
  }
  const unmatched = [...current];
  return released.flatMap((element, index) => {
    const matchIndex = unmatched.findIndex((candidate) => compareChild(index, element, candidate).length === 0);
    if (matchIndex >= 0) return unmatched.splice(matchIndex, 1), [];
    const found = compareChild(index, element, current[index]);
    return found.length ? found : compareChild(index, element, undefined);
  });
}
