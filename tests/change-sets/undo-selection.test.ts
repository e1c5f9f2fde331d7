import assert from "node:assert/strict";
import { ACTIVATION, addClass, addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";
import { createXmlResponse } from "../support/responses.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("adt_undo without changeId", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const otherClient = await fixture.startAnotherServer();
  const editProgram = async (name, client = fixture) =>
    (await client.expectSuccess("adt_edit_source", buildEdit(addProgram(sap, name), "first", "second"))).changeId;
  const isEdited = (name) => sap.getSource(name, { version: "active" }).includes("second");

  await t.step("needs a confirmation, naming object and time, if this client has changed nothing", async () => {
    const changeId = await editProgram("ZFOREIGN", otherClient);
    const { message } = await fixture.expectQuestion("confirmation", "adt_undo", { confirm: true });
    assert.match(message, new RegExp(`${changeId}.*PROG ZFOREIGN.*\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d`));
    await editProgram("ZNEWER", otherClient);
    assert.match((await fixture.expectQuestion("confirmation", "adt_undo", { confirm: true })).message, /ZNEWER/);
    await fixture.expectSuccess("adt_undo", { confirm: true });
    assert.deepEqual(["ZFOREIGN", "ZNEWER"].map(isEdited), [true, false]);
  });

  await t.step("reverts this client's changes in reverse order, and no other client's", async () => {
    await editProgram("ZOWN1");
    await editProgram("ZOWN2");
    await editProgram("ZOTHER", otherClient);
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual(["ZOWN1", "ZOWN2", "ZOTHER"].map(isEdited), [true, false, true]);
    await fixture.expectSuccess("adt_undo");
    await fixture.expectQuestion("confirmation", "adt_undo");
    assert.deepEqual(["ZOWN1", "ZOTHER"].map(isEdited), [false, true]);
  });

  await t.step("is refused while a newer change of this client runs", async () => {
    await editProgram("ZEARLIER");
    let undoResult;
    sap.beforeNext(ACTIVATION, async () => undoResult = await fixture.call("adt_undo"));
    await editProgram("ZLATER");
    assert.match(undoResult.text, /"conflict".*adt_edit_source.*still running/);
    assert.deepEqual(["ZEARLIER", "ZLATER"].map(isEdited), [true, true]);
  });

  await t.step("needs a confirmation after a failed or unjournalled call, but not after a dry run", async () => {
    const calls = [
      ["adt_edit_source", buildEdit("ZLATER", "'second'", "unknown_name")],
      ["adt_apply_changes", { changes: [buildEdit("ZLATER", "'second'", "unknown_name")] }],
      ["adt_manage_transport", { action: "create", package: "ZDEMO", description: "Not journalled" }],
    ];
    for (const [index, [tool, args]] of calls.entries()) {
      await editProgram(`ZBEFORE${index}`);
      await fixture.call(tool, args);
      assert.match((await fixture.expectQuestion("confirmation", "adt_undo")).message, new RegExp(`ZBEFORE${index}`));
    }
    await editProgram("ZDRYRUN");
    await fixture.expectSuccess("adt_apply_changes", {
      changes: [buildEdit("ZLATER", "second", "third")],
      dryRun: true,
    });
    await fixture.expectSuccess("adt_undo", { list: true });
    await fixture.expectSuccess("adt_undo");
    assert(!isEdited("ZDRYRUN"));
  });

  await t.step("needs no confirmation after a refused call, a question or a write that changed nothing", async () => {
    const calls = [
      ["adt_edit_source", buildEdit("ZLATER", "no such text", "x")],
      ["adt_edit_source", { objectUri: "ZLATER" }],
      ["adt_delete_object", { objectUri: "PROG RSPARAM" }],
      ["adt_create_object", { objectType: "PROG", name: "ZASKED", description: "No package" }],
      ["adt_write_source", { objectUri: "ZLATER", source: buildProgramSource("ZLATER", "second") }],
      ["adt_activate_object", { objectUri: "ZLATER" }],
    ];
    for (const [index, [tool, args]] of calls.entries()) {
      const changeId = await editProgram(`ZUNAMBIGUOUS${index}`);
      await fixture.call(tool, args);
      assert.equal((await fixture.expectSuccess("adt_undo")).undone, changeId);
    }
  });

  await t.step("does not select an older change when another client has undone the last one", async () => {
    await editProgram("ZKEPT");
    await otherClient.expectSuccess("adt_undo", { changeId: await editProgram("ZUNDONE") });
    assert.match((await fixture.expectFailure("conflict", "adt_undo")).message, /already undone/);
    assert(isEdited("ZKEPT"));
  });

  await t.step("of two parallel undos of one change, one reports that it is already undone", async () => {
    for (const [index, secondClient] of [fixture, fixture, otherClient].entries()) {
      const changeId = await editProgram(`ZPARALLEL${index}`);
      const args = index === 0 ? {} : { changeId };
      const results = await Promise.all([fixture, secondClient].map((client) => client.call("adt_undo", args)));
      assert.deepEqual(results.filter(({ isError }) => !isError).map(({ json }) => json.undone), [changeId]);
      assert.match(results.find(({ isError }) => isError).json.message, /already undone/);
    }
  });
});

