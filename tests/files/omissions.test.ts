import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { addCheckClass } from "../enhancements/support.ts";
import { addProgram, buildProgramSource } from "../support/objects.ts";
import { startWorkspaceFixture } from "./fixture.ts";
import { buildProgramFiles, buildRepositoryXml, buildXml, readFiles, writeFiles } from "./sample.ts";

const buildImplementationXml = (name, spot, extra = "") =>
  buildXml(
    "ENHO",
    `TOOL=BADI_IMPL;SHORTTEXT=Check;SPOT_NAME=${spot};IMPL(ENH_BADI_IMPL_DATA(SPOT_NAME=${spot};
    BADI_NAME=BADI_SD_ORDER_CHECK;IMPL_NAME=${name};IMPL_CLASS=ZCL_ORDER_CHECK;ACTIVE=X;IMPL_SHORTTEXT=Check;${extra}))`,
  );

Deno.test("what an import or export omits or must keep", async (t) => {
  await using fixture = await startWorkspaceFixture();
  const { sap, workspace, expectSuccess, expectFailure, expectQuestion } = fixture;
  function writeDirectory(directory, files) {
    writeFiles(join(workspace, directory), files);
    return { directory, package: "$LIB" };
  }
  const askForImport = async (args) => (await expectQuestion("confirmation", "adt_import_package", args)).message;

  await t.step("an omission needs a confirmation, which covers no later one", async () => {
    const args = writeDirectory("forms", { ...buildProgramFiles("ZFORMS"), "src/zform.sfpf.xml": "<form/>" });
    assert.match(await askForImport(args), /object type SFPF: ZFORM/);
    writeDirectory("forms", { "src/zlost.abap": "", ...buildProgramFiles("ZOUTSIDE", "x", ".") });
    assert.match(await askForImport({ ...args, confirm: true }), /zlost\.abap.*STARTING_FOLDER: zoutside\.prog\.abap/);
    assert.deepEqual(fixture.listWriteRequests(), []);
    assert.equal((await expectSuccess("adt_import_package", { ...args, confirm: true })).objects.created, 1);
  });

  await t.step("files without SAP content and the target package's description need no confirmation", async () => {
    const args = writeDirectory("clean", {
      ...buildProgramFiles("ZCLEAN", "x", "."),
      ".abapgit.xml": buildRepositoryXml().replace("/src/", "/"),
      "package.devc.xml": buildXml("DEVC", "DEVC(CTEXT=Another text;)"),
      "README.md": "",
      "abaplint.json": "{}",
      "docs/usage.md": "",
    });
    const { notCarried } = await expectSuccess("adt_import_package", args);
    assert.deepEqual(notCarried, ["attributes of the target package: $LIB"]);
  });

  await t.step("the advice for an invalid encoding is to correct the file", async () => {
    const args = writeDirectory("latin", { ...buildProgramFiles("ZL"), "src/zl.prog.abap": new Uint8Array([0xe4]) });
    assert.match((await expectFailure("input", "adt_import_package", args)).next, /Correct the file/);
  });

  await t.step("an append to SAP's table needs the confirmation of its host", async () => {
    const values = `DD02V(TABNAME=ZAVBAK;TABCLASS=APPEND;SQLTAB=VBAK;DDTEXT=Note;EXCLASS=1;)
      DD03P_TABLE(DD03P(FIELDNAME=ZZNOTE;DATATYPE=CHAR;LENG=000040;))`;
    const { directory } = writeDirectory("append", { "src/zavbak.tabl.xml": buildXml("TABL", values) });
    const args = { directory, package: "ZDEMO", transport: "SIMK900001" };
    sap.clearRequests();
    assert.match(await askForImport(args), /VBAK, which is not a permitted object/);
    assert.deepEqual(fixture.listWriteRequests(), []);
    await expectSuccess("adt_import_package", { ...args, confirm: true });
    assert(sap.getObject("ZAVBAK").active);
  });

  await t.step("a BAdI implementation is carried, unless it has a filter or its spot is missing", async () => {
    addCheckClass(sap);
    const xml = buildImplementationXml("ZIMPL", "ES_SD_ORDER");
    const { directory } = writeDirectory("badi", {
      "src/zimpl.enho.xml": xml,
      "src/zfiltered.enho.xml": buildImplementationXml("ZFILTERED", "ES_SD_ORDER", "FILTERS(item(FILTER_NAME=A;))"),
      "src/zhook.enho.xml": buildXml("ENHO", "TOOL=HOOK_IMPL;"),
      "src/zspot.enhs.xml": buildXml("ENHS", "TOOL=BADI_DEF;"),
      "src/zorphan.enho.xml": buildImplementationXml("ZORPHAN", "ZSPOT"),
    });
    const args = { directory, package: "ZDEMO", transport: "SIMK900001" };
    const message = await askForImport(args);
    for (const expected of [/FILTERS\): ZFILTERED/, /HOOK_IMPL\): ZHOOK/, /ENHS ZSPOT\): ZORPHAN/, /BADI_SD_ORDER/]) {
      assert.match(message, expected);
    }
    assert.equal((await expectSuccess("adt_import_package", { ...args, confirm: true })).objects.created, 1);
    await expectSuccess("adt_export_package", { directory: "demo", package: "ZDEMO" });
    assert.equal(readFiles(join(workspace, "demo"))["src/zimpl.enho.xml"].replace(/^\uFEFF|\n */g, ""), xml);
  });

  await t.step("a function module that the files no longer have is named", async () => {
    const args = { directory: "demo", package: "ZDEMO" };
    await expectSuccess("adt_export_package", args);
    const xml = readFiles(join(workspace, "demo"))["src/zinvoice_util.fugr.xml"];
    writeDirectory("demo", { "src/zinvoice_util.fugr.xml": xml.replace(/<FUNCTIONS>[^]*<\/FUNCTIONS>/, "") });
    rmSync(join(workspace, "demo/src/zinvoice_util.fugr.z_invoice_due_date.abap"));
    const { notCarried } = await expectSuccess("adt_import_package", args);
    assert.deepEqual(notCarried, ["deletion of function module: Z_INVOICE_DUE_DATE"]);
  });

  const args = { directory: "work", package: "$LIB" };
  const sourcePath = join(workspace, "work/src/zjob.prog.abap");
  async function importAndUndoEdit() {
    writeFiles(workspace, { "work/src/zjob.prog.abap": `${readFileSync(sourcePath, "utf8")}* only copy\n` });
    await expectSuccess("adt_import_package", args);
    await expectSuccess("adt_undo");
  }
  addProgram(sap, "ZJOB", { package: "$LIB" });
  await expectSuccess("adt_export_package", args);

  await t.step("after an undo, deleting the file discards the edit", async () => {
    await importAndUndoEdit();
    rmSync(sourcePath);
    assert.equal((await expectSuccess("adt_export_package", args)).localEdits, undefined);
    assert(existsSync(sourcePath));
  });

  await t.step("after an undo and another user's change, an export keeps the edit", async () => {
    await importAndUndoEdit();
    sap.saveAs("COLLEAGUE", "ZJOB", buildProgramSource("ZJOB", "remote"));
    assert.equal((await expectSuccess("adt_export_package", args)).conflicts, "PROG ZJOB");
    assert.match(readFileSync(sourcePath, "utf8"), /only copy/);
  });

  await t.step("a conflict with a draft, which no export fetches, says so", async () => {
    rmSync(sourcePath, { force: true });
    await expectSuccess("adt_export_package", args);
    sap.saveAs("COLLEAGUE", "ZJOB", buildProgramSource("ZJOB", "draft"), { activate: false });
    writeFiles(workspace, { "work/src/zjob.prog.abap": buildProgramSource("ZJOB", "local") });
    const { message, next } = await expectFailure("conflict", "adt_import_package", args);
    assert.match(`${message} ${next}`, /ZJOB \(inactive draft\).*no drafts/);
  });

  await t.step("the unbatched requests of a repeated export do not grow with the programs", async () => {
    async function countUnbatchedPosts() {
      await expectSuccess("adt_export_package", args);
      sap.clearRequests();
      const { notCarried } = await expectSuccess("adt_export_package", args);
      return [sap.requests.filter(({ path }) => /nodestructure|datapreview/.test(path)).length, notCarried];
    }
    addProgram(sap, "ZSCREEN", { package: "$LIB", attributes: { "screen.0100": "Start" } });
    const [countBefore] = await countUnbatchedPosts();
    for (const name of ["ZA", "ZB", "ZC"]) addProgram(sap, name, { package: "$LIB" });
    const [count, notCarried] = await countUnbatchedPosts();
    assert.equal(count, countBefore);
    assert(notCarried.includes("screen: ZSCREEN"), notCarried);
  });
});
