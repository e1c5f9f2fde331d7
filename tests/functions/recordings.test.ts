import assert from "node:assert/strict";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { startFixture } from "../support/fixture.ts";
import { addModule, GROUPS_URI } from "./support.ts";

const variants = {
  "as recorded": (xml) => xml,
  "with other prefixes and unknown elements": (xml) =>
    xml.replace(/\b(adtcore|abapsource|fmodule|group|atom)(?=:\w|=")/g, "x$1")
      .replace(/<\/[\w:]+>\s*$/, '<novelty name="OTHER"><link/></novelty>$&'),
};

Deno.test("recorded responses", { ignore: areRecordingsMissing }, async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.add({ type: "FUGR", name: "SUNI" });
  addModule(fixture, "ENQUEUE_E_TABLE", { group: "SUNI" });
  addModule(fixture, "Z_MOVED");
  sap.add({ type: "FUGR", name: "/1BCDWBEN/SEN4" });

  for (const [variant, transform] of Object.entries(variants)) {
    await t.step(`a group's modules, ${variant}`, async () => {
      sap.failNext(/objectstructure/, createRecordedResponse("structure-function-group-758.xml", 200, transform));
      const { modules } = await fixture.expectSuccess("adt_list_function_modules", {
        functionGroup: "ZABAPGIT_PARALLEL",
      });
      assert.deepEqual(modules, ["Z_ABAPGIT_SERIALIZE_PACKAGE", "Z_ABAPGIT_SERIALIZE_PARALLEL"]);
    });

    await t.step(`a group's metadata, ${variant}`, async () => {
      for (const [release, changedAt] of [["750", "2015-02-13T18:44:43Z"], ["758", "2023-08-01T16:34:45Z"]]) {
        sap.failNext(/groups\/suni\?/, createRecordedResponse(`object-function-group-${release}.xml`, 200, transform));
        const result = await fixture.expectSuccess("adt_get_object_structure", { objectUri: "FUGR SUNI" });
        assert.deepEqual(
          [result.description, result.package, result.masterLanguage, result.changedAt],
          ["Function Library program interface", "SFUNC", "DE", changedAt],
        );
      }
    });

    await t.step(`a module that is served under another group, ${variant}`, async () => {
      const file = "object-function-module-namespaced-group-754.xml";
      sap.failNext(/fmodules\/enqueue_e_table\?/, createRecordedResponse(file, 200, transform));
      const result = await fixture.expectSuccess("adt_read_function_module", { name: "ENQUEUE_E_TABLE" });
      assert.deepEqual(
        [result.functionGroup, result.description, result.remoteEnabled],
        ["/1BCDWBEN/SEN4", "Request lock for object E_TABLE", false],
      );
      sap.failNext(
        /fmodules\/z_moved\?/,
        createRecordedResponse(file, 200, (xml) => transform(xml).replace("ENQUEUE_E_TABLE", "Z_MOVED")),
      );
      const edits = [{ oldString: "= iv_name", newString: "= ''" }];
      await fixture.expectFailure("refused", "adt_edit_source", {
        objectUri: `${GROUPS_URI}/ztools/fmodules/z_moved`,
        edits,
      });
      assert.deepEqual(fixture.listWriteRequests(), []);
    });
  }

  await t.step("text elements", async () => {
    sap.failNext(/source\/symbols/, createRecordedResponse("textelements-symbols.txt"));
    sap.failNext(/source\/selections/, createRecordedResponse("textelements-selections-padded-key.txt"));
    sap.failNext(/source\/headings/, createRecordedResponse("textelements-headings-empty.txt"));
    const { symbols, selections, headings } = await fixture.expectSuccess("adt_read_textelements", {
      objectUri: "PROG RSPARAM",
    });
    assert.deepEqual(symbols, [{ key: "001", text: "Hello from issue 182", maxLength: 30 }]);
    assert.deepEqual([selections, headings], [[{ key: "P_X", text: "Parameter X" }], []]);
  });
});
