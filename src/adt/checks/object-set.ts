import { createElement, type XmlElement } from "../../base/xml.ts";
import { CORE_NAMESPACE } from "../client.ts";

/** The scope of a test or check run. The services differ in `elementName`, the name of the outer element. */
export function buildObjectSets(elementName: string, objects: { uri: string }[]): XmlElement {
  const references = objects.map(({ uri }) => createElement("adtcore:objectReference", { "adtcore:uri": uri }));
  return createElement(elementName, { "xmlns:adtcore": CORE_NAMESPACE }, [
    createElement("objectSet", { kind: "inclusive" }, [createElement("adtcore:objectReferences", {}, references)]),
  ]);
}
