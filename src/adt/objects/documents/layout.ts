// Maps a definition's values to locations in SAP's XML document, and writes them without changing other content.
import { createElement, type XmlElement } from "../../../base/xml.ts";
import { CORE_NAMESPACE } from "../../client.ts";
import type { ValueKind } from "./values.ts";

export interface Field {
  /**
   * A path relative to the document or row, with an optional attribute: `content/valueTableRef@adtcore:name`.
   * With `*` after the path, its last element repeats, and the value is a comma-separated list.
   */
  selector: string;
  /** The key in the JSON definition. A field without a key only fixes the element order. */
  key?: string;
  kind?: ValueKind;
  /** In SAP's format. Defaults to `kind.initial`. */
  initial?: string;
  /** Makes the last element of `selector` repeat. */
  rows?: RowSchema;
}

export interface RowSchema {
  fields: Field[];
  /** The keys that together identify a row. The first is used to look up the stored row. */
  identityKeys: string[];
  /** The selector of the row's sequence number. */
  positionSelector?: string;
  /** The name of the element that marks a row as deleted. */
  deletionMarker?: string;
  /** An input list always replaces the stored list, and is never merged into it. */
  isReplaceOnly?: true;
  minCount?: number;
  maxCount?: number;
  /** Each row needs a value for these keys. */
  requiredKeys?: string[];
}

export interface XmlNamespace {
  prefix: string;
  namespace: string;
}

export function parseSelector(selector: string): { path: string[]; attribute?: string; isList: boolean } {
  const [elements = "", attribute] = selector.split("@");
  return { path: elements.split(/[/*]/).filter(Boolean), attribute, isList: elements.endsWith("*") };
}

const getLocalName = (name: string) => name.replace(/.*:/, "");

export function getRows(root: XmlElement, selector: string): XmlElement[] {
  const { path } = parseSelector(selector);
  return root.findChild(...path.slice(0, -1))?.getChildren(path.at(-1)!) ?? [];
}

export function readValue(parent: XmlElement, selector: string): string {
  const { path, attribute, isList } = parseSelector(selector);
  const targets = isList ? getRows(parent, selector) : [parent.findChild(...path)];
  return targets.map((target) => attribute ? target?.getAttribute(getLocalName(attribute)) : target?.text).join(", ");
}

export class Layout {
  constructor(readonly xmlNamespace: XmlNamespace, readonly fields: Field[]) {}

  /** The element declares its own prefix, since the stored document may use another. */
  createNode(local: string, attributes: Record<string, string> = {}): XmlElement {
    const { prefix, namespace } = this.xmlNamespace;
    return createElement(`${prefix}:${local}`, { [`xmlns:${prefix}`]: namespace, ...attributes });
  }

  /** Every element in SAP's order, with its initial value. */
  createTemplate(local = "blank"): XmlElement {
    const root = this.createNode(local);
    for (const { selector, rows, kind, initial = kind?.initial } of this.fields) {
      const { path, attribute, isList } = parseSelector(selector);
      let target = root;
      for (const step of rows || isList ? path.slice(0, -1) : path) {
        if (!target.findChild(step)) target.children.push(createElement(`${this.xmlNamespace.prefix}:${step}`));
        target = target.findChild(step)!;
      }
      if (initial) this.#setValue(target, attribute, initial);
    }
    return root;
  }

  /** Returns the element at `path`. A missing element is inserted in schema order, with its initial content. */
  ensureElement(parent: XmlElement, path: string[]): XmlElement {
    if (parent.findChild(...path)) return parent.findChild(...path)!;
    let [target, template] = [parent, this.createTemplate()];
    for (const step of path) {
      const order = template.children.map(({ local }) => local);
      template = template.findChild(step)!;
      if (!target.findChild(step)) {
        const successorIndex = target.children.findIndex(({ local }) => order.indexOf(local) > order.indexOf(step));
        Object.assign(template.attributes, this.createNode(step).attributes);
        target.children.splice(successorIndex < 0 ? target.children.length : successorIndex, 0, template);
      }
      target = target.findChild(step)!;
    }
    return target;
  }

  writeValue(parent: XmlElement, selector: string, value: string): void {
    const { path, attribute, isList } = parseSelector(selector);
    if (!isList) return this.#setValue(this.ensureElement(parent, path), attribute, value);
    this.ensureElement(parent, path.slice(0, -1)).children = value.split(", ").filter(Boolean).map((item) => {
      const element = this.createNode(path.at(-1)!);
      this.#setValue(element, attribute, item);
      return element;
    });
  }

  #setValue(target: XmlElement, attribute: string | undefined, value: string): void {
    if (!attribute) {
      target.text = value;
      return;
    }
    const isCore = attribute.startsWith("adtcore:");
    const { prefix, namespace } = isCore ? { prefix: "adtcore", namespace: CORE_NAMESPACE } : this.xmlNamespace;
    const existingName = target.findAttributeName(getLocalName(attribute));
    if (!existingName) target.attributes[`xmlns:${prefix}`] ??= namespace;
    target.attributes[existingName ?? `${prefix}:${getLocalName(attribute)}`] = value;
    // A reference's other attributes would still describe its previous target.
    if (attribute !== "adtcore:name") return;
    for (const staleName of ["uri", "description"]) delete target.attributes[target.findAttributeName(staleName) ?? ""];
  }
}
