// `init` with a real Secret Service: GNOME Keyring on a private message bus.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { startSimulator } from "../../src/sim/mod.ts";
import { getCertificatePath, tls } from "../setup/support.ts";
import { DOWN, ENTER, runInteractively, UP } from "../setup/terminal.ts";
import { createTempDirectory, runBinary, waitUntil } from "../support/fixture.ts";
import { installDebianPackages } from "./support.ts";

/** A home directory with an empty, unlocked keyring. */
async function startWorkstation() {
  const stack = new DisposableStack();
  const home = stack.use(createTempDirectory()).path;
  const baseEnv = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home };
  const bus = spawn("dbus-daemon", ["--session", "--nofork", "--print-address"], { env: baseEnv });
  stack.defer(() => bus.kill());
  const [address] = await once(createInterface(bus.stdout), "line");
  const env = { ...baseEnv, DBUS_SESSION_BUS_ADDRESS: address, SSL_CERT_FILE: getCertificatePath("ca.pem") };
  const keyring = spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], { env });
  stack.defer(() => keyring.kill());
  keyring.stdin.end("test-only");
  const listNames = "--print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames".split(" ");
  await waitUntil(() => spawnSync("dbus-send", listNames, { env }).stdout.includes("secrets"), "the keyring");
  return {
    home,
    runInit: (steps) => runInteractively(home, "init", steps, env),
    callPing: (system) =>
      runBinary(["--env-file", join(home, "MCP.env"), "call", "adt_ping", JSON.stringify({ system })], { env }),
    [Symbol.dispose]: () => stack.dispose(),
  };
}

Deno.test("init keeps the secrets of two systems in the credential store", async (t) => {
  installDebianPackages("dbus", "gnome-keyring", "libsecret-1-0");
  await using dev = await startSimulator();
  await using qa = await startSimulator({ tls });
  const [password, passphrase] = [`Dev #1$"密`, "Pfx 口令#1"];
  dev.setPassword("DEVELOPER", password);
  using first = await startWorkstation();
  const finalSteps = [["Add another system", ENTER], ["Which MCP host", UP + ENTER]];

  await t.step("so that no file holds one", async () => {
    const { code, output } = await first.runInit([
      ["How do you log on", ENTER],
      ["web address", `${dev.url}?sap-client=001${ENTER}`],
      ["Client, such as", ENTER],
      ["User", `DEVELOPER${ENTER}`],
      ["Password", password + ENTER],
      ["Logon language", ENTER],
      ["What is this system for", DOWN + ENTER],
      ["Add another system", "y"],
      ["A short name", `qa${ENTER}`],
      ["How do you log on", DOWN.repeat(3) + ENTER],
      ["web address", `${qa.url}?sap-client=001${ENTER}`],
      ["Client, such as", ENTER],
      ["Path of your certificate", getCertificatePath("client-aes.pfx") + ENTER],
      ["Path of its private key", ENTER],
      ["Passphrase", passphrase + ENTER],
      ["Logon language", ENTER],
      ["What is this system for", ENTER],
      ...finalSteps,
    ]);
    assert.equal(code, 0, output);
    for (const system of ["main", "qa"]) assert.match((await first.callPing(system)).stdout, /"user":"DEVELOPER"/);
    for (const entry of readdirSync(first.home, { recursive: true, withFileTypes: true })) {
      const content = entry.isFile() ? readFileSync(join(entry.parentPath, entry.name), "utf8") : "";
      assert(!/Dev #1|Pfx 口令/.test(content), entry.name);
    }
  });

  await t.step("and another workstation says how to enter them again", async () => {
    using second = await startWorkstation();
    for (const name of ["MCP.env", "MCP.qa.env"]) cpSync(join(first.home, name), join(second.home, name));
    for (const system of ["main", "qa"]) assert.match((await second.callPing(system)).stdout, /abap-adt-mcp init/);
    const { code, output } = await second.runInit([
      ["Replace its connection", ENTER],
      ["Password", password + ENTER],
      ["Passphrase", passphrase + ENTER],
      ...finalSteps,
    ]);
    assert.equal(code, 0, output);
    for (const system of ["main", "qa"]) assert.equal((await second.callPing(system)).code, 0);
  });

  await t.step("and an edited SAP_URL does not get the password", async () => {
    await using other = await startSimulator();
    const file = join(first.home, "MCP.env");
    writeFileSync(file, readFileSync(file, "utf8").replace(dev.url, other.url));
    assert.match((await first.callPing("main")).stdout, /has no password for DEVELOPER/);
    assert.deepEqual(other.requests, []);
  });
});
