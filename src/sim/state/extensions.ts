// Append structures and behavior extensions. The creation request decides whether an object is one.
import { getEnhancementCategory, maskComments, parseTable } from "../abap/table-definition.ts";
import { isCustomerName } from "../check/finding.ts";
import { SapError } from "../sap-error.ts";
import { findElements, type XmlNode } from "../xml.ts";
import { type EditingState, savePart } from "./editing.ts";
import { getActiveRevision, type RepositoryObject } from "./objects.ts";

const TEMPLATE_KEYS: Record<string, string> = { STRU: "base_structure", BDEF: "base_bdef" };

/** SAP ignores a template that follows the package reference. */
function getTemplateBase(root: XmlNode, key: string | undefined): string | undefined {
  const packageIndex = root.children.findIndex(({ name }) => name === "adtcore:packageRef");
  const leading = { ...root, children: root.children.slice(0, packageIndex) };
  return findElements(leading, "adtcore:adtTemplate", "adtcore:adtProperty")
    .find(({ attributes }) => attributes["adtcore:key"] === key)?.text.toUpperCase();
}

/** Whether the active version of `base` allows extensions. One that was never active is judged at activation. */
function isExtensible(base: RepositoryObject): boolean {
  const text = getActiveRevision(base)?.text;
  if (text === undefined) return true;
  if (base.kind.code === "BDEF") return /\bextensible\b/i.test(maskComments(text));
  const definition = parseTable(text);
  return "annotations" in definition && getEnhancementCategory(definition.annotations) !== "#NOT_EXTENSIBLE";
}

/** Makes the new `object` an extension if the creation request `root` has a template for its kind. */
export function applyTemplate(system: EditingState, object: RepositoryObject, root: XmlNode, user: string): void {
  const baseName = getTemplateBase(root, TEMPLATE_KEYS[object.kind.code]);
  if (!baseName) return;
  const base = system.repository.findInNameScope(object.kind, baseName);
  if (base ? !isExtensible(base) : isCustomerName(baseName)) {
    const reason = base ? "is not extensible" : "does not exist";
    throw new SapError(400, "ExceptionResourceCreationFailure", `${baseName} ${reason}`);
  }
  object.attributes.base = baseName;
  if (object.kind.code !== "STRU") return;
  const skeleton = object.parts.get("main")!.inactive!.text;
  savePart(system, object, "main", skeleton.replace(/^define \w+/m, `extend type ${baseName} with`), user);
}

/** Whether saving `text` would turn a structure into an append, an append into a structure, or change its base. */
export function changesAppendBase(object: RepositoryObject, text: string): boolean {
  const definition = parseTable(text);
  return "fields" in definition && definition.base?.toUpperCase() !== object.attributes.base;
}
