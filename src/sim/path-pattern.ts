import { unescape as unescapeSegment } from "node:querystring";
import { ADT } from "./releases.ts";

/** A pattern is under /sap/bc/adt/ unless it starts with a slash. */
export const getFullPattern = (pattern: string): string => pattern.startsWith("/") ? pattern : ADT + pattern;

/** Every request is matched against hundreds of constant patterns. */
const compiledPatterns = new Map<string, RegExp>();

function compilePattern(pattern: string): RegExp {
  const segments = getFullPattern(pattern).split("/").map((segment) =>
    segment.startsWith(":") ? `(?<${segment.slice(1)}>[^/]+)` : RegExp.escape(segment)
  );
  const expression = new RegExp(`^${segments.join("/")}$`, "i");
  compiledPatterns.set(pattern, expression);
  return expression;
}

/** Returns the decoded `:name` segments, or undefined if `path` does not match `pattern`. */
export function matchPath(pattern: string, path: string): Record<string, string> | undefined {
  const match = (compiledPatterns.get(pattern) ?? compilePattern(pattern)).exec(path);
  if (!match) return undefined;
  return Object.fromEntries(Object.entries(match.groups ?? {}).map(([name, value]) => [name, unescapeSegment(value)]));
}
