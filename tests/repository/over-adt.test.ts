import assert from "node:assert/strict";
import { readDictionarySummaries } from "../../src/adt/search/dictionary-summaries.ts";
import { SapFailure } from "../../src/adt/errors.ts";
import { toSapObject } from "../../src/adt/objects/object.ts";
import { readTimestamps } from "../../src/adt/source/source-timestamps.ts";
import { program } from "../../src/adt/objects/types/programs.ts";
import { selectWithFallback } from "../../src/adt/sql/fallback.ts";
import { SqlUnavailableError } from "../../src/adt/sql/query.ts";
import { fromTable } from "../../src/adt/sql/tables.ts";
import { createElement } from "../../src/base/xml.ts";
import { SystemCache } from "../../src/adt/system-cache.ts";
import { startFixture } from "../support/fixture.ts";

const startRepositoryFixture = (sim = {}) => startFixture({ sim, settings: { ABAP_MCP_TOOLSETS: "repository" } });
const getColumn = ({ RESULT }, field) => RESULT.map((row) => row[field]).sort();
const OBJECTS = "get_object_list_by_package";
const CLASSES = ["ZCL_INVOICE", "ZCX_INVOICE"];

/** [tool, arguments, field, expected values], or [tool, arguments, expected message of a type E result] */
const filterCases = [
  ["get_transport_list", { user: "*" }, "TRKORR", ["SIMK900001", "SIMK900002"]],
  ["get_transport_list", { user: "DEV*", trkorr: "*01" }, "TRKORR", ["SIMK900001"]],
  ["get_transport_list", { user: "NOBODY", trkorr: "SIMK900001" }, "TRKORR", []],
  ["get_transport_list", { trkorr: "SIMK999999" }, /no transport SIMK999999\. get_transport_list/],
  ["get_function_list", { group: "ZINV*", package: "ZD*" }, "FUNCNAME", ["Z_INVOICE_DUE_DATE"]],
  ["get_function_list", { group: "ZNOPE" }, /ZNOPE/],
  ["get_function_list", { group: "ZNOPE*" }, /no function group/],
  ["get_program_list", { package: "ZD*" }, "NAME", ["ZINVOICE_REPORT", "ZINVOICE_REPORT_FORMS"]],
  ["get_program_list", { package: "ZDEMO", pattern: "Y*" }, "NAME", []],
  ["get_table_list", { package: "ZD*", pattern: "*ITEM" }, "TABNAME", ["ZINVOICE_ITEM"]],
  ["get_table_list", { package: "ZNOPE*" }, /no package/],
  [OBJECTS, { package: "ZNOPE" }, /no package ZNOPE\. get_package_list/],
  [OBJECTS, { package: "Z*", object_type: "class" }, "OBJ_NAME", CLASSES],
  [OBJECTS, { package: "ZDEMO", object_type: "CL*" }, "OBJ_NAME", CLASSES],
  [OBJECTS, { package: "ZDEMO", object_type: "PROG" }, "OBJ_NAME", ["ZINVOICE_REPORT", "ZINVOICE_REPORT_FORMS"]],
  [OBJECTS, { package: "ZDEMO", object_type: "PROG/P" }, "OBJ_NAME", ["ZINVOICE_REPORT"]],
  [OBJECTS, { package: "ZDEMO", object_type: "include" }, "OBJ_NAME", ["ZINVOICE_REPORT_FORMS"]],
  [OBJECTS, { package: "ZDEMO", object_type: "table" }, "OBJ_NAME", ["ZINVOICE", "ZINVOICE_ITEM"]],
  [OBJECTS, { package: "ZDEMO", object_type: "FUNC" }, "OBJ_NAME", ["Z_INVOICE_DUE_DATE"]],
  [OBJECTS, { package: "ZDEMO", object_type: "SSFO" }, "OBJ_NAME", []],
  [OBJECTS, { package: "ZDEMO", object_type: "KLASSE" }, /type KLASSE/],
  ["get_version_source", { object_name: "ZINVOICE_REPORT", version: "77" }, /get_version_list/],
  ["get_where_used_list", { object_name: "ZNOPE", object_type: "TABL" }, /no TABL ZNOPE/],
  ["get_program_source", { program: "ZCL_NOPE".padEnd(30, "=") + "CCIMP" }, /no program/],
];

