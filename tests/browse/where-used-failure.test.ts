import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

Deno.test("7.50: a function module whose where-used list fails can be deleted after a confirmation", async () => {
  await using fixture = await startFixture({ sim: { release: "750", statefulEnhancement: true } });
  fixture.sap.add({ type: "FUNC", name: "Z_UNUSED", group: "ZUNUSED" });
  const args = { objectUri: "FUNC Z_UNUSED" };
  assert.match(
    (await fixture.expectSuccess("adt_where_used", args)).answeredBy,
    /^text search of package \$TMP only.*converting object references/,
  );
  await fixture.expectQuestion("confirmation", "adt_delete_object", args);
  await fixture.expectSuccess("adt_delete_object", { ...args, confirm: true });
  assert(!fixture.sap.exists("Z_UNUSED"));
});
