import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

const TEST_INCLUDE_URI = "/sap/bc/adt/oo/classes/zcl_tested/includes/testclasses";
const createClassSource = (name, body = "") =>
  `CLASS ${name} DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    METHODS run.\nENDCLASS.\n` +
  `CLASS ${name} IMPLEMENTATION.\n  METHOD run.\n    " body\n    ${body}\n  ENDMETHOD.\nENDCLASS.`;
const createTestClass = (name, risk = "HARMLESS") =>
  `CLASS ${name} DEFINITION FOR TESTING RISK LEVEL ${risk} DURATION LONG.\n  PRIVATE SECTION.\n` +
  `    METHODS works FOR TESTING.\nENDCLASS.\nCLASS ${name} IMPLEMENTATION.\n  METHOD works.\n  ENDMETHOD.\nENDCLASS.\n`;
const addClass = (sap, name, { body = "", tests = undefined, ...rest } = {}) =>
  sap.add({
    type: "CLAS",
    name,
    source: createClassSource(name, body),
    includes: tests && { testclasses: tests },
    ...rest,
  });
const listTestRuns = (sap) => sap.requests.filter(({ path }) => path.endsWith("testruns"));

Deno.test("adt_run_unit_tests", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.add({ type: "DEVC", name: "$ZTOP" });
  sap.add({ type: "DEVC", name: "$ZSUB", package: "$ZTOP" });
  addClass(sap, "ZCL_TESTED", { tests: createTestClass("ltc"), package: "$ZSUB" });
  addClass(sap, "ZCL_RISKY", { tests: createTestClass("ltc", "DANGEROUS"), package: "$ZTOP" });
  addClass(sap, "ZCL_BARE");
  addClass(sap, "CL_THEIRS", { tests: createTestClass("ltc", "DANGEROUS") });
  const runTests = (args) => fixture.expectSuccess("adt_run_unit_tests", args);

  await t.step("reports a pass, and a failure with its line", async () => {
    assert.deepEqual(await runTests({ objectUri: "ZCL_TESTED" }), {
      passed: true,
      tests: 1,
      failed: 0,
      riskLevel: "harmless",
    });
    const removeFailure = sap.failTest("ZCL_TESTED", "works", "Expected 1");
    const { passed, failed, findings: [finding] } = await runTests({ objectUri: TEST_INCLUDE_URI });
    removeFailure();
    assert.deepEqual([passed, failed, finding.objectUri, finding.line], [false, 1, TEST_INCLUDE_URI, 6]);
    assert.match(finding.text, /Expected 1/);
  });

  await t.step("does not pass without tests, and fails for a missing object", async () => {
    for (const objectUri of ["ZCL_BARE", "ZCL_RISKY"]) {
      const { passed, notRun } = await runTests({ objectUri });
      assert.deepEqual([passed, Boolean(notRun)], [false, true], objectUri);
    }
    await fixture.expectFailure("notFound", "adt_run_unit_tests", { objectUri: "CLAS ZCL_NONE" });
    await fixture.expectFailure("notFound", "adt_run_unit_tests", { package: "ZNONE" });
    await fixture.expectFailure("input", "adt_run_unit_tests", {});
  });

  await t.step("covers subpackages and an include's main program, and reports an untested draft", async () => {
    assert.equal((await runTests({ package: "$ztop" })).tests, 1);
    sap.add({ type: "INCL", name: "ZMAIN_TESTS", source: createTestClass("ltc") });
    sap.add({ type: "PROG", name: "ZMAIN", source: "REPORT zmain.\nINCLUDE zmain_tests." });
    await runTests({ objectUri: "ZMAIN_TESTS" });
    assert.match(listTestRuns(sap).at(-1).body, /programs\/programs\/zmain"/);
    sap.saveAs("DEVELOPER", "ZCL_TESTED", createClassSource("ZCL_TESTED", "* new"), { activate: false });
    assert.match((await runTests({ objectUri: "ZCL_TESTED" })).note, /draft/);
    assert.deepEqual(fixture.readAuditLog(), []);
  });

  await t.step("treats dangerous tests as a write: authorized, audited and never retried", async () => {
    const riskLevel = "dangerous";
    assert.equal((await runTests({ package: "$ZTOP", riskLevel })).tests, 2);
    sap.clearRequests();
    await fixture.expectFailure("refused", "adt_run_unit_tests", { objectUri: "CL_THEIRS", riskLevel });
    await fixture.expectFailure("refused", "adt_run_unit_tests", { package: "BASIS", riskLevel });
    for (const settings of [{ ABAP_MCP_READONLY: "true" }, { ABAP_MCP_ALLOWED_PACKAGES: "$ZSUB" }]) {
      await (await fixture.startAnotherServer(settings)).expectFailure("refused", "adt_run_unit_tests", {
        objectUri: "ZCL_RISKY",
        riskLevel,
      });
    }
    assert.deepEqual(listTestRuns(sap), []);
    sap.failNext(/testruns/, "dropAfter");
    const failure = await fixture.expectFailure("network", "adt_run_unit_tests", { objectUri: "ZCL_RISKY", riskLevel });
    assert.deepEqual([listTestRuns(sap).length, failure.written], [1, "unknown"]);
    assert.deepEqual(fixture.readAuditLog().map(({ status }) => status), [
      "success",
      ...Array(4).fill("refused"),
      "failed",
    ]);
  });
});

