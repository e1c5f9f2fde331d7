import assert from "node:assert/strict";
import { CONTEXT_EXPIRIES, LOGON_EXPIRIES, startSimulator } from "../../src/sim/mod.ts";
import { RawClient } from "./raw-client.ts";

const PROGRAM = "programs/programs/zexpiry";

async function startWithProgram() {
  const sap = await startSimulator();
  sap.add({ type: "PROG", name: "ZEXPIRY", package: "$TMP", source: "REPORT zexpiry." });
  return sap;
}

Deno.test("an expired context loses its lock, and a save in it has no effect", async () => {
  await using sap = await startWithProgram();
  for (const expiry of CONTEXT_EXPIRIES) {
    const client = new RawClient(sap, { stateful: true });
    const handle = await client.lock(PROGRAM);
    sap.expireContexts(expiry);
    const path = `${PROGRAM}/source/main?lockHandle=${handle}`;
    const { status } = await client.send("PUT", path, "REPORT zother.", { "content-type": "text/plain" });
    const expectedStatus = expiry === "newContext" ? 423 : 400;
    assert.deepEqual(
      [status, sap.listLocks(), sap.getSource("ZEXPIRY")],
      [expectedStatus, [], "REPORT zexpiry."],
      expiry,
    );
  }
});

Deno.test("the cookie of an expired logon gets the configured response to a GET and a POST", async () => {
  await using sap = await startWithProgram();
  const statuses = {};
  for (const expiry of LOGON_EXPIRIES) {
    const client = new RawClient(sap);
    await client.get(PROGRAM);
    sap.expireLogons(expiry);
    const cookie = [...client.cookies].map((pair) => pair.join("=")).join("; ");
    statuses[expiry] = [];
    for (const method of ["GET", "POST"]) {
      const headers = { cookie, "x-csrf-token": client.token };
      const response = await fetch(`${sap.url}/sap/bc/adt/${PROGRAM}`, { method, headers, redirect: "manual" });
      const isLogonForm = /<form/.test(await response.text());
      statuses[expiry].push(isLogonForm ? `${response.status} form` : response.status);
    }
  }
  assert.deepEqual(statuses, {
    unauthorized: [401, 401],
    redirect: [302, 302],
    logonPage: ["200 form", "200 form"],
    samlPage: ["200 form", "200 form"],
    timedOut: [400, 400],
    postsTimedOut: [200, 400],
  });
});
