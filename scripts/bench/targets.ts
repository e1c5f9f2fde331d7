// The performance targets, evaluated on the medians of one run.
import type { Job } from "./jobs.ts";
import type { Sample } from "./measure.ts";
import {
  formatColdAndWarm,
  formatInteger,
  getMedian,
  listMeasuredPhases,
  type Phase,
  PHASES,
  REFERENCE_LATENCY_MS,
  type Results,
  type Series,
  SERVICE_MS,
} from "./results.ts";

export interface TargetResult {
  subject: string;
  target: string;
  measured: string;
  met: boolean;
}

interface Target {
  target: string;
  /** Whether the target is evaluated at this latency. */
  appliesAt(latencyMs: number): boolean;
  phases: readonly Phase[];
  getValue(series: Series, phase: Phase): number;
  isMet(value: number, phase: Phase): boolean;
}

const CONCURRENCY = 8;

const isAnyLatency = () => true;
/** Without latency, requests that were sent together need not overlap. */
const hasLatency = (latencyMs: number) => latencyMs > 0;
const isReferenceLatency = (latencyMs: number) => latencyMs === REFERENCE_LATENCY_MS;
const createMedianGetter = (key: keyof Sample) => (series: Series, phase: Phase) => getMedian(series[phase], key);

const createMaxTarget = (
  target: string,
  key: keyof Sample,
  limit: number,
  appliesAt: Target["appliesAt"] = isAnyLatency,
): Target => ({
  target,
  appliesAt,
  phases: PHASES,
  getValue: createMedianGetter(key),
  isMet: (value) => value <= limit,
});

const createTripsTarget = (cold: number, warm: number): Target => ({
  ...createMaxTarget(`At most ${cold} / ${warm} trips`, "trips", 0, hasLatency),
  isMet: (value, phase) => value <= { cold, warm }[phase],
});

const oneCall = createMaxTarget("One call", "calls", 1);
const syntaxChecked: Target = {
  ...createMaxTarget("SAP checks the syntax", "syntaxChecks", 0),
  isMet: (value) => value >= 1,
};
const largeSourceMemory = createMaxTarget("At most 200 MiB", "memory", 200);
const allInFlight: Target = {
  target: `Cold, all ${CONCURRENCY} allowed requests in flight`,
  appliesAt: hasLatency,
  phases: ["cold"],
  getValue: createMedianGetter("inFlight"),
  isMet: (value) => value === CONCURRENCY,
};

/** By job id. The trips of `edit` and `create` include the read-back after activation. */
const TARGETS: Record<string, Target[]> = {
  "read-class": [createTripsTarget(2, 1)],
  "read-method": [createTripsTarget(2, 1), {
    target: "Warm, within 10 ms of the latency and service time",
    appliesAt: isAnyLatency,
    phases: ["warm"],
    getValue: ({ warm, latencyMs }) => getMedian(warm, "ms") - latencyMs - SERVICE_MS,
    isMet: (value) => value <= 10,
  }],
  "edit": [
    oneCall,
    createTripsTarget(8, 6),
    syntaxChecked,
    createMaxTarget("Under 400 B written", "bytesWritten", 399),
  ],
  "read-context": [oneCall, createTripsTarget(3, 2)],
  "read-method-context": [oneCall, createTripsTarget(3, 2)],
  "search": [
    oneCall,
    allInFlight,
    { ...createMaxTarget("Cold, at most 10 trips", "trips", 10, hasLatency), phases: ["cold"] },
    {
      ...createMaxTarget("Warm, at most 3 trips", "trips", 3, hasLatency),
      phases: ["warm"],
    },
  ],
  "search-no-batches": [allInFlight, {
    ...createMaxTarget("Cold, at most 105 trips", "trips", 105, hasLatency),
    phases: ["cold"],
  }],
  "search-restart": [createTripsTarget(3, 3), createMaxTarget("At most 10 requests", "requests", 10)],
  "search-100mb": [createMaxTarget("At most 400 ms", "ms", 400), largeSourceMemory],
  "search-100mb-regex": [createMaxTarget("At most 900 ms", "ms", 900), largeSourceMemory],
  "search-no-sql": [allInFlight, {
    ...createMaxTarget("Warm, no source is sent again", "downloads", 0),
    phases: ["warm"],
  }],
  "create": [oneCall, createTripsTarget(8, 6), syntaxChecked],
  "rename": [
    oneCall,
    createTripsTarget(30, 30),
    syntaxChecked,
    createMaxTarget("Under 200 B written", "bytesWritten", 199),
  ],
  "review": [oneCall, createTripsTarget(12, 12)],
  "import": [
    oneCall,
    createMaxTarget("Under 2 KB read", "bytesRead", 1999),
    createMaxTarget("Under 2 KB written", "bytesWritten", 1999),
    createMaxTarget("At most 250 MiB", "memory", 250),
  ],
  "debug": [oneCall, createMaxTarget("Under 2 KB read", "bytesRead", 1999)],
  "huge-read": [createMaxTarget("At most 300 ms", "ms", 300, isReferenceLatency), largeSourceMemory],
  "huge-edit": [createMaxTarget("At most 800 ms", "ms", 800, isReferenceLatency), largeSourceMemory],
};

