import assert from "node:assert/strict";
import { parseAsxData } from "../../src/adt/asx.ts";
import { parseBreakpointResults } from "../../src/adt/debugger/breakpoints.ts";
import { DebugSlot } from "../../src/adt/debugger/debug-slot.ts";
import { Debuggee } from "../../src/adt/debugger/debuggee.ts";
import { parseCaughtDebuggee } from "../../src/adt/debugger/listener.ts";
import { getErrorSubtype } from "../../src/adt/debugger/protocol.ts";
import { RunGate } from "../../src/adt/debugger/run-gate.ts";
import { parseVariables } from "../../src/adt/debugger/variables.ts";
import { parseSapError } from "../../src/adt/errors.ts";
import { waitUntil } from "../support/fixture.ts";
import { areRecordingsMissing, readRecording } from "../support/recordings.ts";

const readBody = (name) => readRecording(`runtime/debugger-${name}.xml`);
const parseError = (name) =>
  parseSapError("debug", { status: Number(/\d+/.exec(name)), headers: new Headers(), body: readBody(name) }, String);
const createDebuggee = (name) =>
  new Debuggee({
    adt: { logon: { settings: {} } },
    saveRecord() {},
    send: async () => /^\d/.test(name) ? Promise.reject(await parseError(name)) : { body: readBody(name) },
  });

Deno.test({ name: "the debugger's recordings", ignore: areRecordingsMissing }, async (t) => {
  await t.step("a 500 that means the end of the program is no error, and a missing session is one", async () => {
    for (const name of ["500-debuggee-ended-758", "500-terminate-succeeded-754", "500-step-after-terminate-754"]) {
      assert.equal(await createDebuggee(name).step("continue"), undefined);
    }
    await assert.rejects(createDebuggee("404-no-session-758").step("over"));
    assert.deepEqual(await createDebuggee("step-watchpoint-reached").step("continue"), []);
  });

  await t.step("listener", async () => {
    assert.equal(getErrorSubtype(await parseError("listener-409-conflict-754")), "conflictDetected");
    assert.equal(getErrorSubtype(await parseError("listener-409-displaced")), "conflictNotification");
    assert.deepEqual(await parseCaughtDebuggee(readBody("listener-hit-class-758")), {
      id: "194B2024D1671FE1B0DDF1D1693B3543",
      headers: { saplb: "appserver_SYS_00" },
      uri: "/sap/bc/adt/oo/classes/zcl_cv_dbg_measure/source/main#start=32",
      isAttachable: true,
    });
  });

  await t.step("breakpoints are paired with their rows", async () => {
    const getOutcomes = async (name, path, lines) => {
      const breakpoints = lines.map((line) => ({ part: { uri: `/sap/bc/adt/${path}/source/main` }, line }));
      const results = await parseBreakpointResults(readBody(`breakpoints-${name}`), breakpoints);
      return results.map(({ id, refusal }) => refusal ?? id.split(".").at(-1));
    };
    assert.deepEqual(await getOutcomes("refused-first-758", "oo/classes/zcl_cv_dbg_measure", [32, 1]), [
      "LINE_NR=9",
      "Cannot create a breakpoint at this position",
    ]);
    assert.deepEqual(await getOutcomes("two-lines-754", "programs/programs/zmcp_dbg_demo", [93, 84]), [
      "LINE_NR=93",
      "LINE_NR=84",
    ]);
  });

  await t.step("attach and stack", async () => {
    const { isExclusive, reached } = await createDebuggee("attach-754").attach({}, {});
    assert.deepEqual([isExclusive, reached.map((each) => each.hasUnresolvableCondition)], [true, [false]]);
    const listOwnFrames = async (name) =>
      (await createDebuggee(name).readStack()).flatMap((each) => each.isFramework ? [] : [each.procedure, each.line]);
    assert.deepEqual(await listOwnFrames("stack-classrun-758"), ["IF_OO_ADT_CLASSRUN~MAIN", 32]);
    assert.deepEqual(await listOwnFrames("stack-program-754"), ["LINE_VALUE", 42, "START-OF-SELECTION", 87]);
  });

  await t.step("variables", async () => {
    const readValues = async (name) =>
      parseVariables(await parseAsxData("read", readBody(name))).map(({ value, rowCount }) => rowCount || value);
    assert.deepEqual(await readValues("variables-negative-754"), ["-123.45", "-42", "0.00", "12.50"]);
    assert.deepEqual((await readValues("variables-kinds-758")).slice(0, 3), ["CVDBG-7Q4", "0", 120]);
    assert.deepEqual(await readValues("scopes-758"), ["{O:126*\\CLASS=ZCL_CV_DBG_MEASURE}"]);
  });
});

Deno.test("a held session belongs to its client, and is closed when idle", async () => {
  const slot = new DebugSlot(20);
  let isClosed = false;
  const session = { isHeld: true, close: () => (isClosed = true, Promise.resolve([])) };
  const operation = () => Promise.resolve();
  await slot.startSession("a", session, operation);
  assert.throws(() => slot.startSession("b", session, operation), { kind: "conflict" });
  assert.throws(() => slot.runOperation("b", operation), { kind: "input" });
  assert(!isClosed);
  await waitUntil(() => isClosed);
  assert.throws(() => slot.runOperation("a", operation), /was idle/);
});

Deno.test("a closed run gate holds back new runs, and waits for running ones", async () => {
  const gate = new RunGate();
  const events = [];
  const firstRun = Promise.withResolvers();
  gate.runWhenOpen(() => firstRun.promise);
  const closed = gate.close().then(() => events.push("closed"));
  const secondRun = gate.runWhenOpen(() => Promise.resolve(events.push("second run")));
  await new Promise((resolve) => setTimeout(resolve));
  assert.deepEqual(events, []);
  firstRun.resolve();
  await closed;
  gate.open();
  await secondRun;
  assert.deepEqual(events, ["closed", "second run"]);
});
