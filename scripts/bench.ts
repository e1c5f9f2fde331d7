// Benchmarks the executable and ARC-1 against the simulator, and prints the tables. See docs/performance.md.
import process from "node:process";
import { Command, InvalidArgumentError, Option } from "commander";
import { createOwnConfig, createPeerConfig } from "./bench/server-configs.ts";
import { JOBS } from "./bench/jobs.ts";
import { installPeer } from "./bench/peer.ts";
import { describeEnvironment, formatReport } from "./bench/report.ts";
import { REFERENCE_LATENCY_MS } from "./bench/results.ts";
import { runBenchmark } from "./bench/run.ts";
import { evaluateTargets } from "./bench/targets.ts";

const START_UP = "start-up";

function parseInteger(text: string, min: number): number {
  if (!/^\d+$/.test(text) || Number(text) < min) {
    throw new InvalidArgumentError(`Expected an integer of at least ${min}.`);
  }
  return Number(text);
}

const program: Command = new Command("deno task bench")
  .addOption(new Option("--only <jobs...>", "run these jobs").choices([START_UP, ...JOBS.map(({ id }) => id)]))
  .option(
    "--latency <ms...>",
    `default: ${REFERENCE_LATENCY_MS}`,
    (text, latencies: number[] = []) => [...latencies, parseInteger(text, 0)],
  )
  .option("--rounds <count>", "processes for each job and latency (default: 1)", (text) => parseInteger(text, 1))
  .option("--quick", "omit the slow jobs")
  .option("--without-peer", "do not run ARC-1")
  .parse();

const { only, latency, rounds, quick, withoutPeer } = program.opts<
  { only?: string[]; latency?: number[]; rounds?: number; quick?: true; withoutPeer?: true }
>();

function installPeerOrExit() {
  try {
    return installPeer();
  } catch (error) {
    program.error((error as Error).message);
  }
}

if (process.platform !== "linux") program.error("The benchmark reads memory from /proc, so it needs Linux.");
const peerInstallation = withoutPeer ? undefined : installPeerOrExit();

const results = await runBenchmark({
  serverConfigs: [createOwnConfig(), ...peerInstallation ? [createPeerConfig(peerInstallation)] : []],
  startUp: only?.includes(START_UP) ?? true,
  jobs: JOBS.filter(({ id, slow, onRequest }) => only?.includes(id) ?? !(onRequest || quick && slow))
    .map((job) => job.peerOnRequest && !only ? { ...job, calls: { ours: job.calls.ours } } : job),
  latencies: latency ?? [REFERENCE_LATENCY_MS],
  rounds: rounds ?? 1,
});

console.log(`\n${describeEnvironment(process.argv.slice(2), peerInstallation)}\n\n${formatReport(results)}`);
process.exitCode = evaluateTargets(results).every(({ met }) => met) ? 0 : 1;
