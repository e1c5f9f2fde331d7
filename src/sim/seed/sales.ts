// A small sales order program with SAP's names, and one of each way to extend it. The texts are the simulator's own.
import type { Release } from "../releases.ts";
import { addPrefix, declareNamespaces, renderXml } from "../xml.ts";
import type { ObjectSpec } from "./add-object.ts";
import { createTableSpec } from "./dictionary.ts";

function createSpotSpec({ basis }: Release): ObjectSpec {
  const check = renderXml(
    "enhs:filterCheck",
    { "xsi:type": "enhcore:DictionaryCheck" },
    renderXml("enhcore:checkObject", addPrefix("adtcore", { type: "DTEL/DE", name: "WAERS" })),
  );
  const definition = renderXml(
    "enhs:badiDefinition",
    addPrefix("enhs", { name: "BADI_SD_ORDER_CHECK", shorttext: "Checks a sales order", singleUse: false }),
    renderXml("enhs:interface", addPrefix("adtcore", { type: "INTF/OI", name: "IF_SD_ORDER_CHECK" })),
    renderXml(
      "enhs:filters",
      {},
      renderXml("enhs:filter", addPrefix("enhs", { filterName: "CURRENCY", filterType: "C" }), check),
    ),
  );
  const source = renderXml(
    "enhs:objectData",
    declareNamespaces("enhs", "enhcore", "xsi", "adtcore"),
    renderXml("enhs:contentCommon", addPrefix("enhs", { toolType: "BADI_DEF", internal: false })),
    renderXml(
      "enhs:contentSpecific",
      {},
      renderXml("enhs:badiTechnology", {}, renderXml("enhs:badiDefinitions", {}, definition)),
    ),
  );
  return { type: basis >= 758 ? "ENHSB" : "ENHS", name: "ES_SD_ORDER", description: "Sales order processing", source };
}

function createOrderTableSpec(): ObjectSpec {
  const fields =
    "key mandt : mandt not null; key vbeln : abap.char(10) not null; kunnr : abap.char(10); waerk : waers;";
  const spec = createTableSpec("VBAK", "Sales Document: Header Data", fields);
  return { ...spec, source: spec.source!.replace("#NOT_EXTENSIBLE", "#EXTENSIBLE_ANY") };
}

const PROGRAM_SOURCE = `PROGRAM sapmv45a.

DATA gs_order TYPE vbak.

INCLUDE mv45afzz.
INCLUDE mv45af0b.`;

const SAVE_SOURCE = `FORM save_order.
  DATA lo_check TYPE REF TO badi_sd_order_check.
  DATA lo_basic TYPE REF TO if_ex_sd_order_basic.

  GET BADI lo_check FILTERS currency = gs_order-waerk.
  CALL BADI lo_check->check EXPORTING is_order = gs_order.
  cl_exithandler=>get_instance( CHANGING instance = lo_basic ).
  CALL CUSTOMER-FUNCTION '002'.
ENHANCEMENT-POINT save_order_01 SPOTS es_sapmv45a.
  PERFORM userexit_save_document.
ENDFORM.

FORM default_currency.
ENHANCEMENT-SECTION default_currency_01 SPOTS es_sapmv45a.
  gs_order-waerk = 'EUR'.
END-ENHANCEMENT-SECTION.
ENDFORM.`;

export const getSalesSpecs = (release: Release): ObjectSpec[] => [
  createOrderTableSpec(),
  {
    type: "INTF",
    name: "IF_SD_ORDER_CHECK",
    description: "Checks a sales order",
    source: "INTERFACE if_sd_order_check PUBLIC.\n  METHODS check IMPORTING is_order TYPE vbak.\nENDINTERFACE.",
  },
  {
    type: "INTF",
    name: "IF_EX_SD_ORDER_BASIC",
    description: "Basic sales order BAdI",
    attributes: { classicBadi: "SD_ORDER_BASIC" },
  },
  createSpotSpec(release),
  { type: "FUGR", name: "XVVA", description: "Customer exits for sales" },
  {
    type: "FUNC",
    name: "EXIT_SAPMV45A_002",
    group: "XVVA",
    description: "Customer exit before saving",
    attributes: { exitEnhancement: "V45A0002" },
  },
  { type: "INCL", name: "MV45AFZZ", description: "User exits", source: "FORM userexit_save_document.\nENDFORM." },
  { type: "INCL", name: "MV45AF0B", description: "Saving a sales order", source: SAVE_SOURCE },
  {
    type: "PROG",
    name: "SAPMV45A",
    description: "Sales order processing",
    source: PROGRAM_SOURCE,
    attributes: { "program:programType": "modulePool" },
  },
  {
    type: "TRAN",
    name: "VA01",
    description: "Create Sales Order",
    attributes: { program: "SAPMV45A", screen: "0101" },
  },
];
