import assert from "node:assert/strict";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { startFixture } from "../support/fixture.ts";
import { renameNamespacePrefixes } from "../support/responses.ts";

const listSentStatements = (sap) =>
  sap.requests.filter(({ path }) => path.includes("datapreview")).map(({ body }) => body);

Deno.test("adt_query under default settings", async (t) => {
  await using fixture = await startFixture();

  await t.step("reads repository tables and reports truncation", async () => {
    const sql = "SELECT fieldname, position FROM dd03l WHERE tabname = 'ZINVOICE' ORDER BY position";
    const { columns, rows, more } = await fixture.expectSuccess("adt_query", { sql, maxRows: 2 });
    assert.deepEqual([columns, rows.map(([, position]) => position)], [["FIELDNAME", "POSITION"], ["0001", "0002"]]);
    assert.match(more, /^\d+ rows match/);
    assert.equal((await fixture.expectSuccess("adt_query", { sql })).more, undefined);
  });

  await t.step("returns both of two columns with the same name", async () => {
    const sql = "SELECT a~obj_name, b~obj_name FROM tadir AS a JOIN tadir AS b ON a~devclass = b~devclass " +
      "WHERE a~obj_name = 'ZIF_INVOICE' AND b~object = 'MSAG'";
    assert.deepEqual((await fixture.expectSuccess("adt_query", { sql })).rows, [["ZIF_INVOICE", "ZINVOICE_MSG"]]);
  });

  await t.step("sends no statement that reads business data", async () => {
    fixture.sap.clearRequests();
    for (
      const sql of [
        "SELECT * FROM zinvoice",
        "SELECT t~obj_name FROM tadir AS t INNER JOIN zinvoice AS i ON i~mandt = t~object",
        "SELECT obj_name FROM tadir UNION SELECT carrid FROM sbook",
        "SELECT obj_name FROM tadir WHERE EXISTS ( SELECT * FROM sbook )",
        "SELECT tabkey FROM e071k",
      ]
    ) assert.match((await fixture.expectFailure("refused", "adt_query", { sql })).next, /ABAP_MCP_ALLOW_DATA/);
    for (const sql of ["DELETE FROM tadir", "SELECT * FROM ('SBOOK')", "SELECT * FROM tadir. SELECT * FROM sbook"]) {
      await fixture.expectFailure("input", "adt_query", { sql });
    }
    assert.deepEqual(fixture.sap.requests, []);
  });

  await t.step("returns SAP's error message", async () => {
    assert.match(
      (await fixture.expectFailure("sap", "adt_query", { sql: "SELECT nosuch FROM tadir" })).message,
      /nosuch/i,
    );
  });

  await t.step({
    name: "parses a recorded response",
    ignore: areRecordingsMissing,
    async fn() {
      for (const transform of [undefined, renameNamespacePrefixes]) {
        fixture.sap.failNext(/datapreview/, createRecordedResponse("datapreview-freestyle-754.xml", 200, transform));
        assert.deepEqual(
          await fixture.expectSuccess("adt_query", { sql: "SELECT mandt, cccategory, cccoractiv FROM t000" }),
          {
            columns: ["MANDT", "CCCATEGORY", "CCCORACTIV"],
            rows: [["000", "S", "2"], ["001", "C", "1"]],
          },
        );
      }
    },
  });
});

Deno.test("adt_query with data allowed", async (t) => {
  const passwordViewRow = { VIEWNAME: "ZV_CLASSIC", TABNAME: "USR02", AS4LOCAL: "A", TABPOS: "0001" };
  await using fixture = await startFixture({
    sim: { extraRows: { DD26S: [passwordViewRow] } },
    settings: { ABAP_MCP_ALLOW_DATA: "true" },
  });
  const { sap } = fixture;
  const addView = (name, body) => sap.add({ type: "DDLS", name, source: `define view entity ${name} ${body}` });

  await t.step("returns numbers, dates and NUMC exactly", async () => {
    sap.add({
      type: "TABL",
      name: "ZEXACT",
      source: "define table zexact {\n key client : abap.clnt not null;\n key id : abap.numc(6) not null;\n" +
        " amount : abap.dec(23,2);\n day : abap.dats;\n n : abap.int4;\n note : abap.char(10);\n}",
    });
    sap.setRows("ZEXACT", [
      { client: "001", id: "000010", amount: "-12.50", day: "00000000", n: "-7", note: " 007-" },
      { client: "001", id: "000020", amount: "12345678901234567.89", day: "20240229", n: "0", note: "" },
    ]);
    for (const negativeNumbers of ["trailingSign", "leadingSign"]) {
      sap.switches.negativeNumbers = negativeNumbers;
      assert.deepEqual(
        (await fixture.expectSuccess("adt_query", { sql: "SELECT id, amount, day, n, note FROM zexact ORDER BY id" }))
          .rows,
        [
          ["000010", "-12.50", "00000000", "-7", " 007-"],
          ["000020", "12345678901234567.89", "20240229", "0", ""],
        ],
      );
    }
  });

  await t.step("never reads secrets, directly or through views", async () => {
    sap.add({ type: "VIEW", name: "ZV_CLASSIC" });
    addView("ZI_LOW", "as select from usr02 { key bname, bcode }");
    addView("ZI_HIGH", "as select from t000 inner join /* t000 */ ZI_LOW on 1 = 1 { key bname }");
    addView("ZI_PATH", "as select from t000 association [0..1] to ZV_CLASSIC as _u on 1 = 1 { key mandt, _u.bcode }");
    addView("ZI_SHOWN", "as projection on ZI_HIGH { key bname }");
    sap.clearRequests();
    for (
      const name of [
        "usr02",
        "USH02",
        "vuser001",
        "rsectab",
        "rfcdes",
        "zv_classic",
        "zi_low",
        "zi_high",
        "zi_path",
        "zi_shown",
      ]
    ) {
      const { message } = await fixture.expectFailure("refused", "adt_query", { sql: `SELECT * FROM ${name}` });
      assert.match(message, /passwords/, name);
    }
    await fixture.expectFailure("refused", "adt_query", {
      sql: "SELECT * FROM zinvoice WHERE EXISTS ( SELECT * FROM usr02 )",
    });
    assert(listSentStatements(sap).every((statement) => /FROM DD26S/.test(statement)));
  });

  await t.step("refuses a view with unknown base tables, and permits a view without secrets", async () => {
    sap.add({
      type: "DDLS",
      name: "ZTF",
      source: "define table function ZTF returns { a : abap.char(1); } implemented by method zcl_a=>m;",
    });
    for (const name of ["ztf", "znone"]) {
      assert.match(
        (await fixture.expectFailure("refused", "adt_query", { sql: `SELECT * FROM ${name}` })).message,
        /Cannot determine the base tables/,
      );
    }
    await fixture.call("adt_query", { sql: "SELECT * FROM zi_open_invoice" });
    assert.equal(listSentStatements(sap).at(-1), "SELECT * FROM zi_open_invoice");
  });
});

Deno.test("adt_query is unsupported on a release without data preview", async () => {
  await using fixture = await startFixture({ sim: { release: "740" } });
  await fixture.expectFailure("unsupported", "adt_query", { sql: "SELECT * FROM tadir" });
});
