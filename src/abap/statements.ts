import { findStatementEnd, skipTrivia, type Span, type Token, tokenizeSource } from "./tokens.ts";

/** One statement, a chain's prefix included, without pragmas and its terminator. */
export interface Statement extends Span {
  tokens: Token[];
}

/** Returns a predicate that tests whether one of `keywords` starts at an offset, without tokenizing. */
export function createKeywordMatcher(...keywords: string[]): (source: string, offset: number) => boolean {
  const pattern = new RegExp(`(?:${keywords.join("|")})(?![^\\s.:"])`, "iy");
  return (source, offset) => {
    pattern.lastIndex = offset;
    return pattern.test(source);
  };
}

const mayOpenNonAbapBody = createKeywordMatcher("DEFINE", "EXEC", "METHOD");
const NON_ABAP_KEYWORD = /DEFINE|EXEC|DATABASE/i;
const endsMacro = createKeywordMatcher("END-OF-DEFINITION");

/** Database code has comments and quotes of its own; the first capture is a word outside them. */
const NATIVE_TOKEN = /--.*|^\*.*|\/\*[^]*?(?:\*\/|(?![^]))|'[^'\n]*'?|"[^"\n]*"?|([\w:.]+)/gm;

function findNativeCodeEnd(source: string, offset: number, endKeyword: string): number {
  NATIVE_TOKEN.lastIndex = offset;
  for (let match; (match = NATIVE_TOKEN.exec(source));) {
    if (match[1]?.split(".", 1)[0]?.toUpperCase() === endKeyword) return match.index;
  }
  return source.length;
}

function findMacroEnd(source: string, offset: number): number {
  let start = skipTrivia(source, offset);
  while (start < source.length && !endsMacro(source, start)) {
    start = skipTrivia(source, findStatementEnd(source, start));
  }
  return start;
}

/** Returns `end`, or the end of the body if the statement opens a macro, native SQL or an AMDP method. */
function skipNonAbapBody(source: string, start: number, end: number): number {
  if (!mayOpenNonAbapBody(source, start) || !NON_ABAP_KEYWORD.test(source.slice(start, end))) return end;
  const words = parseStatements(source, start, end)[0]?.tokens.map((token) => token.upper) ?? [];
  if (words[0] === "DEFINE" && words.length === 2) return findMacroEnd(source, end);
  if (words[0] === "EXEC" && words[1] === "SQL") return findNativeCodeEnd(source, end, "ENDEXEC");
  if (words[0] === "METHOD" && words[2] === "BY" && words[3] === "DATABASE") {
    return findNativeCodeEnd(source, end, "ENDMETHOD");
  }
  return end;
}

/**
 * Visits each statement or statement chain, from its first token to its period, in one pass. It passes offsets only,
 * so `visit` tokenizes (`parseStatements`) only where necessary.
 */
export function scanStatementSpans(source: string, visit: (start: number, end: number) => void): void {
  for (let start = skipTrivia(source, 0); start < source.length;) {
    const end = findStatementEnd(source, start);
    visit(start, end);
    start = skipTrivia(source, skipNonAbapBody(source, start, end));
  }
}

// Valid prefixes have a few tokens. The limit prevents quadratic cost on a malformed chain.
const MAX_CHAIN_PREFIX = 200;

/** Parses one span of `scanStatementSpans`. A chain yields several statements. */
export function parseStatements(source: string, start: number, end: number): Statement[] {
  const statements: Statement[] = [];
  let prefix: Token[] | undefined;
  let part: Token[] = [];
  let depth = 0;
  const endStatement = (partEnd: number) => {
    const partStart = statements.length === 0 ? start : part[0]?.start;
    if (partStart !== undefined) {
      statements.push({ tokens: prefix?.concat(part) ?? part, start: partStart, end: partEnd });
    }
    part = [];
  };
  for (const token of tokenizeSource(source, { start, end })) {
    if (token.text === "(") depth++;
    if (token.text === ")") depth--;
    if (token.text === ":") prefix ??= part.splice(0).slice(0, MAX_CHAIN_PREFIX);
    else if (token.text === "," && prefix && depth <= 0) endStatement(token.end);
    else if (token.text !== "." && !token.text.startsWith("##")) part.push(token);
  }
  endStatement(end);
  return statements;
}
