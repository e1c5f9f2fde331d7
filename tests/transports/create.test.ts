import assert from "node:assert/strict";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { startFixture } from "../support/fixture.ts";

const TOOL = "adt_manage_transport";
const CREATION = /^POST .*\/transports(\?|$)/;
const getCreateArgs = (args = {}) => ({ action: "create", package: "ZDEMO", description: "Dunning", ...args });

for (const release of ["740", "750", "758", "btp"]) {
  Deno.test(`a request is created on ${release}, even if the response is lost`, async () => {
    await using fixture = await startFixture({ sim: { release }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    const description = `Fix & <b> "发票" '송장'`;
    const created = await fixture.expectSuccess(TOOL, { action: "create", objectUri: "ZCL_INVOICE", description });
    const { number, text, owner } = fixture.sap.listTransports().at(-1);
    assert.deepEqual([created.transport, created.package, text, owner], [number, "ZDEMO", description, "DEVELOPER"]);
    assert.deepEqual([fixture.readAuditLog().at(-1).transport, fixture.readAuditLog().at(-1).status], [
      number,
      "success",
    ]);

    fixture.sap.failNext(CREATION, "dropAfter");
    const duplicate = await fixture.expectSuccess(TOOL, getCreateArgs({ description }));
    assert.deepEqual(fixture.sap.listTransports().slice(1).map((each) => each.number), [number, duplicate.transport]);
  });
}

Deno.test("creating a request", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_ALLOWED_PACKAGES: "ZDEMO*,$TMP,SNEW" } });
  const { sap } = fixture;

  await t.step("rejects invalid input and forbidden packages without a change", async () => {
    sap.add({ type: "PROG", name: "ZELSEWHERE", package: "ZOTHER" });
    for (
      const [kind, args] of [
        ["input", { package: undefined }],
        ["input", { description: undefined }],
        ["input", { description: "x".repeat(61) }],
        ["input", { description: "two\nlines" }],
        ["input", { package: "$TMP" }],
        ["refused", { package: "ZOTHER" }],
        ["refused", { package: "SNEW" }],
        ["refused", { package: undefined, objectUri: "ZELSEWHERE" }],
        ["refused", { objectUri: "CL_ABAP_TYPEDESCR" }],
      ]
    ) await fixture.expectFailure(kind, TOOL, getCreateArgs(args));
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("accepts a package that does not exist yet, with a note", async () => {
    assert.match(
      (await fixture.expectSuccess(TOOL, getCreateArgs({ package: "zdemo_new" }))).note,
      /ZDEMO_NEW does not exist yet/,
    );
  });

  await t.step("never resends the POST after a dropped connection", async () => {
    const countBefore = sap.listTransports().length;
    sap.failNext(CREATION, "dropBefore");
    assert.equal((await fixture.expectFailure("network", TOOL, getCreateArgs())).created, undefined);
    assert.equal(sap.listTransports().length, countBefore);

    sap.failNext(CREATION, "dropAfter");
    sap.afterNext(CREATION, () => sap.failNext(/transportchecks|transportrequests/, 500, { times: 10 }));
    assert.equal((await fixture.expectFailure("unreadable", TOOL, getCreateArgs())).created, "unknown");
    assert.equal(sap.listTransports().length, countBefore + 1);
    sap.clearFaults();
  });

  await t.step({
    name: "parses the recorded response",
    ignore: areRecordingsMissing,
    async fn() {
      sap.failNext(CREATION, createRecordedResponse("transport-create-754.txt"));
      assert.equal((await fixture.expectSuccess(TOOL, getCreateArgs())).transport, "A4HK900121");
    },
  });
});

Deno.test("creating and releasing a request are refused in a production client", async () => {
  await using fixture = await startFixture({ sim: { clients: { "001": "P" } } });
  await fixture.expectFailure("refused", TOOL, getCreateArgs());
  await fixture.expectFailure("refused", TOOL, {
    action: "release",
    transport: fixture.sap.listTransports()[0].number,
    confirm: true,
  });
  assert.deepEqual(fixture.listWriteRequests(), []);
});
