// A server process on stdio. The SDK's client would add its own validation time to every measurement.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
// @ts-types="@modelcontextprotocol/sdk/types"
import { type CallToolResult, LATEST_PROTOCOL_VERSION, type ListToolsResult } from "@modelcontextprotocol/sdk/types.js";
import { getResidentMiB } from "../memory.ts";
import type { ServerConfig } from "./server-configs.ts";

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

export const createCall = (name: string, args: ToolCall["arguments"]): ToolCall => ({ name, arguments: args });

/** A slow call returns this before the host's timeout, and the model repeats the call to await its result. */
export const isStillRunning = (response: string) => response.startsWith('{"stillRunning":true');

const TIMEOUT_MS = 180_000;
const MAX_EXCERPT_CHARS = 400;

export class ServerProcess implements AsyncDisposable {
  readonly spawnedAt: number;
  readonly #home = mkdtempSync(join(tmpdir(), "abap-adt-mcp-bench-"));
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string>;
  readonly #exited: Promise<unknown>;
  #stderr = "";
  #lastId = 0;

  constructor(serverConfig: ServerConfig, url: string) {
    const logon = { SAP_URL: url, SAP_CLIENT: "001", SAP_USER: "DEVELOPER", SAP_PASSWORD: "demo" };
    const [program = "", ...args] = serverConfig.prepareCommand(this.#home);
    this.spawnedAt = performance.now();
    this.#child = spawn(program, args, { cwd: this.#home, env: { HOME: this.#home, ...logon, ...serverConfig.env } });
    this.#exited = new Promise((resolve) => this.#child.once("close", resolve).once("error", resolve));
    this.#child.stderr.on("data", (chunk) => this.#stderr = (this.#stderr + chunk).slice(-MAX_EXCERPT_CHARS));
    this.#child.stdin.on("error", () => {});
    this.#lines = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
  }

  #sendMessage(message: object): void {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  async #sendRequest<Result>(method: string, params: object): Promise<Result> {
    const id = ++this.#lastId;
    const timer = setTimeout(() => this.#child.kill("SIGKILL"), TIMEOUT_MS);
    using _ = { [Symbol.dispose]: () => clearTimeout(timer) };
    this.#sendMessage({ id, method, params });
    while (true) {
      const { done, value } = await this.#lines.next();
      if (done && this.#child.killed) throw new Error(`No response to ${method} within ${TIMEOUT_MS / 1000} s`);
      if (done) throw new Error(`The server exited during ${method}: ${this.#stderr}`);
      const message = JSON.parse(value);
      if (message.id !== id) continue;
      if (message.error) throw new Error(`${method} failed: ${message.error.message}`);
      return message.result;
    }
  }

  /** Sends `initialize` and `tools/list`, as a host does. */
  async initialize(): Promise<ListToolsResult> {
    const clientInfo = { name: "bench", version: "0" };
    await this.#sendRequest("initialize", { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo });
    this.#sendMessage({ method: "notifications/initialized" });
    return this.#sendRequest("tools/list", {});
  }

  /** Returns the text that the model would read. */
  async callTool(call: ToolCall): Promise<string> {
    const { content, isError } = await this.#sendRequest<CallToolResult>("tools/call", call);
    const text = content.map((block) => block.type === "text" ? block.text : "").join("");
    if (isError) throw new Error(`${call.name} failed: ${text.slice(0, MAX_EXCERPT_CHARS)}`);
    return text;
  }

  /** Waits for a regular exit. Returns a configuration with this process's state, which lasts until its disposal. */
  async exitAndKeepState(serverConfig: ServerConfig): Promise<ServerConfig> {
    this.#child.stdin.end();
    await this.#exited;
    return { ...serverConfig, env: { ...serverConfig.env, HOME: this.#home } };
  }

  getMemoryMiB(field: "VmRSS" | "VmHWM"): number {
    return getResidentMiB(this.#child.pid, field);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#exited;
    rmSync(this.#home, { recursive: true, force: true });
  }
}
