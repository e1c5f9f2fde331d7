import assert from "node:assert/strict";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { startFixture } from "../support/fixture.ts";
import { XML_VARIANTS } from "../support/responses.ts";

const TREE_REQUEST = /nodestructure/;

Deno.test("adt_list_package", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const listPackage = (args) => fixture.expectSuccess("adt_list_package", args);
  for (const [name, parent] of [["ZTOP"], ["ZLEFT", "ZTOP"], ["ZRIGHT", "ZTOP"], ["/ACME/DEEP", "ZLEFT"], ["ZVOID"]]) {
    sap.add({ type: "DEVC", name, package: parent });
  }
  sap.add({ type: "PROG", name: "ZTOP_REPORT", package: "ZTOP", description: `A & <b> "发票" 송장` });
  sap.add({ type: "CLAS", name: "/ACME/CL_DEEP", package: "/ACME/DEEP", description: "Deep" });

  await t.step("lists one level", async () => {
    assert.deepEqual(await listPackage({ package: "ztop" }), {
      package: "ZTOP",
      total: 1,
      objects: { "PROG/P": [`ZTOP_REPORT: A & <b> "发票" 송장`] },
      subpackages: ["ZLEFT", "ZRIGHT"],
    });
  });

  await t.step("takes one round trip per tree level", async () => {
    sap.latencyMs = 50;
    sap.clearRequests();
    const tree = await listPackage({ package: "ZTOP", recursive: true });
    sap.latencyMs = 0;
    assert.deepEqual(tree.subpackages, ["ZLEFT", "ZRIGHT", "/ACME/DEEP"]);
    assert.deepEqual(tree.inSubpackages, [{ package: "/ACME/DEEP", objects: { "CLAS/OC": ["/ACME/CL_DEEP: Deep"] } }]);
    assert.equal(sap.countTrips(), 3);
  });

  await t.step("distinguishes an empty package from a missing one", async () => {
    assert.deepEqual(await listPackage({ package: "ZVOID" }), { package: "ZVOID", total: 0, objects: {} });
    await fixture.expectFailure("notFound", "adt_list_package", { package: "ZNOWHERE" });
    await fixture.expectFailure("input", "adt_list_package", { package: "Z*" });
  });

  await t.step("fails when a level cannot be read", async () => {
    sap.failNext(/parent_name=ZRIGHT/, 500);
    await fixture.expectFailure("sap", "adt_list_package", { package: "ZTOP", recursive: true });
  });

  await t.step("reports truncation, and fits 2,000 objects into one result", async () => {
    for (let n = 0; n < 2000; n++) {
      sap.add({ type: n % 4 ? "PROG" : "INTF", name: `ZBIG_OBJECT_${n}`, package: "ZBIG" });
    }
    const truncated = await listPackage({ package: "ZBIG" });
    assert.equal(Object.values(truncated.objects).flat().length, 200);
    assert.match(truncated.more, /200 of 2000/);
    assert.deepEqual(truncated.totalByType, { "PROG/P": 1500, "INTF/OI": 500 });
    const all = await listPackage({ package: "ZBIG", maxResults: 2000 });
    assert.deepEqual([Object.values(all.objects).flat().length, all.more, all._truncated], [
      2000,
      undefined,
      undefined,
    ]);
    assert.equal((await listPackage({ package: "ZBIG", objectType: "intf" })).total, 500);
  });

  await t.step({
    name: "parses a recorded tree, expands its collapsed node, and terminates on a cycle",
    ignore: areRecordingsMissing,
    async fn() {
      const names = ["CORE", "EXECUTION_API", "GUI", "SCRATCH", "SHARED"].map((name) => `SABP_UNIT_${name}`);
      const createTreeResponse = (transform) =>
        createRecordedResponse("nodestructure-subpackages-758.xml", 200, transform);
      for (const variant of XML_VARIANTS) {
        sap.clearRequests();
        sap.failNext(TREE_REQUEST, createTreeResponse(variant));
        assert.deepEqual((await listPackage({ package: "SABP_UNIT" })).subpackages, names);
        assert.match(sap.requests.at(-1).body, /<TV_NODEKEY>000002</);
      }
      const afterFirstNode = /(<\/SEU_ADT_REPOSITORY_OBJ_NODE>).*<\/SEU_ADT_REPOSITORY_OBJ_NODE>/;
      sap.failNext(TREE_REQUEST, createTreeResponse((xml) => xml.replace(afterFirstNode, "$1")));
      assert.deepEqual((await listPackage({ package: "SABP_UNIT" })).subpackages, [names[0]]);
      sap.failNext(TREE_REQUEST, createTreeResponse(), { times: 100 });
      assert.deepEqual((await listPackage({ package: "SABP_UNIT", recursive: true })).subpackages, names);
      sap.clearFaults();
    },
  });
  assert.deepEqual(fixture.listWriteRequests(), []);
});
