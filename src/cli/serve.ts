import process from "node:process";
import type { App } from "../app/app.ts";
import { serveStdio } from "../mcp/stdio.ts";
import { runWithApp } from "./lifetime.ts";
import type { GlobalOptions } from "./options.ts";

/** Delays the recovery of orphaned locks until the host has received the tool list. */
const LOCK_RECOVERY_DELAY_MS = 100;

async function serveOverHttp(app: App, port: number): Promise<never> {
  const [{ serveHttp }, { loadHttpToken }] = await Promise.all([
    import("../mcp/http.ts"),
    import("../mcp/http-token.ts"),
  ]);
  const { token, location } = await loadHttpToken(app.settings);
  const { url } = await serveHttp(app, { port, token });
  // stderr may be logged unless it is a TTY.
  const displayedToken = process.stderr.isTTY ? token : `<the token in ${location}>`;
  const entry = {
    mcpServers: { "abap-adt-mcp": { type: "http", url, headers: { Authorization: `Bearer ${displayedToken}` } } },
  };
  process.stderr.write(`Serving MCP at ${url}. The entry for a host:\n${JSON.stringify(entry, null, 2)}\n`);
  return new Promise(() => {});
}

export function runServeCommand(options: GlobalOptions & { http?: number }): Promise<number> {
  return runWithApp(options, (app) => {
    setTimeout(() => app.recoverOrphanedLocks(), LOCK_RECOVERY_DELAY_MS);
    return options.http === undefined ? serveStdio(app) : serveOverHttp(app, options.http);
  });
}
