import assert from "node:assert/strict";
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ACTIVATION, addProgram, buildEdit, buildProgramSource, LOCK, UNLOCK } from "../support/objects.ts";
import { startFixture, waitUntil } from "../support/fixture.ts";

const countSaves = (sap) => sap.requests.filter(({ method }) => method === "PUT").length;

Deno.test("a write releases its lock", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  let programCount = 0;
  /** Runs `test` on a new program, then asserts that its source contains `expectedWord` and that no lock remains. */
  const runLockStep = (name, expectedWord, test) =>
    t.step(name, async () => {
      const program = `ZLOCKED${programCount++}`;
      sap.clearRequests();
      await test(buildEdit(addProgram(sap, program), "first", "second"), program);
      sap.clearFaults();
      assert.deepEqual([sap.listLocks(), sap.getSource(program)], [[], buildProgramSource(program, expectedWord)]);
    });

  await runLockStep("lock, save and unlock share a dedicated context", "second", async (change) => {
    await fixture.expectSuccess("adt_edit_source", change);
    const contextRequests = sap.requests.filter(({ headers }) => /sap-contextid/.test(headers.cookie ?? ""));
    assert.deepEqual(
      contextRequests.map(({ method, query, headers }) =>
        `${query._action ?? method} ${headers["x-sap-adt-sessiontype"]}`
      ),
      ["LOCK stateful", "PUT stateful", "UNLOCK stateful", "GET stateless"],
    );
  });

  await runLockStep("the unlock gets a 200 but has no effect", "second", async (change) => {
    sap.failNext(UNLOCK, { status: 200 });
    await fixture.expectSuccess("adt_edit_source", { ...change, activate: false });
  });

  await runLockStep("the save returns HTTP 500", "first", async (change) => {
    sap.failNext("PUT", 500);
    assert.equal((await fixture.expectFailure("sap", "adt_edit_source", change)).written, false);
  });

  await runLockStep("the save response is lost: the source is read back, not resent", "second", async (change) => {
    sap.failNext("PUT", "dropAfter");
    assert.equal((await fixture.expectSuccess("adt_edit_source", change)).activated, true);
    assert.equal(countSaves(sap), 1);
  });

  await runLockStep("the activation response is lost", "second", async (change) => {
    sap.failNext(ACTIVATION, "dropAfter");
    assert.equal((await fixture.expectSuccess("adt_edit_source", change)).activated, true);
  });

  await runLockStep("the lock response is lost", "first", async (change) => {
    sap.failNext(LOCK, "dropAfter");
    await fixture.expectFailure("network", "adt_edit_source", change);
  });

  await runLockStep("the unlock returns an HTML page", "second", async (change) => {
    sap.failNext(UNLOCK, "html200");
    await fixture.expectSuccess("adt_edit_source", change);
  });

  await runLockStep("the context expires before and while the lock is held", "second", async (change) => {
    sap.expireContexts();
    sap.beforeNext("PUT", () => sap.expireContexts());
    await fixture.expectSuccess("adt_edit_source", change);
  });

  await runLockStep(
    "the CSRF token expires while the lock is held, and is renewed in the same logon",
    "second",
    async (change) => {
      sap.afterNext(LOCK, () => sap.rotateCsrfTokens());
      await fixture.expectSuccess("adt_edit_source", change);
      assert.equal(sap.listLogons().length, 1);
      assert.equal(sap.requests.filter(({ query }) => query._action === "LOCK").length, 1);
    },
  );

  await runLockStep("SAP responds to a stale CSRF token with a logon page", "second", async (change) => {
    sap.failNext("PUT", {
      status: 401,
      body: '<html><input type="password"></html>',
      headers: { "content-type": "text/html" },
    });
    await fixture.expectSuccess("adt_edit_source", change);
  });

  await runLockStep("the logon expires while the lock is held", "second", async (change) => {
    sap.beforeNext("PUT", () => sap.expireLogons());
    await fixture.expectSuccess("adt_edit_source", change);
  });

  await runLockStep("the call is cancelled while the save hangs", "first", async (change) => {
    const abort = new AbortController();
    sap.failNext("PUT", "hang");
    sap.waitFor("PUT").then(() => abort.abort());
    await assert.rejects(fixture.call("adt_edit_source", change, { signal: abort.signal }));
    await waitUntil(() => fixture.readAuditLog().at(-1).status === "cancelled", "the audit line");
  });

  await runLockStep("a two-second network outage occurs during the save", "second", async (change) => {
    sap.afterNext("PUT", () => sap.startOutage(2000));
    assert.equal((await fixture.expectSuccess("adt_edit_source", change)).activated, true);
    assert.equal(countSaves(sap), 1);
  });

  for (const signal of [undefined, "SIGTERM", "SIGINT"]) {
    await runLockStep(signal ?? "stdin closes", "first", async (change) => {
      const server = await fixture.startAnotherServer();
      sap.failNext("PUT", "hang");
      server.call("adt_edit_source", change).catch(() => {});
      await sap.waitFor("PUT");
      await server.stop(signal);
      assert.equal(sap.listLogons().length, 1);
    });
  }

  await runLockStep(
    "a failed unlock is reported with the original error, and retried later",
    "first",
    async (change) => {
      const errorResponse = {
        status: 400,
        body:
          `<exc:exception xmlns:exc="x"><type id="ExceptionResourceBadRequest"/><message>No</message></exc:exception>`,
        headers: {},
      };
      sap.failNext("PUT", errorResponse);
      sap.afterNext(
        LOCK,
        () =>
          sap.failNext(({ method, headers }) => method !== "PUT" && /sap-contextid/.test(headers.cookie ?? ""), {
            status: 502,
            body: "Bad Gateway",
            headers: {},
          }, { times: 2 }),
      );
      const { message, lockMayRemain } = await fixture.expectFailure("sap", "adt_edit_source", change);
      assert.match(message, /Cannot save.*No/);
      assert.match(lockMayRemain, /ZLOCKED/);
      await waitUntil(() => sap.listLocks().length === 0, "the lock to be released");
    },
  );
});

