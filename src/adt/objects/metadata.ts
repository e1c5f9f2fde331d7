import { Failure, ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import { createElement, type XmlElement } from "../../base/xml.ts";
import { objectMessages } from "../../messages/objects.ts";
import type { AdtClient } from "../client.ts";
import { createMissingObjectFailure, createMissingObjectHandler } from "../discovery.ts";
import { createUnreadableError, getSapErrorInfo } from "../errors.ts";
import { findExactHit } from "../search/search.ts";
import { getIdentity } from "../system.ts";
import type { MetadataFields, PartState } from "./metadata-fields.ts";
import { getObjectLabel, getSapGuiPath, type SapObject, toSapObject } from "./object.ts";

export type { PartState } from "./metadata-fields.ts";

export interface Metadata extends MetadataFields {
  /** The function group that SAP reports, which can differ from the one in the URI. */
  group?: SapObject;
}

const isDraft = (element: XmlElement) => !["active", ""].includes(element.getAttribute("version"));

export const parsePartState = (element: XmlElement, name: string): PartState => ({
  name,
  hasDraft: isDraft(element),
  changedBy: element.getAttribute("changedBy"),
  changedAt: element.getAttribute("changedAt"),
});

/** Whether `error` is how SAP refuses a read of an object that was created but never saved. It has other causes too. */
export const isUnsavedObjectError = ({ type }: SapObject, error: unknown): boolean =>
  type.creation?.createSkeleton !== undefined && getSapErrorInfo(error)?.t100 === "SADT_RESOURCE/007";

/** An object that was never saved has no content, so it counts as a draft of the logged-on user. */
async function readUnsavedObjectMetadata(adt: AdtClient, object: SapObject, readError: unknown): Promise<Metadata> {
  const [hit, { user = "" }] = await Promise.all([
    findExactHit(adt, object.name, object.type.id),
    getIdentity(adt),
  ]);
  if (!hit) throw readError;
  return {
    name: hit.name,
    type: hit.type,
    description: hit.description ?? "",
    package: hit.package ?? "",
    responsible: "",
    masterLanguage: "",
    changedBy: user,
    changedAt: "",
    hasDraft: true,
    parts: [{ name: "main", hasDraft: true, changedBy: user, changedAt: "" }],
    document: createElement("shell"),
    isNeverSaved: true,
  };
}

/** Reads the metadata of the latest version, including another user's draft. */
export function readMetadata(adt: AdtClient, object: SapObject): Promise<Metadata> {
  return readStoredMetadata(adt, object).catch((error) => {
    if (!isUnsavedObjectError(object, error)) throw error;
    return readUnsavedObjectMetadata(adt, object, error);
  });
}

async function readStoredMetadata(adt: AdtClient, object: SapObject): Promise<Metadata> {
  const operation = `read ${getObjectLabel(object)}`;
  const query = object.type.collection && !object.type.alwaysActive ? { version: "inactive" } : undefined;
  const isReadOnly = object.type.definitions?.main !== undefined;
  const path = isReadOnly ? getSapGuiPath(object) : object.uri;
  let unchangeable: Failure | undefined;
  const document = await adt.requestXml({ operation, path, query }).catch(
    createMissingObjectHandler(adt, object),
  )
    .catch(async (error) => {
      if (!isFailure(error, "unsupported")) throw error;
      unchangeable = error;
      const stub = await adt.requestXml({ operation, path: getSapGuiPath(object) }).catch(
        ignoreFailureKinds("notFound", "sap"),
      );
      if (!stub?.findChild("packageRef")?.getAttribute("name")) throw error;
      return stub;
    });
  const name = document.getAttribute("name").toUpperCase();
  if (!name) throw createUnreadableError(operation, `a <${document.local}> that describes no object`);
  if (object.type.collection && name !== object.name) {
    throw new Failure("refused", `Cannot ${operation}: SAP returned ${name} instead`, {
      next: objectMessages.findWithSearch,
    });
  }
  // No source confirms that a SAP GUI URI responds with 404 for a missing object.
  const isUnconfirmed = isReadOnly && !document.findChild("packageRef")?.getAttribute("name");
  if (isUnconfirmed && !await findExactHit(adt, object.name, object.type.id)) throw createMissingObjectFailure(object);
  const container = document.findChild("containerRef");
  const group = object.group && container?.getAttribute("name")
    ? toSapObject(object.group.type, container.getAttribute("name"))
    : undefined;
  const includes = document.getChildren("include").map((include) =>
    parsePartState(include, include.getAttribute("includeType"))
  );
  // If the object has a draft but no include reports one, it is attributed to `main`.
  const usesDocumentState = includes.length === 0 || isDraft(document) && !includes.some((include) => include.hasDraft);
  const parts = usesDocumentState
    ? [...includes.filter((include) => include.name !== "main"), parsePartState(document, "main")]
    : includes;
  return {
    name,
    type: document.getAttribute("type"),
    description: document.getAttribute("description"),
    package: document.findChild(object.type.isPackage ? "superPackage" : "packageRef")?.getAttribute("name") ||
      container?.getAttribute("packageName") ||
      (group ? (await readMetadata(adt, group)).package : ""),
    group,
    responsible: document.getAttribute("responsible"),
    masterLanguage: document.getAttribute("masterLanguage"),
    changedBy: document.getAttribute("changedBy"),
    changedAt: document.getAttribute("changedAt"),
    hasDraft: parts.some((part) => part.hasDraft),
    parts,
    document,
    unchangeable,
  };
}
