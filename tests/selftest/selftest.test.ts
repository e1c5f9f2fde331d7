import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { resolveSwitches } from "../../src/sim/options.ts";
import { BINARY, isModifyingRequest, runBinary, waitUntil } from "../support/fixture.ts";
import { getTestSeed } from "../support/seed.ts";
import { switchRows } from "../switches/values.ts";
import { getDeviations, listSteps, startSelftestFixture } from "./support.ts";
import { expectations, listRuns, verifyRun } from "./switches.ts";

const listTestObjects = (sap) =>
  sap.system.repository.getAll().map(({ name }) => name).filter((name) => /^ZST\w{7}$/.test(name));

function spawnSelftest({ env }) {
  const child = spawn(BINARY, ["selftest", "--yes"], { env, stdio: "ignore" });
  return { child, exited: once(child, "close") };
}

Deno.test("every value of every simulator switch has a row in tests/selftest/switches.ts", () => {
  const defaults = resolveSwitches("758", {});
  assert.deepEqual(Object.keys(expectations).sort(), Object.keys(defaults).sort());
  for (const [name, { values }] of Object.entries(switchRows)) {
    const listedValues = expectations[name].cases?.map(([value]) => value) ?? values;
    assert.deepEqual(values.filter((value) => value !== defaults[name] && !listedValues.includes(value)), [], name);
  }
});

Deno.test("selftest names the deviations of a sample of the switches", async () => {
  const runs = listRuns();
  await verifyRun(runs[getTestSeed("selftest switch sample") % runs.length]);
});

Deno.test("selftest writes nothing without consent or permission, or with --read-only", async () => {
  await using fixture = await startSelftestFixture();
  const refusals = [
    [[], {}, /No terminal to ask: .* named ZST\w{6}\* in \$TMP[^]*--yes/],
    [["--yes"], { ABAP_MCP_SYSTEM_ROLE: "prod" }, /prod[^]*selftest --read-only/],
    [["--yes"], { ABAP_MCP_ALLOWED_PACKAGES: "ZDEMO" }, /\$TMP is not among the permitted[^]*--package/],
    [["--yes"], { ABAP_MCP_ALLOWED_PREFIXES: "MV45" }, /None of the permitted prefixes \(MV45\)/],
    [["--yes", "--package", "ZDEMO"], {}, /records the changes in ZDEMO in a transport request/],
    [["--yes", "--report", join(fixture.stateDir, "absent", "report.json")], {}, /Cannot write the report/],
    [["--yes", "qa"], {}, /qa/],
  ];
  for (const [args, settings, pattern] of refusals) {
    const { code, stderr } = await fixture.runSelftest(args, settings);
    assert.equal(code, 1, stderr);
    assert.match(stderr, pattern);
  }
  const { code, stdout, report } = await fixture.runSelftest(["--read-only"], { ABAP_MCP_SYSTEM_ROLE: "prod" });
  assert.equal(code, 0, stdout);
  assert.match(stdout, /system: read a standard class +ok/);
  assert.deepEqual([report.exchanges, getDeviations(report)], [[], {}]);
  assert.deepEqual(fixture.sap.requests.filter(isModifyingRequest), []);
});

Deno.test("Ctrl-C deletes what was created", { ignore: Deno.build.os === "windows" }, async () => {
  await using fixture = await startSelftestFixture();
  const { child, exited } = spawnSelftest(fixture);
  await fixture.sap.waitFor("PUT");
  // After `child.kill`, Deno reports the signal instead of the exit code.
  process.kill(child.pid, "SIGINT");
  assert.equal((await exited)[0], 130);
  fixture.assertUnchanged();
});

