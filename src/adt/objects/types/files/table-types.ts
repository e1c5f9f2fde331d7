// The file of a table type.
import { rejectContent, type ValueReader, type XmlValues } from "./asxml.ts";
import {
  BUILT_IN,
  COMPLEX_DATA_TYPES,
  createDefinitionContent,
  DICTIONARY_INTERNALS,
  findKindCode,
  getReferenceKind,
  isBuiltInKind,
  listTypeName,
} from "./definitions.ts";
import {
  builtInFields,
  createDigits,
  createEnum,
  type Definition,
  type FieldMap,
  findCode,
  formatFields,
  formatPosition,
  getHeader,
  parseFields,
} from "./fields.ts";
import type { FileMapping, FileOutput } from "./mapping.ts";

const CLASS_REFERENCE = "refToClassOrInterfaceType";
const KEY_DEFINITIONS = { T: "rowType", K: "keyComponents" };
const PRIMARY_KEY_FIELDS: FieldMap = {
  ACCESSMODE: ["accessType", createEnum({ T: "standard", S: "sorted", H: "hashed", I: "index", A: "notSpecified" })],
  KEYDEF: ["keyDefinition", createEnum({ ...KEY_DEFINITIONS, D: "standard", N: "empty", G: "notSpecified" })],
  KEYKIND: ["keyKind", createEnum({ N: "nonUnique", U: "unique", G: "notSpecified" })],
};
const HEADER_FIELDS: FieldMap = { OCCURS: ["initialRows", createDigits(5)], DDTEXT: "description", ALIAS: "keyAlias" };
const SECONDARY_KEY_FIELDS: FieldMap = {
  KIND: ["definition", createEnum({ ...KEY_DEFINITIONS, "": KEY_DEFINITIONS.K })],
  KEYDESCRIPTION: "description",
};
/** By ACCESSMODE, followed by SECKEYUNIQUE. */
const SECONDARY_ACCESS_TYPES: Record<string, string> = { S: "nonUniqueSorted", SX: "uniqueSorted", HX: "uniqueHashed" };
/** The type of a range's LOW and HIGH. */
const RANGE_VALUE_FIELDS: FieldMap = {
  CTDATATYPE: builtInFields.DATATYPE!,
  CTLENG: builtInFields.LENG!,
  CTDECIMALS: builtInFields.DECIMALS!,
};

const isRangeKind = (typeKind: unknown) => String(typeKind).startsWith("range");

/** The ROWTYPE of a range is its structure, and that of a reference to a built-in type is the type's name. */
function formatRowType(definition: Definition, output: FileOutput): XmlValues {
  const [typeKind = "", typeName = ""] = [definition.typeKind, definition.typeName].map(String);
  const isBuiltIn = isBuiltInKind(typeKind);
  if (isRangeKind(typeKind)) return { ROWTYPE: String(definition.rangeType), ROWKIND: "S", DATATYPE: "STRU" };
  if (typeKind === BUILT_IN) return formatFields(builtInFields, definition);
  const kindCode = isBuiltIn ? "B" : findKindCode(typeName, output) ?? (typeKind === CLASS_REFERENCE ? "C" : "S");
  const rowKind = typeKind.startsWith("ref") ? "R" : kindCode;
  return {
    ROWTYPE: isBuiltIn ? String(definition.dataType) : typeName,
    ROWKIND: rowKind,
    ...isBuiltIn && formatFields(builtInFields, definition),
    DATATYPE: COMPLEX_DATA_TYPES[rowKind],
    REFTYPE: rowKind === "R" && kindCode,
  };
}

function formatRange(definition: Definition): XmlValues {
  const { typeKind, typeName } = definition;
  if (!isRangeKind(typeKind)) return {};
  const valueType = isBuiltInKind(typeKind)
    ? formatFields(RANGE_VALUE_FIELDS, definition)
    : { RANGE_CTYP: String(typeName) };
  return { TTYPKIND: "R", ...valueType };
}

