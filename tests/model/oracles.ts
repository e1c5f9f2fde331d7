// Invariants after calls, each given as `{ action, response, outcome }`.
import assert from "node:assert/strict";
import { TARGET_IDS, TARGETS } from "./targets.ts";
import { parseMarkers } from "./state.ts";

const hasActed = ({ outcome, response }) => outcome === "ok" || response.json.written === true;

export function assertNoMarkerLost(before, after, calls) {
  for (const id of TARGET_IDS) {
    const related = calls.filter(({ action }) => action.ids.includes(id));
    if (!after[id] && related.some((call) => call.action.tool === "adt_delete_object" && hasActed(call))) continue;
    const removable = related.filter(hasActed).flatMap(({ action }) => action.removableMarkers ?? []);
    const markers = parseMarkers(after[id]?.newest);
    for (const marker of parseMarkers(before[id]?.newest)) {
      assert(markers.includes(marker) || removable.includes(marker), `${id} has lost ${marker}`);
    }
    assert.equal(new Set(markers).size, markers.length, `${id} has a duplicate marker: ${markers}`);
    for (const call of related.filter(({ action }) => action.markedIds?.includes(id))) {
      const { action: { marker }, response: { json } } = call;
      const isMarkerExpected = json.notPutBack?.some(({ object }) => object.includes(TARGETS[id].name)) ??
        hasActed(call);
      assert.equal(
        markers.includes(marker),
        isMarkerExpected,
        `${id} ${isMarkerExpected ? "has lost" : "holds the refused"} ${marker}`,
      );
      if (isMarkerExpected && json.activated) {
        assert(parseMarkers(after[id].active).includes(marker), `${marker} is not active`);
      }
    }
  }
}

/** For a call that nothing interfered with. */
export function assertPredicted(before, after, call) {
  const { action, response, outcome } = call;
  assert(action.outcomes.includes(outcome), `"${outcome}" instead of ${action.outcomes.join(" or ")}`);
  if (outcome !== "ok" || !action.ids.length) assert.deepEqual(after, before, "nothing may have changed");
  if (outcome !== "ok") return;
  action.verify?.(response);
  if (action.predict) assert.deepEqual(after, action.predict());
  assertNoMarkerLost(before, after, [call]);
}

/** Either call may win, and one may be refused or stop early. What each response states must be true. */
export function assertRaceOutcomes(before, after, calls) {
  assertNoMarkerLost(before, after, calls);
  for (const { outcome } of calls) {
    assert(!["bug", "sap", "unreadable"].includes(outcome), `a race must not end as "${outcome}"`);
  }
}
