import assert from "node:assert/strict";
import { findReferences } from "../../src/abap/references.ts";
import { extractDefinition } from "../../src/abap/class-definitions.ts";

const declarations = `CLASS zcl_me DEFINITION PUBLIC. PUBLIC SECTION.
  TYPES: BEGIN OF ty_row, matnr TYPE i, END OF ty_row, ty_rows TYPE TABLE OF ty_row.
  DATA: rows TYPE ty_rows, flag.
ENDCLASS.
INTERFACE lif_own. ENDINTERFACE.
CLASS zcl_far DEFINITION LOAD.`;

Deno.test("global names are found with their usage, and local and built-in ones are not", () => {
  const cases = {
    "DATA: a TYPE TABLE FOR CREATE zi_a, b TYPE STRUCTURE FOR UPDATE zi_a. INCLUDE STRUCTURE zs.": "type ZS",
    "DATA: a TYPE REF TO zcl_far, matnr TYPE matnr, c TYPE SORTED TABLE OF zrow WITH UNIQUE KEY k, d TYPE mara-mtart.":
      "class ZCL_FAR, type MATNR, type ZROW, table MARA",
    "DATA: a TYPE string, b TYPE ty_row-matnr, c LIKE LINE OF rows, d LIKE flag, e LIKE sy-datum, f LIKE kna1-kunnr.":
      "table KNA1",
    "DATA: a TYPE REF TO lif_own, b TYPE zcl_me=>ty_row, c TYPE zif_a=>ty-f, d TYPE abap_bool.": "class ZIF_A",
    "CLASS x DEFINITION INHERITING FROM /n/cl_b. INTERFACES: zif_a, lif_own.": "class /N/CL_B, class ZIF_A",
    "METHODS m IMPORTING t TYPE ANY TABLE u TYPE any RAISING zcx_a RESUMABLE(zcx_b).": "class ZCX_A, class ZCX_B",
    "CATCH BEFORE UNWIND zcx_a zcx_b INTO error. RAISE EXCEPTION TYPE zcx_c.": "class ZCX_A, class ZCX_B, class ZCX_C",
    'x = NEW zcl_a( VALUE zs( ) )->zif_b~run( |{ zcl_c=>d } zcl_no=>e| ). y = NEW #( ). " zcl_no=>x':
      "class ZCL_A, type ZS, class ZIF_B, class ZCL_C",
    "SELECT h~a FROM zhead AS h JOIN zitem AS i ON h~k = @zcl_a=>k WHERE a LIKE b INTO TABLE @rows.":
      "table ZHEAD, table ZITEM, class ZCL_A",
    "UPDATE za FROM row. MODIFY zb FROM row. MODIFY rows FROM row. DELETE FROM zc WHERE a LIKE b. SELECT * FROM @rows.":
      "table ZA, table ZB, table ZC",
    "CALL FUNCTION 'Z_A' EXPORTING type = x. CALL FUNCTION name. MESSAGE e1(z) TYPE kind RAISING failed.":
      "function Z_A",
  };
  for (const [text, expected] of Object.entries(cases)) {
    const references = findReferences(`${text}\n${text}`, declarations);
    assert.equal(references.map(({ name, usage }) => `${usage} ${name}`).join(", "), expected);
  }
});

Deno.test("public signatures are listed one per line, without comments", () => {
  const source = `CLASS zcl_b DEFINITION DEFERRED.
CLASS zcl_a DEFINITION
  PUBLIC FINAL .
  PUBLIC SECTION.
    "! Adds up.
    METHODS: total IMPORTING !net TYPE i " net
               RETURNING VALUE(sum) TYPE i ##NEEDED,
             clear.
    CONSTANTS gap TYPE string VALUE '!  "'.
  PRIVATE SECTION.
    DATA secret TYPE i.
ENDCLASS.`;
  assert.deepEqual(extractDefinition(source).split("\n"), [
    "CLASS zcl_a DEFINITION PUBLIC FINAL.",
    "PUBLIC SECTION.",
    "METHODS total IMPORTING net TYPE i RETURNING VALUE(sum) TYPE i.",
    "METHODS clear.",
    "CONSTANTS gap TYPE string VALUE '!  \"'.",
    "PRIVATE SECTION.",
    "DATA secret TYPE i.",
  ]);
  assert.equal(
    extractDefinition("INTERFACE zif_a PUBLIC. DATA a TYPE i. ENDINTERFACE."),
    "INTERFACE zif_a PUBLIC.\nDATA a TYPE i.",
  );
});
