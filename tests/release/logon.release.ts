// Logons without a password in a file, by the release executables. Needs Linux x64 with Debian's package manager.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import { startSimulator } from "../../src/sim/mod.ts";
import { getCertificatePath, tls } from "../setup/support.ts";
import { runBinary } from "../support/fixture.ts";
import { extractArchive } from "./dist.ts";
import { startKdc } from "./kdc.ts";
import { assertEditWorkflow, startSimulatorProcess, wine } from "./support.ts";

const commonSettings = "SAP_CLIENT=001\nABAP_MCP_STATE_DIR=state\n";

function getServer(platform, directory, env = {}) {
  if (platform === "linux-x64") return { command: join(directory, "abap-adt-mcp"), args: [], env };
  // A Wine command that changes the root directory sees the executable's directory below WINE_APP_ROOT.
  const root = process.env.WINE_APP_ROOT;
  const translatePath = (value) => root ? value.replace(directory, join(root, basename(directory))) : value;
  const entries = Object.entries(env).map(([key, value]) => [key, translatePath(value)]);
  return {
    command: wine,
    args: [join(directory, "abap-adt-mcp.exe")],
    env: { HOME: process.env.HOME, ...Object.fromEntries(entries) },
  };
}

for (const platform of ["linux-x64", "windows-x64"]) {
  const ignore = platform === "windows-x64" && !wine;

  Deno.test(`Kerberos logon on ${platform}`, { ignore }, async (t) => {
    using directory = extractArchive(platform, "zip");
    using kdc = await startKdc(directory.path);
    using simulator = await startSimulatorProcess(["--keytab", kdc.keytabFile], kdc.env);
    const useUrl = (url, more = "") =>
      directory.write("MCP.env", `SAP_URL=${url}\nSAP_AUTH=kerberos\n${commonSettings}${more}`);
    const server = getServer(platform, directory.path, kdc.env);
    const assertDoctorFails = async (pattern) => {
      const { code, stdout } = await runBinary([...server.args, "doctor"], { binary: server.command, env: server.env });
      assert.match(stdout, pattern);
      assert.equal(code, 1);
    };
    // Like Windows, Wine's Negotiate package hides the cause when it cannot use Kerberos.
    const getPattern = (linuxPattern) => platform === "linux-x64" ? linuxPattern : /Cannot log on with Kerberos/;

    await t.step("edits a class with a ticket and no password", async () => {
      useUrl(simulator.url);
      await assertEditWorkflow(server);
    });

    await t.step("the simulator accepts a token once, and no forged one", async () => {
      const { stdout } = await runBinary(["kerberos-token", "127.0.0.1"], { env: kdc.env });
      const { token } = JSON.parse(stdout);
      const statuses = [];
      for (const value of [btoa("forged"), token, token]) {
        const headers = { authorization: `Negotiate ${value}` };
        const response = await fetch(`${simulator.url}/sap/bc/adt/compatibility/graph`, { headers });
        await response.text();
        statuses.push(response.status);
      }
      assert.deepEqual(statuses, [401, 200, 401]);
    });

    await t.step("doctor names a system without SPNEGO, which gets a new token with each attempt", async () => {
      await using sap = await startSimulator();
      sap.failNext(({ headers }) => Boolean(headers.authorization), { status: 503 });
      useUrl(sap.url, "SAP_USER=DEVELOPER\nSAP_PASSWORD=demo");
      await assertDoctorFails(/does not offer Kerberos/);
      const sentHeaders = sap.requests.flatMap(({ headers }) => headers.authorization ?? []);
      assert.equal(new Set(sentHeaders).size, 2);
      assert(sentHeaders.every((header) => header.startsWith("Negotiate ")));
    });

    await t.step("doctor names an unknown user, a missing ticket, an unknown service and a silent KDC", async () => {
      useUrl(simulator.url);
      kdc.obtainTicket("stranger");
      await assertDoctorFails(/SAP rejected the Kerberos ticket[^]*SU01/);
      kdc.destroyTickets();
      await assertDoctorFails(getPattern(/no valid Kerberos ticket[^]*kinit/));
      kdc.obtainTicket("developer");
      kdc.deleteService();
      await assertDoctorFails(getPattern(/does not know the service name HTTP\/127\.0\.0\.1/));
      kdc.child.kill("SIGSTOP");
      useUrl(simulator.url, "ABAP_MCP_TIMEOUT=3");
      await assertDoctorFails(/KDC cannot be reached/);
    });
  });

  Deno.test(`PFX logon on ${platform}`, { ignore }, async () => {
    using directory = extractArchive(platform, "zip");
    await using sap = await startSimulator({ tls });
    for (const name of ["client-aes.pfx", "ca.pem"]) copyFileSync(getCertificatePath(name), join(directory.path, name));
    const identity = `SAP_CLIENT_CERT=client-aes.pfx\nSAP_CLIENT_KEY_PASSWORD=Pfx 口令#1\n`;
    directory.write("MCP.env", `SAP_URL=${sap.url}\nSAP_CA_FILE=ca.pem\n${identity}${commonSettings}`);
    await assertEditWorkflow(getServer(platform, directory.path));
    assert(sap.requests.every(({ headers }) => !headers.authorization));
  });
}
