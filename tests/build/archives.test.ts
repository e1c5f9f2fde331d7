import assert from "node:assert/strict";
import { strFromU8, unzipSync } from "fflate";
import { createArchives } from "../../src/build/release.ts";
import { loadFromContent, requireConnection, VALID_SETTINGS } from "../settings/support.ts";

const executable = new TextEncoder().encode("a program");
const sources = [
  "src/main.ts",
  "node_modules/zod/index.js",
  "node_modules/zod/v4/index.js",
  "node_modules/@exodus/bytes/utf8.js",
];
const builtArchives = createArchives({ os: "win32", cpu: "x64" }, executable, sources);

Deno.test("the zip archive contains exactly the listed files", () => {
  const members = unzipSync(builtArchives.zip);
  const names = ["abap-adt-mcp.exe", "MCP.env.example", "guide.md", "LICENSE", "THIRD-PARTY-LICENSES.txt"];
  assert.deepEqual([Object.keys(members), members["abap-adt-mcp.exe"]], [names, executable]);
});

Deno.test("the license file covers Bun and the bundled packages", () => {
  const text = strFromU8(unzipSync(builtArchives.zip)["THIRD-PARTY-LICENSES.txt"]);
  assert.deepEqual([...text.matchAll(/^={80}\n(\S+)/gm)].map(([, name]) => name), ["Bun", "@exodus/bytes", "zod"]);
  assert.match(text, /JavaScriptCore.*Permission is hereby granted/s);
});

Deno.test("unset fields of the MCP bundle override no setting", () => {
  const members = unzipSync(builtArchives.mcpb);
  const { server, user_config: fields } = JSON.parse(strFromU8(members["manifest.json"]));
  assert.deepEqual([members[server.entry_point], fields.sap_password.sensitive], [executable, true]);

  const { env } = server.mcp_config;
  const defaults = JSON.parse(
    JSON.stringify(env).replace(/\$\{user_config\.(\w+)\}/g, (_, name) => fields[name].default),
  );
  for (const environment of [env, defaults]) {
    const settings = loadFromContent(`${VALID_SETTINGS}ABAP_MCP_SYSTEM_ROLE=qa`, environment);
    assert(settings.report.values.every(({ location }) => location !== "the environment"));
    assert.deepEqual([requireConnection(settings).hints, settings.writes.refusal?.kind], [[], "refused"]);
  }
});
