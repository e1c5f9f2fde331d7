// Clients for stdio, HTTP and the `callTool` command. Each returns the response and the executable's CPU time.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";
// @ts-types="@modelcontextprotocol/sdk/client/index"
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/client/streamableHttp"
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { BINARY } from "../binary.ts";
import { getResidentMiB } from "../memory.ts";
import type { Arguments } from "./scenario.ts";

type Environment = Record<string, string>;

export interface BenchmarkClient extends AsyncDisposable {
  callTool(tool: string, args: Arguments): Promise<{ text: string; isError: boolean; cpuMs: number; peakMiB?: number }>;
}

const REQUEST_OPTIONS = { timeout: 600_000 };
const TICK_MS = 10;

/** CPU nanoseconds by thread id, including the JIT compiler and garbage collector threads. */
function getThreadCpuTimes(pid: number): Map<string, number> {
  return new Map(
    readdirSync(`/proc/${pid}/task`).flatMap((thread) => {
      try {
        return [[thread, parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"))]];
      } catch {
        // An idle thread has just exited.
        return [];
      }
    }),
  );
}

async function connectClient(transport: StdioClientTransport | StreamableHTTPClientTransport): Promise<Client> {
  const client = new Client({ name: "bench", version: "0" });
  await client.connect(transport);
  await client.listTools();
  return client;
}

function wrapMcpClient(client: Client, pid: number, stop?: () => Promise<unknown>): BenchmarkClient {
  return {
    async callTool(name, args) {
      const before = getThreadCpuTimes(pid);
      const { content, isError } = await client.callTool({ name, arguments: args }, undefined, REQUEST_OPTIONS);
      const cpuNs = [...getThreadCpuTimes(pid)].reduce((sum, [thread, ns]) => sum + ns - (before.get(thread) ?? 0), 0);
      const [{ text }] = content as [{ text: string }];
      return { text, isError: Boolean(isError), cpuMs: cpuNs / 1e6, peakMiB: getResidentMiB(pid, "VmHWM") };
    },
    async [Symbol.asyncDispose]() {
      await client.close();
      await stop?.();
    },
  };
}

export async function openStdioClient(env: Environment, options: string[]): Promise<BenchmarkClient> {
  const transport = new StdioClientTransport({ command: BINARY, args: options, env, stderr: "ignore" });
  return wrapMcpClient(await connectClient(transport), transport.pid!);
}

export async function openHttpClient(env: Environment, options: string[]): Promise<BenchmarkClient> {
  const token = crypto.randomUUID();
  const child = spawn(BINARY, [...options, "--http", "0"], { env: { ...env, ABAP_MCP_HTTP_TOKEN: token } });
  const closed = once(child, "close");
  for await (const line of createInterface(child.stderr)) {
    const url = /http:\/\/127\S+\/mcp/.exec(line)?.[0];
    if (!url) continue;
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    const client = await connectClient(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
    return wrapMcpClient(client, child.pid!, () => (child.stderr.resume(), child.kill(), closed));
  }
  throw new Error("The server exited before it started listening");
}

/** Total CPU time of all child processes that have exited. */
function getChildrenCpuMs(): number {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1]!.split(" ").slice(13, 15);
  return (Number(user) + Number(system)) * TICK_MS;
}

export const openCliClient = (env: Environment, options: string[]): BenchmarkClient => ({
  async callTool(tool, args) {
    const before = getChildrenCpuMs();
    const child = spawn(BINARY, [...options, "call", tool, "-"], { env, stdio: ["pipe", "pipe", "ignore"] });
    child.stdin.end(JSON.stringify(args));
    const [text, [code]] = await Promise.all([readText(child.stdout), once(child, "close")]);
    return { text, isError: code !== 0, cpuMs: getChildrenCpuMs() - before };
  },
  [Symbol.asyncDispose]: () => Promise.resolve(),
});
