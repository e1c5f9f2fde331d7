import assert from "node:assert/strict";
import { CORE, getXmlValues, summarizeError, testWithSimulator } from "./raw-client.ts";

const JSON_TYPE = { type: "application/json" };
const TABLE_URI = "ddic/tables/zinvoice";

function createBlueSource(client, collection, name, content = "", version = "v1") {
  const body = `<blue:blueSource xmlns:blue="http://www.sap.com/wbobj/blue" ${CORE} adtcore:name="${name}" ` +
    `adtcore:description="New"><adtcore:packageRef adtcore:name="${client.sap.localPackage}"/>${content}</blue:blueSource>`;
  return client.post(collection, body, { "content-type": `application/vnd.sap.adt.blues.${version}+xml` });
}

testWithSimulator("the simulator's job catalog entries and lock objects", async (sap, client) => {
  const [collection, uri] = ["applicationjob/catalogs", "applicationjob/catalogs/zentry"];
  const reference = "<blue:additionalCreationProperties>" +
    '<adtcore:content adtcore:type="application/vnd.sap.adt.objecttype.new.content.additional.v1+json">' +
    '{"className":"ZCL_INVOICE"}</adtcore:content></blue:additionalCreationProperties>';
  const wrongVersion = await createBlueSource(client, collection, "ZENTRY", reference);
  assert.equal(summarizeError(wrongVersion), "415 UnsupportedMediaType SADT_RESOURCE/039");
  assert.doesNotMatch(wrongVersion.body, /vnd\.sap/);
  assert.equal((await createBlueSource(client, collection, "ZENTRY", "", "v2")).status, 500);
  await createBlueSource(client, collection, "ZENTRY", reference, "v2");
  const source = sap.getSource("ZENTRY");
  assert.equal((await client.write(uri, source)).status, 415);
  await client.write(uri, source, JSON_TYPE);
  assert.match((await client.activate(uri)).body, /Report or class {2}is invalid/);
  await client.get(`${uri}/source/main`);
  await client.activate(uri);
  assert.deepEqual(sap.listInactive(), []);

  sap.add({ type: "ENQU", name: "EZLOCK" });
  const setTable = (xml) => xml.replace("<enqu:tableName/>", "<enqu:tableName>ZINVOICE</enqu:tableName>");
  const type = "application/vnd.sap.adt.lockobjects.v1+xml";
  const { body } = await client.rewrite("ddic/lockobjects/sources/ezlock", setTable, { type });
  assert.deepEqual(getXmlValues(body, "parameterWanted"), ["false", "false"]);
});

for (const [release, expectedSeverity] of [["758", "W"], ["btp", "E"]]) {
  testWithSimulator(`the simulator's table indexes on ${release}`, async (sap, client) => {
    const uri = "ddic/db/indexes/zinvoice%7e001";
    await createBlueSource(
      client,
      "ddic/db/indexes",
      "ZINVOICE~0012",
      '<adtcore:containerRef adtcore:name="ZINVOICE"/>',
    );
    assert.deepEqual(getXmlValues((await client.get(uri)).body, "version").at(-1), "new");
    sap.saveAs("DEVELOPER", "ZINVOICE", sap.getSource("ZINVOICE"), { type: "TABL", activate: false });
    assert.match((await client.activate(TABLE_URI)).body, /ZINVOICE~001 has no fields/);

    const activateUnique = async (...fields) => {
      const indexFields = fields.map((fieldName) => ({ fieldName }));
      await client.write(uri, JSON.stringify({ uniqueIndex: true, indexFields }), JSON_TYPE);
      return (await client.activate([uri, TABLE_URI])).body;
    };
    assert.match(await activateUnique("CUSTOMER"), /must contain the client field/);
    sap.setRows("ZINVOICE", 2);
    const clientField = /key (\w+)/.exec(sap.getSource("ZINVOICE"))[1];
    assert.deepEqual(getXmlValues(await activateUnique(clientField, "CUSTOMER"), "type"), [expectedSeverity]);
    assert.equal(sap.getObject("ZINVOICE~001").active, expectedSeverity === "W");
  }, { release });
}
