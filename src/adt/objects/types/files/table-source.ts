// Builds the source of a table, structure or append from the Dictionary's rows.
import { inferMeasure, REFERENCE_ANNOTATIONS } from "../../../../abap/table-definition.ts";
import { needsLength } from "../../documents/built-in.ts";
import { rejectContent, type ValueReader } from "./asxml.ts";
import { DICTIONARY_INTERNALS } from "./definitions.ts";
import { builtInFields, parseFields } from "./fields.ts";
import {
  APPEND_FIELD,
  CARDINALITIES,
  ENHANCEMENT_CATEGORIES,
  FOREIGN_KEY_TYPES,
  INCLUDE_FIELD,
  MAINTENANCE_MODES,
  SUFFIX_INCLUDE_PREFIX,
} from "./table-codes.ts";

const DERIVED_FIELD_ELEMENTS =
  `${DICTIONARY_INTERNALS} TABNAME POSITION DDLANGUAGE INTTYPE INTLEN MASK MASKLEN DOMNAME ` +
  "SHLPORIGIN VALEXI CHECKTABLE ANONYMOUS REFTYPE OUTPUTLEN";
const APPEND_FIELDS = [APPEND_FIELD, ".APPEND"];

const quoteText = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** A value that is not a name would be parsed as further declarations. */
function readName(row: ValueReader, tag: string): string {
  const name = row.getText(tag).toLowerCase();
  if (/^[\w/]+$/.test(name)) return name;
  return /^[\w/%$#-]+$/.test(name)
    ? `"${name}"`
    : rejectContent(`${tag} has the invalid value ${JSON.stringify(name)}`);
}

function readCode(row: ValueReader, tag: string, values: Record<string, string>): string {
  const code = row.getText(tag);
  return Object.hasOwn(values, code)
    ? values[code]!
    : rejectContent(`${tag} has the invalid value ${JSON.stringify(code)}`);
}

function formatFieldType(row: ValueReader): string {
  const { dataType, length, decimals } = parseFields(builtInFields, row);
  const prefix = row.getText("COMPTYPE") === "R" ? "reference to " : "";
  if (row.getText("ROLLNAME")) return prefix + readName(row, "ROLLNAME");
  const name = String(dataType);
  if (!/^\w+$/.test(name)) rejectContent(`the field ${row.getText("FIELDNAME")} has neither ROLLNAME nor DATATYPE`);
  const hasDecimals = /^(CURR|QUAN|(DF\d\d_)?DEC)$/.test(name);
  const size = needsLength(name) || name.endsWith("STRING") ? `(${length}${hasDecimals ? `,${decimals}` : ""})` : "";
  return `${prefix}abap.${name.toLowerCase()}${size}`;
}

function formatReference(row: ValueReader, rowsByName: Map<string, ValueReader>): string[] {
  if (!row.getText("REFFIELD")) return [];
  const target = rowsByName.get(row.getText("REFFIELD"));
  const hints = [
    row.getText("DATATYPE"),
    row.getText("REFFIELD"),
    target?.getText("ROLLNAME"),
    target?.getText("DATATYPE"),
  ];
  const annotation = REFERENCE_ANNOTATIONS[inferMeasure(hints.join(" ")) ?? "unit"];
  return [`@Semantics.${annotation} : '${readName(row, "REFTABLE")}.${readName(row, "REFFIELD")}'`];
}

function formatForeignKey(key: ValueReader, conditionRows: ValueReader[]) {
  key.ignoreElements("TABNAME DDLANGUAGE");
  const [label, keyType] = [key.getText("DDTEXT"), FOREIGN_KEY_TYPES[key.getText("FRKART")]];
  const cardinalities = ["CARD", "CARDLEFT"].flatMap((tag) => CARDINALITIES[key.getText(tag)] ?? []);
  const conditions = conditionRows.flatMap((row) => {
    row.ignoreElements("TABNAME CHECKTABLE CHECKFIELD PRIMPOS DOMNAME DATATYPE");
    const table = row.getText("FORTABLE");
    // A generic key field has no condition.
    if (table === "*") return [];
    const value = /^'[^'\n]*'$/.test(table) ? table : `${readName(row, "FORTABLE")}.${readName(row, "FORKEY")}`;
    return `${readName(row, "CHECKFIELD")} = ${value}`;
  });
  const cardinality = cardinalities.length === 2 ? `[${cardinalities}] ` : "";
  return {
    annotations: [
      ...label ? [`@AbapCatalog.foreignKey.label : ${quoteText(label)}`] : [],
      ...keyType ? [`@AbapCatalog.foreignKey.keyType : ${keyType}`] : [],
      `@AbapCatalog.foreignKey.screenCheck : ${key.getText("CHECKFLAG") === ""}`,
    ],
    clause: `\n    with foreign key ${cardinality}${readName(key, "CHECKTABLE")}` +
      (conditions.length ? `\n      where ${conditions.join("\n        and ")}` : ""),
  };
}

