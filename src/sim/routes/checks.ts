import { Buffer } from "node:buffer";
import { createMissingProgramStatementError } from "../check/abap.ts";
import { getFindingUri, runCheck } from "../check/check.ts";
import { createErrorFinding, type Finding } from "../check/finding.ts";
import {
  createXmlResponse,
  getAdtMediaType,
  negotiateMediaType,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { createInvalidDataError, type LocalizedText, localizeText } from "../sap-error.ts";
import { normalizeSource } from "../state/editing.ts";
import {
  createUserView,
  getActiveRevision,
  getDraftParts,
  getLatestRevision,
  type Revision,
  type View,
} from "../state/objects.ts";
import { parseObjectUri } from "../state/uris.ts";
import {
  addPrefix,
  declareNamespaces,
  findElements,
  getElementText,
  parseXml,
  renderXml,
  type XmlNode,
} from "../xml.ts";
import { type ResolvedTarget, resolveTarget } from "./lookup.ts";

interface Artifact {
  uri: string;
  text: string;
}

/** `artifacts` override the stored sources. For other objects, the view includes the user's own drafts. */
function createCheckView(call: RouteCall, { object }: ResolvedTarget, version: string, artifacts: Artifact[]): View {
  const overrides = artifacts.map(({ uri, text }) => {
    const { object: owner, kind, part = "main" } = resolveTarget(call, uri);
    const changeInfo = { state: "inactive" as const, changedBy: call.user, changedAt: new Date(), serial: 0 };
    const revision: Revision = {
      text: kind.format === "abap" ? normalizeSource(call.system, kind, text) : text,
      ...changeInfo,
    };
    return { owner, part, revision };
  });
  const userView = createUserView(call.user);
  const seesOwnDrafts = artifacts.length > 0 && call.system.switches.activeCheckSeesDrafts;
  const objectView = version === "inactive" ? getLatestRevision : seesOwnDrafts ? userView : getActiveRevision;
  return (candidate, part = "main") =>
    overrides.find((artifact) => artifact.owner === candidate && artifact.part === part)?.revision ??
      (candidate === object
        ? objectView(candidate, part) ?? getLatestRevision(candidate, part)
        : userView(candidate, part));
}

async function checkObject(
  call: RouteCall,
  uri: string,
  version: string,
  artifacts: Artifact[],
): Promise<Finding[] | LocalizedText> {
  const { system } = call;
  const target = resolveTarget(call, uri);
  const { object, kind, name } = target;
  if (!object) {
    const label = kind.label.toUpperCase();
    return { EN: `Resource ${label} ${name} does not exist.`, DE: `Ressource ${label} ${name} existiert nicht.` };
  }
  const { accessControlArtifactCheck } = system.switches;
  if (kind.code === "DCLS" && artifacts.length && accessControlArtifactCheck !== "processed") {
    const reason = "No DCL source data has been specified";
    if (accessControlArtifactCheck === "exception") throw createInvalidDataError(reason);
    return accessControlArtifactCheck === "notProcessed" ? reason : [createErrorFinding(object, reason)];
  }
  const mainProgram = kind.code === "INCL" ? parseObjectUri(system, target.context ?? "")?.object : undefined;
  if (kind.code === "INCL" && !mainProgram) {
    return { EN: `Select a master program for include ${name}`, DE: `Wählen Sie ein Rahmenprogramm zu ${name} aus` };
  }
  const lacksDraft = version === "inactive" && !artifacts.length && !getDraftParts(object).includes("main");
  if (lacksDraft && ["PROG", "FUGR"].includes(kind.code)) return [createMissingProgramStatementError(object)];
  return await runCheck({
    system,
    object,
    mainProgram,
    view: createCheckView(call, { ...target, object }, version, artifacts),
  });
}

async function renderCheckReport(call: RouteCall, node: XmlNode, contents: string[]): Promise<string> {
  const { "adtcore:uri": uri = "", "chkrun:version": version = "active" } = node.attributes;
  const artifacts = findElements(node, "chkrun:artifacts", "chkrun:artifact").map((artifact) => {
    const content = contents[Number(getElementText(artifact, "chkrun:content") || NaN)] ?? "";
    if (/[^\w+/=\s]/.test(content)) throw createInvalidDataError("The content of the artifact is not Base64");
    return { uri: artifact.attributes["chkrun:uri"] ?? "", text: Buffer.from(content, "base64").toString() };
  });
  const result = await checkObject(call, uri, version, artifacts);
  const { name } = resolveTarget(call, uri);
  const checkedText = { EN: `Object ${name} has been checked`, DE: `Objekt ${name} wurde geprüft` };
  const findings = Array.isArray(result) ? result : [];
  const messages = findings.map((finding) =>
    renderXml(
      "chkrun:checkMessage",
      addPrefix("chkrun", {
        uri: getFindingUri(call.system.release, finding),
        type: finding.type,
        shortText: finding.text,
        code: finding.code && `MESSAGE(${finding.code})`,
      }),
    )
  );
  const attributes = addPrefix("chkrun", {
    reporter: "abapCheckRun",
    triggeringUri: uri,
    status: Array.isArray(result) ? "processed" : "notProcessed",
    statusText: localizeText(Array.isArray(result) ? checkedText : result, call.language),
  });
  return renderXml(
    "chkrun:checkReport",
    attributes,
    messages.length > 0 && renderXml("chkrun:checkMessageList", {}, messages),
  );
}

async function handleCheckRun(call: RouteCall): Promise<SimResponse> {
  requireContentType(call, getAdtMediaType("checkobjects+xml"));
  const type = negotiateMediaType(call, getAdtMediaType("checkmessages+xml"));
  // Parsing megabytes of Base64 as XML is slow, so each content is replaced by its index in `contents`.
  const contents: string[] = [];
  const body = call.request.body.replace(/(<(?:[\w.-]+:)?content>)([^<]*)/g, (_all, tag, content) => {
    return tag + (contents.push(content) - 1);
  });
  const objects = findElements(parseXml(body, "chkrun:checkObjectList"), "chkrun:checkObject");
  const reports = await Promise.all(objects.map((node) => renderCheckReport(call, node, contents)));
  return createXmlResponse(renderXml("chkrun:checkRunReports", declareNamespaces("chkrun"), reports), type);
}

export const checkRoutes: Route[] = [{
  method: "POST",
  path: "checkruns",
  discovery: { title: "Check", templates: ["{?reporters}"] },
  handle: handleCheckRun,
}];
