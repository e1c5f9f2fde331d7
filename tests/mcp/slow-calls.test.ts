import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startSimulator } from "../../src/sim/mod.ts";
import { startFixture, waitUntil } from "../support/fixture.ts";
import { ACTIVATION, addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";

const TEST_RUN = /testruns/;
const TESTS = { objectUri: "ZCL_INVOICE" };
const createInsertEdit = (name) => buildEdit(name, "WRITE 'first'.", "WRITE 'first'.\nWRITE 'added'.");

Deno.test("slow calls", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  await fixture.expectSuccess("adt_ping");
  fixture.configure({ ABAP_MCP_ANSWER_WITHIN: "0.3" });
  const countRequests = (pattern) => sap.requests.filter(({ method, url }) => pattern.test(`${method} ${url}`)).length;
  const countInsertions = (name) => sap.getSource(name).split("'added'").length - 1;

  async function pollOutcome(name, args) {
    for (;;) {
      const { json } = await fixture.call(name, args);
      if (!json.stillRunning) return json;
    }
  }

  /** Starts a call and blocks its request `pattern`. The returned function unblocks it without collecting the result. */
  async function startSlowCall(name, args, pattern) {
    const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
    sap.afterNext(pattern, () => (arrived.resolve(), released.promise));
    assert.equal((await fixture.call(name, args)).json.stillRunning, true);
    await arrived.promise;
    return async () => {
      const auditCount = fixture.readAuditLog().length;
      released.resolve();
      if (pattern === ACTIVATION) return await waitUntil(() => fixture.readAuditLog().length > auditCount);
      // A read writes no audit entry to wait for, but it finishes in fewer round trips than these searches.
      for (let round = 0; round < 8; round++) await pollOutcome("adt_search_objects", { query: `ZNONE${round}` });
    };
  }

  await t.step("the result of a finished test run is not reused after a change in SAP", async () => {
    await (await startSlowCall("adt_run_unit_tests", TESTS, TEST_RUN))();
    const [, method] = /METHODS:?\s+(\w+) FOR TESTING/i.exec(sap.getSource("ZCL_INVOICE", { include: "testclasses" }));
    const restoreTest = sap.failTest("ZCL_INVOICE", method, "Expected 1");
    assert.equal((await pollOutcome("adt_run_unit_tests", TESTS)).passed, false);
    restoreTest();
  });

  await t.step("a test run that always finishes between two calls is collected after one restart", async () => {
    sap.clearRequests();
    for (let run = 0; run < 2; run++) await (await startSlowCall("adt_run_unit_tests", TESTS, TEST_RUN))();
    const { passed, startedSecondsAgo } = await pollOutcome("adt_run_unit_tests", TESTS);
    assert.deepEqual([passed, typeof startedSecondsAgo, countRequests(TEST_RUN)], [true, "number", 2]);
  });

  await t.step("a running test run is not joined after a change", async () => {
    sap.clearRequests();
    const finishCall = await startSlowCall("adt_run_unit_tests", TESTS, TEST_RUN);
    await pollOutcome("adt_edit_source", createInsertEdit(addProgram(sap, "ZDURING")));
    const repeat = pollOutcome("adt_run_unit_tests", TESTS);
    await finishCall();
    assert.deepEqual([(await repeat).passed, countRequests(TEST_RUN)], [true, 2]);
  });

  await t.step("an edit runs again after its undo, whose result reports the first outcome", async () => {
    const args = createInsertEdit(addProgram(sap, "ZREDO"));
    await (await startSlowCall("adt_edit_source", args, ACTIVATION))();
    const { earlierOutcomes, notice } = await pollOutcome("adt_undo", {});
    assert.deepEqual([earlierOutcomes?.[0].activated, countInsertions("ZREDO")], [true, 0]);
    assert.match(notice, /earlierOutcomes/);
    assert.deepEqual([(await pollOutcome("adt_edit_source", args)).success, countInsertions("ZREDO")], [true, 1]);
  });

  await t.step("an undo after a new edit reverts that edit", async () => {
    await pollOutcome("adt_edit_source", createInsertEdit(addProgram(sap, "ZOLDER")));
    await (await startSlowCall("adt_undo", {}, ACTIVATION))();
    await pollOutcome("adt_edit_source", createInsertEdit(addProgram(sap, "ZNEWER")));
    assert.equal((await pollOutcome("adt_undo", {})).success, true);
    assert.deepEqual(["ZOLDER", "ZNEWER"].map(countInsertions), [0, 0]);
  });

  await t.step("an undo that overlaps a new edit is not reported as the undo of that edit", async () => {
    await pollOutcome("adt_edit_source", createInsertEdit("ZOLDER"));
    const finishCall = await startSlowCall("adt_undo", {}, ACTIVATION);
    await pollOutcome("adt_edit_source", createInsertEdit("ZNEWER"));
    await finishCall();
    const { success, repeated } = await pollOutcome("adt_undo", {});
    assert.deepEqual([success, repeated, countInsertions("ZNEWER")], [undefined, false, 1]);
  });

  await t.step("concurrent repeats with other spellings and key orders share one execution", async () => {
    const [{ oldString, newString }] = createInsertEdit(addProgram(sap, "ZSPELLING")).edits;
    const finishCall = await startSlowCall("adt_edit_source", createInsertEdit("ZSPELLING"), ACTIVATION);
    const repeats = Promise.all([
      { edits: [{ newString, oldString }], objectUri: "ZSPELLING" },
      {
        object_uri: "zspelling",
        edits: JSON.stringify([{ oldString, newString }]),
        skipSyntaxCheck: "false",
        transport: "",
      },
    ].map((args) => fixture.call("adt_edit_source", args)));
    assert.deepEqual((await repeats).map(({ json }) => json.stillRunning), [true, true]);
    await finishCall();
    assert.equal((await pollOutcome("adt_edit_source", createInsertEdit("ZSPELLING"))).activated, true);
    await pollOutcome("adt_edit_source", buildEdit("ZSPELLING", "REPORT", "report"));
    assert.equal(countInsertions("ZSPELLING"), 1);
  });

  await t.step("a repeat after an unrelated change does not insert twice", async () => {
    const args = createInsertEdit(addProgram(sap, "ZONCE"));
    await (await startSlowCall("adt_edit_source", args, ACTIVATION))();
    await pollOutcome("adt_edit_source", buildEdit("ZONCE", "REPORT", "report"));
    const { success, repeated, earlierOutcomes } = await pollOutcome("adt_edit_source", args);
    assert.deepEqual([success, repeated, earlierOutcomes?.[0].activated], [undefined, false, true]);
    assert.equal(countInsertions("ZONCE"), 1);
  });

  await t.step("the repeat of a cancelled edit that was saved does not insert twice", async () => {
    const args = createInsertEdit(addProgram(sap, "ZCANCELLED"));
    const finishCall = await startSlowCall("adt_edit_source", args, ACTIVATION);
    const controller = new AbortController();
    const repeat = fixture.call("adt_edit_source", args, { signal: controller.signal });
    await sleep(50);
    controller.abort();
    await assert.rejects(repeat);
    await finishCall();
    assert.equal((await pollOutcome("adt_edit_source", args)).written, true);
    assert.equal(countInsertions("ZCANCELLED"), 1);
  });

  const overwriteSource = (name) =>
    pollOutcome("adt_write_source", { objectUri: name, source: buildProgramSource(name, "new") });

  await t.step("a read whose text was never delivered does not permit a full write", async () => {
    addProgram(sap, "ZUNREAD");
    await (await startSlowCall("adt_read_source", { objectUri: "ZUNREAD" }, /zunread\/source/))();
    assert.equal((await overwriteSource("ZUNREAD")).error, "conflict");
  });

  await t.step("a read on one system does not permit a full write on another", async () => {
    await using otherSap = await startSimulator();
    for (const system of [sap, otherSap]) addProgram(system, "ZBOTH");
    await pollOutcome("adt_read_source", { objectUri: "ZBOTH" });
    fixture.configure({ SAP_URL: otherSap.url });
    assert.equal((await overwriteSource("ZBOTH")).error, "conflict");
    fixture.configure({ SAP_URL: sap.url });
    assert.equal((await overwriteSource("ZBOTH")).success, true);
  });
});