Deno.test("lock recovery after SIGKILL", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const killPoints = [["the lock", LOCK, "hangAfter"], ["the save", "PUT", "hang"], [
    "the save response",
    "PUT",
    "hangAfter",
  ], ["the unlock", UNLOCK, "hang"]];

  for (const [index, [phase, request, fault]] of killPoints.entries()) {
    await t.step(`killed at ${phase}: the next process releases the lock on startup`, async () => {
      const killedServer = await fixture.startAnotherServer();
      sap.failNext(request, fault);
      const requestArrived = sap.waitFor(request);
      killedServer.call("adt_edit_source", buildEdit(addProgram(sap, `ZKILLED${index}`), "first", "second")).catch(
        () => {},
      );
      await requestArrived;
      await waitUntil(() => sap.listLocks().length === 1, "the lock");

      const otherServer = await fixture.startAnotherServer();
      const expectLockConflict = () =>
        otherServer.expectFailure("locked", "adt_edit_source", buildEdit(`PROG ZKILLED${index}`, "WRITE", "WRITE /"));
      if (index === 0) {
        assert.match((await expectLockConflict()).message, /Another abap-adt-mcp process is still changing/);
      }
      // Without the object's file lock, the call reaches the SAP lock, which it must not release while its owner runs.
      const lockDirectory = readdirSync(fixture.stateDir, { recursive: true }).find((name) =>
        name.endsWith("changing")
      );
      rmSync(join(fixture.stateDir, lockDirectory), { recursive: true });
      assert.match((await expectLockConflict()).message, /DEVELOPER/);
      await otherServer.stop();
      assert.equal(sap.listLocks().length, 1);

      await killedServer.stop("SIGKILL");
      const nextServer = await fixture.startAnotherServer();
      await waitUntil(
        () => sap.listLocks().length === 0 && sap.listLogons().length === 0,
        "the lock to be released and its logon to end",
      );
      await nextServer.stop();
    });
  }

  await t.step("a running process releases the orphaned lock when it conflicts with it", async () => {
    const killedServer = await fixture.startAnotherServer();
    const change = buildEdit(addProgram(sap, "ZMET"), "first", "second");
    sap.failNext("PUT", "hang");
    killedServer.call("adt_edit_source", change).catch(() => {});
    await sap.waitFor("PUT");
    await killedServer.stop("SIGKILL");
    await fixture.expectSuccess("adt_edit_source", change);
  });

  await t.step("state files are accessible to their owner only", async () => {
    const killedServer = await fixture.startAnotherServer();
    sap.failNext("PUT", "hang");
    killedServer.call("adt_edit_source", buildEdit(addProgram(sap, "ZSTORED"), "first", "second")).catch(() => {});
    await sap.waitFor("PUT");
    await killedServer.stop("SIGKILL");
    const entries = readdirSync(fixture.stateDir, { recursive: true });
    assert(entries.some((entry) => /lock-sessions.+json/.test(entry)));
    if (Deno.build.os !== "windows") {
      for (const entry of entries) assert.equal(statSync(join(fixture.stateDir, entry)).mode & 0o077, 0, entry);
    }
  });
});

Deno.test("a change is not applied if the audit log or the journal cannot be written", async () => {
  await using fixture = await startFixture();
  const change = buildEdit(addProgram(fixture.sap, "ZX"), "first", "second");
  mkdirSync(join(fixture.directory, "a-directory"));
  const serverWithoutAuditLog = await fixture.startAnotherServer({
    ABAP_MCP_AUDIT_LOG: join(fixture.directory, "a-directory"),
  });
  await serverWithoutAuditLog.expectFailure("storage", "adt_edit_source", change);
  assert.deepEqual(fixture.listWriteRequests(), []);

  await fixture.expectSuccess("adt_ping");
  const systemsDirectory = join(fixture.stateDir, "systems");
  writeFileSync(join(systemsDirectory, readdirSync(systemsDirectory)[0], "journal"), "not a directory");
  await fixture.expectFailure("storage", "adt_edit_source", change);
  assert.deepEqual([fixture.sap.getSource("ZX"), fixture.sap.listLocks()], [buildProgramSource("ZX"), []]);
});
