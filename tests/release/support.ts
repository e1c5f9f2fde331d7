// Shared steps of the tests that run a release archive.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { dist, version } from "./dist.ts";

/** A command that runs an .exe under Wine 10. */
export const wine = Deno.env.get("WINE");

export function installDebianPackages(...names) {
  if (spawnSync("dpkg", ["-s", ...names]).status === 0) return;
  const [program, ...args] = [...Deno.uid() === 0 ? [] : ["sudo"], "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"];
  execFileSync(program, [...args, "update", "-qq"], { stdio: "inherit" });
  execFileSync(program, [...args, "install", "-y", "-qq", ...names], { stdio: "inherit" });
}

export async function startSimulatorProcess(args = [], env = undefined) {
  const options = { env, stdio: ["pipe", "pipe", "inherit"] };
  const child = spawn(join(dist, "abap-adt-mcp"), ["sim", "--port", "0", ...args], options);
  const [line] = await once(createInterface(child.stdout), "line");
  return { url: /http\S+/.exec(line)[0], [Symbol.dispose]: () => child.kill() };
}

/** Creates a class, edits and activates it, and reads the active version back. */
export async function assertEditWorkflow(server, objectUri = "ZCL_RELEASED") {
  const marker = "* 已修改 수정됨";
  const client = new Client({ name: "release-test", version });
  await client.connect(new StdioClientTransport(server));
  const callTool = async (name, args) => {
    const { isError, content } = await client.callTool({ name, arguments: args });
    assert(!isError, JSON.stringify(content));
    return content.map(({ text }) => text).join("\n");
  };
  try {
    const source =
      `CLASS ${objectUri} DEFINITION PUBLIC.\nENDCLASS.\n* first\nCLASS ${objectUri} IMPLEMENTATION.\nENDCLASS.`;
    await callTool("adt_create_object", {
      objectType: "CLAS",
      name: objectUri,
      description: "Released",
      package: "$TMP",
      source,
    });
    await callTool("adt_edit_source", { objectUri, edits: [{ oldString: "* first", newString: marker }] });
    assert((await callTool("adt_read_source", { objectUri, version: "active" })).includes(marker));
  } finally {
    await client.close();
  }
}
