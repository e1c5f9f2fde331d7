import assert from "node:assert/strict";
import { getXmlValues, summarizeError, testWithSimulator } from "./raw-client.ts";

const readCells = async (response) => getXmlValues((await response).body, "data");

testWithSimulator("ABAP SQL results are returned column by column", async (_sap, client) => {
  const cases = {
    "SELECT mandt, cccategory FROM t000": ["000", "001", "100", "S", "C", "P"],
    "select mandt from t000 where cccategory ne 'S ' order by mandt descending": ["100", "001"],
    "SELECT COUNT( * ) FROM zinvoice": ["3 "],
    "SELECT FROM t000 FIELDS mandt, logsys WHERE mandt = '001' AND logsys IS INITIAL": ["001", ""],
    "SELECT invoice_id, amount FROM zinvoice WHERE amount < 0": ["0000001003", "119.00-"],
    "SELECT customer FROM zinvoice WHERE customer LIKE 'alpine%' OR customer = 'it''s'": [],
    'SELECT customer, SUM( amount ) AS total FROM zinvoice\r\n* note\r\nGROUP BY customer " note\r\nHAVING COUNT(*) > 1':
      [
        "Northwind Traders",
        "1071.00 ",
      ],
    "SELECT DISTINCT c~mtext FROM ( zinvoice AS i INNER JOIN t000 AS c ON c~mandt = i~client )": ["Development"],
    "SELECT mandt FROM t000 WHERE mandt IN ( SELECT client FROM zinvoice ) ORDER BY PRIMARY KEY": ["001"],
  };
  for (const [statement, expected] of Object.entries(cases)) {
    const response = await client.sql(statement);
    assert.deepEqual([response.status, await readCells(response)], [200, expected], statement);
  }
  const { body } = await client.sql("SELECT invoice_id AS id, due_date, amount FROM zinvoice", 1);
  assert.deepEqual([getXmlValues(body, "name"), getXmlValues(body, "type")], [["ID", "DUE_DATE", "AMOUNT"], [
    "N",
    "D",
    "P",
  ]]);
  assert.deepEqual([getXmlValues(body, "totalRows"), getXmlValues(body, "data").length], [["3"], 3]);
}, { clients: { "100": "P" } });

testWithSimulator("invalid ABAP SQL is rejected", async (_sap, client) => {
  const statements = [
    "SELECT * FROM t000 LIMIT 1",
    "SELECT * FROM t000 UP TO 1 ROWS",
    "SELECT * FROM t000 ORDER BY mandt DESC",
    "SELECT t000.mandt FROM t000",
    "SELECT mandt mtext FROM t000",
    "SELECT nothing FROM t000",
    "SELECT * FROM znone",
    "SELECT * FROM t000; SELECT * FROM t000",
    "SELECT * FROM t000 WHERE mtext = 'a\r\nb'",
    "DELETE FROM t000",
  ];
  for (const statement of statements) {
    assert.equal(summarizeError(await client.sql(statement)), "400 DataPreviewGeneral", statement);
  }
  assert.equal(
    (await client.post("datapreview/freestyle", "SELECT * FROM t000", { accept: "application/xml" })).status,
    406,
  );
});

testWithSimulator("the error message is specific to the submitted statement", async (_sap, client) => {
  const cases = {
    "SELECT SINGLE * FROM t000": '"FROM" is invalid here (due to grammar).',
    "SELECT nothing FROM t000": 'Unknown column name "NOTHING".',
    "SELECT mandt FROM t000 AS a INNER JOIN t000 AS b ON a~mandt = b~mandt": 'Ambiguous column name "MANDT".',
    "SELECT mandt FROM t000 WHERE": "The statement is incomplete or not valid.",
  };
  for (const [statement, text] of Object.entries(cases)) {
    const { body } = await client.sql(statement);
    assert.equal(/<message[^>]*>([^<]*)/.exec(body)[1].replaceAll("&quot;", '"'), text, statement);
  }
});

testWithSimulator("a line is silently truncated at 255 characters", async (_sap, client) => {
  assert.deepEqual(await readCells(client.sql(`${"SELECT mandt FROM t000".padEnd(255)} WHERE mandt = '001'`)), [
    "000",
    "001",
  ]);
});

testWithSimulator("rows that a test sets are visible, and long numbers stay exact", async (sap, client) => {
  sap.setRows("ZINVOICE_ITEM", 250);
  assert.deepEqual(await readCells(client.sql("SELECT COUNT(*) AS n FROM zinvoice_item")), ["250 "]);
  sap.setRows("ZINVOICE", [{ amount: "12345678901234567.89" }, { client: "002" }]);
  assert.deepEqual(await readCells(client.sql("SELECT amount, due_date FROM zinvoice")), [
    "12345678901234567.89 ",
    "00000000",
  ]);
});

testWithSimulator("BTP refuses SAP's tables only", async (_sap, client) => {
  assert.equal(
    summarizeError(await client.sql("SELECT * FROM t000")),
    "400 DataPreviewGeneral ADT_DATAPREVIEW_MSG/023",
  );
  assert.equal((await client.sql("SELECT * FROM zinvoice")).status, 200);
}, { release: "btp" });
