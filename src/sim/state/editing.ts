// Creates, saves and removes objects, for both ADT requests and the inspector.
import { classIncludeSkeletons, getGroupProgramName, skeletons } from "../abap/skeletons.ts";
import { applyAnnotationSpelling, formatTable, getAnnotationValue, parseTable } from "../abap/table-definition.ts";
import type { Switches } from "../options.ts";
import type { Release } from "../releases.ts";
import { parseXml } from "../xml.ts";
import { reassembleClass } from "./class-rewrite.ts";
import { createEmptyNode, getDocument, mergeStoredMessages, normalizeDocument } from "./documents.ts";
import { normalizeJsonSource } from "./json-source.ts";
import { getKind, type Kind } from "./kinds.ts";
import {
  activatePart,
  getDraftParts,
  getFacet,
  getLatestRevision,
  type RepositoryObject,
  storeRevision,
} from "./objects.ts";
import type { Repository } from "./repository.ts";

/** The system state that creating, saving and removing objects depend on. */
export interface EditingState {
  repository: Repository;
  release: Release;
  switches: Switches;
}

export type ObjectHeader =
  & Pick<RepositoryObject, "kind" | "name" | "package" | "description" | "responsible">
  & Partial<Pick<RepositoryObject, "group" | "masterLanguage" | "attributes">>;

/** Normalizes `input` as SAP stores it. ABAP is stored as a list of lines, so it has no final newline. */
export function normalizeSource({ switches, release }: EditingState, kind: Kind, input: string): string {
  const text = input.replaceAll("\r\n", "\n");
  if (kind.format === "table") {
    const definition = parseTable(text);
    return "errorLine" in definition
      ? text
      : formatTable(applyAnnotationSpelling(definition, switches.tableAnnotations), release.isLegacy);
  }
  if (kind.format !== "abap") return text;
  const lines = switches.trailingBlanks === "trimmed" ? text.replace(/(?<! ) +$/gm, "") : text;
  let end = lines.length;
  while (lines[end - 1] === "\n") end--;
  return lines.slice(0, end);
}

/** Saves a draft. A document is checked against its schema. */
export function savePart(
  system: EditingState,
  object: RepositoryObject,
  part: string,
  input: string,
  user: string,
): void {
  const { kind, name } = object;
  let text = input;
  if (part === "settings") text = normalizeDocument(parseXml(input, "ts:tableSettings"), name, object.description);
  else if (kind.format === "document") {
    const root = parseXml(input, kind.root);
    const description = root.attributes["adtcore:description"] ?? object.description;
    const completeDocument = kind.code === "MSAG"
      ? mergeStoredMessages(root, getDocument(getLatestRevision(object)))
      : root;
    text = normalizeDocument(completeDocument, name, description);
    object.description = description;
  } else if (kind.format === "json") {
    text = normalizeJsonSource(object, input, { keepsDescription: kind.code === "INDX" && system.release.basis < 816 });
  } else if (getFacet(part) === "object") text = normalizeSource(system, kind, input);

  const definition = kind.format === "table" && part === "main" && parseTable(text);
  if (definition && "annotations" in definition) {
    object.description = getAnnotationValue(definition.annotations, "EndUserText.label") ?? object.description;
    if (definition.base) object.attributes.base = definition.base.toUpperCase();
  }
  if (part === "main") delete object.attributes.unreadable;
  storeRevision(object, part, { text, state: kind.alwaysActive ? "active" : "inactive", changedBy: user });
  if (part === "main" && system.switches.classReassembly === "onSave") reassembleClass(object);
}

export function activateAllParts(object: RepositoryObject): void {
  for (const part of getDraftParts(object)) activatePart(object, part);
}

/** Creates an inactive object with SAP's generated skeleton, without adding it to the repository. */
export function createSkeletonObject(system: EditingState, header: ObjectHeader, user: string): RepositoryObject {
  const { kind, name, description } = header;
  const defaults = { masterLanguage: "EN", attributes: {}, createdAt: new Date(), parts: new Map(), rows: [] };
  const object: RepositoryObject = { ...defaults, ...header };
  const createEmptyDocument = (root: string) => normalizeDocument(createEmptyNode(root), name, description);
  const parts = {
    ...(kind.code === "CLAS" && classIncludeSkeletons),
    main: kind.format === "document"
      ? createEmptyDocument(kind.root)
      : skeletons[kind.code]?.(name.toLowerCase(), description) ?? "",
    ...(kind.code === "TABL" && { settings: createEmptyDocument("ts:tableSettings") }),
  };
  for (const [part, text] of Object.entries(parts)) savePart(system, object, part, text, user);
  return object;
}

/** The name of the include that holds a function module. */
function getModuleIncludeName(module: RepositoryObject): string {
  return getGroupProgramName(module.group?.name ?? "", "L", `U${module.attributes.includeNumber}`);
}

export function isModuleList(object: RepositoryObject): boolean {
  return object.name === getGroupProgramName(object.group?.name ?? "", "L", "UXX");
}

function regenerateModuleList(repository: Repository, group: RepositoryObject): void {
  const members = repository.getMembers(group);
  const modules = members.filter(({ kind }) => kind.code === "FUNC");
  const maxIncludeNumber = Math.max(0, ...modules.map(({ attributes }) => Number(attributes.includeNumber ?? 0)));
  for (const { attributes } of modules) attributes.includeNumber ??= String(maxIncludeNumber + 1).padStart(2, "0");
  const lines = modules.map((module) => `INCLUDE ${getModuleIncludeName(module)}. "${module.name}`);
  const text = ["*   THIS FILE IS GENERATED BY THE FUNCTION LIBRARY. NEVER CHANGE IT MANUALLY, PLEASE!", ...lines];
  const moduleList = members.find(isModuleList);
  if (moduleList) {
    storeRevision(moduleList, "main", { text: text.join("\n"), state: "active", changedBy: group.responsible });
  }
}

/** Adds the object, with the includes that SAP generates for a function group. */
export function insertObject(system: EditingState, object: RepositoryObject): void {
  const { kind, name, responsible, masterLanguage } = object;
  system.repository.add(object);
  for (const suffix of kind.code === "FUGR" ? ["TOP", "UXX"] : []) {
    const header = {
      kind: getKind("FINC"),
      name: getGroupProgramName(name, "L", suffix),
      description: "",
      group: object,
    };
    const include = createSkeletonObject(
      system,
      { ...header, package: object.package, responsible, masterLanguage },
      responsible,
    );
    storeRevision(include, "main", { text: `FUNCTION-POOL ${name}.`, state: "active", changedBy: responsible });
    system.repository.add(include);
  }
  if (kind.code === "FUGR" || kind.code === "FUNC") regenerateModuleList(system.repository, object.group ?? object);
}

export function removeObject({ repository }: { repository: Repository }, object: RepositoryObject): void {
  repository.remove(object);
  if (object.group && object.kind.code === "FUNC") regenerateModuleList(repository, object.group);
}
