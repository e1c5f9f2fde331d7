import assert from "node:assert/strict";
import { findIndirectReferences, hasDynamicTarget, listMessageNumbers } from "../../src/abap/indirect-references.ts";
import { filterUsedMembers, getMemberKey, listAbapMembers, listDdlMembers } from "../../src/abap/members-used.ts";
import { listAddedStatements, listWordStatements } from "../../src/abap/word-statements.ts";

const CLASS_SOURCE = `CLASS zcl_owner DEFINITION PUBLIC.
  PUBLIC SECTION.
    TYPES: BEGIN OF ty_row, amount TYPE i, END OF ty_row.
    METHODS constructor IMPORTING !seed TYPE i.
    METHODS compute IMPORTING VALUE(rate) TYPE i.
    METHODS inherited REDEFINITION.
  PRIVATE SECTION.
    DATA secret TYPE i.
ENDCLASS.
CLASS zcl_owner IMPLEMENTATION.
  METHOD compute. DATA local TYPE i. ENDMETHOD.
ENDCLASS.`;

Deno.test("the members that a source declares for other objects", () => {
  const listKeys = (members) => [...new Set(members.map(getMemberKey))].join(", ");
  assert.equal(
    listKeys(listAbapMembers(CLASS_SOURCE)),
    "TY_ROW, TY_ROW-AMOUNT, CONSTRUCTOR, CONSTRUCTOR( SEED ), COMPUTE, COMPUTE( RATE )",
  );
  const cases = [
    ["define table t { @A.b : 'x;y' key id : abap.dec(15,2) not null; name : zname; }", "ID, NAME"],
    ["@A: { b: 1 } define view v as select from t { key t.id, concat(a, b) as Name, _Item }", "ID, NAME, _ITEM"],
  ];
  for (const [source, expected] of cases) assert.equal(listKeys(listDdlMembers(source)), expected);
});

Deno.test("the members that statements use", () => {
  const members = [{ name: "AMOUNT" }, { name: "RATE", routine: "COMPUTE" }, { name: "SEED", routine: "CONSTRUCTOR" }];
  const cases = [
    ["x = row-amount.", false, "AMOUNT"],
    ["x = VALUE zcl_owner=>ty_row( amount = 1 ).", false, "AMOUNT"],
    ["owner->compute( rate = 1 ).", false, "COMPUTE( RATE )"],
    ["owner = NEW #( seed = 1 ).", false, "CONSTRUCTOR( SEED )"],
    ["x = amount.", true, "AMOUNT"],
    ["x = amount. x = me->amount. x = 'row-amount'. other->call( rate = 1 ). rate = 2.", false, ""],
    ["other = NEW zcl_other( seed = 1 ). CREATE OBJECT other TYPE zcl_other EXPORTING seed = 1.", false, ""],
    ["x = zcl_other=>amount. x = zif_other~amount.", false, ""],
  ];
  for (const [source, isInherited, expected] of cases) {
    const used = filterUsedMembers(members, listWordStatements(source), { ownerName: "ZCL_OWNER", isInherited });
    assert.equal(used.map(getMemberKey).join(), expected, source);
  }
});

Deno.test("a change of layout, letter case or comments adds no statement", () => {
  const added = listAddedStatements("WRITE: a, b.", 'write a. " comment\nWRITE\n  b.\nWRITE c.');
  assert.deepEqual(added, [{ words: ["WRITE", "C"], line: 4 }]);
});

Deno.test("indirect references, and dynamic targets", () => {
  const cases = [
    ["SUBMIT zreport AND RETURN.", "program ZREPORT"],
    ["PERFORM run IN PROGRAM zreport.", "program ZREPORT"],
    ["PERFORM run(zreport).", "program ZREPORT"],
    ["INCLUDE zforms.", "program ZFORMS"],
    ["INCLUDE TYPE zrow.", ""],
    ["REPORT z MESSAGE-ID zmsg.", "messageClass ZMSG"],
    ["RAISE EXCEPTION TYPE zcx MESSAGE e001(zmsg).", "messageClass ZMSG"],
    ["CALL TRANSFORMATION zxslt SOURCE a = b RESULT XML c.", "transformation ZXSLT"],
    ["CALL TRANSACTION 'ZTRAN'.", "transaction ZTRAN"],
    ["CALL FUNCTION 'ENQUEUE_EZLOCK'.", "lockObject EZLOCK"],
    ["CALL FUNCTION name.", "dynamic"],
    ["CALL METHOD (class)=>run.", "dynamic"],
    ["CALL METHOD item->(name).", "dynamic"],
    ["CREATE OBJECT item TYPE (name).", "dynamic"],
    ["CREATE DATA rows TYPE STANDARD TABLE OF (name).", "dynamic"],
    ["SELECT * FROM (name) INTO TABLE @rows.", "dynamic"],
    ["CALL METHOD item->run( a ). CREATE OBJECT item TYPE zcl_a. SELECT * FROM t WHERE (text).", ""],
  ];
  for (const [source, expected] of cases) {
    const statements = listWordStatements(source);
    const references = findIndirectReferences(statements).map(({ usage, name }) => `${usage} ${name}`);
    assert.equal([...references, ...statements.filter(hasDynamicTarget).map(() => "dynamic")].join(), expected, source);
  }
});

Deno.test("the numbers of a message class", () => {
  const statements = listWordStatements(
    "MESSAGE e001(za). MESSAGE e002(zb). MESSAGE i003. MESSAGE ID 'ZA' TYPE 'E' NUMBER 4.",
  );
  assert.deepEqual(listMessageNumbers(statements, "ZA", false), ["001", "004"]);
  assert.deepEqual(listMessageNumbers(statements, "ZB", true), ["002", "003"]);
});
