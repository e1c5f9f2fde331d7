// What SAP stores and generates when it creates an object, under each known behaviour.
import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { buildStructureSource, buildTableSource } from "./support.ts";

const localDefaults = { description: "Test", package: "$TMP" };
const getAttributes = ({ sap }, code, name) => sap.system.repository.get(code, name).attributes;
const createException = (status, type, text, t100 = []) => ({
  status,
  headers: { "content-type": "application/xml" },
  body: `<exc:exception xmlns:exc="http://www.sap.com/abapxml/types/communicationframework">
    <type id="Exception${type}"/><message>${text}</message><properties>
    ${t100.map((value, index) => `<entry key="T100KEY-${["ID", "NO"][index]}">${value}</entry>`).join("")}
    </properties></exc:exception>`,
});

for (const createStoresDescription of [false, true]) {
  Deno.test(`XML documents get their description (createStoresDescription: ${createStoresDescription})`, async () => {
    await using fixture = await startFixture({ sim: { createStoresDescription } });
    const { sap } = fixture;
    await fixture.expectSuccess("adt_create_domain", { ...localDefaults, name: "ZDOMAIN", datatype: "DATS" });
    await fixture.expectSuccess("adt_create_dataelement", { ...localDefaults, name: "ZELEMENT", domain: "ZDOMAIN" });
    const tableType = { ...localDefaults, objectType: "TTYP", source: '{"typeName": "ZELEMENT"}' };
    await fixture.expectSuccess("adt_create_object", { ...tableType, name: "ZROWS" });
    await fixture.expectSuccess("adt_apply_changes", { changes: [{ ...tableType, name: "ZBATCH" }] });
    await fixture.expectSuccess("adt_create_object", {
      ...localDefaults,
      objectType: "DTEL",
      name: "ZEMPTY",
      activate: false,
    });
    for (const name of ["ZDOMAIN", "ZELEMENT", "ZROWS", "ZBATCH", "ZEMPTY"]) {
      assert.equal(sap.getObject(name).description, "Test", name);
    }
    assert.deepEqual(sap.listInactive(), ["ZEMPTY"]);

    const source = '{"description": "From the definition", "typeName": "ZELEMENT"}';
    await fixture.expectSuccess("adt_create_object", { ...tableType, name: "ZOVERRIDE", source });
    assert.equal(sap.getObject("ZOVERRIDE").description, "From the definition");

    sap.failNext("PUT", createException(400, "InvalidData", "Rejected"));
    await fixture.expectFailure("sap", "adt_create_dataelement", {
      ...localDefaults,
      name: "ZREJECTED",
      domain: "ZDOMAIN",
    });
    assert(!sap.exists("ZREJECTED"));
  });
}

for (const tableAnnotations of ["legacy", "current"]) {
  Deno.test(`tables and structures use the system's annotations (${tableAnnotations})`, async () => {
    await using fixture = await startFixture({ sim: { tableAnnotations } });
    const { sap } = fixture;
    const [category, maintenance] = tableAnnotations === "legacy"
      ? ["enhancementCategory", "#LIMITED"]
      : ["enhancement.category", "#RESTRICTED"];
    const fields = [{ name: "id", type: "char(10)", key: true }];
    await fixture.expectSuccess("adt_create_table", { ...localDefaults, name: "ZGENERATED", fields });
    const source = buildTableSource("zwritten", "id : abap.char(10);");
    await fixture.expectSuccess("adt_create_object", {
      ...localDefaults,
      objectType: "TABL",
      name: "ZWRITTEN",
      source,
    });
    const structure = `@AbapCatalog.enhancementCategory : #NOT_EXTENSIBLE\n${
      buildStructureSource("zrow", "a : abap.int4;")
    }`;
    await fixture.expectSuccess("adt_apply_changes", {
      changes: [{ ...localDefaults, objectType: "STRU", name: "ZROW", source: structure }],
    });
    for (const name of ["ZGENERATED", "ZWRITTEN", "ZROW"]) {
      const active = sap.getSource(name, { version: "active" });
      assert(active.includes(`@AbapCatalog.${category} : #NOT_EXTENSIBLE`), active);
      assert(name === "ZROW" || active.includes(`dataMaintenance : ${maintenance}`), active);
    }
  });
}

