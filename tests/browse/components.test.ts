import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

const INTERFACE_SOURCE = `INTERFACE zif_order PUBLIC.
  TYPES: BEGIN OF ENUM color, red, green, END OF ENUM color.
  TYPES: BEGIN OF ENUM size STRUCTURE sizes, small, large, END OF ENUM size STRUCTURE sizes.
  TYPES: BEGIN OF item, quantity TYPE i, END OF item.
  CONSTANTS: BEGIN OF status, open TYPE c VALUE 'O', done TYPE c VALUE 'D', END OF status.
  CLASS-DATA current TYPE item.
ENDINTERFACE.`;
const PROGRAM_SOURCE = `REPORT zorders.
DATA(color) = zif_order=>red.
DATA(size) = zif_order=>sizes-large.
DATA(open) = zif_order=>status-open.
DATA(item) = VALUE zif_order=>item( quantity = 1 ).
zif_order=>current-quantity = 2.
WRITE 'status-open'. " status-done`;

Deno.test("enumerated values and structure components as member", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.add({ type: "INTF", name: "ZIF_ORDER", source: INTERFACE_SOURCE });
  sap.add({ type: "PROG", name: "ZORDERS", source: PROGRAM_SOURCE });
  const objectUri = "INTF ZIF_ORDER";

  for (
    const [member, expectedLines] of Object.entries({
      red: [2],
      green: [],
      "sizes-large": [3],
      "zif_order=>status-open": [4],
      "status-done": [],
      "item-quantity": [5, 6],
      "current-quantity": [6],
    })
  ) {
    await t.step(`adt_where_used finds ${member}`, async () => {
      const { users } = await fixture.expectSuccess("adt_where_used", { objectUri, member });
      assert.deepEqual(users.flatMap(({ lines }) => lines.map(({ line }) => line)), expectedLines);
    });
  }
  await t.step("a wrong component is an error, not an empty list", async () => {
    const failure = await fixture.expectFailure("input", "adt_where_used", { objectUri, member: "status-opn" });
    assert.equal(failure.candidates[0], "STATUS-OPEN");
    await fixture.expectFailure("input", "adt_where_used", { objectUri, member: "current-quantty" });
  });
  await t.step("adt_rename renames an enumerated value, and refuses a component", async () => {
    await fixture.expectFailure("unsupported", "adt_rename", { objectUri, member: "status-open", newName: "active" });
    await fixture.expectSuccess("adt_rename", { objectUri, member: "red", newName: "blue" });
    assert.deepEqual(
      [sap.getSource("ZIF_ORDER"), sap.getSource("ZORDERS")],
      [INTERFACE_SOURCE, PROGRAM_SOURCE].map((source) => source.replace(/\bred\b/, "blue")),
    );
  });
});
