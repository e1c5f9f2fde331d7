import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

Deno.test("an unknown request is a transport error on every release", async () => {
  for (const release of ["750", "758", "btp"]) {
    await using fixture = await startFixture({ sim: { release } });
    const failure = await fixture.expectFailure("transport", "adt_get_transports", { transport: "SIMK999999" });
    assert.match(failure.message, /SIMK999999/);
  }
});