Deno.test("a structure is converted to the syntax of 7.50", async () => {
  await using fixture = await startFixture({ sim: { release: "750", statefulEnhancement: true } });
  const source = `@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE\n${
    buildStructureSource("zrow", "a : abap.int4;")
  }`;
  await fixture.expectSuccess("adt_create_object", { ...localDefaults, objectType: "STRU", name: "ZROW", source });
  assert.match(fixture.sap.getSource("ZROW", { version: "active" }), /enhancementCategory[^]*define type zrow/);

  const failure = await fixture.expectFailure(
    "sap",
    "adt_edit_source",
    buildEdit("STRU ZROW", "enhancementCategory", "enhancement.category"),
  );
  assert.match(failure.message, /errors in source.*SBD_MESSAGES\/007/);
  assert.doesNotMatch(JSON.stringify(failure), /another name/);
});

const buildClassSource = (name) =>
  `CLASS ${name} DEFINITION PUBLIC.\n  PUBLIC SECTION.\nENDCLASS.\nCLASS ${name} IMPLEMENTATION.\nENDCLASS.`;
const TEST_CLASS = "CLASS ltc_test DEFINITION FOR TESTING.\nENDCLASS.\nCLASS ltc_test IMPLEMENTATION.\nENDCLASS.";

for (
  const sim of [
    { newClassReadable: "afterFirstSave" },
    { newClassReadable: "withEclipseBody", createAddsTestInclude: true },
  ]
) {
  Deno.test(`a new class (newClassReadable: ${sim.newClassReadable})`, async (t) => {
    await using fixture = await startFixture({ sim });
    const { sap } = fixture;
    const buildClassArgs = (name, source = undefined) => ({ ...localDefaults, objectType: "CLAS", name, source });

    await t.step("is created without a source, then read and written", async () => {
      await fixture.expectSuccess("adt_create_object", buildClassArgs("ZCL_EMPTY"));
      assert.match(
        (await fixture.expectSuccess("adt_read_source", { objectUri: "CLAS ZCL_EMPTY" })).body,
        /CLASS zcl_empty/,
      );
      await fixture.expectSuccess("adt_write_source", {
        objectUri: "CLAS ZCL_EMPTY",
        source: buildClassSource("zcl_empty"),
      });
      assert.equal(sap.getSource("ZCL_EMPTY", { version: "active" }), buildClassSource("zcl_empty"));
    });

    await t.step("is created together with its tests, and undone", async () => {
      const objectUri = "/sap/bc/adt/oo/classes/zcl_tested/includes/testclasses";
      const changes = [buildClassArgs("ZCL_TESTED"), { objectUri, source: TEST_CLASS }];
      const { changeId } = await fixture.expectSuccess("adt_apply_changes", { changes });
      assert.equal(sap.getSource("ZCL_TESTED", { include: "testclasses", version: "active" }), TEST_CLASS);
      await fixture.expectSuccess("adt_undo", { changeId });
      assert(!sap.exists("ZCL_TESTED"));
    });

    await t.step("is rolled back after a syntax error", async () => {
      await fixture.expectFailure(
        "syntax",
        "adt_create_object",
        buildClassArgs("ZCL_BROKEN", "CLASS zcl_broken DEFINITION."),
      );
      assert(!sap.exists("ZCL_BROKEN"));
    });

    await t.step("can be written after a failed rollback", async () => {
      sap.failNext("DELETE", createException(400, "ResourceDeletionFailure", "Rejected"), { times: 10 });
      await fixture.expectFailure(
        "syntax",
        "adt_create_object",
        buildClassArgs("ZCL_LEFT", "CLASS zcl_left DEFINITION."),
      );
      sap.clearFaults();
      await fixture.expectFailure("conflict", "adt_create_object", buildClassArgs("ZCL_LEFT"));
      assert.equal(
        (await fixture.expectSuccess("adt_read_source", { objectUri: "CLAS ZCL_LEFT" })).version,
        "inactive",
      );
      await fixture.expectSuccess("adt_write_source", {
        objectUri: "CLAS ZCL_LEFT",
        source: buildClassSource("zcl_left"),
      });
      assert.equal(sap.getSource("ZCL_LEFT", { version: "active" }), buildClassSource("zcl_left"));
    });
    assert.deepEqual([sap.listLocks(), sap.listInactive()], [[], []]);
  });
}

