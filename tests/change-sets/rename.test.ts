import assert from "node:assert/strict";
import { RawClient } from "../sim/raw-client.ts";
import { startFixture } from "../support/fixture.ts";
import { LOCK } from "../support/objects.ts";
import { buildCaller, buildCallers, buildJobInterface, buildJobObjects } from "../support/rename-objects.ts";

const RENAME_RUN = { objectUri: "INTF ZIF_JOB", member: "run", newName: "execute" };
const EVALUATION = /^POST \S*\/refactorings/;
const RELATION = "rel=http://www.sap.com/adt/relations/refactoring/rename";

const addObjects = (sap, objects) => objects.forEach((object) => sap.add(object));

function assertActiveSources(sap, objects) {
  for (const { name, source, includes = {} } of objects) {
    for (const [include, text] of Object.entries({ main: source, ...includes })) {
      assert.equal(sap.getSource(name, { include, version: "active" }), text);
    }
  }
  assert.deepEqual([sap.listInactive(), sap.listLocks()], [[], []]);
}

/** SAP's evaluation for the method of ZIF_JOB. */
async function evaluateRename(sap) {
  const uri = encodeURIComponent("/sap/bc/adt/oo/interfaces/zif_job/source/main#start=2,10;end=2,13");
  return (await new RawClient(sap).post(`refactorings?step=evaluate&${RELATION}&uri=${uri}`)).body;
}

const createXmlResponse = (body) => ({ status: 200, headers: { "content-type": "application/xml" }, body });

async function alterNextEvaluation(sap, transform) {
  const original = await evaluateRename(sap);
  assert.notEqual(transform(original), original);
  sap.failNext(EVALUATION, createXmlResponse(transform(original)));
}

const createAffectedObjectPattern = (name) =>
  new RegExp(`<generic:affectedObject [^>]*name="${name}".*?</generic:affectedObject>`);

Deno.test("adt_rename renames an interface method in all its users, and adt_undo restores them", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addObjects(sap, buildJobObjects("run", 20));

  const preview = await fixture.expectSuccess("adt_rename", { ...RENAME_RUN, dryRun: true });
  assert.deepEqual([preview.written, preview.changes.length, fixture.listWriteRequests()], [false, 26, []]);
  assert.match(preview.changes.find(({ objectUri }) => objectUri.endsWith("zcl_fast")).diff, /\+.*FOR zif_job~execute/);

  const result = await fixture.expectSuccess("adt_rename", RENAME_RUN);
  assertActiveSources(sap, buildJobObjects("execute", 20));
  assert.deepEqual([result.activated, result.objects, result.occurrences], [true, 25, 69]);
  assert.deepEqual([result.literals.map(({ line }) => line), result.dynamicCalls], [[4], [
    { objectUri: "/sap/bc/adt/programs/programs/zjobs", line: 6, text: "CALL METHOD job->('RUN')." },
  ]]);
  assert(JSON.stringify(result).length < 700, JSON.stringify(result));
  const steps = sap.requests.filter(({ path }) => path.endsWith("/refactorings")).map(({ query }) => query.step);
  assert.deepEqual(steps, ["evaluate", "evaluate"]);

  await fixture.expectSuccess("adt_undo");
  assertActiveSources(sap, buildJobObjects("run", 20));

  await fixture.expectSuccess("adt_rename", { ...RENAME_RUN, member: "run(qty)", newName: "amount" });
  const renameParameter = (object) =>
    object.name === "ZCL_OTHER" ? object : { ...object, source: object.source.replaceAll("qty", "amount") };
  assertActiveSources(sap, buildJobObjects("run", 20).map(renameParameter));
});

