import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createTableSpec } from "../../src/sim/mod.ts";
import { addClass, addProgram, buildClassSource, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

const findJournalFile = ({ stateDir }, changeId) =>
  join(stateDir, readdirSync(stateDir, { recursive: true }).find((name) => name.includes(changeId)));

Deno.test("undo", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;

  await t.step("fails with notFound if the journal is empty", async () => {
    await fixture.expectFailure("notFound", "adt_undo");
    await fixture.expectFailure("notFound", "adt_undo", { changeId: "../../audit" });
  });

  await t.step("restores the exact source after a restart, one change at a time", async () => {
    const source = "REPORT zexact.  \n\n\n* 发票 & <b>\t\nWRITE 'first'.";
    const objectUri = addProgram(sap, "ZEXACT", { source });
    const earlierServer = await fixture.startAnotherServer();
    await earlierServer.expectSuccess("adt_read_source", { objectUri });
    await earlierServer.expectSuccess("adt_write_source", {
      objectUri,
      source: buildProgramSource("ZEXACT", "second"),
    });
    await earlierServer.expectSuccess("adt_edit_source", buildEdit(objectUri, "second", "third"));
    await earlierServer.stop();
    await fixture.expectSuccess("adt_undo", await fixture.askForConfirmation("adt_undo"));
    assert.equal(sap.getSource("ZEXACT", { version: "active" }), buildProgramSource("ZEXACT", "second"));
    await fixture.expectSuccess("adt_undo", await fixture.askForConfirmation("adt_undo"));
    assert.deepEqual([sap.getSource("ZEXACT", { version: "active" }), sap.listInactive()], [source, []]);
  });

  await t.step("the list shows the journal and is not audited, and an undo can be undone", async () => {
    const auditEntryCount = fixture.readAuditLog().length;
    const { changes } = await fixture.expectSuccess("adt_undo", { list: true });
    assert.deepEqual(changes.map(({ tool, state }) => `${tool} ${state}`), [
      "adt_undo done",
      "adt_undo done",
      "adt_edit_source undone",
      "adt_write_source undone",
    ]);
    assert.equal(fixture.readAuditLog().length, auditEntryCount);
    await fixture.expectFailure("conflict", "adt_undo", { changeId: changes[2].changeId });
    await fixture.expectSuccess("adt_undo", { changeId: changes[0].changeId });
    assert.equal(sap.getSource("ZEXACT"), buildProgramSource("ZEXACT", "second"));
  });

  await t.step("does not overwrite another user's later change", async () => {
    await fixture.expectSuccess("adt_edit_source", buildEdit(addClass(sap, "ZCL_LATER"), "m0 first", "m0 ours"));
    const otherUserSource = sap.getSource("ZCL_LATER").replace("m1 first", "m1 theirs");
    sap.saveAs("COLLEAGUE", "ZCL_LATER", otherUserSource);
    assert.match((await fixture.expectFailure("conflict", "adt_undo")).diff, /-.*m1 theirs/);
    assert.equal(sap.getSource("ZCL_LATER"), otherUserSource);
  });

  await t.step("reverts a saved draft and an activation", async () => {
    await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(addProgram(sap, "ZDRAFT"), "first", "second", { activate: false }),
    );
    await fixture.expectSuccess("adt_activate_object", { objectUri: "ZDRAFT" });
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual([sap.getSource("ZDRAFT", { version: "active" }), sap.getSource("ZDRAFT")], [
      buildProgramSource("ZDRAFT"),
      buildProgramSource("ZDRAFT", "second"),
    ]);
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual([sap.getSource("ZDRAFT"), sap.listInactive()], [buildProgramSource("ZDRAFT"), []]);
  });

  await t.step("deletes a created object, unless it has since been modified or referenced", async () => {
    const { changeId } = await fixture.expectSuccess("adt_create_object", {
      objectType: "CLAS",
      name: "ZCL_BORN",
      description: "d",
      package: "$TMP",
      source: buildClassSource("ZCL_BORN"),
    });
    addProgram(sap, "ZUSER", { source: "REPORT zuser.\nDATA born TYPE REF TO zcl_born." });
    assert.deepEqual((await fixture.expectFailure("refused", "adt_undo")).usedBy, ["PROG/P ZUSER"]);
    sap.remove("ZUSER");
    for (const otherUserSource of ["DEFINE theirs.\nEND-OF-DEFINITION.", "* their notes"]) {
      sap.saveAs("COLLEAGUE", "ZCL_BORN", otherUserSource, { include: "macros" });
      await fixture.expectFailure("conflict", "adt_undo", { changeId });
    }
    sap.saveAs("COLLEAGUE", "ZCL_BORN", "", { include: "macros" });
    await fixture.expectSuccess("adt_undo", { changeId });
    assert(!sap.exists("ZCL_BORN"));
  });

  await t.step("a truncated last line in the journal or the audit log does not affect earlier lines", async () => {
    const { changeId } = await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(addProgram(sap, "ZTORN"), "first", "second"),
    );
    const auditLog = join(fixture.stateDir, "audit.jsonl");
    const intact = readFileSync(auditLog, "utf8");
    for (const file of [findJournalFile(fixture, changeId), auditLog]) appendFileSync(file, '{"kind":"sa');
    await fixture.expectSuccess("adt_undo");
    assert.equal(sap.getSource("ZTORN"), buildProgramSource("ZTORN"));
    const [truncatedLine, last] = readFileSync(auditLog, "utf8").slice(intact.length).trim().split("\n");
    assert.deepEqual([truncatedLine, JSON.parse(last).tool], ['{"kind":"sa', "adt_undo"]);
  });

  await t.step("a journal file of a newer format is kept, and one past its retention period is deleted", async () => {
    const { changeId } = await fixture.expectSuccess("adt_edit_source", buildEdit("ZTORN", "first", "second"));
    const file = findJournalFile(fixture, changeId);
    writeFileSync(file, readFileSync(file, "utf8").replace(/"format":\d+/, '"format":99'));
    assert.match((await fixture.expectFailure("storage", "adt_undo")).next, /newer/);
    const expiredFile = join(dirname(file), "20200101-000000000-abcd.done.jsonl");
    copyFileSync(file, expiredFile);
    await (await fixture.startAnotherServer()).expectSuccess("adt_edit_source", buildEdit("ZTORN", "second", "third"));
    assert.deepEqual([existsSync(expiredFile), existsSync(file)], [false, true]);
  });

  await t.step("each user has a separate journal", async () => {
    assert.deepEqual(
      (await (await fixture.startAnotherServer({ SAP_USER: "COLLEAGUE" })).expectSuccess("adt_undo", { list: true }))
        .changes,
      [],
    );
  });
});

