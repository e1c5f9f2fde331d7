import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { startSimulator } from "../../src/sim/mod.ts";
import { logIn } from "../setup/support.ts";
import { startLandscape } from "./support.ts";

Deno.test("setting up several systems", async (t) => {
  await using fixture = await startLandscape();
  const { sap, prd, expectSuccess, expectFailure, configureSystem } = fixture;

  await t.step("advice about a setting names the file of the system that it concerns", async () => {
    const query = { sql: "SELECT * FROM zinvoice" };
    const { next, settingsFile } = await expectFailure("refused", "adt_query", { ...query, system: "qa" });
    assert.match(next, /ABAP_MCP_ALLOW_DATA/);
    assert.equal(settingsFile, join(fixture.directory, "MCP.qa.env"));
    assert.equal((await expectFailure("refused", "adt_query", query)).settingsFile, undefined);
  });

  await t.step("a command lists the systems after an unknown name", async () => {
    assert.match((await fixture.runCommand(["login", "dev"])).stderr, /no system "dev".*main, qa, prd/);
  });

  await t.step("a copied file that still has the main address does not make the systems equal", async () => {
    configureSystem("prd", { SAP_URL: sap.url, SAP_PASSWORD: "demo" });
    const { message } = await expectFailure("settings", "adt_compare", { package: "ZDEMO", otherSystem: "prd" });
    assert.match(message, /main and prd are the same system/);
  });

  await t.step("another release's notation, or its lack of SQL, is no difference", async () => {
    for (const release of ["750", "740"]) {
      await using older = await startSimulator({ release });
      configureSystem("prd", { SAP_URL: older.url, SAP_PASSWORD: "demo" });
      const result = await expectSuccess("adt_compare", { package: "ZDEMO", otherSystem: "prd" });
      assert.deepEqual([result.status, result.different], ["incomplete", undefined]);
      if (release !== "750") continue;
      older.saveAs("COLLEAGUE", "ZINVOICE", older.getSource("ZINVOICE").replace("waers", "mandt"));
      const { different } = await expectSuccess("adt_compare", { objectUri: "TABL ZINVOICE", otherSystem: "prd" });
      assert.deepEqual(different, ["TABL ZINVOICE"]);
    }
  });

  await t.step("login NAME logs on to that system only", async () => {
    configureSystem("prd", { SAP_PASSWORD: "" });
    sap.clearRequests();
    const { code, output } = await logIn(fixture, { args: ["prd"] });
    assert.equal(code, 0, output);
    assert.equal((await expectSuccess("adt_ping", { system: "prd" })).url, prd.url);
    assert.deepEqual(sap.requests, []);
  });

  await t.step("ABAP_MCP_SYSTEMS can have one line for each system", async () => {
    fixture.configure({ ABAP_MCP_SYSTEMS: "qa" });
    appendFileSync(fixture.envFile, "\nABAP_MCP_SYSTEMS=prd\n");
    for (const system of ["qa", "prd"]) assert.equal((await expectSuccess("adt_ping", { system })).systemName, system);
  });
});