Deno.test("adt_rename changes nothing unless it can change every user", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const objects = [buildJobInterface("run"), ...buildCallers("run", 2)];
  addObjects(sap, objects);
  const expectNoWrite = async (kind, args = {}) => {
    sap.clearRequests();
    const failure = await fixture.expectFailure(kind, "adt_rename", { ...RENAME_RUN, ...args });
    assert.deepEqual(fixture.listWriteRequests(), []);
    return failure;
  };
  const expectRollback = async (kind) => {
    const failure = await fixture.expectFailure(kind, "adt_rename", RENAME_RUN);
    assert.equal(failure.rolledBack, true, JSON.stringify(failure));
    assertActiveSources(sap, objects);
    return failure;
  };

  await t.step("a user outside the permitted names", async () => {
    sap.add(buildCaller("CL_STANDARD", "run"));
    assert.match((await expectNoWrite("refused")).message, /CL_STANDARD/);
    sap.remove("CL_STANDARD");
  });
  await t.step("a user that needs a transport request", async () => {
    sap.add({ ...buildCaller("ZCL_SHIPPED", "run"), package: "ZDEMO" });
    await fixture.expectQuestion("transport", "adt_rename", RENAME_RUN);
    assertActiveSources(sap, objects);
    sap.remove("ZCL_SHIPPED");
  });
  await t.step("invalid arguments", async () => {
    for (const newName of ["a b", "RUN", "constructor"]) await expectNoWrite("input", { newName });
    assert.deepEqual((await expectNoWrite("input", { member: "rum" })).candidates[0], "RUN");
    assert.equal((await expectNoWrite("input", { member: "run(qt)" })).candidates[0], "RUN(QTY)");
    await expectNoWrite("conflict", { member: "run(qty)", newName: "result" });
    await expectNoWrite("unsupported", { member: "zif_job" });
  });
  await t.step("a locked user", async () => {
    const unlock = sap.lockAs("OTHER_USER", "ZCL_CALLER_1");
    await fixture.expectFailure("locked", "adt_rename", RENAME_RUN);
    unlock();
    assertActiveSources(sap, objects);
  });
  await t.step("a draft that has moved the ranges", async () => {
    sap.saveAs("DEVELOPER", "ZCL_CALLER_0", `\n\n${objects[1].source}`, { activate: false });
    assert.match(
      (await expectNoWrite("conflict")).message,
      /Expected RUN at line \d+, column \d+ of class ZCL_CALLER_0/,
    );
    sap.saveAs("DEVELOPER", "ZCL_CALLER_0", objects[1].source);
  });
  await t.step("another user's draft", async () => {
    sap.saveAs("OTHER_USER", "ZCL_CALLER_0", `${objects[1].source}\n* draft`, { activate: false });
    await fixture.expectQuestion("confirmation", "adt_rename", RENAME_RUN);
    sap.saveAs("DEVELOPER", "ZCL_CALLER_0", objects[1].source);
  });
  await t.step("a save between the plan and the lock", async () => {
    const moved = `\n\n${objects[2].source}`;
    sap.beforeNext(LOCK, () => sap.saveAs("OTHER_USER", "ZCL_CALLER_1", moved));
    await fixture.expectFailure("conflict", "adt_rename", RENAME_RUN);
    assertActiveSources(sap, objects.with(2, { name: "ZCL_CALLER_1", source: moved }));
    sap.saveAs("DEVELOPER", "ZCL_CALLER_1", objects[2].source);
  });
  await t.step("SAP omits a range", async () => {
    const lastDelta = /<generic:textReplaceDelta><generic:rangeFragment>#start=7,.*?<\/generic:textReplaceDelta>/;
    await alterNextEvaluation(sap, (xml) => xml.replace(lastDelta, ""));
    assert.match((await expectRollback("syntax")).errors[0].source, /job->run/);
  });
  await t.step("SAP omits a user", async () => {
    await alterNextEvaluation(sap, (xml) => xml.replace(createAffectedObjectPattern("ZCL_CALLER_1"), ""));
    assert.match((await expectRollback("syntax")).errors[0].objectUri, /zcl_caller_1$/);
  });
  await t.step("SAP lists another name, an invalid range or no declaration", async () => {
    await alterNextEvaluation(sap, (xml) => xml.replace("oldName>run<", "oldName>qty<"));
    await expectNoWrite("unreadable");
    await alterNextEvaluation(sap, (xml) => xml.replace(/(#start=7,\d+);end=7,\d+/, "$1"));
    await expectNoWrite("unreadable");
    await alterNextEvaluation(sap, (xml) => xml.replace(createAffectedObjectPattern("ZIF_JOB"), ""));
    await expectNoWrite("unsupported");
  });
  await t.step("more users than a change set takes", async () => {
    const repeatUser = (xml) =>
      Array.from({ length: 200 }, (_, index) => xml.replaceAll("zcl_caller_1", `zcl_many_${index}`)).join("");
    await alterNextEvaluation(sap, (xml) => xml.replace(createAffectedObjectPattern("ZCL_CALLER_1"), repeatUser));
    assert.match((await expectNoWrite("limit")).message, /202 sources/);
  });
  await t.step("a system without the service", async () => {
    sap.failNext(EVALUATION, { status: 404, body: "No suitable resource found" });
    sap.failNext(/^GET \S*adt\/discovery/, createXmlResponse('<service><collection href="/sap/bc/adt/oo"/></service>'));
    assert.match((await expectNoWrite("unsupported")).message, /offers no rename refactoring/);
  });
  await t.step("ranges relative to a method, and an error that a user had before, do not stop it", async () => {
    sap.add({ type: "PROG", name: "ZBROKEN", source: "REPORT zbroken.\nDATA job TYPE REF TO zif_job.\nmissing = 1." });
    const toRelativeRange = (_, line, column, endColumn) =>
      `#type=CLAS%2FOM;name=START;start=${line - 5},${column};end=${line - 5},${endColumn}`;
    await alterNextEvaluation(sap, (xml) => xml.replace(/#start=([78]),(\d+);end=\d+,(\d+)/g, toRelativeRange));
    await fixture.expectSuccess("adt_rename", RENAME_RUN);
    assertActiveSources(sap, [buildJobInterface("execute"), ...buildCallers("execute", 2)]);
  });
});

const MEMBER_NAMES = {
  count: "count",
  limit: "limit",
  amount: "amount",
  changed: "changed",
  step: "step",
  show: "show",
};

const buildCounterObjects = ({ count, limit, amount, changed, step, show }) => [
  {
    type: "INTF",
    name: "ZIF_READER",
    source:
      "INTERFACE zif_reader PUBLIC.\n  METHODS read IMPORTING unused TYPE i EXPORTING result TYPE i.\nENDINTERFACE.",
  },
  {
    type: "CLAS",
    name: "ZCL_COUNTER",
    source: `CLASS zcl_counter DEFINITION PUBLIC.
  PUBLIC SECTION.
    INTERFACES zif_reader.
    ALIASES get FOR zif_reader~read.
    TYPES ${amount} TYPE i.
    CONSTANTS ${limit} TYPE ${amount} VALUE 9.
    DATA ${count} TYPE ${amount}.
    EVENTS ${changed}.
    METHODS: reset, add IMPORTING !${step} TYPE ${amount}.
ENDCLASS.
CLASS zcl_counter IMPLEMENTATION.
  METHOD add.
    ${count} = me->${count} + ${step} - ${limit}.
    RAISE EVENT ${changed}.
  ENDMETHOD.
  METHOD reset.
    DATA count TYPE i.
    count = 0.
  ENDMETHOD.
  METHOD zif_reader~read.
    result = ${count}.
  ENDMETHOD.
ENDCLASS.`,
  },
  { type: "INCL", name: "ZCOUNT_FORMS", source: `FORM ${show}.\n  WRITE 'x'.\nENDFORM.` },
  {
    type: "PROG",
    name: "ZCOUNT",
    source: `REPORT zcount.
DATA total TYPE zcl_counter=>${amount}.
DATA(counter) = NEW zcl_counter( ).
counter->add( ${step} = zcl_counter=>${limit} ).
total = counter->${count}.
PERFORM ${show}.
INCLUDE zcount_forms.`,
  },
];

Deno.test("adt_rename renames each kind of member", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const names = { ...MEMBER_NAMES };
  addObjects(sap, buildCounterObjects(names));
  const objectUri = "CLAS ZCL_COUNTER";

  await t.step("but not an alias, or to a name that is declared or that a parameter would hide", async () => {
    const aliasFailure = await fixture.expectFailure("input", "adt_rename", { objectUri, member: "get", newName: "x" });
    assert.deepEqual(aliasFailure.candidates, ["ZIF_READER~READ"]);
    for (const newName of ["Limit", "get", "step", "unused"]) {
      await fixture.expectFailure("conflict", "adt_rename", { objectUri, member: "count", newName });
      assertActiveSources(sap, buildCounterObjects(names));
    }
  });
  for (const key of Object.keys(names)) {
    await t.step(key, async () => {
      const args = { step: { member: "add(step)" }, show: { objectUri: "PROG ZCOUNT" } }[key];
      const result = await fixture.expectSuccess("adt_rename", {
        objectUri,
        member: key,
        newName: `my_${key}`,
        ...args,
      });
      names[key] = `my_${key}`;
      assertActiveSources(sap, buildCounterObjects(names));
      assert.equal(result.notChecked, undefined);
    });
  }
});

Deno.test("adt_rename with an alias that has the name of its target", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const buildObjects = (name) => [buildJobInterface(name), {
    type: "CLAS",
    name: "ZCL_ALIASED",
    source: `CLASS zcl_aliased DEFINITION PUBLIC.
  PUBLIC SECTION.
    INTERFACES zif_job.
    ALIASES run FOR zif_job~${name}.
ENDCLASS.
CLASS zcl_aliased IMPLEMENTATION.
  METHOD zif_job~${name}.
    result = run( qty ).
  ENDMETHOD.
ENDCLASS.`,
  }];
  addObjects(sap, buildObjects("run"));

  await t.step("refuses the alias, which would keep its name", async () => {
    const failure = await fixture.expectFailure("input", "adt_rename", { ...RENAME_RUN, objectUri: "ZCL_ALIASED" });
    assert.deepEqual([failure.candidates, fixture.listWriteRequests()], [["ZIF_JOB~RUN"], []]);
  });
  await t.step("lists the alias after a rename of its target", async () => {
    const args = { ...RENAME_RUN, objectUri: "ZCL_ALIASED", member: "ZIF_JOB~RUN" };
    const { unchangedAliases } = await fixture.expectSuccess("adt_rename", args);
    assert.deepEqual(unchangedAliases, [
      { objectUri: "/sap/bc/adt/oo/classes/zcl_aliased", line: 4, text: "ALIASES run FOR zif_job~execute." },
    ]);
    assertActiveSources(sap, buildObjects("execute"));
  });
});

Deno.test("adt_rename works on each release, and says what it could not check", async () => {
  for (const release of ["740", "750", "btp"]) {
    const settings = { ABAP_MCP_SYSTEM_ROLE: "dev" };
    await using fixture = await startFixture({ sim: { release, statefulEnhancement: true }, settings });
    const buildObjects = (name) => [buildJobInterface(name), ...buildCallers(name, 1)];
    addObjects(fixture.sap, buildObjects("run"));
    const { notChecked = "" } = await fixture.expectSuccess("adt_rename", RENAME_RUN);
    assertActiveSources(fixture.sap, buildObjects("execute"));
    assert.equal(/no where-used list/.test(notChecked), release === "740", notChecked);
  }
});

Deno.test("adt_rename takes at most 30 round trips for 20 callers", async () => {
  await using fixture = await startFixture({ sim: { latencyMs: 100 } });
  addObjects(fixture.sap, [buildJobInterface("run0"), ...buildCallers("run0", 20)]);
  const tripCounts = [];
  // CPU load can delay a parallel request, so up to three new processes are measured.
  for (let round = 0; round < 3 && !(tripCounts.at(-1) <= 30); round++) {
    const server = await fixture.startAnotherServer();
    fixture.sap.clearRequests();
    await server.expectSuccess("adt_rename", { ...RENAME_RUN, member: `run${round}`, newName: `run${round + 1}` });
    tripCounts.push(fixture.sap.countTrips());
  }
  assert(tripCounts.at(-1) <= 30, `${tripCounts} round trips`);
});

Deno.test("the simulator previews and executes a rename", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const buildObjects = (name) => [buildJobInterface(name), ...buildCallers(name, 1)];
  addObjects(sap, buildObjects("run"));
  const client = new RawClient(sap);
  const request = (await evaluateRename(sap)).replace("newName>run<", "newName>execute<");
  const preview = await client.post(`refactorings?step=preview&${RELATION}`, request);
  assertActiveSources(sap, buildObjects("run"));
  assert.equal((await client.post("refactorings?step=execute", preview.body)).status, 200);
  assertActiveSources(sap, buildObjects("execute"));
});
