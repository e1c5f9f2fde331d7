// Runs `selftest` against a simulator of its own, without an MCP server.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startSimulator } from "../../src/sim/mod.ts";
import { captureState } from "../faults/state.ts";
import { createTempDirectory, runBinary } from "../support/fixture.ts";

export async function startSelftestFixture(simulatorOptions = {}, settings = {}) {
  const sap = await startSimulator(simulatorOptions);
  const directory = createTempDirectory();
  const reportPath = join(directory.path, "report.json");
  const stateDir = join(directory.path, "state");
  const env = {
    SAP_URL: sap.url,
    SAP_USER: "DEVELOPER",
    SAP_PASSWORD: "demo",
    SAP_CLIENT: "001",
    ABAP_MCP_SYSTEM_ROLE: "dev",
    ABAP_MCP_STATE_DIR: stateDir,
    ...settings,
  };
  const initialState = captureState(sap);
  return {
    sap,
    env,
    stateDir,
    async runSelftest(args = ["--yes"], overrides = {}) {
      const result = await runBinary(["selftest", "--report", reportPath, ...args], { env: { ...env, ...overrides } });
      const reportText = existsSync(reportPath) ? readFileSync(reportPath, "utf8") : "";
      return { ...result, reportText, report: reportText ? JSON.parse(reportText) : undefined };
    },
    assertUnchanged() {
      assert.deepEqual(captureState(sap), initialState);
      assert.deepEqual([sap.listLocks(), sap.rejectedLogons], [[], 0]);
    },
    async [Symbol.asyncDispose]() {
      sap.clearFaults();
      await sap.close();
      directory[Symbol.dispose]();
    },
  };
}

/** The answers that deviate, by probe id. */
export const getDeviations = ({ probes }) =>
  Object.fromEntries(probes.filter(({ status }) => status === "deviation").map(({ id, answer }) => [id, answer]));

export const listSteps = ({ steps }, expectedStatus) =>
  steps.filter(({ status }) => status === expectedStatus).map(({ subject, operation }) => `${subject}: ${operation}`)
    .sort();
