// Releases spell parts of a table or structure definition differently, and refuse to save the other spelling.
import { removeDdlComments } from "./ddl-text.ts";

/** Each pattern matches the alternative spellings of one element. */
const SPELLINGS = [
  /(?<=@AbapCatalog\.)enhancement\.?category\b/i,
  /(?<=@AbapCatalog\.dataMaintenance\s*:\s*#)(?:RESTRICTED|LIMITED)\b/i,
  /(?<=\bdefine\s+)(?:structure|type)\b/i,
];

/** Rewrites `source` with the spellings of `generated`, a definition that the target system has generated. */
export function adaptTableDialect(source: string, generated: string): string {
  const generatedCode = removeDdlComments(generated, " ");
  return SPELLINGS.reduce((text, pattern) => {
    const expected = pattern.exec(generatedCode)?.[0];
    if (!expected) return text;
    const literalOrSpelling = new RegExp(`('[^'\\n]*')|${pattern.source}`, "gi");
    return text.replace(literalOrSpelling, (_match, literal) => literal ?? expected);
  }, source);
}

const REFERENCE_SPELLINGS =
  "@AbapCatalog.enhancement.category @AbapCatalog.dataMaintenance : #RESTRICTED define structure";

/** The same text on every release, for comparisons only: older ones define a table as a `type`, without blank lines. */
export const normalizeTableDialect = (source: string): string =>
  adaptTableDialect(source.replace(/^define table\b/m, "define type"), REFERENCE_SPELLINGS).replace(/\n\s*\n/g, "\n");
