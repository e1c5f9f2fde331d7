import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { parseSelectedTables } from "../../src/abap/sql-tables.ts";
import { toLikePattern, toSqlLiteral, wrapSql } from "../../src/abap/sql-text.ts";
import { catchFailure, PROPERTY_OPTIONS } from "./support.ts";

const specialCharacterText = fc.string({ unit: fc.constantFrom(..."a'\"`%_#*|.,( 发"), maxLength: 12 });
/** A statement with a double quote inside a literal is rejected. */
const literalText = specialCharacterText.map((text) => text.replaceAll('"', ""));

Deno.test("a literal evaluates to its text, and * is the only wildcard of a LIKE pattern", () => {
  const database = new DatabaseSync(":memory:");
  const evaluateSql = (expression: string) => database.prepare(`SELECT ${expression} AS v`).get()?.v;
  fc.assert(
    fc.property(specialCharacterText, specialCharacterText, (text, other) => {
      assert.equal(evaluateSql(toSqlLiteral(text)), text);
      const expectedPattern = new RegExp(`^${text.split("*").map(RegExp.escape).join(".*")}$`);
      for (const candidate of [other, text.replaceAll("*", other), text.replace(/[%_]/, "a")]) {
        assert.equal(
          evaluateSql(`${toSqlLiteral(candidate)} LIKE ${toLikePattern(text)}`),
          Number(expectedPattern.test(candidate)),
        );
      }
    }),
    PROPERTY_OPTIONS,
  );
  database.close();
  assert.equal(toLikePattern("Z_*"), "'Z#_%' ESCAPE '#'");
});

Deno.test("wrapping removes comments and the terminator, and rejects literals that cannot be sent intact", () => {
  assert.equal(
    wrapSql("SELECT COUNT(*) \" it's\r\n* note\n  FROM t WHERE a = 'x  '."),
    "SELECT COUNT(*) FROM t WHERE a = 'x  '",
  );
  assert.equal(wrapSql(`${"a".repeat(254)} * b;`), `${"a".repeat(254)} \r\n * b`);
  for (const text of [`'${"a".repeat(254)}'`, "'a\nb'", "'a\rb'", "'a\u2028b'", "'a\0'", "'a''", "|a|", `'a"b'`]) {
    assert.equal(catchFailure(() => wrapSql(`SELECT ${text}`)).kind, "input");
  }
  assert.match(catchFailure(() => toSqlLiteral("a\nb")).message, /line break/);
});

