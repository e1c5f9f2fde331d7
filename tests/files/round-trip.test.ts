import assert from "node:assert/strict";
import { join } from "node:path";
import { readDefinition } from "../dictionary/support.ts";
import { startWorkspaceFixture } from "./fixture.ts";
import { readFiles, SAMPLE_FILES, writeFiles } from "./sample.ts";

const removeXmlLayout = (files) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text.replace(/^\uFEFF|(?<=>)\n *(?=<|$)/g, "")]),
  );

Deno.test("a repository survives an import and an export", async (t) => {
  await using fixture = await startWorkspaceFixture({ settings: { ABAP_MCP_ALLOWED_PREFIXES: "Z,/ACME/" } });
  const { sap, workspace, expectSuccess } = fixture;
  const args = { directory: "original", package: "$LIB" };
  writeFiles(join(workspace, "original"), SAMPLE_FILES);
  let changeId;

  await t.step("a dry run changes nothing", async () => {
    const { objects, wouldCreate } = await expectSuccess("adt_import_package", { ...args, dryRun: true });
    assert.deepEqual(objects, { created: 29, updated: 0, unchanged: 1 });
    assert.match(wouldCreate, /DEVC \$LIB_DATA_RAP/);
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("one call creates and activates every object, with a small result", async () => {
    const result = await expectSuccess("adt_import_package", args);
    ({ changeId } = result);
    assert.deepEqual([result.activated, result.notCarried], [true, undefined]);
    assert(JSON.stringify(result).length < 2000);
    assert.deepEqual([sap.listInactive(), sap.listLocks()], [[], []]);
    assert.equal(sap.getObject("ZLIB_VIEW", "BDEF").package, "$LIB_DATA_RAP");
    assert.match(
      sap.getSource("ZLIB_BOOK"),
      /with foreign key \[0\.\.\*,1\] zlib_genres\s+where mandt = zlib_book\.mandt/,
    );
    assert.match(sap.getSource("ZLIB_PRICE"), /@Semantics\.amount\.currencyCode : 'zlib_price\.currency'/);
  });

  await t.step("the codes of the files have their meaning in SAP", async () => {
    const range = await readDefinition(fixture, "TTYP ZLIB_RANGE");
    assert.deepEqual([range.typeName, range.rangeType], ["ZLIB_GENRE", "ZLIB_ARCHIVE"]);
    const { initialRows, secondaryKeys } = await readDefinition(fixture, "TTYP ZLIB_BOOKS");
    assert.deepEqual([initialRows, ...secondaryKeys.map((key) => [key.access, key.definition, key.components])], [
      10,
      ["nonUniqueSorted", "keyComponents", "GENRE, ID"],
      ["uniqueHashed", "rowType", undefined],
    ]);
  });

  await t.step("the export equals the original", async () => {
    await expectSuccess("adt_export_package", { ...args, directory: "copy" });
    assert.deepEqual(removeXmlLayout(readFiles(join(workspace, "copy"))), SAMPLE_FILES);
  });

  await t.step("repeats write nothing", async () => {
    sap.clearRequests();
    for (const directory of ["original", "copy"]) {
      assert.equal((await expectSuccess("adt_import_package", { ...args, directory })).objects.unchanged, 30);
      assert.equal((await expectSuccess("adt_export_package", { ...args, directory })).filesWritten, 0);
    }
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("an undo removes the objects, and an export then removes only exported files", async () => {
    assert((await fixture.callAndConfirm("adt_undo", { changeId })).json.success);
    assert(!sap.exists("ZLIB_BOOK") && !sap.exists("$LIB_DATA"));
    assert.match((await expectSuccess("adt_export_package", args)).notInPackage, /CLAS \/ACME\/CL_LIB/);
    assert.deepEqual(readFiles(join(workspace, "original")), SAMPLE_FILES);
    await expectSuccess("adt_export_package", { ...args, directory: "copy" });
    assert.deepEqual(Object.keys(readFiles(join(workspace, "copy"))).sort(), [".abapgit.xml", "src/package.devc.xml"]);
  });
});

Deno.test("on 7.50, a definition that SAP does not serve is named, and gets no file", async () => {
  await using fixture = await startWorkspaceFixture({
    sim: { release: "750" },
    settings: { ABAP_MCP_SYSTEM_ROLE: "dev" },
  });
  const args = { directory: ".", package: "ZDEMO" };
  const { objects, notCarried } = await fixture.expectSuccess("adt_export_package", args);
  assert.match(notCarried.join("\n"), /unreadable object \(unsupported\): .*TTYP ZINVOICE_ITEMS/);
  assert(!("src/zinvoice_items.ttyp.xml" in readFiles(fixture.workspace)));
  const { written, objects: { unchanged } } = await fixture.expectSuccess("adt_import_package", args);
  assert(!written && unchanged >= objects);
});
