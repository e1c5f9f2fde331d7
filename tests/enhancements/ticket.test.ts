import assert from "node:assert/strict";
import { buildAppendSource } from "../dictionary/support.ts";
import { startFixture } from "../support/fixture.ts";
import { buildBadiCreation, buildCheckClass, buildPluginCreation, SAVE_POINT } from "./support.ts";

Deno.test("a ticket: from a transaction code to an append, a BAdI implementation and a plug-in, and back", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const [transport, inPackage] = ["SIMK900001", { package: "ZDEMO" }];
  const hostSource = sap.getSource("MV45AF0B");
  const changeIds = [];
  async function extendHost(host, tool, args) {
    sap.clearRequests();
    assert.match((await fixture.expectQuestion("confirmation", tool, { ...args, transport })).message, host);
    assert.deepEqual(fixture.listWriteRequests(), []);
    const result = await fixture.expectSuccess(tool, { ...args, transport, confirm: true });
    assert.equal(result.activated, true);
    changeIds.push(result.changeId);
  }

  const found = await fixture.expectSuccess("adt_find_enhancements", { objectUri: "TRAN VA01" });
  assert.deepEqual(found.badis, [{ name: "BADI_SD_ORDER_CHECK", at: "INCL MV45AF0B:5", implementations: [] }]);
  assert.deepEqual(found.options[0], { option: SAVE_POINT, at: "INCL MV45AF0B:9" });
  const badi = await fixture.expectSuccess("adt_find_enhancements", { objectUri: found.badis[0].name });
  assert.deepEqual(badi.filters, { CURRENCY: "C" });

  const source = buildAppendSource("vbak", "zvbak_priority", "zzpriority : abap.char(1);");
  const append = { objectType: "TABL", name: "ZVBAK_PRIORITY", description: "Priority", source, ...inPackage };
  await extendHost(/VBAK, which/, "adt_create_object", append);
  await extendHost(/BAdI BADI_SD_ORDER_CHECK/, "adt_apply_changes", {
    changes: [
      buildBadiCreation("ZORDER_CHECK", { enhances: badi.name, filter: "currency = 'EUR'", ...inPackage }),
      { ...buildCheckClass("ZCL_ORDER_CHECK", badi.interface), ...inPackage },
    ],
  });
  const plugin = buildPluginCreation("ZORDER_PRIORITY", { source: "  gs_order-zzpriority = 'A'.", ...inPackage });
  await extendHost(/program SAPMV45A/, "adt_create_object", plugin);

  const enhanced = await fixture.expectSuccess("adt_find_enhancements", { objectUri: "VA01" });
  assert.deepEqual(enhanced.badis[0].implementations, [{
    name: "ZORDER_CHECK",
    objectUri: "ENHO ZORDER_CHECK",
    state: "active",
  }]);
  assert.deepEqual(enhanced.plugins, [{
    objectUri: "ENHO ZORDER_PRIORITY",
    state: "active",
    at: "INCL MV45AF0B:9",
    option: SAVE_POINT,
  }]);
  const { appends } = await fixture.expectSuccess("adt_find_enhancements", { objectUri: "TABL VBAK" });
  assert.deepEqual(appends, [{ objectUri: "TABL ZVBAK_PRIORITY", state: "active" }]);

  const names = ["ZVBAK_PRIORITY", "ZCL_ORDER_CHECK", "ZORDER_CHECK", "ZORDER_PRIORITY"];
  const review = await fixture.call("adt_review_transport", { transport });
  assert(!review.isError && !review.json.notChecked, review.text);
  for (const expected of [...names, "gs_order-zzpriority", "CURRENCY = 'EUR'"]) {
    assert(review.text.includes(expected), `${expected}: ${review.text}`);
  }

  for (const changeId of changeIds.toReversed()) await fixture.expectSuccess("adt_undo", { changeId });
  assert.deepEqual(names.filter((name) => sap.exists(name)), []);
  assert.deepEqual(await fixture.expectSuccess("adt_find_enhancements", { objectUri: "TRAN VA01" }), found);
  assert.deepEqual([sap.getSource("MV45AF0B"), sap.listLocks()], [hostSource, []]);
});
