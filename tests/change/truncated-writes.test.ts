import assert from "node:assert/strict";
import { addClass, addProgram, buildClassSource, buildEdit, buildProgramSource } from "../support/objects.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("a truncated or misencoded source is refused", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const readSource = async (objectUri) =>
    (await fixture.expectSuccess("adt_read_source", { objectUri })).body.replace(/^\d+\t/gm, "");
  /** Asserts that nothing was locked or saved. */
  async function expectRefusal(kind, tool, args, pattern) {
    const requestCount = fixture.listWriteRequests().length;
    const failure = await fixture.expectFailure(kind, tool, args);
    assert.match(failure.message, pattern);
    assert.deepEqual(fixture.listWriteRequests().slice(requestCount), []);
    return failure;
  }

  await t.step("a placeholder instead of code, in every write tool", async () => {
    const objectUri = addClass(sap, "ZCL_CUT", { methods: 7 });
    const source = (await readSource(objectUri)).replace(
      /text = 'm[1-6] first'\./g,
      '" ... existing code unchanged ...',
    );
    const failure = await expectRefusal("input", "adt_write_source", { objectUri, source }, /Line 16 .*placeholder/);
    assert.equal(failure.wouldRemoveLines, 6);
    await expectRefusal("input", "adt_write_source", { objectUri, source, skipSyntaxCheck: true }, /placeholder/);
    await expectRefusal("input", "adt_apply_changes", { changes: [{ objectUri, source }] }, /placeholder/);
    const replacement = "\" 其余代码保持不变\n text = 'a'.\n text = 'b'.";
    await expectRefusal(
      "input",
      "adt_edit_source",
      buildEdit(objectUri, "text = 'm1 first'.", replacement),
      /placeholder/,
    );

    await fixture.expectSuccess("adt_create_function_group", { name: "ZCUT", description: "Cut", package: "$TMP" });
    const functionModule = { functionGroup: "ZCUT", name: "Z_CUT", description: "Cut" };
    await fixture.expectSuccess("adt_create_function_module", { ...functionModule, source: "WRITE 'a'.\nWRITE 'b'." });
    const body = { name: "Z_CUT", source: "WRITE 'a'.\n* Rest unverändert" };
    await expectRefusal("input", "adt_write_function_module_source", body, /placeholder/);

    const view = "define view entity ZI_CUT as select from zinvoice {\n  key client,\n  customer\n}";
    sap.add({ type: "DDLS", name: "ZI_CUT", source: view });
    await readSource("ZI_CUT");
    for (const comment of ["// 나머지 필드 동일", "/* ... other\n fields ... */", "-- remaining fields"]) {
      const args = { objectUri: "ZI_CUT", source: view.replace(",\n  customer", `\n  ${comment}`) };
      await expectRefusal("input", "adt_write_source", args, /placeholder/);
    }

    const fixedValues = ["A", "B", "C"].map((low) => ({ low, text: `Value ${low}` }));
    const domain = { name: "ZCUT_STATUS", description: "Status", datatype: "CHAR", length: 3, package: "$TMP" };
    await fixture.expectSuccess("adt_create_domain", { ...domain, fixedValues });
    const definition = JSON.parse(await readSource(domain.name));
    definition.fixedValues = [fixedValues[0], { low: "...", text: "other values unchanged" }];
    await expectRefusal("input", "adt_write_source", { objectUri: domain.name, source: definition }, /placeholder/);
  });

  await t.step("a deletion, an ordinary comment and code that is commented out are saved", async () => {
    const objectUri = "ZCL_CUT";
    const source = buildClassSource(objectUri, 5)
      .replace("text = 'm0 first'.", "\" existing logic unchanged\n    text = 'm0 first'.")
      .replace("    text = 'm2 first'.", "* original code\n*    text = 'm2 first'.")
      .replace("text = 'm4 first'.", '" obsolete code removed');
    assert.equal((await fixture.expectSuccess("adt_write_source", { objectUri, source })).removedLines, 6);
    assert.equal(sap.getSource(objectUri, { version: "active" }), source);
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "text = 'm0 first'.", ""));
  });

  await t.step("a comment of any wording instead of a whole routine body, unless an edit quotes the body", async () => {
    const body = ["a", "b", "c", "d"].map((word) => `WRITE '${word}'.`).join("\n");
    const buildClass = (text) => buildClassSource("ZCL_BODY").replace("text = 'm0 first'.", text);
    const buildProgram = (text) => `REPORT zbody.\nFORM run\n  USING id TYPE i.\n${text}\nENDFORM.`;
    addClass(sap, "ZCL_BODY", { source: buildClass(body) });
    addProgram(sap, "ZBODY", { source: buildProgram(body) });
    for (const [objectUri, buildSource] of [["ZCL_BODY", buildClass], ["ZBODY", buildProgram]]) {
      await readSource(objectUri);
      for (const comment of ["keep the existing tax calculation here", "see original", "此处为原有的计算逻辑"]) {
        await expectRefusal(
          "input",
          "adt_write_source",
          { objectUri, source: buildSource(`" ${comment}`) },
          /placeholder/,
        );
      }
    }
    const commentedOut = buildClass(`\n${body}`.replaceAll("\n", "\n*"));
    await fixture.expectSuccess("adt_write_source", { objectUri: "ZCL_BODY", source: commentedOut });
    await fixture.expectSuccess("adt_edit_source", buildEdit("ZBODY", body, '" handled by the caller'));
  });

  await t.step("an ordinary comment beside code that an edit replaces is saved", async () => {
    const edits = [
      ...["* Original code", '" Other methods', '" 保留原有逻辑'].map((
        comment,
      ) => ["WRITE 1.", `${comment}\nWRITE 3.`]),
      ["WRITE 1.\nWRITE 2.", 'WRITE 3. " same as before'],
    ];
    for (const [index, [oldString, newString]] of edits.entries()) {
      const objectUri = addProgram(sap, `ZNOTE${index}`, { source: `REPORT znote${index}.\nWRITE 1.\nWRITE 2.` });
      await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, oldString, newString));
    }
  });

  await t.step("escaped line breaks, line numbers and Markdown fences, with skipSyntaxCheck too", async () => {
    const objectUri = addProgram(sap, "ZENCODED");
    const { body } = await fixture.expectSuccess("adt_read_source", { objectUri });
    const cases = [
      [String.raw`" explain\n WRITE 'second'.`, /\\n instead of a line break.*comment/],
      [body, /line numbers/],
      ["```abap\nWRITE 'second'.\n```", /Markdown code fence/],
    ];
    for (const [source, pattern] of cases) {
      await expectRefusal("input", "adt_write_source", { objectUri, source, skipSyntaxCheck: true }, pattern);
      await expectRefusal("input", "adt_edit_source", buildEdit(objectUri, "WRITE 'first'.", source), pattern);
      const creation = { objectType: "PROG", name: "ZNEW", description: "New", package: "$TMP", source };
      await expectRefusal("input", "adt_create_object", creation, pattern);
    }
    assert.equal(sap.getSource("ZENCODED"), buildProgramSource("ZENCODED"));
  });

  const lines = ["REPORT zpaged.", ...Array.from({ length: 29 }, (_, index) => `WRITE 'line ${index + 2}'.`)];
  const objectUri = addProgram(sap, "ZPAGED", { source: lines.join("\n") });
  const firstPage = lines.slice(0, 10).join("\n");

  await t.step("the revision of a partial read does not permit removing unread lines", async () => {
    const { revision } = await fixture.expectSuccess("adt_read_source", { objectUri, endLine: 10 });
    for (const expectedRevision of [revision, revision.split(":")[0]]) {
      const args = { objectUri, source: firstPage, expectedRevision };
      await expectRefusal("conflict", "adt_write_source", args, /lines 1-10 of 30.* 20 other .* line 11/);
      await expectRefusal("conflict", "adt_apply_changes", { changes: [args] }, /lines 1-10 of 30/);
    }
    lines.splice(4, 1);
    await fixture.expectSuccess("adt_write_source", {
      objectUri,
      source: lines.join("\n"),
      expectedRevision: revision,
    });
  });

  await t.step(
    "read ranges accumulate across `call` processes; a single page does not permit a full write",
    async () => {
      const call = async (tool, args) =>
        JSON.parse(
          (await fixture.runCommand(["call", tool, JSON.stringify({ objectUri, ...args })])).stdout.split("\n")[0],
        );
      await readSource(objectUri);
      const { revision } = await call("adt_read_source", { endLine: 10 });
      const args = { source: firstPage, expectedRevision: revision };
      assert.equal((await call("adt_write_source", args)).error, "conflict");
      const withoutRange = { ...args, expectedRevision: revision.split(":")[0] };
      assert.match((await call("adt_write_source", withoutRange)).message, /not read all/);
      assert.equal(sap.getSource("ZPAGED"), lines.join("\n"));
      await call("adt_read_source", { startLine: 11 });
      assert.equal((await call("adt_write_source", args)).success, true);
      assert.equal(sap.getSource("ZPAGED"), firstPage);
    },
  );
});
