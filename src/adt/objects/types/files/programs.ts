// The files of programs, includes, classes, interfaces and transformations.
import { hasNoCode } from "../../../../abap/text.ts";
import type { ValueReader, XmlValues } from "./asxml.ts";
import { findCode, getHeader } from "./fields.ts";
import { type FileMapping, fromAbapFile, toAbapFile } from "./mapping.ts";
import { formatTextPool, parseTextPool } from "./text-pool.ts";

const PROGRAM_TYPES: Record<string, string> = { 1: "executableProgram", M: "modulePool", S: "subroutinePool" };
const PROGRAM_TYPE = "program:programType";
const FIXED_POINT = "abapsource:fixPointArithmetic";

export function ignoreProgramDefaults(header: ValueReader): void {
  header.ignoreElements("RLOAD VARCL");
  header.ignoreDefaults({ UCCHECK: "X", DBAPL: "S", DBNA: "D$", APPL: "S", LDBNAME: "D$S" });
}

export const programFiles: FileMapping = {
  serialize({ typeName, name, description, texts, attributes = {} }, output) {
    output.addFile("abap", toAbapFile(texts.main!));
    return {
      PROGDIR: {
        NAME: name,
        SUBC: typeName === "PROG/I" ? "I" : findCode(PROGRAM_TYPES, attributes[PROGRAM_TYPE]) ?? "1",
        RLOAD: output.language,
        FIXPT: typeName !== "PROG/I" && attributes[FIXED_POINT] !== "false" && "X",
        UCCHECK: "X",
      },
      TPOOL: formatTextPool(texts, description),
    };
  },
  parse(input) {
    const header = getHeader(input, "PROGDIR", "NAME");
    ignoreProgramDefaults(header);
    const [kind, isFixedPoint] = [header.getText("SUBC") || "1", header.getText("FIXPT") !== ""];
    const { title, texts } = parseTextPool(input.values, input);
    const content = {
      name: input.name,
      description: title,
      texts: { ...texts, main: fromAbapFile(input.requireFile("abap")) },
    };
    if (kind === "I") return { ...content, typeName: "PROG/I" };
    if (!PROGRAM_TYPES[kind]) input.reportOmission(`program type ${kind}`);
    const attributes = {
      ...kind !== "1" && PROGRAM_TYPES[kind] && { [PROGRAM_TYPE]: PROGRAM_TYPES[kind] },
      [FIXED_POINT]: String(isFixedPoint),
    };
    return { ...content, typeName: "PROG/P", attributes };
  },
};

const CLASS_INCLUDE_FILES = Object.entries({
  definitions: "locals_def.abap",
  implementations: "locals_imp.abap",
  macros: "macros.abap",
  testclasses: "testclasses.abap",
});

/** The values that SAP derives from the CLASS statement. */
function deriveClassCategory(source: string): XmlValues {
  const statement = /^\s*CLASS\s+\S+\s+DEFINITION\b[^.]*/im.exec(source)?.[0] ?? "";
  const [, kind, entity] = /\bFOR\s+(BEHAVIOR|EVENTS)\s+OF\s+([\w/]+)/i.exec(statement) ?? [];
  if (kind) return { CATEGORY: /^B/i.test(kind) ? "06" : "07", CLSDEFINT: entity!.toUpperCase() };
  if (/\bFOR\s+TESTING\b/i.test(statement)) return { CATEGORY: "05" };
  return { CATEGORY: /\bINHERITING\s+FROM\s+(?:\/\w+\/|[yz])?c[xm]_/i.test(statement) && "40" };
}

export const classFiles: FileMapping = {
  serialize({ name, description, texts }, output) {
    const hasCode = (partName: string) => !hasNoCode(texts[partName] ?? "");
    output.addFile("abap", toAbapFile(texts.main!));
    for (const [partName, suffix] of CLASS_INCLUDE_FILES) {
      if (hasCode(partName)) output.addFile(suffix, toAbapFile(texts[partName]!));
    }
    if (hasCode("localtypes")) output.reportOmission("local types include of a class from before 7.0");
    const { CATEGORY, CLSDEFINT } = deriveClassCategory(texts.main!);
    return {
      VSEOCLASS: {
        CLSNAME: name,
        LANGU: output.language,
        DESCRIPT: description,
        CATEGORY,
        STATE: "1",
        CLSCCINCL: "X",
        FIXPT: "X",
        UNICODE: "X",
        WITH_UNIT_TESTS: hasCode("testclasses") && "X",
        CLSDEFINT,
      },
      TPOOL: formatTextPool(texts),
    };
  },
  parse(input) {
    const header = getHeader(input, "VSEOCLASS", "CLSNAME");
    header.ignoreElements(
      "VERSION STATE CLSCCINCL CATEGORY CLSDEFINT WITH_UNIT_TESTS DURATION_TYPE RISK_LEVEL EXPOSURE CLSFINAL CLSABSTRCT",
    );
    header.ignoreDefaults({ UNICODE: "X" });
    if (!header.getText("FIXPT")) input.reportOmission("disabled fixed point arithmetic");
    const { texts } = parseTextPool(input.values, input);
    texts.main = fromAbapFile(input.requireFile("abap"));
    for (const [partName, suffix] of CLASS_INCLUDE_FILES) {
      const text = input.findFile(suffix);
      if (text !== undefined) texts[partName] = fromAbapFile(text);
    }
    return { typeName: "CLAS", name: input.name, description: header.getText("DESCRIPT"), texts };
  },
};

export const interfaceFiles: FileMapping = {
  serialize({ name, description, texts }, output) {
    output.addFile("abap", toAbapFile(texts.main!));
    const header = { CLSNAME: name, LANGU: output.language, DESCRIPT: description };
    return { VSEOINTERF: { ...header, EXPOSURE: "2", STATE: "1", UNICODE: "X" } };
  },
  parse(input) {
    const header = getHeader(input, "VSEOINTERF", "CLSNAME");
    header.ignoreElements("VERSION EXPOSURE STATE");
    header.ignoreDefaults({ UNICODE: "X" });
    const texts = { main: fromAbapFile(input.requireFile("abap")) };
    return { typeName: "INTF", name: input.name, description: header.getText("DESCRIPT"), texts };
  },
};

export const transformationFiles: FileMapping = {
  serialize({ name, description, texts }, output) {
    output.addFile("source.xml", texts.main!);
    return { ATTRIBUTES: { XSLTDESC: name, LANGU: output.language, DESCRIPT: description } };
  },
  parse: (input) => ({
    typeName: "XSLT",
    name: input.name,
    description: getHeader(input, "ATTRIBUTES", "XSLTDESC").getText("DESCRIPT"),
    texts: { main: input.requireFile("source.xml") },
  }),
};
