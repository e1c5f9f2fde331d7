// What the statement hooks maintain: the call stack, the limits, stops and measurements.
import process from "node:process";
import type { CallProfile, Frame, Location, Measurement, StepAction, TableAccessProfile } from "../api.ts";
import type { Channel, RunMessage } from "../protocol.ts";
import { Abort, createMemoryError, createRuntimeError } from "./failures.ts";
import type { Site } from "./instrumenter.ts";
import type { Value } from "./values.ts";
import type { Activation, VariableReader } from "./variables.ts";

const STEPS_PER_LIMIT_CHECK = 512;
/** Below the watchdog's limit, so that the dump of a gradual growth has a position. */
const SOFT_MEMORY_RATIO = 0.8;
const MAX_FAILURE_FRAMES = 100;

export class Tracer {
  readonly stack: Activation[] = [];
  readonly #hitCounts: Float64Array;
  readonly #trueCounts: Float64Array;
  readonly #calls = new Map<string, CallProfile<number>>();
  readonly #tableAccesses = new Map<string, TableAccessProfile<number>>();
  /** Indexes into the breakpoint list, by site. */
  #breakpoints: number[][] = [];
  /** A step ends at the next statement whose stack is at most this deep. */
  #stepDepth = 0;
  #stepCount = 0;
  #clockOffset = performance.now();
  #thrown?: { error: unknown; stack: Frame<number>[] };

  constructor(private readonly sites: Site[], private readonly run: RunMessage, private readonly channel: Channel) {
    this.#hitCounts = new Float64Array(sites.length);
    this.#trueCounts = new Float64Array(sites.length);
    this.#setBreakpoints(run.breakpoints);
  }

  /** The execution time so far, in microseconds. */
  getTime(): number {
    return (performance.now() - this.#clockOffset) * 1000;
  }

  /** Stops the clock during `action`. */
  runUntimed<T>(action: () => T): T {
    const [startedAt, offset] = [performance.now(), this.#clockOffset];
    try {
      return action();
    } finally {
      this.#clockOffset = offset + performance.now() - startedAt;
    }
  }

  enter(id: number, self: Value): Activation {
    this.#hitCounts[id]!++;
    const startedAt = this.run.measure ? this.getTime() : 0;
    const activation = { header: this.sites[id]!, headerId: id, siteId: id, self, startedAt, childTime: 0 };
    this.stack.push(activation);
    return activation;
  }

  leave(): void {
    const { headerId, startedAt, childTime } = this.stack.pop()!;
    if (!this.run.measure) return;
    const caller = this.stack.at(-1);
    const time = this.getTime() - startedAt;
    const key = `${headerId} ${caller?.siteId}`;
    const profile = this.#calls.get(key) ??
      {
        callee: this.#getFrame(headerId),
        caller: caller && this.#getFrame(caller.siteId),
        hitCount: 0,
        grossTime: 0,
        netTime: 0,
      };
    this.#calls.set(key, profile);
    profile.hitCount++;
    profile.grossTime += time;
    profile.netTime += time - childTime;
    if (caller) caller.childTime += time;
  }

  /** Returns whether the run must pause before the statement. */
  step(id: number): boolean {
    this.stack[this.stack.length - 1]!.siteId = id;
    this.#hitCounts[id]!++;
    this.checkLimits();
    return this.stack.length <= this.#stepDepth || this.#breakpoints[id] !== undefined;
  }

  branch(id: number, isTrue: boolean): boolean {
    if (isTrue) this.#trueCounts[id]!++;
    return isTrue;
  }

  checkLimits(): void {
    if (++this.#stepCount % STEPS_PER_LIMIT_CHECK) return;
    const { timeMs, memoryBytes } = this.run.limits;
    if (this.getTime() > timeMs * 1000) {
      throw createRuntimeError("TIME_OUT", `The simulator's time limit of ${timeMs} ms was exceeded`, true);
    }
    if (process.memoryUsage.rss() > memoryBytes * SOFT_MEMORY_RATIO) throw createMemoryError();
  }

  async pause(createReader: (activation?: Activation) => VariableReader): Promise<void> {
    const pausedAt = performance.now();
    const depth = this.stack.length;
    const breakpointIndexes = this.#breakpoints[this.stack.at(-1)!.siteId] ?? [];
    const isStepEnd = depth <= this.#stepDepth;
    await this.channel.send({ type: "stopped", stack: this.getFrames(), breakpointIndexes, isStepEnd });
    let message = await this.channel.receive();
    for (; "frameIndex" in message; message = await this.channel.receive()) {
      const reader = createReader(this.stack[depth - 1 - message.frameIndex]);
      const variables = "ids" in message ? reader.readVariables(message.ids) : reader.readChildren(message.id);
      await this.channel.send({ type: "variables", variables });
    }
    this.#clockOffset += performance.now() - pausedAt;
    if (message.type !== "resume" || message.action === "terminate") {
      throw new Abort({ kind: "terminated", text: "The debugger terminated the program" }, true);
    }
    this.#setBreakpoints(message.breakpoints);
    const depths: Partial<Record<StepAction, number>> = { into: Infinity, over: depth, return: depth - 1, continue: 0 };
    this.#stepDepth = depths[message.action] ?? this.#stepDepth;
  }

  /** Innermost first. */
  getFrames(maxCount = Infinity): Frame<number>[] {
    return this.stack.slice(-maxCount).map(({ siteId }) => this.#getFrame(siteId)).reverse();
  }

  /** Called by each procedure that `error` leaves. The first call has the stack of its origin. */
  recordThrow(error: unknown): void {
    if (this.#thrown?.error !== error) this.#thrown = { error, stack: this.getFrames(MAX_FAILURE_FRAMES) };
  }

  getThrowStack(error: unknown): Frame<number>[] {
    return this.#thrown && this.#thrown.error === error ? this.#thrown.stack : [];
  }

  measureTableAccess<T>(table: string, operation: TableAccessProfile["operation"], access: () => T): T {
    const activation = this.stack.at(-1);
    if (!this.run.measure || !activation) return access();
    const startedAt = this.getTime();
    const result = access();
    const time = this.getTime() - startedAt;
    const key = `${activation.siteId} ${table} ${operation}`;
    const profile = this.#tableAccesses.get(key) ??
      { table, operation, caller: this.#getFrame(activation.siteId), hitCount: 0, time: 0 };
    this.#tableAccesses.set(key, profile);
    profile.hitCount++;
    profile.time += time;
    activation.childTime += time;
    return result;
  }

  getMeasurement(): Measurement<number> {
    const statements = this.sites.flatMap(({ role, variables: _variables, ...site }, id) =>
      role === "end" ? [] : {
        ...site,
        hitCount: this.#hitCounts[id]!,
        trueCount: role === "condition" ? this.#trueCounts[id] : undefined,
        isHeader: role === "header" || undefined,
      }
    );
    return { statements, calls: [...this.#calls.values()], tableAccesses: [...this.#tableAccesses.values()] };
  }

  #getFrame(id: number): Frame<number> {
    const { source, line, eventType, eventName, className } = this.sites[id]!;
    return { source, line, eventType, eventName, className };
  }

  #setBreakpoints(locations: Location<number>[]): void {
    this.#breakpoints = [];
    for (const [index, { source, line }] of locations.entries()) {
      for (const [id, site] of this.sites.entries()) {
        if (site.source === source && site.line <= line && line <= site.endLine) {
          (this.#breakpoints[id] ??= []).push(index);
        }
      }
    }
  }
}
