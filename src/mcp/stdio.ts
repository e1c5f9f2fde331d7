import process from "node:process";
// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import type { App } from "../app/app.ts";
import { limits } from "../base/limits.ts";
import { createLineSplitter } from "./line-splitter.ts";
import { createServer } from "./server.ts";

/** Resolves when the host disconnects. */
export async function serveStdio(app: App): Promise<void> {
  const lines = createLineSplitter(limits.messageBytes, (id) => {
    const message = `The message is larger than ${limits.messageBytes / 2 ** 20} MiB. Nothing was done.`;
    transport.send({ jsonrpc: "2.0", id, error: { code: ErrorCode.InvalidRequest, message } });
  });
  const transport = new StdioServerTransport(process.stdin.pipe(lines), process.stdout, { maxBufferSize: Infinity });
  const disconnected = new Promise((resolve) => {
    lines.on("end", resolve);
    process.stdin.on("error", resolve);
    process.stdout.on("error", resolve);
  });
  await createServer(app).connect(transport);
  await disconnected;
}
