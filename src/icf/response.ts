// Parses a service response, in either dialect, into plain data in which every scalar is a string.
import { isRecord } from "../base/collections.ts";
import { parseXml, type XmlElement } from "../base/xml.ts";

export type Dialect = "json" | "asxml";
export type Value = string | Value[] | Structure;
export interface Structure {
  [field: string]: Value;
}

export const isStructure = (value: unknown): value is Structure => isRecord(value);

/** Source code can contain control characters such as form feeds, which neither format allows. */
// deno-lint-ignore no-control-regex
const INVALID_CHARACTERS = /^\uFEFF|[\x00-\x08\x0B\x0C\x0E-\x1F]/g;

export function detectDialect(body: string): Dialect | undefined {
  const first = /\S/.exec(body)?.[0];
  if (first === "{") return "json";
  return first === "<" ? "asxml" : undefined;
}

const toAbapName = ({ local }: XmlElement) => local.replaceAll("_-", "/");

function convertElement(element: XmlElement, tables: ReadonlySet<string>, isTable: boolean): Value {
  const { children, text } = element;
  const [first] = children;
  if (!first) return isTable && !text.trim() ? [] : text;
  const hasUniformChildren = children.every(({ local }) => local === first.local);
  if (hasUniformChildren && (isTable || children.length > 1 || first.local === "item")) {
    return children.map((row) => convertElement(row, tables, false));
  }
  return Object.fromEntries(children.map((field) => {
    const name = toAbapName(field);
    return [name, convertElement(field, tables, tables.has(name))];
  }));
}

async function fromAsXml(text: string, tables: ReadonlySet<string>): Promise<unknown> {
  const values = (await parseXml(text))?.findChild("values");
  return values && convertElement(values, tables, false);
}

/** A number keeps the digits that were sent, and a boolean becomes ABAP's flag. */
function convertScalar(_key: string, value: unknown, context?: { source?: string }): unknown {
  if (typeof value === "number") return context?.source ?? String(value);
  if (value === true) return "X";
  return value === false || value === null ? "" : value;
}

function convertScalarsDeep(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return convertScalar("", value);
  const fields = value as Record<string, unknown>;
  for (const key in fields) fields[key] = convertScalarsDeep(fields[key]);
  return value;
}

/** Numbers that can lose digits. A reviver is used only for these, as it is several times slower than plain parsing. */
const INEXACT_NUMBER = /[:,[]\s*-?(?:\d+[.eE]|\d{16})/;

function fromJson(text: string): unknown {
  try {
    return INEXACT_NUMBER.test(text) ? JSON.parse(text, convertScalar) : convertScalarsDeep(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** `undefined` unless the body is a complete document with a `RETURN`. `tables` lists the table-valued fields. */
export async function parseResponse(body: string, tables: string[]): Promise<Structure | undefined> {
  const text = body.replace(INVALID_CHARACTERS, "");
  const data = detectDialect(text) === "json" ? fromJson(text) : await fromAsXml(text, new Set(["RESULT", ...tables]));
  if (!isStructure(data)) return undefined;
  // The variables may be bound as one structure.
  const [firstValue, ...others] = Object.values(data);
  const envelope = !data.RETURN && isStructure(firstValue) && others.length === 0 ? firstValue : data;
  return isStructure(envelope.RETURN) ? envelope : undefined;
}
