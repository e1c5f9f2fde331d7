import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";

const TOOL = "adt_manage_transport";

Deno.test("transport maintenance", async (test) => {
  const importRow = { TRKORR: "SIMK900003", TARSYSTEM: "QAS", TRTIME: "20990101120000" };
  const TPALOG = [["I", "0004"], ["A", "0008"], ["H", "0000"]].map(([TRSTEP, RETCODE]) => (
    { ...importRow, TRSTEP, RETCODE }
  ));
  await using fixture = await startFixture({ sim: { extraRows: { TPALOG } } });
  const { sap } = fixture;
  const addRequest = (names = [], owner = "DEVELOPER") => {
    for (const name of names) sap.add({ type: "PROG", name, package: "ZDEMO" });
    return sap.addTransport({ owner, text: "Work", objects: names }).number;
  };
  const findRequest = (number) => sap.system.transports.find(number)?.request;
  const runConfirmed = async (args) => fixture.expectSuccess(TOOL, await fixture.askForConfirmation(TOOL, args));

  await test.step("a released request has its import status, and cannot be changed", async () => {
    const transport = addRequest(["ZSHIPPED"]);
    assert.equal((await fixture.expectSuccess("adt_get_transports", { transport })).importStatus, undefined);
    sap.releaseTransport(transport);
    const { importStatus } = await fixture.expectSuccess("adt_get_transports", { transport });
    assert.deepEqual(importStatus.steps.map(({ system, step, result }) => `${system} ${step} ${result}`), [
      "SIM export ok",
      "QAS A errors",
      "QAS import warnings",
    ]);
    assert.equal(importStatus.steps[2].time, "2099-01-01T12:00:00Z");
    await fixture.expectFailure("transport", TOOL, { action: "delete", transport });
  });

  await test.step("another user's request, an unknown number and invalid arguments change nothing", async () => {
    const transport = addRequest(["ZFOREIGN"], "COLLEAGUE");
    const actions = [["delete"], ["add_task"], ["change_owner", { user: "DEVELOPER" }], ["remove_object", {
      objectUri: "ZFOREIGN",
    }]];
    for (const [action, args] of actions) {
      await fixture.expectFailure("refused", TOOL, { action, transport, ...args });
      await fixture.expectFailure("transport", TOOL, { action, transport: "SIMK999999", ...args });
    }
    for (const args of [{ action: "change_owner" }, { action: "remove_object" }, { action: "delete", user: "A" }]) {
      await fixture.expectFailure("input", TOOL, { transport, ...args });
    }
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await test.step("a task is added once, and deleted without its request", async () => {
    const transport = addRequest();
    const args = { action: "add_task", transport, user: "colleague" };
    const { task } = await fixture.expectSuccess(TOOL, args);
    assert.equal((await fixture.expectSuccess(TOOL, args)).unchanged, true);
    assert.deepEqual(findRequest(transport).tasks.map(({ owner }) => owner), ["DEVELOPER", "COLLEAGUE"]);
    for (const action of ["add_task", "change_owner"]) {
      const { json } = await fixture.callAndConfirm(TOOL, { ...args, action, user: "NOBODY" });
      assert.match(`${json.error} ${json.next}`, /^transport .*user name/);
    }
    await runConfirmed({ action: "delete", transport: task });
    assert.equal(findRequest(transport).tasks.length, 1);
  });

  await test.step("objects are removed after a confirmation, even deleted ones, and then the request", async () => {
    const transport = addRequest(["ZFIRST", "ZGONE"]);
    const { entries } = findRequest(transport).tasks[0];
    entries.push("LIMU REPT ZFIRST");
    sap.remove("ZGONE");
    await fixture.expectFailure("transport", TOOL, { action: "delete", transport });
    const args = { action: "remove_object", transport, objectUri: "ZFIRST" };
    assert.match((await fixture.expectQuestion("confirmation", TOOL, args)).message, /no longer be transported/);
    assert.equal((await fixture.expectSuccess(TOOL, { ...args, confirm: true })).removed.length, 2);
    assert.deepEqual(entries, ["R3TR PROG ZGONE"]);
    await fixture.expectFailure("notFound", TOOL, args);
    await runConfirmed({ ...args, objectUri: "R3TR PROG ZGONE" });
    await runConfirmed({ action: "delete", transport });
    assert.equal(findRequest(transport), undefined);
  });

  await test.step("an object that is not permitted, or is in another user's task, stays", async () => {
    const transport = addRequest();
    findRequest(transport).tasks[0].entries.push("R3TR PROG RSPARAM");
    sap.system.transports.addTask(findRequest(transport), "COLLEAGUE").entries.push("R3TR PROG ZTHEIRS");
    for (const objectUri of ["PROG RSPARAM", "PROG ZTHEIRS"]) {
      await fixture.expectFailure("refused", TOOL, { action: "remove_object", transport, objectUri });
    }
  });

  await test.step("a refused read after an ineffective deletion does not count as a deletion", async () => {
    const transport = addRequest();
    const args = await fixture.askForConfirmation(TOOL, { action: "delete", transport });
    const body = '<exception><type id="ADT_TM_COMMON_EXCEPTION"/><message>The request is locked</message></exception>';
    const refusal = { status: 400, headers: { "content-type": "application/xml" }, body };
    sap.failNext(({ method }) => {
      if (method === "DELETE") sap.failNext(new RegExp(`GET .*/${transport}`), refusal);
      return method === "DELETE";
    }, { status: 200 });
    const { isError, json } = await fixture.call(TOOL, args);
    assert.deepEqual([isError, json.written, findRequest(transport).number], [true, false, transport]);
    sap.clearFaults();
  });

  await test.step("the owner changes", async () => {
    const transport = addRequest();
    await runConfirmed({ action: "change_owner", transport, user: "COLLEAGUE" });
    assert.equal(findRequest(transport).owner, "COLLEAGUE");
  });

  await test.step({
    name: "a recorded echo proves nothing, and a recorded refusal is reported",
    ignore: areRecordingsMissing,
    async fn() {
      const transport = addRequest();
      const change = await fixture.askForConfirmation(TOOL, { action: "change_owner", transport, user: "USER1" });
      sap.failNext(({ method }) => method === "PUT", createRecordedResponse("objects/transport-change-owner-754.xml"));
      assert.match((await fixture.expectFailure("sap", TOOL, change)).message, /had no effect/);
      const deletion = await fixture.askForConfirmation(TOOL, { action: "delete", transport });
      const refusal = createRecordedResponse("objects/transport-delete-already-released-754.xml", 400);
      sap.failNext(({ method }) => method === "DELETE", refusal);
      assert.match((await fixture.expectFailure("transport", TOOL, deletion)).message, /already released/);
    },
  });
});
