import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { buildStructureSource, buildTableSource } from "./support.ts";

/** ZCODE (domain) < ZELEM < ZPART (structure) < ZDATA (table) < ZCOPY (table). */
async function startFixtureWithTables(sim = {}) {
  const fixture = await startFixture({ sim, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
  for (
    const [objectType, name, source] of [
      ["DOMA", "ZCODE", '{"dataType": "CHAR", "length": 8}'],
      ["DTEL", "ZELEM", '{"typeName": "ZCODE"}'],
      ["STRU", "ZPART", buildStructureSource("zpart", "code : zelem; extra : abap.int4;")],
      ["TABL", "ZDATA", buildTableSource("zdata", "note : abap.char(20); include zpart;")],
      ["TABL", "ZCOPY", buildTableSource("zcopy", "include zdata;").replace("key client", "key tenant")],
    ]
  ) {
    await fixture.expectSuccess("adt_create_object", {
      objectType,
      name,
      source,
      description: "Test",
      package: "$TMP",
    });
  }
  return fixture;
}

const lossyEdits = [
  [buildEdit("ZDATA", "char(20)", "char(10)"), /field NOTE is narrowed from abap.char\(20\) to abap.char\(10\)/],
  [buildEdit("ZPART", "extra : abap.int4;", ""), /in structure ZPART, field EXTRA is dropped/],
  [
    buildEdit("ZCODE", '"length": 8', '"length": 4'),
    /in domain ZCODE, the type is narrowed from abap.char\(8\) to abap.char\(4\)/,
  ],
  [buildEdit("ZCODE", '"CHAR"', '"NUMC"'), /retyped/],
  [buildEdit("ZELEM", '"ZCODE"', '"ZDO_INVOICE_STATUS"'), /in data element ZELEM, the type is retyped/],
];

Deno.test("a change that would lose table data needs a confirmation", async (t) => {
  await using fixture = await startFixtureWithTables();
  for (const table of ["ZDATA", "ZCOPY"]) {
    await t.step(`with rows in ${table}`, async () => {
      fixture.sap.setRows(table, 3);
      fixture.sap.clearRequests();
      for (const [args, expectedMessage] of lossyEdits) {
        const { message } = await fixture.expectQuestion("confirmation", "adt_edit_source", args);
        assert.match(message, expectedMessage);
        assert.deepEqual(message.match(/Table \w+ has \d+/g), [`Table ${table} has 3`]);
      }
      assert.deepEqual(fixture.listWriteRequests(), []);
      fixture.sap.setRows(table, 0);
    });
  }
  await t.step("when the where-used request fails", async () => {
    fixture.sap.failNext(/usageReferences/, 500, { times: 9 });
    assert.match(
      (await fixture.expectQuestion("confirmation", "adt_edit_source", lossyEdits[2][0])).message,
      /Not all tables/,
    );
    fixture.sap.clearFaults();
  });
  await t.step("when the rows cannot be counted", async () => {
    fixture.sap.switches.sql = false;
    assert.match(
      (await fixture.expectQuestion("confirmation", "adt_edit_source", lossyEdits[2][0])).message,
      /ZDATA cannot be counted/,
    );
    fixture.sap.switches.sql = true;
  });
  await t.step("empty tables and widened types need no confirmation", async () => {
    await fixture.expectSuccess("adt_edit_source", lossyEdits[0][0]);
    fixture.sap.setRows("ZDATA", 3);
    await fixture.expectSuccess("adt_edit_source", buildEdit("ZCODE", '"length": 8', '"length": 9'));
    await fixture.expectSuccess("adt_edit_source", buildEdit("ZELEM", '"shortLabel": ""', '"shortLabel": "Code"'));
  });
  await t.step("a draft needs the confirmation at activation", async () => {
    await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit("ZCODE", '"length": 9', '"length": 2', { activate: false }),
    );
    await fixture.expectQuestion("confirmation", "adt_activate_object", { objectUri: "ZCODE" });
    await fixture.expectSuccess("adt_activate_object", { objectUri: "ZCODE", confirm: true });
    assert.deepEqual(fixture.sap.listInactive(), []);
  });
});

Deno.test("a table that is empty in this client may have rows in another", async () => {
  await using fixture = await startFixtureWithTables({ clients: { 200: "T" } });
  assert.match(
    (await fixture.expectQuestion("confirmation", "adt_edit_source", lossyEdits[0][0])).message,
    /rows in client 200 cannot/,
  );
});

Deno.test("an append structure's fields are columns of the table that it extends", async () => {
  await using fixture = await startFixtureWithTables();
  fixture.sap.setRows("ZDATA", 3);
  const body =
    "@EndUserText.label : 'Append'\nextend type zdata with zpart {\n  zzone : abap.int4;\n  zztwo : abap.int4;\n}";
  const headers = { "content-type": "text/plain" };
  fixture.sap.failNext(/^GET .*structures\/zpart\/source/, { status: 200, headers, body }, { times: 99 });
  fixture.sap.saveAs("DEVELOPER", "ZDATA", buildTableSource("zdata", "note : abap.char(20);"));
  assert.match(
    (await fixture.expectQuestion("confirmation", "adt_edit_source", buildEdit("ZPART", "zztwo : abap.int4;", "")))
      .message,
    /ZDATA has 3/,
  );
});
