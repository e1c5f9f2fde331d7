// Formats the results of a run as one Markdown table.
import { execFileSync } from "node:child_process";
import { cpus, type } from "node:os";
import process from "node:process";
import { formatInteger } from "../bench/results.ts";
import type { Measurement, Sample } from "./measure.ts";
import type { Scenario } from "./scenario.ts";

export interface Row {
  scenario: Scenario;
  size: number;
  measurement: Measurement;
}

const COLUMNS = [
  "Tool",
  "Size",
  "Trips",
  "Requests",
  "stdio, ms",
  "HTTP, ms",
  "`call`, ms",
  "Peak, MiB",
  "Response, B",
];

/** Uses the minimum of the warm calls, because load on the machine can only increase a value. */
function formatColdAndWarm([cold, ...warm]: Sample[] = [], field: "cpuMs" | "trips" | "requests"): string {
  const best = warm.length ? [Math.min(...warm.map((sample) => sample[field]))] : [];
  return cold ? [cold[field], ...best].map(formatInteger).join(" / ") : "";
}

const formatMaxPeak = (samples: (Sample | undefined)[]) =>
  formatInteger(Math.max(...samples.map((sample) => sample?.peakMiB ?? 0)));

export function formatCells({ scenario, size, measurement: { stdio, http, call } }: Row): string[] {
  const serverSamples = [stdio ?? [], http ?? []].flat();
  return [
    `\`${scenario.tool}\``,
    size ? `${formatInteger(size)} ${scenario.unit}` : scenario.unit,
    formatColdAndWarm(stdio, "trips"),
    formatColdAndWarm(stdio, "requests"),
    ...[stdio, http, call].map((samples) => formatColdAndWarm(samples, "cpuMs")),
    serverSamples.length ? [[stdio?.[0], http?.[0]], serverSamples].map(formatMaxPeak).join(" / ") : "",
    serverSamples.length ? formatInteger(serverSamples[0]!.bytes) : "",
  ];
}

export function formatReport(rows: Row[], args: string[]): string {
  const lines = [COLUMNS, COLUMNS.map(() => "-"), ...rows.map(formatCells)].map((cells) => `| ${cells.join(" | ")} |`);
  const command = ["deno task bench:tools", ...args].join(" ");
  const input = `From \`${command}\` on ${cpus().length} cores of ${cpus()[0]?.model}, ${type()}.\n\n${
    lines.join("\n")
  }`;
  return execFileSync(process.execPath, ["fmt", "--ext", "md", "-"], { input, encoding: "utf8" });
}
