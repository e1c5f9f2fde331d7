// Extensions of SAP's objects after their creation: in a request, and with further kinds of host.
import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { addCheckClass, addPlugin, buildBadiCreation, buildPluginCreation } from "./support.ts";

const transport = "SIMK900001";
const buildCreation = (objectType, name, source) => ({ objectType, name, source, description: "Sample" });
const buildIndex = (name) => buildCreation("INDX", name, JSON.stringify({ indexFields: [{ fieldName: "KUNNR" }] }));
const APPEND_SOURCE = "@EndUserText.label : 'Note'\n@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE\n" +
  "extend type vbak with zavbak {\n  zznote : abap.char(40);\n}";

Deno.test("extensions of SAP's objects", async (test) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_ALLOWED_PACKAGES: "ZDEMO,$TMP" } });
  const { sap } = fixture;
  const expectConfirmedSuccess = async (tool, args) => {
    const { json, text } = await fixture.callAndConfirm(tool, args);
    assert.equal(json.success, true, text);
    return json;
  };
  addCheckClass(sap);
  const changes = [
    buildCreation("TABL", "ZAVBAK", APPEND_SOURCE),
    buildPluginCreation("ZPLUGIN"),
    buildBadiCreation("ZIMPL"),
    ...["VBAK~Z01", "VBAK~Z02"].map(buildIndex),
  ].map((change) => ({ ...change, package: "ZDEMO" }));
  await expectConfirmedSuccess("adt_apply_changes", { changes, transport });

  await test.step("a description that SAP discards leaves no draft", async () => {
    const error = await fixture.expectFailure("sap", "adt_set_attributes", {
      objectUri: "INDX VBAK~Z01",
      description: "Changed",
    });
    assert.deepEqual([error.rolledBack, sap.listInactive()], [true, []]);
  });

  await test.step("the entry of one index is removed by its address", async () => {
    const args = { action: "remove_object", transport, objectUri: "INDX VBAK~Z02" };
    assert.deepEqual((await expectConfirmedSuccess("adt_manage_transport", args)).removed, ["LIMU INDX VBAK Z02"]);
  });

  await test.step("a review shows the index, not its table", async () => {
    const { text } = await fixture.call("adt_review_transport", { transport });
    assert.match(text, /"object":"INDX VBAK~Z01"/);
    assert.doesNotMatch(text, /TABL VBAK|cannot be read/);
  });

  await test.step("their request is released", async () => {
    await expectConfirmedSuccess("adt_manage_transport", { action: "release", transport });
    assert.equal((await fixture.expectSuccess("adt_get_transports", { transport })).status, "released");
  });

  await test.step("a request with one of SAP's indexes, or an index in another package, is not released", async () => {
    for (const [name, reason] of [["VBAK~001", /does not start with Z/], ["VBAK~Z09", /its package VA/]]) {
      sap.add({ type: "INDX", name, package: "VA", source: buildIndex(name).source });
      const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Index", objects: [name] });
      const args = { action: "release", transport: number };
      assert.match((await fixture.expectFailure("refused", "adt_manage_transport", args)).message, reason);
    }
  });

  await test.step("a deleted index has no package, so its request is released only without a package rule", async () => {
    const { number } = sap.addTransport({ owner: "DEVELOPER", text: "Deletion" });
    await expectConfirmedSuccess("adt_delete_object", { objectUri: "INDX VBAK~Z01", transport: number });
    const args = { action: "release", transport: number };
    await fixture.expectFailure("refused", "adt_manage_transport", args);
    fixture.configure({ ABAP_MCP_ALLOWED_PACKAGES: "" });
    await expectConfirmedSuccess("adt_manage_transport", args);
  });

  await test.step("a metadata extension or access control asks about each entity that is not permitted", async () => {
    const cases = [
      ["DDLX", "@Metadata.layer: #CUSTOMER\nannotate view I_Order with { @UI.hidden: true id; }"],
      ["DDLX", "@Metadata.layer: #CUSTOMER\nannotate entity I_Order with { @UI.hidden: true id; }"],
      ["DCLS", "define role zextension { grant select on zi_open_invoice; grant\n  select on I_Order; }"],
    ];
    for (const [objectType, source] of cases) {
      const args = { ...buildCreation(objectType, "ZEXTENSION", source), package: "$TMP" };
      const { message } = await fixture.expectQuestion("confirmation", "adt_create_object", args);
      assert.deepEqual(message.match(/CDS entity \w+/g), ["CDS entity I_ORDER"]);
    }
  });

  await test.step("an edit that removes the end of a plug-in's block saves nothing", async () => {
    addPlugin(sap, "ZBLOCK", "WRITE 1.");
    await fixture.expectFailure("input", "adt_edit_source", buildEdit("ENHO ZBLOCK", "ENDENHANCEMENT.", ""));
    assert.deepEqual(sap.listInactive(), []);
  });

  await test.step("a missing include of a class does not count as a missing plug-in list", async () => {
    const result = await fixture.expectSuccess("adt_read_source", { objectUri: "CLAS ZCL_ORDER_CHECK testclasses" });
    assert.equal(result.pluginsIncomplete, undefined);
  });
});
