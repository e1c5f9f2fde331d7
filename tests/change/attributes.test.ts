import assert from "node:assert/strict";
import { replaceDefinitionLabel } from "../../src/abap/ddl-label.ts";
import { inferProgramType } from "../../src/abap/program-type.ts";
import { startFixture } from "../support/fixture.ts";
import { addProgram } from "../support/objects.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";

const TOOL = "adt_set_attributes";
const transport = "SIMK900001";
const MODULE_POOL = "PROGRAM sapmzdialog.\nMODULE status_0100 OUTPUT.\nENDMODULE.";

Deno.test("a source implies its program type", () => {
  const cases = [
    ["REPORT z.\nMODULE m OUTPUT.\nENDMODULE.", undefined],
    ["* PROGRAM z.\nREPORT z.", undefined],
    ["program z.\nSTART-OF-SELECTION.", undefined],
    ["PROGRAM z.\nWRITE: 1.", undefined],
    ["PROGRAM z.\nPARAMETERS p TYPE i.", undefined],
    ["INCLUDE zreport_top.", undefined],
    ["", undefined],
    ['" Pool\nINCLUDE mzdialogtop.', "modulePool"],
    ["PROGRAM z.\nMODULE m INPUT.\nENDMODULE.\nFORM f.\nENDFORM.", "modulePool"],
    ["PROGRAM z.\nFORM f.\nWRITE 1.\nENDFORM.", "subroutinePool"],
  ];
  for (const [source, expected] of cases) assert.equal(inferProgramType(source), expected, source);
});

Deno.test("only the label of a whole definition is replaced", () => {
  const label = "@EndUserText.label: 'It''s {old}'";
  const cases = [
    [`${label}\ndefine view v {}`, true],
    [`@A.b: { c: #X, d: [{ e: true }] } @F: #(G) @H: -1\n${label}\ndefine view v {}`, true],
    [`// define {\n@A: 'define' ${label} define table t {}`, true],
    [`/*\n${label}\n*/ define view v {}`, false],
    [`@A: true\ndefine view v {\n${label}\nkey a }`, false],
    [`define view v with parameters\n${label}\np : abap.int4`, false],
  ];
  for (const [source, hasLabel] of cases) {
    const expected = hasLabel ? source.replace("It''s {old}", () => "$& ''new''") : undefined;
    assert.equal(replaceDefinitionLabel(source, "$& 'new'"), expected, source);
  }
});

