// The protocol's own Inspector, conformance runner and successor client, fetched on demand.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { BINARY, createTempDirectory, startHttpServer } from "../support/fixture.ts";

async function runModule(specifier, args, cwd) {
  const command = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "-q", "--no-config", specifier, ...args],
    cwd,
  });
  const { success, stdout, stderr } = await command.output();
  const [output, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert(success, output + errors);
  return output;
}

Deno.test("the MCP Inspector lists the tools and calls one", async () => {
  using directory = createTempDirectory();
  const config = join(directory.path, "mcp.json");
  writeFileSync(config, JSON.stringify({ mcpServers: { abap: { command: BINARY, args: ["--demo"] } } }));
  const runInspector = async (...args) =>
    JSON.parse(
      await runModule("npm:@modelcontextprotocol/inspector@2.19.0/mcp-inspector", [
        "--cli",
        "--config",
        config,
        "--server",
        "abap",
        ...args,
      ], directory.path),
    );
  assert((await runInspector("--method", "tools/list")).tools.some(({ name }) => name === "adt_edit_source"));
  const { content } = await runInspector(
    "--method",
    "tools/call",
    "--tool-name",
    "adt_read_source",
    "--tool-arg",
    "objectUri=ZCL_INVOICE",
    "method=post",
  );
  assert.match(content[0].text, /METHOD post\./);
});

// The other scenarios need capabilities that we do not declare, or the runner's own sample tools and resources.
const scenarios = [
  "server-initialize",
  "ping",
  "tools-list",
  "tools-call-error",
  "resources-list",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

Deno.test("the conformance scenarios pass over HTTP", async (t) => {
  using directory = createTempDirectory();
  await using http = await startHttpServer({ args: ["--demo"] });
  // The runner cannot send a token.
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${http.token}` };
    const forwarded = request(http.url, { method: incoming.method, headers, agent: false }, (response) => {
      outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
      response.pipe(outgoing);
    }).on("error", () => outgoing.destroy());
    outgoing.on("close", () => forwarded.destroy());
    incoming.pipe(forwarded);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  for (const scenario of scenarios) {
    await t.step(scenario, async () => {
      const args = ["server", "--url", `http://127.0.0.1:${proxy.address().port}/mcp`, "--scenario", scenario];
      assert.match(
        await runModule("npm:@modelcontextprotocol/conformance@0.1.16", args, directory.path),
        /Passed: ([1-9]\d*)\/\1, 0 failed/,
      );
    });
  }
  proxy.closeAllConnections();
  await once(proxy.close(), "close");
});

/** Prints the negotiated revision and the result of one call. Its arguments are an executable, or a URL and a token. */
const SUCCESSOR_CLIENT_SCRIPT = `
import { Client, StreamableHTTPClientTransport } from "npm:@modelcontextprotocol/client@2.6.0";
import { StdioClientTransport } from "npm:@modelcontextprotocol/client@2.6.0/stdio";
const [target, token] = Deno.args;
const transport = token
  ? new StreamableHTTPClientTransport(new URL(target), { requestInit: { headers: { authorization: "Bearer " + token } } })
  : new StdioClientTransport({ command: target, args: ["--demo"] });
const client = new Client({ name: "tests", version: "0" }, { versionNegotiation: { mode: "auto" } });
await client.connect(transport);
const { tools } = await client.listTools();
const { content } = await client.callTool({ name: "adt_ping", arguments: {} });
console.log(JSON.stringify({ revision: client.getNegotiatedProtocolVersion(), toolCount: tools.length, text: content[0].text }));
await client.close();
// After an HTTP connection, the client keeps the event loop alive.
Deno.exit(0);
`;

Deno.test("the successor SDK's client connects in auto mode over stdio and HTTP", async () => {
  using directory = createTempDirectory();
  await using http = await startHttpServer({ args: ["--demo"] });
  writeFileSync(join(directory.path, "client.js"), SUCCESSOR_CLIENT_SCRIPT);
  for (const args of [[BINARY], [http.url, http.token]]) {
    const { revision, toolCount, text } = JSON.parse(await runModule("client.js", args, directory.path));
    assert.deepEqual([revision, toolCount > 0, JSON.parse(text).system], ["2025-11-25", true, "SIM"]);
  }
});
