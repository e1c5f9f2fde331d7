// Race conditions and local storage failures that the fault sweep does not cover.
import assert from "node:assert/strict";
import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createDomainSpec } from "../../src/sim/mod.ts";
import { ACTIVATION, addProgram, buildEdit, buildProgramSource, LOCK, UNLOCK } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";
import { addShapes, getShapeSources, RENAME_METHOD_EDITS } from "../support/shape-objects.ts";

Deno.test("in the middle of a change", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;

  await t.step("another user's save between the unlock and the activation is a conflict", async () => {
    const saveOtherDraft = () =>
      sap.saveAs("COLLEAGUE", "ZRACE", buildProgramSource("ZRACE", "theirs"), { activate: false });
    sap.afterNext(UNLOCK, saveOtherDraft);
    const result = await fixture.expectFailure(
      "conflict",
      "adt_edit_source",
      buildEdit(addProgram(sap, "ZRACE"), "first", "second"),
    );
    assert.deepEqual([result.written, result.activated], [true, true]);
    assert.match(result.diff, /\+WRITE 'theirs'/);
    await fixture.expectFailure("conflict", "adt_undo");
  });

  await t.step("another user's draft of technical settings is not activated with its table unasked", async () => {
    const options = { type: "TABL", include: "settings" };
    const fields = [{ name: "ID", type: "CHAR", length: 4, key: true }];
    await fixture.expectSuccess("adt_create_table", { name: "ZRACE_T", description: "First", package: "$TMP", fields });
    const activeSettings = sap.getSource("ZRACE_T", options);
    sap.saveAs("COLLEAGUE", "ZRACE_T", activeSettings.replace("APPL0", "APPL1"), { ...options, activate: false });
    const edit = { objectUri: "TABL ZRACE_T", edits: [{ oldString: "First", newString: "Second" }] };
    assert.match((await fixture.expectQuestion("confirmation", "adt_edit_source", edit)).message, /COLLEAGUE/);
    assert.equal(sap.getSource("ZRACE_T", { ...options, version: "active" }), activeSettings);
    await fixture.expectSuccess("adt_edit_source", { ...edit, confirm: true });
    assert.match(sap.getSource("ZRACE_T", { ...options, version: "active" }), /APPL1/);
  });

  await t.step("another user's text elements saved just before the lock need a confirmation", async () => {
    const objectUri = addProgram(sap, "ZTEXTS", { includes: { symbols: "@MaxLength:20\n002=First" } });
    const saveOptions = { include: "symbols", activate: false };
    sap.beforeNext(LOCK, () => sap.saveAs("COLLEAGUE", "ZTEXTS", "@MaxLength:20\n002=Theirs", saveOptions));
    const elements = [{ key: "001", text: "Mine" }];
    await fixture.expectQuestion("confirmation", "adt_write_textelements", {
      objectUri,
      category: "symbols",
      elements,
    });
    assert.deepEqual([sap.listInactive(), sap.listLocks()], [["ZTEXTS"], []]);
    sap.activate("ZTEXTS");
  });

  await t.step("another user's activation during the read-back is not treated as SAP's reformatting", async () => {
    sap.add(createDomainSpec("ZFLAG", "Flag", "CHAR 1", { X: "Yes" }));
    const saveAsOtherUser = () => sap.saveAs("COLLEAGUE", "ZFLAG", sap.getSource("ZFLAG").replace("Set", "Other"));
    sap.afterNext(
      ACTIVATION,
      () => sap.beforeNext(/zflag\?version=active/, async () => (await sleep(100), saveAsOtherUser())),
    );
    await fixture.expectFailure("conflict", "adt_edit_source", buildEdit("DOMA ZFLAG", "Yes", "Set"));
    await fixture.expectFailure("conflict", "adt_undo");
    assert.match(sap.getSource("ZFLAG", { version: "active" }), /Other/);
  });

  await t.step("a failed journal write rolls back the change set", async () => {
    addShapes(sap);
    const before = getShapeSources(sap);
    const systemsDirectory = join(fixture.stateDir, "systems");
    const journalDirectory = join(systemsDirectory, readdirSync(systemsDirectory)[0], "journal");
    sap.afterNext(
      "PUT",
      () => (renameSync(journalDirectory, `${journalDirectory}.away`), writeFileSync(journalDirectory, "in the way")),
    );
    const { rolledBack } = await fixture.expectFailure("storage", "adt_apply_changes", {
      changes: RENAME_METHOD_EDITS,
    });
    assert.deepEqual([rolledBack, getShapeSources(sap), sap.listInactive(), sap.listLocks()], [true, before, [], []]);
    rmSync(journalDirectory);
  });

  await t.step("a save that was never read back can be undone, although SAP reformatted it", async () => {
    const killedServer = await fixture.startAnotherServer();
    sap.afterNext("PUT", () => {
      sap.saveAs("DEVELOPER", "ZLAID", "REPORT ZLAID.\n  write 'second'.", { activate: false });
      return killedServer.stop("SIGKILL");
    });
    await assert.rejects(killedServer.call("adt_edit_source", buildEdit(addProgram(sap, "ZLAID"), "first", "second")));
    const [{ changeId }] = (await fixture.expectSuccess("adt_undo", { list: true })).changes;
    await fixture.expectSuccess("adt_undo", { changeId });
    assert.deepEqual([sap.getSource("ZLAID"), sap.listInactive()], [buildProgramSource("ZLAID"), []]);
  });

  await t.step("a creation that SAP acknowledges without effect is reported as such", async () => {
    sap.failNext(/^POST \S*programs\/programs\?/, { status: 200 });
    const program = { objectType: "PROG", name: "ZABSENT", description: "New", source: buildProgramSource("ZABSENT") };
    const result = await fixture.expectFailure("sap", "adt_create_object", {
      ...program,
      package: "ZDEMO",
      transport: "SIMK900001",
    });
    assert.match(result.message, /create program ZABSENT.*no effect/);
    assert.deepEqual([result.created, result.transportEntriesRemain], [undefined, undefined]);
  });

  await t.step("a gateway timeout during activation reports activated: 'unknown'", async () => {
    sap.failNext(ACTIVATION, 504);
    const result = await fixture.expectFailure(
      "timeout",
      "adt_edit_source",
      buildEdit(addProgram(sap, "ZSLOW"), "first", "second"),
    );
    assert.deepEqual([result.written, result.activated], [true, "unknown"]);
  });

  await t.step("the audit line names every transport request of a change set", async () => {
    const changes = ["ZONE", "ZTWO"].map((name) =>
      buildEdit(addProgram(sap, name, { package: "ZDEMO" }), "first", "second")
    );
    const requests = ["ZONE", "ZTWO"].map((name) =>
      sap.addTransport({ owner: "DEVELOPER", text: name, objects: [name] })
    );
    await fixture.expectSuccess("adt_apply_changes", { changes });
    assert.equal(fixture.readAuditLog().at(-1).transport, requests.map(({ number }) => number).join(", "));
  });

  await t.step("the audit line has the user name that SAP reports", async () => {
    const server = await fixture.startAnotherServer();
    const body = JSON.stringify({ client: "001", userName: "CB0000000042" });
    sap.failNext(/systeminformation/, { status: 200, headers: { "content-type": "application/json" }, body });
    await server.expectSuccess(
      "adt_edit_source",
      buildEdit(addProgram(sap, "ZWHO"), "first", "second", { activate: false }),
    );
    assert.equal(fixture.readAuditLog().at(-1).user, "CB0000000042");
  });
});
