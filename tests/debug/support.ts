import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

export const RUNNER_SOURCE = `CLASS zcl_runner DEFINITION PUBLIC.
  PUBLIC SECTION.
    INTERFACES if_oo_adt_classrun.
    METHODS double IMPORTING iv_value TYPE i RETURNING VALUE(rv_value) TYPE i.
ENDCLASS.
CLASS zcl_runner IMPLEMENTATION.
  METHOD if_oo_adt_classrun~main.
    TYPES: BEGIN OF ty_row, id TYPE i, code TYPE c LENGTH 8, END OF ty_row.
    DATA lt_rows TYPE STANDARD TABLE OF ty_row WITH EMPTY KEY.
    DATA lv_amount TYPE p LENGTH 8 DECIMALS 2 VALUE '-123.45'.
    DATA lv_sum TYPE i.
    DO 10 TIMES.
      APPEND VALUE #( id = 0 - sy-index code = ' 47-' ) TO lt_rows.
    ENDDO.
    lv_sum = double( 4711 ).
    IF lv_sum < 0.
      lv_sum = 0.
    ENDIF.
    out->write( |Sum { lv_sum }| ).
  ENDMETHOD.
  METHOD double.
    rv_value = iv_value * 2.
  ENDMETHOD.
ENDCLASS.`;

export const findLine = (source, text) => source.split("\n").findIndex((line) => line.includes(text)) + 1;
export const createBreakpoint = (text, fields = {}) => ({ line: findLine(RUNNER_SOURCE, text), ...fields });
export const buildRunnerArgs = (text, fields = {}) => ({
  objectUri: "CLAS ZCL_RUNNER",
  breakpoints: [createBreakpoint(text)],
  ...fields,
});

export const addRunner = (sap) => sap.add({ type: "CLAS", name: "ZCL_RUNNER", source: RUNNER_SOURCE });

export async function startDebugFixture(sim = {}) {
  const fixture = await startFixture({ sim, settings: { ABAP_MCP_TOOLSETS: "all", ABAP_MCP_ALLOW_DATA: "true" } });
  addRunner(fixture.sap);
  return fixture;
}

/** Eclipse's listener and breakpoints have the id `ECLIPSE`. */
export function listOwnResources({ system: { debugger: { breakpoints, polls, debuggees } } }) {
  return [
    ...breakpoints.filter(({ id }) => id !== "ECLIPSE").map(() => "breakpoint"),
    ...[...polls].filter(({ ideId }) => ideId !== "ECLIPSE").map(() => "listener"),
    ...[...debuggees].map(() => "debuggee"),
  ];
}

export const assertNothingRemains = (sap) => assert.deepEqual(listOwnResources(sap), []);

export function addEclipseBreakpoint({ system }, user = "DEVELOPER") {
  const source = { object: system.repository.get("PROG", "ZINVOICE_REPORT"), part: "main" };
  system.debugger.breakpoints.push({ id: "ECLIPSE", user, mainProgram: "ZINVOICE_REPORT", source, line: 1 });
}

/** Returns the listener. */
export function addEclipseListener({ system }, user = "DEVELOPER") {
  system.debugger.waitForDebuggee({ user, ideId: "ECLIPSE", isNotifiedOnConflict: true }, 600_000);
  return system.debugger.listPolls(user).at(-1);
}
