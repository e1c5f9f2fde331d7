// Round trips are counted, not timed: `latencyMs` only has to make parallel requests overlap.
import assert from "node:assert/strict";
import { addClass, buildClassSource, buildEdit } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

/** Compares the minimum over up to three new processes, since CPU load can delay a parallel request. */
async function assertRoundTrips(fixture, [expectedCold, expectedWarm], createCall) {
  const minTrips = [Infinity, Infinity];
  for (let round = 0; round < 6 && (minTrips[0] > expectedCold || minTrips[1] > expectedWarm); round += 2) {
    const server = await fixture.startAnotherServer();
    for (const warm of [0, 1]) {
      fixture.sap.clearRequests();
      await server.expectSuccess(...createCall(round + warm));
      minTrips[warm] = Math.min(minTrips[warm], fixture.sap.countTrips());
    }
    await server.stop();
  }
  assert.deepEqual(minTrips, [expectedCold, expectedWarm]);
}

Deno.test("round trips, cold and warm", async (t) => {
  await using fixture = await startFixture({ sim: { latencyMs: 100 } });
  const objectUri = addClass(fixture.sap, "ZCL_JOB", { methods: 6 });
  const createEditArgs = (callIndex) => ["first", `turn ${callIndex}`, { method: `m${callIndex}` }];

  await t.step("reading a class", () => assertRoundTrips(fixture, [2, 1], () => ["adt_read_source", { objectUri }]));
  await t.step(
    "reading a method",
    () => assertRoundTrips(fixture, [2, 1], () => ["adt_read_source", { objectUri, method: "m3" }]),
  );
  await t.step(
    "reading by bare name",
    () => assertRoundTrips(fixture, [2, 1], () => ["adt_read_source", { objectUri: "ZCL_JOB" }]),
  );
  await t.step(
    "running the tests by bare name",
    () => assertRoundTrips(fixture, [3, 1], () => ["adt_run_unit_tests", { objectUri: "ZCL_INVOICE" }]),
  );
  await t.step(
    "editing",
    () =>
      assertRoundTrips(
        fixture,
        [8, 6],
        (callIndex) => ["adt_edit_source", buildEdit(objectUri, ...createEditArgs(callIndex))],
      ),
  );
  await t.step("creating", () =>
    assertRoundTrips(fixture, [8, 6], (callIndex) => [
      "adt_create_object",
      {
        objectType: "CLAS",
        name: `ZCL_JOB${callIndex}`,
        description: "d",
        package: "$TMP",
        source: buildClassSource(`ZCL_JOB${callIndex}`),
      },
    ]));
});
