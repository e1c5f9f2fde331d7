import { parseStatements, scanStatementSpans } from "./statements.ts";

/** The root entity of a behavior pool: the name after `FOR BEHAVIOR OF` in the class definition. */
export function parseBehaviorRoot(source: string): string | undefined {
  if (!/\bBEHAVIOR\b/i.test(source)) return undefined;
  let root: string | undefined;
  scanStatementSpans(source, (start, end) => {
    const words = parseStatements(source, start, end)[0]?.tokens.map(({ upper }) => upper).join(" ") ?? "";
    root ??= /^CLASS \S+ DEFINITION .*\bFOR BEHAVIOR OF (\S+)/.exec(words)?.[1];
  });
  return root;
}
