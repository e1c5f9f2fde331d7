// Records what the executable in `dist/` does. `released/` is its output for the executable and the simulator of commit
// a229e8a: `deno run -A tests/compatibility/record.ts DIRECTORY`. The state directory is as that executable wrote it,
// except for the placeholders of `getPlaceholders`. Its tokens and cookies were issued by the simulator.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { startFixture } from "../support/fixture.ts";
import { collectResults, groups } from "./calls.ts";
import * as state from "./state-directory.ts";

const [outputDirectory] = Deno.args;
// Fails if it exists, so that no snapshot is overwritten.
mkdirSync(outputDirectory);
const writeSnapshot = (name, value) =>
  state.writeFiles(outputDirectory, { [`${name}.json`]: `${JSON.stringify(value, null, 1)}\n` });

for (const [name, group] of Object.entries(groups)) writeSnapshot(`results/${name}`, await collectResults(group));

await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all" } });
const { tools } = await fixture.client.listTools();
writeSnapshot("tools", Object.fromEntries(tools.map(({ name, ...tool }) => [name, tool])));
const defaultServer = await fixture.startAnotherServer({ ABAP_MCP_TOOLSETS: "core" });
writeSnapshot("core-tools", (await defaultServer.client.listTools()).tools.map(({ name }) => name));
await defaultServer.stop();

const before = await state.populateStateDirectory(fixture);
writeSnapshot("objects", { before, after: state.exportLocalObjects(fixture.sap) });
const replacements = state.getPlaceholders(fixture.sap.url, new Date()).map((pair) => pair.toReversed());
state.writeFiles(join(outputDirectory, "state"), state.replaceInFiles(state.readFiles(fixture.stateDir), replacements));
