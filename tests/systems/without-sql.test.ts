// The benchmark's scenarios cover every tool, and each has a completion check.
import assert from "node:assert/strict";
import { InputGenerator } from "../../scripts/bench-tools/inputs.ts";
import { readScenarios } from "../../scripts/bench-tools/reads.ts";
import { repositoryScenarios } from "../../scripts/bench-tools/repository.ts";
import { writeScenarios } from "../../scripts/bench-tools/writes.ts";
import { startSimulator } from "../../src/sim/mod.ts";
import { uniqueBy } from "../../src/base/collections.ts";
import { startFixture } from "../support/fixture.ts";
import { fileScenarios } from "../../scripts/bench-tools/files.ts";

/** The benchmark's scenario has filler tables, which exist only in SQL results. */
const tableListScenario = {
  tool: "get_table_list",
  arrange: () => ({ args: { package: "ZDEMO" }, expected: "ZINVOICE" }),
};
const scenarios = uniqueBy(
  [...readScenarios, ...writeScenarios, ...fileScenarios, ...repositoryScenarios, tableListScenario].filter((
    { overIcf },
  ) => !overIcf),
  ({ tool }) => tool,
);
const listSqlRequests = ({ requests }) => requests.filter(({ path }) => /datapreview/i.test(path));

Deno.test("with ABAP_MCP_SQL=false", async (t) => {
  await using fixture = await startFixture({
    settings: { ABAP_MCP_SQL: "false", ABAP_MCP_TOOLSETS: "all", ABAP_MCP_ALLOW_DATA: "true" },
  });

  await t.step("doctor skips SQL, and writing needs the role", async () => {
    const { code, stdout } = await fixture.runCommand(["doctor"]);
    assert.equal(code, 0);
    assert.match(stdout, /skipped +SQL +SQL is off.*\n.*writing.*ABAP_MCP_SQL=false.*ABAP_MCP_SYSTEM_ROLE/);
    assert.equal((await fixture.expectSuccess("adt_ping")).mayWrite, false);
    assert.deepEqual(listSqlRequests(fixture.sap), []);
  });

  await t.step("each tool does its job or names the setting, and none uses the data preview", async () => {
    const failures = [];
    for (const { tool, arrange } of scenarios) {
      await using sap = await startSimulator();
      fixture.configure({ SAP_URL: sap.url, ABAP_MCP_SYSTEM_ROLE: "dev", ABAP_MCP_WORKSPACE: fixture.directory });
      const arranged = arrange({ sap, inputs: new InputGenerator(1), size: 5, workspace: fixture.directory });
      const { args, expected, setupCall, getDependentArgs } = typeof arranged === "function" ? arranged(0) : arranged;
      const setupResult = setupCall && await fixture.call(...setupCall);
      const { text } = await fixture.callAndConfirm(tool, { ...args, ...getDependentArgs?.(setupResult.json) });
      const isDone = typeof expected === "string" ? text.replaceAll('\\"', '"').includes(expected) : expected();
      if (!isDone && !text.includes("ABAP_MCP_SQL")) failures.push(`${tool}: ${text.slice(0, 300)}`);
      assert.deepEqual(listSqlRequests(sap), [], tool);
    }
    assert.deepEqual(failures, []);
  });
});
