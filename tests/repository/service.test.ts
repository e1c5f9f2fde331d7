import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startSimulator } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";

const NODE = "/sap/bc/ZMP_ICF";
const getRequestLines = (sap) => sap.requests.map(({ method, path }) => `${method} ${path}`);

Deno.test("an ICF-only configuration", async (t) => {
  await using fixture = await startFixture({
    sim: { icfMethods: "documented", icfOldDefects: true },
    settings: (sap) => ({ SAP_URL: sap.url + NODE, SAP_PASSWORD: undefined, SAP_CLIENT: undefined, SAP_PASS: "demo" }),
  });

  await t.step("lists 19 tools, and fetches the CSRF token from the ICF node instead of ADT", async () => {
    assert.equal((await fixture.client.listTools()).tools.length, 19);
    fixture.sap.failNext("POST", { status: 403, headers: { "x-csrf-token": "Required" }, body: "" });
    fixture.sap.failNext("GET", { status: 405, headers: { "x-csrf-token": "token" }, body: "" });
    assert.equal((await fixture.expectSuccess("get_package_list")).return.type, "S");
    assert.deepEqual(getRequestLines(fixture.sap), [
      `POST ${NODE}/GET_PACKAGE_LIST`,
      `GET ${NODE}`,
      `POST ${NODE}/GET_PACKAGE_LIST`,
    ]);
    assert.equal(fixture.sap.requests.at(-1).headers["x-csrf-token"], "token");
    fixture.sap.expireLogons();
  });

  await t.step("an empty body is no failure, and a documented method never falls back", async () => {
    assert.deepEqual((await fixture.expectSuccess("get_field_list_by_text", { text: "no such term" })).RESULT, []);
    fixture.sap.failNext("POST", 500);
    await fixture.expectFailure("sap", "get_tcode_info", { tcode: "SE38" });
    assert(!getRequestLines(fixture.sap).some((path) => path.includes("/adt/")));
  });

  await t.step("after a response in the other dialect, the request is retried in that dialect", async () => {
    const body = "<abap><values><RETURN><TYPE>S</TYPE></RETURN><RESULT/></values></abap>";
    fixture.sap.failNext("POST", { status: 200, headers: {}, body }, { times: 2 });
    await fixture.expectSuccess("get_tcode_info", { tcode: "SE38" });
    assert.deepEqual(JSON.parse(fixture.sap.requests.at(-1).body), { INPUT: { IV_TCODE: "SE38" } });
    fixture.sap.clearFaults();
    assert.equal((await fixture.expectSuccess("get_tcode_info", { tcode: "SE38" })).RESULT[0].TCODE, "SE38");
  });

  await t.step("an unsupported request returns E, and a filter that may match literally returns W", async () => {
    const version = await fixture.expectSuccess("get_version_source", { object_name: "ZCL_INVOICE", version: "0" });
    assert(version.return.type === "E" && version.return.message.includes('"backend": "adt"'));
    for (const args of [{ package: "ZD*" }, { package: "ZDEMO", object_type: "class" }]) {
      assert.equal((await fixture.expectSuccess("get_object_list_by_package", args)).return.type, "W");
    }
  });

  await t.step("a truncated list that was not counted has a null total_rows", async () => {
    for (const RETURN of [{ TYPE: "S" }, { TYPE: "W" }, { TYPE: "W", TOTAL_ROWS: 1 }]) {
      fixture.sap.failNext("POST", { status: 200, body: JSON.stringify({ RETURN, RESULT: [{ DEVCLASS: "A" }] }) });
      const { return: status } = await fixture.expectSuccess("get_package_list", { max_rows: 1 });
      assert.deepEqual([status.type, status.total_rows], ["W", null]);
    }
  });

  await t.step("an inferred method falls back to ADT, and names the catalog either way", async () => {
    const result = await fixture.expectSuccess("get_table_list", { pattern: "T000" });
    assert.deepEqual([result._meta.backend, result.RESULT.length], ["adt", 1]);
    assert.match(result.return.message, /SAP_ICF_CATALOG/);
    fixture.sap.switches.adtAllowed = false;
    assert.match((await fixture.expectFailure("sap", "get_table_list", { pattern: "T000" })).next, /SAP_ICF_CATALOG/);
  });
});

