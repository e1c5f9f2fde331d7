import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { addProgram, buildEdit } from "../support/objects.ts";
import { createXmlResponse } from "../support/responses.ts";

const READ_WORKLIST = /^GET \S*atc\/worklists/;

function addPrograms(sap) {
  sap.add({ type: "DEVC", name: "$ZTOP" });
  sap.add({ type: "DEVC", name: "$ZSUB", package: "$ZTOP" });
  addProgram(sap, "ZCLEAN", { package: "$ZTOP" });
  addProgram(sap, "ZMINOR", { package: "$ZSUB", source: "REPORT zminor.\nDATA unused TYPE i." });
  addProgram(sap, "ZSEVERE", { source: "REPORT zsevere.\nBREAK-POINT." });
}

function createWorklistResponse({ name = "ZCLEAN", type = "PROG", findings = "", complete = true, infos = "" }) {
  const objects = `<objects><object name="${name}" type="${type}"><findings>${findings}</findings></object></objects>`;
  return createXmlResponse(`<worklist objectSetIsComplete="${complete}">${objects}<infos>${infos}</infos></worklist>`);
}

function assertIncomplete(result, expectedReason) {
  assert.deepEqual([result.passed, result.clean], [false, false], JSON.stringify(result));
  assert.match(result.notChecked, expectedReason);
}

