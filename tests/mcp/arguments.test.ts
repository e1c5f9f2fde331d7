import assert from "node:assert/strict";
import { addClass, addProgram, buildClassSource, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("tool argument validation", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all" } });
  const { sap } = fixture;
  const { tools } = await fixture.client.listTools();
  const objectUri = addProgram(sap, "ZARGUMENTS");
  const createArgs = { name: "ZNEW", description: "New", package: "$TMP" };
  /** Asserts that each case fails with `kind` before any request to SAP. */
  async function assertRejectedLocally(kind, cases) {
    sap.clearRequests();
    for (const [tool, args, pattern] of cases) {
      assert.match((await fixture.expectFailure(kind, tool, args)).message, pattern);
    }
    assert.deepEqual(sap.requests, []);
  }

  await t.step("list limits are in the schema and are enforced", async () => {
    const getProperties = (name) => tools.find((tool) => tool.name === name).inputSchema.properties;
    assert.equal(getProperties("adt_apply_changes").changes.maxItems, 200);
    assert.equal(getProperties("adt_activate_object").objectUris.maxItems, 200);
    assert.equal(getProperties("adt_edit_source").edits.maxItems, 1000);
    await assertRejectedLocally("limit", [
      ["adt_activate_object", { objectUris: Array(20_000).fill("ZX") }, /20000 objectUris.* 200/],
      ["adt_apply_changes", { changes: Array(201).fill(buildEdit("ZX", "a", "b")) }, /201 changes.* 200/],
    ]);
  });

  await t.step("NUL and lone surrogates are refused in every text parameter", async () => {
    const cases = tools.flatMap(({ name, inputSchema }) =>
      Object.entries(inputSchema.properties ?? {}).filter(([, { type }]) => type === "string").flatMap(([field]) => [
        [name, { [field]: "a\0" }, new RegExp(`${field}: contains a NUL`)],
        [name, { [field]: "a\n\ud83d" }, new RegExp(`${field}: contains a lone surrogate \\(U\\+D83D\\) in line 2`)],
      ])
    );
    await assertRejectedLocally("input", [
      ...cases,
      ["adt_edit_source", buildEdit(objectUri, "first", "\udc00"), /edits.0.newString: contains a lone surrogate/],
      ["adt_write_source", { objectUri, source: { description: "\ud800" } }, /lone surrogate/],
      ["adt_write_source", { objectUri, source: '{"description": "\\u0000"}' }, /NUL/],
    ]);
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "😀 \\u0000"));
    assert.equal(sap.getSource("ZARGUMENTS"), buildProgramSource("ZARGUMENTS", "😀 \\u0000"));
  });

  await t.step(
    "a JSON parse error in a string argument is reported as the cause",
    () =>
      assertRejectedLocally("input", [
        ["adt_edit_source", { objectUri, edits: '[{"oldString":"a\nb","newString":""}]' }, /edits: .*raw line break/],
        ["adt_apply_changes", { changes: '[{"objectUri":' }, /changes: .*not valid JSON/],
        ["adt_activate_object", { objectUris: '["ZA", ZB]' }, /objectUris: .*not valid JSON/],
      ]),
  );

  await t.step("a parameter that would change the result is not ignored", async () => {
    const field = { name: "a", dataElement: "BUKRS" };
    await assertRejectedLocally("input", [
      ["adt_where_used", { objectUri, field: "m0" }, /field: no such parameter/],
      ["adt_where_used", { objectUri, member: "m0", method: "m1" }, /member: given twice/],
      ["adt_read_source", { objectUri, include: "testclasses" }, /include: no such parameter/],
      ["adt_read_source", { objectUri, mehtod: "m0" }, /mehtod: no such parameter/],
      ["adt_search_objects", { query: "Z*", packagename: "ZDEMO" }, /packagename: no such parameter/],
      ["adt_list_package", { package: "ZDEMO", deep: true }, /deep: no such parameter/],
      ["adt_read_source", { objectUri, object_uri: "ZOTHER" }, /objectUri: given twice/],
      ["adt_get_transports", { transport: "SIMK900001", objectUri }, /objectUri cannot be used with transport/],
      ["adt_get_dumps", { id: "1", user: "COLLEAGUE" }, /user cannot be used with id/],
      ["adt_create_object", { ...createArgs, objectType: "PROG", functionGroup: "ZG" }, /functionGroup cannot be used/],
      ["adt_create_domain", { ...createArgs, datatype: "char(3)", length: 5 }, /length cannot be used/],
      ["adt_create_domain", { ...createArgs, fixedValues: [{ value: "A", low: "B" }] }, /value cannot be used/],
      ["adt_create_table", { ...createArgs, fields: [{ ...field, type: "char(3)" }] }, /type cannot be used/],
      ["adt_create_table", { ...createArgs, fields: [{ ...field, length: 9 }] }, /length .* from that data element/],
    ]);
  });

  await t.step("arguments that hosts add are ignored and listed", async () => {
    const extras = { explanation: "The user asked", toolCallId: "call_1", wait_for_previous_tools: true };
    for (const [tool, args] of [["adt_ping", {}], ["adt_edit_source", buildEdit(objectUri, "😀", "second")]]) {
      assert.deepEqual(
        (await fixture.expectSuccess(tool, { ...args, ...extras })).ignoredArguments,
        Object.keys(extras),
      );
    }
  });

  await t.step("results omit repeated data and limit usage lines", async () => {
    const { types } = await fixture.expectFailure("unsupported", "adt_create_object", {
      ...createArgs,
      objectType: "XYZW",
    });
    assert(types.includes("INCL") && types.every((type) => typeof type === "string"), String(types));

    const change = { ...createArgs, objectType: "CLAS", name: "ZCL_NEW", source: buildClassSource("ZCL_NEW") };
    const { text } = await fixture.call("adt_apply_changes", {
      changes: [change, buildEdit(objectUri, "second", "third")],
    });
    assert.deepEqual([text.match(/classes\/zcl_new/g).length, text.match(/programs\/zarguments/g).length], [1, 1]);

    addClass(sap, "ZCL_USED");
    addProgram(sap, "ZCALLER", { source: `REPORT zcaller.\n${"NEW zcl_used( )->m0( ).\n".repeat(300)}` });
    const [referencingObject] =
      (await fixture.expectSuccess("adt_where_used", { objectUri: "ZCL_USED", maxResults: 2 })).users;
    assert.deepEqual([referencingObject.lines.length, referencingObject.moreLines], [20, 280]);
  });
});
