import assert from "node:assert/strict";
import { findTypesByName } from "../../src/adt/objects/object-types.ts";
import { getPart, toSapObject } from "../../src/adt/objects/object.ts";
import { mergeContent, parseContent } from "../../src/adt/source/content.ts";
import { getSourceText } from "../dictionary/support.ts";
import { startFixture } from "../support/fixture.ts";
import { areRecordingsMissing, createRecordedResponse, readRecording } from "../support/recordings.ts";

const options = { ignore: areRecordingsMissing };

/** Returns the definition of the recording `file`, and the body that saves `change` over it. */
async function replayChange(typeName, file, change) {
  const part = getPart(toSapObject(findTypesByName(typeName)[0], "ZANY"));
  const content = await parseContent(part, readRecording(`objects/${file}`));
  assert.equal((await mergeContent(part, content, content.text, true)).text, content.text);
  const { stored } = await mergeContent(part, content, JSON.stringify(change));
  return { definition: JSON.parse(content.text), stored, original: content.stored };
}

const removeDeclaration = (xml) => xml.replace(/^<\?xml.*?\?>/, "").trim();

Deno.test("a change of a recorded definition leaves the rest of the document as it is", options, async () => {
  const lock = await replayChange("ENQU", "lock-object-two-tables.xml", { allowRfc: true });
  const { table, lockMode, secondaryTables, parameters } = lock.definition;
  assert.deepEqual([table, lockMode, secondaryTables], ["EKKO", "E", [{ table: "EKPO", lockMode: "E" }]]);
  assert.deepEqual(parameters.map(({ name }) => name), ["MANDT", "EBELN", "EBELN", "EBELP"]);
  assert.deepEqual(parameters.filter(({ excluded }) => excluded).map((row) => row.table), ["EKPO"]);
  assert.equal(removeDeclaration(lock.stored), removeDeclaration(lock.original).replace("RFC>false", "RFC>true"));

  const document = await replayChange("SKTD", "knowledge-transfer-document-new.xml", { text: "Größe" });
  const { objectType, objectName, text, elements } = document.definition;
  assert.deepEqual([objectType, objectName], ["BDEF/BDO", "ZRRP_8E66923BDEF5"]);
  assert.deepEqual([text, ...Object.values(elements)], Array(6).fill(""));
  const expected = document.original.replace("<sktd:text/>", "<sktd:text>R3LDtsOfZQ==</sktd:text>");
  assert.equal(removeDeclaration(document.stored), removeDeclaration(expected));

  const binding = await replayChange("EVTB", "event-binding-source-816.json", { boOperation: "Created" });
  assert.equal(binding.stored, binding.original.trim().replace('"Changed"', '"Created"'));
  const schema = await replayChange("DESD", "external-schema-source-816.json", { description: "New" });
  assert.deepEqual(JSON.parse(schema.stored).header, { ...schema.definition.header, description: "New" });
});

Deno.test("recorded metadata, index lists and discovery documents", options, async () => {
  await using fixture = await startFixture();
  const { sap, expectSuccess } = fixture;
  const replay = (pattern, file) =>
    sap.failNext(({ path }) => pattern.test(path), createRecordedResponse(`objects/${file}`), { times: Infinity });

  replay(/s_businesspartner_change$/, "event-binding-metadata-816.xml");
  replay(/s_businesspartner_change\/source\/main$/, "event-binding-source-816.json");
  const binding = await expectSuccess("adt_read_source", { objectUri: "EVTB S_BUSINESSPARTNER_CHANGE" });
  assert.deepEqual([binding.version, JSON.parse(getSourceText(binding)).boName], ["active", "BusinessPartner"]);

  replay(/indexes\/ztest(%7e|~)001$/i, "table-index-new-758.xml");
  const index = await expectSuccess("adt_get_object_structure", { objectUri: "INDX ZTEST~001" });
  assert.deepEqual([index.name, index.package, index.description], ["ZTEST~001", "$TMP", "ARC1 status index"]);
  assert.match(JSON.stringify(index), /inactive/);

  sap.add({ type: "TABL", name: "DD03L" });
  replay(/nodestructure/, "table-index-list-758.xml");
  const { text } = await fixture.call("adt_read_source", { objectUri: "TABLE DD03L indexes" });
  assert.deepEqual(text.match(/(?<=INDX DD03L~)\w+/g), ["1", "6", "H0P", "H14", "HP2", "HYT"]);

  const creation = { objectType: "TYPE", name: "ZPOOL", description: "Pool", package: "$TMP" };
  sap.clearFaults();
  replay(/adt\/discovery$/, "discovery-excerpt-btp.xml");
  const { message } = await (await fixture.startAnotherServer()).expectFailure(
    "unsupported",
    "adt_create_object",
    creation,
  );
  assert.match(message, /no type group creation/);
  sap.clearFaults();
  replay(/adt\/discovery$/, "discovery-excerpt-816.xml");
  await (await fixture.startAnotherServer()).expectSuccess("adt_create_object", creation);
});
