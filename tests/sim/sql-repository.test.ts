import assert from "node:assert/strict";
import { backdateObjects, createStructureSpec, createTableSpec } from "../../src/sim/mod.ts";
import { getXmlValues, summarizeError, testWithSimulator } from "./raw-client.ts";

/** Returns each result row as one string, with `|` between its cells. */
async function queryRows(client, statement) {
  const { status, body } = await client.sql(statement.replace(/ (?=LEFT|INNER|WHERE|ORDER|UNION)/g, "\r\n"), 0);
  assert.equal(status, 200, `${statement}: ${body.slice(0, 500)}`);
  const columns = body.split("<dataPreview:columns>").slice(1).map((column) => getXmlValues(column, "data"));
  return columns[0].map((_, rowIndex) => columns.map((cells) => cells[rowIndex].trim()).join("|"));
}

testWithSimulator("the repository tables describe the objects", async (sap, client) => {
  sap.add({ type: "PROG", name: "ZCALL", source: "REPORT zcall.\nCALL FUNCTION 'RFC_PING'.\n* SUBMIT rsparam." });
  sap.add({ type: "PROG", name: "ZKO", description: "Ärger 100%_회사", masterLanguage: "KO" });
  sap.add(createStructureSpec("ZPART", "Part", "currency : waers;"));
  sap.add(createTableSpec("ZWHOLE", "Whole", "key client : mandt; include zpart;"));
  sap.addTransport({ owner: "COLLEAGUE", text: "Fix", objects: ["ZCL_INVOICE"] });
  const cases = {
    "SELECT p~dlvunit, t~ctext, k~ctext AS ko FROM tdevc AS p LEFT OUTER JOIN tdevct AS t ON t~devclass = p~devclass AND t~spras = 'E' LEFT JOIN tdevct AS k ON k~devclass = p~devclass AND k~spras = '3' WHERE p~devclass = 'ZDEMO'":
      ["HOME|Invoicing|"],
    "SELECT r~name, r~subc, r~udat FROM trdir AS r INNER JOIN tadir AS d ON d~obj_name = r~name AND d~object = 'PROG' WHERE d~devclass = 'ZDEMO' AND d~delflag = ' ' ORDER BY r~name DESCENDING":
      ["ZINVOICE_REPORT_FORMS|I|20260115", "ZINVOICE_REPORT|1|20260115"],
    "SELECT name, sprsl FROM trdirt WHERE UPPER( text ) LIKE 'ÄRGER 100#%#_회%' ESCAPE '#'": ["ZKO|3"],
    "SELECT include FROM d010inc WHERE master = 'SAPLSRFC' AND include LIKE 'L%' ORDER BY PRIMARY KEY": [
      "LSRFCTOP",
      "LSRFCU01",
      "LSRFCUXX",
    ],
    "SELECT s~dnum, t~dtxt FROM d020s AS s INNER JOIN d020t AS t ON t~prog = s~prog": ["0100|Invoice details"],
    "SELECT pname, fmode FROM tfdir WHERE funcname IN ( SELECT funcname FROM enlfdir WHERE area = 'SRFC' )": [
      "SAPLSRFC|R",
    ],
    "SELECT parameter, paramtype, structure, defaultval, pposition FROM fupararef WHERE optional = 'X'": [
      "IV_DAYS|I|I|30|1",
      "IV_POSTED_ON|I|D||2",
    ],
    "SELECT position, fieldname, rollname, datatype, leng FROM dd03l WHERE tabname = 'ZWHOLE' AND position > 1": [
      "0002|.INCLUDE|||000000",
      "0003|CURRENCY|WAERS|CUKY|000005",
    ],
    "SELECT tabname, checktable, frkart, cardleft, card FROM dd08l": ["SBOOK|SCARR|KEY|1|CN"],
    "SELECT f~fieldname FROM dd12l AS i INNER JOIN dd17s AS f ON f~indexname = i~indexname ORDER BY f~position": [
      "MANDT",
      "ORDER_DATE",
    ],
    "SELECT v~domvalue_l, t~ddtext FROM dd07l AS v INNER JOIN dd07t AS t ON t~valpos = v~valpos WHERE v~valpos = '2'": [
      "P|Paid",
    ],
    "SELECT rowtype, rowkind FROM dd40l": ["ZINVOICE_ITEM|S"],
    "SELECT tabclass, contflag FROM dd02l WHERE tabname IN ('ZPART', 'ZWHOLE') ORDER BY tabname": [
      "INTTAB|",
      "TRANSP|A",
    ],
    "SELECT ddtext FROM dd01t WHERE domname = 'WAERS' UNION SELECT scrtext_s FROM dd04t WHERE rollname = 'WAERS' ORDER BY ddtext":
      ["Currency", "Currency key"],
    "SELECT pgmna, dypno, cinfo FROM tstc WHERE tcode = 'ZINVOICES'": ["ZINVOICE_REPORT|1000|80"],
    "SELECT h~strkorr, h~trfunction, e~obj_name FROM e070 AS h INNER JOIN e071 AS e ON e~trkorr = h~trkorr": [
      "SIMK900003|S|ZCL_INVOICE",
    ],
    "SELECT objtype, versno, korrnum FROM vrsd WHERE objname = 'ZCL_INVOICE'": ["CLSD|00000|SIMK900003"],
    "SELECT clsname, refclsname, reltype FROM seometarel WHERE version = '1' ORDER BY clsname": [
      "ZCL_INVOICE|ZIF_INVOICE|1",
      "ZCX_INVOICE|CX_STATIC_CHECK|2",
    ],
    "SELECT cmptype, COUNT(*) AS n FROM seocompo WHERE clsname = 'ZIF_INVOICE' GROUP BY cmptype": ["0|2", "1|1"],
    "SELECT type, name FROM cross WHERE include = 'ZCALL'": ["F|RFC_PING"],
    "SELECT DISTINCT include FROM wbcrossgt WHERE otype = 'TY' AND name = 'ZCL_INVOICE' AND include NOT LIKE '%=%'": [
      "ZINVOICE_REPORT_FORMS",
    ],
    "SELECT connid, order_date, loccuram FROM sbook WHERE passname = 'Sean O''Brien'": ["0400|00000000|120.50-"],
    "SELECT bname FROM usr02 WHERE pwdsaltedhash LIKE '{x-issha%'": ["COLLEAGUE", "DEVELOPER"],
  };
  for (const [statement, expected] of Object.entries(cases)) {
    assert.deepEqual(await queryRows(client, statement), expected, statement);
  }
});

