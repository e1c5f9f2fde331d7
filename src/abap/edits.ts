import { Failure } from "../base/failure.ts";
import { limits } from "../base/limits.ts";
import { connectionMessages } from "../messages/connection.ts";
import { inputMessages } from "../messages/inputs.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import { sourceMessages } from "../messages/source.ts";
import { findSimilarLines } from "./similarity.ts";
import { findRoutineInStructure } from "./outline.ts";
import { createStructureParser } from "./structure.ts";
import {
  createLineFinder,
  findLineEnd,
  findLineStart,
  formatNumberedPage,
  isSpaceOrTab,
  normalizeLineEndings,
  skipSpacesBackward,
  trimLineEnds,
} from "./text.ts";
import type { Span } from "./tokens.ts";

export interface Edit {
  oldString: string;
  newString: string;
  replaceAll?: boolean;
}

const MAX_MATCHES_SHOWN = 10;
const MAX_NEAREST_CHARS = 3000;

/** Maps ascending offsets in `stripped`, which has no trailing whitespace, to offsets in `original`. */
function createOffsetMapper(stripped: string, original: string): (offset: number) => number {
  let strippedEnd = findLineEnd(stripped, 0);
  let shift = 0;
  return (offset) => {
    while (offset > strippedEnd) {
      shift = findLineEnd(original, strippedEnd + shift) - strippedEnd;
      strippedEnd = findLineEnd(stripped, strippedEnd + 1);
    }
    return offset + shift;
  };
}

function skipSpaces(text: string, offset: number): number {
  while (isSpaceOrTab(text, offset)) offset++;
  return offset;
}

/**
 * A range of whole lines that contains every match. Small if the longest line of `searchText` is unique.
 */
function findSearchWindow(text: string, searchText: string): Span {
  const lines = searchText.split("\n");
  const longest = lines.reduce((a, b) => b.length > a.length ? b : a);
  const first = text.indexOf(longest);
  if (first < 0) return { start: 0, end: 0 };
  let start = findLineStart(text, first);
  let end = text.includes(longest, first + 1) ? text.length : findLineEnd(text, first);
  for (const _ of lines) [start, end] = [findLineStart(text, start - 1), findLineEnd(text, end + 1)];
  return { start, end };
}

/** The occurrences of `fragment`, ignoring trailing whitespace. Stops after `maxMatches` + 1 matches. */
function findMatches(source: string, fragment: string, maxMatches = MAX_MATCHES_SHOWN): Span[] {
  const searchText = trimLineEnds(fragment);
  const range = findSearchWindow(source, searchText);
  const text = source.slice(range.start, range.end);
  const stripped = trimLineEnds(text);
  // Trailing spaces of `fragment` must match exactly if the match ends in the middle of a line.
  const tail = fragment.slice(skipSpacesBackward(fragment, fragment.length));
  const [mapStartOffset, mapEndOffset] = [createOffsetMapper(stripped, text), createOffsetMapper(stripped, text)];
  const matches: Span[] = [];
  for (
    let matchOffset = stripped.indexOf(searchText);
    matchOffset >= 0;
    matchOffset = stripped.indexOf(searchText, matchOffset + 1)
  ) {
    const start = mapStartOffset(matchOffset);
    let end = mapEndOffset(matchOffset + searchText.length);
    if (text.startsWith(tail, end)) end += tail.length;
    else if ((stripped[matchOffset + searchText.length] ?? "\n") === "\n") end = findLineEnd(text, end);
    else continue;
    const from = fragment.startsWith("\n") ? skipSpaces(text, start) : start;
    if (matches.push({ start: range.start + from, end: range.start + end }) > maxMatches) break;
  }
  return matches;
}

/** An empty `oldString` counts as contained, so that `applyEdits` reports it. */
export function containsFragment(source: string, oldString: string): boolean {
  return !oldString.trim() || findMatches(source, normalizeLineEndings(oldString), 0).length > 0;
}

/** Skips a match that overlaps the previous one. */
function replaceMatches(text: string, matches: Span[], replacement: string): string {
  const segments: string[] = [];
  let offset = 0;
  for (const { start, end } of matches) {
    if (start < offset) continue;
    segments.push(text.slice(offset, start));
    offset = end;
  }
  segments.push(text.slice(offset));
  if (segments.length * replacement.length > 2 * limits.sourceChars) {
    const message = `Replacing ${segments.length - 1} matches exceeds the limit of ${limits.sourceChars} characters`;
    throw new Failure("limit", message, { next: connectionMessages.reduceRequestSize });
  }
  return segments.join(replacement);
}

