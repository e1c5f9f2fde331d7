// One server process, reused across cases. A settings change makes it reconnect with empty caches.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatSettingsFile } from "../../src/settings/load.ts";
import { startSimulator } from "../../src/sim/mod.ts";
import { createTempDirectory, startServer, waitUntil } from "../support/fixture.ts";

export const PASSWORD = "Xq7-a-password-to-look-for";

export class TestWorker {
  #directory = createTempDirectory();
  #envFile = join(this.#directory.path, "MCP.env");
  #settings;
  #generation = 0;
  stateDir = join(this.#directory.path, "state");
  workspace = this.#directory.path;
  server;
  sap;

  /** Starts a new simulator, clears the state directory and starts the server if none is running. */
  async reset(options, settings) {
    this.sap = await startSimulator(options);
    this.sap.setPassword("DEVELOPER", PASSWORD);
    rmSync(this.stateDir, { recursive: true, force: true });
    this.#configure({
      SAP_URL: this.sap.url,
      SAP_USER: "DEVELOPER",
      SAP_PASSWORD: PASSWORD,
      SAP_CLIENT: "001",
      ABAP_MCP_STATE_DIR: this.stateDir,
      ABAP_MCP_WORKSPACE: this.workspace,
      ABAP_MCP_TOOLSETS: "all",
      ABAP_MCP_TIMEOUT: "60",
      ...settings,
    });
    if (!this.server) await this.startServerProcess();
  }

  #configure(settings) {
    this.#settings = settings;
    // Only a changed connection setting makes the server reconnect.
    const ABAP_MCP_TIMEOUT = String(Number(settings.ABAP_MCP_TIMEOUT) + this.#generation++ % 2 / 100);
    writeFileSync(this.#envFile, formatSettingsFile({ ...settings, ABAP_MCP_TIMEOUT }));
  }

  async startServerProcess() {
    this.server = await startServer({ args: ["--env-file", this.#envFile] });
  }

  /** Makes the server log off and drop its caches. */
  async disconnect() {
    const { requests } = this.sap;
    const count = requests.length;
    if (count === 0) return;
    this.#configure(this.#settings);
    await this.server.call("no tool, but the settings are read");
    await waitUntil(
      () => requests.slice(count).some(({ path, status }) => status && /logoff/.test(path)),
      "the logoff",
    );
  }

  readAuditLog() {
    const file = join(this.stateDir, "audit.jsonl");
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line));
  }

  async killServer() {
    const { server } = this;
    this.server = undefined;
    await server?.stop("SIGKILL");
  }

  async [Symbol.asyncDispose]() {
    await this.server?.stop();
    this.#directory[Symbol.dispose]();
  }
}
