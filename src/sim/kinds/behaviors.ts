import { checkBadiImplementation } from "../check/enhancements.ts";
import { createErrorFinding, isMissing } from "../check/finding.ts";
import { createInvalidDataError, SapError } from "../sap-error.ts";
import { normalizeDocument } from "../state/documents.ts";
import { getJsonSource } from "../state/json-source.ts";
import type { Kind } from "../state/kinds.ts";
import { findElements, getElementText, parseXml, type XmlNode } from "../xml.ts";
import { jobCatalogBehavior, jobTemplateBehavior } from "./application-job.ts";
import type { KindBehavior } from "./behavior.ts";
import { knowledgeDocumentBehavior } from "./knowledge-document.ts";
import { lockObjectBehavior } from "./lock-object.ts";
import { tableBehavior, tableIndexBehavior } from "./table-index.ts";

const MAX_AUTHORIZATION_FIELDS = 10;

function acceptAuthorizationObject(name: string, root: XmlNode): string {
  const fieldCount = findElements(root, "suso:content", "suso:authFields", "suso:authField").length;
  if (!getElementText(root, "suso:content", "suso:objectClassName")) throw createInvalidDataError("Enter a class");
  if (fieldCount > MAX_AUTHORIZATION_FIELDS) throw createInvalidDataError(`${name} has too many fields`);
  return normalizeDocument(root, name, root.attributes["adtcore:description"] ?? "");
}

const createHeaderCheck = (keywords: string): KindBehavior => ({
  check({ object, view }) {
    const name = new RegExp(`\\bdefine\\s+${keywords}\\s+([\\w/]+)`, "i").exec(view(object)?.text ?? "")?.[1];
    const text = `"define ${keywords} ${object.name}" expected`;
    return name?.toUpperCase() === object.name ? [] : [createErrorFinding(object, text)];
  },
});

/** By the code of the kind. */
const behaviors: Record<string, KindBehavior> = {
  TABL: tableBehavior,
  INDX: tableIndexBehavior,
  ENQU: lockObjectBehavior,
  ENHB: { check: checkBadiImplementation },
  SAJC: jobCatalogBehavior,
  SAJT: jobTemplateBehavior,
  SKTD: knowledgeDocumentBehavior,
  DRTY: createHeaderCheck("type"),
  DSFD: createHeaderCheck("scalar function"),
  DTSC: createHeaderCheck("static cache"),
  SUSO: {
    createContent: (_system, { name }, root) => acceptAuthorizationObject(name, root),
    acceptContent: (_system, { name }, body) => acceptAuthorizationObject(name, parseXml(body)),
  },
  TYPE: {
    createContent(_system, { name }) {
      if (name.includes("_")) throw new SapError(403, "ExceptionResourceNoAccess", `The name ${name} is not allowed`);
      return `TYPE-POOL ${name.toLowerCase()}.`;
    },
  },
  NROB: {
    check(check) {
      const domain = getJsonSource(check.view(check.object)).interval?.numberLengthDomain ?? "";
      return isMissing(check, domain, "DOMA")
        ? [createErrorFinding(check.object, `Domain ${domain} is not active`)]
        : [];
    },
  },
  EVTB: {
    check: (check) =>
      (getJsonSource(check.view(check.object)).events ?? [])
        .filter(({ entityName = "" }) => isMissing(check, entityName, "DDLS"))
        .map(({ entityName }) => createErrorFinding(check.object, `Entity ${entityName} is not active`)),
  },
};

export const getKindBehavior = ({ code }: Kind): KindBehavior => behaviors[code] ?? {};
