// Reads travel in batches without the caller's involvement, but only if they exceed the request limit.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { createBatchingClient } from "../../src/adt/batch.ts";
import { AdtClient } from "../../src/adt/client.ts";
import { runInContext, throwIfCancelled } from "../../src/base/call-context.ts";

const DISCOVERY = '<service><collection href="/sap/bc/adt/communication/batch"/></service>';

/** Each resource's body is its path. `partCounts` has the number of reads in each request. */
function createClientFixture(formatPart = (path) => `HTTP/1.1 200  OK\r\n\r\n${path}`) {
  const partCounts = [];
  const lookups = [];
  async function send({ path, body }) {
    const createResponse = (text, headers = {}) => ({ status: 200, headers: new Headers(headers), body: text });
    if (path.endsWith("/discovery")) return (lookups.push(path), createResponse(DISCOVERY));
    const paths = body ? [...body.matchAll(/^GET (\S+)/gm)].map((match) => match[1]) : [path];
    throwIfCancelled();
    partCounts.push(paths.length);
    await sleep(20);
    throwIfCancelled();
    if (!body) return createResponse(path);
    const parts = paths.map((each) => `--B\r\ncontent-type: application/http\r\n\r\n${formatPart(each)}\r\n`);
    return createResponse(`${parts.join("")}--B--`, { "content-type": "multipart/mixed; boundary=B" });
  }
  const adt = createBatchingClient(new AdtClient({ settings: { concurrency: 8 }, send }));
  const readResources = (count, signal = new AbortController().signal) =>
    runInContext({ signal }, () =>
      Promise.all(Array.from({ length: count }, async (_, index) => {
        assert.equal((await adt.send({ operation: "read", path: `item/${index}` })).body, `/sap/bc/adt/item/${index}`);
      })));
  return { partCounts, lookups, readResources };
}

Deno.test("batched reads", async (t) => {
  const { partCounts, lookups, readResources } = createClientFixture();
  await t.step("a small call sends single requests and no lookup", async () => {
    await readResources(20);
    assert.deepEqual([partCounts.splice(0), lookups], [Array(20).fill(1), []]);
  });
  await t.step("a large call starts without waiting for the lookup", async () => {
    await readResources(408);
    assert.deepEqual([partCounts.splice(0), lookups.length], [[...Array(8).fill(1), ...Array(16).fill(25)], 1]);
  });
  await t.step("reads are spread over all allowed requests", async () => {
    await readResources(8);
    await readResources(40);
    assert.deepEqual(partCounts.splice(0), [...Array(8).fill(1), ...Array(8).fill(5)]);
  });
  await t.step("a call does not wait for another call's reads, and survives their cancellation", async () => {
    const controller = new AbortController();
    const cancelledCall = assert.rejects(readResources(1000, controller.signal), { kind: "cancelled" });
    const otherCall = readResources(16);
    await sleep(5);
    controller.abort();
    await Promise.all([cancelledCall, otherCall, readResources(16)]);
    assert.deepEqual(partCounts.filter((count) => count !== 25), Array(16).fill(2));
  });
});

for (const head of ["403  Forbidden", "200  OK\r\ncontent-type: text/html", "200  OK\r\ncontent-type: a; charset=x"]) {
  Deno.test(`a part with ${JSON.stringify(head)} is repeated as a single request`, () =>
    createClientFixture(() => `HTTP/1.1 ${head}\r\n\r\nother`).readResources(40));
}