Deno.test("the run after a kill deletes only the dead run's objects, and its report has no planted value", async () => {
  const settings = { SAP_USER: "PLANTEDUSER", SAP_PASSWORD: "planted-password" };
  await using fixture = await startSelftestFixture({}, settings);
  const { sap } = fixture;
  sap.setPassword(settings.SAP_USER, settings.SAP_PASSWORD);
  sap.failNext(/PUT .*\/interfaces\/zst\w{6}i\//, "hangAfter");
  const { child, exited } = spawnSelftest(fixture);
  await sap.waitFor(/PUT .*\/interfaces\/zst\w{6}i\//);
  await waitUntil(() => listTestObjects(sap).some((name) => name.endsWith("P")), "the program");
  child.kill("SIGKILL");
  await exited;
  assert.notDeepEqual(sap.listLocks(), []);
  const changedName = listTestObjects(sap).find((name) => name.endsWith("P"));
  sap.saveAs("COLLEAGUE", changedName, "REPORT planted_source.");
  const lookalikeName = `${changedName.slice(0, -1)}9`;
  sap.add({ type: "PROG", name: lookalikeName, source: "REPORT planted_source." });
  sap.failNext(/POST .*abapunit/, {
    status: 500,
    headers: { "content-type": "application/xml", "x-planted": "planted.example", "set-cookie": "planted=planted" },
    body: '<exc:exception xmlns:exc="http://www.sap.com/abapxml/types/communicationframework">' +
      '<type id="ExceptionResourceFailure"/><message>User PLANTEDOTHER on planted.example is editing ZPLANTED' +
      "</message></exc:exception>",
  }, { times: 5 });

  const { code, stdout, report, reportText } = await fixture.runSelftest();
  assert.deepEqual([code, listSteps(report, "failed")], [1, ["class: run unit tests", "earlier run: delete"]]);
  assert.match(stdout, new RegExp(`${changedName} was not deleted: another user has changed it`));
  assert.match(stdout, /^ {2}class +ok( +ok){6}$/m);
  assert.deepEqual(getDeviations(report), {});
  assert.deepEqual(listTestObjects(sap).sort(), [lookalikeName, changedName]);
  sap.remove(changedName);
  sap.remove(lookalikeName);
  fixture.assertUnchanged();

  const cookieValues = sap.requests.flatMap(({ headers }) => headers.cookie?.match(/(?<==)[^;]{12,}/g) ?? []);
  const handles = sap.requests.flatMap(({ query }) => query.lockHandle ?? []);
  assert(cookieValues.length > 0 && handles.length > 0);
  for (const value of new Set([...cookieValues, ...handles, changedName])) assert(!reportText.includes(value), value);
  assert.doesNotMatch(reportText, /planted|colleague|127\.0\.0\.1|\bSIM\b|SIMK9|zinvoice|zdemo|cl_abap_[^u]/i);
  assert.match(reportText, /User \*\*\* on \*\*\* is editing \*\*\*/);
  assert.match(reportText, /result = 'second'/);

  const undoList = await runBinary(["call", "adt_undo", '{"list":true}'], { env: fixture.env });
  assert.deepEqual(JSON.parse(undoList.stdout).changes, []);
  const [systemName] = readdirSync(join(fixture.stateDir, "systems"));
  assert.deepEqual(readdirSync(join(fixture.stateDir, "systems", systemName, "selftest")), []);
});

Deno.test("a class that is unreadable before its first save can be deleted", async () => {
  await using fixture = await startSelftestFixture({ newClassReadable: "afterFirstSave" });
  fixture.sap.add({ type: "CLAS", name: "ZCL_UNSAVED" });
  fixture.sap.system.repository.getAll().find(({ name }) => name === "ZCL_UNSAVED").attributes.unreadable = "true";
  const { stdout } = await runBinary(["call", "adt_delete_object", '{"objectUri":"CLAS ZCL_UNSAVED"}'], {
    env: fixture.env,
  });
  assert.equal(JSON.parse(stdout).success, true, stdout);
  assert(fixture.sap.requests.some(({ status }) => status === 400));
  fixture.assertUnchanged();
});
