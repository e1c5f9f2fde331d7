// The `@EndUserText.label` of a whole table or CDS definition, which is the object's description.
import { COMMENT_OR_LITERAL } from "./ddl-text.ts";

/** A label with its literal, another annotation's name or value, a bracket, or a word. */
const TOKEN = /@EndUserText\.label\s*:\s*(?<literal>'+)|[@#:]\s*[\w.-]+|[{}[\]()]|\w+/gi;

/** The offsets of the label's literal. A label after the first keyword belongs to a parameter or an element. */
export function findDefinitionLabel(source: string): { start: number; end: number } | undefined {
  const masked = source.replace(COMMENT_OR_LITERAL, (text) => (text.startsWith("'") ? "'" : " ").repeat(text.length));
  let depth = 0;
  for (const { 0: token, index, groups } of masked.matchAll(TOKEN)) {
    const end = index + token.length;
    if (groups?.literal) return { start: end - groups.literal.length, end };
    if ("{[(".includes(token)) depth++;
    else if ("}])".includes(token)) depth--;
    else if (depth === 0 && /^\w/.test(token)) return undefined;
  }
}

/** `undefined` if the definition has no label. */
export function replaceDefinitionLabel(source: string, label: string): string | undefined {
  const literal = findDefinitionLabel(source);
  return literal && `${source.slice(0, literal.start)}'${label.replaceAll("'", "''")}'${source.slice(literal.end)}`;
}
