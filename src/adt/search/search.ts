import type { XmlElement } from "../../base/xml.ts";
import type { AdtClient } from "../client.ts";

export interface ObjectReference {
  name: string;
  type: string;
  uri: string;
  package?: string;
  description?: string;
}

export interface SearchCriteria {
  /** `*` is a wildcard. */
  query: string;
  /** SAP's type id, complete (`FUGR/FF`) or without the subtype (`FUGR`). */
  objectType?: string;
  package?: string;
  maxResults: number;
}

/** Accepts any element with the adtcore reference attributes. */
export function parseReference(element: XmlElement): ObjectReference {
  return {
    // Older systems append the kind: "T000 (Database Table)".
    name: element.getAttribute("name").replace(/ \(.*\)$/, ""),
    type: element.getAttribute("type"),
    uri: element.getAttribute("uri"),
    package: element.getAttribute("packageName") || undefined,
    description: element.getAttribute("description") || undefined,
  };
}

export async function searchObjects(adt: AdtClient, search: SearchCriteria): Promise<ObjectReference[]> {
  const { query, objectType, package: packageName, maxResults } = search;
  const root = await adt.requestXml({
    operation: `search for ${query}`,
    path: "repository/informationsystem/search",
    query: { operation: "quickSearch", query, maxResults, objectType, packageName },
  }, "objectReferences");
  const hits = root.getChildren("objectReference").map(parseReference);
  // Where tables mix with structures, or programs with includes, some releases put descriptions on the wrong rows.
  for (const typePrefix of ["TABL/", "PROG/"]) {
    const typeHits = hits.filter((hit) => hit.type.startsWith(typePrefix));
    if (new Set(typeHits.map((hit) => hit.type)).size > 1) { for (const hit of typeHits) hit.description = undefined; }
  }
  return hits;
}

/** The exact name need not be the first hit. */
const MAX_HITS_FOR_EXACT_NAME = 200;

/** `name` is in upper case. */
export async function listExactHits(adt: AdtClient, name: string, typeId?: string): Promise<ObjectReference[]> {
  const hits = await searchObjects(adt, { query: name, objectType: typeId, maxResults: MAX_HITS_FOR_EXACT_NAME });
  return hits.filter((hit) => hit.name.toUpperCase() === name);
}

export async function findExactHit(adt: AdtClient, name: string, typeId: string): Promise<ObjectReference | undefined> {
  return (await listExactHits(adt, name, typeId)).find((hit) => hit.type === typeId);
}
