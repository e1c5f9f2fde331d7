import assert from "node:assert/strict";
import { parseBehaviorRoot } from "../../src/abap/behavior-pool.ts";
import { startFixture } from "../support/fixture.ts";
import { buildEdit } from "../support/objects.ts";
import { RAP_CHANGES } from "./rap-objects.ts";

Deno.test("a behavior pool is recognized by its definition statement", () => {
  for (
    const [source, expected] of [
      ['CLASS zbp DEFINITION PUBLIC " FOR BEHAVIOR OF a\n  for behavior of /ns/r_x.', "/NS/R_X"],
      [
        "* FOR BEHAVIOR OF a\nCLASS zcl DEFINITION PUBLIC. CONSTANTS c TYPE string VALUE 'FOR BEHAVIOR OF a'.",
        undefined,
      ],
    ]
  ) assert.equal(parseBehaviorRoot(source), expected);
});

Deno.test("a RAP application is created in one change set, published and undone", async (t) => {
  await using fixture = await startFixture({ settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
  const { sap, expectSuccess, expectFailure, expectQuestion } = fixture;
  const listExisting = () => RAP_CHANGES.filter(({ name, objectType }) => name && sap.exists(name, objectType));
  const assertBehaviorPool = () => {
    const { attributes } = sap.system.repository.get("CLAS", "ZBP_R_TRIP");
    assert.deepEqual([attributes["class:category"], attributes.rootEntity], ["behaviorPool", "ZR_TRIP"]);
  };
  const { changeId, created } = await expectSuccess("adt_apply_changes", { changes: RAP_CHANGES });
  assert.deepEqual(created.slice(-2).map((uri) => uri.split("/").at(-1)), ["zui_trip_o4", "zbp_r_trip"]);
  assert.equal(listExisting().length, 10);
  assert.deepEqual(sap.listInactive(), []);
  assertBehaviorPool();

  await t.step("publishing returns the service URL, or says that it is unknown", async () => {
    const args = { objectUri: "SRVB ZUI_TRIP_O4", publish: true };
    assert.deepEqual((await expectSuccess("adt_activate_object", args)).serviceUrls, {
      ZUI_TRIP_O4: "/sap/opu/odata4/sap/zui_trip_o4/srvd/sap/zui_trip/0001/",
    });
    assert(sap.getObject("ZUI_TRIP_O4").published);
    sap.failNext(/GET .*odatav4/, 500, { times: 9 });
    const { published, serviceUrls } = await expectSuccess("adt_activate_object", args);
    assert.deepEqual([published, serviceUrls], [true, { ZUI_TRIP_O4: "unknown" }]);
    sap.clearFaults();
  });

  await t.step("errors in a handler and in a behavior definition stop the save", async () => {
    const handler = "CLAS ZBP_R_TRIP implementations";
    await expectFailure("syntax", "adt_edit_source", buildEdit(handler, "ENDLOOP.", ""));
    await expectFailure("syntax", "adt_edit_source", buildEdit(handler, "result-%create", "missing"));
    await expectFailure("syntax", "adt_edit_source", buildEdit("BDEF ZR_TRIP", "ztrip_d", "zmissing_d"));
    await expectFailure("syntax", "adt_edit_source", buildEdit("CLAS ZBP_R_TRIP", "OF zr_trip", "OF zr_missing"));
  });

  await t.step("a draft table's fields are compared like any other's", async () => {
    sap.setRows("ZTRIP_D", 1);
    const { message } = await expectQuestion("confirmation", "adt_edit_source", buildEdit("ZTRIP_D", "(40)", "(9)"));
    assert.match(message, /field TITLE is narrowed/);
    sap.setRows("ZTRIP_D", 0);
  });

  await t.step("the undo unpublishes the service and deletes every object", async () => {
    assert.match((await expectQuestion("confirmation", "adt_undo", { changeId })).message, /its publication/);
    const undo = await expectSuccess("adt_undo", { changeId, confirm: true });
    assert.deepEqual([listExisting(), sap.listLocks()], [[], []]);
    await expectSuccess("adt_undo", { changeId: undo.changeId });
    assert.equal(listExisting().length, 10);
    assertBehaviorPool();
  });
});
