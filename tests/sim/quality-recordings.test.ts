// ABAP Unit, ATC, version and dump responses use no element or attribute that the recorded ones lack.
import assert from "node:assert/strict";
import { startSimulator } from "../../src/sim/mod.ts";
import { parseXml } from "../../src/sim/xml.ts";
import { areRecordingsMissing, readRecording } from "../support/recordings.ts";
import { FEED, runAtc, runUnitTests } from "./quality-requests.ts";
import { RawClient } from "./raw-client.ts";

const getXmlPaths = (
  { name, attributes, children },
) => [name, ...[...Object.keys(attributes), ...children.flatMap(getXmlPaths)].map((inner) => `${name}/${inner}`)];

Deno.test(
  "test results, findings, versions and dumps have the recorded shape",
  { ignore: areRecordingsMissing },
  async () => {
    await using sap = await startSimulator();
    const client = new RawClient(sap);
    const CLASS = "oo/classes/zcl_invoice";
    const include = "testclasses";
    const failing = sap.getSource("ZCL_INVOICE", { include }).replace("mo_invoice->get_net_amount( )", "1");
    sap.saveAs("DEVELOPER", "ZCL_INVOICE", failing, { include });
    sap.addVersion("ZCL_INVOICE", { include, text: "", author: "COLLEAGUE", transport: "SIMK900001" });
    const { run, worklist } = await runAtc(client, CLASS);
    assert.match(worklist, /atcfinding:finding /);
    const responses = {
      "aunit-one-failure-754.xml": (await runUnitTests(client, CLASS)).body,
      "aunit-no-tests-754.xml": (await runUnitTests(client, "oo/classes/zcx_invoice")).body,
      "atc-customizing.xml": (await client.get("atc/customizing")).body,
      "atc-run-754.xml": run,
      "atc-worklist-758.xml": worklist,
      "versions-class-include-754.xml": (await client.get(`${CLASS}/includes/${include}/versions`, FEED)).body,
      "dumps-feed-empty-754.xml": (await client.get("runtime/dumps?$query=and(equals(user,NOBODY))", FEED)).body,
      "dumps-detail-758.xml": (await client.get(`runtime/dump/${sap.addDump()}`)).body,
    };
    for (const [file, response] of Object.entries(responses)) {
      const recorded = new Set(getXmlPaths(parseXml(readRecording(file))));
      assert.deepEqual(getXmlPaths(parseXml(response)).filter((path) => !recorded.has(path)), [], file);
    }
  },
);
