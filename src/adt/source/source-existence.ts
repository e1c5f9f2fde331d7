// Whether a source or its active version exists, for responses whose status and ETag are inconclusive.
import { Failure, ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import type { AdtClient } from "../client.ts";
import { getSapErrorInfo } from "../errors.ts";
import { readMetadata } from "../objects/metadata.ts";
import { getPartLabel, type Part } from "../objects/object.ts";
import { sourceMessages } from "../../messages/source.ts";

/** For an object that was never activated, SAP responds to `version=active` with 404 or with the draft's metadata. */
export async function isListedAsActive(adt: AdtClient, part: Part): Promise<boolean> {
  const request = { operation: `read ${getPartLabel(part)}`, path: part.object.uri, query: { version: "active" } };
  const document = await adt.requestXml(request).catch(ignoreFailureKinds("notFound"));
  const element =
    document?.getChildren("include").find((include) => include.getAttribute("includeType") === part.name) ?? document;
  return element !== undefined && ["active", ""].includes(element.getAttribute("version"));
}

export function createNoActiveVersionError(part: Part): Failure {
  return new Failure("notFound", `The ${getPartLabel(part)} has no active version`, {
    next: sourceMessages.readDraftOrActivate,
  });
}

/** SAP returns 500 for the source of a missing function module. Throws `notFound` if the metadata confirms that. */
export async function assertExistsAfterServerError(adt: AdtClient, part: Part, error: unknown): Promise<void> {
  const errorInfo = getSapErrorInfo(error);
  if (errorInfo?.status !== 500 || !errorInfo.type) return;
  await readMetadata(adt, part.object).catch((metadataError) => {
    if (isFailure(metadataError, "notFound", "cancelled") || !isFailure(metadataError)) throw metadataError;
  });
}
