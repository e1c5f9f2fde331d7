import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";

Deno.test("a draft keeps its text and its author", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const expectQuestion = async (tool, args) => (await fixture.expectQuestion("confirmation", tool, args)).message;
  const buildSymbols = (text) => `@MaxLength:10\n001=${text}`;
  const getSymbols = (name) =>
    ["active", "inactive"].map((version) => /001=(\w+)/.exec(sap.getSource(name, { include: "symbols", version }))[1]);
  const addTextDraft = (name, user) => {
    addProgram(sap, name, { includes: { symbols: buildSymbols("old") } });
    sap.saveAs(user, name, buildSymbols("draft"), { include: "symbols", activate: false });
  };
  const addSourceDraft = (name, user) => {
    addProgram(sap, name);
    sap.saveAs(user, name, buildProgramSource(name, "draft"), { activate: false });
  };
  const buildCommentEdit = (name, overrides) => buildEdit(name, "REPORT", "* comment\nREPORT", overrides);
  const buildHeadingWrite = (objectUri) => ({
    objectUri,
    category: "headings",
    elements: [{ key: "listHeader", text: "Heading" }],
  });

  await t.step("the undo of a deletion restores active text elements and their draft", async () => {
    addTextDraft("ZOWNTEXT", "DEVELOPER");
    await fixture.expectSuccess("adt_delete_object", { objectUri: "ZOWNTEXT" });
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual(getSymbols("ZOWNTEXT"), ["old", "draft"]);
  });

  await t.step("another user's text draft needs a confirmation before its deletion and after the undo", async () => {
    addTextDraft("ZOTHERTEXT", "COLLEAGUE");
    assert.match(await expectQuestion("adt_delete_object", { objectUri: "ZOTHERTEXT" }), /text elements.*deleted/);
    await fixture.expectSuccess("adt_delete_object", { objectUri: "ZOTHERTEXT", confirm: true });
    await fixture.expectSuccess("adt_undo");
    await expectQuestion("adt_write_textelements", buildHeadingWrite("ZOTHERTEXT"));
    assert.deepEqual(getSymbols("ZOTHERTEXT"), ["old", "draft"]);
  });

  await t.step("another user's draft that an undo has restored needs a confirmation, in any process", async () => {
    const otherClient = await fixture.startAnotherServer();
    const calls = [["adt_edit_source", buildCommentEdit("ZEDITED")], ["adt_delete_object", { objectUri: "ZDELETED" }]];
    for (const [tool, args] of calls) {
      const name = args.objectUri;
      addSourceDraft(name, "COLLEAGUE");
      await fixture.expectSuccess(tool, await fixture.askForConfirmation(tool, args));
      const { warnings } = await fixture.expectSuccess("adt_undo");
      const { message } = await otherClient.expectQuestion("confirmation", "adt_activate_object", { objectUri: name });
      assert.match(message, /COLLEAGUE/);
      assert.match(JSON.stringify(warnings), /COLLEAGUE/);
      assert.equal(sap.getSource(name, { version: "active" }), buildProgramSource(name));
    }
  });

  await t.step("the author survives a second undo, and ends with the draft's text", async () => {
    await fixture.callAndConfirm("adt_edit_source", buildCommentEdit("ZEDITED"));
    await fixture.expectSuccess("adt_undo");
    assert.match(await expectQuestion("adt_edit_source", buildCommentEdit("ZEDITED")), /COLLEAGUE/);
    sap.saveAs("DEVELOPER", "ZEDITED", buildProgramSource("ZEDITED", "own"), { activate: false });
    await fixture.expectSuccess("adt_activate_object", { objectUri: "ZEDITED" });
  });

  await t.step("another user's draft that a rollback has restored needs a confirmation", async () => {
    addSourceDraft("ZROLLBACK", "COLLEAGUE");
    const changes = [buildEdit("ZROLLBACK", "'draft'", "unknown_name")];
    assert.equal((await fixture.callAndConfirm("adt_apply_changes", { changes })).json.rolledBack, true);
    assert.match(await expectQuestion("adt_activate_object", { objectUri: "ZROLLBACK" }), /COLLEAGUE/);
  });

  await t.step("activatedDrafts omits a draft that only this client has written", async () => {
    addProgram(sap, "ZBYCLIENT");
    addSourceDraft("ZBYEDITOR", "DEVELOPER");
    const draftCounts = [];
    for (const name of ["ZBYCLIENT", "ZBYEDITOR"]) {
      await fixture.expectSuccess("adt_edit_source", buildCommentEdit(name, { activate: false }));
      await fixture.expectSuccess("adt_edit_source", buildCommentEdit(name, { activate: false }));
      draftCounts.push(
        (await fixture.expectSuccess("adt_edit_source", buildCommentEdit(name))).activatedDrafts?.length,
      );
    }
    assert.deepEqual(draftCounts, [undefined, 1]);
  });
});
