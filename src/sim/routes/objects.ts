// Reading an object's document, and replacing it.
import { crc32 } from "node:zlib";
import {
  createConditionalResponse,
  createXmlResponse,
  EMPTY_RESPONSE,
  negotiateMediaType,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { getKindBehavior } from "../kinds/behaviors.ts";
import { createInvalidDataError, createMissingParameterError, createUriMappingError, SapError } from "../sap-error.ts";
import {
  getRepresentativeRevision,
  getVisibleRevisions,
  renderBasicMetadata,
  renderMetadata,
} from "../render/metadata.ts";
import { createReference, renderObjectReferences } from "../render/references.ts";
import { normalizeDocument } from "../state/documents.ts";
import { savePart } from "../state/editing.ts";
import { editableKinds, hasSource, type Kind } from "../state/kinds.ts";
import { getEtag, getLatestRevision, type RepositoryObject } from "../state/objects.ts";
import { getMainPrograms } from "../state/programs.ts";
import { parseXml, type XmlNode } from "../xml.ts";
import {
  getMediaTypes,
  getRenderContext,
  recordInTransport,
  requireLock,
  resolveObject,
  resolveParentObject,
} from "./lookup.ts";

const PROCESSING_TYPE = "fmodule:processingType";
const UPDATE_TASK_KIND = "fmodule:updateTaskKind";

/** Kinds whose description is mandatory in a PUT. */
export const DICTIONARY_DOCUMENTS = ["DOMA", "DTEL", "TTYP"];

function readObject(call: RouteCall, kind: Kind): SimResponse {
  const context = getRenderContext(call);
  const type = negotiateMediaType(call, ...getMediaTypes(call.system.release, kind));
  const document = renderMetadata(context);
  const revision = getRepresentativeRevision(getVisibleRevisions(context));
  return createConditionalResponse(
    call,
    `${revision && getEtag(revision)}${crc32(document)}`,
    () => createXmlResponse(document, type),
  );
}

/** The document in the body of a create or a PUT. */
export function parseRequestDocument(call: RouteCall, kind: Kind): XmlNode {
  const contentType = call.request.headers["content-type"] ?? "";
  if (kind.requiresExactMediaType && !getMediaTypes(call.system.release, kind).includes(contentType)) {
    throw new SapError(415, "ExceptionUnsupportedMediaType", "Unsupported Media Type", {
      t100: ["SADT_RESOURCE", "039"],
    });
  }
  const acceptsPlainXml = !["DDLS", "DDLX", "SRVD"].includes(kind.code);
  requireContentType(
    call,
    ...getMediaTypes(call.system.release, kind),
    ...(acceptsPlainXml ? ["application/xml"] : []),
  );
  const root = parseXml(call.request.body, kind.root);
  if ((root.attributes["adtcore:description"] ?? "").length > kind.maxDescriptionLength) {
    throw createInvalidDataError(`The description is longer than ${kind.maxDescriptionLength} characters`);
  }
  return root;
}

/** Message texts are stored under the document's `adtcore:language`; without it, no logon language can read them. */
function dropUnreadableTexts(call: RouteCall, { kind }: RepositoryObject, root: XmlNode): string {
  const losesTexts = kind.code === "MSAG" && !root.attributes["adtcore:language"];
  return losesTexts ? call.request.body.replace(/\s[\w.-]+:msgtext\s*=\s*("[^"]*"|'[^']*')/g, "") : call.request.body;
}

function storeProcessingType({ attributes }: RepositoryObject, root: XmlNode): void {
  const { [PROCESSING_TYPE]: type = "normal", [UPDATE_TASK_KIND]: taskKind = "startImmediate" } = root.attributes;
  attributes[PROCESSING_TYPE] = type;
  if (type === "update") attributes[UPDATE_TASK_KIND] = taskKind;
  else delete attributes[UPDATE_TASK_KIND];
}

function updateObject(call: RouteCall, kind: Kind): SimResponse {
  const { system, user } = call;
  const target = resolveObject(call);
  const { object } = target;
  requireLock(call, target);
  const root = parseRequestDocument(call, kind);
  const { "adtcore:name": name = "", "adtcore:description": description = "" } = root.attributes;
  if (name.toUpperCase() !== object.name) {
    throw createInvalidDataError(`The document describes ${name}, not ${object.name}`);
  }
  const isDocument = kind.format === "document";
  if (isDocument) normalizeDocument(root, name, description);
  if (!description && DICTIONARY_DOCUMENTS.includes(kind.code)) {
    throw new SapError(400, "ExceptionInvalidData", `The description is missing for ${object.name}`, {
      t100: ["SWB_TOOL", "019", object.name],
    });
  }
  const content = isDocument ? getKindBehavior(kind).acceptContent?.(system, object, call.request.body) : undefined;
  recordInTransport(call, object);
  const isTranslation = root.attributes["adtcore:masterLanguage"] !== call.language;
  if (kind.code === "MSAG" && system.release.name === "740" && isTranslation) return EMPTY_RESPONSE;

  object.description = description;
  if (kind.code === "FUNC") storeProcessingType(object, root);
  else if (hasSource(kind) && !system.switches.descriptionLeavesDraft) return EMPTY_RESPONSE;
  savePart(
    system,
    object,
    "main",
    isDocument ? content ?? dropUnreadableTexts(call, object, root) : getLatestRevision(object)?.text ?? "",
    user,
  );
  if (!isDocument) return EMPTY_RESPONSE;
  return createXmlResponse(
    renderMetadata({ ...call, object, view: getLatestRevision }),
    getMediaTypes(system.release, kind)[0],
  );
}

function readCollection({ request, system }: RouteCall, kind: Kind): never {
  if (kind.format !== "abap") throw createUriMappingError(request.path, system.release.isLegacy);
  throw createMissingParameterError(`${kind.label.toLowerCase().replaceAll(" ", "")}name`);
}

export const objectRoutes: Route[] = [
  ...editableKinds.flatMap((kind): Route[] => [
    { method: "GET", path: kind.collection, handle: (call) => readCollection(call, kind) },
    { method: "GET", path: `${kind.collection}/:name`, handle: (call) => readObject(call, kind) },
    { method: "PUT", path: `${kind.collection}/:name`, handle: (call) => updateObject(call, kind) },
  ]),
  {
    method: "GET",
    path: "vit/wb/object_type/:type/object_name/:name",
    handle: (call) => createXmlResponse(renderBasicMetadata(getRenderContext(call))),
  },
  ...["programs/includes", "functions/groups/:group/includes"].map((collection): Route => ({
    method: "GET",
    path: `${collection}/:name/mainprograms`,
    handle(call) {
      const programs = getMainPrograms(call.system.repository, resolveParentObject(call).object);
      return createXmlResponse(
        renderObjectReferences(programs.map((program) => createReference(call.system, program))),
      );
    },
  })),
];
