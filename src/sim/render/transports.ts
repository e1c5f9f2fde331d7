// The transport organizer's documents.
import { ADT } from "../releases.ts";
import { kinds } from "../state/kinds.ts";
import { formatTimestamp } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { getRequestEntries, parseEntry, type Task, type TransportRequest } from "../state/transports.ts";
import { addPrefix, type Attributes, declareNamespaces, type Markup, renderXml } from "../xml.ts";
import { toIsoSeconds } from "./references.ts";

/** 7.40 has the transport services outside the ADT tree. */
export const CTS_ROOTS = ["/sap/bc/cts/", `${ADT}cts/`];

export function getTransportUri({ release }: System, number: string): string {
  return `${CTS_ROOTS[release.name === "740" ? 0 : 1]}transportrequests/${number}`;
}

function renderEntries({ repository }: System, entries: string[], locked: boolean): Markup {
  return entries.map((entry, index) => {
    const { pgmid, type, name } = parseEntry(entry);
    const candidates = kinds.filter((kind) => kind.transportEntryPrefix === `${pgmid} ${type}`);
    const object = candidates.map(({ code }) => repository.get(code, name)).find(Boolean);
    const kind = object?.kind ?? candidates[0];
    const position = String(index + 1).padStart(6, "0");
    const objectInfo = { wbtype: kind?.type, obj_info: kind?.label, obj_desc: object?.description ?? "" };
    return renderXml(
      "tm:abap_object",
      addPrefix("tm", { pgmid, type, name, ...objectInfo, position, lock_status: locked ? "X" : "" }),
    );
  });
}

function getHeaderAttributes(
  system: System,
  { number, owner, status, changedAt }: Task | TransportRequest,
  extraAttributes: Attributes,
) {
  return addPrefix("tm", {
    number,
    owner,
    ...extraAttributes,
    status,
    status_text: status === "D" ? "Modifiable" : "Released",
    source_client: "001",
    lastchanged_timestamp: formatTimestamp(changedAt),
    uri: getTransportUri(system, number),
  });
}

export function renderTask(system: System, request: TransportRequest, task: Task): string {
  const type = task.entries.length ? "Development/Correction" : "Unclassified";
  const attributes = getHeaderAttributes(system, task, {
    parent: request.number,
    desc: request.text,
    type,
    target: "",
  });
  return renderXml(
    "tm:task",
    attributes,
    renderXml("tm:long_desc"),
    renderEntries(system, task.entries, request.status === "D"),
  );
}

export function renderRequest(
  system: System,
  request: TransportRequest,
  detailLevel: "header" | "tasks" | "all",
): string {
  const { text: desc, type, target, status, tasks } = request;
  return renderXml(
    "tm:request",
    getHeaderAttributes(system, request, { parent: "", desc, type, target }),
    renderXml("tm:long_desc"),
    detailLevel === "all" &&
      renderXml("tm:all_objects", {}, renderEntries(system, getRequestEntries(request), status === "D")),
    detailLevel !== "header" && tasks.map((task) => renderTask(system, request, task)),
  );
}

export function renderOrganizerRoot(name: string, user: string, attributes: Attributes, ...content: Markup[]): string {
  const core = addPrefix("adtcore", { name, changedAt: toIsoSeconds(new Date()), changedBy: user, createdBy: user });
  return renderXml("tm:root", { ...attributes, ...core, ...declareNamespaces("tm", "adtcore") }, content);
}

/** Requests by category, by target if asked, and by status. */
export function renderRequestTree(system: System, requests: TransportRequest[], withTargets: boolean): Markup {
  const renderByStatus = (list: TransportRequest[]) =>
    [...Map.groupBy(list, ({ status }) => status === "D" ? "Modifiable" : "Released")].map(([status, members]) =>
      renderXml(
        `tm:${status.toLowerCase()}`,
        { "tm:status": status },
        members.map((request) => renderRequest(system, request, "tasks")),
      )
    );
  const renderByTarget = (list: TransportRequest[]) =>
    [...Map.groupBy(list, ({ target }) => target || "Local Change Requests")].map(([name, members]) =>
      renderXml("tm:target", { "tm:name": name, "tm:desc": name }, renderByStatus(members))
    );
  return [...Map.groupBy(requests, ({ type }) => type === "K" ? "Workbench" : "Customizing")].map(([category, list]) =>
    renderXml(
      `tm:${category.toLowerCase()}`,
      { "tm:category": category },
      withTargets ? renderByTarget(list) : renderByStatus(list),
    )
  );
}
