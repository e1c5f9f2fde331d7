import { areValidTextElements, formatTextElements, parseTextElements } from "../abap/text-elements.ts";
import {
  createTextResponse,
  createXmlResponse,
  EMPTY_RESPONSE,
  getAdtMediaType,
  negotiateMediaType,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { SapError } from "../sap-error.ts";
import { renderBasicMetadata } from "../render/metadata.ts";
import { storeRevision, TEXT_PARTS } from "../state/objects.ts";
import { textCollections } from "../state/uris.ts";
import { declareNamespaces, renderXml } from "../xml.ts";
import { getRenderContext, getRequestedView, recordInTransport, requireLock, resolveObject } from "./lookup.ts";

function getMediaType(category: string): string {
  return getAdtMediaType(`textelements.${category}.v1`);
}

function readTextElements(call: RouteCall, category: string): SimResponse {
  const text = getRequestedView(call)(resolveObject(call).object, category)?.text ?? formatTextElements(category, []);
  return createTextResponse(text.replaceAll("\n", "\r\n"), negotiateMediaType(call, getMediaType(category)));
}

function writeTextElements(call: RouteCall, category: string): SimResponse {
  const { system: { switches }, request, user } = call;
  const target = resolveObject(call);
  const { object } = target;
  requireLock(call, target);
  requireContentType(call, getMediaType(category));
  const elements = parseTextElements(request.body);
  if (!elements || !areValidTextElements(category, elements, switches.upperCaseHeadingKeys)) {
    throw new SapError(
      406,
      "ExceptionResourceNotAcceptable",
      "Text elements contain errors; correct all inconsistencies",
    );
  }
  recordInTransport(call, object);
  if (!object.parts.has(category)) {
    storeRevision(object, category, { text: formatTextElements(category, []), state: "active", changedBy: user });
  }
  const state = switches.textElementsNeedActivation ? "inactive" : "active";
  storeRevision(object, category, { text: formatTextElements(category, elements), state, changedBy: user });
  const main = object.parts.get("main");
  if (switches.textSaveDeactivatesOwner && main?.active && !main.inactive) {
    storeRevision(object, "main", { text: main.active.text, state: "inactive", changedBy: user });
  }
  // SAP validates the Accept header only after it has saved.
  if (!request.headers.accept) throw new SapError(400, "ExceptionResourceBadRequest", "Accept header missing");
  negotiateMediaType(call, getMediaType(category));
  return EMPTY_RESPONSE;
}

/** The version is that of the text pool, not of its owner. */
function readTextPoolMetadata(call: RouteCall): SimResponse {
  const { object, view } = getRenderContext(call);
  const isInactive = TEXT_PARTS.some((category) => view(object, category)?.state === "inactive");
  const attributes = { "adtcore:name": object.name, "adtcore:version": isInactive ? "inactive" : "active" };
  return createXmlResponse(renderXml("adtcore:mainObject", { ...attributes, ...declareNamespaces("adtcore") }));
}

export const textElementRoutes = Object.entries(textCollections).flatMap(([code, name]): Route[] => {
  const collection = `textelements/${name}`;
  return [
    {
      method: "GET",
      path: collection,
      discovery: { title: "Text Elements", accept: () => [getAdtMediaType("textelements.v1+xml")] },
      handle: (call) => createXmlResponse(renderBasicMetadata(getRenderContext(call))),
    },
    { method: "GET", path: `${collection}/:name`, handle: readTextPoolMetadata },
    ...(code === "CLAS" ? ["symbols"] : TEXT_PARTS).flatMap((category): Route[] => [
      {
        method: "GET",
        path: `${collection}/:name/source/${category}`,
        handle: (call) => readTextElements(call, category),
      },
      {
        method: "PUT",
        path: `${collection}/:name/source/${category}`,
        handle: (call) => writeTextElements(call, category),
      },
    ]),
  ];
});
