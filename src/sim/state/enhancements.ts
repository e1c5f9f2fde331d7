// Enhancement options, source plug-ins and BAdIs, derived from the repository.
import { createPositionLookup, type Position, scanStatements } from "../abap/statements.ts";
import { findElements, getElementName, type XmlNode } from "../xml.ts";
import { getDocument } from "./documents.ts";
import { getActiveRevision, type RepositoryObject, type Revision } from "./objects.ts";
import { getCompiledSources, getPartProgramName, type Source } from "./program-sources.ts";
import type { Repository } from "./repository.ts";

export interface EnhancementOption {
  fullName: string;
  description: string;
  isStatic: boolean;
  source: Source;
  /** Where the code of a plug-in is inserted. */
  offset: number;
  position: Position;
  /** Of an explicit point or section. */
  spot?: string;
  isSection?: boolean;
}

/** One `ENHANCEMENT … ENDENHANCEMENT.` block. The attributes `option.{id}` of a plug-in assign the options. */
export interface PluginBlock {
  id: string;
  option: string;
  text: string;
  /** 1-based, in the plug-in's source. */
  firstLine: number;
}

function listSourceOptions(program: string, source: Source): EnhancementOption[] {
  const { object, part, text } = source;
  const getPosition = createPositionLookup(text);
  const options: EnhancementOption[] = [];
  const addOption = (path: string, description: string, offset: number, details = {}) =>
    options.push({
      fullName: `${path}\\EI`,
      description,
      isStatic: false,
      source,
      offset,
      position: getPosition(offset),
      ...details,
    });
  let [className, routine] = ["", { path: "", label: "" }];
  for (const { words, start, end } of scanStatements(text)) {
    const [keyword = "", name = "", ...rest] = words.map((word) => word.text);
    if (keyword === "CLASS") className = name;
    const methodPath = `\\TY:${className}${name.includes("~") ? `\\IN:${name.replace("~", "\\ME:")}` : `\\ME:${name}`}`;
    const path = {
      FORM: `\\PR:${program}\\FO:${name}`,
      FUNCTION: `\\FU:${name}`,
      METHOD: className === object.name ? methodPath : `\\PR:${program}${methodPath}`,
    }[keyword];
    if (path) {
      routine = { path, label: `${keyword[0]}${keyword.slice(1).toLowerCase()} ${name}` };
      addOption(`${path}\\SE:BEGIN`, `${routine.label}, Start`, end + 1);
    } else if (["ENDFORM", "ENDFUNCTION", "ENDMETHOD"].includes(keyword)) {
      addOption(`${routine.path}\\SE:END`, `${routine.label}, End`, start);
    } else if (["ENHANCEMENT-POINT", "ENHANCEMENT-SECTION"].includes(keyword)) {
      const details = { spot: rest[1], isStatic: rest.includes("STATIC"), isSection: keyword.endsWith("SECTION") };
      addOption(`\\PR:${program}\\EX:${name}`, `Enhancement Exit ${name}`, end + 1, details);
    }
  }
  if (object.kind.code !== "FUNC" && (object.kind.code !== "CLAS" || part !== "main")) {
    const include = getPartProgramName(object, part);
    const position = { line: getPosition(text.length).line + 1, column: 0 };
    addOption(`\\PR:${program}\\IC:${include}\\SE:END`, `Include ${include}, End`, text.length, {
      isStatic: true,
      position,
    });
  }
  return options;
}

/** `host` is a program, class or function group. */
export function listOptions(repository: Repository, host: RepositoryObject): EnhancementOption[] {
  return getCompiledSources(repository, host).flatMap((source) => listSourceOptions(getPartProgramName(host), source));
}

export function findHost(repository: Repository, { attributes }: RepositoryObject): RepositoryObject | undefined {
  return repository.get(attributes.hostType ?? "PROG", attributes.host ?? "");
}

export function listPluginBlocks(plugin: RepositoryObject, revision: Revision | undefined): PluginBlock[] {
  const text = revision?.text ?? "";
  const getPosition = createPositionLookup(text);
  return [...text.matchAll(/^ENHANCEMENT +(\d+)[^]*?^ *ENDENHANCEMENT\./gim)].map(({ 0: block, 1: id = "", index }) => (
    { id, option: plugin.attributes[`option.${id}`] ?? "", text: block, firstLine: getPosition(index).line }
  ));
}

/** The plug-ins of `host` that have an active version. */
export function listHostPlugins(repository: Repository, host: RepositoryObject): RepositoryObject[] {
  return repository.getAll("ENHO").filter((plugin) =>
    getActiveRevision(plugin) && findHost(repository, plugin) === host
  );
}

export function listImplementationNodes(root: XmlNode | undefined): XmlNode[] {
  const path = ["contentSpecific", "badiTechnology", "badiImplementations", "badiImplementation"];
  return findElements(root, ...path.map((name) => `enho:${name}`));
}

export function listBadiDefinitions(repository: Repository) {
  const path = ["contentSpecific", "badiTechnology", "badiDefinitions", "badiDefinition"].map((name) => `enhs:${name}`);
  return [...repository.getAll("ENHS"), ...repository.getAll("ENHSB")].flatMap((spot) =>
    findElements(getDocument(getActiveRevision(spot)), ...path).map((node) => ({
      spot,
      name: node.attributes["enhs:name"] ?? "",
      description: node.attributes["enhs:shorttext"],
      interfaceName: getElementName(node, "enhs:interface"),
      filters: findElements(node, "enhs:filters", "enhs:filter").map(({ attributes }) => attributes),
    }))
  );
}
