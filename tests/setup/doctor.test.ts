import assert from "node:assert/strict";
import { runChecks } from "../../src/doctor/checks.ts";
import { loadSettings } from "../../src/settings/load.ts";
import { runBinary, startFixture } from "../support/fixture.ts";
import { findClosedPort, getCertificatePath, startProxy, tls } from "./support.ts";

const PASSWORD = "s3cret-of-the-doctor";
const hasAuthorization = ({ headers }) => Boolean(headers.authorization);

async function assertDoctorFails(fixture, env, step, ...patterns) {
  const { code, stdout, stderr } = await fixture.runCommand(["doctor"], { env });
  assert.equal(code, 1, stdout);
  assert.deepEqual(stdout.match(/(?<=^ {2}FAILED +)\w+/gm), [step], stdout + stderr);
  for (const pattern of patterns) assert.match(stdout.slice(stdout.indexOf("FAILED")), pattern);
  assert.doesNotMatch(stdout + stderr, /s3cret/);
  return stdout;
}

Deno.test("doctor", async (t) => {
  await using fixture = await startFixture({ settings: { SAP_PASSWORD: PASSWORD } });
  fixture.sap.setPassword("DEVELOPER", PASSWORD);
  const assertStepFails = (...args) => assertDoctorFails(fixture, ...args);

  await t.step("shows the source of each setting, passes every check in order, and logs off", async () => {
    const { code, stdout } = await fixture.runCommand(["doctor"], { env: { SAP_LANGUAGE: "EN", SAP_CLEINT: "100" } });
    assert.equal(code, 0, stdout);
    assert(stdout.includes(`SAP_PASSWORD=***  (${fixture.envFile}, line 3)`) && !stdout.includes(PASSWORD));
    assert.match(stdout, /SAP_LANGUAGE=EN {2}\(the environment\)[^]*SAP_CLEINT.*did you mean SAP_CLIENT/);
    const steps = stdout.match(/(?<=^ {2}(ok|note|skipped) +)\w+/gm).join(" ");
    assert.equal(steps, "settings name port proxy TLS logon ADT ICF SQL writing");
    assert.deepEqual([fixture.sap.listLogons(), fixture.listWriteRequests()], [[], []]);
  });

  await t.step("names a closed port, in the advice language", async () => {
    await assertStepFails(
      { SAP_URL: `http://127.0.0.1:${await findClosedPort()}`, ABAP_MCP_LANG: "ko" },
      "port",
      /is closed/,
      /포트/,
    );
  });

  await t.step("names a failing proxy", async () => {
    await using proxy = await startProxy({ logon: "me:right" });
    await assertStepFails({ HTTP_PROXY: `http://me:s3cret@${proxy.host}` }, "proxy", /HTTP 407/, /HTTP_PROXY=/);
    await assertStepFails(
      { HTTP_PROXY: `127.0.0.1:${await findClosedPort()}` },
      "port",
      /of the proxy .* is closed/,
      /NO_PROXY/,
    );
  });

  await t.step(
    "names a wrong password, with one attempt per run, and unblocks logons once it is accepted",
    async () => {
      fixture.sap.setPassword("DEVELOPER", "other");
      await fixture.expectFailure("logon", "adt_ping");
      await assertStepFails({}, "logon", /Client 001 exists, so the password/, /SAP_PASSWORD in .*line 3/);
      await fixture.expectFailure("logon", "adt_ping");
      assert.equal(fixture.sap.rejectedLogons, 2);
      fixture.sap.setPassword("DEVELOPER", PASSWORD);
      assert.equal((await fixture.runCommand(["doctor"])).code, 0);
      await fixture.expectSuccess("adt_ping");
    },
  );

  await t.step(
    "names a wrong client",
    () => assertStepFails({ SAP_CLIENT: "999" }, "logon", /Client 999 may be wrong.* is 001/, /Set SAP_CLIENT/),
  );

  await t.step("names an inactive ADT service", async () => {
    for (const status of [403, 404]) {
      fixture.sap.failNext(/\/sap\/bc\/adt\//, status, { times: Infinity });
      await assertStepFails({}, "ADT", /ADT service is not active/, /activate \/sap\/bc\/adt in SICF/);
      fixture.sap.clearFaults();
    }
  });

  await t.step("names a logon page", async () => {
    fixture.sap.failNext(hasAuthorization, "logonPage");
    await assertStepFails({}, "logon", /logon page/, /abap-adt-mcp login/);
  });

  await t.step("distinguishes a working ICF service from a missing one", async () => {
    assert.match((await fixture.runCommand(["doctor"], { env: { SAP_ICF_URL: "/sap/bc/ZMP_ICF" } })).stdout, /ok +ICF/);
    await assertStepFails({ SAP_ICF_URL: "/sap/bc/ZNONE_ICF" }, "ICF", /HTTP 404/);
  });

  await t.step("passes without ADT in an ICF-only configuration", async () => {
    fixture.sap.failNext(/\/sap\/bc\/adt\//, 403, { times: Infinity });
    const { code, stdout } = await fixture.runCommand(["doctor"], {
      env: { SAP_URL: `${fixture.sap.url}/sap/bc/ZAA_ICF` },
    });
    fixture.sap.clearFaults();
    assert.equal(code, 0, stdout);
    assert.match(stdout, /note +ADT[^]*ok +ICF/);
  });

  await t.step(
    "names a misspelled safety setting",
    () => assertStepFails({ ABAP_MCP_READONY: "true" }, "settings", /ABAP_MCP_READONLY/),
  );

  await t.step("names refused SQL", async () => {
    fixture.sap.switches.sql = false;
    await assertStepFails({}, "SQL", /SAP refuses SQL/, /ABAP_MCP_SYSTEM_ROLE/);
  });
});

Deno.test("doctor names an untrusted certificate, also behind a proxy", async () => {
  await using fixture = await startFixture({ sim: { tls } });
  await using proxy = await startProxy();
  await assertDoctorFails(fixture, {}, "TLS", /not trusted/, /SAP_CA_FILE.*SAP_SSL_REJECT_UNAUTHORIZED/);
  assert.match(await assertDoctorFails(fixture, { HTTPS_PROXY: proxy.host }, "TLS", /not trusted/), /ok +proxy/);
  assert.equal((await fixture.runCommand(["doctor"], { env: { SAP_CA_FILE: getCertificatePath("ca.pem") } })).code, 0);
});

Deno.test("doctor names the SAP or proxy host name that does not resolve", async () => {
  const resolve = () => Promise.reject(Object.assign(new Error("unknown"), { code: "ENOTFOUND" }));
  for (const [extraSettings, name] of [[{}, "sap.test"], [{ HTTP_PROXY: "proxy.test:8080" }, "the proxy proxy.test"]]) {
    const settings = loadSettings({
      isolated: true,
      environment: {},
      overrides: { SAP_URL: "http://sap.test", ...extraSettings },
    });
    const { step, failure } = (await Array.fromAsync(runChecks(settings, { resolve }))).at(-1);
    assert.equal(step, "name");
    assert.match(failure.message, new RegExp(`the name of ${name} .*is unknown`));
  }
});

Deno.test("doctor passes for the demo, and says what is missing without settings", async () => {
  assert.equal((await runBinary(["doctor", "--demo"])).code, 0);
  const { code, stdout } = await runBinary(["doctor"]);
  assert.equal(code, 1);
  assert.match(stdout, /FAILED +settings .*SAP_URL.*not set[^]*abap-adt-mcp init/);
});

Deno.test("doctor fails on a catalog file that the repository tools cannot use", async () => {
  await using fixture = await startFixture({ settings: { SAP_ICF_CATALOG: "absent.json" } });
  const { code, stdout } = await fixture.runCommand(["doctor"]);
  assert.deepEqual([code, /SAP_ICF_CATALOG/.test(stdout), /No check failed/.test(stdout)], [1, true, false]);
});
