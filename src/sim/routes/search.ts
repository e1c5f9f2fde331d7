import { createXmlResponse, requireParameter, type RouteCall, type SimResponse } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { listBadiReferences } from "../render/enhancements.ts";
import { createInvalidParameterError } from "../sap-error.ts";
import { createReferenceWithPackage, renderObjectReferences } from "../render/references.ts";
import { getPackageName, type RepositoryObject } from "../state/objects.ts";

/** In `pattern`, `*` matches any string and `+` matches one character. */
function matchesPattern(pattern: string, name: string): boolean {
  let offsets = [0];
  for (const character of pattern) {
    const minOffset = offsets[0] ?? Infinity;
    offsets = character === "*"
      ? Array.from({ length: Math.max(0, name.length + 1 - minOffset) }, (_, index) => minOffset + index)
      : offsets.filter((offset) => offset < name.length && [name[offset], "+"].includes(character)).map((offset) =>
        offset + 1
      );
  }
  return offsets.includes(name.length);
}

function hasType({ kind, group }: RepositoryObject, type: string): boolean {
  return !type || kind.type === type || (!group && kind.type.startsWith(`${type}/`));
}

/** Within `TABL` and `PROG`, SAP lists the hits by subtype but their descriptions by name. */
function shuffleDescriptions(hits: RepositoryObject[]): Map<RepositoryObject, string> {
  return new Map(["TABL/", "PROG/"].flatMap((family) => {
    const members = hits.filter(({ kind }) => kind.type.startsWith(family));
    const byName = members.toSorted((a, b) => a.name < b.name ? -1 : 1);
    return members.map((member, index) => [member, byName[index]!.description] as const);
  }));
}

function searchObjects(call: RouteCall): SimResponse {
  const { system } = call;
  const operation = requireParameter(call, "operation");
  if (operation !== "quickSearch") throw createInvalidParameterError("operation", operation);
  const pattern = requireParameter(call, "query").toUpperCase();
  const { objectType = "", packageName = "", maxResults = "100" } = call.request.query;
  if (!/^\d+$/.test(maxResults)) throw createInvalidParameterError("maxResults", maxResults);
  const packageFilter = objectType === "DEVC/K" ? "" : packageName.toUpperCase();

  // SAP sorts by object type first, so an exact match need not come first.
  const getSortKey = ({ kind, name }: RepositoryObject) => `${kind.type} ${name}`;
  const hits = system.repository.getAll()
    .filter((object) =>
      hasType(object, objectType.toUpperCase()) && (!packageFilter || getPackageName(object) === packageFilter)
    )
    .filter(({ name, attributes }) => !attributes.generated && matchesPattern(pattern, name))
    .sort((a, b) => getSortKey(a) < getSortKey(b) ? -1 : 1).slice(0, Number(maxResults));
  const shuffled = system.switches.shuffledSearchDescriptions ? shuffleDescriptions(hits) : undefined;
  const badis = listBadiReferences(system).filter((badi) =>
    "ENHS/XB".startsWith(objectType.toUpperCase()) && matchesPattern(pattern, String(badi["adtcore:name"])) &&
    (!packageFilter || badi["adtcore:packageName"] === packageFilter)
  );
  const references = hits.map((object) =>
    createReferenceWithPackage(system, object, {
      name: system.release.isLegacy ? `${object.name} (${object.kind.label})` : object.name,
      description: (shuffled?.get(object) ?? object.description) || undefined,
    })
  );
  return createXmlResponse(renderObjectReferences([...references, ...badis].slice(0, Number(maxResults))));
}

export const searchRoutes: Route[] = [{
  method: "GET",
  path: "repository/informationsystem/search",
  discovery: { title: "Search", templates: ["{?operation,query,maxResults}{&objectType*}{&packageName*}"] },
  handle: searchObjects,
}];
