// The files of the CDS family and of the services built on it.
import { removeDdlComments } from "../../../../abap/ddl-text.ts";
import type { ValueReader, XmlValues } from "./asxml.ts";
import { createDefinitionContent } from "./definitions.ts";
import { createEnum, type FieldMap, formatFields, getHeader, parseFields } from "./fields.ts";
import type { FileMapping } from "./mapping.ts";

interface SourceLayout {
  typeName: string;
  suffix: string;
  /** Of the structure that holds the name and the description. */
  path?: string;
  nameTag?: string;
  descriptionTag?: string;
  /** `code` is the source without comments and literals. */
  deriveValues?(code: string, language: string): XmlValues;
}

/** ADT's metadata, which abapGit stores with these types, and values that SAP derives from the source. */
const DERIVED_ELEMENTS =
  "TYPE DCLLANGUAGE LINKS RESPONSIBLE DESCRIPTION_TEXT_LIMIT SOURCE_URI SOURCE_TYPE SOURCE_ORIGIN PARENTNAME " +
  "SOURCE_ORIGIN_DESCRIPTION SOURCE_FIXED_POINT_ARITHMETIC SOURCE_UNICODE_CHECKS_ACTIVE SRVD_SOURCE_TYPE SRVD_SOURCE_TYPE_DESC";

const BASE_LINK_TITLE = "base_bdef";

/** The source of a behavior extension need not name its base. */
const formatBaseLink = (base: string | undefined) =>
  base && {
    item: {
      HREF: `/sap/bc/adt/bo/behaviordefinitions/${encodeURIComponent(base).toLowerCase()}/source/main`,
      REL: "http://www.sap.com/adt/relations/navigation",
      TITLE: BASE_LINK_TITLE,
    },
  };

function parseBaseLink(header: ValueReader): Record<string, string> | undefined {
  const link = header.getRows("LINKS").find((row) => row.getText("TITLE") === BASE_LINK_TITLE);
  const base = /behaviordefinitions\/((?:\w|%2f)+)/i.exec(link?.getText("HREF") ?? "")?.[1];
  return base ? { base: decodeURIComponent(base).toUpperCase() } : undefined;
}

function createSourceMapping(layout: SourceLayout): FileMapping {
  const { typeName, suffix, path = typeName, nameTag = "NAME", descriptionTag = "DESCRIPTION", deriveValues } = layout;
  return {
    serialize({ name, description, texts, properties }, output) {
      output.addFile(suffix, texts.main!);
      const derivedValues = deriveValues?.(removeDdlComments(texts.main!, " "), output.language);
      const header: XmlValues = {
        [nameTag]: name,
        [descriptionTag]: description,
        ...derivedValues,
        LINKS: formatBaseLink(properties?.base),
      };
      return path.split("/").reduceRight((values, tag) => ({ [tag]: values }), header);
    },
    parse(input) {
      const header = getHeader(input, path, nameTag);
      header.ignoreElements(DERIVED_ELEMENTS);
      header.ignoreDefaults({ ABAP_LANGU_VERSION: "X" });
      // SAP generates this list of dependencies.
      input.findFile("baseinfo");
      const texts = { main: input.requireFile(suffix) };
      return {
        typeName,
        name: input.name,
        description: header.getText(descriptionTag),
        texts,
        properties: parseBaseLink(header),
      };
    },
  };
}

/** The first match is the SOURCE_TYPE. */
const DATA_DEFINITION_KINDS = Object.entries({
  X: /\bextend\s+view\s+entity\b/i,
  E: /\bextend\s+view\b/i,
  P: /\bas\s+projection\s+on\b/i,
  W: /\bview\s+entity\b/i,
  A: /\babstract\s+entity\b/i,
  Q: /\bcustom\s+entity\b/i,
  F: /\btable\s+function\b/i,
  H: /\bdefine\s+hierarchy\b/i,
  V: /\bview\b/i,
});

