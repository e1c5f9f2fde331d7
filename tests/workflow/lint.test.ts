import assert from "node:assert/strict";
import { createTempDirectory, startFixture, startServer } from "../support/fixture.ts";

const formatFindings = ({ findings }) => findings.map(({ severity, rule, line }) => `${line} ${severity} ${rule}`);

Deno.test("adt_lint with a source argument needs no SAP system", async (t) => {
  using directory = createTempDirectory();
  await using server = await startServer({ env: { ABAP_MCP_STATE_DIR: directory.path } });
  const lint = async (...lines) =>
    formatFindings(await server.expectSuccess("adt_lint", { source: lines.join("\r\n") }));

  await t.step("finds errors and risky code at their lines", async () => {
    assert.deepEqual(await lint("REPORT za.", "WRTE 'a'."), ["2 error parser_error"]);
    assert.deepEqual(await lint("IF sy-subrc = 0.", "WRITE 'a'."), ["1 error structure"]);
    assert.deepEqual(await lint("FORM a.", "RETURN.", "WRITE 'a'.", "ENDFORM."), ["3 warning unreachable_code"]);
    assert.deepEqual(await lint("define view entity ZI_A as selct from t000 { key mandt }"), [
      "1 error cds_parser_error",
    ]);
  });

  await t.step("reports valid syntax outside abaplint's grammar as not checked", async () => {
    for (
      const source of [
        "CLASS ltc DEFINITION DEFERRED FOR TESTING.",
        "CREATE OBJECT handler\n  FOR TESTING.",
        "target = CORRESPONDING #( source MAPPING TO ENTITY ).",
        "SET LOCKS OF zi_a\n  ENTITY a FROM keys\n  ENTITY b FROM other_keys\n  FAILED failed.",
        "LOOP AT CORRESPONDING ty( source MAPPING TO ENTITY ) INTO row.\nWRITE row.\nENDLOOP.",
        "READ TABLE amounts INTO DATA(amount) WHERE table_line > 100.",
        "rp_provide_from_last p0001 space pn-begda pn-endda.",
        "INCLUDE zmacros.\nmapfield a b.",
        "managed implementation in class zbp_a unique;\ndefine behavior for ZI_A { create; }",
        "@EndUserText.label: 'A'\ndefine service ZS { expose ZI_A; }",
      ]
    ) {
      const { clean, findings, notChecked } = await server.expectSuccess("adt_lint", { source });
      assert.deepEqual([clean, findings.filter(({ severity }) => severity === "error")], [false, []], source);
      assert.match(notChecked, /line \d.*adt_syntax_check/, source);
    }
  });

  await t.step("finds errors next to syntax outside abaplint's grammar", async () => {
    for (
      const [source, expectedMessage] of [
        ["WRTE 'a'.", /WRTE/],
        ["This is no ABAP.", /This/],
        ["DATA a TYEP i.", /TYEP.*TYPE/],
        ["a = 1\nb = 2.", /period/],
        ["WRITE 'a'", /period/],
        ["a = strlen( b.", /[Uu]nbalanced/],
        ["WRITE 'a.", /literal/],
        ["a = 1 +.", /operand/],
        ["IF a = .\nENDIF.", /operand/],
        ["DATA a TYPE.", /operand/],
        ["IF a = 1.", /ENDIF/],
      ]
    ) {
      const { findings } = await server.expectSuccess("adt_lint", {
        source: `CREATE OBJECT a FOR TESTING.\n${source}`,
      });
      const errors = findings.filter(({ severity }) => severity === "error");
      assert.equal(errors.length, 1, source);
      assert.match(errors[0].text, expectedMessage);
    }
    for (const fields of ["{ key mandt", "{ key mandt as client\n mtext }"]) {
      assert.match(
        (await lint(`define view entity ZI_A as select from t000 ${fields}`))[0],
        /error cds_parser/,
        fields,
      );
    }
  });

  await t.step("preserves line numbers in a function module with a signature", async () => {
    const lines = ["FUNCTION z_a", "  IMPORTING", "    VALUE(iv) TYPE zunknown.", "  WRTE iv.", "ENDFUNCTION."];
    assert.deepEqual(await lint(...lines), ["4 error parser_error"]);
  });

  await t.step("reports no finding for references to external objects", async () => {
    const findings = await lint(
      "CLASS /acme/cl_a DEFINITION PUBLIC INHERITING FROM zcl_base.",
      "  PUBLIC SECTION.",
      "    INTERFACES zif_other.",
      "    DATA row TYPE zunknown.",
      "ENDCLASS.",
      "CLASS /acme/cl_a IMPLEMENTATION.",
      "  METHOD zif_other~run.",
      "    row = zcl_third=>make( inherited ).",
      "  ENDMETHOD.",
      "ENDCLASS.",
    );
    assert.deepEqual(findings, []);
  });

  await t.step("rejects an empty or oversized source", async () => {
    await server.expectFailure("input", "adt_lint", { source: " " });
    await server.expectFailure("limit", "adt_lint", { source: "WRITE 'a'.\n".repeat(50_000) });
  });
});

