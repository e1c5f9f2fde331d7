import { type InactiveEntry, listInactiveObjects } from "../../adt/checks/activation.ts";
import { findTypesByName } from "../../adt/objects/object-types.ts";
import { getPartAddress } from "../../adt/objects/object.ts";
import { type ObjectReference, searchObjects } from "../../adt/search/search.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import { uniqueBy } from "../../base/collections.ts";
import { Failure } from "../../base/failure.ts";
import { createWildcardMatcher } from "../../base/wildcard.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { count, flag, packageName, text } from "../parameters.ts";
import { defineTool, type Env } from "../tool.ts";

type SearchHit = ObjectReference & Pick<InactiveEntry, "transport">;

const formatHit = (hit: SearchHit) => ({
  name: hit.name,
  type: hit.type,
  package: hit.package,
  description: hit.description,
  transport: hit.transport,
  objectUri: hit.uri,
});

/** Returns one entry for each object or class include, even if SAP lists several of its subobjects. */
async function listOwnInactiveObjects(env: Env, query: string, objectType?: string, packageFilter?: string) {
  const entries = (await listInactiveObjects(env.adt)).map((entry) => {
    const part = tryParsePartUri(entry.uri, entry);
    return part?.object.type.collection
      ? { ...entry, name: part.object.name, type: part.object.type.id, uri: getPartAddress(part) }
      : entry;
  });
  const matchesName = createWildcardMatcher(query.includes("*") ? query : `${query}*`);
  return uniqueBy(entries, ({ uri }) => uri).filter((entry) =>
    matchesName(entry.name.toUpperCase()) && entry.type.startsWith(objectType ?? "") &&
    // SAP names the package of some entries only.
    (!packageFilter || !entry.package || entry.package === packageFilter)
  );
}

function explainEmptyResult(query: string, args: { objectType?: string; package?: string }): string {
  if (query.includes("%")) return `The wildcard is *, not %. Try ${query.replaceAll("%", "*")}.`;
  if (query.includes("*")) return "SAP also finds nothing for a package or objectType that does not exist.";
  const filters = (["objectType", "package"] as const).filter((name) => args[name]).join(" and ");
  if (!filters) return `Nothing has exactly this name. Try ${query}* or *${query}*.`;
  return `Nothing with this ${filters} has exactly this name. Try without ${filters}, or ${query}*.`;
}

export const searchObjectsTool = defineTool({
  name: "adt_search_objects",
  toolset: "core",
  effect: "read",
  description: "Find objects by name; * is a wildcard. With inactive, lists your inactive objects.",
  input: {
    query: text.optional(),
    objectType: text.optional().describe("CLAS, PROG, FUNC, TABL, DDLS…"),
    package: packageName,
    maxResults: count,
    inactive: flag,
  },
  truncationHint: "Narrow the query, or give objectType or package.",
  async run(args, env) {
    if (!args.query && !args.package && !args.inactive) {
      throw new Failure("input", "Give a query, a package, or inactive: true", {
        next: connectionMessages.correctArguments,
      });
    }
    const limit = args.maxResults || env.settings.defaultMaxRows;
    const query = args.query?.trim().toUpperCase() ?? "*";
    const packageFilter = args.package?.trim().toUpperCase();
    const types = findTypesByName(args.objectType ?? "");
    const ids = types.length ? types.map(({ id }) => id) : [args.objectType?.trim().toUpperCase()];
    const searchByType = (objectType?: string): Promise<SearchHit[]> =>
      args.inactive
        ? listOwnInactiveObjects(env, query, objectType, packageFilter)
        : searchObjects(env.adt, { query, objectType, package: packageFilter, maxResults: limit + 1 });
    const hits = (await Promise.all(ids.map(searchByType))).flat();
    return {
      objects: hits.slice(0, limit).map(formatHit),
      hint: hits.length || args.inactive ? undefined : explainEmptyResult(query, args),
      more: hits.length > limit ? `There are more than ${limit}. Narrow the query or raise maxResults.` : undefined,
    };
  },
});
