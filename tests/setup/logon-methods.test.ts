import assert from "node:assert/strict";
import { createPrivateKey } from "node:crypto";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { addProgram, buildEdit } from "../support/objects.ts";
import { startFixture, waitUntil } from "../support/fixture.ts";
import {
  assertNoSecretLeak,
  assertReadsAndWrites,
  getCertificatePath,
  listStateFiles,
  logIn,
  readPem,
  tls,
} from "./support.ts";

const noPassword = { SAP_USER: undefined, SAP_PASSWORD: undefined };
const withShell = { ignore: process.platform === "win32" };

Deno.test("a password command", withShell, async (t) => {
  const SAP_PASSWORD_COMMAND = "echo >> runs; cat; echo noise >&2; cat vault";
  await using fixture = await startFixture({ settings: { SAP_PASSWORD: undefined, SAP_PASSWORD_COMMAND } });
  const countRuns = () => readFileSync(join(fixture.directory, "runs"), "utf8").length;
  const storePassword = (password) =>
    writeFileSync(join(fixture.directory, "vault"), `${password}\r\nuser: DEVELOPER\n`);
  const changeSapPassword = (password) => (fixture.sap.setPassword("DEVELOPER", password), fixture.sap.expireLogons());

  await t.step("runs in the settings file's directory, once per logon, without the server's stdio", async () => {
    changeSapPassword("密码 #1 vault$");
    storePassword("密码 #1 vault$");
    await assertReadsAndWrites(fixture);
    assert.equal(countRuns(), 1);
    assertNoSecretLeak(fixture, ["vault$", "noise"]);
  });

  await t.step("runs again for the next logon", async () => {
    changeSapPassword("second-secret");
    storePassword("second-secret");
    await fixture.expectSuccess("adt_ping");
    assert.equal(fixture.sap.rejectedLogons, 0);
  });

  await t.step("is rate-limited while it returns a rejected password", async () => {
    changeSapPassword("third-secret");
    const runCountBefore = countRuns();
    for (let call = 0; call < 5; call++) {
      assert.match((await fixture.expectFailure("logon", "adt_ping")).next, /SAP_PASSWORD_COMMAND/);
    }
    assert.deepEqual([countRuns() - runCountBefore, fixture.sap.rejectedLogons], [2, 1]);
  });

  await t.step("that fails is reported without its text or its output", async () => {
    const cases = {
      "echo top-secret; echo top-secret >&2; exit 3": /failed with exit code 3/,
      "true top-secret": /printed no password/,
      "yes top-secret": /printed more than 64 KB/,
      "echo top-secret; sleep 3; true": /timed out after 1 s/,
    };
    for (const [command, cause] of Object.entries(cases)) {
      fixture.configure({ SAP_PASSWORD_COMMAND: command, ABAP_MCP_TIMEOUT: "1" });
      const failure = await fixture.expectFailure("settings", "adt_ping");
      assert.match(failure.message, cause);
      assertNoSecretLeak(fixture, ["top-secret"], JSON.stringify(failure));
    }
  });
});

