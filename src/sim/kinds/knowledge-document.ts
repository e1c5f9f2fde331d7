// Knowledge transfer documents. SAP generates one element for each documentable node of the documented object.
import { createInvalidDataError } from "../sap-error.ts";
import { getLatestRevision } from "../state/objects.ts";
import { parseObjectUri } from "../state/uris.ts";
import {
  createMissingElementError,
  declareNamespaces,
  findElement,
  findElements,
  getElementText,
  parseXml,
  renderTextElements,
  renderXml,
  serializeNode,
} from "../xml.ts";
import type { KindBehavior } from "./behavior.ts";

function renderElement(id: string, parent: string): string {
  return renderXml(
    "sktd:element",
    { "sktd:canHaveDocumentation": true },
    renderTextElements({ "sktd:id": id, "sktd:text": "", "sktd:parent": parent }),
    renderXml("sktd:shortText", { "sktd:text": "", "sktd:obligation": parent ? "optional" : "forbidden" }),
  );
}

export const knowledgeDocumentBehavior: KindBehavior = {
  createContent(system, _object, root) {
    const reference = findElement(root, "sktd:refObject");
    if (!reference) throw createMissingElementError("sktd:refObject");
    const { "adtcore:uri": uri = "", "adtcore:type": type, "adtcore:description": description } = reference.attributes;
    const documented = parseObjectUri(system, uri)?.object;
    if (!documented || documented.kind.type !== type || description === "") {
      throw createInvalidDataError("The reference to the documented object is not valid");
    }
    const source = documented.kind.code === "BDEF" && getLatestRevision(documented)?.text || "";
    const operations = [...source.matchAll(/\b(create|update|delete)\s*;/gi)].map(([, operation]) =>
      renderElement(`${uri}/source/main#type=BDEF/BSO;name=${documented.name}.${operation}`, documented.name)
    );
    const elements = [renderElement(documented.name, ""), operations];
    return renderXml("sktd:docu", declareNamespaces("sktd", "adtcore"), serializeNode(reference), elements);
  },
  acceptContent(_system, _object, body) {
    const texts = findElements(parseXml(body), "sktd:element").map((element) => getElementText(element, "sktd:text"));
    if (texts.every((text) => /^[A-Za-z\d+/]*={0,2}$/.test(text))) return body;
    throw createInvalidDataError("The text of an element is not valid base64");
  },
};
