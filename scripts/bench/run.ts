// Schedules a run. The servers alternate, so that load spikes on the machine affect both.
import { createOwnConfig, SERVER_NAMES, type ServerConfig } from "./server-configs.ts";
import type { Job } from "./jobs.ts";
import { measureJob, measureStart } from "./measure.ts";
import { createJobRow, createStartRows, FIGURE_COLUMNS } from "./report.ts";
import { REFERENCE_LATENCY_MS, type Results, type Series } from "./results.ts";

export interface BenchmarkPlan {
  serverConfigs: ServerConfig[];
  startUp: boolean;
  jobs: Job[];
  latencies: number[];
  rounds: number;
}

/** Start-up is cheap to measure and has the highest variance. */
const STARTS_PER_ROUND = 3;

/** Prints `rows` to stderr, each after the seconds since the start of the run. */
function printProgress(rows: string[][]): void {
  for (const cells of rows) {
    console.error(`${(performance.now() / 1000).toFixed().padStart(4)} s | ${cells.join(" | ")}`);
  }
}

const alternateOrder = <T>(list: T[], round: number) => round % 2 ? list.toReversed() : list;

async function runStarts({ serverConfigs, rounds }: BenchmarkPlan, { starts }: Results): Promise<void> {
  // Discarded warm-up: the first start reads the files from disk.
  for (const serverConfig of serverConfigs) await measureStart(serverConfig, 0);
  for (let round = 0; round < rounds * STARTS_PER_ROUND; round++) {
    for (const serverConfig of alternateOrder(serverConfigs, round)) {
      starts[serverConfig.serverId].push(await measureStart(serverConfig, REFERENCE_LATENCY_MS));
    }
    starts.core.push(await measureStart(createOwnConfig({ ABAP_MCP_TOOLSETS: "core" }), REFERENCE_LATENCY_MS));
  }
  printProgress(createStartRows(starts));
}

async function addRound(series: Series, serverConfig: ServerConfig): Promise<void> {
  try {
    const { samples, checks } = await measureJob(series.job, serverConfig, series.latencyMs);
    series.cold.push(...samples.slice(0, 1));
    series.warm.push(...samples.slice(1));
    for (const [name, passed] of Object.entries(checks)) series.checks[name] = passed && series.checks[name] !== false;
  } catch (error) {
    Object.assign(series, { cold: [], warm: [], failed: true });
    console.error(`  ${SERVER_NAMES[serverConfig.serverId]}: ${error}`);
  }
}

const createSeries = (job: Job, { serverId }: ServerConfig, latencyMs: number): Series => (
  { job, serverId, latencyMs, cold: [], warm: [], checks: {} }
);

async function runJob(job: Job, plan: BenchmarkPlan, results: Results): Promise<void> {
  const serverConfigs = plan.serverConfigs.filter(({ serverId }) => job.calls[serverId]);
  const latencies = plan.latencies.filter((latencyMs) =>
    !job.referenceLatencyOnly || latencyMs === REFERENCE_LATENCY_MS
  );
  // Discarded warm-up round: it loads the simulator's code and fills its abaplint cache.
  if (!job.slow) await addRound(createSeries(job, serverConfigs[0]!, 0), serverConfigs[0]!);
  for (const latencyMs of latencies) {
    const entries = serverConfigs.map((serverConfig) => (
      { serverConfig, series: createSeries(job, serverConfig, latencyMs) }
    ));
    for (let round = 0; round < plan.rounds; round++) {
      for (const { serverConfig, series } of alternateOrder(entries, round)) {
        const isSkipped = series.failed || (job.slow && series.serverId === "peer" && round > 0);
        if (!isSkipped) await addRound(series, serverConfig);
      }
    }
    results.series.push(...entries.map(({ series }) => series));
    printProgress(entries.map(({ series }) => createJobRow(series)));
  }
}

export async function runBenchmark(plan: BenchmarkPlan): Promise<Results> {
  const results: Results = { starts: { ours: [], core: [], peer: [] }, series: [] };
  printProgress([FIGURE_COLUMNS]);
  if (plan.startUp) await runStarts(plan, results);
  for (const job of plan.jobs) await runJob(job, plan, results);
  return results;
}
