// The transport organizer: creating, listing, showing and deleting requests.
import {
  ASX_MEDIA_TYPE,
  createTextResponse,
  createXmlResponse,
  EMPTY_RESPONSE,
  getAdtMediaType,
  negotiateMediaType,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { createInvalidDataError, SapError } from "../sap-error.ts";
import { ADT } from "../releases.ts";
import { CTS_ROOTS, renderOrganizerRoot, renderRequest, renderRequestTree, renderTask } from "../render/transports.ts";
import { getPackageProperties, isLocalPackage } from "../state/packages.ts";
import { getRequestEntries } from "../state/transports.ts";
import { declareNamespaces, findElement, findElements, parseAsx, parseXml, renderLink, renderXml } from "../xml.ts";

const DETAILS_MEDIA_TYPE = getAdtMediaType("transportorganizer.v1+xml");
const CONFIGURATIONS_PATH = `${ADT}cts/transportrequests/searchconfiguration/configurations`;
const MAX_DESCRIPTION_LENGTH = 60;

export function createOrganizerError(text: string): SapError {
  return new SapError(400, "ADT_TM_COMMON_EXCEPTION", text, { namespace: "com.sap.adt.tm" });
}

export function requireTransport({ system: { transports, release }, request, params: { number = "" } }: RouteCall) {
  const found = transports.find(number);
  if (found) return found;
  const text = `Task/request ${number} does not exist in system ${transports.systemId}`;
  const isNotFound = request.method === "GET" && release.name === "758";
  throw isNotFound ? new SapError(404, "ExceptionResourceNotFound", text) : createOrganizerError(text);
}

function validateDescription(text: string): string {
  if (!text || text.length > MAX_DESCRIPTION_LENGTH) {
    throw createInvalidDataError(`The description must have 1 to ${MAX_DESCRIPTION_LENGTH} characters`);
  }
  return text;
}

function createForPackage(call: RouteCall): SimResponse {
  const { repository, transports } = call.system;
  requireContentType(call, ASX_MEDIA_TYPE);
  negotiateMediaType(call, "text/plain");
  const getField = parseAsx(call.request.body);
  const name = getField("DEVCLASS").toUpperCase();
  const packageObject = repository.get("DEVC", name);
  const isNewPackage = name && getField("REF").toUpperCase().endsWith(`/PACKAGES/${encodeURIComponent(name)}`);
  if (!packageObject && !isNewPackage) {
    throw new SapError(
      500,
      "ExceptionResourceCreationFailure",
      name ? `Package ${name} does not exist` : "Specify a package",
    );
  }
  const isTransported = !packageObject ||
    (!isLocalPackage(packageObject) && getPackageProperties(packageObject).transportLayer);
  const request = transports.create(
    call.user,
    validateDescription(getField("REQUEST_TEXT")),
    "K",
    isTransported ? undefined : "",
  );
  return createTextResponse(`/com.sap.cts/object_record/${request.number}`);
}

function createFromDocument(call: RouteCall): SimResponse {
  const { system, user } = call;
  const root = parseXml(call.request.body, "tm:root");
  const action = root.attributes["tm:useraction"];
  if (system.release.isLegacy || action !== "newrequest") {
    throw createOrganizerError(`User action ${action} is not supported`);
  }
  const requestNode = findElement(root, "tm:request");
  const { "tm:desc": text = "", "tm:type": type, "tm:target": target = "" } = requestNode?.attributes ?? {};
  const request = system.transports.create(user, validateDescription(text), type === "W" ? "W" : "K", target);
  for (const task of findElements(requestNode, "tm:task")) {
    system.transports.ensureTask(request, task.attributes["tm:owner"] || user);
  }
  return createXmlResponse(
    renderOrganizerRoot(request.number, user, {}, renderRequest(system, request, "tasks")),
    DETAILS_MEDIA_TYPE,
    201,
  );
}

function renderOrganizerTree({ system, request: { query } }: RouteCall, user: string, isListed = true): string {
  const { requestStatus = "D", requestType = "KW", targets } = query;
  const requests = system.transports.requests.filter(({ type, status, owner, tasks }) =>
    isListed && requestStatus.includes(status) && requestType.includes(type) &&
    (user === "*" || owner === user || tasks.some((task) => task.owner === user))
  );
  return renderOrganizerRoot(user, user, {}, renderRequestTree(system, requests.reverse(), targets === "true"));
}

function listRequests(call: RouteCall): SimResponse {
  const { switches, transports } = call.system;
  const type = negotiateMediaType(call, getAdtMediaType("transportorganizertree.v1+xml"));
  const { configUri, user = call.user } = call.request.query;
  if (!configUri) {
    return createXmlResponse(renderOrganizerTree(call, user.toUpperCase(), switches.transportListByUser), type);
  }
  if (configUri !== `${CONFIGURATIONS_PATH}/${call.user}` || !transports.searchConfigurations.has(call.user)) {
    throw createOrganizerError(`Search configuration ${configUri} does not exist`);
  }
  return createXmlResponse(renderOrganizerTree(call, call.user), type);
}

function readRequest(call: RouteCall): SimResponse {
  const { system, params: { number = "" } } = call;
  const type = negotiateMediaType(call, DETAILS_MEDIA_TYPE, ...(system.release.isLegacy ? ["application/xml"] : []));
  if (system.release.isLegacy && !system.transports.find(number)) {
    return createXmlResponse(renderOrganizerTree(call, call.user), type);
  }
  const { request, task } = requireTransport(call);
  const content = [
    renderRequest(system, request, task ? "header" : "all"),
    task && renderTask(system, request, task),
  ];
  const attributes = { "tm:object_type": task ? "T" : "R", "adtcore:type": task ? "RQTQ" : "RQRQ" };
  return createXmlResponse(renderOrganizerRoot(number, (task ?? request).owner, attributes, content), type);
}

function deleteRequest(call: RouteCall): SimResponse {
  const { transports } = call.system;
  if (!transports.find(call.params.number ?? "")) return EMPTY_RESPONSE;
  const { request, task } = requireTransport(call);
  const { number, status } = task ?? request;
  if (status === "R") throw createOrganizerError(`Request/task ${number} already released (not modifiable)`);
  if ((task?.entries ?? getRequestEntries(request)).length) {
    throw createOrganizerError(`Request/task ${number} cannot be deleted because it contains locked objects`);
  }
  if (task) request.tasks = request.tasks.filter((other) => other !== task);
  else transports.requests = transports.requests.filter((other) => other !== request);
  return EMPTY_RESPONSE;
}

function renderConfiguration({ user }: RouteCall): string {
  const selfLink = renderLink({
    href: `${CONFIGURATIONS_PATH}/${user}`,
    rel: "http://www.sap.com/adt/categories/configurations",
  });
  return renderXml("configuration:configuration", {
    createdBy: user,
    changedBy: user,
    ...declareNamespaces("configuration"),
  }, selfLink);
}

export const transportRoutes: Route[] = [
  {
    method: "GET",
    path: CONFIGURATIONS_PATH,
    discovery: { title: "Transport Search Configurations" },
    handle(call) {
      const userConfiguration = call.system.transports.searchConfigurations.has(call.user) && renderConfiguration(call);
      const type = negotiateMediaType(call, getAdtMediaType("configurations.v1+xml"));
      return createXmlResponse(
        renderXml("configurations:configurations", declareNamespaces("configurations"), userConfiguration),
        type,
      );
    },
  },
  {
    method: "POST",
    path: CONFIGURATIONS_PATH,
    handle(call) {
      call.system.transports.searchConfigurations.add(call.user);
      return createXmlResponse(renderConfiguration(call), getAdtMediaType("configuration.v1+xml"), 201);
    },
  },
  ...CTS_ROOTS.flatMap((root): Route[] => [
    { method: "POST", path: `${root}transports`, discovery: { title: "Transports" }, handle: createForPackage },
    {
      method: "GET",
      path: `${root}transportrequests`,
      discovery: { title: "Transport Management" },
      handle: listRequests,
    },
    { method: "POST", path: `${root}transportrequests`, handle: createFromDocument },
    { method: "GET", path: `${root}transportrequests/:number`, handle: readRequest },
    { method: "DELETE", path: `${root}transportrequests/:number`, handle: deleteRequest },
  ]),
];
