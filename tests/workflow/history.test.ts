import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

Deno.test("adt_get_versions", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.add({ type: "PROG", name: "ZOLD", source: "REPORT zold.\nWRITE 'now'." });
  sap.addVersion("ZOLD", { text: "REPORT zold.\nWRITE 'then'.", author: "COLLEAGUE", transport: "SIMK900001" });
  const objectUri = "ZOLD";

  await t.step("lists, reads and compares versions", async () => {
    const { versions } = await fixture.expectSuccess("adt_get_versions", { objectUri });
    assert.deepEqual(versions.map(({ version }) => version), ["active", "00001"]);
    assert.deepEqual([versions[1].author, versions[1].transport], ["COLLEAGUE", "SIMK900001"]);
    assert.equal(
      (await fixture.expectSuccess("adt_get_versions", { objectUri, version: 1 })).body,
      "1\tREPORT zold.\n2\tWRITE 'then'.",
    );
    const { body } = await fixture.expectSuccess("adt_get_versions", { objectUri, version: "00001", diffTo: "active" });
    assert.match(body, /^-WRITE 'then'\.\n\+WRITE 'now'\.$/m);
  });

  await t.step("never compares a version with itself, and ignores no parameter", async () => {
    const { version, same } = await fixture.expectSuccess("adt_get_versions", { objectUri, diffTo: "active" });
    assert.deepEqual([version, same], ["00001", false]);
    for (
      const args of [
        { objectUri, version: "active", diffTo: "0" },
        { objectUri: "ZCL_INVOICE", diffTo: "active" },
        { objectUri, startLine: 2 },
        { objectUri, version: "1", diffTo: "active", startLine: 2 },
      ]
    ) await fixture.expectFailure("input", "adt_get_versions", args);
  });

  await t.step("finds the history of every kind of object", async () => {
    for (
      const objectUri of [
        "ZCL_INVOICE",
        "CLAS ZCL_INVOICE testclasses",
        "ZIF_INVOICE",
        "Z_INVOICE_DUE_DATE",
        "TABL ZINVOICE",
        "ZI_OPEN_INVOICE",
        "DOMA WAERS",
      ]
    ) {
      const { body } = await fixture.expectSuccess("adt_get_versions", { objectUri, version: "active" });
      assert.equal(body, (await fixture.expectSuccess("adt_read_source", { objectUri })).body, objectUri);
    }
  });

  await t.step("lists the existing versions on notFound, and does not count as a read before a write", async () => {
    assert.deepEqual(
      (await fixture.expectFailure("notFound", "adt_get_versions", { objectUri, version: "7" })).versions,
      [
        "active",
        "00001",
      ],
    );
    await fixture.expectFailure("notFound", "adt_get_versions", { objectUri: "PROG ZNONE" });
    assert((await fixture.call("adt_write_source", { objectUri, source: "REPORT zold." })).isError);
  });
});

Deno.test("adt_get_dumps", async (t) => {
  await using fixture = await startFixture({ settings: { SAP_LANGUAGE: "DE" } });
  const { sap } = fixture;
  sap.clearDumps();
  sap.addDump({ user: "COLLEAGUE", at: new Date("2024-01-02T03:04:05Z") });
  const id = sap.addDump({
    error: "CONVT_NO_NUMBER",
    line: 3,
    shortText: '"Miller" cannot be interpreted as a number in row 4,711.50',
    analysis: "Account DE0212030000 of Jones is blocked by Ms Unlisted.",
    variables: { LV_IBAN: "DE0212030000", LV_SALARY: "98765" },
    systemFields: { "SY-MSGV1": "Jones" },
  });
  const BUSINESS_DATA = /Miller|DE0212030000|98765|Jones|Unlisted|(?<!\d\d)711/g;

  await t.step("lists the newest first, by user too, without quoting data", async () => {
    const dumpList = await fixture.expectSuccess("adt_get_dumps");
    assert.deepEqual(dumpList.dumps.map(({ error }) => error), ["CONVT_NO_NUMBER", "COMPUTE_INT_ZERODIVIDE"]);
    assert.deepEqual([dumpList.dumps[0].id, JSON.stringify(dumpList).match(BUSINESS_DATA)], [id, null]);
    const { dumps } = await fixture.expectSuccess("adt_get_dumps", { user: "colleague" });
    assert.deepEqual(dumps.map(({ time, program }) => [time, program]), [["2024-01-02T03:04:05Z", "ZINVOICE_REPORT"]]);
    assert.deepEqual(await fixture.expectSuccess("adt_get_dumps", { user: "*" }), dumpList);
    assert((await fixture.expectSuccess("adt_get_dumps", { maxResults: 1 })).more);
  });

  await t.step("returns cause, position and stack in any language, without variable contents", async () => {
    for (const idVariant of [id, decodeURIComponent(id)]) {
      const dump = await fixture.expectSuccess("adt_get_dumps", { id: idVariant });
      assert.equal(dump.cause, "A value cannot be interpreted as a number");
      assert.deepEqual([dump.objectUri, dump.line], ["/sap/bc/adt/programs/programs/zinvoice_report", 3]);
      assert.match(dump.stack, /1 EVENT ZINVOICE_REPORT ZINVOICE_REPORT 3/);
      assert.equal(JSON.stringify(dump).match(BUSINESS_DATA), null);
    }
  });

  await t.step("returns variable contents with ABAP_MCP_ALLOW_DATA", async () => {
    const dump = await (await fixture.startAnotherServer({ ABAP_MCP_ALLOW_DATA: "true" })).expectSuccess(
      "adt_get_dumps",
      { id },
    );
    assert.equal(new Set(JSON.stringify(dump).match(BUSINESS_DATA)).size, 6);
  });

  await t.step("rejects an invalid id or user, and reports an unknown id", async () => {
    for (const args of [{ id: "../dumps" }, { id: `${id}/formatted` }, { user: "A),x(" }]) {
      await fixture.expectFailure("input", "adt_get_dumps", args);
    }
    assert.match(
      (await fixture.expectFailure("notFound", "adt_get_dumps", { id: "20200101" })).next,
      /adt_get_dumps without id/,
    );
  });
});
