import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { request } from "node:http";
import { limits } from "../../src/base/limits.ts";
import { addProgram, buildEdit, getProgramUri } from "../support/objects.ts";
import { parseToolResult, startFixture, startHttpServer, waitUntil } from "../support/fixture.ts";
import { createProgramOfSize, MiB, runWithinLimits } from "./support.ts";

const TOO_LARGE = /message is larger than 64 MiB/;

function createRequest({ url, token }, headers = {}, method = "POST") {
  const accept = "application/json, text/event-stream";
  return request(url, {
    method,
    agent: false,
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", accept, ...headers },
  });
}

async function readResponse(httpRequest) {
  const [response] = await once(httpRequest, "response");
  return { status: response.statusCode, text: (await response.setEncoding("utf8").toArray()).join("") };
}

/** Initializes an MCP session and returns its open event stream. */
async function openEventStream(http) {
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "tests", version: "0" } };
  const initializeRequest = createRequest(http).end(
    JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }),
  );
  const [initializeResponse] = await once(initializeRequest, "response");
  const session = { "mcp-session-id": initializeResponse.resume().headers["mcp-session-id"] };
  const [stream] = await once(createRequest(http, session, "GET").end(), "response");
  return stream.on("error", () => {});
}

Deno.test("a source at the size limit can be read, edited, written and undone; a longer one is rejected", async () => {
  await using fixture = await startFixture();
  await using http = await startHttpServer({ args: ["--env-file", fixture.envFile] });
  // 漢 takes 3 bytes in SAP's UTF-8 response, and 6 in the JSON of a host that escapes it.
  const source = createProgramOfSize("ZHUGE", limits.sourceChars, "漢");
  const objectUri = addProgram(fixture.sap, "ZHUGE", { source });
  const assertActiveSource = (word) =>
    assert(fixture.sap.getSource("ZHUGE", { version: "active" }) === source.replace("first", word));
  const { totalLines } = await runWithinLimits(
    fixture.child,
    500,
    "read",
    () => fixture.expectSuccess("adt_read_source", { objectUri }),
  );
  assert.match(
    (await fixture.expectSuccess("adt_read_source", { objectUri, startLine: totalLines })).body,
    /WRITE 'first'/,
  );

  await runWithinLimits(
    fixture.child,
    1200,
    "edit",
    () => fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "again")),
  );
  assertActiveSource("again");
  const editOverLimit = () =>
    fixture.expectFailure("limit", "adt_edit_source", buildEdit(objectUri, "again", "longer"));
  assert.match(
    (await runWithinLimits(fixture.child, 1200, "edit over the size limit", editOverLimit)).message,
    /8388609 characters/,
  );
  assertActiveSource("again");

  const { revision } = await fixture.expectSuccess("adt_read_source", { objectUri });
  const args = { objectUri, source: source.replace("first", "third"), expectedRevision: revision };
  const call = { jsonrpc: "2.0", id: 99, method: "tools/call", params: { name: "adt_write_source", arguments: args } };
  const httpRequest = createRequest(http, { "mcp-session-id": (await http.connect()).transport.sessionId });
  const escaped = JSON.stringify(call).replaceAll("漢".repeat(78), "\\u6f22".repeat(78));
  const { text } = await runWithinLimits(http.child, 1200, "write", () => readResponse(httpRequest.end(escaped)));
  const { activated, changeId } = parseToolResult(JSON.parse(/^data: (.*)/m.exec(text)[1]).result).json;
  assert(activated, text);
  assertActiveSource("third");

  await runWithinLimits(fixture.child, 1200, "undo", () => fixture.expectSuccess("adt_undo", { changeId }));
  assertActiveSource("again");
  assert.deepEqual(fixture.sap.listLocks(), []);
});

