// Source plug-ins, BAdI implementations and enhancement spots.
import { countBlockEnds, insertIntoBlock, listBlockIds } from "../../../abap/enhancement-blocks.ts";
import { copyWithDetails, Failure } from "../../../base/failure.ts";
import { createElement, type XmlElement } from "../../../base/xml.ts";
import { extensionMessages } from "../../../messages/extensions.ts";
import type { AdtClient } from "../../client.ts";
import { createMissingServiceHandler } from "../../discovery.ts";
import { getSapErrorInfo } from "../../errors.ts";
import { getSpotName, readSpotBadis } from "../../enhancements/badi-definitions.ts";
import {
  completeImplementations,
  createReferenceElement,
  findSpotReference,
} from "../../enhancements/badi-references.ts";
import { ENHANCEMENT_NAMESPACES } from "../documents/badi-filter-tree.ts";
import { badiImplementationCodec, formatBadi, olderBadiImplementationCodec } from "../documents/enhancement-codecs.ts";
import type { CreateParameters, ObjectType, SapObject } from "../type-definition.ts";
import { badiImplementationFiles } from "./files/badi-implementations.ts";
import { BADI_DEFINITION_TYPE_ID, SPOT_TYPE_IDS } from "./spot-ids.ts";

const commonFields = { notInEveryRelease: true, subtypeNeedsSearch: true } as const;
const commonCreationRules = {
  namespace: ENHANCEMENT_NAMESPACES["xmlns:enho"],
  maxNameLength: 30,
  maxDescriptionLength: 60,
};

/** The attributes of `hookImplementation`, which are also keys of a plug-in's creation properties. */
const HOOK_ATTRIBUTES = [
  "id",
  "spotname",
  "programname",
  "overwrite",
  "method",
  "enhmode",
  "full_name",
  "full_description",
];

/** The properties `name`, `type` and `uri` refer to the enhanced object or the spot. */
const parseReferenceProperties = (reference: XmlElement | undefined) =>
  Object.fromEntries(["name", "type", "uri"].map((key) => [key, reference?.getAttribute(key) ?? ""]));

function requireReference(object: SapObject, { properties: { name, type = "", uri = "" } = {} }: CreateParameters) {
  if (name) return { name, type, uri };
  throw new Failure("input", `Cannot create ${object.name} without the object that it enhances`, {
    next: extensionMessages.findEnhancements,
  });
}

/** Each block belongs to an enhancement option in the metadata, and no request is known that adds or removes one. */
function assertSameBlocks(text: string, stored: string, { name }: SapObject): void {
  const [ids, storedIds] = [listBlockIds(text).toSorted(), listBlockIds(stored).toSorted()];
  if (String(ids) === (String(storedIds) || "1") && countBlockEnds(text) >= ids.length) return;
  const expected = (storedIds.length ? storedIds : ["1"]).map((id) => `ENHANCEMENT ${id}`).join(" and ");
  throw new Failure(
    "input",
    `The source of plug-in ${name} must have exactly the blocks ${expected}, each with its end`,
    {
      next: extensionMessages.createPluginPerOption,
    },
  );
}

/** Code without a block goes into the empty block that SAP generates for a new plug-in. */
function wrapInBlock(text: string, stored: string, { name }: SapObject): string {
  const [id = "1", ...otherIds] = listBlockIds(stored);
  if (listBlockIds(text).length > 0 || otherIds.length > 0) return text;
  const header = /^[^]*?^[ \t]*ENHANCEMENT[ \t]+\d.*/im.exec(stored)?.[0] ?? `ENHANCEMENT ${id} ${name}.`;
  return insertIntoBlock(`${header}\nENDENHANCEMENT.`, text);
}

export const sourcePlugin: ObjectType = {
  ...commonFields,
  id: "ENHO/XHH",
  aliases: ["ENHO"],
  label: "source plug-in",
  collection: "enhancements/enhoxhh",
  evidence: {
    firstRelease: "7.54",
    read: "recorded",
    write: "severalClients",
    note: "The creation was captured for a program only, and the text of the generated source not at all.",
  },
  enhancementKind: "plugin",
  // A program can have the same name.
  storedIncludes: { listPatterns: () => [], containsPart: () => false },
  parts: {
    main: {
      path: "source/main",
      language: "abap",
      excludesTestClasses: true,
      mayIgnoreArtifact: true,
      convertBeforeSave: wrapInBlock,
      assertValidText: assertSameBlocks,
    },
  },
  listHosts: ({ properties: { name, type, hostLabel = "object" } }) => name ? [{ name, type, label: hostLabel }] : [],
  unrecoverableDataProbes: [
    async (_adt, _object, readDocument) =>
      (await readDocument()).findAll("hookImplementation").slice(1)
        .map((hook) => `the assignment to option ${hook.getAttribute("full_name")}`),
  ],
  creation: {
    ...commonCreationRules,
    root: "enho:enhancement",
    parseProperties(document) {
      const hook = document.find("hookImplementation");
      const hookProperties = Object.fromEntries(HOOK_ATTRIBUTES.map((key) => [key, hook?.getAttribute(key) ?? ""]));
      return { ...parseReferenceProperties(document.find("enhancedObject")), ...hookProperties };
    },
    createContent(object, creation) {
      const { properties = {} } = creation;
      const hookAttributes = Object.fromEntries(HOOK_ATTRIBUTES.map((key) => [`enho:${key}`, properties[key] ?? ""]));
      return [
        createElement("enho:contentCommon", {
          "enho:toolType": "HOOK_IMPL",
          "enho:adjustmentStatus": "",
          "enho:upgradeFlag": "false",
        }),
        createElement("enho:contentSpecific", {}, [
          createElement("enho:hookTechnology", { "enho:nextId": String(Number(properties.id) + 1) }, [
            createReferenceElement("enho:enhancedObject", requireReference(object, creation)),
            createElement("enho:hookImplementation", hookAttributes),
          ]),
        ]),
      ];
    },
  },
};

