// The standard library as files: classes, common Dictionary types and the type group ABAP.
import { type Column, defineTable } from "../../sql/table.ts";
import {
  createDataElementFile,
  createTableFile,
  createXmlFile,
  getFileName,
  getTypeFields,
  renderRecord,
} from "../dictionary-files.ts";
import type { ProgramFile } from "../protocol.ts";
import { libraryClasses } from "./classes.ts";

const parseColumns = (spec: string): Column[] => defineTable("", spec, () => []).columns;

const DATA_ELEMENTS = parseColumns(
  `ABAP_BOOLEAN:C1 BOOLE_D:C1 BOOLEAN:C1 FLAG:C1 XFELD:C1 XSDBOOLEAN:C1 INT1:b3 INT2:s5 INT4:I10 TIMESTAMP:P15
  TIMESTAMPL:P21.7 TZNTSTMPL:P21.7 TIMEZONE:C6 TZNZONE:C6 DATS:D8 DATUM:D8 SYDATUM:D8 TIMS:T6 UZEIT:T6 SYUZEIT:T6
  SYUNAME:C12 UNAME:C12 SYLANGU:C1 SPRAS:C1 LANGU:C1 SYSUBRC:I10 SYTABIX:I10 SYINDEX:I10 SYMSGID:C20 SYMSGNO:N3
  SYMSGTY:C1 SYMSGV:C50 SYREPID:C40 PROGNAME:C40 SOBJ_NAME:C40 TABNAME:C30 FIELDNAME:C30 SEOCLSNAME:C30 DEVCLASS:C30 MEINS:C3
  SCX_ATTRNAME:C255 SOTR_CONC:C32 SYSUUID_X16:X16 SYSUUID_C32:C32 BAPI_MTYPE:C1 BAPI_MSG:C220 DDSIGN:C1 DDOPTION:C2`,
);
const STRUCTURES: Record<string, string> = {
  SCX_T100KEY: "MSGID:C20 MSGNO:N3 ATTR1:C255 ATTR2:C255 ATTR3:C255 ATTR4:C255",
  SYMSG: "MSGTY:C1 MSGID:C20 MSGNO:N3 MSGV1:C50 MSGV2:C50 MSGV3:C50 MSGV4:C50",
  SUBMATCH_RESULT: "OFFSET:I10 LENGTH:I10",
};
/** The row types of standard table types. */
const TABLE_TYPES = parseColumns("STRING_TABLE:g STRINGTAB:g INT4_TABLE:I10");
const SIZED_TYPE = /^(?:(CHAR|TEXT)|NUMC)(\d{1,4})$/;

const TYPE_GROUP = `TYPE-POOL abap.
TYPES: abap_typekind TYPE c LENGTH 1, abap_typecategory TYPE c LENGTH 1, abap_tablekind TYPE c LENGTH 1,
  abap_abstypename TYPE c LENGTH 200, abap_compname TYPE c LENGTH 30, abap_encoding TYPE c LENGTH 20,
  BEGIN OF abap_compdescr, length TYPE i, decimals TYPE i, type_kind TYPE abap_typekind, name TYPE abap_compname,
  END OF abap_compdescr,
  abap_compdescr_tab TYPE STANDARD TABLE OF abap_compdescr WITH KEY name,
  BEGIN OF abap_keydescr, name TYPE abap_compname, END OF abap_keydescr,
  abap_keydescr_tab TYPE STANDARD TABLE OF abap_keydescr WITH KEY name,
  BEGIN OF abap_componentdescr, name TYPE string, type TYPE REF TO cl_abap_datadescr, as_include TYPE abap_bool,
    suffix TYPE string, END OF abap_componentdescr,
  abap_component_tab TYPE STANDARD TABLE OF abap_componentdescr WITH KEY name,
  BEGIN OF abap_simple_componentdescr, name TYPE string, type TYPE REF TO cl_abap_datadescr,
  END OF abap_simple_componentdescr,
  abap_component_view_tab TYPE STANDARD TABLE OF abap_simple_componentdescr WITH KEY name,
  BEGIN OF abap_sortorder, name TYPE string, descending TYPE abap_bool, astext TYPE abap_bool, END OF abap_sortorder,
  abap_sortorder_tab TYPE STANDARD TABLE OF abap_sortorder WITH DEFAULT KEY.`;
const TYPE_GROUP_NAMES = new Set(TYPE_GROUP.toUpperCase().match(/\bABAP_(?!BOOL)\w+/g));

/** `name` is in upper case. */
export function findLibraryFile(name: string): ProgramFile | undefined {
  const source = libraryClasses.get(name);
  if (source) return { name: getFileName(name, source.startsWith("CLASS") ? "clas.abap" : "intf.abap"), text: source };
  if (TYPE_GROUP_NAMES.has(name)) return { name: "abap.type.abap", text: TYPE_GROUP };
  if (Object.hasOwn(STRUCTURES, name)) return createTableFile(name, parseColumns(STRUCTURES[name]!));
  const rowType = TABLE_TYPES.find((each) => each.name === name);
  if (rowType) return createXmlFile(name, "ttyp", renderRecord("DD40V", { TYPENAME: name, ...getTypeFields(rowType) }));
  const [, isText, length] = SIZED_TYPE.exec(name) ?? [];
  const type = length
    ? { type: isText ? "C" : "N", length: Number(length), decimals: 0 }
    : DATA_ELEMENTS.find((each) => each.name === name);
  return type && createDataElementFile(name, type);
}

/** Returns `files` with the library files that they name, transitively. */
export function addLibraryFiles(files: ProgramFile[]): ProgramFile[] {
  const filesByName = new Map(files.map((file) => [file.name, file]));
  const visitedNames = new Set<string>();
  for (const { text } of filesByName.values()) {
    for (const [name] of text.toUpperCase().matchAll(/\w+/g)) {
      const file = visitedNames.has(name) ? undefined : findLibraryFile(name);
      visitedNames.add(name);
      if (file && !filesByName.has(file.name)) filesByName.set(file.name, file);
    }
  }
  return [...filesByName.values()];
}
