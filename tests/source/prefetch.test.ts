import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

Deno.test("a repeated read of an include requests its plug-ins without waiting for its main programs", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.add({ type: "INCL", name: "ZPART", source: "WRITE 1." });
  sap.add({ type: "PROG", name: "ZFIRST", source: "REPORT zfirst.\nINCLUDE zpart." });
  async function listRequestedHosts() {
    sap.clearRequests();
    await fixture.expectSuccess("adt_read_source", { objectUri: "INCL ZPART" });
    return [...new Set(sap.requests.flatMap(({ query }) => query.context?.split("/").at(-1) ?? []))].sort();
  }
  assert.deepEqual(await listRequestedHosts(), ["zfirst"]);

  const pluginRequest = sap.waitFor(/\/enhancements/);
  sap.beforeNext(/\/mainprograms/, () => pluginRequest);
  assert.deepEqual(await listRequestedHosts(), ["zfirst"]);

  sap.add({ type: "PROG", name: "ZSECOND", source: "REPORT zsecond.\nINCLUDE zpart." });
  assert.deepEqual(await listRequestedHosts(), ["zfirst", "zsecond"]);
});
