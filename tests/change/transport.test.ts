import assert from "node:assert/strict";
import { addClass, addProgram, buildClassSource, buildEdit, LOCK } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("changes in a transportable package", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const [openRequest] = sap.listTransports();
  const otherRequest = sap.addTransport({ owner: "DEVELOPER", text: "Other work" });
  sap.addTransport({ owner: "COLLEAGUE", text: "Not ours" });
  const getRequestObjects = (number) => sap.listTransports().find((request) => request.number === number).objects;
  const objectUri = addClass(sap, "ZCL_SHIPPED", { package: "ZDEMO" });

  await t.step("without a transport, the user's own requests are offered and nothing is locked", async () => {
    const creation = { objectType: "PROG", name: "ZNEW", description: "d", package: "ZDEMO" };
    for (
      const call of [["adt_edit_source", buildEdit(objectUri, "m0 first", "m0 second")], [
        "adt_create_object",
        creation,
      ]]
    ) {
      const { options } = await fixture.expectQuestion("transport", ...call);
      assert.deepEqual(options.map(({ action, transport }) => transport ?? action).sort(), [
        openRequest.number,
        otherRequest.number,
        "create_transport",
      ]);
    }
    assert.deepEqual([fixture.listWriteRequests(), sap.listTransports().length], [[], 3]);
  });

  await t.step("a request that cannot be used is refused before the lock", async () => {
    const customizing = sap.addTransport({ owner: "DEVELOPER", text: "Tables", type: "W" });
    for (
      const [kind, transport] of [["transport", "SIMK999999"], ["transport", customizing.number], [
        "input",
        "nonsense&x=1",
      ]]
    ) {
      await fixture.expectFailure(
        kind,
        "adt_edit_source",
        buildEdit(objectUri, "m0 first", "m0 second", { transport }),
      );
    }
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("a task number resolves to its request, and the class's parts take a second activation", async () => {
    const result = await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(objectUri, "m0 first", "m0 second", { transport: openRequest.tasks[0].number.toLowerCase() }),
    );
    assert.deepEqual([result.transport, result.activated, sap.listInactive()], [openRequest.number, true, []]);
    assert.deepEqual(getRequestObjects(openRequest.number), ["R3TR CLAS ZCL_SHIPPED"]);
    assert.equal(fixture.listWriteRequests().filter((request) => request.includes("activation")).length, 2);
    assert.equal(fixture.readAuditLog().at(-1).transport, openRequest.number);
  });

  await t.step("an object stays in the request that already contains it", async () => {
    assert.equal(
      (await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m1 first", "m1 second"))).transport,
      openRequest.number,
    );
    sap.clearRequests();
    const { message } = await fixture.expectFailure(
      "transport",
      "adt_edit_source",
      buildEdit(objectUri, "m1 second", "m1 third", { transport: otherRequest.number }),
    );
    assert.match(message, new RegExp(`${openRequest.number} of DEVELOPER`));
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("activation does not include other drafts in the request", async () => {
    await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(addClass(sap, "ZCL_WAITING", { package: "ZDEMO" }), "m0 first", "m0 draft", {
        transport: openRequest.number,
        activate: false,
      }),
    );
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m1 second", "m1 third"));
    assert.deepEqual(sap.listInactive(), ["ZCL_WAITING"]);
  });

  await t.step("every write of a creation carries corrNr", async () => {
    sap.clearRequests();
    await fixture.expectSuccess("adt_create_object", {
      objectType: "CLAS",
      name: "ZCL_BORN",
      description: "d",
      package: "zdemo",
      transport: otherRequest.number,
      source: buildClassSource("ZCL_BORN"),
    });
    const writes = sap.requests.filter(({ method, path }) => method === "PUT" || path.endsWith("/oo/classes"));
    assert.deepEqual(writes.map(({ query }) => query.corrNr), [otherRequest.number, otherRequest.number]);
    assert.deepEqual(getRequestObjects(otherRequest.number), ["R3TR CLAS ZCL_BORN"]);
  });

  await t.step("an object moved to a transportable package since the last edit needs a transport", async () => {
    const movedUri = addProgram(sap, "ZMOVED");
    await fixture.expectSuccess("adt_edit_source", buildEdit(movedUri, "first", "second"));
    sap.move("ZMOVED", "ZDEMO");
    await fixture.expectQuestion("transport", "adt_edit_source", buildEdit(movedUri, "second", "third"));
    assert.match(sap.getSource("ZMOVED"), /second/);
    assert.deepEqual(sap.listLocks(), []);
  });

  await t.step("an object added to another user's request just before the lock is refused", async () => {
    let competingRequest;
    sap.beforeNext(
      LOCK,
      () => competingRequest = sap.addTransport({ owner: "COLLEAGUE", text: "Quick", objects: ["ZMOVED"] }),
    );
    const { message } = await fixture.expectFailure(
      "transport",
      "adt_edit_source",
      buildEdit("ZMOVED", "second", "third", { transport: openRequest.number }),
    );
    assert.match(message, new RegExp(`${competingRequest.number} of COLLEAGUE`));
  });
});
