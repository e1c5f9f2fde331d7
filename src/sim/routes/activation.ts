import { createMissingProgramStatementError } from "../check/abap.ts";
import { getFindingUri, runCheck } from "../check/check.ts";
import { createErrorFinding, type Finding } from "../check/finding.ts";
import {
  createXmlResponse,
  EMPTY_RESPONSE,
  getAdtMediaType,
  negotiateMediaType,
  requireParameter,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { getKindBehavior } from "../kinds/behaviors.ts";
import { createInvalidParameterError, SapError } from "../sap-error.ts";
import { getDraftReferences, type InactiveObject, renderInactiveObjects } from "../render/inactive.ts";
import { renderObjectReferences } from "../render/references.ts";
import { reassembleClass } from "../state/class-rewrite.ts";
import { createLockConflictError } from "../state/locks.ts";
import {
  activatePart,
  createView,
  getDraftParts,
  getFacet,
  getPackageName,
  type RepositoryObject,
} from "../state/objects.ts";
import { isLocalPackage } from "../state/packages.ts";
import { getMainPrograms } from "../state/programs.ts";
import type { System } from "../state/system.ts";
import { parseObjectUri } from "../state/uris.ts";
import { declareNamespaces, findElements, parseXml, renderTextElements, renderXml } from "../xml.ts";
import { type ResolvedTarget, resolveObject } from "./lookup.ts";

const INACTIVE_LIST_MEDIA_TYPE = getAdtMediaType("inactivectsobjects.v1+xml");

function coversPart({ facet, part, object }: ResolvedTarget, draftPart: string): boolean {
  if (part && object.kind.code === "CLAS") return part === draftPart;
  // Technical settings are activated with their table; text elements must be requested explicitly.
  return getFacet(draftPart) === facet || (facet === "object" && draftPart === "settings");
}

function getRequestedDrafts(targets: ResolvedTarget[]): InactiveObject[] {
  return [...Map.groupBy(targets, ({ object }) => object)].map(([object, references]) => (
    {
      object,
      parts: getDraftParts(object).filter((draftPart) => references.some((target) => coversPart(target, draftPart))),
    }
  ));
}

/** The drafts that SAP lists for confirmation: parts of a transportable class and members of a function group. */
function getPreauditList(
  { repository }: System,
  targets: ResolvedTarget[],
  requestedDrafts: InactiveObject[],
): InactiveObject[] | undefined {
  const wholeObjects = targets.filter(({ facet, part }) => facet === "object" && !part).map(({ object }) => object);
  const members = wholeObjects.flatMap((object) => repository.getMembers(object))
    .filter((member) => getDraftParts(member).length && !requestedDrafts.some(({ object }) => object === member));
  const hasUnrequestedParts = ({ object, parts }: InactiveObject) =>
    object.kind.code === "CLAS" && !isLocalPackage(repository.get("DEVC", getPackageName(object))) &&
    parts.some((part) =>
      getFacet(part) === "object" && !targets.some((target) => target.object === object && target.part === part)
    );
  if (!members.length && !requestedDrafts.some(hasUnrequestedParts)) return undefined;
  return [...requestedDrafts, ...members.map((object) => ({ object, parts: getDraftParts(object) }))];
}

function resolveMainProgram(
  system: System,
  targets: ResolvedTarget[],
  include: RepositoryObject,
): RepositoryObject | undefined {
  if (include.kind.code !== "INCL") return undefined;
  const context = targets.find(({ object, context }) => object === include && context)?.context;
  if (context) return parseObjectUri(system, context)?.object;
  const programs = getMainPrograms(system.repository, include);
  if (programs.length < 2) return programs[0];
  const text = `Include ${include.name} is used in multiple master programs`;
  throw new SapError(500, "ExceptionActivationServiceFailure", text);
}

function createActivationResponse(
  { release }: System,
  findings: Finding[],
  checkExecuted: boolean,
  activationExecuted: boolean,
): SimResponse {
  if (release.isLegacy && !findings.length) return EMPTY_RESPONSE;
  const messages = findings.map((finding) => {
    const { object: { kind, name }, type, text } = finding;
    const href = getFindingUri(release, { ...finding, end: undefined });
    const attributes = { objDescr: `${kind.label} ${name}`, type, line: 1, href, forceSupported: true };
    return renderXml("msg", attributes, renderXml("shortText", {}, renderTextElements({ txt: text })));
  });
  const generationExecuted = activationExecuted || !findings.length;
  const properties = !release.isLegacy &&
    renderXml("chkl:properties", { checkExecuted, activationExecuted, generationExecuted });
  return createXmlResponse(renderXml("chkl:messages", declareNamespaces("chkl"), properties, messages));
}

async function checkDrafts(system: System, targets: ResolvedTarget[], drafts: InactiveObject[]): Promise<Finding[]> {
  const view = createView((object, part) =>
    drafts.some((draft) => draft.object === object && draft.parts.includes(part))
  );
  const checks = drafts.filter(({ parts }) => parts.some((part) => getFacet(part) === "object"))
    .map(({ object }) => ({ system, object, view, mainProgram: resolveMainProgram(system, targets, object) }));
  // A member is generated as part of its group's main program.
  const groups = checks.flatMap(({ object }) => object.group ?? []);
  const missingMainProgramErrors = groups.filter((group) => !view(group)).map(createMissingProgramStatementError);
  const findings = [...missingMainProgramErrors, ...(await Promise.all(checks.map(runCheck))).flat()];
  // A program and its include report the same findings.
  return [
    ...new Map(findings.map((finding) => [getFindingUri(system.release, finding) + finding.text, finding])).values(),
  ];
}

function findUnpairedIndexes(drafts: InactiveObject[], targets: ResolvedTarget[]): Finding[] {
  const hasTable = ({ name }: RepositoryObject) => targets.some((target) => name.startsWith(`${target.name}~`));
  return drafts.filter(({ object }) => object.kind.code === "INDX" && !hasTable(object))
    .map(({ object }) => createErrorFinding(object, `Index ${object.name} must be activated with its table`));
}

function activateDrafts({ switches }: System, { object, parts }: InactiveObject): void {
  const { completeDraft } = getKindBehavior(object.kind);
  const main = object.parts.get("main");
  if (completeDraft && main?.inactive) main.inactive = { ...main.inactive, text: completeDraft(object) };
  for (const part of parts.filter((item) => getFacet(item) !== "texts")) activatePart(object, part);
  if (switches.classReassembly === "onActivation" && parts.includes("main")) reassembleClass(object);
  // SAP reports success for the texts of a program that was never active, and leaves them inactive.
  if (!object.parts.get("main")?.active || hasUnactivatablePool(object)) return;
  for (const part of parts.filter((item) => getFacet(item) === "texts")) activatePart(object, part);
}

/** Empty symbols of a class or function group that has no active pool. They stay inactive, and are not listed. */
function hasUnactivatablePool({ kind, parts }: RepositoryObject): boolean {
  const symbols = parts.get("symbols");
  return kind.code !== "PROG" && symbols?.inactive?.text === "" && !symbols.active?.text;
}

async function activateObjects(call: RouteCall): Promise<SimResponse> {
  const { system, request } = call;
  const method = requireParameter(call, "method");
  if (method !== "activate") throw createInvalidParameterError("method", method);
  const references = findElements(parseXml(request.body, "adtcore:objectReferences"), "adtcore:objectReference");
  const targets = references.map(({ attributes }) => resolveObject(call, attributes["adtcore:uri"] ?? ""));

  for (const { object, facet } of targets) {
    const lock = system.locks.findLock(object, facet);
    if (!lock) continue;
    if (object.kind.format === "abap" || lock.owner === call.context) throw createLockConflictError(lock);
    return createActivationResponse(
      system,
      [createErrorFinding(object, createLockConflictError(lock).message)],
      false,
      false,
    );
  }
  const requestedDrafts = getRequestedDrafts(targets);
  const preauditList = request.query.preauditRequested === "true" && getPreauditList(system, targets, requestedDrafts);
  if (preauditList) return createXmlResponse(renderInactiveObjects(system, preauditList), INACTIVE_LIST_MEDIA_TYPE);
  const drafts = requestedDrafts.filter(({ parts }) => parts.length);
  if (!drafts.length) return createActivationResponse(system, [], false, false);
  const newTables = drafts.filter(({ object }) => object.kind.code === "TABL" && !object.parts.get("main")?.active);
  if (system.switches.refusesTableBatches && newTables.length > 1) {
    return createActivationResponse(
      system,
      [createErrorFinding(newTables[0]!.object, "No next/previous object found (ED064)")],
      true,
      false,
    );
  }

  const getDraftSerials = () =>
    drafts.map(({ object, parts }) => parts.map((part) => object.parts.get(part)?.inactive?.serial)).join();
  const serialsBeforeCheck = getDraftSerials();
  const findings = [...await checkDrafts(system, targets, drafts), ...findUnpairedIndexes(drafts, targets)];
  // A draft was saved during the asynchronous check, so the check is repeated.
  if (getDraftSerials() !== serialsBeforeCheck) return activateObjects(call);
  const passed = findings.every(({ type }) => type !== "E");
  if (passed) drafts.forEach((item) => activateDrafts(system, item));
  return createActivationResponse(system, findings, true, passed);
}

function listInactiveObjects(call: RouteCall): SimResponse {
  const { system, user } = call;
  const list = system.repository.getAll().map((object) => ({ object, parts: getDraftParts(object, user) }))
    .map(({ object, parts }) => ({
      object,
      parts: parts.filter((part) => part !== "symbols" || !hasUnactivatablePool(object)),
    }))
    .filter(({ parts }) => parts.length);
  const type = negotiateMediaType(
    call,
    ...(system.release.name === "740" ? [] : [INACTIVE_LIST_MEDIA_TYPE]),
    "application/xml",
  );
  if (type === INACTIVE_LIST_MEDIA_TYPE) return createXmlResponse(renderInactiveObjects(system, list), type);
  return createXmlResponse(renderObjectReferences(list.flatMap((drafts) => getDraftReferences(system, drafts))));
}

export const activationRoutes: Route[] = [
  { method: "POST", path: "activation", discovery: { title: "Activation" }, handle: activateObjects },
  {
    method: "GET",
    path: "activation/inactiveobjects",
    discovery: { title: "Inactive Objects" },
    handle: listInactiveObjects,
  },
];
