import assert from "node:assert/strict";
import { addClass, addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

const PROGRAMS = "/sap/bc/adt/programs/programs";

Deno.test("an object outside the permitted prefixes is never locked, however its URI is encoded", async () => {
  await using fixture = await startFixture();
  addProgram(fixture.sap, "ZX");
  const uriVariants = [
    "RSPARAM",
    "prog rsparam",
    `${PROGRAMS}/RSPARAM/source/main`,
    `${PROGRAMS}/%72sparam`,
    `${PROGRAMS}/zx/../rsparam`,
    `${PROGRAMS}/zx/%2e%2e/rsparam`,
    `${PROGRAMS}/zx\\..\\rsparam`,
    `${PROGRAMS}/zx%2f..%2frsparam`,
    `${PROGRAMS}/zx%252f..%252frsparam`,
    `${PROGRAMS}/zx/source/main/../../../rsparam/source/main`,
    `${PROGRAMS}/rsparam?x=/zx`,
    `${PROGRAMS}/rsparam#/zx`,
    `${PROGRAMS}/rsparam;/zx`,
    `${PROGRAMS}//rsparam`,
    `${PROGRAMS}/zx%00rsparam`,
    `/sap/bc/adt/oo/classes/zx/../../../programs/programs/rsparam`,
    `/sap/bc/adt/vit/wb/object_type/progp/object_name/RSPARAM`,
    `/sap/bc/adt/unknown/things/zx`,
    `${fixture.sap.url}${PROGRAMS}/rsparam`,
  ];
  for (const objectUri of uriVariants) {
    for (
      const [tool, args] of [["adt_edit_source", buildEdit(objectUri, "sy-sysid", "'x'")], ["adt_activate_object", {
        objectUri,
      }], ["adt_delete_object", { objectUri }]]
    ) {
      const { json, text } = await fixture.call(tool, args);
      assert(["refused", "input"].includes(json.error), `${objectUri}: ${text}`);
    }
  }
  await fixture.expectFailure("refused", "adt_activate_object", { objectUris: ["ZX", "RSPARAM"] });
  await fixture.expectFailure("refused", "adt_create_object", {
    objectType: "CLAS",
    name: "CL_MINE",
    description: "d",
  });
  assert.deepEqual(fixture.listWriteRequests(), []);
  assert.equal(fixture.readAuditLog().length, uriVariants.length * 3 + 2);
  assert.deepEqual([fixture.readAuditLog()[0].object, fixture.readAuditLog()[0].status], ["PROG RSPARAM", "refused"]);
});

Deno.test("names that SAP derives from a permitted name are permitted, as are configured namespaces", async () => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_ALLOWED_PREFIXES: "Z,/ACME/" } });
  const buildCreateCall = (
    objectType,
    name,
  ) => ["adt_create_object", { objectType, name, description: "d", package: "$TMP" }];
  for (const [type, name] of [["PROG", "SAPMZORDER"], ["INCL", "MZORDERTOP"], ["CLAS", "/ACME/CL_ORDER"]]) {
    await fixture.expectSuccess(...buildCreateCall(type, name));
    assert(fixture.sap.exists(name));
  }
  for (
    const [type, name] of [["PROG", "SAPMV45A"], ["CLAS", "MZORDER"], ["PROG", "YORDER"], ["CLAS", "/OTHER/ZCL_X"]]
  ) {
    await fixture.expectFailure("refused", ...buildCreateCall(type, name));
  }
});

Deno.test("ABAP_MCP_ALLOWED_PACKAGES applies to every write tool and to the object's current package", async () => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_ALLOWED_PACKAGES: "$ZPLAY*" } });
  const objectUri = addClass(fixture.sap, "ZCL_MOVING", { package: "$ZPLAY_A" });
  await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "m0 first", "m0 second"));
  const { revision } = await fixture.expectSuccess("adt_read_source", { objectUri });
  fixture.sap.move("ZCL_MOVING", "$TMP");
  fixture.sap.clearRequests();
  const attempts = [
    ["adt_edit_source", buildEdit(objectUri, "first", "second", { method: "m1" })],
    ["adt_write_source", { objectUri, source: "x", expectedRevision: revision }],
    ["adt_activate_object", { objectUri }],
    ["adt_delete_object", { objectUri }],
    ["adt_apply_changes", { changes: [buildEdit(objectUri, "m1 first", "m1 second")] }],
    ["adt_undo", {}],
    ["adt_create_object", { objectType: "PROG", name: "ZNEW", description: "d", package: "$TMP" }],
  ];
  for (const attempt of attempts) assert.match((await fixture.expectFailure("refused", ...attempt)).message, /\$TMP/);
  assert.deepEqual(fixture.listWriteRequests(), []);
});

