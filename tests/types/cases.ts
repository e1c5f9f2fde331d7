// One case for each row of the type table, by type id. Later cases may use the objects of `addPrerequisites`.
// `source` and `args` go to adt_create_object; `edit` is a fragment and its replacement; `releases` can create the type.
// A case with `existing` is read-only: it names the object to read. `testedIn` names the file that covers an older row.
import { addCheckClass, SAVE_POINT } from "../enhancements/support.ts";
import { buildClassSource } from "../support/objects.ts";

export const RELEASES = ["740", "750", "758", "btp"];
const FROM_758 = ["758", "btp"];
const FROM_750 = ["750", ...FROM_758];
const toJson = JSON.stringify;

const createHeaderCase = (name) => ({ name, releases: ["btp"], edit: ["Sample", "Changed"] });

/** `prefix` is `enho` or `enhs`. */
const buildBadiDocument = (prefix, content) =>
  `<${prefix}:objectData xmlns:${prefix}="http://www.sap.com/adt/enhancements/${prefix}" ` +
  `xmlns:adtcore="http://www.sap.com/adt/core"><${prefix}:contentSpecific><${prefix}:badiTechnology>${content}` +
  `</${prefix}:badiTechnology></${prefix}:contentSpecific></${prefix}:objectData>`;

const buildSpot = (badi) =>
  buildBadiDocument("enhs", `<enhs:badiDefinitions><enhs:badiDefinition enhs:name="${badi}"/></enhs:badiDefinitions>`);

const OLDER_IMPLEMENTATION = buildBadiDocument(
  "enho",
  '<enho:badiImplementations><enho:badiImplementation enho:name="ZOLDER" enho:isActive="true">' +
    '<enho:badiDefinition adtcore:name="ZBADI_OLDER"/><enho:implementingClass adtcore:name="ZCL_ORDER_CHECK"/>' +
    "</enho:badiImplementation></enho:badiImplementations>",
);

export function addPrerequisites(sap) {
  sap.add({ type: "ENHS/XS", name: "ZOLDER_SPOT", source: buildSpot("ZBADI_OLDER") });
  sap.add({ type: "ENHS/XSB", name: "ZNEWER_SPOT", source: buildSpot("ZBADI_NEWER") });
  sap.add({ type: "ENHO/XH", name: "ZOLDER_IMPLEMENTATION", source: OLDER_IMPLEMENTATION });
  addCheckClass(sap);
  sap.add({ type: "CLAS", name: "ZCL_JOB", source: buildClassSource("ZCL_JOB") });
  sap.add({ type: "SAJC", name: "ZCATALOG", source: toJson({ generalInformation: { className: "ZCL_JOB" } }) });
  sap.add({ type: "CHDO", name: "ZCHANGES", source: toJson({ tablesAndStructures: [{ name: "ZINVOICE" }] }) });
}

