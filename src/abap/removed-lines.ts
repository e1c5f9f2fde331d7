// Which lines of one text are missing from another. Blank lines, indentation and letter case are ignored.
import { trimCommonLines } from "./diff.ts";

/** Inclusive line numbers, starting at 1. */
export type LineRange = [from: number, to: number];

const DIFF_LIMITS = { maxEditLength: 2000, timeout: 1000 };

export const normalizeLine = (line: string): string => line.replace(/\s+/g, "").toUpperCase();

/** Multiset difference: each key in `keys` cancels one item with that key. */
export function subtractByKey<T>(items: T[], keys: string[], getKey: (item: T) => string): T[] {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = getKey(item);
    const count = counts.get(key);
    if (count) counts.set(key, count - 1);
    return !count;
  });
}

const listNormalizedLines = (text: string): string[] => text.split("\n").map(normalizeLine).filter(Boolean);

/** The net number of non-blank lines by which `after` is shorter than `before`; 0 if it is not shorter. */
export function countRemovedLines(before: string, after: string): number {
  const countNonEmptyLines = (text: string) => text.split("\n").filter((line) => line.trim()).length;
  const { removed, added } = trimCommonLines(before, after);
  return Math.max(0, countNonEmptyLines(removed) - countNonEmptyLines(added));
}

/** `removed` starts at `oldStart` in the old lines. It is replaced by the new lines from `start` to `end`, exclusive. */
interface Hunk {
  oldStart: number;
  removed: string[];
  start: number;
  end: number;
}

/** Texts that differ beyond `DIFF_LIMITS` give one hunk with all lines. */
export async function listHunks(before: string[], after: string[]): Promise<Hunk[]> {
  const { diffArrays } = await import("diff");
  const changes = diffArrays(before, after, DIFF_LIMITS);
  if (!changes) return [{ oldStart: 0, removed: before, start: 0, end: after.length }];
  const hunks: Hunk[] = [{ oldStart: 0, removed: [], start: 0, end: 0 }];
  for (const { added, removed, value } of changes) {
    const hunk = hunks.at(-1)!;
    const start = hunk.end + value.length;
    if (added) hunk.end = start;
    else if (removed) hunk.removed = value;
    else hunks.push({ oldStart: hunk.oldStart + hunk.removed.length + value.length, removed: [], start, end: start });
  }
  return hunks;
}

/**
 * Describes the lines of `before` outside `ranges` that `after` drops. A line that is modified in place is not dropped
 * if `after` reproduces most of the other lines outside `ranges`, which shows that its author has the text.
 */
export async function findRemovedLinesOutside(ranges: LineRange[], before: string, after: string) {
  const oldLines = before.split("\n").map((line, index) => ({ key: normalizeLine(line), lineNumber: index + 1 }))
    .filter(({ key }) => key);
  const isOutside = ({ lineNumber }: { lineNumber: number }) =>
    !ranges.some(([from, to]) => from <= lineNumber && lineNumber <= to);
  const outside = oldLines.filter(isOutside);
  const keys = listNormalizedLines(after);
  // A subsequence test comes first, as a diff may attribute the removal of a repeated line to the wrong occurrence.
  let matchCount = 0;
  for (const key of keys) if (key === outside[matchCount]?.key) matchCount++;
  if (matchCount === outside.length) return undefined;
  const missingCount = subtractByKey(outside, keys, ({ key }) => key).length;
  const hunks = await listHunks(oldLines.map(({ key }) => key), keys);
  const dropped = hunks.flatMap(({ oldStart, removed, start, end }) => {
    const lines = oldLines.slice(oldStart, oldStart + removed.length).filter(isOutside);
    const isModification = missingCount * 2 < outside.length && removed.length <= end - start;
    return isModification ? [] : lines;
  });
  if (dropped.length === 0) return undefined;
  return { firstLine: outside[matchCount]!.lineNumber, lineCount: Math.max(1, missingCount) };
}
