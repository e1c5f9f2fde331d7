// Read, edit, create, change set, text elements, delete and undo, with the simulator's state asserted after each.
import assert from "node:assert/strict";
import { isPathAvailable } from "../../src/sim/releases.ts";
import { assertSameObjects, captureState } from "../faults/state.ts";
import { addClass, addProgram, buildClassSource, buildEdit, buildProgramSource } from "../support/objects.ts";

const transport = "SIMK900001";
const createTestClass = (name) =>
  `CLASS ${name} DEFINITION FOR TESTING.\nENDCLASS.\nCLASS ${name} IMPLEMENTATION.\nENDCLASS.`;

export async function runCoreWorkflow(sap, { expectSuccess, expectFailure, call }) {
  const isServed = (service) => isPathAvailable(sap.system.release, `/sap/bc/adt/${service}`);
  const assertActive = (name, pattern, options = {}) => {
    assert.match(sap.getSource(name, { version: "active", ...options }), pattern);
    assert.deepEqual([sap.listInactive(), sap.listLocks()], [[], []]);
  };
  const classUri = addClass(sap, "ZCL_JOB", { package: "ZDEMO", includes: { testclasses: createTestClass("ltc_a") } });
  const programUri = addProgram(sap, "ZJOB");
  sap.add({ type: "FUNC", name: "Z_JOB", group: "ZGROUP", source: "FUNCTION z_job.\n  WRITE 'first'.\nENDFUNCTION." });
  const initialState = captureState(sap);
  const changeIds = [];
  // Without SQL access to what a deletion would lose, it needs a confirmation.
  const mayAsk = (tool) => /delete|undo/.test(tool) && (!sap.switches.sql || sap.system.release.isCloud);
  async function applyChange(tool, args) {
    let { json } = await call(tool, { transport, ...args });
    if (json.topic === "confirmation" && mayAsk(tool)) {
      json = await expectSuccess(tool, { transport, ...args, confirm: true });
    }
    assert(json.success, `${tool}: ${JSON.stringify(json)}`);
    changeIds.push(json.changeId);
  }

  assert.match((await expectSuccess("adt_read_source", { objectUri: "ZCL_JOB" })).body, /m0 first/);
  const firstEdit = buildEdit(classUri, "'m0 first'.", "'m0 second'.  ", { transport });
  if (sap.system.release.isLegacy && !sap.switches.statefulEnhancement) {
    await expectFailure("unsupported", "adt_edit_source", firstEdit);
    return assertSameObjects(captureState(sap), initialState, "On a release that keeps no locks");
  }
  await applyChange("adt_edit_source", firstEdit);
  assertActive("ZCL_JOB", /m0 second/);

  const unlock = sap.lockAs("COLLEAGUE", "ZJOB");
  await expectFailure("locked", "adt_edit_source", buildEdit(programUri, "first", "second", { transport }));
  unlock();

  const newObject = { description: "New", package: sap.localPackage };
  const newClass = { ...newObject, objectType: "CLAS", name: "ZCL_NEW", source: buildClassSource("ZCL_NEW") };
  await applyChange("adt_create_object", newClass);
  assertActive("ZCL_NEW", /m1 first/);
  await expectFailure("conflict", "adt_create_object", { ...newClass, transport });
  if (isServed("ddic/tables")) {
    await applyChange("adt_create_domain", { ...newObject, name: "ZFLAG", datatype: "CHAR", length: 1 });
    assertActive("ZFLAG", /description="New".*CHAR/s);
    await applyChange("adt_create_table", {
      ...newObject,
      name: "ZTABLE",
      fields: [{ name: "id", type: "int4", key: true }],
    });
    assertActive("ZTABLE", /key id/);
  }

  const changes = [
    buildEdit(classUri, "m1 first", "m1 second"),
    {
      objectUri: `${classUri}/includes/testclasses`,
      edits: [{ oldString: "ltc_a DEFINITION", newString: "ltc_b DEFINITION" }, {
        oldString: "ltc_a",
        newString: "ltc_b",
      }],
    },
    buildEdit("FUNC Z_JOB", "first", "second"),
    { ...newObject, objectType: "PROG", name: "ZNEW", source: buildProgramSource("ZNEW") },
  ];
  await applyChange("adt_apply_changes", { changes });
  assertActive("ZCL_JOB", /m0 second.*m1 second/s);
  assertActive("ZCL_JOB", /ltc_b/, { include: "testclasses" });
  assertActive("Z_JOB", /second/);
  assertActive("ZNEW", /first/);
  assert.match((await expectSuccess("adt_read_source", { objectUri: classUri })).body, /m1 second/);

  if (isServed("textelements")) {
    for (const [category, key] of [["symbols", "001"], ["headings", "listHeader"]]) {
      await applyChange("adt_write_textelements", {
        objectUri: programUri,
        category,
        elements: [{ key, text: "Total" }],
      });
      assertActive("ZJOB", /=Total/, { include: category });
    }
  }

  await applyChange("adt_delete_object", { objectUri: programUri });
  assert(!sap.exists("ZJOB"));

  for (const changeId of changeIds.toReversed()) await applyChange("adt_undo", { changeId });
  assertSameObjects(captureState(sap), initialState, "After every change was undone");
  assert.deepEqual([sap.listLocks(), sap.rejectedLogons], [[], 0]);
}
