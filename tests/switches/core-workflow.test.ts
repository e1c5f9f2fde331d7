import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolveSwitches } from "../../src/sim/options.ts";
import { TestWorker } from "../faults/worker.ts";
import { runCoreWorkflow } from "./core-workflow.ts";
import { exemptSwitches, switchRows } from "./values.ts";

const SWITCHES_PER_RUN = 4;

Deno.test("every simulator switch has a row in tests/switches/values.ts, with each of its values", () => {
  const defaults = resolveSwitches("758", {});
  const listedNames = [...Object.keys(switchRows), ...Object.values(exemptSwitches).flat()];
  assert.deepEqual([...new Set(listedNames).symmetricDifference(new Set(Object.keys(defaults)))], []);
  const declarations = readFileSync(new URL("../../src/sim/options.ts", import.meta.url), "utf8");
  for (const [name, { values }] of Object.entries(switchRows)) {
    const [, type] = new RegExp(`^  ${name}:([^;]+);`, "m").exec(declarations);
    const declaredValues = type.trim() === "boolean" ? [false, true] : type.match(/"[^"]*"/g)?.map(JSON.parse) ?? [];
    assert.deepEqual([defaults[name], ...declaredValues].filter((value) => !values.includes(value)), [], name);
  }
});

/** Sets of simulator options that together have each value. The first has the default values. */
function listSimulatorOptions() {
  const sharedValues = [];
  const separateRuns = new Set(["{}"]);
  for (const [name, { values, options }] of Object.entries(switchRows)) {
    const defaultValue = resolveSwitches(options?.release ?? "758", {})[name];
    if (options) separateRuns.add(JSON.stringify(options));
    for (const value of values.filter((value) => value !== defaultValue)) {
      if (options) separateRuns.add(JSON.stringify({ ...options, [name]: value }));
      else sharedValues.push([name, value]);
    }
  }
  // Neighbours in the table go to different runs, as they are the values of one switch, or of related ones.
  const runCount = Math.ceil(sharedValues.length / SWITCHES_PER_RUN);
  const groups = Map.groupBy(sharedValues, (_, index) => index % runCount).values();
  return [
    ...[...separateRuns].map((json) => JSON.parse(json)),
    ...groups.map((entries) => Object.fromEntries(entries)),
  ];
}

Deno.test("the core workflow succeeds under each value of each switch", async (t) => {
  await using worker = new TestWorker();
  for (const options of listSimulatorOptions()) {
    await t.step(JSON.stringify(options), async () => {
      const settings = Object.entries(options).filter(([, value]) => value).map(([name]) => switchRows[name]?.settings);
      await worker.reset(options, Object.assign({ ABAP_MCP_SYSTEM_ROLE: "development" }, ...settings));
      await using sap = worker.sap;
      await runCoreWorkflow(sap, worker.server);
      await worker.disconnect();
    });
  }
});
