import { findLineEnd } from "./text.ts";

export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  text: string;
  upper: string;
}

const LINE_FEED = 10, SPACE = 32, DOUBLE_QUOTE = 34, QUOTE = 39, STAR = 42, PERIOD = 46;
const BACKSLASH = 92, BACKTICK = 96, OPEN_BRACE = 123, BAR = 124, CLOSE_BRACE = 125;

const PUNCTUATION = new Set([...".,:()"].map((character) => character.charCodeAt(0)));

function startsComment(source: string, offset: number, code: number): boolean {
  return code === DOUBLE_QUOTE || (code === STAR && (offset === 0 || source.charCodeAt(offset - 1) === LINE_FEED));
}

// The text of a template runs from `|` or `}` to `|` or `{`, and what lies between two such segments is ordinary
// code. Treating each segment as a literal handles any nesting without a stack.
function startsLiteral(code: number): boolean {
  return code === QUOTE || code === BACKTICK || code === BAR || code === CLOSE_BRACE;
}

/** A literal ends at the end of its line at the latest, so an unterminated one does not affect later lines. */
function findLiteralEnd(source: string, start: number): number {
  const delimiter = source.charCodeAt(start);
  const inTemplate = delimiter === BAR || delimiter === CLOSE_BRACE;
  for (let offset = start + 1; offset < source.length; offset++) {
    const code = source.charCodeAt(offset);
    if (code === LINE_FEED) return offset;
    if (inTemplate) {
      if (code === BAR || code === OPEN_BRACE) return offset + 1;
      if (code === BACKSLASH && source.charCodeAt(offset + 1) !== LINE_FEED) offset++;
    } else if (code === delimiter && source.charCodeAt(++offset) !== delimiter) return offset;
  }
  return source.length;
}

/** The first offset from `offset` on that is neither white space nor comment. */
export function skipTrivia(source: string, offset: number): number {
  while (offset < source.length) {
    const code = source.charCodeAt(offset);
    if (code <= SPACE) offset++;
    else if (startsComment(source, offset, code)) offset = findLineEnd(source, offset);
    else break;
  }
  return offset;
}

/** The offset just after the next period outside literals and comments, or the text's length. Allocates nothing. */
export function findStatementEnd(source: string, offset: number): number {
  while (offset < source.length) {
    const code = source.charCodeAt(offset);
    if (code === PERIOD) return offset + 1;
    if (startsLiteral(code)) offset = findLiteralEnd(source, offset);
    else if (startsComment(source, offset, code)) offset = findLineEnd(source, offset);
    else offset++;
  }
  return source.length;
}

function findTokenEnd(source: string, start: number): number {
  const first = source.charCodeAt(start);
  if (startsLiteral(first)) return findLiteralEnd(source, start);
  if (PUNCTUATION.has(first)) return start + 1;
  let offset = start + 1;
  for (; offset < source.length; offset++) {
    const code = source.charCodeAt(offset);
    if (code <= SPACE || code === DOUBLE_QUOTE || startsLiteral(code) || PUNCTUATION.has(code)) break;
  }
  return offset;
}

/** Words (`a->b`, `if~m` and `s-f` are one each), literals and the punctuation `. , : ( )`, without comments. */
export function tokenizeSource(source: string, span: Span = { start: 0, end: source.length }): Token[] {
  const tokens: Token[] = [];
  for (let start = skipTrivia(source, span.start); start < span.end;) {
    const end = findTokenEnd(source, start);
    const text = source.slice(start, end);
    tokens.push({ text, upper: text.toUpperCase(), start, end });
    start = end < span.end ? skipTrivia(source, end) : end;
  }
  return tokens;
}

/** An upper-case name without the `!` that may escape it. */
export function getTokenName(token: Token | undefined): string {
  const name = token?.upper ?? "";
  return name.startsWith("!") ? name.slice(1) : name;
}

/** The offset at which the comment of a single line starts, or the line's length. */
export function findCommentStart(line: string): number {
  let offset = 0;
  while (offset < line.length && !startsComment(line, offset, line.charCodeAt(offset))) {
    offset = startsLiteral(line.charCodeAt(offset)) ? findLiteralEnd(line, offset) : offset + 1;
  }
  return offset;
}