/** Text that is not a valid definition has no hosts; the codec rejects it. */
function listImplementedBadis(text: string): string[] {
  try {
    return JSON.parse(text).implementations.flatMap(({ badi }: { badi?: string }) => badi ? String(badi).trim() : []);
  } catch {
    return [];
  }
}

export const badiImplementation: ObjectType = {
  ...commonFields,
  id: "ENHO/XHB",
  files: badiImplementationFiles,
  aliases: ["ENHO"],
  label: "BAdI implementation",
  collection: "enhancements/enhoxhb",
  evidence: {
    firstRelease: "7.58",
    read: "recorded",
    write: "severalClients",
    note: "Filters rest on one client, and deleting an active implementation on none.",
  },
  enhancementKind: "badi",
  parts: {
    main: { path: "", codec: badiImplementationCodec, completeDocument: completeImplementations, verifiesValues: true },
  },
  isDefinedBy: (source) => source.trimStart().startsWith("{"),
  listHosts: ({ text }) => listImplementedBadis(text).map((name) => ({ name, type: "ENHS", label: "BAdI" })),
  creation: {
    ...commonCreationRules,
    root: "enho:objectData",
    attributes: { "xmlns:enhcore": ENHANCEMENT_NAMESPACES["xmlns:enhcore"] },
    parseProperties: (document) => parseReferenceProperties(findSpotReference(document)),
    // With implementations in this request, SAP fails and leaves a directory entry that ADT cannot delete.
    createContent(object, creation) {
      const usage = createElement(
        "enhcore:referencedObject",
        { "enhcore:program_id": "R3TR", "enhcore:element_usage": "EXTO" },
        ["enhcore:objectReference", "enhcore:mainObjectReference"].map((name) =>
          createReferenceElement(name, requireReference(object, creation))
        ),
      );
      return [
        createElement("enho:contentCommon", { "enho:toolType": "BADI_IMPL" }, [
          createElement("enho:usages", {}, [usage]),
        ]),
        createElement("enho:contentSpecific", {}, [
          createElement("enho:badiTechnology", {}, [createElement("enho:badiImplementations")]),
        ]),
      ];
    },
  },
};

const OLDER_COLLECTION = "enhancements/enhoxh";

/** 7.50 fails for a plug-in or a class enhancement, which it lists under this type too. */
async function readOlderImplementation(adt: AdtClient, { name, uri }: SapObject): Promise<object> {
  const request = { operation: `read enhancement implementation ${name}`, path: uri };
  const document = await adt.requestXml(request, "objectData").catch((error) => {
    if (getSapErrorInfo(error)?.status !== 500) throw error;
    throw copyWithDetails(error, {}, { next: extensionMessages.readPluginInHost });
  }).catch(createMissingServiceHandler(adt, OLDER_COLLECTION, "enhancement implementation service"));
  return JSON.parse(olderBadiImplementationCodec.toText(document));
}

const readOnlyFields = { collection: "", parts: {}, subtypeNeedsSearch: true } as const;

const olderImplementation: ObjectType = {
  ...readOnlyFields,
  id: "ENHO/XH",
  aliases: ["ENHO"],
  label: "enhancement implementation",
  readOnlyCollection: OLDER_COLLECTION,
  evidence: { firstRelease: "7.54", read: "recorded", note: "BAdI implementations in the older format." },
  definitions: { main: { editor: "SE19", read: readOlderImplementation } },
};

const createSpotType = (id: string, readOnlyCollection: string, evidence: ObjectType["evidence"]): ObjectType => ({
  ...readOnlyFields,
  id,
  aliases: ["ENHS", "BADI"],
  label: "enhancement spot",
  readOnlyCollection,
  evidence,
  enhancementKind: "spot",
  hasNoCode: true,
  definitions: {
    main: {
      editor: "SE18",
      read: async (adt, spot) => ({ name: spot.name, badis: (await readSpotBadis(adt, spot)).map(formatBadi) }),
    },
  },
});

export const enhancementTypes: ObjectType[] = [
  sourcePlugin,
  badiImplementation,
  olderImplementation,
  {
    ...createSpotType(SPOT_TYPE_IDS[0], "enhancements/enhsxs", { firstRelease: "7.50", read: "recorded" }),
    sapGuiMember: { id: BADI_DEFINITION_TYPE_ID, getOwnerName: getSpotName },
  },
  createSpotType(SPOT_TYPE_IDS[1], "enhancements/enhsxsb", { firstRelease: "7.58", read: "severalClients" }),
];