Deno.test("adt_run_atc and verify", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addClass(sap, "ZCL_TESTED", { tests: createTestClass("ltc") });
  addClass(sap, "ZCL_BREAKS", { body: "BREAK-POINT." });
  const { variant } = sap.atc;

  await t.step("creates a worklist for the variant, runs it and reports the variant", async () => {
    const result = await fixture.expectSuccess("adt_run_atc", { objectUri: "ZCL_BREAKS" });
    assert.deepEqual([result.passed, result.clean, result.variant], [false, false, variant]);
    assert.deepEqual(result.findings.map(({ priority, line }) => [priority, line]), [[1, 8]]);
    assert.equal(sap.requests.find(({ path }) => path.endsWith("atc/worklists")).query.checkVariant, variant);
    assert.equal((await fixture.expectSuccess("adt_run_atc", { package: "$TMP" })).objects, 2);
    assert((await fixture.expectSuccess("adt_run_atc", { objectUri: "ZCL_TESTED" })).clean);
    assert.equal(
      (await fixture.expectSuccess("adt_run_atc", { objectUri: "Z_INVOICE_DUE_DATE" })).notChecked,
      undefined,
    );
  });

  await t.step("does not report an unchecked object as clean", async () => {
    const objectUri = "ZCL_TESTED";
    sap.atc.variant = "";
    assert.match(
      (await fixture.expectFailure("sap", "adt_run_atc", { objectUri })).message,
      /no default check variant/,
    );
    assert((await fixture.expectSuccess("adt_run_atc", { objectUri, variant })).clean);
    Object.assign(sap.atc, { variant, skipsLocalObjects: true });
    const skipped = await fixture.expectSuccess("adt_run_atc", { objectUri });
    assert.deepEqual([skipped.passed, skipped.clean, Boolean(skipped.notChecked)], [false, false, true]);
    sap.atc.skipsLocalObjects = false;
  });

  let editCount = 0;
  const editAndVerify = (args) =>
    fixture.expectSuccess("adt_edit_source", {
      objectUri: "ZCL_TESTED",
      edits: [{ oldString: '" body', newString: `" body ${++editCount}` }],
      verify: ["unit", "atc"],
      ...args,
    });
  const getStatusFlags = (
    { success, verified, written, activated, unit, atc },
  ) => [success, verified, written, activated, unit?.passed, atc?.passed];

  await t.step("edits, activates, tests and checks in one call", async () => {
    assert.deepEqual(getStatusFlags(await editAndVerify()), [true, true, true, true, true, true]);
    const source = createClassSource("ZCL_TESTED", "BREAK-POINT.");
    await fixture.expectSuccess("adt_read_source", { objectUri: "ZCL_TESTED" });
    const written = await fixture.expectSuccess("adt_write_source", { objectUri: "ZCL_TESTED", source, verify: "atc" });
    assert.deepEqual(getStatusFlags(written), [false, false, true, true, undefined, false]);
    assert.equal(written.atc.findings[0].line, 8);
    await fixture.expectSuccess("adt_undo", { changeId: written.changeId });
  });

  await t.step("keeps the change and reports it when verification fails or cannot run", async () => {
    const removeFailure = sap.failTest("ZCL_TESTED", "works", "Expected 1");
    assert.deepEqual(getStatusFlags(await editAndVerify()), [false, false, true, true, false, true]);
    removeFailure();
    sap.failNext(/atc\/runs/, 500);
    const unchecked = await editAndVerify();
    assert.deepEqual(getStatusFlags(unchecked), [false, false, true, true, true, false]);
    assert.match(unchecked.atc.notRun, /HTTP 500/);
    assert(sap.getSource("ZCL_TESTED", { version: "active" }).includes(`body ${editCount}`));
    assert.equal(fixture.readAuditLog().at(-1).status, "success");

    sap.clearRequests();
    assert.deepEqual(getStatusFlags(await editAndVerify({ activate: false })), [
      false,
      false,
      true,
      false,
      false,
      false,
    ]);
    assert.deepEqual(listTestRuns(sap), []);
  });
});

Deno.test("adt_run_atc is unsupported on a release without ATC", async () => {
  await using fixture = await startFixture({ sim: { release: "740" } });
  await fixture.expectFailure("unsupported", "adt_run_atc", { objectUri: "ZCL_INVOICE" });
});