function evaluateStartTargets({ ours, core, peer }: Results["starts"]): TargetResult[] {
  const evaluateLimit = (target: string, value: number, limit: number, unit: string): TargetResult[] =>
    Number.isNaN(value + limit)
      ? []
      : [{ subject: "Start-up", target, measured: `${formatInteger(value)} ${unit}`, met: value <= limit }];
  const allowedMs = getMedian(peer, "ms") / 25;
  return [
    ...evaluateLimit(
      `At most 1/25 of ARC-1's time: ${formatInteger(allowedMs)} ms`,
      getMedian(ours, "ms"),
      allowedMs,
      "ms",
    ),
    ...evaluateLimit("At most 44 MiB", getMedian(ours, "memory"), 44, "MiB"),
    ...evaluateLimit("Tool list of at most 24,000 B", getMedian(ours, "listBytes"), 24_000, "B"),
    ...evaluateLimit("For `core`, at most 17,000 B", getMedian(core, "listBytes"), 17_000, "B"),
  ];
}

/** The target must be met at every applicable latency. A failed job has no samples, so it misses the target. */
function evaluateTarget(
  subject: string,
  allSeries: Series[],
  { target, appliesAt, phases: targetPhases, getValue, isMet }: Target,
): TargetResult[] {
  const phases = targetPhases.filter((phase) => phase === "cold" || !allSeries[0]?.job.coldOnly);
  const series = allSeries.filter(({ latencyMs }) => appliesAt(latencyMs));
  const missesTarget = (entry: Series) => phases.some((phase) => !isMet(getValue(entry, phase), phase));
  const reportedSeries = series.find(missesTarget) ?? series.find(({ latencyMs }) => isReferenceLatency(latencyMs)) ??
    series[0];
  if (!reportedSeries) return [];
  const values = phases.map((phase) => formatInteger(getValue(reportedSeries, phase))).join(" / ");
  const latencySuffix = isReferenceLatency(reportedSeries.latencyMs) ? "" : ` at ${reportedSeries.latencyMs} ms`;
  return [{
    subject,
    target,
    measured: (reportedSeries.failed ? "failed" : values) + latencySuffix,
    met: !missesTarget(reportedSeries),
  }];
}

/** Jobs that must take at most half of the peer's time. */
const HALF_TIME_JOB_IDS = ["edit", "search", "rename", "review", "import"];

function evaluatePeerTime(ours: Series, peer: Series | undefined): TargetResult[] {
  if (!HALF_TIME_JOB_IDS.includes(ours.job.id) || !peer) return [];
  const phases = listMeasuredPhases(ours, peer);
  return [{
    subject: ours.job.title,
    target: `At most half of ARC-1's time: ${formatColdAndWarm(peer, "ms", phases) || "?"} ms`,
    measured: formatColdAndWarm(ours, "ms", phases) || "failed",
    met: phases.length > 0 && phases.every((phase) => getMedian(ours[phase], "ms") <= getMedian(peer[phase], "ms") / 2),
  }];
}

const MAX_FLOOR_RATIO = 1.5;

/**
 * By job id, the requests and batch parts that a cold pass needs, counted from the job's objects. A job without a trip
 * target also has `maxTrips`, so that avoidable trips do not raise its floor.
 */
const FLOORS: Record<string, { operations: number; maxTrips?: number }> = {
  // The logon and the list of objects. Each class has a main source and three local includes, and 50 have tests.
  "search": { operations: 2 + 200 * 4 + 50 },
  // The logon, the references, the check and the activation.
  // Each object is read, locked, read under the lock, saved, unlocked and read back.
  "rename": { operations: 4 + 21 * 6 },
  // The logon, the request and three dependency checks; 26 current texts, 17 version lists and 13 earlier texts.
  "review": { operations: 5 + 26 + 17 + 13 },
  // The logon, the check and the activation. Each object is looked up, created, locked, saved, unlocked and read back.
  "import": { operations: 3 + 290 * 6, maxTrips: 3 + Math.ceil(290 * 6 / CONCURRENCY) },
};

function evaluateFloorTime(series: Series): TargetResult[] {
  const floor = FLOORS[series.job.id];
  if (!floor) return [];
  const trips = Math.min(getMedian(series.cold, "trips"), floor.maxTrips ?? Infinity);
  const floorMs = floor.operations * SERVICE_MS / CONCURRENCY + trips * series.latencyMs;
  const ms = getMedian(series.cold, "ms");
  const operations = formatColdAndWarm(series, "operations", ["cold"]);
  return [{
    subject: series.job.title,
    target: `Cold, at most ${MAX_FLOOR_RATIO} times the floor of ${formatInteger(floorMs)} ms`,
    measured: series.failed ? "failed" : `${(ms / floorMs).toFixed(2)}, with ${operations} requests and parts`,
    met: ms <= MAX_FLOOR_RATIO * floorMs,
  }];
}

function evaluateJobTargets(job: Job, allSeries: Series[]): TargetResult[] {
  const ownSeries = allSeries.filter(({ serverId }) => serverId === "ours");
  const [ours, peer] = allSeries.filter(({ latencyMs }) => isReferenceLatency(latencyMs));
  return [
    ...(TARGETS[job.id] ?? []).flatMap((target) => evaluateTarget(job.title, ownSeries, target)),
    ...ours ? [...evaluatePeerTime(ours, peer), ...evaluateFloorTime(ours)] : [],
    ...Object.keys(job.otherUser?.checks ?? {}).map((name) => {
      const met = ownSeries.every(({ checks }) => checks[name]);
      return { subject: job.title, target: name, measured: met ? "yes" : "no", met };
    }),
  ];
}

/** Targets that the run did not measure are omitted. */
export function evaluateTargets({ starts, series }: Results): TargetResult[] {
  return [
    ...evaluateStartTargets(starts),
    ...[...Map.groupBy(series, ({ job }) => job)].flatMap(([job, entries]) => evaluateJobTargets(job, entries)),
  ];
}
