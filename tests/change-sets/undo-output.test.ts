import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { buildJobObjects } from "../support/rename-objects.ts";

Deno.test("the undo of a wide change set summarises the diffs that exceed the total budget", async () => {
  await using fixture = await startFixture();
  for (const object of buildJobObjects("run", 20)) fixture.sap.add(object);
  await fixture.expectSuccess("adt_rename", { objectUri: "INTF ZIF_JOB", member: "run", newName: "execute" });

  const { changes } = await fixture.expectSuccess("adt_undo", {});
  const { summaries = [], diffs = [] } = Object.groupBy(
    changes.map(({ diff }) => diff),
    (diff) => /^\(diff omitted: \+[1-9]\d* -[1-9]\d* lines\)$/.test(diff) ? "summaries" : "diffs",
  );
  assert.equal(changes.length, 26);
  assert.ok(diffs.join("").length <= 5000, `${diffs.join("").length} characters of diffs`);
  assert.ok(summaries.length > 0 && diffs.length > 0);
});
