import assert from "node:assert/strict";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { startFixture } from "../support/fixture.ts";
import { addProgram } from "../support/objects.ts";
import { createTextResponse, renameNamespacePrefixes } from "../support/responses.ts";

const SEPARATOR_LINE = "-".repeat(100);
const formatChapter = (
  title,
  ...lines
) => [SEPARATOR_LINE, ...[title, ...lines].map((line) => `|${line.padEnd(98)}|`), SEPARATOR_LINE, ""];

/** A dump's text with each title on the line that the recorded header specifies, and data in between. */
function createDumpText() {
  const lines = [];
  const addChapterAtLine = (line, chapter) => lines.push(...Array(line - 2 - lines.length).fill(""), ...chapter);
  addChapterAtLine(11, formatChapter("Short Text", '    Cannot use "Miller & Sons" for order 4711-X.'));
  addChapterAtLine(
    16,
    formatChapter("What happened?", '    "SAPLSUSR_CERTRULE" ended for "LV_NAME" with "salary', '    9000".'),
  );
  addChapterAtLine(
    41,
    formatChapter("Error analysis", "    The reason for the exception is: Miller earns too little."),
  );
  addChapterAtLine(192, formatChapter("Information on where terminated", '    In line 27 of "LSUSR_CERTRULEF01".'));
  addChapterAtLine(210, formatChapter("Source Code Extract", ">>>>>|  WRITE lv_name+99."));
  addChapterAtLine(270, formatChapter("Contents of system fields", "SY-MSGV1|4711-X"));
  addChapterAtLine(
    294,
    formatChapter("Active Calls/Events", "    1 FORM    SAPLSUSR_CERTRULE    LSUSR_CERTRULEF01    27"),
  );
  return [...lines, ...formatChapter("Selected Variables", "LV_NAME", "    Miller & Sons")].join("\r\n");
}