Deno.test("a client certificate", async (t) => {
  const identity = {
    SAP_CLIENT_CERT: getCertificatePath("client.pem"),
    SAP_CLIENT_KEY: getCertificatePath("client.key"),
  };
  await using fixture = await startFixture({
    sim: { tls },
    settings: { ...noPassword, ...identity, SAP_CA_FILE: getCertificatePath("ca.pem") },
  });

  await t.step("authenticates without a password", async () => {
    await assertReadsAndWrites(fixture);
    assert(fixture.sap.requests.every(({ headers }) => !headers.authorization));
  });

  await t.step("may share a file with its key and its CA", async () => {
    writeFileSync(join(fixture.directory, "me.pem"), readPem("ca.pem") + readPem("client.key") + readPem("client.pem"));
    fixture.configure({ SAP_CLIENT_CERT: "me.pem", SAP_CLIENT_KEY: undefined });
    assert.equal((await fixture.expectSuccess("adt_ping")).user, "DEVELOPER");
  });

  const passphrase = "Pfx 口令#1";
  const encryptKey = (type) => {
    const options = { type, format: "pem", cipher: "aes-256-cbc", passphrase };
    writeFileSync(join(fixture.directory, `${type}.key`), createPrivateKey(readPem("client.key")).export(options));
    return { ...identity, SAP_CLIENT_KEY: `${type}.key` };
  };
  const usePfx = (name) => ({ SAP_CLIENT_CERT: getCertificatePath(`client-${name}.pfx`), SAP_CLIENT_KEY: undefined });

  // Also guards the runtime's undocumented PKCS #12 parser.
  await t.step("may be a PFX file or have an encrypted key, and a wrong passphrase is named", async () => {
    for (const files of [usePfx("aes"), usePfx("rc2"), encryptKey("pkcs8"), encryptKey("sec1")]) {
      for (const [value, reason] of [[undefined, /protected by a passphrase/], ["wrong", /passphrase is wrong/]]) {
        fixture.configure({ ...files, SAP_CLIENT_KEY_PASSWORD: value });
        const { message, next } = await fixture.expectFailure("settings", "adt_ping");
        assert.match(message, reason);
        assert.match(next, /SAP_CLIENT_KEY_PASSWORD/);
      }
      fixture.configure({ SAP_CLIENT_KEY_PASSWORD: passphrase });
      assert.equal((await fixture.expectSuccess("adt_ping")).user, "DEVELOPER");
    }
    assertNoSecretLeak(fixture, [passphrase, "PRIVATE KEY"], (await fixture.runCommand(["doctor"])).stdout);
    fixture.configure({ ...usePfx("unprotected"), SAP_CLIENT_KEY_PASSWORD: undefined });
    await assertReadsAndWrites(fixture);
  });

  await t.step("with a missing or mismatched key is rejected, and the error names the setting", async () => {
    fixture.configure({ ...identity, SAP_CLIENT_KEY: undefined });
    assert.match((await fixture.expectFailure("settings", "adt_ping")).message, /SAP_CLIENT_CERT=.*no private key/);
    fixture.configure({ SAP_CLIENT_KEY: getCertificatePath("server.key") });
    assert.match((await fixture.expectFailure("settings", "adt_ping")).message, /SAP_CLIENT_KEY=.*does not belong/);
  });
});

Deno.test("a BTP service key", async (t) => {
  await using fixture = await startFixture({ settings: { ...noPassword, SAP_URL: undefined, SAP_CLIENT: undefined } });
  const { grants } = fixture.sap.system.sessions;
  const key = await (await fetch(`${fixture.sap.url}/uaa/service-key`)).json();
  const saveKey = (content) => writeFileSync(join(fixture.directory, "key.json"), JSON.stringify(content));
  saveKey(key);
  fixture.configure({ SAP_SERVICE_KEY: "key.json" });
  const countRenewals = () =>
    fixture.sap.requests.filter(({ body }) => body.includes("grant_type=refresh_token")).length;
  const revokeAccessTokens =
    () => (grants.accessTokens.clear(), fixture.sap.expireLogons(), fixture.sap.clearRequests());

  await t.step("needs a login, which the identity provider may deny", async () => {
    assert.match((await fixture.expectFailure("logon", "adt_ping")).next, /abap-adt-mcp login/);
    grants.browserUser = undefined;
    const { code, output } = await logIn(fixture);
    grants.browserUser = "DEVELOPER";
    assert.equal(code, 1);
    assert.match(output, /refused the logon: access_denied/);
  });

  await t.step("ignores a callback with a wrong state, and the running server uses the new login", async () => {
    let forged;
    const { code, output } = await logIn(fixture, {
      async onLoginUrl({ searchParams }) {
        forged = await fetch(`${searchParams.get("redirect_uri").replace("localhost", "127.0.0.1")}?code=x&state=y`);
        await forged.text();
      },
    });
    assert.deepEqual([code, forged.status], [0, 400], output);
    assert.match(output, /Logged on .* as DEVELOPER/);
    await assertReadsAndWrites(fixture);
    const doctor = await fixture.runCommand(["doctor"]);
    assert.equal(doctor.code, 0, doctor.stdout);
    assertNoSecretLeak(
      fixture,
      [key.uaa.clientsecret, ...grants.accessTokens.keys(), ...grants.refreshTokens.keys()],
      output,
      doctor.stdout,
    );
    const file = listStateFiles(fixture).find((path) => path.endsWith("browser-logon.json"));
    if (process.platform !== "win32") assert.equal(statSync(file).mode & 0o777, 0o600);
  });

  await t.step("renews a rejected token once across several processes", async () => {
    const servers = [fixture, await fixture.startAnotherServer(), await fixture.startAnotherServer()];
    revokeAccessTokens();
    await Promise.all(servers.map((server) => assertReadsAndWrites(fixture, server)));
    assert.equal(countRenewals(), 1);
  });

  await t.step("keeps the lock when the token is rejected in the middle of a write", async () => {
    const objectUri = addProgram(fixture.sap, "ZMIDWAY");
    fixture.sap.clearRequests();
    fixture.sap.failNext("PUT", 401);
    await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
    assert.match(fixture.sap.getSource("ZMIDWAY"), /second/);
    assert.deepEqual(
      [countRenewals(), fixture.listWriteRequests().filter((change) => change.endsWith(" LOCK")).length],
      [1, 1],
    );
  });

  await t.step("renews an expired token before it is sent", async () => {
    grants.tokenSeconds = 1;
    revokeAccessTokens();
    await fixture.expectSuccess("adt_ping");
    grants.tokenSeconds = 3600;
    revokeAccessTokens();
    await assertReadsAndWrites(fixture, await fixture.startAnotherServer());
    assert(countRenewals() === 1 && fixture.sap.requests.every(({ status }) => status !== 401));
  });

  await t.step("sends no token to the logon service of another key", async () => {
    saveKey({ ...key, uaa: { ...key.uaa, url: `${fixture.sap.url}/other` } });
    revokeAccessTokens();
    await fixture.expectFailure("logon", "adt_ping");
    assert.equal(countRenewals(), 0);
    saveKey({ credentials: key });
    await fixture.expectSuccess("adt_ping");
  });

  await t.step("asks for a new login when the refresh token is revoked", async () => {
    revokeAccessTokens();
    grants.refreshTokens.clear();
    assert.match(JSON.stringify(await fixture.expectFailure("logon", "adt_ping")), /invalid_grant.*abap-adt-mcp login/);
    assert.equal((await logIn(fixture)).code, 0);
    await assertReadsAndWrites(fixture);
  });
});

