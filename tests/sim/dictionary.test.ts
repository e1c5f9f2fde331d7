import assert from "node:assert/strict";
import { createDomainSpec, createTableSpec } from "../../src/sim/mod.ts";
import { CORE, getXmlValues, summarizeError, testWithSimulator } from "./raw-client.ts";

const readMessages = async (response) => getXmlValues((await response).body, "txt");

testWithSimulator("a document is checked for order and lengths, and replaced as a whole", async (sap, client) => {
  sap.add(createDomainSpec("ZD", "Flag", "CHAR 2", { "01": "One" }));
  const uri = "ddic/domains/zd";
  const length = "<doma:length>000002</doma:length>";
  const swapElements = (xml) => xml.replace(length, "").replace("<doma:datatype>", `${length}$&`);
  assert.equal(summarizeError(await client.rewrite(uri, swapElements)), "400 InvalidData");
  assert.equal(
    summarizeError(await client.rewrite(uri, (xml) => xml.replace("One", "x".repeat(61)))),
    "400 InvalidData",
  );
  assert.deepEqual(sap.listInactive(), []);
  await client.rewrite(uri, (xml) => xml.replace("One", "&amp;lt; &#x4e2d;&apos; ").replace('"Flag"', '"&quot;한"'));
  const { body } = await client.get(uri);
  assert.deepEqual([getXmlValues(body, "low"), getXmlValues(body, "text")], [["01"], ["&amp;lt; 中' "]]);
  assert.equal(sap.getObject("ZD").description, '"한');
  assert.equal(getXmlValues((await client.get(`${uri}?version=active`)).body, "description")[0], "Flag");
  await client.rewrite(uri, (xml) => xml.replace(/<doma:valueInformation>.*<\/doma:valueInformation>/, ""));
  assert.deepEqual(getXmlValues(sap.getSource("ZD"), "low"), []);
});

testWithSimulator(
  "a dictionary object activates only if its dependencies are active or activated with it",
  async (sap, client) => {
    const type = "<d:typeInformation><d:datatype>CHAR</d:datatype><d:length>4</d:length></d:typeInformation>";
    const content = `<d:content>${type}</d:content>`;
    assert.equal((await client.create("ddic/domains", "d:domain dictionary/domain", "ZA", { content })).status, 201);
    await client.create("ddic/dataelements", "blue:wbobj wbobj/dictionary/dtel", "ZA");
    const setTypeName = (xml) => xml.replace("<dtel:typeName/>", "<dtel:typeName>ZA</dtel:typeName>");
    const setDescription = (xml) => xml.replace('adtcore:description=""', 'adtcore:description="Test"');
    assert.equal(
      summarizeError(await client.rewrite("ddic/dataelements/za", setTypeName)),
      "400 InvalidData SWB_TOOL/019",
    );
    await client.rewrite("ddic/dataelements/za", (xml) => setTypeName(setDescription(xml)));
    await client.create("ddic/tables", "blue:blueSource wbobj/blue", "ZT");
    await client.write(
      "ddic/tables/zt",
      createTableSpec("ZT", "It's new", "KEY client:mandt NOT NULL; // c\n a:ZA;").source,
    );
    await client.create("ddic/tabletypes", "ttyp:tableType dictionary/tabletype", "ZTT");
    await client.rewrite(
      "ddic/tabletypes/ztt",
      (xml) =>
        setDescription(xml).replace("predefinedAbapType", "dictionaryType").replace(
          "<ttyp:typeName/>",
          "<ttyp:typeName>ZT</ttyp:typeName>",
        ),
    );

    const uris = ["ddic/tabletypes/ztt", "ddic/tables/zt", "ddic/dataelements/za", "ddic/domains/za"];
    for (const uri of uris.slice(0, 3)) {
      assert.match((await readMessages(client.activate(uri)))[0], /active/, uri);
    }
    assert.deepEqual([await readMessages(client.activate(uris)), sap.listInactive()], [[], []]);
    assert.deepEqual(getXmlValues((await client.get(uris[2])).body, "dataTypeLength"), ["000004"]);
    assert(
      sap.getSource("ZT").endsWith("define table zt {\n\n  key client : mandt not null;\n  a          : za;\n\n}"),
    );
    assert.equal(sap.getObject("ZT").description, "It's new");
  },
);

testWithSimulator("creating a data element keeps its type and ignores its labels", async (_, client) => {
  const fields = { typeKind: "predefinedAbapType", dataType: "CHAR", dataTypeLength: 5, shortFieldLabel: "Lost" };
  const elements = Object.entries(fields).map(([name, value]) => `<e:${name}>${value}</e:${name}>`).join("");
  const content = `<e:dataElement xmlns:e="http://www.sap.com/adt/dictionary/dataelements">${elements}</e:dataElement>`;
  await client.create("ddic/dataelements", "blue:wbobj wbobj/dictionary/dtel", "ZA", { content });
  assert.deepEqual(await readMessages(client.activate("ddic/dataelements/za")), []);
  const { body } = await client.get("ddic/dataelements/za");
  assert.deepEqual(Object.keys(fields).flatMap((name) => getXmlValues(body, name)), [
    "predefinedAbapType",
    "CHAR",
    "000005",
    "",
  ]);
});

