// Repository objects as the abapGit-style files that abaplint reads.
import { parseSignature } from "../abap/signature.ts";
import { getGroupProgramName } from "../abap/skeletons.ts";
import { type BuiltInType, Dictionary, shortTypeNames } from "../state/dictionary.ts";
import { isModuleList } from "../state/editing.ts";
import { getLatestRevision, getSourceParts, type RepositoryObject, type View } from "../state/objects.ts";
import { getIncludesRecursively } from "../state/programs.ts";
import { type Attributes, type Markup, renderTextElements, renderXml } from "../xml.ts";
import type { CheckContext } from "./finding.ts";

export interface LintFile {
  name: string;
  text: string;
  /** The object and part that the file was generated from. */
  origin?: { object: RepositoryObject; part: string };
}

const classFileSuffixes: Record<string, string> = {
  definitions: ".locals_def",
  implementations: ".locals_imp",
  macros: ".macros",
  testclasses: ".testclasses",
};

export function getLintFileName(name: string, extension: string): string {
  return `${name.toLowerCase().replaceAll("/", "#")}.${extension}`;
}

function createXmlFile(name: string, type: string, ...content: Markup[]): LintFile {
  const text = renderXml("abapGit", {}, renderXml("asx:abap", {}, renderXml("asx:values", {}, content)));
  return { name: getLintFileName(name, `${type}.xml`), text };
}

/** abaplint cannot parse ADT's FUNCTION statement, so a module becomes a FORM with its parameters as variables. */
function convertModuleToForm(text: string): string {
  const signature = parseSignature(text);
  if (!signature) return text;
  const variables = signature.parameters.filter(({ section }) => !["EXCEPTIONS", "RAISING"].includes(section));
  const declarations = variables.map(({ section, name, typing }) => {
    const isGeneric = !typing || /\b(TABLE|ANY|DATA|SIMPLE|C|N|P|X|CLIKE|CSEQUENCE|NUMERIC)$/.test(typing);
    const type = isGeneric || section === "TABLES" ? "TYPE generic_parameter" : typing.replace(/^LIKE/, "TYPE");
    return `DATA ${name} ${type}.`;
  });
  const lineEnds = text.slice(signature.start, signature.end).replace(/[^\n]/g, "");
  const formHeader = `${text.slice(0, signature.start)}FORM ${signature.name}. ${declarations.join(" ")}${lineEnds}`;
  return formHeader + text.slice(signature.end).replace(/^(\s*)ENDFUNCTION\b/im, "$1ENDFORM");
}

function getModuleIncludeName(module: RepositoryObject): string {
  return `zmodule_${module.attributes.includeNumber}`;
}

/** The sources that are compiled together with the checked object. */
export function getCompilationUnitFiles(
  { system: { repository }, object, view, mainProgram }: CheckContext,
): LintFile[] {
  const { code } = object.kind;
  if (code === "CLAS" || code === "INTF") {
    return getSourceParts(object).flatMap((part) => {
      const name = getLintFileName(object.name, `${code.toLowerCase()}${classFileSuffixes[part] ?? ""}.abap`);
      const text = view(object, part)?.text;
      return text === undefined ? [] : { name, text, origin: { object, part } };
    });
  }
  const main = object.group ?? mainProgram ?? object;
  const modules = code === "FUNC"
    ? [object]
    : repository.getMembers(main).filter((module) => module.kind.code === "FUNC");
  const visibleModules = modules.filter((module) => view(module));
  // If the main program was never activated, only its draft lists its includes.
  const getVisibleRevision: View = (member) => view(member) ?? (member === main ? getLatestRevision(main) : undefined);
  const members = new Set([
    main,
    ...getIncludesRecursively(repository, main, getVisibleRevision),
    ...[...visibleModules, object].flatMap((member) => [member, ...getIncludesRecursively(repository, member, view)]),
  ]);
  return [...members].flatMap((member) => {
    let { name } = member;
    let text = (view(member) ?? member.parts.get("main")?.inactive)?.text ?? "";
    if (member.kind.code === "FUGR") name = getGroupProgramName(name, "SAPL");
    else if (member.kind.code === "FUNC") [name, text] = [getModuleIncludeName(member), convertModuleToForm(text)];
    else if (isModuleList(member)) {
      text = visibleModules.map((module) => `INCLUDE ${getModuleIncludeName(module)}.`).join("\n");
    }
    const program = renderXml(
      "PROGDIR",
      {},
      renderTextElements({
        NAME: name,
        SUBC: member === main && code !== "INCL" || member === mainProgram ? "1" : "I",
      }),
    );
    const source = { name: getLintFileName(name, "prog.abap"), text, origin: { object: member, part: "main" } };
    return [source, createXmlFile(name, "prog", program)];
  });
}

const rowKinds: Record<string, Attributes> = { DTEL: { ROWKIND: "E" }, TTYP: { ROWKIND: "L" } };

function getTypeFields(type: BuiltInType | undefined): Attributes {
  const { dataType = "", length = 0, decimals = 0 } = type ?? {};
  return { DATATYPE: shortTypeNames[dataType] ?? dataType, LENG: length, INTLEN: length, DECIMALS: decimals };
}

