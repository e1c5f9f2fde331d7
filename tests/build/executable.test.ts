import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { BINARY } from "../support/fixture.ts";

Deno.test("abaplint parses a class in the minified executable", () => {
  const args = ["--demo", "call", "adt_syntax_check", '{"objectUri":"ZCL_INVOICE"}'];
  const { stdout, stderr } = spawnSync(BINARY, args, { env: {}, encoding: "utf8" });
  assert.match(stdout, /"valid":true/, stdout + stderr);
});
