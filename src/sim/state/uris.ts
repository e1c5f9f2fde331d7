import { unescape } from "node:querystring";
import { matchPath } from "../path-pattern.ts";
import { ADT, isPathAvailable, type Release } from "../releases.ts";
import { editableKinds, getKind, type Kind, kinds } from "./kinds.ts";
import { CLASS_INCLUDES, type Facet, getFacet, type RepositoryObject } from "./objects.ts";
import type { Repository } from "./repository.ts";

type ObjectIdentity = Pick<RepositoryObject, "kind" | "name" | "group">;

/** The collections under `textelements/`, by the code of their owner. */
export const textCollections: Record<string, string> = { PROG: "programs", CLAS: "classes", FUGR: "functiongroups" };
export const TABLE_SETTINGS_COLLECTION = "ddic/db/settings";

function encodeSegment(name: string): string {
  return encodeURIComponent(name).replaceAll("~", "%7e").toLowerCase();
}

function getVitType(kind: Kind): string {
  return kind.type.replace("/", "").toLowerCase();
}

export function getVitUri({ kind, name }: ObjectIdentity): string {
  return `${ADT}vit/wb/object_type/${getVitType(kind)}/object_name/${encodeURIComponent(name)}`;
}

/** The object's ADT URI, or its SAP GUI (`vit`) URI if `release` has no editor for it. */
export function getObjectUri(release: Release, object: ObjectIdentity): string {
  const collection = object.kind.collection?.replace(":group", encodeSegment(object.group?.name ?? ""));
  const uri = `${ADT}${collection}/${encodeSegment(object.name)}`;
  return collection && isPathAvailable(release, uri) ? uri : getVitUri(object);
}

export function getRelativeSourceUri(part: string): string {
  return part === "main" ? "source/main" : `includes/${part}`;
}

export function getPartUri(release: Release, object: ObjectIdentity, part: string): string {
  const facet = getFacet(part);
  if (facet === "texts") return `${ADT}textelements/${textCollections[object.kind.code]}/${encodeSegment(object.name)}`;
  if (facet === "settings") return `${ADT}${TABLE_SETTINGS_COLLECTION}/${encodeSegment(object.name)}`;
  return getObjectUri(release, object) + (object.kind.format === "document" ? "" : `/${getRelativeSourceUri(part)}`);
}

/** The object that a URI identifies. `object` is undefined if it does not exist. */
export interface UriTarget {
  kind: Kind;
  name: string;
  groupName?: string;
  object?: RepositoryObject;
  facet: Facet;
  /** Set when the URI names one source of the object. */
  part?: string;
  /** The URI of the main program, from `?context=`. */
  context?: string;
}

const patterns: { path: string; kind: Kind; facet: Facet; part?: string }[] = [
  ...editableKinds.flatMap((kind) => [
    { path: `${kind.collection}/:name`, kind, facet: "object" as const },
    { path: `${kind.collection}/:name/source/main`, kind, facet: "object" as const, part: "main" },
  ]),
  ...["main", ...CLASS_INCLUDES].map((part) => (
    { path: `oo/classes/:name/includes/${part}`, kind: getKind("CLAS"), facet: "object" as const, part }
  )),
  ...Object.entries(textCollections).flatMap(([code, collection]) =>
    ["", "/source/:category"].map((suffix) => (
      { path: `textelements/${collection}/:name${suffix}`, kind: getKind(code), facet: "texts" as const }
    ))
  ),
  { path: `${TABLE_SETTINGS_COLLECTION}/:name`, kind: getKind("TABL"), facet: "settings" },
  ...kinds.map((kind) => (
    { path: `vit/wb/object_type/${getVitType(kind)}/object_name/:name`, kind, facet: "object" as const }
  )),
];

export function parseObjectUri(
  { repository, release }: { repository: Repository; release: Release },
  uri: string,
): UriTarget | undefined {
  const [path = "", query] = uri.replace(/#.*/s, "").split("?");
  if (!isPathAvailable(release, path)) return undefined;
  for (const { kind, facet, part, path: pattern } of patterns) {
    const params = matchPath(pattern, path);
    if (!params) continue;
    const [name = "", groupName] = [params.name?.toUpperCase(), params.group?.toUpperCase()];
    const found = repository.get(kind.code, name);
    const object = !groupName || found?.group?.name === groupName ? found : undefined;
    const context = /(?:^|&)context=([^&]+)/.exec(query ?? "")?.[1];
    return { kind, name, groupName, object, facet, part, context: context && unescape(context) };
  }
  return undefined;
}
