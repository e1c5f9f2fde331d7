// A thread that ends the process while ABAP blocks the main thread: above the memory limit, or without a parent.
import process from "node:process";
import { Worker } from "node:worker_threads";
import { MEMORY_LIMIT_MARKER } from "../protocol.ts";

/** Inline, because the executable has one entry point. `limit` holds MiB, or 0 between runs. */
const WORKER_SOURCE = `
const { limit, parentId } = require("node:worker_threads").workerData;
function isParentAlive() {
  try {
    return process.kill(parentId, 0) && process.ppid === parentId;
  } catch {
    return false;
  }
}
while (true) {
  Atomics.wait(limit, 0, 0);
  const mebibytes = Atomics.load(limit, 0);
  const isOverLimit = mebibytes > 0 && process.memoryUsage.rss() > mebibytes * 2 ** 20;
  if (isOverLimit) require("node:fs").writeSync(2, "${MEMORY_LIMIT_MARKER}");
  if (isOverLimit || !isParentAlive()) process.kill(process.pid, "SIGKILL");
  Atomics.wait(limit, 0, mebibytes, 20);
}`;

/** Returns the function that sets the memory limit. 0 suspends the thread. */
export function startWatchdog(): (memoryBytes: number) => void {
  const limit = new Int32Array(new SharedArrayBuffer(4));
  new Worker(WORKER_SOURCE, { eval: true, workerData: { limit, parentId: process.ppid } }).unref();
  return (memoryBytes) => {
    Atomics.store(limit, 0, Math.ceil(memoryBytes / 2 ** 20));
    Atomics.notify(limit, 0);
  };
}
