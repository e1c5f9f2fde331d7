// Deleting data that the journal does not store (variants, documentation, translations, indexes) needs a confirmation.
import assert from "node:assert/strict";
import {
  createDataElementSpec,
  createDomainSpec,
  createMessageClassSpec,
  createStructureSpec,
  createTableSpec,
  createTableTypeSpec,
} from "../../src/sim/mod.ts";
import { addModule } from "../functions/support.ts";
import { startFixture } from "../support/fixture.ts";

const getPoolName = (name, suffix) => name.padEnd(30, "=") + suffix;
const buildDocumentationRows = (ID, OBJECT) => ({ DOKIL: [{ ID, OBJECT }] });
const FIELDS = "key client : abap.clnt not null;\n  key id : abap.char(4) not null;";

const cases = [
  ["PROG ZA", { VARID: [{ REPORT: "ZA", VARIANT: "MONTH END" }] }, "variant MONTH END"],
  ["PROG ZA", buildDocumentationRows("RE", "ZA"), "the documentation of ZA"],
  ["PROG ZA", { D010TINF: [{ PROG: "ZA", LANGUAGE: "3" }] }, "the translations of ZA"],
  ["CLAS ZCL_A", buildDocumentationRows("CO", `${"ZCL_A".padEnd(30)}RUN`), "the documentation of ZCL_A"],
  ["CLAS ZCL_A", { D010TINF: [{ PROG: getPoolName("ZCL_A", "CP"), LANGUAGE: "D" }] }, "the translations of ZCL_A"],
  ["INTF ZIF_A", { SEOCLASSTX: [{ CLSNAME: "ZIF_A", LANGU: "D" }] }, "the translations of ZIF_A"],
  ["FUGR ZTOOLS", { D010TINF: [{ PROG: "SAPLZTOOLS", LANGUAGE: "D" }] }, "the translations of ZTOOLS"],
  ["FUGR ZTOOLS", buildDocumentationRows("FU", "Z_A"), "the documentation of Z_A"],
  ["FUNC Z_A", { TFTIT: [{ FUNCNAME: "Z_A", SPRAS: "D" }] }, "the translations of Z_A"],
  ["DOMA ZDO_A", { DD01T: [{ DOMNAME: "ZDO_A", DDLANGUAGE: "D" }] }, "the translations of ZDO_A"],
  ["DTEL ZDE_A", { DD04T: [{ ROLLNAME: "ZDE_A", DDLANGUAGE: "D" }] }, "the translations of ZDE_A"],
  ["DTEL ZDE_A", buildDocumentationRows("DE", "ZDE_A"), "the documentation of ZDE_A"],
  ["TABLE ZTAB_A", { DD12L: [{ SQLTAB: "ZTAB_A", INDEXNAME: "Z01" }] }, "index Z01"],
  ["STRU ZSTR_A", { DD02T: [{ TABNAME: "ZSTR_A", DDLANGUAGE: "D" }] }, "the translations of ZSTR_A"],
  ["TTYP ZTT_A", { DD40T: [{ TYPENAME: "ZTT_A", DDLANGUAGE: "D" }] }, "the translations of ZTT_A"],
  ["MSAG ZMSG_A", { T100: [{ ARBGB: "ZMSG_A", SPRSL: "D" }] }, "the translations of ZMSG_A"],
  ["MSAG ZMSG_A", buildDocumentationRows("NA", "ZMSG_A001"), "the documentation of ZMSG_A"],
];

Deno.test("adt_delete_object needs a confirmation to delete data that an undo cannot restore", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  for (
    const spec of [
      { type: "PROG", name: "ZA" },
      { type: "CLAS", name: "ZCL_A" },
      { type: "INTF", name: "ZIF_A" },
      createDomainSpec("ZDO_A", "A", "CHAR 2"),
      createDataElementSpec("ZDE_A", "A", "WAERS"),
      createTableSpec("ZTAB_A", "A", FIELDS),
      createStructureSpec("ZSTR_A", "A", "id : abap.char(4);"),
      createTableTypeSpec("ZTT_A", "A", "ZINVOICE_ITEM"),
      createMessageClassSpec("ZMSG_A", "A", { "001": "One" }),
    ]
  ) sap.add(spec);
  addModule(fixture, "Z_A");

  for (const [objectUri, rows, expectedLoss] of cases) {
    await t.step(`${objectUri}: ${Object.keys(rows)}`, async () => {
      sap.switches.extraRows = rows;
      const { message } = await fixture.expectQuestion("confirmation", "adt_delete_object", { objectUri });
      assert(message.includes(`cannot restore: ${expectedLoss}.`), message);
      assert(sap.exists(objectUri.split(" ")[1]));
    });
  }

  await t.step("a failed query for such data needs a confirmation", async () => {
    sap.failNext(({ body }) => body.includes("VARID"), 500);
    const { message } = await fixture.expectQuestion("confirmation", "adt_delete_object", { objectUri: "PROG ZA" });
    assert.match(message, /any variants of ZA, which SAP failed to list/);
  });

  await t.step("data of an object with a similar name needs no confirmation", async () => {
    const keys = [["RE", "ZAB"], ["CL", "ZCL_AB"], ["CL", "ZCLXA"], ["NA", "ZMSG_A1001"]];
    sap.switches.extraRows = { DOKIL: keys.map(([ID, OBJECT]) => ({ ID, OBJECT })) };
    for (
      const objectUri of new Set(cases.map(([reference]) => reference).filter((reference) => reference !== "FUNC Z_A"))
    ) {
      assert((await fixture.expectSuccess("adt_delete_object", { objectUri })).deleted, objectUri);
    }
  });
});
