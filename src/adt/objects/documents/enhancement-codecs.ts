// The definitions of BAdI implementations and enhancement spots.
import { formatFilter, parseFilter } from "../../../abap/badi-filter.ts";
import type { XmlElement } from "../../../base/xml.ts";
import type { BadiDefinition } from "../../enhancements/badi-definitions.ts";
import type { Codec } from "../type-definition.ts";
import { createFilterTree, ENHANCEMENT_NAMESPACES, formatFilterTree } from "./badi-filter-tree.ts";
import { createDocumentCodec } from "./codec.ts";
import { descriptionField } from "./data-types.ts";
import { booleanKind, createNameKind, createTextKind, type ValueKind } from "./values.ts";

/** Holds the condition as text while the generic codec works on the document. It is never sent. */
const FILTER_ATTRIBUTE = "filterCondition";

const filterKind: ValueKind = {
  initial: "",
  expected: "\"\" or a condition such as NAME = 'A' OR NAME CP 'B*', with =, <>, CP, NP, AND, OR and parentheses",
  parse: (stored) => stored,
  serialize(input) {
    if (typeof input !== "string") return undefined;
    const condition = parseFilter(input);
    return input.trim() ? condition && formatFilter(condition) : "";
  },
};

/** Calls `callback` while each implementation has `FILTER_ATTRIBUTE`, and replaces the trees whose text it changed. */
function runWithFilterTexts<T>(root: XmlElement, callback: () => T): T {
  for (const row of root.findAll("badiImplementation")) {
    row.attributes[FILTER_ATTRIBUTE] = formatFilterTree(row.findChild("filterTree"));
  }
  const result = callback();
  for (const row of root.findAll("badiImplementation")) {
    const text = row.getAttribute(FILTER_ATTRIBUTE);
    delete row.attributes[row.findAttributeName(FILTER_ATTRIBUTE) ?? ""];
    if (text === formatFilterTree(row.findChild("filterTree"))) continue;
    row.children = row.children.filter(({ local }) => local !== "filterTree");
    if (text) row.children.push(createFilterTree(parseFilter(text)!, row.getAttribute("name")));
  }
  return result;
}

/** The arguments are the names of the flags, which differ between the two formats. */
function createImplementationCodec(active: string, isDefault: string, example: string): Codec {
  const codec = createDocumentCodec({
    label: "BAdI implementation",
    prefix: "enho",
    namespace: ENHANCEMENT_NAMESPACES["xmlns:enho"],
    fields: [descriptionField, { selector: "contentCommon" }, {
      key: "implementations",
      selector: "contentSpecific/badiTechnology/badiImplementations/badiImplementation",
      rows: {
        identityKeys: ["name"],
        fields: [
          { key: "name", selector: "@name", kind: createNameKind() },
          { key: "text", selector: "@shortText", kind: createTextKind(255) },
          { selector: "enhancementSpot" },
          { key: "badi", selector: "badiDefinition@adtcore:name", kind: createNameKind() },
          { key: "implementingClass", selector: "implementingClass@adtcore:name", kind: createNameKind() },
          { key: "active", selector: `@${active}`, kind: booleanKind, initial: "true" },
          { key: "default", selector: `@${isDefault}`, kind: booleanKind },
          { key: "example", selector: `@${example}`, kind: booleanKind },
          { key: "filter", selector: `@${FILTER_ATTRIBUTE}`, kind: filterKind },
        ],
      },
    }],
  });
  return {
    validate: codec.validate,
    // A row omits its empty values, but an implementation that is switched off must say so.
    toText: (stored) =>
      runWithFilterTexts(stored, () => codec.toText(stored))
        .replace(/^( {4}\{(?!.*, "active": true).*)\}/gm, '$1, "active": false}'),
    merge: (stored, text, isFragmentEdit) =>
      runWithFilterTexts(stored, () => codec.merge(stored, text, isFragmentEdit)),
  };
}

export const badiImplementationCodec = createImplementationCodec("active", "default", "example");
export const olderBadiImplementationCodec = createImplementationCodec("isActive", "isDefault", "isExample");

export const formatBadi = ({ name, description, interface: interfaceName, isSingleUse, filters }: BadiDefinition) => ({
  name,
  description,
  interface: interfaceName,
  singleUse: isSingleUse,
  filters: Object.fromEntries([...filters].map(([name, filter]) => [name, filter.getAttribute("filterType")])),
});