for (const sim of [{}, { joins: false }, { sql: false }]) {
  Deno.test(`filters and where-used lists over ADT, with ${JSON.stringify(sim)}`, async () => {
    await using fixture = await startRepositoryFixture(sim);
    for (const [tool, args, expected, values] of filterCases) {
      const result = await fixture.expectSuccess(tool, args);
      const label = JSON.stringify([tool, args, result]);
      assert.equal(result.return.type === "E", !values, label);
      if (values) assert.deepEqual(getColumn(result, expected), values, label);
      else assert.match(result.return.message, expected, label);
    }
    const usageCases = [
      ["ZINVOICE_REPORT_FORMS", "INCL", "ZINVOICE_REPORT"],
      ["ZINVOICE_ID", "DTEL", "ZINVOICE_ITEM"],
      ["ZINVOICE", "TABL", "ZI_OPEN_INVOICE"],
    ];
    for (const [object_name, object_type, referencingObject] of usageCases) {
      const result = await fixture.expectSuccess("get_where_used_list", { object_name, object_type });
      assert(
        result.return.type === "S" && getColumn(result, "INCLUDE").includes(referencingObject),
        JSON.stringify(result),
      );
    }
    for (const [suffix, source] of [["CM006", /CLASS zcl_invoice IMPL/], ["CCAU", /FOR TESTING/]]) {
      const result = await fixture.expectSuccess("get_program_source", {
        program: "ZCL_INVOICE".padEnd(30, "=") + suffix,
      });
      assert.match(result.RESULT[0].SOURCE_CODE, source);
      assert.equal(result.return.message.includes("whole class"), suffix === "CM006");
    }
  });
}

Deno.test("without the where-used service, the cross-reference index is searched with a warning", async () => {
  await using fixture = await startRepositoryFixture();
  fixture.sap.failNext(/usageReferences/, { status: 405, body: "" }, { times: 2 });
  const usageCases = [["ZINVOICE_REPORT_FORMS", "INCL", /^ZINVOICE_REPORT$/], ["Z_INVOICE_DUE_DATE", "FUNC", /=CM/]];
  for (const [object_name, object_type, referencingObject] of usageCases) {
    const result = await fixture.expectSuccess("get_where_used_list", { object_name, object_type });
    assert(result.return.type === "W" && result.return.message.includes("only ABAP code"));
    assert.match(result.RESULT[0].INCLUDE, referencingObject);
  }
});

Deno.test("total_rows counts all matches, or is null if they were not counted", async () => {
  await using fixture = await startRepositoryFixture({ joins: false, fillerTables: 3000 });
  const { return: status } = await fixture.expectSuccess("get_table_list", { package: "ZFILL", max_rows: 1 });
  assert.deepEqual([status.type, status.total_rows], ["W", null]);
  assert.equal((await fixture.expectSuccess(OBJECTS, { package: "ZFILL", max_rows: 1 })).return.total_rows, 3000);
  const all = await fixture.expectSuccess("get_table_list", { package: "ZFILL", max_rows: 0 });
  assert.deepEqual([all.return.type, all.return.total_rows], ["W", 3000]);
  assert.deepEqual(all._truncated.cuts, [{ field: "RESULT", shown: all.RESULT.length, total: 3000, unit: "items" }]);
});

Deno.test("a temporary rejection of all ADT requests does not disable SQL", async () => {
  await using fixture = await startRepositoryFixture();
  await fixture.expectSuccess("get_package_list");
  fixture.sap.switches.adtAllowed = false;
  await fixture.expectFailure("sap", "get_tcode_info", { tcode: "ZINVOICES" });
  fixture.sap.switches.adtAllowed = true;
  assert.equal(
    (await fixture.expectSuccess("get_tcode_info", { tcode: "ZINVOICES" })).RESULT[0].PGMNA,
    "ZINVOICE_REPORT",
  );
});

const LOOKUPS = {
  "a repository query": [
    2,
    (adt) =>
      assert.rejects(
        selectWithFallback(adt, { tables: [fromTable("TDEVC", "DEVCLASS")], orderBy: ["DEVCLASS"] }),
        SqlUnavailableError,
      ),
  ],
  "source change timestamps": [1, (adt) => readTimestamps(adt, [toSapObject(program, "ZHELLO")])],
  "dictionary type summaries": [1, (adt) => readDictionarySummaries(adt, "domain", ["ZAMOUNT"])],
};

for (const [label, [selectsPerLookup, lookUp]] of Object.entries(LOOKUPS)) {
  Deno.test(`a cached SQL rejection for ${label} expires after five minutes`, async () => {
    let selectCount = 0;
    const forbiddenError = new SapFailure("sap", "No", { next: {} }, { status: 403 });
    const adt = {
      cache: new SystemCache(),
      logon: { settings: { allowsSql: true } },
      requestXml: ({ path }) =>
        path.includes("datapreview") && ++selectCount
          ? Promise.reject(forbiddenError)
          : Promise.resolve(createElement("a")),
    };
    const now = Date.now;
    try {
      for (
        const [minutes, expectedSelectCount] of [[0, selectsPerLookup], [4, selectsPerLookup], [
          6,
          2 * selectsPerLookup,
        ]]
      ) {
        Date.now = () => now() + minutes * 60_000;
        await lookUp(adt);
        assert.equal(selectCount, expectedSelectCount);
      }
    } finally {
      Date.now = now;
    }
  });
}

Deno.test("the source of a program that was never activated is marked as a draft", async () => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "core,repository" } });
  const draft = { objectType: "PROG", name: "ZDRAFT", description: "d", package: "$TMP", activate: false };
  await fixture.expectSuccess("adt_create_object", { ...draft, source: "REPORT zdraft." });
  const { return: { type, message } } = await fixture.expectSuccess("get_program_source", { program: "ZDRAFT" });
  assert.deepEqual([type, message], ["W", "ZDRAFT has never been activated: this is its draft."]);
});
