import assert from "node:assert/strict";
import { createTableSpec } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";
import { buildEdit, buildProgramSource } from "../support/objects.ts";

Deno.test("what an undo cannot or must not revert", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;

  await t.step("a created object is not deleted after a move, or after another user has recreated it", async () => {
    const interventions = [
      ({ name }) => sap.move(name, "$OTHER"),
      ({ name, source }) => {
        sap.remove(name);
        sap.add({ type: "PROG", name, source, author: "COLLEAGUE", description: "Other", package: "$TMP" });
      },
    ];
    for (const [index, intervene] of interventions.entries()) {
      const name = `ZCREATED${index}`;
      const args = { objectType: "PROG", name, description: "Own", package: "$TMP", source: buildProgramSource(name) };
      await fixture.expectSuccess("adt_create_object", args);
      intervene(args);
      assert.match((await fixture.expectFailure("conflict", "adt_undo")).message, /\$OTHER|"Other"/);
      assert(sap.exists(name));
    }
  });

  await t.step("the result names the tables whose data stays lost", async () => {
    const calls = [
      ["ZDROPPED", 3, "adt_edit_source", ["ZDROPPED"]],
      ["ZDELETED", 3, "adt_delete_object", ["ZDELETED"]],
      ["ZEMPTY", 0, "adt_delete_object", undefined],
    ];
    for (const [name, rowCount, tool, expected] of calls) {
      const fields = "key id : abap.int4 not null;\n  note : abap.char(10);";
      sap.add({ ...createTableSpec(name, "Rows", fields), package: "$TMP" });
      sap.setRows(name, rowCount);
      const args = tool === "adt_edit_source" ? buildEdit(name, "note   : abap.char(10);", "") : { objectUri: name };
      assert((await fixture.callAndConfirm(tool, args)).json.success);
      assert.deepEqual((await fixture.expectSuccess("adt_undo")).dataNotRestored?.tables, expected);
    }
  });
});
