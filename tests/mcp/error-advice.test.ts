import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { ACTIVATION, addProgram, buildEdit } from "../support/objects.ts";

Deno.test("an error names the correction for its cause", async (t) => {
  await using fixture = await startFixture();
  addProgram(fixture.sap, "ZTEXTS");
  const messageClass = { objectType: "MSAG", name: "ZROWS", description: "Rows", package: "$TMP" };
  const cases = [
    ["adt_query", { sql: "SELECT obj_name FROM tadir UP TO 2 ROWS" }, /maxRows/],
    ["adt_query", { sql: "select single obj_name from tadir" }, /maxRows/],
    ["adt_create_object", { ...messageClass, source: '{"messages":{"001":"x"}}' }, /keys number, text/],
    ["adt_delete_object", { objectUri: "/sap/bc/adt/textelements/programs/ztexts" }, /only a whole object/],
    ["adt_delete_object", { objectUri: "/sap/bc/adt/other/zx" }, /know the type(?!.*ALLOWED_PREFIXES)/],
    ["adt_write_source", { objectUri: "ZMISSING", source: "REPORT zmissing." }, /adt_create_object/],
    ["adt_write_source", { objectUri: "PROG ZMISSING", source: "REPORT zmissing." }, /adt_create_object/],
    ["adt_apply_changes", { changes: [{ objectUri: "ZMISSING", source: "REPORT zmissing." }] }, /adt_create_object/],
  ];
  await t.step("no failure after a save advises a repeat of the call", async () => {
    for (const status of [400, 403, 500, 503]) {
      fixture.sap.failNext(ACTIVATION, { status, body: "" }, { times: 5 });
      const { json } = await fixture.call("adt_edit_source", buildEdit("ZTEXTS", "'.", `${status}'.`));
      fixture.sap.clearFaults();
      assert.equal(json.written, true);
      assert.doesNotMatch(json.next, /call again/i);
    }
    fixture.sap.beforeNext(ACTIVATION, () => void fixture.sap.lockAs("COLLEAGUE", "ZLOCKED"));
    const edit = buildEdit(addProgram(fixture.sap, "ZLOCKED"), "first", "second");
    assert.match((await fixture.expectFailure("locked", "adt_edit_source", edit)).next, /SM12.*Do not repeat/);
  });
  for (const [tool, args, pattern] of cases) {
    await t.step(`${tool} ${JSON.stringify(args)}`, async () => {
      const { isError, text } = await fixture.call(tool, args);
      assert(isError && pattern.test(text), text);
    });
  }
});
