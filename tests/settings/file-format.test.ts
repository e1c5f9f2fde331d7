import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { formatSettingsFile, parseSettingsFile } from "../../src/settings/file-format.ts";
import { settingEntries } from "../../src/settings/table.ts";
import { loadFromContent, requireConnection, requireFailure, VALID_SETTINGS } from "./support.ts";

Deno.test("every encoding and shell syntax of a file yields the same settings", () => {
  const mapSettings = (formatLine: (key: string, value: string) => string) =>
    VALID_SETTINGS.replace(/^(\w+)=(.*)$/gm, (_, key, value) => formatLine(key, value));
  const files = {
    bom: `\uFEFF${VALID_SETTINGS}`,
    utf16: Buffer.from(`\uFEFF${VALID_SETTINGS.replaceAll("\n", "\r\n")}`, "utf16le"),
    utf16be: Buffer.from(`\uFEFF${VALID_SETTINGS}`, "utf16le").swap16(),
    cr: VALID_SETTINGS.replaceAll("\n", "\r"),
    unterminated: VALID_SETTINGS.trim(),
    export: mapSettings((key, value) => `export ${key}='${value}'`),
    cmd: `@echo off\nREM ABAP_MCP_READONLY=true\n${mapSettings((key, value) => `SET ${key}=${value}`)}`,
    quotedCmd: mapSettings((key, value) => `set "${key}=${value}"`),
    powerShell: mapSettings((key, value) => `$env:${key} = "${value}"`),
    whitespace: mapSettings((key, value) => `\t ${key} \t=\u00A0 ${value}\u3000\n`),
    fullWidth: mapSettings((key, value) => `${key}＝“${value}”`),
    comments: mapSettings((key, value) => `# 连接\n＃ 연결\n; x\n// y\n${key}=${value}  # 说明 "x"`),
    quotedComments: mapSettings((key, value) => `${key}="${value}" # the "new" one`),
    gbkComment: Buffer.concat([Buffer.from([0x23, 0xc1, 0xac, 0xbd, 0xd3, 0x0a]), Buffer.from(VALID_SETTINGS)]),
    emptyWithComment: `${VALID_SETTINGS}ABAP_MCP_READONLY=   # later\nSAP_LANGUAGE= #语言\n`,
  };
  for (const [name, file] of Object.entries(files)) {
    const settings = loadFromContent(file);
    const { origin, user, password, client } = requireConnection(settings);
    assert.deepEqual(
      [origin, user, password, client],
      ["https://sap.example:44300", "DEVELOPER", "s3cret", "001"],
      name,
    );
    assert.equal(settings.writes.refusal, undefined, name);
  }
});

Deno.test("a password is taken literally", () => {
  const literal = [
    "Ab#12",
    "#1",
    "a$HOME${x}",
    "a=b==",
    "C:\\new\\",
    `it's`,
    `"open`,
    `a"b"`,
    "a  b",
    "密码，１",
    'json:"x',
  ];
  const cases = [
    ...literal.map((value) => [`=${value}`, value]),
    ['="C:\\new"', "C:\\new"],
    ['=" a #b "', " a #b "],
    [`='say "x"'`, 'say "x"'],
    ['="a"b"', 'a"b'],
    [" = #1", "#1"],
  ];
  for (const [assignment, expected] of cases) {
    assert.equal(requireConnection(loadFromContent(`${VALID_SETTINGS}SAP_PASSWORD${assignment}`)).password, expected);
  }
});

Deno.test("a command with several quoted words keeps its quotes", () => {
  const command = '"C:\\Program Files\\vault.exe" get "sap dev"';
  assert.equal(
    requireConnection(loadFromContent(`SAP_URL=https://h\nSAP_PASSWORD_COMMAND=${command}`)).passwordCommand,
    command,
  );
});

Deno.test("a password that an inline comment may have truncated gets a hint", () => {
  assert.match(
    requireConnection(loadFromContent("SAP_URL=https://h\nSAP_PASSWORD=ab #12")).hints.join(),
    /line 2\) ends before " #"/,
  );
});

Deno.test("undecodable text is reported and is not sent as a password", () => {
  const gbkPassword = Buffer.concat([
    Buffer.from("SAP_URL=https://h\nSAP_PASSWORD="),
    Buffer.from([0xc3, 0xdc, 0xc2, 0xeb]),
  ]);
  assert.match(requireFailure(loadFromContent(gbkPassword)).message, /SAP_PASSWORD=\*\*\* .*saved as UTF-8/);
  const appendedByPowerShell = loadFromContent(
    Buffer.concat([Buffer.from(VALID_SETTINGS), Buffer.from("ABAP_MCP_READONLY=true", "utf16le")]),
  );
  assert.match(requireFailure(appendedByPowerShell).message, /not UTF-8 text/);
  assert(appendedByPowerShell.writes.refusal);
});

Deno.test("a file larger than 128 KB is rejected", () => {
  assert.match(requireFailure(loadFromContent(VALID_SETTINGS + "#".repeat(1 << 17))).message, /larger than 128 KB/);
});

Deno.test("any value round-trips through formatting and parsing", () => {
  const specialCharacters = fc.constantFrom(..."\"'“”‘’#＃ \t\n\r\0\u2028\uFEFF\ud800\\$=a", " #", 'json:"', "密");
  const values = fc.oneof(fc.string({ unit: specialCharacters }), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(values, values, (first, second) => {
      const text = Buffer.from(formatSettingsFile({ A: first, SKIPPED: undefined, B: second })).toString();
      assert.deepEqual(parseSettingsFile(text).map(({ key, value }) => [key, value]), [["A", first], ["B", second]]);
    }),
    { seed: 1, numRuns: 3000 },
  );
  assert.equal(formatSettingsFile({ SAP_PASSWORD: "Ab#1$\\" }), "SAP_PASSWORD=Ab#1$\\\n");
});

Deno.test("the example and the manual cover every setting, and the example leaves the role unset", () => {
  const readProjectFile = (name: string) => Deno.readTextFileSync(new URL(`../../${name}`, import.meta.url));
  const example = readProjectFile("MCP.env.example");
  for (const [key] of settingEntries) {
    assert(readProjectFile("docs/settings.md").includes(`\`${key}\``), key);
    assert(key === "HTTP_PROXY" || example.includes(`${key}=`), key);
  }
  const filled = loadFromContent(example + VALID_SETTINGS);
  assert.deepEqual([filled.writes.role, filled.writes.refusal, requireConnection(filled).hints], [
    undefined,
    undefined,
    [],
  ]);
  const uncommented = loadFromContent(example.replace(/^#(?=\w)(?!SAP_SERVICE_KEY)/gm, "") + VALID_SETTINGS);
  assert.deepEqual(uncommented.report.misspelledKeys, []);
  assert.deepEqual(uncommented.writes.allowedPackages, ["$TMP", "ZDEMO*"]);
  assert.equal(requireConnection(uncommented).icfUrl, "https://sap.example:44300/sap/bc/ZMP_ICF");
});
