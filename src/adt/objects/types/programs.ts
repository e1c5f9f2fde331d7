// Programs, includes, classes, interfaces and transformations.
import { parseBehaviorRoot } from "../../../abap/behavior-pool.ts";
import { normalizeClassLayout } from "../../../abap/class-layout.ts";
import { CLASS_INCLUDE_SUFFIXES, POOL_NAME_LENGTH } from "../../../abap/include-names.ts";
import { extractDefinition } from "../../../abap/class-definitions.ts";
import { listBlockIds } from "../../../abap/enhancement-blocks.ts";
import { Failure } from "../../../base/failure.ts";
import { createElement } from "../../../base/xml.ts";
import { extensionMessages } from "../../../messages/extensions.ts";
import { inferProgramType } from "../../../abap/program-type.ts";
import { attributeMessages } from "../../../messages/attributes.ts";
import {
  createDocumentationAttachment,
  createTextPoolAttachment,
  createTranslationAttachment,
  listScreens,
  listVariants,
} from "../attachments.ts";
import type { ObjectType, PartKind, SapObject } from "../type-definition.ts";
import { createComponentDefinitions } from "./read-only.ts";
import { createTextParts } from "./text-elements.ts";
import { classFiles, interfaceFiles, programFiles, transformationFiles } from "./files/programs.ts";

const NAMESPACE_ROOT = "http://www.sap.com";

/** SAP stores plug-ins apart from their host, where a copy of their code would run a second time. */
function assertNoPluginAdded(text: string, stored: string, { name }: SapObject): void {
  if (listBlockIds(text).length <= listBlockIds(stored).length) return;
  throw new Failure("input", `The new source of ${name} contains the ENHANCEMENT block of a plug-in`, {
    next: extensionMessages.editPluginItself,
  });
}

export const abapSourcePart: PartKind = {
  path: "source/main",
  language: "abap",
  isLintable: true,
  assertValidText: assertNoPluginAdded,
};
const createClassIncludePart = (name: string): PartKind => ({
  ...abapSourcePart,
  path: `includes/${name}`,
  optional: true,
});

const CLASS_INCLUDES: Record<string, string> = { ...CLASS_INCLUDE_SUFFIXES, localtypes: "CL" };

const poolIncludes: ObjectType["storedIncludes"] = {
  listPatterns: ({ name }) => [`${name.padEnd(POOL_NAME_LENGTH, "=")}*`],
  containsPart(include, _object, partName) {
    const suffix = include.slice(POOL_NAME_LENGTH);
    return partName === "main" ? !Object.values(CLASS_INCLUDES).includes(suffix) : suffix === CLASS_INCLUDES[partName];
  },
};

const isPoolKey = (key: string, name: string) => key.slice(0, POOL_NAME_LENGTH).trimEnd() === name;
const poolDescriptions = createTranslationAttachment("SEOCLASSTX", "CLSNAME", "LANGU");

const createClassSkeleton = (name: string) =>
  `CLASS ${name} DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
  PROTECTED SECTION.
  PRIVATE SECTION.
ENDCLASS.

CLASS ${name} IMPLEMENTATION.
ENDCLASS.`;

export const program: ObjectType = {
  id: "PROG/P",
  files: programFiles,
  aliases: ["PROG", "PROGRAM", "REPORT"],
  label: "program",
  collection: "programs/programs",
  evidence: { firstRelease: "7.40", read: "severalClients", write: "severalClients" },
  hostsPlugins: true,
  isProgram: true,
  expandsIncludes: true,
  transportSubtypes: { whole: ["REPS", "REPO"], partial: ["REPT", "CUAD", "DYNP"] },
  documentationClass: "RE",
  namePrefixes: ["SAPM"],
  parts: { main: abapSourcePart, ...createTextParts("programs") },
  definitions: createComponentDefinitions(),
  unrecoverableDataProbes: [
    listScreens,
    listVariants,
    createDocumentationAttachment(["RE"]),
    createTextPoolAttachment(),
  ],
  creation: {
    // Without this attribute, the new program calculates with packed numbers as if they had no decimals.
    attributes: { "xmlns:abapsource": `${NAMESPACE_ROOT}/adt/abapsource`, "abapsource:fixPointArithmetic": "true" },
    preservedAttributes: ["program:programType", "abapsource:fixPointArithmetic"],
    deriveAttributes(text): Record<string, string> {
      const programType = inferProgramType(text);
      return programType ? { "program:programType": programType } : {};
    },
    // Some systems create an executable program whatever the request says.
    findUnappliedSetting(text, document) {
      const programType = inferProgramType(text);
      if (!programType || document?.getAttribute("programType") === programType) return undefined;
      return { label: `program type ${programType}`, next: attributeMessages.setProgramType };
    },
    root: "program:abapProgram",
    namespace: `${NAMESPACE_ROOT}/adt/programs/programs`,
    maxNameLength: 30,
    maxDescriptionLength: 70,
  },
};

