// Publishes and unpublishes a service binding's OData service in the local system.
import { Failure } from "../../base/failure.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { buildObjectReferences } from "../checks/activation.ts";
import type { AdtClient } from "../client.ts";
import { parseAsxData } from "../asx.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { serviceBindingCodec } from "./documents/other-codecs.ts";
import { createUnreadableError } from "../errors.ts";
import type { Metadata } from "./metadata.ts";
import { getObjectLabel, type SapObject } from "./object.ts";

export const isPublished = ({ document }: Metadata): boolean => document.getAttribute("published") === "true";

/** The path that SAP reports for the service. It can be absent even though the service is published. */
export async function readServiceUrl(
  adt: AdtClient,
  binding: SapObject,
  { document }: Metadata,
): Promise<string | undefined> {
  const { bindingVersion, serviceName, serviceVersion, serviceDefinition } = serviceBindingCodec.getValues(document);
  const protocol = bindingVersion === "V2" ? "odatav2" : "odatav4";
  const root = await adt.requestXml({
    operation: `read the service URL of ${getObjectLabel(binding)}`,
    path: `businessservices/${protocol}/${encodeURIComponent(binding.name)}`,
    query: {
      servicename: String(serviceName),
      serviceversion: String(serviceVersion),
      srvdname: String(serviceDefinition),
    },
    accept: [3, 2, 1].map((version) => `application/vnd.sap.adt.businessservices.${protocol}.v${version}+xml`).join(
      ", ",
    ),
  }, protocol === "odatav2" ? "serviceList" : "serviceGroup");
  return root.findChild("services")?.getAttribute("serviceUrl") || undefined;
}

export type PublishAction = "publish" | "unpublish";

/** Returns SAP's warning, if it has one. */
export async function runPublishJob(
  adt: AdtClient,
  binding: SapObject,
  { document }: Metadata,
  action: PublishAction,
): Promise<string | undefined> {
  const operation = `${action} ${getObjectLabel(binding)}`;
  const { bindingType, bindingVersion, serviceName, serviceVersion } = serviceBindingCodec.getValues(document);
  const protocol = `${bindingType}${bindingVersion}`.toLowerCase();
  if (!/^odatav[24]$/.test(protocol)) {
    throw new Failure("unsupported", `Cannot ${operation}: it is not an OData V2 or V4 binding`, {
      next: connectionMessages.useSapGui,
    });
  }
  // V4 publishes the service group, which has the binding's name.
  const reference = { name: binding.name, type: protocol === "odatav4" ? "SCGR" : undefined };
  const { body } = await adt.send({
    operation,
    method: "POST",
    path: `businessservices/${protocol}/${action}jobs`,
    query: { servicename: String(serviceName), serviceversion: String(serviceVersion) },
    contentType: "application/xml",
    accept: "application/*",
    body: buildObjectReferences([reference]),
  }).catch(
    createMissingServiceHandler(adt, `businessservices/${protocol}`, `publishing of OData ${bindingVersion} services`),
  );
  const data = await parseAsxData(operation, body);
  const severity = data.getChildText("SEVERITY");
  const reason = [data.getChildText("SHORT_TEXT"), data.getChildText("LONG_TEXT")].filter(Boolean).join(" ").slice(
    0,
    600,
  );
  if (severity === "OK") return undefined;
  if (severity === "WARNING") return reason;
  if (severity !== "ERROR") throw createUnreadableError(operation, `of the severity "${severity}"`);
  throw new Failure("sap", `Cannot ${operation}: ${reason || "SAP gave no reason"}`, {
    next: connectionMessages.fixSapError,
  });
}
