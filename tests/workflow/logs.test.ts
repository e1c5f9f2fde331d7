import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

const GATEWAY_ERROR_ID = "BackendError/5F1C0A7E93B40020E0069A2F81D05A42";
const BUSINESS_DATA = /Northwind|0090000017|Billing run/;

Deno.test("adt_get_logs", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const { logs } = sap.system;
  const readLogs = (kind, args = {}) => fixture.expectSuccess("adt_get_logs", { kind, ...args });
  const listJobCounts = async (args) => (await readLogs("jobs", args)).jobs.map(({ jobCount }) => jobCount).join(" ");

  await t.step("lists jobs with their steps, newest first, in both time formats", async () => {
    for (const timeFormat of ["HH:MM:SS", "HHMMSS"]) {
      sap.switches.timeFormat = timeFormat;
      const { jobs, more } = await readLogs("jobs");
      assert.deepEqual([jobs.length, more], [8, undefined]);
      assert.deepEqual(jobs[1], {
        name: "ZINVOICE_NIGHTLY",
        jobCount: "02000416",
        status: "finished",
        user: "BATCH",
        start: "2026-01-16T02:00:04",
        end: "2026-01-16T02:03:16",
        steps: [{ program: "ZINVOICE_REPORT", variant: "OPEN_ITEMS" }, { program: "RSCONN01", variant: "INT" }],
      });
      assert.deepEqual([jobs[7].plannedStart, jobs[7].start], ["2026-01-17T02:00:00", undefined]);
    }
  });

  await t.step("filters jobs", async () => {
    for (
      const [args, expected] of [
        [{ status: "Cancelled" }, "14045800"],
        [{ name: "sap_reorg*" }, "00300100"],
        [{ user: "ddic" }, "00300100"],
        [{ program: "rs*", from: "2026-01-16" }, "02000416 00300100"],
        [{ program: "*", from: "2026-01-15T02:00:05", to: "2026-01-16T02:00:04" }, "02000416 00300100"],
        [{ to: "2026-01-12" }, "02000412"],
        [{ status: "released", from: "2026-01-17" }, "02000417"],
        [{ name: "x' OR '1' = '1" }, ""],
        [{ name: "Z".repeat(33) }, ""],
        [{ name: "ZINVOICE%" }, ""],
      ]
    ) assert.equal(await listJobCounts(args), expected, JSON.stringify(args));
    sap.switches.joins = false;
    assert.equal(await listJobCounts({ program: "*", from: "2026-01-16" }), "14045800 02000416 00300100");
    assert.match((await readLogs("jobs", { maxResults: 2 })).more, /more than 2/);
    sap.switches.sqlRowLimit = 3;
    const { more, incomplete } = await readLogs("jobs");
    assert(more && incomplete);
    sap.switches.sqlRowLimit = 0;
  });

  await t.step("lists and filters log headers", async () => {
    assert.deepEqual((await readLogs("application", { status: "error", name: "zinvoice" })).logs, [{
      logNumber: "00000000000000000006",
      time: "2026-01-16T14:05:02",
      object: "ZINVOICE",
      subobject: "POSTING",
      user: "DEVELOPER",
      program: "ZINVOICE_REPORT",
      errors: 2,
      warnings: 1,
    }]);
    const result = await readLogs("application", { status: "warning", subobject: "bill*", user: "batch" });
    assert.deepEqual(result.logs.map(({ time }) => time), ["2026-01-15T02:00:04"]);
  });

  await t.step("lists and filters gateway errors, also where SAP refuses the time filter", async () => {
    assert.deepEqual((await readLogs("gateway", { name: "zinv*" })).errors, [
      { id: GATEWAY_ERROR_ID, time: "2026-01-16T13:58:20Z", user: "DEVELOPER", service: "ZINVOICE_SRV" },
    ]);
    for (const args of [{ user: "colleague" }, { user: "COL*" }, { to: "2026-01-16T14:58:19+01:00" }]) {
      assert.deepEqual((await readLogs("gateway", args)).errors.map(({ user }) => user), ["COLLEAGUE"]);
    }
    logs.filtersGatewayByTime = false;
    const { errors, note } = await readLogs("gateway", { user: "DEVELOPER", from: "2026-01-17" });
    assert.deepEqual(errors, []);
    assert.match(note, /only recent errors/);
    logs.filtersGatewayByTime = true;
  });

  await t.step("withholds business data, and matches no filter against it", async () => {
    sap.clearRequests();
    const calls = [["application"], ["gateway"], ["gateway", { id: GATEWAY_ERROR_ID }]];
    for (const call of calls) {
      const result = await readLogs(...call);
      assert.doesNotMatch(JSON.stringify(result), BUSINESS_DATA);
      assert.match(result.withheld, /ABAP_MCP_ALLOW_DATA/);
    }
    assert.match((await readLogs(...calls[2])).stack, /^INVOICES_UPDATE_ENTITY ZCL_ZINVOICE_DPC_EXT 31\n/);
    assert.deepEqual((await readLogs("gateway", { name: "*0090000017*" })).errors, []);
    await fixture.expectFailure("refused", "adt_get_logs", { kind: "application", externalId: "*North*" });
    assert(!sap.requests.some(({ body }) => body.includes("EXTNUMBER")));
    fixture.configure({ ABAP_MCP_ALLOW_DATA: "true" });
    for (const call of calls) assert.match(JSON.stringify(await readLogs(...call)), BUSINESS_DATA);
    assert.equal((await readLogs("application", { externalId: "*North*" })).logs.length, 1);
  });

  await t.step("pages through the gateway's feed", async () => {
    for (let index = 1; index <= 250; index++) {
      const at = new Date(Date.UTC(2026, 1, 1, 0, index));
      logs.gatewayErrors.push({ ...logs.gatewayErrors[0], transactionId: `A${index}`, at });
    }
    assert.equal((await readLogs("gateway", { name: "ZINVOICE_SRV" })).errors[0].id, GATEWAY_ERROR_ID);
    const { errors, more } = await readLogs("gateway", { maxResults: 110 });
    assert.deepEqual([errors.length, errors[109].id], [110, "FrontendError/A141"]);
    assert.match(more, /more than 110/);
  });

  await t.step("names what is wrong with an argument", async () => {
    for (
      const [args, expected] of [
        [{ kind: "jobs", status: "error" }, /expected scheduled, /],
        [{ kind: "jobs", from: "2026-02-30" }, /Invalid from/],
        [{ kind: "jobs", from: "2026-02-02", to: "2026-02-01" }, /later than/],
        [{ kind: "application", to: "2026-02-01T10:00:00Z" }, /omit the time zone/],
        [{ kind: "gateway", status: "error" }, /status cannot be used/],
        [{ kind: "gateway", id: "../../discovery" }, /Invalid id/],
        [{ kind: "gateway", user: "A),x(" }, /user/],
      ]
    ) assert.match((await fixture.expectFailure("input", "adt_get_logs", args)).message, expected);
    await fixture.expectFailure("notFound", "adt_get_logs", { kind: "gateway", id: "BackendError/0" });
  });

  await t.step("says that it needs SQL", async () => {
    fixture.configure({ ABAP_MCP_SQL: "false" });
    const { message } = await fixture.expectFailure("unsupported", "adt_get_logs", { kind: "jobs" });
    assert.match(message, /TBTCO.*ABAP_MCP_SQL/);
  });
});

for (const [release, expected] of [["740", [false, false, true]], ["btp", [false, false, false]]]) {
  Deno.test(`adt_get_logs says what release ${release} lacks`, async () => {
    await using fixture = await startFixture({ sim: { release } });
    for (const [index, kind] of ["jobs", "application", "gateway"].entries()) {
      const { json } = await fixture.call("adt_get_logs", { kind });
      assert.equal(json.error, expected[index] ? undefined : "unsupported", JSON.stringify(json));
    }
  });
}
