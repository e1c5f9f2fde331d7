import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { addShapes } from "./shapes.ts";

const SHAPE_URI = "/sap/bc/adt/oo/interfaces/zif_shape";

function addViews(sap) {
  const addView = (name, query) =>
    sap.add({ type: "DDLS", name, source: `define view entity ${name} as select from ${query} { key mandt }` });
  addView("ZI_CLIENT", "t000");
  addView("ZC_CLIENT", "ZI_CLIENT left outer join t000 on 1 = 1 association [1] to ZI_OTHER as _Other on 1 = 1");
}

Deno.test("adt_describe_symbol", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addShapes(sap);
  addViews(sap);
  const describe = (objectUri, symbol, line) =>
    fixture.expectSuccess("adt_describe_symbol", { objectUri, symbol, line });

  await t.step("line selects among the symbols of one name", async () => {
    assert.deepEqual(await describe("ZCL_PLAN", "shape->area", 12), {
      name: "ZIF_SHAPE=>AREA",
      kind: "method",
      objectUri: SHAPE_URI,
      line: 9,
      visibility: "public instance",
      signature: "METHODS area IMPORTING scale TYPE i OPTIONAL RETURNING VALUE(result) TYPE i.",
      documentation: "Surface in square units Never negative.",
    });
    const variable = await describe("ZCL_PLAN", "area", 11);
    assert.deepEqual([variable.name, variable.objectUri, variable.line], [
      "AREA",
      "/sap/bc/adt/oo/classes/zcl_plan",
      11,
    ]);
    assert.equal((await describe("ZCL_PLAN", "point")).signature, "POINT TYPE ZIF_SHAPE=>TY_POINT");
  });

  await t.step("resolves an inherited alias, a structured type and a FORM in an include", async () => {
    assert.equal((await describe("ZCL_CUBE", "surface")).name, "ZIF_SHAPE=>AREA");
    assert.match((await describe("ZCL_PLAN", "ty_point")).signature, /x TYPE i,\s+END OF ty_point/);
    assert.equal((await describe("PROG ZPLAN", "print", 4)).objectUri, "/sap/bc/adt/programs/includes/zplan_forms");
  });

  await t.step("lists super- and subtypes, including local ones", async () => {
    const { superTypes, subTypes } = await describe("ZCL_PLAN", "zif_shape");
    assert.deepEqual([superTypes, subTypes.sort()], [[], ["LTD_SHAPE (in ZCL_PLAN)", "ZCL_CUBE", "ZCL_SQUARE"]]);
    assert.deepEqual((await describe("ZCL_CUBE")).superTypes, ["ZCL_SQUARE", "ZIF_SHAPE"]);
    assert.deepEqual((await describe("ZCL_PLAN", "ltd_shape")).superTypes, ["ZIF_SHAPE"]);
  });

  await t.step("lists a CDS view's dependencies, and resolves names in definitions", async () => {
    const { dependencies, associations } = await describe("ZC_CLIENT");
    assert.deepEqual(dependencies, [
      "FROM ZI_CLIENT (CDS_VIEW_ENTITY)",
      "  FROM T000 (TABLE)",
      "LEFT_OUTER_JOIN T000 (TABLE)",
    ]);
    assert.deepEqual(associations, ["ZI_OTHER"]);
    assert.equal((await describe("ZC_CLIENT", "t000")).documentation, "Clients");
    assert.match((await describe("T000", "mtext")).signature, /abap.char\(25\)/);
  });

  await t.step("reports the release state and successor of SAP's objects", async () => {
    sap.add({ type: "CLAS", name: "CL_NEW_API", attributes: { apiState: "RELEASED" } });
    sap.add({
      type: "CLAS",
      name: "CL_OLD_API",
      attributes: { apiState: "DEPRECATED", apiSuccessor: "CLAS CL_NEW_API" },
    });
    const source = "REPORT zapi.\nDATA api TYPE REF TO cl_old_api.\nDATA client TYPE t000.\nCALL FUNCTION 'RFC_PING'.";
    sap.add({ type: "PROG", name: "ZAPI", source });
    assert.deepEqual((await describe("ZAPI", "cl_old_api")).apiRelease, [
      "C1 DEPRECATED, for cloud development, successor CL_NEW_API",
    ]);
    assert.deepEqual((await describe("ZAPI", "t000")).apiRelease, ["C1 NOT_RELEASED"]);
    assert.match((await describe("ZAPI", "rfc_ping")).signature, /^FUNCTION rfc_ping/i);
  });

  await t.step("a wrong name or line gets candidates, and a failed service is reported", async () => {
    const expectFailure = (args) =>
      fixture.expectFailure("input", "adt_describe_symbol", { objectUri: "ZCL_PLAN", ...args });
    assert.equal((await expectFailure({ symbol: "retri" })).candidates[0], "RETRY");
    assert.deepEqual((await expectFailure({ symbol: "point", line: 3 })).occursInLines, [10]);
    await expectFailure({ symbol: "(.*" });
    await expectFailure({ line: 3 });
    await fixture.expectFailure("notFound", "adt_describe_symbol", { objectUri: "CLAS ZCL_NOBODY" });
    sap.failNext(/navigation/, 500);
    const { objectUri, signature, notAvailable } = await describe("ZCL_PLAN", "surface", 13);
    assert.deepEqual([objectUri, signature], [
      undefined,
      "AREA IMPORTING SCALE TYPE I OPTIONAL, RETURNING RESULT TYPE I",
    ]);
    assert.match(notAvailable[0], /definition of SURFACE/);
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step({
    name: "parses recorded responses",
    ignore: areRecordingsMissing,
    async fn() {
      const replay = (request, name) => sap.failNext(request, createRecordedResponse(`runtime/${name}.xml`));
      const describeWithElementInfo = (name) => {
        replay(/navigation/, "navigation-target");
        replay(/elementinfo/, name);
        return describe("ZCL_PLAN", "surface", 13);
      };
      const method = await describeWithElementInfo("elementinfo-interface-method");
      assert.deepEqual([method.objectUri, method.line], ["/sap/bc/adt/oo/interfaces/zif_i91_probe", 8]);
      assert.equal(method.signature, "PROCESS IMPORTING IV_INPUT TYPE STRING, RETURNING RV_RESULT TYPE I");
      assert.equal(method.documentation, "Process one input line");
      assert.equal(method.parameterDocumentation[0], "IV_INPUT: Raw input line");
      assert.equal(
        (await describeWithElementInfo("elementinfo-structured-type")).signature,
        "TY_ROW ID TYPE I, NAME TYPE STRING",
      );
      assert.equal((await describeWithElementInfo("elementinfo-no-element")).signature, undefined);
      replay(/graphdata/, "cds-dependency-graph-758");
      assert.deepEqual((await describe("ZI_CLIENT")).dependencies, ["FROM SPFLI (TABLE)"]);
      replay(/apireleases/, "apirelease-released-cds");
      assert.deepEqual((await describe("T000")).apiRelease, [
        "C0 NOT_RELEASED",
        "C1 RELEASED, not for cloud development, for key user apps",
      ]);
      replay(/apireleases/, "apirelease-not-released-758");
      assert.deepEqual((await describe("T000")).apiRelease, ["C1 NOT_RELEASED", "C4 NOT_RELEASED"]);
    },
  });
});

for (const release of ["740", "750", "btp"]) {
  Deno.test(`adt_describe_symbol on ${release}`, async () => {
    await using fixture = await startFixture({ sim: { release } });
    addShapes(fixture.sap);
    addViews(fixture.sap);
    const describe = (objectUri, symbol) => fixture.expectSuccess("adt_describe_symbol", { objectUri, symbol });
    assert.equal((await describe("ZCL_PLAN", "surface")).objectUri, SHAPE_URI);
    const { apiRelease, notAvailable } = await describe("CL_ABAP_TYPEDESCR");
    if (release === "btp") assert.deepEqual(apiRelease, ["C1 NOT_RELEASED"]);
    else assert.match(notAvailable.join(), /offers no API release state/);
    const view = await describe("ZI_CLIENT");
    if (release === "740") assert.match(view.notAvailable.join(), /offers no CDS dependency tree/);
    else assert.deepEqual(view.dependencies, ["FROM T000 (TABLE)"]);
  });
}
