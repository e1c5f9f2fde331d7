// Statements as lists of upper-case words, for comparisons that ignore layout and comments.
import { parseStatements, scanStatementSpans } from "./statements.ts";
import { createLineFinder } from "./text.ts";
import { getTokenName } from "./tokens.ts";

export interface WordStatement {
  words: string[];
  line: number;
}

export function listWordStatements(source: string): WordStatement[] {
  const statements: WordStatement[] = [];
  const findLine = createLineFinder(source);
  scanStatementSpans(source, (start, end) => {
    for (const statement of parseStatements(source, start, end)) {
      statements.push({ words: statement.tokens.map(getTokenName), line: findLine(statement.start) });
    }
  });
  return statements;
}

/** The statements of `after` that `before` does not contain. */
export function listAddedStatements(before: string, after: string): WordStatement[] {
  const previous = new Set(listWordStatements(before).map(({ words }) => words.join(" ")));
  return listWordStatements(after).filter(({ words }) => !previous.has(words.join(" ")));
}
