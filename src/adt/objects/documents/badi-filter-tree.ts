// Converts between the `filterTree` of a BAdI implementation and its condition.
import { type FilterCondition, formatFilter, listFilterNames } from "../../../abap/badi-filter.ts";
import { createElement, type XmlElement } from "../../../base/xml.ts";

export const ENHANCEMENT_NAMESPACES = {
  "xmlns:enho": "http://www.sap.com/adt/enhancements/enho",
  "xmlns:enhcore": "http://www.sap.com/abapsource/enhancementscore",
  "xmlns:adtcore": "http://www.sap.com/adt/core",
  "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
};

const MIRRORED_COMPARATORS: Record<string, string> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

/** The older format names the kind of a token by its element, and the newer one by `xsi:type`. */
function parseToken(token: XmlElement): FilterCondition {
  const kind = (token.getAttribute("type").replace(/.*:/, "") || token.local).toUpperCase();
  if (kind === "AND" || kind === "OR") return { operator: kind, operands: token.children.map(parseToken) };
  // A range has two bounds. Its left comparator stands between the value and the name.
  const operands = ["", "1", "2", "Left", "Right"].flatMap((suffix) => {
    const stored = token.getAttribute(`comparator${suffix}`);
    const comparator = suffix === "Left" ? MIRRORED_COMPARATORS[stored] ?? stored : stored;
    const value = token.getAttribute(`value${suffix}`);
    return comparator ? [{ name: token.getAttribute("filterName"), comparator, value }] : [];
  });
  return { operator: "AND", operands };
}

/** "" for an implementation without a filter. */
export function formatFilterTree(tree: XmlElement | undefined): string {
  const tokens = tree?.children.filter(({ local }) => local !== "filterProperty") ?? [];
  return formatFilter({ operator: "AND", operands: tokens.map(parseToken) });
}

function createToken(condition: FilterCondition, implementation: string): XmlElement {
  if ("operator" in condition) {
    const tokens = condition.operands.map((operand) => createToken(operand, implementation));
    return createElement(
      "enho:filterToken",
      { "xsi:type": condition.operator === "OR" ? "enho:Or" : "enho:And" },
      tokens,
    );
  }
  return createElement("enho:filterToken", {
    "xsi:type": "enho:Filter",
    "enho:filterName": condition.name,
    "enho:comparator": condition.comparator,
    "enho:value": condition.value,
    "enho:filterProperty": `#//badi/contentSpecific///${implementation}/filterTree/filterProperty.${condition.name}`,
  });
}

/** Its `filterProperty` elements lack the type and check, which come from the BAdI definition. */
export function createFilterTree(condition: FilterCondition, implementation: string): XmlElement {
  return createElement("enho:filterTree", ENHANCEMENT_NAMESPACES, [
    createToken(condition, implementation),
    ...listFilterNames(condition).map((name) => createElement("enho:filterProperty", { "enho:filterName": name })),
  ]);
}
