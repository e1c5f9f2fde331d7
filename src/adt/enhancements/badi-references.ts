// Completes the document of a BAdI implementation with what only the BAdI definitions know.
import { Failure } from "../../base/failure.ts";
import { createElement, type XmlElement } from "../../base/xml.ts";
import { extensionMessages } from "../../messages/extensions.ts";
import type { AdtClient } from "../client.ts";
import { ENHANCEMENT_NAMESPACES } from "../objects/documents/badi-filter-tree.ts";
import { toSapObject } from "../objects/object.ts";
import { abapClass } from "../objects/types/programs.ts";
import type { ObjectReference } from "../search/search.ts";
import { findBadi, type LocatedBadi } from "./badi-definitions.ts";

export const createReferenceElement = (elementName: string, { uri, type, name }: ObjectReference): XmlElement =>
  createElement(elementName, { "adtcore:uri": uri, "adtcore:type": type, "adtcore:name": name });

export const createEnhancementInputError = (message: string, details = {}) =>
  new Failure("input", message, { next: extensionMessages.findEnhancements, details });

/** The reference to the spot that a document implements. */
export function findSpotReference(root: XmlElement): XmlElement | undefined {
  const usage = root.findAll("referencedObject").find((each) => each.getAttribute("element_usage") === "EXTO");
  return [usage?.findChild("objectReference"), ...root.findAll("enhancementSpot")].find((each) =>
    each?.getAttribute("name")
  );
}

async function requireImplementableBadi(adt: AdtClient, name: string): Promise<LocatedBadi> {
  const badi = await findBadi(adt, name);
  if (!badi) {
    throw createEnhancementInputError(
      `No enhancement spot defines a BAdI ${name}. A classic BAdI needs transaction SE19`,
    );
  }
  if (badi.isInternal) throw createEnhancementInputError(`The BAdI ${name} is for SAP's internal use`);
  return badi;
}

function completeFilterProperty(property: XmlElement, { name, filters }: LocatedBadi): void {
  const filterName = property.getAttribute("filterName");
  const filter = filters.get(filterName);
  if (!filter) {
    throw createEnhancementInputError(`The BAdI ${name} has no filter ${filterName}`, { filters: [...filters.keys()] });
  }
  property.setAttribute("enho:filterType", filter.getAttribute("filterType"));
  property.children = filter.getChildren("filterCheck").map(({ attributes, children }) =>
    createElement("enho:filterCheck", attributes, children)
  );
}

/** A new or changed reference has no URI, and a new filter property has no type. */
const isIncomplete = (row: XmlElement) =>
  ["badiDefinition", "implementingClass"].some((local) => !row.findChild(local)?.getAttribute("uri")) ||
  row.findAll("filterProperty").some((property) => !property.getAttribute("filterType"));

/** Mutates the implementations that are new or changed. Throws if one does not fit its BAdI. */
export async function completeImplementations(adt: AdtClient, root: XmlElement): Promise<void> {
  for (const row of root.findAll("badiImplementation").filter(isIncomplete)) {
    const [badiName, className] = ["badiDefinition", "implementingClass"].map((local) =>
      row.findChild(local)?.getAttribute("name")
    );
    if (!badiName || !className) {
      throw createEnhancementInputError(
        `The implementation ${row.getAttribute("name")} needs badi and implementingClass`,
      );
    }
    const badi = await requireImplementableBadi(adt, badiName);
    const spotName = findSpotReference(root)?.getAttribute("name") ?? badi.spot.name;
    if (spotName !== badi.spot.name) {
      throw createEnhancementInputError(
        `The BAdI ${badiName} is in spot ${badi.spot.name}, but this object implements ${spotName}`,
      );
    }
    const references = [
      createReferenceElement("enho:enhancementSpot", badi.spot),
      createReferenceElement("enho:badiDefinition", badi.reference),
      createReferenceElement("enho:implementingClass", { ...toSapObject(abapClass, className), type: abapClass.id }),
    ];
    Object.assign(row.attributes, ENHANCEMENT_NAMESPACES);
    row.children = [
      ...references,
      ...row.children.filter((child) => references.every((each) => each.local !== child.local)),
    ];
    for (const property of row.findAll("filterProperty")) completeFilterProperty(property, badi);
  }
}
