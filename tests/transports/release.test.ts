import assert from "node:assert/strict";
import { XML_VARIANTS } from "../support/responses.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { startFixture } from "../support/fixture.ts";

const TOOL = "adt_manage_transport";
const getConfirmedArgs = (transport) => ({ action: "release", transport, confirm: true });
const confirmRelease = (client, transport) => client.askForConfirmation(TOOL, getConfirmedArgs(transport));
const matchReleaseRequest = (number) => new RegExp(`${number}/newreleasejobs`);
const getRequestStatus = (sap, number) => sap.listTransports().find((each) => each.number === number).status;

/** Adds a request of DEVELOPER with `entries` in the object list of its first task. */
function addRequest(sap, ...entries) {
  const request = sap.addTransport({ owner: "DEVELOPER", text: "Dunning" });
  sap.system.transports.find(request.task).task.entries.push(...entries);
  return request;
}

function addTask(sap, number, owner, ...entries) {
  const { transports } = sap.system;
  const task = transports.ensureTask(transports.find(number).request, owner);
  task.entries.push(...entries);
  return task;
}

for (const release of ["758", "btp"]) {
  Deno.test(`a release on ${release} requires a confirmation, and releases the tasks before the request`, async () => {
    await using fixture = await startFixture({ sim: { release }, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    const { number, task } = addRequest(fixture.sap, "R3TR CLAS ZCL_INVOICE");
    addTask(fixture.sap, number, "COLLEAGUE");
    const { message, object } = await fixture.expectQuestion("confirmation", TOOL, {
      action: "release",
      transport: task,
    });
    assert.match(message, new RegExp(`${number} "Dunning".*QAS.*first: ${task}\\..*R3TR CLAS ZCL_INVOICE`));
    assert.deepEqual([object, fixture.listWriteRequests()], [number, []]);

    assert.deepEqual(await fixture.expectSuccess(TOOL, getConfirmedArgs(task)), {
      success: true,
      transport: number,
      target: "QAS",
      released: true,
      tasksReleased: [task],
    });
    assert.deepEqual(fixture.listWriteRequests().map((change) => change.split("/").at(-2)), [task, number]);
    assert.equal(getRequestStatus(fixture.sap, number), "R");
    assert.deepEqual(fixture.readAuditLog().map((line) => [line.status, line.transport]), [["question", number], [
      "success",
      number,
    ]]);
    assert.match(
      (await fixture.expectFailure("transport", TOOL, getConfirmedArgs(number))).message,
      /released already/,
    );
  });
}

for (const release of ["740", "750"]) {
  Deno.test(`${release} resolves a task to its request, and refuses a release without asking`, async () => {
    const sim = { release, statefulEnhancement: true };
    await using fixture = await startFixture({ sim, settings: { ABAP_MCP_SYSTEM_ROLE: "dev" } });
    const { number, task } = addRequest(fixture.sap);
    const args = { objectType: "PROG", name: "ZNEW", description: "New", package: "ZDEMO", transport: task };
    assert.equal((await fixture.expectSuccess("adt_create_object", args)).transport, number);
    const { next, released } = await fixture.expectFailure("unsupported", TOOL, getConfirmedArgs(task));
    assert.match(next, /SE09/);
    assert.deepEqual([released, getRequestStatus(fixture.sap, number)], [false, "D"]);
  });
}

Deno.test("the outcome of a release", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const addDefaultRequest = () => addRequest(sap, "R3TR INTF ZIF_INVOICE");

  await t.step("a failed release check returns its findings", async () => {
    sap.add({ type: "PROG", name: "ZDRAFT", package: "ZDEMO" });
    const saveDraft = () => sap.saveAs("COLLEAGUE", "ZDRAFT", "REPORT zdraft. WRITE 1.", { activate: false });
    sap.beforeNext(/newreleasejobs/, saveDraft);
    const { number, task } = addRequest(sap, "R3TR PROG ZDRAFT");
    const { findings, released, tasksReleased } = await fixture.expectFailure(
      "transport",
      TOOL,
      await confirmRelease(fixture, number),
    );
    assert.deepEqual(findings, [{ of: task, severity: "error", text: "Object ZDRAFT is inactive" }]);
    assert.deepEqual([released, tasksReleased, getRequestStatus(sap, number)], [false, [], "D"]);
  });

  await t.step("a failure lists the tasks already released, and a retry resumes", async () => {
    const { number, task } = addDefaultRequest();
    sap.failNext(matchReleaseRequest(number), "dropBefore");
    const failure = await fixture.expectFailure("network", TOOL, await confirmRelease(fixture, number));
    assert.deepEqual([failure.released, failure.tasksReleased], [false, [task]]);
    assert.deepEqual((await fixture.expectSuccess(TOOL, getConfirmedArgs(number))).tasksReleased, []);
    assert.equal(getRequestStatus(sap, number), "R");
  });

  await t.step("after a lost response the status is read, and the POST is not resent", async () => {
    const { number } = addDefaultRequest();
    sap.clearRequests();
    sap.failNext(/newreleasejobs/, "dropAfter", { times: 2 });
    assert.equal((await fixture.expectSuccess(TOOL, await confirmRelease(fixture, number))).released, true);
    assert.deepEqual([fixture.listWriteRequests().length, getRequestStatus(sap, number)], [2, "R"]);
  });

  await t.step("released is 'unknown' if the status cannot be read", async () => {
    const { number } = addDefaultRequest();
    sap.failNext(matchReleaseRequest(number), "dropAfter");
    sap.afterNext(matchReleaseRequest(number), () => sap.failNext("GET", 500, { times: 2 }));
    assert.equal(
      (await fixture.expectFailure("transport", TOOL, await confirmRelease(fixture, number))).released,
      "unknown",
    );
  });

  await t.step("a release that succeeds despite an abort report returns success and the report", async () => {
    sap.switches.releaseReportsFailure = true;
    const { released, note, findings } = await fixture.expectSuccess(
      TOOL,
      await confirmRelease(fixture, addDefaultRequest().number),
    );
    sap.switches.releaseReportsFailure = false;
    assert.equal(released, true);
    assert.match(`${note} ${findings[0].text}`, /abortrelapifail.*yet it is released.*pre-export/);
  });

  await t.step({
    name: "with recorded reports, the request's status determines the result",
    ignore: areRecordingsMissing,
    async fn() {
      const reports = [
        ["success-758", "R", undefined],
        ["success-758", "D", undefined],
        ["reports-failure-yet-released-754", "R", "Error in pre-export methods for request A4HK900125"],
        ["task-still-open-754", "D", "Referencing task A4HK900122 not yet released"],
        ["unclassified-task-758", "D", "Task A4HK906314 is unclassified (it cannot be released)"],
      ];
      for (const transform of XML_VARIANTS) {
        for (const [file, status, finding] of reports) {
          const { number } = addRequest(sap);
          sap.failNext(
            matchReleaseRequest(number),
            createRecordedResponse(`transport-release-${file}.xml`, 200, transform),
          );
          sap.waitFor(matchReleaseRequest(number)).then(() =>
            sap.system.transports.find(number).request.status = status
          );
          const { json, isError } = await fixture.callAndConfirm(TOOL, getConfirmedArgs(number));
          assert.deepEqual([isError, json.released === true], [status === "D", status === "R"], file);
          assert.equal(json.findings?.[0].text, finding);
        }
      }
    },
  });
});

Deno.test("release permissions", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const getUnconfirmedArgs = (transport) => ({ action: "release", transport });

  await t.step("requires the user's own request, without open tasks of other users", async () => {
    const otherUserRequest = sap.addTransport({ owner: "COLLEAGUE", text: "Theirs" });
    assert.match(
      (await fixture.expectFailure("refused", TOOL, getConfirmedArgs(otherUserRequest.number))).message,
      /belongs to COLLEAGUE/,
    );
    const { number, task } = addRequest(sap, "R3TR CLAS ZCL_INVOICE");
    const otherUserTask = addTask(sap, number, "COLLEAGUE", "R3TR INTF ZIF_INVOICE");
    assert.match(
      (await fixture.expectFailure("refused", TOOL, getConfirmedArgs(task))).message,
      new RegExp(`${otherUserTask.number} of COLLEAGUE`),
    );
    otherUserTask.status = "R";
    await fixture.expectQuestion("confirmation", TOOL, getUnconfirmedArgs(number));
    otherUserTask.entries.push("R3TR PROG RSPARAM");
    await fixture.expectFailure("refused", TOOL, getConfirmedArgs(task));
  });

  /** Injects the response, since the simulator's object lists cannot store a name with spaces. */
  const getReleaseOutcome = async (client, entry) => {
    const [, pgmid, type, name] = /^(\S+) (\S+) (.*)$/.exec(entry);
    const body = `<tm:root><tm:request tm:number="SIMK900900" tm:owner="DEVELOPER" tm:status="D">` +
      `<tm:abap_object tm:pgmid="${pgmid}" tm:type="${type}" tm:name="${name}"/></tm:request></tm:root>`;
    sap.failNext(/SIMK900900/, { status: 200, body, headers: { "content-type": "application/xml" } });
    const { json } = await client.call(TOOL, getUnconfirmedArgs("SIMK900900"));
    return json.topic ?? json.error;
  };
  const ENTRIES_IN_ZDEMO = [
    "R3TR DEVC ZDEMO",
    "R3TR TABL ZINVOICE",
    "R3TR PROG ZINVOICE_REPORT_FORMS",
    `LIMU METH ${"ZCL_INVOICE".padEnd(30)}ADD_ITEM`,
    `LIMU CINC ${"ZCL_INVOICE".padEnd(30, "=")}CCAU`,
    `LIMU REPT ${"ZCL_INVOICE".padEnd(30, "=")}CP`,
    "LIMU REPS LZINVOICE_UTILTOP",
    `LIMU DYNP ${"SAPLZINVOICE_UTIL".padEnd(40)}0100`,
    "LIMU FUNC Z_INVOICE_DUE_DATE",
    "LIMU MESS ZINVOICE_MSG001",
    "LIMU DOCU DEZINVOICE_ID",
    "CORR RELE SIMK900901 20260801 133448 DEVELOPER",
  ];
  const ENTRIES_OUTSIDE_ZDEMO = ["R3TR PROG SAPMZGONE", "R3TR ENQU EZGONE", "R3TR PROG ZOUTSIDE", "R3TR DEVC ZOTHER"];
  sap.add({ type: "PROG", name: "ZOUTSIDE", package: "ZOTHER" });
  sap.add({ type: "FUNC", name: "Z_IN_SAPS_GROUP", group: "SRFC" });

  await t.step("requires permitted names, and checks a LIMU entry by its parent object", async () => {
    for (const entry of [...ENTRIES_IN_ZDEMO, ...ENTRIES_OUTSIDE_ZDEMO]) {
      assert.equal(await getReleaseOutcome(fixture, entry), "confirmation", entry);
    }
    for (
      const entry of [
        "R3TR TABU T000",
        `LIMU METH ${"CL_ABAP_TYPEDESCR".padEnd(30)}ZZ_MINE`,
        "LIMU REPS LSRFCTOP",
        "LIMU REPT SAPLSRFC",
        "LIMU FUNC Z_IN_SAPS_GROUP",
        "LIMU FUNC Z_NOWHERE",
        "LIMU XXXX ZUNKNOWN_PIECE",
      ]
    ) assert.equal(await getReleaseOutcome(fixture, entry), "refused", entry);
  });

  await t.step("requires permitted packages, with or without SQL", async () => {
    const restrictedServer = await fixture.startAnotherServer({
      ABAP_MCP_ALLOWED_PACKAGES: "ZDEMO",
      ABAP_MCP_SYSTEM_ROLE: "dev",
    });
    for (const sql of [true, false]) {
      sap.switches.sql = sql;
      for (const entry of ENTRIES_IN_ZDEMO) {
        assert.equal(await getReleaseOutcome(restrictedServer, entry), "confirmation", entry);
      }
      for (const entry of ENTRIES_OUTSIDE_ZDEMO) {
        assert.equal(await getReleaseOutcome(restrictedServer, entry), "refused", entry);
      }
    }
  });
  assert.deepEqual(fixture.listWriteRequests(), []);
});
