import assert from "node:assert/strict";
import {
  ACTIVATION,
  addClass,
  addProgram,
  buildClassSource,
  buildEdit,
  buildProgramSource,
  CHECK,
  getClassUri,
} from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("writing", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;

  await t.step("an edit is checked, saved and activated, and returns its diff", async () => {
    const objectUri = addClass(sap, "ZCL_EDITED");
    const result = await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(objectUri, "first", "second", { method: "m1" }),
    );
    assert.deepEqual([result.success, result.written, result.activated, result.transport], [true, true, true, null]);
    assert.match(result.diff, /^-.*'m1 first'.*\n\+.*'m1 second'/m);
    assert.equal(
      sap.getSource("ZCL_EDITED", { version: "active" }),
      buildClassSource("ZCL_EDITED").replace("m1 first", "m1 second"),
    );
    assert(!sap.requests.some(({ path }) => path.includes("transportchecks")));
    assert.deepEqual(
      fixture.readAuditLog().map(({ user, tool, object, status, changeId }) => [user, tool, object, status, changeId]),
      [
        ["DEVELOPER", "adt_edit_source", "CLAS ZCL_EDITED", "success", result.changeId],
      ],
    );
  });

  await t.step("each oldString must match exactly once, or nothing is saved", async () => {
    const before = sap.getSource("ZCL_EDITED");
    assert.equal(
      (await fixture.expectFailure("input", "adt_edit_source", buildEdit("ZCL_EDITED", "text = ", "text ="))).matches
        .length,
      2,
    );
    const edits = [{ oldString: "m0 first", newString: "m0 other" }, {
      oldString: "text = 'm1 secnod'",
      newString: "",
    }];
    assert.match(
      JSON.stringify(
        (await fixture.expectFailure("input", "adt_edit_source", { objectUri: "ZCL_EDITED", edits })).nearest,
      ),
      /m1 second/,
    );
    assert.equal(sap.getSource("ZCL_EDITED"), before);
  });

  await t.step("a syntax error prevents the save and reports its line", async () => {
    const before = sap.getSource("ZCL_EDITED");
    const { written, errors } = await fixture.expectFailure(
      "syntax",
      "adt_edit_source",
      buildEdit("ZCL_EDITED", "text = 'm0", "nope = 'm0"),
    );
    assert.deepEqual([written, errors[0].line], [false, 8]);
    assert.deepEqual([sap.getSource("ZCL_EDITED"), sap.listInactive(), sap.listLocks()], [before, [], []]);
  });

  await t.step("a syntax check that SAP did not process prevents the save", async () => {
    const body =
      `<c:checkRunReports xmlns:c="x"><c:checkReport c:status="notProcessed" c:statusText="Kein Hauptprogramm"/></c:checkRunReports>`;
    for (const responseBody of [body, `<c:checkRunReports xmlns:c="x"/>`]) {
      sap.failNext(CHECK, { status: 200, body: responseBody, headers: { "content-type": "application/xml" } });
      assert.match(
        (await fixture.expectFailure("syntax", "adt_edit_source", buildEdit("ZCL_EDITED", "m0 first", "m0 x"))).message,
        /did not check/,
      );
    }
    assert.doesNotMatch(sap.getSource("ZCL_EDITED"), /m0 x/);
  });

  await t.step("warnings do not prevent a save, and oldString matches with LF or CRLF", async () => {
    const objectUri = addProgram(sap, "ZLEGACY", { source: "REPORT zlegacy.\nDATA a TYPE i.\nMOVE 1 TO a.\nWRITE a." });
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "TO a.\nWRITE a.", "TO a.\nWRITE / a."));
    const { warnings } = await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit(objectUri, "TO a.\r\nWRITE / a.", "TO a.\r\nWRITE /5 a."),
    );
    assert.equal(warnings[0].line, 3);
    assert.equal(sap.getSource("ZLEGACY"), "REPORT zlegacy.\nDATA a TYPE i.\nMOVE 1 TO a.\nWRITE /5 a.");
  });

  await t.step("an overlong line is reported before any lock request", async () => {
    sap.clearRequests();
    assert.equal(
      (await fixture.expectFailure(
        "input",
        "adt_edit_source",
        buildEdit("PROG ZLEGACY", "WRITE /5 a.", `WRITE '${"x".repeat(250)}'.`),
      ))
        .line,
      4,
    );
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("non-ASCII text and markup characters are stored verbatim", async () => {
    const text = `发票 송장 <a href="x">&amp; $& %2f 😀`;
    await fixture.expectSuccess("adt_create_object", {
      objectType: "PROG",
      name: "zwords",
      description: `发票 송장 & < > " '`,
      package: "$tmp",
      source: buildProgramSource("zwords", text),
    });
    assert.equal(sap.getSource("ZWORDS"), buildProgramSource("zwords", text));
    assert.equal(
      (await fixture.expectSuccess("adt_get_object_structure", { objectUri: "ZWORDS" })).description,
      `发票 송장 & < > " '`,
    );
  });

  await t.step("drafts that depend on each other are saved unchecked and activated together", async () => {
    const createInterfaceSource = (name, referencedName) =>
      `INTERFACE ${name} PUBLIC.\n  DATA other TYPE REF TO ${referencedName}.\nENDINTERFACE.`;
    const createInterface = (name, referencedName) =>
      fixture.expectSuccess("adt_create_object", {
        objectType: "INTF",
        name,
        description: "d",
        package: "$TMP",
        source: createInterfaceSource(name, referencedName),
        skipSyntaxCheck: true,
      });
    assert.equal((await createInterface("zif_hen", "zif_egg")).activated, false);
    assert.equal(
      (await fixture.expectFailure("activation", "adt_activate_object", { objectUri: "ZIF_HEN" })).errors[0].line,
      2,
    );
    await createInterface("zif_egg", "zif_hen");
    assert.deepEqual(
      (await fixture.expectSuccess("adt_search_objects", { inactive: true })).objects.map(({ name }) => name).sort(),
      [
        "ZIF_EGG",
        "ZIF_HEN",
      ],
    );
    await fixture.expectSuccess("adt_activate_object", { objectUris: ["ZIF_HEN", "ZIF_EGG"] });
    assert.deepEqual(sap.listInactive(), []);
  });

  await t.step("a failed activation after a save reports written: true and activated: false", async () => {
    const objectUri = addProgram(sap, "ZHALF");
    const responseBodies = [
      `<m:messages xmlns:m="x"><m:properties activationExecuted="false"/></m:messages>`,
      `<m:messages xmlns:m="x"><msg type="A"><shortText><txt>Abbruch</txt></shortText></msg></m:messages>`,
      `<surprise/>`,
    ];
    for (const [index, body] of responseBodies.entries()) {
      sap.failNext(ACTIVATION, { status: 200, body, headers: { "content-type": "application/xml" } }, { times: 2 });
      const result = await fixture.expectFailure(
        "activation",
        "adt_edit_source",
        buildEdit(objectUri, "'.", `${index}'.`),
      );
      sap.clearFaults();
      assert.deepEqual([result.written, result.activated, result.success], [true, false, false]);
      assert.deepEqual(sap.listInactive(), ["ZHALF"]);
    }
    await fixture.expectSuccess("adt_activate_object", { objectUri });
    assert.equal(sap.getSource("ZHALF", { version: "active" }), buildProgramSource("ZHALF", "first012"));
  });

  await t.step("the first write to a missing test include creates it", async () => {
    const source = "CLASS ltc DEFINITION FOR TESTING.\nENDCLASS.\nCLASS ltc IMPLEMENTATION.\nENDCLASS.";
    await fixture.expectSuccess("adt_write_source", {
      objectUri: `${getClassUri("ZCL_EDITED")}/includes/testclasses`,
      source,
    });
    assert.equal(sap.getSource("ZCL_EDITED", { include: "testclasses", version: "active" }), source);
  });

  await t.step("an include with several main programs asks for mainProgram", async () => {
    sap.add({ type: "INCL", name: "ZSHARED", source: "WRITE 'first'." });
    addProgram(sap, "ZUSER_A", { source: "REPORT zuser_a.\nINCLUDE zshared." });
    await fixture.expectSuccess("adt_edit_source", buildEdit("ZSHARED", "first", "second"));
    addProgram(sap, "ZUSER_B", { source: "REPORT zuser_b.\nINCLUDE zshared." });
    const { options } = await fixture.expectQuestion(
      "missing_inputs",
      "adt_edit_source",
      buildEdit("ZSHARED", "second", "third"),
    );
    assert.deepEqual(options.map(({ mainProgram }) => mainProgram), ["ZUSER_A", "ZUSER_B"]);
    await fixture.expectFailure(
      "input",
      "adt_edit_source",
      buildEdit("ZSHARED", "second", "third", { mainProgram: "ZHALF" }),
    );
    await fixture.expectSuccess("adt_edit_source", buildEdit("ZSHARED", "second", "third", { mainProgram: "zuser_b" }));
    assert.equal(sap.getSource("ZSHARED", { version: "active" }), "WRITE 'third'.");
  });

  await t.step("a creation asks for its package before any request", async () => {
    sap.clearRequests();
    const question = await fixture.expectQuestion("package", "adt_create_object", {
      objectType: "CLAS",
      name: "ZCL_NEW",
      description: "d",
    });
    assert.deepEqual([question.needsClarification, question.tool, question.object], [
      true,
      "adt_create_object",
      "ZCL_NEW",
    ]);
    assert.deepEqual(question.options.map(({ action, requiredInputs }) => [action, requiredInputs]), [
      ["create_package", ["name", "superPackage", "description"]],
      ["keep_local", undefined],
    ]);
    assert.deepEqual(sap.requests, []);
  });

  await t.step("a failed creation is rolled back, so that a retry succeeds", async () => {
    const args = {
      objectType: "CLAS",
      name: "ZCL_NEW",
      description: "d",
      package: "$TMP",
      source: buildClassSource("ZCL_NEW"),
    };
    assert.equal(
      (await fixture.expectFailure("syntax", "adt_create_object", {
        ...args,
        source: args.source.replace("text = ", "nope = "),
      }))
        .rolledBack,
      true,
    );
    assert(!sap.exists("ZCL_NEW"));
    await fixture.expectSuccess("adt_create_object", args);
    assert.equal(sap.getSource("ZCL_NEW", { version: "active" }), args.source);
    await fixture.expectFailure("conflict", "adt_create_object", { ...args, source: buildClassSource("ZCL_NEW", 1) });
    assert.equal(sap.getSource("ZCL_NEW"), args.source);
  });

  await t.step("a lost response to a creation never deletes an existing object of that name", async () => {
    sap.failNext(/^POST \S*\/oo\/classes\?/, "dropAfter");
    const result = await fixture.expectFailure("unreadable", "adt_create_object", {
      objectType: "CLAS",
      name: "ZCL_NEW",
      description: "d",
      package: "$TMP",
      source: buildClassSource("ZCL_NEW", 1),
    });
    assert.equal(result.created, "unknown");
    assert.equal(sap.getSource("ZCL_NEW"), buildClassSource("ZCL_NEW"));
  });

  await t.step("a created object that the rollback cannot delete is reported in notPutBack", async () => {
    sap.failNext("PUT", 500);
    sap.failNext("DELETE", 500, { times: 2 });
    const result = await fixture.expectFailure("sap", "adt_create_object", {
      objectType: "PROG",
      name: "ZSTUCK",
      description: "d",
      package: "$TMP",
      source: buildProgramSource("ZSTUCK"),
    });
    assert.deepEqual([result.created, result.rolledBack, result.notPutBack[0].object], [true, false, "program ZSTUCK"]);
    assert.deepEqual([sap.exists("ZSTUCK"), sap.listLocks()], [true, []]);
  });

  await t.step("an empty object can be written without being read", async () => {
    await fixture.expectSuccess("adt_create_object", {
      objectType: "CLAS",
      name: "ZCL_SHELL",
      description: "d",
      package: "$TMP",
    });
    await fixture.expectSuccess("adt_write_source", {
      objectUri: "CLAS ZCL_SHELL",
      source: buildClassSource("ZCL_SHELL"),
    });
    assert.equal(sap.getSource("ZCL_SHELL", { version: "active" }), buildClassSource("ZCL_SHELL"));
  });

  await t.step("invalid or overlong names and descriptions are rejected", async () => {
    const args = { objectType: "CLAS", name: "ZCL_OK", description: "d", package: "$TMP" };
    for (
      const invalidArgs of [{ name: `Z${"X".repeat(30)}` }, { name: 'Z"/><x' }, { description: "d".repeat(61) }, {
        description: "a\nb",
      }]
    ) {
      await fixture.expectFailure("input", "adt_create_object", { ...args, ...invalidArgs });
    }
    await fixture.expectFailure("unsupported", "adt_create_object", { ...args, objectType: "SSFO" });
  });
});

