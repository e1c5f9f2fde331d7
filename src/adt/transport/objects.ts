// Maps the entries of a request's object list to the objects that hold their content.
import { getGroupProgramName } from "../../abap/include-names.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { hasService } from "../discovery.ts";
import { findSubtypeOwner, findTypesByDirectoryType, getTypeName } from "../objects/object-types.ts";
import { type SapObject, toSapObject } from "../objects/object.ts";
import { findObjectsByName, resolveObject } from "../objects/resolve.ts";
import { functionModule, groupInclude } from "../objects/types/functions.ts";
import { tryParsePartUri } from "../objects/uri.ts";
import { type EntryOwner, resolveEntryOwner, searchOwner } from "./entries.ts";
import { getEntryLabel, type TransportEntry, type TransportRequest } from "./request.ts";

export interface RequestObject {
  /** An address such as `CLAS ZCL_X`. */
  label: string;
  /** The type in the object directory, or that of the entry if its owner is unknown. */
  directoryType: string;
  name: string;
  entries: TransportEntry[];
  /** Undefined for a type whose content cannot be read, and if `isDeleted`. The object need not exist. */
  object?: SapObject;
  /** Only a search can locate the object, and it finds none. */
  isDeleted?: boolean;
}

type Resolution = Pick<RequestObject, "object" | "isDeleted">;

/** The include that holds the source of a function module. */
const MODULE_INCLUDE = /U\d\d$/;

export const isModuleEntry = ({ type }: TransportEntry): boolean => functionModule.aliases.includes(type);

async function resolveOwnerObject(
  adt: AdtClient,
  { type, name }: EntryOwner,
  wbtype: string,
): Promise<SapObject | undefined> {
  const rows = findTypesByDirectoryType(type);
  const row = rows.length > 1 ? rows.find(({ id }) => id === wbtype) : rows[0];
  if (row || !rows[0]) return row && toSapObject(row, name);
  const hits = await findObjectsByName(adt, name);
  return hits.find((hit) => rows.includes(hit.type)) ?? toSapObject(rows[0], name);
}

/** The collection is never guessed: another subtype's can cause a short dump, or a 404 for an existing object. */
async function resolveSubtype(adt: AdtClient, owner: EntryOwner): Promise<Resolution> {
  const hit = await searchOwner(adt, owner);
  // The search of a release without the service may not know the type.
  if (!hit) return { isDeleted: await hasService(adt, "enhancements") };
  const object = tryParsePartUri(hit.uri, hit)?.object;
  return { object: object?.type.collection ? object : undefined };
}

async function resolveEntryObject(
  adt: AdtClient,
  entry: TransportEntry,
  owner: EntryOwner,
): Promise<SapObject | undefined> {
  const object = owner.index ?? await resolveOwnerObject(adt, owner, entry.wbtype);
  if (!object?.type.hasMembers || entry.pgmid !== "LIMU") return object;
  const name = entry.name.trim();
  if (isModuleEntry(entry)) return toSapObject(functionModule, name, object);
  if (!findSubtypeOwner(entry.type)?.isWhole || name === getGroupProgramName(object.name)) return object;
  const module = MODULE_INCLUDE.test(name)
    ? await resolveObject(adt, `${getTypeName(groupInclude)} ${name}`).catch(ignoreFailureKinds("notFound"))
    : undefined;
  return module ?? toSapObject(groupInclude, name, object);
}

async function resolveEntry(adt: AdtClient, entry: TransportEntry): Promise<RequestObject> {
  const owner = await resolveEntryOwner(adt, entry);
  const { object, isDeleted }: Resolution = owner && findTypesByDirectoryType(owner.type)[0]?.subtypeNeedsSearch
    ? await resolveSubtype(adt, owner)
    : {
      object: owner && await resolveEntryObject(adt, entry, owner).catch(ignoreFailureKinds("input")),
      isDeleted: !owner && isModuleEntry(entry),
    };
  const directoryType = owner?.type ?? entry.type;
  const name = object?.name ?? (owner ?? entry).name.trim();
  const label = object || owner || isModuleEntry(entry)
    ? `${object ? getTypeName(object.type) : directoryType} ${name}`
    : getEntryLabel(entry);
  return { label, directoryType, name, entries: [entry], object, isDeleted };
}

/** Each object once, in the order of the object list. The members of a whole function group are not listed. */
export async function listRequestObjects(adt: AdtClient, request: TransportRequest): Promise<RequestObject[]> {
  const resolved = await awaitAllResults(request.objects.map((entry) => resolveEntry(adt, entry)));
  return [...Map.groupBy(resolved, ({ label, object }) => object?.uri ?? label).values()].map((duplicates) => (
    { ...duplicates[0]!, entries: duplicates.flatMap(({ entries }) => entries) }
  ));
}
