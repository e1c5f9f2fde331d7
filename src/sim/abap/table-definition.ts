// Parses and formats table and structure definitions. SAP stores the fields and regenerates the text from them.
import { createPositionLookup } from "./statements.ts";

export interface TableField {
  /** Empty for an include without a group name. */
  name: string;
  /** A data element or structure, or a built-in type such as `abap.char(10)`, in lower case. */
  type: string;
  isInclude: boolean;
  key: boolean;
  notNull: boolean;
  annotations: [string, string][];
  /** A foreign key or value help. */
  addition: string;
  line: number;
}

export interface TableDefinition {
  annotations: [string, string][];
  keyword: string;
  name: string;
  /** For an append: the table or structure that it extends. */
  base?: string;
  fields: TableField[];
}

const LITERAL = "'(?:[^'\\n]|'')*'";
const ANNOTATION = new RegExp(`\\s*@([\\w.]+)(?:\\s*:\\s*(${LITERAL}|#?\\w+))?`, "y");
const HEAD = /\s*(?:define\s+(table|structure|type)|extend\s+type\s+([\w/]+)\s+with)\s+([\w/]+)\s*\{/iy;
const FIELD = new RegExp(
  '\\s*(key\\s+)?(?:([\\w/]+|"[^"\\n]+")\\s*:\\s*|(?=include\\s))(include\\s+)?' +
    "(abap\\.\\w+(?:\\s*\\(\\s*\\d+\\s*(?:,\\s*\\d+\\s*)?\\))?|(?:reference to )?[\\w/]+)" +
    `(\\s+not\\s+null)?(\\s+(?:with|extend|remove)\\s(?:${LITERAL}|[^;'])*)?\\s*;`,
  "iy",
);

/** Replaces comments with spaces, which preserves offsets. */
export function maskComments(text: string): string {
  const pattern = new RegExp(`${LITERAL}|(//.*|--.*|/\\*[^]*?\\*/)`, "g");
  return text.replace(pattern, (match, comment) => comment ? match.replace(/./g, " ") : match);
}

/** Returns the definition, or the line of the first syntax error. */
export function parseTable(source: string): TableDefinition | { errorLine: number } {
  const text = maskComments(source);
  const getPosition = createPositionLookup(text);
  let offset = 0;
  const consumePattern = (pattern: RegExp) => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (match) offset = pattern.lastIndex;
    return match;
  };
  const skipToNextTokenLine = () => (consumePattern(/\s*/y), getPosition(offset).line);
  const consumeAnnotations = () => {
    const annotations: [string, string][] = [];
    for (let match; (match = consumePattern(ANNOTATION));) annotations.push([match[1] ?? "", match[2] ?? ""]);
    return annotations;
  };

  const annotations = consumeAnnotations();
  const [, keyword = "", base, name] = consumePattern(HEAD) ?? [];
  if (!name) return { errorLine: skipToNextTokenLine() };
  const fields: TableField[] = [];
  while (!consumePattern(/\s*\}\s*$/y)) {
    const [annotations, line] = [consumeAnnotations(), skipToNextTokenLine()];
    const [, key, name = "", include, type, notNull, addition = ""] = consumePattern(FIELD) ?? [];
    if (!type) return { errorLine: line };
    fields.push({
      name: name.toLowerCase(),
      type: type.toLowerCase().replace(/\s*([(),])\s*/g, "$1"),
      isInclude: !!include,
      key: !!key,
      notNull: !!notNull,
      annotations,
      addition: addition.trim(),
      line,
    });
  }
  return { annotations, keyword: keyword.toLowerCase(), name: name.toLowerCase(), base: base?.toLowerCase(), fields };
}

export function getAnnotationValue(annotations: [string, string][], name: string): string | undefined {
  const value = annotations.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
  return value?.startsWith("'") ? value.slice(1, -1).replaceAll("''", "'") : value;
}

export const getEnhancementCategory = (annotations: [string, string][]): string | undefined =>
  getAnnotationValue(annotations, "AbapCatalog.enhancement.category") ??
    getAnnotationValue(annotations, "AbapCatalog.enhancementCategory");

/** The definition as a system with this spelling generates it. */
export function applyAnnotationSpelling(definition: TableDefinition, spelling: "current" | "legacy"): TableDefinition {
  if (spelling === "current") return definition;
  const annotations = definition.annotations.map(([name, value]): [string, string] => [
    name.replace(/enhancement\.category$/i, "enhancementCategory"),
    /dataMaintenance$/i.test(name) && value === "#RESTRICTED" ? "#LIMITED" : value,
  ]);
  return { ...definition, annotations };
}

/** Whether `source` has an annotation or value that a system with this spelling does not know. */
export function hasUnknownAnnotation(source: string, spelling: "current" | "legacy"): boolean {
  const definition = parseTable(source);
  if ("errorLine" in definition) return false;
  return String(applyAnnotationSpelling(definition, spelling).annotations) !== String(definition.annotations);
}

export function formatTable(
  { annotations, keyword, name, base, fields }: TableDefinition,
  isOldRelease: boolean,
): string {
  const formatAnnotations = (list: [string, string][], indent: string) =>
    list.map(([name, value]) => `${indent}@${name}${value && ` : ${value}`}`);
  const formatFieldName = (field: TableField) => (field.key ? "key " : "") + field.name;
  const width = Math.max(...fields.map((field) => formatFieldName(field).length));
  const lines = fields.flatMap((field) => [
    ...formatAnnotations(field.annotations, "  "),
    `  ${field.name ? `${formatFieldName(field).padEnd(width)} : ` : formatFieldName(field)}${
      field.isInclude ? "include " : ""
    }` +
    `${field.type}${field.notNull ? " not null" : ""}${field.addition && `\n    ${field.addition}`};`,
  ]);
  const emptyLines = isOldRelease ? [] : [""];
  const headerLines = formatAnnotations(annotations, "");
  return [
    ...headerLines,
    `${base ? `extend type ${base} with` : `define ${isOldRelease ? "type" : keyword}`} ${name} {`,
    ...emptyLines,
    ...lines,
    ...emptyLines,
    "}",
  ].join("\n");
}