export const include: ObjectType = {
  id: "PROG/I",
  files: programFiles,
  aliases: ["INCL", "INCLUDE"],
  label: "include",
  collection: "programs/includes",
  evidence: { firstRelease: "7.40", read: "severalClients", write: "severalClients" },
  isProgram: true,
  expandsIncludes: true,
  needsMainProgram: true,
  namePrefixes: ["M"],
  isUserExit: (name) => /^[FLMR][A-Z]\d\d[A-Z][FIOT]Z[A-Z\d]$/.test(name),
  parts: { main: abapSourcePart },
  creation: {
    root: "include:abapInclude",
    namespace: `${NAMESPACE_ROOT}/adt/programs/includes`,
    maxNameLength: 30,
    maxDescriptionLength: 70,
  },
};

export const abapClass: ObjectType = {
  id: "CLAS/OC",
  files: classFiles,
  aliases: ["CLAS", "CLASS"],
  label: "class",
  collection: "oo/classes",
  evidence: { firstRelease: "7.40", read: "recorded", write: "severalClients" },
  hostsPlugins: true,
  transportSubtypes: { whole: ["CINC"], partial: ["CLSD", "CPUB", "CPRO", "CPRI", "METH"] },
  documentationClass: "CL",
  summary: { precedence: 1, summarizeSource: extractDefinition },
  storedIncludes: poolIncludes,
  parts: {
    main: { ...abapSourcePart, etagOmitsVersion: true, normalizeForComparison: normalizeClassLayout },
    definitions: createClassIncludePart("definitions"),
    implementations: createClassIncludePart("implementations"),
    macros: { ...createClassIncludePart("macros"), excludesTestClasses: true },
    testclasses: { ...createClassIncludePart("testclasses"), needsExplicitCreation: true },
    // Where classes from before 7.0 keep their local types.
    localtypes: { ...createClassIncludePart("localtypes"), excludesTestClasses: true },
    ...createTextParts("classes", ["symbols"]),
  },
  unrecoverableDataProbes: [
    createDocumentationAttachment(["CL", "CA", "CE", "CO", "CT"], isPoolKey),
    poolDescriptions,
    createTextPoolAttachment((name) => `${name.padEnd(POOL_NAME_LENGTH, "=")}CP`),
  ],
  creation: {
    root: "class:abapClass",
    namespace: `${NAMESPACE_ROOT}/adt/oo/classes`,
    maxNameLength: 30,
    maxDescriptionLength: 60,
    preservedAttributes: ["class:category"],
    attributes: { "class:final": "true", "class:visibility": "public", "class:category": "generalObjectType" },
    deriveAttributes: (text): Record<string, string> =>
      parseBehaviorRoot(text) ? { "class:category": "behaviorPool" } : {},
    parseProperties(document): Record<string, string> {
      const rootEntity = document.findChild("rootEntityRef")?.getAttribute("name");
      return rootEntity ? { rootEntity } : {};
    },
    referencesOtherObject: (text) => parseBehaviorRoot(text) !== undefined,
    // As Eclipse sends them. Some systems cannot read a class that was created without the first two.
    createContent: (_object, { text = "", properties }) => [
      createElement("class:include", {
        "adtcore:name": "CLAS/OC",
        "adtcore:type": "CLAS/OC",
        "class:includeType": "testclasses",
      }),
      createElement("class:superClassRef"),
      ...[parseBehaviorRoot(text) ?? properties?.rootEntity ?? []].flat()
        .map((name) => createElement("class:rootEntityRef", { "adtcore:name": name })),
    ],
    createSkeleton: ({ name }) => createClassSkeleton(name.toLowerCase()),
  },
};

export const abapInterface: ObjectType = {
  id: "INTF/OI",
  files: interfaceFiles,
  aliases: ["INTF", "INTERFACE"],
  label: "interface",
  collection: "oo/interfaces",
  evidence: { firstRelease: "7.40", read: "severalClients", write: "severalClients" },
  transportSubtypes: { whole: ["INTD"] },
  documentationClass: "IF",
  summary: { precedence: 1, summarizeSource: extractDefinition },
  storedIncludes: poolIncludes,
  parts: { main: { ...abapSourcePart, excludesTestClasses: true } },
  unrecoverableDataProbes: [createDocumentationAttachment(["IF", "IA", "IE", "IO", "IT"], isPoolKey), poolDescriptions],
  creation: {
    root: "intf:abapInterface",
    namespace: `${NAMESPACE_ROOT}/adt/oo/interfaces`,
    maxNameLength: 30,
    maxDescriptionLength: 60,
  },
};

const transformation: ObjectType = {
  id: "XSLT/VT",
  files: transformationFiles,
  aliases: ["XSLT", "TRANSFORMATION"],
  label: "transformation",
  collection: "xslt/transformations",
  evidence: { firstRelease: "7.50", read: "severalClients", write: "severalClients" },
  notInEveryRelease: true,
  // No source confirms that SAP checks an unsaved transformation. The activation does check it.
  parts: { main: { path: "source/main", language: "xml", mayIgnoreArtifact: true } },
  creation: {
    root: "trans:transformation",
    namespace: `${NAMESPACE_ROOT}/adt/transformation`,
    maxNameLength: 40,
    maxDescriptionLength: 60,
    preservedAttributes: ["trans:transformationType"],
    deriveAttributes: (text) => ({
      "trans:transformationType": /<\?sap\.transform\s+simple\b/.test(text) ? "SimpleTransformation" : "XSLTProgram",
    }),
  },
};

export const programTypes = [program, include, abapClass, abapInterface, transformation];
