// A status code proves no effect: each write is read back, and the result describes what SAP then holds.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startFixture } from "../support/fixture.ts";
import {
  ACTIVATION,
  addClass,
  addProgram,
  buildClassSource,
  buildEdit,
  buildProgramSource,
  LOCK,
} from "../support/objects.ts";

const EMPTY_200 = { status: 200, body: "", headers: {} };
const AS_DRAFT = { activate: false };
const getActiveSource = (sap, name, options = {}) => sap.getSource(name, { ...options, version: "active" });
const buildTableSource = (name, ...fields) =>
  `@EndUserText.label : 'Rows'\n@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE\n` +
  `@AbapCatalog.tableCategory : #TRANSPARENT\n@AbapCatalog.deliveryClass : #A\n` +
  `@AbapCatalog.dataMaintenance : #RESTRICTED\ndefine table ${name} {\n  key client : mandt not null;\n` +
  `${fields.map((field) => `  ${field};\n`).join("")}}`;
const buildCreation = (objectType, name, source) => ({ objectType, name, description: name, package: "$TMP", source });
const buildSymbolArgs = (objectUri) => ({ objectUri, category: "symbols", elements: [{ key: "001", text: "Mine" }] });

Deno.test("a write that SAP acknowledges without an effect is a failure", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;

  await t.step("a deletion", async () => {
    sap.failNext("DELETE", EMPTY_200);
    const result = await fixture.expectFailure("sap", "adt_delete_object", { objectUri: addProgram(sap, "ZKEPT") });
    assert.deepEqual([result.deleted, result.changeId, sap.exists("ZKEPT")], [undefined, undefined, true]);
  });

  await t.step("a deletion that is refused with 404 while the object stays", async () => {
    sap.failNext("DELETE", 404);
    await fixture.expectFailure("sap", "adt_delete_object", { objectUri: "ZKEPT" });
  });

  for (const [name, newString] of [["a save", "'second'"], ["a save that changes only whitespace", "  'first'"]]) {
    await t.step(name, async () => {
      sap.failNext("PUT", EMPTY_200);
      const result = await fixture.expectFailure("sap", "adt_edit_source", buildEdit("ZKEPT", "'first'", newString));
      assert.deepEqual([result.written, result.activated, sap.listInactive()], [false, false, []]);
    });
  }

  await t.step("the first save of a new class", async () => {
    sap.failNext("PUT", EMPTY_200);
    const result = await fixture.expectFailure(
      "sap",
      "adt_create_object",
      buildCreation("CLAS", "ZCL_NEW", buildClassSource("ZCL_NEW")),
    );
    assert.deepEqual([result.rolledBack, sap.exists("ZCL_NEW")], [true, false]);
  });

  await t.step("an activation", async () => {
    sap.failNext(ACTIVATION, EMPTY_200, { times: 2 });
    const result = await fixture.expectFailure("activation", "adt_edit_source", buildEdit("ZKEPT", "first", "second"));
    sap.clearFaults();
    assert.deepEqual([result.written, result.activated, sap.listInactive()], [true, false, ["ZKEPT"]]);
    sap.activate("ZKEPT");
  });

  await t.step("the activation of the texts of a program that was never active", async () => {
    await fixture.expectSuccess("adt_create_object", {
      ...buildCreation("PROG", "ZNEVER", buildProgramSource("ZNEVER")),
      ...AS_DRAFT,
    });
    const result = await fixture.expectFailure("activation", "adt_write_textelements", buildSymbolArgs("ZNEVER"));
    assert.deepEqual([result.written, result.activated], [true, false]);
  });
});

