// The whole sweep is `deno task test:faults`.
import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { getTestSeed } from "../support/seed.ts";
import { scenarios } from "./scenarios.ts";
import { runSweep } from "./sweep.ts";

Deno.test("every tool that writes has a scenario in the fault sweep", async () => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all" } });
  const writeTools = (await fixture.client.listTools()).tools.filter(({ annotations }) => !annotations.readOnlyHint);
  assert(writeTools.length > 0);
  // It is not annotated as read-only because `verify` runs harmless tests.
  const coveredTools = [...scenarios.map(({ tool }) => tool), "adt_review_transport"];
  assert.deepEqual(
    writeTools.map(({ name }) => name).filter((name) => !coveredTools.includes(name)),
    [],
  );
});

Deno.test("the invariants hold in a sample of the fault sweep", async () => {
  await runSweep(scenarios, (cases) => cases.slice(0, 60), {
    seed: getTestSeed("fault sweep sample"),
    workerCount: 4,
  });
});
