// Runs one scenario with one fault at one request, and applies the oracles to the resulting state.
import assert from "node:assert/strict";
import { waitUntil } from "../support/fixture.ts";
import { createRequestNamer } from "./faults.ts";
import { PASSWORD } from "./worker.ts";
import { assertNoSecretLeaked, oracles } from "./oracles.ts";
import { assertSaveRespected, hasActiveMarker, hasMarker, removeMarker } from "./other-user.ts";
import { assertSameObjects, captureState, findChangedObjects, isEqual } from "./state.ts";

/** Long enough that, on a busy machine, only the request that hangs times out. */
const SHORT_TIMEOUT_S = 3;

async function arrangeScenario(worker, scenario, fault) {
  await worker.reset(scenario.sim, fault.timesOut ? { ABAP_MCP_TIMEOUT: SHORT_TIMEOUT_S } : {});
  const args = await scenario.arrange(worker.sap, worker.server, worker.workspace);
  if (scenario.reads) await worker.server.expectSuccess("adt_read_source", { objectUri: scenario.reads });
  if (scenario.confirms) await worker.server.expectQuestion("confirmation", scenario.tool, args);
  if (!scenario.warm) await worker.disconnect();
  worker.sap.clearRequests();
  return args;
}

/** A cancelled or killed call has no result. */
async function callWithFault(worker, { scenario, fault, target }, args, outputs) {
  const { sap, server } = worker;
  const auditLength = worker.readAuditLog().length;
  const getRequestName = createRequestNamer();
  const abort = new AbortController();
  const ended = Promise.withResolvers();
  let targetRequest, save;
  const isTarget = (request) => getRequestName(request) === target && Boolean(targetRequest = request);
  let isProcessed = false;
  sap.afterNext(isTarget, () => isProcessed = true);
  const onSave = (value) => save = value;
  fault.inject({
    sap,
    isTarget,
    ended: ended.promise,
    cancel: () => abort.abort(),
    kill: () => worker.killServer(),
    onSave,
  });
  const input = scenario.confirms ? { ...args, confirm: true } : args;
  const response = await server.call(scenario.tool, input, { signal: abort.signal }).catch((error) => {
    if (!targetRequest || !fault.kills && !fault.cancels) throw error;
  });
  if (!response && fault.cancels) await waitUntil(() => worker.readAuditLog().length > auditLength, "the audit line");
  ended.resolve();
  if (targetRequest && fault.reachesSap) await waitUntil(() => isProcessed, "SAP to finish");
  sap.clearFaults();
  const requests = [...sap.requests];
  if (!worker.server) {
    await worker.startServerProcess();
    outputs.push(server.getStderr(), (await worker.server.call("adt_ping")).text);
  }
  // The requests that were in flight when the fault was injected.
  await waitUntil(
    () => requests.every((each) => each === targetRequest || each.status || each.endedAt),
    "SAP to finish",
  );
  outputs.push(response?.text ?? "");
  // A logon page has status 200, but its request has no `user`.
  const executedRequests = requests.filter((each) =>
    each.user && (each === targetRequest ? fault.reachesSap && !(each.status >= 300) : each.status < 300)
  );
  return {
    isInjected: Boolean(fault.location ? save : targetRequest),
    result: response?.json,
    save,
    executedRequests,
    executed: executedRequests.some((each) => scenario.executes?.test(each.path)),
    audit: worker.readAuditLog().slice(auditLength),
  };
}

/** An undo restores the previous state, and a call that did not succeed can be repeated. */
async function assertUndoAndRetry({ sap, server }, trial, args) {
  const { scenario, before, intended, after, audit: [line], executed } = trial;
  const undoable = findChangedObjects(before, after).length > 0 && !scenario.executes;
  if (undoable) {
    const { json: result } = await server.callAndConfirm("adt_undo", {
      changeId: line.changeId,
      transport: args.transport,
    });
    assert(result.success, `The undo fails: ${JSON.stringify(result)}`);
    assertSameObjects(captureState(sap), before, "After the undo");
  }
  const isDone = line?.status === "success" || executed || !isEqual(before, after) && isEqual(after, intended);
  if (isDone || scenario.continuesCall) return undoable || await server.expectSuccess("adt_ping");
  if (scenario.reads) await server.expectSuccess("adt_read_source", { objectUri: scenario.reads });
  const { json: result } = await (scenario.confirms ? server.callAndConfirm : server.call)(scenario.tool, args);
  assert(result.error === scenario.fails && !result.needsClarification, `The retry fails: ${JSON.stringify(result)}`);
  assertSameObjects(captureState(sap), intended, "After the retry");
}

/** The other user's save survives the call, and an unconfirmed undo of it. */
async function assertSaveSurvives({ sap, server }, { scenario, save, result }, args, outputs) {
  // A requested deletion covers whatever is active, provided that the undo restores it.
  const isDeleted = scenario.tool === "adt_delete_object" && result.success && save.activate;
  const after = captureState(sap);
  if (!isDeleted) assertSaveRespected(save, after, result);
  if (!result.changeId) return;
  const undo = await server.call("adt_undo", { changeId: result.changeId, transport: args.transport });
  outputs.push(`adt_undo: ${undo.text}`);
  // A draft that the call activated, and reported, may become a draft again.
  if (!save.activate && hasActiveMarker(after, save)) {
    assert(hasMarker(captureState(sap), save), "The undo lost a text");
  } else assertSaveRespected(save, captureState(sap), undo.json);
}

export async function runTrial(worker, sweepCase) {
  const { scenario, fault } = sweepCase;
  const outputs = [];
  try {
    const args = await arrangeScenario(worker, scenario, fault);
    const { sap, stateDir } = worker;
    const before = captureState(sap);
    const outcome = await callWithFault(worker, sweepCase, args, outputs);
    const isUnlocked = () => sap.listLocks().length === 0;
    if (fault.kills) await waitUntil(isUnlocked, "the next start to free the locks", 5000);
    else assert(isUnlocked() || fault.persists && outcome.result.lockMayRemain, "A lock remains");
    const after = outcome.save ? removeMarker(captureState(sap)) : captureState(sap);
    const trial = { intended: after, ...sweepCase, ...outcome, before, after };
    if (outcome.save) await assertSaveSurvives(worker, trial, args, outputs);
    for (const oracle of oracles) oracle(trial);
    await scenario.assertCleanedUp?.(sap, trial);
    if (!outcome.save) await assertUndoAndRetry(worker, trial, args);
    await waitUntil(isUnlocked, "the locks to be released");
    assertNoSecretLeaked({ sap, stateDir, password: PASSWORD, outputs: [...outputs, worker.server.getStderr()] });
    assert.deepEqual([worker.server.getStderr(), sap.rejectedLogons], ["", 0]);
    await worker.disconnect();
    return trial;
  } catch (error) {
    await worker.killServer();
    throw new Error(`${error.message}\n    ${outputs.filter(Boolean).join("\n    ").slice(0, 900)}`);
  } finally {
    await worker.sap.close();
  }
}
