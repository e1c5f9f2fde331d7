// The import of a generated library of 290 objects, with about the size and type mix of abap2xlsx.
import { formatAsxml, formatObjectXml, type XmlValues } from "../../src/adt/objects/types/files/asxml.ts";
import type { Job } from "./jobs.ts";
import { createCall } from "./server.ts";
import {
  createClassSource,
  createInterfaceSource,
  createPricingMethods,
  createSequence,
  padNumber,
} from "./sources.ts";

interface LibraryObject {
  type: string;
  name: string;
  /** Of its abapGit XML file. */
  values: XmlValues;
  /** Of its abapGit source file. */
  source?: string;
  /** What the peer takes in place of the files. */
  peerFields: Record<string, unknown>;
}

const PACKAGE = "$LIBRARY";
const DIRECTORY = "library";
const DESCRIPTION = "Generated";
const FIELDS_PER_STRUCTURE = 6;

const createNames = (prefix: string, count: number) =>
  createSequence(count).map((number) => prefix + padNumber(number));
const domainNames = createNames("ZLIB_DOMAIN_", 12);
const elementNames = createNames("ZLIB_ELEMENT_", 95);
const structureNames = createNames("ZLIB_ROW_", 78);
const interfaceNames = createNames("ZIF_LIB_", 25);
const classNames = createNames("ZCL_LIB_", 80);
const pickName = (names: string[], index: number) => names[index % names.length]!;

const createDomain = (name: string): LibraryObject => ({
  type: "DOMA",
  name,
  values: {
    DD01V: {
      DOMNAME: name,
      DDLANGUAGE: "E",
      DATATYPE: "CHAR",
      LENG: "000010",
      OUTPUTLEN: "000010",
      DDTEXT: DESCRIPTION,
    },
  },
  peerFields: { dataType: "CHAR", length: 10, outputLength: 10 },
});

function createDataElement(name: string, index: number): LibraryObject {
  const domainName = pickName(domainNames, index);
  return {
    type: "DTEL",
    name,
    values: { DD04V: { ROLLNAME: name, DDLANGUAGE: "E", DOMNAME: domainName, DDTEXT: DESCRIPTION, REFKIND: "D" } },
    peerFields: { typeKind: "domain", typeName: domainName, domainName },
  };
}

function createStructure(name: string, index: number): LibraryObject {
  const fields = createSequence(FIELDS_PER_STRUCTURE).map((number) => (
    { FIELDNAME: `FIELD_${number}`, ROLLNAME: pickName(elementNames, index + number), ADMINFIELD: "0", COMPTYPE: "E" }
  ));
  const source = [
    `@EndUserText.label : '${DESCRIPTION}'`,
    "@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE",
    `define structure ${name.toLowerCase()} {`,
    ...fields.map(({ FIELDNAME, ROLLNAME }) => `  ${FIELDNAME} : ${ROLLNAME};`.toLowerCase()),
    "}",
  ].join("\n");
  return {
    type: "TABL",
    name,
    values: {
      DD02V: { TABNAME: name, DDLANGUAGE: "E", TABCLASS: "INTTAB", DDTEXT: DESCRIPTION, EXCLASS: "1" },
      DD03P_TABLE: { DD03P: fields },
    },
    peerFields: { type: "TABL/DS", source },
  };
}

function createCodeObject(type: string, tag: string, name: string, source: string, values?: XmlValues): LibraryObject {
  const header = { CLSNAME: name, LANGU: "E", DESCRIPT: DESCRIPTION, STATE: "1", UNICODE: "X", ...values };
  return { type, name, values: { [tag]: header }, source, peerFields: { source } };
}

const createInterface = (name: string) =>
  createCodeObject("INTF", "VSEOINTERF", name, createInterfaceSource(name, ["quote"]), { EXPOSURE: "2" });

function createClass(name: string, index: number): LibraryObject {
  const total = `    DATA row TYPE ${pickName(structureNames, index)}.
    DATA tariff TYPE REF TO ${pickName(interfaceNames, index)}.
    result = tariff->quote( qty ) + strlen( row-field_1 ).`;
  const source = createClassSource(name, { ...createPricingMethods(35), total });
  return createCodeObject("CLAS", "VSEOCLASS", name, source, { CLSCCINCL: "X", FIXPT: "X" });
}

/** In dependency order. */
const createLibrary = () => [
  ...domainNames.map(createDomain),
  ...elementNames.map(createDataElement),
  ...structureNames.map(createStructure),
  ...interfaceNames.map(createInterface),
  ...classNames.map(createClass),
];

function createFiles(): Record<string, string> {
  const files: Record<string, string> = {
    [`${DIRECTORY}/.abapgit.xml`]: formatAsxml({
      DATA: { MASTER_LANGUAGE: "E", STARTING_FOLDER: "/src/", FOLDER_LOGIC: "PREFIX" },
    }),
  };
  for (const { type, name, values, source } of createLibrary()) {
    const stem = `${DIRECTORY}/src/${name}.${type}`.toLowerCase();
    files[`${stem}.xml`] = formatObjectXml(values, `LCL_OBJECT_${type}`);
    if (source) files[`${stem}.abap`] = `${source}\n`;
  }
  return files;
}

export const importJob: Job = {
  id: "import",
  title: "Import a library of 290 objects",
  slow: true,
  coldOnly: true,
  referenceLatencyOnly: true,
  createFiles,
  arrange: (sap) => sap.add({ type: "DEVC", name: PACKAGE, package: "$TMP" }),
  calls: {
    ours: () => [createCall("adt_import_package", { package: PACKAGE, directory: DIRECTORY })],
    peer: () => [createCall("SAPWrite", {
      action: "batch_create",
      package: PACKAGE,
      activateAtEnd: true,
      objects: createLibrary().map(({ type, name, peerFields }) => (
        { type, name, description: DESCRIPTION, ...peerFields }
      )),
    })],
  },
  isDone: (sap) =>
    sap.listInactive().length === 0 && sap.listLocks().length === 0 &&
    createLibrary().every(({ name, source }) =>
      sap.exists(name) && (!source || sap.getSource(name).replaceAll("\r", "").trim() === source)
    ),
};
