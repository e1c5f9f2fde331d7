import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { createEntry } from "../../src/hosts/entry.ts";
import { findHost, hosts } from "../../src/hosts/hosts.ts";
import { formatEntry, registerEntry, unregisterEntry } from "../../src/hosts/register.ts";

const command = "/opt/工具 x/abap-adt-mcp";
const cursorPath = ".cursor/mcp.json";
const codexPath = ".codex/config.toml";

function createHome(files = {}, platform = "linux") {
  const home = fs.realpathSync(Deno.makeTempDirSync());
  const machine = { platform, home, environment: {} };
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(home, name)), { recursive: true });
    fs.writeFileSync(join(home, name), content);
  }
  const bindAction = (action) => (host, options = {}, program = command) =>
    [...action(findHost(host), createEntry(program, options), machine)].map(({ change }) => change);
  return {
    machine,
    getPath: (name) => join(home, name),
    readFile: (name) => fs.readFileSync(join(home, name), "utf8"),
    listFiles: () =>
      fs.readdirSync(home, { recursive: true }).filter((name) => fs.statSync(join(home, name)).isFile()).sort(),
    install: bindAction(registerEntry),
    uninstall: bindAction(unregisterEntry),
    [Symbol.dispose]: () => fs.rmSync(home, { recursive: true }),
  };
}

const parseConfig = (file, text) => structuredClone(file.endsWith(".toml") ? parseToml(text) : JSON.parse(text));

Deno.test("install adds the entry to each host's config file idempotently, and uninstall removes it", () => {
  const cline = "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json";
  const stdio = { type: "stdio" };
  const cases = [
    ["workbuddy", "win32", [".workbuddy/mcp.json"], "mcpServers"],
    ["codebuddy", "win32", [".codebuddy/.mcp.json", ".codebuddy/mcp.json"], "mcpServers", stdio],
    ["claude-desktop", "win32", ["AppData/Roaming/Claude/claude_desktop_config.json"], "mcpServers"],
    ["Claude Desktop", "darwin", ["Library/Application Support/Claude/claude_desktop_config.json"], "mcpServers"],
    ["claude-code", "linux", [".claude.json"], "mcpServers", stdio],
    ["cursor", "linux", [cursorPath], "mcpServers"],
    ["vs-code", "linux", [".config/Code/User/mcp.json"], "servers", stdio],
    ["cline", "win32", [`AppData/Roaming/${cline}`], "mcpServers"],
    ["codex", "linux", [codexPath], "mcp_servers"],
    ["codex", "win32", [codexPath], "mcp_servers", { env: { SYSTEMROOT: "C:\\Windows" } }],
    ["gemini", "linux", [".gemini/settings.json"], "mcpServers"],
  ];
  assert.equal(new Set(cases.map(([host]) => findHost(host))).size, hosts.length);
  for (const [host, platform, files, section, extra] of cases) {
    using home = createHome({}, platform);
    const repeatPerFile = (change) => files.map(() => change);
    assert.deepEqual([home.uninstall(host), home.listFiles()], [repeatPerFile("absent"), []]);
    assert.deepEqual([home.install(host), home.listFiles()], [repeatPerFile("added"), files]);
    const text = home.readFile(files[0]);
    assert.deepEqual(parseConfig(files[0], text), { [section]: { "abap-adt-mcp": { ...extra, command, args: [] } } });
    assert.equal(formatEntry(findHost(host), createEntry(command, {}), home.machine), text);
    assert.deepEqual([home.install(host), home.readFile(files[0])], [repeatPerFile("unchanged"), text]);
    assert.deepEqual(home.uninstall(host), repeatPerFile("removed"));
    assert.deepEqual(parseConfig(files[0], home.readFile(files[0]))[section] ?? {}, {});
  }
});

Deno.test("a packaged Claude Desktop gets the entry in the file that it reads", () => {
  const packagedPath = "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json";
  const defaultPath = "AppData/Roaming/Claude/claude_desktop_config.json";
  const marker = "AppData/Local/Packages/Claude_abc/Settings/settings.dat";
  const otherServerConfig = '{"mcpServers":{"other":{"command":"x"}}}';
  // Creating `packagedPath` would shadow the servers in `defaultPath`.
  for (
    const [existing, edited] of [[[], [packagedPath]], [[packagedPath, defaultPath], [packagedPath, defaultPath]], [[
      defaultPath,
    ], [defaultPath]]]
  ) {
    using home = createHome(
      { [marker]: "", ...Object.fromEntries(existing.map((file) => [file, otherServerConfig])) },
      "win32",
    );
    home.install("claude-desktop");
    assert.deepEqual(home.listFiles().filter((file) => file !== marker), edited);
    for (const file of edited) {
      const expected = existing.length > 0 ? ["abap-adt-mcp", "other"] : ["abap-adt-mcp"];
      assert.deepEqual(Object.keys(JSON.parse(home.readFile(file)).mcpServers), expected);
    }
  }
});

