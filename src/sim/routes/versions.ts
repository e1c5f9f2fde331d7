import { createTextResponse, negotiateMediaType, type RouteCall, type SimResponse } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { SapError } from "../sap-error.ts";
import { ADT } from "../releases.ts";
import { RELATIONS, toIsoSeconds } from "../render/references.ts";
import { getTransportUri } from "../render/transports.ts";
import { editableKinds, hasSource } from "../state/kinds.ts";
import { CLASS_INCLUDES, formatTimestamp, type Revision } from "../state/objects.ts";
import { getPartProgramName } from "../state/program-sources.ts";
import type { System } from "../state/system.ts";
import { renderTextElements, renderXml, XML_DECLARATION } from "../xml.ts";
import { createFeedResponse } from "./feeds.ts";
import { createNotFoundError, resolveObject } from "./lookup.ts";

interface Version {
  id: string;
  revision: Revision;
  transport?: string;
}

/** Newest first. */
function getVersionHistory(call: RouteCall, uri: string) {
  const { object, part = "main" } = resolveObject(call, uri);
  const stored = object.parts.get(part);
  if (!stored) throw createNotFoundError(object);
  const { active, inactive, history } = stored;
  const openRequest = call.system.transports.findLockingRequest(object)?.number;
  const requests = [openRequest, history.at(-1)?.transport].filter(Boolean);
  const versions: Version[] = [
    ...inactive ? [{ id: "99999", revision: inactive, transport: openRequest }] : [],
    ...active
      ? (requests.length ? requests : [""]).map((transport) => ({ id: "00000", revision: active, transport }))
      : [],
    ...history.map((version, index) => ({ ...version, id: String(index + 1).padStart(5, "0") })).reverse(),
  ];
  return { object, part, versions };
}

function renderFeedEntry(
  system: System,
  baseUri: string,
  { id, revision: { changedBy, changedAt }, transport }: Version,
): string {
  const title = transport ? system.transports.find(transport)?.request.text : undefined;
  const renderTransportLink = (href: string, type: string) =>
    renderXml("atom:link", { "adtcore:name": transport, href, rel: `${RELATIONS}transport/request`, type, title });
  return renderXml(
    "atom:entry",
    {},
    renderXml("atom:author", {}, changedBy && renderTextElements({ "atom:name": changedBy })),
    renderXml("atom:content", { type: "text/plain", src: `${baseUri}/${id}/content` }),
    renderTextElements({ "atom:id": id }),
    transport && [
      renderTransportLink(
        `${ADT}vit/wb/object_type/%20%20%20%20rq/object_name/${transport}`,
        "application/vnd.sap.sapgui",
      ),
      renderTransportLink(getTransportUri(system, transport), "application/vnd.sap.adt.transportrequests.v1+xml"),
    ],
    title && renderTextElements({ "atom:title": title }),
    changedBy && renderTextElements({ "atom:updated": toIsoSeconds(changedAt) }),
  );
}

function listVersions(call: RouteCall): SimResponse {
  const { path } = call.request;
  const { object, part, versions } = getVersionHistory(call, path.replace(/\/[^/]*$/, ""));
  const { kind, name, createdAt } = object;
  const objectLabel = part === "main"
    ? `${name} (${kind.type.slice(0, 4)})`
    : `${getPartProgramName(object, part)} (CINC)`;
  const headerElements = renderTextElements({
    "atom:title": `Version List of ${objectLabel}`,
    "atom:updated": toIsoSeconds(createdAt),
  });
  const baseUri = `${path}/${formatTimestamp(createdAt)}`;
  return createFeedResponse(
    call,
    ["adtcore"],
    headerElements,
    versions.map((version) => renderFeedEntry(call.system, baseUri, version)),
  );
}

function readVersionContent(call: RouteCall): SimResponse {
  const { object, versions } = getVersionHistory(call, call.request.path.split("/").slice(0, -4).join("/"));
  const text = versions.find(({ id }) => id === call.params.id)?.revision.text;
  if (text === undefined) {
    throw new SapError(404, "ExceptionResourceNotFound", `Version ${call.params.id} of ${object.name} does not exist`);
  }
  negotiateMediaType(call, "text/plain");
  const { format } = object.kind;
  return createTextResponse(
    format === "document" ? XML_DECLARATION + text : format === "table" ? text : text.replaceAll("\n", "\r\n"),
  );
}

const versionedPaths = editableKinds.flatMap((kind) => {
  const object = `${kind.collection}/:name`;
  if (kind.code === "CLAS") return ["main", ...CLASS_INCLUDES].map((include) => `${object}/includes/${include}`);
  return [...hasSource(kind) ? [`${object}/source/main`] : [], ...kind.format === "abap" ? [] : [object]];
});

export const versionRoutes = versionedPaths.flatMap((path): Route[] => [
  { method: "GET", path: `${path}/versions`, handle: listVersions },
  { method: "GET", path: `${path}/versions/:stamp/:id/content`, handle: readVersionContent },
]);