Deno.test("SAP_ICF_CATALOG overrides and adds methods, and an error names the invalid entry", async () => {
  await using fixture = await startFixture({ settings: { SAP_ICF_URL: NODE } });
  let fileCount = 0;
  const configureCatalog = (methods) => {
    const path = join(fixture.directory, `catalog${++fileCount}.json`);
    writeFileSync(path, `\uFEFF${JSON.stringify({ version: 1, methods })}`);
    fixture.configure({ SAP_ICF_CATALOG: path });
  };
  const readBackend = async (tool) => (await fixture.expectSuccess(tool, { pattern: "Z*" }))._meta.backend;
  assert.deepEqual([await readBackend("get_package_list"), await readBackend("get_table_list")], ["icf", "adt"]);

  const parameters = { mask: "IV_PATTERN" };
  configureCatalog({
    get_table_list: { backend: "icf" },
    find_packages: { method: "GET_PACKAGE_LIST", description: "Packages.", list: true, parameters },
  });
  assert.equal(await readBackend("get_table_list"), "icf");
  assert.deepEqual((await fixture.expectSuccess("find_packages", { mask: "ZD*" })).RESULT.map((row) => row.DEVCLASS), [
    "ZDEMO",
  ]);

  for (
    const invalidMethods of [{ get_tabel_list: {} }, { get_table_list: { backend: "rfc" } }, { adt_ping: parameters }]
  ) {
    configureCatalog(invalidMethods);
    assert(
      (await fixture.expectFailure("settings", "get_package_list")).message.includes(
        `methods.${Object.keys(invalidMethods)[0]}`,
      ),
    );
  }
  await fixture.expectSuccess("adt_ping");

  for (const key of ["IV_PACKAGE", "pakage", "devclass"]) {
    configureCatalog({ get_program_list: { parameters: { [key]: "IV_DEVCLASS" } } });
    assert.match((await fixture.expectFailure("settings", "get_package_list")).message, /(write|none of) package/);
  }
  configureCatalog({ get_table_list: { method: "GET_TABLES", parameters: { pattern: "IV_MASK" } } });
  const { _meta, return: status } = await fixture.expectSuccess("get_table_list", { pattern: "T000" });
  assert.deepEqual([_meta.sap_method, _meta.sap_params.IV_PATTERN], ["GET_TABLE_LIST", "T000"]);
  assert.match(status.message, /"backend": "icf"/);

  const path = join(fixture.directory, "broken.json");
  fixture.configure({ SAP_ICF_CATALOG: path });
  const missingFileFailure = await fixture.expectFailure("settings", "get_package_list");
  assert(missingFileFailure.message.endsWith("there is no such file") && !missingFileFailure.next.includes("entry"));
  writeFileSync(path, '{\n"methods": {\n"get_table_list" {}\n}}');
  assert.match((await fixture.expectFailure("settings", "get_package_list")).message, /line 3 /);
});

Deno.test("versions that the ICF service lacks are read over ADT", async () => {
  await using fixture = await startFixture({ settings: { SAP_ICF_URL: NODE } });
  for (const object_type of ["CLAS", undefined]) {
    const { RESULT, _meta } = await fixture.expectSuccess("get_version_source", {
      object_name: "ZCL_INVOICE",
      version: "0",
      object_type,
    });
    assert(_meta.backend === "adt" && RESULT[0].SOURCE_CODE.includes("CLASS zcl_invoice"));
  }
  const report = await fixture.expectSuccess("get_version_source", { object_name: "ZINVOICE_REPORT", version: "0" });
  assert.equal(report._meta.backend, "icf");
});

Deno.test("a malformed response never changes the dialect, and so never drops a filter", async () => {
  const xml = "<abap><values><RETURN><TYPE>S</TYPE></RETURN><RESULT/></values></abap>";
  const json = '{"RETURN":{"TYPE":"S"},"RESULT":[]}';
  for (const [node, otherDialectBody] of [["ZMP_ICF", xml], ["ZAA_ICF", json]]) {
    await using fixture = await startFixture({ settings: (sap) => ({ SAP_URL: `${sap.url}/sap/bc/${node}` }) });
    for (
      const body of [
        '<?xml version="1.0"?><error>gateway</error>',
        xml.slice(0, -9),
        json.slice(0, -2),
        otherDialectBody,
      ]
    ) {
      fixture.sap.failNext("POST", { status: 200, body });
      await fixture.expectFailure("unreadable", "get_package_list", { pattern: "ZD*" });
      fixture.sap.clearRequests();
      const { RESULT } = await fixture.expectSuccess("get_package_list", { pattern: "ZD*" });
      assert.deepEqual([RESULT.map((row) => row.DEVCLASS), fixture.sap.requests.length], [["ZDEMO"], 1]);
    }
  }
});

Deno.test("a service on another origin has a logon of its own, which ends with the server", async () => {
  await using otherSap = await startSimulator();
  await using fixture = await startFixture({ settings: { SAP_ICF_URL: otherSap.url + NODE } });
  await fixture.expectSuccess("adt_ping");
  await fixture.expectSuccess("get_package_list");
  assert.equal(otherSap.requests[0].headers.cookie, undefined);
  await fixture.stop();
  assert.deepEqual(getRequestLines(otherSap), [`POST ${NODE}/GET_PACKAGE_LIST`, "GET /sap/public/bc/icf/logoff"]);
});
