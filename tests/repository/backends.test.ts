import assert from "node:assert/strict";
import { backdateObjects, createDataElementSpec } from "../../src/sim/mod.ts";
import { startFixture } from "../support/fixture.ts";

const createIcfSettings = (node) => (sap) => ({ SAP_URL: `${sap.url}/sap/bc/${node}` });
const adtSettings = { ABAP_MCP_TOOLSETS: "repository" };
const backendOptions = {
  json: { settings: createIcfSettings("ZMP_ICF") },
  asxml: { settings: createIcfSettings("ZAA_ICF") },
  sql: { settings: adtSettings },
  noJoins: { settings: adtSettings, sim: { joins: false } },
  noSql: { settings: adtSettings, sim: { sql: false } },
  structures: { settings: createIcfSettings("ZAA_ICF"), sim: { icfDetails: "structure" } },
  topLevel: { settings: createIcfSettings("ZMP_ICF"), sim: { icfDetails: "topLevel" } },
  r740: { settings: adtSettings, sim: { release: "740" } },
  r750: { settings: adtSettings, sim: { release: "750" } },
  r750NoSql: { settings: adtSettings, sim: { release: "750", sql: false } },
  btp: { settings: adtSettings, sim: { release: "btp" } },
};

const ICF_BACKENDS = ["json", "asxml", "structures", "topLevel"];
const WITHOUT_SQL = ["noSql", "r740", "r750NoSql", "btp"];
const unsupportedBackends = {
  get_field_list_by_text: WITHOUT_SQL,
  get_table_detail: ["r740"],
  get_where_used_list: ["r740", "r750NoSql"],
};
/** Fields that a backend cannot supply; it must omit them and name them in a warning. */
const unavailableFields = {
  get_data_element_detail: { r740: ["DOMNAME", "DATATYPE", "LENG", "VALUES"], r750NoSql: ["ENTITYTAB", "VALUES"] },
};

/** [tool, arguments, expected substring of the result, field paths that must be equal on every backend] */
const cases = [
  ["get_package_list", { pattern: "zd*" }, "Invoicing", "DEVCLASS TEXT"],
  [
    "get_object_list_by_package",
    { package: "ZDEMO", object_type: "CLAS" },
    "ZCL_INVOICE",
    "PGMID OBJECT OBJ_NAME DEVCLASS",
  ],
  ["get_program_list", { package: "ZDEMO" }, "ZINVOICE_REPORT_FORMS", "NAME DEVCLASS"],
  ["get_field_list_by_text", { text: "Invoice number" }, "ZINVOICE_ITEM", "ROLLNAME DATATYPE USED_TABLES.TABNAME"],
  ["get_table_list", { pattern: "ZINV*" }, "Invoice items", "TABNAME TEXT DEVCLASS"],
  ["get_table_detail", { table: "ZINVOICE" }, "DUE_DATE", "TABNAME CONTFLAG FIELDS.FIELDNAME FIELDS.KEYFLAG"],
  ["get_data_element_detail", { name: "ZINVOICE_STATUS" }, "Paid", "DOMNAME DATATYPE LENG VALUES.DOMVALUE_L"],
  [
    "get_program_source",
    { program: "ZINVOICE_REPORT", with_includes: true, line_from: 1, line_to: 5 },
    "FORM list_invoices",
    "NAME SOURCE_CODE SOURCE_CODE_LINES SOURCE_CODE_RANGE INCLUDES.NAME INCLUDES.SOURCE_CODE",
  ],
  ["get_function_list", { group: "ZINVOICE_UTIL" }, "Z_INVOICE_DUE_DATE", "FUNCNAME AREA DEVCLASS"],
  ["get_function_detail", { function: "Z_INVOICE_DUE_DATE" }, "ENDFUNCTION", "AREA TEXT PARAMETERS.PARAMETER"],
  ["get_version_list", { object_name: "ZINVOICE_REPORT" }, "00000", "VERSNO"],
  ["get_version_source", { object_name: "ZINVOICE_REPORT", version: "00000" }, "REPORT zinv", "VERSNO SOURCE_CODE"],
  ["get_class_detail", { class: "ZCL_INVOICE" }, "ADD_ITEM", "TEXT RELATIONS.REFCLSNAME COMPONENTS.CMPNAME"],
  ["get_transport_list", { trkorr: "SIMK900001" }, "next changes", "TRKORR TEXT TRSTATUS AS4USER"],
  ["get_where_used_list", { object_name: "Z_INVOICE_DUE_DATE", object_type: "FUNC" }, "ZCL_INVOICE", "NAME"],
  ["get_tcode_info", { tcode: "ZINVOICES" }, "Open invoices", "TCODE TEXT DEVCLASS"],
  ["get_object_type", { object_name: "Z_INVOICE_DUE_DATE" }, "FUNC", "OBJECT OBJ_NAME DEVCLASS"],
];

