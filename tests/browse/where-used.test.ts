import assert from "node:assert/strict";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { startFixture } from "../support/fixture.ts";
import { XML_VARIANTS } from "../support/responses.ts";

const REFERENCES_REQUEST = /usageReferences\?/;
const REFERENCING_CLASS_SOURCE = `CLASS zcl_user DEFINITION PUBLIC.
  PUBLIC SECTION.
    INTERFACES zif_used.
    METHODS run.
ENDCLASS.
CLASS zcl_user IMPLEMENTATION.
  METHOD run.
    DATA other TYPE REF TO zif_used.
  ENDMETHOD.
ENDCLASS.`;

const buildReferenceXml = (uri, name, type, attributes = "", identifier = "") =>
  `<u:referencedObject uri="/sap/bc/adt/${uri}" ${attributes}><u:adtObject a:name="${name}" a:type="${type}"/>` +
  `${identifier && `<objectIdentifier>${identifier}</objectIdentifier>`}</u:referencedObject>`;
const createReferencesResponse = (rows) => ({
  status: 200,
  headers: { "content-type": "application/xml" },
  body: `<u:usageReferenceResult><u:referencedObjects>${rows.join("")}</u:referencedObjects></u:usageReferenceResult>`,
});

Deno.test("adt_where_used", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const readWhereUsed = (objectUri = "INTF ZIF_USED") => fixture.expectSuccess("adt_where_used", { objectUri });
  sap.add({ type: "INTF", name: "ZIF_USED" });
  sap.add({
    type: "CLAS",
    name: "ZCL_USER",
    source: REFERENCING_CLASS_SOURCE,
    includes: { testclasses: "\nDATA x TYPE REF TO zif_used." },
  });

  await t.step("lists each referencing object once, and marks method-relative line numbers", async () => {
    assert.deepEqual((await readWhereUsed("zif_used")).users, [{
      name: "ZCL_USER",
      type: "CLAS/OC",
      package: "$TMP",
      objectUri: "/sap/bc/adt/oo/classes/zcl_user",
      lines: [
        { line: 3, text: "INTERFACES zif_used." },
        { method: "RUN", lineInMethod: 2, text: "DATA other TYPE REF TO zif_used." },
        { include: "testclasses", line: 2, text: "DATA x TYPE REF TO zif_used." },
      ],
    }]);
  });

  await t.step("distinguishes an unused object from a missing one", async () => {
    assert.deepEqual((await readWhereUsed("ZCL_USER")).users, []);
    await fixture.expectFailure("notFound", "adt_where_used", { objectUri: "CLAS ZCL_NOBODY" });
    sap.failNext(REFERENCES_REQUEST, createReferencesResponse([]));
    await fixture.expectFailure("notFound", "adt_where_used", { objectUri: "CLAS ZCL_NOBODY" });
  });

  await t.step("returns the referencing objects when the snippet request fails", async () => {
    sap.failNext(/usageSnippets/, 500);
    const { users, linesMissing } = await readWhereUsed();
    assert.deepEqual(users.map(({ name }) => name), ["ZCL_USER"]);
    assert.match(linesMissing, /HTTP 500/);
  });

  await t.step("merges methods into their class, and omits grouping nodes and the object itself", async () => {
    const buildParentAttributes = (uri) => `isResult="false" parentUri="/sap/bc/adt/${uri}"`;
    sap.failNext(
      REFERENCES_REQUEST,
      createReferencesResponse([
        buildReferenceXml("oo/classes/zcl_a", "ZCL_A", "CLAS/OC"),
        buildReferenceXml(
          "oo/classes/zcl_a/source/main#type=CLAS%2FOM;name=ONE",
          "ONE",
          "",
          buildParentAttributes("oo/classes/zcl_a"),
          "one",
        ),
        buildReferenceXml(
          "oo/classes/zcl_a/source/main#type=CLAS%2FOM;name=TWO",
          "TWO",
          "",
          buildParentAttributes("oo/classes/zcl_a"),
          "two",
        ),
        buildReferenceXml("functions/groups/zg", "ZG", "FUGR/F"),
        buildReferenceXml(
          "functions/groups/zg/fmodules/z_f",
          "Z_F",
          "FUGR/FF",
          buildParentAttributes("functions/groups/zg"),
          "f",
        ),
        buildReferenceXml("oo/interfaces/zif_used", "ZIF_USED", "INTF/OI", `isResult="true"`),
      ]),
    );
    assert.deepEqual((await readWhereUsed()).users.map(({ name }) => name), ["ZCL_A", "Z_F"]);
  });

  await t.step("requests snippets only for the returned objects", async () => {
    const rows = Array.from(
      { length: 5000 },
      (_, n) => buildReferenceXml(`programs/programs/z${n}`, `Z${n}`, "PROG/P", "", `id${n}`),
    );
    sap.failNext(REFERENCES_REQUEST, createReferencesResponse(rows));
    sap.clearRequests();
    const { total, users, more } = await readWhereUsed();
    assert.deepEqual([total, users.length], [5000, 200]);
    assert.match(more, /200 of 5000/);
    assert.equal(sap.requests.flatMap(({ body }) => body.match(/>id\d+</g) ?? []).length, 200);
  });

  await t.step({
    name: "parses recorded responses",
    ignore: areRecordingsMissing,
    async fn() {
      const replayRecording = async (transform) => {
        sap.failNext(REFERENCES_REQUEST, createRecordedResponse("whereused-result-cds-758.xml", 200, transform));
        return (await readWhereUsed()).users.map((user) => `${user.type} ${user.name} ${user.package}`);
      };
      const expected = ["DCLS/DL I_ABAPPACKAGE SCTS_CAT", "SKTD/TYP I_ABAPPACKAGE SCTS_CAT"];
      for (const variant of XML_VARIANTS) assert.deepEqual(await replayRecording(variant), expected);
      const closingTag = "</usageReferences:referencedObject>";
      assert.deepEqual(
        await replayRecording((xml) => xml.replace(new RegExp(`${closingTag}.*${closingTag}`), closingTag)),
        [expected[0]],
      );
      assert.deepEqual(
        await replayRecording((xml) => xml.replace(new RegExp(`<[\\w:]+referencedObject .*${closingTag}`), "")),
        [],
      );
      sap.failNext(REFERENCES_REQUEST, createRecordedResponse("whereused-scope-lowercase-prefix-btp.xml"));
      await fixture.expectFailure("unreadable", "adt_where_used", { objectUri: "INTF ZIF_USED" });
    },
  });
});

for (const release of ["740", "750", "btp"]) {
  Deno.test(`browsing on ${release}`, async () => {
    await using fixture = await startFixture({ sim: { release } });
    const { objects } = await fixture.expectSuccess("adt_list_package", { package: "ZDEMO" });
    assert(objects["CLAS/OC"].some((entry) => entry.startsWith("ZCL_INVOICE:")));
    await fixture.expectFailure("notFound", "adt_list_package", { package: "ZNOWHERE" });
    const args = { objectUri: "INTF ZIF_INVOICE" };
    const { users, answeredBy } = await fixture.expectSuccess("adt_where_used", args);
    assert.equal(/^text search of package ZDEMO/.test(answeredBy), release === "740");
    assert(
      users.find(({ name }) => name === "ZCL_INVOICE").lines.some(({ text }) => /INTERFACES zif_invoice/.test(text)),
    );
  });
}