Deno.test("an existing class with an unreadable source is not treated as newly created and empty", async () => {
  await using fixture = await startFixture();
  const errorResponse = createException(400, "ResourceWrongData", "wrong input data", ["SADT_RESOURCE", "007"]);
  fixture.sap.failNext(/GET .*zcl_invoice\/source\/main/, errorResponse, { times: 10 });
  await fixture.expectFailure("sap", "adt_write_source", {
    objectUri: "CLAS ZCL_INVOICE",
    source: buildClassSource("zcl_invoice"),
  });
  assert.deepEqual(fixture.listWriteRequests(), []);
});

Deno.test("a new program has fixed point arithmetic, and a restored one keeps its own setting", async () => {
  await using fixture = await startFixture();
  const FIXED_POINT = "abapsource:fixPointArithmetic";
  await fixture.expectSuccess("adt_create_object", {
    ...localDefaults,
    objectType: "PROG",
    name: "ZNEW",
    source: "REPORT znew.",
  });
  assert.equal(getAttributes(fixture, "PROG", "ZNEW")[FIXED_POINT], "true");

  for (const [name, value] of [["ZLEGACY", "false"], ["ZCURRENT", "true"]]) {
    fixture.sap.add({ type: "PROG", name, attributes: { [FIXED_POINT]: value } });
    const { changeId } = await fixture.expectSuccess("adt_delete_object", { objectUri: `PROG ${name}` });
    await fixture.expectSuccess("adt_undo", { changeId });
    assert.equal(getAttributes(fixture, "PROG", name)[FIXED_POINT], value);
  }
});

Deno.test("a logon alias longer than a user name is not sent as the responsible person", async () => {
  const alias = "FIRSTNAME.LASTNAME";
  await using fixture = await startFixture({
    sim: { release: "740", statefulEnhancement: true },
    settings: { SAP_USER: alias, ABAP_MCP_SYSTEM_ROLE: "dev" },
  });
  fixture.sap.setPassword(alias, "demo");
  await fixture.expectSuccess("adt_create_object", {
    ...localDefaults,
    objectType: "PROG",
    name: "ZNEW",
    source: "REPORT znew.",
  });
  assert(fixture.sap.getObject("ZNEW").active);
});

Deno.test("an object that SAP creates despite an error response is rolled back, unless it is another user's", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const CREATE = /^POST .*programs\/programs(\?|$)/;
  for (const [name, author] of [["ZHALF", "DEVELOPER"], ["ZFOREIGN", "OTHER"]]) {
    sap.failNext(CREATE, createException(500, "ResourceCreationFailure", "Update was terminated"));
    sap.waitFor(CREATE).then(() => {
      sap.add({ type: "PROG", name, description: "Test", author });
      sap.saveAs(author, name, `REPORT ${name}.`, { activate: false });
    });
    const changes = [{ ...localDefaults, objectType: "PROG", name, source: `REPORT ${name}. WRITE 1.` }];
    assert.match(
      (await fixture.expectFailure("sap", "adt_apply_changes", { changes })).message,
      /Update was terminated/,
    );
    assert.equal(sap.exists(name), author === "OTHER");
  }
});