function parseRowType(header: ValueReader): Definition {
  const [rowType = "", rowKind, referenceCode = "", dataElement] = ["ROWTYPE", "ROWKIND", "REFTYPE", "RANGE_CTYP"]
    .map((tag) => header.getText(tag));
  const [builtIn, rangeValue] = [builtInFields, RANGE_VALUE_FIELDS].map((fields) => parseFields(fields, header));
  if (header.getText("TTYPKIND") === "R") {
    return dataElement
      ? { typeKind: "rangeTypeOnDataelement", typeName: dataElement, rangeType: rowType }
      : { typeKind: "rangeTypeOnPredefinedType", ...rangeValue, rangeType: rowType };
  }
  const plainKind = rowType ? "dictionaryType" : BUILT_IN;
  const typeKind = rowKind === "R" ? getReferenceKind(referenceCode, CLASS_REFERENCE) : plainKind;
  const type: Definition = isBuiltInKind(typeKind)
    ? { ...builtIn, ...rowType && { dataType: rowType } }
    : { typeName: rowType };
  return { typeKind, ...type, rangeType: "" };
}

function parseSecondaryKey(row: ValueReader, listComponents: (keyName: string) => string[]): Definition {
  row.ignoreElements("TYPENAME");
  const [name, accessCode] = [row.getText("SECKEYNAME"), row.getText("ACCESSMODE") + row.getText("SECKEYUNIQUE")];
  const fields = parseFields(SECONDARY_KEY_FIELDS, row);
  return {
    name,
    access: SECONDARY_ACCESS_TYPES[accessCode] ?? rejectContent(`the secondary key ${name} has an invalid ACCESSMODE`),
    ...fields,
    language: row.getText("DDLANGUAGE") || "E",
    components: fields.definition === KEY_DEFINITIONS.K ? listComponents(name).join(", ") : "",
  };
}

export const tableTypeFiles: FileMapping = {
  listReferencedTypes: listTypeName,
  serialize({ name, texts }, output) {
    const { keyComponents, secondaryKeys = [], ...definition } = JSON.parse(texts.main!);
    const formatComponents = (names: string[], keyName?: string) =>
      names.map((field, index) => ({
        TYPENAME: name,
        SECKEYNAME: keyName,
        KEYFDPOS: formatPosition(index),
        KEYFIELD: field,
      }));
    const componentRows = [
      ...formatComponents(keyComponents.map((component: Definition) => component.name)),
      ...secondaryKeys.flatMap((key: Record<string, string>) =>
        formatComponents(key.components?.split(", ") ?? [], key.name)
      ),
    ];
    return {
      DD40V: {
        TYPENAME: name,
        DDLANGUAGE: output.language,
        ...formatRowType(definition, output),
        ...formatFields(PRIMARY_KEY_FIELDS, definition),
        KEYFDCOUNT: createDigits(4).format(componentRows.length),
        ...formatFields(HEADER_FIELDS, definition),
        ...formatRange(definition),
      },
      DD42V: { DD42V: componentRows.toSorted((a, b) => Number(a.KEYFDPOS) - Number(b.KEYFDPOS)) },
      DD43V: {
        DD43V: secondaryKeys.map((key: Record<string, string>) => {
          const [accessMode, uniqueFlag] = findCode(SECONDARY_ACCESS_TYPES, key.access) ?? "";
          return {
            TYPENAME: name,
            SECKEYNAME: key.name,
            DDLANGUAGE: key.language,
            SECKEYUNIQUE: uniqueFlag,
            ACCESSMODE: accessMode,
            ...formatFields(SECONDARY_KEY_FIELDS, key),
          };
        }),
      },
    };
  },
  parse(input) {
    const header = getHeader(input, "DD40V", "TYPENAME");
    header.ignoreElements(`${DICTIONARY_INTERNALS} KEYFDCOUNT GENERIC TYPELEN`);
    const components = input.values.getRows("DD42V").map((row) => {
      row.ignoreElements("TYPENAME KEYFDPOS ROWTYPEPOS");
      return { keyName: row.getText("SECKEYNAME"), name: row.getText("KEYFIELD") };
    });
    const listComponents = (keyName: string) =>
      components.filter((each) => each.keyName === keyName).map(({ name }) => name);
    const fields = parseFields({ ...HEADER_FIELDS, ...PRIMARY_KEY_FIELDS }, header);
    return createDefinitionContent("TTYP", input.name, {
      ...parseRowType(header),
      ...fields,
      keyComponents: fields.keyDefinition === KEY_DEFINITIONS.K ? listComponents("").map((name) => ({ name })) : [],
      secondaryKeys: input.values.getRows("DD43V").map((row) => parseSecondaryKey(row, listComponents)),
    });
  },
};
