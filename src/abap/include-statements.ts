import { createKeywordMatcher, parseStatements, scanStatementSpans } from "./statements.ts";

const startsInclude = createKeywordMatcher("INCLUDE");

export function parseIncludeNames(source: string): string[] {
  const names: string[] = [];
  scanStatementSpans(source, (start, end) => {
    if (!startsInclude(source, start)) return;
    for (const { tokens: [, name, next] } of parseStatements(source, start, end)) {
      // Not INCLUDE TYPE or INCLUDE STRUCTURE.
      if (name && (!next || next.upper === "IF") && !name.text.startsWith("<")) names.push(name.upper);
    }
  });
  return names;
}
