// A few objects with SAP's names. Their texts are the simulator's own.
import type { ObjectSpec } from "./add-object.ts";
import { classicObjects } from "./classic-objects.ts";
import { createDataElementSpec, createDomainSpec, createStructureSpec, createTableSpec } from "./dictionary.ts";

export const standardObjects: ObjectSpec[] = [
  createDomainSpec("MANDT", "Client", "CLNT 3"),
  createDataElementSpec("MANDT", "Client", "MANDT"),
  createDomainSpec("WAERS", "Currency key", "CUKY 5"),
  createDataElementSpec("WAERS", "Currency Key", "WAERS", "Currency"),
  createTableSpec(
    "T000",
    "Clients",
    `key mandt : mandt not null; mtext : abap.char(25); ort01 : abap.char(25); mwaer : waers;
    cccategory : abap.char(1); cccoractiv : abap.char(1); ccnocliind : abap.char(1); logsys : abap.char(10);`,
  ),
  createStructureSpec(
    "BAPIRET2",
    "Return Parameter",
    "type : abap.char(1); id : abap.char(20); number : abap.numc(3); message : abap.char(220);",
  ),
  {
    type: "CLAS",
    name: "CL_ABAP_TYPEDESCR",
    description: "Runtime Type Services",
    source: `CLASS cl_abap_typedescr DEFINITION PUBLIC ABSTRACT CREATE PUBLIC.
  PUBLIC SECTION.
    DATA absolute_name TYPE string READ-ONLY.
    METHODS get_relative_name RETURNING VALUE(p_relative_name) TYPE string.
ENDCLASS.

CLASS cl_abap_typedescr IMPLEMENTATION.
  METHOD get_relative_name.
    p_relative_name = substring_after( val = absolute_name sub = '=' occ = -1 ).
  ENDMETHOD.
ENDCLASS.`,
  },
  {
    type: "INTF",
    name: "IF_OO_ADT_CLASSRUN",
    description: "Implement this interface to execute an ABAP class",
    source: `INTERFACE if_oo_adt_classrun PUBLIC.
  METHODS main IMPORTING out TYPE REF TO if_oo_adt_classrun_out.
ENDINTERFACE.`,
  },
  {
    type: "PROG",
    name: "RSPARAM",
    description: "Display Profile Parameters",
    source: "REPORT rsparam.\n\nSTART-OF-SELECTION.\n  WRITE / sy-sysid.",
  },
  { type: "FUGR", name: "SRFC", description: "RFC administration" },
  {
    type: "FUNC",
    name: "RFC_PING",
    group: "SRFC",
    description: "RFC Ping",
    attributes: { "fmodule:processingType": "rfc" },
  },
  { type: "TRAN", name: "SE38", description: "ABAP Editor", attributes: { program: "RSABAPPROGRAM" } },
  ...classicObjects,
];
