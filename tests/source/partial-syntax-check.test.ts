import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addProgram } from "../support/objects.ts";

Deno.test("adt_syntax_check does not call a program valid while a draft of its include is unchecked", async () => {
  await using fixture = await startFixture();
  fixture.sap.add({ type: "INCL", name: "ZPART", source: "WRITE 'a'." });
  const objectUri = addProgram(fixture.sap, "ZWHOLE", { source: "REPORT zwhole.\nINCLUDE zpart." });
  assert((await fixture.expectSuccess("adt_syntax_check", { objectUri })).valid);
  fixture.sap.saveAs("DEVELOPER", "ZPART", "WRTE 'a'.", { activate: false });
  const { valid, notChecked } = await fixture.expectSuccess("adt_syntax_check", { objectUri });
  assert.deepEqual([valid, /ZPART/.test(notChecked)], [false, true]);
});
