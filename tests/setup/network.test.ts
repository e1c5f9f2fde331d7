import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { runBinary, startFixture } from "../support/fixture.ts";
import {
  assertNoSecretLeak,
  assertReadsAndWrites,
  findClosedPort,
  getCertificatePath,
  readPem,
  startProxy,
  tls,
} from "./support.ts";

Deno.test("a company CA", async (t) => {
  await using fixture = await startFixture({ sim: { tls } });
  const configureCaFile = (name, content) => {
    writeFileSync(join(fixture.directory, name), content);
    fixture.configure({ SAP_CA_FILE: name });
  };

  await t.step(
    "is not trusted by default, and the advice lists SAP_CA_FILE before disabling verification",
    async () => {
      const { message, next } = await fixture.expectFailure("network", "adt_ping");
      assert.match(message, /certificate is not trusted/);
      assert.match(next, /SAP_CA_FILE.*last resort.*SAP_SSL_REJECT_UNAUTHORIZED=false/);
      assert.equal(fixture.sap.requests.length, 0);
    },
  );

  await t.step("is found in the operating system's store", async () => {
    if (process.platform !== "linux") return;
    await (await fixture.startAnotherServer({ SSL_CERT_FILE: getCertificatePath("ca.pem") })).expectSuccess("adt_ping");
  });

  await t.step("is not required with SAP_SSL_REJECT_UNAUTHORIZED=false", async () => {
    await (await fixture.startAnotherServer({ SAP_SSL_REJECT_UNAUTHORIZED: "false" })).expectSuccess("adt_ping");
  });

  await t.step("is read from DER, PEM, UTF-16 and bundle files", async () => {
    const caFiles = {
      "der.cer": new X509Certificate(readPem("ca.pem")).raw,
      "notepad.pem": `\uFEFF${readPem("ca.pem").replaceAll("\n", "\r\n")}`,
      "powershell.pem": Buffer.from(`\uFEFF${readPem("ca.pem")}`, "utf16le"),
      "server-alone.crt": readPem("server.pem"),
      "bundle.pem": `Bag Attributes\n${readPem("client.pem")}# 公司\n${readPem("ca.pem")}`,
    };
    for (const [name, content] of Object.entries(caFiles)) {
      configureCaFile(name, content);
      await fixture.expectSuccess("adt_ping");
    }
    await assertReadsAndWrites(fixture);
  });

  await t.step("does not permit a host name mismatch or plain HTTP on the TLS port", async () => {
    await using proxy = await startProxy();
    const wrongHostServer = await fixture.startAnotherServer({
      SAP_URL: fixture.sap.url.replace("127.0.0.1", "other.test"),
      HTTPS_PROXY: proxy.host,
    });
    assert.match((await wrongHostServer.expectFailure("network", "adt_ping")).message, /not for the name other\.test/);
    const plainHttpServer = await fixture.startAnotherServer({ SAP_URL: fixture.sap.url.replace("https", "http") });
    assert.match((await plainHttpServer.expectFailure("network", "adt_ping")).next, /https:\/\//);
  });

  await t.step("in an invalid or missing file is reported with the file name", async () => {
    configureCaFile("notes.txt", "no certificate");
    assert.match(
      (await fixture.expectFailure("settings", "adt_ping")).message,
      /SAP_CA_FILE=.*notes\.txt: it is not an X\.509/,
    );
    fixture.configure({ SAP_CA_FILE: "absent.pem" });
    assert.match((await fixture.expectFailure("settings", "adt_ping")).message, /absent\.pem: there is no such file/);
  });
});

for (const [key, sim] of [["HTTP_PROXY", {}], ["https_proxy", { tls }]]) {
  Deno.test(`a proxy in ${key}`, async (t) => {
    const password = "pr@xy#secret";
    await using proxy = await startProxy({ logon: `me:${password}` });
    await using fixture = await startFixture({
      sim,
      settings: (sap) => ({
        SAP_URL: sap.url.replace("127.0.0.1", "sap.test"),
        SAP_CA_FILE: getCertificatePath("ca.pem"),
        [key]: `http://me:${password}@${proxy.host}`,
      }),
    });

    await t.step("forwards reads and writes to a host name that only the proxy resolves", async () => {
      await assertReadsAndWrites(fixture);
      assert(proxy.requestedUrls.length > 0 && proxy.requestedUrls.every((url) => url.includes("sap.test")));
    });

    await t.step("is named when it fails, without its password", async () => {
      const readProxyFailure = async (address) =>
        JSON.stringify(
          await (await fixture.startAnotherServer({ [key]: address })).expectFailure("network", "adt_ping"),
        );
      const authFailure = await readProxyFailure(`http://me:wrong-secret@${proxy.host}`);
      assert.match(authFailure, /the proxy 127\.0\.0\.1:\d+ rejected the user and password \(HTTP 407\)/);
      const closedPortFailure = await readProxyFailure(`http://me:${password}@127.0.0.1:${await findClosedPort()}`);
      assert.match(closedPortFailure, /port \d+ of the proxy .* is closed.*NO_PROXY/);
      proxy.errorStatus = 502;
      const gatewayFailure = await readProxyFailure(`http://me:${password}@${proxy.host}`);
      proxy.errorStatus = undefined;
      assert.match(gatewayFailure, /the proxy .* returned HTTP 502/);
      assertNoSecretLeak(fixture, [password, "wrong-secret"], authFailure, closedPortFailure, gatewayFailure);
    });

    await t.step("in the environment is bypassed for NO_PROXY in the file, and for the demo", async () => {
      await fixture.stop();
      fixture.configure({ SAP_URL: fixture.sap.url, NO_PROXY: "*.corp.example;127.*" });
      proxy.requestedUrls.length = 0;
      const env = { [key]: `http://${proxy.host}` };
      assert.equal((await fixture.runCommand(["call", "adt_ping"], { env })).code, 0);
      assert.equal((await runBinary(["--demo", "call", "adt_ping"], { env })).code, 0);
      assert.deepEqual(proxy.requestedUrls, []);
    });
  });
}

Deno.test("SAP_URL", async (t) => {
  await using fixture = await startFixture({ sim: { clients: { "500": "C" } } });

  await t.step("may be an OData service URL, whose sap-client is sent with every request", async () => {
    fixture.configure({ SAP_URL: `${fixture.sap.url}/sap/opu/odata/sap/ZSRV/?sap-client=500`, SAP_CLIENT: undefined });
    const { url, client } = await fixture.expectSuccess("adt_ping");
    assert.deepEqual({ url, client }, { url: fixture.sap.url, client: "500" });
    await assertReadsAndWrites(fixture);
    assert.deepEqual([...new Set(fixture.sap.requests.map(({ query }) => query["sap-client"]))], ["500"]);
  });

  await t.step("with a closed port or the wrong scheme is reported with that cause", async () => {
    fixture.configure({ SAP_URL: `http://127.0.0.1:${await findClosedPort()}` });
    assert.match(
      JSON.stringify(await fixture.expectFailure("network", "adt_ping")),
      /port \d+ of 127\.0\.0\.1 is closed.*SAProuter/,
    );
    fixture.configure({ SAP_URL: fixture.sap.url.replace("http", "https") });
    assert.match(JSON.stringify(await fixture.expectFailure("network", "adt_ping")), /handshake failed.*http:\/\//);
  });
});
