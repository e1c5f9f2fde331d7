import assert from "node:assert/strict";
import { isModifyingRequest } from "../support/fixture.ts";
import { addClass, addProgram, buildClassSource, buildProgramSource } from "../support/objects.ts";
import { startLandscape } from "./support.ts";

Deno.test("adt_compare", async (t) => {
  await using fixture = await startLandscape();
  const { sap, qa, prd } = fixture;
  const compare = (args) => fixture.expectSuccess("adt_compare", { otherSystem: "qa", ...args });
  const replaceSource = async (simulator, objectUri, name, oldText, newText, options = {}) => {
    const { body } = await fixture.expectSuccess("adt_read_source", { objectUri });
    const source = body.replace(/^\d+\t/gm, "");
    assert(source.includes(oldText));
    simulator.saveAs("COLLEAGUE", name, source.replace(oldText, newText), options);
  };

  await t.step("finds the cause in a class that the compared class uses, and ignores drafts", async () => {
    const source = buildClassSource("ZCL_ORDER").replace("'m0 first'", "NEW zcl_tax( )->m0( )");
    for (const simulator of [sap, qa]) {
      addClass(simulator, "ZCL_TAX");
      addClass(simulator, "ZCL_ORDER", { source });
    }
    sap.saveAs("DEVELOPER", "ZCL_ORDER", source.replace("m1 first", "m1 draft"), { activate: false });
    assert.equal((await compare({ objectUri: "ZCL_ORDER" })).status, "equal");
    await replaceSource(qa, "CLAS ZCL_TAX", "ZCL_TAX", "m0 first", "m0 old");
    const result = await compare({ objectUri: "ZCL_ORDER" });
    assert.deepEqual([result.status, result.equalCount, result.dependencies.different], ["different", 1, [
      "CLAS ZCL_TAX",
    ]]);
    assert.match(result.body, /^=== CLAS ZCL_TAX \(- main, \+ qa\)\n.*\n-.*m0 first'\.\n\+.*m0 old/s);
  });

  await t.step("covers class includes, program includes and function modules", async () => {
    addClass(sap, "ZCL_LOCAL", { includes: { macros: "DEFINE one.\nEND-OF-DEFINITION." } });
    addClass(qa, "ZCL_LOCAL");
    assert.deepEqual((await compare({ objectUri: "ZCL_LOCAL" })).different, ["CLAS ZCL_LOCAL macros"]);
    await replaceSource(qa, "ZINVOICE_REPORT_FORMS", "ZINVOICE_REPORT_FORMS", "ENDFORM.", 'ENDFORM. " old');
    assert.deepEqual((await compare({ objectUri: "ZINVOICE_REPORT" })).different, ["INCL ZINVOICE_REPORT_FORMS"]);
    await replaceSource(qa, "Z_INVOICE_DUE_DATE", "Z_INVOICE_DUE_DATE", "ENDFUNCTION.", '" old\nENDFUNCTION.');
    assert.deepEqual((await compare({ objectUri: "FUGR ZINVOICE_UTIL" })).different, ["FUNC Z_INVOICE_DUE_DATE"]);
  });

  await t.step("lists what a package or request lacks, with batched reads", async () => {
    await fixture.expectSuccess("adt_create_object", {
      objectType: "PROG",
      name: "ZNEW",
      description: "New",
      package: "ZDEMO",
      transport: "SIMK900001",
      source: buildProgramSource("ZNEW"),
    });
    addProgram(qa, "ZOLD", { package: "ZDEMO" });
    addProgram(sap, "ZMOVED", { package: "ZDEMO" });
    addProgram(qa, "ZMOVED");
    qa.clearRequests();
    const result = await compare({ package: "zdemo" });
    assert.deepEqual(result.missingIn, { main: ["PROG ZOLD"], qa: ["PROG ZNEW"] });
    assert.deepEqual(result.onlyInPackageTree, { main: ["PROG ZMOVED in ZDEMO"] });
    assert.deepEqual(result.different.sort(), ["FUNC Z_INVOICE_DUE_DATE", "INCL ZINVOICE_REPORT_FORMS"]);
    assert(qa.requests.some(({ path }) => path.endsWith("communication/batch")));
    const request = await compare({ transport: "SIMK900001", otherSystem: "prd" });
    assert.deepEqual([request.status, request.missingIn], ["different", { prd: ["PROG ZNEW"] }]);
  });

  await t.step("what cannot be read is not equal", async () => {
    for (const simulator of [sap, qa]) addProgram(simulator, "ZSAME");
    qa.failNext(/zsame\/source\/main/, { status: 403 }, { times: 5 });
    const result = await compare({ objectUri: "PROG ZSAME" });
    assert.deepEqual([result.status, result.equalCount], ["incomplete", 0]);
    assert.match(result.notCompared[0], /^PROG ZSAME: qa: /);
    qa.clearFaults();
  });

  await t.step("a large result stays within the limit and says what it cut", async () => {
    for (let index = 0; index < 30; index++) {
      addClass(sap, `ZCL_MANY${index}`, { methods: 40 });
      addClass(qa, `ZCL_MANY${index}`);
    }
    fixture.configure({ ABAP_MCP_MAX_OUTPUT_CHARS: "3000", ABAP_MCP_DEFAULT_MAX_ROWS: "10" });
    const { text, json, body } = await fixture.call("adt_compare", { package: "$TMP", otherSystem: "qa" });
    assert(text.length <= 3000);
    assert.equal(json.different.at(-1), "… and 22 more");
    assert.equal(json.omittedDiffCount + body.match(/^=== /gm).length, 32);
    assert.match(json.next, /cut/);
  });

  await t.step("errors name the argument or the system", async () => {
    for (
      const args of [{}, { objectUri: "ZNEW", package: "ZDEMO" }, { objectUri: "ZNEW", otherSystem: "main" }, {
        objectUri: "ZNEW",
        otherSystem: undefined,
      }]
    ) {
      await fixture.expectFailure("input", "adt_compare", { otherSystem: "qa", ...args });
    }
    for (const args of [{ objectUri: "ZNONE" }, { objectUri: "CLAS ZNONE" }, { package: "ZNONE" }]) {
      await fixture.expectFailure("notFound", "adt_compare", { ...args, system: "qa" });
    }
    fixture.configureSystem("prd", { SAP_PASSWORD: "wrong" });
    assert.equal(
      (await fixture.expectFailure("logon", "adt_compare", { objectUri: "ZNEW", otherSystem: "prd" })).failedSystem,
      "prd",
    );
    assert.deepEqual([qa, prd].flatMap(({ requests }) => requests.filter(isModifyingRequest)), []);
  });
});
