import { createXmlResponse, negotiateMediaType, type RouteCall } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { getFullPattern } from "../path-pattern.ts";
import { ADT, isPathAvailable } from "../releases.ts";
import { declareNamespaces, escapeXml, renderTextElements, renderXml } from "../xml.ts";

function createServiceDocumentResponse(call: RouteCall, routes: Route[]) {
  const { release } = call.system;
  const workspaces = routes.map((route) => {
    const [href, { discovery }] = [getFullPattern(route.path), route];
    if (!discovery || !isPathAvailable(release, href)) return undefined;
    if (href.startsWith(`${ADT}abapgit/`) && !call.system.git.installed) return undefined;
    const title = renderTextElements({ "atom:title": discovery.title });
    const accepted = release.name === "740" ? [] : discovery.accept?.(call.system) ?? [];
    const templates = (discovery.templates ?? []).map((template) =>
      renderXml("adtcomp:templateLink", { rel: "http://www.sap.com/adt/relations/self", template: href + template })
    );
    const collection = renderXml(
      "app:collection",
      { href },
      title,
      accepted.map((type) => renderXml("app:accept", {}, escapeXml(type))),
      renderXml("atom:category", { term: href.split("/").at(-1), scheme: "http://www.sap.com/adt/categories/core" }),
      renderXml("adtcomp:templateLinks", declareNamespaces("adtcomp"), templates),
    );
    return renderXml("app:workspace", {}, title, collection);
  });
  const type = negotiateMediaType(call, "application/atomsvc+xml", "application/xml");
  return createXmlResponse(renderXml("app:service", declareNamespaces("app", "atom"), workspaces), type);
}

/** The discovery routes, whose service document lists `serviceRoutes`. */
export function createDiscoveryRoutes(serviceRoutes: Route[], batchRoute: Route): Route[] {
  const graphRoute: Route = {
    method: "GET",
    path: "compatibility/graph",
    discovery: { title: "Compatibility graph" },
    handle() {
      const nodes = renderXml(
        "nodes",
        {},
        renderXml("node", { nameSpace: "COM.SAP.ADT.COMPATIBILITY", name: "compatibilityAvailable" }),
      );
      const namespace = { "xmlns:compatibility": "http://www.sap.com/adt/compatibility" };
      return createXmlResponse(renderXml("compatibility:graph", namespace, nodes, renderXml("edges")));
    },
  };
  const documentRoutes: Route[] = [
    graphRoute,
    {
      method: "GET",
      path: "discovery",
      handle: (call) => createServiceDocumentResponse(call, [graphRoute, ...serviceRoutes]),
    },
    {
      method: "GET",
      path: "core/discovery",
      handle: (call) =>
        createServiceDocumentResponse(
          call,
          call.system.switches.batchService === "absent" ? [graphRoute] : [graphRoute, batchRoute],
        ),
    },
  ];
  // Some clients fetch their CSRF token with HEAD.
  return documentRoutes.flatMap((route) => [route, { ...route, method: "HEAD" }]);
}
