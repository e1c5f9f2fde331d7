// The methods of the repository service. One tool is generated from each definition.

export const parameterTypes = ["name", "text", "flag", "date", "number"] as const;

export interface Parameter {
  /** The parameter's name in the service. */
  remoteName: string;
  /** A `name` is sent in upper case, a `text` unchanged. */
  type: typeof parameterTypes[number];
  required?: boolean;
  description?: string;
}

export interface Method {
  tool: string;
  remoteName: string;
  description: string;
  /** `documented` by the service, `inferred` from its conventions, or `added` by SAP_ICF_CATALOG. */
  origin: "documented" | "inferred" | "added";
  /** Set by SAP_ICF_CATALOG alone. */
  backend?: "icf" | "adt";
  parameters: Record<string, Parameter>;
  /** It takes `max_rows`. */
  list?: boolean;
  needsFilter?: boolean;
  /** It takes `line_from` and `line_to`. */
  source?: boolean;
  fields: string[];
  /** The table-valued fields, which asXML does not distinguish from strings or structures. */
  tables: string[];
  example?: Record<string, string | number | boolean>;
}

type ParameterDefinition = Omit<Parameter, "remoteName">;
type MethodDefinition = Omit<Method, "tool" | "remoteName" | "parameters" | "fields" | "tables"> & {
  parameters: Record<string, ParameterDefinition>;
  /** Separated by spaces. `FIELDS[A B]` is a table with the fields A and B. */
  fields: string;
};

export const maxRowsParameter: Parameter = { remoteName: "IV_MAX_ROWS", type: "number", description: "0 means all" };
export const toRemoteName = (parameter: string): string => `IV_${parameter.toUpperCase()}`;

