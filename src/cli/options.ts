// The options that every command takes, and the settings derived from them.
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { type LoadOptions, loadSettings } from "../settings/load.ts";

export interface GlobalOptions {
  envFile?: string;
  demo?: boolean;
  /** Settings that the command itself determines. */
  overrides?: Record<string, string>;
}

/** For a command that needs no simulator, even with `--demo`. */
export const loadCommandSettings = ({ envFile, demo }: GlobalOptions) => loadSettings({ envFile, isolated: demo });

/** Removes subdirectories first: under Wine, Bun's recursive `rmSync` fails on one with a dot in its name. */
function removeDirectory(directory: string): void {
  if (!existsSync(directory)) return;
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    if (entry.isDirectory()) removeDirectory(join(directory, entry.name));
  }
  rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
}

/** With `--demo`, this starts the simulator, and no setting of a real system is read. */
export async function prepareLoadOptions({ envFile, demo, overrides }: GlobalOptions): Promise<LoadOptions> {
  if (!demo) return { envFile, overrides };
  const { startSimulator } = await import("../sim/mod.ts");
  const { url } = await startSimulator();
  // The simulator ends with this process, so its journal has no use after it.
  const temporaryDirectory = mkdtempSync(join(tmpdir(), "abap-adt-mcp-demo-"));
  process.on("exit", () => removeDirectory(temporaryDirectory));
  const { ABAP_MCP_TOOLSETS, ABAP_MCP_STATE_DIR, ABAP_MCP_ALLOW_DATA } = process.env;
  return {
    isolated: true,
    overrides: {
      SAP_URL: url,
      SAP_USER: "DEVELOPER",
      SAP_PASSWORD: "demo",
      SAP_CLIENT: "001",
      ABAP_MCP_TOOLSETS: ABAP_MCP_TOOLSETS || "all",
      ABAP_MCP_ALLOW_DATA: ABAP_MCP_ALLOW_DATA || "true",
      ABAP_MCP_STATE_DIR: ABAP_MCP_STATE_DIR || temporaryDirectory,
      ...overrides,
    },
  };
}
