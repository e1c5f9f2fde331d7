// A new process searches the sources that an earlier one has cached, and SAP confirms each text that it shows.
import assert from "node:assert/strict";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { backdateObjects } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";

const getClassName = (index) => `ZCL_MANY_${String(index).padStart(3, "0")}`;
const createSource = (index, comment) =>
  `CLASS ${getClassName(index)} DEFINITION PUBLIC.\n* ${comment}\nENDCLASS.\n` +
  `CLASS ${getClassName(index)} IMPLEMENTATION.\nENDCLASS.`;
const listNames = (entries = []) => entries.map(({ objectUri }) => /zcl_many_(\d+)/.exec(objectUri)[1]);

Deno.test("the source cache across restarts", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  for (let index = 0; index < 200; index++) {
    const source = createSource(index, index % 20 ? "other" : "needle");
    const includes = index % 4 ? undefined : { testclasses: "* tests" };
    sap.add({ type: "CLAS", name: getClassName(index), package: "$MANY", source, includes });
  }
  sap.add({ type: "PROG", name: "ZCACHED", source: "REPORT zcached." });
  backdateObjects(sap.system, new Date("2020-03-04T05:06:07Z"));
  async function callInNewProcess(tool, args, env = {}) {
    const server = await fixture.startAnotherServer(env);
    sap.clearRequests();
    const result = await server.call(tool, args);
    const counts = { tripCount: sap.countTrips(), requests: [...sap.requests] };
    await server.stop();
    assert.equal(server.getStderr().match(/sqlite|warning/i), null);
    return { ...result, ...result.json, ...counts };
  }
  const search = (pattern, env) => callInNewProcess("adt_grep", { pattern, package: "$MANY" }, env);
  const getCacheDirectory = () =>
    join(fixture.stateDir, "systems", readdirSync(join(fixture.stateDir, "systems"))[0], "source-cache");
  let expected;

  await t.step("two processes fill it at once", async () => {
    const results = await Promise.all([search("needle"), search("needle")]);
    expected = results[0].matches;
    assert.deepEqual([expected.length, results[1].matches], [10, expected]);
  });

  await t.step("a search takes 3 round trips and at most 10 requests", async () => {
    sap.latencyMs = 300;
    let result;
    // CPU load can delay a parallel request.
    for (let attempt = 0; attempt < 3 && result?.tripCount !== 3; attempt++) result = await search("needle");
    sap.latencyMs = 0;
    assert.deepEqual([result.matches, result.tripCount], [expected, 3]);
    assert(result.requests.length <= 10, `${result.requests.length} requests`);
  });

  await t.step("a source that the user may no longer read is not shown", async () => {
    const read = () => callInNewProcess("adt_read_source", { objectUri: "PROG ZCACHED" });
    await read();
    const { body, requests } = await read();
    assert.match(body, /REPORT zcached/);
    assert.equal(requests.find(({ path }) => path.endsWith("/source/main")).status, 304);

    sap.switches.unreadableObjects = [getClassName(20), "ZCACHED"];
    const [{ matches, notSearched }, refusedRead] = [await search("needle"), await read()];
    sap.switches.unreadableObjects = [];
    assert.deepEqual([matches, listNames(notSearched)], [expected.toSpliced(1, 1), ["020"]]);
    assert(refusedRead.isError && !refusedRead.text.includes("REPORT"));
    assert.equal((await read()).requests.find(({ path }) => path.endsWith("/source/main")).status, 200);
  });

  await t.step("saves, drafts, imports, new includes and deletions between two processes are found", async () => {
    sap.saveAs("COLLEAGUE", getClassName(0), createSource(0, "removed"));
    sap.saveAs("COLLEAGUE", getClassName(1), createSource(1, "needle"), { activate: false });
    sap.saveAs("COLLEAGUE", getClassName(2), createSource(2, "needle"));
    backdateObjects(sap.system, new Date("2019-01-01T00:01:02Z"), getClassName(2));
    sap.saveAs("COLLEAGUE", getClassName(3), "* needle", { include: "testclasses" });
    sap.remove(getClassName(20));
    const { matches } = await search("needle");
    assert.deepEqual(listNames(matches).slice(0, 4), ["001", "002", "003", "040"]);
    assert.deepEqual(listNames(matches.filter(({ draft }) => draft)), ["001"]);
    expected = matches;
  });

  await t.step("objects that entered or left the package since the last search count as SAP lists them", async () => {
    sap.add({ type: "CLAS", name: getClassName(200), package: "$MANY", source: createSource(200, "needle") });
    sap.remove(getClassName(180));
    sap.add({ type: "CLAS", name: getClassName(180), package: "$OTHER", source: createSource(180, "needle") });
    const { matches, requests } = await search("needle");
    assert.deepEqual(listNames(matches), listNames(expected).with(-1, "200"));
    assert(!requests.some(({ path, body }) => /zcl_many_180/i.test(path + body)));
  });

  await t.step("a second save with the same timestamp is found", async () => {
    const server = await fixture.startAnotherServer();
    const args = { pattern: "second", name: getClassName(5) };
    await server.expectSuccess("adt_ping");
    const savedAt = new Date();
    const save = (comment) => {
      sap.saveAs("COLLEAGUE", getClassName(5), createSource(5, comment));
      backdateObjects(sap.system, savedAt, getClassName(5));
    };
    save("first");
    assert.deepEqual((await server.expectSuccess("adt_grep", args)).matches, []);
    save("second");
    await server.stop();
    assert.deepEqual(listNames((await callInNewProcess("adt_grep", args)).matches), ["005"]);
  });

  await t.step("a damaged file is rebuilt, and ABAP_MCP_CACHE_MB=0 removes it", async () => {
    const args = { pattern: "needle", name: "ZCL_MANY_04*" };
    const countDownloads = ({ requests }) => requests.filter(({ path }) => /includes|batch/.test(path)).length;
    writeFileSync(join(getCacheDirectory(), "sources.db"), "damaged".repeat(1000));
    const results = [];
    for (const env of [{}, {}, { ABAP_MCP_CACHE_MB: "0" }]) results.push(await callInNewProcess("adt_grep", args, env));
    for (const { matches } of results) assert.deepEqual(listNames(matches), ["040"]);
    assert.deepEqual(results.map((result) => countDownloads(result) > 0), [true, false, true]);
    assert(!existsSync(getCacheDirectory()));
  });
});