testWithSimulator("the tables reflect every repository change", async (sap, client) => {
  const readTimestamps = () =>
    queryRows(client, "SELECT r3state, unam, udat, utime FROM reposrc WHERE progname = 'ZNEW'");
  const readPackages = () => queryRows(client, "SELECT devclass FROM tadir WHERE obj_name = 'ZNEW'");
  assert.deepEqual([await readTimestamps(), await readPackages()], [[], []]);
  sap.add({ type: "PROG", name: "ZNEW" });
  sap.saveAs("COLLEAGUE", "ZNEW", "REPORT znew.", { activate: false });
  assert.equal((await readTimestamps()).length, 2);
  backdateObjects(sap.system, new Date("2025-03-04T05:06:07Z"), "ZNEW");
  assert.deepEqual(await readTimestamps(), ["A|DEVELOPER|20250304|050607", "I|COLLEAGUE|20250304|050607"]);
  sap.switches.sourceStamps = "absent";
  assert.deepEqual([await readTimestamps(), await readPackages()], [[], ["$TMP"]]);
  sap.move("ZNEW", "ZDEMO");
  assert.deepEqual(await readPackages(), ["ZDEMO"]);
  sap.remove("ZNEW");
  assert.deepEqual(await readPackages(), []);
  sap.switches.extraRows.TADIR = [{ OBJ_NAME: "ZNEW", DEVCLASS: "ZGONE", DELFLAG: "X" }];
  assert.deepEqual(await readPackages(), ["ZGONE"]);
});

testWithSimulator("a class is stored in includes with padded names", async (_sap, client) => {
  const names = await queryRows(client, "SELECT progname FROM reposrc WHERE progname LIKE 'ZCX_INVOICE=%'");
  const suffixes = ["CP", "CU", "CO", "CI", "CM001", "CCDEF", "CCIMP", "CCMAC"];
  assert.deepEqual(names, suffixes.map((suffix) => "ZCX_INVOICE".padEnd(30, "=") + suffix));
});

testWithSimulator("oversized literals and SQL features that the system lacks are rejected", async (_sap, client) => {
  const statements = [
    "SELECT * FROM tdevct WHERE spras = 'EN'",
    "SELECT * FROM tadir AS d WHERE d~object NOT IN ( 'PROG', 'PROG/P' )",
    "SELECT * FROM trdir WHERE udat BETWEEN '20260101' AND '2026-12-31'",
    "SELECT * FROM dd04t WHERE scrtext_s LIKE '%more than twice as wide%'",
    "SELECT * FROM trdirt WHERE UPPER( text ) = 'A'",
    "SELECT * FROM tdevc AS p INNER JOIN tdevct AS t ON t~devclass = p~devclass",
    "SELECT * FROM tdevc WHERE devclass IN ( SELECT devclass FROM tadir )",
  ];
  for (const statement of statements) {
    assert.equal(summarizeError(await client.sql(statement)), "400 DataPreviewGeneral", statement);
  }
}, { release: "750", joins: false });

testWithSimulator("thousands of includes and 50,000 tables can be queried", async (sap, client) => {
  const names = Array.from({ length: 1822 }, (_, index) => `ZBIG_${index}`);
  for (const name of names) sap.add({ type: "INCL", name, package: "ZBIG" });
  sap.add({ type: "PROG", name: "ZBIG", source: names.map((name) => `INCLUDE ${name}.`).join("\n") });
  const includes = "SELECT COUNT(*) FROM d010inc AS i INNER JOIN reposrc AS s ON s~progname = i~include";
  assert.deepEqual(await queryRows(client, `${includes} WHERE i~master = 'ZBIG'`), ["1822"]);
  const tables =
    "SELECT COUNT(*) FROM dd02l AS l INNER JOIN tadir AS d ON d~pgmid = 'R3TR' AND d~obj_name = l~tabname" +
    " LEFT JOIN dd02t AS t ON t~tabname = l~tabname AND t~ddlanguage = 'E' WHERE d~devclass = 'ZFILL'";
  assert.deepEqual(await queryRows(client, tables), ["50000"]);
}, { fillerTables: 50000 });
