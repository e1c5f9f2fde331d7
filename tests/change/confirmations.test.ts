import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTableSpec } from "../../src/sim/mod.ts";
import { ACTIVATION, addClass, addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

const confirm = true;

Deno.test("confirm: true covers only the consequences of a question that was asked", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all" } });
  const { sap } = fixture;
  const expectQuestion = async (tool, args) => (await fixture.expectQuestion("confirmation", tool, args)).message;
  const addTable = (name) => {
    const fields = "key id : abap.int4 not null;\n  note : abap.char(10);\n  city : abap.char(10);";
    sap.add({ ...createTableSpec(name, "Rows", fields), package: "$TMP" });
    sap.setRows(name, 3);
    return buildEdit(name, "note   : abap.char(10);", "", { confirm });
  };
  const saveForeignDraft = (name, text, options = {}) =>
    sap.saveAs("COLLEAGUE", name, text, { activate: false, ...options });

  await t.step("the first call needs a confirmation, which survives a changed row count and is audited", async () => {
    const args = addTable("ZFIRSTCALL");
    assert.match(await expectQuestion("adt_edit_source", args), /3 rows.*NOTE/);
    assert.deepEqual(fixture.listWriteRequests(), []);
    sap.setRows("ZFIRSTCALL", 4);
    await fixture.expectSuccess("adt_edit_source", args);
    const [question, success] = fixture.readAuditLog().slice(-2);
    assert.equal(question.confirmed, undefined);
    assert.match(success.confirmed.join(), /ZFIRSTCALL.*NOTE/);
  });

  await t.step("two parallel calls do not confirm each other", async () => {
    const args = addTable("ZPARALLEL");
    await Promise.all([expectQuestion("adt_edit_source", args), expectQuestion("adt_edit_source", args)]);
  });

  await t.step(
    "a confirmation is valid across processes, but not for another user, another tool or a larger loss",
    async () => {
      const args = addTable("ZBOUND");
      await expectQuestion("adt_edit_source", args);
      const otherUser = await fixture.startAnotherServer({ SAP_USER: "COLLEAGUE" });
      await otherUser.expectQuestion("confirmation", "adt_edit_source", args);
      await expectQuestion("adt_apply_changes", { changes: [{ ...args, confirm: undefined }], confirm });
      const larger = buildEdit("ZBOUND", "note   : abap.char(10);\n  city   : abap.char(10);", "", { confirm });
      assert.match(await expectQuestion("adt_edit_source", larger), /CITY/);
      const { stdout } = await fixture.runCommand(["call", "adt_edit_source", JSON.stringify(larger)]);
      assert.equal(JSON.parse(stdout).success, true, stdout);
    },
  );

  await t.step("a confirmation survives a transient failure, and is consumed by the change", async () => {
    const args = addTable("ZCONSUMED");
    await expectQuestion("adt_edit_source", args);
    sap.failNext("PUT", "dropBefore");
    assert((await fixture.call("adt_edit_source", args)).isError);
    await fixture.expectSuccess("adt_edit_source", args);
    await fixture.expectSuccess("adt_undo");
    await expectQuestion("adt_edit_source", args);
  });

  await t.step("a question expires", async () => {
    const args = addTable("ZEXPIRED");
    await expectQuestion("adt_edit_source", args);
    for (const name of readdirSync(fixture.stateDir, { recursive: true })) {
      if (!/confirmations.+json$/.test(name)) continue;
      const file = join(fixture.stateDir, name);
      const time = new Date(Date.now() - 61 * 60_000);
      writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), time }));
    }
    await expectQuestion("adt_edit_source", args);
  });

  await t.step("another user's draft needs a new confirmation after its text has changed", async () => {
    const args = buildEdit(
      addProgram(sap, "ZDRAFT", { includes: { symbols: "@MaxLength:20\n002=Active" } }),
      "REPORT zdraft.",
      'REPORT zdraft. " ours',
      { confirm },
    );
    saveForeignDraft("ZDRAFT", buildProgramSource("ZDRAFT", "theirs"));
    await expectQuestion("adt_edit_source", args);
    saveForeignDraft("ZDRAFT", buildProgramSource("ZDRAFT", "changed"));
    await expectQuestion("adt_edit_source", args);
    await fixture.expectSuccess("adt_edit_source", args);

    const symbols = { objectUri: "ZDRAFT", category: "symbols", elements: [{ key: "001", text: "Ours" }], confirm };
    for (const text of ["Theirs", "Changed"]) {
      saveForeignDraft("ZDRAFT", `@MaxLength:20\n002=${text}`, { include: "symbols" });
      await expectQuestion("adt_write_textelements", symbols);
    }
    await fixture.expectSuccess("adt_write_textelements", symbols);
  });

  await t.step("another user's draft of text elements that have never been active needs a confirmation", async () => {
    const objectUri = addProgram(sap, "ZNEWTEXTS");
    saveForeignDraft("ZNEWTEXTS", "@MaxLength:20\n002=Theirs", { include: "symbols" });
    const args = { objectUri, category: "symbols", elements: [{ key: "001", text: "Ours" }] };
    await fixture.expectSuccess(
      "adt_write_textelements",
      await fixture.askForConfirmation("adt_write_textelements", args),
    );
  });

  await t.step("a confirmed change that fails is rolled back without a further question", async () => {
    addClass(sap, "ZCL_ROLLBACK", { includes: { macros: "* active" } });
    saveForeignDraft("ZCL_ROLLBACK", "* their draft", { include: "macros" });
    const args = { changes: [buildEdit("ZCL_ROLLBACK", "m0 first", "m0 second")], confirm };
    await expectQuestion("adt_apply_changes", args);
    sap.failNext(ACTIVATION, "dropBefore");
    assert.equal((await fixture.call("adt_apply_changes", args)).json.rolledBack, true);
    const macros = ["active", "inactive"].map((version) =>
      sap.getSource("ZCL_ROLLBACK", { include: "macros", version })
    );
    assert.deepEqual(macros, ["* active", "* their draft"]);
  });

  await t.step(
    "a release needs a new confirmation for an added object, even one that the question does not list",
    async () => {
      const { number, task } = sap.addTransport({ owner: "DEVELOPER", text: "Large" });
      const { entries } = sap.system.transports.find(task).task;
      entries.push(...Array.from({ length: 102 }, (_, index) => `R3TR PROG ZOBJECT${1000 + index}`));
      const args = { action: "release", transport: number, confirm };
      const firstMessage = await expectQuestion("adt_manage_transport", args);
      entries[101] = "R3TR PROG ZUNFINISHED";
      const secondMessage = await expectQuestion("adt_manage_transport", args);
      assert(secondMessage.includes("have changed") && !firstMessage.includes("have changed"), secondMessage);
      assert.equal((await fixture.expectSuccess("adt_manage_transport", args)).released, true);
    },
  );

  await t.step("a git pull or push needs a new confirmation after its files have changed", async () => {
    addProgram(sap, "ZGIT", { package: "$ZGIT" });
    sap.addRepository({ package: "$ZGIT", url: "https://git.example/app.git" });
    sap.saveAs("DEVELOPER", "ZGIT", buildProgramSource("ZGIT", "local"));
    for (const action of ["push", "pull"]) {
      const args = { action, package: "$ZGIT", message: "m", confirm };
      addProgram(sap, `Z${action.toUpperCase()}1`, { package: "$ZGIT" });
      await expectQuestion("adt_git_sync", args);
      addProgram(sap, `Z${action.toUpperCase()}2`, { package: "$ZGIT" });
      await expectQuestion("adt_git_sync", args);
      sap.saveAs("COLLEAGUE", `Z${action.toUpperCase()}2`, buildProgramSource(`Z${action}2`, "changed"));
      await expectQuestion("adt_git_sync", args);
      await fixture.expectSuccess("adt_git_sync", args);
    }
  });
});
