// The repeating elements of a document.
import type { XmlElement } from "../../../base/xml.ts";
import { type Field, type Layout, parseSelector, readValue, type RowSchema } from "./layout.ts";

export const getLookupField = ({ fields, identityKeys }: RowSchema): Field =>
  fields.find(({ key }) => key === identityKeys[0])!;

/** Replaces the rows with `elements`, at the same index. */
export function setRows(layout: Layout, root: XmlElement, selector: string, elements: XmlElement[]): void {
  const { path } = parseSelector(selector);
  const local = path.pop();
  const container = layout.ensureElement(root, path);
  const firstRowIndex = container.children.findIndex((child) => child.local === local);
  const others = container.children.filter((child) => child.local !== local);
  container.children = others.toSpliced(firstRowIndex < 0 ? others.length : firstRowIndex, 0, ...elements);
}

/** In some lists, SAP keeps an omitted row unless a marker element deletes it. */
export function createDeletionMarkers(
  layout: Layout,
  rows: RowSchema,
  before: XmlElement[],
  after: XmlElement[],
): XmlElement[] {
  const { deletionMarker } = rows;
  if (!deletionMarker) return [];
  const { selector } = getLookupField(rows);
  const keptKeys = new Set(after.map((row) => readValue(row, selector)));
  return before.map((row) => readValue(row, selector)).filter((key) => !keptKeys.has(key)).map((key) => {
    const marker = layout.createNode(deletionMarker);
    layout.writeValue(marker, selector, key);
    return marker;
  });
}
