// The refactoring that moves an object to another package. It takes no lock.
import { createXmlResponse, EMPTY_RESPONSE, type RouteCall, type SimResponse } from "../http/exchange.ts";
import { SapError } from "../sap-error.ts";
import { recordChange } from "../state/change-recording.ts";
import { isRecorded } from "../state/packages.ts";
import {
  addPrefix,
  declareNamespaces,
  findElement,
  getElementText,
  parseXml,
  renderTextElements,
  renderXml,
  type XmlNode,
} from "../xml.ts";
import { createNotFoundError, requireDeveloper, resolveObject } from "./lookup.ts";
import { getKind } from "../state/kinds.ts";

export const PACKAGE_CHANGE_RELATION = "http://www.sap.com/adt/relations/refactoring/changepackage";

const findAffectedObject = (generic: XmlNode | undefined) =>
  findElement(findElement(generic, "generic:affectedObjects"), "generic:affectedObject");

export const findPackageDelta = (generic: XmlNode | undefined) =>
  findElement(findAffectedObject(generic), "generic:changePackageDelta");

function parsePackageChange(call: RouteCall, generic: XmlNode | undefined) {
  const uri = findAffectedObject(generic)?.attributes["adtcore:uri"] ?? "";
  const { object } = resolveObject(call, uri);
  const name = getElementText(findPackageDelta(generic), "generic:newPackage");
  const target = call.system.repository.get("DEVC", name);
  if (!target) throw createNotFoundError({ kind: getKind("DEVC"), name });
  return { uri, object, target };
}

/** The response has no transport request, whatever the request named. */
export function previewPackageChange(call: RouteCall): SimResponse {
  const root = parseXml(call.request.body, "changepackage:changePackageRefactoring");
  const { uri, object, target } = parsePackageChange(call, findElement(root, "generic:genericRefactoring"));
  const affectedObject = renderXml(
    "generic:affectedObject",
    addPrefix("adtcore", { uri, type: object.kind.type, name: object.name, packageName: object.package }),
    renderXml("generic:changePackageDelta", {}, renderTextElements({ "generic:newPackage": target.name })),
  );
  return createXmlResponse(renderXml(
    "generic:genericRefactoring",
    declareNamespaces("adtcore", "generic"),
    renderTextElements(addPrefix("generic", { title: "Change Package", adtObjectUri: uri })),
    renderXml("generic:affectedObjects", {}, affectedObject),
    renderTextElements(addPrefix("generic", { transport: "", userContent: "" })),
  ));
}

export function executePackageChange(call: RouteCall, generic: XmlNode): SimResponse {
  const { system, user } = call;
  const { object, target } = parsePackageChange(call, generic);
  const corrNr = getElementText(generic, "generic:transport");
  const createError = (text: string, number: string) =>
    new SapError(500, "ExceptionResourceFailure", text, { t100: ["TK", number] });
  requireDeveloper(call, object);
  const holder = system.transports.findLockingRequest(object);
  if (holder) throw createError(`${object.name} is locked in request ${holder.number}`, "760");
  if (!corrNr && isRecorded(system.switches, target)) throw createError("Specify a request", "136");
  const { package: oldPackage } = object;
  try {
    object.package = target.name;
    recordChange(system, { object, user, corrNr });
  } catch (error) {
    object.package = oldPackage;
    throw error;
  }
  return EMPTY_RESPONSE;
}
