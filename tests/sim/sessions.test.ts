import assert from "node:assert/strict";
import { getXmlValues, RawClient, summarizeError, testWithSimulator } from "./raw-client.ts";

const PROGRAM = "programs/programs/zp";
const TEXT = { "content-type": "text/plain" };
const addProgram = (sap) => sap.add({ type: "PROG", name: "ZP", source: "REPORT zp." });
const putSource = (client, handle) =>
  client.send("PUT", `${PROGRAM}/source/main?lockHandle=${handle}`, 'REPORT zp. "', TEXT);

testWithSimulator("five wrong passwords lock the user; a missing one does not count", async (sap, client) => {
  assert.equal((await client.get("discovery", { authorization: "" })).status, 401);
  assert.equal(sap.rejectedLogons, 0);
  const wrongPasswordClient = new RawClient(sap, { password: "wrong" });
  for (let attempt = 0; attempt < 5; attempt++) assert.equal((await wrongPasswordClient.get("discovery")).status, 401);
  assert.equal(sap.rejectedLogons, 5);
  assert.equal((await client.get("discovery")).status, 401);
  sap.setPassword("DEVELOPER", "demo");
  assert.equal((await client.get("discovery")).status, 200);
});

testWithSimulator("the session cookie authenticates until it expires", async (sap) => {
  const client = new RawClient(sap);
  await client.get("discovery");
  assert.equal((await client.get("discovery", { authorization: "" })).status, 200);
  assert.equal(sap.listLogons().length, 1);
  sap.expireLogons();
  assert.equal((await client.get("discovery", { authorization: "" })).status, 401);
  assert.equal((await client.get("discovery?sap-client=999")).status, 401);
});

testWithSimulator("a write needs the CSRF token, which any GET can fetch", async (sap, client) => {
  addProgram(sap);
  const { headers } = await client.get(`${PROGRAM}/source/main`);
  sap.rotateCsrfTokens();
  const refused = await client.tryLock(PROGRAM);
  assert.deepEqual([refused.status, refused.headers.get("x-csrf-token"), sap.listLocks()], [403, "Required", []]);
  const missing = await client.get("oo/classes/zcl_none", { "x-csrf-token": "fetch" });
  const notModified = await client.get(`${PROGRAM}/source/main`, {
    "x-csrf-token": "Fetch",
    "if-none-match": headers.get("etag"),
  });
  assert.deepEqual([summarizeError(missing), notModified.status], ["404 ResourceNotFound SADT_RESOURCE/002", 304]);
  client.token = notModified.headers.get("x-csrf-token");
  assert.equal(missing.headers.get("x-csrf-token"), client.token);
  assert.equal((await client.tryLock(PROGRAM)).status, 200);
});

testWithSimulator("HEAD on a discovery document also fetches the token", async (sap, client) => {
  addProgram(sap);
  await client.get("compatibility/graph");
  for (const path of ["core/discovery", "discovery", "compatibility/graph"]) {
    sap.rotateCsrfTokens();
    const { status, headers, body } = await client.send("HEAD", path, undefined, { "x-csrf-token": "fetch" });
    client.token = headers.get("x-csrf-token");
    assert.deepEqual([status, body], [200, ""]);
    assert.equal((await client.unlock(PROGRAM, await client.lock(PROGRAM))).status, 200);
  }
});

testWithSimulator("a lock belongs to one context, even among those of one logon", async (sap, client) => {
  addProgram(sap);
  const handle = await client.lock(PROGRAM);
  const sibling = Object.assign(new RawClient(sap), client, { cookies: new Map(client.cookies) });
  sibling.cookies.delete("sap-contextid");
  assert.equal(summarizeError(await sibling.tryLock(PROGRAM)), "403 ResourceNoAccess EU/510");
  assert.equal(summarizeError(await putSource(sibling, handle)), "423 ResourceInvalidLockHandle SADT_RESOURCE/026");
  assert.equal((await sibling.unlock(PROGRAM, handle)).status, 200);
  assert.equal(summarizeError(await client.tryLock(PROGRAM)), "403 ResourceNoAccess EU/510");
  assert.deepEqual([sap.listLogons().length, sap.listContexts().length, sap.listLocks()], [1, 2, [{
    name: "ZP",
    user: "DEVELOPER",
  }]]);
  await sibling.get("/sap/public/bc/icf/logoff");
  assert.deepEqual([sap.listLogons(), sap.listContexts(), sap.listLocks()], [[], [], []]);
});

