import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";

const readText = async (fixture, objectUri) =>
  (await fixture.expectSuccess("adt_read_source", { objectUri })).body.replace(/^ *\d+\W/gm, "");
const readDefinition = async (fixture, objectUri) => JSON.parse(await readText(fixture, objectUri));
const MISSING_TRANSACTION_URI = "/sap/bc/adt/vit/wb/object_type/trant/object_name/ZNONE";

function addDialogProgram(sap) {
  sap.add({
    type: "PROG",
    name: "ZDIALOG",
    attributes: { "screen.0100": "Start" },
    rows: [
      { TABLE: "D021T", DYNR: "0100", FLDN: "CUSTOMER" },
      { TABLE: "RSMPTEXTS", OBJ_TYPE: "C", OBJ_CODE: "MAIN", TEXT: "Haupt", SPRSL: "D" },
      { TABLE: "RSMPTEXTS", OBJ_TYPE: "C", OBJ_CODE: "MAIN", TEXT: "Main" },
      { TABLE: "RSMPTEXTS", OBJ_TYPE: "F", OBJ_CODE: "SAVE", TEXT: "Sichern", SPRSL: "D" },
      { TABLE: "VARID", VARIANT: "DAILY", PROTECTED: "X" },
      { TABLE: "VARIT", VARIANT: "DAILY", VTEXT: "Daily run" },
    ],
  });
}

