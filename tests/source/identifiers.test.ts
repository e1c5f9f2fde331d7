import assert from "node:assert/strict";
import { objectTypes } from "../../src/adt/objects/object-types.ts";
import { groups } from "../compatibility/calls.ts";
import { addClass, addProgram, buildClassSource, buildEdit, getClassUri, getProgramUri } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

const NAME = String.raw`(?:/\w+/)?[A-Z$][A-Z\d_]{2,}\b`;
const labels = objectTypes.map(({ label }) => label).sort((a, b) => b.length - a.length).join("|");
const directoryTypes = objectTypes.map(({ aliases }) => aliases[0]).join("|");
const IDENTIFIER = new RegExp(
  [
    String.raw`/sap/bc/adt/(?!runtime)[^\s",]+`,
    String.raw`(?:R3TR|LIMU) \w{4} [\w/=]+`,
    String.raw`\b(?:${directoryTypes}) ${NAME}`,
    String.raw`\b(?:${labels}) ${NAME}(?: \([a-z]+\))?`,
    String.raw`\b\w+=+[CI][A-Z]\w*`,
    String.raw`\b(?:SAPL|L)Z[A-Z_\d]+`,
  ].join("|"),
  "g",
);

/** Identifiers inside the strings of a result, and those that a row's type and name make up. */
function listIdentifiers(value, key = "") {
  if (/^(diff|text|source_code|next|hint|description)$/i.test(key)) return [];
  if (typeof value === "string") {
    if (/^\w{4}\/\w+$/.test(key)) return [value, `${key} ${value.split(":")[0]}`];
    return /^(program|include|mainProgram|progname|pname|funcname|clsname|tabname|devclass|package|functionGroup)$/i
        .test(key) && /^[A-Z]/.test(value)
      ? [value]
      : value.match(IDENTIFIER) ?? [];
  }
  if (Array.isArray(value)) return value.flatMap((item) => listIdentifiers(item, key));
  if (typeof value !== "object" || value === null) return [];
  const [type, name] = [value.OBJECT ?? value.type, value.OBJ_NAME ?? value.name];
  const row = name && (value.OBJECT || /^\w{4}\/\w+$/.test(type)) ? [`${value.PGMID ?? ""} ${type} ${name}`] : [];
  return [...row, ...Object.entries(value).flatMap(([field, each]) => listIdentifiers(each, field))];
}

for (const [groupName, { run, settings }] of Object.entries(groups)) {
  Deno.test(`every identifier in a result is accepted as objectUri: ${groupName}`, async () => {
    await using fixture = await startFixture({ settings: { ABAP_MCP_TOOLSETS: "all", ...settings } });
    const otherClient = await fixture.startAnotherServer();
    const accepted = new Set();
    const rejected = [];
    async function record(caseName, args = {}) {
      const { isError, json } = await fixture.call(caseName.split(",")[0], args);
      const mayNameMissingObject = isError || json.needsClarification || json.dryRun ||
        /delete|undo|missing/.test(caseName);
      for (const objectUri of new Set(listIdentifiers(json))) {
        if (accepted.has(objectUri)) continue;
        const { error, message, candidates } = (await otherClient.call("adt_get_object_structure", { objectUri })).json;
        if (!error || candidates) accepted.add(objectUri);
        else if (error === "input" || !mayNameMissingObject) rejected.push(`${caseName}: ${objectUri}: ${message}`);
      }
      return json;
    }
    await run({ ...fixture, record });
    assert.deepEqual(rejected, []);
    assert(accepted.size >= 5, `Only ${accepted.size} identifiers were found`);
  });
}

