// Server-driven types: metadata as `blue:blueSource`, and content at `source/main`.
import { Failure } from "../../../base/failure.ts";
import { createElement } from "../../../base/xml.ts";
import { connectionMessages } from "../../../messages/connection.ts";
import { parseJsonResponse } from "../../client.ts";
import { createMissingServiceHandler } from "../../discovery.ts";
import { getValueAtPath, type JsonSchema } from "../documents/json-shape.ts";
import { createServerDrivenCodec, normalizeServerDrivenText } from "../documents/server-driven-codec.ts";
import { getObjectLabel, parseSapName, toSapObject } from "../object.ts";
import type { Evidence, ObjectType, SapObject } from "../type-definition.ts";
import { createCreationRules } from "./cds.ts";
import { table } from "./dictionary.ts";
import { numberRangeFiles } from "./files/number-ranges.ts";

type CreationRules = NonNullable<ObjectType["creation"]>;

interface ServerDrivenRow extends Omit<JsonSchema, "label">, Omit<Partial<ObjectType>, "creation"> {
  id: string;
  label: string;
  collection: string;
  evidence: Evidence;
  creation?: Partial<CreationRules>;
}

function createServerDrivenType({ shape, required, creation, ...row }: ServerDrivenRow): ObjectType {
  const codec = createServerDrivenCodec({ label: row.label, shape, required });
  return {
    aliases: [row.id.slice(0, 4)],
    notInEveryRelease: true,
    parts: {
      main: {
        path: "source/main",
        mediaType: "application/json",
        codec,
        verifiesValues: true,
        normalizeForComparison: normalizeServerDrivenText,
      },
    },
    creation: { ...createCreationRules("blue:blueSource", "wbobj/blue"), usesDiscoveredMediaType: true, ...creation },
    ...row,
  };
}

function parseIndexName(input: string): string {
  const [, tableName, id] = /^([^~]+)~(\w{1,3})$/.exec(input.trim()) ?? [];
  if (tableName && id) return `${parseSapName(tableName)}~${id.toUpperCase()}`;
  const message = `${JSON.stringify(input.slice(0, 130))} is not a valid index name: ` +
    "it must be TABLE~ID, with an ID of 1 to 3 characters";
  throw new Failure("input", message, { next: connectionMessages.correctArguments });
}

const getIndexedTable = ({ name }: SapObject) => toSapObject(table, name.split("~")[0]!);

export const tableIndex = createServerDrivenType({
  id: "TABL/DTI",
  aliases: ["INDX", "INDEX"],
  label: "table index",
  collection: "ddic/db/indexes",
  evidence: { firstRelease: "7.58", read: "recorded", write: "oneClient" },
  shape: {
    uniqueIndex: "boolean",
    bufferIndexOnly: "boolean",
    textIndex: "boolean",
    indexFields: [{ fieldName: "string" }],
  },
  // An index without fields prevents the activation of its table.
  required: ["indexFields.fieldName"],
  parseName: parseIndexName,
  listHosts: ({ object }) => [{ name: getIndexedTable(object).name, label: table.label, type: table.id }],
  tableIndex: {
    getTable: getIndexedTable,
    getId: ({ name }) => name.split("~")[1]!,
    listUniqueFields(text) {
      const { uniqueIndex, indexFields = [] } = JSON.parse(text);
      return uniqueIndex ? indexFields.map(({ fieldName = "" }) => fieldName.toUpperCase()) : [];
    },
  },
  creation: {
    phase: 1,
    createContent(index) {
      const { type, name, uri } = getIndexedTable(index);
      const attributes = { "adtcore:type": type.id, "adtcore:name": name, "adtcore:uri": uri };
      return [createElement("adtcore:containerRef", attributes)];
    },
  },
});

/** SAP needs `generalInformation[key]` in the create request already. */
function createJobRules(key: string, phase: number): Pick<ServerDrivenRow, "required" | "creation" | "evidence"> {
  const path = `generalInformation.${key}`;
  const contentType = "application/vnd.sap.adt.objecttype.new.content.additional.v1+json";
  return {
    evidence: {
      firstRelease: "7.58",
      read: "severalClients",
      write: "severalClients",
      note: "The reference in the create request is known from one client.",
    },
    required: [path],
    creation: {
      maxNameLength: 40,
      phase,
      createContent(_object, { text = "{}" }) {
        const properties = JSON.stringify({ [key]: String(getValueAtPath(JSON.parse(text), path)).toUpperCase() });
        const content = createElement("adtcore:content", { "adtcore:type": contentType }, properties);
        return [createElement("blue:additionalCreationProperties", {}, [content])];
      },
    },
  };
}

