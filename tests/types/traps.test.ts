import assert from "node:assert/strict";
import { getSourceText } from "../dictionary/support.ts";
import { startFixture } from "../support/fixture.ts";
import { buildClassSource, buildEdit } from "../support/objects.ts";

const toJson = JSON.stringify;
const buildCreation = (objectType, name, definition) => ({
  objectType,
  name,
  description: "Sample",
  package: "$TMP",
  source: typeof definition === "object" ? toJson(definition) : definition,
});
const buildIndex = (name, fields, uniqueIndex = false) =>
  buildCreation("INDX", name, { uniqueIndex, indexFields: fields.map((fieldName) => ({ fieldName })) });
const buildTable = (name, extraField = "") =>
  `@EndUserText.label : 'Items'
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #A
define table ${name} {
  key client : abap.clnt not null;
  key id : abap.char(4) not null;
  code : abap.char(4);${extraField}
}`;

Deno.test("definitions of lock objects, authorization objects and server-driven types", async (t) => {
  await using fixture = await startFixture();
  const { sap, expectSuccess, expectFailure } = fixture;
  const readDefinition = async (objectUri) =>
    JSON.parse(getSourceText(await expectSuccess("adt_read_source", { objectUri })));

  await t.step("an invalid name or definition is refused before any write", async () => {
    const manyFields = Array.from({ length: 11 }, (_, index) => `F${index}`);
    const lock = { table: "zinvoice" };
    for (
      const [type, name, definition, expectedMessage, expectedKey] of [
        ["ENQU", "ZLOCK", lock, /must start with E/],
        ["ENQU", "EZLOCK", undefined, /needs table/, "secondaryTables"],
        ["ENQU", "EZLOCK", { ...lock, lockMode: "O" }, /one of E, S, X/],
        ["ENQU", "EZLOCK", { ...lock, parameters: ["invoice_id"] }, /parameters\[0\] needs name/],
        ["TYPE", "Z_AB", "TYPE-POOL z_ab.", /underscore/],
        ["TYPE", "ZABCDE", "TYPE-POOL zabcde.", /maximum is 5/],
        ["SUSO", "ZAUTH", undefined, /needs objectClass and fields/, "activities"],
        ["SUSO", "ZAUTH", { objectClass: "TEST", fields: manyFields }, /11 rows, and the maximum is 10/],
        ["SKTD", "ZDOC", { text: "Text" }, /needs objectType/, "objectName"],
        ["SKTD", "ZDOC", { objectType: "CLAS" }, /no CLAS ZDOC to document/],
        ["INDX", "ZINVOICE~0001", {}, /1 to 3 characters/],
        ["INDX", "ZINVOICE~001", undefined, /needs indexFields/, "uniqueIndex"],
        ["INDX", "ZINVOICE~001", { indexFields: ["customer"] }, /indexFields\[0\] must be an object/, "fieldName"],
        ["INDX", "ZINVOICE~001", { indexFields: [{}] }, /needs indexFields/],
        ["NROB", "ZNR", { interval: { length: 4 } }, /no key "interval.length"/, "numberLengthDomain"],
        ["NROB", "ZNR", { configuration: { buffering: "yes" } }, /one of mainBuffer, parallel, none/],
        ["APLO", "ZLOG", "[1", /not JSON/, "subobjects"],
        ["APLO", "ZLOG", { header: 1 }, /header must be an object/],
        ["SAJT", "ZTEMPLATE", {}, /needs generalInformation.catalogName/],
      ]
    ) {
      const { message, keys } = await expectFailure(
        "input",
        "adt_create_object",
        buildCreation(type, name, definition),
      );
      assert.match(message, expectedMessage);
      assert(!expectedKey || toJson(keys).includes(expectedKey), toJson(keys));
    }
    await expectFailure("refused", "adt_create_object", buildCreation("ENQU", "EMARA", lock));
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("a lock object keeps its derived parameters", async () => {
    const { objectUri } = await expectSuccess(
      "adt_create_object",
      buildCreation("ENQU", "EZLOCK", { table: "zinvoice" }),
    );
    const { parameters } = await readDefinition(objectUri);
    assert.deepEqual(parameters.at(-1), { name: "INVOICE_ID", table: "ZINVOICE", field: "INVOICE_ID" });
    await expectSuccess("adt_write_source", { objectUri, source: toJson({ lockMode: "S" }) });
    assert.deepEqual((await readDefinition(objectUri)).parameters, parameters);
    assert.match(sap.getSource("EZLOCK"), /ENQUEUE_EZLOCK/);
    const { message } = await expectFailure("input", "adt_write_source", { objectUri, source: '{"parameters": []}' });
    assert.match(message, /minimum is 1/);
    const source = toJson({ parameters: [{ name: "AMOUNT", table: "ZINVOICE", field: "AMOUNT" }] });
    assert.match(toJson(await expectFailure("activation", "adt_write_source", { objectUri, source })), /not a key/);
  });

  await t.step("a write keeps the keys that it omits, including unknown ones", async () => {
    const interval = { numberLengthDomain: "NUM10", rolling: true, futureKey: 1 };
    sap.add({ type: "NROB", name: "ZNR", source: toJson({ interval, futureList: [1] }) });
    await readDefinition("NROB ZNR");
    const source = toJson({ description: "New", interval: { percentWarning: 5, rolling: null } });
    await expectSuccess("adt_write_source", { objectUri: "NROB ZNR", source });
    const stored = JSON.parse(sap.getSource("ZNR", { version: "active" }));
    assert.deepEqual(stored.interval, { numberLengthDomain: "NUM10", futureKey: 1, percentWarning: 5 });
    assert.deepEqual([stored.futureList, stored.header.description], [[1], "New"]);
    await expectSuccess("adt_undo", {});
    assert.deepEqual(JSON.parse(sap.getSource("ZNR", { version: "active" })).interval, interval);
    const question = await fixture.expectQuestion("confirmation", "adt_delete_object", { objectUri: "NROB ZNR" });
    assert.match(question.message, /intervals and number levels/);
  });

  await t.step("a value that SAP discards fails the creation, and nothing remains", async () => {
    const creation = buildCreation("APLO", "ZLOG", { subobjects: [{ name: "RUN" }] });
    sap.failNext("PUT", { status: 200 });
    assert.equal((await expectFailure("sap", "adt_create_object", creation)).rolledBack, true);
    assert(!sap.exists("ZLOG"));
    await expectSuccess("adt_create_object", creation);
    await expectSuccess("adt_write_source", {
      objectUri: "APLO ZLOG",
      source: '{"subobjects": [{"name": "RUN", "description": ""}]}',
    });
  });

  await t.step("a DELETE that leaves the object is a failure", async () => {
    for (const [value, expected] of [["ignored", /had no effect/], ["publishing", /Publishing in process/]]) {
      sap.system.switches.serverDrivenDeletion = value;
      assert.match((await expectFailure("sap", "adt_delete_object", { objectUri: "APLO ZLOG" })).message, expected);
    }
    sap.system.switches.serverDrivenDeletion = "executed";
  });

  await t.step("a document changes the text of one element, and keeps the others", async () => {
    sap.add({ type: "BDEF", name: "ZORDER", source: "managed; define behavior for ZORDER { create; delete; }" });
    const creation = buildCreation("SKTD", "ZORDER_DOC", { objectType: "BDEF", objectName: "zorder", text: "Orders" });
    const { objectUri } = await expectSuccess("adt_create_object", creation);
    const [id, otherId] = Object.keys((await readDefinition(objectUri)).elements);
    await expectSuccess("adt_write_source", { objectUri, source: toJson({ elements: { [id]: "Creates" } }) });
    const { text, elements } = await readDefinition(objectUri);
    assert.deepEqual([text, elements], ["Orders", { [id]: "Creates", [otherId]: "" }]);
    for (const definition of [{ elements: { unknown: "Text" } }, { objectName: "ZOTHER" }]) {
      await expectFailure("input", "adt_write_source", { objectUri, source: toJson(definition) });
    }
  });

  await t.step(
    "a change set creates each object after those that must be active, and one undo removes all",
    async () => {
      const changes = [
        buildCreation("SAJT", "ZTEMPLATE", { generalInformation: { catalogName: "ZENTRY" } }),
        buildCreation("SAJC", "ZENTRY", { generalInformation: { className: "ZCL_JOB" } }),
        buildCreation("ENQU", "EZITEMS", { table: "zitems" }),
        buildIndex("ZITEMS~001", ["client", "code"], true),
        buildCreation("CLAS", "ZCL_JOB", buildClassSource("ZCL_JOB")),
        buildCreation("TABL", "ZITEMS", buildTable("zitems")),
      ];
      const listExisting = () => changes.map(({ name }) => name).filter((name) => sap.exists(name));
      const invalid = buildIndex("ZITEMS~002", ["missing"]);
      const failure = await expectFailure("activation", "adt_apply_changes", { changes: [...changes, invalid] });
      assert.deepEqual([failure.rolledBack, listExisting()], [true, []]);
      await expectSuccess("adt_apply_changes", { changes });
      assert.equal(listExisting().length, changes.length);
      assert.equal((await readDefinition("ENQU EZITEMS")).parameters.length, 2);
      await expectFailure("refused", "adt_delete_object", { objectUri: "SAJC ZENTRY" });
      const undo = await fixture.callAndConfirm("adt_undo");
      assert.deepEqual(listExisting(), [], undo.text);
    },
  );
});

Deno.test("table indexes", async (t) => {
  await using fixture = await startFixture();
  const { sap, expectSuccess, expectFailure, expectQuestion } = fixture;
  sap.add({ type: "TABL", name: "ZITEMS", source: buildTable("zitems") });
  const setCodes = (...codes) => sap.setRows("ZITEMS", codes.map((code, id) => ({ client: "001", id: `${id}`, code })));
  const unique = buildIndex("ZITEMS~U01", ["client", "code"], true);

  await t.step("a failed save leaves no index without fields", async () => {
    sap.failNext("PUT", 500);
    const { json } = await fixture.call("adt_create_object", buildIndex("ZITEMS~001", ["code"]));
    assert.deepEqual([json.rolledBack, sap.exists("ZITEMS~001")], [true, false]);
  });

  await t.step("a unique index over duplicates is refused before any write", async () => {
    setCodes("A", "A");
    sap.clearRequests();
    assert.match((await expectFailure("refused", "adt_create_object", unique)).message, /has duplicate rows/);
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("duplicates that cannot be counted fail the creation, although SAP only warns", async () => {
    sap.failNext(/datapreview/, 500, { times: Infinity });
    const args = await fixture.askForConfirmation("adt_create_object", unique);
    assert.match((await expectFailure("sap", "adt_create_object", args)).message, /may not exist in the database/);
    assert(!sap.exists(unique.name));
    sap.clearFaults();
  });

  await t.step("only a unique index on a table with rows needs a confirmation", async () => {
    setCodes("A", "B");
    await expectSuccess("adt_create_object", buildIndex("ZITEMS~001", ["code"]));
    assert.match(
      (await expectQuestion("confirmation", "adt_create_object", unique)).message,
      /ZITEMS has or may have rows.*CLIENT, CODE must be unique/,
    );
    await expectSuccess("adt_create_object", { ...unique, confirm: true });
    const { text } = await fixture.call("adt_read_source", { objectUri: "TABLE ZITEMS indexes" });
    assert.deepEqual(text.match(/INDX [\w~]+/g), ["INDX ZITEMS~001", "INDX ZITEMS~U01"]);
  });

  await t.step("a description that 7.58 ignores is reported", async () => {
    const edits = [{ oldString: "Sample", newString: "Changed" }, { oldString: "CODE", newString: "ID" }];
    const { message } = await expectFailure("sap", "adt_edit_source", { objectUri: "INDX ZITEMS~001", edits });
    assert.match(message, /without header.description "Changed"/);
  });

  await t.step("the table's draft is not activated with an index", async () => {
    sap.saveAs("COLLEAGUE", "ZITEMS", buildTable("zitems", "\n  note : abap.char(4);"), { activate: false });
    await expectFailure("conflict", "adt_edit_source", buildEdit("INDX ZITEMS~001", '"ID"', '"CODE"'));
    await expectFailure("conflict", "adt_activate_object", { objectUri: "INDX ZITEMS~001" });
    assert(sap.listInactive().includes("ZITEMS"));
  });

  await t.step("an index on an SAP table needs a permitted ID and a confirmation that names the table", async () => {
    sap.add({ type: "TABL", name: "SITEMS", source: buildTable("sitems"), author: "SAP" });
    await expectFailure("refused", "adt_create_object", buildIndex("SITEMS~001", ["code"]));
    const creation = buildIndex("SITEMS~Z01", ["code"]);
    assert.match((await expectQuestion("confirmation", "adt_create_object", creation)).message, /table SITEMS\b/);
    await expectSuccess("adt_create_object", { ...creation, confirm: true });
    await expectSuccess("adt_undo", {});
    assert(!sap.exists(creation.name));
  });
});

Deno.test("an object of a later phase that a rollback leaves behind is not reported as activated", async () => {
  await using fixture = await startFixture();
  const changes = [
    { objectType: "PROG", name: "ZFIRST_PHASE", source: "REPORT zfirst_phase." },
    { objectType: "ENQU", name: "EZSECOND_PHASE", source: JSON.stringify({ table: "ZMISSING" }) },
  ].map((change) => ({ ...change, description: "Sample", package: "$TMP" }));
  fixture.sap.failNext(/DELETE \S*ezsecond_phase/, 500, { times: 9 });
  const { json, text } = await fixture.call("adt_apply_changes", { changes });
  assert.deepEqual([json.rolledBack, json.activated], [false, false], text);
  assert.deepEqual([fixture.sap.exists("ZFIRST_PHASE"), fixture.sap.listInactive()], [false, ["EZSECOND_PHASE"]]);
});
