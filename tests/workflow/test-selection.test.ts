import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addClass } from "../support/objects.ts";
import { createXmlResponse } from "../support/responses.ts";

const buildTestClass = (name, methods, additions = "RISK LEVEL HARMLESS") =>
  `CLASS ${name} DEFINITION FOR TESTING ${additions}.\nPRIVATE SECTION.\n` +
  `${methods.map((method) => `METHODS ${method} FOR TESTING.\n`).join("")}ENDCLASS.\nCLASS ${name} IMPLEMENTATION.\n` +
  `${methods.map((method) => `METHOD ${method}.\nENDMETHOD.\n`).join("")}ENDCLASS.\n`;

Deno.test("adt_run_unit_tests runs one test class or method", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const testclasses = buildTestClass("ltc_tax", ["rounds_up", "is_empty"]) + buildTestClass("ltc_total", ["is_empty"]) +
    buildTestClass("ltc_database", ["posts"], "RISK LEVEL DANGEROUS");
  sap.add({ type: "DEVC", name: "$ZTESTS" });
  addClass(sap, "ZCL_TESTED", { includes: { testclasses }, package: "$ZTESTS" });
  sap.failTest("ZCL_TESTED", "rounds_up", "Wrong amount");
  const runTest = (test, args) =>
    fixture.expectSuccess("adt_run_unit_tests", { objectUri: "ZCL_TESTED", test, ...args });
  const countRuns = () => sap.requests.filter(({ path }) => path.endsWith("testruns")).length;

  await t.step("the result covers the selected tests only", async () => {
    for (
      const [test, expected] of [
        ["ltc_total", [true, 1, 0]],
        ["LTC_TAX", [false, 2, 1]],
        ["rounds_up", [false, 1, 1]],
        ["is_empty", [true, 2, 0]],
        ["ltc_tax->is_empty", [true, 1, 0]],
        ["ltc_tax=>is_empty", [true, 1, 0]],
        ["posts", [false, 0, 0]],
      ]
    ) {
      const { passed, tests, failed } = await runTest(test);
      assert.deepEqual([passed, tests, failed], expected, test);
    }
    assert.match((await runTest("posts")).notChecked, /LTC_DATABASE \(dangerous\)/);
    const riskyResult = await runTest("posts", { riskLevel: "dangerous" });
    assert.deepEqual([riskyResult.passed, riskyResult.tests], [true, 1]);
  });

  await t.step("accepts the test name of a finding, also in a package", async () => {
    const [{ test }] = (await runTest()).findings;
    const result = await runTest(test, { objectUri: undefined, package: "$ZTESTS" });
    assert.deepEqual([result.tests, result.selected], [1, ["ZCL_TESTED LTC_TAX ROUNDS_UP"]]);
  });

  await t.step("an unknown name gets the nearest candidates, and runs nothing", async () => {
    const runCount = countRuns();
    for (const [test, expected] of [["round_up", "LTC_TAX ROUNDS_UP"], ["ltc_totl", "LTC_TOTAL"], ["ltc_tax posts"]]) {
      const failure = await fixture.expectFailure("notFound", "adt_run_unit_tests", { objectUri: "ZCL_TESTED", test });
      assert.equal(failure.candidates.length, 7);
      if (expected) assert.equal(failure.candidates[0], expected);
    }
    assert.equal(countRuns(), runCount);
  });

  await t.step("does not pass if SAP reports another test than the selected one", async () => {
    const otherMethod = '<testClass name="LTC_TAX"><testMethod name="IS_EMPTY"/></testClass>';
    sap.failNext(
      /testruns/,
      createXmlResponse(`<runResult><program name="ZCL_TESTED">${otherMethod}</program></runResult>`),
    );
    const { passed, notChecked } = await runTest("rounds_up");
    assert.deepEqual([passed, /ROUNDS_UP/.test(notChecked)], [false, true]);
  });

  await t.step("a test that only a draft has is not found, and the draft is named", async () => {
    sap.saveAs("DEVELOPER", "ZCL_TESTED", buildTestClass("ltc_new", ["added"]), {
      include: "testclasses",
      activate: false,
    });
    const failure = await fixture.expectFailure("notFound", "adt_run_unit_tests", {
      objectUri: "ZCL_TESTED",
      test: "added",
    });
    assert.match(failure.notChecked, /draft.*ZCL_TESTED/);
    assert.equal((await runTest("ltc_total")).passed, false);
  });
});
