// The Dictionary's built-in types, as used by domains, data elements and table types.
import { classifyTypeChange } from "../../../abap/table-fields.ts";
import type { Values } from "./codec.ts";
import type { Field } from "./layout.ts";
import { createIntegerKind, createNameKind } from "./values.ts";

/** 0 means unlimited. */
const FIXED_LENGTHS: Record<string, number> = {
  ACCP: 6,
  CLNT: 3,
  CUKY: 5,
  DATN: 8,
  DATS: 8,
  DECFLOAT16: 16,
  DECFLOAT34: 34,
  FLTP: 16,
  INT1: 3,
  INT2: 5,
  INT4: 10,
  INT8: 19,
  LANG: 1,
  PREC: 2,
  RAWSTRING: 0,
  STRING: 0,
  TIMN: 6,
  TIMS: 6,
  UTCLONG: 27,
};
const PACKED_TYPES = ["DEC", "CURR", "QUAN", "DF16_DEC", "DF34_DEC"];

export const needsLength = (dataType: string): boolean => !Object.hasOwn(FIXED_LENGTHS, dataType.trim().toUpperCase());

export function createBuiltInFields(type: string, length: string, decimals: string): Field[] {
  return [
    { key: "dataType", selector: type, kind: createNameKind(10) },
    { key: "length", selector: length, kind: createIntegerKind(6) },
    { key: "decimals", selector: decimals, kind: createIntegerKind(6, 31) },
  ];
}

/** The fixed `length` and `decimals` of a changed `dataType`, unless `changed` sets them. */
export function getImpliedSize(changed: Values): Values {
  const type = String(changed.dataType ?? "");
  if (!type) return {};
  return {
    ...!("length" in changed) && !needsLength(type) && { length: FIXED_LENGTHS[type]! },
    ...!("decimals" in changed) && !needsLength(type) && { decimals: type === "FLTP" ? 16 : 0 },
  };
}

/** SE11's default, which includes the separators and the sign. */
export function getDefaultOutputLength({ dataType, length, decimals, sign }: Values): number {
  const size = Number(length);
  const integerDigits = size - Number(decimals);
  const separatorCount = Math.max(0, Math.ceil(integerDigits / 3) - 1) + (decimals ? 1 : 0);
  const fixedLength = { DATS: 10, DATN: 10, TIMS: 8, TIMN: 8, ACCP: 7, FLTP: 22, RAW: 2 * size }[String(dataType)];
  return fixedLength ?? size + (PACKED_TYPES.includes(String(dataType)) ? separatorCount : 0) + (sign ? 1 : 0);
}

function formatDefinedType(definition: string): string {
  const { typeKind = "predefinedAbapType", typeName, dataType, length, decimals }: Values = JSON.parse(definition);
  if (typeKind !== "predefinedAbapType") return `${typeKind} ${typeName}`;
  const size = needsLength(String(dataType)) || length && String(dataType).endsWith("STRING");
  return `abap.${String(dataType).toLowerCase()}${size ? `(${length}${decimals ? `,${decimals}` : ""})` : ""}`;
}

/** Compares two JSON definitions of a domain or a data element. */
export function findLossyTypeChanges(active: string, next: string): string[] {
  const [before, after] = [formatDefinedType(active), formatDefinedType(next)];
  const change = classifyTypeChange(before, after);
  return change ? [`the type is ${change} from ${before} to ${after}`] : [];
}
