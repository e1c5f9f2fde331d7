import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { pipeline, Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { limits } from "../../src/base/limits.ts";
import { startFixture, waitUntil } from "../support/fixture.ts";
import { MiB, runWithinLimits } from "./support.ts";

const SEARCH = /informationsystem\/search/;
const search = ["adt_search_objects", { query: "ZCL_INVOICE" }];
const assertSearchSucceeds = async (fixture) =>
  assert.match(JSON.stringify(await fixture.expectSuccess(...search)), /ZCL_INVOICE/);

/** Starts a reverse proxy to the simulator; `respond` handles the first search request instead. */
async function startReverseProxy(fixture, respond) {
  const state = { intercepted: false, closed: false };
  const server = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    if (SEARCH.test(url) && !state.intercepted) {
      state.intercepted = true;
      outgoing.on("close", () => state.closed = true);
      return respond(outgoing);
    }
    incoming.pipe(request(fixture.sap.url + url, { method, headers }, (response) => {
      response.pipe(outgoing.writeHead(response.statusCode, response.headers));
    }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  fixture.configure({ SAP_URL: `http://127.0.0.1:${server.address().port}`, ABAP_MCP_TIMEOUT: "20" });
  return { state, [Symbol.dispose]: () => (server.closeAllConnections(), void server.close()) };
}

function* repeatForever(chunk) {
  while (true) yield chunk;
}

/** One deflate stream of zeros: Z_FULL_FLUSH (3) makes its blocks independent, so they can be repeated. */
function createGzipBomb(mebibytes) {
  const firstBlock = gzipSync(Buffer.alloc(MiB), { finishFlush: 3 });
  return Buffer.concat([firstBlock, ...Array(mebibytes - 1).fill(firstBlock.subarray(10))]);
}

const oversizedResponders = {
  "an endless response": (outgoing) =>
    pipeline(Readable.from(repeatForever(Buffer.alloc(MiB, "x"))), outgoing, () => {}),
  "a gzip response that decompresses to 2 GiB": (outgoing) =>
    outgoing.writeHead(200, { "content-encoding": "gzip" }).end(createGzipBomb(2048)),
};

for (const [label, respond] of Object.entries(oversizedResponders)) {
  Deno.test(`${label} is aborted at the size limit, and the next call succeeds`, async () => {
    await using fixture = await startFixture();
    using proxy = await startReverseProxy(fixture, respond);
    const { message } = await runWithinLimits(
      fixture.child,
      500,
      label,
      () => fixture.expectFailure("limit", ...search),
    );
    assert.match(message, /response is larger than 64 MiB/);
    await waitUntil(() => proxy.state.closed, "the connection to close");
    await assertSearchSucceeds(fixture);
  });
}

const createSearchResponse = (content, prolog = "") => ({
  status: 200,
  headers: { "content-type": "application/xml" },
  body: `${prolog}<objectReferences>${content}</objectReferences>`,
});

Deno.test("resource exhaustion by XML responses", async (t) => {
  await using fixture = await startFixture();
  const assertLimitError = async (label, content, maxMiB) => {
    fixture.sap.failNext(SEARCH, createSearchResponse(content));
    const { message } = await runWithinLimits(
      fixture.child,
      maxMiB,
      label,
      () => fixture.expectFailure("limit", ...search),
    );
    await assertSearchSucceeds(fixture);
    return message;
  };

  await t.step("declared entities are not expanded", async () => {
    const entities = Array.from({ length: 12 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`);
    const doctype = `<!DOCTYPE r [<!ENTITY e0 "ha">${
      entities.join("")
    }<!ENTITY file SYSTEM "file://${fixture.envFile}">]>`;
    const hit = `<objectReference uri="/sap/bc/adt/oo/classes/zcl_invoice" type="CLAS/OC" name="ZCL_INVOICE"
      description="&e12; &file;"/>`;
    fixture.sap.failNext(SEARCH, createSearchResponse(hit, doctype));
    assert.match(
      JSON.stringify(await runWithinLimits(fixture.child, 200, "entities", () => fixture.expectSuccess(...search))),
      /"&e12; &file;"/,
    );
  });

  await t.step("nesting is accepted up to the depth limit and rejected above it", async () => {
    const createNestedXml = (depth) => "<a>".repeat(depth - 1) + "</a>".repeat(depth - 1);
    fixture.sap.failNext(SEARCH, createSearchResponse(createNestedXml(limits.xmlDepth)));
    await fixture.expectSuccess(...search);
    assert.match(
      await assertLimitError("201 levels", createNestedXml(limits.xmlDepth + 1), 200),
      /deeper than 200 levels/,
    );
    assert.match(await assertLimitError("a million levels", createNestedXml(1e6), 200), /deeper than 200 levels/);
  });

  await t.step("millions of elements or attributes are rejected within the memory limit", async () => {
    const tooMany = /more than 2000000 XML elements and attributes/;
    assert.match(await assertLimitError("15 million elements", "<a/>".repeat(15e6), 900), tooMany);
    assert.match(await assertLimitError("3 million attributes", `<a${' b=""'.repeat(3e6)}/>`, 900), tooMany);
  });
});
