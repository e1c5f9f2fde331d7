import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";

const functionSource = `FUNCTION z_book_count.
*"----------------------------------------------------------------------
*"*"Local Interface:
*"  EXPORTING
*"     VALUE(EV_COUNT) TYPE  I
*"----------------------------------------------------------------------
  SELECT COUNT(*) FROM zbook INTO @ev_count.
ENDFUNCTION.`;

const classSource = `CLASS zcl_library DEFINITION PUBLIC.
  PUBLIC SECTION.
    METHODS describe IMPORTING iv_isbn TYPE zbook_isbn RETURNING VALUE(rv_text) TYPE string.
ENDCLASS.
CLASS zcl_library IMPLEMENTATION.
  METHOD describe.
    DATA lv_count TYPE i.
    CALL FUNCTION 'Z_BOOK_COUNT' IMPORTING ev_count = lv_count.
    rv_text = |{ iv_isbn } { 'of'(001) } { lv_count }|.
  ENDMETHOD.
ENDCLASS.`;

Deno.test("a small application is built in a new package, ends active in one request, and is released", async () => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "core" } });
  const { sap } = fixture;
  const { transport } = await fixture.expectSuccess("adt_manage_transport", {
    action: "create",
    package: "ZLIBRARY",
    description: "Library",
  });
  const location = { package: "ZLIBRARY", transport };
  await fixture.expectSuccess("adt_create_package", {
    name: "ZLIBRARY",
    superPackage: "ZDEMO",
    description: "Library",
    transport,
  });
  await fixture.expectSuccess("adt_create_domain", {
    name: "ZDO_ISBN",
    description: "ISBN",
    datatype: "CHAR",
    length: 13,
    ...location,
  });
  await fixture.expectSuccess("adt_create_dataelement", {
    name: "ZBOOK_ISBN",
    domain: "ZDO_ISBN",
    description: "ISBN",
    ...location,
  });
  const fields = [{ name: "ISBN", type: "ZBOOK_ISBN", key: true }, { name: "TITLE", type: "CHAR", length: 80 }];
  await fixture.expectSuccess("adt_create_table", { name: "ZBOOK", description: "Books", fields, ...location });
  await fixture.expectSuccess("adt_create_function_group", { name: "ZBOOKS", description: "Books", ...location });
  await fixture.expectSuccess("adt_create_function_module", {
    functionGroup: "ZBOOKS",
    name: "Z_BOOK_COUNT",
    description: "Count",
    source: functionSource,
    transport,
  });
  await fixture.expectSuccess("adt_create_object", {
    objectType: "CLAS",
    name: "ZCL_LIBRARY",
    description: "Library",
    source: classSource,
    ...location,
  });
  const view = "define view entity ZI_BOOK as select from zbook {\n  key isbn,\n  title\n}";
  await fixture.expectSuccess("adt_create_object", {
    objectType: "DDLS",
    name: "ZI_BOOK",
    description: "Books",
    source: view,
    ...location,
  });
  await fixture.expectSuccess("adt_write_textelements", {
    objectUri: "ZCL_LIBRARY",
    category: "symbols",
    elements: [{ key: "001", text: "of" }],
  });

  const getRequest = () => sap.listTransports().find(({ number }) => number === transport);
  const expected = [
    "CLAS ZCL_LIBRARY",
    "DDLS ZI_BOOK",
    "DEVC ZLIBRARY",
    "DOMA ZDO_ISBN",
    "DTEL ZBOOK_ISBN",
    "FUGR ZBOOKS",
    "TABL ZBOOK",
  ];
  assert.deepEqual(getRequest().objects.sort(), expected.map((entry) => `R3TR ${entry}`));
  assert.deepEqual([sap.listInactive(), sap.listLocks(), sap.listTransports().length], [[], [], 2]);
  assert.match(sap.getSource("ZCL_LIBRARY", { include: "symbols", version: "active" }), /001=of/);
  assert.match(sap.getSource("Z_BOOK_COUNT", { version: "active" }), /VALUE\(ev_count\) TYPE i/i);

  await fixture.expectQuestion("confirmation", "adt_manage_transport", { action: "release", transport });
  assert.equal(getRequest().status, "D");
  await fixture.expectSuccess("adt_manage_transport", { action: "release", transport, confirm: true });
  assert.equal(getRequest().status, "R");
});
