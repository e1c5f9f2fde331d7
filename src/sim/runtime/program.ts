// Collects what a run needs: the active sources of a program, and everything that they name, transitively.
import { parseSignature } from "../abap/signature.ts";
import { scanStatements } from "../abap/statements.ts";
import { parseTextElements } from "../abap/text-elements.ts";
import { createDependencyFile } from "../check/lint-files.ts";
import { getDocument } from "../state/documents.ts";
import { isModuleList } from "../state/editing.ts";
import { listHostPlugins, listOptions, listPluginBlocks } from "../state/enhancements.ts";
import { getActiveRevision, type RepositoryObject } from "../state/objects.ts";
import { getCompiledSources, getPartProgramName, type Source } from "../state/program-sources.ts";
import { getIncludesRecursively } from "../state/programs.ts";
import type { Repository } from "../state/repository.ts";
import type { System } from "../state/system.ts";
import { findElement, findElements, getElementText, renderTextElements, renderXml } from "../xml.ts";
import type { RunRequest, SourcePart } from "./api.ts";
import { createTableFile, createXmlFile, getFileName, renderRecord } from "./dictionary-files.ts";
import { libraryClasses } from "./library/classes.ts";
import type { ProgramFile, RunMessage, TableData } from "./protocol.ts";
import { readTables } from "./tables.ts";

type Program = Pick<RunMessage, "files" | "tables" | "messages" | "existingNames" | "target"> & {
  sources: SourcePart[];
};

const CLASS_FILE_SUFFIXES: Record<string, string> = {
  main: "",
  definitions: ".locals_def",
  implementations: ".locals_imp",
  macros: ".macros",
  testclasses: ".testclasses",
};
const DICTIONARY_CODES = ["DTEL", "TTYP", "TABL", "STRU"];
const ACCESS_MODES: Record<string, string> = { sorted: "S", hashed: "H" };
const KEY_DEFINITIONS: Record<string, string> = { keyComponents: "K", rowType: "T" };
const NAME = /(?:\/\w+\/)?\w+/g;

