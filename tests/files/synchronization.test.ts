import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { addProgram, buildProgramSource } from "../support/objects.ts";
import { startWorkspaceFixture } from "./fixture.ts";
import { buildProgramFiles, buildRepositoryXml, buildXml, readFiles, writeFiles } from "./sample.ts";

const SOURCE = "REPORT zjob.\nWRITE 'a'.\nWRITE 'b'.\nWRITE 'c'.\nWRITE 'd'.\nWRITE 'e'.";

Deno.test("files and SAP that change independently", async (t) => {
  await using fixture = await startWorkspaceFixture();
  const { sap, workspace, expectSuccess, expectFailure, expectQuestion } = fixture;
  const args = { directory: "work", package: "$LIB" };
  const readFile = (name) => readFileSync(join(workspace, "work/src", name), "utf8");
  const editFile = (name, from, to) =>
    writeFiles(workspace, { [`work/src/${name}`]: readFile(name).replace(from, to) });
  addProgram(sap, "ZJOB", { package: "$LIB", source: SOURCE, description: "Job" });
  addProgram(sap, "ZOTHER", { package: "$LIB" });
  await expectSuccess("adt_export_package", args);

  await t.step("a local edit survives an export that updates another file", async () => {
    editFile("zjob.prog.abap", "'a'", "'local'");
    sap.saveAs("COLLEAGUE", "ZOTHER", buildProgramSource("ZOTHER", "second"));
    const { filesWritten, localEdits } = await expectSuccess("adt_export_package", args);
    assert.deepEqual([filesWritten, localEdits], [1, "PROG ZJOB"]);
    assert.match(readFile("zjob.prog.abap") + readFile("zother.prog.abap"), /'local'[^]*'second'/);
  });

  await t.step("another user's change is a conflict with its diff, until the file has it too", async () => {
    sap.saveAs("COLLEAGUE", "ZJOB", SOURCE.replace("'e'", "'remote'"));
    assert.equal((await expectSuccess("adt_export_package", args)).conflicts, "PROG ZJOB");
    const { conflicts } = await expectFailure("conflict", "adt_import_package", args);
    assert.match(conflicts[0].diff, /-WRITE 'e'\.\n\+WRITE 'remote'\./);
    assert.deepEqual(fixture.listWriteRequests(), []);
    editFile("zjob.prog.abap", "'e'", "'remote'");
    assert.deepEqual((await expectSuccess("adt_import_package", args)).objects, {
      created: 0,
      updated: 1,
      unchanged: 2,
    });
    assert.match(sap.getSource("ZJOB", { version: "active" }), /'local'[^]*'remote'/);
  });

  await t.step("after an undo, the edit stays in its file and can be imported again", async () => {
    await expectSuccess("adt_undo");
    assert.equal((await expectSuccess("adt_export_package", args)).localEdits, "PROG ZJOB");
    await expectSuccess("adt_import_package", args);
    assert.match(sap.getSource("ZJOB"), /'local'/);
  });

  await t.step("a save between the comparison and the lock is a conflict", async () => {
    editFile("zother.prog.abap", "second", "third");
    sap.afterNext(
      /^GET \S*zother\/source\/main/,
      () => sap.saveAs("COLLEAGUE", "ZOTHER", buildProgramSource("ZOTHER", "late")),
    );
    await expectFailure("conflict", "adt_import_package", args);
    assert.match(sap.getSource("ZOTHER"), /late/);
    rmSync(join(workspace, "work/src/zother.prog.abap"));
    await expectSuccess("adt_export_package", args);
  });

  await t.step("a failure rolls back texts, descriptions and creations", async () => {
    editFile("zjob.prog.abap", "'b'", "'again'");
    editFile("zjob.prog.xml", ">Job<", ">Renamed<");
    writeFiles(join(workspace, "work"), buildProgramFiles("ZNEW", "x'. no statement. WRITE 'y"));
    assert((await expectFailure("syntax", "adt_import_package", args)).rolledBack);
    assert.deepEqual([sap.exists("ZNEW"), sap.getObject("ZJOB").description, sap.listInactive()], [false, "Job", []]);
    assert.doesNotMatch(sap.getSource("ZJOB"), /again/);
    writeFiles(join(workspace, "work"), buildProgramFiles("ZNEW"));
    await expectSuccess("adt_import_package", args);
    assert.equal(sap.getObject("ZJOB").description, "Renamed");
  });

  await t.step("an object without an export record is neither overwritten nor overwrites", async () => {
    const otherArgs = { ...args, directory: "clone" };
    writeFiles(join(workspace, "clone"), buildProgramFiles("ZNEW", "cloned"));
    assert.equal((await expectSuccess("adt_export_package", otherArgs)).conflicts, "PROG ZNEW");
    assert.match((await expectQuestion("confirmation", "adt_import_package", otherArgs)).message, /PROG ZNEW/);
    assert.match(sap.getSource("ZNEW"), /first/);
    await expectSuccess("adt_import_package", { ...otherArgs, confirm: true });
    assert.match(sap.getSource("ZNEW"), /cloned/);
  });

  await t.step("a deleted file deletes nothing, and a deleted object is not recreated unasked", async () => {
    await expectSuccess("adt_export_package", args);
    for (const suffix of ["abap", "xml"]) rmSync(join(workspace, `work/src/zjob.prog.${suffix}`));
    sap.remove("ZOTHER");
    const { message } = await expectQuestion("confirmation", "adt_import_package", args);
    assert.match(message, /deleted.*PROG ZOTHER.*deletion of object: PROG ZJOB/);
    await expectSuccess("adt_import_package", { ...args, confirm: true });
    assert(sap.exists("ZJOB") && sap.exists("ZOTHER"));
  });

  await t.step("a table's attribute that the file lacks is named, and not removed unasked", async () => {
    const source =
      "@EndUserText.label : 'Row'\ndefine structure zrow {\n  id : abap.char(3)\n    with value help zhelp;\n}";
    sap.add({ type: "TABL/DS", name: "ZROW", package: "$LIB", source });
    assert((await expectSuccess("adt_export_package", args)).notCarried.includes("value help: ZROW"));
    editFile("zrow.tabl.xml", "<LENG>000003", "<LENG>000004");
    assert.match((await expectQuestion("confirmation", "adt_import_package", args)).message, /ZROW \(value help\)/);
  });
});