const getValuesByPath = (rows, path) =>
  path.split(".").reduce((values, key) => values.flatMap((row) => row[key]), rows).sort();

Deno.test("every tool returns consistent results from every backend", async (t) => {
  await using stack = new AsyncDisposableStack();
  const fixtures = {};
  for (const [name, options] of Object.entries(backendOptions)) fixtures[name] = stack.use(await startFixture(options));

  for (const [tool, args, expected, fields] of cases) {
    await t.step(tool, async () => {
      const results = {};
      for (const [name, fixture] of Object.entries(fixtures)) {
        const { return: status, _meta, ...result } = await fixture.expectSuccess(tool, args);
        const { RESULT } = results[name] = { RESULT: result.RESULT ?? [result] };
        assert.equal(_meta.backend, ICF_BACKENDS.includes(name) ? "icf" : "adt");
        if (unsupportedBackends[tool]?.includes(name)) {
          assert.equal(status.type, "E");
          continue;
        }
        const mayWarn = WITHOUT_SQL.includes(name) ||
          name === "r750" && ["get_field_list_by_text", "get_where_used_list"].includes(tool);
        assert.match(status.type, mayWarn ? /[SW]/ : /S/, `${name}: ${status.message}`);
        const missingFields = unavailableFields[tool]?.[name] ?? [];
        for (const field of missingFields) {
          assert(status.type === "W" && status.message.includes(field) && !(field in RESULT[0]), `${name} ${field}`);
        }
        assert(missingFields.length || JSON.stringify(RESULT).includes(expected), `${name}: ${JSON.stringify(RESULT)}`);
        for (const path of fields.split(" ").filter((path) => !missingFields.includes(path.split(".")[0]))) {
          assert.deepEqual(
            getValuesByPath(RESULT, path),
            getValuesByPath(results.json.RESULT, path),
            `${name} ${path}`,
          );
        }
      }
      assert.deepEqual(results.structures.RESULT, results.json.RESULT);
      assert.deepEqual(results.topLevel.RESULT, results.json.RESULT);
      assert.deepEqual(results.asxml.RESULT, results.json.RESULT);
      assert.deepEqual(results.noJoins.RESULT, results.sql.RESULT);
    });
  }

  await t.step("every field that a tool returns over ADT is explained, in three languages", async () => {
    for (const [method, args] of cases) {
      const returned = JSON.stringify((await fixtures.sql.expectSuccess(method, args)).RESULT).match(
        /(?<=[{,]")\w+(?=":)/g,
      );
      assert.equal((await fixtures.sql.expectSuccess("explain_fields", { fields: returned })).unknown, undefined);
      assert.equal((await fixtures.sql.expectSuccess("explain_fields", { method })).unknown, undefined);
    }
    for (const [language, meaning] of [["en", "module pool"], ["zh", "模块池"], ["ko", "모듈 풀"]]) {
      const { fields } = await fixtures.json.expectSuccess("explain_fields", { fields: "subc", language });
      assert.equal(fields.SUBC.values.M, meaning);
    }
  });

  await t.step("connection info omits the password, and invalid requests return type E", async () => {
    for (const fixture of Object.values(fixtures)) {
      const info = await fixture.expectSuccess("sap_connection_info");
      assert(info.user === "DEVELOPER" && !JSON.stringify(info).includes("demo"));
      assert.equal((await fixture.expectSuccess("get_program_list")).return.type, "E");
      assert.equal((await fixture.expectSuccess("get_program_source", { program: "ZNONE" })).return.type, "E");
      const { return: status, RESULT } = await fixture.expectSuccess("get_object_list_by_package", {
        package: "ZDEMO",
        max_rows: 2,
      });
      assert.deepEqual([status.type, RESULT.length], ["W", 2]);
    }
  });

  await t.step("a date range is inclusive, or is rejected without SQL", async () => {
    for (const [name, { sap, expectSuccess }] of Object.entries(fixtures)) {
      backdateObjects(sap.system, new Date("2020-03-09T12:00:00Z"), "ZINVOICE_REPORT");
      for (const [day, names] of [["2020-03-09", ["ZINVOICE_REPORT"]], ["2020-03-10", []]]) {
        const found = await expectSuccess("get_program_list", { package: "ZDEMO", date_from: day, date_to: day });
        const expected = WITHOUT_SQL.includes(name) ? ["E", []] : ["S", names];
        assert.deepEqual([found.return.type, getValuesByPath(found.RESULT, "NAME")], expected, name);
      }
    }
  });

  await t.step("a transaction code may have a command's prefix, and its kind is explained", async () => {
    const { fields } = await fixtures.sql.expectSuccess("explain_fields", { fields: "KIND" });
    assert(fields.KIND.values.REPORT);
    for (const { sap, expectSuccess } of [fixtures.json, fixtures.sql]) {
      sap.add({ type: "TRAN", name: "/NS/T", attributes: { program: "ZINVOICE_REPORT" } });
      for (const [tcode, name] of [["/nSE38", "SE38"], ["/o se38", "SE38"], ["/ns/t", "/NS/T"], ["/n/ns/t", "/NS/T"]]) {
        assert.equal((await expectSuccess("get_tcode_info", { tcode })).RESULT[0].TCODE, name);
      }
      assert.equal((await expectSuccess("get_tcode_info", { tcode: "ZINVOICES" })).RESULT[0].KIND, "REPORT");
    }
  });

  await t.step("a rejected SQL request is cached and not repeated", async () => {
    fixtures.noSql.sap.clearRequests();
    await fixtures.noSql.expectSuccess("get_package_list");
    assert(!fixtures.noSql.sap.requests.some(({ path }) => path.includes("datapreview")));
  });

  await t.step("a function group's includes contain its modules", async () => {
    for (const { expectSuccess } of [fixtures.sql, fixtures.noSql]) {
      const { RESULT } = await expectSuccess("get_program_source", {
        program: "SAPLZINVOICE_UTIL",
        with_includes: true,
      });
      assert.match(RESULT[0].INCLUDES.find(({ NAME }) => NAME.endsWith("U01")).SOURCE_CODE, /ENDFUNCTION/);
      const singleInclude = await expectSuccess("get_program_source", { program: "LZINVOICE_UTILU01" });
      assert.match(singleInclude.RESULT[0].SOURCE_CODE, /^FUNCTION z_invoice_due_date/);
    }
  });

  await t.step("a search term is matched literally", async () => {
    const terms = ["owner's", "10%", "a_b", "#1", "회사코드", "公司代码", "' OR '1'='1", "__________"];
    for (const { sap, expectSuccess } of [fixtures.json, fixtures.asxml, fixtures.sql, fixtures.noJoins]) {
      for (const [index, label] of [...terms, "owners 100 axb 1 회사 公司"].entries()) {
        sap.add(createDataElementSpec(`ZTERM${index}`, `x ${label} y`, "ZDO_INVOICE_ID"));
      }
      for (const [index, text] of terms.entries()) {
        const { RESULT } = await expectSuccess("get_field_list_by_text", { text });
        assert.deepEqual(getValuesByPath(RESULT, "ROLLNAME"), [`ZTERM${index}`], text);
      }
    }
  });

  await t.step("a program with 1,822 includes fits the output limit and is paginated", async () => {
    const names = Array.from({ length: 1822 }, (_, index) => `ZBIG_${String(index + 1).padStart(4, "0")}`);
    for (const fixture of [fixtures.asxml, fixtures.sql, fixtures.noSql]) {
      for (const name of names) fixture.sap.add({ type: "INCL", name, source: `* ${"x".repeat(55)}\n`.repeat(40) });
      fixture.sap.add({ type: "PROG", name: "ZBIG", source: names.map((name) => `INCLUDE ${name}.`).join("\n") });
      fixture.configure({ ABAP_MCP_MAX_OUTPUT_CHARS: "15000" });
      fixture.sap.clearRequests();
      const { text, json } = await fixture.call("get_program_source", { program: "ZBIG", with_includes: true });
      const [{ INCLUDES, INCLUDES_RANGE, SOURCE_CODE, SOURCE_CODE_RANGE }] = json.RESULT;
      assert(text.length <= 15_000 && json.return.type === "W" && fixture.sap.requests.length < 30);
      assert.equal(json._truncated.cuts.find(({ field }) => field.endsWith("INCLUDES")).total, 1822);
      assert.match(json._truncated.next, /include_from/);
      assert.equal(INCLUDES_RANGE, `1-${INCLUDES.length}`);
      assert.equal(SOURCE_CODE_RANGE, `1-${SOURCE_CODE.split("\n").length}`);
      const nextPage = await fixture.expectSuccess("get_program_source", {
        program: "ZBIG",
        include_from: INCLUDES.length + 1,
      });
      assert.equal(nextPage.RESULT[0].INCLUDES[0].NAME, names[INCLUDES.length]);
    }
  });
});
