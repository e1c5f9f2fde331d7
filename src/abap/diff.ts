import { countLines, findLineEnd, findLineStart, sliceLines, toComparableSource } from "./text.ts";

const CONTEXT_LINES = 2;
/** Comparing slices of this size is native code, and many times faster than a loop over characters. */
const BLOCK_CHARS = 4096;
const SEARCH_LIMITS = { maxEditLength: 1000, timeout: 1000 };

/** Removes the common leading and trailing lines except for `CONTEXT_LINES`. Non-empty results end with a line feed. */
export function trimCommonLines(before: string, after: string) {
  const minLength = Math.min(before.length, after.length);
  let prefixLength = 0;
  const isBlockEqual = (beforeStart: number, afterStart: number) =>
    before.slice(beforeStart, beforeStart + BLOCK_CHARS) === after.slice(afterStart, afterStart + BLOCK_CHARS);
  while (prefixLength + BLOCK_CHARS <= minLength && isBlockEqual(prefixLength, prefixLength)) {
    prefixLength += BLOCK_CHARS;
  }
  while (prefixLength < minLength && before.charCodeAt(prefixLength) === after.charCodeAt(prefixLength)) prefixLength++;
  prefixLength = findLineStart(before, prefixLength);
  let suffixLength = 0;
  for (let length = BLOCK_CHARS; length <= minLength - prefixLength; length += BLOCK_CHARS) {
    if (!isBlockEqual(before.length - length, after.length - length)) break;
    suffixLength = length;
  }
  const isSuffixEqual = () =>
    before.charCodeAt(before.length - 1 - suffixLength) === after.charCodeAt(after.length - 1 - suffixLength);
  while (suffixLength < minLength - prefixLength && isSuffixEqual()) suffixLength++;

  for (let line = 0; line < CONTEXT_LINES; line++) prefixLength = findLineStart(before, prefixLength - 1);
  for (let line = 0; line <= CONTEXT_LINES && suffixLength > 0; line++) {
    suffixLength = Math.max(0, before.length - findLineEnd(before, before.length - suffixLength) - 1);
  }
  const sliceMiddle = (text: string) =>
    text.slice(prefixLength, text.length - suffixLength) + (text && suffixLength === 0 ? "\n" : "");
  return {
    skipped: countLines(before.slice(0, prefixLength)),
    removed: sliceMiddle(before),
    added: sliceMiddle(after),
  };
}

function formatHunkHeader(oldStart: number, oldLineCount: number, newStart: number, newLineCount: number): string {
  const formatRange = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  return `@@ -${formatRange(oldStart, oldLineCount)} +${formatRange(newStart, newLineCount)} @@`;
}

function truncateDiff(diff: string, maxChars: number, notice: string): string {
  const remainingChars = Math.max(maxChars - notice.length, 0);
  return diff.slice(0, diff.length < remainingChars ? remainingChars : findLineStart(diff, remainingChars)) + notice;
}

/** Unified hunks without a file header; empty when the two are the same source. */
export async function createDiff(before: string, after: string, maxChars = 4000): Promise<string> {
  const [oldText = "", newText = ""] = [before, after].map(toComparableSource);
  if (oldText === newText) return "";
  const { skipped, removed, added } = trimCommonLines(oldText, newText);
  const { structuredPatch } = await import("diff");
  const patch = structuredPatch("", "", removed, added, "", "", { context: CONTEXT_LINES, ...SEARCH_LIMITS });

  if (!patch) {
    const header = formatHunkHeader(skipped + 1, countLines(removed), skipped + 1, countLines(added));
    const formatSample = (sign: string, text: string) =>
      text && sliceLines(text, 1, 10).split("\n").map((line) => `${sign}${line}\n`).join("");
    const notice = "[diff cut: too many changes to compare; these are the first lines of each side]";
    return truncateDiff(`${header}\n${formatSample("-", removed)}${formatSample("+", added)}`, maxChars, notice);
  }
  const lines = patch.hunks.flatMap((hunk) => [
    formatHunkHeader(hunk.oldStart + skipped, hunk.oldLines, hunk.newStart + skipped, hunk.newLines),
    ...hunk.lines,
  ]);
  const diff = lines.join("\n");
  if (diff.length <= maxChars) return diff;
  const countBySign = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return truncateDiff(
    diff,
    maxChars,
    `[diff cut: ${countBySign("+")} lines added and ${countBySign("-")} removed in all]`,
  );
}
