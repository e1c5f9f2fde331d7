import assert from "node:assert/strict";
import { waitUntil } from "../support/fixture.ts";
import {
  addEclipseBreakpoint,
  addEclipseListener,
  assertNothingRemains,
  buildRunnerArgs,
  createBreakpoint,
  findLine,
  listOwnResources,
  startDebugFixture,
} from "./support.ts";

Deno.test("adt_debug and adt_debug_step", async (t) => {
  await using fixture = await startDebugFixture();
  const { sap } = fixture;
  const state = sap.system.debugger;
  const debug = (args) => fixture.expectSuccess("adt_debug", args);
  const step = (action, variables?) => fixture.expectSuccess("adt_debug_step", { action, variables });
  const runStep = (name, run) =>
    t.step(name, async () => {
      await run();
      assertNothingRemains(sap);
      assert(state.breakpoints.some(({ id }) => id === "ECLIPSE"), "Eclipse's breakpoint in another program is lost");
    });
  addEclipseBreakpoint(sap);

  await runStep("shows a variable of a failing test in one call and under 2 KB", async () => {
    const source = sap.getSource("ZCL_INVOICE").replace("* ls_item-unit_price", "+ ls_item-unit_price");
    sap.saveAs("DEVELOPER", "ZCL_INVOICE", source);
    const breakpoints = [{ line: findLine(source, "rv_amount = rv_amount") }];
    const { text, json } = await fixture.call("adt_debug", {
      objectUri: "ZCL_INVOICE",
      test: "sums_the_items",
      breakpoints,
    });
    assert(text.length < 2000, text);
    const [{ variables, procedure, calledFrom }] = json.stops;
    assert.deepEqual([procedure, calledFrom.map((each) => each.procedure)], ["GET_NET_AMOUNT", ["SUMS_THE_ITEMS"]]);
    assert.deepEqual([variables.LS_ITEM.QUANTITY, variables.LS_ITEM.UNIT_PRICE], ["3", "4.50"]);
    assert.deepEqual([json.testResult.failed, json.held], [1, false]);
    const { tool, object, status } = fixture.readAuditLog().at(-1);
    assert.deepEqual([tool, object, status], ["adt_debug", "CLAS ZCL_INVOICE", "success"]);
  });

  await runStep("reports conditions, signs, padding, tables, and refused and unreached breakpoints", async () => {
    state.settings.usesSecondServer = true;
    const result = await debug({
      objectUri: "ZCL_RUNNER",
      breakpoints: [
        createBreakpoint("APPEND", { condition: "sy-index > 9 AND lv_amount < 0" }),
        createBreakpoint("DATA lv_sum"),
        createBreakpoint("lv_sum = 0"),
      ],
      variables: ["lv_amount", "lt_rows", "lv_missing"],
    });
    const firstRows = ["-1", "-2", "-3"].map((ID) => ({ ID, CODE: " 47-" }));
    assert.deepEqual(
      result.stops.map(({ variables, unknownVariables, calledFrom }) => [
        variables,
        unknownVariables,
        calledFrom,
      ]),
      [[{ LV_AMOUNT: "-123.45", LT_ROWS: { rowCount: 9, firstRows } }, ["LV_MISSING"], undefined]],
    );
    assert.deepEqual([result.refusedBreakpoints[0].line, result.neverReached[0].line], [11, 17]);
    assert.match(result.output, /Sum 9422/);
  });

  await runStep("steps from a held stop, while other runs pass its breakpoints", async () => {
    await debug(buildRunnerArgs("lv_sum = double", { hold: true }));
    assert.match((await fixture.expectSuccess("adt_run_class", { objectUri: "ZCL_RUNNER" })).body, /Sum 9422/);
    assert.deepEqual((await step("into")).variables, { IV_VALUE: "4711", RV_VALUE: "0" });
    assert.deepEqual((await step("over")).changedVariables, { RV_VALUE: "9422" });
    assert.equal((await step("return")).procedure, "IF_OO_ADT_CLASSRUN~MAIN");
    assert.deepEqual((await step("inspect", ["lt_rows[10]-id"])).variables, { "LT_ROWS[10]-ID": "-10" });
    assert.match((await step("continue")).output, /Sum 9422/);
    await fixture.expectFailure("input", "adt_debug_step", { action: "over" });
  });

  await runStep("releases a non-exclusive session without a step", async () => {
    state.settings.isExclusive = false;
    const result = await debug(buildRunnerArgs("APPEND"));
    state.settings.isExclusive = true;
    assert.deepEqual([result.stops, result.skippedStops[0].line, state.implicitCommitCount], [[], 13, 0]);
  });

  await runStep("refuses without running or displacing anything", async () => {
    const { classRuns } = sap;
    const eclipse = addEclipseListener(sap);
    await fixture.expectFailure("conflict", "adt_debug", buildRunnerArgs("APPEND"));
    assert(state.polls.has(eclipse));
    eclipse.end("expired");
    await fixture.expectFailure("input", "adt_debug", buildRunnerArgs("DATA lv_sum"));
    await fixture.expectFailure("refused", "adt_debug", buildRunnerArgs("APPEND", { objectUri: "CLAS CL_STANDARD" }));
    assert.equal(sap.classRuns, classRuns);
  });

  await runStep("waits for the user's request as a slow call, and releases this server's own runs", async () => {
    fixture.configure({ ABAP_MCP_ANSWER_WITHIN: "0.5" });
    const args = { breakpoints: [createBreakpoint("rv_value = iv", { objectUri: "CLAS ZCL_RUNNER" })] };
    const collectResult = async (name, input) => {
      for (;;) {
        const result = await fixture.expectSuccess(name, input);
        if (!result.stillRunning) return result;
      }
    };
    assert((await debug(args)).stillRunning);
    await waitUntil(() => state.polls.size > 0);
    assert.match((await collectResult("adt_run_class", { objectUri: "ZCL_RUNNER" })).body, /Sum 9422/);
    await waitUntil(() => state.polls.size > 0);
    await fixture.runCommand(["call", "adt_run_class", '{"objectUri":"CLAS ZCL_RUNNER"}']);
    const { stops, note } = await collectResult("adt_debug", args);
    assert.deepEqual([stops.length, stops[0].variables.IV_VALUE], [1, "4711"]);
    assert.match(note, /through ADT.*was released/);
    fixture.configure({ ABAP_MCP_ANSWER_WITHIN: undefined });
  });

  await runStep("a settings change releases a held stop", async () => {
    await debug(buildRunnerArgs("APPEND", { hold: true }));
    fixture.configure({ ABAP_MCP_ALLOW_DATA: undefined });
    const { message } = await fixture.expectFailure("input", "adt_debug_step", { action: "inspect" });
    assert.match(message, /settings changed/);
    await waitUntil(() => listOwnResources(sap).length === 0);
  });

  await runStep("shows no value without ABAP_MCP_ALLOW_DATA", async () => {
    sap.clearRequests();
    const breakpoints = [{ line: findLine(sap.getSource("ZCL_INVOICE"), "rv_amount = rv_amount") }];
    const args = { objectUri: "ZCL_INVOICE", test: "sums_the_items", variables: ["ls_item"], breakpoints };
    const result = await debug(args);
    assert.deepEqual([result.stops.length, result.testResult.failed], [1, 1]);
    assert.doesNotMatch(JSON.stringify(result), /Paper|[47]\.5/);
    assert(!sap.requests.some(({ query }) => /Variables/.test(query.method)));
    await fixture.expectFailure("refused", "adt_debug", { ...args, breakpoints: [{ line: 1, condition: "a = 1" }] });
  });

  await runStep("hold leaves nothing in the call command", async () => {
    state.settings.supportsDetach = false;
    const args = JSON.stringify(buildRunnerArgs("APPEND", { hold: true, maxStops: 2 }));
    const { stops, held, note } = JSON.parse((await fixture.runCommand(["call", "adt_debug", args])).stdout);
    assert.deepEqual([stops.length, held], [2, false]);
    assert.match(note, /hold has no effect.*maxStops/);
  });

  await runStep("the next start releases the stop of a killed process, and closing stdin its own", async () => {
    const args = buildRunnerArgs("APPEND", { hold: true });
    await debug(args);
    sap.beforeNext(/method=stepOver/, () => fixture.stop("SIGKILL"));
    await assert.rejects(fixture.call("adt_debug_step", { action: "over" }));
    assert(listOwnResources(sap).includes("debuggee"));
    const server = await fixture.startAnotherServer();
    await waitUntil(() => listOwnResources(sap).length === 0);
    assert((await server.expectSuccess("adt_debug", args)).held);
    const interrupted = fixture.readAuditLog().filter(({ status }) => status === "cutOff");
    assert.deepEqual(interrupted.map(({ tool, object }) => [tool, object]), [["adt_debug_step", "CLAS ZCL_RUNNER"]]);
    await server.stop();
  });
});

