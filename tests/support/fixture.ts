// End-to-end fixture: a real MCP client, the compiled executable, and the simulator over HTTP.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { BINARY } from "../../scripts/binary.ts";
import { formatSettingsFile } from "../../src/settings/load.ts";
import { startSimulator } from "../../src/sim/mod.ts";

export { BINARY };

export function createTempDirectory() {
  const path = mkdtempSync(join(tmpdir(), "abap-adt-mcp-test-"));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) };
}

/** Omits the rest of `process.env`, so that the developer's settings and proxies do not affect a test. */
const buildEnvironment = (env) => ({
  PATH: process.env.PATH,
  SYSTEMROOT: process.env.SYSTEMROOT ?? "",
  LANG: "C",
  ...env,
});

function spawnBinary({ binary = BINARY, args = [], env = {}, cwd = undefined }) {
  const child = spawn(binary, args, { env: buildEnvironment(env), cwd });
  const output = { stderr: "" };
  child.stderr.setEncoding("utf8").on("data", (chunk) => output.stderr += chunk);
  child.stdout.setEncoding("utf8");
  child.stdin.on("error", () => {});
  const exited = new Promise((resolve) => child.on("close", (code, signal) => resolve(code ?? signal)));
  return { child, output, exited };
}

/** Runs the executable until it exits. */
export async function runBinary(args, { stdin = "", ...options } = {}) {
  const { child, output, exited } = spawnBinary({ args, ...options });
  let stdout = "";
  child.stdout.on("data", (chunk) => stdout += chunk);
  child.stdin.end(stdin);
  return { code: await exited, stdout, stderr: output.stderr };
}

/** `json` is the parsed first line of the tool's text. `body` is the remaining lines, which only a source result has. */
export function parseToolResult(toolResult) {
  const { text } = toolResult.content[0];
  const [firstLine, ...lines] = text.split("\n");
  return { isError: Boolean(toolResult.isError), text, json: JSON.parse(firstLine), body: lines.join("\n") };
}

export function createToolCaller(client) {
  const call = async (name, args = {}, options = undefined) =>
    parseToolResult(await client.callTool({ name, arguments: args }, undefined, options));
  return {
    client,
    call,
    /** Like `call`, but repeats the call with `confirm: true` if it asks for a confirmation. */
    async callAndConfirm(name, args = {}) {
      const result = await call(name, args);
      return result.json.topic === "confirmation" ? call(name, { ...args, confirm: true }) : result;
    },
    /** Returns `args` with `confirm: true`, after a call with them has asked for a confirmation. */
    async askForConfirmation(name, args = {}) {
      const result = await call(name, { ...args, confirm: undefined });
      assert.equal(result.json.topic, "confirmation", `${name} should ask for a confirmation: ${result.text}`);
      return { ...args, confirm: true };
    },
    /** Calls the tool `name`, asserts that it succeeds, and returns its result. */
    async expectSuccess(name, args = {}) {
      const result = await call(name, args);
      assert(!result.isError && !result.json.needsClarification, `${name}: ${result.text}`);
      return result.body ? { ...result.json, body: result.body } : result.json;
    },
    /** Calls the tool `name`, asserts that it fails with the error `kind`, and returns its result. */
    async expectFailure(kind, name, args = {}) {
      const result = await call(name, args);
      assert(result.isError && result.json.error === kind, `${name} should fail as "${kind}": ${result.text}`);
      return result.json;
    },
    /** Calls the tool `name`, asserts that it requests a clarification of `topic`, and returns its result. */
    async expectQuestion(topic, name, args = {}) {
      const result = await call(name, args);
      assert(!result.isError && result.json.topic === topic, `${name} should ask about "${topic}": ${result.text}`);
      return result.json;
    },
  };
}

/** Starts the executable and connects to it over stdio. Anything on stdout that is not JSON fails the test. */
export async function startServer(options = {}) {
  const { child, output, exited } = spawnBinary(options);
  let partialLine = "";
  const transport = {
    start() {
      child.stdout.on("data", (chunk) => {
        const lines = chunk.split("\n");
        lines[0] = partialLine + lines[0];
        partialLine = lines.pop();
        for (const line of lines) transport.onmessage(JSON.parse(line));
      });
      exited.then(() => transport.onclose?.());
      return Promise.resolve();
    },
    send: (message) => Promise.resolve(void child.stdin.write(`${JSON.stringify(message)}\n`)),
    close: () => (child.stdin.end(), exited),
  };
  const client = new Client({ name: "tests", version: "0" });
  await client.connect(transport);
  return {
    ...createToolCaller(client),
    child,
    exited,
    getStderr: () => output.stderr,
    /** Closes stdin, or sends the signal, and waits for the exit. */
    stop: (signal = undefined) => (signal ? child.kill(signal) : child.stdin.end(), exited),
    [Symbol.asyncDispose]: () => transport.close(),
  };
}

