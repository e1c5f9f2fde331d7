import assert from "node:assert/strict";
import { runCheck } from "../../src/sim/check/check.ts";
import { collectDependencies } from "../../src/sim/check/lint-files.ts";
import { createDataElementSpec, createTableSpec, createTableTypeSpec, startSimulator } from "../../src/sim/mod.ts";
import { getLatestRevision } from "../../src/sim/state/objects.ts";

const buildClass = (name, declarations, body = "", additions = "") =>
  `CLASS ${name} DEFINITION PUBLIC ${additions}.\nPUBLIC SECTION.\nMETHODS run.\n${declarations}\nENDCLASS.
CLASS ${name} IMPLEMENTATION.\nMETHOD run.\n${body}\nENDMETHOD.\nENDCLASS.`;

async function listErrors(sap, spec) {
  sap.add(spec);
  const object = sap.system.repository.get(spec.type, spec.name);
  const findings = await runCheck({ system: sap.system, object, view: getLatestRevision });
  sap.remove(spec.name, spec.type);
  return findings.filter(({ type }) => type === "E").map(({ text }) => text);
}

const listBodyErrors = (sap, body) =>
  listErrors(sap, { type: "CLAS", name: "ZCL_CASE", source: buildClass("zcl_case", "DATA total TYPE i.", body) });

const VALID_BODIES = [
  "READ ENTITY zr_trip ALL FIELDS WITH VALUE #( ( %key-id = 1 ) ) RESULT FINAL(trips) FAILED DATA(failed).\n" +
  "DATA(copy) = trips.\ntotal = lines( copy ).",
  "DATA handler TYPE REF TO object.\nCREATE OBJECT handler FOR TESTING.",
  "DATA trip TYPE ztrip_d.\ntrip = CORRESPONDING #( trip MAPPING TO ENTITY ).",
  "DATA trip TYPE ztrip_d.\ntrip-hasactiveentity = abap_true.",
  "DATA codes TYPE zcodes.\nLOOP AT codes INTO DATA(code) USING KEY by_code.\nENDLOOP.",
  "DATA codes TYPE zcodes.\n" + "codes = VALUE #( FOR <code> IN codes INDEX INTO position ( <code> ) ).\n".repeat(2),
  "TRY.\nCLEANUP INTO DATA(error).\ntotal = strlen( error->get_text( ) ).\nENDTRY.",
  "DATA texts TYPE string_table.\nFIND 'b' IN TABLE texts RESULTS DATA(match).\ntotal = match-line.",
  "DATA: rows TYPE TABLE OF zinvoice, row TYPE zinvoice.\nCOLLECT row INTO rows ASSIGNING FIELD-SYMBOL(<sum>).\n" +
  "MODIFY TABLE rows FROM row ASSIGNING FIELD-SYMBOL(<row>).\n<sum>-amount = <row>-amount.",
  "DATA matnr TYPE matnr.\nCALL FUNCTION 'SAP_STANDARD' EXPORTING material = matnr.\ncl_sap_standard=>run( matnr ).",
];

const INVALID_BODIES = [
  "totl = 1.",
  "DATA texts TYPE string_table.\nFIND ALL OCCURRENCES OF 'b' IN TABLE texts RESULTS DATA(all).\ntotal = all-line.",
  "DATA trip TYPE zmissing.",
  "total = 1\ntotal = 2.",
  "SELECT * FORM ztrip_d INTO TABLE @DATA(trips).",
  "SELECT COUNT( * ) FROM ztrip_d\nINTO @total\ntotal = 2.",
  "SELECT COUNT( * ) FROM ztrip_d INTO @total WHERE.",
  "READ ENTITY zr_trip ALL FIELDS WITH VALUE #( ( %key-id = 1 ) RESULT DATA(trips).",
  "READ ENTITIES OF zr_missing ENTITY trip ALL FIELDS WITH VALUE #( ) RESULT DATA(trips).",
  "DATA handler TYPE REF TO object.\nCREATE OBJECT handler FOR TESTING.\ntotl = 1.",
  "DATA handler TYPE REF TO object.\nCREATE OBJECT handler FOR TESTING.\nIF total = 1.",
];

Deno.test("the simulator's check accepts what abaplint cannot judge, and reports real errors", async (t) => {
  await using sap = await startSimulator();
  sap.add(createTableSpec("ZTRIP_D", "Drafts", 'key id : abap.int4; "%admin" : include sych_bdl_draft_admin_inc;'));
  sap.add({ type: "BDEF", name: "ZR_TRIP", source: "managed;\ndefine behavior for ZR_TRIP alias Trip { update; }" });
  sap.add(createDataElementSpec("ZCODE", "Code", "ZDO_INVOICE_STATUS"));
  sap.add(createTableTypeSpec("ZCODES", "Codes", "ZCODE"));

  await t.step("statements", async () => {
    for (const body of VALID_BODIES) assert.deepEqual(await listBodyErrors(sap, body), [], body);
    for (const body of INVALID_BODIES) assert.notDeepEqual(await listBodyErrors(sap, body), [], body);
  });

  await t.step("a view selects the fields of a standard include", async () => {
    const source = "define view entity ZI_DRAFT as select from ztrip_d { key id, hasactiveentity }";
    assert.deepEqual(await listErrors(sap, { type: "DDLS", name: "ZI_DRAFT", source }), []);
  });

  await t.step("a check reads a bounded part of a long chain of references, and every superclass", async () => {
    for (let index = 0; index < 30; index++) {
      const previous = `zcl_link${index - 1}`;
      const source = buildClass(`zcl_link${index}`, index ? `DATA next TYPE REF TO ${previous}.` : "");
      sap.add({ type: "CLAS", name: `ZCL_LINK${index}`, source });
      const inheritance = index ? `INHERITING FROM zcl_sub${index - 1}` : "";
      const subclass = `CLASS zcl_sub${index} DEFINITION PUBLIC ${inheritance}.\nENDCLASS.`;
      sap.add({ type: "CLAS", name: `ZCL_SUB${index}`, source: subclass });
    }
    const check = { system: sap.system, view: getLatestRevision };
    const countFiles = (text) => collectDependencies(check, [{ name: "unit", text }], 3).dependencyFiles.length;
    assert.deepEqual([countFiles("zcl_link29"), countFiles("zcl_sub29")], [3, 30]);
    const body = "DATA link TYPE REF TO zcl_link29.\nlink->next->next->next->next->run( ).";
    assert.deepEqual(await listBodyErrors(sap, body), []);
  });
});

Deno.test("a release without RAP rejects its statements", async () => {
  await using sap = await startSimulator({ release: "750" });
  assert.match(String(await listBodyErrors(sap, VALID_BODIES[1])), /Statement is not defined/);
});
