// The data objects of the transpiler's runtime.
import { types } from "@abaplint/runtime";

/** Generated code creates these objects, and their classes share no interface. */
// deno-lint-ignore no-explicit-any
export type Value = any;

const TYPE_KINDS: [unknown, string, string, number?][] = [
  [types.Character, "C", "C"],
  [types.Numc, "N", "N"],
  [types.Date, "D", "D", 8],
  [types.Time, "T", "T", 6],
  [types.Hex, "X", "X"],
  [types.HexUInt8, "X", "X"],
  [types.Integer, "I", "I", 4],
  [types.Integer8, "8", "INT8", 8],
  [types.Packed, "P", "P"],
  [types.Float, "F", "F", 8],
  [types.DecFloat16, "a", "DECFLOAT16", 8],
  [types.DecFloat34, "e", "DECFLOAT34", 16],
  [types.UTCLong, "p", "UTCLONG", 8],
  [types.String, "g", "STRING"],
  [types.XString, "y", "XSTRING"],
  [types.Structure, "u", "STRUCTURE"],
  [types.Table, "h", "TABLE"],
  [types.HashedTable, "h", "TABLE"],
  [types.ABAPObject, "r", "OBJECT"],
  [types.DataReference, "l", "DATA"],
];

/** The data object that a field symbol points to, or `value` itself. */
export function unwrapValue(value: Value): Value {
  return value instanceof types.FieldSymbol ? unwrapValue(value.getPointer()) : value;
}

export function describeType(
  value: Value,
): { typeKind: string; builtInName: string; length: number; decimals: number } {
  const [, typeKind = "", builtInName = "", fixedLength] = TYPE_KINDS.find(([type]) => value?.constructor === type) ??
    [];
  const length = fixedLength ?? value?.getLength?.() ?? 0;
  return { typeKind, builtInName, length, decimals: typeKind === "P" ? value.getDecimals() : 0 };
}

export const getTypeKind = (value: Value): string => describeType(value).typeKind;

/** The components of a structure by lower-case name, without the group names of its includes. */
export function getComponents(structure: Value): [string, Value][] {
  return Object.entries(structure.get()).filter(([name]) => !structure.getAsInclude()?.[name]);
}

/** `CLAS-ZCL_X-LCL_Y` gives `LCL_Y`. */
export const getClassName = (abapClass: Value): string => abapClass.INTERNAL_NAME.split("-").at(-1);

/** `abapClass` and its superclasses, the most specific first. */
export function getClassHierarchy(abapClass: Value): Value[] {
  return abapClass?.INTERNAL_NAME ? [abapClass, ...getClassHierarchy(Object.getPrototypeOf(abapClass))] : [];
}

/** An attribute of any visibility, of an instance or a class. */
export function findAttribute(owner: Value, name: string): Value {
  const key = name.toLowerCase().replace(/[~/]/g, "$");
  return [owner?.FRIENDS_ACCESS_INSTANCE?.[key], owner?.[key]].find((value) => getTypeKind(unwrapValue(value)));
}

export function formatValue(input: Value): string {
  const value = unwrapValue(input);
  switch (getTypeKind(value)) {
    case "":
      return String(value ?? "");
    case "P":
      return value.toFixed(value.getDecimals());
    case "F":
      return String(value.getRaw());
    case "u":
      return getComponents(value).map(([, component]) => formatValue(component).trimEnd()).join(" ");
    case "h":
      return `[${value.getArrayLength()} rows]`;
    case "r":
      return value.get()
        ? `{O:${value.get().INTERNAL_ID}*\\CLASS=${getClassName(value.get().constructor)}}`
        : "{O:INITIAL}";
    case "l":
      return value.getPointer() ? `->${describeType(value.getPointer()).builtInName}` : "{A:INITIAL}";
    default:
      return String(value.get());
  }
}

/** The text of a character-like argument. Trailing blanks count only in a string. */
export function readText(value: Value): string {
  return getTypeKind(unwrapValue(value)) === "g" ? formatValue(value) : formatValue(value).trimEnd();
}

export const createString = (text: string): Value => new types.String().set(text);
export const createBoolean = (isTrue: boolean): Value => new types.Character(1).set(isTrue ? "X" : " ");
export const createReference = (instance: unknown): Value => new types.ABAPObject().set(instance);
