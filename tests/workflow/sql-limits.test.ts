// Systems that truncate SQL results silently, or refuse large statements or all SQL.
import assert from "node:assert/strict";
import { backdateObjects } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";
import { addClass, addProgram, buildClassSource, buildEdit } from "../support/objects.ts";

const createNumbers = (count) => Array.from({ length: count }, (_, index) => String(index + 100));

Deno.test("a silently truncated result is not reported as complete", async (t) => {
  await using fixture = await startFixture({
    sim: { sqlRowLimit: 100, fillerTables: 150, transportListByUser: false },
    settings: { ABAP_MCP_TOOLSETS: "all", ABAP_MCP_SYSTEM_ROLE: "dev" },
  });
  const { sap } = fixture;
  for (const number of createNumbers(110)) sap.addTransport({ owner: "DEVELOPER", text: number });

  for (const sqlTotalRows of ["matches", "returned", "absent"]) {
    await t.step(`totalRows: ${sqlTotalRows}`, async () => {
      sap.switches.sqlTotalRows = sqlTotalRows;
      const { rows, more } = await fixture.expectSuccess("adt_query", {
        sql: "SELECT tabname FROM dd02l WHERE tabname LIKE 'ZFILL%'",
      });
      assert.equal(rows.length, 100);
      assert.match(more, /SAP returned only 100 rows/);
      assert.match((await fixture.call("get_table_list", { pattern: "ZFILL*" })).text, /The first 100 (of 150 )?rows/);
      assert((await fixture.expectSuccess("adt_get_transports")).unconfirmed);
    });
  }

  await t.step("exactly 100 rows are complete where the system has no limit", async () => {
    Object.assign(sap.switches, { sqlRowLimit: 0, sqlTotalRows: "matches" });
    const sql = "SELECT tabname FROM dd02l WHERE tabname LIKE 'ZFILL%' AND tabname <= 'ZFILL_000100'";
    const { rows, more } = await fixture.expectSuccess("adt_query", { sql });
    assert.deepEqual([rows.length, more], [100, undefined]);
  });

  await t.step("adt_grep does not trust a truncated list of timestamps", async () => {
    sap.switches.sqlRowLimit = 0;
    addClass(sap, "ZCL_STAMPED", { package: "$STAMPS" });
    backdateObjects(sap.system, new Date("2020-03-04T05:06:07Z"));
    const { rows } = await fixture.expectSuccess("adt_query", {
      sql: "SELECT progname FROM reposrc WHERE progname LIKE 'ZCL_STAMPED%'",
    });
    sap.switches.sqlRowLimit = rows.length;
    const search = () => fixture.expectSuccess("adt_grep", { package: "$STAMPS", pattern: "needle" });
    await search();
    sap.saveAs("OTHER", "ZCL_STAMPED", buildClassSource("ZCL_STAMPED").replace("first", "needle"), { activate: false });
    assert.equal((await search()).matches.length, 1);
  });

  await t.step("a production client beyond the limit is found", async () => {
    const clients = {
      "001": "C",
      ...Object.fromEntries(createNumbers(120).map((client) => [client, "C"])),
      "900": "P",
    };
    Object.assign(sap.switches, { sqlRowLimit: 100, clients });
    await using server = await fixture.startAnotherServer({ SAP_CLIENT: "900" });
    await server.expectFailure("refused", "adt_edit_source", buildEdit(addProgram(sap, "ZX"), "first", "second"));
  });
});

Deno.test("a system that refuses joins and long lists returns the same rows", async () => {
  await using fixture = await startFixture({ sim: { fillerTables: 150 }, settings: { ABAP_MCP_TOOLSETS: "all" } });
  const listTables = () => fixture.expectSuccess("get_table_list", { pattern: "ZFILL*" });
  const search = () => fixture.expectSuccess("adt_grep", { name: "Z*", pattern: "invoice" });
  const [expectedTables, expectedMatches] = [await listTables(), await search()];
  Object.assign(fixture.sap.switches, { joins: false, sqlLiteralLimit: 50 });
  assert.deepEqual({ ...await listTables(), _meta: undefined }, { ...expectedTables, _meta: undefined });
  fixture.sap.switches.sqlLiteralLimit = 1;
  assert.deepEqual(await search(), expectedMatches);
});

Deno.test("where SQL is refused", async (t) => {
  await using fixture = await startFixture({ sim: { sql: false }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });

  await t.step("a deletion needs a confirmation, since attachments cannot be listed", async () => {
    const objectUri = addProgram(fixture.sap, "ZX");
    const { message } = await fixture.expectQuestion("confirmation", "adt_delete_object", { objectUri });
    for (const attachment of ["variants", "documentation", "translations"]) {
      assert(message.includes(attachment), message);
    }
    assert(fixture.sap.exists("ZX"));
  });

  await t.step("a statement that SAP would misread is rejected with its cause", async () => {
    fixture.sap.clearRequests();
    const cases = {
      "SELECT d.tabname FROM dd02l AS d": /d~tabname/,
      "SELECT d.* FROM dd02l AS d": /d~\*/,
      "SELECT tabname FROM dd02l. SELECT tabname FROM dd02l": /only one statement/,
      "SELECT tabname FROM dd02l.SELECT tabname FROM dd02l": /only one statement/,
      "SELECT tabname FROM dd03l WHERE leng > 1.5": /decimal number needs quotes/,
      "SELECT tabname FROM dd02t WHERE ddtext = 'a \" b'": /double quote/,
    };
    for (const [sql, expected] of Object.entries(cases)) {
      assert.match((await fixture.expectFailure("input", "adt_query", { sql })).message, expected);
    }
    assert.deepEqual(fixture.sap.requests, []);
  });
});
