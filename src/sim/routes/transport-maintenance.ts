// The transport organizer's user actions. A response echoes its request, whether or not anything has changed.
import { createXmlResponse, getAdtMediaType, type RouteCall, type SimResponse } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { CTS_ROOTS } from "../render/transports.ts";
import { SapError } from "../sap-error.ts";
import { declareNamespaces, findElement, parseXml, renderXml, type XmlNode } from "../xml.ts";
import { createOrganizerError, requireTransport } from "./transports.ts";

function requireUser({ system }: RouteCall, user = ""): string {
  if (system.users.exists(user)) return user;
  throw new SapError(400, "ADT_TM_COMMON_EXCEPTION", `User ${user} does not exist`, { t100: ["SCTS_ADT_MSG", "009"] });
}

function parseUserAction(call: RouteCall) {
  const { request, task } = requireTransport(call);
  const { number, status } = task ?? request;
  if (status === "R") throw createOrganizerError(`Request/task ${number} already released (not modifiable)`);
  return { request, task, root: parseXml(call.request.body, "tm:root") };
}

function createEchoResponse({ attributes }: XmlNode, number = attributes["tm:number"]): SimResponse {
  const { "tm:targetuser": user, "tm:useraction": action } = attributes;
  const echoed = { "tm:targetuser": user, "tm:useraction": action, "tm:number": number, ...declareNamespaces("tm") };
  return createXmlResponse(renderXml("tm:root", echoed), getAdtMediaType("transportorganizer.v1+xml"));
}

function addTask(call: RouteCall): SimResponse {
  const { request, root } = parseUserAction(call);
  const task = call.system.transports.addTask(request, requireUser(call, root.attributes["tm:targetuser"]));
  return createEchoResponse(root, task.number);
}

function runUserAction(call: RouteCall): SimResponse {
  const { request, task, root } = parseUserAction(call);
  const action = root.attributes["tm:useraction"];
  if (action === "changeowner") (task ?? request).owner = requireUser(call, call.request.query.targetuser);
  else if (action === "removeobject") {
    // Before 7.51, every PUT is taken for a change of the owner.
    if (call.system.release.isLegacy) requireUser(call);
    const { attributes = {} } = findElement(findElement(root, "tm:request"), "tm:abap_object") ?? {};
    const entry = ["tm:pgmid", "tm:type", "tm:name"].map((name) => attributes[name]).join(" ");
    const index = Number(attributes["tm:position"]) - 1;
    if (task?.entries[index] === entry) task.entries.splice(index, 1);
  } else throw createOrganizerError(`User action ${action} is not supported`);
  return createEchoResponse(root);
}

export const transportMaintenanceRoutes: Route[] = CTS_ROOTS.flatMap((root): Route[] => [
  { method: "PUT", path: `${root}transportrequests/:number`, handle: runUserAction },
  { method: "POST", path: `${root}transportrequests/:number/tasks`, handle: addTask },
]);
