// Version and existence detection where the ETag, the HTTP status or the metadata is misleading.
import assert from "node:assert/strict";
import { backdateObjects } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";
import { addClass, buildClassSource, buildEdit } from "../support/objects.ts";

const PAST_DATE = new Date("2020-03-04T05:06:07Z");
const createViewSource = (name, alias) =>
  `define view entity ${name} as select from zinvoice { key client as ${alias} }`;
const createClassDraft = (name) => buildClassSource(name).replace("m0 first", "m0 draft");
const saveDraft = (sap, user, name, text, include = "main") =>
  sap.saveAs(user, name, text, { include, activate: false });

Deno.test("version labels", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all" } });
  const { sap } = fixture;
  const readSource = (objectUri, version = undefined) =>
    fixture.expectSuccess("adt_read_source", { objectUri, version });
  const sources = {
    CLAS: (name, marker) => buildClassSource(name).replace("m0 first", marker),
    DDLS: createViewSource,
  };

  for (const [type, createSource] of Object.entries(sources)) {
    const name = `ZLABEL_${type}`;
    const objectUri = `${type} ${name}`;
    const assertLabel = async (expectedVersion, marker) => {
      const { version, body } = await readSource(objectUri);
      assert.deepEqual([version, body.includes(marker)], [expectedVersion, true]);
      for (const sql of [true, false]) {
        sap.switches.sql = sql;
        const server = sql ? fixture : await fixture.startAnotherServer();
        const { matches, draftsSearchedInstead } = await server.expectSuccess("adt_grep", { name, pattern: marker });
        const expected = expectedVersion === "inactive" ? [true, 1] : [undefined, undefined];
        assert.deepEqual([matches[0].draft, draftsSearchedInstead], expected);
        if (!sql) await server.stop();
      }
      sap.switches.sql = true;
    };

    await t.step(`${type}: reads and searches label the active version and a draft`, async () => {
      sap.switches.classEtagChangesOn = "save";
      sap.add({ type, name, source: createSource(name, "Alpha") });
      backdateObjects(sap.system, PAST_DATE, name);
      await assertLabel("active", "Alpha");
      saveDraft(sap, "OTHER", name, createSource(name, "Beta"));
      backdateObjects(sap.system, PAST_DATE, name);
      await assertLabel("inactive", "Beta");
      const active = await readSource(objectUri, "active");
      assert.deepEqual([active.version, active.body.includes("Alpha")], ["active", true]);
    });

    await t.step(`${type}: an activation that keeps the ETag is detected`, async () => {
      await readSource(objectUri, "active");
      sap.activate(name);
      assert.match((await readSource(objectUri, "active")).body, /Beta/);
      await assertLabel("active", "Beta");
    });

    await t.step(`${type}: an object that was never activated has no active version`, async () => {
      const newName = `ZNEW_${type}`;
      const creation = { objectType: type, name: newName, description: "d", package: "$TMP", activate: false };
      await fixture.expectSuccess("adt_create_object", { ...creation, source: createSource(newName, "Alpha") });
      assert.equal((await readSource(`${type} ${newName}`, "active")).version, "inactive");
      const usage = type === "CLAS"
        ? `DATA item TYPE REF TO ${newName}.`
        : `SELECT * FROM ${newName} INTO TABLE @DATA(rows).`;
      sap.add({ type: "PROG", name: `ZUSE_${type}`, source: `REPORT zuse.\n${usage}` });
      const { body } = await fixture.expectSuccess("adt_read_source", {
        objectUri: `PROG ZUSE_${type}`,
        attachContext: true,
      });
      assert.match(body, /\(never activated\)/);
      const { changeId } = await fixture.expectSuccess(
        "adt_edit_source",
        buildEdit(`${type} ${newName}`, "Alpha", "Beta"),
      );
      assert.equal((await readSource(`${type} ${newName}`, "active")).version, "active");
      assert.match(JSON.stringify(await fixture.expectSuccess("adt_undo", { changeId })), /staysActive/);
    });
  }
});

