import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatSettingsFile } from "../../src/settings/load.ts";
import { startSimulator } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";

/** A writable main system, with the systems `qa` and `prd` beside it. Each has its own password. */
export async function startLandscape() {
  const fixture = await startFixture({ settings: { ABAP_MCP_SYSTEMS: "qa,prd" } });
  const simulators = { qa: await startSimulator(), prd: await startSimulator() };
  const configureSystem = (name, overrides = {}) => {
    const connection = {
      SAP_URL: simulators[name].url,
      SAP_USER: "DEVELOPER",
      SAP_PASSWORD: `${name}-secret`,
      SAP_CLIENT: "001",
    };
    writeFileSync(join(fixture.directory, `MCP.${name}.env`), formatSettingsFile({ ...connection, ...overrides }));
  };
  for (const [name, simulator] of Object.entries(simulators)) {
    simulator.setPassword("DEVELOPER", `${name}-secret`);
    configureSystem(name);
  }
  return {
    ...fixture,
    ...simulators,
    configureSystem,
    async [Symbol.asyncDispose]() {
      await fixture[Symbol.asyncDispose]();
      await Promise.all(Object.values(simulators).map((simulator) => simulator.close()));
    },
  };
}
