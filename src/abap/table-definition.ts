import { Failure } from "../base/failure.ts";
import { sourceMessages } from "../messages/source.ts";
import { hasControlCharacter } from "./text.ts";

export interface NewField {
  name: string;
  /** A data element, or a built-in type: `CHAR` with `length`, `char(10)` or `abap.dec(15,2)`. */
  type: string;
  length?: number;
  decimals?: number;
  key?: boolean;
  /** The currency or unit field of an amount or a quantity: `field`, or `table.field` in another table. */
  reference?: string;
}

export interface NewTable {
  name: string;
  description: string;
  deliveryClass?: string;
  fields: readonly NewField[];
}

interface BuiltInType {
  /** Absent for a type of fixed length. */
  lengths?: [min: number, max: number];
  defaultLength?: number;
  maxDecimals?: number;
  measure?: keyof typeof REFERENCE_ANNOTATIONS;
}

export const REFERENCE_ANNOTATIONS = { currency: "amount.currencyCode", unit: "quantity.unitOfMeasure" };
const FIXED_LENGTH_TYPES =
  "clnt lang dats tims datn timn utclong accp prec fltp int1 int2 int4 int8 decfloat16 decfloat34";
const packed: BuiltInType = { lengths: [1, 31], maxDecimals: 14 };
const unbounded: BuiltInType = { lengths: [256, 2_147_483_647], defaultLength: 0 };
const BUILT_INS = new Map<string, BuiltInType>([
  ...FIXED_LENGTH_TYPES.split(" ").map((name): [string, BuiltInType] => [name, {}]),
  ["char", { lengths: [1, 1333] }],
  ["sstring", { lengths: [1, 1333] }],
  ["numc", { lengths: [1, 255] }],
  ["raw", { lengths: [1, 32_000] }],
  ["lchr", { lengths: [256, 32_000] }],
  ["lraw", { lengths: [256, 32_000] }],
  ["string", unbounded],
  ["rawstring", unbounded],
  ["dec", packed],
  ["df16_dec", { ...packed, lengths: [1, 15] }],
  ["df34_dec", packed],
  ["curr", { ...packed, measure: "currency" }],
  ["quan", { ...packed, measure: "unit" }],
  ["cuky", { measure: "currency" }],
  ["unit", { lengths: [2, 3], defaultLength: 3, measure: "unit" }],
]);

const NAME = /^(?:\/\w+\/\w|[a-z])\w*$/;
const TYPE = /^(abap\.)?([\w/]+)(?:\((\d+)(?:,(\d+))?\))?$/;

function rejectDefinition(reason: string): never {
  throw new Failure("input", `Cannot define the table: ${reason}`, { next: sourceMessages.fixTableDefinition });
}

function validateName(label: string, input: string, maxLength: number): string {
  const name = input.trim().toLowerCase();
  if (NAME.test(name) && name.length <= maxLength) return name;
  rejectDefinition(
    `${label} "${input}" must start with a letter and have at most ${maxLength} letters, digits or underscores`,
  );
}

function resolveFieldType(field: NewField): { text: string; builtIn?: BuiltInType } {
  const [, prefix, name = "", ...typeArguments] = TYPE.exec(field.type.replace(/\s/g, "").toLowerCase()) ?? [];
  const builtIn = BUILT_INS.get(name);
  const fieldLabel = `field ${field.name} of type "${field.type}"`;
  if (!builtIn) {
    if (!name || prefix || typeArguments[0]) {
      rejectDefinition(`${fieldLabel} names neither a built-in type nor a data element`);
    }
    if (field.length || field.decimals) {
      rejectDefinition(`${fieldLabel} gets length and decimals from that data element`);
    }
    return { text: validateName("data element", name, 30) };
  }
  if (!builtIn.lengths) return { text: `abap.${name}`, builtIn };

  const [length = builtIn.defaultLength, decimals = name === "curr" ? 2 : 0] = [field.length, field.decimals]
    .map((input, index) => {
      const typeArgument = typeArguments[index] === undefined ? undefined : Number(typeArguments[index]);
      if (input && typeArgument !== undefined && input !== typeArgument) {
        rejectDefinition(`${fieldLabel} conflicts with the size ${input}`);
      }
      return typeArgument ?? (index === 0 ? input || undefined : input);
    });
  const isIntegerInRange = (value: number, min: number, max: number) =>
    Number.isInteger(value) && value >= min && value <= max;
  if (length === undefined || (length !== builtIn.defaultLength && !isIntegerInRange(length, ...builtIn.lengths))) {
    rejectDefinition(`${fieldLabel} needs a length from ${builtIn.lengths.join(" to ")}`);
  }
  const maxDecimals = Math.min(builtIn.maxDecimals ?? 0, length);
  if (!isIntegerInRange(decimals, 0, maxDecimals)) {
    rejectDefinition(`${fieldLabel} allows at most ${maxDecimals} decimals`);
  }
  return { text: `abap.${name}(${length}${builtIn.maxDecimals ? `,${decimals}` : ""})`, builtIn };
}

