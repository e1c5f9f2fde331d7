import { createKeywordMatcher, parseStatements, scanStatementSpans } from "./statements.ts";
import { opensDefinition } from "./structure.ts";
import { getTokenName } from "./tokens.ts";

const declaresType = createKeywordMatcher("CLASS", "INTERFACE", "TYPES", "FUNCTION");
const declaresData = createKeywordMatcher("(?:CLASS-)?DATA", "STATICS", "CONSTANTS", "PARAMETERS");

/** The types, classes, interfaces and function modules that a source itself defines. */
export function findDeclaredTypes(source: string): Set<string> {
  const names = new Set<string>();
  let depth = 0;
  scanStatementSpans(source, (start, end) => {
    if (!declaresType(source, start)) return;
    for (const { tokens } of parseStatements(source, start, end)) {
      const words = tokens.map(getTokenName);
      const [keyword, name = "", third, fourth = "", fifth] = words;
      const structureBoundary = keyword === "TYPES" && third === "OF" ? name : undefined;
      if (structureBoundary === "BEGIN" && depth === 0) {
        names.add(/^(?:ENUM|MESH)$/.test(fourth) ? fifth ?? fourth : fourth);
      }
      const opensBlock = keyword === "FUNCTION" || third === "IMPLEMENTATION" || opensDefinition(words);
      if (structureBoundary) depth += structureBoundary === "BEGIN" ? 1 : -1;
      else if (keyword === "TYPES" ? depth === 0 : opensBlock) names.add(name);
    }
  });
  return names;
}

/** May return a superset: it only excludes references that are ambiguous between a type and a variable. */
export function findDeclaredVariables(source: string): Set<string> {
  const names = new Set<string>();
  const declaration =
    /\b(?:DATA|FINAL)\((\w+)\)|\bBEGIN\s+OF\s+(\w+)|\b(\w+)(?:\(\d+)?\)?\s+(?:TYPE|LIKE|FOR|STRUCTURE)\b/gi;
  for (const [, inline, structure, typed] of source.matchAll(declaration)) {
    names.add((inline ?? structure ?? typed ?? "").toUpperCase());
  }
  scanStatementSpans(source, (start, end) => {
    if (!declaresData(source, start)) return;
    for (const { tokens } of parseStatements(source, start, end)) names.add(getTokenName(tokens[1]));
  });
  return names;
}
