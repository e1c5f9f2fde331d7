// The simulator's responses use no element or attribute that the recorded response of a real system lacks.
import assert from "node:assert/strict";
import { parseXml } from "../../src/sim/xml.ts";
import { startSimulator } from "../../src/sim/mod.ts";
import { areRecordingsMissing, readRecording } from "../support/recordings.ts";
import { ADT, buildAsXml, RawClient } from "./raw-client.ts";

function getXmlPaths(node, parent = "") {
  const path = `${parent}/${node.name}`;
  return [
    path,
    ...Object.keys(node.attributes).map((name) => `${path}@${name}`),
    ...node.children.flatMap((c) => getXmlPaths(c, path)),
  ];
}

const REPORT = "programs/programs/zinvoice_report";
const checkTransport = (client, DEVCLASS, uri) =>
  client.post("cts/transportchecks", buildAsXml({ DEVCLASS, URI: ADT + uri }));
const usageRequest = '<usageReferenceRequest xmlns="http://www.sap.com/adt/ris/usageReferences"/>';

/** [recording, request that produces the same kind of response] */
const cases = [
  ["object-class-758.xml", (c) => c.get("oo/classes/zcl_invoice")],
  ["object-function-group-758.xml", (c) => c.get("functions/groups/zinvoice_util")],
  ["object-function-module-namespaced-group-754.xml", (c) => c.get("functions/groups/srfc/fmodules/rfc_ping")],
  ["object-domain-758.xml", (c) => c.get("ddic/domains/mandt")],
  ["object-data-element-758.xml", (c) => c.get("ddic/dataelements/mandt")],
  ["object-table-type-758.xml", (c) => c.get("ddic/tabletypes/zinvoice_items")],
  ["object-package-tmp.xml", (c) => c.get("packages/%24tmp")],
  ["object-view-stub-758.xml", (c) => c.get("vit/wb/object_type/viewdv/object_name/V_USR_NAME")],
  ["structure-class-758.xml", (c) => c.get("oo/classes/zcx_invoice/objectstructure")],
  ["structure-function-group-758.xml", (c) => c.get("functions/groups/srfc/objectstructure")],
  ["search-by-package-758.xml", (c) => c.get("repository/informationsystem/search?operation=quickSearch&query=Z*")],
  ["nodestructure-subpackages-758.xml", (c) => c.post("repository/nodestructure?parent_type=DEVC/K&parent_name=ZDEMO")],
  [
    "whereused-result-cds-758.xml",
    (c) => c.post(`repository/informationsystem/usageReferences?uri=${ADT}oo/classes/zcl_invoice`, usageRequest),
  ],
  ["checkrun-syntax-error-btp.xml", (c) => c.check(REPORT, "REPORT z. DATA a TYPE zmissing.")],
  ["activation-nothing-to-do-btp.xml", (c) => c.activate("oo/classes/zcl_invoice", false)],
  ["inactive-objects-with-transports-758.xml", (c) => c.get("activation/inactiveobjects")],
  ["lock-object-in-request-754.xml", (c) => c.tryLock(REPORT)],
  ["lock-403-held-758.xml", (c) => c.tryLock(REPORT)],
  ["transport-check-local-754.xml", (c) => checkTransport(c, "$TMP", "programs/programs/znew")],
  ["transport-check-request-needed-754.xml", (c) => checkTransport(c, "ZDEMO", "programs/programs/znew")],
  ["transport-check-already-in-request-754.xml", (c) => checkTransport(c, "ZDEMO", REPORT)],
  ["transport-details-754.xml", (c) => c.get("cts/transportrequests/SIMK900001")],
  ["transport-release-task-still-open-754.xml", (c) => c.post("cts/transportrequests/SIMK900001/newreleasejobs")],
  ["datapreview-freestyle-754.xml", (c) => c.sql("SELECT mandt FROM t000")],
];

/** Attributes that every repository object may have; which of them a system sends varies by type. */
const COMMON =
  /^\/[^/]+@(adtcore:(created|descriptionTextLimit|abapLanguageVersion|masterSystem)|abapsource:)|@adtcore:packageName$/;

Deno.test("responses have the XML structure of the recorded ones", { ignore: areRecordingsMissing }, async () => {
  await using sap = await startSimulator();
  const client = new RawClient(sap, { stateful: true });
  await client.write(REPORT, sap.getSource("ZINVOICE_REPORT"), { corrNr: "SIMK900001" });
  const unrecorded = [];
  for (const [file, sendRequest] of cases) {
    const recorded = new Set(getXmlPaths(parseXml(readRecording(file))));
    const paths = new Set(getXmlPaths(parseXml((await sendRequest(client)).body)));
    unrecorded.push(
      ...[...paths].filter((path) => !recorded.has(path) && !COMMON.test(path)).map((p) => `${file} ${p}`),
    );
  }
  assert.deepEqual(unrecorded, []);
});

Deno.test("recorded documents and definitions are stored without loss", { ignore: areRecordingsMissing }, async () => {
  await using sap = await startSimulator();
  const getContentElements = (xml) => parseXml(xml).children.filter(({ name }) => !/^(atom|adtcore):/.test(name));
  const documents = {
    DOMA: "object-domain-758.xml",
    DTEL: "object-data-element-758.xml",
    TTYP: "object-table-type-758.xml",
    SRVB: "object-service-binding-namespaced-758.xml",
  };
  for (const [type, file] of Object.entries(documents)) {
    sap.add({ type, name: `Z${type}`, source: readRecording(file) });
    assert.deepEqual(getContentElements(sap.getSource(`Z${type}`)), getContentElements(readRecording(file)));
  }
  for (
    const [type, file] of [["TABL", "ddic-table-definition-t000-758.txt"], [
      "STRU",
      "ddic-structure-definition-syst-758.txt",
    ]]
  ) {
    sap.add({ type, name: `Z${type}`, source: readRecording(file).replace(/ +: /g, " : ") });
    assert.equal(sap.getSource(`Z${type}`), readRecording(file));
  }
});