/** Starts the executable with `--http`. Each `connect()` creates a separate MCP client. */
export async function startHttpServer({ args = [], env = {} } = {}) {
  const token = "a-token-for-tests";
  const { child, output, exited } = spawnBinary({
    args: [...args, "--http", "0"],
    env: { ABAP_MCP_HTTP_TOKEN: token, ...env },
  });
  const getUrl = () => /http:\/\/127\S+\/mcp/.exec(output.stderr)?.[0];
  await waitUntil(getUrl, "the server to listen");
  const clients = [];
  return {
    url: getUrl(),
    token,
    child,
    getStderr: () => output.stderr,
    async connect(bearer = token) {
      const transport = new StreamableHTTPClientTransport(new URL(getUrl()), {
        requestInit: { headers: { authorization: `Bearer ${bearer}` } },
      });
      const client = new Client({ name: "tests", version: "0" });
      await client.connect(transport);
      clients.push(client);
      return { ...createToolCaller(client), transport };
    },
    async [Symbol.asyncDispose]() {
      await Promise.all(clients.map((client) => client.close()));
      child.kill();
      await exited;
    },
  };
}

/** `sim` are the simulator's options. `settings` are written to the settings file; `undefined` removes a default. */
export async function startFixture({ sim = {}, settings = {} } = {}) {
  const sap = await startSimulator(sim);
  const directory = createTempDirectory();
  const stateDir = join(directory.path, "state");
  const envFile = join(directory.path, "MCP.env");
  const defaultSettings = {
    SAP_URL: sap.url,
    SAP_USER: "DEVELOPER",
    SAP_PASSWORD: "demo",
    SAP_CLIENT: "001",
    ABAP_MCP_STATE_DIR: stateDir,
  };
  let currentSettings = { ...defaultSettings, ...typeof settings === "function" ? settings(sap) : settings };
  const configure = (overrides) => {
    currentSettings = { ...currentSettings, ...overrides };
    writeFileSync(
      envFile,
      formatSettingsFile(
        Object.fromEntries(Object.entries(currentSettings).filter(([, value]) => value !== undefined)),
      ),
    );
  };
  configure({});
  const servers = [];
  /** Starts another process with the same settings file and state directory. `env` overrides the file. */
  const startAnotherServer = async (env = {}) => {
    servers.push(await startServer({ args: ["--env-file", envFile], env }));
    return servers.at(-1);
  };
  const auditLogPath = join(stateDir, "audit.jsonl");
  return {
    ...await startAnotherServer(),
    sap,
    directory: directory.path,
    stateDir,
    envFile,
    /** Rewrites the settings file. */
    configure,
    startAnotherServer,
    /** Runs a CLI command with the same settings. */
    runCommand: (args, options = {}) => runBinary(["--env-file", envFile, ...args], options),
    readAuditLog: () =>
      existsSync(auditLogPath)
        ? readFileSync(auditLogPath, "utf8").split("\n").filter((line) => line.trim()).map((line) => JSON.parse(line))
        : [],
    /** Lists the received requests that lock or modify an object. */
    listWriteRequests: () => sap.requests.filter(isModifyingRequest).map(formatRequest),
    async [Symbol.asyncDispose]() {
      sap.clearFaults();
      await Promise.all(servers.map((server) => server.stop()));
      await sap.close();
      directory[Symbol.dispose]();
    },
  };
}

const READ_ONLY_POST_PATH =
  /\/(checkruns|transportchecks|datapreview|nodestructure|usageReferences|usageSnippets|navigation|abapsource|refactorings|communication\/batch|abapunit|atc|validation)\b|_ICF\//;
export const isModifyingRequest = ({ method, path }) => method !== "GET" && !READ_ONLY_POST_PATH.test(path);
export const formatRequest = ({ method, path, query }) =>
  `${method} ${path}${query._action ? ` ${query._action}` : ""}`;

/** Polls `predicate` until it is truthy; fails after `timeoutMs`. */
export async function waitUntil(predicate, description = "the condition", timeoutMs = 15_000) {
  for (const deadline = Date.now() + timeoutMs; !await predicate(); await sleep(10)) {
    assert(Date.now() < deadline, `Timed out after ${timeoutMs} ms waiting for ${description}`);
  }
}
