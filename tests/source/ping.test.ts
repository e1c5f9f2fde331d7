import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

Deno.test("adt_ping names the toolsets that are off, and its advice turns them on", async () => {
  await using fixture = await startFixture();
  const { toolsetsOff, enableToolsets } = await fixture.expectSuccess("adt_ping");
  assert.deepEqual(toolsetsOff, ["repository", "git", "run", "debug"]);
  const [, name, value] = /(\w+)=(\S+)/.exec(enableToolsets);
  const server = await fixture.startAnotherServer({ [name]: [value, ...toolsetsOff].join() });
  const result = await server.expectSuccess("adt_ping");
  assert.deepEqual([result.toolsetsOff, result.enableToolsets], [undefined, undefined]);
});
