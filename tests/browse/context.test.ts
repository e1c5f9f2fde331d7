import assert from "node:assert/strict";
import { createDomainSpec, createStructureSpec } from "../../src/sim/seed/dictionary.ts";
import { startFixture } from "../support/fixture.ts";

const buildClassSource = (name, declarations, implementation = "") =>
  `CLASS ${name} DEFINITION PUBLIC.\n  PUBLIC SECTION.\n${declarations}\n  PRIVATE SECTION.\n    DATA secret TYPE i.\n` +
  `ENDCLASS.\nCLASS ${name} IMPLEMENTATION.\n${implementation}\nENDCLASS.`;
const buildDeclarations = (types) => types.map((type, n) => `    DATA a${n} TYPE ${type}.`).join("\n");

const DEPENDENCY_TYPES = [
  ...["zcl_one", "zcl_two", "zcx_invoice", "zif_invoice", "if_oo_adt_classrun"].map((name) => `REF TO ${name}`),
  ...["zinvoice", "zaddress", "zinvoice_items", "zinvoice_id", "zinvoice_amount", "waers", "zdo_customer_name"],
];
/** The calls of `a0` and `a1`, which refer to ZCL_ONE and ZCL_TWO. */
const buildHubSource = (types, calls = "a0->first( ). a1->second( ).") =>
  buildClassSource("zcl_hub", `${buildDeclarations(types)}\n    METHODS run.`, `METHOD run. ${calls} ENDMETHOD.`);
const READ_ARGS = { objectUri: "CLAS ZCL_HUB", attachContext: true };

async function startFixtureWithDependencies(options = {}) {
  const fixture = await startFixture(options);
  fixture.sap.add({ type: "CLAS", name: "ZCL_ONE", source: buildClassSource("zcl_one", "    METHODS first.") });
  fixture.sap.add({ type: "CLAS", name: "ZCL_TWO", source: buildClassSource("zcl_two", "    METHODS second.") });
  fixture.sap.add(createStructureSpec("ZADDRESS", "Address", "city : abap.char(30);"));
  fixture.sap.add({
    type: "CLAS",
    name: "ZCL_HUB",
    source: buildHubSource(DEPENDENCY_TYPES),
  });
  const read = async (args = {}) => {
    const { body, ...header } = await fixture.expectSuccess("adt_read_source", { ...READ_ARGS, ...args });
    const [prologue, source] = body.split("--- source ---\n");
    return { prologue, source, ...header };
  };
  return { ...fixture, read };
}

function assertAllDependencies(prologue) {
  for (
    const expected of [
      /^METHODS first\.$/m,
      /^METHODS second\.$/m,
      /^CLASS zcx_invoice DEFINITION/m,
      /^INTERFACE zif_invoice/m,
      /^INTERFACE if_oo_adt_classrun/m,
      /^ZINVOICE fields: key CLIENT MANDT.*, key INVOICE_ID ZINVOICE_ID.*, CURRENCY WAERS/m,
      /^ZADDRESS fields: CITY (abap\.)?char\(30\)$/im,
      /^ZINVOICE_ITEMS (STANDARD )?TABLE OF ZINVOICE_ITEM$/m,
      /^ZINVOICE_ID NUMC\(10\)$/m,
      /^ZINVOICE_AMOUNT DEC\(15,2\)$/m,
      /^WAERS CUKY\(5\)$/m,
      /^ZDO_CUSTOMER_NAME CHAR\(40\)$/m,
    ]
  ) assert.match(prologue, expected);
  assert.doesNotMatch(prologue, /secret|Left out|more than/);
}

Deno.test("twelve dependencies take three round trips, and two on a repeated read", async () => {
  await using fixture = await startFixtureWithDependencies({ sim: { latencyMs: 200 } });
  // Warms up the simulator's SQL engine, whose slow first query would distort the round-trip count.
  await fixture.runCommand(["call", "adt_read_source", JSON.stringify(READ_ARGS)]);
  for (const trips of [3, 2]) {
    fixture.sap.clearRequests();
    assertAllDependencies((await fixture.read()).prologue);
    assert.equal(fixture.sap.countTrips(), trips);
    assert(fixture.sap.maxInFlight <= 8);
    const [first, second] = fixture.sap.requests;
    if (trips === 3) assert(first.endedAt <= second.startedAt);
  }
});

for (const sql of [true, false]) {
  Deno.test(`context is never stale, ${sql ? "with" : "without"} SQL`, async () => {
    await using fixture = await startFixtureWithDependencies({ sim: { sql } });
    const { sap } = fixture;
    assertAllDependencies((await fixture.read()).prologue);
    sap.saveAs("COLLEAGUE", "ZCL_ONE", buildClassSource("zcl_one", "    METHODS renamed."));
    sap.saveAs("COLLEAGUE", "ZDO_CUSTOMER_NAME", createDomainSpec("ZDO_CUSTOMER_NAME", "Name", "CHAR 80").source);
    sap.saveAs(
      "COLLEAGUE",
      "ZCL_HUB",
      buildHubSource(
        [...DEPENDENCY_TYPES.slice(0, 2), ...DEPENDENCY_TYPES.slice(3), "mandt"],
        "a0->first( ). a0->renamed( ).",
      ),
    );
    sap.remove("ZCL_TWO");
    const { prologue } = await fixture.read();
    for (const expected of [/renamed/, /NAME CHAR\(80\)/, /^MANDT CLNT\(3\)$/m, /Left out: ZCL_TWO \(not found\)/]) {
      assert.match(prologue, expected);
    }
    assert.doesNotMatch(prologue, /METHODS (first|second)|CLASS zcx_invoice/);
  });
}

