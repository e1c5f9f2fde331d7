import type { SimRequest } from "./http/exchange.ts";
import type { Fault, Hook, RequestMatcher } from "./http/faults.ts";
import { SimServer } from "./http/server.ts";
import { ToolingInspector } from "./tooling-inspector.ts";
import type { SimulatorOptions, Switches } from "./options.ts";
import { publicRoutes, routes } from "./routes/all.ts";
import type { Limits } from "./runtime/api.ts";
import { seedOperations } from "./seed/operations.ts";
import { seedSystem } from "./seed/seed.ts";
import { System } from "./state/system.ts";

/** A running simulator: state inspection, request log and fault injection. */
export class Simulator extends ToolingInspector implements AsyncDisposable {
  constructor(system: System, private readonly server: SimServer) {
    super(system);
  }

  get url(): string {
    return this.server.url;
  }

  /** `$TMP`, or its equivalent on BTP. */
  get localPackage(): string {
    return this.system.release.localPackage;
  }

  /** Mutable while the simulator runs. */
  get switches(): Switches {
    return this.system.switches;
  }

  /** The time and memory limits of ABAP execution. Mutable while the simulator runs. */
  get executionLimits(): Limits {
    return this.system.engine.limits;
  }

  get latencyMs(): number {
    return this.server.latencyMs;
  }

  set latencyMs(ms: number) {
    this.server.latencyMs = ms;
  }

  get requests(): SimRequest[] {
    return this.server.log.requests;
  }

  get maxInFlight(): number {
    return this.server.log.maxInFlight;
  }

  /** Also resets `maxInFlight`. */
  clearRequests(): void {
    this.server.log.clear();
  }

  /** The number of sequential round trips: the longest chain of logged requests that do not overlap. */
  countTrips(): number {
    return this.server.log.countTrips();
  }

  failNext(match: RequestMatcher, fault: Fault, { times = 1 } = {}): void {
    this.server.faultSchedule.faults.add(match, fault, times);
  }

  /** Runs `hook` once, after the latency and before the request is processed. */
  beforeNext(match: RequestMatcher, hook: Hook): void {
    this.server.faultSchedule.before.add(match, hook);
  }

  /** Runs `hook` once, after the request is processed and before the response is sent. */
  afterNext(match: RequestMatcher, hook: Hook): void {
    this.server.faultSchedule.after.add(match, hook);
  }

  /** Resolves when the next matching request arrives. */
  waitFor(match: RequestMatcher): Promise<SimRequest> {
    return new Promise((resolve) => this.server.faultSchedule.arrivals.add(match, resolve));
  }

  /** Drops every open or new connection for `durationMs`. Sessions and locks remain. */
  startOutage(durationMs: number): void {
    this.server.faultSchedule.outageUntil = performance.now() + durationMs;
    this.server.dropConnections();
  }

  /** Removes pending faults and hooks, and ends an outage. */
  clearFaults(): void {
    this.server.faultSchedule.clear();
  }

  close(): Promise<void> {
    this.system.engine.shutdown.abort();
    return this.server.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const system = new System(options);
  seedSystem(system);
  seedOperations(system);
  const server = new SimServer({ system, routes, publicRoutes }, options.tls);
  server.latencyMs = options.latencyMs ?? 0;
  await server.listen(options.port ?? 0);
  return new Simulator(system, server);
}
