import assert from "node:assert/strict";
import { join } from "node:path";
import {
  createSettingsDirectory,
  getVisibleText,
  loadFromContent,
  requireConnection,
  requireFailure,
  VALID_SETTINGS,
} from "./support.ts";

Deno.test("with nothing set, the failure names what is missing and the file to put it in", () => {
  using directory = createSettingsDirectory();
  const settings = directory.load();
  assert.match(requireFailure(settings).message, /SAP_URL, SAP_USER, SAP_PASSWORD not set/);
  for (const advice of Object.values(requireFailure(settings).next)) {
    assert(advice.includes(join(directory.path, "MCP.env")));
  }
  const { toolsets, writes, allowData, defaultMaxRows, maxOutputChars, responseTimeoutMs } = settings;
  assert.deepEqual(
    [toolsets, writes.allowedPrefixes, allowData, defaultMaxRows, maxOutputChars, responseTimeoutMs],
    [["core", "workflow"], ["Z", "Y"], false, 200, 120_000, 50_000],
  );
});

Deno.test("precedence is overrides, then the environment, then .env, then MCP.env", () => {
  using directory = createSettingsDirectory({
    "MCP.env": `${VALID_SETTINGS}SAP_LANGUAGE=DE`,
    ".env": "SAP_USER=DOT\nSAP_CLIENT=2\nSAP_PASS=dot",
  });
  const settings = directory.load({
    environment: { SAP_CLIENT: "3", SAP_LANGUAGE: "FR" },
    overrides: { SAP_LANGUAGE: "IT" },
  });
  const { user, password, passwordSource, client, language, settingsFile } = requireConnection(settings);
  assert.deepEqual([user, password, client, language], ["DOT", "dot", "003", "IT"]);
  assert.equal(passwordSource, `SAP_PASS in ${join(directory.path, ".env")}, line 3`);
  assert.equal(settingsFile, join(directory.path, "MCP.env"));
  assert.equal(settings.report.values.find(({ key }) => key === "SAP_CLIENT")?.location, "the environment");
});

Deno.test("a password command in a higher-precedence source replaces the password", () => {
  const { password, passwordCommand } = requireConnection(
    loadFromContent(VALID_SETTINGS, { SAP_PASSWORD_COMMAND: "vault get" }),
  );
  assert.deepEqual([password, passwordCommand], [undefined, "vault get"]);
});

Deno.test("blank values and unfilled bundle placeholders count as unset", () => {
  const settings = loadFromContent(VALID_SETTINGS, {
    SAP_URL: "${user_config.url}",
    SAP_USER: " ",
    ABAP_MCP_READONLY: "${user_config.ro}",
  });
  assert.deepEqual([requireConnection(settings).user, settings.writes.refusal], ["DEVELOPER", undefined]);
});

Deno.test("envFile replaces MCP.env and .env, and its paths are relative to it", () => {
  using executableDirectory = createSettingsDirectory({
    "MCP.env": `${VALID_SETTINGS}SAP_LANGUAGE=DE`,
    ".env": "SAP_USER=DOT",
  });
  using otherDirectory = createSettingsDirectory({
    "qa.env": `${VALID_SETTINGS}SAP_CA_FILE=ca.pem\nABAP_MCP_STATE_DIR=state`,
  });
  const settings = executableDirectory.load({
    envFile: join(otherDirectory.path, "qa.env"),
    environment: { SAP_ICF_CATALOG: "c.json" },
  });
  const { user, language, caFile } = requireConnection(settings);
  assert.deepEqual([user, language, caFile], ["DEVELOPER", undefined, join(otherDirectory.path, "ca.pem")]);
  assert.equal(settings.auditLog, join(otherDirectory.path, "state", "audit.jsonl"));
  assert.equal(settings.icfCatalogFile, join(executableDirectory.path, "c.json"));
});

Deno.test("an unreadable envFile disables the connection and writes", () => {
  using directory = createSettingsDirectory({ "MCP.env": VALID_SETTINGS });
  for (
    const envFile of [
      join(directory.path, "gone.env"),
      directory.path,
      join(directory.path, "MCP.env", "x"),
      "",
      "a\0b",
    ]
  ) {
    const settings = directory.load({ envFile, environment: { SAP_URL: "https://h" } });
    assert.match(requireFailure(settings).message, /Cannot read the settings file/);
    assert.equal(settings.writes.refusal?.kind, "settings");
  }
});

Deno.test("MCP.env.txt is the fallback for a missing MCP.env, and a directory named .env is ignored", () => {
  using directory = createSettingsDirectory({ "MCP.env.txt": VALID_SETTINGS });
  Deno.mkdirSync(join(directory.path, ".env"));
  assert.equal(requireConnection(directory.load()).settingsFile, join(directory.path, "MCP.env.txt"));
  directory.write("MCP.env", "SAP_USER=ME");
  assert.match(requireFailure(directory.load()).message, /MCP\.env\.txt is ignored/);
});

