// A fast check for sources too large for abaplint: block nesting and the period after the last statement.
import { createPositionLookup, scanStatements } from "../abap/statements.ts";
import type { Finding } from "./finding.ts";

const BLOCK_KEYWORDS = new Set("CLASS INTERFACE METHOD FORM FUNCTION IF CASE LOOP DO WHILE TRY".split(" "));
const DECLARATION_ADDITIONS = ["DEFERRED", "LOAD", "LOCAL"];

export function checkBlocks(text: string): Omit<Finding, "object" | "part">[] {
  const createErrors = (
    message: string,
    offset: number,
  ) => [{ type: "E" as const, text: message, start: createPositionLookup(text)(offset) }];
  const openBlocks: { keyword: string; start: number }[] = [];
  for (const { words, start, complete } of scanStatements(text)) {
    if (!complete) return createErrors("The last statement is not complete (period missing).", start);
    const keyword = words[0]?.text ?? "";
    if (BLOCK_KEYWORDS.has(keyword)) {
      const isDeclarationOnly = /^(CLASS|INTERFACE)$/.test(keyword) &&
        words.some((word) => DECLARATION_ADDITIONS.includes(word.text));
      if (!isDeclarationOnly && words[1]?.text !== "=") openBlocks.push({ keyword, start });
    } else if (keyword.startsWith("END") && BLOCK_KEYWORDS.has(keyword.slice(3))) {
      const innermostBlock = openBlocks.pop();
      if (!innermostBlock) return createErrors(`Incorrect nesting: no open block for "${keyword}".`, start);
      if (innermostBlock.keyword !== keyword.slice(3)) {
        return createErrors(`Incorrect nesting: "END${innermostBlock.keyword}" expected.`, start);
      }
    }
  }
  const unclosed = openBlocks.pop();
  return unclosed ? createErrors(`Incorrect nesting: "END${unclosed.keyword}" is missing.`, unclosed.start) : [];
}