function defineMethod(remoteName: string, { parameters, fields, ...row }: MethodDefinition): Method {
  const parameterEntries = Object.entries(parameters).map((
    [name, definition],
  ) => [name, { ...definition, remoteName: toRemoteName(name) }]);
  return {
    ...row,
    tool: remoteName.toLowerCase(),
    remoteName,
    parameters: { ...Object.fromEntries(parameterEntries), ...row.list && { max_rows: maxRowsParameter } },
    fields: [...new Set(fields.match(/\w+/g))],
    tables: fields.match(/\w+(?=\[)/g) ?? [],
  };
}

const name: ParameterDefinition = { type: "name" };
const required: ParameterDefinition = { type: "name", required: true };
const pattern: ParameterDefinition = { type: "name", description: "Name; * is a wildcard" };
const flag: ParameterDefinition = { type: "flag" };
const date: ParameterDefinition = { type: "date", description: "YYYY-MM-DD" };
const objectType: ParameterDefinition = { type: "name", description: "PROG, CLAS, TABL, FUNC…" };

const PROGRAM = "NAME TEXT SUBC DEVCLASS CNAM CDAT UNAM UDAT";
const TABLE = "TABNAME TEXT TABCLASS CONTFLAG DEVCLASS";
const FUNCTION = "FUNCNAME TEXT AREA FMODE DEVCLASS";
const LINES = "SOURCE_CODE_LINES SOURCE_CODE_RANGE";

export const builtInMethods: readonly Method[] = [
  defineMethod("GET_PACKAGE_LIST", {
    origin: "documented",
    description: "List packages.",
    list: true,
    parameters: { pattern },
    fields: "DEVCLASS TEXT PARENTCL DLVUNIT",
    example: { pattern: "Z*" },
  }),
  defineMethod("GET_OBJECT_LIST_BY_PACKAGE", {
    origin: "documented",
    description: "List the objects of a package.",
    list: true,
    parameters: { package: required, object_type: { type: "name", description: "PROG, CLAS, TABL, FUGR…" } },
    fields: "PGMID OBJECT OBJ_NAME DEVCLASS AUTHOR",
    example: { package: "ZFI01", object_type: "PROG" },
  }),
  defineMethod("GET_PROGRAM_LIST", {
    origin: "documented",
    description: "List programs and includes by package or pattern. The dates filter the last change.",
    list: true,
    needsFilter: true,
    parameters: { package: name, pattern, date_from: date, date_to: date },
    fields: PROGRAM,
    example: { package: "ZFI01", date_from: "2026-01-01" },
  }),
  defineMethod("GET_FIELD_LIST_BY_TEXT", {
    origin: "documented",
    description: "Find data elements whose labels contain a business term, with the table fields that use them.",
    list: true,
    parameters: { text: { type: "text", required: true } },
    fields: "ROLLNAME TEXT DOMNAME DATATYPE LENG USED_TABLES[TABNAME FIELDNAME]",
    example: { text: "company code" },
  }),
  defineMethod("GET_TABLE_LIST", {
    origin: "inferred",
    description: "List tables and structures by package or pattern.",
    list: true,
    needsFilter: true,
    parameters: { package: name, pattern },
    fields: TABLE,
    example: { pattern: "ZFI*" },
  }),
  defineMethod("GET_TABLE_DETAIL", {
    origin: "inferred",
    description: "Fields, foreign keys and indexes of a table or structure.",
    parameters: { table: required },
    fields: `${TABLE} FIELDS[FIELDNAME POSITION KEYFLAG ROLLNAME DATATYPE LENG DECIMALS CHECKTABLE] ` +
      "FOREIGN_KEYS[FRKART CARDLEFT CARD] INDEXES[INDEXNAME UNIQUEFLAG]",
    example: { table: "T001" },
  }),
  defineMethod("GET_DATA_ELEMENT_DETAIL", {
    origin: "inferred",
    description: "Type, labels, domain and fixed values of a data element.",
    parameters: { name: required },
    fields: "ROLLNAME TEXT DOMNAME DATATYPE LENG REPTEXT SCRTEXT_S SCRTEXT_M SCRTEXT_L ENTITYTAB CONVEXIT " +
      "VALUES[DOMVALUE_L DOMVALUE_H]",
    example: { name: "BUKRS" },
  }),
  defineMethod("GET_PROGRAM_SOURCE", {
    origin: "documented",
    description: "Source and transaction codes of a program, include, class, interface or function group.",
    source: true,
    parameters: { program: required, with_includes: flag, with_screens: flag },
    fields: `${PROGRAM} SOURCE_CODE ${LINES} INCLUDES[NAME] INCLUDES_TOTAL INCLUDES_RANGE SCREENS[DNUM] TCODES[TCODE]`,
    example: { program: "SAPMV45A", with_includes: true },
  }),
  defineMethod("GET_FUNCTION_LIST", {
    origin: "inferred",
    description: "List function modules by package, pattern or function group.",
    list: true,
    needsFilter: true,
    parameters: { package: name, pattern, group: name },
    fields: FUNCTION,
    example: { pattern: "BAPI_COMPANYCODE*" },
  }),
  defineMethod("GET_FUNCTION_DETAIL", {
    origin: "documented",
    description: "Parameters and source of a function module.",
    source: true,
    parameters: { function: required },
    fields: `${FUNCTION} PARAMETERS[PARAMETER PARAMTYPE STRUCTURE DEFAULTVAL OPTIONAL REFERENCE PPOSITION] ` +
      `FUNC_SOURCE ${LINES}`,
    example: { function: "BAPI_COMPANYCODE_GETLIST" },
  }),
  defineMethod("GET_VERSION_LIST", {
    origin: "inferred",
    description: "Version history of an object. 00000 is the active version.",
    list: true,
    parameters: { object_name: required, object_type: objectType },
    fields: "VERSNO AUTHOR DATUM ZEIT KORRNUM TEXT",
    example: { object_name: "ZFI_REPORT" },
  }),
  defineMethod("GET_VERSION_SOURCE", {
    origin: "documented",
    description: "Source of one version from get_version_list.",
    source: true,
    parameters: { object_name: required, version: required, object_type: objectType },
    fields: `VERSNO SOURCE_CODE ${LINES}`,
    example: { object_name: "ZFI_REPORT", version: "00001" },
  }),
  defineMethod("GET_CLASS_DETAIL", {
    origin: "inferred",
    description: "Superclass, interfaces and components of a class or interface; get_program_source has its source.",
    parameters: { class: required },
    fields: "CLSNAME TEXT CLSTYPE RELATIONS[REFCLSNAME RELTYPE] COMPONENTS[CMPNAME CMPTYPE]",
    example: { class: "CL_ABAP_TYPEDESCR" },
  }),
  defineMethod("GET_TRANSPORT_LIST", {
    origin: "inferred",
    description: "List transport requests and tasks. With trkorr: that one, with its objects.",
    list: true,
    parameters: { trkorr: name, user: name, date_from: date, date_to: date },
    fields: "TRKORR TEXT TRFUNCTION TRSTATUS TARSYSTEM AS4USER AS4DATE STRKORR OBJECTS[PGMID OBJECT OBJ_NAME]",
    example: { user: "DEVELOPER" },
  }),
  defineMethod("GET_WHERE_USED_LIST", {
    origin: "inferred",
    description: "What uses an object, by SAP's index, which misses dynamic calls.",
    list: true,
    parameters: { object_name: required, object_type: { ...objectType, required: true } },
    fields: "INCLUDE NAME OBJECT",
    example: { object_name: "T001", object_type: "TABL" },
  }),
  defineMethod("GET_TCODE_INFO", {
    origin: "documented",
    description: "The program, screen or method behind a transaction code.",
    parameters: { tcode: required },
    fields: "TCODE TEXT PGMNA DYPNO KIND PARAM DEVCLASS",
    example: { tcode: "VA01" },
  }),
  defineMethod("GET_OBJECT_TYPE", {
    origin: "documented",
    description: "Type and package of every object with this name.",
    parameters: { object_name: required },
    fields: "OBJECT OBJ_NAME DEVCLASS",
    example: { object_name: "BKPF" },
  }),
];
