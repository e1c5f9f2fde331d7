// Measures one scenario at one size, on a dedicated simulator.
import { Buffer } from "node:buffer";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatSettingsFile } from "../../src/settings/load.ts";
import { backdateObjects, type Simulator, startSimulator } from "../../src/sim/mod.ts";
import { isStillRunning } from "../bench/server.ts";
import { type BenchmarkClient, openCliClient, openHttpClient, openStdioClient } from "./clients.ts";
import { InputGenerator } from "./inputs.ts";
import type { Arguments, Scenario, ScenarioCall } from "./scenario.ts";

export interface Sample {
  cpuMs: number;
  peakMiB?: number;
  trips: number;
  requests: number;
  bytes: number;
}

export interface MeasurementOptions {
  seed: number;
  clients: string[];
  /** Prints each call's requests and response. */
  trace?: boolean;
}

/** Samples by client type. The first sample of each is the cold call. */
export type Measurement = Record<string, Sample[]>;

/** Trips are counted over stdio. The latency only has to make concurrent requests overlap. */
export const CLIENT_TYPES = {
  stdio: { open: openStdioClient, callCount: 3, latencyMs: 20 },
  http: { open: openHttpClient, callCount: 2, latencyMs: 0 },
  call: { open: openCliClient, callCount: 1, latencyMs: 0 },
};

/** A recent change timestamp cannot validate a cached source, and most objects of a real system are old. */
const OLD_TIMESTAMP = new Date("2024-03-01T09:07:00Z");
const LOGON_SETTINGS = { SAP_CLIENT: "001", SAP_USER: "DEVELOPER", SAP_PASSWORD: "demo" };
const MAX_EXCERPT_CHARS = 700;
const MAX_TRACED_REQUESTS = 40;

function printTrace({ requests }: Simulator, response: string): void {
  const formatOffset = (time = 0) => String(Math.round(time - requests[0]!.startedAt)).padStart(5);
  for (const { startedAt, endedAt, status, method, url } of requests.slice(0, MAX_TRACED_REQUESTS)) {
    console.error(
      formatOffset(startedAt),
      formatOffset(endedAt),
      status,
      method,
      url.replace("/sap/bc/adt/", "").slice(0, 90),
    );
  }
  console.error(`${response.slice(0, MAX_EXCERPT_CHARS)}\n`);
}

/** Follows a search's cursor to the last page and repeats a call that is still running, as a model would. */
async function callAllPages(
  client: BenchmarkClient,
  tool: string,
  args: Arguments,
): ReturnType<BenchmarkClient["callTool"]> {
  const firstPage = await client.callTool(tool, args);
  const cursor = /"cursor":"([^"]+)"/.exec(firstPage.text)?.[1];
  if (!cursor && !isStillRunning(firstPage.text)) return firstPage;
  const remainingPages = await callAllPages(client, tool, cursor ? { ...args, cursor } : args);
  return {
    ...remainingPages,
    text: firstPage.text + remainingPages.text,
    cpuMs: firstPage.cpuMs + remainingPages.cpuMs,
  };
}

async function measureCall(
  sap: Simulator,
  client: BenchmarkClient,
  tool: string,
  call: ScenarioCall,
  options: MeasurementOptions,
): Promise<Sample> {
  sap.clearRequests();
  const { text, isError, cpuMs, peakMiB } = await callAllPages(client, tool, call.args);
  if (options.trace) printTrace(sap, text);
  const { expected } = call;
  const isDone = typeof expected === "string" ? text.replaceAll('\\"', '"').includes(expected) : expected();
  if (isError !== Boolean(call.expectsError) || !isDone || sap.listLocks().length) {
    throw new Error(`The call failed its completion check: ${text.slice(0, MAX_EXCERPT_CHARS)}`);
  }
  return { cpuMs, peakMiB, trips: sap.countTrips(), requests: sap.requests.length, bytes: Buffer.byteLength(text) };
}

/** Returns the path of a main settings file that adds `other` as the system `qa`. */
function writeSystemFiles(directory: string, other: Simulator): string {
  const mainFile = join(directory, "MCP.env");
  writeFileSync(mainFile, formatSettingsFile({ ABAP_MCP_SYSTEMS: "qa" }));
  writeFileSync(join(directory, "MCP.qa.env"), formatSettingsFile({ SAP_URL: other.url, ...LOGON_SETTINGS }));
  return mainFile;
}

export async function measureScenario(
  scenario: Scenario,
  size: number,
  options: MeasurementOptions,
): Promise<Measurement> {
  await using sap = await startSimulator();
  const stateDirectory = mkdtempSync(join(tmpdir(), "abap-adt-mcp-bench-"));
  const workspace = mkdtempSync(`${stateDirectory}-workspace-`);
  using _ = {
    [Symbol.dispose]: () => [stateDirectory, workspace].forEach((path) => rmSync(path, { recursive: true })),
  };
  const callOrFactory = scenario.arrange({ sap, inputs: new InputGenerator(options.seed), size, workspace });
  backdateObjects(sap.system, OLD_TIMESTAMP);
  await using other = scenario.alterOtherSystem && await startSimulator();
  if (other) {
    scenario.arrange({ sap: other, inputs: new InputGenerator(options.seed), size, workspace });
    scenario.alterOtherSystem?.(other);
    backdateObjects(other.system, OLD_TIMESTAMP);
  }
  const commandOptions = other ? ["--env-file", writeSystemFiles(stateDirectory, other)] : [];
  const env = {
    SAP_URL: scenario.overIcf ? `${sap.url}/sap/bc/ZAA_ICF` : sap.url,
    ...LOGON_SETTINGS,
    ABAP_MCP_STATE_DIR: stateDirectory,
    ABAP_MCP_WORKSPACE: workspace,
    ABAP_MCP_TOOLSETS: "all",
    ABAP_MCP_ALLOW_DATA: "true",
  };
  const measurement: Measurement = {};
  let iteration = 0;
  for (const [name, { open, callCount, latencyMs }] of Object.entries(CLIENT_TYPES)) {
    if (!options.clients.includes(name) || scenario.needsSession && open === openCliClient) continue;
    await using client = await open(env, commandOptions);
    const samples: Sample[] = measurement[name] = [];
    while (samples.length < callCount) {
      const call = typeof callOrFactory === "function" ? callOrFactory(iteration++) : callOrFactory;
      sap.latencyMs = 0;
      const setupResult = call.setupCall &&
        await (scenario.needsSession ? client : openCliClient(env, commandOptions)).callTool(...call.setupCall);
      if (setupResult?.isError) throw new Error(setupResult.text);
      for (const simulator of [sap, other ?? sap]) simulator.latencyMs = latencyMs;
      const args = { ...call.args, ...setupResult && call.getDependentArgs?.(JSON.parse(setupResult.text)) };
      samples.push(await measureCall(sap, client, scenario.tool, { ...call, args }, options));
    }
  }
  return measurement;
}
