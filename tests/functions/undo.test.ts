import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addModule, buildModuleSource } from "./support.ts";

const SYMBOLS = "@MaxLength:20\n001=First ";

Deno.test("changes to function modules and text elements can be undone", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const getActiveSource = (name, include = "main") => sap.getSource(name, { include, version: "active" });

  await t.step("a change of texts", async () => {
    sap.add({ type: "PROG", name: "ZTEXTS", includes: { symbols: SYMBOLS } });
    for (const [category, key] of [["symbols", "001"], ["selections", "P_A"]]) {
      await fixture.expectSuccess("adt_write_textelements", {
        objectUri: "ZTEXTS",
        category,
        elements: [{ key, text: "New" }],
      });
      await fixture.expectSuccess("adt_undo");
    }
    assert.deepEqual([
      getActiveSource("ZTEXTS", "symbols"),
      getActiveSource("ZTEXTS", "selections"),
      sap.listInactive(),
    ], [
      SYMBOLS,
      "",
      [],
    ]);
  });

  await t.step("a module's first parameters", async () => {
    const sourceWithoutSignature = "FUNCTION z_bare.\nENDFUNCTION.";
    addModule(fixture, "Z_BARE", { source: sourceWithoutSignature });
    await fixture.expectSuccess("adt_read_function_module", { name: "Z_BARE" });
    await fixture.expectSuccess("adt_write_function_module_source", {
      name: "Z_BARE",
      source: buildModuleSource("z_bare"),
    });
    await fixture.expectSuccess("adt_undo");
    assert.equal(getActiveSource("Z_BARE"), sourceWithoutSignature);
  });

  await t.step("the creation of a remote-enabled module, and of a group", async () => {
    const module = { functionGroup: "ZTOOLS", name: "Z_NEW", description: "x", remoteEnabled: true };
    await fixture.expectSuccess("adt_create_function_module", module);
    await fixture.expectSuccess("adt_undo");
    await fixture.expectSuccess("adt_create_function_group", { name: "ZNEW", description: "x", package: "$TMP" });
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual([sap.exists("Z_NEW"), sap.exists("ZNEW")], [false, false]);
  });

  await t.step("the deletion of a group, with its texts and its module's RFC flag", async () => {
    sap.add({ type: "FUGR", name: "ZGONE", includes: { symbols: SYMBOLS } });
    addModule(fixture, "Z_GONE", { group: "ZGONE", attributes: { "fmodule:processingType": "rfc" } });
    await fixture.expectSuccess("adt_delete_object", { objectUri: "FUGR ZGONE" });
    assert(!sap.exists("Z_GONE"));
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual(
      [
        getActiveSource("ZGONE", "symbols"),
        getActiveSource("Z_GONE"),
        sap.getObject("Z_GONE").remoteEnabled,
        sap.listInactive(),
      ],
      [SYMBOLS, buildModuleSource("z_gone"), true, []],
    );
  });
});
