import { addClass } from "../support/objects.ts";

export const PROFILED_SOURCE = `CLASS zcl_profiled DEFINITION PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
    METHODS add_up RETURNING VALUE(result) TYPE i.
ENDCLASS.
CLASS zcl_profiled IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    DATA total TYPE i.
    DATA invoice TYPE zinvoice.
    DO 7 TIMES.
      total = total + add_up( ).
      SELECT SINGLE * FROM zinvoice INTO @invoice.
    ENDDO.
    out->write( total ).
  ENDMETHOD.
  METHOD add_up.
    DO 10000 TIMES.
      result = result + 1.
    ENDDO.
  ENDMETHOD.
ENDCLASS.`;

export const addProfiledClass = (sap) => addClass(sap, "ZCL_PROFILED", { source: PROFILED_SOURCE });

/** A trace that the same user has made in Eclipse, and another user's trace of the same class. */
export const addOtherTraces = (sap) =>
  [
    { id: "host_sim_00,AT000001.DAT", user: "DEVELOPER", objectName: "/sap/opu/odata/sap/ZSRV/Invoices('0090000017')" },
    { user: "COLLEAGUE", objectName: "/sap/bc/adt/oo/classrun/ZCL_PROFILED" },
  ].map((spec) => sap.system.traces.add({ description: "Invoice 0090000017", client: "001", at: new Date(), ...spec }));

export const listOwnTraces = (sap) =>
  [...sap.system.traces.files].filter(({ description }) => description.startsWith("abap-adt-mcp"));
