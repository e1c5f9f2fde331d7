import { randomBytes } from "node:crypto";
import { runAtcChecks } from "../check/atc.ts";
import {
  createTextResponse,
  createXmlResponse,
  getAdtMediaType,
  negotiateMediaType,
  requireContentType,
  requireParameter,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { createInvalidDataError, SapError } from "../sap-error.ts";
import { ADT } from "../releases.ts";
import { renderWorklist, renderWorklistRun } from "../render/atc.ts";
import { getPackageName } from "../state/objects.ts";
import { isLocalPackage } from "../state/packages.ts";
import {
  addPrefix,
  declareNamespaces,
  findElement,
  findElements,
  parseXml,
  renderTextElements,
  renderXml,
  type XmlNode,
} from "../xml.ts";
import { resolveObjectSets } from "./object-sets.ts";

const REFERENCE_PATH = ["objectSets", "objectSet", "adtcore:objectReferences", "adtcore:objectReference"];

const isPackageReference = ({ attributes }: XmlNode) => attributes["adtcore:uri"]?.includes("/packages/");

/** Converts a worklist ID to its run ID and back, because SAP uses different IDs for the two. */
const convertId = (id: string) => [...id].reverse().join("");

function readCustomizing({ system }: RouteCall): SimResponse {
  const values = { ciCheckFlavour: true, systemCheckVariant: system.atc.variant, isCCSTunnelEnabled: false };
  const properties = Object.entries(values).map(([name, value]) => renderXml("property", { name, value }));
  const reason = renderXml("reason", { id: "FPOS", justificationMandatory: true, title: "False Positive" });
  const exemption = renderXml("exemption", {}, renderXml("reasons", {}, reason));
  return createXmlResponse(
    renderXml("atc:customizing", declareNamespaces("atc"), renderXml("properties", {}, properties), exemption),
  );
}

function createWorklist(call: RouteCall): SimResponse {
  negotiateMediaType(call, "text/plain");
  const id = randomBytes(16).toString("hex").toUpperCase();
  call.system.worklists.set(id, { variant: call.request.query.checkVariant ?? "" });
  return createTextResponse(id);
}

async function startRun(call: RouteCall): Promise<SimResponse> {
  const { system } = call;
  const id = requireParameter(call, "worklistId");
  requireContentType(call, "application/xml");
  const root = parseXml(call.request.body, "atc:run");
  const { maximumVerdicts = "100" } = root.attributes;
  if (!/^\d+$/.test(maximumVerdicts)) {
    throw createInvalidDataError(`Value '${maximumVerdicts}' is not valid for maximumVerdicts`);
  }
  const storedWorklist = system.worklists.get(id);
  const objects = resolveObjectSets(call, findElement(root, "objectSets")).filter((object) =>
    storedWorklist?.variant &&
    !(system.atc.skipsLocalObjects && isLocalPackage(system.repository.get("DEVC", getPackageName(object))))
  );
  const allFindings = (await Promise.all(objects.map((object) => runAtcChecks(system, object)))).flat();
  // A program and its include report the same findings.
  const distinct = new Map(
    allFindings.map((
      finding,
    ) => [[finding.object.name, finding.part, finding.line, finding.messageTitle].join(), finding]),
  );
  const findings = [...distinct.values()].sort((a, b) => a.priority - b.priority).slice(0, Number(maximumVerdicts));
  const result = {
    at: new Date(),
    objects: system.atc.omitsCleanObjects && findElements(root, ...REFERENCE_PATH).some(isPackageReference)
      ? []
      : objects,
    findings,
    complete: findings.length === distinct.size,
    completesAt: Date.now() + system.atc.durationMs,
  };
  if (storedWorklist) storedWorklist.run = result;
  if (call.request.query.clientWait !== "false" || system.release.isLegacy || system.atc.synchronous) {
    return createXmlResponse(renderWorklistRun(id, result, system.atc.findingStats));
  }
  return { status: 201, headers: { location: `${ADT}atc/runs/${convertId(id)}` } };
}

function readRunStatus(call: RouteCall): SimResponse {
  const { system, params: { id = "" } } = call;
  const run = system.worklists.get(convertId(id))?.run;
  if (!run) throw new SapError(404, "ExceptionResourceNotFound", `Run ${id} does not exist`);
  const status = Date.now() < run.completesAt ? "Running" : system.atc.finalStatus;
  const root = renderXml("atc:run", { status, ...declareNamespaces("atc") }, renderXml("atc:phases"));
  return createXmlResponse(root, negotiateMediaType(call, "application/vnd.sap.atc.run.v1+xml"));
}

/** Without `name`, the list is empty. */
function listVariants(call: RouteCall): SimResponse {
  const { name: pattern = "" } = call.request.query;
  const items = call.system.atc.variants
    .filter((name) => pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern)
    .map((name) =>
      renderXml("nameditem:namedItem", {}, renderTextElements(addPrefix("nameditem", { name, description: name })))
    );
  const root = renderXml("nameditem:namedItemList", { "xmlns:nameditem": "http://www.sap.com/adt/nameditem" }, items);
  return createXmlResponse(root, negotiateMediaType(call, getAdtMediaType("nameditems.v1+xml")));
}

function readWorklist(call: RouteCall): SimResponse {
  const { system, params: { id = "" } } = call;
  const type = negotiateMediaType(call, "application/atc.worklist.v1+xml");
  const run = system.worklists.get(id)?.run;
  const includesExempted = call.request.query.includeExemptedFindings === "true";
  const findings = !run || Date.now() < run.completesAt
    ? []
    : run.findings.filter(({ messageId }) => includesExempted || !system.atc.exemptedMessageIds.includes(messageId));
  return createXmlResponse(renderWorklist(system, id, run && { ...run, findings }), type);
}

/** Findings are numbered from 1, in the order of the run. */
function readDocumentation(call: RouteCall): SimResponse {
  const { system, params: { id = "", index } } = call;
  const finding = system.worklists.get(id)?.run?.findings[Number(index) - 1];
  if (!finding) throw new SapError(404, "ExceptionResourceNotFound", `Finding ${id}/${index} does not exist`);
  const head = renderXml("head", {}, renderTextElements({ title: "Documentation", style: "p { margin: 0 }" }));
  const content = { h2: finding.checkTitle, p: `See https://rules.abaplint.org/${finding.messageId.toLowerCase()}` };
  const html = renderXml("html", {}, head, renderXml("body", {}, renderTextElements(content)));
  return createTextResponse(`<!DOCTYPE html>${html}`, negotiateMediaType(call, "text/html"));
}

export const atcRoutes: Route[] = [
  { method: "GET", path: "atc/customizing", discovery: { title: "ATC customizing" }, handle: readCustomizing },
  { method: "POST", path: "atc/worklists", discovery: { title: "ATC worklist" }, handle: createWorklist },
  { method: "POST", path: "atc/runs", discovery: { title: "ATC runs" }, handle: startRun },
  { method: "GET", path: "atc/runs/:id", handle: readRunStatus },
  { method: "GET", path: "atc/variants", handle: listVariants },
  { method: "GET", path: "atc/worklists/:id", handle: readWorklist },
  { method: "GET", path: "documentation/atc/documents/itemid/:id/index/:index", handle: readDocumentation },
];