testWithSimulator("an invalid table is saved but not activated", async (sap, client) => {
  sap.add(createTableSpec("ZT", "T", "key a : abap.char(1);"));
  const cases = {
    "a : abap.char(1);": /key field/,
    "key a : abap.char(1); a : abap.int4;": /twice/,
    "key a : abap.char;": /Length 0/,
    "key a : abap.text(3);": /TEXT does not exist/,
    "key a : abap.char(1) b": /Syntax/,
    "key a : abap.char(1); b : abap.curr(15,2);": /currencyCode/,
  };
  for (const [fields, message] of Object.entries(cases)) {
    assert.equal((await client.write("ddic/tables/zt", createTableSpec("ZT", "T", fields).source)).status, 200);
    assert.match((await readMessages(client.activate("ddic/tables/zt")))[0], message);
  }
});

testWithSimulator("technical settings are written separately and activated with the table", async (sap, client) => {
  sap.add(createTableSpec("ZT", "T", "key a : abap.char(1);"));
  await client.rewrite("ddic/db/settings/zt", (xml) => xml.replace("APPL0", "APPL1"));
  assert.match(sap.getSource("ZT", { include: "settings", version: "active" }), /APPL0/);
  await client.activate("ddic/tables/zt");
  assert.match(sap.getSource("ZT", { include: "settings", version: "active" }), /APPL1/);
});

testWithSimulator("activation of a locked domain fails with HTTP 200", async (sap, client) => {
  sap.saveAs("DEVELOPER", "ZDO_INVOICE_ID", sap.getSource("ZDO_INVOICE_ID"), { activate: false });
  sap.lockAs("COLLEAGUE", "ZDO_INVOICE_ID");
  const { status, body } = await client.activate("ddic/domains/zdo_invoice_id");
  assert.deepEqual([status, getXmlValues(body, "activationExecuted"), sap.listInactive().length], [200, ["false"], 1]);
});

testWithSimulator("messages are stored only by PUT, and lose their texts without a language", async (sap, client) => {
  const content = '<mc:messages mc:msgno="001" mc:msgtext="One &amp;1"/>';
  await client.create("messageclass", "mc:messageClass adt/MessageClass", "ZM", { content });
  assert.deepEqual(getXmlValues(sap.getSource("ZM"), "msgno"), []);
  await client.rewrite("messageclass/zm", (xml) => xml.replace("</mc:messageClass>", `${content}$&`));
  assert.deepEqual([getXmlValues(sap.getSource("ZM"), "msgtext"), sap.listInactive()], [["One &amp;1"], []]);
  await client.rewrite("messageclass/zm", (xml) => xml.replace(' adtcore:language="EN"', ""));
  assert.deepEqual(getXmlValues(sap.getSource("ZM"), "msgtext"), []);
});

testWithSimulator("a package's software component and change recording must match its parent", async (sap, client) => {
  const createPackage = (name, component, recordChanges) =>
    client.create("packages", "pak:package adt/packages", name, {
      packageName: name,
      query: `?corrNr=${sap.listTransports()[0].number}`,
      content: `<pak:attributes pak:packageType="development" pak:recordChanges="${recordChanges}"/>` +
        `<pak:superPackage adtcore:name="ZDEMO"/><pak:transport><pak:softwareComponent pak:name="${component}"/>` +
        '<pak:transportLayer pak:name="ZSIM"/></pak:transport>',
    });
  assert.equal(summarizeError(await createPackage("ZSUB", "LOCAL", true)), "400 ResourceCreationFailure TR/458");
  assert.equal((await createPackage("ZSUB", "HOME", false)).status, 400);
  assert.equal((await createPackage("ZSUB", "HOME", true)).status, 201);
  assert.match((await client.get("packages/zdemo")).body, /<pak:subPackages><pak:packageRef[^>]*name="ZSUB"/);
  assert.deepEqual([sap.getObject("ZSUB").superPackage, sap.listTransports()[0].objects], ["ZDEMO", [
    "R3TR DEVC ZSUB",
  ]]);
});

testWithSimulator("a service binding is published once it is active", async (sap, client) => {
  sap.add({ type: "SRVD", name: "ZS", source: "define service zs { expose zi_open_invoice; }" });
  const content = '<s:services s:name="ZB"><s:content s:version="0001"><s:serviceDefinition adtcore:name="ZS"/>' +
    '</s:content></s:services><s:binding s:type="ODATA" s:version="V4" s:category="0"/>';
  await client.create("businessservices/bindings", "s:serviceBinding adt/ddic/ServiceBindings", "ZB", { content });
  const references =
    `<adtcore:objectReferences ${CORE}><adtcore:objectReference adtcore:name="ZB"/></adtcore:objectReferences>`;
  const publishBinding = async (version) =>
    getXmlValues((await client.post(`businessservices/odata${version}/publishjobs`, references)).body, "SEVERITY")[0];
  assert.equal(await publishBinding("v4"), "ERROR");
  await client.activate("businessservices/bindings/zb");
  assert.deepEqual([await publishBinding("v2"), await publishBinding("v4"), sap.getObject("ZB").published], [
    "ERROR",
    "OK",
    true,
  ]);
});
