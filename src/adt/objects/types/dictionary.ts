// The ABAP Dictionary and message classes.
import { removeDdlComments } from "../../../abap/ddl-text.ts";
import { compactDdl } from "../../../abap/dependencies.ts";
import { parseAppendBase } from "../../../abap/extension-base.ts";
import { adaptTableDialect, normalizeTableDialect } from "../../../abap/table-dialect.ts";
import { findLossyFieldChanges, parseTableFields } from "../../../abap/table-fields.ts";
import { Failure } from "../../../base/failure.ts";
import { dictionaryMessages } from "../../../messages/dictionary.ts";
import { ADT_ROOT } from "../../client.ts";
import { listIndexAddresses, readTableIndexes } from "../../definitions/table-indexes.ts";
import { formatFieldsSummary } from "../../search/dictionary-summaries.ts";
import { createDocumentationAttachment, createTranslationAttachment, listIndexes } from "../attachments.ts";
import { findLossyTypeChanges } from "../documents/built-in.ts";
import { dataElementCodec, domainCodec, tableTypeCodec } from "../documents/data-types.ts";
import { omitDerivedType } from "../documents/derived-values.ts";
import { messageClassCodec, tableSettingsCodec } from "../documents/other-codecs.ts";
import { encodePathSegment } from "../object.ts";
import type { ObjectType, PartKind } from "../type-definition.ts";
import { cdsTypes, createCreationRules } from "./cds.ts";
import { appendRules, createHostLister } from "./extension-rules.ts";
import { abapPackage } from "./packages.ts";
import { dataElementFiles, domainFiles, messageClassFiles } from "./files/definitions.ts";
import { tableTypeFiles } from "./files/table-types.ts";
import { tableFiles } from "./files/tables.ts";

const stripCommentsAndLiterals = (source: string) => removeDdlComments(source, " ");

