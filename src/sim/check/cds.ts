// Checks CDS and RAP sources: the header, balanced braces and the referenced objects.
import { createPositionLookup } from "../abap/statements.ts";
import { maskComments } from "../abap/table-definition.ts";
import { Dictionary } from "../state/dictionary.ts";
import { type CheckContext, createErrorFinding, type Finding, isMissing } from "./finding.ts";

/** `header` captures the object's name where the source must repeat it; `references` captures other objects' names. */
const grammars: Record<string, { header: RegExp; references: RegExp }> = {
  DDLS: {
    header:
      /\b(?:define\s+(?:root\s+)?(?:view\s+entity|view|table\s+function|abstract\s+entity|custom\s+entity|hierarchy)\s+([\w/]+)|extend\s+(?:view|custom|abstract)\b)/i,
    references:
      /\b(?:extend\s+(?:\w+\s+entity|view)|from|join|projection\s+on|(?:association|composition)\s*(?:\[.*?\])?\s*(?:to|of)(?:\s+parent)?)\s+([\w/]+)/gi,
  },
  DDLX: { header: /\bannotate\s+(?:view|entity)\s+[\w/]+\s+with\b/i, references: /\bannotate\s+\w+\s+([\w/]+)/gi },
  DCLS: { header: /\bdefine\s+role\s+([\w/]+)/i, references: /\bgrant\s+select\s+on\s+([\w/]+)/gi },
  BDEF: {
    header: /\bdefine\s+behavior\s+for\b/i,
    references: /\b(?:behavior\s+for|(?:persistent|draft)\s+table)\s+([\w/]+)/gi,
  },
  behaviorExtension: { header: /^\s*extension\b/i, references: /\busing\s+interface\s+([\w/]+)/gi },
  SRVD: {
    header: /\b(?:define\s+service\s+([\w/]+)|extend\s+service\b)/i,
    references: /\bexpose\s+(?!method\s)([\w/]+)/gi,
  },
};

/** For a view on a single table: the plain column elements that are not fields of the table. */
function findUnknownElements({ system, view }: CheckContext, text: string): { name: string; offset: number }[] {
  const match = /\bselect\s+from\s+([\w/]+)(?:\s+as\s+\w+)?\s*\{([^}]*)\}/di.exec(text);
  const dictionary = new Dictionary(system.repository, view);
  const table = dictionary.findTypeByName(match?.[1] ?? "");
  const fields = dictionary.getFields(table).map(({ name }) => name);
  if (!match || !fields.length || dictionary.hasUnknownFields(table)) return [];
  const elements = `,${match[2]},`.matchAll(/,\s*(?:key\s+)?([a-z]\w*)(?:\s+as\s+\w+)?\s*(?=,)/dgi);
  return [...elements].filter(([, name = ""]) => !fields.includes(name.toLowerCase())).map((element) => (
    { name: element[1] ?? "", offset: (match.indices?.[2]?.[0] ?? 0) + (element.indices?.[1]?.[0] ?? 0) - 1 }
  ));
}

export function checkCds(check: CheckContext): Finding[] {
  const { object, view } = check;
  const text = maskComments(view(object)?.text ?? "").replace(/'[^'\n]*'/g, (match) => " ".repeat(match.length));
  const getPosition = createPositionLookup(text);
  const createError = (message: string, offset: number) => ({
    ...createErrorFinding(object, message),
    start: getPosition(offset),
  });
  const grammar = grammars[object.attributes.base ? "behaviorExtension" : object.kind.code];
  const header = grammar?.header.exec(text);
  if (!grammar || !header) {
    return [createError(`Syntax error: the source is not a ${object.kind.label.toLowerCase()}`, 0)];
  }
  if (text.split("{").length !== text.split("}").length) {
    return [createError("Syntax error: unexpected end of the source, braces do not match", text.trimEnd().length)];
  }
  if (header[1] && header[1].toUpperCase() !== object.name) {
    return [createError(`The name ${header[1]} does not match the source ${object.name}`, header.index)];
  }
  const missing = [...text.matchAll(grammar.references)].filter(([, name = ""]) =>
    isMissing(check, name, "DDLS", "TABL")
  );
  return [
    ...missing.map((reference) =>
      createError(`The data source "${reference[1]}" does not exist or is not active`, reference.index)
    ),
    ...findUnknownElements(check, text).map(({ name, offset }) => createError(`The column ${name} is unknown`, offset)),
  ];
}
