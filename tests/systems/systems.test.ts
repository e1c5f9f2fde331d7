import assert from "node:assert/strict";
import { isModifyingRequest } from "../support/fixture.ts";
import { addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startLandscape } from "./support.ts";

Deno.test("several systems in one server", async (t) => {
  await using fixture = await startLandscape();
  const { sap, qa, prd, expectSuccess, expectFailure, expectQuestion, configureSystem } = fixture;
  for (const simulator of [sap, qa, prd]) addProgram(simulator, "ZJOB");
  const objectUri = "PROG ZJOB";
  const listSystemValues = async (name) =>
    (await fixture.client.listTools()).tools.find((tool) => tool.name === name)?.inputSchema.properties.system?.enum;

  await t.step("each tool lists the systems that enable it, and each result names its system", async () => {
    assert.deepEqual(await listSystemValues("adt_compare"), ["main", "qa", "prd"]);
    assert.deepEqual(await listSystemValues("adt_edit_source"), ["main"]);
    assert.equal((await expectSuccess("adt_ping")).systemName, "main");
    const ping = await expectSuccess("adt_ping", { system: "QA" });
    assert.deepEqual([ping.systemName, ping.url, ping.mayWrite], ["qa", qa.url, false]);
    assert.equal(
      (await expectFailure("notFound", "adt_read_source", { objectUri: "ZNONE", system: "prd" })).systemName,
      "prd",
    );
    assert.equal(
      (await expectQuestion("package", "adt_create_object", { objectType: "PROG", name: "ZNEW", description: "New" }))
        .systemName,
      "main",
    );
  });

  await t.step("no write reaches an added system, and none falls back to the main one", async () => {
    const edit = buildEdit(objectUri, "first", "second");
    for (const system of ["qa", "prd"]) await expectFailure("refused", "adt_edit_source", { ...edit, system });
    for (const args of [{ system: "dev" }, { system: ["qa"] }, { system: "main", System: "qa" }, { sapSystem: "qa" }]) {
      await expectFailure("input", "adt_edit_source", { ...edit, ...args });
    }
    assert.deepEqual([sap, qa, prd].flatMap(({ requests }) => requests.filter(isModifyingRequest)), []);
    assert.deepEqual(fixture.readAuditLog().slice(1, 3).map(({ system, status }) => [system, status]), [[
      qa.url,
      "refused",
    ], [prd.url, "refused"]]);
  });

  await t.step("a read, an undo and a confirmation belong to one system", async () => {
    configureSystem("qa", { ABAP_MCP_SYSTEM_ROLE: "dev" });
    assert.deepEqual(await listSystemValues("adt_edit_source"), ["main", "qa"]);
    const { revision } = await expectSuccess("adt_read_source", { objectUri });
    const write = { objectUri, source: buildProgramSource("ZJOB", "second") };
    for (const proof of [{}, { expectedRevision: revision }]) {
      assert(
        (await fixture.call("adt_write_source", { ...write, ...proof, system: "qa" })).isError,
        JSON.stringify(proof),
      );
    }
    const { changeId } = await expectSuccess("adt_write_source", write);
    assert((await fixture.call("adt_undo", { changeId, system: "qa" })).isError);
    assert((await fixture.call("adt_undo", { system: "qa" })).isError);
    for (const simulator of [sap, qa]) {
      addProgram(simulator, "ZDRAFT");
      simulator.saveAs("COLLEAGUE", "ZDRAFT", buildProgramSource("ZDRAFT", "draft"), { activate: false });
    }
    const confirmedEdit = await fixture.askForConfirmation("adt_edit_source", buildEdit("ZDRAFT", "WRITE", "WRITE /"));
    assert.equal(
      (await expectQuestion("confirmation", "adt_edit_source", { ...confirmedEdit, system: "qa" })).systemName,
      "qa",
    );
    assert.deepEqual(qa.requests.filter(isModifyingRequest), []);
    const read = await expectSuccess("adt_read_source", { objectUri, system: "qa" });
    const qaWrite = { objectUri, source: buildProgramSource("ZJOB", "third"), expectedRevision: read.revision };
    assert.match((await expectFailure("conflict", "adt_write_source", qaWrite)).message, /not from a read on .* main/);
    const written = await fixture.runCommand([
      "call",
      "adt_write_source",
      JSON.stringify({ ...qaWrite, system: "qa" }),
    ]);
    assert.match(JSON.parse(written.stdout).revision, /^qa@[\da-f]{12}$/);
    await expectSuccess("adt_undo");
    assert.match((await expectSuccess("adt_read_source", { objectUri })).body, /first/);
    assert.match((await expectSuccess("adt_read_source", { objectUri, system: "qa" })).body, /third/);
  });

  await t.step("a slow, misconfigured or rejected system does not affect the others", async () => {
    configureSystem("prd", { ABAP_MCP_ANSWER_WITHIN: "0.05" });
    prd.latencyMs = 300;
    const slow = await expectSuccess("adt_read_source", { objectUri, system: "prd" });
    assert.deepEqual([slow.stillRunning, slow.systemName], [true, "prd"]);
    assert.equal((await expectSuccess("adt_read_source", { objectUri })).systemName, "main");
    prd.latencyMs = 0;
    configureSystem("prd", { SAP_CLIENT: "abc" });
    assert.match((await expectFailure("settings", "adt_ping", { system: "prd" })).message, /MCP\.prd\.env, line 4/);
    configureSystem("prd", { SAP_PASSWORD: "wrong" });
    await expectFailure("logon", "adt_ping", { system: "prd" });
    await expectSuccess("adt_ping", { system: "qa" });
    const doctor = await fixture.runCommand(["doctor"]);
    assert.equal(doctor.code, 1);
    assert.match(doctor.stdout, /System main.*System qa.*System prd.*FAILED.*failed for: prd\./s);
  });

  await t.step("each system received only its own password", () => {
    for (const [simulator, expected] of [[sap, ["demo"]], [qa, ["qa-secret"]], [prd, ["prd-secret", "wrong"]]]) {
      const passwords = simulator.requests.flatMap(({ headers }) => headers.authorization ?? []).map((value) =>
        atob(value.slice(6)).split(":")[1]
      );
      assert.deepEqual([...new Set(passwords)], expected);
    }
  });

  await t.step("with one system, neither system nor adt_compare exists", async () => {
    fixture.configure({ ABAP_MCP_SYSTEMS: undefined });
    assert.equal(await listSystemValues("adt_ping"), undefined);
    assert.equal((await expectSuccess("adt_ping")).systemName, undefined);
    await expectFailure("input", "adt_ping", { system: "qa" });
    assert.match((await expectFailure("refused", "adt_compare", { objectUri })).message, /ABAP_MCP_SYSTEMS/);
  });
});