export function createDependencyFile({ system, view }: CheckContext, object: RepositoryObject): LintFile | undefined {
  const dictionary = new Dictionary(system.repository, view);
  const { name, kind } = object;
  const text = view(object)?.text ?? "";
  // An unresolved type gets a name outside the customer namespace, which abaplint accepts without a definition.
  const unresolvedType = "UNRESOLVED_TYPE";
  switch (kind.code) {
    case "CLAS": {
      const implementation = text.search(/^\s*CLASS\s+\S+\s+IMPLEMENTATION\b/im);
      const definition = implementation < 0 ? text : text.slice(0, implementation);
      return {
        name: getLintFileName(name, "clas.abap"),
        text: `${definition}\nCLASS ${name} IMPLEMENTATION.\nENDCLASS.`,
      };
    }
    case "INTF":
      return { name: getLintFileName(name, "intf.abap"), text };
    case "DDLS":
      return { name: getLintFileName(name, "ddls.asddls"), text };
    case "BDEF":
      return { name: getLintFileName(name, "bdef.asbdef"), text };
    case "DTEL": {
      const type = dictionary.getBuiltInType(object);
      const fields = type && type.dataType !== "REF" ? getTypeFields(type) : { REFKIND: "D", DOMNAME: unresolvedType };
      return createXmlFile(name, "dtel", renderXml("DD04V", {}, renderTextElements({ ROLLNAME: name, ...fields })));
    }
    case "TTYP": {
      const base = dictionary.getBaseType(object);
      const rowKind = rowKinds[dictionary.findTypeByName(base.name)?.kind.code ?? ""] ??
        { ROWKIND: "S", DATATYPE: "STRU" };
      const row = base.kind === "predefinedAbapType"
        ? getTypeFields(dictionary.getBuiltInType(object))
        : { ROWTYPE: base.kind === "dictionaryType" ? base.name : unresolvedType, ...rowKind };
      return createXmlFile(name, "ttyp", renderXml("DD40V", {}, renderTextElements({ TYPENAME: name, ...row })));
    }
    case "TABL":
    case "STRU": {
      const fields = dictionary.getFields(object).map((field) => {
        const type = dictionary.getFieldType(field);
        const typeColumns = type ? getTypeFields(type) : { ROLLNAME: unresolvedType, COMPTYPE: "E" };
        return renderXml(
          "DD03P",
          {},
          renderTextElements({ FIELDNAME: field.name.toUpperCase(), KEYFLAG: field.key ? "X" : "", ...typeColumns }),
        );
      });
      // A named include is also a component.
      for (
        const { name: group }
          of dictionary.getDefinition(object)?.fields.filter((field) => field.isInclude && field.name) ?? []
      ) {
        const component = {
          FIELDNAME: group.replaceAll('"', "").toUpperCase(),
          ROLLNAME: unresolvedType,
          COMPTYPE: "E",
        };
        fields.push(renderXml("DD03P", {}, renderTextElements(component)));
      }
      if (dictionary.hasUnknownFields(object)) {
        const include = { FIELDNAME: ".INCLUDE", PRECFIELD: unresolvedType, COMPTYPE: "S" };
        fields.push(renderXml("DD03P", {}, renderTextElements(include)));
      }
      const formHeader = renderTextElements({ TABNAME: name, TABCLASS: kind.code === "TABL" ? "TRANSP" : "INTTAB" });
      return createXmlFile(name, "tabl", renderXml("DD02V", {}, formHeader), renderXml("DD03P_TABLE", {}, fields));
    }
  }
  return undefined;
}

const DEPENDENCY_CODES = ["CLAS", "INTF", "DDLS", "BDEF", "DTEL", "TTYP", "TABL", "STRU"];
const REFERENCED_NAME = /(?<![\w/])(?:[ZY]|IF_|\/\w+\/)\w+/g;
const SUPERTYPE_CLAUSE = /\bINHERITING\s+FROM\s+\S+|\bINTERFACES\b[^.]*/g;

/**
 * The customer objects and the interfaces that `compilationUnit` references, directly or transitively.
 * Beyond `maxDepth` references only supertypes are followed; `omittedNames` are the other objects there.
 */
export function collectDependencies(check: CheckContext, compilationUnit: LintFile[], maxDepth: number) {
  const { system: { repository }, view } = check;
  const unitObjects = new Set(compilationUnit.map(({ origin }) => origin?.object));
  const [visitedNames, omittedNames] = [new Set<string>(), new Set<string>()];
  const queue = compilationUnit.map((file) => ({ file, depth: 0 }));
  for (const { file: { text }, depth } of queue) {
    const code = text.toUpperCase();
    const supertypes = depth < maxDepth
      ? undefined
      : code.match(SUPERTYPE_CLAUSE)?.join(" ").match(REFERENCED_NAME) ?? [];
    for (const [name] of code.matchAll(REFERENCED_NAME)) {
      if (visitedNames.has(name)) continue;
      if (supertypes && !supertypes.some((supertype) => supertype === name)) {
        omittedNames.add(name);
        continue;
      }
      visitedNames.add(name);
      for (const object of DEPENDENCY_CODES.map((kindCode) => repository.get(kindCode, name))) {
        const file = object && !unitObjects.has(object) && view(object) && createDependencyFile(check, object);
        if (file) queue.push({ file, depth: depth + 1 });
      }
    }
  }
  return {
    dependencyFiles: queue.slice(compilationUnit.length).map(({ file }) => file),
    omittedNames: [...omittedNames.difference(visitedNames)],
  };
}

export const getDependencyFiles = (check: CheckContext, compilationUnit: LintFile[]): LintFile[] =>
  collectDependencies(check, compilationUnit, Infinity).dependencyFiles;
