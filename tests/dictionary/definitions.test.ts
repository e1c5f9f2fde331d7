import assert from "node:assert/strict";
import { areRecordingsMissing, createRecordedResponse, readRecording } from "../support/recordings.ts";
import { renameNamespacePrefixes } from "../support/responses.ts";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { getSourceText, readDefinition } from "./support.ts";

const getLastPutBody = (fixture) => fixture.sap.requests.findLast(({ method }) => method === "PUT").body;

Deno.test("a definition is merged into the stored document", async (t) => {
  await using fixture = await startFixture();
  for (const name of ["ZINVOICE_STATUS", "ZDO_INVOICE_STATUS", "ZINVOICE_MSG", "ZINVOICE_ITEMS"]) {
    fixture.sap.move(name, "$TMP");
  }
  async function writeDefinition(objectUri, definition) {
    await readDefinition(fixture, objectUri);
    await fixture.expectSuccess("adt_write_source", { objectUri, source: JSON.stringify(definition) });
    return readDefinition(fixture, objectUri);
  }

  await t.step("changing one label preserves lengths and flags", async () => {
    const name = "ZINVOICE_STATUS";
    const before = await writeDefinition(name, { mediumLength: 15, changeDocument: true });
    fixture.sap.saveAs("DEVELOPER", name, fixture.sap.getSource(name).replace(/(InputHistory>)false/, "$1true"));
    await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(name, '"mediumLabel": "Invoice status"', '"mediumLabel": "State"', { activate: false }),
    );
    assert.equal((await fixture.expectSuccess("adt_read_source", { objectUri: name })).version, "inactive");
    assert.deepEqual(await readDefinition(fixture, name), { ...before, mediumLabel: "State" });
    assert.deepEqual(await readDefinition(fixture, name, { version: "active" }), before);
    assert.match(fixture.sap.getSource(name), /InputHistory>true/);
    assert.equal((await writeDefinition(name, { mediumLabel: "Status of invoice" })).mediumLength, 17);
  });
  await t.step("a complete definition replaces a list, and merges each row with the stored one", async () => {
    const { fixedValues, length } = await writeDefinition("ZDO_INVOICE_STATUS", {
      ...await readDefinition(fixture, "ZDO_INVOICE_STATUS"),
      fixedValues: [{ low: "P" }, { low: 0, text: "New" }, "O"],
    });
    assert.deepEqual([length, fixedValues], [1, [{ low: "P", text: "Paid" }, { low: "0", text: "New" }, {
      low: "O",
      text: "Open",
    }]]);
    assert.deepEqual([...getLastPutBody(fixture).matchAll(/position>(\d+)/g)].map(([, position]) => position), [
      "0001",
      "0002",
      "0003",
    ]);
    assert.deepEqual((await writeDefinition("ZDO_INVOICE_STATUS", { lowercase: true })).fixedValues, fixedValues);
  });
  await t.step("a message omitted from a complete definition is sent as deleted", async () => {
    const text = `&1 <"it's"> 发票 송장  `;
    const { messages } = await writeDefinition("ZINVOICE_MSG", {
      description: "Invoicing",
      messages: [{ number: "000", text }, { number: 2 }],
    });
    assert.deepEqual(messages.map((row) => [row.number, row.text]), [["000", text], ["002", "Invoice &1 is not open"]]);
    assert.deepEqual(
      [...getLastPutBody(fixture).matchAll(/deletedmessages [^>]*msgno="(\d+)"/g)].map(([, messageNumber]) =>
        messageNumber
      ),
      [
        "001",
        "003",
      ],
    );
  });
  await t.step("an undo removes an added message and restores the flags", async () => {
    const before = await readDefinition(fixture, "ZINVOICE_MSG");
    const added = await writeDefinition("ZINVOICE_MSG", {
      messages: [{ number: 2, selfExplanatory: true }, { number: 7, text: "New" }],
    });
    assert.deepEqual(added.messages.map((row) => row.number), ["000", "002", "007"]);
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual(await readDefinition(fixture, "ZINVOICE_MSG"), before);
  });
  await t.step("a key is added to a table type", async () => {
    const key = { accessType: "sorted", keyDefinition: "keyComponents", keyKind: "unique", keyComponents: ["item_no"] };
    const { typeName, keyComponents } = await writeDefinition("ZINVOICE_ITEMS", key);
    assert.deepEqual([typeName, keyComponents], ["ZINVOICE_ITEM", [{ name: "ITEM_NO" }]]);
  });
  await t.step("an invalid definition is rejected with the key's name before anything is locked", async () => {
    fixture.sap.clearRequests();
    for (
      const [objectUri, source, expectedMessage] of [
        ["ZDO_INVOICE_STATUS", '{"lenght": 2}', /no key "lenght"/],
        ["ZDO_INVOICE_STATUS", '{"length": -1}', /length must be a whole number/],
        ["ZDO_INVOICE_STATUS", '{"length": null}', /length must be/],
        ["ZDO_INVOICE_STATUS", '{"sign": "maybe"}', /sign must be true or false/],
        ["ZDO_INVOICE_STATUS", '{"fixedValues": [{"low": 1.10}]}', /fixedValues\[0\].low must be/],
        ["ZDO_INVOICE_STATUS", '{"fixedValues": [{"low": "A", "label": "x"}]}', /fixedValues\[0\].label/],
        ["ZDO_INVOICE_STATUS", '{"fixedValues": {}}', /must be a list/],
        ["ZDO_INVOICE_STATUS", "define domain", /not JSON/],
        ["ZDO_INVOICE_STATUS", "[]", /one JSON object/],
        ["ZINVOICE_STATUS", '{"shortLabel": "Eleven long"}', /shortLabel must be one line of at most 10/],
        ["ZINVOICE_STATUS", '{"length": 5}', /length comes from ZDO_INVOICE_STATUS/],
        ["ZINVOICE_MSG", '{"messages": [{"number": 2}, {"number": "002"}]}', /"002" twice/],
        ["ZINVOICE_MSG", '{"messages": [{"number": ""}]}', /number must be/],
        ["ZINVOICE_MSG", '{"messages": [{"text": "x"}]}', /with number/],
        ["ZINVOICE_ITEMS", '{"accessType": "quick"}', /accessType must be one of standard/],
      ]
    ) {
      assert.match(
        (await fixture.expectFailure("input", "adt_write_source", { objectUri, source })).message,
        expectedMessage,
      );
    }
    await fixture.expectFailure("input", "adt_create_object", {
      objectType: "DOMA",
      name: "ZD",
      description: "D",
      package: "$TMP",
      source: '{"x": 1}',
    });
    assert.deepEqual(fixture.listWriteRequests(), []);
  });
});