Deno.test("isolated settings ignore the configured system", () => {
  using directory = createSettingsDirectory({ "MCP.env": `${VALID_SETTINGS}ABAP_MCP_SYSTEM_ROLE=prod` });
  const settings = directory.load({
    isolated: true,
    envFile: "gone.env",
    overrides: { SAP_URL: "https://demo.example" },
    environment: { SAP_ICF_URL: "https://real", SAP_PASS: "x", http_proxy: "p:1", ABAP_MCP_DEFAULT_MAX_ROWS: "5" },
  });
  assert.deepEqual(settings.report.values.map(({ key }) => key), ["SAP_URL", "ABAP_MCP_DEFAULT_MAX_ROWS"]);
  assert.deepEqual([settings.report.files, settings.writes.refusal], [[], undefined]);
});

Deno.test("the signature depends only on the settings and the files that they name", () => {
  using directory = createSettingsDirectory({ "MCP.env": `${VALID_SETTINGS}SAP_CA_FILE=ca.pem` });
  const signatures = [directory.load().signature];
  assert.equal(directory.load({ environment: { UNRELATED: "1" } }).signature, signatures[0]);
  for (
    const [name, content] of [["ca.pem", "a"], ["ca.pem", "ab"], ["MCP.env", VALID_SETTINGS], [
      "MCP.env",
      VALID_SETTINGS.replace("s3", "s4"),
    ]]
  ) {
    directory.write(name, content);
    signatures.push(directory.load().signature);
  }
  assert.equal(new Set(signatures).size, signatures.length);
});

Deno.test("SAP_URL is normalized to an origin and a path prefix", () => {
  const cases = [
    ["https://H.example:44300/", "https://h.example:44300", "", /^$/],
    ["h.example:44300", "https://h.example:44300", "", /^$/],
    ["https：//h：44300", "https://h:44300", "", /^$/],
    [
      "https://h/sap/opu/odata/sap/ZSRV/?$format=json&sap-user=a@b.example",
      "https://h",
      "",
      /path of SAP_URL was dropped/,
    ],
    ["http://h:8000/sap(bD1lbg==)/bc/bsp/", "http://h:8000", "", /address used is http:\/\/h:8000\./],
    ["https://h/ui#Shell-home", "https://h", "", /dropped/],
    ["https://h/dev/sap/bc/adt", "https://h", "/dev", /reverse proxy/],
    ["https://h:3200", "https://h:3200", "", /SAP GUI or RFC port/],
    ["h:8000", "https://h:8000", "", /plain HTTP/],
  ];
  for (const [url, origin, pathPrefix, hint] of cases) {
    const connection = requireConnection(loadFromContent(`SAP_URL=${url}`));
    assert.deepEqual([connection.origin, connection.pathPrefix, connection.icfOnly], [origin, pathPrefix, false]);
    assert.match(connection.hints.join(), hint);
  }
  const pasted = "SAP_URL=https://h/sap/bc/ping?sap-client=500&sap-language=ko";
  assert.deepEqual([requireConnection(loadFromContent(pasted)).client, loadFromContent(pasted).language], [
    "500",
    "ko",
  ]);
  assert.equal(requireConnection(loadFromContent(`${pasted}\nSAP_CLIENT=100`)).client, "100");
  assert.match(requireFailure(loadFromContent("SAP_URL=/H/router/S/3299/H/sap")).message, /SAProuter strings and SNC/);
});

Deno.test("an ICF node in SAP_URL selects ICF-only mode", () => {
  const cases = [
    ["SAP_URL=https://h/sap/bc/ZAA_ICF/", "https://h/sap/bc/ZAA_ICF", true, ["repository"]],
    ["SAP_URL=https://h/sap/bc/zmp_icf?sap-client=1\nABAP_MCP_TOOLSETS=Core", "https://h/sap/bc/zmp_icf", true, [
      "core",
      "repository",
    ]],
    ["SAP_ICF_URL=https://h/sap/bc/ZMP_ICF", "https://h/sap/bc/ZMP_ICF", true, ["repository"]],
    ["SAP_URL=https://h\nSAP_ICF_URL=https://h/sap/bc/zx/", "https://h/sap/bc/zx", false, [
      "core",
      "workflow",
      "repository",
    ]],
    ["SAP_URL=https://h\nABAP_MCP_TOOLSETS=all", undefined, false, [
      "core",
      "workflow",
      "repository",
      "git",
      "run",
      "debug",
    ]],
  ];
  for (const [file, ...expected] of cases) {
    const settings = loadFromContent(file);
    assert.deepEqual(
      [requireConnection(settings).icfUrl, requireConnection(settings).icfOnly, settings.toolsets],
      expected,
    );
    assert.equal(requireConnection(settings).origin, "https://h");
  }
});

