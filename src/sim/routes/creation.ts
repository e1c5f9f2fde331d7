import { getGroupProgramName, TEST_INCLUDE_SKELETON } from "../abap/skeletons.ts";
import {
  createAsxResponse,
  createXmlResponse,
  EMPTY_RESPONSE,
  requireParameter,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { getKindBehavior } from "../kinds/behaviors.ts";
import { createInvalidDataError, createInvalidParameterError, SapError } from "../sap-error.ts";
import { renderMetadata } from "../render/metadata.ts";
import { normalizeDocument } from "../state/documents.ts";
import { createSkeletonObject, insertObject, type ObjectHeader, savePart } from "../state/editing.ts";
import { applyTemplate } from "../state/extensions.ts";
import { editableKinds, isGroupMember, type Kind } from "../state/kinds.ts";
import { getLatestRevision, type RepositoryObject } from "../state/objects.ts";
import { getPackageProperties, validatePackage } from "../state/packages.ts";
import { recordChange } from "../state/change-recording.ts";
import type { System } from "../state/system.ts";
import {
  createMissingElementError,
  findElement,
  getElementName,
  parseXml,
  renderAsx,
  renderTextElements,
  type XmlNode,
} from "../xml.ts";
import { getMediaTypes, requireDeveloper } from "./lookup.ts";
import { DICTIONARY_DOCUMENTS, parseRequestDocument } from "./objects.ts";

/** Kinds whose create request stores the submitted content. All other kinds are created empty. */
const CREATED_WITH_CONTENT = ["DOMA", "DTEL", "DEVC", "SRVB"];
const MAX_USER_NAME_LENGTH = 12;
const FIXED_POINT = "abapsource:fixPointArithmetic";

function createCreationError(text: string, status = 400): SapError {
  return new SapError(status, "ExceptionResourceCreationFailure", text);
}

function getNameError(kind: Kind, name: string): string | undefined {
  if (name.length > kind.maxNameLength) return `The name ${name} is longer than ${kind.maxNameLength} characters`;
  const pattern = kind.code === "DEVC" ? /^(\/\w+\/|\$)?\w+$/ : /^(\/\w+\/)?\w+$/;
  return pattern.test(name) ? undefined : `The name ${name} contains characters that are not allowed`;
}

function getAlreadyExistsText(kind: Kind, name: string) {
  return { EN: `${kind.label} ${name} already exists`, DE: `${name} ist bereits vorhanden` };
}

function resolveContainer(
  call: RouteCall,
  kind: Kind,
  name: string,
  root: XmlNode,
): Pick<ObjectHeader, "package" | "group"> {
  const { repository } = call.system;
  if (kind.code === "DEVC") return { package: name };
  const reference = isGroupMember(kind) ? "adtcore:containerRef" : "adtcore:packageRef";
  const containerName = getElementName(root, reference);
  if (!containerName) throw createMissingElementError(reference);
  if (isGroupMember(kind)) {
    const group = repository.get("FUGR", call.params.group ?? "");
    if (group?.name !== containerName) throw createCreationError(`Function group ${containerName} does not exist`, 500);
    const prefix = getGroupProgramName(group.name, "L");
    if (kind.code === "FINC" && !name.startsWith(prefix)) {
      throw createCreationError(`Attributes for program ${name} have not been saved`, 500);
    }
    return { package: group.package, group };
  }
  const packageObject = repository.get("DEVC", containerName);
  if (!packageObject) throw createCreationError(`Package ${containerName} does not exist`);
  if (getPackageProperties(packageObject).packageType === "structure") {
    throw new SapError(
      403,
      "ExceptionResourceNoAccess",
      `Structure package ${packageObject.name} cannot contain objects`,
    );
  }
  return { package: packageObject.name };
}

function checkAttributes({ release, users }: System, kind: Kind, { attributes }: XmlNode): void {
  const responsible = attributes["adtcore:responsible"];
  if (responsible && responsible.length > MAX_USER_NAME_LENGTH) {
    throw createInvalidDataError(`Data loss occurred when converting ${responsible}`);
  }
  if (responsible && !users.exists(responsible.toUpperCase())) {
    throw createCreationError(`User ${responsible} does not exist`);
  }
  const requiredAttributes = [
    ...(isGroupMember(kind) ? [] : ["adtcore:description"]),
    ...kind.requiredAttributes ?? [],
    ...(release.isCloud && kind.code === "DEVC" ? ["adtcore:responsible"] : []),
  ];
  const missing = requiredAttributes.find((name) => !attributes[name]);
  if (missing) throw createInvalidDataError(`System expected the attribute '${missing}'`);
}

/** For a data element, only the type is stored; labels and all other fields are ignored. */
function getInitialContent(root: XmlNode, name: string, description: string): string {
  const element = findElement(root, "dtel:dataElement");
  if (element) element.children = element.children.filter((child) => /^dtel:(type|dataType)/.test(child.name));
  return normalizeDocument(root, name, description);
}

function initializeClass({ system, user }: RouteCall, object: RepositoryObject, root: XmlNode): void {
  const { createAddsTestInclude, newClassReadable } = system.switches;
  if (root.attributes["class:category"] === "behaviorPool") {
    object.attributes["class:category"] = "behaviorPool";
    object.attributes.rootEntity = getElementName(root, "class:rootEntityRef");
  }
  const listsTestInclude = findElement(root, "class:include")?.attributes["class:includeType"] === "testclasses";
  if (listsTestInclude && createAddsTestInclude) savePart(system, object, "testclasses", TEST_INCLUDE_SKELETON, user);
  const isEclipseBody = listsTestInclude && findElement(root, "class:superClassRef") !== undefined;
  if (newClassReadable === "afterFirstSave" || newClassReadable === "withEclipseBody" && !isEclipseBody) {
    object.attributes.unreadable = "true";
  }
}

function createObject(call: RouteCall, kind: Kind): SimResponse {
  const { system, user, request } = call;
  const { repository, locks, switches, release } = system;
  const root = parseRequestDocument(call, kind);
  const { "adtcore:description": description = "", "adtcore:masterLanguage": masterLanguage } = root.attributes;
  const { acceptName, createContent } = getKindBehavior(kind);
  const requestedName = root.attributes["adtcore:name"]?.toUpperCase() ?? "";
  const name = acceptName?.(requestedName) ?? requestedName;
  const nameError = !acceptName && getNameError(kind, name);
  if (release.isCloud && kind.isOnlyListedInCloud) throw createCreationError(`${kind.label} cannot be created`);
  if (nameError) throw createCreationError(nameError);
  checkAttributes(system, kind, root);
  if (kind.format === "document") normalizeDocument(root, name, description);
  if (repository.findInNameScope(kind, name)) {
    const type = kind.code === "PROG" ? "ExceptionResourceCreationFailure" : "ExceptionResourceAlreadyExists";
    throw new SapError(switches.duplicateCreateStatus, type, getAlreadyExistsText(kind, name));
  }
  const lockOwner = locks.findLock({ kind, name })?.owner.user;
  if (lockOwner) {
    throw new SapError(403, "ExceptionResourceNoAuthorization", `User ${lockOwner} is currently editing ${name}`);
  }

  const responsible = root.attributes["adtcore:responsible"]?.toUpperCase() || user;
  const header = { kind, name, description, responsible, masterLanguage: masterLanguage || call.language };
  const object = createSkeletonObject(system, { ...header, ...resolveContainer(call, kind, name, root) }, user);
  requireDeveloper(call, object);
  if (CREATED_WITH_CONTENT.includes(kind.code)) {
    savePart(system, object, "main", getInitialContent(root, name, description), user);
  }
  applyTemplate(system, object, root, user);
  if (createContent) savePart(system, object, "main", createContent(system, object, root), user);
  if (kind.code === "CLAS") initializeClass(call, object, root);
  for (const attribute of kind.requiredAttributes ?? []) object.attributes[attribute] = root.attributes[attribute]!;
  if (kind.code === "PROG") object.attributes[FIXED_POINT] = root.attributes[FIXED_POINT] ?? "false";
  const programType = switches.createStoresProgramType && root.attributes["program:programType"];
  if (programType) object.attributes["program:programType"] = programType;
  if (kind.code === "DEVC") validatePackage(repository, object);
  recordChange(system, { object, user, corrNr: request.query.corrNr, isCreation: true });
  insertObject(system, object);
  if (switches.createLeavesLock) locks.acquire(object, "object", call.context);
  if (kind.format === "abap") return EMPTY_RESPONSE;
  const responseBody = renderMetadata({ ...call, object, view: getLatestRevision });
  if (DICTIONARY_DOCUMENTS.includes(kind.code) && !switches.createStoresDescription) {
    savePart(system, object, "main", normalizeDocument(parseXml(getLatestRevision(object)!.text), name, ""), user);
  }
  return createXmlResponse(responseBody, getMediaTypes(release, kind)[0], 201);
}

function validateName(call: RouteCall, candidates: Kind[]): SimResponse {
  const type = call.request.query.objtype?.toUpperCase() ?? "";
  const kind = candidates.length === 1
    ? candidates[0]
    : candidates.find((candidate) => candidate.type === type || candidate.code === type);
  if (!kind) throw createInvalidParameterError("objtype", type);
  const name = requireParameter(call, "objname").toUpperCase();
  const exists = call.system.repository.findInNameScope(kind, name);
  const reportsInBody = kind.format === "cds" || kind.type.startsWith("FUGR");
  const nameError = exists ? getAlreadyExistsText(kind, name).EN : getNameError(kind, name);
  if (nameError && !reportsInBody) {
    const t100 = exists && (kind.nameScope === "CLAS" ? ["OO", "002", name] : ["SWB_TOOL", "016", name]);
    throw new SapError(400, exists ? "ExceptionResourceAlreadyExists" : "ExceptionInvalidData", nameError, { t100 });
  }
  const statusFields = { SEVERITY: nameError ? "ERROR" : "OK", SHORT_TEXT: nameError, LONG_TEXT: "" };
  return createAsxResponse(
    renderAsx(renderTextElements(reportsInBody ? statusFields : { CHECK_RESULT: "X" })),
    "com.sap.adt.StatusMessage",
  );
}

const kindsByValidationPath = Map.groupBy(editableKinds, (kind) => kind.validation ?? `${kind.collection}/validation`);

export const creationRoutes: Route[] = [
  ...[...kindsByValidationPath].map(([path, kinds]): Route => ({
    method: "POST",
    path,
    discovery: { title: "Name Validation" },
    handle: (call) => validateName(call, kinds),
  })),
  ...editableKinds.map((kind): Route => ({
    method: "POST",
    path: kind.collection,
    discovery: isGroupMember(kind) ? undefined : {
      title: kind.label,
      accept: ({ release }) => release.isCloud && kind.isOnlyListedInCloud ? [] : getMediaTypes(release, kind),
      templates: ["/{object_name}{?corrNr,lockHandle,version,accessMode,_action}"],
    },
    handle: (call) => createObject(call, kind),
  })),
];
