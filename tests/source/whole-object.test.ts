import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { buildEdit, getClassUri } from "../support/objects.ts";

const getIncludeUri = (name) => `/sap/bc/adt/programs/includes/${name}`;
const buildForm = (name, word = name) => `FORM ${name}.\n  WRITE '${word}'.\nENDFORM.`;
const buildDefinition = (name, ...methods) =>
  `CLASS ${name} DEFINITION.\n  PUBLIC SECTION.\n${
    methods.map((each) => `    METHODS ${each}.\n`).join("")
  }ENDCLASS.\n`;
const buildImplementation = (name, ...methods) =>
  `CLASS ${name} IMPLEMENTATION.\n${
    methods.map((each) => `  METHOD ${each}.\n    DATA(text) = '${name} ${each}'.\n  ENDMETHOD.\n`).join("")
  }ENDCLASS.\n`;

Deno.test("a program with its includes", async (t) => {
  await using fixture = await startFixture();
  const { sap, expectSuccess, expectFailure } = fixture;
  const addInclude = (name, source) => sap.add({ type: "INCL", name, source });
  addInclude("ZINNER", buildForm("inner"));
  addInclude("ZOUTER", `INCLUDE zinner.\n${buildForm("outer")}`);
  addInclude("RSSTANDARD", buildForm("standard"));
  addInclude("ZEXIT", buildForm("user_exit"));
  addInclude("ZLOOP_A", "INCLUDE zloop_b.");
  addInclude("ZLOOP_B", `INCLUDE zloop_a.\nINCLUDE zabsent IF FOUND.\n${buildForm("looped")}`);
  sap.add({ type: "PROG", name: "ZMAIN", source: "REPORT zmain.\nINCLUDE zouter.\nINCLUDE rsstandard." });
  sap.add({ type: "PROG", name: "ZSECOND", source: "REPORT zsecond.\nINCLUDE zinner." });
  sap.add({ type: "PROG", name: "RSREPORT", source: "REPORT rsreport.\nINCLUDE zexit." });
  sap.add({ type: "PROG", name: "ZLOOP", source: "REPORT zloop.\nINCLUDE zloop_a." });

  await t.step("reads a FORM from a nested include, and names that include", async () => {
    const { objectUri, body } = await expectSuccess("adt_read_source", { objectUri: "ZMAIN", method: "inner" });
    assert.equal(objectUri, getIncludeUri("zinner"));
    assert.equal(body, "1\tFORM inner.\n2\t  WRITE 'inner'.\n3\tENDFORM.");
  });

  await t.step("a cycle ends, and a wrong name lists candidates and the unread includes", async () => {
    const error = await expectFailure("input", "adt_read_source", { objectUri: "ZLOOP", method: "loopd" });
    assert.deepEqual([error.candidates, error.notSearched], [["FORM LOOPED"], ["ZABSENT"]]);
  });

  await t.step("outlines every include", async () => {
    const { includes } = await expectSuccess("adt_get_object_structure", { objectUri: "ZMAIN" });
    assert.deepEqual(
      includes.flatMap(({ name, routines = [] }) => routines.map((each) => `${name} ${each.name} ${each.lines}`)),
      ["ZOUTER OUTER 2-4", "RSSTANDARD STANDARD 1-3", "ZINNER INNER 1-3"],
    );
  });

  await t.step("searches every include once, also across pages", async () => {
    const search = (args) => expectSuccess("adt_grep", { pattern: "WRITE", ...args });
    const getUris = ({ matches }) => matches.map(({ objectUri }) => objectUri);
    const expected = ["rsstandard", "zinner", "zouter"].map(getIncludeUri);
    assert.deepEqual(getUris(await search({ name: "ZMAIN" })), expected);
    const pages = [await search({ name: "ZMAIN", maxResults: 1 })];
    while (pages.at(-1).cursor) pages.push(await search({ name: "ZMAIN", maxResults: 1, cursor: pages.at(-1).cursor }));
    assert.deepEqual(pages.flatMap(getUris), expected);
    const loop = await search({ name: "ZLOOP*" });
    assert.deepEqual(getUris(loop), [getIncludeUri("zloop_b")]);
    assert.deepEqual(loop.notSearched.map(({ objectUri }) => objectUri), [getIncludeUri("zabsent")]);
  });

  await t.step("edits a shared include in the context of the named program, and undoes it", async () => {
    const result = await expectSuccess("adt_edit_source", buildEdit("ZMAIN", "'inner'", "'new'", { method: "inner" }));
    assert.deepEqual([result.objectUri, result.activated], [getIncludeUri("zinner"), true]);
    assert.match(sap.getSource("ZINNER"), /'new'/);
    assert.deepEqual(fixture.readAuditLog().map(({ status }) => status), ["success"]);
    await expectSuccess("adt_undo", { changeId: result.changeId });
    assert.match(sap.getSource("ZINNER"), /'inner'/);
  });

  await t.step("an oldString in several includes is ambiguous", async () => {
    const { foundIn } = await expectFailure("input", "adt_edit_source", buildEdit("ZMAIN", "WRITE", "WRITE /"));
    assert.deepEqual(foundIn, ["zouter", "rsstandard", "zinner"].map(getIncludeUri));
  });

  await t.step("edits in two includes are one change", async () => {
    const edits = [{ oldString: "'inner'", newString: "'one'" }, { oldString: "'outer'", newString: "'two'" }];
    const { changes } = await expectSuccess("adt_edit_source", { objectUri: "ZMAIN", edits });
    assert.deepEqual(changes.map(({ objectUri }) => objectUri), ["zinner", "zouter"].map(getIncludeUri));
    assert.match(sap.getSource("ZINNER") + sap.getSource("ZOUTER"), /'one'[^]*'two'/);
  });

  await t.step("the guard judges the include that changes", async () => {
    sap.clearRequests();
    const { message } = await expectFailure("refused", "adt_edit_source", buildEdit("ZMAIN", "'standard'", "'x'"));
    assert.match(message, /RSSTANDARD/);
    await expectFailure("refused", "adt_edit_source", buildEdit("RSREPORT", "REPORT", "PROGRAM"));
    assert.deepEqual(fixture.listWriteRequests(), []);
    await expectSuccess("adt_edit_source", buildEdit("RSREPORT", "'user_exit'", "'custom'"));
    assert.match(sap.getSource("ZEXIT"), /'custom'/);
  });

  await t.step("methodSource replaces a FORM where it is, and adds one to an include with FORMs", async () => {
    const setForm = (method, methodSource) =>
      expectSuccess("adt_edit_source", { objectUri: "ZMAIN", method, methodSource });
    await expectSuccess("adt_read_source", { objectUri: "ZMAIN", method: "outer" });
    assert.equal((await setForm("outer", buildForm("outer", "whole"))).objectUri, getIncludeUri("zouter"));
    assert.equal((await setForm("added", buildForm("added"))).objectUri, getIncludeUri("zinner"));
    assert.match(sap.getSource("ZINNER"), /FORM added/);
    await setForm("added", "");
    assert.doesNotMatch(sap.getSource("ZINNER"), /added/);
  });

  await t.step("methodSource needs a read of the routine, by this client or proven by expectedRevision", async () => {
    sap.add({
      type: "PROG",
      name: "ZUNREAD",
      source: `REPORT zunread.\n${buildForm("first")}\n${buildForm("second")}`,
    });
    const args = { objectUri: "ZUNREAD", methodSource: "  WRITE 'replaced'." };
    await expectFailure("conflict", "adt_edit_source", { ...args, method: "first" });
    const { revision: expectedRevision } = await expectSuccess("adt_read_source", {
      objectUri: "ZUNREAD",
      method: "first",
    });
    await expectFailure("conflict", "adt_edit_source", { ...args, method: "second" });
    const otherProcess = await fixture.startAnotherServer();
    await otherProcess.expectFailure("conflict", "adt_edit_source", { ...args, method: "second", expectedRevision });
    assert.doesNotMatch(sap.getSource("ZUNREAD"), /replaced/);
    await otherProcess.expectSuccess("adt_edit_source", { ...args, method: "first", expectedRevision });
    assert.match(sap.getSource("ZUNREAD"), /'replaced'[^]*'second'/);
  });

  await t.step("methodSource does not overwrite a change to the routine since it was read", async () => {
    const source = `${buildForm("mine")}\n${buildForm("other")}`;
    sap.add({ type: "PROG", name: "ZRACE", source: `REPORT zrace.\n${source}` });
    const args = { objectUri: "ZRACE", method: "mine" };
    const saveAsOtherUser = (before, after) =>
      sap.saveAs("OTHER_USER", "ZRACE", sap.getSource("ZRACE").replace(before, after));
    await expectSuccess("adt_read_source", args);
    saveAsOtherUser("'other'", "'elsewhere'");
    await expectSuccess("adt_edit_source", { ...args, methodSource: "  WRITE 'one'." });
    await expectSuccess("adt_edit_source", { ...args, methodSource: "  WRITE 'two'." });
    saveAsOtherUser("'two'", "'theirs'");
    await expectFailure("conflict", "adt_edit_source", { ...args, methodSource: "" });
    assert.match(sap.getSource("ZRACE"), /'theirs'[^]*'elsewhere'/);
    await expectSuccess("adt_read_source", args);
    await expectSuccess("adt_edit_source", { ...args, methodSource: "  WRITE 'merged'." });
  });

  await t.step("a function group has its modules, its own includes and standalone includes", async () => {
    addInclude("ZSHARED", buildForm("shared"));
    const [objectUri, name] = ["FUGR ZINVOICE_UTIL", "LZINVOICE_UTILF01"];
    const source = buildForm("own");
    const include = { objectType: "INCL", functionGroup: "ZINVOICE_UTIL", name, description: "Forms", source };
    await expectSuccess("adt_create_object", { ...include, transport: "SIMK900001" });
    await expectSuccess("adt_edit_source", buildEdit(objectUri, "FORM own.", "INCLUDE zshared.\nFORM own."));
    const read = async (method) => (await expectSuccess("adt_read_source", { objectUri, method })).objectUri;
    assert.equal(await read("shared"), getIncludeUri("zshared"));
    assert.match(await read("own"), /groups\/zinvoice_util\/includes\/lzinvoice_utilf01$/);
    assert.equal((await expectSuccess("adt_get_object_structure", { objectUri })).notOutlined, undefined);
    await expectSuccess(
      "adt_edit_source",
      buildEdit(objectUri, "iv_days < 0", "iv_days < 1", { transport: "SIMK900001" }),
    );
    assert.match(sap.getSource("Z_INVOICE_DUE_DATE"), /iv_days < 1/);
  });
});