Deno.test("the result of adt_undo", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const createProgram = (client, name, extraArgs = {}) =>
    client.expectSuccess("adt_create_object", {
      objectType: "PROG",
      name,
      description: "d",
      package: "$TMP",
      source: buildProgramSource(name),
      ...extraArgs,
    });

  await t.step("a first activation cannot be undone, and does not block the undo of the creation", async () => {
    await createProgram(fixture, "ZFIRSTACTIVE", { activate: false });
    await fixture.expectSuccess("adt_activate_object", { objectUri: "ZFIRSTACTIVE" });
    assert.deepEqual((await fixture.expectFailure("unsupported", "adt_undo")).staysActive, ["program ZFIRSTACTIVE"]);
    assert.match((await fixture.expectQuestion("confirmation", "adt_undo")).message, /adt_create_object/);
  });

  await t.step("a manually reverted change is not reported as undone by this call", async () => {
    await fixture.expectSuccess("adt_edit_source", buildEdit(addProgram(sap, "ZBYHAND"), "first", "second"));
    sap.saveAs("DEVELOPER", "ZBYHAND", buildProgramSource("ZBYHAND"));
    assert.equal((await fixture.expectFailure("conflict", "adt_undo")).unchanged, true);
  });

  await t.step("the undo of an activation shows the diff of the active version", async () => {
    await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(addProgram(sap, "ZDIFF"), "first", "second", { activate: false }),
    );
    await fixture.expectSuccess("adt_activate_object", { objectUri: "ZDIFF" });
    assert.match((await fixture.expectSuccess("adt_undo")).changes[0].diff, /-WRITE 'second'.\n\+WRITE 'first'/);
  });

  await t.step("a later draft of another include is activated only after a question that names it", async () => {
    const include = "implementations";
    addClass(sap, "ZCL_LATER", { includes: { [include]: "* active" } });
    await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit("ZCL_LATER", "m0 first", "m0 second", { activate: false }),
    );
    sap.saveAs("DEVELOPER", "ZCL_LATER", "* unfinished", { include, activate: false });
    assert.match((await fixture.expectQuestion("confirmation", "adt_undo")).message, /ZCL_LATER \(implementations\)/);
    assert.equal(sap.getSource("ZCL_LATER", { include, version: "active" }), "* active");
    await fixture.expectSuccess("adt_undo", { confirm: true });
    assert.match(sap.getSource("ZCL_LATER"), /m0 first/);
  });

  await t.step("a deleted object is recreated with its original language and responsible user", async () => {
    addProgram(sap, "ZGERMAN", { masterLanguage: "DE", author: "COLLEAGUE" });
    await fixture.expectSuccess("adt_delete_object", { objectUri: "ZGERMAN" });
    assert.equal((await fixture.expectSuccess("adt_undo")).attributesNotRestored, undefined);
    const { masterLanguage, responsible } = sap.getObject("ZGERMAN");
    assert.deepEqual([masterLanguage, responsible], ["DE", "COLLEAGUE"]);
  });

  await t.step("an attribute that SAP does not restore is named", async () => {
    await fixture.expectSuccess("adt_delete_object", { objectUri: "ZGERMAN" });
    sap.beforeNext(ACTIVATION, () => {
      sap.system.repository.getAll().find(({ name }) => name === "ZGERMAN").masterLanguage = "EN";
    });
    assert.deepEqual((await fixture.expectSuccess("adt_undo")).attributesNotRestored, [
      { object: "program ZGERMAN", attribute: "masterLanguage", previous: "DE", current: "EN" },
    ]);
  });

  await t.step("a responsible user whom SAP refuses does not prevent the recreation", async () => {
    await fixture.expectSuccess("adt_delete_object", {
      objectUri: addProgram(sap, "ZORPHAN", { author: "COLLEAGUE" }),
    });
    const body = '<exception><type id="ExceptionResourceCreationFailure"/><message>Unknown user</message></exception>';
    sap.failNext(/^POST \S*\/programs\/programs(\?|$)/, { ...createXmlResponse(body), status: 400 });
    assert.deepEqual((await fixture.expectSuccess("adt_undo")).attributesNotRestored, [
      { object: "program ZORPHAN", attribute: "responsible", previous: "COLLEAGUE", current: "DEVELOPER" },
    ]);
  });

  await t.step("the state of a change stays correct through a chain of undos", async () => {
    const { changeId } = await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(addProgram(sap, "ZREDO"), "first", "second"),
    );
    let newestId = changeId;
    for (const expectedState of ["undone", "done", "undone"]) {
      newestId = (await fixture.expectSuccess("adt_undo", { changeId: newestId })).changeId;
      assert.equal((await fixture.expectSuccess("adt_undo", { list: true, changeId })).changes[0].state, expectedState);
    }
  });

  await t.step("the list counts the objects of a large change, and shows them for its changeId", async () => {
    const changes = [1, 2, 3, 4, 5, 6, 7].map((index) =>
      buildEdit(addProgram(sap, `ZLIST${index}`), "first", "second")
    );
    const { changeId } = await fixture.expectSuccess("adt_apply_changes", { changes });
    const [summary] = (await fixture.expectSuccess("adt_undo", { list: true })).changes;
    assert.deepEqual([summary.objects.length, summary.moreObjects], [5, 2]);
    const details = (await fixture.expectSuccess("adt_undo", { list: true, changeId })).changes;
    assert.deepEqual(details.map(({ objects }) => objects.length), [7]);
  });
});
