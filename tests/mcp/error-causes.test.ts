import assert from "node:assert/strict";
import { addClass, buildClassSource, buildEdit } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("the result of an invalid call names the cause", async () => {
  await using fixture = await startFixture();
  const objectUri = addClass(fixture.sap, "ZCL_A");
  const cases = [
    ["adt_read_source", { objectUri: "KLAS ZCL_A" }, /of type KLAS, or there is no such type/],
    ["adt_read_source", { objectUri: "CLAS ZCL_A m0" }, /parameter method/],
    ["adt_read_source", { objectUri: "ZCL_*" }, /adt_search_objects/],
    ["adt_read_source", { objectUri: "/sap/bc/adt/oo/class/zcl_a" }, /not the URI of an object type/],
    ["adt_read_function_module", { name: "ZINVOICE_UTIL" }, /no function module ZINVOICE_UTIL/],
    ["adt_search_objects", { query: "ZCL_A", objectType: "PROG" }, /Try without objectType/],
    ["adt_search_objects", { query: "ZCL%" }, /Try ZCL\*/],
    ["adt_list_package", { package: "ZDEMO", objectType: "KLAS" }, /"totalByType":.*"CLAS\/OC"/],
    ["adt_syntax_check", { objectUri: "CLAS ZNONE", source: buildClassSource("ZNONE") }, /"error":"notFound"/],
    ["adt_syntax_check", { objectUri: "PACKAGE ZDEMO" }, /no source code to check".*adt_write_source/],
    ["adt_write_source", { objectUri, source: "x", expectedRevision: "latest" }, /is not the revision of a read/],
    ["adt_edit_source", buildEdit(objectUri, "METHOD m1.\\n    text", "x"), /instead of a line break/],
  ];
  for (const [tool, args, pattern] of cases) assert.match((await fixture.call(tool, args)).text, pattern);
});

Deno.test("on BTP, the error for a creation in $TMP suggests ZLOCAL", async () => {
  await using fixture = await startFixture({ sim: { release: "btp" }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
  const args = { objectType: "CLAS", name: "ZCL_A", description: "New", package: "$TMP" };
  assert.match((await fixture.expectFailure("sap", "adt_create_object", args)).next, /ZLOCAL/);
});
