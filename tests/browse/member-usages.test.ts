import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { addShapes, buildClass } from "./shapes.ts";

const REFERENCES_REQUEST = /usageReferences\?/;
const listLines = ({ users }) =>
  users.flatMap(({ name, lines }) => lines.map(({ line, method }) => [name, line, method].filter(Boolean).join(" ")))
    .sort();
const listImplementations = ({ implementations }) => implementations.map(({ method }) => method).sort();
const AREA_CALLS = [
  "ZCL_CUBE 7 ZIF_SHAPE~AREA",
  "ZCL_PLAN 13 SUM",
  "ZCL_PLAN 14 SUM",
  "ZCL_PLAN 12 SUM",
  "ZCL_SQUARE 4",
].sort();
const AREA_IMPLEMENTATIONS = ["LTD_SHAPE=>ZIF_SHAPE~AREA", "ZCL_CUBE=>ZIF_SHAPE~AREA", "ZCL_SQUARE=>ZIF_SHAPE~AREA"];

Deno.test("adt_where_used with member and depth", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addShapes(sap);
  const findUsages = (objectUri, member, options = {}) =>
    fixture.expectSuccess("adt_where_used", { objectUri, member, ...options });

  await t.step("separates implementations from callers, and omits other symbols of the same name", async () => {
    const result = await findUsages("ZIF_SHAPE", "area");
    assert.match(result.answeredBy, /^SAP's index: ZIF_SHAPE - AREA/);
    assert.deepEqual(listLines(result), AREA_CALLS);
    assert.deepEqual(listImplementations(result), AREA_IMPLEMENTATIONS);
    assert.deepEqual(listLines(await findUsages("ZCL_REGION", "area")), ["ZCL_PLAN 11 SUM"]);
  });

  await t.step("every spelling of a method resolves to its original declaration", async () => {
    for (
      const args of [
        { objectUri: "ZCL_SQUARE", member: "surface" },
        { objectUri: "ZCL_CUBE", member: "zif_shape~area" },
        { objectUri: "ZCL_CUBE", method: "area( )" },
        { objectUri: "ZCL_PLAN", member: "ltd_shape=>area" },
        { objectUri: "ZIF_SHAPE=>AREA" },
      ]
    ) {
      const result = await fixture.expectSuccess("adt_where_used", args);
      assert.deepEqual([result.member, listLines(result)], ["ZIF_SHAPE=>AREA", AREA_CALLS], JSON.stringify(args));
    }
    await fixture.expectFailure("input", "adt_where_used", { objectUri: "ZCL_PLAN", member: "sum", method: "retry" });
    await fixture.expectFailure("input", "adt_where_used", { objectUri: "ZCL_PLAN=>SUM", member: "retry" });
  });

  await t.step("finds each kind of member", async () => {
    for (
      const [objectUri, member, kind, expected] of [
        ["ZCL_SQUARE", "side", "attribute", ["ZCL_SQUARE 10 CONSTRUCTOR", "ZCL_SQUARE 13 ZIF_SHAPE~AREA"]],
        ["ZCL_SQUARE", "constructor", "method", ["ZCL_PLAN 13 SUM"]],
        ["ZIF_SHAPE", "unit", "constant", ["ZCL_PLAN 14 SUM"]],
        ["ZIF_SHAPE", "ty_point", "type", ["ZCL_PLAN 10 SUM"]],
        ["ZIF_SHAPE", "resized", "event", ["ZCL_PLAN 5", "ZCL_SQUARE 14 ZIF_SHAPE~AREA"]],
        ["PROG ZPLAN", "print", "form", ["ZPLAN 4", "Z_PLAN 2"]],
        ["ZOTHER", "FORM print", "form", ["ZOTHER 2"]],
      ]
    ) {
      const result = await findUsages(objectUri, member);
      assert.deepEqual([result.kind, listLines(result)], [kind, expected], member);
    }
  });

  await t.step("a wrong or ambiguous name gets candidates", async () => {
    const listCandidates = async (objectUri, member) =>
      (await fixture.expectFailure("input", "adt_where_used", { objectUri, member })).candidates;
    assert.equal((await listCandidates("ZCL_CUBE", "surfase"))[0], "SURFACE");
    assert.equal((await listCandidates("ZCL_CUBE", "aarea"))[0], "ZIF_SHAPE~AREA");
    const classes = ["lcl_a", "lcl_b"].map((name) => buildClass(name, "", ["METHODS run."], { run: [] }));
    sap.add({ type: "PROG", name: "ZTWINS", source: ["REPORT ztwins.", ...classes].join("\n") });
    assert.deepEqual(await listCandidates("ZTWINS", "run"), ["LCL_A=>RUN", "LCL_B=>RUN"]);
    assert.equal((await listCandidates("T000", "mtxt"))[0], "MTEXT");
    await listCandidates("T000", "(.*");
  });

  await t.step("depth follows callers to the entry points, and reports cycles and its limit", async () => {
    const result = await findUsages("ZIF_SHAPE", "area", { depth: 5 });
    assert.deepEqual(result.entryPoints, [
      "RFC module Z_PLAN",
      "program ZPLAN",
      "transaction ZPLAN1 (ZPLAN)",
      "test ZCL_PLAN LTC_PLAN=>SUMS",
    ]);
    assert(
      result.callers.includes("3: ZPLAN_FORMS FORM PRINT is called by ZPLAN (line 4), Z_PLAN (line 2)"),
      result.callers.join("\n"),
    );
    assert.deepEqual(result.cycles, ["ZCL_PLAN=>SUM -> ZCL_PLAN=>RETRY -> ZCL_PLAN=>SUM"]);
    assert.equal(result.notFollowed, undefined);
    const { notFollowed } = await findUsages("ZCL_REGION", "area", { depth: 2 });
    assert.deepEqual(notFollowed, ["ZCL_PLAN=>RETRY, ZPLAN_FORMS FORM PRINT: depth reached"]);
    sap.add({ type: "PROG", name: "ZDECLARES", source: "REPORT zdeclares.\nDATA region TYPE REF TO zcl_region." });
    const { users, entryPoints } = await findUsages("ZCL_REGION", undefined, { depth: 3 });
    assert(users.some(({ name }) => name === "ZDECLARES"));
    assert.deepEqual(entryPoints.filter((each) => each.startsWith("program")), ["program ZPLAN"]);
    await fixture.expectFailure("limit", "adt_where_used", { objectUri: "ZCL_PLAN", depth: 11 });
  });

  await t.step("a message and a table field are found by text search", async () => {
    const messages = ["001", "002"].map((number) => ({ number, text: "Text" }));
    await fixture.expectSuccess("adt_create_object", {
      objectType: "MSAG",
      name: "ZSHAPES",
      package: "$TMP",
      description: "Shapes",
      source: JSON.stringify({ messages }),
    });
    const message = await findUsages("MSAG ZSHAPES", 1);
    assert.match(message.answeredBy, /^text search of the users of ZSHAPES/);
    assert.deepEqual(listLines(message), ["ZPLAN_FORMS 3 PRINT", "Z_PLAN 3"]);
    await fixture.expectFailure("input", "adt_where_used", { objectUri: "MSAG ZSHAPES", member: "003" });
    const source = "REPORT zclients.\nTABLES t000.\nWRITE 'mtext'. \" mtext\nWRITE t000-mtext.\nWRITE t000-ort01.";
    sap.add({ type: "PROG", name: "ZCLIENTS", source });
    assert.deepEqual(listLines(await findUsages("T000", "mtext")), ["ZCLIENTS 4"]);
    sap.add({
      type: "STRU",
      name: "ZCLIENT_APPEND",
      source: "extend type t000 with zclient_append {\n  zzcolor : abap.char(5);\n}",
    });
    const line = sap.getSource("ZCLIENT_APPEND").split("\n").findIndex((text) => text.includes("zzcolor")) + 1;
    assert.deepEqual(listLines(await findUsages("T000", "zzcolor")), [`ZCLIENT_APPEND ${line}`]);
  });

  await t.step("falls back to a text search if SAP fails or resolves another name", async () => {
    const body = '<usageReferenceResult resultDescription="ZIF_SHAPE (Interface)"/>';
    for (const fault of [500, { status: 200, headers: { "content-type": "application/xml" }, body }]) {
      sap.failNext(REFERENCES_REQUEST, fault);
      const result = await findUsages("ZIF_SHAPE", "unit");
      assert.match(result.answeredBy, /^text search/);
      assert.deepEqual(listLines(result), ["ZCL_PLAN 14 SUM"]);
    }
  });

  await t.step({
    name: "parses the recorded response, without snippets",
    ignore: areRecordingsMissing,
    async fn() {
      sap.add({
        type: "INTF",
        name: "ZIF_I91_PROBE",
        source: "INTERFACE zif_i91_probe PUBLIC.\nMETHODS process.\nENDINTERFACE.",
      });
      sap.failNext(REFERENCES_REQUEST, createRecordedResponse("runtime/whereused-interface-method.xml"));
      const result = await findUsages("ZIF_I91_PROBE", "process");
      assert.equal(result.answeredBy, "SAP's index: ZIF_I91_PROBE - PROCESS (Interface Method)");
      assert.deepEqual(listLines(result), ["ZCL_I91_PROBE RUN"]);
      assert.deepEqual(listImplementations(result), [
        "ZCL_I91_PROBE2=>ZIF_I91_PROBE~PROCESS",
        "ZCL_I91_PROBE=>ZIF_I91_PROBE~PROCESS",
      ]);
    },
  });
});

for (const release of ["740", "750", "btp"]) {
  Deno.test(`adt_where_used with member on ${release}`, async () => {
    await using fixture = await startFixture({ sim: { release } });
    addShapes(fixture.sap);
    const result = await fixture.expectSuccess("adt_where_used", { objectUri: "ZIF_SHAPE", member: "area", depth: 4 });
    assert.deepEqual(listImplementations(result), AREA_IMPLEMENTATIONS);
    assert(result.entryPoints.includes("program ZPLAN"), JSON.stringify(result));
    if (release !== "740") return assert.deepEqual(listLines(result), AREA_CALLS);
    assert.match(result.answeredBy, /^text search of package ZSHAPES only.*offers no where-used list/);
    assert(listLines(result).includes("ZCL_PLAN 12 SUM"));
    assert.match(result.notFollowed.join(), /transactions unknown/);
  });
}
