import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "../../src/settings/load.ts";
import { createTempDirectory } from "../support/fixture.ts";

const MAIN = "SAP_URL=https://dev.invalid\nSAP_USER=DEVELOPER\nSAP_PASSWORD=dev-secret\n";
const QA = "SAP_URL=https://qa.invalid\n";

function loadFiles(files, environment = {}) {
  using directory = createTempDirectory();
  const allFiles = { "MCP.env": `${MAIN}ABAP_MCP_SYSTEMS=qa`, ...files };
  for (const [name, content] of Object.entries(allFiles)) writeFileSync(join(directory.path, name), content);
  return loadSettings({ directory: directory.path, environment });
}

Deno.test("a system file works as people save it, or the error names the cause", () => {
  const cases = [
    [{ "MCP.qa.env": QA }],
    [{ "MCP.QA.env": QA }],
    [{ "mcp.qa.ENV.TXT": QA }],
    [{ "MCP.qa.env.txt": QA }],
    [{ "MCP.qa.env": QA, "MCP.qa.env.txt": "SAP_URL=https://old.invalid" }],
    [{ "MCP.qa.env": Buffer.from(`\ufeff${QA}`, "utf16le") }],
    [{ "MCP.qa.env": Buffer.from(QA, "utf16le") }, /nor UTF-16 with a byte order mark/],
    [{}, /MCP\.qa\.env: there is no such file/],
    [{ "MCP.env.qa": QA }, /if MCP\.env\.qa is meant, rename it/],
    [{ "MCP.qa.env": QA, "MCP.QA.env.txt": QA }, /exists more than once/],
    [{ "MCP.qa.env": "" }, /SAP_URL.* not set\. Looked in: [^;]*MCP\.qa\.env\.$/],
  ];
  for (const [files, expectedError] of cases) {
    const { connection, writes, addedSystems: [qa] } = loadFiles(files);
    assert.deepEqual([connection.origin, writes.refusal], ["https://dev.invalid", undefined]);
    assert(qa.writes.refusal);
    if (expectedError) assert.match(qa.connection.message, expectedError);
    else assert.equal(qa.connection.origin, "https://qa.invalid", Object.keys(files).join());
  }
});

Deno.test("only valid names in ABAP_MCP_SYSTEMS add a system", () => {
  const settings = loadFiles({ "MCP.qa.env": QA, "MCP.prd.env": QA }, { ABAP_MCP_SYSTEMS: "QA; ../prd, main qa" });
  assert.deepEqual(settings.addedSystems.map(({ systemName }) => systemName), ["qa"]);
  assert.match(settings.report.notices.join(), /"\.\.\/prd".*is ignored.*"main".*is ignored/);
  const single = loadFiles({ "MCP.env": MAIN, "MCP.qa.env": QA });
  assert.deepEqual([single.addedSystems, single.features, single.systemName], [[], [], undefined]);
});

Deno.test("an added system inherits no connection, logon or permission", () => {
  const environment = {
    SAP_PASSWORD: "secret",
    SAP_CLIENT: "100",
    SAP_SSL_REJECT_UNAUTHORIZED: "false",
    HTTPS_PROXY: "proxy.invalid:8080",
    ABAP_MCP_SYSTEM_ROLE: "dev",
    ABAP_MCP_ALLOW_DATA: "true",
    ABAP_MCP_ALLOWED_PREFIXES: "/ACME/",
    ABAP_MCP_TOOLSETS: "all",
    ABAP_MCP_CONCURRENCY: "50",
  };
  const [qa] = loadFiles({ "MCP.qa.env": QA }, environment).addedSystems;
  const { user, password, client, rejectUnauthorized, proxies, concurrency } = qa.connection;
  assert.deepEqual([user, password, client, proxies.https], [undefined, undefined, undefined, undefined]);
  assert.deepEqual([rejectUnauthorized, concurrency, qa.allowData, qa.writes.allowedPrefixes], [true, 8, false, [
    "Z",
    "Y",
  ]]);
  assert.deepEqual(qa.toolsets, ["core", "workflow", "repository"]);
  assert(qa.writes.refusal);
});

Deno.test("an added system is writable only with the role dev", () => {
  const cases = {
    "ABAP_MCP_SYSTEM_ROLE=dev": true,
    "ABAP_MCP_READONLY=false": false,
    "ABAP_MCP_SYSTEM_ROLE=qa\nABAP_MCP_READONLY=false": false,
    "ABAP_MCP_SYSTEM_ROLE=prod": false,
    "ABAP_MCP_SYSTEM_ROLE=dve": false,
    "ABAP_MCP_SYSTEM_ROLE=dev\nABAP_MCP_READONLY=true": false,
  };
  for (const [lines, isWritable] of Object.entries(cases)) {
    assert.equal(!loadFiles({ "MCP.qa.env": QA + lines }).addedSystems[0].writes.refusal, isWritable, lines);
  }
  assert(loadFiles({ "MCP.env": `${MAIN}ABAP_MCP_SYSTEM=prod` }).writes.refusal);
});

Deno.test("an unclear ABAP_MCP_SQL or ABAP_MCP_CONFIRM selects the restrictive mode, on every system", () => {
  const cases = {
    "": [true, "agent"],
    "ABAP_MCP_SQL=true\nABAP_MCP_CONFIRM=agent": [true, "agent"],
    "ABAP_MCP_URL=https://dev.invalid": [true, "agent"],
    "ABAP_MCP_SQL=off\nABAP_MCP_CONFIRM=User": [false, "user"],
    "ABAP_MCP_SQL=flase\nABAP_MCP_CONFIRM=usr": [false, "user"],
    "ABAP_MCP_SQLL=false\nABAP_MCP_CONFRIM=user": [false, "user"],
    "abap_mcp_sql=false\nABAP_MCP_CONFIRMATION=user": [false, "user"],
    "ABAP_MCP_SQL: false\nABAP_MCP_CONFIRM user": [false, "user"],
    "ABAP_MCP_SQL=false\nABAP_MCP_SQL=true\nABAP_MCP_CONFIRM=user\nABAP_MCP_CONFIRM=agent": [false, "user"],
    "ABAP_MCP_ALLOW_DATA=falseABAP_MCP_SQL=false": [false, "agent"],
  };
  for (const [lines, expected] of Object.entries(cases)) {
    const main = loadFiles({ "MCP.env": `${MAIN}ABAP_MCP_SYSTEMS=qa\n${lines}`, "MCP.qa.env": QA });
    for (const { connection, confirmedBy } of [main, ...main.addedSystems]) {
      assert.deepEqual([connection.allowsSql, confirmedBy], expected, lines);
    }
  }
});
