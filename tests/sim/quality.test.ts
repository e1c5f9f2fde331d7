import assert from "node:assert/strict";
import { FEED, runAtc, runUnitTests } from "./quality-requests.ts";
import { getXmlValues, summarizeError, testWithSimulator } from "./raw-client.ts";

const CLASS = "oo/classes/zcl_invoice";
const REPORT = "programs/programs/zinvoice_report";
const parseTestMethods = (xml) => [...xml.matchAll(/testmethod=(\w+)/g)].map(([, name]) => name);
const buildTestClass = (name, additions, body) =>
  `CLASS ${name} DEFINITION FOR TESTING ${additions}.\nPRIVATE SECTION.\nMETHODS of_${name} FOR TESTING.\nENDCLASS.
CLASS ${name} IMPLEMENTATION.\nMETHOD of_${name}.\n${body}\nENDMETHOD.\nENDCLASS.\n`;

testWithSimulator("a unit test run uses the active source of an object or a package", async (sap, client) => {
  sap.saveAs("DEVELOPER", "ZCL_INVOICE", "", { include: "testclasses", activate: false });
  for (const uri of [CLASS, "packages/zdemo"]) {
    const { body } = await runUnitTests(client, uri);
    assert.deepEqual(parseTestMethods(body), ["ADDS_THE_TAX", "SUMS_THE_ITEMS"]);
    assert.doesNotMatch(body, /<alert/);
  }
  sap.activate("ZCL_INVOICE");
  assert.deepEqual(getXmlValues((await runUnitTests(client, CLASS)).body, "kind"), ["noTestClasses"]);
  assert.equal(summarizeError(await client.post("abapunit/testruns", "<run/>")), "400 InvalidData");
});

testWithSimulator(
  "an assertion is evaluated, and a failure is reported at its line",
  async (sap, client) => {
    const cases = [
      ["fail( 'it''s wrong' )", "it's wrong"],
      ["assert_equals( act = 42 exp = 43 msg = `Sum` )", "Sum"],
      ["assert_equals( exp = 'a' act = |b| )", "ASSERT_EQUALS"],
      ["assert_true( abap_false )", "ASSERT_TRUE"],
      ["assert_equals( act = 1 + 1 exp = 2 )"],
      ["assert_equals( act = strlen( `ab` ) exp = 2 )"],
      ["assert_equals( act = '2.0' exp = 2 )"],
    ];
    sap.add({ type: "FINC", name: "LZGROUPT99", group: "ZGROUP" });
    for (const [call, text] of cases) {
      const body = `" cl_abap_unit_assert=>fail( ).\ncl_abap_unit_assert=>${call}.`;
      sap.saveAs("DEVELOPER", "LZGROUPT99", buildTestClass("a", "RISK LEVEL HARMLESS", body));
      const responseBody = (await runUnitTests(client, "functions/groups/zgroup")).body;
      assert.deepEqual(parseTestMethods(responseBody), ["OF_A"]);
      assert.deepEqual(getXmlValues(responseBody, "title"), text ? [`Critical Assertion Error: '${text}'`] : [], call);
      assert.equal(responseBody.includes("includes/lzgroupt99/source/main#start=8,0"), !!text);
    }
  },
);

testWithSimulator("risk levels and durations select the tests", async (sap, client) => {
  const classes = [["a", "RISK LEVEL HARMLESS"], ["b", "RISK LEVEL DANGEROUS"], [
    "c",
    "RISK LEVEL HARMLESS DURATION LONG",
  ], ["d", ""]];
  sap.add({
    type: "PROG",
    name: "ZT",
    source: `REPORT zt.\n${classes.map(([n, additions]) => buildTestClass(n, additions, "")).join("")}`,
  });
  const { body } = await runUnitTests(client, "programs/programs/zt");
  assert.deepEqual([parseTestMethods(body), getXmlValues(body, "severity")], [["OF_A"], []]);
  const wider = await runUnitTests(client, "programs/programs/zt", 'dangerous="true"', 'long="true"');
  assert.deepEqual(parseTestMethods(wider.body), ["OF_A", "OF_B", "OF_C"]);
});

