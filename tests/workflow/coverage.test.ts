import assert from "node:assert/strict";
import { createTestClass } from "../support/abap-classes.ts";
import { startFixture } from "../support/fixture.ts";
import { areRecordingsMissing, createRecordedResponse } from "../support/recordings.ts";
import { XML_VARIANTS } from "../support/responses.ts";

const MEASUREMENT = /coverage\/measurements/;
const STATEMENTS = /coverage\/results/;
const HASH_URI = "/sap/bc/adt/oo/classes/zcl_abapgit_hash";
const INVOICE_URI = "/sap/bc/adt/oo/classes/zcl_invoice";

Deno.test("a measurement without nodes is reported as not available", async () => {
  await using fixture = await startFixture();
  const testclasses = createTestClass("ltc", { empty: "" });
  const source = "CLASS zcl_empty DEFINITION PUBLIC. ENDCLASS. CLASS zcl_empty IMPLEMENTATION. ENDCLASS.";
  fixture.sap.add({ type: "CLAS", name: "ZCL_EMPTY", source, includes: { testclasses } });
  const { passed, coverage } = await fixture.expectSuccess("adt_run_unit_tests", {
    objectUri: "ZCL_EMPTY",
    coverage: true,
  });
  assert.deepEqual([passed, Object.keys(coverage)], [true, ["notAvailable"]]);
  assert.match(coverage.notAvailable, /measured no coverage/);
});

Deno.test("coverage from recorded responses", { ignore: areRecordingsMissing }, async (t) => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const replay = (match, name, transform) => sap.failNext(match, createRecordedResponse(name, 200, transform));
  const replayMeasurement = (transform) => replay(MEASUREMENT, "runtime/coverage-measurement-758.xml", transform);
  /** The two recordings are of different classes. This moves the recorded methods to ADLER32 and SHA1_RAW. */
  const replayStatements = (transform = String) =>
    replay(STATEMENTS, "runtime/coverage-statements.xml", (xml) =>
      transform(
        xml.replaceAll("classes/foo", "classes/zcl_abapgit_hash").replace("#start=52,9", "#start=71,9")
          .replace("#start=199,9", "#start=154,9"),
      ));
  async function readCoverage() {
    const result = await fixture.expectSuccess("adt_run_unit_tests", { objectUri: "CLAS ZCL_INVOICE", coverage: true });
    assert.equal(result.passed, true);
    return result.coverage;
  }
  const findRow = ({ uncovered }, name) => uncovered.find(({ procedure }) => procedure === name);

  await t.step("returns SAP's sums, and the lines of each procedure that is not fully covered", async () => {
    for (const transform of XML_VARIANTS) {
      replayMeasurement(transform);
      replayStatements(transform);
      const coverage = await readCoverage();
      assert.deepEqual(
        [coverage.statements, coverage.branches, coverage.procedures, coverage.uncovered.length],
        ["30/49 (61%)", "5/14 (35%)", "3/8 (37%)", 7],
      );
      assert.equal(coverage.uncovered[0].procedure, "SHA1_STRING");
      assert.deepEqual(findRow(coverage, "SHA1_RAW"), {
        objectUri: HASH_URI,
        line: 154,
        procedure: "SHA1_RAW",
        statements: "5/7 (71%)",
        lines: "224-225",
      });
      assert.equal(findRow(coverage, "ADLER32").partialBranchLines, "54");
    }
    const findBody = (pattern) => sap.requests.findLast(({ path }) => pattern.test(path)).body;
    assert.match(findBody(/testruns/), /<coverage active="true"/);
    assert.match(findBody(MEASUREMENT), /<cov:query .*adtcore:uri="[^"]*zcl_invoice"/);
    assert.match(findBody(STATEMENTS), /<statementsRequest get="[^"]*%3dCP\/ZCL_ABAPGIT_HASH"\/><\/cov:/);
  });

  await t.step("maps lines that count from a method's start to those of adt_read_source", async () => {
    const methodUri = `${INVOICE_URI}/source/main#type=CLAS%2FOM;name=POST;start=`;
    const moveMethod = (xml) => xml.replace(`${HASH_URI}/source/main#start=154,9`, `${methodUri}1,9`);
    replayMeasurement(moveMethod);
    replayStatements((xml) =>
      moveMethod(xml).replace(`${HASH_URI}/source/main#start=224,1;end=224`, `${methodUri}2,1;end=3`)
        .replace(`${HASH_URI}/source/main#start=225,1;end=225`, `${methodUri}5,1;end=5`)
    );
    const { objectUri, line, lines } = findRow(await readCoverage(), "SHA1_RAW");
    assert.equal(lines, `${line + 1}-${line + 2}, ${line + 4}`);
    const { body } = await fixture.expectSuccess("adt_read_source", { objectUri });
    assert.match(body.split("\n")[line - 1], /METHOD post\./);
  });

  await t.step("follows next links, and counts a repeated node once", async () => {
    const nextLink = '<link rel="next" href="/sap/bc/adt/runtime/traces/coverage/measurements/AB?page=2"/>';
    replayMeasurement((xml) => xml.replace("<nodes>", `${nextLink}<nodes>`));
    replayMeasurement((xml) => xml.replace('"SHA1_TREE"', '"SECOND_PAGE"'));
    replayStatements();
    assert.equal((await readCoverage()).statements, "30/51 (58%)");
  });

  await t.step("keeps the figures if the lines are refused or outdated", async () => {
    const outdate = (xml) => xml.replaceAll('outdated="false"', 'outdated="true"');
    for (const prepare of [() => sap.failNext(STATEMENTS, 400), () => replayStatements(outdate)]) {
      replayMeasurement();
      prepare();
      const coverage = await readCoverage();
      assert.deepEqual([coverage.statements, findRow(coverage, "SHA1_RAW").lines], ["30/49 (61%)", undefined]);
      assert.match(coverage.linesNotAvailable, /For 7 of these/);
    }
  });

  await t.step("returns no figures without a usable measurement", async () => {
    for (
      const prepare of [
        () => replay(MEASUREMENT, "runtime/coverage-not-measured.xml"),
        () => sap.failNext(MEASUREMENT, 404),
        () => replayMeasurement((xml) => xml.replace('total="16"', 'total=""')),
        () =>
          replayMeasurement((xml) => xml.replace("<nodes>", '<link rel="next" href="/sap/bc/adt/activation"/><nodes>')),
      ]
    ) {
      prepare();
      assert.deepEqual(Object.keys(await readCoverage()), ["notAvailable"]);
    }
    assert.deepEqual(sap.requests.filter(({ path }) => path.endsWith("/activation")), []);
  });

  await t.step("uses the measurement link of the run", async () => {
    const runTests = () => fixture.expectSuccess("adt_run_unit_tests", { objectUri: "ZCX_INVOICE", coverage: true });
    replay(/testruns/, "aunit-all-pass-with-coverage-link.xml");
    await runTests();
    assert(sap.requests.some(({ path }) => path.endsWith("/measurements/8EDEEFE4F3661FE19C834C526BB2B8A2")));
    replay(/testruns/, "aunit-one-failure-754.xml");
    assert.match((await runTests()).coverage.notAvailable, /no coverage measurement/);
  });
});