Deno.test("a German logon sets the master language, and results do not depend on message texts", async () => {
  await using fixture = await startFixture({ settings: { SAP_LANGUAGE: "de" } });
  await fixture.expectSuccess("adt_create_object", {
    objectType: "PROG",
    name: "ZDE",
    description: "Größe",
    package: "$TMP",
    source: buildProgramSource("ZDE"),
  });
  assert.equal(fixture.sap.getObject("ZDE").masterLanguage, "DE");
  await fixture.expectFailure("syntax", "adt_edit_source", buildEdit("ZDE", "'first'", "nope"));
  assert(fixture.sap.requests.every(({ query }) => query["sap-language"] === "DE" && query["sap-client"] === "001"));
});

Deno.test("advice and questions are localized in Chinese and Korean", async () => {
  for (
    const [settings, script] of [[{ SAP_LANGUAGE: "ZH" }, /\p{Script=Han}/u], [
      { ABAP_MCP_LANG: "ko" },
      /\p{Script=Hangul}/u,
    ]]
  ) {
    await using fixture = await startFixture({ settings });
    assert.match(
      (await fixture.expectFailure("refused", "adt_edit_source", buildEdit("PROG RSPARAM", "a", "b"))).next,
      script,
    );
    const question = await fixture.expectQuestion(
      "transport",
      "adt_edit_source",
      buildEdit("ZCL_INVOICE", "VALUE 19", "VALUE 20"),
    );
    for (const text of [question.message, question.options[0].label, question.options[0].description]) {
      assert.match(text, script);
    }
  }
});

Deno.test("7.40 and 7.50 accept writes only with the stateful session enhancement", async () => {
  for (const release of ["740", "750"]) {
    await using fixture = await startFixture({ sim: { release }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    const change = buildEdit(addProgram(fixture.sap, "ZOLD"), "first", "second");
    assert.match((await fixture.expectFailure("unsupported", "adt_edit_source", change)).next, /abapfs_extensions/);
    assert.equal(fixture.sap.requests.filter(({ method }) => method === "PUT").length, 1);
    fixture.sap.switches.statefulEnhancement = true;
    await fixture.expectSuccess("adt_edit_source", change);
    await fixture.expectSuccess(
      "adt_edit_source",
      buildEdit("ZCL_INVOICE", "VALUE 19", "VALUE 20", { transport: fixture.sap.listTransports()[0].tasks[0].number }),
    );
    assert.deepEqual([
      fixture.sap.getSource("ZOLD", { version: "active" }),
      fixture.sap.listInactive(),
      fixture.sap.listLocks(),
    ], [
      buildProgramSource("ZOLD", "second"),
      [],
      [],
    ]);
  }
});
