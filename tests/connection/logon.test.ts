import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { addProgram, buildEdit } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

const runEightInParallel = (operation) => Promise.all(Array.from({ length: 8 }, (_, index) => operation(index)));
const readArgs = { objectUri: "PROG RSPARAM" };

Deno.test("a wrong password reaches SAP once: from parallel calls, after a restart, until it is corrected", async () => {
  await using fixture = await startFixture({ sim: { latencyMs: 20 }, settings: { SAP_PASSWORD: "Wr0ng#secret" } });
  const failures = await runEightInParallel((index) =>
    index % 2
      ? fixture.expectFailure("logon", "adt_ping")
      : fixture.expectFailure("logon", "adt_edit_source", buildEdit("PROG ZX", "a", "b"))
  );
  assert(failures.every(({ next }) => next.includes(fixture.envFile)));
  await (await fixture.startAnotherServer()).expectFailure("logon", "adt_read_source", readArgs);
  assert.equal(fixture.sap.requests.length, 1);

  const stateFiles = readdirSync(fixture.stateDir, { recursive: true }).map((name) => join(fixture.stateDir, name))
    .filter((
      path,
    ) => statSync(path).isFile());
  assert.doesNotMatch(
    JSON.stringify([failures, fixture.getStderr(), stateFiles.map((path) => readFileSync(path, "utf8"))]),
    /Wr0ng/,
  );

  fixture.configure({ SAP_PASSWORD: "demo" });
  await fixture.expectSuccess("adt_read_source", readArgs);
  assert.equal(fixture.sap.rejectedLogons, 1);
});

Deno.test("concurrently started processes send a wrong password only once in total", async () => {
  await using fixture = await startFixture({ sim: { latencyMs: 100 }, settings: { SAP_PASSWORD: "wrong" } });
  const runs = await Promise.all([1, 2, 3, 4].map(() => fixture.runCommand(["call", "adt_ping"])));
  assert.deepEqual([runs.map(({ code }) => code), fixture.sap.rejectedLogons], [[1, 1, 1, 1], 1]);
});

Deno.test("a password changed in SAP during a session is rejected only once", async () => {
  await using fixture = await startFixture({ sim: { latencyMs: 20 } });
  await fixture.expectSuccess("adt_ping");
  fixture.sap.setPassword("DEVELOPER", "another");
  fixture.sap.expireLogons();
  await runEightInParallel(() => fixture.expectFailure("logon", "adt_read_source", readArgs));
  assert.equal(fixture.sap.rejectedLogons, 1);
});

Deno.test("parallel writes share one logon, which is renewed when it expires and ended on exit", async () => {
  await using fixture = await startFixture({ sim: { latencyMs: 10 } });
  const uris = Array.from({ length: 8 }, (_, index) => addProgram(fixture.sap, `ZP${index}`));
  await runEightInParallel((index) =>
    fixture.expectSuccess("adt_edit_source", buildEdit(uris[index], "first", "second"))
  );
  assert.equal(fixture.sap.listLogons().length, 1);
  assert(!fixture.sap.requests.some(({ status }) => status === 403));
  fixture.sap.expireLogons();
  await runEightInParallel((index) =>
    fixture.expectSuccess("adt_edit_source", buildEdit(uris[index], "second", "third"))
  );
  assert.equal(fixture.sap.listLogons().length, 1);
  assert.equal(await fixture.stop(), 0);
  assert.deepEqual([fixture.sap.listLogons(), fixture.sap.listContexts()], [[], []]);
});

Deno.test("overload, timeouts and unexpected responses", async (t) => {
  await using fixture = await startFixture({
    sim: { latencyMs: 40 },
    settings: { ABAP_MCP_CONCURRENCY: "4", ABAP_MCP_TIMEOUT: "1.5" },
  });
  const { sap } = fixture;
  const measureConcurrency = async () => {
    sap.clearRequests();
    await runEightInParallel(() => fixture.expectSuccess("adt_read_source", readArgs));
    return sap.maxInFlight;
  };

  await t.step("concurrent requests are limited; the limit shrinks on HTTP 503 and recovers", async () => {
    assert.equal(await measureConcurrency(), 4);
    // An interface has no plug-ins, so its read is a single request.
    const readInterface = () => fixture.expectSuccess("adt_read_source", { objectUri: "INTF ZIF_INVOICE" });
    sap.failNext("GET", 503, { times: 3 });
    await readInterface();
    sap.clearRequests();
    await Promise.all([1, 2, 3].map(readInterface));
    assert(sap.maxInFlight <= 2);
    await measureConcurrency();
    assert.equal(await measureConcurrency(), 4);
  });

  await t.step("a request without a response times out", async () => {
    sap.failNext("GET", "hang");
    assert.match((await fixture.expectFailure("timeout", "adt_read_source", readArgs)).next, /ABAP_MCP_TIMEOUT/);
  });

  await t.step("an HTML page is not returned as source, and credentials that it echoes are redacted", async () => {
    const { cookie } = sap.requests.at(-1).headers;
    const body =
      `<html><title>Gateway</title><body>Blocked request with Cookie: ${cookie}; password demo</body></html>`;
    sap.failNext("GET", { status: 200, body, headers: { "content-type": "text/html" } });
    const { message } = await fixture.expectFailure("unreadable", "adt_read_source", readArgs);
    assert.match(message, /HTML page: Gateway Blocked request/);
    assert(!message.includes(/SAP_SESSIONID\w+=([^;]+)/.exec(cookie)[1]) && !message.includes("demo"));
  });

  await t.step("a redirect is not followed", async () => {
    await using otherFixture = await startFixture();
    sap.failNext("GET", {
      status: 302,
      body: "",
      headers: { location: `${otherFixture.sap.url}/sap/bc/adt/discovery?ticket=abc` },
    });
    assert.doesNotMatch((await fixture.expectFailure("unreadable", "adt_read_source", readArgs)).message, /ticket/);
    await fixture.expectFailure("input", "adt_read_source", {
      objectUri: `${otherFixture.sap.url}/sap/bc/adt/programs/programs/rsparam`,
    });
    assert.deepEqual(otherFixture.sap.requests, []);
  });
});
