import type { RouteCall } from "../http/exchange.ts";
import type { RepositoryObject } from "../state/objects.ts";
import { getObjectsRecursively } from "../state/program-sources.ts";
import { createMissingElementError, findElements, type XmlNode } from "../xml.ts";
import { resolveObject } from "./lookup.ts";

/** The URIs that an `objectSets` element includes. */
export function parseObjectSetUris(objectSets: XmlNode | undefined): string[] {
  if (!objectSets) throw createMissingElementError("objectSets");
  return findElements(objectSets, "objectSet").filter(({ attributes }) => attributes.kind === "inclusive")
    .flatMap((set) => findElements(set, "adtcore:objectReferences", "adtcore:objectReference"))
    .map(({ attributes }) => attributes["adtcore:uri"] ?? "");
}

/** The ABAP objects that `uri` names, itself or as their package. */
export function resolveAbapObjects(call: RouteCall, uri: string): RepositoryObject[] {
  return getObjectsRecursively(call.system.repository, resolveObject(call, uri).object)
    .filter(({ kind }) => kind.format === "abap");
}

export function resolveObjectSets(call: RouteCall, objectSets: XmlNode | undefined): RepositoryObject[] {
  return [...new Set(parseObjectSetUris(objectSets).flatMap((uri) => resolveAbapObjects(call, uri)))];
}