Deno.test("attachContext", async (t) => {
  await using fixture = await startFixtureWithDependencies();
  const { sap, read } = fixture;

  await t.step("covers only the returned lines", async () => {
    const { prologue, source } = await read({ startLine: 3, endLine: 3 });
    assert.deepEqual(prologue.split("\n").slice(1, -1), ["CLASS zcl_one DEFINITION PUBLIC."]);
    assert.equal(source, "3\t    DATA a0 TYPE REF TO zcl_one.");
  });

  await t.step("gives the own members that a method uses, and no others", async () => {
    const { prologue } = await read({ objectUri: "ZCL_INVOICE", method: "calculate_tax" });
    assert.deepEqual(prologue.split("\n").slice(2, -1), [
      "METHODS get_net_amount RETURNING VALUE(rv_amount) TYPE zinvoice_amount.",
      "CONSTANTS c_tax_percent TYPE i VALUE 19.",
      "ZINVOICE_AMOUNT DEC(15,2)",
    ]);
  });

  await t.step("follows superclasses, aliases and call chains, and ignores names that only look alike", async () => {
    const base = "CLASS zcl_base DEFINITION PUBLIC.\nPROTECTED SECTION.\n" +
      "METHODS: run IMPORTING shadowed TYPE i, get_one IMPORTING size TYPE i RETURNING VALUE(one) TYPE REF TO zcl_one.\n" +
      "DATA: size TYPE i, shadowed TYPE i, unused TYPE i.\nENDCLASS.\nCLASS zcl_base IMPLEMENTATION.\nENDCLASS.";
    const child =
      "CLASS zcl_child DEFINITION PUBLIC INHERITING FROM zcl_base.\nPUBLIC SECTION.\nINTERFACES zif_invoice.\n" +
      "ALIASES paid FOR zif_invoice~c_paid.\nMETHODS clear.\nPROTECTED SECTION.\nMETHODS run REDEFINITION.\nENDCLASS.\n" +
      'CLASS zcl_child IMPLEMENTATION.\nMETHOD run.\nDATA(one) = get_one( size = shadowed ). " unused\n' +
      "one->first( ).\nCLEAR one.\nWRITE: paid, 'unused', lcl_near=>limit.\nENDMETHOD.\nENDCLASS.";
    const definitions = "CLASS lcl_near DEFINITION. PUBLIC SECTION. CLASS-DATA: limit TYPE i, unused TYPE i. ENDCLASS.";
    sap.add({ type: "CLAS", name: "ZCL_BASE", source: base });
    sap.add({ type: "CLAS", name: "ZCL_CHILD", source: child, includes: { definitions } });
    const { prologue } = await read({ objectUri: "ZCL_CHILD", method: "run" });
    assert.deepEqual(prologue.split("\n").slice(1, -1).map((line) => line.split(/[ .]/, 2).join(" ")), [
      ...["CLASS zcl_child", "ALIASES paid", "CLASS zcl_base", "METHODS run", "METHODS get_one"],
      ...["CLASS zcl_one", "METHODS first", "INTERFACE zif_invoice", "CONSTANTS c_paid"],
      ...["CLASS lcl_near", "CLASS-DATA limit"],
    ]);
  });

  await t.step("finds a type that is inherited or declared in the local definitions", async () => {
    const base = buildClassSource("zcl_typed", "    TYPES ty_inherited TYPE i.");
    const source = buildClassSource(
      "zcl_user",
      "    METHODS run.",
      "METHOD run.\nDATA: a TYPE ty_inherited, b TYPE ty_local.\nENDMETHOD.",
    )
      .replace("PUBLIC.", "PUBLIC INHERITING FROM zcl_typed.");
    sap.add({ type: "CLAS", name: "ZCL_TYPED", source: base });
    sap.add({ type: "CLAS", name: "ZCL_USER", source, includes: { definitions: "TYPES ty_local TYPE i." } });
    const { prologue } = await read({ objectUri: "ZCL_USER", method: "run" });
    assert.deepEqual(prologue.split("\n").slice(2, -1), ["TYPES ty_inherited TYPE i.", "TYPES ty_local TYPE i."]);
  });

  await t.step("covers a test method, and a FORM that uses the globals of its program", async () => {
    const test = await read({ objectUri: "ZCL_INVOICE", method: "adds_the_tax" });
    assert.match(test.prologue, /^DATA mo_invoice [^]*^METHODS add_item [^]*^METHODS get_total /m);
    assert.doesNotMatch(test.prologue, /calculate_tax/);
    const form = await read({ objectUri: "ZINVOICE_REPORT", method: "show_open_amount" });
    assert.match(form.prologue, /^PARAMETERS p_cust [^]*^CLASS-METHODS open_amount /m);
  });

  await t.step("reports a dependency that cannot be read, and returns the others", async () => {
    sap.failNext(/zcl_two/, 500);
    const { prologue } = await read();
    assert.match(prologue, /METHODS first[^]*Left out: ZCL_TWO \(.*HTTP 500/);
  });

  await t.step("lists the dependencies beyond the limit of twelve", async () => {
    sap.add({
      type: "PROG",
      name: "ZMANY",
      source: `REPORT zmany.\n${buildDeclarations([...DEPENDENCY_TYPES, "mandt", "t000"])}`,
    });
    assert.match((await read({ objectUri: "ZMANY" })).prologue, /^2 more than the 12 shown: MANDT, T000$/m);
  });

  await t.step("covers function modules and CDS entities, but no local class", async () => {
    const source = "REPORT zcalls.\nCALL FUNCTION 'Z_INVOICE_DUE_DATE'.\nlcl_near=>run( ).\n" +
      "SELECT * FROM zi_open_invoice INTO TABLE @DATA(rows).";
    sap.add({ type: "PROG", name: "ZCALLS", source });
    const { prologue } = await read({ objectUri: "ZCALLS" });
    assert.match(prologue, /^FUNCTION z_invoice_due_date IMPORTING .*\.\ndefine view ZI_OPEN_INVOICE .*due_date/im);
    assert.doesNotMatch(prologue, /Left out/);
  });

  await t.step("marks a dependency that was never activated", async () => {
    const source = buildClassSource("zcl_draft", "    METHODS planned.", "METHOD planned. ENDMETHOD.");
    const draft = { objectType: "CLAS", name: "ZCL_DRAFT", description: "Draft", package: "$TMP", source };
    await fixture.expectSuccess("adt_create_object", { ...draft, activate: false });
    sap.add({ type: "PROG", name: "ZEARLY", source: "REPORT zearly.\nDATA a TYPE REF TO zcl_draft.\na->planned( )." });
    assert.match((await read({ objectUri: "ZEARLY" })).prologue, /METHODS planned\. \(never activated\)/);
    sap.switches.activeOfNewObject = "missing";
    assert.match((await read({ objectUri: "ZEARLY" })).prologue, /^ZCL_DRAFT has no active version$/m);
  });

  await t.step("covers dictionary and CDS definitions", async () => {
    assert.match((await read({ objectUri: "ZINVOICE_ITEM" })).prologue, /^ZINVOICE_AMOUNT DEC\(15,2\)$/m);
    assert.match((await read({ objectUri: "DDLS ZI_OPEN_INVOICE" })).prologue, /^ZINVOICE fields: /m);
    assert.match((await read({ objectUri: "DTEL ZINVOICE_ID" })).prologue, /^ZDO_INVOICE_ID NUMC\(10\)$/m);
    assert.match((await read({ objectUri: "ZINVOICE_ITEMS" })).prologue, /^ZINVOICE_ITEM fields: /m);
  });

  await t.step("counts against the output limit, and omitted source lines do not count as read", async () => {
    const methods = Array.from(
      { length: 400 },
      (_, n) => `    METHODS method_${n} IMPORTING first_value TYPE i OPTIONAL.`,
    ).join("\n");
    sap.add({ type: "CLAS", name: "ZCL_WIDE", source: buildClassSource("zcl_wide", methods) });
    const calls = Array.from({ length: 180 }, (_, n) => `a->method_${n}( ).\n`).join("");
    const source = `REPORT ztight.\nDATA a TYPE REF TO zcl_wide.\n${calls}DATA b TYPE waers.`;
    sap.add({ type: "PROG", name: "ZTIGHT", source });
    const limitedServer = await fixture.startAnotherServer({ ABAP_MCP_MAX_OUTPUT_CHARS: "5000" });
    const { text, json } = await limitedServer.call("adt_read_source", { objectUri: "ZTIGHT", attachContext: true });
    assert(text.length <= 5000 && json.next.startLine < 183);
    assert.match(text, /METHODS method_0 [^]*\(cut/);
    assert.doesNotMatch(text, /WAERS/);
    await limitedServer.expectFailure("conflict", "adt_write_source", {
      objectUri: "ZTIGHT",
      source: "REPORT ztight.",
    });
    assert.equal((await limitedServer.expectSuccess("adt_read_source", { objectUri: "ZTIGHT" })).next, undefined);
  });
});

for (const release of ["750", "btp"]) {
  Deno.test(`context on ${release}`, async () => {
    await using fixture = await startFixtureWithDependencies({ sim: { release } });
    assertAllDependencies((await fixture.read()).prologue);
  });
}

Deno.test("context on 740 includes classes, and reports dictionary types as unsupported", async () => {
  await using fixture = await startFixtureWithDependencies({ sim: { release: "740" } });
  assert.match((await fixture.read()).prologue, /METHODS first[^]*Left out: .*WAERS \(This SAP release offers no/);
});
