import assert from "node:assert/strict";
import { normalizeClassLayout } from "../../src/abap/class-layout.ts";
import { createOutline } from "../../src/abap/outline.ts";
import { assemblePoolSource } from "../../src/tools/repository/pool-source.ts";
import { startFixture } from "../support/fixture.ts";
import { addClass } from "../support/objects.ts";

const NODE = "/sap/bc/ZMP_ICF";
const LONGEST_NAME = "ZCL_NAME_WITH_THIRTY_CHARACTER";
const getIncludeName = (name, suffix) => name.padEnd(30, "=") + suffix;
const normalizeSource = (source) => normalizeClassLayout(source).toUpperCase().split(/\s+/).filter(Boolean).join(" ");

Deno.test("every name in a package's object list that has ABAP source works in get_program_source", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "repository" } });
  const { sap } = fixture;
  addClass(sap, LONGEST_NAME, { package: "ZDEMO", methods: 40 });
  addClass(sap, "/DEMO/CL_X", { package: "ZDEMO" });
  const servers = {
    "ADT": [fixture, "adt"],
    "the service beside ADT": [await fixture.startAnotherServer({ SAP_ICF_URL: sap.url + NODE }), "adt"],
    "the service alone": [await fixture.startAnotherServer({ SAP_URL: sap.url + NODE }), "icf"],
  };
  for (const [label, [server, expectedBackend]] of Object.entries(servers)) {
    const readSource = (program, args = {}) => server.expectSuccess("get_program_source", { program, ...args });
    await t.step(label, async () => {
      const requestCount = sap.requests.length;
      const { RESULT: objects } = await server.expectSuccess("get_object_list_by_package", { package: "ZDEMO" });
      const pools = objects.filter(({ OBJECT }) => ["CLAS", "INTF"].includes(OBJECT));
      assert.equal(pools.length, 5);
      for (const { OBJ_NAME } of pools) {
        const { return: status, RESULT: [row], _meta } = await readSource(OBJ_NAME);
        assert.deepEqual([status.type, row?.DEVCLASS, _meta.backend], ["S", "ZDEMO", expectedBackend], status.message);
        assert.equal(normalizeSource(row.SOURCE_CODE), normalizeSource(sap.getSource(OBJ_NAME)));
        assert.equal((await readSource(row.NAME)).RESULT[0].SOURCE_CODE, row.SOURCE_CODE);
      }
      const group = objects.find(({ OBJECT }) => OBJECT === "FUGR").OBJ_NAME;
      const [groupRow] = (await readSource(group, { with_includes: true })).RESULT;
      assert.match(JSON.stringify(groupRow.INCLUDES), /ENDFUNCTION/);

      const [{ INCLUDES }] = (await readSource("ZCL_INVOICE", { with_includes: true })).RESULT;
      assert.equal(
        INCLUDES.find(({ NAME }) => NAME === getIncludeName("ZCL_INVOICE", "CCAU")).SOURCE_CODE.trim(),
        sap.getSource("ZCL_INVOICE", { include: "testclasses" }).trim(),
      );
      const [range] = (await readSource("zcl_invoice", { line_from: 2, line_to: 3 })).RESULT;
      assert.deepEqual([range.SOURCE_CODE.trimEnd(), range.SOURCE_CODE_RANGE], ["  PUBLIC\n  FINAL", "2-3"]);
      for (const name of ["ZCL_MISSING", getIncludeName("ZCL_MISSING", "CP"), "ZINVOICE_ID"]) {
        assert.equal((await readSource(name)).return.type, "E", name);
      }
      const usedAdt = sap.requests.slice(requestCount).some(({ path }) => path.startsWith("/sap/bc/adt"));
      assert.equal(usedAdt, expectedBackend === "adt");
    });
  }

  await t.step("the service answers if ADT refuses", async () => {
    sap.failNext(/oo\/classes\/zcl_invoice\/source/, 500);
    const [server] = servers["the service beside ADT"];
    const result = await server.expectSuccess("get_program_source", { program: "ZCL_INVOICE" });
    assert.deepEqual([result.return.type, result._meta.backend], ["S", "icf"]);
  });
});

Deno.test("assemblePoolSource finds methods after gaps, and names those that it does not find", async () => {
  const includes = {
    [getIncludeName("ZCL_A", "CU")]: "class ZCL_A definition public.\npublic section.\ninterfaces ZIF_A.\nmethods ONE.",
    [getIncludeName("ZCL_A", "CO")]: "protected section.",
    [getIncludeName("ZCL_A", "CI")]: "private section.\nmethods: TWO, DISTANT.",
    [getIncludeName("ZIF_A", "IU")]: "interface ZIF_A public.\ninterfaces: ZIF_B, ZIF_UNREADABLE.\nendinterface.",
    [getIncludeName("ZIF_B", "IU")]: "interface ZIF_B public.\nmethods RUN.\nendinterface.",
    [getIncludeName("ZCL_A", "CM002")]: "method ONE.\nendmethod.",
    [getIncludeName("ZCL_A", "CM00Z")]: "* A comment\n  METHOD two.\nENDMETHOD.",
    [getIncludeName("ZCL_A", "CM01A")]: "method ZIF_B~RUN.\nendmethod.",
    [getIncludeName("ZCL_A", "CM100")]: "method DISTANT.\nendmethod.",
  };
  const assembleClass = () => assemblePoolSource("ZCL_A", true, (name) => Promise.resolve(includes[name]), 4);
  const { source, missingMethods } = await assembleClass();
  const implemented = createOutline(source).classes[0].methods.filter((method) => method.implementation);
  assert.deepEqual(implemented.map(({ name }) => name), ["ONE", "TWO", "ZIF_B~RUN"]);
  assert.deepEqual(missingMethods, ["DISTANT", "ZIF_UNREADABLE~*"]);
  delete includes[getIncludeName("ZCL_A", "CI")];
  assert.equal(await assembleClass(), undefined);
});
