import assert from "node:assert/strict";
import { FEED } from "./quality-requests.ts";
import { getXmlValues, RawClient, summarizeError, testWithSimulator } from "./raw-client.ts";

const parseDumpKeys = (feed) => getXmlValues(feed, "id").map((id) => id.split("/").at(-1));

testWithSimulator("the dump feed is sorted newest first, filtered by user and limited by $top", async (sap, client) => {
  const [own, other] = [sap.addDump(), sap.addDump({ user: "COLLEAGUE" })];
  const listDumpKeys = async (query) => parseDumpKeys((await client.get(`runtime/dumps?${query}`, FEED)).body);
  assert.deepEqual(await listDumpKeys("$top=2"), [other, own]);
  assert.deepEqual(await listDumpKeys("$query=and ( equals ( user , COLLEAGUE ) )"), [other]);
  assert.equal((await client.get("runtime/dumps?$query=user", FEED)).status, 400);
  assert.equal((await client.get(`runtime/dump/${own}`)).status, 200);
  assert.equal((await client.get(`runtime/dump/${encodeURIComponent(own)}`)).status, 404);
});

testWithSimulator("a dump's chapters point at their titles in the logon language", async (sap) => {
  for (const [language, lastTitle] of [["EN", "Chosen variables"], ["DE", "Ausgewählte Variablen"]]) {
    const client = new RawClient(sap, { language });
    const [key] = parseDumpKeys((await client.get("runtime/dumps", FEED)).body);
    const detail = (await client.get(`runtime/dump/${key}`)).body;
    const text = (await client.get(`runtime/dump/${key}/formatted`)).body;
    const titles = getXmlValues(detail, "line").map((line) => text.split("\n")[line - 1].slice(1, -1).trim());
    assert.deepEqual(titles, getXmlValues(detail, "title").slice(1));
    assert.equal(titles.at(-1), lastTitle);
    assert.match(text, /GET_NET_AMOUNT[^]*>>>>>\| +rv_amount = rv_amount \+[^]*SY-MSGV1\|Northwind[^]*98765432\.10/);
  }
});

testWithSimulator(
  "a class run executes the active version, and reports errors with HTTP 200",
  async (sap, stateful) => {
    const buildSource = (text) =>
      `CLASS zcl_run DEFINITION PUBLIC. PUBLIC SECTION. INTERFACES if_oo_adt_classrun. ENDCLASS.
CLASS zcl_run IMPLEMENTATION. METHOD if_oo_adt_classrun~main. out->write( '${text}' ). out->write( data = 7 name = 'n' ).
ENDMETHOD. ENDCLASS.`;
    sap.add({ type: "CLAS", name: "ZCL_RUN", source: buildSource("Hello.") });
    sap.saveAs("DEVELOPER", "ZCL_RUN", buildSource("Draft"), { activate: false });
    const runClass = async (name, client = new RawClient(sap)) => {
      const { status, body } = await client.post(`oo/classrun/${name}`);
      return `${status} ${body}`;
    };
    assert.equal(await runClass("ZCL_RUN"), "200 Hello.\nn\n7\n");
    assert.equal(await runClass("ZCL_NONE"), "200 Object ZCL_NONE of type CLAS does not exist.");
    assert.match(await runClass("ZCL_INVOICE"), /^200 Error: Class does not implement/);
    assert.match(await runClass("ZCL_RUN", stateful), /^200 Error: Class does not implement/);
    assert.equal(sap.classRuns, 1);
  },
);

const url = "https://git.example.com/a.git";

function pullRepository(client, key, fields = {}) {
  const content = Object.entries(fields).map(([name, value]) => `<${name}>${value}</${name}>`).join("");
  return client.post(
    `abapgit/repos/${key}/pull`,
    `<repository xmlns="http://www.sap.com/adt/abapgit/repositories">${content}</repository>`,
  );
}

testWithSimulator("abapGit is advertised only where it is installed", async (sap, client) => {
  const readAbapGitState = async () => [
    (await client.get("discovery")).body.includes("abapgit/repos"),
    (await client.get("abapgit/repos")).status,
  ];
  assert.deepEqual(await readAbapGitState(), [false, 404]);
  sap.addRepository({ package: "ZDEMO", url });
  assert.deepEqual(await readAbapGitState(), [true, 200]);
  sap.removeAbapGit();
  assert.deepEqual(await readAbapGitState(), [false, 404]);
}, { release: "750" });

testWithSimulator(
  "a pull needs a transport request and credentials, and reports each object's status with HTTP 200",
  async (sap, client) => {
    const remote = {
      ZNEW: "REPORT znew.",
      ZBROKEN: "REPORT zbroken.\nnonsense here.",
      ZINVOICE_REPORT: "REPORT z.",
      RSPARAM: "REPORT x.",
    };
    const key = sap.addRepository({ package: "ZDEMO", url, remote, credentials: { user: "git", password: "p&w" } });
    const access = { remoteUser: "git", remotePassword: "p&amp;w" };
    assert.match((await pullRepository(client, key)).body, /Unauthorized/);
    assert.match((await pullRepository(client, key, access)).body, /transport request is required/);
    assert.equal(
      summarizeError(await pullRepository(client, key, { ...access, remotePassword: "p&w" })),
      "400 InvalidData",
    );
    assert.equal(sap.exists("ZNEW"), false);

    sap.lockAs("COLLEAGUE", "ZINVOICE_REPORT");
    const { body } = await pullRepository(client, key, { ...access, transportRequest: "SIMK900001" });
    const statuses = getXmlValues(body, "name").map((name, index) => `${name} ${getXmlValues(body, "status")[index]}`);
    assert.deepEqual(statuses, ["ZINVOICE_REPORT E", "ZNEW S", "ZBROKEN E", "RSPARAM E"]);
    assert.deepEqual([sap.getSource("ZNEW", { version: "active" }), sap.listInactive()], [remote.ZNEW, ["ZBROKEN"]]);
    assert.deepEqual(sap.listTransports()[0].objects, ["R3TR PROG ZNEW", "R3TR PROG ZBROKEN"]);
    assert.deepEqual(getXmlValues((await client.get("abapgit/repos")).body, "status"), ["E"]);
  },
);

testWithSimulator("a push commits the staged files and no others", async (sap, client) => {
  const links = getXmlValues((await client.get("abapgit/repos")).body, "href");
  const [stage, push, check] = ["stage", "push", "checks"].map((end) => links.find((href) => href.endsWith(end)));
  assert.equal((await client.post(check)).status, 200);
  sap.saveAs("DEVELOPER", "ZINVOICE_REPORT", "REPORT changed.");
  const staged = (await client.get(stage)).body.replace(
    /(un)?staged_objects/g,
    (_, un) => `${un ? "" : "un"}staged_objects`,
  );
  sap.add({ type: "PROG", name: "ZLATER", package: "ZDEMO" });
  assert.match((await client.post(push, staged)).body, /needs a message/);
  assert.equal(
    summarizeError(await client.post(push, staged.replace('comment=""', 'comment="a & b"'))),
    "400 InvalidData",
  );
  assert.equal((await client.post(push, staged.replace('comment=""', 'comment="a &amp; b"'))).status, 200);
  const [{ commits, remote }] = sap.listRepositories();
  assert.deepEqual(commits.map(({ message, objects }) => [message, objects]), [["a & b", ["ZINVOICE_REPORT"]]]);
  assert.equal(remote.ZINVOICE_REPORT, "REPORT changed.");
  const after = (await client.get(stage)).body;
  assert.deepEqual([getXmlValues(after, "name")[0], getXmlValues(after, "localState")], ["ZLATER", ["A"]]);
});
