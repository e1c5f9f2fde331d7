// One-line summaries of dictionary types. A few SELECTs cover any number of names, whatever their kinds.
import { isFailure } from "../../base/failure.ts";
import type { AdtClient } from "../client.ts";
import { matchAnyValue } from "../sql/conditions.ts";
import type { Row } from "../sql/query.ts";
import { selectRows } from "../sql/select.ts";
import { fromTable } from "../sql/tables.ts";
import { isSqlRefusal } from "../sql/data-preview.ts";
import { tolerateFailure } from "../tolerated-failures.ts";

export function formatBuiltInType(dataType = "", length = "", decimals = ""): string {
  const size = [Number(length), Number(decimals)].filter(Boolean).join(",");
  return size ? `${dataType}(${size})` : dataType;
}

export const formatTableTypeSummary = (name: string, accessType: string, row: string): string =>
  `${name} ${[accessType.toUpperCase(), "TABLE OF", row].filter(Boolean).join(" ")}`;

export function formatFieldsSummary(name: string, fields: { name: string; key: boolean; type: string }[]): string {
  return `${name} fields: ${fields.map((each) => `${each.key ? "key " : ""}${each.name} ${each.type}`).join(", ")}`;
}

const formatRowType = (row: Row) => formatBuiltInType(row.DATATYPE, row.LENG, row.DECIMALS);
const ACCESS_TYPES: Record<string, string> = { T: "standard", S: "sorted", H: "hashed", I: "index" };
const MAX_ROWS = 12_000;

interface Catalog {
  table: string;
  key: string;
  columns: string[];
  formatSummary(name: string, rows: [Row, ...Row[]]): string;
}

const catalogs = {
  structure: {
    table: "DD03L",
    key: "TABNAME",
    columns: ["FIELDNAME", "POSITION", "DEPTH", "KEYFLAG", "ROLLNAME"],
    // The fields of an include follow its row. Those of a substructure have DEPTH > 0.
    formatSummary: (name, rows) =>
      formatFieldsSummary(
        name,
        rows.filter((row) => !row.FIELDNAME?.startsWith(".") && !Number(row.DEPTH))
          .sort((a, b) => Number(a.POSITION) - Number(b.POSITION))
          .map((row) => ({
            name: row.FIELDNAME ?? "",
            key: row.KEYFLAG === "X",
            type: `${row.ROLLNAME} ${formatRowType(row)}`.trim(),
          })),
      ),
  },
  element: {
    table: "DD04L",
    key: "ROLLNAME",
    columns: ["DOMNAME"],
    formatSummary: (name, [row]) => `${name} ${row.DATATYPE === "REF" ? `REF TO ${row.DOMNAME}` : formatRowType(row)}`,
  },
  tableType: {
    table: "DD40L",
    key: "TYPENAME",
    columns: ["ROWTYPE", "ACCESSMODE"],
    formatSummary: (name, [row]) =>
      formatTableTypeSummary(
        name,
        ACCESS_TYPES[row.ACCESSMODE ?? ""] ?? "",
        `${row.DATATYPE === "REF" ? "REF TO " : ""}${row.ROWTYPE?.trim() || formatRowType(row)}`,
      ),
  },
  domain: {
    table: "DD01L",
    key: "DOMNAME",
    columns: [],
    formatSummary: (name, [row]) => `${name} ${formatRowType(row)}`,
  },
} satisfies Record<string, Catalog>;

export type DictionaryKind = keyof typeof catalogs;

/** Summaries of the `names` that are active and of this `kind`; `undefined` if the query fails or is truncated. */
export async function readDictionarySummaries(
  adt: AdtClient,
  kind: DictionaryKind,
  names: string[],
): Promise<Map<string, string> | undefined> {
  const { table, key, columns, formatSummary }: Catalog = catalogs[kind];
  if (names.length === 0 || adt.cache.sqlRefusals.has(`table ${table}`)) return undefined;
  const tables = [fromTable(table, [key, ...columns, "DATATYPE LENG DECIMALS"].join(" "), matchAnyValue(key, names))];
  const selection = await selectRows(adt, { tables, limit: MAX_ROWS }).catch(tolerateFailure);
  if (isSqlRefusal(selection)) adt.cache.sqlRefusals.add(`table ${table}`);
  if (isFailure(selection) || !selection.isComplete) return undefined;
  const rowsByName = Map.groupBy(selection.rows, (row) => row[key] ?? "");
  return new Map([...rowsByName].map(([name, rows]) => [name, formatSummary(name, rows as [Row, ...Row[]])]));
}
