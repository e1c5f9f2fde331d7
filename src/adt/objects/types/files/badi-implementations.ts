// The file of a BAdI implementation.
import { SPOT_TYPE_IDS } from "../spot-ids.ts";
import { rejectVariant } from "./asxml.ts";
import { createDefinitionContent } from "./definitions.ts";
import { type Definition, type FieldMap, flag, formatFields, parseFields } from "./fields.ts";
import type { FileMapping } from "./mapping.ts";

const TOOL = "BADI_IMPL";
const IMPLEMENTATION_FIELDS: FieldMap = {
  BADI_NAME: "badi",
  IMPL_NAME: "name",
  IMPL_CLASS: "implementingClass",
  ACTIVE: ["active", flag],
  IMPL_SHORTTEXT: "text",
};

// Without its filter or its `default` flag, an implementation would run in other cases, so it is not carried at all.
export const badiImplementationFiles: FileMapping = {
  listPrerequisites: ({ properties }) => [{ directoryType: "ENHS", name: properties!.name! }],
  serialize({ texts, properties }) {
    const { description, implementations } = JSON.parse(texts.main!);
    const rows = implementations.map((implementation: Definition) => {
      const unmappedKey = ["filter", "default", "example"].find((key) => implementation[key]);
      if (unmappedKey) rejectVariant(`BAdI implementation with ${unmappedKey}`);
      return { SPOT_NAME: properties?.name, ...formatFields(IMPLEMENTATION_FIELDS, implementation) };
    });
    return { TOOL, SHORTTEXT: description, SPOT_NAME: properties?.name, IMPL: { ENH_BADI_IMPL_DATA: rows } };
  },
  parse({ name, values }) {
    if (values.getText("TOOL") !== TOOL) rejectVariant(`enhancement tool ${values.getText("TOOL")}`);
    // These repeat the short texts.
    values.ignoreElements("SOTR SOTR_USE");
    const implementations = values.getRows("IMPL").map((row) => {
      row.ignoreElements("SPOT_NAME IMPL_SHORTTEXT_ID");
      const implementation = parseFields(IMPLEMENTATION_FIELDS, row);
      const unmappedTag = row.listUnread().find((tag) => /FILTER|DEFAULT|EXAMPLE/.test(tag));
      return unmappedTag ? rejectVariant(`BAdI implementation with ${unmappedTag}`) : implementation;
    });
    return {
      ...createDefinitionContent("ENHO", name, { description: values.getText("SHORTTEXT"), implementations }),
      properties: { name: values.getText("SPOT_NAME"), type: SPOT_TYPE_IDS[0] },
    };
  },
};
