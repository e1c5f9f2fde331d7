// Job catalog entries and job templates. Each needs its reference in the create request.
import { createErrorFinding } from "../check/finding.ts";
import { SapError } from "../sap-error.ts";
import { getJsonSource } from "../state/json-source.ts";
import { getActiveRevision, getLatestRevision } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { findElement } from "../xml.ts";
import type { KindBehavior } from "./behavior.ts";

const PROPERTIES_MEDIA_TYPE = "application/vnd.sap.adt.objecttype.new.content.additional.v1+json";

function createJobBehavior(key: "className" | "catalogName", code: string, label: string): KindBehavior {
  const isActive = ({ repository }: System, name: string) => {
    const referenced = repository.get(code, name);
    return referenced !== undefined && getActiveRevision(referenced) !== undefined;
  };
  return {
    createContent(system, _object, root) {
      const content = findElement(root, "blue:additionalCreationProperties", "adtcore:content");
      const name = content?.attributes["adtcore:type"] === PROPERTIES_MEDIA_TYPE && JSON.parse(content.text)[key];
      if (!name) throw new SapError(500, "ExceptionInternalServerError", "Dereferencing of the NULL reference");
      if (!isActive(system, name)) throw new SapError(400, "ExceptionInvalidData", `${label} ${name} is invalid`);
      return JSON.stringify({ generalInformation: { [key]: name } });
    },
    check({ system, object, view }) {
      // Until the saved source has been read once, the activation does not see its reference.
      const isUnread = code === "CLAS" && object.attributes.sourceUnread;
      const name = !isUnread && getJsonSource(view(object)).generalInformation?.[key] || "";
      return isActive(system, name) ? [] : [createErrorFinding(object, `${label} ${name} is invalid`)];
    },
  };
}

export const jobTemplateBehavior = createJobBehavior("catalogName", "SAJC", "Job catalog entry");

export const jobCatalogBehavior: KindBehavior = {
  ...createJobBehavior("className", "CLAS", "Report or class"),
  assertDeletable({ repository, release }, { name }) {
    const template = repository.getAll("SAJT").find((each) =>
      getJsonSource(getLatestRevision(each)).generalInformation?.catalogName === name
    );
    if (!template || release.basis < 816) return;
    throw new SapError(400, "ExceptionResourceDeletionFailure", `${name} is used by job template ${template.name}`);
  },
};
