import { createHash } from "node:crypto";
import { ADT } from "../releases.ts";
import type { AtcFinding, AtcRun } from "../state/atc.ts";
import { getPackageName } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { getPartUri } from "../state/uris.ts";
import { addPrefix, declareNamespaces, renderLink, renderTextElements, renderXml } from "../xml.ts";
import { RELATIONS, toIsoSeconds } from "./references.ts";

const LAST_RUN_OBJECT_SET = "9".repeat(32);

export function renderWorklistRun(id: string, { at, findings }: AtcRun, findingStats: string): string {
  const counts = [1, 2, 3].map((level) => findings.filter(({ priority }) => priority === level).length);
  const statistics = renderTextElements(
    addPrefix("atcinfo", { type: "FINDING_STATS", description: findingStats || counts.join() }),
  );
  const info = renderXml("atcinfo:info", declareNamespaces("atcinfo"), statistics);
  return renderXml(
    "atcworklist:worklistRun",
    declareNamespaces("atcworklist"),
    renderTextElements(addPrefix("atcworklist", { worklistId: id, worklistTimestamp: toIsoSeconds(at) })),
    renderXml("atcworklist:infos", {}, info, info),
  );
}

function renderFinding({ release, atc }: System, itemPath: string, finding: AtcFinding): string {
  const { object, part, line, ...details } = finding;
  const attributes = addPrefix("atcfinding", {
    location: `${getPartUri(release, object, part)}#start=${line},0`,
    processor: object.responsible,
    lastChangedBy: object.parts.get(part)?.active?.changedBy,
    checkId: createHash("md5").update(details.checkTitle).digest("hex").toUpperCase(),
    ...details,
    exemptionApproval: "",
    exemptionKind: atc.exemptedMessageIds.includes(finding.messageId) ? "A" : "",
  });
  return renderXml(
    "atcfinding:finding",
    { "adtcore:uri": `${ADT}atc/findings/${itemPath}`, ...attributes, ...declareNamespaces("atcfinding") },
    renderLink({
      href: `${ADT}documentation/atc/documents/${itemPath}`,
      rel: `${RELATIONS}documentation`,
      type: "text/html",
    }),
    renderXml("atcfinding:quickfixes", addPrefix("atcfinding", { manual: false, automatic: false, pseudo: false })),
  );
}

export function renderWorklist(system: System, id: string, run: AtcRun | undefined): string {
  const byOwner = Map.groupBy(run?.findings ?? [], ({ object }) => object.group ?? object);
  const owners = new Set([...run?.objects.map((object) => object.group ?? object) ?? [], ...byOwner.keys()]);
  const allFindings = system.worklists.get(id)?.run?.findings ?? [];
  const objects = [...owners].map((owner) => {
    const [type, name] = [owner.kind.type.slice(0, 4), owner.name];
    const uri = `${ADT}atc/objects/R3TR/${type}/${encodeURIComponent(name)}`;
    const findings = byOwner.get(owner)?.map((finding) =>
      renderFinding(system, `itemid/${id}/index/${allFindings.indexOf(finding) + 1}`, finding)
    );
    return renderXml("atcobject:object", {
      ...addPrefix("adtcore", { uri, type, name, packageName: getPackageName(owner) }),
      "atcobject:author": owner.responsible,
      ...declareNamespaces("atcobject"),
      ...declareNamespaces("adtcore"),
    }, renderXml("atcobject:findings", {}, findings));
  });
  const sets = [
    { name: "0".repeat(32), title: "All Objects", kind: "ALL" },
    ...run ? [{ name: LAST_RUN_OBJECT_SET, title: "Last Check Run", kind: "LAST_RUN" }] : [],
  ];
  const rootAttributes = {
    id,
    timestamp: run && toIsoSeconds(run.at),
    usedObjectSet: sets.at(-1)?.name,
    objectSetIsComplete: run?.complete ?? true,
  };
  return renderXml(
    "atcworklist:worklist",
    { ...addPrefix("atcworklist", rootAttributes), ...declareNamespaces("atcworklist") },
    renderXml(
      "atcworklist:objectSets",
      {},
      sets.map((set) => renderXml("atcworklist:objectSet", addPrefix("atcworklist", set))),
    ),
    renderXml("atcworklist:objects", {}, objects),
    renderXml("atcworklist:infos"),
  );
}
