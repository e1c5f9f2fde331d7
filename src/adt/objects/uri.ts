// Parses any form of an ADT URI to the part that SAP would resolve it to.
import { Failure } from "../../base/failure.ts";
import { objectMessages } from "../../messages/objects.ts";
import { ADT_ROOT } from "../client.ts";
import { parseIdentifier } from "./identifiers.ts";
import { createUnknownType, findTypesByName, objectTypes } from "./object-types.ts";
import {
  findDefinition,
  getLockTargetUri,
  getPart,
  getParts,
  type Part,
  type SapObject,
  toSapObject,
} from "./object.ts";

/** One encoded segment, or a namespaced name with unencoded slashes. */
const NAME_AND_REST = /^(\/[^/]+\/[^/]+|[^/]+)(?:\/(.*))?$/;
const SAP_GUI_FORM = /^vit\/wb\/object_type\/([^/]+)\/object_name\/([^/]+)$/;

function createInvalidUriError(uri: string, reason: string): Failure {
  return new Failure("input", `${JSON.stringify(uri.slice(0, 300))} is not the URI of an object: ${reason}`, {
    next: objectMessages.findWithSearch,
  });
}

function decodeName(name: string, uri: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    throw createInvalidUriError(uri, "its percent-encoding is invalid");
  }
}

/** The path relative to /sap/bc/adt/, with dot segments resolved and without query or fragment. */
function normalizePath(uri: string): string {
  const base = "http://sap.invalid";
  const url = URL.parse(uri.trim(), `${base}/`);
  if (url?.origin !== base) throw createInvalidUriError(uri, "it must be a path, without scheme and host");
  if (!url.pathname.toLowerCase().startsWith(`${ADT_ROOT}/`)) {
    throw createInvalidUriError(uri, `it does not start with ${ADT_ROOT}/`);
  }
  return url.pathname.slice(ADT_ROOT.length + 1).replace(/\/+$/, "");
}

/** The object whose URI is a prefix of `path`, and the rest of `path`. */
function parseObjectPath(
  path: string,
  uri: string,
  group?: SapObject,
): { object: SapObject; rest: string } | undefined {
  const type = objectTypes.find((row) =>
    Boolean(row.inGroup) === Boolean(group) && path.startsWith(`${row.collection}/`)
  );
  if (!type) return undefined;
  const [, name, rest = ""] = NAME_AND_REST.exec(path.slice(type.collection.length + 1)) ?? [];
  if (!name) return undefined;
  const object = toSapObject(type, decodeName(name, uri), group);
  const member = type.hasMembers ? parseObjectPath(rest, uri, object) : undefined;
  return member ?? { object, rest };
}

/** Finds a part whose URI is outside its object's URI, such as text elements. Their holder stands for its first part. */
function findExternalPart(path: string, uri: string): Part | undefined {
  const names = path.split("/").filter((name) => /^(%2f\w+%2f)?\w+$/.test(name)).map((name) => decodeName(name, uri));
  return objectTypes.filter((type) => !type.inGroup && Object.values(type.parts).some((kind) => kind.getLockTargetUri))
    .flatMap((type) => names.flatMap((name) => getParts(toSapObject(type, name))))
    .find((part) => part.kind.getLockTargetUri && [part.uri, getLockTargetUri(part)].includes(`${ADT_ROOT}/${path}`));
}

/** `hint` is the type and name that SAP reported for `uri`, for example in a search hit. */
export function parsePartUri(uri: string, hint?: { type: string; name: string }): Part {
  const originalCasePath = normalizePath(uri);
  const path = originalCasePath.toLowerCase();
  const found = parseObjectPath(path, uri);
  if (found) {
    const { object, rest } = found;
    if (["", "source/main", "includes/main"].includes(rest)) return getPart(object);
    const part = getParts(object).find(({ kind }) => !kind.getLockTargetUri && kind.path === rest);
    if (part) return part;
    if (findDefinition(object.type, rest)) return getPart(object, rest);
    throw createInvalidUriError(uri, `a ${object.type.label} has no part "${rest}"`);
  }
  const readOnlyType = objectTypes.find((row) =>
    row.readOnlyCollection && path.startsWith(`${row.readOnlyCollection}/`)
  );
  if (readOnlyType) {
    const encodedName = originalCasePath.slice(readOnlyType.readOnlyCollection!.length + 1).replace(/\/content$/, "");
    return getPart(toSapObject(readOnlyType, decodeName(encodedName, uri)));
  }
  const [, guiType = "", guiName] = SAP_GUI_FORM.exec(path) ?? [];
  const id = hint?.type ?? `${guiType.slice(0, 4)}/${guiType.slice(4)}`.toUpperCase().replace(/\/$/, "");
  const name = hint?.name ?? decodeName(guiName ?? path.split("/").at(-1)!, uri).toUpperCase();
  const owner = guiName && objectTypes.find(({ sapGuiMember }) => sapGuiMember?.id === id);
  if (owner) return getPart(toSapObject(owner, owner.sapGuiMember!.getOwnerName(decodeName(guiName, uri))));
  const knownType = guiName && findTypesByName(id).find((type) => !type.inGroup);
  if (knownType) return getPart(toSapObject(knownType, name));
  return findExternalPart(path, uri) ??
    getPart({ type: createUnknownType(id), name, uri: `${ADT_ROOT}/${originalCasePath}` });
}

/** For URIs in SAP's responses, where one invalid URI must not fail the whole call. */
export function tryParsePartUri(uri: string, hint?: { type: string; name: string }): Part | undefined {
  try {
    return parsePartUri(uri, hint);
  } catch {
    return undefined;
  }
}

/** The source position in a fragment such as `#start=15,24;end=15,50`. The returned line and column are 1-based. */
export function parseSourcePosition(uri: string): { line?: number; column?: number } {
  const [, line, column] = /[#;]start=(\d+)(?:,(\d+))?/.exec(uri) ?? [];
  return { line: line ? Number(line) : undefined, column: column ? Number(column) + 1 : undefined };
}

/** The method that a fragment such as `#type=CLAS%2FOM;name=RUN;start=3` counts its lines from. */
export function parseMethodName(uri: string): string | undefined {
  return new URLSearchParams(uri.split("#")[1]?.replaceAll(";", "&")).get("name") ?? undefined;
}

/** For a full replacement or a deletion: throws if `uri` names only a method or a range. */
export function assertNotSubobject(uri: string): void {
  if (!parseIdentifier(uri).isSubobject && !/#(?:.*;)?(?:name|end)=/i.test(uri.slice(0, 2000))) return;
  throw new Failure("input", `${JSON.stringify(uri.slice(0, 300))} names a piece of a source, not all of it`, {
    next: objectMessages.editFragment,
  });
}
