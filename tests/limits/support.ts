import assert from "node:assert/strict";
import process from "node:process";
import { getCpuTimeMs, getPeakMemoryMiB } from "../support/process-metrics.ts";

export const MiB = 2 ** 20;
/** Detects a hang or quadratic complexity; it is not a performance target. */
const MAX_CPU_MS = 20_000;

/** Runs `operation` and asserts the peak memory and CPU time of `child`. SHOW_FIGURES=1 prints both. */
export async function runWithinLimits(child, maxMiB, label, operation) {
  const cpuMsBefore = getCpuTimeMs(child);
  const result = await operation();
  const [cpuMs, peakMiB] = [getCpuTimeMs(child) - cpuMsBefore, getPeakMemoryMiB(child)];
  if (process.env.SHOW_FIGURES) console.log(`${label}: ${cpuMs} ms of CPU time, peak ${peakMiB} MiB`);
  assert(!(peakMiB > maxMiB), `${label} used ${peakMiB} MiB, expected at most ${maxMiB}`);
  assert(!(cpuMs > MAX_CPU_MS), `${label} used ${cpuMs} ms of CPU time, expected at most ${MAX_CPU_MS}`);
  return result;
}

/** Returns a program of exactly `size` characters, padded with comment lines of `letter`. */
export function createProgramOfSize(name, size, letter = "x") {
  const [head, tail] = [`REPORT ${name.toLowerCase()}.\n`, "\nWRITE 'first'."];
  const paddingLength = size - head.length - tail.length;
  return head + `*${letter.repeat(78)}\n`.repeat(Math.ceil(paddingLength / 80)).slice(0, paddingLength) + tail;
}
