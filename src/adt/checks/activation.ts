import { summarizeNames } from "../../base/collections.ts";
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { type AdtClient, CORE_NAMESPACE, parseXmlResponse } from "../client.ts";
import { type ObjectReference, parseReference } from "../search/search.ts";
import { createLockConflictHandler } from "../session/lock-conflict.ts";
import { createFinding, filterErrors, type Finding } from "./findings.ts";

export interface InactiveEntry extends ObjectReference {
  parentUri?: string;
  /** "" if SAP does not report it. */
  user: string;
  /** The transport request that contains the object. */
  transport?: string;
}

export type ActivationResponse =
  | { status: "activated" | "failed" | "notExecuted"; findings: Finding[] }
  /** SAP activated nothing, and requires a selection from `entries`. */
  | { status: "selectionRequired"; findings: Finding[]; entries: InactiveEntry[] };

/** ED 064, with which 7.58 refuses some batches of tables that activate one at a time. */
export const isBatchRefusal = ({ text }: Finding): boolean => /\bED\W?064\b|No next\/previous object found/i.test(text);

export function buildObjectReferences(
  references: { uri?: string; name: string; type?: string; parentUri?: string }[],
): string {
  const elements = references.map(({ uri, name, type, parentUri }) =>
    createElement("adtcore:objectReference", {
      "adtcore:uri": uri,
      "adtcore:name": name,
      "adtcore:type": type,
      "adtcore:parentUri": parentUri,
    })
  );
  return toXmlDocument(createElement("adtcore:objectReferences", { "xmlns:adtcore": CORE_NAMESPACE }, elements));
}

/** SAP returns HTTP 200 for every outcome. */
export async function requestActivation(
  adt: AdtClient,
  references: { uri: string; name: string }[],
  { preaudit }: { preaudit: boolean },
): Promise<ActivationResponse> {
  const operation = `activate ${summarizeNames(references.map(({ name }) => name))}`;
  const { body } = await adt.send({
    operation,
    method: "POST",
    path: "activation",
    query: { method: "activate", preauditRequested: preaudit },
    contentType: "application/xml",
    body: buildObjectReferences(references),
  }).catch(createLockConflictHandler(adt, operation));
  if (body === "") return { status: "activated", findings: [] };
  const root = await parseXmlResponse(operation, body, "messages", "inactiveObjects");
  if (root.local === "inactiveObjects") {
    return { status: "selectionRequired", findings: [], entries: parseInactiveEntries(root) };
  }
  const findings = root.findAll("msg").map((message) => {
    const texts = new Set(message.findAll("txt").map(({ text }) => text));
    // The position is in href. The attribute `line` is not the source line.
    return createFinding(message.getAttribute("type"), [...texts].join(" "), message.getAttribute("href"));
  });
  if (filterErrors(findings).length) return { status: "failed", findings };
  const wasExecuted = root.findChild("properties")?.getAttribute("activationExecuted") === "true";
  return { status: wasExecuted ? "activated" : "notExecuted", findings };
}

/** Lists only the objects of the logged-on user. */
export async function listInactiveObjects(adt: AdtClient): Promise<InactiveEntry[]> {
  const root = await adt.requestXml(
    {
      operation: "list the inactive objects",
      path: "activation/inactiveobjects",
      accept: "application/vnd.sap.adt.inactivectsobjects.v1+xml, application/xml;q=0.8",
    },
    "inactiveObjects",
    "objectReferences",
  );
  return [
    ...parseInactiveEntries(root),
    ...root.getChildren("objectReference").map((each) => ({ ...parseReference(each), user: "" })),
  ];
}

function parseInactiveEntries(root: XmlElement): InactiveEntry[] {
  return root.getChildren("entry").flatMap((entry) => {
    const reference = entry.findChild("object", "ref");
    // An entry without an object is a transport's heading.
    if (!reference) return [];
    const task = entry.findChild("transport", "ref");
    return [{
      ...parseReference(reference),
      parentUri: reference.getAttribute("parentUri") || undefined,
      user: entry.findChild("object")!.getAttribute("user"),
      transport: task?.getAttribute("parentUri").split("/").at(-1) || task?.getAttribute("name"),
    }];
  });
}
