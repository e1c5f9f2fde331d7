// Formats the results of a run as Markdown tables.
import { cpus, totalmem, type } from "node:os";
import type { Sample } from "./measure.ts";
import { SERVER_NAMES } from "./server-configs.ts";
import { PEER_VERSION, type PeerInstallation } from "./peer.ts";
import {
  formatColdAndWarm,
  formatInteger,
  getMedian,
  listMeasuredPhases,
  REFERENCE_LATENCY_MS,
  type Results,
  type Series,
  SERVICE_MS,
} from "./results.ts";
import { evaluateTargets } from "./targets.ts";

/** Times and byte counts within this relative difference count as level. */
const EQUALITY_MARGIN = 0.15;

/** A first cell that repeats the one above is left empty. */
function formatTable(heading: string, columns: string[], rows: string[][], note?: string): string[] {
  if (!rows.length) return [];
  const body = rows.map(([first = "", ...rest], index) => [first === rows[index - 1]?.[0] ? "" : first, ...rest]);
  const widths = columns.map((column, index) => Math.max(column.length, ...body.map((row) => row[index]?.length ?? 0)));
  const lines = [columns, widths.map((width) => "-".repeat(width)), ...body].map((cells) =>
    `| ${widths.map((width, index) => (cells[index] ?? "").padEnd(width)).join(" | ")} |`
  );
  return [`### ${heading}`, ...note ? [note] : [], lines.join("\n")];
}

export const FIGURE_COLUMNS = [
  "Job",
  "Server",
  "Calls",
  "Round trips",
  "Requests",
  "Time, ms",
  "Arguments, B",
  "Result, B",
  "Memory, MiB",
];

export function createStartRows(starts: Results["starts"]): string[][] {
  const names = { ...SERVER_NAMES, core: `${SERVER_NAMES.ours}, \`core\`` };
  return (["ours", "core", "peer"] as const).filter((key) => starts[key].length).map((key) => {
    const [requests, ms, listBytes, memory] = (["requests", "ms", "listBytes", "memory"] as const)
      .map((field) => formatInteger(getMedian(starts[key], field)));
    return ["Start-up to `tools/list`", names[key], "", "", requests!, ms!, "", listBytes!, memory!];
  });
}

export function createJobRow(series: Series): string[] {
  const labels = [series.job.title, SERVER_NAMES[series.serverId]];
  if (series.failed) return [...labels, "failed"];
  const formatCold = (key: keyof Sample) => formatColdAndWarm(series, key, ["cold"]);
  return [
    ...labels,
    formatCold("calls"),
    ...(["trips", "requests", "ms"] as const).map((key) => formatColdAndWarm(series, key)),
    formatCold("bytesWritten"),
    formatCold("bytesRead"),
    formatColdAndWarm(series, "memory", listMeasuredPhases(series).slice(-1)),
  ];
}

/** Every measure on which we are not ahead. */
function formatComparisonTable(series: Series[]): string[] {
  const measures = { ms: "Time, ms", trips: "Round trips", bytesWritten: "Arguments, B", bytesRead: "Result, B" };
  const rows = [...Map.groupBy(series, ({ job }) => job)].flatMap(([job, [ours, peer]]) =>
    (Object.keys(measures) as (keyof typeof measures)[]).flatMap((key) => {
      if (!ours || !peer) return [];
      const phases = listMeasuredPhases(ours, peer).slice(0, key.startsWith("bytes") ? 1 : undefined);
      const margin = key === "trips" ? 0 : EQUALITY_MARGIN;
      const rankings = phases.map((phase) => getMedian(ours[phase], key) / getMedian(peer[phase], key))
        .map((ratio) => ratio > 1 + margin ? "behind" : ratio >= 1 - margin ? "level" : "ahead");
      if (rankings.every((ranking) => ranking === "ahead")) return [];
      const values = [ours, peer].map((entry) => formatColdAndWarm(entry, key, phases));
      return [[job.title, measures[key], ...values, rankings.join(" / ")]];
    })
  );
  return formatTable(
    "Where this server is level or behind",
    ["Job", "Measure", SERVER_NAMES.ours, SERVER_NAMES.peer, "Rank"],
    rows,
    `Times and bytes within ${EQUALITY_MARGIN * 100}% count as level.`,
  );
}

function formatOtherUserTable(series: Series[]): string[] {
  const rows = [...Map.groupBy(series, ({ job }) => job)].flatMap(([job, entries]) =>
    Object.keys(job.otherUser?.checks ?? {}).map((name) => [
      job.title,
      name,
      ...entries.map(({ checks }) => checks[name] ? "yes" : "no"),
    ])
  );
  return formatTable(
    "Repeated after another user's change",
    ["Job", "Check", SERVER_NAMES.ours, SERVER_NAMES.peer],
    rows,
  );
}

export function describeEnvironment(args: string[], peer: PeerInstallation | undefined): string {
  const processors = cpus();
  const machine = `${processors.length} cores of ${processors[0]?.model}, ${
    formatInteger(totalmem() / 2 ** 30)
  } GiB, ${type()}`;
  const peerDescription = peer ? `, with ARC-1 ${PEER_VERSION} on Node.js ${peer.nodeVersion}` : "";
  return `From \`${["deno task bench", ...args].join(" ")}\` on ${machine}${peerDescription}, against the simulator.`;
}

export function formatReport(results: Results): string {
  const byLatency = Map.groupBy(results.series, ({ latencyMs }) => latencyMs);
  const typical = byLatency.get(REFERENCE_LATENCY_MS) ?? [...byLatency.values()].at(-1) ?? [];
  const targetRows = evaluateTargets(results).map((
    { subject, target, measured, met },
  ) => [subject, target, measured, met ? "met" : "**missed**"]);
  return [
    ...[...byLatency.size ? byLatency : [[REFERENCE_LATENCY_MS, []] as const]].flatMap(([latencyMs, series]) =>
      formatTable(
        `At ${latencyMs} ms of latency and ${SERVICE_MS} ms of service time`,
        FIGURE_COLUMNS,
        [...latencyMs === REFERENCE_LATENCY_MS ? createStartRows(results.starts) : [], ...series.map(createJobRow)],
        "A pair is cold / warm; a single value is cold.",
      )
    ),
    ...formatComparisonTable(typical),
    ...formatOtherUserTable(typical),
    ...formatTable("Targets", ["Job", "Target", "Measured", "Status"], targetRows),
  ].join("\n\n");
}
