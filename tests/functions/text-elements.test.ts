import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { createXmlResponse } from "../support/responses.ts";
import { addModule } from "./support.ts";

const SYMBOLS = "@MaxLength:20\n001=First\n\n@MaxLength:9\n002=Total: ";
const SELECTIONS = "@DDICReference\nP_A     =?...\n\nP_B     =Second";
const addProgram = (fixture, name, overrides = {}) =>
  fixture.sap.add({ type: "PROG", name, includes: { symbols: SYMBOLS, selections: SELECTIONS }, ...overrides });
const buildTextArgs = (objectUri, category, ...elements) => ({ objectUri, category, elements });
const buildSymbolArgs = (objectUri, text = "New") => buildTextArgs(objectUri, "symbols", { key: "001", text });

for (const sim of [{}, { release: "btp" }, { textElementsNeedActivation: false, upperCaseHeadingKeys: true }]) {
  Deno.test(`only the specified texts change, on ${JSON.stringify(sim)}`, async () => {
    await using fixture = await startFixture({ sim, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    addProgram(fixture, "ZTEXTS");
    const specialText = ` a=b & <"it's"> 发票 송장  `;
    for (
      const args of [
        buildTextArgs("ZTEXTS", "symbols", { key: "a01", text: specialText }, { key: "001", maxLength: 30 }),
        buildTextArgs("ZTEXTS", "selections", { key: "s_date", text: "Date" }, { key: "P_B", remove: true }),
        buildTextArgs("ZTEXTS", "headings", { key: "LISTHEADER", text: "Invoices" }),
        buildTextArgs("ZTEXTS", "headings", { key: "columnHeader_2", text: "  No." }),
      ]
    ) {
      const { written, activated } = await fixture.expectSuccess("adt_write_textelements", args);
      assert.deepEqual([written, activated], [true, true]);
    }
    assert.deepEqual(await fixture.expectSuccess("adt_read_textelements", { objectUri: "ZTEXTS" }), {
      objectUri: "/sap/bc/adt/programs/programs/ztexts",
      symbols: [
        { key: "001", text: "First", maxLength: 30 },
        { key: "002", text: "Total: ", maxLength: 9 },
        { key: "A01", text: specialText, maxLength: specialText.length },
      ],
      selections: [{ key: "P_A", text: "", fromDictionary: true }, { key: "S_DATE", text: "Date" }],
      headings: [{ key: "listHeader", text: "Invoices" }, { key: "columnHeader_2", text: "  No." }],
    });
    for (const { body } of fixture.sap.requests.filter(({ method }) => method === "PUT")) {
      assert.doesNotMatch(body, /(?<!\r)\n|\n$/);
    }
    assert.deepEqual([fixture.sap.listInactive(), fixture.sap.listLocks()], [[], []]);
  });
}

for (const release of ["740", "750"]) {
  Deno.test(`${release} reports text elements as unsupported`, async () => {
    const sim = { release, statefulEnhancement: true };
    await using fixture = await startFixture({ sim, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    addProgram(fixture, "ZTEXTS");
    await fixture.expectFailure("unsupported", "adt_read_textelements", { objectUri: "ZTEXTS" });
    await fixture.expectFailure("unsupported", "adt_write_textelements", buildSymbolArgs("ZTEXTS"));
    await fixture.expectFailure("unsupported", "adt_read_source", { objectUri: "PROG ZTEXTS symbols" });
    await fixture.expectFailure("notFound", "adt_read_textelements", { objectUri: "PROG ZNONE" });
    assert.deepEqual(fixture.listWriteRequests(), []);
  });
}

Deno.test("text elements", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_ALLOWED_PREFIXES: "Z,/ACME/" } });
  const { sap } = fixture;
  const writeTexts = (args) => fixture.expectSuccess("adt_write_textelements", args);
  const getActiveSource = (name, include = "symbols") => sap.getSource(name, { include, version: "active" });

  await t.step("invalid input, a missing object and a forbidden object lock nothing", async () => {
    addProgram(fixture, "ZBAD");
    for (
      const args of [
        buildSymbolArgs("ZBAD", "two\nlines"),
        buildSymbolArgs("ZBAD", "x".repeat(133)),
        buildSymbolArgs("ZBAD", ""),
        buildTextArgs("ZBAD", "symbols", { key: "1", text: "x" }),
        buildTextArgs("ZCL_INVOICE", "selections", { key: "P_A", text: "x" }),
        buildSymbolArgs("INTF ZIF_ANY"),
      ]
    ) await fixture.expectFailure("input", "adt_write_textelements", args);
    await fixture.expectFailure("notFound", "adt_read_textelements", { objectUri: "PROG ZNONE" });
    await fixture.expectFailure("notFound", "adt_write_textelements", buildSymbolArgs("PROG ZNONE"));
    addModule(fixture, "Z_IN_SAP_GROUP", { group: "SRFC" });
    for (const name of ["RSPARAM", "Z_IN_SAP_GROUP", "/sap/bc/adt/textelements/programs/rsparam/source/symbols"]) {
      await fixture.expectFailure("refused", "adt_write_textelements", buildSymbolArgs(name));
    }
    await fixture.expectQuestion("transport", "adt_write_textelements", buildSymbolArgs("ZINVOICE_REPORT"));
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("a class, a module and an include each resolve to the object that owns the texts", async () => {
    sap.add({ type: "CLAS", name: "/ACME/CL_ORDER" });
    addModule(fixture, "Z_TEXTS");
    sap.add({ type: "INCL", name: "ZSHARED" });
    addProgram(fixture, "ZMAIN", { source: "REPORT zmain.\nINCLUDE zshared." });
    for (
      const [objectName, owner] of [["/ACME/CL_ORDER", "/ACME/CL_ORDER"], ["Z_TEXTS", "ZTOOLS"], ["ZSHARED", "ZMAIN"]]
    ) {
      await writeTexts(buildSymbolArgs(objectName, objectName));
      assert(getActiveSource(owner).includes(`001=${objectName}`));
      assert.equal(
        (await fixture.expectSuccess("adt_read_textelements", { objectUri: objectName })).symbols[0].text,
        objectName,
      );
    }
    addProgram(fixture, "ZSECOND", { source: "REPORT zsecond.\nINCLUDE zshared." });
    const { candidates } = await fixture.expectFailure("input", "adt_write_textelements", buildSymbolArgs("ZSHARED"));
    assert.deepEqual(candidates.map(({ name }) => name).sort(), ["ZMAIN", "ZSECOND"]);
  });

  await t.step("a write is recorded in the specified transport request", async () => {
    const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Texts" });
    assert.equal((await writeTexts({ ...buildSymbolArgs("ZINVOICE_REPORT"), transport: number })).transport, number);
    assert.match(
      JSON.stringify(sap.listTransports().find((request) => request.number === number).objects),
      /ZINVOICE_REPORT/,
    );
  });

  await t.step("a trailing space is a change, an identical text is not, and the last text can be removed", async () => {
    addProgram(fixture, "ZBLANK");
    assert.equal((await writeTexts(buildSymbolArgs("ZBLANK", "First"))).written, false);
    await writeTexts(buildSymbolArgs("ZBLANK", "First "));
    assert.equal(getActiveSource("ZBLANK"), SYMBOLS.replace("First", "First "));
    await writeTexts(buildTextArgs("ZBLANK", "symbols", { key: "001", remove: true }, { key: "002", remove: true }));
    assert.equal(getActiveSource("ZBLANK"), "");
  });

  await t.step("a text that another user saves just before the lock is kept", async () => {
    addProgram(fixture, "ZRACE");
    const otherUserTexts = `${SYMBOLS}\n\n@MaxLength:6\n003=Theirs`;
    sap.beforeNext(/_action=LOCK/, () => sap.saveAs("COLLEAGUE", "ZRACE", otherUserTexts, { include: "symbols" }));
    await writeTexts(buildSymbolArgs("ZRACE"));
    assert.equal(getActiveSource("ZRACE"), otherUserTexts.replace("First", "New"));
  });

  await t.step("a draft of the source stays a draft", async () => {
    addProgram(fixture, "ZPENDING", { source: "REPORT zpending." });
    sap.saveAs("COLLEAGUE", "ZPENDING", "REPORT zpending.\nWRITE 1.", { activate: false });
    await writeTexts(buildSymbolArgs("ZPENDING"));
    assert.match(getActiveSource("ZPENDING"), /001=New/);
    assert.deepEqual([getActiveSource("ZPENDING", "main"), sap.getObject("ZPENDING").active], [
      "REPORT zpending.",
      false,
    ]);
  });

  await t.step("another user's inactive texts are activated only after a confirmation", async () => {
    addProgram(fixture, "ZTHEIRS");
    sap.saveAs("COLLEAGUE", "ZTHEIRS", "P_A     =Half done", { include: "selections", activate: false });
    await fixture.expectQuestion("confirmation", "adt_write_textelements", buildSymbolArgs("ZTHEIRS"));
    const objectUri = "PROG ZTHEIRS selections";
    const edits = [{ oldString: "Half", newString: "All" }];
    await fixture.expectQuestion("confirmation", "adt_edit_source", { objectUri, edits, activate: false });
    await fixture.expectQuestion("confirmation", "adt_activate_object", { objectUri });
    assert.deepEqual([getActiveSource("ZTHEIRS"), getActiveSource("ZTHEIRS", "selections")], [SYMBOLS, SELECTIONS]);
    await writeTexts({ ...buildSymbolArgs("ZTHEIRS"), confirm: true });
    assert.match(getActiveSource("ZTHEIRS"), /001=New/);
  });

  await t.step("texts that SAP leaves inactive are not reported as active, and a retry activates them", async () => {
    addProgram(fixture, "ZSTUCK");
    sap.failNext(
      /^POST .*activation\?/,
      createXmlResponse('<messages><properties activationExecuted="false"/></messages>'),
    );
    const { written, activated } = await fixture.expectFailure(
      "activation",
      "adt_write_textelements",
      buildSymbolArgs("ZSTUCK"),
    );
    assert.deepEqual([written, activated, getActiveSource("ZSTUCK")], [true, false, SYMBOLS]);
    await writeTexts(buildSymbolArgs("ZSTUCK"));
    assert.match(getActiveSource("ZSTUCK"), /001=New/);
  });

  await t.step("a refused save leaves no lock", async () => {
    sap.failNext("PUT", 406);
    assert((await fixture.call("adt_write_textelements", buildSymbolArgs("ZBAD"))).isError);
    assert.deepEqual([getActiveSource("ZBAD"), sap.listLocks()], [SYMBOLS, []]);
  });
});
