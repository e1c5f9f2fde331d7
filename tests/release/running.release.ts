// Runs the release archives. Needs Linux x64; the Windows test needs WINE set to a command that runs an .exe under Wine 10.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createSettingsDirectory } from "../settings/support.ts";
import { dist, extractArchive, version } from "./dist.ts";
import { assertEditWorkflow, startSimulatorProcess, wine } from "./support.ts";

const logon = "SAP_USER=DEVELOPER\nSAP_PASSWORD=demo\nSAP_CLIENT=001\n";

const namespaces = ["--map-root-user", "--net", "--mount"];

Deno.test({
  name: "the Linux zip edits a class from a read-only directory, with loopback only and an empty PATH",
  ignore: spawnSync("unshare", [...namespaces, "ip", "link"]).status !== 0,
  async fn() {
    using directory = extractArchive("linux-x64", "zip");
    using home = createSettingsDirectory({ ".env": "ABAP_MCP_READONLY=true" });
    // Port 8000 is free in the new network namespace. The EXIT trap stops the simulator with the server.
    directory.write("MCP.env", `SAP_URL=http://127.0.0.1:8000\n${logon}`);
    const script = `set -e; ip link set lo up; mount --bind -o ro "$1" "$1"; mkfifo ready
      PATH= "$1/abap-adt-mcp" sim --port 8000 >ready </dev/null & trap "kill $!" EXIT
      exec 3<ready; read url <&3; PATH= "$1/abap-adt-mcp"`;
    await assertEditWorkflow({
      command: "unshare",
      args: [...namespaces, "sh", "-c", script, "sh", directory.path],
      cwd: home.path,
      env: { HOME: home.path },
    });
  },
});

Deno.test("the command in the bundle's manifest starts the server, with some fields left unfilled", async () => {
  using simulator = await startSimulatorProcess();
  using directory = extractArchive("linux-x64", "mcpb");
  using home = createSettingsDirectory();
  const placeholderValues = {
    "__dirname": directory.path,
    "user_config.sap_url": simulator.url,
    "user_config.sap_user": "DEVELOPER",
    "user_config.sap_password": "demo",
  };
  const manifest = readFileSync(join(directory.path, "manifest.json"), "utf8");
  const config =
    JSON.parse(manifest.replace(/\$\{(.*?)\}/g, (placeholder, name) => placeholderValues[name] ?? placeholder)).server
      .mcp_config;
  await assertEditWorkflow({ ...config, env: { ...config.env, HOME: home.path } });
});

Deno.test({
  name: "the Windows executable in a directory with spaces and Chinese characters in its name",
  ignore: !wine,
  async fn(test) {
    using simulator = await startSimulatorProcess();
    using directory = extractArchive("windows-x64", "zip");
    directory.write(
      "MCP.env",
      `\uFEFFSAP_URL=${simulator.url}\n${logon}ABAP_MCP_STATE_DIR=state\n`.replaceAll("\n", "\r\n"),
    );
    const executable = join(directory.path, "abap-adt-mcp.exe");
    await test.step("finds MCP.env and edits a class", () => assertEditWorkflow({ command: wine, args: [executable] }));
    await test.step("shows that path intact in doctor", () => {
      const { stdout, stderr } = spawnSync(wine, [executable, "doctor"], { encoding: "utf8" });
      assert(stdout.includes(`${basename(directory.path)}\\MCP.env`), stdout + stderr);
    });
  },
});

Deno.test("the Linux executable supports --version and --help", () => {
  const runWithFlag = (flag) => execFileSync(join(dist, "linux-x64", "abap-adt-mcp"), [flag], { encoding: "utf8" });
  assert.equal(runWithFlag("--version").trim(), version);
  assert.match(runWithFlag("--help"), /Usage: abap-adt-mcp/);
});
