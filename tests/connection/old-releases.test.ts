import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { ACTIVATION, addProgram, buildEdit, buildProgramSource, LOCK } from "../support/objects.ts";

for (const [release, deletesContextCookie] of [["740", false], ["750", false], ["750", true]]) {
  const label = `${release} without stateful sessions${deletesContextCookie ? ", sending sap-contextid=0" : ""}`;
  Deno.test(`${label}: ping, doctor and a creation name the required enhancement`, async () => {
    const settings = { ABAP_MCP_SYSTEM_ROLE: "dev" };
    await using fixture = await startFixture({ sim: { release, deletesContextCookie }, settings });
    const { sap } = fixture;
    const { mayWrite, next } = await fixture.expectSuccess("adt_ping");
    assert.equal(mayWrite, false);
    assert.match(next, /abapfs_extensions/);
    assert.match((await fixture.runCommand(["doctor"])).stdout, /note +writing[^]*abapfs_extensions/);
    const creation = { objectType: "PROG", name: "ZOLD", description: "d", package: "$TMP" };
    await fixture.expectFailure("unsupported", "adt_create_object", {
      ...creation,
      source: buildProgramSource("ZOLD"),
    });
    assert.equal(sap.exists("ZOLD"), false);

    sap.switches.statefulEnhancement = true;
    assert.equal((await fixture.expectSuccess("adt_ping")).mayWrite, true);
    assert.match((await fixture.runCommand(["doctor"])).stdout, /ok +writing/);
    await fixture.stop();
    assert.deepEqual([sap.listLogons(), sap.listContexts()], [[], []]);
  });
}

Deno.test("7.50 with stateful sessions", async (t) => {
  await using fixture = await startFixture({ sim: { release: "750", statefulEnhancement: true } });
  const { sap } = fixture;

  await t.step("HTTP 423 after a lost context is not attributed to the release", async () => {
    sap.beforeNext("PUT", () => sap.expireContexts("newContext"));
    await fixture.expectSuccess("adt_edit_source", buildEdit(addProgram(sap, "ZLOST"), "first", "second"));
    assert.deepEqual([sap.getSource("ZLOST"), sap.listLocks()], [buildProgramSource("ZLOST", "second"), []]);
  });

  await t.step("a logon error page for a locked object is reported as a lock conflict", async () => {
    const objectUri = addProgram(sap, "ZCONFLICT");
    sap.saveAs("DEVELOPER", "ZCONFLICT", buildProgramSource("ZCONFLICT", "draft"), { activate: false });
    const calls = [
      [LOCK, "adt_edit_source", buildEdit(objectUri, "draft", "second", { confirm: true })],
      [ACTIVATION, "adt_activate_object", { objectUri }],
    ];
    const unlock = sap.lockAs("OTHER", "ZCONFLICT");
    for (const [, tool, args] of calls) assert.match((await fixture.expectFailure("locked", tool, args)).next, /SM12/);
    unlock();

    for (const status of [400, 403]) {
      for (const [request, tool, args] of calls) {
        const body = "<html><head><title>Anmeldefehlermeldung</title></head></html>";
        sap.failNext(request, { status, body, headers: { "content-type": "text/html" } });
        assert.match((await fixture.expectFailure("locked", tool, args)).next, /SM12/);
      }
    }
    assert.deepEqual([sap.listLocks(), sap.rejectedLogons], [[], 0]);
  });
});
