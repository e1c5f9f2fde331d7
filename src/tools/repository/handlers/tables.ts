import { BUILT_IN_TYPE } from "../../../abap/ddl-text.ts";
import { parseTableFields, type TableField } from "../../../abap/table-fields.ts";
import type { AdtClient } from "../../../adt/client.ts";
import { readContent } from "../../../adt/source/content.ts";
import { readMetadata } from "../../../adt/objects/metadata.ts";
import { getPart, type SapObject } from "../../../adt/objects/object.ts";
import { matchPattern, matchValue } from "../../../adt/sql/conditions.ts";
import { selectAllRows, selectWithFallback } from "../../../adt/sql/fallback.ts";
import type { QueryTable } from "../../../adt/sql/query.ts";
import { fromObjectDirectory, fromTable, toLeftJoin } from "../../../adt/sql/tables.ts";
import { joinTextTable } from "../../../adt/sql/text-tables.ts";
import { listBySearch } from "./search-fallback.ts";
import {
  createNotFoundFailure,
  createSqlRequiredFailure,
  formatMissingFieldsWarning,
  type MethodHandler,
  type MethodRequest,
  resolveSingleObject,
} from "./handler.ts";

function getHeaderTables(
  { textArgs: { package: packagePattern, pattern }, sapLanguage }: MethodRequest,
): QueryTable[] {
  const tables = fromTable("DD02L", "TABNAME TABCLASS CONTFLAG", pattern && matchPattern("TABNAME", pattern));
  const entries = fromObjectDirectory(
    "TABL",
    "TABNAME=OBJ_NAME DEVCLASS",
    packagePattern && matchPattern("DEVCLASS", packagePattern),
  );
  return [
    ...packagePattern ? [entries, tables] : [tables, toLeftJoin(entries)],
    ...joinTextTable(sapLanguage, "DD02T", "TABNAME", "TEXT=DDTEXT"),
  ];
}

export const tableListHandler: MethodHandler = {
  handleRequest: (request) =>
    selectWithFallback(request.adt, { tables: getHeaderTables(request), orderBy: ["TABNAME"], limit: request.limit }),
  handleWithoutSql: (request) =>
    listBySearch(
      request,
      "TABL",
      (hit) => ({ TABNAME: hit.name, TEXT: hit.description, DEVCLASS: hit.package }),
      "TABCLASS, CONTFLAG, some of TEXT",
    ),
};

/** The ABAP Dictionary's limit for nested includes. */
const MAX_INCLUDE_DEPTH = 9;

const readActiveSource = async (adt: AdtClient, table: SapObject) =>
  (await readContent(adt, getPart(table), "active")).text;

async function expandFields(adt: AdtClient, source: string, depth = 0): Promise<TableField[]> {
  const fields = parseTableFields(source);
  if (fields.length === 0 || depth > MAX_INCLUDE_DEPTH) {
    throw createSqlRequiredFailure("Reading the fields of this definition");
  }
  const expanded = await Promise.all(fields.map(async (field) => {
    if (!field.name.startsWith(".")) return field;
    const [structure = "", suffix = ""] = field.type.split(" WITH SUFFIX ");
    const included = await expandFields(
      adt,
      await readActiveSource(adt, await resolveSingleObject(adt, structure, "TABL")),
      depth + 1,
    );
    return included.map(({ name, type }) => ({ name: name + suffix, type, key: field.key }));
  }));
  return expanded.flat();
}

/** Built-in types whose DATATYPE code differs from their DDL name. */
const DATA_TYPES: Record<string, string> = { string: "STRG", sstring: "SSTR", rawstring: "RSTR" };

function toFieldRow({ name, type, key }: TableField, index: number) {
  const [, builtIn, length, decimals] = BUILT_IN_TYPE.exec(type) ?? [];
  return {
    FIELDNAME: name,
    POSITION: String(index + 1).padStart(4, "0"),
    KEYFLAG: key ? "X" : "",
    ROLLNAME: builtIn ? "" : type,
    DATATYPE: builtIn && (DATA_TYPES[builtIn] ?? builtIn.toUpperCase()),
    LENG: length?.padStart(6, "0"),
    DECIMALS: decimals?.padStart(6, "0"),
  };
}

export const tableDetailHandler: MethodHandler = {
  async handleRequest(request) {
    const { adt, textArgs: { table: name = "" }, sapLanguage } = request;
    if (name.includes("*")) throw createNotFoundFailure("table", name);
    const [[header], fields, FOREIGN_KEYS, indexFields] = await Promise.all([
      selectAllRows(adt, "TABNAME", ...getHeaderTables({ ...request, textArgs: { pattern: name } })),
      selectAllRows(
        adt,
        "POSITION",
        fromTable(
          "DD03L",
          "FIELDNAME POSITION KEYFLAG ROLLNAME DATATYPE LENG DECIMALS CHECKTABLE",
          matchValue("TABNAME", name),
        ),
        ...joinTextTable(sapLanguage, "DD04T", "ROLLNAME", "TEXT=DDTEXT"),
      ),
      selectAllRows(
        adt,
        "FIELDNAME",
        fromTable("DD08L", "FIELDNAME CHECKTABLE FRKART CARDLEFT CARD", matchValue("TABNAME", name)),
      ),
      selectAllRows(
        adt,
        "INDEXNAME POSITION",
        fromTable("DD12L", "SQLTAB INDEXNAME UNIQUEFLAG", matchValue("SQLTAB", name)),
        fromTable("DD17S", "SQLTAB INDEXNAME POSITION FIELDNAME"),
      ),
    ]);
    if (!header) throw createNotFoundFailure("table", name);
    const INDEXES = [...Map.groupBy(indexFields, (row) => row.INDEXNAME)].map(([INDEXNAME, rows]) => ({
      INDEXNAME,
      UNIQUEFLAG: rows[0]!.UNIQUEFLAG,
      FIELDS: rows.map(({ POSITION, FIELDNAME }) => ({ POSITION, FIELDNAME })),
    }));
    // A name that starts with a dot marks where an include or an append begins.
    const FIELDS = fields.filter(({ FIELDNAME }) => !FIELDNAME!.startsWith("."));
    return { rows: [{ ...header, FIELDS, FOREIGN_KEYS, INDEXES }] };
  },
  async handleWithoutSql({ adt, textArgs }) {
    const table = await resolveSingleObject(adt, textArgs.table!, "TABL");
    const [source, header] = await Promise.all([readActiveSource(adt, table), readMetadata(adt, table)]);
    const row = {
      TABNAME: table.name,
      TEXT: header.description,
      CONTFLAG: /@AbapCatalog\.deliveryClass\s*:\s*#(\w)/i.exec(source)?.[1],
      DEVCLASS: header.package,
      FIELDS: (await expandFields(adt, source)).map(toFieldRow),
    };
    const missingFields =
      "TABCLASS, FOREIGN_KEYS, INDEXES, appended fields, and the types and texts that data elements give";
    return { rows: [row], warnings: [formatMissingFieldsWarning(missingFields)] };
  },
};
