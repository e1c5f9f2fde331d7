import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { App } from "../../src/app/app.ts";
import { serveHttp } from "../../src/mcp/http.ts";
import { addClass, addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startFixture, startHttpServer } from "../support/fixture.ts";

const initialize = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "0" } },
};
const ping = { jsonrpc: "2.0", id: 2, method: "ping" };

/** Uses node:http because `fetch` does not send a custom Host header. */
function postMessage(url, headers, message = initialize) {
  return new Promise((resolve, reject) => {
    const allHeaders = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    };
    request(
      url,
      { method: "POST", headers: allHeaders, agent: false },
      (response) => response.resume().on("end", () => resolve(response)),
    )
      .on("error", reject).end(typeof message === "string" ? message : JSON.stringify(message));
  });
}

Deno.test("MCP over HTTP", async (t) => {
  await using fixture = await startFixture();
  await using http = await startHttpServer({ args: ["--env-file", fixture.envFile] });
  const authorization = `Bearer ${http.token}`;

  await t.step("a request needs the token, a loopback Host and no foreign Origin", async () => {
    const cases = [
      [200, { authorization }],
      [200, { authorization, origin: "http://localhost:6274" }],
      [401, {}],
      [401, { authorization: `${authorization}x` }],
      [403, { authorization, origin: "https://pages.example" }],
      [403, { authorization, origin: "http://localhost.pages.example" }],
      [403, { authorization, origin: "null" }],
      [403, { authorization, host: "pages.example" }],
      [404, { authorization, "mcp-session-id": "made-up" }],
    ];
    for (const [status, headers] of cases) {
      assert.equal((await postMessage(http.url, headers)).statusCode, status, JSON.stringify(headers));
    }
    assert.equal((await postMessage(http.url, { authorization }, "{not json")).statusCode, 400);
    assert.equal((await postMessage(http.url, { authorization, "content-length": 65 * 2 ** 20 }, " ")).statusCode, 413);
    assert(!http.getStderr().includes(http.token));
  });

  await t.step("a read by one client does not permit a full write by another", async () => {
    const [reader, otherClient] = [await http.connect(), await http.connect()];
    const writeArgs = {
      objectUri: addProgram(fixture.sap, "ZSHARED"),
      source: buildProgramSource("ZSHARED", "second"),
    };
    await reader.expectSuccess("adt_read_source", { objectUri: writeArgs.objectUri });
    await otherClient.expectFailure("conflict", "adt_write_source", writeArgs);
    await reader.expectSuccess("adt_write_source", writeArgs);
    assert.equal(fixture.sap.getSource("ZSHARED"), writeArgs.source);
  });

  await t.step("several clients edit one class concurrently", async () => {
    const objectUri = addClass(fixture.sap, "ZCL_SHARED", { methods: 4 });
    await Promise.all(
      [0, 1, 2, 3].map(async (n) =>
        (await http.connect()).expectSuccess("adt_edit_source", buildEdit(objectUri, `m${n} first`, `m${n} second`))
      ),
    );
    assert.doesNotMatch(fixture.sap.getSource("ZCL_SHARED", { version: "active" }), /first/);
  });

  await t.step("a terminated session returns 404", async () => {
    const { transport } = await http.connect();
    const headers = { authorization, "mcp-session-id": transport.sessionId };
    assert.equal((await postMessage(http.url, headers, ping)).statusCode, 200);
    await transport.terminateSession();
    assert.equal((await postMessage(http.url, headers, ping)).statusCode, 404);
  });

  await t.step("a token is generated once and persisted", async () => {
    const tokens = [];
    for (const _start of [1, 2]) {
      await using server = await startHttpServer({
        args: ["--env-file", fixture.envFile],
        env: { ABAP_MCP_HTTP_TOKEN: "" },
      });
      tokens.push(JSON.parse(readFileSync(join(fixture.stateDir, "http-token.json"), "utf8")).token);
      await (await server.connect(tokens[0])).expectSuccess("adt_ping");
      assert(!server.getStderr().includes(tokens[0]));
    }
    assert.equal(tokens[0], tokens[1]);
  });

  await t.step("a port in use is named in the error", async () => {
    const { code, stderr } = await fixture.runCommand(["--http", new URL(http.url).port]);
    assert.equal(code, 1);
    assert.match(stderr, /Cannot listen on 127.0.0.1:\d+/);
  });
});

Deno.test("an idle HTTP session is cleaned up", async () => {
  const app = new App({ isolated: true, environment: {} });
  const { server, url } = await serveHttp(app, { port: 0, token: "t", idleMs: 50 });
  const { headers } = await postMessage(url, { authorization: "Bearer t" });
  assert.equal(app.listeners.size, 1);
  while (app.listeners.size) await sleep(10);
  assert.equal(
    (await postMessage(url, { authorization: "Bearer t", "mcp-session-id": headers["mcp-session-id"] }, ping))
      .statusCode,
    404,
  );
  await new Promise((resolve) => server.close(resolve));
});
