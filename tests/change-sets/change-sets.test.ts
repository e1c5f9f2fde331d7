import assert from "node:assert/strict";
import { ACTIVATION, buildClassSource, buildEdit, buildProgramSource, CHECK } from "../support/objects.ts";
import { startFixture, waitUntil } from "../support/fixture.ts";
import { addShapes, getShapeSources, RENAME_METHOD_EDITS, SHAPE_OBJECTS } from "../support/shape-objects.ts";

const newClass = {
  objectType: "CLAS",
  name: "ZCL_NEW",
  description: "New",
  package: "$TMP",
  source: buildClassSource("ZCL_NEW"),
};
const invalidEdit = buildEdit("PROG ZSHAPES", "DATA(total)", "nope");

Deno.test("a change set", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addShapes(sap);
  const original = getShapeSources(sap);
  const assertOriginalState = () =>
    assert.deepEqual([getShapeSources(sap), sap.listInactive(), sap.listLocks(), sap.exists("ZCL_NEW")], [
      original,
      [],
      [],
      false,
    ]);

  await t.step("a dry run returns the diffs and changes nothing", async () => {
    const { changes, wouldCreate } = await fixture.expectSuccess("adt_apply_changes", {
      changes: [...RENAME_METHOD_EDITS, newClass],
      dryRun: true,
    });
    assert.equal(changes.filter(({ diff }) => /^\+.*area/m.test(diff)).length, 4);
    assert.equal(wouldCreate.length, 1);
    assert.deepEqual([fixture.listWriteRequests(), fixture.readAuditLog()[0].status], [[], "dryRun"]);
  });

  await t.step("all guards and questions are evaluated before the first write", async () => {
    await fixture.expectFailure("refused", "adt_apply_changes", {
      changes: [...RENAME_METHOD_EDITS, buildEdit("RSPARAM", "sy-sysid", "1")],
    });
    await fixture.expectQuestion("transport", "adt_apply_changes", {
      changes: [...RENAME_METHOD_EDITS, buildEdit("ZCL_INVOICE", "VALUE 19", "VALUE 20")],
    });
    await fixture.expectQuestion("package", "adt_apply_changes", {
      changes: [...RENAME_METHOD_EDITS, { ...newClass, package: "" }],
    });
    await fixture.expectFailure("conflict", "adt_apply_changes", {
      changes: [newClass, { ...newClass, name: "ZCL_CIRCLE" }],
    });
    await fixture.expectFailure("conflict", "adt_apply_changes", {
      changes: [newClass, { objectUri: "ZSHAPES", source: "REPORT zshapes." }],
    });
    await fixture.expectFailure("input", "adt_apply_changes", {
      changes: [...RENAME_METHOD_EDITS, buildEdit("ZSHAPES", "not there", "")],
    });
    await fixture.expectFailure("input", "adt_apply_changes", { changes: [{ action: "write", objectUri: "ZSHAPES" }] });
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("each dependent edit fails the syntax check on its own", async () => {
    for (const change of RENAME_METHOD_EDITS.slice(1)) await fixture.expectFailure("syntax", "adt_edit_source", change);
  });

  await t.step("a syntax error in one object rolls back all, and deletes created objects", async () => {
    const result = await fixture.expectFailure("syntax", "adt_apply_changes", {
      changes: [newClass, ...RENAME_METHOD_EDITS, invalidEdit],
    });
    assert.deepEqual([result.rolledBack, result.written, result.errors[0].line], [true, false, 3]);
    assertOriginalState();
    assert.deepEqual((await fixture.expectSuccess("adt_undo", { list: true })).changes, []);
  });

  await t.step("dependent changes take one call and one activation, and one undo reverts all", async () => {
    sap.clearRequests();
    const changes = [...RENAME_METHOD_EDITS, newClass, buildEdit("ZCL_NEW", "m0 first", "m0 second")];
    assert.equal((await fixture.expectSuccess("adt_apply_changes", { changes })).activated, true);
    assert(getShapeSources(sap).flat().every((text) => text.includes("area")));
    assert.match(sap.getSource("ZCL_NEW", { version: "active" }), /m0 second/);
    assert.equal(fixture.listWriteRequests().filter((request) => request.includes("activation")).length, 1);
    await fixture.expectSuccess("adt_undo");
    assertOriginalState();
  });

  await t.step("an earlier draft of any include is restored as a draft", async () => {
    sap.saveAs("DEVELOPER", "ZCL_CIRCLE", SHAPE_OBJECTS[1].source.replace("= 1", "= 2"), { activate: false });
    sap.saveAs("DEVELOPER", "ZCL_SQUARE", "* my notes", { include: "macros", activate: false });
    const getState = () => [
      getShapeSources(sap),
      ["active", "inactive"].map((version) => sap.getSource("ZCL_SQUARE", { include: "macros", version })),
      sap.listInactive(),
    ];
    const before = getState();
    await fixture.expectFailure("syntax", "adt_apply_changes", { changes: [...RENAME_METHOD_EDITS, invalidEdit] });
    assert.deepEqual(getState(), before);
    await fixture.expectSuccess("adt_apply_changes", { changes: RENAME_METHOD_EDITS });
    assert.deepEqual(sap.listInactive(), []);
    await fixture.expectSuccess("adt_undo");
    assert.deepEqual(getState(), before);
    for (const name of sap.listInactive()) {
      sap.activate(name);
    }
  });

  await t.step("another user's concurrent save is reported, and neither activated nor rolled back", async () => {
    const otherUserSource = `${SHAPE_OBJECTS[3].source}\nWRITE 'theirs'.`;
    let unlockCount = 0;
    sap.beforeNext(
      ({ query }) => query._action === "UNLOCK" && ++unlockCount === 4,
      () => sap.saveAs("COLLEAGUE", "ZSHAPES", otherUserSource, { activate: false }),
    );
    const { rolledBack, notPutBack } = await fixture.expectFailure("conflict", "adt_apply_changes", {
      changes: RENAME_METHOD_EDITS,
    });
    assert.deepEqual([rolledBack, notPutBack.map(({ object }) => object)], [false, ["program ZSHAPES"]]);
    assert.deepEqual([sap.getSource("ZSHAPES"), sap.listInactive()], [otherUserSource, ["ZSHAPES"]]);
    assert.equal(sap.getSource("ZIF_SHAPE"), SHAPE_OBJECTS[0].source);
  });
});

Deno.test("a failed change set lists the remaining transport entries", async () => {
  await using fixture = await startFixture();
  addShapes(fixture.sap, { package: "ZDEMO" });
  const [{ number }] = fixture.sap.listTransports();
  const before = getShapeSources(fixture.sap);
  const result = await fixture.expectFailure("syntax", "adt_apply_changes", {
    changes: [...RENAME_METHOD_EDITS, invalidEdit],
    transport: number,
  });
  assert.equal(result.transportEntriesRemain.length, 4);
  assert(result.transportEntriesRemain.includes(`class ZCL_CIRCLE in ${number}`));
  assert.deepEqual([getShapeSources(fixture.sap), fixture.sap.listInactive()], [before, []]);
});

Deno.test("a change set interrupted by SIGKILL is reported, and can be undone", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addShapes(sap);
  const before = getShapeSources(sap);
  const killPoints = [
    ["a creation", /^POST \S*programs\?/, "hangAfter"],
    ["a save", /^PUT \S*zcl_square/, "hangAfter"],
    [
      "the check",
      CHECK,
      "hang",
    ],
    ["the activation", ACTIVATION, "hangAfter"],
  ];
  for (const [phase, request, fault] of killPoints) {
    await t.step(`at ${phase}`, async () => {
      const killedServer = await fixture.startAnotherServer();
      const requestReached = Promise.withResolvers();
      sap.failNext(request, fault);
      if (fault === "hang") sap.waitFor(request).then(requestReached.resolve);
      else sap.afterNext(request, requestReached.resolve);
      const creation = {
        objectType: "PROG",
        name: "ZNEW",
        description: "New",
        package: "$TMP",
        source: buildProgramSource("ZNEW"),
      };
      killedServer.call("adt_apply_changes", { changes: [creation, ...RENAME_METHOD_EDITS] }).catch(() => {});
      await requestReached.promise;
      await killedServer.stop("SIGKILL");

      const nextServer = await fixture.startAnotherServer();
      const { notice } = await nextServer.expectSuccess("adt_ping");
      assert.match(notice, /adt_apply_changes of PROG ZNEW.*cut off/);
      assert.equal(fixture.readAuditLog().at(-1).status, "cutOff");
      await waitUntil(() => sap.listLocks().length === 0, "the locks to be released");
      await nextServer.expectSuccess("adt_undo", { changeId: /changeId (\S+)/.exec(notice)[1] });
      assert.deepEqual([getShapeSources(sap), sap.listInactive(), sap.exists("ZNEW")], [before, [], false]);
      await nextServer.stop();
    });
  }
});