export const dataDefinitionFiles = createSourceMapping({
  typeName: "DDLS",
  suffix: "asddls",
  nameTag: "DDLNAME",
  descriptionTag: "DDTEXT",
  deriveValues: (code, language) => ({
    DDLANGUAGE: language,
    SOURCE_TYPE: DATA_DEFINITION_KINDS.find(([, pattern]) => pattern.test(code))?.[0],
  }),
});

export const metadataExtensionFiles = createSourceMapping({
  typeName: "DDLX",
  suffix: "asddlxs",
  path: "DDLX/METADATA",
});

export const accessControlFiles = createSourceMapping({
  typeName: "DCLS",
  suffix: "asdcls",
  nameTag: "DCLNAME",
  descriptionTag: "DDTEXT",
  deriveValues: (_code, language) => ({ DCLLANGUAGE: language }),
});

export const behaviorDefinitionFiles = createSourceMapping({
  typeName: "BDEF",
  suffix: "asbdef",
  deriveValues: () => ({ TYPE: "BDEF/BDO", SOURCE_TYPE: "ABAP_SOURCE" }),
});

export const serviceDefinitionFiles = createSourceMapping({
  typeName: "SRVD",
  suffix: "srvdsrv",
  deriveValues: (code) => ({
    TYPE: "SRVD/SRV",
    SOURCE_TYPE: "ABAP_SOURCE",
    SRVD_SOURCE_TYPE: /\bextend\s+service\b/i.test(code) ? "X" : "S",
  }),
});

const BINDING_FIELDS: FieldMap = {
  BIND_TYPE: "bindingType",
  BIND_TYPE_CATEGORY: ["category", createEnum({ "": "UI", 1: "WebAPI" })],
  BIND_TYPE_VERSION: "bindingVersion",
};

export const serviceBindingFiles: FileMapping = {
  serialize({ name, texts }) {
    const definition = JSON.parse(texts.main!);
    const version = {
      SERVICE_VERSION: definition.serviceVersion,
      RELEASE_STATE: "NOT_RELEASED",
      SRVD_REF: { TYPE: "SRVD/SRV", NAME: definition.serviceDefinition },
    };
    return {
      SRVB: {
        METADATA: { NAME: name, TYPE: "SRVB/SVB", DESCRIPTION: definition.description },
        CONTENT: {
          BIND_TYPE_IMPL: { NAME: definition.implementation },
          ...formatFields(BINDING_FIELDS, definition),
          SERVICES: { item: { SERVICE_NAME: definition.serviceName, SERVICE_CONTENT: { item: version } } },
        },
        CONTRACT: definition.category === "UI" ? "C1" : "C2",
      },
    };
  },
  parse(input) {
    const header = getHeader(input, "SRVB/METADATA", "NAME");
    header.ignoreElements(DERIVED_ELEMENTS);
    input.values.getChild("SRVB").ignoreElements("CONTRACT RELEASE_SUPPORTED BINDING_CREATED");
    const content = input.values.requireChild("SRVB", "CONTENT");
    const service = content.requireChild("SERVICES", "item");
    const version = service.requireChild("SERVICE_CONTENT", "item");
    version.ignoreDefaults({ RELEASE_STATE: "NOT_RELEASED" });
    version.getChild("SRVD_REF").ignoreElements("URI TYPE");
    version.getChild("BIND_TYPE_DATA", "CONTENT").ignoreElements("ENCODING");
    return createDefinitionContent("SRVB", input.name, {
      description: header.getText("DESCRIPTION"),
      serviceName: service.getText("SERVICE_NAME"),
      serviceVersion: version.getText("SERVICE_VERSION"),
      serviceDefinition: version.getChild("SRVD_REF").getText("NAME"),
      ...parseFields(BINDING_FIELDS, content),
      implementation: content.getChild("BIND_TYPE_IMPL").getText("NAME") || input.name,
    });
  },
};
