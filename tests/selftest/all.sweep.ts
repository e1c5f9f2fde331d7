// The self-test on each release and under each simulator switch. The regular suite runs a sample.
import assert from "node:assert/strict";
import { getDeviations, listSteps, startSelftestFixture } from "./support.ts";
import { listRuns, verifyRun } from "./switches.ts";

const ABSENT_ON_750 = [
  "change set: create two tables",
  "domain: create",
  "program: write text elements",
  "service definition: create",
  "table: create",
];
const ABSENT_ON_740 = ["access control: create", "class: run ATC", "data element: create", "structure: create"];

const releaseCases = [
  [{ release: "758" }, []],
  [{ release: "btp" }, ["include: create", "program: create"]],
  [{ release: "750" }, ["system: change objects"]],
  [{ release: "740" }, ["system: change objects"]],
  [{ release: "750", statefulEnhancement: true }, [...ABSENT_ON_750, "table type: create"]],
  [{ release: "740", statefulEnhancement: true }, [...ABSENT_ON_750, ...ABSENT_ON_740]],
];

for (const [options, unavailableSteps] of releaseCases) {
  Deno.test(`selftest passes on ${JSON.stringify(options)}`, async () => {
    await using fixture = await startSelftestFixture(options);
    const { code, stdout, report } = await fixture.runSelftest();
    assert.equal(code, 0, stdout);
    assert.deepEqual(listSteps(report, "unavailable"), unavailableSteps.toSorted());
    assert.deepEqual(getDeviations(report), options.statefulEnhancement ? { statefulSessions: "yes" } : {});
    fixture.assertUnchanged();
  });
}

for (const run of listRuns()) {
  Deno.test(`selftest names the deviation of ${JSON.stringify(run.options)}`, () => verifyRun(run));
}

Deno.test("a long prefix skips the types with short names, in the given package", async () => {
  const settings = { ABAP_MCP_ALLOWED_PREFIXES: "ZACME_TEAM", ABAP_MCP_ALLOWED_PACKAGES: "$ZTEAM" };
  await using fixture = await startSelftestFixture({}, settings);
  fixture.sap.add({ type: "DEVC", name: "$ZTEAM" });
  const { code, stdout, report, reportText } = await fixture.runSelftest(["--yes", "--package", "$zteam"]);
  assert.equal(code, 0, stdout);
  assert.deepEqual(listSteps(report, "skipped"), ["change set: create two tables", "package: create", "table: create"]);
  assert.doesNotMatch(reportText, /acme|zteam/i);
  fixture.sap.remove("$ZTEAM");
  fixture.assertUnchanged();
});

Deno.test("a failed step gives exit code 1, and an object that SAP does not delete stays for the next run", async () => {
  await using fixture = await startSelftestFixture();
  fixture.sap.failNext(/POST .*abapunit/, 500, { times: 5 });
  fixture.sap.failNext(/DELETE .*\/domains\//, 500, { times: 5 });
  const { code, stdout, report } = await fixture.runSelftest();
  assert.deepEqual([code, listSteps(report, "failed")], [1, ["class: run unit tests", "domain: delete"]]);
  assert.match(stdout, /may remain.*: \/sap\/bc\/adt\/ddic\/domains\/zst\w+$/m);
  fixture.sap.clearFaults();
  assert.equal((await fixture.runSelftest()).code, 0);
  fixture.assertUnchanged();
});
