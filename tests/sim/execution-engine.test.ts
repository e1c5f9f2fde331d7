// The engine alone. Stops and measurements also guard the hooks in the transpiler's non-public modules.
import assert from "node:assert/strict";
import { runProgram } from "../../src/sim/runtime/run.ts";
import { addObject } from "../../src/sim/seed/add-object.ts";
import { seedSystem } from "../../src/sim/seed/seed.ts";
import { System } from "../../src/sim/state/system.ts";
import { createConsoleClass } from "../support/abap-classes.ts";

const system = new System({});
seedSystem(system);
let classCount = 0;

function runBody(body, { includes, measure, entryPoint = { kind: "classRun" } } = {}) {
  const name = `ZCL_RUN_${++classCount}`;
  addObject(system, createConsoleClass(name, body, includes));
  const program = system.repository.get("CLAS", name);
  return runProgram(system, { program, entryPoint, user: "DEVELOPER", client: "001", measure });
}

async function readOutput(body, options) {
  const { output, failure } = await runBody(body, options);
  assert.equal(failure?.text, undefined);
  return output.split("\n").slice(0, -1);
}

Deno.test("function modules, messages, RTTI and class constructors", async () => {
  const implementations = `CLASS lcl DEFINITION. PUBLIC SECTION. CLASS-DATA count TYPE i.
    CLASS-METHODS: class_constructor, fail EXCEPTIONS failed. ENDCLASS.
    CLASS lcl IMPLEMENTATION. METHOD class_constructor. count = count + 5. ENDMETHOD.
    METHOD fail. MESSAGE e001(zinvoice_msg) WITH 'X' RAISING failed. ENDMETHOD. ENDCLASS.`;
  const body = `DATA date TYPE d.
    CALL FUNCTION 'Z_INVOICE_DUE_DATE' EXPORTING iv_posted_on = CONV d( '20240101' ) IMPORTING ev_due_date = date.
    out->write( date ).
    CALL FUNCTION 'Z_INVOICE_DUE_DATE' EXPORTING iv_days = -1 EXCEPTIONS invalid_term = 3.
    out->write( sy-subrc ).
    lcl=>fail( EXCEPTIONS failed = 7 ). out->write( |{ sy-subrc } { sy-msgv1 } { lcl=>count } { sy-uname }| ).
    MESSAGE e398(00) WITH 'a' 'b' INTO DATA(text). out->write( text ).
    out->write( cl_abap_typedescr=>describe_by_data( date )->type_kind ).
    TRY. DATA(zero) = 0. zero = 1 / zero. CATCH cx_root INTO DATA(error). out->write( error->get_text( ) ). ENDTRY.
    DATA(name) = 'ZERO'. ASSIGN (name) TO FIELD-SYMBOL(<value>). out->write( <value> ).
    zero = 7 / 2 * 2. out->write( zero ).`;
  // The last value is a documented difference: SAP gives 8.
  const expected = ["20240131", "3", "7 X 5 DEVELOPER", "a b", "D", "Division by zero", "0", "7"];
  assert.deepEqual(await readOutput(body, { includes: { implementations } }), expected);
});

Deno.test("SQL reads tables and views, and only committed changes last", async () => {
  const insert = (id) =>
    `INSERT zinvoice FROM @( VALUE #( invoice_id = ${id} customer = 'N''s' status = 'O' amount = '1.5' ) ).`;
  const getIds = () => system.repository.get("TABL", "ZINVOICE").rows.slice(3).map((row) => Number(row.INVOICE_ID));
  const { failure } = await runBody(
    `${insert(71)} COMMIT WORK. ${insert(72)} ROLLBACK WORK. ${insert(73)} ASSERT 1 = 2.`,
  );
  assert.deepEqual([failure.text, getIds(), system.dumps.at(-1).line], ["ASSERTION_FAILED", [71], 3]);
  const output = await readOutput(`${insert(71)} out->write( sy-subrc ). ${insert(74)}
    out->write( zcl_invoice=>open_amount( 'N''s' ) ).
    TYPES: BEGIN OF ty, a TYPE string, b TYPE string, END OF ty. DATA rows TYPE TABLE OF ty.
    SELECT customer, status FROM zinvoice WHERE customer = 'N''s' ORDER BY invoice_id DESCENDING INTO TABLE @rows UP TO 1 ROWS.
    out->write( rows ).
    SELECT SINGLE * FROM zinvoice WHERE customer = 'N''s' INTO @DATA(row). DELETE zinvoice FROM @row.`);
  assert.deepEqual([output, getIds()], [["4", "3.00", "A    B", "N's  O"], [74]]);
});

Deno.test("ABAP text never becomes JavaScript", async () => {
  const text = '"+process.exit(3)+"${process.exit(3)}\\';
  const output = await readOutput(`out->write( '${text}' ). out->write( \`${text}\` ). out->write( |\\\\\`$\\{1\\}| ).
    SELECT COUNT(*) FROM zinvoice WHERE customer = '${text}' INTO @DATA(count). out->write( count ).
    TRY. CALL METHOD me->('${text}'). CATCH cx_sy_dyn_call_illegal_method. out->write( 'no method' ). ENDTRY.
    DATA(name) = 'process'. ASSIGN (name) TO FIELD-SYMBOL(<value>). out->write( sy-subrc ).
    ASSIGN ('ABAP') TO <value>. out->write( sy-subrc ).
    WRITE '@KERNEL process.exit(3);'.
    DEFINE emit. WRITE '&1 &2'. END-OF-DEFINITION. emit @KERNEL throw/**/1.`);
  assert.deepEqual(output, [text, text, "\\`${1}", "0", "no method", "4", "4"]);
});