Deno.test("stdio limits", async (t) => {
  await using fixture = await startFixture();
  const objectUri = addProgram(fixture.sap, "ZSMALL");

  await t.step("a line of 512 MiB is not kept in memory", async () => {
    await runWithinLimits(fixture.child, 400, "512 MiB on stdin", async () => {
      const chunk = Buffer.alloc(MiB, "x");
      for (let sent = 0; sent < 512; sent++) {
        if (!fixture.child.stdin.write(chunk)) await once(fixture.child.stdin, "drain");
      }
      fixture.child.stdin.write("\n");
      await fixture.expectSuccess("adt_ping");
    });
  });

  await t.step("a message over the size limit gets an error response", async () => {
    const writeOversizedSource = () =>
      fixture.call("adt_write_source", { objectUri, source: "x".repeat(limits.messageBytes) });
    await runWithinLimits(
      fixture.child,
      400,
      "64 MiB message",
      () => assert.rejects(writeOversizedSource(), TOO_LARGE),
    );
    assert.deepEqual(fixture.listWriteRequests(), []);
    await fixture.expectSuccess("adt_ping");
  });

  await t.step("more edits than the limit are refused", async () => {
    const edits = Array(limits.edits + 1).fill({ oldString: "first", newString: "first" });
    assert.match((await fixture.expectFailure("limit", "adt_edit_source", { objectUri, edits })).message, /1001 edits/);
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("calls over the queue limit are rejected, and all queued calls complete", async () => {
    const { promise: unblocked, resolve: unblock } = Promise.withResolvers();
    fixture.sap.beforeNext("PUT", () => unblocked);
    const blockedCall = fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
    await fixture.sap.waitFor("PUT");
    const queued = Array.from(
      { length: limits.queuedCalls - 1 },
      () => fixture.expectFailure("input", "adt_edit_source", buildEdit(objectUri, "first", "third")),
    );
    const readSource = () => fixture.expectFailure("limit", "adt_read_source", { objectUri: getProgramUri("ZSMALL") });
    assert.match(
      (await runWithinLimits(fixture.child, 400, "call 257", readSource)).message,
      /256 calls are already running/,
    );
    unblock();
    await Promise.all([blockedCall, ...queued]);
    await fixture.expectSuccess("adt_ping");
  });
});

Deno.test("HTTP limits", async (t) => {
  await using fixture = await startFixture();
  await using http = await startHttpServer({ args: ["--env-file", fixture.envFile] });
  const firstClient = await http.connect();

  await t.step("an endless request body is rejected at the size limit", async () => {
    const httpRequest = createRequest(http).on("error", () => {});
    let response;
    const responsePromise = readResponse(httpRequest).then((received) => response = received);
    await runWithinLimits(http.child, 400, "endless POST", async () => {
      const chunk = Buffer.alloc(MiB, "x");
      while (!response) {
        await Promise.race([
          responsePromise,
          new Promise((resolve) => httpRequest.write(chunk, resolve)),
        ]);
      }
    });
    httpRequest.destroy();
    assert.equal(response.status, 413);
    assert.match(response.text, TOO_LARGE);
    await firstClient.expectSuccess("adt_ping");
  });

  await t.step("a cancelled call does not keep its connection open", async () => {
    const headers = { "mcp-session-id": firstClient.transport.sessionId };
    const sendMessage = (message) =>
      readResponse(createRequest(http, headers).end(JSON.stringify({ jsonrpc: "2.0", ...message })));
    fixture.sap.failNext(/search/, "hang");
    const arrived = fixture.sap.waitFor(/search/);
    let ended;
    sendMessage({
      id: "slow",
      method: "tools/call",
      params: { name: "adt_search_objects", arguments: { query: "Z*" } },
    })
      .then(() => ended = true);
    await arrived;
    await sendMessage({ method: "notifications/cancelled", params: { requestId: "slow" } });
    await waitUntil(() => ended, "the response to end");
  });

  await t.step("a client over the session limit is rejected until another disconnects", async () => {
    const eventStreams = [];
    while (eventStreams.length < limits.httpSessions - 1) eventStreams.push(await openEventStream(http));
    await runWithinLimits(
      http.child,
      400,
      "session 101",
      () => assert.rejects(http.connect(), /100 sessions are open/),
    );
    eventStreams[0].destroy();
    let nextClient;
    await waitUntil(async () => nextClient = await http.connect().catch(() => undefined), "a free session slot");
    await Promise.all([firstClient, nextClient].map((client) => client.expectSuccess("adt_ping")));
    for (const stream of eventStreams) stream.destroy();
  });
});
