import {
  createXmlResponse,
  getAdtMediaType,
  negotiateMediaType,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { getCoreAttributes } from "../render/metadata.ts";
import { renderPackageReference } from "../render/references.ts";
import { getDocument, normalizeDocument } from "../state/documents.ts";
import { savePart } from "../state/editing.ts";
import { TABLE_SETTINGS_COLLECTION } from "../state/uris.ts";
import { declareNamespaces, parseXml, renderXml, serializeNode } from "../xml.ts";
import { getRenderContext, recordInTransport, requireLock, resolveObject } from "./lookup.ts";

const MEDIA_TYPE = getAdtMediaType("table.settings.v2+xml");
const ROOT = "ts:tableSettings";

function readSettings(call: RouteCall): SimResponse {
  const context = getRenderContext(call);
  const revision = context.view(context.object, "settings");
  const attributes = {
    ...getCoreAttributes(context, revision),
    "adtcore:type": "TABL/DTT",
    ...declareNamespaces("ts", "adtcore"),
  };
  const content = getDocument(revision)?.children.map(serializeNode);
  return createXmlResponse(
    renderXml(ROOT, attributes, renderPackageReference(call.system, context.object.package), content),
    negotiateMediaType(call, MEDIA_TYPE),
  );
}

function writeSettings(call: RouteCall): SimResponse {
  const target = resolveObject(call);
  requireLock(call, target);
  requireContentType(call, MEDIA_TYPE);
  const text = normalizeDocument(parseXml(call.request.body, ROOT), target.name, "");
  recordInTransport(call, target.object);
  savePart(call.system, target.object, "settings", text, call.user);
  return readSettings(call);
}

export const tableSettingsRoutes: Route[] = [
  {
    method: "GET",
    path: TABLE_SETTINGS_COLLECTION,
    discovery: { title: "Technical Table Settings", accept: () => [MEDIA_TYPE] },
    handle: readSettings,
  },
  { method: "GET", path: `${TABLE_SETTINGS_COLLECTION}/:name`, handle: readSettings },
  { method: "PUT", path: `${TABLE_SETTINGS_COLLECTION}/:name`, handle: writeSettings },
];