Deno.test("another editor's text never becomes active unreported", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const saveBefore = (request, name, text, options = {}) =>
    sap.beforeNext(request, () => sap.saveAs("COLLEAGUE", name, text, { ...AS_DRAFT, ...options }));

  await t.step("a save just before the activation", async () => {
    saveBefore(ACTIVATION, "ZRACE", buildProgramSource("ZRACE", "theirs"));
    const result = await fixture.expectFailure(
      "conflict",
      "adt_edit_source",
      buildEdit(addProgram(sap, "ZRACE"), "first", "second"),
    );
    assert.equal(result.activated, true);
    assert.match(result.diff, /\+WRITE 'theirs'/);
  });

  await t.step("a save of another include of the class", async () => {
    saveBefore(ACTIVATION, "ZCL_RACE", "* theirs", { include: "macros" });
    const result = await fixture.expectFailure(
      "conflict",
      "adt_edit_source",
      buildEdit(addClass(sap, "ZCL_RACE"), "m0 first", "m0 second"),
    );
    assert.match(result.message, /COLLEAGUE.*macros/);
  });

  await t.step("a save just after the activation leaves the change a success", async () => {
    sap.afterNext(ACTIVATION, () => sap.saveAs("COLLEAGUE", "ZLATE", buildProgramSource("ZLATE", "theirs"), AS_DRAFT));
    await fixture.expectSuccess("adt_edit_source", buildEdit(addProgram(sap, "ZLATE"), "first", "second"));
    assert.match(getActiveSource(sap, "ZLATE"), /second/);
  });

  await t.step("a table draft that drops a column is not activated, or is reported", async () => {
    await fixture.expectSuccess(
      "adt_create_object",
      buildCreation("TABL", "ZROWS", buildTableSource("zrows", "a : abap.char(1)")),
    );
    sap.setRows("ZROWS", 3);
    const addColumn = buildEdit("ZROWS", "}", "  b : abap.char(1);\n}");
    const original = getActiveSource(sap, "ZROWS");
    sap.afterNext(/_action=UNLOCK/, () => sap.saveAs("COLLEAGUE", "ZROWS", buildTableSource("zrows"), AS_DRAFT));
    assert.equal((await fixture.expectFailure("conflict", "adt_edit_source", addColumn)).activated, false);
    assert.equal(getActiveSource(sap, "ZROWS"), original);

    sap.saveAs("DEVELOPER", "ZROWS", original);
    saveBefore(ACTIVATION, "ZROWS", buildTableSource("zrows"));
    assert.equal((await fixture.expectFailure("conflict", "adt_edit_source", addColumn)).activated, true);
  });

  await t.step("a save into a new object before its lock is neither overwritten nor deleted", async () => {
    sap.beforeNext(LOCK, async () => {
      await sleep(1100);
      sap.saveAs("COLLEAGUE", "ZFRESH", buildProgramSource("ZFRESH", "theirs"), AS_DRAFT);
    });
    await fixture.expectFailure(
      "conflict",
      "adt_create_object",
      buildCreation("PROG", "ZFRESH", buildProgramSource("ZFRESH")),
    );
    assert.match(sap.getSource("ZFRESH"), /theirs/);
  });

  await t.step("the user's own draft is shown with the diff from the previous active text", async () => {
    const objectUri = addClass(sap, "ZCL_OWN");
    sap.saveAs("DEVELOPER", "ZCL_OWN", buildClassSource("ZCL_OWN").replace("m1 first", "m1 unfinished"), AS_DRAFT);
    const { activatedDrafts } = await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(objectUri, "m0 first", "m0 second"),
    );
    assert.deepEqual(activatedDrafts.map((draft) => draft.objectUri), [objectUri]);
    assert.match(activatedDrafts[0].diff, /\+.*m1 unfinished/);
    assert.equal(
      (await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m0 second", "m0 third"))).activatedDrafts,
      undefined,
    );
  });

  await t.step("the user's own draft of text elements is shown too", async () => {
    const objectUri = addProgram(sap, "ZOWNTEXTS", { includes: { symbols: "@MaxLength:20\n002=First" } });
    sap.saveAs("DEVELOPER", "ZOWNTEXTS", "@MaxLength:20\n002=Unfinished", { ...AS_DRAFT, include: "symbols" });
    const { activatedDrafts } = await fixture.expectSuccess("adt_write_textelements", buildSymbolArgs(objectUri));
    assert.match(activatedDrafts[0].diff, /\+002=Unfinished/);
    await fixture.expectSuccess("adt_undo");
    assert.match(getActiveSource(sap, "ZOWNTEXTS", { include: "symbols" }), /^@MaxLength:20\n002=First$/);
    assert.match(sap.getSource("ZOWNTEXTS", { include: "symbols" }), /^@MaxLength:20\n002=Unfinished$/);
  });

  await t.step("the question about a module's draft comes before its group is saved", async () => {
    sap.add({ type: "FUGR", name: "ZG" });
    sap.add({ type: "FUNC", name: "Z_G_MODULE", group: "ZG" });
    sap.saveAs(
      "COLLEAGUE",
      "Z_G_MODULE",
      sap.getSource("Z_G_MODULE").replace("ENDFUNCTION", "* theirs\nENDFUNCTION"),
      AS_DRAFT,
    );
    const original = sap.getSource("ZG");
    const [firstInclude] = /^ *INCLUDE \S+top\./im.exec(original);
    const result = await fixture.expectQuestion(
      "confirmation",
      "adt_edit_source",
      buildEdit("FUGR ZG", firstInclude, `${firstInclude}\n* mine`),
    );
    assert.deepEqual([result.written, sap.getSource("ZG")], [undefined, original]);
  });
});

