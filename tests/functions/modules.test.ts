import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addModule, buildModuleSource, createGroup, GROUPS_URI } from "./support.ts";

const RULER = `*"${"-".repeat(70)}`;
const buildSe37Source = (name, heading, lines, body = "  CLEAR ev_text.") =>
  [`FUNCTION ${name}.`, RULER, `*"*"${heading}`, ...lines.map((line) => `*"  ${line}`), RULER, body, "ENDFUNCTION.", ""]
    .join("\r\n");

const BLOCK = [
  "IMPORTING",
  "   VALUE(IV_NAME) TYPE  STRING DEFAULT '张 & <김>'",
  "   REFERENCE(IV_COUNT) TYPE  I OPTIONAL",
  "EXPORTING",
  "   VALUE(EV_TEXT) TYPE  STRING",
  "TABLES",
  "    ET_LOG STRUCTURE  BAPIRET2 OPTIONAL",
];
const SIGNATURE = {
  importing: [
    { name: "IV_NAME", byValue: true, typing: "TYPE", type: "STRING", default: "'张 & <김>'" },
    { name: "IV_COUNT", typing: "TYPE", type: "I", optional: true },
  ],
  exporting: [{ name: "EV_TEXT", byValue: true, typing: "TYPE", type: "STRING" }],
  tables: [{ name: "ET_LOG", typing: "LIKE", type: "BAPIRET2", optional: true }],
};

