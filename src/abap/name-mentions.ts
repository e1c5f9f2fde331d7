// Where a name occurs in a source: in code, in literals, and possibly in dynamic calls. It resolves no scopes.
import { createLineFinder, findLineEnd, findLineStart } from "./text.ts";
import { type Token, tokenizeSource } from "./tokens.ts";

export interface CodeMention {
  offset: number;
  /** Follows a selector such as `->` or `~`, so that no local name can hide it. */
  isQualified: boolean;
}

export interface UncheckedMention {
  kind: "literal" | "dynamicCall";
  line: number;
  text: string;
}

const isLiteral = ({ text }: Token) => /^['`|}]/.test(text);

/** Does not match the field symbol `<name>`, or the name within a namespace. */
const createNamePattern = (name: string) => new RegExp(`(?<![\\w/<])${RegExp.escape(name)}(?![\\w/>])`, "gi");

/** The occurrences of `name` outside comments and literals. */
export function findCodeMentions(source: string, name: string): CodeMention[] {
  const pattern = createNamePattern(name);
  return tokenizeSource(source).filter((token) => !isLiteral(token)).flatMap(({ text, start }) =>
    [...text.matchAll(pattern)].map(({ index }) => ({
      offset: start + index,
      isQualified: /[>~-]/.test(text[index - 1] ?? ""),
    }))
  );
}

/** Whether `tokens[index]` is in a CALL METHOD or CREATE OBJECT whose method or class is determined at run time. */
function isInDynamicCall(tokens: Token[], index: number): boolean {
  let start = index;
  while (start > 0 && tokens[start - 1]!.text !== ".") start--;
  const statement = tokens.slice(start, index).map(({ upper }) => upper).join(" ");
  return /^(?:CALL METHOD (?:\S*[-=]> )?|CREATE OBJECT \S+ TYPE )\(/.test(statement);
}

function classifyToken(tokens: Token[], index: number, pattern: RegExp): UncheckedMention["kind"] | undefined {
  const token = tokens[index]!;
  const [beforePrevious, previous, next, afterNext] = [-2, -1, 1, 2].map((distance) => tokens[index + distance]?.upper);
  const hasName = token.text.search(pattern) >= 0;
  // In `(class)=>name`, only the class is dynamic.
  const staticName = previous === "(" && next === ")" && /^=>./.test(afterNext ?? "") ? afterNext : undefined;
  if (staticName) return staticName.search(pattern) >= 0 ? "dynamicCall" : undefined;
  const isDynamicName = previous === "(" && /(?:[-=]>|^PERFORM|^METHOD)$/.test(beforePrevious ?? "");
  if (isLiteral(token)) return hasName ? isDynamicName ? "dynamicCall" : "literal" : undefined;
  // The parameter names of a dynamic call are resolved at run time.
  if (hasName && next === "=" && isInDynamicCall(tokens, index)) return "dynamicCall";
  // An external PERFORM is resolved at run time.
  const isExternalPerform = previous === "PERFORM" && (next === "(" || next === "IN" && afterNext === "PROGRAM");
  return isDynamicName || hasName && isExternalPerform ? "dynamicCall" : undefined;
}

/** The lines that may refer to `name` although no syntax check sees it. A call through a variable may call anything. */
export function findUncheckedMentions(source: string, name: string): UncheckedMention[] {
  const pattern = createNamePattern(name);
  const getLineNumber = createLineFinder(source);
  const mentionsByLine = new Map<number, UncheckedMention>();
  tokenizeSource(source).forEach(({ start }, index, tokens) => {
    const kind = classifyToken(tokens, index, pattern);
    if (!kind) return;
    const line = getLineNumber(start);
    const text = source.slice(findLineStart(source, start), findLineEnd(source, start)).trim();
    if (kind === "dynamicCall" || !mentionsByLine.has(line)) mentionsByLine.set(line, { kind, line, text });
  });
  return [...mentionsByLine.values()];
}
