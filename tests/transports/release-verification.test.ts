import assert from "node:assert/strict";
import { addProgram, buildProgramSource } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

const TOOL = "adt_manage_transport";
const EMPTY_200 = { status: 200, body: "", headers: {} };

Deno.test("transport requests are verified against SAP's state", async (t) => {
  await using fixture = await startFixture({
    sim: { releaseWithInactiveObjects: "noResponse" },
    settings: { ABAP_MCP_TIMEOUT: "10" },
  });
  const { sap } = fixture;
  const addRequest = (name) => {
    addProgram(sap, name, { package: "ZDEMO" });
    const request = sap.addTransport({ owner: "DEVELOPER", text: name, objects: [name] });
    return { ...request, args: { action: "release", transport: request.number, confirm: true } };
  };
  const saveDraft = (name) => sap.saveAs("DEVELOPER", name, buildProgramSource(name, "draft"), { activate: false });

  await t.step("inactive objects of the request are named before the question and before the release", async () => {
    const { args } = addRequest("ZPRICE_NEW");
    const assertRefused = async () =>
      assert.match((await fixture.expectFailure("transport", TOOL, args)).message, /inactive.*ZPRICE_NEW/);
    saveDraft("ZPRICE_NEW");
    await fixture.expectFailure("transport", TOOL, { ...args, confirm: false });
    await assertRefused();
    sap.activate("ZPRICE_NEW");
    await fixture.expectQuestion("confirmation", TOOL, args);
    saveDraft("ZPRICE_NEW");
    await assertRefused();
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("inactive objects of other requests do not block the release", async () => {
    const { args } = addRequest("ZINDEPENDENT");
    await fixture.expectQuestion("confirmation", TOOL, args);
    assert.equal((await fixture.expectSuccess(TOOL, args)).released, true);
  });

  await t.step("the question reports that inactive objects could not be listed", async () => {
    sap.failNext(/inactiveobjects/, 403);
    const { message } = await fixture.expectQuestion("confirmation", TOOL, addRequest("ZUNLISTED").args);
    assert.match(message, /could not be checked for inactive objects/);
  });

  await t.step("an object that is added while the tasks are released stops the release of the request", async () => {
    const { number, task, args } = addRequest("ZCONFIRMED");
    await fixture.expectQuestion("confirmation", TOOL, args);
    sap.beforeNext(/newreleasejobs/, () => sap.system.transports.find(task).task.entries.push("R3TR PROG ZADDED"));
    const { addedObjects, released, tasksReleased } = await fixture.expectFailure("conflict", TOOL, args);
    assert.deepEqual([addedObjects, released, tasksReleased], [["R3TR PROG ZADDED"], false, [task]]);
    assert.equal(sap.listTransports().find((request) => request.number === number).status, "D");
    assert.match((await fixture.expectQuestion("confirmation", TOOL, args)).message, /ZADDED/);
  });

  await t.step("HTTP 200 without an effect releases neither a task nor a request", async () => {
    const { number, task, args } = addRequest("ZNOEFFECT");
    await fixture.expectQuestion("confirmation", TOOL, args);
    for (const [target, expectedTasks] of [[task, []], [number, [task]]]) {
      sap.failNext(new RegExp(`${target}/newreleasejobs`), EMPTY_200);
      const { isError, json } = await fixture.call(TOOL, args);
      assert.deepEqual([isError, json.released, json.tasksReleased], [true, false, expectedTasks]);
    }
  });

  await t.step("HTTP 200 without an effect creates no request", async () => {
    const requestCount = sap.listTransports().length;
    sap.failNext(/^POST \S*\/cts\/transports(\?|$)/, EMPTY_200);
    const { isError, json } = await fixture.call(TOOL, { action: "create", package: "ZDEMO", description: "None" });
    assert.deepEqual([isError, json.created, sap.listTransports().length], [true, undefined, requestCount]);
  });
});
