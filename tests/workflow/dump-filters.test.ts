import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addClass } from "../support/objects.ts";

const HOUR_MS = 3_600_000;
const START = Date.parse("2026-03-01T00:00:00Z");
const FEED = /runtime\/dumps\?/;

Deno.test("adt_get_dumps filters the whole feed, which SAP serves in pages of 100", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  sap.clearDumps();
  addClass(sap, "ZCL_NAME_WITH_THIRTY_CHARACTER");
  const objects = ["ZCL_INVOICE", "ZCL_NAME_WITH_THIRTY_CHARACTER", "ZDUMPING"];
  sap.add({ type: "FUGR", name: "ZDUMPING" });
  const ids = Array.from(
    { length: 250 },
    (_, hour) =>
      sap.addDump({
        object: objects[hour],
        at: new Date(START + hour * HOUR_MS),
        user: hour % 2 ? "COLLEAGUE" : "DEVELOPER",
      }),
  );
  const listDumps = (args) => fixture.expectSuccess("adt_get_dumps", { maxResults: 300, ...args });
  const getHours = ({ dumps }) => dumps.map(({ id }) => ids.indexOf(id));
  const createRange = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => to - index);

  await t.step("returns exactly the matches", async () => {
    for (
      const [args, expectedHours] of [
        [{}, createRange(0, 249)],
        [{ program: "zcl_invoice" }, [0]],
        [{ program: "ZCL_INVOICE===================CP" }, [0]],
        [{ program: objects[1] }, [1]],
        [{ program: "ZCL_*" }, [1, 0]],
        [{ program: "ZCL_*", user: "colleague" }, [1]],
        [{ program: "ZDUMPING" }, [2]],
        [{ program: "SAPLZDUMPING" }, [2]],
        [{ program: "ZCL_INV" }, []],
        [{ from: "2026-03-02", to: "2026-03-02" }, createRange(24, 47)],
        [{ from: "2026-03-11" }, createRange(240, 249)],
        [{ to: "2026-03-01T04:00:00+02:00" }, [2, 1, 0]],
      ]
    ) {
      const result = await listDumps(args);
      assert.deepEqual([getHours(result), result.more], [expectedHours, undefined], JSON.stringify(args));
    }
  });

  await t.step("says when maxResults truncates the list", async () => {
    for (const maxResults of [1, 99, 100, 249]) {
      const result = await listDumps({ maxResults });
      assert.deepEqual([result.dumps.length, /more than/.test(result.more)], [maxResults, true]);
    }
    assert.equal((await listDumps({ maxResults: 250 })).more, undefined);
  });

  await t.step("rejects invalid filters", async () => {
    for (
      const args of [
        { from: "yesterday" },
        { to: "2026-02-30" },
        { from: "2026-03-02", to: "2026-03-01" },
        { program: "CLAS ZCL_INVOICE" },
        { id: ids[0], program: "ZCL_INVOICE" },
      ]
    ) await fixture.expectFailure("input", "adt_get_dumps", args);
  });

  await t.step("says where the search stopped if SAP ignores the time bounds", async () => {
    const removeBounds = ({ query }) => void (delete query.from, delete query.to);
    sap.beforeNext(FEED, removeBounds);
    sap.afterNext(FEED, () => sap.beforeNext(FEED, removeBounds));
    const result = await listDumps({ to: "2026-03-07" });
    assert.deepEqual(getHours(result), createRange(150, 167));
    assert.match(result.more, /stopped at 2026-03-07T06:00:00Z/);
  });

  await t.step("says where the search stopped if one second has more dumps than a page", async () => {
    for (let count = 0; count < 101; count++) sap.addDump({ at: new Date("2026-04-01T00:00:00Z") });
    const result = await listDumps({ program: "ZCL_INVOICE" });
    assert.deepEqual(result.dumps, []);
    assert.match(result.more, /stopped at 2026-04-01/);
  });
});
