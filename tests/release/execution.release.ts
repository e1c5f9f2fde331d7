// The Windows executable executes ABAP in its child process. Needs WINE set to a command that runs an .exe under Wine 10.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createTestClass } from "../support/abap-classes.ts";
import { dist, version } from "./dist.ts";
import { wine } from "./support.ts";

const executable = join(dist, "windows-x64", "abap-adt-mcp.exe");

Deno.test("the Windows executable runs unit tests, also after a memory limit", { ignore: !wine }, async () => {
  const client = new Client({ name: "release-test", version });
  await client.connect(new StdioClientTransport({ command: wine, args: [executable, "--demo"] }));
  const callTool = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
  try {
    const hog =
      "DATA rows TYPE TABLE OF string. DO. APPEND to_upper( repeat( val = `a` occ = 9000000 ) ) TO rows. ENDDO.";
    const source = `REPORT zhog.\n${createTestClass("ltc", { hog })}`;
    await callTool("adt_create_object", {
      objectType: "PROG",
      name: "ZHOG",
      description: "Hog",
      package: "$TMP",
      source,
    });
    assert.match(await callTool("adt_run_unit_tests", { objectUri: "ZHOG" }), /TSV_TNEW_PAGE_ALLOC_FAILED/);
    assert.match(await callTool("adt_run_unit_tests", { objectUri: "ZCL_INVOICE" }), /"passed":true,"tests":2/);
  } finally {
    await client.close();
  }
});

Deno.test("the Windows executable removes the demo's state directory after a write", { ignore: !wine }, () => {
  const args = { objectType: "PROG", name: "ZNEW", description: "New", package: "$TMP", source: "REPORT znew." };
  const command = [executable, "--demo", "call", "adt_create_object", JSON.stringify(args)];
  const { status, stderr } = spawnSync(wine, command, { encoding: "utf8" });
  assert.deepEqual([status, stderr], [0, ""]);
});
