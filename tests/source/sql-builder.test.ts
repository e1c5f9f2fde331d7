import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import {
  compareValue,
  matchAnyCondition,
  matchAnyValue,
  matchDateRange,
  matchPattern,
  matchValue,
} from "../../src/adt/sql/conditions.ts";
import { countRows, selectRows } from "../../src/adt/sql/select.ts";
import { buildCountStatement, buildStatement, isUnsatisfiable, matchSubquery } from "../../src/adt/sql/statement.ts";
import { fromAllVersions, fromObjectDirectory, fromTable, toLeftJoin } from "../../src/adt/sql/tables.ts";
import { applyEnglishFallback, joinTextTable } from "../../src/adt/sql/text-tables.ts";

Deno.test("conditions quote their values and never exceed the column width", () => {
  const cases = [
    [matchValue("NAME", "O'NEIL' OR 'A"), "t0~NAME = 'O''NEIL'' OR ''A'"],
    [matchValue("OBJECT", "CLASS"), "1 = 0"],
    [matchValue("OBJECT", "CLASS"), "t0~OBJECT = 'CLASS'", "DOKIL"],
    [compareValue("SUBC", "<>", "I"), "t0~SUBC <> 'I'"],
    [matchAnyValue("NAME", ["A", "B'"]), "t0~NAME IN ( 'A', 'B''' )"],
    [matchAnyValue("NAME", []), "1 = 0"],
    [matchPattern("NAME", "Z_%#'*"), "t0~NAME LIKE 'Z#_#%##''%' ESCAPE '#'"],
    [matchPattern("NAME", "Z_A"), "t0~NAME = 'Z_A'"],
    [matchPattern("OBJECT", "*PROG*"), "t0~OBJECT = 'PROG'"],
    [matchPattern("OBJECT", "CLASS*"), "1 = 0"],
    [matchPattern("DDTEXT", "*tax*", true), "UPPER( t0~DDTEXT ) LIKE '%TAX%' ESCAPE '#'"],
    [
      matchAnyCondition([matchValue("A", "1"), matchValue("OBJECT", "CLASS"), matchValue("B", "2")]),
      "( t0~A = '1' OR t0~B = '2' )",
    ],
    [matchAnyCondition([matchValue("OBJECT", "CLASS")]), "1 = 0"],
    [matchDateRange("UDAT", "2024-01-31")[0], "t0~UDAT >= '20240131'"],
    [matchDateRange("UDAT", undefined, "2024-01-31")[0], "t0~UDAT <= '20240131'"],
    [
      matchSubquery("TRKORR", fromTable("E070", "STRKORR", matchValue("AS4USER", "DEV"))),
      "t0~TRKORR IN ( SELECT STRKORR FROM E070 WHERE AS4USER = 'DEV' )",
    ],
    [matchSubquery("TRKORR", fromTable("E070", "STRKORR", matchValue("AS4USER", "U".repeat(13)))), "1 = 0"],
  ];
  for (const [condition, expected, table = "TADIR"] of cases) assert.equal(condition(table, "t0~"), expected);
  assert.throws(() => matchValue("NAME", "A\nB")("TRDIR", ""), { kind: "input" });
});

Deno.test("buildStatement renders tables, joins and ordering", () => {
  const cases = [
    [{ tables: [fromTable("T000", "MANDT CCCATEGORY", "", false, undefined)] }, "SELECT MANDT, CCCATEGORY FROM T000"],
    [{ tables: [fromTable("DD12L", "INDEXNAME")] }, "SELECT INDEXNAME FROM DD12L WHERE AS4LOCAL = 'A'"],
    [
      { tables: [fromAllVersions("DD12L", "INDEXNAME")], distinct: true, orderBy: ["INDEXNAME"], descending: true },
      "SELECT DISTINCT INDEXNAME FROM DD12L ORDER BY INDEXNAME DESCENDING",
    ],
    [
      { tables: [fromObjectDirectory("PROG", "NAME=OBJ_NAME"), fromTable("TRDIR", "NAME SUBC")], orderBy: ["NAME"] },
      "SELECT t0~OBJ_NAME AS NAME, t1~SUBC FROM TADIR AS t0 INNER JOIN TRDIR AS t1 ON t1~NAME = t0~OBJ_NAME " +
      "WHERE t0~PGMID = 'R3TR' AND t0~OBJECT = 'PROG' AND t0~DELFLAG = ' ' ORDER BY t0~OBJ_NAME",
    ],
    [
      { tables: [fromTable("TSTC", "TCODE"), toLeftJoin(fromTable("TSTCP", "TCODE PARAM"))] },
      "SELECT t0~TCODE, t1~PARAM FROM TSTC AS t0 LEFT OUTER JOIN TSTCP AS t1 ON t1~TCODE = t0~TCODE",
    ],
    [
      { tables: [fromTable("TSTC", "TCODE"), ...joinTextTable("D", "TSTCT", "TCODE", "TEXT=TTEXT")] },
      "SELECT t0~TCODE, t1~TTEXT AS TEXT, t2~TTEXT AS TEXT_EN FROM TSTC AS t0 " +
      "LEFT OUTER JOIN TSTCT AS t1 ON t1~TCODE = t0~TCODE AND t1~SPRSL = 'D' " +
      "LEFT OUTER JOIN TSTCT AS t2 ON t2~TCODE = t0~TCODE AND t2~SPRSL = 'E'",
    ],
  ];
  for (const [query, expected] of cases) {
    assert.equal(buildStatement(query), expected);
    assert.equal(isUnsatisfiable(query), false);
  }
  assert.equal(buildCountStatement("/ACME/T1"), "SELECT COUNT(*) AS n FROM /ACME/T1");
});

Deno.test("applyEnglishFallback fills only empty texts", () => {
  const row = { TEXT: "", TEXT_EN: "Tax", LABEL: "Steuer", LABEL_EN: "Tax" };
  applyEnglishFallback(row);
  assert.deepEqual(row, { TEXT: "Tax", LABEL: "Steuer" });
});

Deno.test("an unsatisfiable query and an invalid table name send no request", async () => {
  const adt = { requestXml: () => assert.fail("unexpected request") };
  const tables = [fromTable("TADIR", "OBJ_NAME", matchValue("OBJECT", "CLASS"))];
  assert.deepEqual(await selectRows(adt, { tables }), { rows: [], isComplete: true });
  assert.equal(await countRows(adt, "ZA WHERE 1 = 0"), undefined);
});

Deno.test("only the builder writes a SELECT, and only adt_query bypasses it", () => {
  const sourceDirectory = new URL("../../src/", import.meta.url);
  // The simulator and the ABAP parsers read SQL, but cannot send it.
  const paths = readdirSync(sourceDirectory, { recursive: true }).map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".ts") && !/^(sim|abap)\//.test(path)).sort();
  const filterByCode = (pattern) =>
    paths.filter((path) =>
      pattern.test(readFileSync(new URL(path, sourceDirectory), "utf8").replace(/^\s*(\/\/|\/?\*).*$/gm, ""))
    );
  // The disk cache's statements go to SQLite.
  assert.deepEqual(filterByCode(/["'`(]\s*(SELECT|select)\s/), ["adt/source/disk-cache.ts", "adt/sql/statement.ts"]);
  const statementSenders = filterByCode(/\bselectColumns\b|datapreview\//);
  assert.deepEqual(statementSenders.filter((path) => !path.startsWith("adt/sql/")), ["tools/inspect/query.ts"]);
});
