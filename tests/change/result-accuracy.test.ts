// A result must state correctly what was stored, what cannot be undone, and what to do next.
import assert from "node:assert/strict";
import { addClass, addProgram, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("results are accurate and actionable", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const [{ number: transport }] = sap.listTransports();
  const buildCreateCall = (
    objectType,
    name,
    source,
    overrides = {},
  ) => ["adt_create_object", { objectType, name, description: "d", package: "$TMP", source, ...overrides }];

  await t.step("a partial definition keeps omitted rows; a complete definition removes them", async () => {
    const readDefinition = async () =>
      JSON.parse(
        (await fixture.expectSuccess("adt_read_source", { objectUri: "ZINVOICE_MSG" })).body.replace(/^\d+\t/gm, ""),
      );
    const before = await readDefinition();
    const added = { number: "900", text: "New" };
    await fixture.expectSuccess("adt_write_source", {
      objectUri: "ZINVOICE_MSG",
      source: { messages: [added] },
      transport,
    });
    assert.deepEqual((await readDefinition()).messages, [...before.messages, added]);
    await fixture.expectSuccess("adt_write_source", { objectUri: "ZINVOICE_MSG", source: JSON.stringify(before) });
    assert.deepEqual(await readDefinition(), before);
  });

  await t.step(
    "the creation of a service binding can be undone; deleting a published one needs a confirmation",
    async () => {
      await fixture.expectSuccess(
        ...buildCreateCall("SRVD", "ZSERVICE", "define service ZSERVICE {\n  expose ZI_OPEN_INVOICE;\n}"),
      );
      const binding = buildCreateCall("SRVB", "ZBINDING", '{"serviceDefinition": "ZSERVICE"}');
      assert.equal((await fixture.expectSuccess(...binding)).unchanged, undefined);
      await fixture.expectSuccess("adt_undo");
      assert(!sap.exists("ZBINDING"));
      await fixture.expectSuccess(...binding);
      await fixture.expectSuccess("adt_activate_object", { objectUri: "ZBINDING", publish: true });
      assert.match(
        (await fixture.expectQuestion("confirmation", "adt_delete_object", { objectUri: "ZBINDING" })).message,
        /publication/,
      );
    },
  );

  await t.step("deleting a program with screens or another user's draft lists what would be lost", async () => {
    const objectUri = addProgram(sap, "ZDIALOG");
    sap.saveAs("COLLEAGUE", "ZDIALOG", buildProgramSource("ZDIALOG", "theirs"), { activate: false });
    const buildNodeXml = (type, name) =>
      `<SEU_ADT_REPOSITORY_OBJ_NODE><OBJECT_TYPE>${type}</OBJECT_TYPE><OBJECT_NAME>${name}</OBJECT_NAME></SEU_ADT_REPOSITORY_OBJ_NODE>`;
    const body = `<abap><values><DATA><TREE_CONTENT>${buildNodeXml("PROG/PS", "0100")}${
      buildNodeXml("PROG/PD", "GV_X")
    }</TREE_CONTENT></DATA></values></abap>`;
    sap.failNext(/nodestructure/, { status: 200, body, headers: {} });
    const { message } = await fixture.expectQuestion("confirmation", "adt_delete_object", { objectUri });
    assert.match(message, /cannot restore: screen 0100\./);
    assert.match(message, /COLLEAGUE .* deleted with the object/);
  });

  await t.step("a property removed from a row is cleared; a top-level key cannot be removed", async () => {
    await fixture.expectSuccess(
      ...buildCreateCall(
        "DOMA",
        "ZRANGE",
        '{"dataType": "CHAR", "length": 1, "fixedValues": [{"low": "A", "high": "C"}]}',
      ),
    );
    await fixture.expectSuccess("adt_edit_source", buildEdit("DOMA ZRANGE", ', "high": "C"', ""));
    assert.match((await fixture.expectSuccess("adt_read_source", { objectUri: "DOMA ZRANGE" })).body, /\{"low": "A"\}/);
    const { message } = await fixture.expectFailure(
      "input",
      "adt_edit_source",
      buildEdit("DOMA ZRANGE", '"sign": false,', ""),
    );
    assert.match(message, /sign cannot be removed/);
  });

  await t.step("a saved message class is reported as active even with activate: false", async () => {
    const change = buildEdit("MSAG ZINVOICE_MSG", '"description": "', '"description": "New ');
    const singleResult = await fixture.expectSuccess("adt_edit_source", { ...change, activate: false });
    assert.deepEqual([singleResult.activated, singleResult.activeWhenSaved], [true, ["message class ZINVOICE_MSG"]]);
    const changes = [change, buildEdit(addProgram(sap, "ZBESIDE"), "first", "second")];
    const changeSetResult = await fixture.expectSuccess("adt_apply_changes", { changes, activate: false });
    assert.deepEqual([changeSetResult.activated, changeSetResult.activeWhenSaved], [false, [
      "message class ZINVOICE_MSG",
    ]]);
  });

  await t.step("a source fragment is never treated as the entire object", async () => {
    const source = "FORM a.\nENDFORM.\nFORM b.\nENDFORM.";
    sap.add({ type: "INCL", name: "ZFORMS", source });
    const { objectUri: includeUri } = await fixture.expectSuccess("adt_read_source", { objectUri: "ZFORMS" });
    const partialSource = "FORM a.\nWRITE 1.\nENDFORM.";
    for (const fragment of ["type=PROG%2FPU;name=A", "start=1,0;end=2,8"]) {
      const objectUri = `${includeUri}/source/main#${fragment}`;
      await fixture.expectFailure("input", "adt_delete_object", { objectUri });
      await fixture.expectFailure("input", "adt_write_source", { objectUri, source: partialSource });
      await fixture.expectFailure("input", "adt_apply_changes", { changes: [{ objectUri, source: partialSource }] });
    }
    for (
      const [change, expectedMessage] of [
        [{ objectUri: includeUri, method: "a", source: partialSource }, /write takes no method/],
        [buildEdit(includeUri, "FORM b", "FORM c", { package: "ZDEMO" }), /edit takes no package/],
        [
          buildEdit(includeUri, "FORM b", "FORM c", { expectedRevision: "0" }),
          /expectedRevision applies only to methodSource/,
        ],
      ]
    ) {
      assert.match(
        (await fixture.expectFailure("input", "adt_apply_changes", { changes: [change] })).message,
        expectedMessage,
      );
    }
    assert.equal(sap.getSource("ZFORMS"), source);
  });

  await t.step("every creation tool asks for the kind of an update module, and sets it", async () => {
    const block = [
      '*"*"Update Function Module:',
      '*"',
      '*"*"Local Interface:',
      '*"  IMPORTING',
      '*"     VALUE(A) TYPE  I',
    ];
    const buildModuleArgs = (name) => ({
      objectType: "FUNC",
      name,
      description: "d",
      functionGroup: "ZUPDATES",
      source: [`FUNCTION ${name}.`, ...block, "ENDFUNCTION."].join("\n"),
    });
    sap.add({ type: "FUGR", name: "ZUPDATES" });
    await fixture.expectQuestion("missing_inputs", "adt_create_object", buildModuleArgs("Z_V1"));
    await fixture.expectQuestion("missing_inputs", "adt_apply_changes", { changes: [buildModuleArgs("Z_V2")] });
    assert(!sap.exists("Z_V1") && !sap.exists("Z_V2"));
    const results = [
      await fixture.expectSuccess("adt_create_object", { ...buildModuleArgs("Z_V1"), processingType: "updateV1" }),
      await fixture.expectSuccess("adt_apply_changes", {
        changes: [
          { ...buildModuleArgs("Z_V2"), processingType: "updateV2" },
          { ...buildModuleArgs("Z_V3"), processingType: "collectiveRun" },
        ],
      }),
    ];
    assert.deepEqual(results.map(({ notSet }) => notSet), [undefined, undefined]);
    assert.deepEqual(
      ["Z_V1", "Z_V2", "Z_V3"].map((name) =>
        sap.system.repository.get("FUNC", name).attributes["fmodule:updateTaskKind"]
      ),
      ["startImmediate", "startDelayed", "collectiveRun"],
    );
    assert.deepEqual(sap.listInactive().filter((entry) => /Z_V\d/.test(entry)), []);
    const program = { objectType: "PROG", name: "ZRFC", description: "d", package: "$TMP", processingType: "rfc" };
    await fixture.expectFailure("input", "adt_create_object", program);
  });

  await t.step("a change set's failed syntax check names only the objects with errors", async () => {
    const changes = [
      buildEdit(addProgram(sap, "ZSOUND"), "first", "x"),
      buildEdit(addProgram(sap, "ZFAULTY"), "WRITE", "WRTE"),
    ];
    assert.match(
      (await fixture.expectFailure("syntax", "adt_apply_changes", { changes })).message,
      /error in program ZFAULTY$/,
    );
  });

  await t.step("the undo of a draft is a conflict once the draft has been activated", async () => {
    await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(addProgram(sap, "ZTAKEN"), "first", "second", { activate: false }),
    );
    sap.activate("ZTAKEN");
    await fixture.expectFailure("conflict", "adt_undo");
    assert.equal(sap.getSource("ZTAKEN", { version: "active" }), buildProgramSource("ZTAKEN", "second"));
  });

  await t.step("a deleted class is recreated with its category", async () => {
    addClass(sap, "ZCL_CATEGORY", { attributes: { "class:category": "exitClass" } });
    await fixture.expectSuccess("adt_delete_object", { objectUri: "ZCL_CATEGORY" });
    await fixture.expectSuccess("adt_undo");
    assert.match(sap.requests.findLast(({ path }) => path.endsWith("/oo/classes")).body, /class:category="exitClass"/);
  });

  await t.step(
    "a function module reports SE37 attributes that were not set, and accepts a leading comment",
    async () => {
      const source =
        'FUNCTION z_post.\n*"------\n*"*"Update Function Module:\n*"\n*"*"Local Interface:\n*"------\n*" new logic\nWRITE 1.\nENDFUNCTION.';
      const module = { functionGroup: "ZINVOICE_UTIL", name: "Z_POST", description: "d", transport };
      const { notSet, next } = await fixture.expectSuccess("adt_create_object", {
        objectType: "FUNC",
        ...module,
        source,
        processingType: "normal",
      });
      assert.deepEqual([notSet, /SE37/.test(next)], ["Update Function Module", true]);
      assert.match(sap.getSource("Z_POST"), /new logic/);
      const { errors } = await fixture.expectFailure("syntax", "adt_write_function_module_source", {
        name: "Z_POST",
        source: "WRITE 1.\nWRITE nope.",
      });
      assert.equal(errors[0].source, "WRITE nope.");
      await fixture.expectFailure(
        "input",
        ...buildCreateCall("FUNC", "Z_ELSEWHERE", undefined, { functionGroup: "ZINVOICE_UTIL", transport }),
      );
    },
  );

  await t.step("errors name the object or the parameter, and give applicable advice", async () => {
    const buildChangeSetCall = (changes) => ["adt_apply_changes", { changes }];
    const [first, second] = [addProgram(sap, "ZFIRST"), addProgram(sap, "ZSECOND")];
    assert.equal(
      (await fixture.expectFailure(
        "input",
        ...buildChangeSetCall([buildEdit(first, "'first'", "1"), buildEdit(second, "absent", "")]),
      ))
        .objectUri,
      second,
    );
    assert.match(
      (await fixture.expectFailure("input", ...buildChangeSetCall([buildEdit(first, "a", "b", { transport })])))
        .message,
      /changes\.0\.transport: no such parameter \(there are action, /,
    );
    assert.match(
      (await fixture.expectFailure("syntax", ...buildChangeSetCall([buildEdit(first, "'first'", "nope")]))).next,
      /repeat the whole call/,
    );
    assert.match(
      (await fixture.expectFailure("activation", ...buildCreateCall("DTEL", "ZORPHAN", '{"typeName": "ZNO_DOMAIN"}')))
        .next,
      /repeat the whole call/,
    );
  });

  await t.step("an empty search result includes a hint", async () => {
    assert.match((await fixture.expectSuccess("adt_search_objects", { query: "ZCL_INV" })).hint, /ZCL_INV\*/);
    const { hint, draftsSearchedInstead } = await fixture.expectSuccess("adt_grep", {
      pattern: "first|second",
      name: "ZDIALOG",
    });
    assert.deepEqual([/regex/.test(hint), draftsSearchedInstead], [true, 1]);
  });

  await t.step("$TMP is not offered where it is not permitted", async () => {
    const restrictedServer = await fixture.startAnotherServer({ ABAP_MCP_ALLOWED_PACKAGES: "ZDEMO" });
    const { options } = await restrictedServer.expectQuestion("package", "adt_create_object", {
      objectType: "PROG",
      name: "ZNEW",
      description: "d",
    });
    assert.deepEqual(options.map(({ action }) => action), ["create_package"]);
  });
});

Deno.test("without stateful sessions, a creation is refused before any write", async () => {
  await using fixture = await startFixture({ sim: { release: "750" } });
  const creation = {
    objectType: "PROG",
    name: "ZNEW",
    description: "d",
    package: "$TMP",
    source: buildProgramSource("ZNEW"),
  };
  assert.match((await fixture.expectFailure("unsupported", "adt_create_object", creation)).next, /abapfs_extensions/);
  assert.deepEqual(fixture.listWriteRequests(), []);
});
