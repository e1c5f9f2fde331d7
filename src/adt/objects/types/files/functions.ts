// The files of a function group, which include those of its modules and includes.
import { parseFunctionSignature, toAdtFunctionSource, toSe37FunctionSource } from "../../../../abap/function-module.ts";
import { type FunctionParameter, type FunctionSignature, SECTIONS } from "../../../../abap/function-signature.ts";
import { getGroupIncludeName, getGroupProgramName } from "../../../../abap/include-names.ts";
import { compareStrings } from "../../../../base/collections.ts";
import { rejectContent, type ValueReader, type XmlValues } from "./asxml.ts";
import { findCode } from "./fields.ts";
import {
  encodeFileName,
  type FileInput,
  type FileMapping,
  fromAbapFile,
  type ObjectContent,
  toAbapFile,
} from "./mapping.ts";
import { ignoreProgramDefaults } from "./programs.ts";
import { formatTextPool, parseTextPool } from "./text-pool.ts";

const MODULE_TYPE = "FUGR/FF";
const INCLUDE_TYPE = "FUGR/I";
const PARAMETER_TABLES = [
  { section: "importing", table: "IMPORT", row: "RSIMP", likeTag: "DBFIELD" },
  { section: "changing", table: "CHANGING", row: "RSCHA", likeTag: "DBFIELD" },
  { section: "exporting", table: "EXPORT", row: "RSEXP", likeTag: "DBFIELD" },
  { section: "tables", table: "TABLES", row: "RSTBL", likeTag: "DBSTRUCT" },
] as const;
/** By the value of UPDATE_TASK. */
const UPDATE_TYPES: Record<string, string> = {
  1: "updateV1",
  2: "updateV2",
  3: "updateV1NoRestart",
  5: "collectiveRun",
};
const REFERENCE_PREFIX = "REF TO ";

function formatModule({ name, description, texts }: ObjectContent): XmlValues {
  const signature = parseFunctionSignature(texts.main!);
  const parameterTables = PARAMETER_TABLES.map(({ section, table, row, likeTag }) => [table, {
    [row]: signature[section].map(({ name, typing, type, byValue, optional, default: defaultValue }) => ({
      PARAMETER: name,
      [likeTag]: typing === "LIKE" && type,
      DEFAULT: defaultValue,
      OPTIONAL: (optional || defaultValue !== undefined) && "X",
      REFERENCE: !byValue && section !== "tables" && "X",
      TYP: typing === "TYPE REF TO" ? REFERENCE_PREFIX + type : typing === "TYPE" && type,
    })),
  }]);
  const exceptions = [...signature.exceptions, ...signature.raising].map((entry) => ({
    EXCEPTION: entry.replace(/^RESUMABLE\((.*)\)$/, "$1"),
    IS_RESUMABLE: entry.startsWith("RESUMABLE(") && "X",
  }));
  const parameters = PARAMETER_TABLES.flatMap(({ section }) => signature[section]);
  return {
    FUNCNAME: name,
    REMOTE_CALL: texts.processingType === "rfc" && "R",
    UPDATE_TASK: findCode(UPDATE_TYPES, texts.processingType),
    SHORT_TEXT: description,
    EXCEPTION_CLASSES: signature.raising.length > 0 && "X",
    ...Object.fromEntries(parameterTables),
    EXCEPTION: { RSEXC: exceptions },
    DOCUMENTATION: {
      RSFDO: [
        ...parameters.map(({ name }) => ({ PARAMETER: name, KIND: "P" })),
        ...exceptions.map(({ EXCEPTION }) => ({ PARAMETER: EXCEPTION, KIND: "X" })),
      ],
    },
  };
}

function parseSignatureValues(module: ValueReader): FunctionSignature {
  const parameterLists = PARAMETER_TABLES.map(({ section, table, likeTag }) => [
    section,
    module.getRows(table).map((row): FunctionParameter => {
      const [like, type] = [row.getText(likeTag), row.getText("TYP")];
      const isReference = row.getText("REF_CLASS") !== "" || type.startsWith(REFERENCE_PREFIX);
      row.ignoreElements("TYPES");
      return {
        name: row.getText("PARAMETER"),
        byValue: !row.getText("REFERENCE") && section !== "tables",
        typing: like ? "LIKE" : isReference ? "TYPE REF TO" : type ? "TYPE" : undefined,
        type: like || type.replace(REFERENCE_PREFIX, ""),
        default: row.getText("DEFAULT") || undefined,
        optional: row.getText("OPTIONAL") !== "",
      };
    }),
  ]);
  const exceptions = module.getRows("EXCEPTION").map((row) =>
    row.getText("IS_RESUMABLE") ? `RESUMABLE(${row.getText("EXCEPTION")})` : row.getText("EXCEPTION")
  );
  const isClassBased = module.getText("EXCEPTION_CLASSES") !== "";
  return {
    ...Object.fromEntries(parameterLists),
    exceptions: isClassBased ? [] : exceptions,
    raising: isClassBased ? exceptions : [],
  };
}

