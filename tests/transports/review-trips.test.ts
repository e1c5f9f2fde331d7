import assert from "node:assert/strict";
import { reviewJob } from "../../scripts/bench/review-job.ts";
import { startFixture } from "../support/fixture.ts";

const MAX_TRIPS = 12;

Deno.test("a new process reviews a request of 13 objects in one call and at most 12 round trips", async () => {
  await using fixture = await startFixture({ sim: { latencyMs: 200 } });
  const { sap } = fixture;
  reviewJob.arrange(sap);
  const [call] = reviewJob.calls.ours(1);
  let minTrips = Infinity;
  // CPU load can delay a parallel request.
  for (let attempt = 0; attempt < 3 && minTrips > MAX_TRIPS; attempt++) {
    const server = await fixture.startAnotherServer();
    sap.clearRequests();
    const { text } = await server.call(call.name, call.arguments);
    assert(reviewJob.isDone(sap, text, 1), text);
    minTrips = Math.min(minTrips, sap.countTrips());
  }
  assert(minTrips <= MAX_TRIPS, `${minTrips} trips for ${sap.requests.length} requests`);
});