Deno.test("function modules are created, read and written", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  await createGroup(fixture, "ztools");
  const buildCreateArgs = (name, overrides = {}) => ({
    functionGroup: "ZTOOLS",
    name,
    description: "Greets",
    ...overrides,
  });
  const readModule = (name, overrides = {}) =>
    fixture.expectSuccess("adt_read_function_module", { name, ...overrides });
  const writeModule = (name, source, overrides = {}) =>
    fixture.expectSuccess("adt_write_function_module_source", { name, source, ...overrides });

  await t.step("SE37 source in any logon language is saved with its complete signature", async () => {
    const headings = ["Local Interface:", "Lokale Schnittstelle:", "本地接口：", "로컬 인터페이스:"];
    for (const [index, heading] of headings.entries()) {
      const name = `Z_SE37_${index}`;
      const [lines, expectedExceptions] = index % 2
        ? [["RAISING", "    CX_STATIC_CHECK"], { raising: ["CX_STATIC_CHECK"] }]
        : [["EXCEPTIONS", "    NOT_FOUND", "    FAILED"], { exceptions: ["NOT_FOUND", "FAILED"] }];
      await fixture.expectSuccess(
        "adt_create_function_module",
        buildCreateArgs(name, { source: buildSe37Source(name, heading, [...BLOCK, ...lines]) }),
      );
      const result = await readModule(name);
      assert.deepEqual(result.signature, { ...SIGNATURE, ...expectedExceptions });
      assert.deepEqual([result.functionGroup, result.version, result.remoteEnabled], ["ZTOOLS", "active", false]);
      assert.doesNotMatch(sap.getSource(name, { version: "active" }), /\*"/);
    }
    const list = await fixture.expectSuccess("adt_list_function_modules", { functionGroup: "ztools", maxResults: 3 });
    assert.deepEqual([list.total, list.modules], [4, ["Z_SE37_0", "Z_SE37_1", "Z_SE37_2"]]);
    assert(list.more);
  });

  await t.step("remoteEnabled is set in the same change, and the description is preserved", async () => {
    const description = `R&D <"it's"> 问候 인사`;
    for (const [name, source] of [["Z_RFC", buildModuleSource("z_rfc")], ["Z_RFC_EMPTY", undefined]]) {
      const result = await fixture.expectSuccess(
        "adt_create_function_module",
        buildCreateArgs(name, { description, source, remoteEnabled: true }),
      );
      assert.equal(result.activated, true);
      const stored = sap.getObject(name);
      assert.deepEqual([stored.remoteEnabled, stored.active, stored.description], [true, true, description]);
      const readResult = await readModule(name);
      assert.deepEqual([readResult.remoteEnabled, readResult.description], [true, description]);
    }
    await writeModule("Z_RFC", "  ev_text = 'x'.");
    assert.equal(sap.getObject("Z_RFC").remoteEnabled, true);
  });

  await t.step("a creation that fails at any step is rolled back, and can be retried", async () => {
    const args = buildCreateArgs("Z_AGAIN", { source: buildModuleSource("z_again"), remoteEnabled: true });
    for (const step of [/^PUT .*z_again\/source/, /^PUT .*z_again\?/, /^POST .*activation\?/]) {
      sap.failNext(step, 400);
      const { isError, json } = await fixture.call("adt_create_function_module", args);
      assert.deepEqual([isError, json.rolledBack, sap.exists("Z_AGAIN"), sap.listLocks()], [true, true, false, []]);
    }
    const byReference = { ...args, source: args.source.replace("VALUE(iv_name)", "iv_name") };
    await fixture.expectFailure("activation", "adt_create_function_module", byReference);
    await fixture.expectFailure("syntax", "adt_create_function_module", {
      ...args,
      source: buildModuleSource("z_again", "  IF 1 = 1."),
    });
    assert(!sap.exists("Z_AGAIN"));
    await fixture.expectSuccess("adt_create_function_module", args);
    await fixture.expectFailure("conflict", "adt_create_function_module", args);
    assert(sap.getObject("Z_AGAIN").active);
  });

  await t.step("a missing group or module, or an invalid SE37 block, changes nothing", async () => {
    sap.clearRequests();
    await fixture.expectFailure(
      "notFound",
      "adt_create_function_module",
      buildCreateArgs("Z_LOST", { functionGroup: "ZNONE" }),
    );
    await fixture.expectFailure("notFound", "adt_list_function_modules", { functionGroup: "ZNONE" });
    await fixture.expectFailure("notFound", "adt_read_function_module", { name: "ZTOOLS" });
    const source = buildSe37Source("z_odd", "Local Interface:", ["IMPORTING", "   VALUE(IV_A) TYPE I SOMETIMES"]);
    const { message } = await fixture.expectFailure(
      "input",
      "adt_create_function_module",
      buildCreateArgs("Z_ODD", { source }),
    );
    assert.match(message, /SOMETIMES/);
    await fixture.expectFailure(
      "input",
      "adt_create_function_module",
      buildCreateArgs("Z_ODD", { source: buildModuleSource("z_other") }),
    );
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("a source without parameters keeps the signature, unless dropSignature is set", async () => {
    addModule(fixture, "Z_BODY");
    await readModule("Z_BODY");
    await writeModule("Z_BODY", "  ev_text = |Hi { iv_name }|.");
    assert.equal(
      sap.getSource("Z_BODY", { version: "active" }),
      buildModuleSource("z_body", "  ev_text = |Hi { iv_name }|."),
    );
    const sourceWithoutSignature = "FUNCTION z_body.\n  RETURN.\nENDFUNCTION.";
    await writeModule("Z_BODY", sourceWithoutSignature);
    assert.equal(sap.getSource("Z_BODY"), buildModuleSource("z_body", "  RETURN."));
    await writeModule("Z_BODY", sourceWithoutSignature, { dropSignature: true });
    assert.equal(sap.getSource("Z_BODY", { version: "active" }), sourceWithoutSignature);
    assert.deepEqual((await readModule("Z_BODY")).signature, {});
  });

  await t.step("a full write requires that the current source was read", async () => {
    addModule(fixture, "Z_PROOF");
    const args = { name: "Z_PROOF", source: "  CLEAR ev_text." };
    await fixture.expectFailure("conflict", "adt_write_function_module_source", args);
    const { revision } = await readModule("Z_PROOF");
    const otherUserSource = buildModuleSource("z_proof", "  ev_text = 'theirs'.");
    sap.saveAs("COLLEAGUE", "Z_PROOF", otherUserSource);
    const { diff } = await fixture.expectFailure("conflict", "adt_write_function_module_source", {
      ...args,
      expectedRevision: revision,
    });
    assert.match(diff, /theirs/);
    assert.equal(sap.getSource("Z_PROOF"), otherUserSource);
    const otherServer = await fixture.startAnotherServer();
    await otherServer.expectSuccess("adt_write_function_module_source", {
      ...args,
      expectedRevision: (await readModule("Z_PROOF")).revision,
    });
    assert.match(sap.getSource("Z_PROOF", { version: "active" }), /CLEAR ev_text/);
  });

  await t.step("existing comments that resemble an SE37 block are preserved", async () => {
    const comments = `* Before 2019:\n${RULER}\n*"*"Local Interface:\n*"  IMPORTING\n*"     VALUE(IV_OLD)\n${RULER}`;
    const buildCommentedSource = (line) => buildModuleSource("z_kept", `${comments}\n  ${line}`);
    addModule(fixture, "Z_KEPT", { source: buildCommentedSource("ev_text = 'a'."), author: "COLLEAGUE" });
    await fixture.expectSuccess("adt_edit_source", {
      objectUri: "Z_KEPT",
      edits: [{ oldString: "'a'", newString: "'b'" }],
    });
    assert.equal(sap.getSource("Z_KEPT"), buildCommentedSource("ev_text = 'b'."));
    await readModule("Z_KEPT");
    await writeModule("Z_KEPT", buildCommentedSource("ev_text = 'c'."));
    assert.equal(sap.getSource("Z_KEPT"), buildCommentedSource("ev_text = 'c'."));
    await writeModule("Z_KEPT", `${comments}\n  ev_text = 'd'.`);
    assert.equal(sap.getSource("Z_KEPT"), buildCommentedSource("ev_text = 'd'."));
  });

  await t.step("an edit can remove the last parameter", async () => {
    addModule(fixture, "Z_LAST", { source: "FUNCTION z_last IMPORTING iv_a TYPE i.\nENDFUNCTION." });
    const edits = [{ oldString: " IMPORTING iv_a TYPE i", newString: "" }];
    await fixture.expectSuccess("adt_edit_source", { objectUri: "FUNC Z_LAST", edits });
    assert.equal(sap.getSource("Z_LAST", { version: "active" }), "FUNCTION z_last.\nENDFUNCTION.");
  });

  await t.step("the generic tools convert SE37 source too", async () => {
    const buildSource = (body) => buildSe37Source("z_general", "Local Interface:", BLOCK, body);
    await fixture.expectSuccess("adt_create_object", {
      ...buildCreateArgs("Z_GENERAL"),
      objectType: "FUNC",
      source: buildSource("  CLEAR ev_text."),
    });
    const objectUri = `${GROUPS_URI}/ztools/fmodules/z_general`;
    assert.equal(
      (await fixture.expectSuccess("adt_syntax_check", { objectUri, source: buildSource("  ev_text = iv_name.") }))
        .valid,
      true,
    );
    const { findings } = await fixture.expectSuccess("adt_syntax_check", {
      objectUri,
      source: buildSource("  ev_text = nothing."),
    });
    assert.equal(findings[0].line, 12);
    await fixture.expectSuccess("adt_write_source", { objectUri, source: buildSource("  ev_text = iv_name.") });
    assert.deepEqual((await readModule("Z_GENERAL")).signature, SIGNATURE);
  });

  await t.step("the source is returned even if the signature cannot be parsed", async () => {
    addModule(fixture, "Z_NEWER", { source: "FUNCTION z_newer\n  SOMEDAY iv_a.\nENDFUNCTION." });
    const { signature, note, body } = await readModule("Z_NEWER");
    assert.equal(signature, undefined);
    assert.match(note, /SOMEDAY/);
    assert.match(body, /2\t {2}SOMEDAY iv_a\./);
  });

  await t.step("a long module is paged, and counts as read after its last page", async () => {
    addModule(fixture, "Z_LONG", {
      source: buildModuleSource("z_long", `* ${"x".repeat(200)}\n`.repeat(300) + "  RETURN."),
    });
    const { next } = await readModule("Z_LONG");
    await fixture.expectFailure("conflict", "adt_write_function_module_source", {
      name: "Z_LONG",
      source: "  CLEAR ev_text.",
    });
    assert.equal((await readModule("Z_LONG", next)).next, undefined);
    await writeModule("Z_LONG", "  CLEAR ev_text.");
  });

  await t.step("a repeated read takes one round trip", async () => {
    await readModule("Z_BODY");
    sap.clearRequests();
    sap.latencyMs = 150;
    await readModule("Z_BODY");
    sap.latencyMs = 0;
    assert.equal(sap.countTrips(), 1);
  });
});

Deno.test("a module is guarded by its own name and by the group that SAP reports", async () => {
  await using fixture = await startFixture();
  addModule(fixture, "Z_IN_SAP_GROUP", { group: "SRFC" });
  addModule(fixture, "BAPI_IN_Z_GROUP");
  fixture.sap.add({ type: "INCL", name: "LZ_ODD_ONE", group: "SRFC" });
  const edits = [{ oldString: "FUNCTION", newString: "function" }];
  for (const name of ["RFC_PING", "Z_IN_SAP_GROUP", "BAPI_IN_Z_GROUP"]) {
    await fixture.expectSuccess("adt_read_function_module", { name });
    await fixture.expectFailure("refused", "adt_write_function_module_source", { name, source: "RETURN." });
  }
  for (const path of ["fmodules/z_in_sap_group", "fmodules/rfc_ping", "includes/lsrfctop", "includes/lz_odd_one"]) {
    const objectUri = `${GROUPS_URI}/ztools/${path}`;
    for (const [tool, args] of [["adt_edit_source", { edits }], ["adt_activate_object", {}]]) {
      const { json, text } = await fixture.call(tool, { objectUri, ...args });
      assert(["refused", "notFound"].includes(json.error), text);
    }
  }
  await fixture.expectFailure("refused", "adt_create_function_module", {
    functionGroup: "SRFC",
    name: "Z_NEW",
    description: "x",
  });
  await fixture.expectFailure("refused", "adt_create_function_module", {
    functionGroup: "ZTOOLS",
    name: "NEW",
    description: "x",
  });
  const restrictedServer = await fixture.startAnotherServer({ ABAP_MCP_ALLOWED_PACKAGES: "ZDEMO" });
  await restrictedServer.expectFailure("refused", "adt_create_function_module", {
    functionGroup: "ZTOOLS",
    name: "Z_N",
    description: "x",
  });
  assert.deepEqual(fixture.listWriteRequests(), []);
});

Deno.test("a module's source is verified after its activation", async () => {
  await using fixture = await startFixture();
  addModule(fixture, "Z_CHECKED");
  await fixture.expectSuccess("adt_read_function_module", { name: "Z_CHECKED" });
  const writeModule = (body) =>
    fixture.expectSuccess("adt_write_function_module_source", {
      name: "Z_CHECKED",
      source: buildModuleSource("Z_CHECKED", body),
      verify: ["atc"],
    });
  const passingResult = await writeModule("  CLEAR ev_text.");
  assert.deepEqual([passingResult.success, passingResult.verified, passingResult.atc.passed], [true, true, true]);
  const failingResult = await writeModule("  BREAK-POINT.");
  assert.deepEqual([failingResult.success, failingResult.verified, failingResult.activated], [false, false, true]);
  assert.deepEqual(failingResult.atc.findings.map(({ objectUri, line }) => [objectUri, line]), [[
    failingResult.objectUri,
    6,
  ]]);
  assert.match(fixture.sap.getSource("Z_CHECKED", { version: "active" }), /BREAK-POINT/);
});

Deno.test("a generated module that is missing from the search is found by its name", async () => {
  await using fixture = await startFixture();
  addModule(fixture, "ENQUEUE_EZORDER", { group: "/1BCDWBEN/SEN4", attributes: { generated: "X" } });
  assert.deepEqual((await fixture.expectSuccess("adt_search_objects", { query: "ENQUEUE_*" })).objects, []);
  const { functionGroup } = await fixture.expectSuccess("adt_read_function_module", { name: "enqueue_ezorder" });
  assert.equal(functionGroup, "/1BCDWBEN/SEN4");
  assert.match(
    (await fixture.expectSuccess("adt_read_source", { objectUri: "ENQUEUE_EZORDER" })).body,
    /FUNCTION enqueue_ezorder/,
  );
  await fixture.expectFailure("notFound", "adt_read_source", { objectUri: "TABL ENQUEUE_EZORDER" });
  await fixture.expectFailure("notFound", "adt_read_function_module", { name: "ENQUEUE_EZNONE" });
});
