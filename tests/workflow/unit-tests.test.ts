import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addClass, addProgram, buildEdit } from "../support/objects.ts";
import { createXmlResponse } from "../support/responses.ts";

const TEST_RUN = /testruns/;

const createTestClass = (name, additions = "RISK LEVEL HARMLESS") =>
  `CLASS ${name} DEFINITION FOR TESTING ${additions}.\nPRIVATE SECTION.\nMETHODS: one FOR TESTING, two FOR TESTING.\n` +
  "CLASS-METHODS class_teardown.\n" +
  `ENDCLASS.\nCLASS ${name} IMPLEMENTATION.\nMETHOD one.\nENDMETHOD.\nMETHOD two.\nENDMETHOD.\n` +
  "METHOD class_teardown.\nENDMETHOD.\nENDCLASS.\n";

const createRunResponse = (classContent) =>
  createXmlResponse(
    `<runResult><program name="ZCL_SAFE"><testClass name="LTC">${classContent}</testClass></program></runResult>`,
  );

function assertIncomplete(result, expectedReason) {
  assert.equal(result.passed, false, JSON.stringify(result));
  assert.match(result.notChecked, expectedReason);
}

Deno.test("adt_run_unit_tests passes only if every test in scope ran and passed", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.add({ type: "DEVC", name: "$ZTOP" });
  sap.add({ type: "DEVC", name: "$ZSUB", package: "$ZTOP" });
  addClass(sap, "ZCL_SAFE", { includes: { testclasses: createTestClass("ltc") }, package: "$ZTOP" });
  const mixedClasses = createTestClass("ltc") + createTestClass("ltc_risky", "RISK LEVEL DANGEROUS");
  addClass(sap, "ZCL_MIXED", { includes: { testclasses: mixedClasses }, package: "$ZSUB" });
  const runTests = (objectUri, args = {}) => fixture.expectSuccess("adt_run_unit_tests", { objectUri, ...args });
  async function runWithAlert(methods, kind, severity) {
    const removers = methods.map((method) => sap.failTest("ZCL_SAFE", method, "No data", { kind, severity }));
    const result = await runTests("ZCL_SAFE");
    for (const removeAlert of removers) removeAlert();
    return result;
  }

  await t.step("classifies each method by its alerts", async () => {
    for (
      const [methods, kind, severity, expected] of [
        [["one", "two"], "abortion", "tolerable", [false, 0, 0, 2]],
        [["one"], "abortion", "tolerable", [false, 1, 0, 1]],
        [["one"], "warning", "tolerable", [true, 2, 0, undefined]],
        [["one"], "failedAssertion", "tolerable", [false, 2, 1, undefined]],
        [["one"], "runtimeAbortion", "fatal", [false, 2, 1, undefined]],
        [["class_teardown"], "abortion", "tolerable", [false, 2, 0, undefined]],
        [["class_teardown"], "exception", "critical", [false, 2, 0, undefined]],
      ]
    ) {
      const { passed, tests, failed, skipped, findings } = await runWithAlert(methods, kind, severity);
      assert.deepEqual([passed, tests, failed, skipped], expected, `${methods} ${kind} ${severity}`);
      assert.match(findings[0].text, /No data/);
    }
  });

  await t.step("names the classes that SAP omits for their risk level", async () => {
    for (const args of [{ objectUri: "ZCL_MIXED" }, { package: "$ZTOP" }]) {
      const result = await fixture.expectSuccess("adt_run_unit_tests", args);
      assertIncomplete(result, /riskLevel.*ZCL_MIXED LTC_RISKY \(dangerous\)/);
      assert.deepEqual(result.skippedClasses, ["ZCL_MIXED LTC_RISKY"]);
    }
    assert((await runTests("ZCL_MIXED", { riskLevel: "dangerous" })).passed);
    const { verified, unit } = await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit("ZCL_MIXED", "m0 first", "x", { verify: "unit" }),
    );
    assert.deepEqual([verified, unit.skippedClasses], [false, ["ZCL_MIXED LTC_RISKY"]]);
  });

  await t.step("finds omitted classes in the includes of programs and function groups", async () => {
    sap.add({ type: "INCL", name: "ZMAIN_TESTS", source: createTestClass("ltc_default", "") });
    addProgram(sap, "ZMAIN", { source: `REPORT zmain.\nINCLUDE zmain_tests.\n${createTestClass("ltc")}` });
    assertIncomplete(await runTests("ZMAIN"), /ZMAIN LTC_DEFAULT \(critical\)/);
    sap.add({ type: "FINC", name: "LZGROUPT99", group: "ZGROUP", source: mixedClasses });
    assertIncomplete(await runTests("FUGR ZGROUP"), /ZGROUP LTC_RISKY/);
  });

  await t.step("a partial or unknown response does not pass", async () => {
    const createMethod = (name, content = "") => `<testMethod name="${name}">${content}</testMethod>`;
    const createAlert = (kind, title) => `<alert kind="${kind}" severity="tolerable"><title>${title}</title></alert>`;
    for (
      const [classContent, expectedReason] of [
        [createMethod("ONE"), /ZCL_SAFE LTC TWO/],
        [createAlert("warning", "No execution, duration exceeds the limit"), /ZCL_SAFE LTC/],
        [createMethod("ONE") + createMethod("TWO", createAlert("unheard", "Odd")), /unheard/],
        [createMethod("ONE") + createMethod("TWO", "<alerts><problem/></alerts>"), /problem/],
      ]
    ) {
      sap.failNext(TEST_RUN, createRunResponse(classContent));
      assertIncomplete(await runTests("ZCL_SAFE"), expectedReason);
    }
    sap.failNext(TEST_RUN, createRunResponse(createMethod("ONE") + createMethod("TWO")));
    assertIncomplete(await fixture.expectSuccess("adt_run_unit_tests", { package: "$ZTOP" }), /ZCL_MIXED LTC\b/);
  });

  await t.step("an unreadable test include does not pass", async () => {
    sap.failNext(/zcl_safe\/includes\/testclasses/, 500);
    assertIncomplete(await runTests("ZCL_SAFE"), /ZCL_SAFE/);
  });

  await t.step("an inactive draft in scope does not pass", async () => {
    sap.saveAs("COLLEAGUE", "ZCL_SAFE", "", { include: "testclasses", activate: false });
    assertIncomplete(await runTests("ZCL_SAFE"), /draft.*ZCL_SAFE/);
  });
});

Deno.test("adt_run_unit_tests is refused on a production system", async () => {
  for (const options of [{ sim: { clients: { "001": "P" } } }, { settings: { ABAP_MCP_SYSTEM_ROLE: "prod" } }]) {
    await using fixture = await startFixture(options);
    for (
      const args of [{ objectUri: "ZCL_INVOICE" }, { package: "ZDEMO" }, { package: "ZDEMO", riskLevel: "critical" }]
    ) {
      await fixture.expectFailure("refused", "adt_run_unit_tests", args);
    }
    assert.deepEqual(fixture.sap.requests.filter(({ path }) => TEST_RUN.test(path)), []);
  }
});
