import { createXmlResponse, type RouteCall, type SimResponse } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { ADT } from "../releases.ts";
import { RELATIONS } from "../render/references.ts";
import { CTS_ROOTS, getTransportUri } from "../render/transports.ts";
import { formatTimestamp, getDraftParts } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { completeRelease, getRecordedObjects } from "../state/transport-release.ts";
import { getRequestEntries, type Task, type TransportRequest } from "../state/transports.ts";
import { addPrefix, declareNamespaces, renderLink, renderXml } from "../xml.ts";
import { createOrganizerError, requireTransport } from "./transports.ts";

interface ReleaseFailure {
  status: string;
  /** Message class, number and variable. */
  t100: [string, string, string];
  text: string;
}

function createApiFailure(text: string, ...t100: ReleaseFailure["t100"]): ReleaseFailure {
  return { status: "abortrelapifail", t100, text };
}

function findReleaseFailure(
  { system, user }: RouteCall,
  request: TransportRequest,
  task?: Task,
): ReleaseFailure | undefined {
  const { number, status, owner } = task ?? request;
  if (status === "R") return createApiFailure(`Request/task ${number} already released`, "TR", "768", number);
  if (owner !== user) throw createOrganizerError(`Only the owner ${owner} may release ${number}`);
  if (task && !task.entries.length) {
    return createApiFailure(`Task ${number} is unclassified (it cannot be released)`, "TK", "494", number);
  }
  const openTask = !task && request.tasks.find(({ status, entries }) => status === "D" && entries.length);
  if (openTask) {
    return createApiFailure(`Referencing task ${openTask.number} not yet released`, "TR", "732", openTask.number);
  }
  const name = getRecordedObjects(system, task?.entries ?? getRequestEntries(request)).find((object) =>
    getDraftParts(object).length
  )
    ?.name;
  return name
    ? { status: "abortrelinacobj", t100: ["EU", "829", name], text: `Object ${name} is inactive` }
    : undefined;
}

function renderReleaseReport(system: System, number: string, action: string, failure?: ReleaseFailure): string {
  const uri = getTransportUri(system, number);
  const [messageClass, messageNumber, variable = ""] = failure?.t100 ?? [];
  const href = `${ADT}messageclass/${messageClass}/messages/${messageNumber}/longtext?language=E&msgv1=${
    encodeURIComponent(variable)
  }`;
  const message = failure && renderXml(
    "chkrun:checkMessage",
    addPrefix("chkrun", { uri, type: "E", shortText: failure.text }),
    renderLink({ href, rel: `${RELATIONS}longtext`, type: "text/html" }),
  );
  const statusText = failure
    ? `Release of transport request/task ${number} has failed. See Problems view`
    : `Transport request/task ${number} was successfully released`;
  const reportAttributes = {
    reporter: "transportrelease",
    triggeringUri: uri,
    status: failure?.status ?? "released",
    statusText,
  };
  const checkReport = renderXml(
    "chkrun:checkReport",
    { ...addPrefix("chkrun", reportAttributes), ...declareNamespaces("chkrun") },
    message && renderXml("chkrun:checkMessageList", {}, message),
  );
  const attributes = addPrefix("tm", {
    useraction: action,
    releasetimestamp: `${formatTimestamp(new Date())} `,
    number,
  });
  return renderXml(
    "tm:root",
    { ...attributes, ...declareNamespaces("tm") },
    renderXml("tm:releasereports", {}, checkReport),
  );
}

function releaseTransport(call: RouteCall, action: string): SimResponse | Promise<SimResponse> {
  const { system } = call;
  if (system.release.isLegacy) throw createOrganizerError(`User action ${action} is not supported`);
  const { request, task } = requireTransport(call);
  const { number } = task ?? request;
  const failure = findReleaseFailure(call, request, task);
  if (failure?.status === "abortrelinacobj" && system.switches.releaseWithInactiveObjects === "noResponse") {
    return new Promise(() => {});
  }
  if (failure) return createXmlResponse(renderReleaseReport(system, number, action, failure));

  Object.assign(task ?? request, { status: "R", changedAt: new Date() });
  if (!task) completeRelease(system, request);
  const spuriousFailure = !task && system.switches.releaseReportsFailure
    ? createApiFailure(`Error in pre-export methods for request ${number}`, "PU", "238", number)
    : undefined;
  return createXmlResponse(renderReleaseReport(system, number, action, spuriousFailure));
}

export const transportReleaseRoutes = CTS_ROOTS.flatMap((root) =>
  ["newreleasejobs", "relwithignlock", "relObjigchkatc"].map((action): Route => ({
    method: "POST",
    path: `${root}transportrequests/:number/${action}`,
    handle: (call) => releaseTransport(call, action),
  }))
);
