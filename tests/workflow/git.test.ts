import assert from "node:assert/strict";
import { startFixture } from "../support/fixture.ts";
import { createXmlResponse } from "../support/responses.ts";

const settings = { ABAP_MCP_TOOLSETS: "core,git" };
const url = "https://git.example/team/app.git";
const createReportSource = (name, word) => `REPORT ${name}.\nWRITE '${word}'.`;

/** Adds the package `name` with one program, linked to a remote that has a newer version of it. */
function addLinkedPackage(sap, name, spec = {}) {
  const program = name.replace("$", "");
  sap.add({ type: "PROG", name: program, package: name, source: createReportSource(program, "old") });
  sap.addRepository({
    package: name,
    url,
    remote: { [program]: { type: "PROG", source: createReportSource(program, "remote") } },
    ...spec,
  });
}

const createStagingResponse = (objectAttributes, file, remoteState = "M") =>
  createXmlResponse(
    `<s:abapgitstaging xmlns:s="s"><s:unstaged_objects><s:abapgitobject ${objectAttributes}>` +
      `<s:abapgitfile s:name="${file}" s:path="/src/" s:localState="M" s:remoteState="${remoteState}"/>` +
      `</s:abapgitobject></s:unstaged_objects></s:abapgitstaging>`,
  );

Deno.test("the git tools are off by default, and unsupported without abapGit", async () => {
  await using fixture = await startFixture();
  await fixture.expectFailure("refused", "adt_git_sync", { action: "pull", package: "ZDEMO", confirm: true });
  fixture.sap.removeAbapGit();
  await (await fixture.startAnotherServer(settings)).expectFailure("unsupported", "adt_git_repos");
});

Deno.test("a pull", async (t) => {
  await using fixture = await startFixture({ settings });
  const { sap } = fixture;
  const getPullArgs = (name, overrides = {}) => ({ action: "pull", package: name, confirm: true, ...overrides });
  const confirmPull = (name) => fixture.askForConfirmation("adt_git_sync", getPullArgs(name));

  await t.step("needs a transport and a confirmation, and reports each object", async () => {
    addLinkedPackage(sap, "ZGIT");
    await fixture.expectQuestion("transport", "adt_git_sync", getPullArgs("ZGIT"));
    const transport = "SIMK900002";
    const { message } = await fixture.expectQuestion(
      "confirmation",
      "adt_git_sync",
      getPullArgs("ZGIT", { transport, confirm: false }),
    );
    assert(message.includes(url) && message.includes("SIMK900001"), message);
    assert.deepEqual(fixture.listWriteRequests(), []);
    const result = await fixture.expectSuccess("adt_git_sync", getPullArgs("zgit", { transport }));
    assert.deepEqual([result.transport, result.log.map(({ object, type }) => [object, type])], ["SIMK900001", [[
      "PROG ZGIT",
      "S",
    ]]]);
    assert.equal(sap.getSource("ZGIT", { type: "PROG" }), createReportSource("ZGIT", "remote"));
    const { object, status, transport: audited } = fixture.readAuditLog().at(-1);
    assert.deepEqual([object, status, audited], ["git pull ZGIT", "success", "SIMK900001"]);
  });

  await t.step("enforces the name, package and production restrictions", async () => {
    addLinkedPackage(sap, "$ZMIXED");
    sap.add({ type: "PROG", name: "RTHEIRS", package: "$ZMIXED" });
    addLinkedPackage(sap, "$ZTREE");
    sap.add({ type: "DEVC", name: "$ZBELOW", package: "$ZTREE" });
    addLinkedPackage(sap, "$ZPLAIN");
    sap.addRepository({ package: "BASIS", url });
    sap.clearRequests();
    for (const name of ["BASIS", "$ZMIXED"]) await fixture.expectFailure("refused", "adt_git_sync", getPullArgs(name));
    const restrictedServer = await fixture.startAnotherServer({ ABAP_MCP_ALLOWED_PACKAGES: "$ZTREE,$ZPLAIN" });
    for (const name of ["ZGIT", "$ZTREE"]) {
      await restrictedServer.expectFailure("refused", "adt_git_sync", getPullArgs(name));
    }
    for (const file of ["cl_abap_typedescr.clas.abap", "zcl_invoice.clas.abap", "package.devc.xml"]) {
      sap.failNext(/stage/, createStagingResponse("", file));
      await restrictedServer.expectFailure("refused", "adt_git_sync", getPullArgs("$ZPLAIN"));
    }
    sap.failNext(/stage/, createXmlResponse("<abapgitstaging/>"));
    await fixture.expectFailure("unreadable", "adt_git_sync", getPullArgs("$ZPLAIN"));
    await fixture.expectFailure("notFound", "adt_git_sync", getPullArgs("$ZNONE"));
    sap.switches.clients["001"] = "P";
    await (await fixture.startAnotherServer()).expectFailure("refused", "adt_git_sync", getPullArgs("$ZPLAIN"));
    sap.switches.clients["001"] = "C";
    assert.deepEqual(fixture.listWriteRequests(), []);
  });

  await t.step("fails if its log has an error or an object that staging did not list", async () => {
    addLinkedPackage(sap, "$ZBROKEN", {
      remote: { ZBROKEN: "REPORT zbroken.\nWRTE 1.", ZFINE: createReportSource("zfine", "a") },
    });
    const failed = await fixture.expectFailure("sap", "adt_git_sync", await confirmPull("$ZBROKEN"));
    assert.deepEqual([failed.written, failed.log.map(({ type }) => type)], [true, ["E", "S"]]);
    addLinkedPackage(sap, "$ZMORE", { remote: { RNEW: createReportSource("rnew", "a") } });
    assert.match(
      (await fixture.expectFailure("sap", "adt_git_sync", await confirmPull("$ZMORE"))).message,
      /PROG RNEW/,
    );
  });

  await t.step("polls an asynchronous pull until it ends", async () => {
    const createRepositoryList = (status) =>
      createXmlResponse(
        `<repositories><repository><key>1</key><package>$ZPLAIN</package><status>${status}</status>` +
          `<link type="log_link" href="/sap/bc/adt/abapgit/repos/1/log/9"/></repository></repositories>`,
      );
    const { key } = sap.listRepositories().find((each) => each.package === "$ZPLAIN");
    const setRepositoryKey = (response) => ({ ...response, body: response.body.replace("<key>1", `<key>${key}`) });
    sap.waitFor(/\/pull/).then(() => {
      for (const status of ["R", "E"]) {
        sap.failNext(({ path }) => path.endsWith("/repos"), setRepositoryKey(createRepositoryList(status)));
      }
    });
    sap.failNext(/\/pull/, { status: 202, body: "", headers: {} });
    sap.failNext(
      /log\/9/,
      createXmlResponse(
        "<abapObjects><abapObject><type>PROG</type><name>ZPLAIN</name><msgType>E</msgType><msgText>Locked</msgText></abapObject></abapObjects>",
      ),
    );
    assert.match(
      (await fixture.expectFailure("sap", "adt_git_sync", await confirmPull("$ZPLAIN"))).message,
      /ZPLAIN: Locked/,
    );
  });

  await t.step("is not sent again when its response is lost", async () => {
    sap.clearRequests();
    sap.failNext(/\/pull/, "dropAfter");
    assert.equal(
      (await fixture.expectFailure("network", "adt_git_sync", await confirmPull("$ZPLAIN"))).written,
      "unknown",
    );
    assert.equal(fixture.listWriteRequests().length, 1);
  });
});

