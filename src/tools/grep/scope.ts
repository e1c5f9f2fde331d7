// The objects that a search covers, in a stable order so that a cursor can resume it.
import type { AdtClient } from "../../adt/client.ts";
import { getDirectoryType, isPackageType } from "../../adt/objects/object-types.ts";
import { deduplicateObjects, type SapObject } from "../../adt/objects/object.ts";
import { listPackageContents } from "../../adt/search/package-tree.ts";
import { type ObjectReference, searchObjects } from "../../adt/search/search.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import { compareStrings } from "../../base/collections.ts";
import { Failure } from "../../base/failure.ts";
import { createWildcardMatcher } from "../../base/wildcard.ts";
import { connectionMessages } from "../../messages/connection.ts";

export interface SearchScope {
  objects: SapObject[];
  /** The number of objects without a searchable source, by type. */
  withoutSource: Record<string, number>;
}

interface ScopeArguments {
  package?: string;
  name?: string;
}

const MAX_HITS = 10_000;

/** Compared by code unit. Each part's URI starts with its object's key, so this order also sorts the parts. */
export const getSortKey = ({ uri }: SapObject): string => `${uri}/`;

async function listReferences(adt: AdtClient, packageName?: string, name?: string): Promise<ObjectReference[]> {
  if (packageName) {
    const matchesName = createWildcardMatcher(name ?? "*");
    return (await listPackageContents(adt, packageName, { recursive: true })).objects.filter((reference) =>
      matchesName(reference.name)
    );
  }
  if (!name) {
    throw new Failure("input", "Give a package, a name pattern or both", { next: connectionMessages.correctArguments });
  }
  const hits = await searchObjects(adt, { query: name, maxResults: MAX_HITS + 1 });
  if (hits.length <= MAX_HITS) return hits.filter((hit) => !isPackageType(hit.type));
  throw new Failure("limit", `More than ${MAX_HITS} objects are named ${name}`, {
    next: connectionMessages.reduceRequestSize,
  });
}

function createSearchScope(references: ObjectReference[]): SearchScope {
  const withoutSource: SearchScope["withoutSource"] = {};
  const searchableObjects = references.flatMap(
    (reference) => {
      const object = tryParsePartUri(reference.uri, reference)?.object;
      if (object?.type.parts.main?.language) return [object];
      const type = getDirectoryType(reference.type);
      withoutSource[type] = (withoutSource[type] ?? 0) + 1;
      return [];
    },
  );
  const uris = new Set(searchableObjects.map(({ uri }) => uri));
  const objects = deduplicateObjects(searchableObjects).filter(({ group }) => !group || !uris.has(group.uri));
  return { objects: objects.sort((a, b) => compareStrings(getSortKey(a), getSortKey(b))), withoutSource };
}

export async function resolveSearchScope(adt: AdtClient, args: ScopeArguments): Promise<SearchScope> {
  const references = await listReferences(adt, args.package, args.name?.trim().toUpperCase());
  if (args.package && !args.name) {
    adt.cache.sources.persistSearchScope(args.package, JSON.stringify(references, ["name", "type", "uri"]));
  }
  return createSearchScope(references);
}

/** The objects of the last search of the whole package. They only select what is searched before SAP has listed it. */
export function predictScopeObjects(adt: AdtClient, args: ScopeArguments): SapObject[] {
  const json = args.package && !args.name && adt.cache.sources.loadSearchScope(args.package);
  return json ? createSearchScope(JSON.parse(json)).objects : [];
}
