import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { BINARY, createToolCaller, startFixture, startHttpServer, waitUntil } from "../support/fixture.ts";
import { addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";

const ACCEPT = { action: "accept", content: { confirm: true } };

/** `host.respond` answers each elicitation, whose message is added to `host.messages`. */
async function connectHost(transport) {
  const client = new Client({ name: "tests", version: "0" }, { capabilities: { elicitation: {} } });
  const host = { ...createToolCaller(client), messages: [], [Symbol.asyncDispose]: () => client.close() };
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => (host.messages.push(params.message), host.respond()));
  await client.connect(transport);
  return host;
}

Deno.test("ABAP_MCP_CONFIRM=user", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_CONFIRM: "user" } });
  const { sap } = fixture;
  const args = ["--env-file", fixture.envFile];
  await using http = await startHttpServer({ args });
  await using stdioHost = await connectHost(new StdioClientTransport({ command: BINARY, args }));
  await using httpHost = await connectHost(
    new StreamableHTTPClientTransport(new URL(http.url), {
      requestInit: { headers: { authorization: `Bearer ${http.token}` } },
    }),
  );
  const saveDraft = (name, word) => sap.saveAs("COLLEAGUE", name, buildProgramSource(name, word), { activate: false });
  const arrangeEdit = (name) => {
    const objectUri = addProgram(sap, name);
    saveDraft(name, "draft");
    return buildEdit(objectUri, "draft", "edited", { confirm: true });
  };

  await t.step("confirm: true, a client that cannot ask, a decline and a timeout are no consent", async () => {
    const edit = arrangeEdit("ZREFUSED");
    for (let attempt = 0; attempt < 2; attempt++) {
      assert.match((await fixture.expectFailure("refused", "adt_edit_source", edit)).message, /cannot ask the user/);
    }
    const { code, stdout } = await fixture.runCommand(["call", "adt_edit_source", JSON.stringify(edit)]);
    assert.deepEqual([code, JSON.parse(stdout).error], [1, "refused"]);
    for (
      const response of [{ action: "decline" }, { action: "cancel" }, { action: "accept" }, {
        action: "accept",
        content: { confirm: false },
      }]
    ) {
      stdioHost.respond = () => response;
      const result = await stdioHost.expectFailure("refused", "adt_edit_source", edit);
      assert.match(result.consequences.join(), /COLLEAGUE/);
    }
    fixture.configure({ ABAP_MCP_TIMEOUT: "1" });
    httpHost.respond = () => new Promise(() => {});
    assert.match((await httpHost.expectFailure("refused", "adt_edit_source", edit)).message, /did not answer/);
    fixture.configure({ ABAP_MCP_TIMEOUT: undefined });
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("an acceptance over stdio or HTTP covers only what was shown", async () => {
    for (const [name, host] of [["ZSTDIO", stdioHost], ["ZHTTP", httpHost]]) {
      host.messages.length = 0;
      host.respond = () => {
        assert.deepEqual(sap.listLocks(), []);
        if (host.messages.length === 1) saveDraft(name, "newer draft");
        return ACCEPT;
      };
      assert.equal((await host.expectSuccess("adt_edit_source", arrangeEdit(name))).activated, true);
      assert.equal(host.messages.length, 2);
      assert.match(host.messages[0], new RegExp(`${name}.*${sap.url}.*COLLEAGUE`, "s"));
      assert.match(fixture.readAuditLog().at(-1).confirmed.join(), /COLLEAGUE/);
    }
  });

  await t.step("an answer after stillRunning is collected by the repeated call", async () => {
    const edit = arrangeEdit("ZSLOW");
    const { promise, resolve } = Promise.withResolvers();
    httpHost.messages.length = 0;
    httpHost.respond = () => promise;
    fixture.configure({ ABAP_MCP_ANSWER_WITHIN: "0.3" });
    assert((await httpHost.expectSuccess("adt_edit_source", edit)).stillRunning);
    resolve(ACCEPT);
    await waitUntil(async () => (await httpHost.expectSuccess("adt_edit_source", edit)).activated, "the activation");
    assert.equal(httpHost.messages.length, 1);
  });
});
