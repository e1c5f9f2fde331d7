// The worklist holds the findings of an ATC run. It determines the result: the run's counters do not match it.
import type { XmlElement } from "../../base/xml.ts";
import { type AdtClient, IDEMPOTENT_POST } from "../client.ts";
import { createUnreadableError } from "../errors.ts";
import type { SapObject } from "../objects/object.ts";

export interface AtcFinding {
  /** 1 is the most severe. An unreadable priority counts as 1. */
  priority: number;
  check: string;
  text: string;
  /** A URI with the position. */
  location: string;
  /** Identifies the check and its message. Findings with the same key share their documentation. */
  messageKey: string;
  /** Empty if the finding has no such link. */
  documentationUri: string;
}

export interface Worklist {
  /** The objects that SAP lists as checked, in the format of `getWorklistKey`. */
  objectKeys: string[];
  findings: AtcFinding[];
  /** How many of `findings` have an exemption, approved or requested. */
  exemptionCount: number;
  /** Why findings may be missing. */
  incompleteReasons: string[];
}

export const WORKLISTS_PATH = "atc/worklists";
export const MAX_VERDICTS = 1000;
export const COUNTERS_INFO_TYPE = "FINDING_STATS";

/** A check that could not run reports that as a finding, which can have the lowest priority. */
const CHECK_FAILURE =
  /\b(?:tool|check) failure|missing prerequisite|prerequisites for|not executable|internal error|Prüfungsfehler|Voraussetzungen/i;

const formatKey = (type: string, name: string) => `${type.split("/")[0]} ${name}`.toUpperCase();

export const getWorklistKey = ({ type, name }: SapObject): string => formatKey(type.id, name);

/** Every `info` element other than the counters reports a problem. */
export function parseProblemInfos(root: XmlElement): string[] {
  return root.findAll("info").filter((info) => info.getChildText("type") !== COUNTERS_INFO_TYPE)
    .map((info) => `${info.getChildText("type")}: ${info.getChildText("description")}`);
}

export async function createWorklist(adt: AdtClient, variant: string): Promise<string> {
  const operation = `create an ATC worklist for variant ${variant}`;
  const query = { checkVariant: variant };
  const id = (await adt.send({ ...IDEMPOTENT_POST, operation, path: WORKLISTS_PATH, query, accept: "text/plain" })).body
    .trim();
  if (!/^\w{32}$/.test(id)) throw createUnreadableError(operation, "no worklist id");
  return id;
}

export async function readWorklist(adt: AdtClient, id: string, includeExemptedFindings = false): Promise<Worklist> {
  const root = await adt.requestXml({
    operation: "read the ATC findings",
    path: `${WORKLISTS_PATH}/${id}`,
    query: { includeExemptedFindings },
    accept: "application/atc.worklist.v1+xml",
  }, "worklist");
  const objects = root.findAll("object");
  const findings = objects.flatMap((object) =>
    object.findAll("finding").map((finding) => ({
      priority: Number(finding.getAttribute("priority")) || 1,
      check: finding.getAttribute("checkTitle"),
      text: finding.getAttribute("messageTitle"),
      location: finding.getAttribute("location") || object.getAttribute("uri"),
      messageKey: ["checkId", "checkTitle", "messageId"].map((name) => finding.getAttribute(name)).join(),
      documentationUri: finding.getChildren("link").find((link) => link.getAttribute("rel").endsWith("/documentation"))
        ?.getAttribute("href") ?? "",
    }))
  );
  const incompleteReasons = [
    ...parseProblemInfos(root),
    ...findings.map(({ check, text }) => `${check}: ${text}`).filter((title) => CHECK_FAILURE.test(title)),
  ];
  if (root.getAttribute("objectSetIsComplete") === "false") {
    incompleteReasons.push("SAP marks the worklist as incomplete");
  }
  if (findings.length >= MAX_VERDICTS) incompleteReasons.push(`The run reached the limit of ${MAX_VERDICTS} findings`);
  return {
    objectKeys: objects.map((object) => formatKey(object.getAttribute("type"), object.getAttribute("name"))),
    findings,
    exemptionCount: root.findAll("finding").filter((finding) => finding.getAttribute("exemptionKind").trim()).length,
    incompleteReasons,
  };
}
