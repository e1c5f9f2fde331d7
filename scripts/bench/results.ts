// The samples of a run, and statistics on them.
import type { ServerId } from "./server-configs.ts";
import type { Job } from "./jobs.ts";
import type { Sample, StartSample } from "./measure.ts";

/** The latency at which time targets are evaluated. */
export const REFERENCE_LATENCY_MS = 50;
/** SAP's processing time for each request and each batch part. Batch parts took this long on an on-premise system. */
export const SERVICE_MS = 13;
export const PHASES = ["cold", "warm"] as const;
export type Phase = typeof PHASES[number];

/** One server on one job at one latency. After a failure it has no samples. */
export interface Series extends Record<Phase, Sample[]> {
  job: Job;
  serverId: ServerId;
  latencyMs: number;
  failed?: true;
  /** The checks of `job.otherUser`. A check passes if it passes in every round. */
  checks: Record<string, boolean>;
}

export interface Results {
  /** `core` is our server with that toolset alone. */
  starts: Record<ServerId | "core", StartSample[]>;
  series: Series[];
}

/** NaN if `samples` is empty. For an even count, the higher of the two middle values. */
export function getMedian<Key extends string>(samples: Record<Key, number>[], key: Key): number {
  const values = samples.map((sample) => sample[key]).sort((a, b) => a - b);
  return values[values.length >> 1] ?? NaN;
}

export const formatInteger = (value: number) => Number.isNaN(value) ? "?" : Math.round(value).toLocaleString("en");

/** The phases for which each of `series` has samples. */
export const listMeasuredPhases = (...series: Series[]) =>
  PHASES.filter((phase) => series.every((entry) => entry[phase].length));

export const formatColdAndWarm = (series: Series, key: keyof Sample, phases = listMeasuredPhases(series)) =>
  phases.map((phase) => formatInteger(getMedian(series[phase], key))).join(" / ");
