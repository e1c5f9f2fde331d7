// Records the functions that run at startup. Placing them contiguously in the executable reduces resident memory.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { compileExecutable } from "./compile.ts";
import { getExecutableName, hostPlatform } from "./platforms.ts";

const messages = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "build", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
];

/** Builds a first executable in `temporaryDirectory`, runs it offline, and returns the order file. */
export function recordStartupOrder(temporaryDirectory: string): string {
  const [settingsFile, orderFile] = [join(temporaryDirectory, "MCP.env"), join(temporaryDirectory, "order.txt")];
  writeFileSync(
    settingsFile,
    "SAP_URL=https://sap.invalid\nSAP_USER=BUILD\nSAP_CLIENT=001\nABAP_MCP_STATE_DIR=state\n",
  );
  compileExecutable(hostPlatform, temporaryDirectory);
  execFileSync(join(temporaryDirectory, getExecutableName(hostPlatform)), {
    input: messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""),
    env: { BUN_BYTECODE_ORDER_OUT: orderFile, SYSTEMROOT: process.env.SYSTEMROOT ?? "" },
  });
  return orderFile;
}