Deno.test("wrapped SQL keeps every token within the line limit", () => {
  const tokens = fc.array(
    fc.oneof(literalText.map(toSqlLiteral), fc.constantFrom("*", "t~field", "COUNT(*)")),
    {
      minLength: 1,
      maxLength: 200,
      size: "max",
    },
  );
  fc.assert(
    fc.property(tokens, fc.constantFrom(" ", ",", "\n "), (tokens, separator) => {
      const wrapped = wrapSql(`SELECT ${tokens.join(separator)}`);
      const lines = wrapped.split("\r\n");
      assert.ok(lines.every((line) => line.length <= 255 && !line.startsWith("*")));
      assert.deepEqual(lines.flatMap((line) => line.match(/'(?:[^']|'')*'|[^\s,]+/g)), ["SELECT", ...tokens]);
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("every table of a query is found", () => {
  const cases = {
    "select count(*) from /acme/t.": "/ACME/T",
    "SELECT FROM a AS x FIELDS x~*, MAX( b ) AS m GROUP BY c, d ORDER BY m DESCENDING UP TO 5 ROWS": "A",
    "SELECT * FROM ( a AS x INNER JOIN b ON x~k = b~k AND b~l IN ( 'E', 'D' ) ) LEFT OUTER JOIN c ON c~k = -1": "A B C",
    "SELECT * FROM a JOIN ( b CROSS JOIN c ) ON ( a~k = b~k OR LEFT( a~k, 1 ) = 'x' )": "A B C",
    "SELECT k FROM a UNION ALL ( SELECT k FROM b EXCEPT SELECT k FROM c ) UNION SELECT k FROM a": "A B C",
    "SELECT * FROM a WHERE k IN (SELECT k FROM b WHERE NOT EXISTS ( SELECT * FROM c )) AND l IN ('x')": "A B C",
    "SELECT CAST( k AS CHAR( 9 ) ), client FROM a GROUP BY k HAVING SUM( v ) > ALL ( SELECT v FROM b )": "A B",
    "SELECT * FROM a \" JOIN x\n* JOIN y\nWHERE t = 'FROM z. @(' AND u = `it's`": "A",
    'SELECT * FROM a " note\rJOIN b ON a~k = b~k': "A B",
  };
  for (const [query, tables] of Object.entries(cases)) {
    assert.equal(parseSelectedTables(query).join(" "), tables, query);
  }
});

Deno.test("a query whose tables cannot be determined statically is rejected", () => {
  const fromClauses = [
    ...["(name)", "('B')", "( name )", "@itab AS i", "a, b", "a JOIN c ON a~k = c~k, b", "( a JOIN c ON k = l, b )"],
    ...["a b", "a\\_assoc", "a( p = 1 )", "HIERARCHY( SOURCE b )", "( SELECT * FROM b )", "a JOIN (name) ON k = l"],
    ...["a CONNECTION c", "a CLIENT SPECIFIED", "a USING CLIENT '000'", "a WITH PRIVILEGED ACCESS", "a INTO TABLE t"],
    ...["a. DELETE FROM b", "a; SELECT * FROM b", "a SELECT * FROM b", "a UNION b", "a UNION", "a FOR UPDATE", ""],
    ...[
      "a WHERE ('k IN ( SELECT k FROM b )')",
      "a WHERE k = 1 AND(`x`)",
      "a WHERE(w)",
      "a ORDER BY (o)",
      "a: WHERE k = 1",
    ],
    ...[
      "a WHERE k = @v",
      "a WHERE k = @( cl=>m( ) )",
      "a WHERE k = sy-uname",
      "a WHERE k = 'x'(001)",
      "a WHERE k = |x|",
    ],
    ...[
      "a WHERE ( k = 1",
      "a WHERE k = 1 )",
      "a WHERE k = 'x",
      "a %_HINTS HDB 'x'",
      "a\u00a0JOIN b",
      "a WHERE k IN ( SELECT k )",
    ],
  ];
  const otherQueries = ["", "DELETE FROM a", "WITH +c AS ( SELECT * FROM b ) SELECT * FROM +c", "SELECT (list) FROM a"];
  const columnQueries = ["\\_b-k", "a~\\_b-k", "currency_conversion( amount = k )", "k FROM b"].map((list) =>
    `SELECT ${list} FROM a`
  );
  for (
    const query of [
      ...fromClauses.map((fromClause) => `SELECT * FROM ${fromClause}`),
      ...otherQueries,
      ...columnQueries,
    ]
  ) {
    assert.equal(catchFailure(() => parseSelectedTables(query)).kind, "input", query);
  }
});

Deno.test("every table of a generated query is found, before and after wrapping", () => {
  const table = fc.nat(30).map((number) => `tab${number}`);
  const { query } = fc.letrec((tie) => ({
    source: fc.oneof(
      { maxDepth: 2 },
      table,
      fc.tuple(tie("source"), table, tie("condition")).map(([a, b, on]) => `( ${a} LEFT JOIN ${b} AS x ON ${on} )`),
    ),
    condition: fc.oneof(
      { maxDepth: 2 },
      literalText.map((text) => `k = ${toSqlLiteral(`${text} FROM decoy`)} " JOIN decoy '\n`),
      tie("query").map((inner) => `k IN ( ${inner} )`),
    ),
    query: fc.oneof(
      { maxDepth: 2 },
      fc.tuple(tie("source"), tie("condition")).map(([from, where]) => `SELECT * FROM ${from} WHERE ${where}`),
      fc.tuple(tie("query"), table).map(([first, name]) => `${first} UNION SELECT k FROM ${name}`),
    ),
  }));
  fc.assert(
    fc.property(query, (text: string) => {
      const expectedTables = [...new Set(text.toUpperCase().match(/TAB\d+/g))];
      assert.deepEqual(parseSelectedTables(text), expectedTables);
      assert.deepEqual(parseSelectedTables(wrapSql(text)), expectedTables);
    }),
    PROPERTY_OPTIONS,
  );
});
