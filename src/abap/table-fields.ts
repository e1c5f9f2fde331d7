import { BUILT_IN_TYPE, removeDdlComments } from "./ddl-text.ts";
import { isSameSource } from "./text.ts";

export interface TableField {
  /** In upper case; `.INCLUDE` for an included structure, which `type` then names. */
  name: string;
  /** A dictionary type in upper case, or a built-in one such as `abap.dec(15,2)`. */
  type: string;
  key: boolean;
}

const INCLUDE = ".INCLUDE";

const ANNOTATION = /@<?[\w.]+(?: ?: ?(?:\[[^[\]]*\]|\{[^{}]*\}|'+|[#\w.-]+))?/g;
const DEFINITION = /^ ?(?:DEFINE (TABLE|STRUCTURE|TYPE)|EXTEND TYPE \S+ WITH) [\w/]+ ?\{([^{}]*)\} ?$/;
const INCLUDED = /^(KEY )?(?:(?:[\w/]+|"[^"]+") ?: ?)?INCLUDE ([\w/]+(?: WITH SUFFIX \w+)?)(?: |$)/;
const FIELD =
  /^(KEY )?([\w/]+) ?: ?(ABAP\.\w+(?: ?\([\d, ]+\))?|(?:REFERENCE TO )?[\w/.]+)(?:$| (?:NOT NULL|NULL|WITH)\b[^:]*$)/;

function parseField(declaration: string): TableField | undefined {
  const [, includeKey, structure] = INCLUDED.exec(declaration) ?? [];
  if (structure) return { name: INCLUDE, type: structure, key: includeKey !== undefined };
  const [, key, name, type] = FIELD.exec(declaration) ?? [];
  if (!name || !type) return undefined;
  return {
    name,
    type: type.startsWith("ABAP.") ? type.replaceAll(" ", "").toLowerCase() : type,
    key: key !== undefined,
  };
}

function parseDefinition(source: string): { category: string; fields: TableField[] } | undefined {
  const code = removeDdlComments(source, "'")
    .replace(/\s+/g, " ").toUpperCase();
  const [, kind, body] = DEFINITION.exec(code.replace(ANNOTATION, " ").replace(/ +/g, " ")) ?? [];
  const fields = body?.split(";").map((part) => part.trim()).filter(Boolean).map(parseField);
  if (!fields?.every((field) => field !== undefined)) return undefined;
  const declaredCategory = /@ABAPCATALOG\.TABLECATEGORY ?: ?#(\w+)/.exec(code)?.[1];
  return { category: kind === "TABLE" ? declaredCategory ?? "TRANSPARENT" : "STRUCTURE", fields };
}

/** The fields of a table's or a structure's definition; none if it cannot be parsed. */
export function parseTableFields(source: string): TableField[] {
  return parseDefinition(source)?.fields ?? [];
}

function parseBuiltInType(type: string) {
  const [, name, length = 0, decimals = 0] = BUILT_IN_TYPE.exec(type) ?? [];
  const unlimited = Number(length) === 0 && name?.endsWith("string");
  return name ? { name, length: unlimited ? Infinity : Number(length), decimals: Number(decimals) } : undefined;
}

export function classifyTypeChange(before: string, after: string): "narrowed" | "retyped" | undefined {
  if (before === after) return undefined;
  const [previous, updated] = [parseBuiltInType(before), parseBuiltInType(after)];
  if (!previous || !updated) return "retyped";
  if ([previous, updated].every(({ name }) => /^int\d$/.test(name))) {
    return updated.name < previous.name ? "narrowed" : undefined;
  }
  if (previous.name !== updated.name) return "retyped";
  const holdsPreviousValues = updated.decimals >= previous.decimals &&
    updated.length - updated.decimals >= previous.length - previous.decimals;
  return holdsPreviousValues ? undefined : "narrowed";
}

const getFieldLabel = ({ name, type }: TableField) => name === INCLUDE ? `include ${type}` : `field ${name}`;

function formatPrimaryKey(fields: TableField[]): string {
  return fields.filter(({ key }) => key).map(({ name, type }) => name === INCLUDE ? type : name).join(", ");
}

/** Describes each change from `before` to `after` that can lose stored data. An unparsable definition counts as one. */
export function findLossyFieldChanges(before: string, after: string): string[] {
  if (isSameSource(before, after)) return [];
  const [previous, updated] = [parseDefinition(before), parseDefinition(after)];
  if (!previous || !updated) {
    return [`the ${previous ? "new" : "stored"} definition cannot be parsed, so any field may be lost`];
  }
  const remaining = new Map(updated.fields.map((field) => [getFieldLabel(field), field]));
  const changes = previous.fields.flatMap((field) => {
    const updatedField = remaining.get(getFieldLabel(field));
    if (!updatedField) return `${getFieldLabel(field)} is dropped`;
    const change = classifyTypeChange(field.type, updatedField.type);
    return change ? `${getFieldLabel(field)} is ${change} from ${field.type} to ${updatedField.type}` : [];
  });
  const [oldKey, newKey] = [formatPrimaryKey(previous.fields), formatPrimaryKey(updated.fields)];
  if (oldKey !== newKey) changes.push(`the key changes from (${oldKey}) to (${newKey})`);
  if (previous.category !== updated.category) {
    changes.push(`the category changes from ${previous.category} to ${updated.category}`);
  }
  return changes;
}
