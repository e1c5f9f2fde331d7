// Differences that are in no source of the compared object.
import assert from "node:assert/strict";
import { addCheckClass, addPlugin, buildBadiCreation } from "../enhancements/support.ts";
import { addProgram } from "../support/objects.ts";
import { startLandscape } from "./support.ts";

Deno.test("adt_compare beyond the sources", async (t) => {
  await using fixture = await startLandscape();
  const { sap, qa } = fixture;
  const compare = (args) => fixture.expectSuccess("adt_compare", { otherSystem: "qa", ...args });

  await t.step("the definitions in equal packages are equal", async () => {
    for (const name of ["VA", "BASIS"]) {
      const result = await compare({ package: name });
      assert.deepEqual([result.status, result.notCompared], ["equal", undefined]);
    }
    assert.equal((await compare({ objectUri: "BADI_SD_ORDER_CHECK" })).status, "equal");
  });

  await t.step("a transaction and a UI5 file differ", async () => {
    for (const [simulator, value] of [[sap, "ZFIRST"], [qa, "ZSECOND"]]) {
      simulator.add({ type: "TRAN", name: "ZSTART", attributes: { program: value } });
      simulator.add({ type: "WAPA", name: "ZAPP", attributes: { "index.html": "<p/>", "view/a.js": value } });
    }
    sap.add({ type: "TRAN", name: "ZONLY", attributes: { program: "ZFIRST" } });
    const result = await compare({ package: "$TMP" });
    assert.deepEqual(result.different, ["TRAN ZSTART", "WAPA ZAPP/view/a.js"]);
    assert.deepEqual(result.missingIn, { qa: ["TRAN ZONLY"] });
    assert.match(result.body, /^-.*"program": "ZFIRST".*\n\+.*"program": "ZSECOND"/m);
  });

  await t.step("attributes differ", async () => {
    addProgram(sap, "ZROUND");
    addProgram(qa, "ZROUND", { attributes: { "abapsource:fixPointArithmetic": "false" } });
    const result = await compare({ objectUri: "ZROUND" });
    assert.deepEqual(result.different, ["PROG ZROUND attributes"]);
    assert.match(result.body, /^\+.*"fixPointArithmetic": "false"/m);
  });

  await t.step("the flow logic of a screen is reported as not compared", async () => {
    const result = await compare({ objectUri: "ZINVOICE_REPORT" });
    assert.equal(result.status, "incomplete");
    assert.match(result.notCompared.join(), /ZINVOICE_REPORT: .*flow logic/);
  });

  await t.step("the documentation in a request is reported as not compared", async () => {
    const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Documentation", objects: ["ZCL_INVOICE"] });
    const { entries } = sap.system.transports.find(number).request.tasks[0];
    entries[0] = entries[0].replace("R3TR CLAS ", "LIMU DOCU CL");
    const result = await compare({ transport: number });
    assert.deepEqual([result.status, result.equalCount], ["incomplete", 1]);
    assert.match(result.notCompared[0], /DOCU CLZCL_INVOICE: documentation/);
  });

  await t.step("an index, a BAdI implementation and a view extension are compared with their hosts", async () => {
    fixture.configureSystem("qa", { ABAP_MCP_SYSTEM_ROLE: "dev" });
    for (const [system, fieldName] of [["main", "CUSTOMER"], ["qa", "AMOUNT"]]) {
      const source = JSON.stringify({ indexFields: [{ fieldName }] });
      const index = { objectType: "INDX", name: "ZINVOICE~Z01", description: "Index", source };
      await fixture.expectSuccess("adt_create_object", { ...index, package: "ZDEMO", transport: "SIMK900001", system });
    }
    assert.deepEqual((await compare({ objectUri: "TABL ZINVOICE" })).different, ["INDX ZINVOICE~Z01"]);

    addCheckClass(sap);
    await fixture.callAndConfirm("adt_create_object", buildBadiCreation("ZBADI"));
    assert.deepEqual((await compare({ objectUri: "BADI_SD_ORDER_CHECK" })).missingIn, { qa: ["ENHO ZBADI"] });

    const addView = (simulator, name, source) => simulator.add({ type: "DDLS", name, source });
    for (const each of [sap, qa]) addView(each, "ZBASE", "define view entity ZBASE as select from t000 { key mandt }");
    addView(qa, "ZUSER", "define view entity ZUSER as select from ZBASE { key mandt }");
    addView(qa, "ZMORE", "extend view entity ZBASE with { t000.mtext }");
    assert.deepEqual((await compare({ objectUri: "DDLS ZBASE" })).missingIn, { main: ["DDLS ZMORE"] });
  });

  for (const sql of ["true", "false"]) {
    await t.step(`plug-ins and appends differ, with ABAP_MCP_SQL=${sql}`, async () => {
      fixture.configure({ ABAP_MCP_SQL: sql });
      if (!qa.exists("ZPLUGIN")) {
        addPlugin(qa, "ZPLUGIN", "CLEAR gs_order.");
        const source = "@EndUserText.label : 'Flag'\nextend type vbak with zappend {\n  zzflag : abap.char(1);\n}";
        qa.add({ type: "STRU", name: "ZAPPEND", source });
      }
      const result = await compare({ objectUri: "SAPMV45A" });
      assert.deepEqual(result.different, ["INCL MV45AF0B plug-ins"]);
      assert.match(result.body, /^\+.*ENHO ZPLUGIN.*^\+CLEAR gs_order\./ms);
      assert.match(result.dependencies.missingIn.main.join(), /^\w+ ZAPPEND$/);
    });
  }

  await t.step("without SQL, a transaction is not equal, and a program without screens is", async () => {
    const result = await compare({ objectUri: "TRAN ZSTART" });
    assert.equal(result.status, "incomplete");
    assert.match(result.notCompared[0], /ABAP_MCP_SQL/);
    assert.equal((await compare({ objectUri: "PROG RSPARAM" })).status, "equal");
    fixture.configure({ ABAP_MCP_SQL: undefined });
  });

  await t.step("the draft of a plug-in is no difference", async () => {
    addPlugin(sap, "ZPLUGIN", "CLEAR gs_order.");
    assert.equal((await compare({ objectUri: "INCL MV45AF0B" })).different, undefined);
    sap.saveAs("DEVELOPER", "ZPLUGIN", "ENHANCEMENT 1 zplugin.\nRETURN.\nENDENHANCEMENT.", { activate: false });
    assert.equal((await compare({ objectUri: "INCL MV45AF0B" })).different, undefined);
  });
});