const severalClients: Evidence = { firstRelease: "7.58", read: "severalClients", write: "severalClients" };
const oneClient: Evidence = { read: "oneClient", write: "oneClient" };
const from816: Evidence = { ...oneClient, firstRelease: "8.16" };
const plainText = {
  evidence: oneClient,
  parts: { main: { path: "source/main", language: "ddl", mayIgnoreArtifact: true } },
} satisfies Partial<ServerDrivenRow>;

const rows: ServerDrivenRow[] = [
  {
    id: "NROB/NRO",
    files: numberRangeFiles,
    label: "number range object",
    collection: "numberranges/objects",
    evidence: severalClients,
    shape: {
      interval: {
        numberLengthDomain: "string",
        percentWarning: "number",
        subType: "string",
        untilYear: "boolean",
        rolling: "boolean",
        prefix: "boolean",
      },
      configuration: { buffering: "mainBuffer|parallel|none", bufferedNumbers: "number" },
    },
    required: ["interval.numberLengthDomain"],
    unrecoverableDataProbes: [(_adt, { name }) => Promise.resolve([`any intervals and number levels of ${name}`])],
    creation: { maxNameLength: 10 },
  },
  {
    id: "APLO/TYP",
    label: "application log object",
    collection: "applicationlog/objects",
    evidence: severalClients,
    alwaysActive: true,
    shape: { subobjects: [{ name: "string", description: "string" }] },
    creation: { maxNameLength: 20 },
  },
  {
    id: "SAJC",
    label: "job catalog entry",
    collection: "applicationjob/catalogs",
    shape: { generalInformation: { className: "string" }, parameters: "any" },
    ...createJobRules("className", 1),
  },
  {
    id: "SAJT",
    label: "job template",
    collection: "applicationjob/templates",
    shape: {
      generalInformation: { catalogName: "string" },
      parameters: { singleValueParameters: ["any"], valueRangesParameters: ["any"] },
    },
    ...createJobRules("catalogName", 2),
  },
  {
    id: "EVTB/EVB",
    label: "event binding",
    collection: "businessservices/evtbevb",
    evidence: { firstRelease: "7.58", read: "recorded", write: "oneClient" },
    shape: {
      producerNamespace: "string",
      producerLegacy: "boolean",
      producer: "string",
      producerVersion: "string",
      boName: "string",
      boOperation: "string",
      producerType: "string",
      events: [{ eventVersion: "string", entityName: "string", entityEventName: "string" }],
    },
  },
  { id: "DESD/TYP", label: "external schema", collection: "ddic/desd", evidence: { ...from816, read: "recorded" } },
  { id: "CSNM/TYP", label: "CSN model", collection: "csn/csnm", evidence: from816 },
  { id: "COTA/TYP", label: "communication target", collection: "conn/commtargets", evidence: from816 },
  { id: "EVTO/EVO", label: "event object", collection: "businessservices/evtoevo", evidence: from816 },
  { id: "DRTY/STY", label: "CDS type", collection: "ddic/drty/sources", ...plainText },
  { id: "DSFD/SCF", label: "scalar function definition", collection: "ddic/dsfd/sources", ...plainText },
  { id: "DTSC/TYP", label: "CDS static cache", collection: "ddic/dtsc/sources", ...plainText },
];

const CHANGE_DOCUMENT_COLLECTION = "changedocuments/objects";

const changeDocumentObject: ObjectType = {
  id: "CHDO/CHD",
  aliases: ["CHDO"],
  label: "change document object",
  evidence: { firstRelease: "7.58", read: "unverified", note: "What its activation generates is not known." },
  collection: "",
  readOnlyCollection: CHANGE_DOCUMENT_COLLECTION,
  parts: {},
  hasNoCode: true,
  definitions: {
    main: {
      editor: "SCDO",
      async read(adt, object) {
        const operation = `read ${getObjectLabel(object)}`;
        const { body } = await adt.send({ operation, path: `${object.uri}/source/main`, accept: "application/json" })
          .catch(createMissingServiceHandler(adt, CHANGE_DOCUMENT_COLLECTION, `${object.type.label} service`));
        return parseJsonResponse(operation, body);
      },
    },
  },
};

export const serverDrivenTypes = [tableIndex, ...rows.map(createServerDrivenType), changeDocumentObject];
