import { createHash } from "node:crypto";

export function normalizeSource(raw: string): string {
  return normalizeLineEndings(raw.startsWith("\uFEFF") ? raw.slice(1) : raw);
}

export function normalizeLineEndings(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

export function isSpaceOrTab(text: string, offset: number): boolean {
  const code = text.charCodeAt(offset);
  return code === 32 || code === 9;
}

/** The start offset of the spaces and tabs that end at `offset`. */
export function skipSpacesBackward(text: string, offset: number): number {
  while (isSpaceOrTab(text, offset - 1)) offset--;
  return offset;
}

/** The offset of the line feed that ends the line at `offset`, or the text's length. */
export function findLineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

export function findLineStart(text: string, offset: number): number {
  return offset <= 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset at which a line begins; the text's length when there is no such line. */
function findLineOffset(text: string, line: number): number {
  let offset = 0;
  for (let current = 1; current < line && offset < text.length; current++) offset = findLineEnd(text, offset) + 1;
  return Math.min(offset, text.length);
}

/** Maps offsets to line numbers. It resumes at the previous result, so ascending offsets cost one pass in total. */
export function createLineFinder(text: string): (offset: number) => number {
  let line = 1;
  let start = 0;
  let end = findLineEnd(text, 0);
  return (offset) => {
    for (; offset > end && end < text.length; line++) end = findLineEnd(text, start = end + 1);
    for (; offset < start; line--) start = findLineStart(text, end = start - 1);
    return line;
  };
}

// A regular expression would take quadratic time on a long sequence of spaces inside a line.
export function trimLineEnds(text: string): string {
  const segments: string[] = [];
  let segmentStart = 0;
  for (let start = 0; start < text.length;) {
    const end = findLineEnd(text, start);
    if (isSpaceOrTab(text, end - 1)) {
      segments.push(text.slice(segmentStart, skipSpacesBackward(text, end)));
      segmentStart = end;
    }
    start = end + 1;
  }
  return segmentStart === 0 ? text : segments.join("") + text.slice(segmentStart);
}

/** Removes what SAP does not preserve: the line ending style, trailing whitespace and trailing newlines. */
export function toComparableSource(source: string): string {
  const text = trimLineEnds(normalizeLineEndings(source));
  let end = text.length;
  while (text.charCodeAt(end - 1) === 10) end--;
  return text.slice(0, end);
}

export function isSameSource(a: string, b: string): boolean {
  return a === b || toComparableSource(a) === toComparableSource(b);
}

export function computeRevision(text: string): string {
  return createHash("sha256").update(toComparableSource(text)).digest("hex").slice(0, 12);
}

/** Compares ignoring whitespace and letter case, except inside literals. */
export function hasSameTokens(a: string, b: string): boolean {
  if (isSameSource(a, b)) return true;
  const token = /('[^'\n]*'|`[^`\n]*`|\|[^|\n]*\|)|\w+|\S/g;
  const others = b.matchAll(token);
  for (const [text, literal] of a.matchAll(token)) {
    const other = others.next().value?.[0];
    if (text !== other && (literal || text.toUpperCase() !== other?.toUpperCase())) return false;
  }
  return others.next().done === true;
}

/** A final newline ends the last line and starts no other; the empty text has no lines. */
export function countLines(text: string): number {
  return text === "" ? 0 : createLineFinder(text)(text.length - 1);
}

/** Lines `from` to `to`, inclusive, without a final newline. */
export function sliceLines(text: string, from: number, to: number): string {
  const rest = text.slice(findLineOffset(text, from));
  const lines = rest.slice(0, findLineOffset(rest, to - Math.max(from, 1) + 2));
  return lines.endsWith("\n") ? lines.slice(0, -1) : lines;
}

export interface Page {
  text: string;
  from: number;
  /** The last line shown; `from - 1` when the range holds no line. */
  to: number;
}

export function formatNumberedPage(text: string, from: number, to: number, maxChars: number): Page {
  const first = Math.max(from, 1);
  const lines: string[] = [];
  let size = -1;
  for (let start = findLineOffset(text, first); start < text.length && first + lines.length <= to;) {
    const end = findLineEnd(text, start);
    const line = `${first + lines.length}\t${text.slice(start, end)}`;
    size += line.length + 1;
    if (size > maxChars && lines.length > 0) break;
    lines.push(line);
    start = end + 1;
  }
  return { text: lines.join("\n"), from: first, to: first + lines.length - 1 };
}

export function findOverlongLine(text: string, maxLength: number): number | undefined {
  for (let start = 0, line = 1; start < text.length; line++) {
    const end = findLineEnd(text, start);
    if (end - start > maxLength) return line;
    start = end + 1;
  }
  return undefined;
}

/** True for an include that is empty, or contains only the comments that SAP generates into a new class. */
export function hasNoCode(text: string): boolean {
  for (let start = 0; start < text.length;) {
    const end = findLineEnd(text, start);
    if (!text.startsWith('*"*', start) && text.slice(start, end).trim() !== "") return false;
    start = end + 1;
  }
  return true;
}

/** Includes tabs and all Unicode line separators. */
export function hasControlCharacter(text: string): boolean {
  return /[\p{Cc}\u2028\u2029]/u.test(text);
}