Deno.test("attributes", async (test) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const { repository, switches } = sap.system;
  const getStored = (name) => repository.getAll().find((object) => object.name === name);
  const undo = ({ changeId }) => fixture.expectSuccess("adt_undo", { changeId });

  await test.step("a description is set, active, and restored by an undo", async () => {
    const names = ["ZINVOICE_REPORT", "ZCL_INVOICE", "ZINVOICE_UTIL", "ZINVOICE", "ZDEMO"];
    const others = ["DOMA", "DTEL", "DDLS", "FUNC", "MSAG", "INTF"].flatMap((code) =>
      repository.getAll(code).find(({ name }) => name.startsWith("Z")) ?? []
    );
    for (const object of [...names.map(getStored), ...others]) {
      const { description: previous, kind, name } = object;
      const description = `It's <new> & $1`;
      const args = { objectUri: `${kind.type} ${name}`, description, transport };
      const result = await fixture.expectSuccess(TOOL, args);
      assert.deepEqual([result.description, object.description, sap.listInactive()], [description, description, []]);
      assert.equal((await fixture.expectSuccess(TOOL, args)).unchanged, true);
      await undo(result);
      assert.deepEqual([object.description, sap.listInactive(), sap.listLocks()], [previous, [], []], name);
    }
  });

  await test.step("an unfinished draft stays inactive, and another user's needs a confirmation", async () => {
    const objectUri = addProgram(sap, "ZDRAFT");
    const active = sap.getSource("ZDRAFT");
    sap.saveAs("COLLEAGUE", "ZDRAFT", `${active}\nWRITE 2.`, { activate: false });
    const args = await fixture.askForConfirmation(TOOL, { objectUri, description: "New" });
    assert.match((await fixture.expectSuccess(TOOL, args)).note, /not activated/);
    assert.equal(getStored("ZDRAFT").parts.get("main").active.text, active);
    sap.remove("ZDRAFT");
  });

  await test.step("a description does not replace the label of an element", async () => {
    const source =
      "define view entity zunlabeled as select from t000 {\n  @EndUserText.label: 'Client'\n  key mandt\n}";
    sap.add({ type: "DDLS", name: "ZUNLABELED", source });
    await fixture.expectSuccess(TOOL, { objectUri: "DDLS ZUNLABELED", description: "New" });
    assert.deepEqual([getStored("ZUNLABELED").description, sap.getSource("ZUNLABELED")], ["New", source]);
  });

  await test.step("a group's description does not activate the unfinished draft of its module", async () => {
    const module = repository.getAll("FUNC").find(({ name }) => name.startsWith("Z"));
    const active = sap.getSource(module.name);
    const draft = active.replace(/ENDFUNCTION/i, "WRITE 2.\n$&");
    sap.saveAs("DEVELOPER", module.name, draft, { activate: false });
    const args = { objectUri: `FUGR ${module.group.name}`, description: "New", transport };
    const { note } = await fixture.expectSuccess(TOOL, args);
    assert.equal(module.parts.get("main").active.text, active);
    assert.match(note, /not activated/);
    sap.activate(module.name);
    sap.activate(module.group.name, "FUGR");
  });

  await test.step("an undo keeps a later source, and refuses a later description", async () => {
    switches.descriptionLeavesDraft = false;
    const objectUri = addProgram(sap, "ZLATER");
    const first = await fixture.expectSuccess(TOOL, { objectUri, description: "First" });
    const second = await fixture.expectSuccess(TOOL, { objectUri, description: "Second" });
    await fixture.expectFailure("conflict", "adt_undo", { changeId: first.changeId });
    switches.descriptionLeavesDraft = true;
    sap.saveAs("COLLEAGUE", "ZLATER", "REPORT zlater.\nWRITE 3.");
    await undo(second);
    assert.equal(getStored("ZLATER").description, "First");
    assert.match(sap.getSource("ZLATER"), /WRITE 3/);
  });

  await test.step("a move out of $TMP needs a request, and its undo removes the entry", async () => {
    const args = { objectUri: addProgram(sap, "ZLOCAL"), package: "zdemo", description: "Moved" };
    const listEntries = () => sap.listTransports()[0].objects.filter((entry) => entry.endsWith("ZLOCAL"));
    await fixture.expectQuestion("transport", TOOL, args);
    await fixture.expectFailure("notFound", TOOL, { ...args, package: "ZNONE" });
    const { changeId, ...result } = await fixture.expectSuccess(TOOL, { ...args, transport });
    assert.deepEqual([result.transport, getStored("ZLOCAL").package, listEntries().length], [transport, "ZDEMO", 1]);
    const { next } = await fixture.expectFailure("transport", TOOL, { objectUri: "ZLOCAL", package: "$TMP" });
    assert.match(next, /remove the object from SIMK900001/);
    await fixture.expectSuccess("adt_undo", await fixture.askForConfirmation("adt_undo", { changeId }));
    assert.deepEqual([getStored("ZLOCAL").package, listEntries()], ["$TMP", []]);
    assert.notEqual(getStored("ZLOCAL").description, "Moved");
  });

  await test.step("processing types are set at creation and afterwards", async () => {
    const source =
      'FUNCTION z_post.\n*"---\n*"*"Update Function Module:\n*"\n*"*"Local Interface:\n*"---\nENDFUNCTION.';
    const module = { functionGroup: "ZINVOICE_UTIL", name: "Z_POST", description: "Post", source, transport };
    const getTypes = () =>
      ["processingType", "updateTaskKind"].map((name) => getStored("Z_POST").attributes[`fmodule:${name}`]);
    await fixture.expectQuestion("missing_inputs", "adt_create_function_module", module);
    const created = await fixture.expectSuccess("adt_create_function_module", {
      ...module,
      processingType: "updateV2",
    });
    assert.deepEqual([created.notSet, ...getTypes()], [undefined, "update", "startDelayed"]);
    await fixture.expectSuccess(TOOL, { objectUri: "Z_POST", processingType: "updateV1NoRestart" });
    const result = await fixture.expectSuccess(TOOL, { objectUri: "Z_POST", processingType: "rfc" });
    assert.deepEqual(getTypes(), ["rfc", undefined]);
    await undo(result);
    assert.deepEqual([...getTypes(), sap.listInactive()], ["update", "immediateStartNoRestart", []]);
  });

  await test.step({
    name: "a recorded module has the processing type rfc",
    ignore: areRecordingsMissing,
    async fn() {
      const renameModule = (text) => text.replaceAll("RFC_PING", "Z_POST").replaceAll("SRFC", "ZINVOICE_UTIL");
      const response = createRecordedResponse("objects/function-module-rfc-758.xml", 200, renameModule);
      sap.failNext(({ path }) => path.endsWith("/fmodules/z_post"), response);
      assert.equal((await fixture.expectSuccess(TOOL, { objectUri: "Z_POST", processingType: "rfc" })).unchanged, true);
    },
  });

  await test.step("a module pool keeps its type, or the result says that it does not", async () => {
    const createPool = (name) =>
      fixture.expectSuccess("adt_create_object", {
        objectType: "PROG",
        name,
        description: "Pool",
        package: "$TMP",
        source: MODULE_POOL,
      });
    assert.equal((await createPool("SAPMZDIALOG")).notSet, undefined);
    assert.equal(getStored("SAPMZDIALOG").attributes["program:programType"], "modulePool");
    switches.createStoresProgramType = false;
    assert.equal((await createPool("SAPMZOTHER")).notSet, "program type modulePool");
  });

  await test.step("invalid input and the write policy change nothing", async () => {
    sap.add({ type: "FUNC", name: "FOREIGN_MODULE", group: "ZMIXED" });
    sap.clearRequests();
    const cases = [
      ["input", { objectUri: "ZLOCAL" }],
      ["input", { objectUri: "ZLOCAL", description: "x".repeat(71) }],
      ["input", { objectUri: "ZLOCAL", description: "a\nb" }],
      ["input", { objectUri: "ZLOCAL", processingType: "rfc" }],
      ["unsupported", { objectUri: "Z_POST", package: "$TMP" }],
      ["unsupported", { objectUri: "TRAN SE38", description: "New" }],
      ["refused", { objectUri: "RSPARAM", package: "$TMP" }],
      ["refused", { objectUri: "FUGR ZMIXED", package: "ZDEMO", transport }],
    ];
    for (const [kind, args] of cases) await fixture.expectFailure(kind, TOOL, args);
    for (const ABAP_MCP_ALLOWED_PACKAGES of ["$TMP", "ZDEMO"]) {
      fixture.configure({ ABAP_MCP_ALLOWED_PACKAGES });
      await fixture.expectFailure("refused", TOOL, { objectUri: "ZLOCAL", package: "ZDEMO", transport });
    }
    assert.deepEqual([fixture.listWriteRequests(), getStored("ZLOCAL").package], [[], "$TMP"]);
  });
});

Deno.test("7.50 says that it cannot move an object or remove an entry", async () => {
  await using fixture = await startFixture({ sim: { release: "750" }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
  const objectUri = "PROG ZINVOICE_REPORT";
  await fixture.expectFailure("unsupported", TOOL, { objectUri, package: "$TMP" });
  const { number } = fixture.sap.addTransport({ owner: "DEVELOPER", text: "Work", objects: ["ZINVOICE_REPORT"] });
  const removal = { action: "remove_object", transport: number, objectUri };
  const args = await fixture.askForConfirmation("adt_manage_transport", removal);
  await fixture.expectFailure("unsupported", "adt_manage_transport", args);
});
