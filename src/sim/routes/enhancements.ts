// Enhancement options, plug-in lists, and what distinguishes enhancement objects from other objects.
import {
  createXmlResponse,
  getAdtMediaType,
  negotiateMediaType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import { findRoute, type Route } from "../http/router.ts";
import { renderHookContent, renderOptions, renderPluginList } from "../render/enhancements.ts";
import { renderMetadata } from "../render/metadata.ts";
import { createInvalidDataError, SapError } from "../sap-error.ts";
import { savePart } from "../state/editing.ts";
import { listImplementationNodes, listOptions } from "../state/enhancements.ts";
import { getKind } from "../state/kinds.ts";
import { CLASS_INCLUDES, getPackageName } from "../state/objects.ts";
import { isLocalPackage } from "../state/packages.ts";
import { getPartProgramName } from "../state/program-sources.ts";
import { getPartUri, parseObjectUri } from "../state/uris.ts";
import { createMissingElementError, findElement, findElements, getElementName, parseXml } from "../xml.ts";
import { creationRoutes } from "./creation.ts";
import { getMediaTypes, getRenderContext, resolveObject } from "./lookup.ts";
import { objectRoutes, parseRequestDocument } from "./objects.ts";

const runGenericRoute = (call: RouteCall) =>
  findRoute([...creationRoutes, ...objectRoutes], call.request)!.handle(call);

const createMissingResourceError = ({ request }: RouteCall) =>
  new SapError(404, "ExceptionResourceNotFound", `Resource  ${request.path} does not exist.`);

const createInternalError = (text: string) => new SapError(500, "ExceptionInternalServerError", text);

function readOptions(call: RouteCall): SimResponse {
  if (call.system.release.basis < 754) throw createMissingResourceError(call);
  const { object } = resolveObject(call, call.request.path.replace(/\/enhancements\/options$/, ""));
  const type = negotiateMediaType(call, getAdtMediaType("enhancementoptions.v2+xml"));
  return createXmlResponse(renderOptions(call.system, object), type);
}

/** An include or a function module needs its main program as `context`. A missing or wrong one gives an empty list. */
function readPlugins(call: RouteCall): SimResponse {
  const { system, request: { path, query } } = call;
  if (system.release.basis < 750 || path.endsWith("/elements") === system.release.isLegacy) {
    throw createMissingResourceError(call);
  }
  const { object, part = "main" } = resolveObject(call, path.replace(/\/enhancements(\/elements)?$/, ""));
  const needsContext = object.group !== undefined || object.kind.code === "INCL";
  const host = needsContext ? parseObjectUri(system, query.context ?? "")?.object : object;
  const type = negotiateMediaType(call, ...["enhancements.v3+xml", "enhancements+xml"].map(getAdtMediaType));
  return createXmlResponse(renderPluginList(system, object, part, host), type);
}

async function createPlugin(call: RouteCall): Promise<SimResponse> {
  const { system, user } = call;
  const root = parseRequestDocument(call, getKind("ENHO"));
  const technology = findElement(root, "enho:contentSpecific", "enho:hookTechnology");
  const hook = findElement(technology, "enho:hookImplementation")?.attributes;
  if (!hook) throw createMissingElementError("enho:hookImplementation");
  const host =
    resolveObject(call, findElement(technology, "enho:enhancedObject")?.attributes["adtcore:uri"] ?? "").object;
  const { "enho:id": id, "enho:full_name": fullName, "enho:spotname": spot = "", "enho:enhmode": mode = "" } = hook;
  const option = listOptions(system.repository, host).find((each) => each.fullName === fullName);
  if (!option || hook["enho:programname"] !== getPartProgramName(host) || spot !== (option.spot ?? "")) {
    throw createInvalidDataError(`Enhancement option ${fullName} does not exist`);
  }
  await runGenericRoute(call);
  const plugin = system.repository.get("ENHO", root.attributes["adtcore:name"]!)!;
  Object.assign(plugin.attributes, {
    hostType: host.kind.code,
    host: host.name,
    [`option.${id}`]: fullName,
    spot,
    mode,
  });
  savePart(system, plugin, "main", `ENHANCEMENT ${id}  ${plugin.name}.    "inactive version\n\nENDENHANCEMENT.`, user);
  return { status: 201, headers: { location: getPartUri(system.release, plugin, "main") } };
}

/** Implementations in the creation work for a local object only. Otherwise the request fails and leaves the object. */
async function createBadiImplementation(call: RouteCall): Promise<SimResponse> {
  const { system, user, request } = call;
  const root = parseRequestDocument(call, getKind("ENHB"));
  const usage = findElements(root, "enho:contentCommon", "enho:usages", "enhcore:referencedObject")
    .find(({ attributes }) => attributes["enhcore:element_usage"] === "EXTO");
  if (!getElementName(usage, "enhcore:objectReference")) {
    throw createInvalidDataError("No documentation class is assigned to object R3TR ENHO");
  }
  const response = await runGenericRoute(call);
  const object = system.repository.get("ENHB", root.attributes["adtcore:name"]!)!;
  if (
    listImplementationNodes(root).length > 0 && !isLocalPackage(system.repository.get("DEVC", getPackageName(object)))
  ) {
    throw createInternalError("Screen output without connection to user");
  }
  savePart(system, object, "main", request.body, user);
  return response;
}

function updateBadiImplementation(call: RouteCall) {
  if (parseXml(call.request.body).attributes["adtcore:description"]) return runGenericRoute(call);
  throw new SapError(400, "ExceptionInvalidData", "The description is missing", { t100: ["SWB_TOOL", "019"] });
}

function rejectOlderFormatCreation(): never {
  throw new SapError(400, "ExceptionResourceCreationFailure", "Resource controller does not support method POST", {
    t100: ["SADT_RESOURCE", "010", "POST"],
  });
}

/** A read through the collection of another subtype ends in a short dump. */
function readEnhancementObject(call: RouteCall, code: string) {
  const { system, params } = call;
  const kind = getKind(code);
  const object = system.repository.findInNameScope(kind, params.name ?? "");
  if (object && object.kind !== kind) {
    throw createInternalError("The current application has triggered a termination with a short dump");
  }
  if (code !== "ENHO" || !object) return runGenericRoute(call);
  const type = negotiateMediaType(call, ...getMediaTypes(system.release, kind));
  const document = renderMetadata(getRenderContext(call));
  return createXmlResponse(
    document.replace(/<\/enho:enhancement>$/, (end) => renderHookContent(system, object) + end),
    type,
  );
}

const hostPaths = ["programs/programs/:name", "oo/classes/:name", "functions/groups/:name"];
const sourcePaths = [
  ...[
    ...hostPaths,
    "programs/includes/:name",
    "functions/groups/:group/fmodules/:name",
    "functions/groups/:group/includes/:name",
  ]
    .map((path) => `${path}/source/main`),
  ...CLASS_INCLUDES.map((include) => `oo/classes/:name/includes/${include}`),
];

/** They precede the generic routes, to which they delegate. */
export const enhancementRoutes: Route[] = [
  ...hostPaths.map((path): Route => ({ method: "GET", path: `${path}/enhancements/options`, handle: readOptions })),
  ...sourcePaths.flatMap((path) =>
    ["", "/elements"].map((suffix): Route => ({
      method: "GET",
      path: `${path}/enhancements${suffix}`,
      handle: readPlugins,
    }))
  ),
  ...["ENHO", "ENHB", "ENHX", "ENHS", "ENHSB"].map((code): Route => (
    { method: "GET", path: `${getKind(code).collection}/:name`, handle: (call) => readEnhancementObject(call, code) }
  )),
  { method: "POST", path: "enhancements/enhoxhh", handle: createPlugin },
  { method: "POST", path: "enhancements/enhoxhb", handle: createBadiImplementation },
  { method: "POST", path: "enhancements/enhoxh", handle: rejectOlderFormatCreation },
  { method: "PUT", path: "enhancements/enhoxhb/:name", handle: updateBadiImplementation },
];