Deno.test("a push", async (t) => {
  await using fixture = await startFixture({ settings });
  const { sap } = fixture;
  const credentials = { gitUser: "dev", gitPassword: 'p&<w "tok3n"' };
  addLinkedPackage(sap, "$ZAPP", {
    url: "https://dev:urltok3n@git.example/app.git",
    credentials: { user: "dev", password: credentials.gitPassword },
  });
  const getRepository = () => sap.listRepositories().find((each) => each.package === "$ZAPP");
  const message = 'Fix "a" & <b>\n\n修复';
  const getPushArgs = (overrides = {}) => ({
    action: "push",
    package: "$ZAPP",
    message,
    confirm: true,
    ...credentials,
    ...overrides,
  });
  const confirmPush = (overrides) => fixture.askForConfirmation("adt_git_sync", getPushArgs(overrides));

  await t.step("lists the changes, asks for confirmation and commits the message verbatim", async () => {
    await fixture.expectFailure("input", "adt_git_sync", getPushArgs());
    sap.saveAs("DEVELOPER", "ZAPP", createReportSource("zapp", "mine"));
    sap.add({ type: "PROG", name: "ZAPP_NEW", package: "$ZAPP" });
    assert.deepEqual((await fixture.expectSuccess("adt_git_repos", { package: "$ZAPP", ...credentials })).changed, [
      { object: "PROG ZAPP", local: "modified" },
      { object: "PROG ZAPP_NEW", local: "added" },
    ]);
    await fixture.expectFailure("input", "adt_git_sync", getPushArgs({ message: " " }));
    await fixture.expectFailure("input", "adt_git_sync", getPushArgs({ objects: ["ZOTHER"] }));
    assert.match(
      (await fixture.expectQuestion("confirmation", "adt_git_sync", getPushArgs({ confirm: false }))).message,
      /ZAPP, PROG ZAPP_NEW/,
    );
    assert.deepEqual(getRepository().commits, []);
    const { pushed } = await fixture.expectSuccess(
      "adt_git_sync",
      await confirmPush({ objects: ["zapp"], author: "Li Na <li@example.com>" }),
    );
    assert.deepEqual(pushed, ["PROG ZAPP"]);
    assert.deepEqual(getRepository().commits, [{
      message,
      author: "Li Na",
      email: "li@example.com",
      objects: ["ZAPP"],
    }]);
  });

  await t.step("refuses to overwrite a remote change, and detects an HTTP 200 without effect", async () => {
    sap.failNext(/stage/, createStagingResponse('name="ZAPP" type="PROG/P"', "zapp.prog.abap"));
    await fixture.expectFailure("conflict", "adt_git_sync", getPushArgs());
    sap.failNext(/\/push/, { status: 200, body: "", headers: {} });
    assert.match(
      (await fixture.expectFailure("sap", "adt_git_sync", await confirmPush())).message,
      /ZAPP_NEW still differs/,
    );
  });

  await t.step("keeps the credentials out of results and the audit log", async () => {
    const errorWithCredentials =
      `<exception><type id="X"/><message>Denied: p&amp;&lt;w "tok3n" at https://dev:urltok3n@git.example</message></exception>`;
    sap.failNext(/\/push/, { ...createXmlResponse(errorWithCredentials), status: 500 });
    const results = [
      await fixture.expectFailure("sap", "adt_git_sync", getPushArgs()),
      await fixture.expectFailure("sap", "adt_git_sync", getPushArgs({ gitPassword: "wr0ng-tok3n" })),
      await fixture.expectQuestion("confirmation", "adt_git_sync", getPushArgs({ confirm: false })),
      await fixture.expectSuccess("adt_git_repos"),
      await fixture.expectSuccess("adt_git_sync", await confirmPush({ action: "pull" })),
    ];
    assert.match(results[0].message, /Denied/);
    assert.doesNotMatch(JSON.stringify([results, fixture.readAuditLog(), fixture.getStderr()]), /tok3n/);
  });
});
