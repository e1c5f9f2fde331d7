// Requests that change a transport request itself. Each response only echoes its request, so callers read the state back.
import { copyWithDetails, isFailure } from "../../base/failure.ts";
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { maintenanceMessages } from "../../messages/request-maintenance.ts";
import type { AdtClient, AdtRequest } from "../client.ts";
import { sendToTransportService } from "../discovery.ts";
import { createLegacyRefusalHandler } from "../legacy-refusal.ts";
import { getEntryLabel, type TransportEntry } from "./request.ts";

const MEDIA_TYPE = "application/vnd.sap.adt.transportorganizer.v1+xml";

function sendUserAction(
  adt: AdtClient,
  request: AdtRequest,
  { number, action, user }: { number: string; action: string; user?: string },
  content: XmlElement[] = [],
) {
  const attributes = {
    "xmlns:tm": "http://www.sap.com/cts/adt/tm",
    "tm:number": number,
    "tm:useraction": action,
    "tm:targetuser": user,
  };
  const body = toXmlDocument(createElement("tm:root", attributes, content));
  return sendToTransportService(adt, { ...request, accept: MEDIA_TYPE, contentType: MEDIA_TYPE, body }).catch(
    (error) => {
      // The request has been read as open, so the general advice to choose another one does not apply.
      const namesUser = user && isFailure(error, "transport") && error.message.split(": ").at(-1)!.includes(user);
      throw namesUser ? copyWithDetails(error, {}, { next: maintenanceMessages.checkUserName }) : error;
    },
  );
}

export const requestDeletion = (adt: AdtClient, number: string) =>
  sendToTransportService(adt, { operation: `delete ${number}`, method: "DELETE", path: `transportrequests/${number}` });

export const requestNewTask = (adt: AdtClient, number: string, user: string) =>
  sendUserAction(
    adt,
    { operation: `add a task for ${user} to ${number}`, method: "POST", path: `transportrequests/${number}/tasks` },
    { number, action: "newtask", user },
  );

export const requestOwnerChange = (adt: AdtClient, number: string, user: string) =>
  sendUserAction(adt, {
    operation: `make ${user} the owner of ${number}`,
    method: "PUT",
    path: `transportrequests/${number}`,
    query: { targetuser: user },
  }, { number, action: "changeowner", user });

/** Without the entry's position, SAP responds with 200 and removes nothing. */
export function requestEntryRemoval(adt: AdtClient, number: string, entry: TransportEntry) {
  const { pgmid, type, name, position } = entry;
  const attributes = { "tm:pgmid": pgmid, "tm:type": type, "tm:name": name, "tm:position": position };
  return sendUserAction(
    adt,
    { operation: `remove ${getEntryLabel(entry)} from ${number}`, method: "PUT", path: `transportrequests/${number}` },
    { number, action: "removeobject" },
    [createElement("tm:request", {}, [createElement("tm:abap_object", attributes)])],
  ).catch(createLegacyRefusalHandler(adt, "SAP removes no object over ADT", maintenanceMessages.useSe09));
}
