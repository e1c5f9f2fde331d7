import assert from "node:assert/strict";
import { join } from "node:path";
import { startWorkspaceFixture } from "./fixture.ts";
import { buildProgramFiles, writeFiles } from "./sample.ts";

Deno.test("the activation of a description does not count for an import's objects that are not rolled back", async () => {
  await using fixture = await startWorkspaceFixture();
  const { sap } = fixture;
  const directory = join(fixture.workspace, "work");
  const args = { directory: "work", package: "$LIB" };
  const files = buildProgramFiles("ZJOB");
  writeFiles(directory, files);
  await fixture.expectSuccess("adt_import_package", args);
  writeFiles(directory, {
    "src/zjob.prog.xml": files["src/zjob.prog.xml"].replace(">Job<", ">Renamed<"),
    ...buildProgramFiles("ZNEW", "x'. no statement. WRITE 'y"),
  });
  // The rollback tries each object twice.
  for (const _ of [1, 2]) sap.failNext("DELETE", { status: 403 });
  const { rolledBack, notPutBack, activated } = await fixture.expectFailure("syntax", "adt_import_package", args);
  assert.deepEqual([rolledBack, notPutBack.map(({ object }) => object), activated], [false, ["program ZNEW"], false]);
});