testWithSimulator(
  "failTest fails a method until it is reset, and a failing setup method fails every test",
  async (sap, client) => {
    const resetTest = sap.failTest("ZCL_INVOICE", "adds_the_tax", "Tax <19>");
    assert.deepEqual(getXmlValues((await runUnitTests(client, CLASS)).body, "title"), [
      "Critical Assertion Error: 'Tax &lt;19&gt;'",
    ]);
    resetTest();
    sap.failTest("ZCL_INVOICE", "setup", "CX_SY_ZERODIVIDE", { kind: "exception" });
    assert.deepEqual(getXmlValues((await runUnitTests(client, CLASS)).body, "kind"), ["exception", "exception"]);
  },
);

testWithSimulator("ATC reports findings at their lines, up to maximumVerdicts", async (sap, client) => {
  const source =
    'REPORT zbad.\nDATA unused TYPE i.\nBREAK-POINT.\nDO 2 TIMES.\nDELETE FROM zinvoice. "#EC CI_SUBRC\nENDDO.';
  sap.add({ type: "PROG", name: "ZBAD", source });
  const { run, worklist } = await runAtc(client, "programs/programs/zbad", { variant: "UNKNOWN" });
  assert.deepEqual(getXmlValues(worklist, "priority"), ["1", "2", "3"]);
  assert.deepEqual(getXmlValues(worklist, "location").map((uri) => uri.split("#")[1]), [
    "start=3,0",
    "start=5,0",
    "start=2,0",
  ]);
  assert.equal(getXmlValues(run, "description")[0], "1,1,1");
  const truncated = (await runAtc(client, "packages/%24tmp", { maxFindings: 1 })).worklist;
  assert.deepEqual([getXmlValues(truncated, "priority"), getXmlValues(truncated, "objectSetIsComplete")], [["1"], [
    "false",
  ]]);

  for (const options of [{ worklistId: "A".repeat(32) }, { variant: "" }]) {
    assert.deepEqual(getXmlValues((await runAtc(client, "programs/programs/zbad", options)).worklist, "priority"), []);
  }
  Object.assign(sap.atc, { variant: "", skipsLocalObjects: true });
  assert.match((await client.get("atc/customizing")).body, /"systemCheckVariant" value=""/);
  assert.deepEqual(getXmlValues((await runAtc(client, "programs/programs/zbad")).worklist, "priority"), []);
});

testWithSimulator(
  "the version feed lists the draft, the active source and the released versions",
  async (sap, client) => {
    const readVersionFeed = async () => (await client.get(`${REPORT}/source/main/versions`, FEED)).body;
    assert.deepEqual(getXmlValues(await readVersionFeed(), "id"), ["00000"]);
    sap.addVersion("ZINVOICE_REPORT", { text: "REPORT first." });
    sap.saveAs("COLLEAGUE", "ZINVOICE_REPORT", "REPORT second.\nWRITE 2.");
    const { number, task } = sap.addTransport({ owner: "DEVELOPER", text: "Second", objects: ["ZINVOICE_REPORT"] });
    for (const released of [task, number]) await client.post(`cts/transportrequests/${released}/newreleasejobs`);
    sap.saveAs("DEVELOPER", "ZINVOICE_REPORT", "REPORT third.");
    sap.saveAs("DEVELOPER", "ZINVOICE_REPORT", "REPORT draft.", { activate: false });
    const xml = await readVersionFeed();
    assert.deepEqual(getXmlValues(xml, "id"), ["99999", "00000", "00002", "00001"]);
    const texts = await Promise.all(getXmlValues(xml, "src").map(async (src) => (await client.get(src)).body));
    assert.deepEqual(texts, ["REPORT draft.", "REPORT third.", "REPORT second.\r\nWRITE 2.", "REPORT first."]);
    assert.match(xml, /<atom:title>Second<.*<atom:author\/>/);
    assert.equal((await client.get(`${REPORT}/source/main/versions`, { accept: "application/atom+xml" })).status, 406);
  },
);

testWithSimulator("every versions link resolves to a readable version", async (_sap, client) => {
  const group = "functions/groups/zinvoice_util";
  const dictionary = ["domains/mandt", "dataelements/mandt", "tables/zinvoice", "ddl/sources/zi_open_invoice"];
  for (
    const uri of [
      CLASS,
      group,
      `${group}/fmodules/z_invoice_due_date`,
      ...dictionary.map((path) => `ddic/${path}`),
    ]
  ) {
    const links = getXmlValues((await client.get(uri)).body, "href").filter((href) => href.endsWith("versions"));
    assert.ok(links.length, uri);
    for (const href of links) {
      const [src] = getXmlValues((await client.get(`${uri}/${href}`, FEED)).body, "src");
      assert.equal((await client.get(src)).status, 200, src);
    }
  }
});
