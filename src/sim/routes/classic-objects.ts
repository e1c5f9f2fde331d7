// The read-only services for authorization fields and for the files of UI5 applications.
import {
  createTextResponse,
  createXmlResponse,
  getAdtMediaType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { getKind } from "../state/kinds.ts";
import { addPrefix, declareNamespaces, renderTextElements, renderXml } from "../xml.ts";
import { createNotFoundError } from "./lookup.ts";

function requireObject({ system }: RouteCall, code: string, name: string) {
  const object = system.repository.get(code, name);
  if (!object) throw createNotFoundError({ kind: getKind(code), name });
  return object;
}

function readAuthorizationField(call: RouteCall): SimResponse {
  const { name, description, attributes, ...object } = requireObject(call, "AUTH", call.params.name!);
  const document = renderXml(
    "auth:auth",
    {
      ...addPrefix("adtcore", { name, type: "AUTH", description }),
      "xmlns:auth": "http://www.sap.com/iam/auth",
      ...declareNamespaces("adtcore"),
    },
    renderXml("adtcore:packageRef", { "adtcore:name": object.package }),
    renderXml("auth:content", {}, renderTextElements(addPrefix("auth", { fieldName: name, ...attributes }))),
  );
  return createXmlResponse(document, getAdtMediaType("blues.v1+xml"));
}

/** The `attributes` of an application hold its files by path. */
function readUi5Content(call: RouteCall): SimResponse {
  const [, application = "", path = ""] = /^((?:\/\w+\/)?[^/]*)\/?(.*)$/s.exec(call.params.path!)!;
  const { name, kind, attributes: files } = requireObject(call, "WAPA", application);
  if (Object.hasOwn(files, path)) return createTextResponse(files[path]!);
  const prefix = path && `${path}/`;
  const children = new Set(
    Object.keys(files).filter((file) => file.startsWith(prefix))
      .map((file) => prefix + file.slice(prefix.length).split("/")[0]),
  );
  if (path && children.size === 0) throw createNotFoundError({ kind, name: `${name}/${path}` });
  const entries = [...children].map((child) =>
    renderXml(
      "atom:entry",
      {},
      renderXml("atom:category", { term: Object.hasOwn(files, child) ? "file" : "folder" }),
      renderTextElements({ "atom:title": `${name}/${child}` }),
    )
  );
  return createXmlResponse(renderXml("atom:feed", declareNamespaces("atom"), entries), "application/atom+xml");
}

export const classicObjectRoutes: Route[] = [
  { method: "GET", path: "aps/iam/auth/:name", handle: readAuthorizationField },
  { method: "GET", path: "filestore/ui5-bsp/objects/:path/content", handle: readUi5Content },
  ...Object.entries({ "aps/iam/auth": "Authorization Field", "filestore/ui5-bsp/objects": "Objects" })
    .map(([path, title]): Route => ({
      method: "GET",
      path,
      discovery: { title },
      handle: () => createXmlResponse(renderXml("atom:feed", declareNamespaces("atom")), "application/atom+xml"),
    })),
];