Deno.test("install followed by uninstall restores the file byte for byte", () => {
  const cases = [
    [
      cursorPath,
      '// 顶部\r\n{\r\n\t"mcpServers": {\r\n\t\t// about a\r\n\t\t"a": {"url":"x"}, // a\r\n\t},\r\n\t"n": 1e400\r\n}',
    ],
    [cursorPath, '{"mcpServers":{"a":{"command":"x"}},"id":12345678901234567890}'],
    [cursorPath, '{ "mcpServers": { // mine\n  /* none yet */\n} }\n'],
    [
      codexPath,
      '# 설정\r\nmodel = "x" # m\r\nid = 9007199254740993\r\n\r\n[mcp_servers.a]\r\nargs = [\r\n "]",\r\n]\r\n',
    ],
    [
      codexPath,
      'text = """\n[mcp_servers.abap-adt-mcp]\ncommand = "x"\n"""\nat = 2026-01-01\n[[list]]\n[projects.\'C:\\a\']\n',
    ],
  ];
  for (const [file, text] of cases) {
    using home = createHome({ [file]: text });
    const host = file === codexPath ? "codex" : "cursor";
    assert.deepEqual(home.install(host), ["added"]);
    assert.equal(/(?<!\r)\n/.test(home.readFile(file)), !text.includes("\r"));
    assert.deepEqual([home.uninstall(host), home.readFile(file)], [["removed"], text]);
  }
});