Deno.test("write permission by system role and client category", async (t) => {
  const production = { clients: { "001": "P" } };
  const sharedWithProduction = { clients: { "100": "P" } };
  const cases = [
    ["read-only mode", {}, { ABAP_MCP_READONLY: "true" }, "refused"],
    [
      "the prod role with ABAP_MCP_READONLY=false",
      {},
      { ABAP_MCP_SYSTEM_ROLE: "prod", ABAP_MCP_READONLY: "false" },
      "refused",
    ],
    ["the qa role", {}, { ABAP_MCP_SYSTEM_ROLE: "qa" }, "refused"],
    [
      "the qa role with ABAP_MCP_READONLY=false",
      {},
      { ABAP_MCP_SYSTEM_ROLE: "qa", ABAP_MCP_READONLY: "false" },
      undefined,
    ],
    ["an invalid role", {}, { ABAP_MCP_SYSTEM_ROLE: "prdo" }, "settings"],
    ["a production client, even as dev", production, { ABAP_MCP_SYSTEM_ROLE: "dev" }, "refused"],
    [
      "a production client as the default client",
      production,
      { ABAP_MCP_SYSTEM_ROLE: "dev", SAP_CLIENT: undefined },
      "refused",
    ],
    ["another client is a production client", sharedWithProduction, {}, "refused"],
    ["another client is a production client, as dev", sharedWithProduction, { ABAP_MCP_SYSTEM_ROLE: "dev" }, undefined],
    ["unknown client category", { sql: false }, {}, "refused"],
    ["unknown client category, as dev", { sql: false }, { ABAP_MCP_SYSTEM_ROLE: "dev" }, undefined],
  ];
  for (const [name, sim, settings, failureKind] of cases) {
    await t.step(`${name}: ${failureKind ? "refused" : "permitted"}`, async () => {
      await using fixture = await startFixture({ sim, settings });
      const change = buildEdit(addProgram(fixture.sap, "ZX"), "first", "second");
      await (failureKind
        ? fixture.expectFailure(failureKind, "adt_edit_source", change)
        : fixture.expectSuccess("adt_edit_source", change));
      assert.equal(fixture.sap.getSource("ZX"), buildProgramSource("ZX", failureKind ? "first" : "second"));
      assert.equal(fixture.listWriteRequests().length === 0, Boolean(failureKind));
      assert.deepEqual(fixture.readAuditLog().map(({ status }) => status), [failureKind ? "refused" : "success"]);
      assert.equal((await fixture.expectSuccess("adt_ping")).mayWrite, !failureKind);
      assert(fixture.sap.requests.filter(({ path }) => path.includes("datapreview")).length <= 1);
    });
  }
});

Deno.test("a transient error in the production check does not permit writing to a production client", async () => {
  await using fixture = await startFixture({
    sim: { clients: { "001": "P" } },
    settings: { ABAP_MCP_SYSTEM_ROLE: "dev" },
  });
  const change = buildEdit(addProgram(fixture.sap, "ZX"), "first", "second");
  const exception =
    `<exc:exception xmlns:exc="x"><type id="ExceptionInternal"/><message>No work process</message></exc:exception>`;
  for (const fault of [500, "html200", { status: 500, body: exception, headers: {} }]) {
    fixture.sap.failNext(/datapreview/, fault);
    assert((await fixture.call("adt_edit_source", change)).isError);
  }
  await fixture.expectFailure("refused", "adt_edit_source", change);
  assert.deepEqual(fixture.listWriteRequests(), []);
});
