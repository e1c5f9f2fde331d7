import assert from "node:assert/strict";
import { logIn } from "../setup/support.ts";
import { startFixture } from "../support/fixture.ts";
import { addProgram, buildEdit } from "../support/objects.ts";

const countPasswordAttempts = (sap) => sap.requests.filter(({ headers }) => headers.authorization).length;

Deno.test("a system that defaults to SAML", async (t) => {
  await using fixture = await startFixture({ sim: { samlByDefault: true } });
  const { sap } = fixture;

  await t.step("names the opt-out, and neither reports the password as rejected nor sends it again", async () => {
    for (const server of [fixture, fixture, await fixture.startAnotherServer()]) {
      const { message, next } = await server.expectFailure("logon", "adt_ping");
      assert.doesNotMatch(message, /rejected/);
      assert.match(next, /SAP_DISABLE_SAML=true/);
    }
    assert.equal(countPasswordAttempts(sap), 1);
    assert(sap.requests.every(({ headers }) => !headers["x-sap-saml2"]));
  });

  await t.step("accepts the same password with SAP_DISABLE_SAML", async () => {
    const server = await fixture.startAnotherServer({ SAP_DISABLE_SAML: "true" });
    await server.expectSuccess("adt_edit_source", buildEdit(addProgram(sap, "ZSAML"), "first", "second"));
  });

  await t.step("accepts the same password once SAML is switched off in SAP", async () => {
    sap.switches.samlByDefault = false;
    await fixture.expectSuccess("adt_ping");
  });
});

Deno.test("a SAML page in response to the password limits logon attempts to two", async () => {
  await using fixture = await startFixture();
  const body = '<html><input name="SAMLRequest"></html>';
  fixture.sap.failNext(({ headers }) => Boolean(headers.authorization), { status: 200, body }, { times: Infinity });
  for (let call = 0; call < 6; call++) await fixture.expectFailure("logon", "adt_ping");
  assert.equal(countPasswordAttempts(fixture.sap), 2);
});

for (const [release, path] of [["758", "/sap/bc/adt/core/http/reentranceticket"], ["btp", "/sap/bc/sec/reentrance"]]) {
  Deno.test(`the browser logon on ${release} uses ${path}`, async () => {
    const settings = { SAP_USER: undefined, SAP_PASSWORD: undefined, SAP_DISABLE_SAML: "true" };
    await using fixture = await startFixture({ sim: { release }, settings });
    const { code, output } = await logIn(fixture);
    assert.equal(code, 0, output);
    assert.equal(fixture.sap.requests.find(({ query }) => query["redirect-url"]).path, path);
    await fixture.expectSuccess("adt_ping");
    assert(fixture.sap.requests.every(({ headers }) => !headers["x-sap-saml2"]));

    fixture.sap.expireLogons("timedOut");
    assert.match((await fixture.expectFailure("logon", "adt_ping")).next, /abap-adt-mcp login/);
  });
}
