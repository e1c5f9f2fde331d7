// The release state of contract C1, from the object's attributes `apiState` and `apiSuccessor` (`CLAS CL_X`).
import { createXmlResponse, getAdtMediaType, negotiateMediaType } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { createReference } from "../render/references.ts";
import { addPrefix, declareNamespaces, renderXml } from "../xml.ts";
import { resolveObject } from "./lookup.ts";

const renderStatus = (state: string) => renderXml("ars:status", { "ars:state": state });

export const apiReleaseRoutes: Route[] = [{
  method: "GET",
  path: "apireleases/:uri",
  discovery: { title: "API Releases" },
  handle(call) {
    const { system } = call;
    const type = negotiateMediaType(call, getAdtMediaType("apirelease.v10+xml"));
    const { object } = resolveObject(call, call.params.uri ?? "");
    const { apiState = "NOT_RELEASED", apiSuccessor = "" } = object.attributes;
    const [code, name] = apiSuccessor.split(" ");
    const successor = code && name ? system.repository.get(code, name) : undefined;
    const contract = renderXml(
      "ars:c1Release",
      addPrefix("ars", { contract: "C1", useInKeyUserApps: false, useInSAPCloudPlatform: apiState !== "NOT_RELEASED" }),
      renderStatus(apiState),
      renderXml("ars:stateTransitions", {}, ["RELEASED", "NOT_RELEASED"].map(renderStatus)),
      successor && renderXml("ars:successors", {}, renderXml("ars:successor", createReference(system, successor))),
    );
    const root = renderXml(
      "ars:apiRelease",
      { "xmlns:ars": "http://www.sap.com/adt/ars", ...declareNamespaces("adtcore") },
      renderXml("ars:releasableObject", createReference(system, object)),
      renderXml("ars:behaviour", {}, renderXml("ars:c1Release", { "ars:useInSAPCloudPlatformDefault": true })),
      contract,
    );
    return createXmlResponse(root, type);
  },
}];
