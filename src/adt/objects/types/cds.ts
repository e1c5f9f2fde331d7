// The CDS family and the services built on it.
import { removeDdlComments } from "../../../abap/ddl-text.ts";
import { compactDdl } from "../../../abap/dependencies.ts";
import {
  parseAnnotatedEntity,
  parseBehaviorExtensionBase,
  parseGrantedEntities,
  parseServiceExtensionBase,
  parseViewExtensionBase,
} from "../../../abap/extension-base.ts";
import { serviceBindingCodec } from "../documents/other-codecs.ts";
import type { ObjectType, PartKind } from "../type-definition.ts";
import { behaviorExtensionRules, createHostLister } from "./extension-rules.ts";
import {
  accessControlFiles,
  behaviorDefinitionFiles,
  dataDefinitionFiles,
  metadataExtensionFiles,
  serviceBindingFiles,
  serviceDefinitionFiles,
} from "./files/cds.ts";

const NAMESPACE_ROOT = "http://www.sap.com";
const source: PartKind = { path: "source/main", language: "ddl" };
const parts = { main: source };
export const createCreationRules = (root: string, namespace: string, maxNameLength = 30) => ({
  root,
  namespace: `${NAMESPACE_ROOT}/${namespace}`,
  maxNameLength,
  maxDescriptionLength: 60,
});

const serviceBinding: ObjectType = {
  id: "SRVB/SVB",
  files: serviceBindingFiles,
  aliases: ["SRVB"],
  label: "service binding",
  collection: "businessservices/bindings",
  evidence: { read: "recorded", write: "severalClients", note: "Not on 7.50." },
  isPublishable: true,
  notInEveryRelease: true,
  parts: { main: { path: "", codec: serviceBindingCodec } },
  unrecoverableDataProbes: [
    async (_adt, _object, readDocument) =>
      (await readDocument()).getAttribute("published") === "true" ? ["its publication"] : [],
  ],
  creation: {
    ...createCreationRules("srvb:serviceBinding", "adt/ddic/ServiceBindings", 26),
    referencesOtherObject: () => true,
    createContent: ({ name }, { text = "{}" }) =>
      serviceBindingCodec.createContent(JSON.stringify({ implementation: name, ...JSON.parse(text) })),
  },
};

const SQL_VIEW_NAME = /\bsqlView(?:Append)?Name\s*:\s*'([^'\n]*)'/gi;
/** Unlike a view entity, a view can have another name than its source. */
const VIEW_NAME = /\bdefine\s+(?:root\s+)?view\s+(?!entity\s)([\w/]+)/gi;

function listGeneratedNames(text: string): string[] {
  const matches = [
    ...removeDdlComments(text).matchAll(SQL_VIEW_NAME),
    ...removeDdlComments(text, " ").matchAll(VIEW_NAME),
  ];
  return matches.flatMap(([, name]) => name!.trim().toUpperCase() || []);
}

export const cdsTypes: ObjectType[] = [{
  id: "DDLS/DF",
  files: dataDefinitionFiles,
  aliases: ["DDLS", "CDS"],
  label: "CDS data definition",
  collection: "ddic/ddl/sources",
  evidence: { firstRelease: "7.40", read: "severalClients", write: "severalClients" },
  sqlSource: "cdsEntity",
  // A CDS entity takes precedence over its generated table.
  summary: { precedence: 2, summarizeSource: compactDdl },
  notInEveryRelease: true,
  parts: { main: { ...source, etagOmitsVersion: true, isLintable: true, listGeneratedNames } },
  listHosts: createHostLister(parseViewExtensionBase, "CDS entity", "DDLS"),
  creation: createCreationRules("ddl:ddlSource", "adt/ddic/ddlsources"),
}, {
  id: "DDLX/EX",
  files: metadataExtensionFiles,
  aliases: ["DDLX"],
  label: "metadata extension",
  collection: "ddic/ddlx/sources",
  evidence: { read: "severalClients", write: "severalClients", note: "Not on 7.50." },
  notInEveryRelease: true,
  parts,
  listHosts: createHostLister(parseAnnotatedEntity, "CDS entity", "DDLS"),
  creation: createCreationRules("ddlx:ddlxSource", "adt/ddic/ddlxsources"),
}, {
  id: "DCLS/DL",
  files: accessControlFiles,
  aliases: ["DCLS"],
  label: "access control",
  collection: "acm/dcl/sources",
  evidence: { firstRelease: "7.50", read: "severalClients", write: "severalClients" },
  notInEveryRelease: true,
  parts: { main: { ...source, mayIgnoreArtifact: true } },
  listHosts: createHostLister(parseGrantedEntities, "CDS entity", "DDLS"),
  creation: createCreationRules("dcl:dclSource", "adt/acm/dclsources"),
}, {
  id: "BDEF/BDO",
  files: behaviorDefinitionFiles,
  aliases: ["BDEF"],
  label: "behavior definition",
  collection: "bo/behaviordefinitions",
  evidence: { read: "severalClients", write: "severalClients", note: "Not on 7.50." },
  notInEveryRelease: true,
  parts,
  listHosts: createHostLister(parseBehaviorExtensionBase, "behavior definition", "BDEF"),
  creation: {
    ...createCreationRules("blue:blueSource", "wbobj/blue"),
    ...behaviorExtensionRules,
  },
}, {
  id: "SRVD/SRV",
  files: serviceDefinitionFiles,
  aliases: ["SRVD"],
  label: "service definition",
  collection: "ddic/srvd/sources",
  evidence: { read: "severalClients", write: "severalClients", note: "Not on 7.50." },
  notInEveryRelease: true,
  parts,
  listHosts: createHostLister(parseServiceExtensionBase, "service definition", "SRVD"),
  creation: {
    ...createCreationRules("srvd:srvdSource", "adt/ddic/srvdsources"),
    deriveAttributes: (text) => ({ "srvd:srvdSourceType": parseServiceExtensionBase(text) ? "X" : "S" }),
  },
}, serviceBinding];
