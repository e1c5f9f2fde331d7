// Measures one server process against a dedicated simulator: its start-up, or the passes of one job.
import { Buffer } from "node:buffer";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { backdateObjects, type SimRequest, type Simulator, startSimulator } from "../../src/sim/mod.ts";
import type { ServerConfig, ServerId } from "./server-configs.ts";
import type { Job } from "./jobs.ts";
import { SERVICE_MS } from "./results.ts";
import { isStillRunning, ServerProcess, type ToolCall } from "./server.ts";

export type StartSample = Record<"ms" | "memory" | "listBytes" | "requests", number>;

export interface Sample {
  /** From the first call to the last response, excluding `simulatorMs`. */
  ms: number;
  simulatorMs: number;
  calls: number;
  trips: number;
  requests: number;
  /** Requests and batch parts, each of which costs the service time. */
  operations: number;
  inFlight: number;
  /** Sources that SAP sent in full. */
  downloads: number;
  syntaxChecks: number;
  bytesRead: number;
  bytesWritten: number;
  /** Peak resident memory of the process so far, in MiB. */
  memory: number;
}

/** A recent change timestamp cannot validate a cached source, and most objects of a real system are old. */
const OLD_TIMESTAMP = new Date("2024-03-01T09:07:00Z");
const IDLE_AFTER_START_MS = 250;
const IDLE_AFTER_JOB_MS = 30;

const countJsonBytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

/** Waits until no request has been in flight for `ms`, so that background requests are counted. */
async function waitUntilIdle({ requests }: Simulator, ms: number): Promise<void> {
  do await sleep(ms); while (requests.some(({ endedAt = Infinity }) => endedAt > performance.now() - ms));
}

/** The time covered by at least one request, each lasting until `getEndTime`. */
function getCoveredTime(requests: SimRequest[], getEndTime: (request: SimRequest) => number): number {
  let [total, coveredUntil] = [0, 0];
  for (const request of requests.toSorted((a, b) => a.startedAt - b.startedAt)) {
    total += Math.max(0, getEndTime(request) - Math.max(coveredUntil, request.startedAt));
    coveredUntil = Math.max(coveredUntil, getEndTime(request));
  }
  return total;
}

/** The simulator's processing time that does not overlap the latency or the imitated service time of another request. */
const getSimulatorTime = ({ requests, latencyMs }: Simulator) =>
  getCoveredTime(requests, ({ endedAt = 0 }) => endedAt) -
  getCoveredTime(
    requests,
    ({ startedAt, endedAt = 0, serviceMs = 0 }) => Math.min(endedAt, startedAt + latencyMs + serviceMs),
  );

export async function measureStart(serverConfig: ServerConfig, latencyMs: number): Promise<StartSample> {
  await using sap = await startSimulator({ latencyMs, serviceMs: SERVICE_MS });
  await using server = new ServerProcess(serverConfig, sap.url);
  const { tools } = await server.initialize();
  const [ms, memory] = [performance.now() - server.spawnedAt, server.getMemoryMiB("VmRSS")];
  await waitUntilIdle(sap, IDLE_AFTER_START_MS);
  return { ms, memory, listBytes: countJsonBytes(tools), requests: sap.requests.length };
}

const isDownload = ({ method, path, status }: SimRequest) =>
  method === "GET" && status === 200 && /\/(source|includes)\/\w+$/.test(path);

async function measureCalls(sap: Simulator, server: ServerProcess, calls: ToolCall[]) {
  sap.clearRequests();
  let responses = "";
  const startedAt = performance.now();
  const sentCalls: ToolCall[] = [];
  for (const call of calls) {
    let response: string;
    do {
      sentCalls.push(call);
      responses += response = await server.callTool(call);
    } while (isStillRunning(response));
  }
  const [elapsed, simulatorMs, trips] = [performance.now() - startedAt, getSimulatorTime(sap), sap.countTrips()];
  await waitUntilIdle(sap, IDLE_AFTER_JOB_MS);
  const sample: Sample = {
    ms: elapsed - simulatorMs,
    simulatorMs,
    calls: sentCalls.length,
    trips,
    requests: sap.requests.length,
    operations: sap.requests.reduce((sum, { serviceMs = 0 }) => sum + serviceMs / SERVICE_MS, 0),
    inFlight: sap.maxInFlight,
    downloads: sap.requests.filter(isDownload).length,
    syntaxChecks: sap.requests.filter(({ path }) => path.endsWith("/checkruns")).length,
    bytesRead: Buffer.byteLength(responses),
    bytesWritten: sentCalls.reduce((sum, call) => sum + countJsonBytes(call), 0),
    memory: server.getMemoryMiB("VmHWM"),
  };
  return { sample, responses };
}

/** A temporary directory with `files`, which are texts by path. */
function createWorkspace(files: Record<string, string>) {
  const path = mkdtempSync(join(tmpdir(), "abap-adt-mcp-bench-workspace-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), text);
  }
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true }) };
}

function getPassCount({ slow, coldOnly }: Job, serverId: ServerId): number {
  if (coldOnly || (slow && serverId === "peer")) return 1;
  return slow ? 2 : 4;
}

export interface JobMeasurement {
  /** Of the cold pass, then of the warm passes. */
  samples: Sample[];
  /** The result of each check of `job.otherUser`. */
  checks: Record<string, boolean>;
}

/** Throws if `job.isDone` fails for a pass. */
export async function measureJob(job: Job, serverConfig: ServerConfig, latencyMs: number): Promise<JobMeasurement> {
  const { serverId } = serverConfig;
  await using sap = await startSimulator(job.options);
  job.arrange(sap);
  backdateObjects(sap.system, OLD_TIMESTAMP);
  using workspace = job.createFiles && createWorkspace(job.createFiles());
  const env = { ...serverConfig.env, ...job.settings, ...workspace && { ABAP_MCP_WORKSPACE: workspace.path } };
  const jobConfig = { ...serverConfig, env };
  const listCalls = (pass: number) => job.calls[serverId]?.(pass, sap) ?? [];
  await using earlierServer = job.startsWithCache ? new ServerProcess(jobConfig, sap.url) : undefined;
  await earlierServer?.initialize();
  for (const call of listCalls(1)) await earlierServer?.callTool(call);
  await using server = new ServerProcess(await earlierServer?.exitAndKeepState(jobConfig) ?? jobConfig, sap.url);
  await server.initialize();
  await waitUntilIdle(sap, IDLE_AFTER_START_MS);

  [sap.latencyMs, sap.switches.serviceMs] = [latencyMs, SERVICE_MS];
  const samples: Sample[] = [];
  let pass = 1;
  for (; pass <= getPassCount(job, serverId); pass++) {
    const { sample, responses } = await measureCalls(sap, server, listCalls(pass));
    if (!job.isDone(sap, responses, pass, serverId)) {
      throw new Error(`Pass ${pass} failed the completion check: ${responses.slice(0, 400)}`);
    }
    samples.push(sample);
  }
  if (!job.otherUser) return { samples, checks: {} };

  [sap.latencyMs, sap.switches.serviceMs] = [0, 0];
  job.otherUser.applyChange(sap);
  const result = await measureCalls(sap, server, listCalls(pass)).catch((error) => void console.error(`  ${error}`));
  const checks = Object.entries(job.otherUser.checks).map((
    [name, check],
  ) => [name, result !== undefined && check(sap, result.responses, pass)]);
  return { samples, checks: Object.fromEntries(checks) };
}
