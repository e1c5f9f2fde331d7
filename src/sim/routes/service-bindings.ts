import {
  createAsxResponse,
  createXmlResponse,
  getAdtMediaType,
  negotiateMediaType,
  requireParameter,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { getDocument } from "../state/documents.ts";
import { getActiveRevision } from "../state/objects.ts";
import {
  addPrefix,
  declareNamespaces,
  findElement,
  getElementName,
  parseXml,
  renderAsx,
  renderTextElements,
  renderXml,
} from "../xml.ts";

/** Publishes or unpublishes the binding. Returns an error text on failure. */
function setPublished(call: RouteCall, version: string, published: boolean): string | undefined {
  const name = getElementName(parseXml(call.request.body, "adtcore:objectReferences"), "adtcore:objectReference");
  const binding = call.system.repository.get("SRVB", name);
  const root = binding && getDocument(getActiveRevision(binding));
  if (!binding || !root) return `Service binding ${name} does not exist or is not active`;
  if (findElement(root, "srvb:binding")?.attributes["srvb:version"] !== version) {
    return `${name} is not an OData ${version} binding`;
  }
  binding.attributes["srvb:published"] = String(published);
  return undefined;
}

function runPublishJob(call: RouteCall, version: string, published: boolean): SimResponse {
  const errorText = setPublished(call, version, published);
  const SHORT_TEXT = errorText ?? `Local service endpoint ${published ? "published" : "unpublished"}`;
  return createAsxResponse(
    renderAsx(renderTextElements({ SEVERITY: errorText ? "ERROR" : "OK", SHORT_TEXT, LONG_TEXT: "" })),
    "com.sap.adt.StatusMessage",
  );
}

/** Splits `/NS/NAME` into the two path segments of a service URL. A name without a namespace is in `sap`. */
const toUrlSegments = (name: string) => name.startsWith("/") ? name : `/sap/${name}`;

/** The URL is empty, without an error, for a binding that is unpublished or has the other OData version. */
function describeService(call: RouteCall, version: string): SimResponse {
  const prefix = `odata${version.toLowerCase()}`;
  const [serviceId, serviceVersion] = [requireParameter(call, "servicename"), requireParameter(call, "serviceversion")];
  const type = negotiateMediaType(call, getAdtMediaType(`businessservices.${prefix}.v2+xml`));
  const name = call.params.name?.toUpperCase() ?? "";
  const binding = call.system.repository.get("SRVB", name);
  const { attributes } = findElement(binding && getDocument(getActiveRevision(binding)), "srvb:binding") ?? {};
  const published = binding?.attributes["srvb:published"] === "true" && attributes?.["srvb:version"] === version;
  const repositoryId = attributes?.["srvb:category"] === "1" ? "srvd_a2x" : "srvd";
  const url = version === "V2"
    ? `/sap/opu/odata${toUrlSegments(name)}`
    : `/sap/opu/odata4${toUrlSegments(name)}/${repositoryId}${toUrlSegments(serviceId)}/${serviceVersion}/`
      .toLowerCase();
  const service = addPrefix(prefix, { serviceId, serviceVersion, serviceUrl: published ? url : "", annotationUrl: "" });
  const rootAttributes = {
    [`${prefix}:published`]: published,
    "adtcore:name": name,
    [`xmlns:${prefix}`]: `http://www.sap.com/categories/${prefix}`,
    ...declareNamespaces("adtcore"),
  };
  const root = `${prefix}:${version === "V2" ? "serviceList" : "serviceGroup"}`;
  return createXmlResponse(renderXml(root, rootAttributes, renderXml(`${prefix}:services`, service)), type);
}

const publishRoutes = ["V2", "V4"].flatMap((version) =>
  ["publishjobs", "unpublishjobs"].map((jobs): Route => ({
    method: "POST",
    path: `businessservices/odata${version.toLowerCase()}/${jobs}`,
    discovery: { title: `OData ${version}`, templates: ["{?servicename,serviceversion}"] },
    handle: (call) => runPublishJob(call, version, jobs === "publishjobs"),
  }))
);

export const serviceBindingRoutes: Route[] = [
  ...publishRoutes,
  ...["V2", "V4"].map((version): Route => ({
    method: "GET",
    path: `businessservices/odata${version.toLowerCase()}/:name`,
    handle: (call) => describeService(call, version),
  })),
];
