// Truncates a result to the output limit, largest string or array first. The output stays valid JSON.

import { countLines } from "../abap/text.ts";

export interface Truncation {
  /** The path in the result, such as `INCLUDES` or `RESULT[0].SOURCE_CODE`. */
  field: string;
  shown: number;
  total: number;
  unit: "items" | "lines" | "characters";
}

type Container = Record<string | number, unknown>;

interface FieldLocation {
  owner: Container;
  key: string | number;
  field: string;
  size: number;
}

/** Strings up to this length are names and messages, and are never truncated. */
const MAX_UNTRUNCATED_CHARS = 200;

const getJsonLength = (value: unknown) => JSON.stringify(value)?.length ?? 0;

function getFieldPath(owner: Container, path: string, key: string): string {
  if (Array.isArray(owner)) return `${path}[${key}]`;
  return path ? `${path}.${key}` : key;
}

/** The item count that first exceeds `maxChars`, plus one so that the array stays truncatable. `undefined` if all fit. */
export function countItemsToKeep(items: unknown[], maxChars: number): number | undefined {
  let size = 0;
  const overflowIndex = items.findIndex((item) => (size += getJsonLength(item)) > maxChars);
  return overflowIndex < 0 ? undefined : overflowIndex + 2;
}

/** An array is truncated as a whole; the search descends into it only when one item is left. */
function findLargestField(owner: Container, path: string): FieldLocation | undefined {
  let largest: FieldLocation | undefined;
  for (const [key, value] of Object.entries(owner)) {
    const field = getFieldPath(owner, path, key);
    const isTruncatable = typeof value === "string"
      ? value.length > MAX_UNTRUNCATED_CHARS
      : Array.isArray(value) && value.length > 1;
    let location: FieldLocation | undefined;
    if (isTruncatable) location = { owner, key, field, size: getJsonLength(value) };
    else if (value && typeof value === "object") location = findLargestField(value as Container, field);
    if (location && location.size > (largest?.size ?? 0)) largest = location;
  }
  return largest;
}

/** Removes `excessChars`, but at most half, so that large fields shrink evenly. Halving keeps the total time linear. */
function truncateField(
  { owner, key, field, size }: FieldLocation,
  excessChars: number,
  previous?: Truncation,
): Truncation {
  const value = owner[key] as string | unknown[];
  const targetLength = Math.min(
    value.length - 1,
    Math.max(1, Math.floor(value.length * Math.max(0.5, 1 - excessChars / size))),
  );
  if (Array.isArray(value)) {
    owner[key] = value.slice(0, targetLength);
    return { field, shown: targetLength, total: previous?.total ?? value.length, unit: "items" };
  }
  const lineEnd = value.lastIndexOf("\n", targetLength - 1);
  const isAtLineEnd = lineEnd > 0 && previous?.unit !== "characters";
  const keptText = owner[key] = value.slice(0, isAtLineEnd ? lineEnd : targetLength).replace(/[\uD800-\uDBFF]$/, "");
  const unit = isAtLineEnd || previous?.unit === "lines" ? "lines" : "characters";
  if (unit === "characters") return { field, shown: keptText.length, total: previous?.total ?? value.length, unit };
  return {
    field,
    shown: isAtLineEnd ? countLines(`${keptText}\n`) : 0,
    total: previous?.total ?? countLines(value),
    unit,
  };
}

/** Drops the items of top-level arrays that start beyond `maxChars`, so that a long array is never serialized. */
function dropOverflowItems(result: object, maxChars: number, truncations: Map<string, Truncation>): Container {
  return Object.fromEntries(
    Object.entries(result).map(([field, value]) => {
      const shown = Array.isArray(value) ? countItemsToKeep(value, maxChars) : undefined;
      if (shown === undefined || shown >= value.length) return [field, value];
      truncations.set(field, { field, shown, total: value.length, unit: "items" });
      return [field, value.slice(0, shown)];
    }),
  );
}

/** `describeTruncations` returns the value of the `_truncated` field. */
export function serializeWithinLimit(
  result: object,
  maxChars: number,
  describeTruncations: (truncations: Truncation[], truncatedResult: Container) => unknown,
): string {
  const truncations = new Map<string, Truncation>();
  let json = JSON.stringify(dropOverflowItems(result, maxChars, truncations));
  if (json.length <= maxChars) return json;
  const truncatedResult: Container = JSON.parse(json);
  while (json.length > maxChars) {
    const location = findLargestField(truncatedResult, "");
    if (!location) return serializeStatusFields(truncatedResult, maxChars, [...truncations.values()]);
    truncations.set(location.field, truncateField(location, json.length - maxChars, truncations.get(location.field)));
    const _truncated = describeTruncations([...truncations.values()], truncatedResult);
    json = JSON.stringify({ ...truncatedResult, _truncated });
  }
  return json;
}

/** The fallback if truncation is not enough. Keeps the status: the first short fields, also of a leading nested object. */
function serializeStatusFields(result: Container, maxChars: number, truncations: Truncation[]): string {
  const _truncated = "Nothing more fits ABAP_MCP_MAX_OUTPUT_CHARS";
  let remainingChars = maxChars - getJsonLength({ _truncated });
  const pickShortFields = (fields: Container, path: string): Container => {
    const keptEntries = Object.entries(fields).flatMap(([key, value], index) => {
      // A truncated field is omitted: without its `_truncated` entry it would look complete.
      const isTruncated = truncations.some(({ field }) => field.startsWith(path + key));
      if (index === 0 && !path && value?.constructor === Object && (remainingChars -= getJsonLength([key, {}])) >= 0) {
        return [[key, pickShortFields(value as Container, `${key}.`)]];
      }
      return !isTruncated && getJsonLength(value) <= 80 && (remainingChars -= getJsonLength([key, value])) >= 0
        ? [[key, value]]
        : [];
    });
    return Object.fromEntries(keptEntries);
  };
  return JSON.stringify({ ...pickShortFields(result, ""), _truncated });
}
