import assert from "node:assert/strict";
import { findDiscardedTexts } from "../../src/adt/objects/documents/discarded-texts.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("findDiscardedTexts lists missing and shortened texts, and ignores derived values", () => {
  for (
    const [sent, stored, expected] of [
      [{ shortLabel: "Total", length: 1 }, { shortLabel: "Total", length: 2 }, []],
      [{ shortLabel: "Total ", longLabel: "" }, { shortLabel: "Total", longLabel: "Derived" }, []],
      [{ shortLabel: "Total", longLabel: "Total" }, { shortLabel: "", longLabel: "Total" }, ['shortLabel "Total"']],
      [{ description: "Invoices" }, { description: "Invoice" }, ['description "Invoices"']],
      [{ fixedValues: [{ low: "a", text: "Open" }] }, { fixedValues: [{ low: "A", text: "Open" }] }, []],
      [{ fixedValues: [{ low: "A", text: "Open" }] }, { fixedValues: [{ low: "A" }] }, ['text "Open"']],
    ]
  ) assert.deepEqual(findDiscardedTexts(JSON.stringify(sent), JSON.stringify(stored)), expected);
  assert.deepEqual(findDiscardedTexts("rfc", "normal"), []);
});

Deno.test("a save fails if SAP discards its texts", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.afterNext("PUT", () => {
    sap.saveAs("DEVELOPER", "ZELEMENT", sap.getSource("ZELEMENT").replace(">Invoice<", "><"), { activate: false });
  });
  const failure = await fixture.expectFailure("sap", "adt_create_dataelement", {
    name: "ZELEMENT",
    description: "Test",
    domain: "ZDO_INVOICE_ID",
    labels: { short: "Invoice" },
    package: "$TMP",
  });
  assert.match(failure.message, /shortLabel "Invoice"/);
  assert.deepEqual([sap.exists("ZELEMENT"), sap.listLocks()], [false, []]);
});

Deno.test("7.40: messages that SAP ignores outside the master language are not reported as written", async () => {
  await using fixture = await startFixture({
    sim: { release: "740", statefulEnhancement: true },
    settings: { ABAP_MCP_SYSTEM_ROLE: "dev" },
  });
  fixture.sap.add({ type: "MSAG", name: "ZGERMAN", masterLanguage: "DE" });
  const args = { objectUri: "MSAG ZGERMAN" };
  await fixture.expectSuccess("adt_read_source", args);
  const source = '{"messages": [{"number": "001", "text": "Done"}]}';
  const { isError, json } = await fixture.call("adt_write_source", { ...args, source });
  assert.deepEqual([isError, json.written], [true, false]);
});
