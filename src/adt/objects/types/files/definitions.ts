// The files of domains, data elements, message classes and packages.
import { getDefaultOutputLength } from "../../documents/built-in.ts";
import { rejectContent, type XmlValues } from "./asxml.ts";
import {
  builtInFields,
  createDigits,
  createEnum,
  type Definition,
  type FieldMap,
  flag,
  formatDefinition,
  formatFields,
  formatPosition,
  getHeader,
  parseFields,
} from "./fields.ts";
import type { FileMapping, FileOutput, ObjectContent } from "./mapping.ts";

/** Bookkeeping values of the Dictionary, which SAP assigns. */
export const DICTIONARY_INTERNALS = "ACTFLAG APPLCLASS AUTHCLASS RESERVEDOM RESERVEDTE DOMMASTER DTELMASTER";

export function createDefinitionContent(
  typeName: string,
  name: string,
  definition: Record<string, unknown>,
): ObjectContent {
  // SAP rejects a definition without a description.
  const description = String(definition.description || name);
  return { typeName, name, description, texts: { main: formatDefinition({ ...definition, description }) } };
}

const DOMAIN_FIELDS: FieldMap = {
  DATATYPE: builtInFields.DATATYPE!,
  LENG: builtInFields.LENG!,
  OUTPUTLEN: ["outputLength", createDigits(6)],
  DECIMALS: builtInFields.DECIMALS!,
  LOWERCASE: ["lowercase", flag],
  SIGNFLAG: ["sign", flag],
  ENTITYTAB: "valueTable",
  CONVEXIT: "conversionExit",
};
const FIXED_VALUE_FIELDS: FieldMap = { DOMVALUE_L: "low", DOMVALUE_H: "high", DDTEXT: "text" };

export const domainFiles: FileMapping = {
  serialize({ name, texts }, { language }) {
    const { fixedValues, ...definition } = JSON.parse(texts.main!);
    return {
      DD01V: {
        DOMNAME: name,
        DDLANGUAGE: language,
        ...formatFields(DOMAIN_FIELDS, definition),
        VALEXI: fixedValues.length > 0 && "X",
        DDTEXT: definition.description,
      },
      DD07V_TAB: {
        DD07V: fixedValues.map((row: Definition, index: number) => ({
          VALPOS: formatPosition(index),
          DDLANGUAGE: language,
          ...formatFields(FIXED_VALUE_FIELDS, row),
        })),
      },
    };
  },
  parse(input) {
    const header = getHeader(input, "DD01V", "DOMNAME");
    header.ignoreElements(`${DICTIONARY_INTERNALS} VALEXI MASKLEN`);
    const fixedValues = input.values.getRows("DD07V_TAB").map((row) => {
      row.ignoreElements("DOMNAME VALPOS DDLANGUAGE");
      return parseFields(FIXED_VALUE_FIELDS, row);
    });
    const definition = { description: header.getText("DDTEXT"), ...parseFields(DOMAIN_FIELDS, header), fixedValues };
    return createDefinitionContent("DOMA", input.name, definition);
  },
};

export const BUILT_IN = "predefinedAbapType";
const BUILT_IN_REFERENCE = "refToPredefinedAbapType";
const DICTIONARY_REFERENCE = "refToDictionaryType";
/** By the directory type of the referenced type. */
const KIND_CODES: Record<string, string> = {
  DTEL: "E",
  TABL: "S",
  VIEW: "S",
  DDLS: "S",
  TTYP: "L",
  CLAS: "C",
  INTF: "I",
};
const GENERIC_KIND_CODES: Record<string, string> = { DATA: "D", OBJECT: "O", ANY: "A" };

/** The Dictionary's code for the kind of the type `name`. */
export const findKindCode = (name: string, output: FileOutput): string | undefined =>
  GENERIC_KIND_CODES[name] ?? output.listDirectoryTypes(name).map((type) => KIND_CODES[type]).find(Boolean);

/** The DATATYPE of a type that is not elementary, by its kind code. */
export const COMPLEX_DATA_TYPES: Record<string, string> = { S: "STRU", L: "TTYP", R: "REF" };

export function listTypeName({ texts }: ObjectContent): string[] {
  const { typeKind, typeName } = JSON.parse(texts.main!);
  return typeName && typeKind !== "domain" ? [typeName] : [];
}

export function getReferenceKind(code: string, classKind: string): string {
  if (code === "B") return BUILT_IN_REFERENCE;
  return ["C", "I", "O"].includes(code) ? classKind : DICTIONARY_REFERENCE;
}

