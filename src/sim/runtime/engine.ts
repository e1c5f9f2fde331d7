import { LRUCache } from "lru-cache";
import type { DebugHook, Limits, RunRequest, Statement } from "./api.ts";

/** The execution state of one system. */
export class Engine {
  /** Called at the start of each run. A run without a hook never pauses. */
  getDebugHook: (request: RunRequest) => DebugHook | undefined = () => undefined;
  readonly limits: Limits = { timeMs: 10_000, memoryBytes: 768 * 2 ** 20 };
  /** The statements of each coverage measurement, by its id. */
  readonly coverage = new LRUCache<string, Statement[]>({ max: 20 });
  /** Aborted when the simulator closes, which ends its runs. */
  readonly shutdown = new AbortController();
}
