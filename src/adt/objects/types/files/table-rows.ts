// Derives the Dictionary's rows from the source of a table, structure or append.
import { BUILT_IN_TYPE } from "../../../../abap/ddl-text.ts";
import { getImpliedSize } from "../../documents/built-in.ts";
import { rejectContent, type XmlValues } from "./asxml.ts";
import { COMPLEX_DATA_TYPES, findKindCode } from "./definitions.ts";
import { builtInFields, createDigits, findCode, formatFields, formatPosition } from "./fields.ts";
import type { FileOutput } from "./mapping.ts";
import {
  APPEND_FIELD,
  CARDINALITIES,
  ENHANCEMENT_CATEGORIES,
  FOREIGN_KEY_TYPES,
  INCLUDE_FIELD,
  MAINTENANCE_MODES,
  SUFFIX_INCLUDE_PREFIX,
} from "./table-codes.ts";

const LITERAL = "'(?:[^'\\n]|'')*'";
const NAME = String.raw`(?:[\w/]+|"[^"\n]+")`;
const ANNOTATION = String.raw`\s*@([\w.]+)(?:\s*:\s*(${LITERAL}|#?\w+|\[[^\]]*\]))?`;
const STATEMENT = /^\s*(?:define\s+(table|structure|type)|extend\s+type\s+([\w/]+)\s+with)\s+[\w/]+\s*\{/i;
const DECLARATION = new RegExp(`(?:${LITERAL}|[^;'])+;`, "gy");
const FIELD = new RegExp(
  String
    .raw`^\s*(?<key>key\s+)?(?:(?<name>${NAME})\s*:\s*)?(?:(?<include>include\s+)|(?<reference>reference\s+to\s+))?` +
    String.raw`(?<type>abap\.\w+(?:\s*\([\d\s,]+\))?|[\w/]+)(?:\s+with\s+suffix\s+(?<suffix>\w+))?` +
    String.raw`(?<notNull>\s+not\s+null)?(?<rest>[^]*);$`,
  "i",
);
const FOREIGN_KEY = new RegExp(
  String.raw`^\s*with\s+foreign\s+key\s+(?:\[\s*([\d.*]+)\s*,\s*([\d.*]+)\s*\]\s*)?([\w/]+)` +
    String.raw`((?:\s+(?:where|and)\s+[\w/]+\s*=\s*(?:${LITERAL}|[\w/.]+))*)`,
  "i",
);
const CONDITION = new RegExp(String.raw`([\w/]+)\s*=\s*(?:(${LITERAL})|([\w/]+)\.([\w/]+))`, "g");

/** The ABAP type of each built-in type that is not character-like, and its size in bytes if that is fixed. */
const INTERNAL_TYPES: [RegExp, string, number?][] = [
  [/^NUMC|^ACCP/, "N"],
  [/^DAT[SN]/, "D"],
  [/^TIM[SN]/, "T"],
  [/^(DEC|CURR|QUAN)$/, "P"],
  [/^L?RAW$/, "X"],
  [/^INT1/, "X", 1],
  [/^INT2/, "X", 2],
  [/^INT4/, "X", 4],
  [/^INT8/, "8", 8],
  [/^FLTP/, "F", 8],
  [/^S?STRING/, "g", 8],
  [/^RAWSTRING/, "y", 8],
  [/^(DF|DECFLOAT)16/, "a", 8],
  [/^(DF|DECFLOAT)34/, "e", 16],
  [/^UTCLONG/, "p", 8],
];

/** The annotations at the start of a text. Those that are never taken are reported. */
class Annotations {
  readonly #values = new Map<string, string>();
  readonly rest: string;

  constructor(text: string) {
    let length = 0;
    for (const [match, name, value = "true"] of text.matchAll(new RegExp(ANNOTATION, "gy"))) {
      this.#values.set(name!.toLowerCase(), value.startsWith("'") ? value.slice(1, -1).replaceAll("''", "'") : value);
      length += match.length;
    }
    this.rest = text.slice(length);
  }

  takeValue(name: string): string | undefined {
    const value = this.#values.get(name.toLowerCase());
    this.#values.delete(name.toLowerCase());
    return value;
  }

  reportRemaining(output: FileOutput): void {
    for (const name of this.#values.keys()) output.reportOmission(`annotation @${name}`);
  }
}

function parseSource(source: string) {
  const code = source.replace(new RegExp(String.raw`(${LITERAL})|\/\/.*|\/\*[^]*?\*\/`, "g"), "$1");
  const annotations = new Annotations(code);
  const [head, keyword, base] = STATEMENT.exec(annotations.rest) ?? rejectContent("its definition cannot be parsed");
  const fields = [...annotations.rest.slice(head.length).matchAll(DECLARATION)].map(([declaration]) => {
    const annotations = new Annotations(declaration);
    const groups = FIELD.exec(annotations.rest)?.groups ??
      rejectContent(`its definition cannot be parsed at: ${annotations.rest.trim().slice(0, 80)}`);
    const name = groups.name?.replaceAll('"', "").toUpperCase();
    return { annotations, groups, name, type: groups.type!.replace(/\s/g, "").toUpperCase() };
  });
  return { annotations, keyword: keyword?.toLowerCase(), base: base?.toUpperCase(), fields };
}

export const listFieldTypes = (source: string): string[] =>
  parseSource(source).fields.flatMap(({ type, groups }) => groups.include || type.startsWith("ABAP.") ? [] : type);

function deriveTypeValues(type: string, isReference: boolean, output: FileOutput): XmlValues {
  const [, builtIn, length, decimals = 0] = BUILT_IN_TYPE.exec(type.toLowerCase()) ?? [];
  if (!builtIn) {
    const kindCode = findKindCode(type, output) ?? (isReference ? "C" : "E");
    const [COMPTYPE, REFTYPE] = isReference ? ["R", kindCode] : [kindCode, ""];
    const DATATYPE = COMPLEX_DATA_TYPES[COMPTYPE];
    return { DATATYPE, MASK: DATATYPE && `  ${DATATYPE.padEnd(4)}${COMPTYPE}${REFTYPE}`, COMPTYPE, REFTYPE };
  }
  const dataType = builtIn.toUpperCase();
  const size = length ? { length: Number(length), decimals } : getImpliedSize({ dataType });
  const [, INTTYPE = "C", fixedBytes] = INTERNAL_TYPES.find(([pattern]) => pattern.test(dataType)) ?? [];
  const digitCount = Number(size.length ?? 0);
  const byteCount = fixedBytes ?? { P: Math.floor(digitCount / 2) + 1, X: digitCount }[INTTYPE] ?? 2 * digitCount;
  const values = formatFields(builtInFields, { dataType, ...size });
  const reference = isReference && { COMPTYPE: "R", REFTYPE: "B" };
  return { INTTYPE, INTLEN: createDigits(6).format(byteCount), ...values, MASK: `  ${values.DATATYPE}`, ...reference };
}

const createIncludeValues = (name: string) => ({ PRECFIELD: name, MASK: "      S", COMPTYPE: "S" });

function deriveForeignKey(FIELDNAME: string | undefined, match: RegExpExecArray, annotations: Annotations) {
  const CHECKTABLE = match[3]!.toUpperCase();
  const key: XmlValues = {
    FIELDNAME,
    CHECKTABLE,
    FRKART: findCode(FOREIGN_KEY_TYPES, annotations.takeValue("AbapCatalog.foreignKey.keyType")),
    CARD: findCode(CARDINALITIES, match[1]),
    CHECKFLAG: annotations.takeValue("AbapCatalog.foreignKey.screenCheck") === "false" && "X",
    DDTEXT: annotations.takeValue("AbapCatalog.foreignKey.label"),
    CARDLEFT: findCode(CARDINALITIES, match[2]),
  };
  const conditions = [...match[4]!.matchAll(CONDITION)].map(([, checkField, constant, table, field], index) => ({
    FIELDNAME,
    FORTABLE: constant ?? table!.toUpperCase(),
    FORKEY: field?.toUpperCase(),
    CHECKTABLE,
    CHECKFIELD: checkField!.toUpperCase(),
    PRIMPOS: formatPosition(index),
  }));
  return { key, conditions };
}

function deriveFieldRows(
  { annotations, groups, name, type }: ReturnType<typeof parseSource>["fields"][0],
  output: FileOutput,
) {
  const match = FOREIGN_KEY.exec(groups.rest!);
  const foreignKey = match ? deriveForeignKey(name, match, annotations) : undefined;
  const unknownClause = groups.rest!.slice(match?.[0].length).trim();
  if (unknownClause) output.reportOmission(/value\s+help/i.test(unknownClause) ? "value help" : "clause of a field");
  const reference = annotations.takeValue("Semantics.amount.currencyCode") ??
    annotations.takeValue("Semantics.quantity.unitOfMeasure");
  const [REFTABLE, REFFIELD] = reference?.toUpperCase().split(".") ?? [];
  const includeName = groups.suffix ? SUFFIX_INCLUDE_PREFIX + groups.suffix.toUpperCase() : INCLUDE_FIELD;
  const field: XmlValues = {
    FIELDNAME: groups.include ? includeName : name,
    KEYFLAG: groups.key && "X",
    ROLLNAME: !groups.include && !type.startsWith("ABAP.") && type,
    ADMINFIELD: "0",
    REFTABLE,
    REFFIELD,
    NOTNULL: groups.notNull && "X",
    ...groups.include
      ? { ...createIncludeValues(type), GROUPNAME: name }
      : deriveTypeValues(type, groups.reference !== undefined, output),
    DDTEXT: annotations.takeValue("EndUserText.label"),
    LANGUFLAG: annotations.takeValue("AbapCatalog.textLanguage") && "X",
  };
  annotations.reportRemaining(output);
  return { field, foreignKey };
}

export function deriveTableRows(name: string, source: string, output: FileOutput) {
  const { annotations, keyword, base, fields } = parseSource(source);
  const [category, deliveryClass, maintenanceMode] = ["tableCategory", "deliveryClass", "dataMaintenance"]
    .map((key) => annotations.takeValue(`AbapCatalog.${key}`));
  const isTable = keyword === "table" || keyword === "type" && deliveryClass !== undefined;
  const enhancementCategory = annotations.takeValue("AbapCatalog.enhancement.category") ??
    annotations.takeValue("AbapCatalog.enhancementCategory");
  const header: XmlValues = {
    TABNAME: name,
    DDLANGUAGE: output.language,
    TABCLASS: base ? "APPEND" : isTable ? "TRANSP" : "INTTAB",
    SQLTAB: base,
    CLIDEP: isTable && /^(MANDT|ABAP\.CLNT)$/.test(fields[0]?.type ?? "") && "X",
    DDTEXT: annotations.takeValue("EndUserText.label"),
    MASTERLANG: output.language,
    MAINFLAG: findCode(MAINTENANCE_MODES, maintenanceMode),
    CONTFLAG: deliveryClass?.slice(1),
    IS_GTT: category === "#GLOBAL_TEMPORARY" && "X",
    EXCLASS: findCode(ENHANCEMENT_CATEGORIES, enhancementCategory)?.replace("0", ""),
  };
  annotations.reportRemaining(output);
  const rows = fields.map((field) => deriveFieldRows(field, output));
  const appendRows = output.listAppends(name).map((append) => ({
    FIELDNAME: APPEND_FIELD,
    ADMINFIELD: "0",
    ...createIncludeValues(append),
  }));
  const fieldTables: XmlValues = {
    DD03P_TABLE: { DD03P: [...rows.map(({ field }) => field), ...appendRows] },
    DD05M_TABLE: { DD05M: rows.flatMap(({ foreignKey }) => foreignKey?.conditions ?? []) },
    DD08V_TABLE: { DD08V: rows.flatMap(({ foreignKey }) => foreignKey ? [foreignKey.key] : []) },
  };
  return { isTable, header, fieldTables };
}
