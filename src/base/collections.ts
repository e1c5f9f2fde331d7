/** Deduplicates by key: keeps the last item, at the index of the first. */
export function uniqueBy<T>(items: T[], getKey: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [getKey(item), item])).values()];
}

export function splitIntoBatches<T>(items: T[], size: number): T[][] {
  return [...Map.groupBy(items, (_, index) => Math.floor(index / size)).values()];
}

/** The first `maxNames` of `names`, and the number of the others. */
export function formatNameList(names: string[], maxNames: number): string {
  return names.slice(0, maxNames).join(", ") + (names.length > maxNames ? ` +${names.length - maxNames}` : "");
}

/** Like `formatNameList` for the distinct `names`, worded for a sentence. */
export function summarizeNames(names: string[], maxNames = 3, separator = ", "): string {
  const distinctNames = [...new Set(names)];
  const omittedCount = distinctNames.length - maxNames;
  return distinctNames.slice(0, maxNames).join(separator) + (omittedCount > 0 ? ` and ${omittedCount} more` : "");
}

/** For result fields that are omitted when empty. */
export const omitIfEmpty = <T>(items: T[]): T[] | undefined => items.length ? items : undefined;

/** Ascending order by UTF-16 code units, independent of the locale. */
export const compareStrings = (a: string, b: string): number => a < b ? -1 : Number(a > b);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