Deno.test("single sign-on in the browser", async (t) => {
  await using fixture = await startFixture({ sim: { clients: { "500": "C" } }, settings: { SAP_CLIENT: "500" } });

  await t.step("is suggested for a logon page, and rejected while a password takes precedence", async () => {
    fixture.sap.failNext("GET", "logonPage");
    assert.match(
      JSON.stringify(await fixture.expectFailure("logon", "adt_ping")),
      /logon page.*abap-adt-mcp login.*SNC/,
    );
    const { code, output } = await logIn(fixture);
    assert.equal(code, 1);
    assert.match(output, /would not be used, because of SAP_PASSWORD/);
    fixture.configure(noPassword);
    assert.match((await fixture.expectFailure("settings", "adt_ping")).next, /abap-adt-mcp login/);
  });

  await t.step("is shared by running and later processes, none of which logs off", async () => {
    const { code, output } = await logIn(fixture);
    assert.equal(code, 0, output);
    assert.match(output, /as DEVELOPER, client 500/);
    assert.equal((await fixture.runCommand(["doctor"])).code, 0);
    assert.equal((await fixture.runCommand(["call", "adt_ping"])).code, 0);
    await assertReadsAndWrites(fixture);
    const tickets = fixture.sap.requests.flatMap(({ headers }) => headers.mysapsso2 ?? []);
    assertNoSecretLeak(fixture, [...tickets, ...fixture.sap.system.sessions.logons.keys()], output);
  });

  await t.step("asks for a new login when it has expired", async () => {
    fixture.sap.expireLogons();
    assert.match((await fixture.expectFailure("logon", "adt_ping")).next, /abap-adt-mcp login/);
    assert.equal((await logIn(fixture)).code, 0);
    await assertReadsAndWrites(fixture);
  });

  await t.step("passes the printed URL to the browser as one argument", async () => {
    if (process.platform !== "linux") return;
    const opened = join(fixture.directory, "opened");
    writeFileSync(join(fixture.directory, "xdg-open"), `#!/bin/sh\necho "$#" "$1" > '${opened}'\n`, { mode: 0o700 });
    const { output } = await logIn(fixture);
    await waitUntil(() => existsSync(opened) && readFileSync(opened, "utf8").endsWith("\n"));
    assert.equal(readFileSync(opened, "utf8"), `1 ${/^http.*\n/m.exec(output)[0]}`);
  });
});
