import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addProgram, buildProgramSource } from "../support/objects.ts";

Deno.test("a draft that an undo restores does not count as read", async () => {
  await using fixture = await startFixture();
  const objectUri = addProgram(fixture.sap, "ZUNREAD");
  const draft = buildProgramSource("ZUNREAD", "draft");
  await fixture.expectSuccess("adt_read_source", { objectUri });
  fixture.sap.saveAs("DEVELOPER", "ZUNREAD", draft, { activate: false });
  await fixture.expectSuccess("adt_activate_object", { objectUri });
  await fixture.expectSuccess("adt_undo");
  await fixture.expectFailure("conflict", "adt_write_source", {
    objectUri,
    source: buildProgramSource("ZUNREAD", "new"),
  });
  assert.equal(fixture.sap.getSource("ZUNREAD"), draft);
});