Deno.test("uninstall preserves the comments around an entry at any index", () => {
  const ownEntry = `"abap-adt-mcp": ${JSON.stringify({ command })}`;
  const gaps = fc.array(fc.constantFrom("", " ", "\n", " // note\n", "/* note */"), { minLength: 6, maxLength: 6 });
  fc.assert(
    fc.property(
      fc.shuffledSubarray(['"a": {}', '"b": {}']),
      fc.nat(2),
      gaps,
      fc.boolean(),
      (others, ownIndex, gap, hasTrailingComma) => {
        const members = others.toSpliced(ownIndex, 0, ownEntry).map((member, index) =>
          gap[index] + member + gap[index + 3]
        );
        const text = `{"mcpServers": {${members.join(",")}${hasTrailingComma ? "," : ""}}}`;
        using home = createHome({ [cursorPath]: text });
        assert.deepEqual(home.uninstall("cursor"), ["removed"]);
        assert.equal(home.readFile(cursorPath).split("note").length, text.split("note").length);
        assert.deepEqual(parseJsonc(home.readFile(cursorPath)).mcpServers, JSON.parse(`{${others}}`));
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

Deno.test("install updates the command of a moved executable and preserves user additions", () => {
  const buildToml = (program) =>
    `[mcp_servers."abap-adt-mcp"]\n# mine\ncommand = ${program}\nargs = [\n]\n\n[mcp_servers.abap-adt-mcp.env]\nA = "1"\n\n# next\n[b]\n`;
  const buildJson = (program) =>
    `{"mcpServers":{"abap-adt-mcp":{"command":${program}, /* mine */ "args":[],"env":{"A":"1"}}}}`;
  using home = createHome({
    [codexPath]: buildToml("'/old/abap-adt-mcp'"),
    [cursorPath]: buildJson('"/old/abap-adt-mcp"'),
  });
  const program = 'C:\\new "x"\\abap-adt-mcp.exe';
  assert.deepEqual([home.install("codex", {}, program), home.install("cursor", {}, program)], [["updated"], [
    "updated",
  ]]);
  assert.deepEqual(
    [home.readFile(codexPath), home.readFile(cursorPath)],
    [buildToml, buildJson].map((buildConfig) => buildConfig(JSON.stringify(program))),
  );
  home.uninstall("codex");
  assert.equal(home.readFile(codexPath), "# mine\n\n# next\n[b]\n");
});

Deno.test("an update keeps the comments on the values that it replaces", () => {
  const head = "[mcp_servers.abap-adt-mcp]\n";
  using home = createHome({
    [codexPath]: `${head}command = "/C#/abap-adt-mcp-0.1.0 (2).exe" # ask # first\nargs = [ # none\n "x", # old\n]\n`,
  });
  home.install("codex", { name: "abap-adt-mcp" });
  assert.equal(home.readFile(codexPath), `${head}command = "${command}" # ask # first\nargs = [] # none # old\n`);
});

Deno.test("a file that cannot be edited safely is unchanged, and the error omits its content", () => {
  const cases = [
    [cursorPath, '{\n"token": "s3cret" "mcpServers": {}}', /line 2 is not valid JSON/],
    [cursorPath, "[]", /does not contain an object/],
    [cursorPath, '{"mcpServers": []}', /"mcpServers" is not an object/],
    [cursorPath, '{"mcpServers": {}, "mcpServers": {}}', /cannot be edited safely/],
    [cursorPath, Buffer.from('{"a": "\xc1\xac"}', "latin1"), /not saved as UTF-8/],
    [cursorPath, '{"mcpServers": {"abap-adt-mcp": {"command": "npx"}}}', /does not start this program/],
    ...["abap-adt-mcp-readonly", "abap-adt-mcp.cmd", "start-abap-adt-mcp.exe"].map((wrapper) => [
      cursorPath,
      `{"mcpServers": {"abap-adt-mcp": {"command": "/opt/${wrapper}"}}}`,
      /does not start this program/,
    ]),
    [codexPath, "a = 1\ntoken = s3cret", /line 2 is not valid TOML/],
    [codexPath, 'mcp_servers = { a = { token = "s3cret" } }', /cannot be edited safely/],
  ];
  for (const [file, content, cause] of cases) {
    using home = createHome({ [file]: content });
    assert.throws(
      () => home.install(file === codexPath ? "codex" : "cursor"),
      ({ message }) => cause.test(message) && message.includes(file) && !message.includes("s3cret"),
    );
    assert.deepEqual([fs.readFileSync(home.getPath(file)), home.listFiles()], [Buffer.from(content), [file]]);
  }
  using home = createHome({ ".codebuddy/mcp.json": "{}", ".codebuddy/.mcp.json": "{" });
  assert.throws(() => home.install("codebuddy"), /not valid JSON/);
  assert.equal(home.readFile(".codebuddy/mcp.json"), "{}");
});

Deno.test("a file with a byte order mark, or an empty one, becomes plain UTF-8", () => {
  for (const content of ['\uFEFF{"a":"密"}', Buffer.from('\uFEFF{"a":"密"}', "utf16le"), "", " \n"]) {
    using home = createHome({ [cursorPath]: content });
    home.install("cursor");
    const { a, mcpServers } = JSON.parse(home.readFile(cursorPath));
    assert.deepEqual([a, mcpServers["abap-adt-mcp"].command], [content.length > 2 ? "密" : undefined, command]);
  }
});

Deno.test("install preserves symbolic links and the file mode", () => {
  using home = createHome({ "dotfiles/claude.json": "{}", ".cursor/x": "" });
  fs.chmodSync(home.getPath("dotfiles/claude.json"), 0o664);
  for (
    const [host, link, target] of [["claude-code", ".claude.json", "dotfiles/claude.json"], [
      "cursor",
      cursorPath,
      "../dotfiles/new.json",
    ]]
  ) {
    fs.symlinkSync(target, home.getPath(link));
    home.install(host);
    assert.equal(fs.readlinkSync(home.getPath(link)), target);
    assert(home.readFile(link).includes(command));
  }
  assert.deepEqual(["claude", "new"].map((name) => fs.statSync(home.getPath(`dotfiles/${name}.json`)).mode & 0o777), [
    0o664,
    0o600,
  ]);
});

Deno.test("each system gets its own entry, and replacing another system's entry requires its name", () => {
  using home = createHome();
  const readServers = () => JSON.parse(home.readFile(cursorPath)).mcpServers;
  const files = [
    "/s/dev.env",
    "/s/QA/MCP.env",
    "/s/MCP.s4-100.env",
    "/s/开发.env",
    "/s/测试.env",
    "/s/a-very-long-system-name.env",
  ];
  for (const envFile of files) home.install("cursor", { envFile });
  home.install("cursor", { demo: true, envFile: "/s/dev.env" });
  const names = Object.keys(readServers()).reverse();
  assert.deepEqual(names.slice(0, 3), ["abap-adt-mcp-dev", "abap-adt-mcp-qa", "abap-adt-mcp-s4-100"]);
  assert(names.every((name) => /^[\w-]{1,25}$/.test(name)));
  assert.deepEqual(names.map((name) => readServers()[name].args), [...files.map((file) => ["--env-file", file]), [
    "--demo",
  ]]);

  const sameNameOptions = { envFile: "/t/dev.env" };
  for (const action of [home.install, home.uninstall]) {
    assert.throws(() => action("cursor", sameNameOptions), /another SAP system/);
  }
  assert.deepEqual(home.install("cursor", { ...sameNameOptions, name: "abap-adt-mcp-dev" }), ["updated"]);
  assert.deepEqual(home.uninstall("cursor", sameNameOptions), ["removed"]);
  assert.equal(Object.keys(readServers()).length, files.length);
  assert.throws(() => home.install("cursor", { name: "a.b" }), /Cannot use "a\.b"/);
});
