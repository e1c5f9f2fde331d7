import type { Row } from "../state/objects.ts";
import type { System } from "../state/system.ts";

export interface Column {
  name: string;
  /** The ABAP kind: C, N, D, T, P, I, 8, g or X. */
  type: string;
  length: number;
  decimals: number;
  key: boolean;
}

export interface SqlTable {
  name: string;
  columns: Column[];
  /** Rows are keyed by upper-case column name. An omitted column has its initial value. */
  getRows(system: System, client: string): Row[];
}

/** `columnSpec` is a list such as "*MANDT:C3 MTEXT:C25 PRICE:P15.2", where `*` marks a key field. */
export function defineTable(name: string, columnSpec: string, getRows: SqlTable["getRows"]): SqlTable {
  const columns = [...columnSpec.matchAll(/(\*?)([\w/]+):(\w)(\d*)(?:\.(\d+))?/g)].map((
    [, key, name = "", type = "", length, decimals],
  ) => (
    { name, type, length: Number(length), decimals: Number(decimals ?? 0), key: !!key }
  ));
  return { name, columns, getRows };
}

export function isNumeric({ type }: Column): boolean {
  return "PIF8bsae".includes(type);
}

export function getInitialValue(column: Column): string {
  const zeroCount = { D: 8, T: 6, N: column.length, X: 2 * column.length }[column.type];
  return isNumeric(column) ? "0" : "0".repeat(zeroCount ?? 0);
}
