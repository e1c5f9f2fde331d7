// A page of numbered source lines, with the arguments for the next page.
import { findRoutineInStructure } from "../../abap/outline.ts";
import { createStructureParser } from "../../abap/structure.ts";
import { countLines, formatNumberedPage } from "../../abap/text.ts";
import { Failure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";

export interface SourceRange {
  method?: string;
  startLine?: number;
  endLine?: number;
}

const DEFAULT_PAGE_CHARS = 50_000;

/** `maxChars` is the output limit minus the size of the header. */
export function buildSourcePage(
  source: string,
  { method, startLine, endLine }: SourceRange,
  maxChars: number,
  parseStructure = createStructureParser(),
) {
  const totalLines = countLines(source);
  const routine = method ? findRoutineInStructure(parseStructure(source), method) : undefined;
  const from = Math.max(startLine || 1, routine?.from ?? 1);
  const to = Math.min(endLine || totalLines, routine?.to ?? totalLines);
  if (from > to && (startLine || endLine)) {
    const range = routine
      ? `${routine.name} is on lines ${routine.from}-${routine.to}`
      : `the text has ${totalLines} lines`;
    throw new Failure("input", `Lines ${startLine || 1}-${endLine || "end"} hold nothing: ${range}`, {
      next: connectionMessages.correctArguments,
    });
  }
  const pageChars = endLine ? maxChars : Math.min(maxChars, DEFAULT_PAGE_CHARS);
  const [definitionStart, definitionEnd] = routine?.definition ?? [];
  // The first page of a method also shows its signature, which is in the class definition.
  const signature = definitionStart && definitionEnd && definitionStart !== routine?.from && from === routine?.from
    ? `${formatNumberedPage(source, definitionStart, definitionEnd, pageChars / 4).text}\n…\n`
    : "";
  const page = formatNumberedPage(source, from, to, pageChars - signature.length);
  return {
    from: page.from,
    to: page.to,
    text: signature + page.text,
    header: {
      method: routine?.name,
      lines: totalLines ? `${page.from}-${page.to}` : undefined,
      totalLines,
      next: page.to < to ? { method, startLine: page.to + 1, endLine: endLine || undefined } : undefined,
    },
  };
}
