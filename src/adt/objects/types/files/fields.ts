// Two-way conversions between the keys of a JSON definition and the elements of an XML structure.
import type { Value } from "../../documents/values.ts";
import { rejectContent, type ValueReader, type XmlValues } from "./asxml.ts";

export interface Conversion {
  format(value: Value): string;
  /** `undefined` if `text` is invalid. */
  parse(text: string): Value | undefined;
}

/** By element: the key, and its conversion unless the value is a text. */
export type FieldMap = Record<string, string | [key: string, conversion: Conversion]>;
export type Definition = Record<string, Value>;

export const flag: Conversion = { format: (value) => value ? "X" : "", parse: (text) => text !== "" };

export const createDigits = (width: number): Conversion => ({
  format: (value) => Number(value) ? String(value).padStart(width, "0") : "",
  parse: (text) => /^\d*$/.test(text) ? Number(text) : undefined,
});

export const findCode = (values: Record<string, string>, value: Value | undefined): string | undefined =>
  Object.keys(values).find((code) => values[code] === value);

/** `values` has the definition's value for each code of the XML file. */
export const createEnum = (values: Record<string, string>): Conversion => ({
  format: (value) => findCode(values, value) ?? "",
  parse: (text) => Object.hasOwn(values, text) ? values[text] : undefined,
});

/** The built-in types whose name in ADT differs from their code in the Dictionary's tables. */
const TYPE_NAMES: Record<string, string> = {
  STRG: "STRING",
  RSTR: "RAWSTRING",
  SSTR: "SSTRING",
  D16D: "DF16_DEC",
  D34D: "DF34_DEC",
  D16R: "DF16_RAW",
  D34R: "DF34_RAW",
  D16S: "DF16_SCL",
  D34S: "DF34_SCL",
  D16N: "DECFLOAT16",
  D34N: "DECFLOAT34",
  UTCL: "UTCLONG",
  GGM1: "GEOM_EWKB",
};

const dataTypeCode: Conversion = {
  format: (value) => findCode(TYPE_NAMES, value) ?? String(value),
  parse: (text) => TYPE_NAMES[text] ?? text,
};

export const builtInFields: FieldMap = {
  DATATYPE: ["dataType", dataTypeCode],
  LENG: ["length", createDigits(6)],
  DECIMALS: ["decimals", createDigits(6)],
};

export function formatFields(fields: FieldMap, definition: Partial<Definition>): XmlValues {
  return Object.fromEntries(
    Object.entries(fields).map(([tag, field]) => [
      tag,
      typeof field === "string" ? String(definition[field] ?? "") : field[1].format(definition[field[0]] ?? ""),
    ]),
  );
}

export function parseFields(fields: FieldMap, reader: ValueReader): Definition {
  return Object.fromEntries(
    Object.entries(fields).map(([tag, field]) => {
      const text = reader.getText(tag);
      if (typeof field === "string") return [field, text];
      return [field[0], field[1].parse(text) ?? rejectContent(`${tag} has the invalid value ${JSON.stringify(text)}`)];
    }),
  );
}

/** One value per line, for readable diffs. */
export const formatDefinition = (definition: object): string => JSON.stringify(definition, undefined, 1);

export const formatPosition = (index: number): string => String(index + 1).padStart(4, "0");

/** Rejects a file that was copied or renamed without adapting its content. */
function assertOwnName(reader: ValueReader, tag: string, name: string): void {
  const stated = reader.getText(tag).toUpperCase();
  if (stated && stated !== name) rejectContent(`its ${tag} is ${stated}, but the file name stands for ${name}`);
}

/** The structure at `path`, whose element `nameTag` names the object. */
export function getHeader({ values, name }: { values: ValueReader; name: string }, path: string, nameTag: string) {
  const header = values.requireChild(...path.split("/"));
  assertOwnName(header, nameTag, name);
  header.ignoreElements("LANGU DDLANGUAGE LANGUAGE MASTERLANG MASTER_LANGUAGE AS4USER AS4DATE AS4TIME AS4LOCAL");
  return header;
}
