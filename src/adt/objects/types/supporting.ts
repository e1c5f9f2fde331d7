// Lock objects, type groups, authorization objects and knowledge transfer documents.
import { createDocumentationAttachment, createTranslationAttachment } from "../attachments.ts";
import { authorizationObjectCodec } from "../documents/authorization-object.ts";
import { createDocumentedObjectReference, knowledgeDocumentCodec } from "../documents/knowledge-document.ts";
import { lockObjectCodec } from "../documents/lock-object.ts";
import type { Codec, ObjectType } from "../type-definition.ts";
import { createCreationRules } from "./cds.ts";
import { authorizationObjectFiles } from "./files/authorization-objects.ts";
import { lockObjectFiles } from "./files/lock-objects.ts";

const createDocumentParts = (codec: Codec, mediaType: string): ObjectType["parts"] => ({
  main: { path: "", codec, mediaType: `application/vnd.sap.adt.${mediaType}`, verifiesValues: true },
});

const lockObject: ObjectType = {
  id: "ENQU/DL",
  files: lockObjectFiles,
  aliases: ["ENQU"],
  label: "lock object",
  collection: "ddic/lockobjects/sources",
  evidence: { firstRelease: "7.54", read: "recorded", write: "severalClients" },
  namePrefixes: ["E"],
  transportSubtypes: { whole: ["ENQD"] },
  notInEveryRelease: true,
  parts: createDocumentParts(lockObjectCodec, "lockobjects.v1+xml"),
  creation: {
    ...createCreationRules("enqu:lockobject", "adt/ddic/enqu", 16),
    usesDiscoveredMediaType: true,
    phase: 1,
    findNameError: (name) => /^(\/\w+\/)?E/.test(name) ? undefined : "its name must start with E, as in EZORDER",
    createContent: (_object, { text = "{}" }) => lockObjectCodec.createContent(text),
  },
};

const getTypePoolName = (name: string) => `%_C${name}`;

const typeGroup: ObjectType = {
  id: "TYPE/DG",
  aliases: ["TYPE", "TYPEGROUP"],
  label: "type group",
  collection: "ddic/typegroups",
  evidence: { firstRelease: "7.50", read: "oneClient", write: "oneClient", note: "BTP cannot create one." },
  notInEveryRelease: true,
  storedIncludes: {
    listPatterns: ({ name }) => [getTypePoolName(name)],
    containsPart: (include, { name }) => include === getTypePoolName(name),
  },
  parts: { main: { path: "source/main", language: "abap", excludesTestClasses: true, mayIgnoreArtifact: true } },
  creation: {
    ...createCreationRules("atypgr:abapTypeGroup", "adt/ddic/typegroups", 5),
    usesDiscoveredMediaType: true,
    findNameError: (name) => name.includes("_") ? "its name must not contain an underscore" : undefined,
  },
};

const authorizationObject: ObjectType = {
  id: "SUSO/B",
  files: authorizationObjectFiles,
  aliases: ["SUSO"],
  label: "authorization object",
  collection: "aps/iam/suso",
  evidence: {
    firstRelease: "7.58",
    read: "recorded",
    write: "severalClients",
    note: "Changing one is known from one client.",
  },
  notInEveryRelease: true,
  alwaysActive: true,
  parts: createDocumentParts(authorizationObjectCodec, "blues.v1+xml"),
  unrecoverableDataProbes: [
    createDocumentationAttachment(["UO"]),
    createTranslationAttachment("TOBJT", "OBJECT", "LANGU"),
  ],
  creation: {
    ...createCreationRules("suso:suso", "iam/suso", 10),
    usesDiscoveredMediaType: true,
    createContent: (_object, { text = "{}" }) => authorizationObjectCodec.createContent(text),
  },
};

const knowledgeDocument: ObjectType = {
  id: "SKTD/TYP",
  aliases: ["SKTD"],
  label: "knowledge transfer document",
  collection: "documentation/ktd/documents",
  evidence: { firstRelease: "7.55", read: "recorded", write: "oneClient", note: "Short texts are kept, not changed." },
  notInEveryRelease: true,
  parts: createDocumentParts(knowledgeDocumentCodec, "sktdv2+xml"),
  creation: {
    ...createCreationRules("sktd:docu", "wbobj/texts/sktd", 40),
    usesDiscoveredMediaType: true,
    phase: 3,
    createContent: createDocumentedObjectReference,
  },
};

export const supportingTypes = [lockObject, typeGroup, authorizationObject, knowledgeDocument];
