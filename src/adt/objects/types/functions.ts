// Function groups, and their modules and includes.
import { extractFunctionStatement } from "../../../abap/dependencies.ts";
import { findUpdateModuleHeading, toAdtFunctionSource } from "../../../abap/function-module.ts";
import { getGroupIncludeName, getGroupProgramName } from "../../../abap/include-names.ts";
import { normalizeSource } from "../../../abap/text.ts";
import { functionMessages } from "../../../messages/functions.ts";
import {
  createDocumentationAttachment,
  createTextPoolAttachment,
  createTranslationAttachment,
  listScreens,
} from "../attachments.ts";
import { getProcessingType, isUpdateModule, NORMAL, setProcessingType } from "../processing-types.ts";
import type { Codec, ObjectType, SapObject } from "../type-definition.ts";
import { abapSourcePart } from "./programs.ts";
import { createComponentDefinitions } from "./read-only.ts";
import { createTextParts } from "./text-elements.ts";
import { functionGroupFiles } from "./files/functions.ts";

const FUNCTIONS_NAMESPACE = "http://www.sap.com/adt/functions";

const processingTypeCodec: Codec = {
  toText: getProcessingType,
  // Only this server writes it, with a value of its own or one that SAP has sent.
  validate() {},
  merge: setProcessingType,
};

function listGroupIncludes(object: SapObject): string[] {
  const { name } = object.group ?? object;
  return [getGroupProgramName(name), getGroupIncludeName(name, "*")];
}

export const functionGroup: ObjectType = {
  id: "FUGR/F",
  files: functionGroupFiles,
  aliases: ["FUGR"],
  label: "function group",
  collection: "functions/groups",
  evidence: { firstRelease: "7.40", read: "recorded", write: "severalClients" },
  transportSubtypes: { partial: ["FUGT"] },
  storedIncludes: {
    listPatterns: listGroupIncludes,
    containsPart: (include, { name }) => include === getGroupProgramName(name),
  },
  hasMembers: true,
  hostsPlugins: true,
  expandsIncludes: true,
  unrecoverableDataProbes: [listScreens, createTextPoolAttachment(getGroupProgramName)],
  parts: { main: abapSourcePart, ...createTextParts("functiongroups") },
  definitions: createComponentDefinitions(getGroupProgramName),
  creation: {
    root: "group:abapFunctionGroup",
    namespace: `${FUNCTIONS_NAMESPACE}/groups`,
    maxNameLength: 26,
    maxDescriptionLength: 40,
  },
};

export const functionModule: ObjectType = {
  id: "FUGR/FF",
  aliases: ["FUNC", "FUNCTION"],
  label: "function module",
  collection: "fmodules",
  evidence: { firstRelease: "7.40", read: "recorded", write: "severalClients" },
  summary: { precedence: 1, summarizeSource: extractFunctionStatement },
  storedIncludes: {
    listPatterns: listGroupIncludes,
    // The module's include number is unknown here, so the includes of all modules in its group match.
    containsPart: (include, { group }) => /^[UV$]\w\w$/.test(include.slice(group!.name.length + 1)),
  },
  inGroup: true,
  expandsIncludes: true,
  // Conversion routines, field exits, and the modules of a lock object or a maintenance dialog.
  namePrefixes: [
    "CONVERSION_EXIT_",
    "FIELD_EXIT_",
    "ENQUEUE_E",
    "DEQUEUE_E",
    "TABLEFRAME_",
    "TABLEPROC_",
    "VIEWFRAME_",
    "VIEWPROC_",
  ],
  parts: {
    main: {
      ...abapSourcePart,
      excludesTestClasses: true,
      regenerated: true,
      convertBeforeSave: (text, stored, { name }) => toAdtFunctionSource(text, { name, stored }),
    },
    // SAP ignores the RFC flag in a creation. It accepts it only in the module's own document.
    processingType: { path: "", codec: processingTypeCodec, isEmpty: (text) => text === NORMAL },
  },
  unrecoverableDataProbes: [
    createDocumentationAttachment(["FU"]),
    createTranslationAttachment("TFTIT", "FUNCNAME", "SPRAS"),
  ],
  creation: {
    root: "fmodule:abapFunctionModule",
    namespace: `${FUNCTIONS_NAMESPACE}/fmodules`,
    maxNameLength: 30,
    maxDescriptionLength: 74,
    // The interface comment block does not specify the kind of update module.
    findUnappliedSetting(text, document) {
      if (document && isUpdateModule(document)) return undefined;
      const label = findUpdateModuleHeading(normalizeSource(text));
      return label ? { label, next: functionMessages.setProcessingType } : undefined;
    },
  },
};

export const groupInclude: ObjectType = {
  id: "FUGR/I",
  aliases: ["INCL", "INCLUDE"],
  label: "function group include",
  collection: "includes",
  evidence: { firstRelease: "7.40", read: "severalClients", write: "severalClients" },
  isProgram: true,
  storedIncludes: { listPatterns: listGroupIncludes, containsPart: (include, { name }) => include === name },
  inGroup: true,
  expandsIncludes: true,
  namePrefixes: ["L"],
  parts: { main: abapSourcePart },
  creation: {
    root: "finclude:abapFunctionGroupInclude",
    namespace: `${FUNCTIONS_NAMESPACE}/fincludes`,
    maxNameLength: 30,
    maxDescriptionLength: 70,
    getRequiredPrefix: ({ group }) => getGroupIncludeName(group!.name, ""),
  },
};

export const functionTypes = [functionGroup, functionModule, groupInclude];