/** 7.50 writes `define type` for both, and only the annotations identify a table. */
function detectDefinitionKind(source: string): "table" | "structure" | undefined {
  const code = stripCommentsAndLiterals(source);
  if (/\b(define\s+structure|extend\s+type)\s/i.test(code)) return "structure";
  if (/\bdefine\s+table\s|\.(deliveryClass\b|tableCategory\s*:\s*#(?!STRUCTURE|INTTAB))/i.test(code)) return "table";
  return /\bdefine\s+type\s/i.test(code) ? "structure" : undefined;
}

const TYPES_WITH_FIELDS = ["TABL/DT", "TABL/DS"];

const fieldSummary: ObjectType["summary"] = {
  precedence: 3,
  summarizeSource(source, name) {
    const fields = parseTableFields(source);
    return fields.length ? formatFieldsSummary(name, fields) : compactDdl(source);
  },
};

const definitionPart: PartKind = {
  path: "source/main",
  language: "ddl",
  regenerated: true,
  convertBeforeSave: adaptTableDialect,
  normalizeForComparison: normalizeTableDialect,
};

const createTextAttachments = (
  table: string,
  key: string,
  id: string,
) => [createDocumentationAttachment([id]), createTranslationAttachment(table, key, "DDLANGUAGE")];

export const domain: ObjectType = {
  id: "DOMA/DD",
  files: domainFiles,
  aliases: ["DOMA", "DOMAIN"],
  label: "domain",
  collection: "ddic/domains",
  evidence: { read: "recorded", write: "severalClients", note: "Not on 7.50." },
  transportSubtypes: { whole: ["DOMD"] },
  documentationClass: "DO",
  summary: { precedence: 5 },
  storage: { dependentTypes: ["DTEL/DE", ...TYPES_WITH_FIELDS] },
  notInEveryRelease: true,
  parts: { main: { path: "", codec: domainCodec } },
  detectDataLoss: findLossyTypeChanges,
  unrecoverableDataProbes: createTextAttachments("DD01T", "DOMNAME", "DO"),
  creation: createCreationRules("doma:domain", "dictionary/domain"),
};

export const dataElement: ObjectType = {
  id: "DTEL/DE",
  files: dataElementFiles,
  aliases: ["DTEL", "DATAELEMENT"],
  label: "data element",
  collection: "ddic/dataelements",
  evidence: { firstRelease: "7.50", read: "recorded", write: "severalClients" },
  transportSubtypes: { whole: ["DTED"] },
  documentationClass: "DE",
  summary: { precedence: 4 },
  storage: { dependentTypes: TYPES_WITH_FIELDS },
  notInEveryRelease: true,
  parts: { main: { path: "", codec: dataElementCodec, normalizeForComparison: omitDerivedType } },
  detectDataLoss: findLossyTypeChanges,
  unrecoverableDataProbes: createTextAttachments("DD04T", "ROLLNAME", "DE"),
  creation: createCreationRules("blue:wbobj", "wbobj/dictionary/dtel"),
};

export const table: ObjectType = {
  id: "TABL/DT",
  files: tableFiles,
  aliases: ["TABL", "TABLE"],
  label: "table",
  collection: "ddic/tables",
  evidence: { read: "recorded", write: "severalClients", note: "On 7.50 it can only be read." },
  transportSubtypes: { whole: ["TABD"], partial: ["TABT", "INDX"] },
  documentationClass: "TB",
  sqlSource: "table",
  summary: fieldSummary,
  storage: { dependentTypes: TYPES_WITH_FIELDS, isTable: () => true },
  notInEveryRelease: true,
  fallbackCollection: "ddic/structures",
  definitions: {
    indexes: {
      editor: "SE11",
      read: (adt, object) => readTableIndexes(adt, object, { id: "TABL/DTI", name: "INDX" }),
      listChildAddresses: listIndexAddresses,
    },
  },
  parts: {
    main: definitionPart,
    settings: {
      path: "",
      getLockTargetUri: ({ name }) => `${ADT_ROOT}/ddic/db/settings/${encodePathSegment(name)}`,
      codec: tableSettingsCodec,
      mediaType: "application/vnd.sap.adt.table.settings.v2+xml",
      optional: true,
      isEmpty(text) {
        const { dataClass = "", sizeCategory = "", buffering = "" } = JSON.parse(text || "{}");
        return /^(APPL0)?0?N?$/.test(dataClass + sizeCategory + buffering);
      },
    },
  },
  detectDataLoss: findLossyFieldChanges,
  unrecoverableDataProbes: [listIndexes, ...createTextAttachments("DD02T", "TABNAME", "TB")],
  creation: createCreationRules("blue:blueSource", "wbobj/blue", 16),
};

export const structure: ObjectType = {
  id: "TABL/DS",
  files: tableFiles,
  aliases: ["TABL", "STRU", "STRUCTURE"],
  label: "structure",
  collection: "ddic/structures",
  evidence: { firstRelease: "7.50", read: "recorded", write: "severalClients" },
  isDefinedBy: (source) => detectDefinitionKind(source) === "structure",
  summary: fieldSummary,
  storage: {
    dependentTypes: TYPES_WITH_FIELDS,
    isTable: (source) => detectDefinitionKind(source) === "table",
    getExtendedName: parseAppendBase,
  },
  listHosts: createHostLister(parseAppendBase, "table or structure", "TABL"),
  notInEveryRelease: true,
  parts: {
    main: {
      ...definitionPart,
      // This service also returns tables, and would save one as a structure.
      assertValidText(text, stored, { name }) {
        if (![text, stored].some((source) => detectDefinitionKind(source) === "table")) return;
        throw new Failure("input", `Cannot write ${name} as a structure: the definition is that of a table`, {
          next: dictionaryMessages.useTableReference(name),
        });
      },
    },
  },
  detectDataLoss: findLossyFieldChanges,
  unrecoverableDataProbes: createTextAttachments("DD02T", "TABNAME", "TB"),
  creation: {
    ...createCreationRules("blue:blueSource", "wbobj/blue"),
    ...appendRules,
  },
};

const tableType: ObjectType = {
  id: "TTYP/DA",
  files: tableTypeFiles,
  aliases: ["TTYP", "TABLETYPE"],
  label: "table type",
  collection: "ddic/tabletypes",
  evidence: { read: "recorded", write: "oneClient", note: "Not on 7.50." },
  transportSubtypes: { whole: ["TTYD"] },
  summary: { precedence: 4 },
  notInEveryRelease: true,
  parts: { main: { path: "", codec: tableTypeCodec, normalizeForComparison: omitDerivedType } },
  unrecoverableDataProbes: createTextAttachments("DD40T", "TYPENAME", "TT"),
  creation: createCreationRules("ttyp:tableType", "dictionary/tabletype"),
};

const messageClass: ObjectType = {
  id: "MSAG/N",
  files: messageClassFiles,
  aliases: ["MSAG", "MESSAGECLASS"],
  label: "message class",
  collection: "messageclass",
  evidence: {
    firstRelease: "7.40",
    read: "recorded",
    write: "severalClients",
    note: "Writing and deleting messages is known from one client each.",
  },
  transportSubtypes: { whole: ["MSAD"], partial: ["MESS"] },
  alwaysActive: true,
  parts: { main: { path: "", codec: messageClassCodec } },
  hasMessages: true,
  unrecoverableDataProbes: [
    createDocumentationAttachment(["NA"], (key, name) => /^\d{3}$/.test(key.slice(name.length))),
    createTranslationAttachment("T100", "ARBGB", "SPRSL"),
  ],
  creation: createCreationRules("mc:messageClass", "adt/MessageClass", 20),
};

export const dictionaryTypes = [
  domain,
  dataElement,
  table,
  structure,
  tableType,
  messageClass,
  abapPackage,
  ...cdsTypes,
];
