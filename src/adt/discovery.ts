// Service discovery. The discovery document is large, so it is fetched only after a 404 or for a creation that needs it.
import { Failure, isFailure } from "../base/failure.ts";
import type { XmlElement } from "../base/xml.ts";
import { connectionMessages } from "../messages/connection.ts";
import { objectMessages } from "../messages/objects.ts";
import type { HttpResponse } from "../sap/http-client.ts";
import { ADT_ROOT, type AdtClient, type AdtRequest, toAbsolutePath } from "./client.ts";
import { createUnreadableError } from "./errors.ts";
import { getObjectLabel, type ObjectType, type SapObject } from "./objects/object.ts";
import { CONFIGURATION_MAX_AGE_MS } from "./system-cache.ts";

/** The media types that each collection accepts, by its path in lower case. */
export async function readServices(adt: AdtClient, path = "discovery"): Promise<Map<string, string[]>> {
  const operation = "list SAP's services";
  const root = await adt.requestXml({ operation, path, accept: "application/atomsvc+xml" }, "service");
  const collections = Map.groupBy(root.findAll("collection"), (each) => each.getAttribute("href").toLowerCase());
  if (collections.size === 0) throw createUnreadableError(operation, "an empty list");
  const listMediaTypes = (collection: XmlElement) => collection.getChildren("accept").map(({ text }) => text.trim());
  return new Map([...collections].map(([href, entries]) => [href, entries.flatMap(listMediaTypes)]));
}

const getServices = (adt: AdtClient) =>
  adt.cache.services.getValue(() => readServices(adt), () => CONFIGURATION_MAX_AGE_MS);

/** Throws if discovery shows that `type` cannot be created. A listed collection can lack a media type. */
export async function getCreationMediaType(adt: AdtClient, type: ObjectType): Promise<string> {
  if (!type.creation?.usesDiscoveredMediaType) return "application/*";
  const mediaTypes = (await getServices(adt)).get(toAbsolutePath(type.collection));
  const mediaType = mediaTypes?.find((each) => each.startsWith("application/vnd.sap."));
  if (mediaType) return mediaType;
  throw createMissingServiceError(`${type.label} ${mediaTypes ? "creation" : "service"}`);
}

/** `path` is a collection path relative to /sap/bc/adt/, or starts with a slash. */
export async function hasService(adt: AdtClient, path: string): Promise<boolean> {
  const href = toAbsolutePath(path).toLowerCase();
  const servicePaths = [...(await getServices(adt)).keys()];
  return servicePaths.some((servicePath) => servicePath === href || servicePath.startsWith(`${href}/`));
}

/** For `.catch`: reports a 404 from a missing service as `unsupported`. `feature` completes "This SAP release offers no …". */
export function createMissingServiceHandler(
  adt: AdtClient,
  path: string,
  feature: string,
): (error: unknown) => Promise<never> {
  return async (error) => {
    if (!isFailure(error, "notFound") || await hasService(adt, path)) throw error;
    throw createMissingServiceError(feature, error);
  };
}

export const createMissingServiceError = (feature: string, cause?: unknown): Failure =>
  new Failure("unsupported", `This SAP release offers no ${feature} over ADT`, {
    next: connectionMessages.useSapGui,
    cause,
  });

export async function assertTypeIsSupported(
  adt: AdtClient,
  { notInEveryRelease, collection, label }: ObjectType,
): Promise<void> {
  if (notInEveryRelease && !await hasService(adt, collection)) throw createMissingServiceError(`${label} service`);
}

export const createMissingObjectFailure = (object: SapObject, cause?: Failure): Failure =>
  new Failure("notFound", `The ${getObjectLabel(object)} does not exist`, {
    next: cause?.next ?? objectMessages.findWithSearch,
    cause,
  });

/** For `.catch` on a request to an object: names the missing object, since SAP's text may be just `I::000`. */
export function createMissingObjectHandler(adt: AdtClient, object: SapObject): (error: unknown) => Promise<never> {
  return (error) => {
    if (!isFailure(error, "notFound")) throw error;
    const notFoundError = createMissingObjectFailure(object, error);
    if (!object.type.notInEveryRelease) throw notFoundError;
    return createMissingServiceHandler(adt, object.type.collection, `${object.type.label} service`)(notFoundError);
  };
}

const TRANSPORT_ROOT = `${ADT_ROOT}/cts`;
const LEGACY_TRANSPORT_ROOT = "/sap/bc/cts";

/** `request.path` is relative to the transport services, which 7.40 serves outside /sap/bc/adt. */
export async function sendToTransportService(adt: AdtClient, request: AdtRequest): Promise<HttpResponse> {
  const root = adt.cache.usesLegacyTransportRoot ? LEGACY_TRANSPORT_ROOT : TRANSPORT_ROOT;
  try {
    return await adt.send({ ...request, path: `${root}/${request.path}` });
  } catch (error) {
    if (!isFailure(error, "notFound") || root === LEGACY_TRANSPORT_ROOT) throw error;
    if (await hasService(adt, root) || !await hasService(adt, LEGACY_TRANSPORT_ROOT)) throw error;
    adt.cache.usesLegacyTransportRoot = true;
    return sendToTransportService(adt, request);
  }
}
