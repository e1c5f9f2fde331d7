import assert from "node:assert/strict";
import { CONTEXT_EXPIRIES, LOGON_EXPIRIES } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";
import { ACTIVATION, addProgram, buildEdit, buildProgramSource, CHECK, LOCK, UNLOCK } from "../support/objects.ts";

const SESSION_TIMED_OUT = { status: 400, body: "400 Session Timed Out" };
const expiries = [
  ...LOGON_EXPIRIES.map((expiry) => [`logon, ${expiry}`, (sap) => sap.expireLogons(expiry)]),
  ...CONTEXT_EXPIRIES.map((expiry) => [`context, ${expiry}`, (sap) => sap.expireContexts(expiry)]),
];
const countRequests = (sap, pattern) =>
  sap.requests.filter(({ method, url }) => pattern.test(`${method} ${url}`)).length;
const runInParallel = (count, run) => Promise.all(Array.from({ length: count }, (_, index) => run(index)));

Deno.test("a call recovers from an expired session", async (t) => {
  await using fixture = await startFixture({ settings: { SAP_ICF_URL: "/sap/bc/ZMP_ICF", ABAP_MCP_TOOLSETS: "all" } });
  const { sap } = fixture;
  let programCount = 0;
  const createProgram = () => {
    const name = `ZEXPIRY${programCount++}`;
    return { name, objectUri: addProgram(sap, name) };
  };

  for (const [label, expire] of expiries) {
    await t.step(`${label}: at each request of an edit, a deletion and a service call`, async () => {
      for (const request of ["GET", CHECK, LOCK, "PUT", UNLOCK, ACTIVATION]) {
        const { name, objectUri } = createProgram();
        sap.beforeNext(request, () => expire(sap));
        await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
        assert.equal(sap.getSource(name, { version: "active" }), buildProgramSource(name, "second"));
        assert.deepEqual(sap.listLocks(), []);
      }
      const { name, objectUri } = createProgram();
      sap.beforeNext("DELETE", () => expire(sap));
      await fixture.expectSuccess("adt_delete_object", { objectUri, confirm: true });
      assert.equal(sap.exists(name), false);
      expire(sap);
      assert.equal((await fixture.expectSuccess("get_package_list"))._meta.backend, "icf");
      assert.deepEqual([sap.listLocks(), sap.rejectedLogons], [[], 0]);
    });

    await t.step(`${label}: a save made after the lock was lost is kept`, async () => {
      const expireAndSave = (name, text) => () => {
        expire(sap);
        sap.saveAs("OTHER", name, text);
      };
      const edited = createProgram();
      sap.beforeNext("PUT", expireAndSave(edited.name, `${buildProgramSource(edited.name)}\nWRITE 'other'.`));
      const { changeId } = await fixture.expectSuccess(
        "adt_edit_source",
        buildEdit(edited.objectUri, "first", "second"),
      );
      assert.equal(sap.getSource(edited.name), `${buildProgramSource(edited.name, "second")}\nWRITE 'other'.`);
      await fixture.expectSuccess("adt_undo", { changeId });
      assert.equal(sap.getSource(edited.name), `${buildProgramSource(edited.name)}\nWRITE 'other'.`);

      const { name, objectUri } = createProgram();
      await fixture.expectSuccess("adt_read_source", { objectUri });
      sap.beforeNext("PUT", expireAndSave(name, buildProgramSource(name, "other")));
      await fixture.expectFailure("conflict", "adt_write_source", {
        objectUri,
        source: buildProgramSource(name, "second"),
      });
      assert.deepEqual([sap.getSource(name), sap.listLocks()], [buildProgramSource(name, "other"), []]);
    });
  }

  await t.step("a save made after a deletion's lock was lost can be restored", async () => {
    const { name, objectUri } = createProgram();
    sap.beforeNext("DELETE", () => {
      sap.expireContexts();
      sap.saveAs("OTHER", name, buildProgramSource(name, "other"));
    });
    const { changeId } = await fixture.expectSuccess("adt_delete_object", { objectUri, confirm: true });
    await fixture.expectSuccess("adt_undo", { changeId });
    assert.equal(sap.getSource(name), buildProgramSource(name, "other"));
  });

  await t.step("parallel edits recover from each kind of expired logon", async () => {
    for (const expiry of LOGON_EXPIRIES) {
      const programs = Array.from({ length: 6 }, createProgram);
      sap.beforeNext("PUT", () => sap.expireLogons(expiry));
      await runInParallel(
        6,
        (index) => fixture.expectSuccess("adt_edit_source", buildEdit(programs[index].objectUri, "first", "2nd")),
      );
      assert.deepEqual([sap.listLocks(), sap.listLogons().length], [[], 1], expiry);
    }
  });

  await t.step("a persistent expiry is reported after a bounded number of attempts", async () => {
    for (const [request, maxAttempts] of [[CHECK, 2], [LOCK, 4], [/^PUT/, 4], [ACTIVATION, 2]]) {
      const { objectUri } = createProgram();
      const [tool, args] = request === CHECK
        ? ["adt_syntax_check", { objectUri }]
        : ["adt_edit_source", buildEdit(objectUri, "first", "second")];
      sap.clearRequests();
      sap.failNext(request, SESSION_TIMED_OUT, { times: Infinity });
      const { message, next } = await fixture.expectFailure("sap", tool, args);
      sap.clearFaults();
      assert.match(`${message} ${next}`, /Session Timed Out.*load balancer/);
      assert.deepEqual([countRequests(sap, request), sap.listLocks()], [maxAttempts, []]);
    }
  });

  await t.step("a write is not resent after a redirect to an object whose name resembles a logon address", async () => {
    const { objectUri } = createProgram();
    sap.clearRequests();
    sap.failNext(ACTIVATION, { status: 303, headers: { location: "/sap/bc/adt/oo/classes/zcl_logon_processor" } });
    await fixture.call("adt_edit_source", buildEdit(objectUri, "first", "second"));
    assert.equal(countRequests(sap, ACTIVATION), 1);
  });

  await t.step("no context outlives the process", async () => {
    await fixture.stop();
    assert.deepEqual([sap.listLogons(), sap.listContexts()], [[], []]);
  });
});

Deno.test("a changed password is rejected once", async (t) => {
  const readArgs = { objectUri: "PROG RSPARAM" };
  async function assertSingleRejection(fixture) {
    fixture.sap.setPassword("DEVELOPER", "changed");
    fixture.sap.expireLogons();
    await runInParallel(8, () => fixture.expectFailure("logon", "adt_read_source", readArgs));
    assert.equal(fixture.sap.rejectedLogons, 1);
  }

  await t.step("after the logon has expired between all earlier calls", async () => {
    await using fixture = await startFixture({ sim: { latencyMs: 20 } });
    for (let call = 0; call < 4; call++) {
      fixture.sap.expireLogons();
      await fixture.expectSuccess("adt_read_source", readArgs);
    }
    await assertSingleRejection(fixture);
  });

  await t.step("on a system that requires the password with every request", async () => {
    await using fixture = await startFixture({ sim: { latencyMs: 20 } });
    fixture.sap.failNext(({ headers }) => !headers.authorization, 401, { times: Infinity });
    await fixture.expectSuccess("adt_edit_source", buildEdit(addProgram(fixture.sap, "ZNOCOOKIE"), "first", "second"));
    await new Promise((resolve) => setTimeout(resolve, 1100));
    await assertSingleRejection(fixture);
  });
});
