import assert from "node:assert/strict";
import { createConsoleClass } from "../support/abap-classes.ts";
import { startFixture, waitUntil } from "../support/fixture.ts";
import { areRecordingsMissing, createRecordedResponse, readRecording } from "../support/recordings.ts";
import { addOtherTraces, addProfiledClass, listOwnTraces, PROFILED_SOURCE } from "./profile-support.ts";

const settings = { ABAP_MCP_TOOLSETS: "core,debug" };
const findLine = (text) => PROFILED_SOURCE.split("\n").findIndex((line) => line.includes(text)) + 1;
const isClassRun = ({ path }) => path.includes("/classrun/");
const isTraceList = ({ path }) => path.endsWith("/abaptraces");

Deno.test("adt_profile", async (t) => {
  await using fixture = await startFixture({ settings });
  const { sap } = fixture;
  const { traces } = sap.system;
  const objectUri = addProfiledClass(sap);
  const otherTraces = addOtherTraces(sap);
  const assertCleanedUp = () => assert.deepEqual([...traces.files], otherTraces);

  await t.step("has the gates of a class run", async () => {
    for (
      const env of [{ ABAP_MCP_TOOLSETS: "core,run" }, { ABAP_MCP_READONLY: "true" }, {
        ABAP_MCP_ALLOWED_PACKAGES: "ZDEMO",
      }]
    ) {
      await (await fixture.startAnotherServer(env)).expectFailure("refused", "adt_profile", { objectUri });
    }
    await fixture.expectFailure("input", "adt_profile", { objectUri: "ZINVOICE_REPORT" });
    await fixture.expectFailure("input", "adt_profile", { objectUri, traceId: "1" });
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("measures the executed code, waits for the trace and deletes only its own", async () => {
    const result = await fixture.expectSuccess("adt_profile", { objectUri });
    const locateRow = ({ count, objectUri, line }) => ({ count, objectUri, line });
    assert.deepEqual(result.code.map(({ event }) => event).sort(), [
      "Call M. ZCL_PROFILED->ADD_UP",
      "Call M. ZCL_PROFILED->IF_OO_ADT_CLASSRUN~MAIN",
    ]);
    const call = result.code.find(({ event }) => event.endsWith("ADD_UP"));
    assert.deepEqual(locateRow(call), { count: 7, objectUri, line: findLine("+ add_up(") });
    assert(result.code[0].netMs >= result.code[1].netMs && call.netMs > 0 && result.totalMs > call.grossMs);
    assert.deepEqual(result.tables.map(({ table, statement }) => [table, statement]), [["ZINVOICE", "select single"]]);
    assert.deepEqual(locateRow(result.tables[0]), { count: 7, objectUri, line: findLine("SELECT") });
    assert.deepEqual([result.body, result.traceMayRemain], [undefined, undefined]);
    assert.match(result.withheld, /output/);
    assertCleanedUp();
    const { tool, object, status } = fixture.readAuditLog().at(-1);
    assert.deepEqual([tool, object, status], ["adt_profile", "CLAS ZCL_PROFILED", "success"]);
  });

  await t.step("lists and reads the logon user's stored traces, and keeps them", async () => {
    const listed = await fixture.expectSuccess("adt_profile");
    assert.deepEqual(listed.traces.map(({ traceId }) => traceId), ["host_sim_00%2cAT000001.DAT"]);
    for (const traceId of [listed.traces[0].traceId, otherTraces[0].id]) {
      const result = await fixture.expectSuccess("adt_profile", { traceId });
      assert(result.noOwnCode);
      assert.doesNotMatch(JSON.stringify([listed, result]), /0090000017/);
    }
    await fixture.expectFailure("notFound", "adt_profile", { traceId: otherTraces[1].id });
    assertCleanedUp();
  });

  await t.step("deletes the trace of a run that dumps, and withholds the error's text", async () => {
    const source = PROFILED_SOURCE.replaceAll("zcl_profiled", "zcl_dumping").replace(
      "out->write( total ).",
      "total = total / 0.",
    );
    sap.add({ type: "CLAS", name: "ZCL_DUMPING", source });
    const { message } = await fixture.expectFailure("sap", "adt_profile", { objectUri: "ZCL_DUMPING" });
    assert.match(message, /needs ABAP_MCP_ALLOW_DATA/);
    assertCleanedUp();
  });

  await t.step("says that the class has run if its trace cannot be read", async () => {
    sap.failNext(({ path }) => path.endsWith("/hitlist"), { status: 200 });
    const { message } = await fixture.expectFailure("unreadable", "adt_profile", { objectUri });
    assert.match(message, /^The class has run/);
    assertCleanedUp();
  });

  await t.step("leaves no trace of an unsupported run, and does not deny the commit of a failed one", async () => {
    sap.add(createConsoleClass("ZCL_UNSUPPORTED", "CALL SCREEN 100."));
    await fixture.expectFailure("unsupported", "adt_profile", { objectUri: "ZCL_UNSUPPORTED" });
    sap.add(createConsoleClass("ZCL_COMMITTING", "DELETE FROM zinvoice_item. COMMIT WORK. ASSERT 1 = 2."));
    const { written } = await fixture.expectFailure("sap", "adt_profile", { objectUri: "ZCL_COMMITTING" });
    assert.equal(written, "unknown");
    assertCleanedUp();
  });

  await t.step("reports a deletion without effect, and repeats it", async () => {
    sap.failNext(({ method }) => method === "DELETE", { status: 200 });
    assert.match((await fixture.expectSuccess("adt_profile", { objectUri })).traceMayRemain, /abap-adt-mcp \w+/);
    // A write first retries what is pending.
    fixture.configure({ ABAP_MCP_ALLOW_DATA: "true" });
    assert.match((await fixture.expectSuccess("adt_profile", { objectUri })).body, /^70000\b/);
    assertCleanedUp();
  });

  await t.step({
    name: "reads recorded traces",
    ignore: areRecordingsMissing,
    async fn() {
      const replay = (match, name, transform) =>
        sap.failNext(match, createRecordedResponse(`runtime/${name}.xml`, 200, transform));
      replay(isTraceList, "trace-list", (text) => text.replace(">DEVUSER<", ">DEVELOPER<"));
      replay(({ path }) => path.endsWith("00%2cAT000000.DAT/hitlist"), "trace-hitlist");
      replay(({ path }) => path.endsWith("00%2cAT000000.DAT/dbAccesses"), "trace-database-accesses");
      const result = await fixture.expectSuccess("adt_profile", {
        traceId: "sapapphost_acd_00%2cAT000000.DAT",
        maxResults: 3,
      });
      assert.deepEqual([result.object, result.totalMs, result.databaseMs], ["YMUHIERTABPERFTEST", 5531.427, 5.003]);
      assert.deepEqual(result.code, [
        { event: "Runtime Analysis On", count: 1, netMs: 0.708, grossMs: 4.822, program: "CL_HTTP_SERVER_NET" },
      ]);
      assert.deepEqual(result.tables.map(({ table, ms, line, buffered }) => [table, ms, line, buffered]), [
        ["SECURITY_CONTEXT", 0.44, 363, undefined],
        ["SECURITY_CONTEXT", 0.432, 456, undefined],
        ["SEPP__REGISTRY", 0.024, 154, 1],
      ]);
      assert.match(result.more, /3 of 8 table rows/);
      const entry = readRecording("runtime/trace-entry.xml").replace(/^<\?.*?\?>/, "");
      replay(isTraceList, "trace-list", (text) => text.replace("</atom:feed>", `${entry}$&`));
      assert.deepEqual((await fixture.expectSuccess("adt_profile")).traces, [{
        traceId: "87C54BB3B0AE11F1A069466F46C80660",
        time: "2026-09-15T02:38:28Z",
        object: "/sap/bc/adt/oo/classrun/ZCL_I77_PROBE",
        description: "i77 nonagg",
        totalMs: 207.455,
      }]);
    },
  });

  await t.step("deletes the trace when stdin closes during the run", async () => {
    const server = await fixture.startAnotherServer();
    sap.afterNext(isClassRun, () => void server.stop());
    await server.call("adt_profile", { objectUri }).catch(() => {});
    await server.exited;
    assertCleanedUp();
  });

  await t.step("deletes the trace at the next start after a hard kill", async () => {
    traces.delayMs = 0;
    const server = await fixture.startAnotherServer();
    sap.afterNext(isClassRun, () => server.stop("SIGKILL"));
    await assert.rejects(server.call("adt_profile", { objectUri }));
    assert.equal(listOwnTraces(sap).length, 1);
    await (await fixture.startAnotherServer()).expectSuccess("adt_ping");
    await waitUntil(() => listOwnTraces(sap).length === 0, "the deletion");
    assertCleanedUp();
  });
});

Deno.test("adt_profile says that release 750 cannot run a class", async () => {
  await using fixture = await startFixture({ settings, sim: { release: "750" } });
  const result = await fixture.expectFailure("unsupported", "adt_profile", { objectUri: "ZCL_INVOICE" });
  assert.deepEqual([result.message, result.traceMayRemain], [
    "This SAP release offers no way to run a class over ADT",
    undefined,
  ]);
  assert.deepEqual((await fixture.expectSuccess("adt_profile")).traces, []);
});