Deno.test("a missing source whose response is not HTTP 404", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.add({ type: "FUNC", name: "Z_PRESENT", group: "ZGROUP" });
  const moduleUri = "/sap/bc/adt/functions/groups/zgroup/fmodules";

  for (const objectUri of ["SRVD ZMISSING", "BDEF ZMISSING", `${moduleUri}/z_missing`]) {
    await t.step(`${objectUri} does not exist`, async () => {
      for (const version of ["active", "inactive"]) {
        assert.match(
          (await fixture.expectFailure("notFound", "adt_read_source", { objectUri, version })).message,
          /does not exist/,
        );
      }
    });
  }

  await t.step("a 500 for an existing source stays an error, and includes the long text", async () => {
    const body =
      `<exc:exception xmlns:exc="x"><type id="ExceptionInternal"/><message>An exception was raised</message>` +
      `<properties><entry key="LONGTEXT">&lt;p&gt;The include is damaged&lt;/p&gt;</entry></properties></exc:exception>`;
    sap.failNext(/source\/main/, { status: 500, body, headers: {} });
    const { message } = await fixture.expectFailure("sap", "adt_read_source", { objectUri: `${moduleUri}/z_present` });
    assert.match(message, /An exception was raised: The include is damaged/);
  });

  await t.step("an empty response without a content type or ETag is not an empty source", async () => {
    for (const objectUri of ["CLAS ZCL_INVOICE", "CLAS ZCL_INVOICE testclasses"]) {
      sap.failNext(/source\/main|testclasses/, { status: 200, body: "", headers: {} });
      await fixture.expectFailure("unreadable", "adt_read_source", { objectUri });
    }
  });

  await t.step("an empty response is not journalled as the active version", async () => {
    const source = "define service ZSERVICE { expose ZI_OPEN_INVOICE as First; }";
    const creation = { objectType: "SRVD", name: "ZSERVICE", description: "d", package: "$TMP", activate: false };
    await fixture.expectSuccess("adt_create_object", { ...creation, source });
    const { message } = await fixture.expectFailure("notFound", "adt_read_source", {
      objectUri: "SRVD ZSERVICE",
      version: "active",
    });
    assert.match(message, /has no active version/);
    const { changeId } = await fixture.expectSuccess("adt_edit_source", buildEdit("SRVD ZSERVICE", "First", "Second"));
    await fixture.expectSuccess("adt_undo", { changeId });
    assert.equal(sap.getSource("ZSERVICE"), source);
  });
});

Deno.test("a class with drafts in two includes", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  for (const mode of ["exact", "unmarked", "staleAuthor"]) {
    const addClassWithDrafts = (name, activeAuthor, mainAuthor) => {
      sap.switches.mainDraftInMetadata = mode;
      const objectUri = addClass(sap, name, { author: activeAuthor });
      if (mainAuthor) saveDraft(sap, mainAuthor, name, createClassDraft(name));
      saveDraft(sap, "DEVELOPER", name, "* local draft", "definitions");
      return objectUri;
    };

    await t.step(`${mode}: another user's draft of the main source needs a confirmation`, async () => {
      const objectUri = addClassWithDrafts(`ZCL_A_${mode.toUpperCase()}`, "DEVELOPER", "OTHER");
      assert.equal((await fixture.expectSuccess("adt_read_source", { objectUri })).version, "inactive");
      await fixture.expectQuestion("confirmation", "adt_edit_source", buildEdit(objectUri, "m1 first", "m1 second"));
    });

    await t.step(`${mode}: an undo restores the user's own draft as a draft`, async () => {
      const name = `ZCL_B_${mode.toUpperCase()}`;
      const objectUri = addClassWithDrafts(name, mode === "staleAuthor" ? "DEVELOPER" : "OTHER", "DEVELOPER");
      const { changeId } = await fixture.expectSuccess(
        "adt_edit_source",
        buildEdit(objectUri, "m1 first", "m1 second"),
      );
      await fixture.expectSuccess("adt_undo", { changeId });
      assert.equal(sap.getSource(name, { version: "active" }), buildClassSource(name));
      assert.equal(sap.getSource(name), createClassDraft(name));
    });

    await t.step(`${mode}: a main source without a draft is labelled active`, async () => {
      const objectUri = addClassWithDrafts(`ZCL_C_${mode.toUpperCase()}`, "OTHER", undefined);
      assert.equal((await fixture.expectSuccess("adt_read_source", { objectUri })).version, "active");
    });
  }
});