Deno.test("read-only definitions", async (test) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addDialogProgram(sap);

  await test.step("a transaction names what it starts, through other transactions", async () => {
    const addTransaction = (name, attributes, rows = []) => sap.add({ type: "TRAN", name, attributes, rows });
    const check = { TABLE: "TSTCA", OBJCT: "S_DEVELOP", FIELD: "ACTVT", VALUE: "03" };
    addTransaction("Z.01", { program: "ZDIALOG", screen: "0100" }, [check]);
    addTransaction("ZPARAM", { parameter: "/*Z.01 A=1;B=2;" });
    addTransaction("ZVARIANT", { parameter: "@@ZPARAM SHORT" });
    addTransaction("ZOO", { parameter: "\\CLASS=ZCL_INVOICE\\METHOD=RUN" });
    addTransaction("ZLOOP", { parameter: "/NZLOOP" });
    const expectedFields = {
      "Z.01": { kind: "dialog", authorizationChecks: [{ object: "S_DEVELOP", field: "ACTVT", value: "03" }] },
      ZPARAM: { calls: "Z.01", skipsFirstScreen: true, defaultValues: ["A=1", "B=2"], program: "ZDIALOG" },
      ZVARIANT: { kind: "variant", variant: "SHORT", isCrossClient: true, program: "ZDIALOG", screen: "0100" },
      ZOO: { kind: "oo", class: "ZCL_INVOICE", method: "RUN" },
      ZLOOP: { calls: "ZLOOP", program: undefined },
    };
    for (const [code, expected] of Object.entries(expectedFields)) {
      const definition = await readDefinition(fixture, `TRAN ${code}`);
      assert.deepEqual(definition, JSON.parse(JSON.stringify({ ...definition, ...expected })));
    }
  });

  await test.step("a missing object is not found, even if SAP sends a stub for it", async () => {
    const addresses = ["TRAN ZNONE", MISSING_TRANSACTION_URI, "SHLP ZNONE", "VIEW ZNONE", "AUTH ZNONE", "UI5 ZNONE"];
    for (const objectUri of [...addresses, "UI5 DEMO_APP/none.js", "PROG ZNONE screens"]) {
      await fixture.expectFailure("notFound", "adt_read_source", { objectUri });
    }
    const body = '<adtcore:mainObject xmlns:adtcore="http://www.sap.com/adt/core" adtcore:name="ZNONE"/>';
    sap.failNext(/object_name\/ZNONE/, { status: 200, body, headers: { "content-type": "application/xml" } });
    await fixture.expectFailure("notFound", "adt_get_object_structure", { objectUri: MISSING_TRANSACTION_URI });
  });

  await test.step("search helps, views and authorization fields, by the URI of a search hit", async () => {
    const readHit = async (objectType, query) => {
      const { objects } = await fixture.expectSuccess("adt_search_objects", { objectType, query });
      return readDefinition(fixture, objects[0].objectUri);
    };
    const searchHelp = await readHit("SHLP", "H_T000");
    assert.deepEqual([searchHelp.selectionMethod, searchHelp.includes], ["T000", undefined]);
    assert.deepEqual(searchHelp.parameters, [{ name: "MANDT", dataElement: "MANDT", export: true, listPosition: 1 }]);
    const view = await readHit("VIEW", "V_USR_NAME");
    assert.deepEqual(view.tables, [{ name: "USR21" }, { name: "ADRP" }]);
    assert.deepEqual(view.fields[0], { name: "BNAME", source: "USR21-BNAME", key: true });
    assert.deepEqual(view.conditions, ["ADRP-NATION EQ ' '"]);
    assert.equal((await readHit("AUTH", "ACTVT")).checkTable, "TACT");
  });

  await test.step({
    name: "a recorded authorization field",
    ignore: areRecordingsMissing,
    async fn() {
      sap.failNext(/aps\/iam\/auth/, createRecordedResponse("objects/authorization-field-758.xml"));
      const { package: packageName, dataElement, outputLength } = await readDefinition(fixture, "AUTH ACTVT");
      assert.deepEqual([packageName, dataElement, outputLength], ["SUSR", "ACTIV_AUTH", 2]);
    },
  });

  await test.step("UI5 directories and files", async () => {
    assert.deepEqual(await readDefinition(fixture, "UI5 demo_app"), {
      directories: ["DEMO_APP/controller"],
      files: ["DEMO_APP/index.html"],
    });
    assert.match(await readText(fixture, "UI5 DEMO_APP/controller/App.controller.js"), /^sap\.ui\.define/);
    assert.match(await readText(fixture, "UI5 DEMO_APP/index.html"), /sapUiBody/);
    await fixture.expectFailure("input", "adt_read_source", { objectUri: "UI5 DEMO_APP/../x" });
  });

  await test.step("a program's screens, statuses and variant names", async () => {
    assert.deepEqual((await readDefinition(fixture, "PROG ZDIALOG screens")).screens, [
      { number: "0100", description: "Start", fieldsWithText: ["CUSTOMER"] },
    ]);
    const { statuses, functionCodes } = await readDefinition(fixture, "ZDIALOG statuses");
    assert.deepEqual(statuses, [{ name: "MAIN", description: "Main" }]);
    assert.deepEqual(functionCodes, [{ name: "SAVE", description: "Sichern" }]);
    assert.deepEqual((await readDefinition(fixture, "/sap/bc/adt/programs/programs/zdialog/variants")).variants, [
      { name: "DAILY", description: "Daily run", protected: true },
    ]);
  });

  await test.step("a write, creation or deletion names the transaction that can do it", async () => {
    const editors = { "TRAN ZOO": "SE93", "SHLP H_T000": "SE11", "AUTH ACTVT": "SU20", "PROG ZDIALOG screens": "SE51" };
    for (const [objectUri, editor] of Object.entries(editors)) {
      const calls = { adt_write_source: { objectUri, source: "{}" }, adt_delete_object: { objectUri } };
      for (const [tool, args] of Object.entries(calls)) {
        assert.match((await fixture.expectFailure("unsupported", tool, args)).next, new RegExp(editor));
      }
    }
    const creation = { objectType: "VIEW", name: "ZVIEW", description: "View", package: "$TMP" };
    assert.match((await fixture.expectFailure("unsupported", "adt_create_object", creation)).next, /SE11/);
    assert.deepEqual(fixture.listWriteRequests(), []);
  });
});

Deno.test("without SQL, a definition has what ADT gives and names what is missing", async () => {
  await using fixture = await startFixture({ sim: { release: "740" } });
  addDialogProgram(fixture.sap);
  for (const objectUri of ["TRAN SE38", "SHLP H_T000", "VIEW V_USR_NAME"]) {
    const definition = await readDefinition(fixture, objectUri);
    assert.equal(definition.package, "BASIS");
    assert.match(definition.missing, /only by SQL/);
  }
  for (const part of ["screens", "statuses", "variants"]) {
    assert.match((await readDefinition(fixture, `PROG ZDIALOG ${part}`)).missing, /only by SQL/);
  }
  await fixture.expectFailure("notFound", "adt_read_source", { objectUri: MISSING_TRANSACTION_URI });
  await fixture.expectFailure("unsupported", "adt_read_source", { objectUri: "AUTH ACTVT" });
});
