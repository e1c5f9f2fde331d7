// Resource usage of a child process, read from /proc. Each function returns `undefined` outside Linux.
import { readdirSync, readFileSync } from "node:fs";
import process from "node:process";
import { getResidentMiB } from "../../scripts/memory.ts";

const createLinuxMetric = (read) => (child) => process.platform === "linux" ? read(child.pid) : undefined;

export const getMemoryMiB = createLinuxMetric((pid) => Math.round(getResidentMiB(pid, "VmRSS")));
export const getPeakMemoryMiB = createLinuxMetric((pid) => Math.round(getResidentMiB(pid, "VmHWM")));
/** Counts file descriptors, including sockets. */
export const countOpenFiles = createLinuxMetric((pid) => readdirSync(`/proc/${pid}/fd`).length);

/** User plus system CPU time, which unlike wall-clock time is independent of machine load. */
export const getCpuTimeMs = createLinuxMetric((pid) => {
  const [userTicks, systemTicks] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return (Number(userTicks) + Number(systemTicks)) * 10;
});