/** Infers currency or unit from SAP's conventional field and data element names. */
export function inferMeasure(names: string): BuiltInType["measure"] {
  if (/waer|hwae|curr|cuky/i.test(names)) return "currency";
  return /mein|mseh|unit|uom|vrkme|gewei|voleh/i.test(names) ? "unit" : undefined;
}

function formatReferenceAnnotation(table: string, field: NewField, fields: Map<string, NewField>): string[] {
  const builtIn = resolveFieldType(field).builtIn;
  if (!field.reference) {
    if (builtIn?.measure && builtIn.maxDecimals) {
      rejectDefinition(`field ${field.name} needs a reference to its ${builtIn.measure} field`);
    }
    return [];
  }
  const parts = field.reference.split(/[.-]/).map((part) => validateName("reference", part, 30));
  const [column = "", owner = table, excess] = parts.reverse();
  const target = owner === table ? fields.get(column) : undefined;
  if (excess || (owner === table && !target)) {
    rejectDefinition(`the reference ${field.reference} of ${field.name} is not a field`);
  }
  const measure = builtIn?.measure ?? (target && resolveFieldType(target).builtIn?.measure) ??
    inferMeasure(`${column} ${target?.type ?? ""}`) ??
    rejectDefinition(`field ${field.name} may be an amount or a quantity: give ${column} the type CUKY or UNIT`);
  return [`  @Semantics.${REFERENCE_ANNOTATIONS[measure]} : '${owner}.${column}'`];
}

/** The source of a transparent table with exactly these fields. */
export function createTableDefinition(table: NewTable): string {
  const name = validateName("table name", table.name, 16);
  const deliveryClass = (table.deliveryClass ?? "A").toUpperCase();
  if (!/^[ACLGESW]$/.test(deliveryClass)) {
    rejectDefinition(`delivery class "${deliveryClass}" is none of A, C, L, G, E, S, W`);
  }
  if (table.description.length > 60 || hasControlCharacter(table.description)) {
    rejectDefinition("the description must be one line of at most 60 characters");
  }
  // SAP may parse a backslash in these positions as an escape, which would move the end of the literal.
  if (/\\(?:'|$)/.test(table.description)) {
    rejectDefinition("the description has a backslash at its end or before a quote");
  }

  const fields = new Map<string, NewField>();
  for (const [index, field] of table.fields.entries()) {
    const column = validateName("field name", field.name, 30);
    if (fields.has(column)) rejectDefinition(`field ${field.name} is specified twice`);
    if (field.key && index > 0 && !table.fields[index - 1]?.key) {
      rejectDefinition(`key field ${field.name} must precede all others`);
    }
    fields.set(column, field);
  }
  if (!table.fields[0]?.key) rejectDefinition("it needs at least one key field");

  return [
    `@EndUserText.label : '${table.description.replaceAll("'", "''")}'`,
    "@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE",
    "@AbapCatalog.tableCategory : #TRANSPARENT",
    `@AbapCatalog.deliveryClass : #${deliveryClass}`,
    "@AbapCatalog.dataMaintenance : #RESTRICTED",
    `define table ${name} {`,
    "",
    ...[...fields].flatMap(([column, field]) => [
      ...formatReferenceAnnotation(name, field, fields),
      field.key
        ? `  key ${column} : ${resolveFieldType(field).text} not null;`
        : `  ${column} : ${resolveFieldType(field).text};`,
    ]),
    "",
    "}",
  ].join("\n");
}