export const isBuiltInKind = (typeKind: unknown) => /predefined/i.test(String(typeKind));

const DATA_ELEMENT_FIELDS: FieldMap = {
  MEMORYID: "parameterId",
  LOGFLAG: ["changeDocument", flag],
  HEADLEN: ["headingLength", createDigits(2)],
  SCRLEN1: ["shortLength", createDigits(2)],
  SCRLEN2: ["mediumLength", createDigits(2)],
  SCRLEN3: ["longLength", createDigits(2)],
  DDTEXT: "description",
  REPTEXT: "headingLabel",
  SCRTEXT_S: "shortLabel",
  SCRTEXT_M: "mediumLabel",
  SCRTEXT_L: "longLabel",
  SHLPNAME: "searchHelp",
  SHLPFIELD: "searchHelpParameter",
  DEFFDNAME: "componentName",
};

export const dataElementFiles: FileMapping = {
  listReferencedTypes: listTypeName,
  serialize({ name, texts }, output) {
    const { language } = output;
    const definition = JSON.parse(texts.main!);
    const { typeKind, typeName } = definition;
    const isReference = typeKind.startsWith("ref");
    const defaultCode = typeKind === DICTIONARY_REFERENCE ? "E" : "C";
    const builtInValues = isBuiltInKind(typeKind) && {
      ...formatFields(builtInFields, definition),
      OUTPUTLEN: createDigits(6).format(getDefaultOutputLength(definition)),
    };
    return {
      DD04V: {
        ROLLNAME: name,
        DDLANGUAGE: language,
        DOMNAME: typeName,
        ...formatFields(DATA_ELEMENT_FIELDS, definition),
        DTELMASTER: language,
        ...builtInValues || isReference && { DATATYPE: "REF" },
        REFKIND: isReference ? "R" : typeKind === "domain" && "D",
        REFTYPE: isReference && (builtInValues ? "B" : findKindCode(typeName, output) ?? defaultCode),
      },
    };
  },
  parse(input) {
    const header = getHeader(input, "DD04V", "ROLLNAME");
    header.ignoreElements(`${DICTIONARY_INTERNALS} OUTPUTLEN LOWERCASE SIGNFLAG CONVEXIT VALEXI ENTITYTAB`);
    const [typeName, referenceCode] = [header.getText("DOMNAME"), header.getText("REFTYPE")];
    const builtIn = parseFields(builtInFields, header);
    const namedKind = typeName ? "domain" : BUILT_IN;
    const typeKind = header.getText("REFKIND") === "R" ? getReferenceKind(referenceCode, "refToClifType") : namedKind;
    const type = isBuiltInKind(typeKind) ? builtIn : { typeName };
    return createDefinitionContent("DTEL", input.name, {
      typeKind,
      ...type,
      ...parseFields(DATA_ELEMENT_FIELDS, header),
    });
  },
};

export const messageClassFiles: FileMapping = {
  serialize({ name, texts }, { language }) {
    const { description, messages } = JSON.parse(texts.main!);
    const rows: XmlValues[] = messages.map(({ number, text }: Definition) => ({
      SPRSL: language,
      ARBGB: name,
      MSGNR: number,
      TEXT: text,
    }));
    return { T100A: { ARBGB: name, MASTERLANG: language, STEXT: description }, T100: { T100: rows } };
  },
  parse(input) {
    const description = getHeader(input, "T100A", "ARBGB").getText("STEXT");
    const messages = input.values.getRows("T100").map((row) => {
      row.ignoreElements("SPRSL ARBGB");
      return { number: row.getText("MSGNR") || rejectContent("a message has no MSGNR"), text: row.getText("TEXT") };
    });
    return createDefinitionContent("MSAG", input.name, { description, messages });
  },
};

const PACKAGE_FIELDS: FieldMap = {
  CTEXT: "description",
  MAINPACK: ["packageType", createEnum({ "": "development", X: "main", S: "structure" })],
};

export const packageFiles: FileMapping = {
  serialize: ({ texts }) => ({ DEVC: formatFields(PACKAGE_FIELDS, JSON.parse(texts.main!)) }),
  parse({ name, values }) {
    const header = values.getChild("DEVC");
    // The software component is inherited from the parent package.
    header.ignoreElements("LANGUAGE MASTERLANG DLVUNIT COMPONENT");
    return createDefinitionContent("DEVC", name, parseFields(PACKAGE_FIELDS, header));
  },
};
