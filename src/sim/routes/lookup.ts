// Shared by the routes: resolving the object and version of a request, and the preconditions of a change.
import { getAdtMediaType, requireParameter, type RouteCall } from "../http/exchange.ts";
import { createInvalidParameterError, createUriMappingError, SapError } from "../sap-error.ts";
import type { RenderContext } from "../render/metadata.ts";
import type { Release } from "../releases.ts";
import type { Kind } from "../state/kinds.ts";
import {
  createUserView,
  getActiveRevision,
  getLatestRevision,
  type RepositoryObject,
  type View,
} from "../state/objects.ts";
import { recordChange } from "../state/change-recording.ts";
import { parseObjectUri, type UriTarget } from "../state/uris.ts";

export type ResolvedTarget = UriTarget & { object: RepositoryObject };

export function createNotFoundError({ kind, name }: Pick<UriTarget, "kind" | "name">): SapError {
  const createError = (EN: string, DE: string, t100?: string[]) =>
    new SapError(404, "ExceptionResourceNotFound", { EN, DE }, { t100 });
  if (kind.code === "FUGR") return createError("I::000", "I::000", ["", "000"]);
  if (kind.nameScope === "CLAS") {
    const label = kind.label.toUpperCase();
    const t100 = ["SADT_RESOURCE", "002", label, name];
    return createError(
      `Resource ${label} ${name} does not exist.`,
      `Ressource ${label} ${name} existiert nicht.`,
      t100,
    );
  }
  if (kind.format === "abap") return createError(`${name} does not exist`, `${name} ist nicht vorhanden`);
  return createError(
    `Error while importing object ${name} from the database`,
    `Fehler beim Einlesen des Objekts ${name} von der Datenbank`,
    ["SWB_TOOL", "025", name],
  );
}

export function resolveTarget({ system }: RouteCall, uri: string): UriTarget {
  const target = parseObjectUri(system, uri);
  if (!target) throw createUriMappingError(uri, system.release.isLegacy);
  return target;
}

/** The object at this URI, by default the request's own path. */
export function resolveObject(call: RouteCall, uri = call.request.path): ResolvedTarget {
  const target = resolveTarget(call, uri);
  // The editor for structures also shows tables.
  const isReadOnly = call.request.method === "GET" || call.request.path.endsWith("/usageReferences");
  const showsTables = target.kind.code === "STRU" && isReadOnly;
  const object = target.object ?? (showsTables ? call.system.repository.get("TABL", target.name) : undefined);
  if (!object) throw createNotFoundError(target);
  if (object.attributes.unreadable && call.request.method === "GET") {
    throw new SapError(400, "ExceptionResourceWrongData", `Resource  ${object.name}: wrong input data for processing`, {
      t100: ["SADT_RESOURCE", "007", "", object.name],
    });
  }
  return { ...target, object };
}

/** The object that owns the requested sub-resource, such as `{object}/objectstructure`. */
export function resolveParentObject(call: RouteCall): ResolvedTarget {
  return resolveObject(call, call.request.path.replace(/\/[^/]*$/, ""));
}

export function getRequestedView({ request, system: { switches }, user }: RouteCall): View {
  const { version } = request.query;
  const defaultView =
    { ownDraft: createUserView(user), anyDraft: getLatestRevision, active: getActiveRevision }[switches.defaultVersion];
  const views = new Map([["active", getActiveRevision], ["inactive", getLatestRevision], [
    "workingArea",
    createUserView(user),
  ]]);
  const view = version ? views.get(version) : defaultView;
  if (!view) throw createInvalidParameterError("version", version ?? "");
  if (version === "active" && switches.activeOfNewObject === "missing") return view;
  return (object, part) => view(object, part) ?? getLatestRevision(object, part);
}

export function getRenderContext(call: RouteCall, { object }: ResolvedTarget = resolveObject(call)): RenderContext {
  const view = getRequestedView(call);
  if (!view(object)) throw createNotFoundError(object);
  return { system: call.system, object, view, language: call.language };
}

/** The media types that `release` accepts for a kind, the preferred one first. */
export function getMediaTypes(release: Release, { code, mediaTypes }: Kind): string[] {
  const versions = release.isLegacy ? mediaTypes.slice(-1) : code === "FUGR" ? mediaTypes.slice(0, 1) : mediaTypes;
  return [...versions.map(getAdtMediaType), ...(release.name === "740" ? ["application/xml"] : [])];
}

export function requireDeveloper({ system: { switches, release }, user }: RouteCall, object: RepositoryObject): void {
  const createError = (text: string) => new SapError(403, "ExceptionResourceNoAuthorization", text);
  if (switches.developerLacks === "authorization") {
    throw createError("You are not authorized to make changes (S_DEVELOP)");
  }
  if (switches.developerLacks === "key") throw createError(`User ${user} is not registered as a developer`);
  if (release.isCloud && object.responsible === "SAP") throw createError(`${object.name} cannot be changed`);
}

export function requireLock(call: RouteCall, { object, facet }: ResolvedTarget): void {
  call.system.locks.assertHeld(object, facet, call.context, requireParameter(call, "lockHandle"));
}

export function recordInTransport({ system, request, user }: RouteCall, object: RepositoryObject): void {
  recordChange(system, { object, user, corrNr: request.query.corrNr });
}
