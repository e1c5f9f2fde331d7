import assert from "node:assert/strict";
import { startFixture, waitUntil } from "../support/fixture.ts";
import { ACTIVATION, addProgram, buildEdit, buildProgramSource, getProgramUri } from "../support/objects.ts";

const buildInsertion = (objectUri, overrides) =>
  buildEdit(objectUri, "WRITE 'first'.", "WRITE 'first'.\nWRITE 'added'.", overrides);

Deno.test("the repeat of a slow call", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_ANSWER_WITHIN: "0.3" } });
  const { sap } = fixture;
  const countInsertions = (name, type) => sap.getSource(name, { type }).split("'added'").length - 1;

  async function pollOutcome(tool, args, client = fixture) {
    const result = await client.call(tool, args);
    return result.json.stillRunning ? pollOutcome(tool, args, client) : result;
  }

  /** Lets an edit finish after it has responded with `stillRunning`. Returns its audit entry. */
  async function abandonEdit(args, blockedRequest = ACTIVATION) {
    const auditCount = fixture.readAuditLog().length;
    const released = Promise.withResolvers();
    sap.beforeNext(blockedRequest, () => released.promise);
    assert.equal((await fixture.call("adt_edit_source", args)).json.stillRunning, true);
    released.resolve();
    await waitUntil(() => fixture.readAuditLog().length > auditCount);
    return fixture.readAuditLog().at(-1);
  }

  await t.step("collects the outcome with another identifier of the object, or an explicit default", async () => {
    const variants = [(name) => ({ objectUri: getProgramUri(name) }), (name) => ({ objectUri: `prog ${name}` })];
    for (const [index, getOverrides] of [...variants, () => ({ activate: true })].entries()) {
      const name = `ZSAME${index}`;
      addProgram(sap, name);
      const { changeId } = await abandonEdit(buildInsertion(name));
      const { json } = await pollOutcome("adt_edit_source", buildInsertion(name, getOverrides(name)));
      assert.deepEqual([json.changeId, countInsertions(name)], [changeId, 1]);
    }
  });

  await t.step("does not apply the same edits again with other options or another tool", async () => {
    const repeats = [
      (name) => ["adt_edit_source", buildInsertion(name, { activate: false })],
      (name) => ["adt_apply_changes", { changes: [buildInsertion(getProgramUri(name))] }],
    ];
    for (const [index, buildRepeat] of repeats.entries()) {
      const name = `ZOPTIONS${index}`;
      addProgram(sap, name);
      const { changeId } = await abandonEdit(buildInsertion(name));
      const { json } = await pollOutcome(...buildRepeat(name));
      assert.deepEqual([json.repeated, json.earlierOutcomes[0].changeId, countInsertions(name)], [false, changeId, 1]);
    }
  });

  await t.step("runs if the earlier identifier was ambiguous, or names an object of another type", async () => {
    addProgram(sap, "ZTWIN");
    sap.add({ type: "INTF", name: "ZTWIN", source: "INTERFACE ztwin PUBLIC.\n* note\nENDINTERFACE." });
    sap.saveAs("DEVELOPER", "ZTWIN", `${buildProgramSource("ZTWIN")}\n* note`, { type: "PROG" });
    const buildNoteEdit = (objectUri) => buildEdit(objectUri, "* note", "* note 'added'");
    assert.equal((await abandonEdit(buildNoteEdit("ZTWIN"), /search/)).status, "failed");
    await abandonEdit(buildNoteEdit("PROG ZTWIN"));
    await pollOutcome("adt_edit_source", buildNoteEdit("INTF ZTWIN"));
    assert.deepEqual(["PROG", "INTF"].map((type) => countInsertions("ZTWIN", type)), [1, 1]);
  });

  await t.step("does not report the success of an edit that another process has undone", async () => {
    const args = buildInsertion(addProgram(sap, "ZUNDONE"));
    const { changeId } = await abandonEdit(args);
    const undo = JSON.parse((await fixture.runCommand(["call", "adt_undo", JSON.stringify({ changeId })])).stdout);
    const { json } = await pollOutcome("adt_edit_source", args);
    assert.deepEqual([json.success, json.repeated], [undefined, false]);
    assert.equal(json.earlierOutcomes[0].laterChangeId, undo.changeId);
    assert.equal((await pollOutcome("adt_edit_source", args)).json.success, true);
    assert.equal(countInsertions("ZUNDONE"), 1);
  });

  await t.step("stays within the output limit with startedSecondsAgo", async () => {
    fixture.configure({ ABAP_MCP_MAX_OUTPUT_CHARS: "2000" });
    const args = buildEdit(addProgram(sap, "ZLIMIT"), "WRITE 'first'.", "WRITE 1.\n".repeat(400));
    await abandonEdit(args);
    const { json, text } = await pollOutcome("adt_edit_source", args);
    assert(json.startedSecondsAgo !== undefined && text.length <= 2000, `${text.length} characters`);
  });

  await t.step("the notice of a killed change outlives a slow read that is never collected", async () => {
    const killed = await fixture.startAnotherServer({ ABAP_MCP_ANSWER_WITHIN: "30" });
    sap.beforeNext(ACTIVATION, () => killed.stop("SIGKILL"));
    await assert.rejects(killed.call("adt_edit_source", buildInsertion(addProgram(sap, "ZKILLED"))));
    const client = await fixture.startAnotherServer();
    const released = Promise.withResolvers();
    sap.beforeNext(/search/, () => released.promise);
    assert.equal((await client.call("adt_search_objects", { query: "ZKILLED" })).json.stillRunning, true);
    released.resolve();
    assert.match((await pollOutcome("adt_undo", { list: true }, client)).json.notice, /ZKILLED was cut off/);
    assert.equal((await pollOutcome("adt_undo", { list: true }, client)).json.notice, undefined);
  });
});