const clientDataElement = {
  description: "Mandant",
  typeKind: "domain",
  typeName: "MANDT",
  dataType: "CLNT",
  length: 3,
  decimals: 0,
  shortLabel: "Mandant",
  shortLength: 10,
  mediumLabel: "Mandant",
  mediumLength: 15,
  longLabel: "Mandant",
  longLength: 20,
  headingLabel: "Mdt",
  headingLength: 3,
  searchHelp: "",
  searchHelpParameter: "",
  parameterId: "",
  componentName: "CLIENT",
  changeDocument: false,
};
const documents = [
  ["object-data-element-750.xml", "DTEL MANDT", clientDataElement],
  ["object-data-element-758.xml", "DTEL MANDT", clientDataElement],
  ["object-domain-758.xml", "DOMA MANDT", {
    description: "Mandant (Schluesselfeld in mandantenabh. Tabellen)",
    dataType: "CLNT",
    length: 3,
    decimals: 0,
    outputLength: 3,
    conversionExit: "",
    sign: false,
    lowercase: false,
    valueTable: "T000",
    fixedValues: [],
  }],
  ["object-table-type-758.xml", "TTYP STRINGTAB", {
    description: "Tabelle mit Strings",
    typeKind: "predefinedAbapType",
    typeName: "",
    dataType: "STRING",
    length: 0,
    decimals: 0,
    rangeType: "",
    initialRows: 0,
    accessType: "standard",
    keyDefinition: "standard",
    keyKind: "nonUnique",
    keyComponents: [],
    keyAlias: "",
    secondaryKeys: [],
  }],
  ["object-package-tmp.xml", "DEVC $TMP", {
    description: "Temporary Objects (never transported!)",
    packageType: "development",
    recordChanges: false,
    superPackage: "",
    applicationComponent: "",
    softwareComponent: "LOCAL",
    transportLayer: "",
  }],
  ["object-service-binding-namespaced-758.xml", "SRVB /DMO/UI_TRAVEL_D_D_O4", {
    description: "Service Binding Travel Draft Scenario",
    serviceName: "/DMO/UI_TRAVEL_D_D",
    serviceVersion: "0001",
    serviceDefinition: "/DMO/UI_TRAVEL_D_D",
    bindingType: "ODATA",
    bindingVersion: "V4",
    category: "UI",
    implementation: "/DMO/UI_TRAVEL_D_D_O4",
  }],
];
const appendUnknownElement = (xml) =>
  xml.replace(/<\/[\w:]+>\s*$/, '<n:news xmlns:n="urn:n" n:a="01">kept </n:news>$&');

