import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

const SHORT_TEXTS = ["Customer Hans Mueller (hans.mueller@example.com) is blocked", "客户张伟已被冻结"];
const BUSINESS_DATA = /Mueller|张伟/i;

Deno.test("adt_get_dumps withholds a short text unless data is allowed", async () => {
  await using fixture = await startFixture();
  const dataServer = await fixture.startAnotherServer({ ABAP_MCP_ALLOW_DATA: "true" });
  for (const error of ["MESSAGE_TYPE_X", "UNCAUGHT_EXCEPTION", "CONVT_NO_NUMBER", "UNHEARD_ERROR"]) {
    for (const shortText of SHORT_TEXTS) {
      const id = fixture.sap.addDump({ error, shortText });
      const dump = await fixture.expectSuccess("adt_get_dumps", { id });
      assert.doesNotMatch(JSON.stringify(dump), BUSINESS_DATA);
      assert(dump.cause && dump.stack && !dump.notFound, error);
      assert.equal((await dataServer.expectSuccess("adt_get_dumps", { id })).cause, shortText);
    }
  }
  assert.doesNotMatch((await fixture.call("adt_get_dumps")).text, BUSINESS_DATA);
});

Deno.test("adt_get_dumps on 7.50 returns the feed's entry and names the limitation", async () => {
  await using fixture = await startFixture({ sim: { release: "750" } });
  const id = fixture.sap.addDump({ error: "MESSAGE_TYPE_X", shortText: SHORT_TEXTS[0] });
  const list = await fixture.expectSuccess("adt_get_dumps");
  assert.deepEqual([list.dumps[0].id, /24 hours/.test(list.note)], [id, true]);

  const dump = await fixture.expectSuccess("adt_get_dumps", { id: decodeURIComponent(id) });
  assert.deepEqual([dump.error, dump.program], ["MESSAGE_TYPE_X", "ZINVOICE_REPORT"]);
  assert.match(dump.notFound, /release.*ST22/);
  assert.doesNotMatch(JSON.stringify([list, dump]), BUSINESS_DATA);
  const dataServer = await fixture.startAnotherServer({ ABAP_MCP_ALLOW_DATA: "true" });
  assert.match((await dataServer.expectSuccess("adt_get_dumps", { id })).summary, /Short Text\nCustomer Hans Mueller/);
  await fixture.expectFailure("notFound", "adt_get_dumps", { id: "20200101" });
});
