// Splits each line of a source into its code and its comment.
import { COMMENT_OR_LITERAL } from "./ddl-text.ts";
import { findCommentStart } from "./tokens.ts";

/** `json` is a definition. Its string values count as comments, as only they can contain free text. */
export type SourceSyntax = "abap" | "ddl" | "xml" | "json";

export interface SourceLine {
  /** Starts at 1. */
  lineNumber: number;
  code: string;
  /** Without comment delimiters. */
  comment: string;
}

type SplitLine = [code: string, comment: string];

function splitAbapLine(line: string): SplitLine {
  // Comments in the syntax of other languages are syntax errors, which `skipSyntaxCheck` would let through.
  if (/^\s*(\/\/|\/\*|\.{3}|…)/.test(line)) return ["", line];
  const start = findCommentStart(line);
  return [line.slice(0, start), line.slice(start + 1)];
}

const MULTILINE_COMMENTS = {
  ddl: { pattern: COMMENT_OR_LITERAL, delimiters: /^(\/\/|--|\/\*)|\*\/$/g },
  xml: { pattern: /<!--[^]*?(?:-->|$)/g, delimiters: /^<!--|-->$/g },
};

function splitDelimitedLines(source: string, syntax: keyof typeof MULTILINE_COMMENTS): SplitLine[] {
  const { pattern, delimiters } = MULTILINE_COMMENTS[syntax];
  // NUL toggles between code and comment; no argument can contain it.
  const marked = source.replaceAll("\0", "").replace(
    pattern,
    (text) => text.startsWith("'") ? text : `\0${text.replace(delimiters, "").replaceAll("\n", "\0\n\0")}\0`,
  );
  return marked.split("\n").map((line) => {
    const segments = line.split("\0");
    const joinSegments = (parity: number) => segments.filter((_, index) => index % 2 === parity).join(" ");
    return [joinSegments(0), joinSegments(1)];
  });
}

function splitJsonLine(line: string): SplitLine {
  const lastValue = [...line.matchAll(/"((?:[^"\\]|\\.)*)"(\s*:)?/g)].findLast(([, , colon]) => !colon);
  return [line.replace(/,$/, ""), lastValue?.[1] ?? ""];
}

export function splitSourceLines(source: string, syntax: SourceSyntax): SourceLine[] {
  const lines = syntax === "ddl" || syntax === "xml"
    ? splitDelimitedLines(source, syntax)
    : source.split("\n").map(syntax === "abap" ? splitAbapLine : splitJsonLine);
  return lines.map(([code, comment], index) => ({ lineNumber: index + 1, code: code.trim(), comment: comment.trim() }));
}