export const casesByType = {
  ...Object.fromEntries(
    ["DOMA/DD", "DTEL/DE", "TABL/DT", "TABL/DS", "TTYP/DA", "MSAG/N", "DEVC/K"]
      .concat("DDLS/DF", "DDLX/EX", "DCLS/DL", "BDEF/BDO", "SRVD/SRV", "SRVB/SVB")
      .map((id) => [id, { testedIn: "dictionary/types.test.ts" }]),
  ),
  ...Object.fromEntries(
    ["PROG/P", "PROG/I", "CLAS/OC", "INTF/OI"].map((id) => [id, { testedIn: "source/write.test.ts" }]),
  ),
  ...Object.fromEntries(["FUGR/F", "FUGR/FF", "FUGR/I"].map((id) => [id, { testedIn: "functions/groups.test.ts" }])),
  "XSLT/VT": {
    name: "ZSIMPLE",
    releases: FROM_750,
    source: '<?sap.transform simple?>\n<tt:transform xmlns:tt="http://www.sap.com/transformation-templates">\n' +
      "<tt:template><First/></tt:template>\n</tt:transform>",
    edit: ["First", "Second"],
  },
  "ENQU/DL": {
    name: "EZINVOICE",
    releases: FROM_758,
    source: toJson({ table: "zinvoice", secondaryTables: ["zinvoice_item"] }),
    edit: ['"allowRfc": false', '"allowRfc": true'],
  },
  "TYPE/DG": {
    name: "ZPOOL",
    releases: ["750", "758"],
    refusals: { btp: "This SAP release offers no type group creation over ADT" },
    source: "TYPE-POOL zpool.\nTYPES zpool_code TYPE c LENGTH 4.",
    edit: ["LENGTH 4", "LENGTH 8"],
  },
  "SUSO/B": {
    name: "ZINVOICE_A",
    releases: FROM_758,
    source: toJson({ objectClass: "test", fields: ["bukrs", "actvt"], activities: ["2", "03"] }),
    edit: ['"02"', '"06"'],
  },
  "SKTD/TYP": {
    name: "ZCL_JOB",
    releases: FROM_758,
    source: toJson({ objectType: "CLAS", text: "# Größe <&>\n\n```abap\nFirst\n```" }),
    edit: ["First", "第二"],
  },
  "TABL/DTI": {
    name: "ZINVOICE~001",
    releases: FROM_758,
    source: toJson({ indexFields: [{ fieldName: "customer" }] }),
    edit: ["CUSTOMER", "AMOUNT"],
  },
  "NROB/NRO": {
    name: "ZNUMBERS",
    releases: FROM_758,
    source: toJson({ interval: { numberLengthDomain: "zdo_invoice_id", percentWarning: 10, rolling: false } }),
    edit: [": 10", ": 25"],
  },
  "APLO/TYP": {
    name: "ZLOG",
    releases: FROM_758,
    source: toJson({ subobjects: [{ name: "RUN", description: "First" }] }),
    edit: ["First", "Second"],
  },
  "SAJC": {
    name: "ZJOB_ENTRY",
    releases: FROM_758,
    source: toJson({ generalInformation: { className: "zcl_job" } }),
    edit: ["Sample", "Changed"],
  },
  "SAJT": {
    name: "ZJOB_TEMPLATE",
    releases: FROM_758,
    source: toJson({
      generalInformation: { catalogName: "zcatalog" },
      parameters: { singleValueParameters: [{ name: "P_MODE", value: "First" }] },
    }),
    edit: ["First", "Second"],
  },
  "EVTB/EVB": {
    name: "ZEVENTS",
    releases: FROM_758,
    source: toJson({ producerNamespace: "z.demo", boName: "Invoice", boOperation: "First" }),
    edit: ["First", "Second"],
  },
  "DESD/TYP": createHeaderCase("ZSCHEMA"),
  "CSNM/TYP": createHeaderCase("ZMODEL"),
  "COTA/TYP": createHeaderCase("ZTARGET"),
  "EVTO/EVO": createHeaderCase("ZEVENT"),
  "DRTY/STY": {
    name: "ZSIMPLE_TYPE",
    releases: FROM_758,
    source: "define type ZSIMPLE_TYPE : abap.char(4);",
    edit: ["(4)", "(8)"],
  },
  "DSFD/SCF": {
    name: "ZRATIO",
    releases: FROM_758,
    source: "define scalar function ZRATIO with parameters p : abap.int4 returns abap.int8",
    edit: ["int4", "int2"],
  },
  "DTSC/TYP": {
    name: "ZCACHE",
    releases: ["btp"],
    source: "define static cache ZCACHE on ZINVOICE { customer } retention 60 s;",
    edit: ["60", "90"],
  },
  "ENHO/XHH": {
    name: "ZPLUGIN",
    releases: ["758"],
    refusals: { btp: "This SAP release offers no creation of source plug-ins over ADT" },
    args: { enhances: "SAPMV45A", option: SAVE_POINT },
    source: "  gs_order-kunnr = '4711'.",
    edit: ["4711", "4712"],
  },
  "ENHO/XHB": {
    name: "ZIMPLEMENTATION",
    releases: FROM_758,
    args: { objectType: "ENHO", enhances: "BADI_SD_ORDER_CHECK", implementingClass: "ZCL_ORDER_CHECK" },
    edit: ['"description": "Sample"', '"description": "Changed"'],
  },
  "ENHO/XH": { existing: "ZOLDER_IMPLEMENTATION", releases: FROM_750, contains: "ZCL_ORDER_CHECK" },
  "ENHS/XS": { existing: "ZOLDER_SPOT", releases: FROM_750, contains: "ZBADI_OLDER" },
  "ENHS/XSB": { existing: "ZNEWER_SPOT", releases: FROM_758, contains: "ZBADI_NEWER" },
  "TRAN/T": { existing: "SE38", releases: RELEASES, contains: "SE38" },
  "SHLP/DH": { existing: "H_T000", releases: RELEASES, contains: "H_T000" },
  "VIEW/DV": { existing: "V_USR_NAME", releases: RELEASES, contains: "V_USR_NAME" },
  "AUTH": { existing: "ACTVT", releases: FROM_758, contains: "ACTIV_AUTH" },
  "WAPA/WO": { existing: "DEMO_APP", releases: RELEASES, contains: "DEMO_APP" },
  "CHDO/CHD": { existing: "ZCHANGES", releases: FROM_758, contains: "ZINVOICE" },
};
