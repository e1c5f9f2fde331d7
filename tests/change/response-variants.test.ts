// Check runs and transport checks whose response on a real system is unknown, under each possible response.
import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

for (const activeCheckSeesDrafts of [false, true]) {
  Deno.test(`a test include is checked against the class's draft (activeCheckSeesDrafts: ${activeCheckSeesDrafts})`, async () => {
    await using fixture = await startFixture({ sim: { activeCheckSeesDrafts } });
    const buildClassWithAttribute = (attribute) =>
      `CLASS zcl_subject DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    CLASS-DATA ${attribute} TYPE i.\nENDCLASS.\n` +
      "CLASS zcl_subject IMPLEMENTATION.\nENDCLASS.";
    const buildTestSource = (attribute) =>
      "CLASS ltc_test DEFINITION FOR TESTING.\n  PRIVATE SECTION.\n    METHODS run FOR TESTING.\nENDCLASS.\n" +
      `CLASS ltc_test IMPLEMENTATION.\n  METHOD run.\n    zcl_subject=>${attribute} = 1.\n  ENDMETHOD.\nENDCLASS.`;
    fixture.sap.add({
      type: "CLAS",
      name: "ZCL_SUBJECT",
      source: buildClassWithAttribute("old_total"),
      includes: { testclasses: "" },
    });
    const edits = [{ oldString: "old_total", newString: "new_total" }];
    await fixture.expectSuccess("adt_edit_source", { objectUri: "CLAS ZCL_SUBJECT", edits, activate: false });

    const objectUri = "/sap/bc/adt/oo/classes/zcl_subject/includes/testclasses";
    assert.equal(
      (await fixture.expectSuccess("adt_syntax_check", { objectUri, source: buildTestSource("new_total") })).valid,
      true,
    );
    await fixture.expectFailure("syntax", "adt_write_source", { objectUri, source: buildTestSource("old_total") });
    await fixture.expectSuccess("adt_write_source", { objectUri, source: buildTestSource("new_total") });
    assert.equal(
      fixture.sap.getSource("ZCL_SUBJECT", { include: "testclasses", version: "active" }),
      buildTestSource("new_total"),
    );
  });
}

Deno.test("an access control is saved whether or not SAP checks its unsaved source", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  for (const [index, response] of ["processed", "notProcessed", "errorMessage", "exception"].entries()) {
    await t.step(response, async () => {
      sap.system.switches.accessControlArtifactCheck = response;
      const isChecked = response === "processed";
      const name = `ZROLE${index}`;
      const buildRoleSource = (view) => `@MappingRole: true define role ${name} { grant select on ${view}; }`;
      const role = { objectType: "DCLS", name, description: "Role", package: "$TMP" };
      await fixture.expectFailure(isChecked ? "syntax" : "activation", "adt_create_object", {
        ...role,
        source: buildRoleSource("zmissing"),
      });
      assert(!sap.exists(name));

      const source = buildRoleSource("zi_open_invoice");
      const created = await fixture.expectSuccess("adt_create_object", { ...role, source });
      assert.equal(sap.getSource(name, { version: "active" }), source);
      assert.equal(created.notChecked === undefined, isChecked);

      const { json } = await fixture.call("adt_syntax_check", { objectUri: `DCLS ${name}`, source });
      assert.deepEqual([json.valid, json.checked], isChecked ? [true, "the given source"] : [undefined, false]);
    });
  }
});

Deno.test("a ZLOCAL package needs a transport request exactly if SAP records its changes", async (t) => {
  await using fixture = await startFixture({ sim: { release: "btp" }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
  const { sap } = fixture;
  for (const response of ["local", "flagged", "recorded"]) {
    await t.step(response, async () => {
      sap.system.switches.zlocalTransportCheck = response;
      const name = `ZIF_${response.toUpperCase()}`;
      const args = { objectType: "INTF", name, description: "Test", package: "ZLOCAL_DEV" };
      if (response === "recorded") {
        const requestCount = sap.listTransports().length;
        await fixture.expectQuestion("transport", "adt_create_object", args);
        assert.deepEqual([sap.exists(name), sap.listTransports().length], [false, requestCount]);
        args.transport = sap.addTransport({ owner: "DEVELOPER", text: "Test" }).number;
      }
      const requestCount = sap.listTransports().length;
      const source = `INTERFACE ${name} PUBLIC.\nENDINTERFACE.`;
      assert.equal(
        (await fixture.expectSuccess("adt_create_object", { ...args, source })).transport ?? undefined,
        args.transport,
      );
      assert.deepEqual([sap.getObject(name).active, sap.listTransports().length], [true, requestCount]);
    });
  }
});
