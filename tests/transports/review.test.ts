import assert from "node:assert/strict";
import { createDataElementSpec, createDomainSpec, createMessageClassSpec, createTableSpec } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";
import {
  addEntries,
  addReleasedObjects,
  addRequest,
  changeObjects,
  createClassSource,
  createClassSpec,
  createProgramSpec,
  createTableSource,
  REVIEW,
} from "./review-support.ts";

const getStatuses = ({ objects }) => Object.fromEntries(objects.map(({ object, status }) => [object, status]));
const summarizeRisks = ({ risks }) => risks.map(({ kind, object, uses }) => [kind, object, uses].join(" | ")).sort();
const listHeadings = ({ body = "" }) => body.match(/(?<=^=== ).*?(?= \()/gm) ?? [];
const createTestInclude = (statement) =>
  `CLASS ltc DEFINITION FOR TESTING RISK LEVEL HARMLESS.
  PRIVATE SECTION.
    METHODS check FOR TESTING.
ENDCLASS.
CLASS ltc IMPLEMENTATION.
  METHOD check.
    ${statement}
  ENDMETHOD.
ENDCLASS.`;

Deno.test("the diffs of a transport review", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const review = (transport, client = fixture) => client.expectSuccess(REVIEW, { transport });

  await t.step("cover includes, function groups, definitions, texts, and new and deleted objects", async () => {
    const moduleSource = (word) => `FUNCTION z_diff_module.\n  WRITE '${word}'.\nENDFUNCTION.`;
    const baseline = addReleasedObjects(sap, [
      { ...createClassSpec("ZCL_DIFF"), includes: { testclasses: createTestInclude("WRITE 'old test'.") } },
      { ...createProgramSpec("ZDIFF_SAME"), includes: { symbols: "@MaxLength:20\n001=Total" } },
      createProgramSpec("ZDIFF_GONE"),
      { type: "FUGR", name: "ZDIFF_GROUP" },
      { type: "FUNC", name: "Z_DIFF_MODULE", group: "ZDIFF_GROUP", source: moduleSource("old") },
      createDomainSpec("ZDIFF_DOMAIN", "Domain", "CHAR 4"),
    ]);
    sap.saveAs("DEVELOPER", "ZCL_DIFF", createTestInclude("WRITE 'new test'."), { include: "testclasses" });
    sap.saveAs("DEVELOPER", "Z_DIFF_MODULE", moduleSource("new"));
    sap.saveAs("DEVELOPER", "ZDIFF_DOMAIN", createDomainSpec("ZDIFF_DOMAIN", "Domain", "CHAR 8").source);
    sap.add({ ...createProgramSpec("ZDIFF_NEW", "WRITE 1."), package: "ZDEMO", includes: { symbols: "001=Fresh" } });
    const objects = ["ZCL_DIFF", "ZDIFF_SAME", "ZDIFF_GONE", "ZDIFF_GROUP", "ZDIFF_DOMAIN", "ZDIFF_NEW"];
    const { number, task } = sap.addTransport({ owner: "DEVELOPER", text: "Review", objects });
    sap.remove("ZDIFF_GONE");

    const result = await review(task);
    assert.deepEqual([result.transport, result.clean, result.risks], [number, false, []]);
    assert.deepEqual(result.notChecked, [
      "The users of the deleted PROG ZDIFF_GONE: where-used needs an existing object",
    ]);
    assert.deepEqual(getStatuses(result), {
      "CLAS ZCL_DIFF": "changed",
      "PROG ZDIFF_SAME": "sourceUnchanged",
      "PROG ZDIFF_GONE": "deleted",
      "FUGR ZDIFF_GROUP": "unchanged",
      "INCL LZDIFF_GROUPTOP": "unchanged",
      "FUNC Z_DIFF_MODULE": "changed",
      "DOMA ZDIFF_DOMAIN": "changed",
      "PROG ZDIFF_NEW": "new",
    });
    assert.deepEqual(result.objects[0], { object: "CLAS ZCL_DIFF", status: "changed", added: 1, removed: 1 });
    for (
      const expected of [
        `=== CLAS ZCL_DIFF testclasses (against version 00001 of ${baseline})`,
        "-    WRITE 'old test'.\n+    WRITE 'new test'.",
        "-  WRITE 'old'.\n+  WRITE 'new'.",
        '+  "length": 8,',
        "=== PROG ZDIFF_NEW (new)\n+REPORT ZDIFF_NEW.\n+WRITE 1.",
        "+001=Fresh",
        "=== PROG ZDIFF_SAME symbols (current content; no released version to compare with)",
      ]
    ) assert(result.body.includes(expected), `${expected}\n${result.body}`);
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("are limited to the parts that LIMU entries carry", async () => {
    addReleasedObjects(sap, [{ ...createClassSpec("ZCL_LIMU"), includes: { testclasses: createTestInclude("") } }]);
    sap.saveAs("DEVELOPER", "ZCL_LIMU", createClassSource("ZCL_LIMU", "", "WRITE 2."));
    sap.saveAs("DEVELOPER", "ZCL_LIMU", createTestInclude("WRITE 3."), { include: "testclasses" });
    const { number, task } = addEntries(sap, [`LIMU METH ${"ZCL_LIMU".padEnd(30)}RUN`, "LIMU CPUB ZCL_LIMU"]);
    assert.deepEqual(listHeadings(await review(number)), ["CLAS ZCL_LIMU"]);
    sap.system.transports.find(task).task.entries.push(
      `LIMU CINC ${"ZCL_LIMU".padEnd(30, "=")}CCAU`,
      "LIMU REPT ZINVOICE_REPORT",
      `LIMU DYNP ${"ZINVOICE_REPORT".padEnd(40)}0100`,
      "LIMU REPS ZINVOICE_REPORT_FORMS",
      "LIMU FUNC Z_REMOVED",
      "R3TR TRAN ZINVOICES",
    );
    const result = await review(number);
    assert.deepEqual(getStatuses(result), {
      "CLAS ZCL_LIMU": "changed",
      "PROG ZINVOICE_REPORT": "noHistory",
      "INCL ZINVOICE_REPORT_FORMS": "noHistory",
      "FUNC Z_REMOVED": "deleted",
      "TRAN ZINVOICES": "notRead",
    });
    assert.deepEqual(listHeadings(result).slice(1, 3), ["CLAS ZCL_LIMU testclasses", "PROG ZINVOICE_REPORT symbols"]);
    assert.deepEqual([result.clean, result.notChecked], [false, [
      "LIMU DYNP ZINVOICE_REPORT 0100: its content cannot be read over ADT",
      "TRAN ZINVOICES: this server cannot read its type",
      "The users of the deleted FUNC Z_REMOVED: where-used needs an existing object",
    ]]);
    sap.releaseTransport(number);
  });

  await t.step("skip the version of a transport of copies, and show a released request as it was", async () => {
    const createSources = (word) => ({ ZSTEPS: `REPORT zsteps.\nWRITE '${word}'.` });
    const first = addReleasedObjects(sap, [{ type: "PROG", name: "ZSTEPS", source: createSources("one").ZSTEPS }]);
    sap.releaseTransport(changeObjects(sap, createSources("copy"), "DEVELOPER", "T").number);
    const { number } = changeObjects(sap, createSources("two"));
    assert.match((await review(number)).body, /-WRITE 'one'\.\n\+WRITE 'two'\./);
    sap.releaseTransport(number);
    changeObjects(sap, createSources("three"));
    sap.saveAs("COLLEAGUE", "ZSTEPS", createSources("draft").ZSTEPS, { activate: false });
    const result = await review(number);
    assert.deepEqual([result.released, result.risks], [true, []]);
    assert.match(result.body, /-WRITE 'one'\.\n\+WRITE 'two'\./);
    assert.deepEqual(getStatuses(await review(first)), { "PROG ZSTEPS": "new" });
  });

  await t.step("do not call a released object new if its versions are missing", async () => {
    addReleasedObjects(sap, [createProgramSpec("ZUNVERSIONED")]);
    sap.system.repository.get("PROG", "ZUNVERSIONED").parts.get("main").history.length = 0;
    const { number } = changeObjects(sap, { ZUNVERSIONED: "REPORT zunversioned." });
    assert.deepEqual(getStatuses(await review(number)), { "PROG ZUNVERSIONED": "noHistory" });
  });

  await t.step("that exceed the budget are summarized, with a call that returns each", async () => {
    const createLines = (word, count) => Array.from({ length: count }, (_, index) => `WRITE '${word} ${index}'.`);
    const createSource = (name, word, count) => [`REPORT ${name}.`, ...createLines(word, count)].join("\n");
    addReleasedObjects(sap, [{ type: "PROG", name: "ZLARGE", source: createSource("zlarge", "old", 150) }]);
    sap.add({ type: "PROG", name: "ZLARGE_NEW", package: "ZDEMO" });
    sap.add({ type: "PROG", name: "ZSMALL", package: "ZDEMO" });
    const { number } = changeObjects(sap, {
      ZLARGE: createSource("zlarge", "new", 150),
      ZLARGE_NEW: createSource("zlarge_new", "added", 300),
      ZSMALL: createSource("zsmall", "small", 2),
    });
    const result = await review(number, await fixture.startAnotherServer({ ABAP_MCP_MAX_OUTPUT_CHARS: "4000" }));
    assert.deepEqual([listHeadings(result), result._truncated], [["PROG ZSMALL"], undefined]);
    assert.deepEqual(result.objects.map(({ added, removed }) => [added, removed]), [
      [150, 150],
      [301, undefined],
      [3, undefined],
    ]);
    for (const [index, expected] of [/\+WRITE 'new 149'/, /WRITE 'added 299'/].entries()) {
      const [{ tool, ...args }] = result.objects[index].diffOmitted;
      assert.match((await fixture.expectSuccess(tool, args)).body, expected);
    }
  });

  await t.step("report a failed read, and never call that request clean", async () => {
    addReleasedObjects(sap, [createProgramSpec("ZFAILING")]);
    const { number } = changeObjects(sap, { ZFAILING: "REPORT zfailing." });
    for (const [path, status] of [[/zfailing.*versions/, "notRead"], [/zfailing.*content/, "noHistory"]]) {
      sap.failNext(path, 500, { times: 3 });
      const result = await review(number);
      sap.clearFaults();
      assert.deepEqual([result.clean, getStatuses(result)], [false, { "PROG ZFAILING": status }]);
      assert.match(result.notChecked[0], /^PROG ZFAILING: Cannot/);
    }
    await fixture.expectFailure("transport", REVIEW, { transport: "SIMK999999" });
  });

  await t.step("come with the results of tests and ATC if verify asks for them", async () => {
    const { number } = addEntries(sap, ["R3TR CLAS ZCL_INVOICE", "R3TR PROG ZDELETED"]);
    const { unit, atc, verified } = await fixture.expectSuccess(REVIEW, { transport: number, verify: ["unit", "atc"] });
    assert.deepEqual([unit.passed, atc.objects, verified], [true, 1, atc.passed]);
    const productionServer = await fixture.startAnotherServer({ ABAP_MCP_SYSTEM_ROLE: "prod" });
    await productionServer.expectFailure("refused", REVIEW, { transport: number, verify: ["unit"] });
    assert.equal((await review(number, productionServer)).transport, number);
  });
});

for (const sim of [{ release: "758" }, { sql: false }, { release: "btp" }, { release: "750" }, { release: "740" }]) {
  Deno.test(`import risks of code with ${JSON.stringify(sim)}`, async () => {
    await using fixture = await startFixture({ sim });
    const { sap } = fixture;
    const createModuleSpec = (name, group, parameters = "") => (
      { type: "FUNC", name, group, source: `FUNCTION ${name}\n ${parameters}.\nENDFUNCTION.` }
    );
    sap.add(createClassSpec("ZCL_LOCAL"));
    sap.add(createModuleSpec("Z_LOCAL_MODULE", "ZLOCAL_GROUP"));
    // A local program of the same name as a class that is used.
    sap.add(createProgramSpec("ZCL_STABLE"));
    addReleasedObjects(sap, [createClassSpec("ZCL_EXTENDED"), createModuleSpec("Z_EXTENDED", "ZEXTENDED_GROUP")]);
    sap.add({ ...createClassSpec("ZCL_STABLE"), package: "ZDEMO" });
    const other = addRequest(sap, [createClassSpec("ZCL_UNRELEASED")], "COLLEAGUE");
    changeObjects(sap, {
      ZCL_EXTENDED: createClassSource("ZCL_EXTENDED", "CONSTANTS c_added TYPE i VALUE 1."),
      Z_EXTENDED: createModuleSpec("Z_EXTENDED", "", "IMPORTING VALUE(iv_added) TYPE i OPTIONAL").source,
    }, "COLLEAGUE");

    const risky = addRequest(sap, [
      createProgramSpec("ZUSES_LOCAL", "zcl_local=>run( ).\nCALL FUNCTION 'Z_LOCAL_MODULE'."),
      createProgramSpec("ZUSES_NEW", "DATA item TYPE REF TO zcl_unreleased."),
      createProgramSpec(
        "ZUSES_ADDED",
        "WRITE zcl_extended=>c_added.\nCALL FUNCTION 'Z_EXTENDED' EXPORTING iv_added = 1.",
      ),
      createProgramSpec("ZDYNAMIC", "DATA name TYPE string.\nCALL FUNCTION name."),
      createClassSpec("ZCL_DRAFT"),
    ]);
    sap.saveAs("COLLEAGUE", "ZCL_DRAFT", createClassSource("ZCL_DRAFT", "", "WRITE 1."), { activate: false });
    sap.saveAs("DEVELOPER", "ZDYNAMIC", "REPORT zdynamic.", { activate: false });
    const result = await fixture.expectSuccess(REVIEW, { transport: risky.number });
    assert.deepEqual(summarizeRisks(result), [
      "changedInOtherRequest | PROG ZUSES_ADDED | CLAS ZCL_EXTENDED",
      "changedInOtherRequest | PROG ZUSES_ADDED | FUNC Z_EXTENDED",
      "inactive | CLAS ZCL_DRAFT | ",
      "inactive | PROG ZDYNAMIC | ",
      "localObject | PROG ZUSES_LOCAL | CLAS ZCL_LOCAL",
      "localObject | PROG ZUSES_LOCAL | FUNC Z_LOCAL_MODULE",
      "newInOtherRequest | PROG ZUSES_NEW | CLAS ZCL_UNRELEASED",
    ]);
    const riskText = result.risks.map(({ text }) => text).join("\n");
    assert.match(riskText, /ZCL_DRAFT has an inactive version by COLLEAGUE/);
    assert.match(riskText, new RegExp(`ZCL_UNRELEASED.*${other.number} of COLLEAGUE`));
    assert.match(riskText, /uses C_ADDED of CLAS ZCL_EXTENDED/);
    const notChecked = result.notChecked.join("\n");
    assert.match(notChecked, /ZDYNAMIC: the targets of dynamic statements \(line 3\)/);
    assert.equal(/SAP ran no SQL/.test(notChecked), !["758", "750"].includes(sim.release));
    assert.equal(/serves no text elements/.test(notChecked), ["740", "750"].includes(sim.release));

    const harmlessCode = [
      'zcl_extended=>run( ). zcl_stable=>run( ). zcl_companion=>run( ). " zcl_local=>run( ).',
      "DATA c_added TYPE i. DATA iv_added TYPE i. iv_added = c_added.",
      "WRITE 'zcl_unreleased=>run( )'. CALL FUNCTION 'Z_EXTENDED'.",
    ].join("\n");
    const harmless = addRequest(sap, [createProgramSpec("ZHARMLESS", harmlessCode), createClassSpec("ZCL_COMPANION")]);
    const { risks, clean } = await fixture.expectSuccess(REVIEW, { transport: harmless.number });
    assert.deepEqual([risks, clean], [[], sim.release === "758"]);
  });
}

Deno.test("import risks of definitions, containers and subobjects", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const listRisks = async ({ number }) => summarizeRisks(await fixture.expectSuccess(REVIEW, { transport: number }));
  const KEY = "key id : abap.int4 not null;";

  await t.step("local domains, data elements, tables, includes and message classes", async () => {
    sap.add(createDomainSpec("ZLOCAL_DOMAIN", "Domain", "CHAR 4"));
    sap.add(createDataElementSpec("ZLOCAL_ELEMENT", "Element", "ZLOCAL_DOMAIN"));
    sap.add(createTableSpec("ZLOCAL_TABLE", "Table", KEY));
    sap.add(createMessageClassSpec("ZLOCAL_MESSAGES", "Messages", { "001": "Text" }));
    sap.add({ type: "INCL", name: "ZLOCAL_INCLUDE" });
    const request = addRequest(sap, [
      createDataElementSpec("ZELEMENT", "Element", "ZLOCAL_DOMAIN"),
      createTableSpec("ZTABLE", "Table", `${KEY}\ncode : zlocal_element;`),
      { type: "DDLS", name: "ZVIEW", source: "define view entity zview as select from zlocal_table { key id }" },
      createProgramSpec("ZPROGRAM", "INCLUDE zlocal_include.\nMESSAGE e001(zlocal_messages)."),
    ]);
    assert.deepEqual(await listRisks(request), [
      "localObject | DDLS ZVIEW | TABL ZLOCAL_TABLE",
      "localObject | DTEL ZELEMENT | DOMA ZLOCAL_DOMAIN",
      "localObject | PROG ZPROGRAM | INCL ZLOCAL_INCLUDE",
      "localObject | PROG ZPROGRAM | MSAG ZLOCAL_MESSAGES",
      "localObject | TABL ZTABLE | DTEL ZLOCAL_ELEMENT",
    ]);
  });

  await t.step("a field or a message that another request adds", async () => {
    const createMessages = (texts) => createMessageClassSpec("ZSHARED_MSG", "Messages", texts);
    addReleasedObjects(sap, [createTableSpec("ZSHARED", "Table", KEY), createMessages({ "001": "Old" })]);
    changeObjects(sap, {
      ZSHARED: createTableSource("ZSHARED", `${KEY}\nrebate : abap.int4;`),
      ZSHARED_MSG: createMessages({ "001": "Old", "002": "New" }).source,
    }, "COLLEAGUE");
    const createBody = (field, number) =>
      `SELECT ${field} FROM zshared INTO TABLE @DATA(rows).\nMESSAGE i${number}(zshared_msg).`;
    const request = addRequest(sap, [
      createProgramSpec("ZUSES_OLD", createBody("id", "001")),
      createProgramSpec("ZUSES_NEW", createBody("rebate", "002")),
    ]);
    assert.deepEqual(await listRisks(request), [
      "changedInOtherRequest | PROG ZUSES_NEW | MSAG ZSHARED_MSG",
      "changedInOtherRequest | PROG ZUSES_NEW | TABL ZSHARED",
    ]);
  });

  await t.step("a component that another request adds, but not an own one of the same name", async () => {
    const declareRow = (name, components) => `TYPES: BEGIN OF ${name}, ${components}, END OF ${name}.`;
    addReleasedObjects(sap, [createClassSpec("ZCL_ROWS", declareRow("ty_row", "id TYPE i"))]);
    const declarations = declareRow("ty_row", "id TYPE i, rate TYPE i") + declareRow("ty_added", "id TYPE i");
    changeObjects(sap, { ZCL_ROWS: createClassSource("ZCL_ROWS", declarations) }, "COLLEAGUE");
    const rowUsage = "DATA row TYPE zcl_rows=>ty_row. WRITE row-id.";
    const request = addRequest(sap, [
      createProgramSpec("ZADDED_COMPONENT", `${rowUsage} WRITE row-rate.`),
      createProgramSpec("ZOWN_COMPONENT", `${rowUsage} DATA: BEGIN OF own, rate TYPE i, END OF own. WRITE own-rate.`),
    ]);
    assert.deepEqual(await listRisks(request), ["changedInOtherRequest | PROG ZADDED_COMPONENT | CLAS ZCL_ROWS"]);
  });

  await t.step("a package that is only in another request, until that is released", async () => {
    const other = addRequest(sap, [{ type: "DEVC", name: "ZDEMO_NEW" }], "COLLEAGUE");
    const request = addRequest(sap, [{ ...createProgramSpec("ZIN_NEW_PACKAGE"), package: "ZDEMO_NEW" }]);
    assert.deepEqual(await listRisks(request), ["newInOtherRequest | PROG ZIN_NEW_PACKAGE | DEVC ZDEMO_NEW"]);
    sap.releaseTransport(other.number);
    changeObjects(sap, { ZDEMO_NEW: sap.getSource("ZDEMO_NEW") }, "COLLEAGUE");
    assert.deepEqual(await listRisks(request), []);
  });

  await t.step("a class that is split between two requests", async () => {
    addReleasedObjects(sap, [createClassSpec("ZCL_SPLIT")]);
    const request = addEntries(sap, [`LIMU METH ${"ZCL_SPLIT".padEnd(30)}RUN`]);
    assert.deepEqual(await listRisks(request), []);
    addEntries(sap, ["LIMU CPRI ZCL_SPLIT"], "COLLEAGUE");
    assert.deepEqual(await listRisks(request), ["sharedObject | CLAS ZCL_SPLIT | "]);
  });

  await t.step("a dropped table field, but not an added one", async () => {
    addReleasedObjects(
      sap,
      ["ZNARROWED", "ZWIDENED"].map((name) => createTableSpec(name, "Table", `${KEY}\na : abap.int4;`)),
    );
    const request = changeObjects(sap, {
      ZNARROWED: createTableSource("ZNARROWED", KEY),
      ZWIDENED: createTableSource("ZWIDENED", `${KEY}\na : abap.int4;\nb : abap.int4;`),
    });
    assert.deepEqual(await listRisks(request), ["dataLoss | TABL ZNARROWED | "]);
  });

  await t.step("drafts of a class include, a definition and text elements", async () => {
    const request = addRequest(sap, [
      { ...createClassSpec("ZCL_TEST_DRAFT"), includes: { testclasses: createTestInclude("") } },
      createDomainSpec("ZDOMAIN_DRAFT", "Domain", "CHAR 4"),
      createProgramSpec("ZTEXT_DRAFT"),
    ]);
    const saveDraft = (name, text, include) => sap.saveAs("COLLEAGUE", name, text, { include, activate: false });
    saveDraft("ZCL_TEST_DRAFT", createTestInclude("WRITE 1."), "testclasses");
    saveDraft("ZDOMAIN_DRAFT", createDomainSpec("ZDOMAIN_DRAFT", "Domain", "CHAR 5").source);
    saveDraft("ZTEXT_DRAFT", "001=Draft", "symbols");
    assert.deepEqual(await listRisks(request), [
      "inactive | CLAS ZCL_TEST_DRAFT | ",
      "inactive | DOMA ZDOMAIN_DRAFT | ",
      "inactive | PROG ZTEXT_DRAFT | ",
    ]);
  });
});

Deno.test("the confirmation of a release", async (t) => {
  await using fixture = await startFixture({ sim: { releaseWithInactiveObjects: "noResponse" } });
  const { sap } = fixture;
  const TOOL = "adt_manage_transport";
  const createArgs = ({ number }) => ({ action: "release", transport: number, confirm: true });
  const askForRelease = async (request) =>
    (await fixture.expectQuestion("confirmation", TOOL, createArgs(request))).message;
  sap.add(createClassSpec("ZCL_LOCAL"));

  await t.step("carries the risks, and what was not checked", async () => {
    const request = addRequest(sap, [createProgramSpec("ZRISKY", "zcl_local=>run( ).\nSUBMIT (name).")]);
    assert.match(
      await askForRelease(request),
      /Import risks \(1\): PROG ZRISKY uses CLAS ZCL_LOCAL.*Not checked \(1\)/,
    );
    assert.equal((await fixture.expectSuccess(TOOL, createArgs(request))).released, true);
  });

  await t.step("does not cover a later change of a source, an include or a text", async () => {
    const request = addRequest(sap, [createProgramSpec("ZEDITED"), createClassSpec("ZCL_EDITED")]);
    assert.doesNotMatch(await askForRelease(request), /Import risks|Not checked/);
    for (
      const [name, text, include] of [
        ["ZEDITED", "REPORT zedited. WRITE 1.", "main"],
        ["ZEDITED", "001=Later", "symbols"],
        ["ZCL_EDITED", createTestInclude(""), "testclasses"],
      ]
    ) {
      sap.saveAs("DEVELOPER", name, text, { include });
      await askForRelease(request);
    }
    assert.equal((await fixture.expectSuccess(TOOL, createArgs(request))).released, true);
  });

  await t.step("does not cover a new risk, but survives a resolved one", async () => {
    sap.add({ ...createClassSpec("ZCL_MOVED"), package: "ZDEMO" });
    const request = addRequest(sap, [createProgramSpec("ZMOVED_USER", "zcl_moved=>run( ).")]);
    await askForRelease(request);
    sap.move("ZCL_MOVED", "$TMP");
    assert.match(await askForRelease(request), /ZCL_MOVED/);
    sap.move("ZCL_MOVED", "ZDEMO");
    assert.equal((await fixture.expectSuccess(TOOL, createArgs(request))).released, true);
  });

  await t.step("is not asked while another user has a draft of an object", async () => {
    const request = addRequest(sap, [createProgramSpec("ZFOREIGN_DRAFT")]);
    sap.saveAs("COLLEAGUE", "ZFOREIGN_DRAFT", "REPORT zforeign_draft. WRITE 1.", { activate: false });
    assert.match(
      (await fixture.expectFailure("transport", TOOL, createArgs(request))).message,
      /inactive.*ZFOREIGN_DRAFT/,
    );
  });
});
