import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { CookieJar } from "../../src/sap/cookies.ts";
import { startFixture, waitUntil } from "../support/fixture.ts";
import { addProgram, buildEdit } from "../support/objects.ts";

Deno.test("a package can be edited repeatedly, restored and deleted", async () => {
  await using fixture = await startFixture();
  fixture.sap.add({ type: "DEVC", name: "$ZBUFFERED", description: "first" });
  const objectUri = "DEVC $ZBUFFERED";
  await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
  const { changeId } = await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "second", "third"));
  await fixture.expectSuccess("adt_undo", { changeId });
  assert.equal(fixture.sap.getObject("$ZBUFFERED").description, "second");
  await fixture.expectSuccess("adt_delete_object", { objectUri, confirm: true });
  assert.deepEqual([fixture.sap.exists("$ZBUFFERED"), fixture.sap.listLocks()], [false, []]);
});

Deno.test("the lock of a killed process is released although the state directory was deleted earlier", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const objectUri = addProgram(sap, "ZRECORD");
  await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
  rmSync(fixture.stateDir, { recursive: true });
  sap.failNext("PUT", "hang");
  fixture.call("adt_edit_source", buildEdit(objectUri, "second", "third")).catch(() => {});
  await sap.waitFor("PUT");
  await fixture.stop("SIGKILL");
  assert.equal(sap.listLocks().length, 1);
  await fixture.startAnotherServer();
  await waitUntil(() => sap.listLocks().length === 0, "the lock to be released", 5000);
});

Deno.test("a cookie is deleted by an empty value or by its expiry", () => {
  const cases = [
    ["a=2", "a=2"],
    ["a=", ""],
    ["a=0; expires=Tue, 01-Jan-1980 00:00:01 GMT; path=/", ""],
    ["a=x; Expires=Thu, 01 Jan 1970 00:00:00 GMT", ""],
    ["a=x; Max-Age=0", ""],
    ["a=2; Max-Age=60; expires=Tue, 01-Jan-1980 00:00:01 GMT", "a=2"],
    // Later than the server's clock, although earlier than the local one.
    ["a=2; expires=Wed, 01-Jan-2020 01:00:00 GMT", "a=2"],
    ["a=2; expires=never", "a=2"],
    ["sap-contextid=SID%3a1", "a=1"],
  ];
  for (const [setCookie, expected] of cases) {
    const jar = new CookieJar("a=1");
    jar.updateFromHeaders(new Headers({ "set-cookie": setCookie, date: "Wed, 01 Jan 2020 00:00:00 GMT" }));
    assert.equal(jar.header, expected, setCookie);
  }
});

Deno.test("only a change of the connection settings ends the logon and its contexts", async () => {
  await using fixture = await startFixture();
  const { sap } = fixture;
  const objectUri = addProgram(sap, "ZSETTINGS");
  await fixture.expectSuccess("adt_edit_source", buildEdit(objectUri, "first", "second"));
  const contexts = sap.listContexts();
  fixture.configure({ ABAP_MCP_READONLY: "true", ABAP_MCP_MAX_ROWS: "5" });
  await fixture.expectFailure("refused", "adt_edit_source", buildEdit(objectUri, "second", "third"));
  assert.match((await fixture.expectSuccess("adt_ping")).hints.join(), /ABAP_MCP_MAX_ROWS/);
  assert.deepEqual([contexts.length, sap.listContexts()], [1, contexts]);

  fixture.configure({ SAP_LANGUAGE: "DE" });
  assert.equal((await fixture.expectSuccess("adt_ping")).language, "DE");
  await waitUntil(() => sap.listLogons().length === 1 && sap.listContexts().length === 0, "the previous logon to end");
});
