// The service runs inside SAP, so the limits of the data preview do not apply to it.
import type { Database } from "../sql/database.ts";
import { findTableByName } from "../sql/tables.ts";
import type { Row } from "../state/objects.ts";
import type { System } from "../state/system.ts";

/** Maps each SQL condition to the value of its `?`. A condition with an empty value is skipped. */
type Filters = Record<string, string>;

/** The key, language and text columns of each text table. */
const textTables = {
  TDEVCT: ["DEVCLASS", "SPRAS", "CTEXT"],
  TRDIRT: ["NAME", "SPRSL", "TEXT"],
  TSTCT: ["TCODE", "SPRSL", "TTEXT"],
  TFTIT: ["FUNCNAME", "SPRAS", "STEXT"],
  FUNCT: ["PARAMETER", "SPRAS", "STEXT"],
  DD02T: ["TABNAME", "DDLANGUAGE", "DDTEXT"],
  DD04T: ["ROLLNAME", "DDLANGUAGE", "DDTEXT"],
  DD07T: ["VALPOS", "DDLANGUAGE", "DDTEXT"],
  E07T: ["TRKORR", "LANGU", "AS4TEXT"],
  SEOCLASSTX: ["CLSNAME", "LANGU", "DESCRIPT"],
} as const;

export const LIKE_PATTERN = "LIKE ? ESCAPE '#'";

/** Only `*` is a wildcard. */
export function toLikePattern(text: string): string {
  return text.replace(/[#%_]/g, "#$&").replaceAll("*", "%");
}

export class TableReader {
  constructor(
    readonly system: System,
    private readonly database: Database,
    private readonly client: string,
    readonly language: string,
  ) {}

  /** `selectFrom` is the SQLite SQL between SELECT and WHERE. */
  select(selectFrom: string, filters: Filters, orderBy = "1"): Row[] {
    const activeFilters = Object.entries(filters).filter(([, value]) => value);
    const sql = `SELECT ${selectFrom} WHERE ${
      ["1", ...activeFilters.map(([condition]) => condition)].join(" AND ")
    } ORDER BY ${orderBy}`;
    const tables = [...sql.matchAll(/(?:FROM|JOIN) \[?(\w+)/g)].flatMap(([, name = ""]) =>
      findTableByName(this.system, name) ?? []
    );
    this.database.loadTables(tables, this.client);
    return this.database.sqlite.prepare(sql).all(...activeFilters.map(([, value]) => value)) as Row[];
  }

  /** Adds TEXT in the logon language, or else in English. */
  addTexts(rows: Row[], table: keyof typeof textTables, filters: Filters = {}): Row[] {
    const [keyColumn, languageColumn, textColumn] = textTables[table];
    const textRows = this.select(`${keyColumn}, ${textColumn} FROM ${table}`, {
      [`${languageColumn} IN ('E', ?)`]: this.language,
      "AS4LOCAL = ?": table.startsWith("DD") ? "A" : "",
      ...filters,
    }, `${languageColumn} <> 'E'`);
    const texts = new Map(textRows.map((row) => [row[keyColumn], row[textColumn]]));
    return rows.map((row) => ({ ...row, TEXT: texts.get(row[keyColumn]) ?? "" }));
  }
}

/** A LEFT JOIN of the TADIR entry with the alias `d`. */
export function buildDirectoryJoin(type: string, nameColumn: string): string {
  return `LEFT JOIN TADIR d ON d.PGMID = 'R3TR' AND d.OBJECT = '${type}' AND d.OBJ_NAME = ${nameColumn} AND d.DELFLAG = ''`;
}
