import assert from "node:assert/strict";
import { XML_VARIANTS } from "../support/responses.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { startFixture } from "../support/fixture.ts";

const getRequestNumbers = ({ requests }) => requests.map(({ transport }) => transport);

for (const release of ["740", "750", "758"]) {
  Deno.test(`55 open requests are listed once each on ${release}`, async () => {
    await using fixture = await startFixture({ sim: { release } });
    const { sap } = fixture;
    for (let n = 0; n < 54; n++) sap.addTransport({ owner: "DEVELOPER", text: `No. ${n}`, type: n % 3 ? "K" : "W" });
    const ownNumbers = sap.listTransports().map(({ number }) => number).reverse();
    const otherUserRequest = sap.addTransport({ owner: "COLLEAGUE", text: "Theirs", objects: ["ZCL_INVOICE"] });
    const getTransports = (args = {}) => fixture.expectSuccess("adt_get_transports", args);

    const list = await getTransports();
    assert.deepEqual([getRequestNumbers(list), ownNumbers.length, list.unconfirmed], [ownNumbers, 55, undefined]);
    assert.equal(list.requests.filter(({ type }) => type === "customizing").length, 18);
    assert.match((await getTransports({ maxResults: 5 })).more, /5 of 55/);
    assert.deepEqual(getRequestNumbers(await getTransports({ user: "colleague" })), [otherUserRequest.number]);

    const byTask = await getTransports({ transport: otherUserRequest.task.toLowerCase() });
    assert.deepEqual([byTask.transport, byTask.objects], [otherUserRequest.number, ["R3TR CLAS ZCL_INVOICE"]]);
    await fixture.expectFailure("transport", "adt_get_transports", { transport: "SIMK999999" });
    await fixture.expectFailure("input", "adt_get_transports", { transport: "nonsense" });

    assert.deepEqual((await getTransports({ objectUri: "ZCL_INVOICE" })).heldBy, [
      { transport: otherUserRequest.number, owner: "COLLEAGUE", description: "Theirs" },
    ]);
    const eligibleNumbers = getRequestNumbers(await getTransports({ objectUri: "ZIF_INVOICE" }));
    assert.deepEqual([eligibleNumbers.length, eligibleNumbers.at(-1)], [38, otherUserRequest.number]);
    sap.add({ type: "PROG", name: "ZLOCAL_ONE" });
    assert.equal((await getTransports({ objectUri: "ZLOCAL_ONE" })).local, true);
    assert.deepEqual(fixture.listWriteRequests(), []);
  });
}

Deno.test("an empty request list falls back to SQL or a saved search, and creates nothing", async () => {
  await using fixture = await startFixture({ sim: { transportListByUser: false } });
  const [{ number, text }] = fixture.sap.listTransports();
  const getTransports = (args = {}) => fixture.expectSuccess("adt_get_transports", args);
  assert.deepEqual(await getTransports(), {
    user: "DEVELOPER",
    requests: [{ transport: number, owner: "DEVELOPER", description: text, type: "workbench", target: "QAS" }],
  });
  assert.deepEqual(await getTransports({ user: "COLLEAGUE" }), { user: "COLLEAGUE", requests: [] });

  fixture.sap.switches.sql = false;
  const withoutSql = await getTransports();
  assert.deepEqual(withoutSql.requests, []);
  assert.match(withoutSql.unconfirmed, /may be open requests/);
  fixture.sap.system.transports.searchConfigurations.add("DEVELOPER");
  assert.deepEqual(getRequestNumbers(await getTransports()), [number]);
  assert.deepEqual(getRequestNumbers(await getTransports({ user: "COLLEAGUE" })), []);
  assert.deepEqual(fixture.listWriteRequests(), []);
});

Deno.test({ name: "recorded lists and requests", ignore: areRecordingsMissing }, async () => {
  await using fixture = await startFixture({ sim: { sql: false, transportListByUser: false } });
  const replay = (file, transform, args) => {
    fixture.sap.failNext(/transportrequests/, createRecordedResponse(file, 200, transform));
    return fixture.expectSuccess("adt_get_transports", args);
  };
  const user = "CB9900000000";
  for (const transform of XML_VARIANTS) {
    assert.deepEqual((await replay("transport-list-with-targets-btp.xml", transform, { user })).requests, [
      { transport: "TRLK900438", owner: user, description: "Test", type: "workbench" },
    ]);
    assert.deepEqual(
      getRequestNumbers(await replay("transport-list-without-targets-btp.xml", transform, { user })),
      [454, 452, 450, 448, 446, 444, 438].map((n) => `TRLK900${n}`),
    );
    assert((await replay("transport-list-empty-754.xml", transform, {})).unconfirmed);
    assert.deepEqual(await replay("transport-details-754.xml", transform, { transport: "A4HK900117" }), {
      transport: "A4HK900117",
      owner: "DEVELOPER",
      description: "Generated Request for Change Recording",
      type: "workbench",
      status: "open",
      tasks: [{ task: "A4HK900118", owner: "DEVELOPER", status: "open", objects: 1 }],
      objects: ["R3TR PROG ZMCP_CTS_PROBE"],
    });
  }
  fixture.sap.failNext(/transportrequests/, createRecordedResponse("transport-details-400-unknown-754.xml", 400));
  const { message } = await fixture.expectFailure("transport", "adt_get_transports", { transport: "A4HK900119" });
  assert.match(message, /A4HK900119 does not exist in system A4H/);
});