Deno.test("changes that SAP makes itself are not conflicts", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;

  await t.step("a data element that is listed before its domain", async () => {
    const changes = [
      buildCreation("DTEL", "ZORDER_ID", JSON.stringify({ typeKind: "domain", typeName: "ZORDER_DOMAIN" })),
      buildCreation("DOMA", "ZORDER_DOMAIN", JSON.stringify({ dataType: "NUMC", length: 8 })),
    ];
    sap.failNext(/^PUT \S*\/domains\//, { delayMs: 300 });
    await fixture.expectSuccess("adt_apply_changes", { changes });
    assert.deepEqual(sap.listInactive(), []);
    await fixture.expectSuccess("adt_undo");
    assert(!sap.exists("ZORDER_ID"));
  });

  await t.step("tables that SAP activates only one at a time", async () => {
    const changes = [
      buildCreation("TABL", "ZHEAD", buildTableSource("zhead", "id : zhead_id")),
      buildCreation("TABL", "ZITEM", buildTableSource("zitem", "id : zhead_id")),
      buildCreation("DTEL", "ZHEAD_ID", JSON.stringify({ dataType: "NUMC", length: 8 })),
      buildCreation("PROG", "ZHEADS", "REPORT zheads.\nDATA head TYPE zhead."),
    ];
    await fixture.expectSuccess("adt_apply_changes", { changes });
    assert.deepEqual([sap.listInactive(), sap.exists("ZITEM")], [[], true]);
  });

  for (const classReassembly of ["onSave", "onActivation"]) {
    await t.step(`a class whose methods are reordered ${classReassembly}`, async () => {
      sap.switches.classReassembly = classReassembly;
      const name = `ZCL_${classReassembly.toUpperCase()}`;
      const source = buildClassSource(name).replaceAll("m0", "m9").replace("  METHOD m1.", "* between\n  METHOD m1.");
      await fixture.expectSuccess(
        "adt_edit_source",
        buildEdit(addClass(sap, name, { source }), "m1 first", "m1 second"),
      );
      assert.match(getActiveSource(sap, name), /m1 second[^]*METHOD m9/);
      await fixture.expectSuccess("adt_undo");
      assert.match(getActiveSource(sap, name), /m1 first/);
    });
  }

  await t.step("a program that the save of its texts leaves inactive", async () => {
    sap.switches.textSaveDeactivatesOwner = true;
    await fixture.expectSuccess("adt_write_textelements", buildSymbolArgs(addProgram(sap, "ZOWNER")));
    assert.deepEqual(sap.listInactive(), []);
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual(sap.listInactive(), []);
  });
});

Deno.test("concurrent calls that share one logon failure each report their own state", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const [first, second] = ["ZONE", "ZTWO"].map((name) => addProgram(sap, name));
  const hasSecondLocked = Promise.withResolvers();
  const hasFirstSaved = Promise.withResolvers();
  sap.beforeNext(/^POST \S*ztwo\?_action=LOCK/, () => (hasSecondLocked.resolve(), hasFirstSaved.promise));
  sap.beforeNext(ACTIVATION, () => {
    sap.setPassword("DEVELOPER", "changed");
    sap.expireLogons();
    hasFirstSaved.resolve();
  });
  const secondCall = fixture.call("adt_edit_source", buildEdit(second, "first", "second"));
  await hasSecondLocked.promise;
  const firstResult = (await fixture.call("adt_edit_source", buildEdit(first, "first", "second"))).json;
  const secondResult = (await secondCall).json;
  assert.deepEqual([firstResult.written, typeof firstResult.changeId], [true, "string"]);
  assert.deepEqual([secondResult.written, secondResult.changeId], [false, undefined]);
});
