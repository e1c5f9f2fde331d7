// Only a definite response is cached.
import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addProgram, buildEdit } from "../support/objects.ts";
import { createXmlResponse } from "../support/responses.ts";

const createHtmlResponse = (status) => ({
  status,
  body: "<html>Gateway</html>",
  headers: { "content-type": "text/html" },
});
const DEVELOPMENT_ROLE = { ABAP_MCP_SYSTEM_ROLE: "dev" };

Deno.test("a transient failure of the production check refuses the write, and is not cached", async (t) => {
  await using fixture = await startFixture({ sim: { clients: { "001": "P" } }, settings: DEVELOPMENT_ROLE });
  const change = buildEdit(addProgram(fixture.sap, "ZX"), "first", "second");
  const faults = {
    "HTTP 500": 500,
    "a gateway's HTTP 400": createHtmlResponse(400),
    "a response without columns": createXmlResponse("<tableData/>"),
    "a response without rows": createXmlResponse(
      `<tableData><columns><metadata name="MANDT"/><dataSet/></columns></tableData>`,
    ),
  };
  for (const [name, fault] of Object.entries(faults)) {
    await t.step(name, async () => {
      await using server = await fixture.startAnotherServer();
      fixture.sap.failNext(/datapreview/, fault, { times: 10 });
      assert((await server.call("adt_edit_source", change)).isError);
      assert.equal((await server.expectSuccess("adt_ping")).mayWrite, false);
      fixture.sap.clearFaults();
      assert.match((await server.expectFailure("refused", "adt_edit_source", change)).message, /production client 001/);
      assert.deepEqual(fixture.listWriteRequests(), []);
    });
  }
});

Deno.test("a gateway's refusal is not cached as the system's response", async () => {
  await using fixture = await startFixture({ sim: { clients: { "001": "P" } }, settings: DEVELOPMENT_ROLE });
  fixture.sap.failNext(/datapreview/, createHtmlResponse(403));
  fixture.sap.failNext(/system\/components/, createHtmlResponse(403));
  const first = await fixture.expectSuccess("adt_ping");
  assert.deepEqual([first.release, first.mayWrite], ["unknown", false]);
  const second = await fixture.expectSuccess("adt_ping");
  assert.equal(second.release, "758");
  assert.match(second.reason, /production client 001/);
});

Deno.test("an empty HTTP 200 from a service that the release lacks counts as absent", async () => {
  await using fixture = await startFixture();
  fixture.sap.failNext(/systeminformation|system\/components/, { ...createHtmlResponse(200), body: "" }, { times: 10 });
  const { user, release } = await fixture.expectSuccess("adt_ping");
  assert.deepEqual([user, release], ["DEVELOPER", "unknown"]);
});
