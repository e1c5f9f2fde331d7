// The tables that define search helps, classic views, GUI statuses, variants and the start checks of transactions.
import type { RepositoryObject, Row } from "../../state/objects.ts";
import type { System } from "../../state/system.ts";
import { defineTable, type SqlTable } from "../table.ts";
import { getProgramName } from "./includes.ts";
import { getMasterLanguageKey, getObjectsByKind } from "./values.ts";

/** An object's `rows` hold its entries in these tables, each with the table's name in `TABLE`. */
const getStoredRows = (table: string) => (object: RepositoryObject) =>
  object.rows.filter(({ TABLE }) => TABLE === table);

/** `columnSpec` starts with the column that holds the object's name. Omitted versions are active. */
function defineObjectTable(name: string, codes: string[], columnSpec: string, getRows = getStoredRows(name)): SqlTable {
  const key = /\w+/.exec(columnSpec)![0];
  return defineTable(name, columnSpec, (system: System) =>
    getObjectsByKind(system, ...codes).flatMap((object) => {
      const language = getMasterLanguageKey(object);
      const defaults = { AS4LOCAL: "A", DDLANGUAGE: language, SPRSL: language, LANG: language, LANGU: language };
      const keyValue = codes.includes("PROG") ? getProgramName(object) : object.name;
      return getRows(object).map((row): Row => ({ ...defaults, [key]: keyValue, ...row }));
    }));
}

const getTextRows = ({ description }: RepositoryObject) => [{ DDTEXT: description }];
const defineDictionaryTable = (
  name: string,
  code: string,
  key: string,
  columns: string,
  getRows?: typeof getTextRows,
) => defineObjectTable(name, [code], `*${key}:C30 *AS4LOCAL:C1 ${columns}`, getRows);
const TEXT_COLUMNS = "*DDLANGUAGE:C1 DDTEXT:C60";
const PROGRAMS = ["PROG", "FUGR"];

export const classicObjectTables: SqlTable[] = [
  defineDictionaryTable(
    "DD30L",
    "SHLP",
    "SHLPNAME",
    "ISSIMPLE:C1 SELMETHOD:C30 SELMTYPE:C1 TEXTTAB:C30 SELMEXIT:C30 DIALOGTYPE:C1",
  ),
  defineDictionaryTable("DD30T", "SHLP", "SHLPNAME", TEXT_COLUMNS, getTextRows),
  defineDictionaryTable("DD31S", "SHLP", "SHLPNAME", "*SUBSHLP:C30 SHPOSITION:N4"),
  defineDictionaryTable(
    "DD32S",
    "SHLP",
    "SHLPNAME",
    "*FIELDNAME:C30 FLPOSITION:N4 ROLLNAME:C30 SHLPINPUT:C1 SHLPOUTPUT:C1 SHLPSELPOS:N2 SHLPLISPOS:N2 DEFAULTVAL:C21",
  ),
  defineDictionaryTable("DD33S", "SHLP", "SHLPNAME", "*FIELDNAME:C30 *SUBSHLP:C30 *SUBFIELD:C30"),
  defineDictionaryTable("DD25L", "VIEW", "VIEWNAME", "AGGTYPE:C1 VIEWCLASS:C1 ROOTTAB:C30"),
  defineDictionaryTable("DD25T", "VIEW", "VIEWNAME", TEXT_COLUMNS, getTextRows),
  defineDictionaryTable(
    "DD27S",
    "VIEW",
    "VIEWNAME",
    "*OBJPOS:N4 VIEWFIELD:C30 TABNAME:C30 FIELDNAME:C30 KEYFLAG:C1 ROLLNAME:C30",
  ),
  defineDictionaryTable(
    "DD28S",
    "VIEW",
    "CONDNAME",
    "*POSITION:N4 TABNAME:C30 FIELDNAME:C30 NEGATION:C3 OPERATOR:C2 CONSTANTS:C50 AND_OR:C3",
  ),
  defineObjectTable("TSTCA", ["TRAN"], "*TCODE:C20 *OBJCT:C10 *FIELD:C10 VALUE:C40"),
  defineObjectTable("D021T", PROGRAMS, "*PROG:C40 *DYNR:C4 *LANG:C1 *FLDN:C132"),
  defineObjectTable("RSMPTEXTS", PROGRAMS, "*PROGNAME:C40 *SPRSL:C1 *OBJ_TYPE:C1 *OBJ_CODE:C20 TEXT:C70"),
  defineObjectTable("VARID", PROGRAMS, "*REPORT:C40 *MANDT:C3 *VARIANT:C14 PROTECTED:C1"),
  defineObjectTable("VARIT", PROGRAMS, "*REPORT:C40 *LANGU:C1 *VARIANT:C14 VTEXT:C30"),
];
