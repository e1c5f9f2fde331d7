import assert from "node:assert/strict";
import { buildEdit } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

const TOP_SOURCE = "FUNCTION-POOL zg.\nDATA total TYPE i.";

Deno.test("a function group's top include", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const getTopSource = () => sap.getSource("LZGTOP", { version: "active" });
  const group = { objectType: "FUGR", name: "ZG", description: "Group", package: "$TMP" };
  const buildModuleArgs = (body) => ({
    objectType: "FUNC",
    name: "Z_ADD",
    functionGroup: "ZG",
    description: "Add",
    source: `FUNCTION z_add.\n  ${body}\nENDFUNCTION.`,
  });

  await t.step("is written in the change set that creates the group, and removed with the group", async () => {
    const asCreation = {
      objectType: "INCL",
      name: "LZGTOP",
      functionGroup: "ZG",
      description: "Top",
      source: TOP_SOURCE,
    };
    for (const change of [{ objectUri: "LZGTOP", source: TOP_SOURCE }, asCreation]) {
      const { rolledBack } = await fixture.expectFailure("syntax", "adt_apply_changes", {
        changes: [group, change, buildModuleArgs("nosuch = 1.")],
      });
      assert.deepEqual([rolledBack, sap.exists("ZG")], [true, false]);
      await fixture.expectSuccess("adt_apply_changes", { changes: [change, buildModuleArgs("total = 1."), group] });
      assert.deepEqual([getTopSource(), sap.listInactive()], [TOP_SOURCE, []]);
      await fixture.expectSuccess("adt_undo");
      assert(!sap.exists("ZG") && !sap.exists("LZGTOP"));
    }
  });

  await t.step("does not block undoing the undo of the group's deletion", async () => {
    await fixture.expectSuccess("adt_apply_changes", { changes: [group, { objectUri: "LZGTOP", source: TOP_SOURCE }] });
    await fixture.expectSuccess("adt_delete_object", { objectUri: "FUGR ZG" });
    const restoration = await fixture.expectSuccess("adt_undo");
    const secondDeletion = await fixture.expectSuccess("adt_undo", { changeId: restoration.changeId });
    assert(!sap.exists("ZG"));
    await fixture.expectSuccess("adt_undo", { changeId: secondDeletion.changeId });
    assert.equal(getTopSource(), TOP_SOURCE);
  });

  await t.step("cannot be deleted while the group includes it, and is restored by an undo", async () => {
    assert.deepEqual((await fixture.expectFailure("refused", "adt_delete_object", { objectUri: "LZGTOP" })).usedBy, [
      "FUGR/F ZG",
    ]);
    const [statement] = /INCLUDE lzgtop\./i.exec(sap.getSource("ZG"));
    await fixture.expectSuccess("adt_edit_source", buildEdit("FUGR ZG", statement, "FUNCTION-POOL zg."));
    await fixture.expectSuccess("adt_delete_object", { objectUri: "LZGTOP" });
    await fixture.expectSuccess("adt_undo");
    assert.equal(getTopSource(), TOP_SOURCE);
  });
});