function formatInclude(row: ValueReader, fieldName: string): string {
  row.ignoreElements("DDTEXT COMPTYPE");
  const group = row.getText("GROUPNAME") && `${readName(row, "GROUPNAME")} : `;
  const suffix = fieldName === INCLUDE_FIELD ? "" : fieldName.slice(SUFFIX_INCLUDE_PREFIX.length).toLowerCase();
  if (!/^\w*$/.test(suffix)) rejectContent(`FIELDNAME has the invalid value ${JSON.stringify(fieldName)}`);
  return `${group}include ${readName(row, "PRECFIELD")}${suffix && ` with suffix ${suffix}`}`;
}

function formatFieldLines(values: ValueReader): string[] {
  const getFieldName = (row: ValueReader) => row.getText("FIELDNAME");
  const rowsByName = new Map(values.getRows("DD03P_TABLE").map((row) => [getFieldName(row), row]));
  const foreignKeys = new Map(values.getRows("DD08V_TABLE").map((row) => [getFieldName(row), row]));
  const conditionsByName = Map.groupBy(values.getRows("DD05M_TABLE"), getFieldName);
  return values.getRows("DD03P_TABLE").flatMap((row) => {
    const name = getFieldName(row);
    row.ignoreElements(DERIVED_FIELD_ELEMENTS);
    // These rows come from an append, an include or a nested structure.
    if (APPEND_FIELDS.includes(name) || Number(row.getText("ADMINFIELD")) || Number(row.getText("DEPTH"))) {
      row.ignoreAll();
      return [];
    }
    const [key, notNull] = [row.getText("KEYFLAG") && "key ", row.getText("NOTNULL") && " not null"];
    if (name.startsWith(".")) return `${key}${formatInclude(row, name)}${notNull};`;
    const foreignKey = foreignKeys.has(name)
      ? formatForeignKey(foreignKeys.get(name)!, conditionsByName.get(name) ?? [])
      : undefined;
    const label = row.getText("DDTEXT");
    return [
      ...label && !row.getText("ROLLNAME") ? [`@EndUserText.label : ${quoteText(label)}`] : [],
      ...row.getText("LANGUFLAG") ? ["@AbapCatalog.textLanguage"] : [],
      ...foreignKey?.annotations ?? [],
      ...formatReference(row, rowsByName),
      `${key}${readName(row, "FIELDNAME")} : ${formatFieldType(row)}${notNull}${foreignKey?.clause ?? ""};`,
    ];
  });
}

/** `header` is DD02V. */
export function formatTableSource(name: string, header: ValueReader, values: ValueReader): string {
  header.ignoreElements(`${DICTIONARY_INTERNALS} CLIDEP LANGDEP`);
  const statement = readCode(header, "TABCLASS", {
    TRANSP: "define table",
    INTTAB: "define structure",
    APPEND: "extend type",
  });
  const tableAnnotations = statement === "define table"
    ? [
      `@AbapCatalog.tableCategory : ${header.getText("IS_GTT") ? "#GLOBAL_TEMPORARY" : "#TRANSPARENT"}`,
      `@AbapCatalog.deliveryClass : #${readName(header, "CONTFLAG").toUpperCase()}`,
      `@AbapCatalog.dataMaintenance : ${readCode(header, "MAINFLAG", MAINTENANCE_MODES)}`,
    ]
    : [];
  const base = statement === "extend type" ? ` ${readName(header, "SQLTAB")} with` : "";
  return [
    `@EndUserText.label : ${quoteText(header.getText("DDTEXT") || name)}`,
    `@AbapCatalog.enhancement.category : ${readCode(header, "EXCLASS", ENHANCEMENT_CATEGORIES)}`,
    ...tableAnnotations,
    `${statement}${base} ${name.toLowerCase()} {`,
    "",
    ...formatFieldLines(values).map((line) => `  ${line}`),
    "",
    "}",
  ].join("\n");
}
