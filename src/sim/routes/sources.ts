import { hasCommentBlock, parseSignature } from "../abap/signature.ts";
import { TEST_INCLUDE_SKELETON } from "../abap/skeletons.ts";
import { hasUnknownAnnotation } from "../abap/table-definition.ts";
import {
  createConditionalResponse,
  createTextResponse,
  EMPTY_RESPONSE,
  negotiateMediaType,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { createInvalidDataError, SapError } from "../sap-error.ts";
import { isModuleList, savePart } from "../state/editing.ts";
import { getSourceEtag } from "../state/etags.ts";
import { changesAppendBase } from "../state/extensions.ts";
import { editableKinds, getSourceMediaType, hasSource } from "../state/kinds.ts";
import { CLASS_INCLUDES, type RepositoryObject } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { parseXml } from "../xml.ts";
import {
  createNotFoundError,
  getRequestedView,
  recordInTransport,
  requireLock,
  type ResolvedTarget,
  resolveObject,
  resolveParentObject,
  resolveTarget,
} from "./lookup.ts";

const MAX_LINE_LENGTH = 255;

function toResponseText({ release }: System, { kind }: RepositoryObject, text: string): string {
  if (kind.format === "table") return text;
  return text.replaceAll("\n", "\r\n") + (release.isLegacy && kind.format === "abap" ? "\r\n" : "");
}

/** Some kinds do not return 404 for a source that does not exist. */
function getMissingSourceResponse(call: RouteCall): SimResponse | undefined {
  const { kind, name, object } = resolveTarget(call, call.request.path);
  const requestsActive = call.request.query.version === "active";
  if (kind.code === "SRVD" && requestsActive && !object?.parts.get("main")?.active) return createTextResponse("");
  if (object) return undefined;
  if (kind.code === "BDEF") return createTextResponse("");
  if (kind.code !== "FUNC") return undefined;
  throw new SapError(500, "ExceptionInternalServerError", "An exception was raised", {
    t100: ["SY", "530"],
    properties: {
      LONGTEXT: `<HTML><BODY><p>Function module ${name} does not exist</p><p>Message no. FL651</p></BODY></HTML>`,
    },
  });
}

function readSource(call: RouteCall): SimResponse {
  const missingSourceResponse = getMissingSourceResponse(call);
  if (missingSourceResponse) return missingSourceResponse;
  const { object, part = "main" } = resolveObject(call);
  const revision = getRequestedView(call)(object, part);
  if (!revision) throw createNotFoundError(object);
  const mediaType = negotiateMediaType(call, getSourceMediaType(object.kind));
  delete object.attributes.sourceUnread;
  const etag = getSourceEtag(call.system, object, part, revision, call.request.query.version);
  return createConditionalResponse(
    call,
    etag,
    () => createTextResponse(toResponseText(call.system, object, revision.text), mediaType),
  );
}

function checkLineLength(text: string): void {
  const lineNumber = text.split(/\r?\n/).findIndex(({ length }) => length > MAX_LINE_LENGTH) + 1;
  if (!lineNumber) return;
  const message = `The line ${lineNumber} exceeds ${MAX_LINE_LENGTH} characters. Source code cannot be processed`;
  throw new SapError(400, "ExceptionResourceBadRequest", message, {
    t100: ["SEDI_ADT", "015", String(lineNumber)],
    properties: { maxLineLength: String(MAX_LINE_LENGTH), "com.sap.adt.communicationFramework.subType": "TooLongLine" },
  });
}

/** SAP stores a function module's signature in the function library on save, so it must parse. */
function checkSignature(module: RepositoryObject, text: string): void {
  const createError = (message: string, t100?: string[]) =>
    new SapError(400, "ExceptionResourceScanDuringSaveFailure", message, { t100 });
  const signature = parseSignature(text);
  if (signature?.name !== module.name) throw createError(`The statement FUNCTION ${module.name} is missing`);
  if (hasCommentBlock(text, signature)) {
    throw createError("Parameter comment blocks are not allowed", ["FUNC_ADT", "028"]);
  }
  if (signature.error) throw createError(signature.error);
}

function writeSource(call: RouteCall): SimResponse {
  const target = resolveObject(call);
  const { object, part = "main" } = target;
  const { body } = call.request;
  requireLock(call, target);
  requireContentType(call, getSourceMediaType(object.kind));
  const createSaveError = (text: string) => new SapError(500, "ExceptionResourceSaveFailure", text);
  if (!object.parts.has(part)) {
    throw createSaveError(`${object.name.padEnd(30, "=")}CCAU does not have any inactive version`);
  }
  if (isModuleList(object)) throw createSaveError(`${object.name} is generated and cannot be changed`);
  if (object.kind.format === "abap") checkLineLength(body);
  if (object.kind.code === "FUNC") checkSignature(object, body);
  if (
    object.kind.format === "table" &&
    (hasUnknownAnnotation(body, call.system.switches.tableAnnotations) || changesAppendBase(object, body))
  ) {
    const text = "Can't save due to errors in source; execute check for details";
    throw new SapError(400, "ExceptionResourceAlreadyExists", text, { t100: ["SBD_MESSAGES", "007"] });
  }
  recordInTransport(call, object);
  savePart(call.system, object, part, body, call.user);
  if (object.kind.format === "json") object.attributes.sourceUnread = "true";
  return EMPTY_RESPONSE;
}

function addTestInclude(call: RouteCall, target: ResolvedTarget): SimResponse {
  const { object } = target;
  requireLock(call, target);
  if (object.parts.has("testclasses")) {
    throw new SapError(400, "ExceptionResourceAlreadyExists", `The test include of ${object.name} already exists`);
  }
  recordInTransport(call, object);
  savePart(call.system, object, "testclasses", TEST_INCLUDE_SKELETON, call.user);
  return { status: 201 };
}

const sourcePaths = [
  ...editableKinds.filter(hasSource).map(({ collection }) => `${collection}/:name/source/main`),
  ...["main", ...CLASS_INCLUDES].map((include) => `oo/classes/:name/includes/${include}`),
];

export const sourceRoutes: Route[] = [
  ...sourcePaths.flatMap((path): Route[] => [
    { method: "GET", path, handle: readSource },
    { method: "PUT", path, handle: writeSource },
  ]),
  {
    method: "POST",
    path: "oo/classes/:name/includes",
    handle(call) {
      const type = parseXml(call.request.body, "class:abapClassInclude").attributes["class:includeType"];
      if (type !== "testclasses") throw createInvalidDataError(`An include of type ${type} cannot be created`);
      return addTestInclude(call, resolveParentObject(call));
    },
  },
  {
    method: "POST",
    path: "oo/classes/:name/includes/testclasses",
    handle: (call) => addTestInclude(call, resolveObject(call)),
  },
];
