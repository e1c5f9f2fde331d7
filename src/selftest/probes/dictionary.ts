// Probes of dictionary objects, access controls and packages.
import { isBatchRefusal } from "../../adt/checks/activation.ts";
import { createFinding } from "../../adt/checks/findings.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import type { SapObject } from "../../adt/objects/object.ts";
import { listChildNodes } from "../../adt/search/package-tree.ts";
import { parseXml } from "../../base/xml.ts";
import type { Chain } from "../chain.ts";
import { assertResult, type Session } from "../session.ts";
import { fetchSource } from "./classes.ts";

export function probeNewDataElement(chain: Chain, object: SapObject): Promise<void> {
  return chain.session.runProbe("newDescription", async () => {
    await chain.createEmptyObject(object);
    return (await readMetadata(chain.session.adt, object)).description !== "";
  });
}

export function probeTableAnnotations(session: Session, structure: SapObject): Promise<void> {
  return session.runProbe("tableAnnotation", async () => {
    const { body } = await fetchSource(session, structure, "active");
    return ["enhancement.category", "enhancementCategory"].find((spelling) => body.includes(spelling)) ?? "not at all";
  });
}

/** `stepLabel` is that of a change set that created two tables. */
export function probeTableBatch(session: Session, stepLabel: string): Promise<void> {
  return session.runProbe(
    "tableBatch",
    () =>
      !session.recorder.listExchanges("/activation", stepLabel)
        .some(({ response }) => isBatchRefusal(createFinding("E", response?.body ?? "", ""))),
  );
}

/** `stepLabel` is that of the creation of a valid access control. */
export function probeAccessControlCheck(session: Session, stepLabel: string): Promise<void> {
  return session.runProbe("accessControlCheck", async () => {
    const response = session.recorder.listExchanges("/checkruns", stepLabel)[0]?.response;
    assertResult(response, "No access control was checked");
    if (response.status >= 400) return "exception";
    const report = (await parseXml(response.body))?.find("checkReport");
    if (report?.getAttribute("status") !== "processed") return "not processed";
    return report.findAll("checkMessage").some((each) => each.getAttribute("type") === "E") ? "error" : "processed";
  });
}

/** `parent` contains a subpackage and another object. */
export function probePackageListing(chain: Chain, parent: SapObject): Promise<void> {
  return chain.session.runProbe("packageDescriptions", async () => {
    const nodes = (await listChildNodes(chain.session.adt, parent.name)).filter(({ description }) => description);
    assertResult(nodes.length > 0, "The listing has no descriptions");
    return nodes.every((node) => node.description === chain.getDescription(node));
  });
}