Deno.test("adt_lint on stored objects", async () => {
  await using fixture = await startFixture();
  for (
    const objectUri of [
      "ZCL_INVOICE",
      "ZIF_INVOICE",
      "ZINVOICE_REPORT",
      "ZINVOICE_REPORT_FORMS",
      "Z_INVOICE_DUE_DATE",
      "ZI_OPEN_INVOICE",
    ]
  ) {
    const { findings } = await fixture.expectSuccess("adt_lint", { objectUri });
    assert.deepEqual(findings.filter(({ severity }) => severity === "error"), [], objectUri);
  }
  fixture.sap.saveAs("DEVELOPER", "ZCL_INVOICE", "*\nCLASS ltc DEFINITON.", {
    include: "testclasses",
    activate: false,
  });
  const [first] = (await fixture.expectSuccess("adt_lint", { objectUri: "ZCL_INVOICE" })).findings;
  assert.deepEqual([first.objectUri, first.line], ["/sap/bc/adt/oo/classes/zcl_invoice/includes/testclasses", 2]);
  const replaced = await fixture.expectSuccess("adt_lint", {
    objectUri: "CLAS ZCL_INVOICE testclasses",
    source: "\n\nWRTE 'a'.",
  });
  assert.deepEqual([replaced.objectUri, formatFindings(replaced)], [first.objectUri, ["3 error parser_error"]]);
  await fixture.expectFailure("unsupported", "adt_lint", { objectUri: "TABL ZINVOICE" });
  await fixture.expectFailure("notFound", "adt_lint", { objectUri: "CLAS ZCL_NONE" });
});

Deno.test("adt_lint covers a group's modules and a program's includes, or lists them in notChecked", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const lint = async (objectUri) => {
    const { clean, findings, notChecked } = await fixture.expectSuccess("adt_lint", { objectUri });
    return [clean, findings.map(({ objectUri, line }) => `${objectUri.split("/").at(-1)} ${line}`), notChecked];
  };
  sap.add({ type: "FUNC", name: "Z_STOP", group: "ZLINT", source: "FUNCTION z_stop.\nBREAK-POINT.\nENDFUNCTION." });
  assert.deepEqual(await lint("FUGR ZLINT"), [false, ["z_stop 2"], undefined]);

  sap.add({ type: "PROG", name: "ZMAIN", source: "REPORT zmain.\nINCLUDE zouter." });
  sap.add({ type: "INCL", name: "ZOUTER", source: "INCLUDE zinner.\nINCLUDE zouter." });
  assert.deepEqual(await lint("ZMAIN"), [false, [], "1 missing, or beyond the size limit: ZINNER"]);
  sap.add({ type: "INCL", name: "ZINNER", source: "BREAK-POINT." });
  assert.deepEqual(await lint("ZMAIN"), [false, ["zinner 1"], undefined]);
  sap.saveAs("DEVELOPER", "ZINNER", "* long\n".repeat(80_000));
  assert.deepEqual(await lint("ZMAIN"), [false, [], "1 missing, or beyond the size limit: ZINNER"]);
  sap.saveAs("DEVELOPER", "ZINNER", "WRITE 'a'.");
  assert.deepEqual(await lint("ZMAIN"), [true, [], undefined]);
  sap.saveAs("DEVELOPER", "ZINNER", "INCLUDE %_cabap.");
  assert.deepEqual(await lint("ZMAIN"), [false, [], "1 missing, or beyond the size limit: %_CABAP"]);
});

Deno.test("adt_lint reports syntax of a later release as an error only where the release lacks it", async () => {
  const source = "REPORT znew.\nREAD TABLE amounts INTO DATA(amount) WHERE table_line > 100.";
  for (const [release, expected] of [["758", ["2 error parser_error"]], ["btp", []]]) {
    await using fixture = await startFixture({ sim: { release } });
    fixture.sap.add({ type: "PROG", name: "ZNEW", source });
    for (const args of [{ objectUri: "PROG ZNEW" }, { source }]) {
      const result = await fixture.expectSuccess("adt_lint", args);
      assert.deepEqual([formatFindings(result), result.clean], [expected, false], release);
    }
  }
});
