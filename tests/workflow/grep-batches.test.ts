// A search of many objects reads their sources in batches, and finds the same lines as with single requests.
import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

const BATCH = /^POST \S*communication\/batch/;
const getClassName = (index) => `ZCL_MANY_${String(index).padStart(3, "0")}`;

function addClasses(sap, count) {
  for (let index = 0; index < count; index++) {
    const name = getClassName(index);
    const source = `CLASS ${name} DEFINITION PUBLIC.\nENDCLASS.\n\n--B\nCLASS ${name} IMPLEMENTATION.\nENDCLASS.`;
    const includes = index % 10 === 3 ? { testclasses: `\n\n* Größe 金额 ${index}` } : undefined;
    sap.add({ type: "CLAS", name, package: "$MANY", source, includes });
  }
}

async function searchPackage(fixture, pattern = "Größe 金额") {
  fixture.sap.clearRequests();
  const { matches, objectsSearched, notSearched } = await fixture.expectSuccess("adt_grep", {
    pattern,
    package: "$MANY",
  });
  return { matches, objectsSearched, notSearched };
}

const countBatches = (sap) => sap.requests.filter(({ path }) => path.endsWith("/batch")).length;

Deno.test("adt_grep over 200 classes takes at most 10 round trips with batches", async () => {
  await using fixture = await startFixture({ sim: { latencyMs: 400 } });
  addClasses(fixture.sap, 200);
  assert.equal((await searchPackage(fixture)).matches.length, 20);
  assert(fixture.sap.countTrips() <= 10, `${fixture.sap.countTrips()} trips`);
  assert(fixture.sap.maxInFlight <= 8);
});

Deno.test("adt_grep with batches", async (t) => {
  await using fixture = await startFixture({ sim: { batchService: "absent" }, settings: { ABAP_MCP_CACHE_MB: "0" } });
  const { sap } = fixture;
  addClasses(sap, 24);
  const expected = await searchPackage(fixture);
  assert.deepEqual(expected.matches.map(({ lines }) => lines[0].line), [3, 3, 3]);
  assert.equal(countBatches(sap), 0);
  const searchInNewProcess = async () => {
    const server = await fixture.startAnotherServer();
    return { server, result: await searchPackage({ ...server, sap }) };
  };

  await t.step("finds the same lines, and another user's later draft", async () => {
    sap.switches.batchService = "served";
    const { server, result } = await searchInNewProcess();
    assert.deepEqual(result, expected);
    assert(countBatches(sap) > 0 && sap.requests.length < 30, `${sap.requests.length} requests`);
    sap.saveAs("COLLEAGUE", getClassName(5), "* later", { include: "macros", activate: false });
    const [match] = (await searchPackage({ ...server, sap }, "later")).matches;
    assert.deepEqual([match.draft, match.lines], [true, [{ line: 1, text: "* later" }]]);
  });

  const truncated = {
    status: 202,
    headers: { "content-type": "multipart/mixed; boundary=B" },
    body: "--B\r\ncontent-type: application/http\r\n\r\nHTTP/1.1 404  Not Found\r\n\r\n--B--",
  };
  for (
    const [name, fault] of Object.entries({
      "HTTP 500": 500,
      "an empty 200": { status: 200 },
      "missing parts": truncated,
    })
  ) {
    await t.step(`falls back to single requests after ${name}`, async () => {
      sap.failNext(BATCH, fault);
      assert.deepEqual((await searchInNewProcess()).result, expected);
    });
  }

  await t.step("falls back to single requests if the listed service is not served", async () => {
    sap.switches.batchService = "listedOnly";
    assert.deepEqual((await searchInNewProcess()).result, expected);
  });
});