for (
  const [variantName, transform] of Object.entries({
    "as recorded": undefined,
    "with other prefixes": renameNamespacePrefixes,
  })
) {
  Deno.test(`recorded responses, ${variantName}`, { ignore: areRecordingsMissing }, async (t) => {
    await using fixture = await startFixture();
    const replay = (match, name, edit = (text) => text) =>
      fixture.sap.failNext(match, createRecordedResponse(name, 200, (text) => (transform ?? String)(edit(text))));
    // This class declares no tests; declared tests would be missing from the recorded results.
    const objectUri = "CLAS ZCX_INVOICE";
    const replayUnitTests = (
      name,
      edit,
    ) => (replay(/testruns/, name, edit), fixture.expectSuccess("adt_run_unit_tests", { objectUri }));

    await t.step("unit tests", async () => {
      const riskLevel = "harmless";
      assert.deepEqual(await replayUnitTests("aunit-all-pass-with-coverage-link.xml"), {
        passed: true,
        tests: 4,
        failed: 0,
        riskLevel,
      });
      const emptyResult = await replayUnitTests("aunit-no-tests-754.xml");
      assert.deepEqual([emptyResult.passed, emptyResult.tests, Boolean(emptyResult.notRun)], [false, 0, true]);
      assert.deepEqual(await replayUnitTests("aunit-one-failure-754.xml"), {
        passed: false,
        tests: 2,
        failed: 1,
        findings: [{
          severity: "error",
          test: "ZCL_ZMCP_UT_PROBE LTCL_PROBE TEST_FAILS",
          text: "Critical Assertion Error: 'deliberate failure to capture the failure envelope'\nDifferent Values:\n" +
            "Expected [43] Actual [42]\nTest 'LTCL_PROBE->TEST_FAILS' in Main Program 'ZCL_ZMCP_UT_PROBE=============CP'.",
          objectUri: "/sap/bc/adt/oo/classes/zcl_zmcp_ut_probe/includes/testclasses",
          line: 17,
        }],
        riskLevel,
      });
    });

    await t.step("an alert on the run, a program or a class fails the run, unless it is tolerable", async () => {
      for (
        const [insertionTag, test] of [["<external>"], ["<testClasses>", "ZCL_ABAPGIT_HASH"], [
          "<testMethods>",
          "ZCL_ABAPGIT_HASH LTCL_TEST",
        ]]
      ) {
        for (const [severity, expectedPassed] of [["critical", false], ["unheard", false], ["tolerable", true]]) {
          const alert = `<alerts><alert kind="warning" severity="${severity}"><title>Odd</title></alert></alerts>`;
          const { passed, findings } = await replayUnitTests(
            "aunit-all-pass-with-coverage-link.xml",
            (xml) => xml.replace(insertionTag, alert + insertionTag),
          );
          assert.deepEqual([passed, findings[0].test, findings[0].text], [expectedPassed, test, "Odd"]);
        }
      }
    });

    await t.step("ATC", async () => {
      addProgram(fixture.sap, "Z_CREATE_BOOKING_SAMPLES");
      const replayAtc = (edit) => {
        replay(/atc\/customizing/, "atc-customizing.xml");
        fixture.sap.failNext(/POST .*atc\/worklists/, createTextResponse("1A2263E0A4E31FE1A3B02FDDF4887650"));
        replay(/atc\/runs/, "atc-run-754.xml");
        const worklist = createRecordedResponse(
          "atc-worklist-758.xml",
          200,
          (text) => (transform ?? String)(edit?.(text) ?? text),
        );
        fixture.sap.failNext(/GET .*atc\/worklists/, worklist, { times: 100 });
        return fixture.expectSuccess("adt_run_atc", { objectUri: "Z_CREATE_BOOKING_SAMPLES" }).finally(() =>
          fixture.sap.clearFaults()
        );
      };
      assert.deepEqual(await replayAtc(), {
        passed: false,
        clean: false,
        variant: "DEFAULT_CHECK_VARIANT",
        objects: 1,
        findings: [{
          priority: 2,
          check: "Search DB Operations",
          text: "DB Operation INSERT for /DMO/BOOKING found.",
          objectUri: "/sap/bc/adt/programs/programs/z_create_booking_samples",
          line: 86,
        }],
      });

      const methodLocation = "/sap/bc/adt/oo/classes/zcl_lines/source/main#type=CLAS%2FOM;name=RUN;start=2";
      const source =
        "CLASS zcl_lines DEFINITION PUBLIC.\nENDCLASS.\nCLASS zcl_lines IMPLEMENTATION.\nMETHOD run.\nBREAK-POINT.\nENDMETHOD.\nENDCLASS.";
      fixture.sap.add({ type: "CLAS", name: "ZCL_LINES", source });
      const { findings: [{ line }] } = await replayAtc((xml) =>
        xml.replace(/location="[^"]*"/, `location="${methodLocation}"`)
      );
      assert.equal(line, 5);
    });

    await t.step("versions", async () => {
      replay(/versions/, "versions-class-include-754.xml");
      const { versions } = await fixture.expectSuccess("adt_get_versions", {
        objectUri: "CLAS CL_CI_INSPECTION testclasses",
      });
      assert.deepEqual(versions.map(({ version }) => version), ["active", "00004", "00003", "00002", "00001"]);
      assert.deepEqual([versions[0], versions[1], versions[4]], [
        { version: "active", author: "SAP", date: "2022-03-23T18:04:01Z", transport: "UPGRADE754" },
        {
          version: "00004",
          author: "DEVELOPER",
          date: "2018-02-05T08:16:49Z",
          transport: "A4HK900021",
          description: "sum required notes",
        },
        { version: "00001" },
      ]);
    });

    await t.step("dumps", async () => {
      replay(/runtime\/dumps/, "dumps-feed-empty-754.xml");
      assert.deepEqual(await fixture.expectSuccess("adt_get_dumps", { user: "nosuchuser" }), { dumps: [] });

      const replayDump = (text) => {
        fixture.sap.failNext(/formatted/, createTextResponse(text));
        replay(({ path }) => path.endsWith("TEST_DUMP_ID"), "dumps-detail-758.xml");
        return fixture.expectSuccess("adt_get_dumps", { id: "TEST_DUMP_ID" });
      };
      const { withheld, ...dump } = await replayDump(createDumpText());
      assert.match(withheld, /ABAP_MCP_ALLOW_DATA/);
      assert.deepEqual(dump, {
        time: "2026-03-28T20:19:14Z",
        user: "DEVELOPER",
        error: "STRING_OFFSET_TOO_LARGE",
        exception: "CX_SY_RANGE_OUT_OF_BOUNDS",
        program: "SAPLSUSR_CERTRULE",
        objectUri: "/sap/bc/adt/functions/groups/susr_certrule/includes/lsusr_certrulef01",
        line: 27,
        cause: "An offset exceeds the length of the string",
        position: 'In line 27 of "LSUSR_CERTRULEF01".',
        source: ">>>>>|  WRITE lv_name+99.",
        stack: "1 FORM SAPLSUSR_CERTRULE LSUSR_CERTRULEF01 27",
      });

      const shifted = await replayDump(createDumpText().split("\r\n").slice(5).join("\r\n"));
      assert(!/Miller|4711/.test(JSON.stringify(shifted)) && shifted.notFound, JSON.stringify(shifted));
    });
  });
}
