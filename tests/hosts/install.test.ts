import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { createSettingsDirectory, VALID_SETTINGS } from "../settings/support.ts";
import { BINARY } from "../support/fixture.ts";

const binary = realpathSync(BINARY);

function runInHome(home: string, ...args: string[]) {
  return spawnSync(binary, args, { cwd: home, env: { HOME: home, USERPROFILE: home }, encoding: "utf8" });
}

Deno.test("install writes an entry with absolute paths and no password, and uninstall removes it", () => {
  using home = createSettingsDirectory({ "qa.env": VALID_SETTINGS });
  const readConfig = () => readFileSync(join(home.path, ".workbuddy", "mcp.json"), "utf8");

  const installed = runInHome(home.path, "install", "workbuddy", "--env-file", "qa.env");
  assert.equal(installed.status, 0, installed.stderr);
  assert.match(installed.stdout, /Added "abap-adt-mcp-qa".*Trust/s);
  assert.deepEqual(JSON.parse(readConfig()), {
    mcpServers: { "abap-adt-mcp-qa": { command: binary, args: ["--env-file", join(home.path, "qa.env")] } },
  });

  assert.equal(runInHome(home.path, "uninstall", "workbuddy", "--name", "abap-adt-mcp-qa").status, 0);
  assert.deepEqual(JSON.parse(readConfig()), { mcpServers: {} });
});

Deno.test("--print outputs only the entry, invalid arguments exit with 1, and neither writes a file", () => {
  using home = createSettingsDirectory();
  const printed = runInHome(home.path, "install", "cursor", "--print", "--demo", "--name", "try");
  assert.deepEqual(JSON.parse(printed.stdout), { mcpServers: { try: { command: binary, args: ["--demo"] } } });

  const invalidCases = [[["emacs"], /Unknown host.*workbuddy/s], [["cursor", "--env-file", "gone.env"], /gone\.env/]];
  for (const [args, cause] of invalidCases) {
    const { status, stdout, stderr } = runInHome(home.path, "install", ...args);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, cause);
  }
  assert(!existsSync(join(home.path, ".cursor")));
});
