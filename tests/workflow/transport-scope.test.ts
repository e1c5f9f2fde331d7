import assert from "node:assert/strict";
import { addPlugin } from "../enhancements/support.ts";
import { startFixture } from "../support/fixture.ts";
import { addClass, addProgram } from "../support/objects.ts";
import { createXmlResponse } from "../support/responses.ts";

const TEST_CLASS =
  "CLASS ltc DEFINITION FOR TESTING RISK LEVEL HARMLESS.\nPRIVATE SECTION.\nMETHODS one FOR TESTING.\n" +
  "ENDCLASS.\nCLASS ltc IMPLEMENTATION.\nMETHOD one.\nENDMETHOD.\nENDCLASS.\n";

Deno.test("tests and ATC take a transport as their scope", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.add({ type: "DEVC", name: "ZSCOPE" });
  for (const name of ["ZCL_INSIDE", "ZCL_OUTSIDE", "ZCL_DELETED"]) {
    addClass(sap, name, { includes: { testclasses: TEST_CLASS }, package: "ZSCOPE" });
  }
  sap.failTest("ZCL_OUTSIDE", "one", "Not in the request");
  sap.add({ type: "INCL", name: "ZMAIN_TESTS", source: TEST_CLASS, package: "ZSCOPE" });
  addProgram(sap, "ZMAIN", { source: "REPORT zmain.\nINCLUDE zmain_tests.", package: "ZSCOPE" });
  const objects = ["ZSCOPE", "ZCL_INSIDE", "ZCL_DELETED", "ZMAIN_TESTS"];
  const { number, task } = sap.addTransport({ owner: "DEVELOPER", text: "Scope", objects });
  sap.remove("ZCL_DELETED");
  const runBoth = async (transport = number, prepare = () => {}) => {
    const runTool = (name) => (prepare(), fixture.expectSuccess(name, { transport }));
    return [await runTool("adt_run_unit_tests"), await runTool("adt_run_atc")];
  };
  /** Replaces the request's object list. An entry is `PGMID TYPE NAME`. */
  const replaceEntries = (...entries) => () => {
    const elements = entries.map((entry) =>
      entry.replace(/(\S+) (\S+) (.*)/, '<abap_object pgmid="$1" type="$2" name="$3"/>')
    );
    const body = `<root><request number="${number}" status="D">${elements.join("")}</request></root>`;
    sap.failNext(/transportrequests/, createXmlResponse(body));
  };

  await t.step("covers its objects and the programs of its includes, but not the rest of its package", async () => {
    for (const transport of [number, task.toLowerCase()]) {
      const [unit, atc] = await runBoth(transport);
      assert.deepEqual(
        [unit.passed, unit.tests, atc.passed, atc.objects],
        [true, 2, true, 2],
        JSON.stringify([unit, atc]),
      );
      assert.equal(atc.notListed, "DEVC ZSCOPE, CLAS ZCL_DELETED (deleted)");
    }
    const args = { transport: number, riskLevel: "dangerous" };
    assert.equal((await fixture.expectSuccess("adt_run_unit_tests", args)).tests, 2);
    assert.equal((await fixture.expectSuccess("adt_run_unit_tests", { ...args, test: "zmain ltc" })).tests, 1);
  });

  await t.step("a method's entry selects its class, and entries without code do not prevent a pass", async () => {
    const entries = [
      `LIMU METH ${"ZCL_INSIDE".padEnd(30)}M0`,
      "R3TR TRAN ZX",
      "R3TR TABU T001",
      "R3TR DTEL ZINVOICE_ID",
    ];
    const [unit, atc] = await runBoth(number, replaceEntries(...entries));
    assert.deepEqual([unit.passed, unit.tests, atc.passed], [true, 1, true]);
  });

  await t.step("an enhancement is resolved by search, and counts as deleted only if that finds none", async () => {
    addPlugin(sap, "ZPLUGIN", "BREAK-POINT.");
    const [unit, atc] = await runBoth(number, replaceEntries("R3TR CLAS ZCL_INSIDE", "R3TR ENHO ZPLUGIN"));
    assert.deepEqual([unit.passed, atc.passed, atc.objects], [true, false, 2], JSON.stringify([unit, atc]));

    sap.clearRequests();
    const [, { passed, notListed }] = await runBoth(number, replaceEntries("R3TR CLAS ZCL_INSIDE", "R3TR ENHO ZGONE"));
    assert.deepEqual([passed, notListed], [true, "ENHO ZGONE (deleted)"]);

    // The older format also stands for plug-ins and class enhancements, whose code cannot be read.
    addProgram(sap, "ZSHARED_NAME");
    for (const name of ["ZENHANCEMENT", "ZSHARED_NAME"]) {
      sap.add({
        type: "ENHO/XH",
        name,
        source: '<enho:objectData xmlns:enho="http://www.sap.com/adt/enhancements/enho"/>',
      });
      const prepare = replaceEntries("R3TR CLAS ZCL_INSIDE", `R3TR ENHO ${name}`);
      assert.deepEqual((await runBoth(number, prepare)).map((result) => result.passed), [false, false], name);
      prepare();
      const { notChecked } = await fixture.expectSuccess("adt_review_transport", { transport: number });
      assert(notChecked?.includes(`ENHO ${name}: this server cannot read its type`), String(notChecked));
    }
    assert.deepEqual(sap.requests.filter(({ path }) => path.includes("/enhoxh")), []);
  });

  await t.step("does not pass if an object is not covered, or if there is none", async () => {
    for (
      const [prepare, expectedReason] of [
        [replaceEntries("R3TR CLAS ZCL_INSIDE", "R3TR ENHO ZENHANCEMENT"), /ENHO ZENHANCEMENT/],
        [() => sap.failNext(/GET \S*zcl_inside(\?|$)/, 403), /CLAS ZCL_INSIDE/],
        [replaceEntries("R3TR TRAN ZX"), /No test ran|no object/],
        [() => sap.saveAs("COLLEAGUE", "ZMAIN_TESTS", TEST_CLASS + "\n*", { activate: false }), /draft.*ZMAIN_TESTS/],
      ]
    ) {
      for (const result of await runBoth(number, prepare)) {
        assert.equal(result.passed, false);
        assert.match(result.notChecked ?? result.notRun, expectedReason);
      }
    }
  });

  await t.step("risky tests need permission for every object", async () => {
    addClass(sap, "CL_STANDARD", { includes: { testclasses: TEST_CLASS }, package: "ZSCOPE" });
    replaceEntries("R3TR CLAS ZCL_INSIDE", "R3TR CLAS CL_STANDARD")();
    sap.clearRequests();
    await fixture.expectFailure("refused", "adt_run_unit_tests", { transport: number, riskLevel: "critical" });
    assert.deepEqual(sap.requests.filter(({ path }) => path.endsWith("testruns")), []);
  });

  await t.step("rejects an unknown request and a second scope", async () => {
    await fixture.expectFailure("transport", "adt_run_atc", { transport: "SIMK999999" });
    await fixture.expectFailure("input", "adt_run_unit_tests", { transport: number, package: "ZSCOPE" });
  });
});