const listEntryNames = (signature: FunctionSignature) =>
  SECTIONS.flatMap((section) => signature[section].map((entry) => typeof entry === "string" ? entry : entry.name))
    .join(", ");

function parseModule(module: ValueReader, input: FileInput): ObjectContent {
  const name = module.getText("FUNCNAME").toUpperCase();
  const source = fromAbapFile(input.requireFile(`${encodeFileName(name)}.abap`));
  const [declared, listed] = [parseFunctionSignature(source), parseSignatureValues(module)];
  const [declaredNames, listedNames] = [listEntryNames(declared), listEntryNames(listed)];
  if (declaredNames && listedNames && declaredNames !== listedNames) {
    rejectContent(`it lists (${listedNames}) for ${name}, but the module's source declares (${declaredNames})`);
  }
  for (const row of module.getRows("DOCUMENTATION")) row.ignoreElements("PARAMETER KIND INDEX");
  const updateKind = module.getText("UPDATE_TASK");
  if (updateKind && !UPDATE_TYPES[updateKind]) input.reportOmission(`update kind ${updateKind}`);
  const processingType = module.getText("REMOTE_CALL") ? "rfc" : UPDATE_TYPES[updateKind] ?? "normal";
  const adtSource = toAdtFunctionSource(source, { name });
  const main = toSe37FunctionSource(adtSource, declaredNames ? declared : listed);
  return { typeName: MODULE_TYPE, name, description: module.getText("SHORT_TEXT"), texts: { main, processingType } };
}

function parseInclude(name: string, input: FileInput): ObjectContent {
  const values = input.findValues(`${encodeFileName(name)}.xml`);
  const header = values?.getChild("PROGDIR");
  header?.ignoreElements("NAME SUBC FIXPT");
  if (header) ignoreProgramDefaults(header);
  const { title = "", texts = {} } = values ? parseTextPool(values, input) : {};
  const main = fromAbapFile(input.requireFile(`${encodeFileName(name)}.abap`));
  return { typeName: INCLUDE_TYPE, name, description: title, texts: { ...texts, main } };
}

export const functionGroupFiles: FileMapping = {
  serialize({ name, description, texts, members = [] }, output) {
    const sortedMembers = members.toSorted((a, b) => compareStrings(a.name, b.name));
    const modules = sortedMembers.filter(({ typeName }) => typeName === MODULE_TYPE);
    const mainProgram = { name: getGroupProgramName(name), description: "", texts };
    const includes = [...sortedMembers.filter(({ typeName }) => typeName !== MODULE_TYPE), mainProgram];
    for (const include of includes) {
      const isMain = include === mainProgram;
      output.addFile(`${encodeFileName(include.name)}.abap`, toAbapFile(include.texts.main!));
      output.addFile(`${encodeFileName(include.name)}.xml`, {
        PROGDIR: { NAME: include.name, SUBC: isMain ? "F" : "I", APPL: "S", FIXPT: "X", UCCHECK: "X" },
        TPOOL: formatTextPool(include.texts, include.description === include.name ? "" : include.description),
      });
    }
    for (const { name, texts } of modules) {
      output.addFile(`${encodeFileName(name)}.abap`, toAbapFile(toSe37FunctionSource(texts.main!)));
    }
    return {
      AREAT: description,
      INCLUDES: { SOBJ_NAME: includes.map(({ name }) => name) },
      FUNCTIONS: { item: modules.map(formatModule) },
    };
  },
  parse(input) {
    const { name, values } = input;
    const programName = getGroupProgramName(name);
    const includeNames = values.getChild("INCLUDES").getTexts("SOBJ_NAME").map((each) => each.toUpperCase())
      .filter((each) => each !== programName && each !== getGroupIncludeName(name, "UXX"));
    return {
      typeName: "FUGR",
      name,
      description: values.getText("AREAT"),
      texts: parseInclude(programName, input).texts,
      members: [
        ...includeNames.map((each) => parseInclude(each, input)),
        ...values.getRows("FUNCTIONS").map((module) => parseModule(module, input)),
      ],
    };
  },
};