testWithSimulator("a stateless request ends the context, and an expired one is a 400", async (sap, client) => {
  addProgram(sap);
  const handle = await client.lock(PROGRAM);
  await client.get(PROGRAM, { "x-sap-adt-sessiontype": "stateless" });
  assert.deepEqual([sap.listLocks(), (await putSource(client, handle)).status], [[], 423]);
  sap.expireContexts();
  const { status, headers } = await client.get(PROGRAM);
  assert.deepEqual([status, headers.get("sap-err-id")], [400, "ICMENOSESSION"]);
});

for (const release of ["740", "750"]) {
  for (const statefulEnhancement of [false, true]) {
    testWithSimulator(
      `${release} keeps a lock only with the enhancement: ${statefulEnhancement}`,
      async (sap, client) => {
        addProgram(sap);
        assert.equal((await putSource(client, await client.lock(PROGRAM))).status, statefulEnhancement ? 200 : 423);
      },
      { release, statefulEnhancement },
    );
  }
}

testWithSimulator("injected faults occur before or after the request takes effect", async (sap, client) => {
  addProgram(sap);
  const handle = await client.lock(PROGRAM);
  for (const [fault, status] of [[503, 503], ["html200", 200], ["logonPage", 200], [{ status: 418 }, 418]]) {
    sap.failNext("PUT", fault);
    assert.deepEqual([(await putSource(client, handle)).status, sap.listInactive()], [status, []]);
  }
  sap.failNext(/^PUT .*lockHandle/, "dropBefore");
  await assert.rejects(putSource(client, handle));
  assert.deepEqual(sap.listInactive(), []);
  sap.failNext((request) => request.method === "PUT", "dropAfter");
  await assert.rejects(putSource(client, handle));
  assert.deepEqual([sap.listInactive(), sap.listLocks().length], [["ZP"], 1]);
  sap.failNext("PUT", 500);
  assert.deepEqual([(await putSource(client, handle)).status, sap.listLocks()], [500, []]);
});

testWithSimulator("a slow request blocks its context, and a hanging one does not", async (sap, client) => {
  addProgram(sap);
  const handle = await client.lock(PROGRAM);
  const abort = new AbortController();
  sap.failNext("GET", "hang");
  const hanging = client.send("GET", PROGRAM, undefined, {}, abort.signal);
  await sap.waitFor("GET");
  sap.failNext("PUT", { delayMs: 50 });
  const slow = putSource(client, handle);
  await sap.waitFor("PUT");
  await client.unlock(PROGRAM, handle);
  assert.deepEqual([(await slow).status, sap.listLocks()], [200, []]);
  abort.abort();
  await assert.rejects(hanging);
});

testWithSimulator(
  "hooks run before and after the request, and an outage drops connections but keeps locks",
  async (sap, client) => {
    addProgram(sap);
    const lockCounts = [];
    sap.beforeNext(/_action=LOCK/, () => lockCounts.push(sap.listLocks().length));
    sap.afterNext(/_action=LOCK/, () => lockCounts.push(sap.listLocks().length));
    await client.lock(PROGRAM);
    sap.startOutage(60_000);
    await assert.rejects(client.get(PROGRAM));
    sap.clearFaults();
    assert.deepEqual([lockCounts, getXmlValues((await client.get(PROGRAM)).body, "name")[0], sap.listLocks().length], [
      [0, 1],
      "ZP",
      1,
    ]);
  },
);

testWithSimulator("concurrent requests count as one round trip", async (sap) => {
  const client = new RawClient(sap);
  await client.get("discovery");
  const allArrived = Promise.withResolvers();
  for (const n of [1, 2, 3]) {
    sap.beforeNext(new RegExp(`n=${n}`), () => (sap.requests.length === 4 && allArrived.resolve(), allArrived.promise));
  }
  await Promise.all([1, 2, 3].map((n) => client.get(`discovery?n=${n}`)));
  assert.deepEqual([sap.countTrips(), sap.maxInFlight, sap.requests.at(-1).user], [2, 3, "DEVELOPER"]);
});
