import { Buffer } from "node:buffer";
import { getErrorMessage } from "../../base/failure.ts";
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { type AdtClient, CORE_NAMESPACE, IDEMPOTENT_POST } from "../client.ts";
import type { Version } from "../source/content.ts";
import { createFinding, filterErrors, type Finding } from "./findings.ts";
import { getSapErrorInfo } from "../errors.ts";
import { addMainProgramContext } from "../objects/main-program.ts";
import { getObjectLabel, getParts, type Part } from "../objects/object.ts";
import type { ObjectReference } from "../search/search.ts";

export interface CheckItem {
  part: Part;
  /** Without it, the stored version is checked. */
  text?: string;
  /** `inactive` only if the object has a draft: otherwise SAP reports a missing REPORT statement. */
  version: Version;
  mainProgram?: ObjectReference;
}

export interface CheckResult {
  findings: Finding[];
  /** The reasons why SAP did not check an item. If there is one, empty `findings` prove nothing. */
  uncheckedReasons: string[];
}

const hasSeveralSources = ({ object }: Part) => getParts(object).filter(({ kind }) => kind.language).length > 1;

function buildCheckObject({ part, text, version, mainProgram }: CheckItem): XmlElement {
  const artifact = text !== undefined &&
    createElement("chkrun:artifact", { "chkrun:uri": part.uri, "chkrun:contentType": "text/plain; charset=utf-8" }, [
      createElement("chkrun:content", {}, Buffer.from(text).toString("base64")),
    ]);
  return createElement("chkrun:checkObject", {
    "adtcore:uri": addMainProgramContext(part.object.uri, mainProgram),
    // A check of the active version may not see the drafts of the object's other sources.
    "chkrun:version": artifact && hasSeveralSources(part) ? "inactive" : version,
  }, [
    artifact && createElement("chkrun:artifacts", {}, [artifact]),
  ]);
}

async function runCheck(adt: AdtClient, items: CheckItem[]): Promise<CheckResult> {
  const namespaces = { "xmlns:chkrun": "http://www.sap.com/adt/checkrun", "xmlns:adtcore": CORE_NAMESPACE };
  const root = await adt.requestXml({
    ...IDEMPOTENT_POST,
    operation: `check ${items.map(({ part }) => getObjectLabel(part.object)).join(", ")}`,
    path: "checkruns",
    query: { reporters: "abapCheckRun" },
    contentType: "application/vnd.sap.adt.checkobjects+xml",
    accept: "application/vnd.sap.adt.checkmessages+xml",
    body: toXmlDocument(createElement("chkrun:checkObjectList", namespaces, items.map(buildCheckObject))),
  }, "checkRunReports");
  const reports = root.findAll("checkReport");
  const uncheckedReasons = reports.filter((report) => report.getAttribute("status") !== "processed")
    .map((report) => report.getAttribute("statusText") || `status "${report.getAttribute("status")}"`);
  // The parts of one program can share a report.
  const programUris = new Set(
    items.map(({ part, mainProgram }) => (mainProgram ?? part.object.group ?? part.object).uri),
  );
  if (reports.length < programUris.size) {
    uncheckedReasons.push(
      reports.length ? `SAP sent ${reports.length} of ${programUris.size} check reports` : "SAP sent no check report",
    );
  }
  const findings = root.findAll("checkMessage")
    .map((message) =>
      createFinding(message.getAttribute("type"), message.getAttribute("shortText"), message.getAttribute("uri"))
    );
  return { findings, uncheckedReasons };
}

/** Whether SAP may ignore or reject the `text` of this item, whatever the text is. */
export const hasOptionalArtifact = ({ part, text }: CheckItem): boolean =>
  text !== undefined && part.kind.mayIgnoreArtifact === true;

/** If an empty source yields the same errors, they concern the request, and the item counts as unchecked. */
async function checkOptionalArtifact(adt: AdtClient, item: CheckItem): Promise<CheckResult> {
  const listErrorTexts = ({ findings }: CheckResult) => filterErrors(findings).map(({ text }) => text);
  try {
    const result = await runCheck(adt, [item]);
    const errors = listErrorTexts(result);
    if (errors.length === 0 || !item.text) return result;
    const controlErrors = listErrorTexts(await runCheck(adt, [{ ...item, text: "" }]));
    return String(errors) === String(controlErrors) ? { findings: [], uncheckedReasons: errors } : result;
  } catch (error) {
    const errorInfo = getSapErrorInfo(error);
    if (errorInfo?.status !== 400 || !errorInfo.type) throw error;
    return { findings: [], uncheckedReasons: [getErrorMessage(error)] };
  }
}

export function checkSyntax(adt: AdtClient, items: CheckItem[]): Promise<CheckResult> {
  return items.length === 1 && hasOptionalArtifact(items[0]!)
    ? checkOptionalArtifact(adt, items[0]!)
    : runCheck(adt, items);
}
