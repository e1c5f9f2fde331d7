import assert from "node:assert/strict";
import { addOtherTraces, addProfiledClass, listOwnTraces } from "../debug/profile-support.ts";
import { waitUntil } from "../support/fixture.ts";

export const profileScenarios = [{
  name: "adt_profile, a class run",
  tool: "adt_profile",
  executes: /classrun/,
  // A parameter set has no effect, and a deletion is repeated until it is read back.
  repeats: /abaptraces/,
  arrange(sap) {
    addOtherTraces(sap);
    // Without polling, every run has the same requests.
    sap.system.traces.delayMs = 0;
    return { objectUri: addProfiledClass(sap) };
  },
  async assertCleanedUp(sap, { fault, result }) {
    if (fault.kills || !result || result.traceMayRemain) {
      await waitUntil(() => listOwnTraces(sap).length === 0, "the trace to be deleted");
    }
    assert.deepEqual(listOwnTraces(sap), []);
    assert.equal(sap.system.traces.files.size, 2, "Another trace was deleted");
    assert(!sap.requests.some(({ path }) => path.includes("abaptraces/requests")), "A trace request was created");
  },
}];
