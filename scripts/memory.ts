import { readFileSync } from "node:fs";

/** Resident memory of process `pid`, from /proc: `VmRSS` is the current value, `VmHWM` the peak. */
export function getResidentMiB(pid: number | undefined, field: "VmRSS" | "VmHWM"): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const kibibytes = new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1];
  if (!kibibytes) throw new Error(`Cannot read the memory of process ${pid}: it has exited`);
  return Number(kibibytes) / 1024;
}
