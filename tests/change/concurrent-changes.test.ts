import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import {
  addClass,
  addProgram,
  buildClassSource,
  buildEdit,
  buildProgramSource,
  CHECK,
  LOCK,
} from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("concurrent changes are never overwritten", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const saveAsOtherUser = (name, from, to, options = {}) =>
    sap.saveAs("COLLEAGUE", name, sap.getSource(name).replace(from, to), options);

  await t.step("an edit preserves another user's save made before the call or just before the lock", async () => {
    const objectUri = addClass(sap, "ZCL_BUSY", { methods: 5 });
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m0 first", "m0 ours"));
    saveAsOtherUser("ZCL_BUSY", "m1 first", "m1 theirs");
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m2 first", "m2 ours"));
    sap.beforeNext(LOCK, () => saveAsOtherUser("ZCL_BUSY", "m3 first", "m3 theirs"));
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m4 first", "m4 ours"));
    assert.deepEqual(sap.getSource("ZCL_BUSY", { version: "active" }).match(/ours|theirs|first/g), [
      "ours",
      "theirs",
      "ours",
      "theirs",
      "ours",
    ]);
  });

  await t.step("an edit is validated against the source read under the lock, not the cached one", async () => {
    saveAsOtherUser("ZCL_BUSY", "m0 ours", "m0 new");
    await fixture.expectFailure("input", "adt_edit_source", buildEdit("CLAS ZCL_BUSY", "m0 ours", "m0 x"));
    saveAsOtherUser("ZCL_BUSY", "m0 new", "m0 newer");
    await fixture.expectSuccess("adt_edit_source", buildEdit("CLAS ZCL_BUSY", "m0 newer", "m0 ours"));
    sap.beforeNext(LOCK, () => saveAsOtherUser("ZCL_BUSY", /m1(?= RETURNING|\.)/g, "renamed"));
    await fixture.expectFailure("syntax", "adt_edit_source", buildEdit("CLAS ZCL_BUSY", "'m0 ours'", "me->m1( )"));
  });

  await t.step("a full write requires that the entire source was read", async () => {
    const objectUri = addClass(sap, "ZCL_WHOLE");
    const write = { objectUri, source: buildClassSource("ZCL_WHOLE", 3) };
    await fixture.expectFailure("conflict", "adt_write_source", write);
    await fixture.expectSuccess("adt_read_source", { objectUri, method: "m0" });
    assert.equal(
      (await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m0 first", "m0 second"))).revision,
      undefined,
    );
    await fixture.expectFailure("conflict", "adt_write_source", write);
    await fixture.expectSuccess("adt_read_source", { objectUri });
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m1 first", "m1 second"));
    await fixture.expectSuccess("adt_write_source", write);
    await fixture.expectSuccess("adt_write_source", { objectUri, source: buildClassSource("ZCL_WHOLE", 4) });
    assert.equal(sap.getSource("ZCL_WHOLE"), buildClassSource("ZCL_WHOLE", 4));
  });

  await t.step("a full write over another user's save is refused with the diff", async () => {
    const objectUri = addProgram(sap, "ZWHOLE");
    const write = { objectUri, source: buildProgramSource("ZWHOLE", "ours") };
    await fixture.expectSuccess("adt_read_source", { objectUri });
    saveAsOtherUser("ZWHOLE", "first", "theirs");
    assert.match(
      (await fixture.expectFailure("conflict", "adt_write_source", write)).diff,
      /-WRITE 'first'.\n\+WRITE 'theirs'/,
    );
    await fixture.expectSuccess("adt_read_source", { objectUri });
    sap.beforeNext(LOCK, () => saveAsOtherUser("ZWHOLE", "theirs", "again"));
    assert.match((await fixture.expectFailure("conflict", "adt_write_source", write)).diff, /\+WRITE 'again'/);
    assert.deepEqual([sap.getSource("ZWHOLE"), sap.listLocks()], [buildProgramSource("ZWHOLE", "again"), []]);
  });

  await t.step("an edit on top of another user's save does not mark that save as read", async () => {
    await fixture.expectSuccess("adt_read_source", { objectUri: "ZCL_WHOLE" });
    saveAsOtherUser("ZCL_WHOLE", "m0 first", "m0 theirs");
    await fixture.expectSuccess("adt_edit_source", buildEdit("ZCL_WHOLE", "m3 first", "m3 ours"));
    await fixture.expectFailure("conflict", "adt_write_source", {
      objectUri: "ZCL_WHOLE",
      source: buildClassSource("ZCL_WHOLE", 1),
    });
  });

  await t.step("code that SAP adds on save is not treated as a concurrent change", async () => {
    const objectUri = addClass(sap, "ZCL_REBUILT");
    const getRegeneratedSource = () =>
      sap.getSource("ZCL_REBUILT").replace("ENDCLASS.", "  PRIVATE SECTION.\nENDCLASS.");
    sap.afterNext("PUT", () => sap.saveAs("DEVELOPER", "ZCL_REBUILT", getRegeneratedSource(), { activate: false }));
    assert.match(
      (await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m0 first", "m0 second"))).diff,
      /PRIVATE SECTION/,
    );
    await fixture.expectSuccess("adt_undo");
    assert.equal(sap.getSource("ZCL_REBUILT", { version: "active" }), buildClassSource("ZCL_REBUILT"));
  });

  await t.step("expectedRevision is accepted by another process while it is current", async () => {
    const { revision } = await fixture.expectSuccess("adt_read_source", { objectUri: "ZWHOLE" });
    const write = (word) =>
      fixture.runCommand([
        "call",
        "adt_write_source",
        JSON.stringify({ objectUri: "ZWHOLE", source: buildProgramSource("ZWHOLE", word), expectedRevision: revision }),
      ]);
    assert.equal((await write("one")).code, 0);
    assert.match(JSON.parse((await write("two")).stdout).diff, /-WRITE 'one'/);
    assert.equal(sap.getSource("ZWHOLE"), buildProgramSource("ZWHOLE", "one"));
  });

  await t.step("another user's draft is neither changed nor activated without a confirmation", async () => {
    const objectUri = addClass(sap, "ZCL_DRAFT");
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m0 first", "m0 ours"));
    sap.saveAs("COLLEAGUE", "ZCL_DRAFT", "* their helper", { include: "implementations", activate: false });
    const change = buildEdit(objectUri, "m1 first", "m1 ours");
    assert.match(
      (await fixture.expectQuestion("confirmation", "adt_edit_source", change)).message,
      /COLLEAGUE.*ZCL_DRAFT/,
    );
    await fixture.expectQuestion("confirmation", "adt_activate_object", { objectUri });
    assert.deepEqual([sap.listInactive(), sap.listLocks()], [["ZCL_DRAFT"], []]);
    assert.match(sap.getSource("ZCL_DRAFT"), /m1 first/);
    await fixture.expectSuccess("adt_edit_source", { ...change, confirm: true });
    assert.equal(sap.getSource("ZCL_DRAFT", { include: "implementations", version: "active" }), "* their helper");
  });

  await t.step("eight parallel edits of one class are all applied", async () => {
    const objectUri = addClass(sap, "ZCL_PARALLEL", { methods: 8 });
    await Promise.all(
      Array.from(
        { length: 8 },
        (_, n) => fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, `m${n} first`, `m${n} second`)),
      ),
    );
    assert.equal(
      sap.getSource("ZCL_PARALLEL", { version: "active" }),
      buildClassSource("ZCL_PARALLEL", 8).replaceAll("first", "second"),
    );
  });

  await t.step("a lock conflict names the lock owner", async () => {
    const release = sap.lockAs("COLLEAGUE", "ZWHOLE");
    const { message, next } = await fixture.expectFailure(
      "locked",
      "adt_edit_source",
      buildEdit("ZWHOLE", "one", "two"),
    );
    assert.match(message, /COLLEAGUE/);
    assert.match(next, /COLLEAGUE.*SM12/);
    assert.deepEqual(sap.listLocks(), [{ name: "ZWHOLE", user: "COLLEAGUE" }]);
    release();
  });
});

Deno.test("a second process blocks until the change completes or is rolled back", async () => {
  await using fixture = await startFixture();
  const otherServer = await fixture.startAnotherServer();
  await otherServer.expectSuccess("adt_ping");
  const objectUri = addProgram(fixture.sap, "ZSHARED");
  let secondCall;
  // At the syntax check, the invalid draft is already saved and unlocked.
  fixture.sap.beforeNext(CHECK, async () => {
    secondCall = otherServer.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
    await Promise.race([secondCall.catch(() => {}), sleep(300)]);
  });
  const { rolledBack } = await fixture.expectFailure("syntax", "adt_apply_changes", {
    changes: [buildEdit(objectUri, "WRITE", "WRTE")],
  });
  await secondCall;
  assert.deepEqual([rolledBack, fixture.sap.getSource("ZSHARED", { version: "active" })], [
    true,
    buildProgramSource("ZSHARED", "second"),
  ]);
});
