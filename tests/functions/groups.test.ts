import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { createXmlResponse } from "../support/responses.ts";
import { addModule, buildModuleSource, createGroup, GROUPS_URI } from "./support.ts";

const ACTIVATION_NOT_EXECUTED = createXmlResponse(
  '<chkl:messages xmlns:chkl="http://www.sap.com/abapxml/checklist"><chkl:properties activationExecuted="false"/></chkl:messages>',
);
const editSource = (fixture, objectUri, oldString, newString, overrides = {}) =>
  fixture.expectSuccess("adt_edit_source", { objectUri, edits: [{ oldString, newString }], ...overrides });

/** Creates, reads, changes and activates a function group, a module and an include. */
async function buildGroup(fixture, { group = "ZWORK", module = "Z_WORK", include = "LZWORKF01", ...packageArgs } = {}) {
  const { sap } = fixture;
  const { transport } = packageArgs;
  await createGroup(fixture, group, packageArgs);
  const groupArgs = { functionGroup: group, description: "Works", transport };
  await fixture.expectSuccess("adt_create_function_module", {
    ...groupArgs,
    name: module,
    source: buildModuleSource(module),
    remoteEnabled: true,
  });
  await fixture.expectSuccess("adt_create_object", {
    ...groupArgs,
    objectType: "INCL",
    name: include,
    source: "FORM a.\nENDFORM.",
  });
  await editSource(fixture, `FUGR ${group}`, "* INCLUDE", `  INCLUDE ${include}.\n* INCLUDE`);
  await editSource(fixture, `INCL ${include}`, "FORM a", "FORM work");
  await fixture.expectSuccess("adt_read_function_module", { name: module });
  await fixture.expectSuccess("adt_write_function_module_source", { name: module, source: "  PERFORM work." });

  assert.deepEqual((await fixture.expectSuccess("adt_list_function_modules", { functionGroup: group })).modules, [
    module,
  ]);
  assert.match((await fixture.expectSuccess("adt_read_source", { objectUri: include })).body, /FORM work/);
  assert.equal((await fixture.expectSuccess("adt_syntax_check", { objectUri: `FUGR ${group}` })).valid, true);
  assert(sap.getSource(group, { version: "active" }).includes(`INCLUDE ${include}.`));
  assert.equal(sap.getSource(module, { version: "active" }), buildModuleSource(module, "  PERFORM work."));
  assert.deepEqual([sap.getObject(module).remoteEnabled, sap.listInactive(), sap.listLocks()], [true, [], []]);
}