Deno.test("deletion and its undo", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const [{ number: transport }] = sap.listTransports();

  await t.step("deleting a referenced object or a class include is refused", async () => {
    assert(
      (await fixture.expectFailure("refused", "adt_delete_object", { objectUri: "ZIF_INVOICE", transport })).usedBy
        .includes(
          "CLAS/OC ZCL_INVOICE",
        ),
    );
    await fixture.expectFailure("refused", "adt_delete_object", {
      objectUri: `FUGR ${sap.getObject("Z_INVOICE_DUE_DATE").group}`,
      transport,
    });
    await fixture.expectFailure("input", "adt_delete_object", { objectUri: "CLAS ZCL_INVOICE testclasses", transport });
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("a class is restored with its includes, texts, draft, package and description", async () => {
    const testclasses = "CLASS ltc DEFINITION FOR TESTING.\nENDCLASS.\nCLASS ltc IMPLEMENTATION.\nENDCLASS.";
    addClass(sap, "ZCL_GONE", {
      package: "ZDEMO",
      description: "Gone & back",
      includes: { testclasses, symbols: "@MaxLength:10\n001=Total: " },
    });
    sap.saveAs("DEVELOPER", "ZCL_GONE", buildClassSource("ZCL_GONE", 3), { activate: false });
    const getState = () => [
      sap.getObject("ZCL_GONE").package,
      sap.getObject("ZCL_GONE").description,
      sap.getSource("ZCL_GONE"),
      ...["main", "testclasses", "symbols"].map((include) => sap.getSource("ZCL_GONE", { include, version: "active" })),
    ];
    const before = getState();
    await fixture.expectQuestion("transport", "adt_delete_object", { objectUri: "ZCL_GONE" });
    assert.equal(
      (await fixture.expectSuccess("adt_delete_object", { objectUri: "ZCL_GONE", transport })).deleted,
      true,
    );
    assert.deepEqual([sap.exists("ZCL_GONE"), sap.listLocks()], [false, []]);
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual(getState(), before);
  });

  await t.step("a function group is restored with its modules and its top include", async () => {
    await fixture.expectSuccess("adt_create_function_group", { name: "ZGROUP", description: "Group", package: "$TMP" });
    await fixture.expectSuccess("adt_edit_source", buildEdit("LZGROUPTOP", "ZGROUP.", "ZGROUP.\nDATA calls TYPE i."));
    const source = "FUNCTION z_count EXPORTING VALUE(ev_calls) TYPE i.\n  ev_calls = calls.\nENDFUNCTION.";
    await fixture.expectSuccess("adt_create_function_module", {
      functionGroup: "ZGROUP",
      name: "Z_COUNT",
      description: "Count",
      source,
      remoteEnabled: true,
    });
    const getState = () => [
      sap.getObject("Z_COUNT").remoteEnabled,
      sap.listInactive().filter((name) => name !== "ZCL_GONE"),
      ...["ZGROUP", "LZGROUPTOP", "Z_COUNT"].map((name) => sap.getSource(name, { version: "active" })),
    ];
    const before = getState();
    await fixture.expectSuccess("adt_delete_object", { objectUri: "FUGR ZGROUP" });
    assert(!sap.exists("Z_COUNT"));
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual(getState(), before);
  });

  await t.step("a new object with the deleted object's name is not overwritten", async () => {
    await fixture.expectSuccess("adt_delete_object", { objectUri: addProgram(sap, "ZREUSED") });
    addProgram(sap, "ZREUSED", { source: buildProgramSource("ZREUSED", "theirs"), author: "COLLEAGUE" });
    await fixture.expectFailure("conflict", "adt_undo");
    assert.match(sap.getSource("ZREUSED"), /theirs/);
  });

  await t.step(
    "losing table data needs a confirmation: in a deletion, or the undo of a new field or of a creation",
    async () => {
      sap.add({ ...createTableSpec("ZROWS", "Rows", "key id : abap.int4 not null;"), package: "$TMP" });
      await fixture.expectSuccess(
        "adt_edit_source",
        buildEdit("ZROWS", "not null;", "not null;\n  note : abap.char(10);"),
      );
      sap.setRows("ZROWS", 3);
      assert.match((await fixture.expectQuestion("confirmation", "adt_undo")).message, /ZROWS has 3 rows.*NOTE/i);
      await fixture.expectQuestion("confirmation", "adt_delete_object", { objectUri: "ZROWS" });
      assert.match(sap.getSource("ZROWS"), /note/);
      await fixture.expectSuccess("adt_delete_object", { objectUri: "ZROWS", confirm: true });
      await fixture.expectSuccess("adt_undo");
      assert.match(sap.getSource("ZROWS", { version: "active" }), /note/);
      sap.setRows("ZROWS", 1);
      const [{ changeId }] = (await fixture.expectSuccess("adt_undo", { list: true })).changes;
      await fixture.expectQuestion("confirmation", "adt_undo", { changeId });
    },
  );
});