Deno.test("directories, packages and commands", async (t) => {
  await using fixture = await startWorkspaceFixture();
  const { sap, workspace, expectSuccess, expectFailure } = fixture;
  const writeDirectory = (
    directory,
    files,
  ) => (writeFiles(join(workspace, directory), files), { directory, package: "$LIB" });

  await t.step("a malformed file is named before any request", async () => {
    const files = buildProgramFiles("ZBAD");
    const xml = files["src/zbad.prog.xml"];
    const cases = [
      ["zbad.prog.xml", xml.slice(0, -20), /not well-formed/],
      ["zbad.prog.xml", xml.replace("</NAME>", "</SUBC>"), /unexpected <\/SUBC>/],
      ["zbad.prog.xml", xml.replace("ZBAD", "ZCOPY"), /NAME is ZCOPY/],
      ["zbad.prog.abap", new Uint8Array([0x57, 0xe4, 0x2e]), /UTF-8/],
      ["zlone.clas.abap", "CLASS zlone DEFINITION.", /zlone\.clas\.xml is missing/],
      ["z%2e%2e#x.msag.xml", buildXml("MSAG", "T100A(STEXT=x;)"), /not a valid object name/],
      ["zd.doma.xml", buildXml("DOMA", "DD01V(DATATYPE=CHAR;LENG=many;)"), /LENG/],
      [
        "zt.tabl.xml",
        buildXml("TABL", "DD02V(TABCLASS=INTTAB;)DD03P_TABLE(DD03P(FIELDNAME=A : B;ROLLNAME=C;))"),
        /FIELDNAME/,
      ],
    ];
    for (const [index, [name, content, reason]] of cases.entries()) {
      const args = writeDirectory(`bad${index}`, { ...files, [`src/${name}`]: content });
      const { message } = await expectFailure("input", "adt_import_package", args);
      assert(message.includes(`bad${index}/src/${name}`) && reason.test(message), message);
    }
    const manyFiles = Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [`z${index}.prog.xml`, ""]));
    await expectFailure("limit", "adt_import_package", writeDirectory("many", manyFiles));
    assert.deepEqual(sap.requests, []);
  });

  await t.step("a BOM, CRLF, UTF-16, upper-case names and a Windows path make no difference", async () => {
    const [source, xml] = Object.values(buildProgramFiles("ZSAVED", "größe"));
    writeDirectory("windows/copy", {
      "ZSAVED.PROG.ABAP": `\uFEFF${source.replaceAll("\n", "\r\n")}`,
      "ZSaved.Prog.Xml": new Uint8Array(Uint16Array.from(`\uFEFF${xml}`, (each) => each.charCodeAt(0)).buffer),
    });
    await expectSuccess("adt_import_package", { directory: ".\\windows\\copy\\", package: "$lib" });
    assert.equal(sap.getSource("ZSAVED").replaceAll("\r", ""), source.trimEnd());
    await expectSuccess("adt_export_package", { directory: "windows/copy", package: "$LIB" });
    assert.deepEqual(readdirSync(join(workspace, "windows/copy")).sort(), [
      ".abapgit.xml",
      "ZSAVED.PROG.ABAP",
      "ZSaved.Prog.Xml",
      "package.devc.xml",
    ]);
  });

  await t.step("what is not carried is named, also in the transport question", async () => {
    const args = writeDirectory("screens", {
      ...buildProgramFiles("ZSCREEN"),
      "src/zscreen.prog.xml": buildXml(
        "PROG",
        "PROGDIR(NAME=ZSCREEN;FIXPT=X;SECU=ZADM;)DYNPROS(item(DNUM=0100;))I18N_TPOOL(item(LANGUAGE=D;))",
      ),
      "src/zscreen.prog.screen_0100.abap": "PROCESS BEFORE OUTPUT.",
      "src/zform.sfpf.xml": "<form/>",
      "src/zsecret.sfpf.xml": "<form/>",
      ".abapgit.xml": buildRepositoryXml("PREFIX", "IGNORE(item=/src/zsecret*;)"),
    });
    const { notCarried } = await fixture.expectQuestion("transport", "adt_import_package", {
      ...args,
      package: "ZDEMO",
    });
    const labels = ["DYNPROS", "I18N_TPOOL", "PROGDIR/SECU", "file *.screen_0100.abap"];
    assert.deepEqual(notCarried, [...labels.map((label) => `${label}: ZSCREEN`), "object type SFPF: ZFORM"]);
    const result = await expectSuccess(
      "adt_import_package",
      await fixture.askForConfirmation("adt_import_package", { ...args, package: "ZDEMO", transport: "SIMK900001" }),
    );
    assert.deepEqual([result.transport, result.notCarried], ["SIMK900001", notCarried]);
  });

  await t.step("a name that is not permitted refuses the whole import", async () => {
    sap.clearRequests();
    const args = writeDirectory("foreign", { ...buildProgramFiles("ZFINE"), ...buildProgramFiles("RSFOREIGN") });
    await expectFailure("refused", "adt_import_package", args);
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("an import that outlasts the response timeout is collected by a repeat", async () => {
    const args = writeDirectory("slow", buildProgramFiles("ZSLOW"));
    fixture.configure({ ABAP_MCP_ANSWER_WITHIN: "0.02" });
    sap.latencyMs = 10;
    let result = await expectSuccess("adt_import_package", args);
    assert(result.stillRunning);
    while (result.stillRunning) result = await expectSuccess("adt_import_package", args);
    assert.deepEqual([result.objects.created, sap.getObject("ZSLOW").active], [1, true]);
    sap.latencyMs = 0;
    fixture.configure({ ABAP_MCP_ANSWER_WITHIN: undefined });
  });

  await t.step("each folder logic names the subpackages", async () => {
    for (const [logic, expected] of [["MIXED", "$LIB_INNER"], ["FULL", "$INNER"]]) {
      const files = {
        ".abapgit.xml": buildRepositoryXml(logic),
        ...buildProgramFiles(`Z${logic}`, "x", "src/outer/inner"),
      };
      await expectSuccess("adt_import_package", writeDirectory(logic, files));
      assert.equal(sap.getObject(`Z${logic}`).package, expected);
    }
    writeDirectory("prefix", { ".abapgit.xml": buildRepositoryXml() });
    await expectFailure("input", "adt_export_package", { directory: "prefix", package: "$LIB" });
  });

  await t.step("the commands need no workspace, and a new directory gets a fitting folder logic", async () => {
    fixture.configure({ ABAP_MCP_WORKSPACE: undefined });
    const directory = join(fixture.directory, "elsewhere");
    assert.equal((await fixture.runCommand(["export", "$LIB", directory])).code, 0);
    assert.match(readFiles(directory)[".abapgit.xml"], /FULL/);
    assert(existsSync(join(directory, "src/outer/inner/zfull.prog.abap")));
    writeFiles(directory, { ...buildProgramFiles("ZCOMMAND"), "src/zform.sfpf.xml": "" });
    const { code, stderr } = await fixture.runCommand(["import", directory, "$LIB"]);
    assert.deepEqual([code, stderr, sap.exists("ZCOMMAND")], [0, "Not carried: object type SFPF: ZFORM\n", true]);
    writeFiles(directory, { "src/a\x1b[2J.sfpf.xml": "" });
    assert.match((await fixture.runCommand(["import", directory, "$LIB"])).stderr, /SFPF: A \[2J/);
  });
});