Deno.test("what the simulator lacks is unsupported, and CATCH does not hide it", async () => {
  const statements = [
    "cl_gui_frontend_services=>execute( ).",
    "CALL METHOD ('CL_SALV_TABLE')=>factory.",
    "CALL METHOD ('CL_ABAP_TSTMP')=>td_add.",
    "CALL FUNCTION 'BAPI_USER_GET_DETAIL' EXCEPTIONS OTHERS = 1.",
    "SELECT COUNT(*) FROM mara INTO @DATA(count).",
    "DATA order TYPE aufnr. IF order IS INITIAL. ENDIF.",
    "CALL SCREEN 100.",
    "process->exit( ).",
    "no such statement.",
  ];
  for (const statement of statements) {
    const { failure } = await runBody(`TRY. ${statement} CATCH cx_root. ENDTRY.`);
    assert.equal(failure?.kind, "unsupported", statement);
  }
});

Deno.test("the time and memory limits end a run with a dump, and the next run works", async () => {
  const limits = { ...system.engine.limits };
  Object.assign(system.engine.limits, { timeMs: 100 });
  assert.equal((await runBody("DO. ENDDO.")).failure.error, "TIME_OUT");
  Object.assign(system.engine.limits, { timeMs: 20_000, memoryBytes: 350 * 2 ** 20 });
  const hog = "DATA rows TYPE string_table. DO. APPEND to_upper( repeat( val = `a` occ = 9000000 ) ) TO rows. ENDDO.";
  assert.equal((await runBody(hog)).failure.error, "TSV_TNEW_PAGE_ALLOC_FAILED");
  Object.assign(system.engine.limits, limits);
  assert.deepEqual(system.dumps.slice(-2).map(({ error }) => error), ["TIME_OUT", "TSV_TNEW_PAGE_ALLOC_FAILED"]);
  assert.deepEqual(await readOutput("out->write( 6 * 7 )."), ["42"]);
});

Deno.test("fixtures of a test class hierarchy run in order", async () => {
  const declareClass = (name, header, members, implementation) =>
    `CLASS ${name} DEFINITION FOR TESTING ${header}. ${members} PRIVATE SECTION. METHODS: setup, teardown.
    CLASS-METHODS class_setup. ENDCLASS. CLASS ${name} IMPLEMENTATION. ${implementation}
    ${
      ["class_setup", "setup", "teardown"].map((each) => `METHOD ${each}. log = log && ' ${name}.${each}'. ENDMETHOD.`)
        .join(" ")
    }
    ENDCLASS.`;
  const testclasses = declareClass(
    "base",
    "ABSTRACT",
    "PROTECTED SECTION. CLASS-DATA log TYPE string. METHODS report FOR TESTING.",
    "METHOD report. cl_abap_unit_assert=>fail( log ). ENDMETHOD.",
  ) + `\n${declareClass("sub", "INHERITING FROM base", "", "")}`;
  const entryPoint = { kind: "unitTests", classes: [{ className: "SUB", methods: ["REPORT", "REPORT"] }] };
  const { testClasses } = await runBody("", { includes: { testclasses }, entryPoint });
  assert.equal(
    testClasses[0].methods[1].failures[0].text,
    " base.class_setup sub.class_setup base.setup sub.setup sub.teardown base.teardown base.setup sub.setup",
  );
});

Deno.test("stops, variables and measurements", async () => {
  const actions = ["into", "return", "over", "continue"];
  const [positions, values] = [[], []];
  system.engine.getDebugHook = ({ program }) => ({
    getBreakpoints: () => [{ source: { object: program, part: "main" }, line: 4 }],
    async onStop({ stack, readVariables, readChildren }) {
      positions.push(stack.map(({ eventName, line }) => stack.length > 1 ? eventName : line).join());
      if (positions.length === 2) values.push(...await readChildren("@PARAMETERS"));
      if (positions.length === 3) values.push(...await readVariables(["INVOICE->MT_ITEMS[1]-UNIT_PRICE", "NONE"]));
      return actions.shift();
    },
  });
  const { measurement } = await runBody(
    `DATA(invoice) = NEW zcl_invoice( iv_id = '1' iv_customer = 'A' ).
    invoice->add_item( iv_description = 'B' iv_quantity = 2 iv_unit_price = '-1.5' ).
    DO 3 TIMES. zcl_invoice=>open_amount( 'A' ).
    ENDDO.`,
    { measure: true },
  );
  system.engine.getDebugHook = () => undefined;
  assert.deepEqual(positions, ["4", "ADD_ITEM,IF_OO_ADT_CLASSRUN~MAIN", "5", "5"]);
  assert.deepEqual(values.map(({ typeKind, value }) => typeKind + value), ["CB", "I2", "P-1.50", "P-1.50"]);
  assert.equal(measurement.calls.find(({ callee }) => callee.eventName === "OPEN_AMOUNT").hitCount, 3);
  assert.deepEqual(measurement.tableAccesses.map(({ table, hitCount }) => [table, hitCount]), [["ZI_OPEN_INVOICE", 3]]);
});
