import assert from "node:assert/strict";
import { createTableSpec } from "../../src/sim/mod.ts";
import { startFixture, startHttpServer, waitUntil } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";

Deno.test("confirm: true answers only a question that this client has received", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const tool = "adt_delete_object";
  const addTable = (name) => {
    sap.add({ ...createTableSpec(name, "Rows", "key id : abap.int4 not null;\n  note : abap.char(10);") });
    sap.move(name, "$TMP");
    sap.setRows(name, 3);
    return { objectUri: name };
  };

  await t.step("the question of a slow call cannot be answered before it is delivered", async () => {
    const client = await fixture.startAnotherServer({ ABAP_MCP_ANSWER_WITHIN: "0.3" });
    const pollOutcome = async (args) => {
      const { json } = await client.call(tool, args);
      return json.stillRunning ? pollOutcome(args) : json;
    };
    const args = addTable("ZSLOW");
    const released = Promise.withResolvers();
    sap.beforeNext(/usageReferences/, () => released.promise);
    assert.equal((await client.call(tool, args)).json.stillRunning, true);
    released.resolve();
    await waitUntil(() => fixture.readAuditLog().length > 0);
    assert.equal((await pollOutcome({ ...args, confirm: true })).topic, "confirmation");
    assert(sap.exists("ZSLOW"));
    assert.equal((await pollOutcome({ ...args, confirm: true })).deleted, true);
  });

  await t.step("another HTTP session is asked itself, unless the asked session has ended", async () => {
    await using server = await startHttpServer({ args: ["--env-file", fixture.envFile] });
    const [first, second] = [await server.connect(), await server.connect()];
    const args = await first.askForConfirmation(tool, addTable("ZSESSION"));
    await second.expectQuestion("confirmation", tool, args);
    await first.expectSuccess(tool, args);
    const inheritedArgs = await first.askForConfirmation(tool, addTable("ZENDED"));
    await first.transport.terminateSession();
    await second.expectSuccess(tool, inheritedArgs);
  });

  await t.step("another server is asked itself, unless the asked server has ended", async () => {
    const other = await fixture.startAnotherServer();
    await fixture.expectQuestion("confirmation", tool, await other.askForConfirmation(tool, addTable("ZRUNNING")));
    const args = await other.askForConfirmation(tool, addTable("ZRESTART"));
    await other.stop("SIGKILL");
    await fixture.expectSuccess(tool, args);
  });

  await t.step("a dry run shows the diffs and lists the consequences, which is no question", async () => {
    const changes = [buildEdit(addTable("ZDRYRUN").objectUri, "note   : abap.char(10);", "")];
    const result = await fixture.expectSuccess("adt_apply_changes", { changes, dryRun: true });
    assert.match(result.changes[0].diff, /-\s+note/);
    assert.match(result.wouldNeedConfirmation.join(), /3 rows.*NOTE/);
    await fixture.expectQuestion("confirmation", "adt_apply_changes", { changes, confirm: true });
  });
});
