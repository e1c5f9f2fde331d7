import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { getVisibleText, loadFromContent, requireConnection, requireFailure, VALID_SETTINGS } from "./support.ts";

Deno.test("role and read-only mode decide whether the server writes", () => {
  const cases = [
    ["", "", undefined],
    ["dev", "", undefined],
    ["DEV", "No", undefined],
    ["qa", "off", undefined],
    ["qa", "", "refused"],
    ["qa", "flase", "refused"],
    ["prod", "false", "refused"],
    ["Production", "0", "refused"],
    ...["true", "TRUE", "yes", "1", "on", "ｔｒｕｅ"].map((word) => ["dev", word, "refused"]),
  ];
  for (const [role, readOnly, kind] of cases) {
    const { writes } = loadFromContent(`${VALID_SETTINGS}ABAP_MCP_SYSTEM_ROLE=${role}\nABAP_MCP_READONLY=${readOnly}`);
    assert.equal(writes.refusal?.kind, kind, `${role} ${readOnly}`);
  }
});

const invalidLines = [
  "ABAP_MCP_READONLY=ture",
  "ABAP_MCP_SYSTEM_ROLE=prdo",
  "ABAP_MCP_SYSTEM_ROLE=constructor",
  "ABAP_MCP_ALLOWED_PREFIXES=*",
  "ABAP_MCP_ALLOWED_PREFIXES=/ACME",
  "ABAP_MCP_ALLOWED_PACKAGES=,",
  "ABAP_MCP_ALLOWED_PACKAGES=ZDEMO *",
  "ABAP_MCP_AUDIT_LOG=off",
  "ABAP_MCP_AUDIT_LOG=%APPDATA%\\audit.log",
  "ABAP_MCP_READ_ONLY=true",
  "ABAP_MCP_REDONLY=true",
  "abap_mcp_readonly=true",
  "ABAP-MCP-READONLY=true",
  "ABAP_READONLY=true",
  "SAP_READ_ONLY=true",
  "ABAP_MCP_READONLY_MODE=true",
  "ABAP_MCP_ROLE=prod",
  "ABAP_MCP_SYSTEM=prod",
  "ABAP_MCP_RO=true",
  "ABAP_MCP_WRITE=false",
  "ABAP_MCP_ALLOWED_PACKAGE=ZDEMO",
  "ABAP_MCP_ALLOW_PREFIX=ZA",
  "ABAP_MCP_AUDITLOG=a.log",
];

Deno.test("an invalid or misspelled safety setting disables writes, is named in the error, and permits reads", () => {
  for (const line of invalidLines) {
    const [key, value] = line.split("=");
    for (
      const [settings, location] of [[loadFromContent(VALID_SETTINGS + line), "line 5"], [
        loadFromContent(VALID_SETTINGS, { [key]: value }),
        "the environment",
      ]]
    ) {
      assert.equal(settings.writes.refusal?.kind, "settings", line);
      assert(settings.writes.refusal.message.includes(key) && settings.writes.refusal.message.includes(location), line);
      requireConnection(settings);
    }
  }
});

Deno.test("a malformed line that mentions a safety setting disables writes", () => {
  const lines = [
    "ABAP_MCP_READONLY",
    "ABAP_MCP_READONLY: true",
    "ABAP_MCP_REDONLY true",
    "ABAP MCP READONLY=true",
    '"ABAP_MCP_SYSTEM_ROLE": "prod",',
    "\u200BABAP_MCP_READONLY=true",
    "READONLY=true",
    "read only = yes",
    "SAP_USER=MEABAP_MCP_READONLY=true",
    "ABAP_MCP_READONLY=true\nABAP_MCP_READONLY=false",
    "ABAP_MCP_ALLOWED_PACKAGES=ZA\nABAP_MCP_ALLOWED_PACKAGES=ZB",
  ];
  for (const line of lines) assert.equal(loadFromContent(VALID_SETTINGS + line).writes.refusal?.kind, "settings", line);
  assert(loadFromContent(`${VALID_SETTINGS}ABAP_MCP_READONLY=ture`, { ABAP_MCP_READONLY: "false" }).writes.refusal);
});