Deno.test("adt_run_atc passes only a complete run", async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  addPrograms(sap);
  const defaults = { ...sap.atc };
  const runAtc = (objectUri, args = {}) => fixture.expectSuccess("adt_run_atc", { objectUri, ...args });
  const runStep = (name, settings, test) =>
    t.step(name, () => {
      sap.clearFaults();
      sap.clearRequests();
      Object.assign(sap.atc, defaults, settings);
      return test();
    });

  await runStep("polls an asynchronous run until it completes", { durationMs: 300 }, async () => {
    const { passed, findings } = await runAtc("ZSEVERE");
    assert.deepEqual([passed, findings.length], [false, 1]);
  });

  await runStep("a failed run or an unknown status does not pass", {}, async () => {
    for (const finalStatus of ["Failed", "Not Created", "Unheard"]) {
      sap.atc.finalStatus = finalStatus;
      assertIncomplete(await runAtc("ZCLEAN"), new RegExp(finalStatus));
    }
    sap.failNext(
      /^GET \S*atc\/runs/,
      createXmlResponse('<run status="Completed"><phase title="Check" status="Failed"/></run>'),
    );
    assertIncomplete(await runAtc("ZCLEAN"), /Check.*Failed/);
  });

  await runStep("a run that exceeds the timeout does not pass", { durationMs: 60_000 }, async () => {
    const server = await fixture.startAnotherServer({ ABAP_MCP_TIMEOUT: "1" });
    assertIncomplete(await server.expectSuccess("adt_run_atc", { objectUri: "ZCLEAN" }), /ABAP_MCP_TIMEOUT/);
  });

  await runStep("an asynchronous response without a run id is unreadable", {}, async () => {
    sap.failNext(/^POST \S*atc\/runs/, { status: 201, headers: { location: "/sap/bc/adt/discovery" } });
    await fixture.expectFailure("unreadable", "adt_run_atc", { objectUri: "ZCLEAN" });
  });

  await runStep("the counters are not findings", { synchronous: true, findingStats: "0,3,4" }, async () => {
    const { passed, clean, moreFindings } = await runAtc("ZCLEAN");
    assert.deepEqual([passed, clean, moreFindings], [true, true, undefined]);
  });

  await runStep("rejects an unknown variant whatever the default variant finds", {
    variants: ["DEFAULT", "ZSTRICT"],
  }, async () => {
    const failure = await fixture.expectFailure("notFound", "adt_run_atc", { objectUri: "ZMINOR", variant: "ZSTRIKT" });
    assert.deepEqual([failure.passed, failure.variant, failure.variants], [false, undefined, ["ZSTRICT", "DEFAULT"]]);
    const { passed, variant } = await runAtc("ZMINOR", { variant: "zstrict" });
    assert.deepEqual([passed, variant], [true, "ZSTRICT"]);
  });

  await runStep(
    "checks subpackages, and repeats the run for omitted objects",
    { omitsCleanObjects: true },
    async () => {
      const { passed, objects, findings } = await fixture.expectSuccess("adt_run_atc", { package: "$ZTOP" });
      assert.deepEqual([passed, objects, findings.length], [true, 2, 1]);
    },
  );

  await runStep("names the objects of a package that stay absent", { skipsLocalObjects: true }, async () => {
    sap.failNext(READ_WORKLIST, createWorklistResponse({}));
    assertIncomplete(await fixture.expectSuccess("adt_run_atc", { package: "$ZTOP" }), /ZMINOR/);
  });

  await runStep("counts exempted findings", { exemptedMessageIds: ["AVOID_USE"] }, async () => {
    const { passed, findings, exempted } = await runAtc("ZSEVERE");
    assert.deepEqual([passed, findings, exempted], [true, [], 1]);
  });

  await runStep("a partial worklist does not pass", {}, async () => {
    const createFinding = (title) => `<finding priority="3" checkTitle="Check" messageTitle="${title}"/>`;
    for (
      const [worklist, expectedReason] of [
        [{ complete: false }, /incomplete/],
        [{ type: "FUGR" }, /program ZCLEAN/],
        [{ findings: createFinding("Minor").repeat(1000) }, /limit of 1000/],
        [{ findings: createFinding("Check not executable, due to missing prerequisites") }, /prerequisites/],
        [{ infos: "<info><type>TOOL_FAILURE</type><description>Check aborted</description></info>" }, /aborted/],
      ]
    ) {
      sap.failNext(READ_WORKLIST, createWorklistResponse(worklist));
      assertIncomplete(await runAtc("ZCLEAN"), expectedReason);
    }
  });

  await runStep("an inactive draft in scope does not pass", {}, async () => {
    sap.add({ type: "INCL", name: "ZPART", source: "WRITE 'a'." });
    addProgram(sap, "ZWHOLE", { source: "REPORT zwhole.\nINCLUDE zpart.\nWRITE 'first'." });
    for (const name of ["ZPART", "ZMINOR"]) sap.saveAs("DEVELOPER", name, "BREAK-POINT.", { activate: false });
    assertIncomplete(await runAtc("ZMINOR"), /draft.*ZMINOR/);
    assertIncomplete(await runAtc("ZWHOLE"), /draft.*ZPART/);
    assertIncomplete(await fixture.expectSuccess("adt_run_atc", { package: "$ZTOP" }), /draft.*ZMINOR/);
    assert((await runAtc("ZCLEAN")).clean);
    assert(
      (await fixture.expectSuccess("adt_edit_source", buildEdit("ZCLEAN", "first", "second", { verify: ["atc"] })))
        .verified,
    );
  });
});

Deno.test("adt_run_atc on 7.50", async (t) => {
  await using fixture = await startFixture({ sim: { release: "750", sql: false } });
  addPrograms(fixture.sap);

  await t.step("does not report an unverifiable variant as the one that ran", async () => {
    const result = await fixture.expectSuccess("adt_run_atc", { objectUri: "PROG ZMINOR", variant: "ZSTRIKT" });
    assertIncomplete(result, /ZSTRIKT/);
    assert.equal(result.variant, undefined);
  });

  await t.step("reads a growing worklist until it is stable", async () => {
    Object.assign(fixture.sap.atc, { durationMs: 400, findingStats: "0,0,0" });
    const { passed, findings } = await fixture.expectSuccess("adt_run_atc", { objectUri: "PROG ZSEVERE" });
    assert.deepEqual([passed, findings.length], [false, 1]);
  });
});
