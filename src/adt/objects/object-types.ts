// The type table. A new object type is a new row; the tools and the pipeline know no type by name.
import { Failure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { definitionMessages } from "../../messages/definitions.ts";
import type { DirectoryType, ObjectType } from "./type-definition.ts";
import { dictionaryTypes } from "./types/dictionary.ts";
import { directoryOnlyTypes } from "./types/directory-only.ts";
import { enhancementTypes } from "./types/enhancements.ts";
import { functionTypes } from "./types/functions.ts";
import { programTypes } from "./types/programs.ts";
import { readOnlyTypes } from "./types/read-only.ts";
import { serverDrivenTypes } from "./types/server-driven.ts";
import { supportingTypes } from "./types/supporting.ts";

export const objectTypes: readonly ObjectType[] = [
  ...programTypes,
  ...functionTypes,
  ...dictionaryTypes,
  ...supportingTypes,
  ...serverDrivenTypes,
  ...enhancementTypes,
  ...readOnlyTypes,
];

/** The rows whose id or alias is `typeName`. */
export function findTypesByName(typeName: string): ObjectType[] {
  const name = typeName.trim().toUpperCase();
  return objectTypes.filter((type) => type.id === name || type.aliases.includes(name));
}

/** The type in the object directory and in transports: `CLAS` for `CLAS/OC`. */
export const getDirectoryType = (id: string): string => id.split("/")[0]!;

const hasDirectoryEntry = ({ inGroup, tableIndex }: ObjectType) => !inGroup && !tableIndex;

/** The rows of `directoryType` that have content. */
export function findTypesByDirectoryType(directoryType: string): ObjectType[] {
  return objectTypes.filter((type) =>
    type.collection && getDirectoryType(type.id) === directoryType && hasDirectoryEntry(type)
  );
}

/** The name of `type` in an address such as `CLAS ZCL_X`. */
export const getTypeName = (type: ObjectType): string => type.aliases[0] ?? type.id;

/** An address such as `CLAS ZCL_X`. */
export const formatTypeAndName = ({ type, name }: { type: ObjectType; name: string }): string =>
  `${getTypeName(type)} ${name}`;

const directoryTypes: readonly DirectoryType[] = [
  ...objectTypes.filter(hasDirectoryEntry),
  ...directoryOnlyTypes,
];

/** The rows of the directory type of `id`, including those that this server cannot read or write. */
export const listDirectoryRows = (id: string): DirectoryType[] =>
  directoryTypes.filter((row) => getDirectoryType(row.id) === getDirectoryType(id));

export const listNamePrefixes = (directoryType: string): string[] =>
  listDirectoryRows(directoryType).flatMap((row) => row.namePrefixes ?? []);

export const isPackageType = (id: string): boolean =>
  findTypesByDirectoryType(getDirectoryType(id)).some((row) => row.isPackage);

/** The directory type that a `LIMU` entry of type `subtype` belongs to. */
export function findSubtypeOwner(subtype: string): { directoryType: string; isWhole: boolean } | undefined {
  for (const { id, transportSubtypes: { whole = [], partial = [] } = {} } of directoryTypes) {
    const isWhole = whole.includes(subtype);
    if (isWhole || partial.includes(subtype)) return { directoryType: getDirectoryType(id), isWhole };
  }
  return undefined;
}

export function findDocumentationOwner(documentationClass: string): string | undefined {
  const row = directoryTypes.find((each) => each.documentationClass === documentationClass);
  return row && getDirectoryType(row.id);
}

/** For each creatable type that `predicate` accepts, the first alias that selects it. */
export function listCreatableTypeNames(predicate: (type: ObjectType) => boolean = () => true): string[] {
  return objectTypes.filter((row) => row.creation && predicate(row))
    .flatMap((row) => row.aliases.find((alias) => findTypesByName(alias)[0] === row) ?? []);
}

export function resolveCreatableType(typeName: string, inGroup: boolean, source = ""): ObjectType {
  const types = findTypesByName(typeName).filter((candidate) => candidate.creation);
  const type = types.find((candidate) => candidate.isDefinedBy?.(source)) ??
    types.find((candidate) => Boolean(candidate.inGroup) === inGroup) ?? types[0];
  if (type) return type;
  const editor = findTypesByName(typeName)[0]?.definitions?.main?.editor;
  throw new Failure("unsupported", `Objects of type ${typeName} cannot be created here`, {
    next: editor ? definitionMessages.changeInEditor(editor) : connectionMessages.useSapGui,
    details: { types: listCreatableTypeNames() },
  });
}

/** A placeholder for a type without a row. Only its metadata can be read. */
export const createUnknownType = (id: string): ObjectType => ({
  id,
  aliases: [],
  label: `${id || "unknown"} object`,
  collection: "",
  parts: {},
});
