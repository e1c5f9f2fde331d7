// Code that the transpiler translates incompletely must give SAP's value or be unsupported, never another value.
import assert from "node:assert/strict";
import { runProgram } from "../../src/sim/runtime/run.ts";
import { addObject } from "../../src/sim/seed/add-object.ts";
import { seedSystem } from "../../src/sim/seed/seed.ts";
import { System } from "../../src/sim/state/system.ts";
import { createTestClass } from "../support/abap-classes.ts";

const UNSUPPORTED = "unsupported";
const DECLARATIONS = `DATA: result TYPE string, text TYPE string, number TYPE i, chars TYPE c LENGTH 4,
  texts TYPE string_table, copy TYPE string_table, rows TYPE TABLE OF zinvoice, row TYPE zinvoice,
  keyed TYPE TABLE OF i WITH NON-UNIQUE SORTED KEY sorted COMPONENTS table_line.`;

function createSystem() {
  const system = new System({});
  seedSystem(system);
  return system;
}

/** Runs each of `bodies` as a test method, and returns its value of `result` or the kind of its failure. */
async function runBodies(system, bodies, definitions = "") {
  const methods = Object.fromEntries(
    bodies.map((body, index) => [`M${index}`, `${body} cl_abap_unit_assert=>fail( |<{ result }>| ).`]),
  );
  const source = `REPORT zcases.\n${DECLARATIONS}\n${definitions}\n${createTestClass("ltc", methods)}`;
  addObject(system, { type: "PROG", name: "ZCASES", source });
  const { testClasses } = await runProgram(system, {
    program: system.repository.get("PROG", "ZCASES"),
    entryPoint: { kind: "unitTests", classes: [{ className: "LTC", methods: Object.keys(methods) }] },
    user: "DEVELOPER",
    client: "001",
  });
  return testClasses[0].methods.map(({ failures: [failure] }) =>
    failure.kind === UNSUPPORTED ? UNSUPPORTED : /<(.*)>/.exec(failure.text)?.[1] ?? failure.text
  );
}

Deno.test("a statement is executed with all its additions, or is unsupported", async () => {
  const unsupportedStatements = [
    "DELETE FROM zinvoice WHERE status <> 'X' ORDER BY invoice_id UP TO 1 ROWS.",
    "DELETE FROM zinvoice USING CLIENT '002' WHERE status = 'O'.",
    "UPDATE zinvoice USING CLIENT '002' SET status = 'O'.",
    "INSERT zinvoice CONNECTION ('OTHER') FROM @row.",
    "SELECT * FROM zinvoice USING CLIENT '002' INTO TABLE @rows.",
    "SELECT * FROM zinvoice ORDER BY invoice_id INTO TABLE @rows UP TO 1 ROWS OFFSET 1.",
    "SELECT status FROM zinvoice UNION SELECT customer FROM zinvoice INTO TABLE @texts.",
    "LOOP AT texts INTO text STEP -1. ENDLOOP.",
    "copy = VALUE #( FOR line IN texts STEP -1 ( line ) ).",
    "INSERT LINES OF texts FROM 2 TO 3 INTO TABLE copy.",
    "DESCRIBE TABLE texts KIND chars.",
    "OVERLAY chars WITH '0000' ONLY 'a'.",
    "REPLACE 'b' IN text WITH 'X' REPLACEMENT OFFSET number.",
    "DELETE keyed INDEX 1 USING KEY sorted.",
    "CLEAR chars WITH 'x'.",
    "REPLACE ALL OCCURRENCES OF 'a' IN SECTION OFFSET 0 OF text WITH 'X'.",
    "FIND 'b' IN TABLE texts MATCH LINE number.",
    "FIND 'b' IN TABLE texts FROM 2.",
    "WRITE '12' TO chars RIGHT-JUSTIFIED.",
    "WRITE '001' TO chars NO-ZERO.",
    "number = EXACT #( '1.5' ).",
    "MOVE EXACT '1.5' TO number.",
    "IF |{ number ZERO = NO }| = ``. ENDIF.",
    "text = |{ 1234 NUMBER = USER }|.",
    "text = |{ CONV timestamp( '20240101120000' ) TIMESTAMP = ISO TIMEZONE = 'CET' }|.",
    "CALL TRANSACTION 'SE38' WITH AUTHORITY-CHECK.",
  ];
  const readSystemFields = "result = |{ sy-subrc } { sy-dbcnt }|.";
  const cases = {
    ...Object.fromEntries(unsupportedStatements.map((statement) => [statement, UNSUPPORTED])),
    "IF 1 = 2. CLEAR chars WITH 'x'. ENDIF. result = `not reached`.": "not reached",
    "DATA step TYPE i VALUE 2. LOOP AT texts INTO text FROM step. ENDLOOP. result = `a name`.": "a name",
    "keyed = VALUE #( ( 3 ) ( 1 ) ). READ TABLE keyed INTO number INDEX 1 USING KEY sorted. result = |{ number }|.":
      "1",
    "result = |{ `aB` CASE = UPPER }{ `aB` CASE = LOWER WIDTH = 3 PAD = 'X' }|.": "ABabX",
    [`SELECT COUNT(*) FROM zinvoice WHERE status = 'X' INTO @number. ${readSystemFields}`]: "4 0",
    [`SELECT COUNT( * ) FROM zinvoice INTO @number. ${readSystemFields}`]: "0 3",
    [`SELECT SINGLE COUNT(*) FROM zinvoice WHERE status = 'X' INTO @number. ${readSystemFields}`]: "4 0",
    [`SELECT COUNT(*) FROM zinvoice WHERE status = 'X'. ${readSystemFields}`]: "4 0",
  };
  const bodies = Object.keys(cases);
  const results = await runBodies(createSystem(), bodies);
  assert.deepEqual(Object.fromEntries(bodies.map((body, index) => [body, results[index]])), cases);
});

Deno.test("a procedure with an active enhancement plug-in is unsupported", async () => {
  const system = createSystem();
  const options = ["FO:AT_START\\SE:BEGIN", "FO:AT_END\\SE:END", "EX:USED"];
  for (const [index, option] of options.entries()) {
    const name = `ZPLUGIN${index}`;
    const source = `ENHANCEMENT 1 ${name}.\nresult = \`enhanced\`.\nENDENHANCEMENT.`;
    const attributes = { host: "ZCASES", "option.1": `\\PR:ZCASES\\${option}\\EI` };
    addObject(system, { type: "ENHO", name, source, attributes });
  }
  const forms = `FORM at_start.\nENDFORM.\nFORM at_end.\nENDFORM.
    FORM at_point.\nENHANCEMENT-POINT used SPOTS zspot.\nENDFORM.
    FORM unchanged.\nENHANCEMENT-POINT unused SPOTS zspot.\nresult = \`original\`.\nENDFORM.`;
  const bodies = ["at_start", "at_end", "at_point", "unchanged"].map((name) => `PERFORM ${name}.`);
  assert.deepEqual(await runBodies(system, bodies, forms), [UNSUPPORTED, UNSUPPORTED, UNSUPPORTED, "original"]);
});
