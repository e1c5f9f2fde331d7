// `interruptible`: an expired session releases the debuggee, so the call cannot recover from it.
// `continuesCall`: the call acts on the stop of an earlier call, and cannot be repeated after a failure releases it.
// `repeats` matches requests that may be sent more than once. `assertCleanedUp` is an oracle of the scenario's own.
import assert from "node:assert/strict";
import {
  addEclipseBreakpoint,
  addEclipseListener,
  addRunner,
  buildRunnerArgs,
  listOwnResources,
} from "../debug/support.ts";
import { waitUntil } from "../support/fixture.ts";

function arrangeDebugging(sap) {
  addRunner(sap);
  addEclipseBreakpoint(sap);
  // One of the same user would prevent the call.
  addEclipseListener(sap, "COLLEAGUE");
  // Only this timeout releases a debuggee whose poll response was lost.
  sap.system.debugger.settings.attachWaitMs = 4000;
}

async function assertCleanedUp(sap, { fault, target = "", result, executedRequests }) {
  const { breakpoints, polls } = sap.system.debugger;
  assert(breakpoints.some(({ id }) => id === "ECLIPSE"), "Eclipse's breakpoint was deleted");
  assert([...polls].some(({ ideId }) => ideId === "ECLIPSE"), "Another listener was ended");
  assert(!executedRequests.some(({ method, path }) => method === "DELETE" && path.endsWith("/listeners")));
  if (result?.held === false && !result.error) {
    assert(sap.requests.some(({ query, user }) => user && query.method === "stepContinue"), "No step was executed");
  }
  // SAP has no list of breakpoints, and responds to a successful deletion with the same empty 200.
  if (target.startsWith("DELETE") && fault.isEmptyResponse) return;
  const isDelayed = fault.kills || fault.persists || target.startsWith("POST debugger/listeners") || result?.mayRemain;
  if (isDelayed) await waitUntil(() => listOwnResources(sap).length === 0, "the debugger's resources to be released");
  assert.deepEqual(listOwnResources(sap), []);
}

const commonFields = { interruptible: true, repeats: /\/debugger/, assertCleanedUp };

export const debugScenarios = [
  {
    ...commonFields,
    name: "adt_debug, a class run",
    tool: "adt_debug",
    executes: /classrun/,
    arrange(sap) {
      arrangeDebugging(sap);
      return buildRunnerArgs("rv_value = iv");
    },
  },
  {
    ...commonFields,
    name: "adt_debug_step, to the end",
    tool: "adt_debug_step",
    executes: /debugger$/,
    // SAP reports the success of the last step with HTTP 500, which does not count as executed.
    isExecutionEvident: ({ held }) => held === false,
    warm: true,
    continuesCall: true,
    async arrange(sap, server) {
      arrangeDebugging(sap);
      // The first run starts the engine, which can outlast the short timeout of some faults.
      await server.call("adt_run_class", { objectUri: "CLAS ZCL_RUNNER" });
      await server.expectSuccess("adt_debug", buildRunnerArgs("rv_value = iv", { hold: true }));
      return { action: "continue" };
    },
  },
];