Deno.test("identifiers", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const invoiceUri = getClassUri("ZCL_INVOICE");
  const groupUri = "/sap/bc/adt/functions/groups/zinvoice_util";
  const includeUri = "/sap/bc/adt/programs/includes/zinvoice_report_forms";

  await t.step("each form resolves to its object and part", async () => {
    const longName = "ZCL_WITH_A_NAME_OF_30_LETTERSX";
    const cases = [
      [invoiceUri, "R3TR CLAS ZCL_INVOICE", "ZCL_INVOICE===================CP", "zcl_invoice=====cu"],
      [invoiceUri, "LIMU CPUB ZCL_INVOICE", "the class ZCL_INVOICE", "ZCL_INVOICE: Customer invoice"],
      [invoiceUri, "PROG ZCL_INVOICE===================CM001", `${invoiceUri}/source/main#start=3,1`],
      [
        `${invoiceUri}/includes/testclasses`,
        "LIMU CINC ZCL_INVOICE===================CCAU",
        "class ZCL_INVOICE (testclasses)",
      ],
      [`${invoiceUri}/includes/testclasses`, "ZCL_INVOICE testclasses"],
      [addClass(sap, longName), `${longName}CP`, `LIMU METH ${longName}M0`],
      [addClass(sap, "/ACME/CL_X"), "/ACME/CL_X====================CP", "R3TR CLAS /ACME/CL_X"],
      [includeUri, "PROG ZINVOICE_REPORT_FORMS", "LIMU REPS ZINVOICE_REPORT_FORMS", "R3TR PROG ZINVOICE_REPORT_FORMS"],
      [getProgramUri("ZINVOICE_REPORT"), "LIMU REPT ZINVOICE_REPORT", "LIMU DYNP ZINVOICE_REPORT 0100"],
      [groupUri, "SAPLZINVOICE_UTIL", "LIMU REPS SAPLZINVOICE_UTIL", "function group ZINVOICE_UTIL"],
      [`${groupUri}/includes/lzinvoice_utiltop`, "PROG LZINVOICE_UTILTOP", "function group include LZINVOICE_UTILTOP"],
      [`${groupUri}/fmodules/z_invoice_due_date`, "LIMU FUNC Z_INVOICE_DUE_DATE", "LZINVOICE_UTILU01"],
      ["/sap/bc/adt/ddic/dataelements/zinvoice_id", "LIMU DTED ZINVOICE_ID", "data element ZINVOICE_ID"],
      ["/sap/bc/adt/messageclass/zinvoice_msg", "LIMU MESS ZINVOICE_MSG001"],
    ];
    for (const [expectedUri, ...identifiers] of cases) {
      for (const objectUri of identifiers) {
        assert.equal((await fixture.expectSuccess("adt_read_source", { objectUri })).objectUri, expectedUri, objectUri);
      }
    }
    assert.match(
      (await fixture.expectFailure("notFound", "adt_read_source", { objectUri: "PROG ZNONE" })).message,
      /ZNONE/,
    );
  });

  await t.step("an include that is named as PROG can be changed", async () => {
    addProgram(sap, "SAPMZDIALOG", { source: "PROGRAM sapmzdialog.\nINCLUDE mzdialogtop." });
    sap.add({ type: "INCL", name: "MZDIALOGTOP", source: "DATA first TYPE i." });
    const objectUri = "PROG MZDIALOGTOP";
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
    await fixture.expectSuccess("adt_apply_changes", {
      changes: [buildEdit(objectUri, "second", "third")],
      activate: false,
    });
    await fixture.expectSuccess("adt_activate_object", { objectUris: [objectUri] });
    assert.equal(sap.getSource("MZDIALOGTOP", { version: "active" }), "DATA third TYPE i.");
    assert.deepEqual(fixture.readAuditLog().map(({ status }) => status), ["success", "success", "success"]);
  });

  await t.step("a method or section identifier is never treated as the whole class", async () => {
    addClass(sap, "ZCL_PARTS");
    const method = "LIMU METH ZCL_PARTS M1";
    assert.equal((await fixture.expectSuccess("adt_read_source", { objectUri: method })).method, "M1");
    await fixture.expectSuccess("adt_read_source", { objectUri: "ZCL_PARTS" });
    for (const objectUri of [method, "ZCL_PARTS=>M1", "LIMU CPRI ZCL_PARTS", "ZCL_PARTS=====================CM001"]) {
      await fixture.expectFailure("input", "adt_delete_object", { objectUri });
      await fixture.expectFailure("input", "adt_write_source", { objectUri, source: buildClassSource("ZCL_PARTS", 1) });
    }
    for (const objectUri of [method, `${getClassUri("ZCL_PARTS")}/source/main#type=CLAS%2FOM;name=M1`]) {
      assert.equal((await fixture.expectSuccess("adt_where_used", { objectUri })).member, "ZCL_PARTS=>M1");
    }
    await fixture.expectSuccess("adt_edit_source", buildEdit(method, "first", "second"));
    assert.equal(sap.getSource("ZCL_PARTS"), buildClassSource("ZCL_PARTS").replace("m1 first", "m1 second"));
  });
});
