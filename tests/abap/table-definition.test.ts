import assert from "node:assert/strict";
import { createTableDefinition } from "../../src/abap/table-definition.ts";
import { findLossyFieldChanges, parseTableFields } from "../../src/abap/table-fields.ts";
import { areRecordingsMissing, readRecording } from "../support/recordings.ts";
import { catchFailure } from "./support.ts";

const clientField = { name: "CLIENT", type: "CLNT", key: true };
const defineTable = (fields: object[], overrides = {}) =>
  createTableDefinition({ name: "ZINVOICE", description: "Invoices", fields: [clientField, ...fields], ...overrides });

Deno.test("a table is defined from data elements and built-in types", () => {
  const source = defineTable([
    { name: "ID", type: "NUMC", length: 10, key: true },
    { name: "total", type: "abap.curr(15, 2)", reference: "WAERS" },
    { name: "waers", type: "WAERS" },
    { name: "weight", type: "ZWEIGHT", reference: "u" },
    { name: "u", type: "unit" },
    { name: "note", type: "STRING", length: 0, decimals: 0 },
    { name: "due", type: "DATS", length: 8 },
  ], { description: "O'Neil's {发票}; // x", deliveryClass: "c" });
  assert.equal(
    source,
    `@EndUserText.label : 'O''Neil''s {发票}; // x'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #C
@AbapCatalog.dataMaintenance : #RESTRICTED
define table zinvoice {

  key client : abap.clnt not null;
  key id : abap.numc(10) not null;
  @Semantics.amount.currencyCode : 'zinvoice.waers'
  total : abap.curr(15,2);
  waers : waers;
  @Semantics.quantity.unitOfMeasure : 'zinvoice.u'
  weight : zweight;
  u : abap.unit(3);
  note : abap.string(0);
  due : abap.dats;

}`,
  );
  assert.deepEqual(parseTableFields(source).slice(1, 4), [
    { name: "ID", type: "abap.numc(10)", key: true },
    { name: "TOTAL", type: "abap.curr(15,2)", key: false },
    { name: "WAERS", type: "WAERS", key: false },
  ]);
});

Deno.test("an invalid table definition is rejected with the cause", () => {
  const buildField = (type: string, overrides = {}) => ({ name: "f", type, ...overrides });
  const cases: [object[], object, RegExp][] = [
    [[buildField("CHAR")], {}, /length from 1 to 1333/],
    [[buildField("char(10)", { length: 20 })], {}, /size 20/],
    [[buildField("dec(5,6)")], {}, /at most 5 decimals/],
    [[buildField("abap.text")], {}, /neither/],
    [[buildField("x; key y : z")], {}, /neither/],
    [[buildField("curr(15,2)")], {}, /reference to its currency/],
    [[buildField("quan(13,3)", { reference: "gone" })], {}, /not a field/],
    [[buildField("zamount", { reference: "g" }), { name: "g", type: "zcode" }], {}, /amount or a quantity/],
    [[buildField("i", { name: "a b" })], {}, /field name/],
    [[buildField("i", { name: "client" })], {}, /twice/],
    [[buildField("i"), { ...clientField, name: "late" }], {}, /must precede/],
    [[], { fields: [] }, /key field/],
    [[], { name: "Z".repeat(17) }, /at most 16/],
    [[], { description: "a\nb" }, /one line/],
    [[], { description: "a\\" }, /backslash/],
    [[], { deliveryClass: "X" }, /delivery class/],
  ];
  for (const [fields, overrides, expectedMessage] of cases) {
    assert.match(catchFailure(() => defineTable(fields, overrides)).message, expectedMessage);
  }
});

Deno.test("field changes are reported only if they could lose data", () => {
  const buildTableSource = (fields: string) => `define table z {\n key id : zid not null;\n ${fields}\n}`;
  const cases: [string, string, RegExp?][] = [
    ["a : abap.char(5);", "b : zb; /* c */ A:abap.char( 9 ); // d"],
    [
      "a : abap.dec(5,2); b : abap.int2; c : abap.string(300);",
      "a : abap.dec(7,3); b : abap.int8; c : abap.string(0);",
    ],
    ["include zs;", "g : include zs not null; include zt;"],
    ["a : za;", "// a : za;\n", /field A is dropped/],
    ["a : za;", "/* a : za; */", /field A is dropped/],
    ["a : za;", "@EndUserText.label : '; a : za;'\nb : za;", /field A is dropped/],
    ["include zs;", "include zs with suffix _x;", /include ZS is dropped/],
    ["a : abap.char(5);", "a : abap.char(4);", /narrowed from abap.char\(5\) to abap.char\(4\)/],
    ["a : abap.dec(5,2);", "a : abap.dec(5,3);", /narrowed/],
    ["a : abap.dec(5,2);", "a : abap.dec(9,1);", /narrowed/],
    ["a : abap.int4;", "a : abap.int2;", /narrowed/],
    ["a : abap.string(0);", "a : abap.string(300);", /narrowed/],
    ["a : abap.char(5);", "a : abap.numc(5);", /retyped/],
    ["a : za;", "a : zb;", /retyped from ZA to ZB/],
    ["key a : za;", "a : za;", /key changes from \(ID, A\) to \(ID\)/],
    ["a : za;", "a za;", /new definition cannot be parsed/],
    ["a : za not null b : zb;", "a : za;", /stored definition cannot be parsed/],
  ];
  for (const [before, after, expected] of cases) {
    assert.match(
      findLossyFieldChanges(buildTableSource(before), buildTableSource(after)).join("|"),
      expected ?? /^$/,
      after,
    );
  }
  assert.match(
    findLossyFieldChanges(
      buildTableSource(""),
      `@AbapCatalog.tableCategory : #GLOBAL_TEMPORARY ${buildTableSource("")}`,
    )[0],
    /category/,
  );
});

Deno.test("the fields of recorded definitions are parsed", { ignore: areRecordingsMissing }, () => {
  const t000 = readRecording("ddic-table-definition-t000-758.txt");
  const fields = parseTableFields(t000);
  assert.equal(fields.length, 17);
  assert.deepEqual(fields[0], { name: "MANDT", type: "MANDT", key: true });
  assert.deepEqual(fields[16], { name: "LOGSYS", type: "LOGSYS", key: false });
  assert.deepEqual(findLossyFieldChanges(t000, t000.replace(/.*ort01.*/, "")), ["field ORT01 is dropped"]);
  for (const release of ["750", "758"]) {
    const source = readRecording(`ddic-structure-definition-syst-${release}.txt`);
    const fields = parseTableFields(source);
    assert.equal(fields.length, source.split(";").length - 1);
    assert.deepEqual([fields[0].name, fields.at(-1)?.type], ["INDEX", "SYST_ZONLO"]);
  }
});