Deno.test("any one-character typo in a safety key disables writes", () => {
  const keys = ["READONLY", "SYSTEM_ROLE", "ALLOWED_PREFIXES", "ALLOWED_PACKAGES", "AUDIT_LOG"];
  fc.assert(
    fc.property(
      fc.constantFrom(...keys),
      fc.nat(24),
      fc.nat(1),
      fc.constantFrom("", ..."AEX_- "),
      (stem, index, deleteCount, inserted) => {
        const key = `ABAP_MCP_${stem}`;
        const misspelledKey = key.slice(0, index) + inserted + key.slice(index + deleteCount);
        fc.pre(misspelledKey.trim() !== key);
        assert(loadFromContent(`${VALID_SETTINGS}${misspelledKey}=x`).writes.refusal, misspelledKey);
        assert(loadFromContent(VALID_SETTINGS, { [misspelledKey]: "x" }).writes.refusal, misspelledKey);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("other programs' variables, comments and equivalent duplicates do not disable writes", () => {
  const environment = {
    READONLY: "1",
    SYSTEM_ROLE: "web",
    USER: "me",
    LANG: "C",
    SAPSYSTEMNAME: "A4H",
    MCP_TIMEOUT: "9",
  };
  const settings = loadFromContent(
    `${VALID_SETTINGS}#ABAP_MCP_READONLY=true\nABAP_MCP_READONLY=no\nABAP_MCP_READONLY=false`,
    environment,
  );
  assert.deepEqual([settings.writes.refusal, requireConnection(settings).hints], [undefined, []]);
});

Deno.test("lists accept full-width separators, quotes and lower case", () => {
  const { writes } = loadFromContent(
    `${VALID_SETTINGS}ABAP_MCP_ALLOWED_PREFIXES=z*，Ｙ、/acme/;\nABAP_MCP_ALLOWED_PACKAGES="$tmp", "ZDEMO＊"`,
  );
  assert.deepEqual([writes.allowedPrefixes, writes.allowedPackages], [["Z", "Y", "/ACME/"], ["$TMP", "ZDEMO*"]]);
});

Deno.test("business data access requires a valid, unambiguous ABAP_MCP_ALLOW_DATA", () => {
  assert.equal(loadFromContent(`${VALID_SETTINGS}ABAP_MCP_ALLOW_DATA=yes`).allowData, true);
  for (
    const line of [
      "ABAP_MCP_ALLOW_DATA=ture",
      "ABAP_MCP_ALLOWDATA=true",
      "ABAP_MCP_ALLOW_DATA=0\nABAP_MCP_ALLOW_DATA=1",
    ]
  ) {
    const settings = loadFromContent(VALID_SETTINGS + line);
    assert.deepEqual([settings.allowData, settings.writes.refusal], [false, undefined], line);
    assert.match(requireConnection(settings).hints.join(), /ABAP_MCP_ALLOW_DATA/);
  }
});

Deno.test("a line appended to a UTF-16 file in another encoding disables writes", () => {
  const utf16 = Buffer.from(`\uFEFF${VALID_SETTINGS}`, "utf16le");
  assert.equal(loadFromContent(utf16).writes.refusal, undefined);
  const mixed = loadFromContent(Buffer.concat([utf16, Buffer.from("ABAP_MCP_READONLY=true\r\n")]));
  assert.match(mixed.writes.refusal.message, /lines added in another encoding/);
});

Deno.test("a password on the same line as another setting is neither sent nor shown", () => {
  for (
    const line of [
      "SAP_USER=DEV SAP_PASSWORD=hunter2",
      "SAP_USER=DEVSAP_PASS=hunter2",
      "SAP_CA_FILE=a.pemSAP_PASSWORD=hunter2",
    ]
  ) {
    const settings = loadFromContent(VALID_SETTINGS + line);
    assert.match(requireFailure(settings).message, /line 5\) is invalid: it must be alone on its line/);
    assert(!getVisibleText(settings).includes("hunter2"));
  }
  requireConnection(
    loadFromContent(
      `${VALID_SETTINGS.replace(/SAP_PASSWORD=.*/, "SAP_PASSWORD_COMMAND=sed -n s/SAP_PASSWORD=//p vault")}`,
    ),
  );
});

Deno.test("a safety value on the line after its key disables writes", () => {
  assert.match(
    loadFromContent(`${VALID_SETTINGS}ABAP_MCP_READONLY=\ntrue`).writes.refusal.message,
    /line 6 mentions ABAP_MCP_READONLY/,
  );
});
