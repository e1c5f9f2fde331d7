// Records each scenario's requests, then repeats it with each fault at each request.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { createRequestNamer, listFaults } from "./faults.ts";
import { TestWorker } from "./worker.ts";
import { captureState, findChangedParts } from "./state.ts";
import { runTrial } from "./trial.ts";

/** The cases of one scenario: every fault at every request to which it applies in a run without a fault. */
async function listCases(worker, scenario) {
  const getRequestName = createRequestNamer();
  const cases = [];
  const changedParts = new Set();
  function inject({ sap }) {
    const initialState = captureState(sap);
    const observe = (request) => {
      const state = captureState(sap);
      for (const location of findChangedParts(initialState, state)) changedParts.add(location.join());
      const target = getRequestName(request);
      for (const [name, fault] of listFaults(state)) {
        if (fault.appliesTo?.({ sap, scenario, request }) === false) continue;
        cases.push({ name: `${scenario.name}: ${name} at ${target}`, scenario, fault, target });
      }
      return false;
    };
    sap.beforeNext(observe, () => {});
  }
  const { result, before, after: intended } = await runTrial(worker, { scenario, fault: { inject } });
  assert(result.error === scenario.fails && !result.needsClarification, JSON.stringify(result));
  for (const location of findChangedParts(before, intended)) changedParts.add(location.join());
  // Another user saves only in the parts that the call changes, including those that it rolls back.
  return cases.filter(({ fault: { location } }) => !location || changedParts.has(`${location.key},${location.part}`))
    .map((each) => ({ ...each, intended }));
}

/** Runs the cases that `select` picks from an order given by `seed`, and fails with all that fail. Returns the counts. */
export async function runSweep(scenarios, select, { seed, workerCount, report = (_line) => {} }) {
  await using stack = new AsyncDisposableStack();
  const workers = Array.from({ length: workerCount }, () => stack.use(new TestWorker()));
  const failures = [];
  async function mapInWorkers(items, work) {
    const queue = items.entries();
    const results = [];
    let doneCount = 0;
    await Promise.all(workers.map(async (worker) => {
      for (const [index, item] of queue) {
        results[index] = await work(worker, item).catch((error) => {
          failures.push(`${item.name}\n    ${error.message}`);
          report(failures.at(-1));
        });
        if (++doneCount % 250 === 0) report(`${doneCount} of ${items.length}`);
      }
    }));
    return results.filter(Boolean);
  }
  const allCases = (await mapInWorkers(scenarios, listCases)).flat();
  // Shuffled, so that the cases that wait overlap with those that compute, and any prefix is a fair sample.
  const sortKeys = new Map(allCases.map((each) => [each, parseInt(hash("sha1", seed + each.name).slice(0, 12), 16)]));
  const cases = select(allCases.toSorted((a, b) => sortKeys.get(a) - sortKeys.get(b)));
  // A restarted server loses its JIT-compiled code, so the cases that kill it run last.
  const ordered = cases.toSorted((a, b) => Number(a.fault.kills ?? 0) - Number(b.fault.kills ?? 0));
  const injectedCount =
    (await mapInWorkers(ordered, async (worker, each) => (await runTrial(worker, each)).isInjected)).length;
  assert(
    failures.length === 0,
    `${failures.length} of ${cases.length} cases fail:\n${failures.slice(0, 10).join("\n")}`,
  );
  assert(injectedCount >= cases.length * 0.95, `Only ${injectedCount} of ${cases.length} faults were injected`);
  return { scenarios: scenarios.length, cases: cases.length, injectedCount };
}
