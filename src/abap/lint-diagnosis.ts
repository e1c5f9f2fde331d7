// abaplint's grammar is incomplete, so a parse failure does not prove a syntax error. These checks identify real ones.
import { distance } from "fastest-levenshtein";
import { type Token, tokenizeSource } from "./tokens.ts";

export interface Grammar {
  /** In upper case. */
  keywords: Set<string>;
  canParse(text: string): boolean;
}

export interface Diagnosis {
  message: string;
  /** The offset of the error in the examined text. */
  offset: number;
}

/** A minimal edit. If the edited text parses, the original has the error that the edit corrects. */
interface Correction extends Diagnosis {
  text: string;
}

const MAX_CORRECTIONS = 60;
const BRACKET_PAIRS = ["()", "[]", "{}"];
const OPERATOR = /^(?:[-+*/=<>]|[<>?]=|<>|&&)$/;
const REQUIRES_OPERAND = /^(?:TYPE|LIKE|INTO|FROM|TO|AND|OR|WHERE|VALUE|IF|ELSEIF|WHILE|CASE|WHEN|AT)$/;
const LITERAL_START = /^['`|}]/;
const CLOSED_LITERAL = /^(?:'.*'|`.*`|[|}].*[|{])$/;
const CDS_COMMENT_OR_LITERAL = /\/\*[^]*?\*\/|(?:\/\/|--).*|'(?:[^'\\\n]|\\.)*'/g;

export const CDS_KEYWORDS = new Set(
  `DEFINE EXTEND ROOT VIEW ENTITY SELECT DISTINCT FROM PROJECTION ASSOCIATION COMPOSITION PARENT INNER LEFT RIGHT OUTER
  JOIN KEY WHERE GROUP HAVING UNION CASE WHEN THEN ELSE END CAST WITH PARAMETERS REDIRECTED`.split(/\s+/),
);

/** Syntax outside abaplint's grammar, with the last release that is known to reject it. */
const LATER_SYNTAX = [{ pattern: /^READ TABLE .* WHERE /, name: "READ TABLE ... WHERE", lastReleaseWithout: 758 }];

const replaceRange = (text: string, start: number, end: number, insertion: string) =>
  text.slice(0, start) + insertion + text.slice(end);

function findUnbalancedBrackets(code: string): Diagnosis | undefined {
  const pair = BRACKET_PAIRS.find(([open, close]) => code.split(open!).length !== code.split(close!).length);
  return pair ? { message: `Unbalanced brackets ${pair}`, offset: 0 } : undefined;
}

/** One character is missing, added or replaced, or two are transposed. */
function isMisspelling(word: string, keyword: string): boolean {
  const edits = Math.abs(word.length - keyword.length) > 1 ? Infinity : distance(word, keyword);
  return edits === 1 || edits === 2 && [...word].sort().join() === [...keyword].sort().join();
}

function* suggestSpellings(text: string, words: Token[], keywords: Set<string>): Generator<Correction> {
  for (const { upper, start, end } of words) {
    if (!/^[A-Z-]{3,}$/.test(upper) || keywords.has(upper)) continue;
    for (const keyword of keywords) {
      if (!isMisspelling(upper, keyword)) continue;
      const message = `Unknown keyword "${text.slice(start, end)}": expected ${keyword}`;
      yield { message, offset: start, text: replaceRange(text, start, end, keyword) };
    }
  }
}

function* suggestAbapCorrections(text: string, tokens: Token[], keywords: Set<string>): Generator<Correction> {
  const last = tokens.at(-1)!;
  if (OPERATOR.test(last.text) || REQUIRES_OPERAND.test(last.upper)) {
    const message = `Missing operand after "${last.text}"`;
    yield { message, offset: last.start, text: `${text.slice(0, last.end)} operand.` };
  }
  yield* suggestSpellings(text, tokens, keywords);
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    depth += Number(token.text === "(") - Number(token.text === ")");
    const next = tokens[index + 1];
    if (depth || next && !text.slice(token.end, next.start).includes("\n")) continue;
    const message = `Missing period after "${token.text}"`;
    yield { message, offset: token.start, text: replaceRange(text, token.end, token.end, ".") };
  }
}

function findCorrection(corrections: Iterable<Correction>, grammar: Grammar): Diagnosis | undefined {
  return [...corrections].slice(0, MAX_CORRECTIONS).find(({ text }) => grammar.canParse(text));
}

/**
 * `text` is one statement that abaplint cannot parse. `isMacro` tells whether a name can be a macro's.
 * Returns `undefined` if the statement can be valid.
 */
export function diagnoseStatement(
  text: string,
  grammar: Grammar,
  isMacro: (name: string) => boolean,
): Diagnosis | undefined {
  const tokens = tokenizeSource(text).filter((token) => token.text !== ".");
  const [first, second] = tokens;
  if (!first) return undefined;
  const literal = tokens.find((token) => LITERAL_START.test(token.text) && !CLOSED_LITERAL.test(token.text));
  if (literal) return { message: "Unterminated literal", offset: literal.start };
  const isAssignmentOrCall = /^(?:\(|[-+*/?&]*=)$/.test(second?.text ?? "");
  if (/^[\w/%-]+$/.test(first.text) && !isAssignmentOrCall && !grammar.keywords.has(first.upper)) {
    if (isMacro(first.upper)) return undefined;
    return { message: `"${first.text}" is neither an ABAP keyword nor a known macro`, offset: first.start };
  }
  const code = tokens.filter((token) => !LITERAL_START.test(token.text)).map((token) => token.text).join("");
  return findUnbalancedBrackets(code) ??
    findCorrection(suggestAbapCorrections(text, tokens, grammar.keywords), grammar);
}

/** `text` is a CDS source that abaplint cannot parse. Returns `undefined` if it can be valid. */
export function diagnoseCds(text: string, grammar: Grammar): Diagnosis | undefined {
  const code = text.replace(CDS_COMMENT_OR_LITERAL, (match) => match.replace(/./g, match[0] === "'" ? "0" : " "));
  const words = [...code.matchAll(/(?<![\w.@#/])\w+/g)].map(({ 0: word, index }) => (
    { text: word, upper: word.toUpperCase(), start: index, end: index + word.length }
  ));
  const bodyStart = code.search(/\b(?:select|projection)\b/i);
  const commas = [...code.matchAll(/(?<=[\w)])(?=[ \t]*\n\s*[\w@])/g)]
    .filter(({ index }) => index > code.indexOf("{", bodyStart))
    .map(({ index }) => ({ message: "Missing comma", offset: index, text: replaceRange(text, index, index, ",") }));
  return findUnbalancedBrackets(code) ??
    findCorrection([...suggestSpellings(text, words, grammar.keywords), ...commas], grammar);
}

export function findLaterSyntax(statement: string): { name: string; lastReleaseWithout: number } | undefined {
  const words = tokenizeSource(statement).map(({ upper }) => upper).join(" ");
  return LATER_SYNTAX.find(({ pattern }) => pattern.test(words));
}
