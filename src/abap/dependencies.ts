// Finds the references of dictionary and CDS definitions, and compacts the sources of referenced objects.
import { removeDdlComments } from "./ddl-text.ts";
import { scanStatementSpans } from "./statements.ts";
import { parseTableFields } from "./table-fields.ts";

const DATA_SOURCE =
  /\b(?:FROM|JOIN|PROJECTION ON|EXPOSE|BEHAVIOR FOR|PERSISTENT TABLE|(?:ASSOCIATION|COMPOSITION) ?(?:\[[\d.* ]*\] ?)?(?:TO(?: PARENT)?|OF)) ([A-Z/][\w/]*)/g;

/** The dictionary types and data sources referenced in `fragment`, a part of the table or CDS definition `source`. */
export function findDdlReferences(fragment: string, source: string): { name: string; usage: "type" | "table" }[] {
  const code = removeDdlComments(fragment, " ").replace(/\s+/g, " ").toUpperCase();
  const words = new Set(code.match(/[\w/]+/g));
  const types = parseTableFields(source).map(({ type }) => type.replace(/^REFERENCE TO | WITH .*/g, ""));
  return [
    ...types.filter((name) => words.has(name)).map((name) => ({ name, usage: "type" as const })),
    ...[...code.matchAll(DATA_SOURCE)].map(([, name = ""]) => ({ name, usage: "table" as const })),
  ];
}

/** A CDS definition on one line, without comments and the annotations that have a line of their own. */
export function compactDdl(source: string): string {
  const code = removeDdlComments(source);
  const lines = code.split("\n").map((line) => line.trim());
  return lines.filter((line) => !/^@[\w.]+ *: *(?:'[^']*'|[#\w.]+)$/.test(line)).join(" ").replace(/\s+/g, " ").trim();
}

/** The FUNCTION statement, which holds the module's parameters, on one line. */
export function extractFunctionStatement(source: string): string {
  let statement: string | undefined;
  scanStatementSpans(source, (start, end) => statement ??= source.slice(start, end));
  return (statement ?? "").replace(/'[^'\n]*'|^\*.*|".*/gm, (text) => text.startsWith("'") ? text : "")
    .replace(/\s+/g, " ");
}