Deno.test("adt_debug on 7.40, a takeover by Eclipse, and a cancellation", async () => {
  await using fixture = await startDebugFixture({ release: "740", statefulEnhancement: true });
  const { sap } = fixture;
  fixture.configure({ ABAP_MCP_SYSTEM_ROLE: "dev" });
  const breakpoints = [{ line: findLine(sap.getSource("ZCL_INVOICE"), "rv_tax = ") }];
  const args = { objectUri: "CLAS ZCL_INVOICE", breakpoints };
  const { stops, testResult } = await fixture.expectSuccess("adt_debug", args);
  assert.deepEqual([stops.map(({ procedure }) => procedure), testResult.passed], [["CALCULATE_TAX"], true]);

  sap.clearRequests();
  const { written } = await fixture.expectFailure("unsupported", "adt_debug", buildRunnerArgs("APPEND"));
  assert.deepEqual([written, fixture.listWriteRequests()], [false, []]);

  const abortController = new AbortController();
  sap.beforeNext(/method=getChildVariables/, () => abortController.abort());
  await assert.rejects(fixture.call("adt_debug", args, { signal: abortController.signal }));
  await waitUntil(() => fixture.readAuditLog().at(-1).status === "cancelled");
  assertNothingRemains(sap);

  const waitingCall = fixture.call("adt_debug", { breakpoints: [{ ...breakpoints[0], objectUri: args.objectUri }] });
  await waitUntil(() => sap.system.debugger.polls.size > 0);
  sap.system.debugger.listPolls("DEVELOPER")[0].end("displaced");
  const eclipse = addEclipseListener(sap);
  assert.equal((await waitingCall).json.error, "conflict");
  assertNothingRemains(sap);
  assert(sap.system.debugger.polls.has(eclipse));
  eclipse.end("expired");
});