Deno.test({ name: "recorded responses", ignore: areRecordingsMissing }, async (t) => {
  await using fixture = await startFixture();
  for (const [file, objectUri, expected] of documents) {
    await t.step(file, async () => {
      for (const transform of [undefined, renameNamespacePrefixes, appendUnknownElement]) {
        fixture.sap.failNext(
          /^GET .*\/(ddic|packages|businessservices)\//,
          createRecordedResponse(file, 200, transform),
        );
        assert.deepEqual(await readDefinition(fixture, objectUri), expected);
      }
    });
  }
  for (
    const [file, objectUri] of [
      ["ddic-table-definition-t000-758.txt", "TABLE T000"],
      ["ddic-structure-definition-syst-750.txt", "STRU SYST"],
      ["ddic-structure-definition-syst-758.txt", "STRU SYST"],
    ]
  ) {
    await t.step(file, async () => {
      fixture.sap.failNext(/source\/main/, createRecordedResponse(file));
      const read = await fixture.expectSuccess("adt_read_source", { objectUri, version: "active" });
      assert.equal(getSourceText(read).replace(/^\d+$/gm, "").trim(), readRecording(file).trim());
    });
  }
  await t.step("a missing domain", async () => {
    fixture.sap.failNext(/ddic\/domains/, createRecordedResponse("error-404-domain-missing-758.xml", 404));
    const { message } = await fixture.expectFailure("notFound", "adt_read_source", { objectUri: "DOMA ABAP_BOOL" });
    assert.equal(message, "The domain ABAP_BOOL does not exist");
  });
  await t.step("a write preserves all other XML content, with any namespace prefixes", async () => {
    await fixture.expectSuccess("adt_create_domain", {
      name: "ZCLIENT",
      description: "Client",
      package: "$TMP",
      datatype: "CLNT",
    });
    const adaptRecording = (xml) =>
      renameNamespacePrefixes(appendUnknownElement(xml)).replace('name="MANDT"', 'name="ZCLIENT"').replace(
        'name="SABP"',
        'name="$TMP"',
      );
    const stored = createRecordedResponse("object-domain-758.xml", 200, adaptRecording);
    fixture.sap.failNext(/^GET .*domains\/zclient/, stored, { times: 99 });
    fixture.sap.failNext("PUT", 400);
    await fixture.expectFailure("sap", "adt_edit_source", buildEdit("DOMA ZCLIENT", '"sign": false', '"sign": true'));
    fixture.sap.clearFaults();
    assert.equal(
      getLastPutBody(fixture),
      stored.body.trim().replace("utf-8", "UTF-8").replace("signExists>false", "signExists>true"),
    );
  });
  await t.step("elements are added to an empty new document in SAP's order", async () => {
    const name = "ZMCP_BLD_CRT_DTEL";
    const createEmptyObjectResponse = (status) =>
      createRecordedResponse("create-201-data-element-shell-btp.xml", status);
    fixture.sap.afterNext(
      /^POST .*dataelements(\?|$)/,
      () => fixture.sap.failNext(/^GET .*dataelements\/zmcp/, createEmptyObjectResponse(200)),
    );
    await fixture.expectSuccess("adt_create_dataelement", {
      name,
      domain: "ZCLIENT",
      description: "Client",
      package: "$TMP",
    });
    const getElementOrder = (xml) => [...xml.matchAll(/<dtel:(\w+)/g)].map(([, local]) => local);
    assert.match(getLastPutBody(fixture), /adtcore:masterSystem="TRL".*adtcore:description="Client"/);
    assert.deepEqual(
      getElementOrder(getLastPutBody(fixture)),
      getElementOrder(readRecording("object-data-element-758.xml")),
    );
  });
});
