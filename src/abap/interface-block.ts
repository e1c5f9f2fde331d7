import { Failure } from "../base/failure.ts";
import { sourceMessages } from "../messages/source.ts";
import { type FunctionParameter, type FunctionSignature, parseSignature, SECTIONS } from "./function-signature.ts";
import { createLineFinder } from "./text.ts";
import { tokenizeSource } from "./tokens.ts";

const SECTION = `(?:${SECTIONS.join("|")})`;
const SEPARATOR_LINE = /^\*" *[-=_]{3,}\s*$/;
const STARTS_SECTION = new RegExp(String.raw`^(?:\*")+\s*${SECTION}\s*$`, "i");
const DECLARATION = new RegExp(
  String.raw`^(?:\*")+\s*(?:(?:${SECTION}\s+)?(?:VALUE|REFERENCE)\(|${SECTION}\s+\S+\s+(?:TYPE|LIKE|STRUCTURE)\s|` +
    String.raw`(?:EXCEPTIONS|RAISING)\s+\S+\s*$)`,
  "i",
);

const hasBlockPrefix = (line: string) => line.startsWith('*"');
const isDeclaration = (line: string) => STARTS_SECTION.test(line) || DECLARATION.test(line);
/** Headings are in the logon language, so they are recognized by their prefix only. */
export const isHeading = (line: string) => line.startsWith('*"*"') && !isDeclaration(line);
const isSeparatorOrEmpty = (line: string) => SEPARATOR_LINE.test(line) || line.trim() === '*"';

/** The indexes of the block's lines. Other comments and empty lines may occur between them. */
function findBlockLineIndexes(lines: string[]): number[] {
  const first = lines.findIndex((line) => isHeading(line) || isDeclaration(line));
  if (first < 0) return [];
  let startIndex = first;
  const isPreamble = (line = "") => isSeparatorOrEmpty(line) || (hasBlockPrefix(line) && /[:：]$/.test(line.trimEnd()));
  while (isPreamble(lines[startIndex - 1])) startIndex--;

  const lastSeparatorIndex = lines.findLastIndex((line) => SEPARATOR_LINE.test(line));
  const block: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (index < startIndex || !hasBlockPrefix(line)) continue;
    const previous = block.at(-1) ?? index;
    const isClosed = SEPARATOR_LINE.test(lines[previous] ?? "") || (index > previous + 1 && index > lastSeparatorIndex);
    if (index > first && isClosed && !isDeclaration(line)) break;
    block.push(index);
  }
  return block;
}

const BLOCK_WIDTH = 72;

function formatEntry(entry: FunctionParameter | string, isTable: boolean): string {
  if (typeof entry === "string") return `*"      ${entry}`;
  const { name, byValue, typing, type, optional } = entry;
  const keyword = isTable && typing === "LIKE" ? "STRUCTURE" : typing;
  const words = [
    ...keyword ? [keyword, keyword === "TYPE REF TO" ? type! : ` ${type}`] : [],
    ...entry.default === undefined ? optional ? ["OPTIONAL"] : [] : ["DEFAULT", entry.default],
  ];
  const lines = [isTable ? `*"      ${name}` : `*"     ${byValue ? "VALUE" : "REFERENCE"}(${name})`];
  for (const word of words) {
    if (lines.at(-1)!.length + 1 + word.length < BLOCK_WIDTH) lines[lines.length - 1] += ` ${word}`;
    else lines.push(`*"       ${word}`);
  }
  return lines.join("\n");
}

/** The block as SE37 generates it in English. */
export function formatInterfaceBlock(signature: FunctionSignature): string {
  const separator = '*"'.padEnd(BLOCK_WIDTH, "-");
  const lines = (["importing", "exporting", "tables", "changing", "exceptions", "raising"] as const).flatMap(
    (section) => {
      const entries = signature[section].map((entry) => formatEntry(entry, section === "tables"));
      return entries.length ? [`*"  ${section.toUpperCase()}`, ...entries] : [];
    },
  );
  return [separator, '*"*"Local Interface:', ...lines, separator].join("\n");
}

/** Extracts SE37's `*"` block from `comments`, the text between the FUNCTION statement and the first code line. */
export function extractInterfaceBlock(comments: string): { signature: FunctionSignature; rest: string } | undefined {
  const lines = comments.split("\n");
  const block = findBlockLineIndexes(lines);
  if (block.length === 0) return undefined;
  const firstIndex = lines.findIndex((line) => isHeading(line) || isDeclaration(line));
  const blockLines = block.filter((index) => index >= firstIndex).map((index) => lines[index] ?? "");
  const headingCount = blockLines.findIndex((line) => !isHeading(line) && !isSeparatorOrEmpty(line));
  const declarations = headingCount < 0
    ? []
    : blockLines.slice(headingCount).filter((line) => !SEPARATOR_LINE.test(line));
  const text = declarations.map((line) => line.replace(/^(?:\*")+/, " ")).join("\n");

  const createError = (offset: number) => {
    const line = declarations[createLineFinder(text)(offset) - 1]?.slice(0, 255);
    return new Failure("input", `Cannot convert the interface block: cannot parse the line: ${line}`, {
      next: sourceMessages.fixInterfaceBlock,
    });
  };
  const blockIndexes = new Set(block);
  return {
    signature: parseSignature(text, tokenizeSource(text), { onePerLine: true, createError }),
    rest: lines.filter((_, index) => !blockIndexes.has(index)).join("\n"),
  };
}