/** The span of a routine, including its indentation and the rest of its last line unless another statement follows. */
function expandToLines(source: string, { start, end }: Span): Span {
  const endsLine = /^[ \t]*(?:"|$)/.test(source.slice(end, findLineEnd(source, end)));
  return {
    start: skipSpacesBackward(source, start),
    end: endsLine ? Math.min(findLineEnd(source, end) + 1, source.length) : end,
  };
}

function describeMatches(source: string, matches: Span[], shift = 0) {
  const getLineNumber = createLineFinder(source);
  return matches.slice(0, MAX_MATCHES_SHOWN).map((match) => {
    const start = match.start + shift;
    const text = source.slice(findLineStart(source, start), findLineEnd(source, start));
    return { line: getLineNumber(start), text: text.trim().slice(0, 255) };
  });
}

interface Mismatch {
  reason: string;
  next: LocalizedText;
  details?: Record<string, unknown>;
}

function explainMismatch(source: string, scope: Span, fragment: string, matches: Span[]): Mismatch {
  if (matches.length > 0) {
    const count = matches.length > MAX_MATCHES_SHOWN ? `more than ${MAX_MATCHES_SHOWN}` : matches.length;
    const details = { matches: describeMatches(source, matches, scope.start) };
    return { reason: `matches ${count} times`, next: sourceMessages.extendOldString, details };
  }
  if (/^ *\d+\t|\n *\d+\t/.test(fragment)) {
    return { reason: "contains the line numbers of a read", next: sourceMessages.removeLineNumbers };
  }
  const outsideMatches = findMatches(source, fragment);
  if (outsideMatches.length > 0) {
    const details = { matches: describeMatches(source, outsideMatches) };
    return { reason: "occurs only outside that routine", next: sourceMessages.omitMethod, details };
  }
  if (fragment.includes("\\n") && findMatches(source, fragment.replace(/(\\r)?\\n/g, "\n")).length > 0) {
    return { reason: "has the two characters \\n instead of a line break", next: inputMessages.sendRealLineBreaks };
  }
  const range = findSimilarLines(source.slice(scope.start, scope.end), fragment);
  const lineOffset = createLineFinder(source)(scope.start) - 1;
  const page = range &&
    formatNumberedPage(source, lineOffset + range.from - 1, lineOffset + range.to + 1, MAX_NEAREST_CHARS);
  const details = page && { nearest: page.text.slice(0, MAX_NEAREST_CHARS) };
  return { reason: "was not found", next: sourceMessages.copyOldString, details };
}

/**
 * Applies the edits in order, each to the result of those before it. Each must match once, unless it has `replaceAll`.
 * `position` numbers them in errors, if they are a part of a longer list.
 */
export function applyEdits(
  source: string,
  edits: readonly Edit[],
  method?: string,
  { position = { index: 0, count: edits.length }, parseStructure = createStructureParser() } = {},
): string {
  if (edits.length > limits.edits) {
    throw new Failure("limit", `Cannot apply ${edits.length} edits in one call: the limit is ${limits.edits}`, {
      next: connectionMessages.reduceRequestSize,
    });
  }
  const scope = method
    ? expandToLines(source, findRoutineInStructure(parseStructure(source), method))
    : { start: 0, end: source.length };
  const [head, tail] = [source.slice(0, scope.start), source.slice(scope.end)];
  let text = source.slice(scope.start, scope.end);
  for (const [offset, edit] of edits.entries()) {
    const index = position.index + offset;
    const createEditFailure = ({ reason, next, details }: Mismatch) => {
      const methodSuffix = method ? ` in ${method.toUpperCase()}` : "";
      const lineNumberNote = index > 0 && details ? "; line numbers count the edits before it" : "";
      const message = `Cannot apply edit ${
        index + 1
      } of ${position.count}${methodSuffix}: oldString ${reason}${lineNumberNote}`;
      return new Failure("input", message, { next, details: { edit: index + 1, ...details } });
    };
    const fragment = normalizeLineEndings(edit.oldString);
    if (skipSpacesBackward(fragment, fragment.length) === 0) {
      throw createEditFailure({ reason: "is empty", next: sourceMessages.provideOldString });
    }
    const matches = findMatches(text, fragment, edit.replaceAll ? Infinity : undefined);
    if (matches.length === 0 || matches.length > 1 && !edit.replaceAll) {
      const current = { start: head.length, end: head.length + text.length };
      throw createEditFailure(explainMismatch(head + text + tail, current, fragment, matches));
    }
    text = replaceMatches(text, matches, normalizeLineEndings(edit.newString));
  }
  return head + text + tail;
}