Deno.test("a service key supplies the URL", () => {
  using directory = createSettingsDirectory({
    "MCP.env": "SAP_SERVICE_KEY=key.json",
    "key.json": '\uFEFF{"url":"https://abap.example/"}',
  });
  assert.equal(requireConnection(directory.load()).origin, "https://abap.example");
  directory.write("key.json", '{"clientsecret": s3cret}');
  assert.match(requireFailure(directory.load()).message, /key\.json .*is not JSON/);
  assert(!getVisibleText(directory.load()).includes("s3cret"));
});

Deno.test("values are normalized to SAP's format", () => {
  const connection = requireConnection(
    loadFromContent(
      `${VALID_SETTINGS}SAP_LANGUAGE=3\nABAP_MCP_TIMEOUT=0.25\nSAP_SSL_REJECT_UNAUTHORIZED=Off\nNO_PROXY=a；b`,
      {
        SAP_CLIENT: "1",
        SAP_USER: "ＭＥ",
        https_proxy: "proxy:8080",
      },
    ),
  );
  assert.deepEqual([connection.client, connection.language, connection.timeoutMs], ["001", "KO", 250]);
  assert.deepEqual([connection.user, connection.rejectUnauthorized], ["ME", false]);
  assert.deepEqual(connection.proxies, { https: "http://proxy:8080", http: undefined, none: "a,b" });
});

Deno.test("advice follows ABAP_MCP_LANG, then a Chinese or Korean logon language, then the locale", () => {
  const cases = [
    [{ ABAP_MCP_LANG: "EN", SAP_LANGUAGE: "ZH" }, "en"],
    [{ SAP_LANGUAGE: "1", LANG: "ko_KR.UTF-8" }, "zh"],
    [{ SAP_LANGUAGE: "EN", LANG: "ko_KR.UTF-8" }, "ko"],
    [{ LANG: "de_DE.UTF-8" }, "en"],
    [{ ABAP_MCP_LANG: "zh-CN" }, "zh"],
  ];
  for (const [environment, language] of cases) assert.equal(loadFromContent("", environment).language, language);
});

Deno.test("an invalid value is reported with its key and location", () => {
  const lines = [
    "SAP_CLIENT=1000",
    "SAP_LANGUAGE=English",
    "SAP_URL=ftp://h",
    "SAP_URL=https//h",
    "SAP_SSL_REJECT_UNAUTHORIZED=maybe",
    "ABAP_MCP_TIMEOUT=0",
    "ABAP_MCP_TIMEOUT=3m",
    "ABAP_MCP_MAX_OUTPUT_CHARS=120.000",
    "ABAP_MCP_TOOLSETS=core,gti",
  ];
  for (const line of lines) {
    const { message } = requireFailure(loadFromContent(VALID_SETTINGS + line));
    assert(
      message.includes(`${line} (`) && message.includes("MCP.env, line 5) is invalid: it must be"),
      message,
    );
  }
});

Deno.test("a misspelled key is named in the report and in the error that it causes", () => {
  assert.match(requireFailure(loadFromContent("SAP_ULR=https://h")).message, /SAP_ULR .*did you mean SAP_URL/);
  assert.match(
    requireFailure(loadFromContent("SAP_URL: https://h")).message,
    /line 1 mentions SAP_URL but is not KEY=value/,
  );
  const settings = loadFromContent("SAP_URL=https://h\nSAP_PASWORD=x\nsap_client=1", { SAP_USERNAME: "me" });
  assert.deepEqual(settings.report.misspelledKeys.map(({ suggestion }) => suggestion), [
    "SAP_USER",
    "SAP_PASSWORD",
    "SAP_CLIENT",
  ]);
  assert.equal(requireConnection(settings).hints.length, 3);
});

Deno.test("no secret is exposed, in whichever setting or line it appears", () => {
  const lines = [
    "SAP_URL=https://me:s3cret@h",
    "SAP_URL=https://s3cret:12#s3cret@h",
    "SAP_URL=me:s3/s3cret@h",
    "SAP_URL=https://h/sap/bc/ping?sap-password=s3cret",
    "SAP_URL=https://h/sap/bc/ping?sap-password=x@s3cret",
    "SAP_URL=/H/router/W/s3cret/H/sap",
    "HTTPS_PROXY=http://me:s3cret@p:1",
    "SAP_PASSWORD_COMMAND=echo s3cret",
    "ABAP_MCP_HTTP_TOKEN=s3cret",
    'SAP_SERVICE_KEY={"clientsecret":"s3cret"}',
    "SAP_PASWORD=s3cret",
    "SAP_CLIENT=001 SAP_PASSWORD=s3cret",
    "SAP_PASSWORD: s3cret",
    "s3cret",
    "s3cret=1",
  ];
  for (const line of lines) assert(!getVisibleText(loadFromContent(VALID_SETTINGS + line)).includes("s3cret"), line);
});