Deno.test("a class with its local and test classes", async (t) => {
  await using fixture = await startFixture();
  const { sap, expectSuccess, expectFailure } = fixture;
  const objectUri = "CLAS ZCL_WHOLE";
  const getPartUri = (part) => `${getClassUri("ZCL_WHOLE")}/includes/${part}`;
  const getText = async (part = "main") =>
    (await expectSuccess("adt_read_source", { objectUri: `${objectUri} ${part}` })).body.replace(/^\d+\t/gm, "");
  sap.add({
    type: "CLAS",
    name: "ZCL_WHOLE",
    source: buildDefinition("zcl_whole", "run").replace("DEFINITION", "DEFINITION PUBLIC") +
      buildImplementation("zcl_whole", "run"),
    includes: {
      definitions: buildDefinition("lcl_utils", "run", "normalize", "twice"),
      implementations: buildImplementation("lcl_utils", "run", "normalize", "twice"),
      testclasses: buildDefinition("ltc_whole", "twice", "first") + buildImplementation("ltc_whole", "twice", "first"),
    },
  });
  const read = (method) => expectSuccess("adt_read_source", { objectUri, method });

  await t.step("reads a method wherever it is, with its declaration", async () => {
    assert.equal((await read("run")).objectUri, getClassUri("ZCL_WHOLE"));
    assert.equal((await read("first")).objectUri, getPartUri("testclasses"));
    const local = await read("LCL_UTILS=>RUN");
    assert.equal(local.objectUri, getPartUri("implementations"));
    assert.deepEqual(local.declaration, { objectUri: getPartUri("definitions"), line: 3, text: "METHODS run." });
    assert.match(local.body, /'lcl_utils run'/);
  });

  await t.step("an ambiguous name lists its candidates", async () => {
    for (const [tool, args] of [["adt_read_source", {}], ["adt_edit_source", { methodSource: "RETURN." }]]) {
      const { candidates } = await expectFailure("input", tool, { objectUri, method: "twice", ...args });
      assert.deepEqual(candidates.toSorted(), ["LCL_UTILS=>TWICE", "LTC_WHOLE=>TWICE"]);
    }
  });

  await t.step("a change set locates each edit in the text that the earlier ones produce", async () => {
    await read("run");
    const { changes } = await expectSuccess("adt_apply_changes", {
      changes: [
        buildEdit(objectUri, "ltc_whole first", "step one", { method: "first" }),
        buildEdit(objectUri, "step one", "step two"),
        { objectUri, method: "run", methodSource: "    RETURN." },
      ],
    });
    assert.equal(changes.length, 2);
    assert.match(await getText("testclasses"), /step two/);
    assert.match(await getText(), /METHOD run\.\n {4}RETURN\.\n {2}ENDMETHOD/);
  });

  await t.step("a method is added with its declaration, and removed with it", async () => {
    const before = [await getText("definitions"), await getText("implementations")];
    const args = { objectUri, method: "added", methodSource: "METHOD added.\n  ENDMETHOD." };
    const { message, next } = await expectFailure("input", "adt_edit_source", args);
    assert.match(`${message} ${next}`, /no declaration METHODS ADDED.*pass edits/);
    const edits = [{ oldString: "METHODS normalize.", newString: "METHODS normalize.\n    METHODS added." }];
    assert.equal((await expectSuccess("adt_edit_source", { ...args, edits })).activated, true);
    assert.equal((await read("added")).objectUri, getPartUri("implementations"));
    await expectSuccess("adt_edit_source", { ...args, methodSource: "" });
    assert.deepEqual([await getText("definitions"), await getText("implementations")], before);
  });

  await t.step("an empty methodSource beside edits removes nothing", async () => {
    const args = buildEdit(objectUri, "lcl_utils normalize", "kept", { method: "normalize", methodSource: "" });
    await expectSuccess("adt_edit_source", args);
    assert.match((await read("normalize")).body, /'kept'/);
  });

  await t.step("the placeholder and truncation guards apply to methodSource", async () => {
    sap.clearRequests();
    for (
      const [methodSource, expected] of [
        ['METHOD normalize.\n  " ... rest of the method unchanged\nENDMETHOD.', /placeholder/],
        ["```abap\nRETURN.\n```", /code fence/],
        ["METHOD normalize.\n  RETURN.", /does not end with ENDMETHOD/],
      ]
    ) {
      const error = await expectFailure("input", "adt_edit_source", { objectUri, method: "normalize", methodSource });
      assert.match(error.message, expected);
    }
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("replaceAll changes every match", async () => {
    const edits = [{ oldString: "'lcl_utils ", newString: "'local ", replaceAll: true }];
    await expectSuccess("adt_edit_source", { objectUri, edits });
    assert.equal((await getText("implementations")).match(/'local /g).length, 2);
  });
});

Deno.test("format", async (t) => {
  await using fixture = await startFixture();
  const { sap, expectSuccess, expectFailure } = fixture;
  const source = "report zplain.\nif sy-subrc = 0.\nwrite 'a'.\nwrite 'b'.\nendif.";
  const formatted = "REPORT zplain.\nIF sy-subrc = 0.\n  WRITE 'a'.\n  WRITE 'b'.\nENDIF.";
  const getSource = (name = "ZPLAIN") => sap.getSource(name).replaceAll("\r", "").trimEnd();
  sap.add({ type: "PROG", name: "ZPLAIN", source });

  await t.step("a failure of the pretty printer stops the save", async () => {
    sap.failNext(/prettyprinter/, 500);
    await expectFailure("sap", "adt_edit_source", buildEdit("ZPLAIN", "'a'", "'c'", { format: true }));
    assert.equal(getSource(), source);
  });

  await t.step("an edit formats only its own lines", async () => {
    await expectSuccess("adt_edit_source", buildEdit("ZPLAIN", "'a'", "'c'", { format: true }));
    assert.equal(getSource(), source.replace("write 'a'", "  WRITE 'c'"));
  });

  await t.step("a whole source is formatted completely", async () => {
    await expectSuccess("adt_read_source", { objectUri: "ZPLAIN" });
    await expectSuccess("adt_write_source", { objectUri: "ZPLAIN", source, format: true });
    assert.equal(getSource(), formatted);
    const creation = { objectType: "PROG", description: "Formatted", package: "$TMP", source };
    await expectSuccess("adt_create_object", { ...creation, name: "ZNEW", format: true });
    await expectSuccess("adt_apply_changes", { changes: [{ ...creation, name: "ZSET" }], format: true });
    assert.deepEqual([getSource("ZNEW"), getSource("ZSET")], [formatted, formatted]);
    assert(!sap.requests.some(({ path }) => path.includes("prettyprinter/settings")));
  });

  await t.step("is refused for a source that is not ABAP", async () => {
    await expectFailure(
      "input",
      "adt_edit_source",
      buildEdit("DDLS ZI_OPEN_INVOICE", "define", "DEFINE", { format: true }),
    );
  });
});
