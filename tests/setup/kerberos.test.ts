// Logons with real tickets are in tests/release/logon.release.ts.
import assert from "node:assert/strict";
import { join } from "node:path";
import process from "node:process";
import { formatNegotiateHeader } from "../../src/sap/auth/kerberos/negotiate.ts";
import { startFixture } from "../support/fixture.ts";

Deno.test("an NTLM token is refused, alone or inside SPNEGO", () => {
  for (const bytes of ["NTLMSSP\0\x01", "\x60\x40\x06\x06\x2b\x06\x01\x05\x05\x02NTLMSSP\0\x01"]) {
    assert.throws(() => formatNegotiateHeader({ token: btoa(bytes) }, "sap.test"), /NTLM.*HTTP\/sap\.test/);
  }
  assert.equal(formatNegotiateHeader({ token: "YIIB" }, "sap.test"), "Negotiate YIIB");
});

Deno.test("SAP_AUTH=kerberos", { ignore: process.platform !== "linux" }, async (t) => {
  await using fixture = await startFixture({ settings: { SAP_AUTH: "kerberos" } });
  const env = { KRB5CCNAME: `FILE:${join(fixture.directory, "no-tickets")}`, KRB5_CONFIG: "/dev/null" };
  const server = await fixture.startAnotherServer(env);

  await t.step("without a ticket sends nothing, even if a password is set", async () => {
    const { message } = await server.expectFailure("logon", "adt_ping");
    assert.match(message, /no valid Kerberos ticket|GSSAPI library is not installed/);
    assert.deepEqual(fixture.sap.requests, []);
  });

  await t.step("refuses an ICF service on another host", async () => {
    fixture.configure({ SAP_ICF_URL: `${fixture.sap.url.replace("127.0.0.1", "localhost")}/sap/bc/ZMP_ICF` });
    assert.match((await server.call("get_package_list")).text, /only a password or a certificate is sent there/);
    assert.deepEqual(fixture.sap.requests, []);
  });

  await t.step("misspelled, does not fall back to the password", async () => {
    fixture.configure({ SAP_ICF_URL: undefined, SAP_AUTH: "kerbros" });
    assert.match((await server.expectFailure("settings", "adt_ping")).message, /SAP_AUTH.*kerberos/);
  });
});
