// Merges the output of SAP's pretty printer into a source.
import { listHunks } from "./removed-lines.ts";
import { tokenizeSource } from "./tokens.ts";

const listCodeTokens = (source: string) =>
  tokenizeSource(source).map(({ text, upper }) => /^['`|}]/.test(text) ? text : upper).join("\n");

/** Whether two sources differ only in whitespace, comments, and letter case outside literals. */
export const hasSameCode = (a: string, b: string): boolean => listCodeTokens(a) === listCodeTokens(b);

/** Replaces each line of `source` that `previous` lacks with its counterpart in `formatted`. Other lines are kept. */
export async function formatChangedLines(previous: string, source: string, formatted: string): Promise<string> {
  const [lines, formattedLines] = [source.split("\n"), formatted.split("\n")];
  const toKeys = (texts: string[]) => texts.map((line) => line.replace(/\s+/g, "").toUpperCase());
  // The pretty printer can add, remove and split lines. Only a line outside these hunks has a counterpart.
  const layoutHunks = await listHunks(toKeys(formattedLines), toKeys(lines));
  for (const { start, end } of await listHunks(previous.split("\n"), [...lines])) {
    for (let index = start; index < end; index++) {
      const hunk = layoutHunks.findLast((each) => each.start <= index)!;
      if (index >= hunk.end) lines[index] = formattedLines[hunk.oldStart + hunk.removed.length + index - hunk.end]!;
    }
  }
  return lines.join("\n");
}
