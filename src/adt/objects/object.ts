// Objects, and the parts that hold their content: names, URIs and labels.
import { uniqueBy } from "../../base/collections.ts";
import { Failure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { definitionMessages } from "../../messages/definitions.ts";
import { inputMessages } from "../../messages/inputs.ts";
import { objectMessages } from "../../messages/objects.ts";
import { ADT_ROOT } from "../client.ts";
import type { DefinitionKind, ObjectType, PartKind, SapObject } from "./type-definition.ts";

export type { CreateParameters as Creation, ObjectType, SapObject } from "./type-definition.ts";

export interface Part {
  object: SapObject;
  name: string;
  kind: PartKind;
  uri: string;
}

export function parseSapName(input: string): string {
  const name = input.trim().toUpperCase();
  if (!/^(\/[A-Z0-9_]+\/)?[A-Z0-9_$<][A-Z0-9_$<>-]*$/.test(name) || name.length > 120) {
    throw new Failure("input", `${JSON.stringify(input.slice(0, 130))} is not a valid object name`, {
      next: /[*%]/.test(name) ? objectMessages.findWithSearch : connectionMessages.correctArguments,
    });
  }
  return name;
}

/** Encodes `name` as one path segment, in lower case like SAP's URIs. */
export const encodePathSegment = (name: string): string =>
  encodeURIComponent(name).replaceAll("~", "%7e").toLowerCase();

export const getSapGuiPath = ({ type, name }: Pick<SapObject, "type" | "name">): string =>
  `vit/wb/object_type/${type.id.replace("/", "").toLowerCase()}/object_name/${encodeURIComponent(name)}`;

const getReadOnlyPath = (type: ObjectType, name: string) =>
  type.readOnlyCollection ? `${type.readOnlyCollection}/${encodeURIComponent(name)}` : getSapGuiPath({ type, name });

export const findDefinition = ({ definitions = {} }: ObjectType, partName: string): DefinitionKind | undefined =>
  Object.hasOwn(definitions, partName) ? definitions[partName] : undefined;

/** Throws for a read-only definition, and names the transaction that changes it. */
export function assertNotDefinition(part: Part): void {
  const definition = findDefinition(part.object.type, part.name);
  if (!definition) return;
  throw new Failure("unsupported", `The ${getPartLabel(part)} is a read-only definition, not a source`, {
    next: definitionMessages.changeInEditor(definition.editor),
  });
}

export function toSapObject(type: ObjectType, input: string, group?: SapObject): SapObject {
  const name = (type.parseName ?? parseSapName)(input);
  if (type.definitions?.main) return { type, name, uri: `${ADT_ROOT}/${getReadOnlyPath(type, name)}` };
  if (type.inGroup && !group) {
    throw new Failure("input", `The ${type.label} ${name} needs its function group`, {
      next: objectMessages.specifyFunctionGroup,
    });
  }
  const parent = type.inGroup ? group : undefined;
  return { type, name, group: parent, uri: `${parent?.uri ?? ADT_ROOT}/${type.collection}/${encodePathSegment(name)}` };
}

/** For a type without content, the `main` part represents the object itself. */
export function getPart(object: SapObject, name = "main"): Part {
  const fallback = name === "main" ? { path: "" } : findDefinition(object.type, name) && { path: name };
  const kind: PartKind | undefined = Object.hasOwn(object.type.parts, name) ? object.type.parts[name] : fallback;
  if (!kind) {
    throw new Failure("input", `The ${getObjectLabel(object)} has no part "${name}"`, {
      next: inputMessages.selectPart,
      details: { parts: Object.keys({ ...object.type.parts, ...object.type.definitions }) },
    });
  }
  const lockTargetUri = kind.getLockTargetUri?.(object) ?? object.uri;
  return { object, name, kind, uri: kind.path ? `${lockTargetUri}/${kind.path}` : lockTargetUri };
}

export const getParts = (object: SapObject): Part[] =>
  Object.keys(object.type.parts).map((name) => getPart(object, name));

export const getLockTargetUri = ({ kind, object }: Part): string => kind.getLockTargetUri?.(object) ?? object.uri;

/** Whether a URI in SAP's list of inactive objects is the part's lock target or a descendant of it. */
export const isWithinLockTarget = (part: Part, uri: string): boolean =>
  `${uri.toLowerCase()}/`.startsWith(`${getLockTargetUri(part)}/`);

export const getObjectLabel = ({ type, name }: SapObject): string => `${type.label} ${name}`;

export const getPartLabel = (part: Part): string =>
  getObjectLabel(part.object) + (part.name === "main" ? "" : ` (${part.name})`);

/** The `objectUri` value that addresses `part`. */
export const getPartAddress = (part: Part): string => part.name === "main" ? part.object.uri : part.uri;

export function assertHasContent(part: Part): void {
  const { object, name } = part;
  if (Object.hasOwn(object.type.parts, name)) return;
  assertNotDefinition(part);
  if (!object.type.id) {
    throw new Failure(
      "unsupported",
      `${object.uri} is not the URI of an object type that this server can read or write`,
      {
        next: objectMessages.findWithSearch,
      },
    );
  }
  throw new Failure(
    "unsupported",
    `The ${getObjectLabel(object)} has no source or definition that this server can read or write`,
    {
      next: objectMessages.useObjectStructure,
    },
  );
}

/** The creation order: packages, then their objects, then the members of function groups. */
export function getNestingDepth({ type, group }: SapObject): number {
  if (group) return 2;
  return type.isPackage ? 0 : 1;
}

export function deduplicateObjects(objects: SapObject[]): SapObject[] {
  return uniqueBy(objects, ({ uri }) => uri);
}