for (
  const sim of [
    { release: "758" },
    { release: "758", moduleLockCoversGroup: true, activeOfNewObject: "missing" },
    { release: "btp" },
    { release: "750", statefulEnhancement: true },
    { release: "740", statefulEnhancement: true },
  ]
) {
  Deno.test(`a group, its module and its include are built on ${JSON.stringify(sim)}`, async () => {
    await using fixture = await startFixture({ sim, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    await buildGroup(fixture);
  });
}

for (const release of ["740", "750"]) {
  Deno.test(`${release} without stateful sessions reads a module, and reports the lost lock of a write`, async () => {
    await using fixture = await startFixture({ sim: { release }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    addModule(fixture, "Z_OLD");
    assert.equal(
      (await fixture.expectSuccess("adt_read_function_module", { name: "Z_OLD" })).signature.importing[0].name,
      "IV_NAME",
    );
    const { isError, text } = await fixture.call("adt_write_function_module_source", {
      name: "Z_OLD",
      source: "RETURN.",
    });
    assert(isError);
    assert.match(text, /HTTP 423/);
    assert.deepEqual([fixture.sap.getSource("Z_OLD"), fixture.sap.listLocks()], [buildModuleSource("z_old"), []]);
  });
}

Deno.test("function groups", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_ALLOWED_PREFIXES: "Z,/ACME/" } });
  const { sap } = fixture;

  await t.step("missing inputs are requested before any call to SAP", async () => {
    const { missingFields } = await fixture.expectQuestion("missing_inputs", "adt_create_function_group", {
      description: " ",
    });
    assert.deepEqual(missingFields.map(({ name }) => name), ["name", "description"]);
    await fixture.expectQuestion("package", "adt_create_function_group", { name: "ZASK", description: "x" });
    await fixture.expectFailure("refused", "adt_create_function_group", {
      name: "SASK",
      description: "x",
      package: "$TMP",
    });
    assert.deepEqual(sap.requests, []);
    await fixture.expectQuestion("transport", "adt_create_function_group", {
      name: "ZASK",
      description: "x",
      package: "ZDEMO",
    });
    await fixture.expectFailure("input", "adt_create_function_group", {
      name: "ZASK",
      description: "x".repeat(41),
      package: "$TMP",
    });
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("a namespaced group is recorded in one request with all its members", async () => {
    const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Orders" });
    const names = { group: "/ACME/ORDERS", module: "/ACME/ORDER_READ", include: "/ACME/LORDERSF01" };
    await buildGroup(fixture, { ...names, package: "ZDEMO", transport: number });
    const matchingRequests = sap.listTransports().filter(({ objects }) => JSON.stringify(objects).includes("/ACME/"));
    assert.deepEqual(matchingRequests.map((request) => request.number), [number]);
  });

  await t.step("a group whose activation fails is removed, and can be created again", async () => {
    const args = { name: "ZTWICE", description: `<R&D> "it's" 工具 도구`, package: "$TMP" };
    sap.failNext(/^POST .*activation\?/, 400);
    assert.equal((await fixture.call("adt_create_function_group", args)).json.rolledBack, true);
    assert(!sap.exists("ZTWICE") && !sap.exists("LZTWICETOP"));
    await fixture.expectSuccess("adt_create_function_group", args);
    assert.deepEqual([sap.getObject("ZTWICE").description, sap.getObject("ZTWICE").active], [args.description, true]);
  });

  await t.step("a group whose rollback fails is reported", async () => {
    sap.failNext(/^POST .*activation\?/, 400);
    sap.failNext("DELETE", 400, { times: 2 });
    const { json } = await fixture.call("adt_create_function_group", {
      name: "ZSTAYS",
      description: "x",
      package: "$TMP",
    });
    assert.deepEqual([json.created, json.activated, json.notPutBack[0].object], [true, false, "function group ZSTAYS"]);
    sap.remove("ZSTAYS");
  });

  await t.step("activating a group activates its members, even if SAP skips the first activation", async () => {
    addModule(fixture, "Z_DRAFT");
    for (const [index, fault] of [undefined, ACTIVATION_NOT_EXECUTED].entries()) {
      sap.saveAs("DEVELOPER", "Z_DRAFT", buildModuleSource("z_draft", `  ev_text = '${index}'.`), { activate: false });
      if (fault) sap.failNext(/^POST .*activation\?/, fault);
      await fixture.expectSuccess("adt_activate_object", { objectUri: "FUGR ZTOOLS" });
      assert.deepEqual(sap.listInactive(), []);
    }
  });

  await t.step("a module that SAP leaves inactive is not reported as active", async () => {
    sap.failNext(/^POST .*activation\?/, ACTIVATION_NOT_EXECUTED, { times: 2 });
    const edits = [{ oldString: "'1'", newString: "'2'" }];
    const result = await fixture.expectFailure("activation", "adt_edit_source", { objectUri: "Z_DRAFT", edits });
    assert.deepEqual([result.written, result.activated], [true, false]);
    sap.activate("Z_DRAFT");
  });

  await t.step("another user's draft of another module is not activated without a confirmation", async () => {
    addModule(fixture, "Z_THEIRS");
    sap.saveAs("COLLEAGUE", "Z_THEIRS", buildModuleSource("z_theirs", "  RETURN."), { activate: false });
    await editSource(fixture, "Z_DRAFT", "'2'", "'3'");
    await fixture.expectQuestion("confirmation", "adt_activate_object", { objectUri: "FUGR ZTOOLS" });
    assert.deepEqual(sap.listInactive(), ["Z_THEIRS"]);
    sap.activate("Z_THEIRS");
  });

  await t.step("the first module of a group that was never activated activates the group too", async () => {
    const group = { objectType: "FUGR", name: "ZFRESH", description: "x", package: "$TMP", activate: false };
    await fixture.expectSuccess("adt_create_object", group);
    await fixture.expectSuccess("adt_create_function_module", {
      functionGroup: "ZFRESH",
      name: "Z_FIRST",
      description: "x",
    });
    assert.deepEqual(sap.listInactive(), []);
  });

  await t.step("INCL covers the includes of programs and of function groups", async () => {
    const { objects } = await fixture.expectSuccess("adt_search_objects", { query: "*ZINVOICE*", objectType: "INCL" });
    assert.deepEqual(new Set(objects.map(({ type }) => type)), new Set(["PROG/I", "FUGR/I"]));
    const resolveUri = async (objectUri) => (await fixture.expectSuccess("adt_read_source", { objectUri })).objectUri;
    assert.equal(await resolveUri("INCL ZINVOICE_REPORT_FORMS"), "/sap/bc/adt/programs/includes/zinvoice_report_forms");
    assert.equal(await resolveUri("INCL LZTOOLSTOP"), `${GROUPS_URI}/ztools/includes/lztoolstop`);
  });

  await t.step("the modules are listed where a group has no object structure", async () => {
    sap.failNext(/objectstructure/, {
      status: 404,
      body: "No suitable resource found",
      headers: { "content-type": "text/plain" },
    });
    const { modules } = await fixture.expectSuccess("adt_list_function_modules", { functionGroup: "ZTOOLS" });
    assert.deepEqual(modules, ["Z_DRAFT", "Z_THEIRS"]);
  });
});
