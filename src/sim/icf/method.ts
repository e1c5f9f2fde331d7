import type { Row } from "../state/objects.ts";
import type { TableReader } from "./table-reader.ts";

export type Value = string | number | Fields | Value[];
export interface Fields {
  [name: string]: Value;
}

export const MAX_ROWS = 50_000;

/** Returns the parameter `IV_<name>`, or "" if the request omits it. */
export type ParameterGetter = (name: string) => string;

export interface MethodResult {
  /** The rows of a list, or the single requested object. */
  result: Fields[] | Fields;
  message?: string;
  /** The total row count, if `result` may be truncated. */
  totalRows?: number;
}

export interface Method {
  name: string;
  /** The method is absent from the service's documentation. */
  inferred?: true;
  requiredParameters?: string[];
  /** At least one of these parameters is required. */
  filterParameters?: string[];
  run(reader: TableReader, getParameter: ParameterGetter): MethodResult;
}

/** Becomes a response with RETURN-TYPE `E`. */
export class MethodError extends Error {}

export function requireFound<T>(value: T | undefined, name: string): T {
  if (!value) throw new MethodError(`${name} 이(가) 존재하지 않습니다`);
  return value;
}

export function omitColumn(row: Row, name: string): Row {
  const { [name]: _omitted, ...rest } = row;
  return rest;
}
