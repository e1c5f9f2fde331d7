import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

const createRunnableSource = (name, output) =>
  `CLASS ${name} DEFINITION PUBLIC.\n  PUBLIC SECTION.\n    INTERFACES if_oo_adt_classrun.\nENDCLASS.\n` +
  `CLASS ${name} IMPLEMENTATION.\n  METHOD if_oo_adt_classrun~main.\n    out->write( '${output}' ).\n  ENDMETHOD.\nENDCLASS.`;

Deno.test("adt_run_class", async (t) => {
  await using fixture = await startFixture({
    settings: { ABAP_MCP_TOOLSETS: "core,run", ABAP_MCP_ALLOWED_PREFIXES: "Z,/ACME/" },
  });
  const { sap } = fixture;
  for (const name of ["ZCL_RUN", "/ACME/CL_RUN", "CL_THEIRS"]) {
    sap.add({ type: "CLAS", name, source: createRunnableSource(name, "1.10") });
  }
  const objectUri = "ZCL_RUN";

  await t.step("is refused unless its toolset is enabled and the class is permitted", async () => {
    for (
      const env of [{ ABAP_MCP_TOOLSETS: "core,workflow" }, { ABAP_MCP_READONLY: "true" }, {
        ABAP_MCP_ALLOWED_PACKAGES: "ZDEMO",
      }]
    ) {
      await (await fixture.startAnotherServer(env)).expectFailure("refused", "adt_run_class", { objectUri });
    }
    await fixture.expectFailure("refused", "adt_run_class", { objectUri: "CL_THEIRS" });
    await fixture.expectFailure("input", "adt_run_class", { objectUri: "ZINVOICE_REPORT" });
    await fixture.expectFailure("notFound", "adt_run_class", { objectUri: "CLAS ZCL_NONE" });
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("reports SAP's error text in an HTTP 200 response as a failure", async () => {
    assert.match(
      (await fixture.expectFailure("sap", "adt_run_class", { objectUri: "ZCL_INVOICE" })).message,
      /does not implement/,
    );
    assert.equal(fixture.readAuditLog().at(-1).status, "failed");
  });

  await t.step("returns the output verbatim, also immediately after an edit", async () => {
    assert.equal((await fixture.expectSuccess("adt_run_class", { objectUri: "/ACME/CL_RUN" })).body, "1.10\n");
    await fixture.expectSuccess("adt_edit_source", {
      objectUri,
      edits: [{ oldString: "1.10", newString: "Error: none" }],
    });
    assert.equal((await fixture.expectSuccess("adt_run_class", { objectUri })).body, "Error: none\n");
    const { object, status } = fixture.readAuditLog().at(-1);
    assert.deepEqual([object, status], ["CLAS ZCL_RUN", "success"]);
  });

  await t.step("reports an empty response without a media type as an unknown outcome", async () => {
    sap.failNext(/classrun/, { status: 200 });
    assert.equal((await fixture.expectFailure("unreadable", "adt_run_class", { objectUri })).written, "unknown");
  });

  await t.step("never runs twice when the response is lost", async () => {
    const runCountBefore = sap.classRuns;
    sap.failNext(/classrun/, "dropAfter");
    assert.equal((await fixture.expectFailure("network", "adt_run_class", { objectUri })).written, "unknown");
    assert.equal(sap.classRuns, runCountBefore + 1);
  });
});