/** The transpiler reads signatures only from abapGit's XML and ignores defaults, so a module becomes a FORM. */
function convertModule({ object, text }: Source): Pick<ProgramFile, "text" | "module"> {
  const signature = parseSignature(text);
  if (!signature) return { text };
  const parameters = signature.parameters.filter(({ section }) => !["EXCEPTIONS", "RAISING"].includes(section));
  const declarations = parameters.map(({ section, name, typing, defaultValue }) => {
    const type = typing.replace(/^(TYPE|LIKE) /, "").replace(/^(\w+ )?TABLE$/, "STANDARD TABLE OF string") || "any";
    const isRowType = section === "TABLES" && !typing.startsWith("TYPE");
    return `DATA ${name} TYPE ${isRowType ? "TABLE OF " : ""}${type}${defaultValue ? ` VALUE ${defaultValue}` : ""}.`;
  });
  const lineEnds = text.slice(signature.start, signature.end).replace(/[^\n]/g, "");
  const header = `${text.slice(0, signature.start)}FORM ${object.name}. ${declarations.join(" ")}${lineEnds}`;
  const mainProgram = getPartProgramName(object.group ?? object);
  return {
    text: header + text.slice(signature.end).replace(/^([^*"\n]*)\bENDFUNCTION(?=\s*\.)/im, "$1ENDFORM"),
    module: { name: object.name, mainProgram, parameters, headerEndLine: header.split("\n").length },
  };
}

/** Adds the table category and the primary key, which a syntax check does not need. */
function addTableKey(file: ProgramFile, tableType: RepositoryObject): ProgramFile {
  const root = getDocument(getActiveRevision(tableType));
  const key = findElement(root, "ttyp:primaryKey");
  const header = renderTextElements({
    ACCESSMODE: ACCESS_MODES[getElementText(root, "ttyp:accessType")] ?? "T",
    KEYDEF: KEY_DEFINITIONS[getElementText(key, "ttyp:definition")] ?? "D",
    KEYKIND: getElementText(key, "ttyp:kind") === "unique" ? "U" : "N",
  });
  const fields = findElements(key, "ttyp:components", "ttyp:component")
    .map(({ attributes }) => renderRecord("DD42V", { KEYFIELD: attributes["ttyp:name"]?.toUpperCase() }));
  return { ...file, text: file.text.replace("</DD40V>", () => `${header}</DD40V>${renderXml("DD42V", {}, fields)}`) };
}

function readTextSymbols(object: RepositoryObject): Record<string, string> {
  const elements = parseTextElements(getActiveRevision(object, "symbols")?.text ?? "") ?? [];
  return Object.fromEntries(elements.map(({ key, text }) => [key.toUpperCase(), text]));
}

function readMessages(messageClass: RepositoryObject): Record<string, string> {
  const messages = findElements(getDocument(getActiveRevision(messageClass)), "mc:messages");
  return Object.fromEntries(messages.map(({ attributes }) => [attributes["mc:msgno"], attributes["mc:msgtext"] ?? ""]));
}

/** One element for each active plug-in block of `program` that has a statement between its first and last. */
function listActivePlugins(repository: Repository, program: RepositoryObject) {
  return listHostPlugins(repository, program).flatMap((plugin) => {
    const blocks = listPluginBlocks(plugin, getActiveRevision(plugin))
      .filter(({ text }) => [...scanStatements(text)].length > 2);
    return listOptions(repository, program).filter(({ fullName }) => blocks.some(({ option }) => option === fullName))
      .map(({ source, position }) => ({ name: plugin.name, source, line: position.line }));
  });
}

class ProgramCollector {
  readonly files = new Map<string, ProgramFile>();
  readonly sources: SourcePart[] = [];
  readonly tables = new Map<string, TableData>();
  readonly messages: Program["messages"] = {};
  /** Grows while it is iterated. */
  readonly #names = new Set<string>();
  readonly #programs = new Set<RepositoryObject>();

  constructor(private readonly system: System, private readonly request: RunRequest) {
    this.#addProgram(request.program);
    for (const name of this.#names) this.#addObjectsNamed(name);
  }

  #addFile(file: ProgramFile, code = file.text): void {
    this.files.set(file.name, file);
    for (const [name] of code.matchAll(NAME)) this.#names.add(name);
  }

  #addProgram(program: RepositoryObject): void {
    if (this.#programs.has(program)) return;
    this.#programs.add(program);
    const { repository } = this.system;
    const includesTests = program === this.request.program && this.request.entryPoint.kind === "unitTests";
    const plugins = listActivePlugins(repository, program);
    for (const source of getCompiledSources(repository, program)) {
      const { object, part } = source;
      if (part === "testclasses" && !includesTests) continue;
      const { code } = object.kind;
      const file: ProgramFile = { name: "", text: source.text, source: this.sources.push({ object, part }) - 1 };
      file.plugins = plugins.filter((each) => each.source.object === object && each.source.part === part)
        .map(({ name, line }) => ({ name, line }));
      if (code === "CLAS" || code === "INTF") {
        file.name = getFileName(object.name, `${code.toLowerCase()}${CLASS_FILE_SUFFIXES[part]}.abap`);
      } else {
        const name = getPartProgramName(object);
        file.name = getFileName(name, "prog.abap");
        const attributes = renderRecord("PROGDIR", { NAME: name, SUBC: object === program ? "1" : "I" });
        this.#addFile(createXmlFile(name, "prog", attributes), "");
      }
      if (code === "FUNC") Object.assign(file, convertModule(source));
      else if (isModuleList(object)) {
        file.text = repository.getMembers(program).filter((each) =>
          each.kind.code === "FUNC" && getActiveRevision(each)
        )
          .map((module) => `INCLUDE ${getPartProgramName(module)}.`).join("\n");
      }
      if (code === "FUGR") {
        const included = getIncludesRecursively(repository, program, getActiveRevision);
        const otherIncludes = repository.getMembers(program)
          .filter((each) => each.kind.code === "FINC" && getActiveRevision(each) && !included.includes(each));
        file.text += otherIncludes.map(({ name }) => `\nINCLUDE ${name}.`).join("");
      }
      if (object === program && part === "main") file.textSymbols = readTextSymbols(program);
      // Literals count, because they name function modules and the targets of dynamic calls. Comments do not.
      const words = [...scanStatements(source.text)].flatMap((statement) => statement.words.map(({ text }) => text));
      this.#addFile(file, words.join(" "));
    }
  }

  #addObjectsNamed(name: string): void {
    const { system, system: { repository } } = this;
    const findActive = (code: string) => {
      const object = repository.get(code, name);
      return object && getActiveRevision(object) ? object : undefined;
    };
    const classOrInterface = libraryClasses.has(name) ? undefined : findActive("CLAS") ?? findActive("INTF");
    for (const program of [classOrInterface, findActive("FUNC")?.group, findActive("PROG")]) {
      if (program) this.#addProgram(program);
    }
    const messageClass = findActive("MSAG");
    if (messageClass) this.messages[name] = readMessages(messageClass);
    for (const table of readTables(system, this.request.client, name)) {
      this.tables.set(table.name, table);
      if (!repository.get("TABL", table.name)) this.#addFile(createTableFile(table.name, table.columns), "");
    }
    for (const object of DICTIONARY_CODES.flatMap((code) => findActive(code) ?? [])) {
      const file = createDependencyFile({ system, object, view: getActiveRevision }, object);
      if (file) this.#addFile(object.kind.code === "TTYP" ? addTableKey(file, object) : file);
    }
  }
}

export function collectProgram(system: System, request: RunRequest): Program {
  const { files, sources, tables, messages } = new ProgramCollector(system, request);
  const { program, entryPoint } = request;
  const localPrefix = program.kind.code === "CLAS" ? `CLAS-${program.name}-` : `PROG-${getPartProgramName(program)}-`;
  return {
    files: [...files.values()],
    sources,
    tables: [...tables.values()],
    messages,
    existingNames: ["CLAS", "INTF", "FUNC"].flatMap((code) => system.repository.getAll(code).map(({ name }) => name)),
    target: entryPoint.kind === "classRun" ? program.name : localPrefix,
  };
}
