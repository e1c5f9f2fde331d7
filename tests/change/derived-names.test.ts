import assert from "node:assert/strict";
import { buildEdit } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("names that follow SAP's naming rules", async (t) => {
  await using fixture = await startFixture({
    settings: { ABAP_MCP_ALLOWED_PREFIXES: "Z,/ACME/", ABAP_MCP_TOOLSETS: "all" },
  });
  const { sap } = fixture;
  for (const name of ["ZBILLING", "/ACME/BILL", "SBILLING"]) sap.add({ type: "FUGR", name });
  const description = "New";

  await t.step("a conversion routine is authorized by its embedded name and by its group", async () => {
    const args = { functionGroup: "ZBILLING", name: "CONVERSION_EXIT_ZINV_INPUT", description };
    await fixture.expectSuccess("adt_create_function_module", args);
    await fixture.expectSuccess("adt_write_function_module_source", { name: args.name, source: "WRITE 'a'." });
    assert.match(sap.getSource(args.name, { version: "active" }), /WRITE 'a'/);
    for (
      const change of [{ name: "CONVERSION_EXIT_ALPHA_INPUT" }, { name: "ENQUEUE_EKKO" }, { functionGroup: "SBILLING" }]
    ) {
      await fixture.expectFailure("refused", "adt_create_function_module", { ...args, ...change });
    }
  });

  await t.step("a new local package may have any name, and an existing one is guarded", async () => {
    const args = { name: "$AJSON", superPackage: "$TMP", description };
    const { changeId } = await fixture.expectSuccess("adt_create_package", args);
    const objectUri = "DEVC $AJSON";
    await fixture.expectFailure("refused", "adt_edit_source", buildEdit(objectUri, '"New"', '"Other"'));
    await fixture.expectFailure("refused", "adt_delete_object", { objectUri });
    await fixture.expectFailure("refused", "adt_create_object", {
      objectType: "PROG",
      name: "AJSON",
      package: "$AJSON",
      description,
    });
    await fixture.expectFailure("refused", "adt_git_sync", { action: "pull", package: "$AJSON" });
    await fixture.expectFailure("refused", "adt_run_unit_tests", { package: "$AJSON", riskLevel: "critical" });
    await fixture.expectSuccess("adt_undo", { changeId });
    assert(!sap.exists("$AJSON"));

    const program = { objectType: "PROG", name: "ZBROKEN", package: "$AJSON", description, source: "WRTE." };
    const changes = [{ objectType: "DEVC", name: "$AJSON", package: "$TMP", description }, program];
    assert.equal((await fixture.expectFailure("syntax", "adt_apply_changes", { changes })).rolledBack, true);
    assert(!sap.exists("$AJSON"));
  });

  await t.step("a function group's include needs the group's prefix", async () => {
    const changeCount = fixture.listWriteRequests().length;
    const cases = [["ZBILLING", "ZBILL_FORMS", "LZBILLING"], ["/ACME/BILL", "/ACME/BILL_FORMS", "/ACME/LBILL"]];
    for (const [functionGroup, name, prefix] of cases) {
      const args = { objectType: "INCL", functionGroup, name, description };
      assert.match(
        (await fixture.expectFailure("input", "adt_create_object", args)).message,
        new RegExp(`start with ${prefix},`),
      );
    }
    assert.equal(fixture.listWriteRequests().length, changeCount);
  });
});
