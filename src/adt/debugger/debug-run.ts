// One program run under the debugger: sets breakpoints, triggers or awaits the run, steps, and releases everything.
import {
  awaitUnlessCancelled,
  runCleanup,
  runInContext,
  runWithoutCancellation,
  throwIfCancelled,
} from "../../base/call-context.ts";
import { Failure } from "../../base/failure.ts";
import { awaitAllResults, awaitWithTimeout, suppressUnhandledRejection } from "../../base/promises.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { debuggerMessages } from "../../messages/debugger.ts";
import { objectMessages } from "../../messages/objects.ts";
import { AdtClient } from "../client.ts";
import { countDebuggerRecords, endOrphanedContexts } from "../session/lock-records.ts";
import type { SessionPool } from "../session/session-pool.ts";
import type { StatefulSession } from "../session/stateful-session.ts";
import {
  type Breakpoint,
  type BreakpointResult,
  buildBreakpointRequest,
  listScopeUris,
  parseBreakpointResults,
} from "./breakpoints.ts";
import { Debuggee, type ReachedBreakpoint, type StepAction } from "./debuggee.ts";
import { type CaughtDebuggee, Listener } from "./listener.ts";
import type { DebuggerIdentity } from "./protocol.ts";
import { releaseDebuggerResources } from "./resources.ts";
import { type Frame, isAdtRequest } from "./stack.ts";

export interface Trigger<Output> {
  /** Runs the program through `adt`. The request blocks while the program is stopped. */
  run(adt: AdtClient): Promise<Output>;
  /** Whether `stack` can belong to this run, as opposed to another request of the user. */
  matchesStack(stack: Frame[]): boolean;
}

export interface Stop {
  stack: [Frame, ...Frame[]];
  reached: ReachedBreakpoint[];
  session: StatefulSession;
}

/** A stop that was released unread. */
export interface SkippedStop {
  uri: string;
  reason: "nonExclusive" | "notAttachable";
}

export const REQUEST_WAIT_MS = 5 * 60_000;
const TRIGGERED_POLL_SECONDS = 2;
const WAITING_POLL_SECONDS = 5;
/** The trigger's time limit is applied only while the program runs. */
const TRIGGER_TIMEOUT_MS = 24 * 60 * 60_000;
const MAX_FOREIGN_STOPS = 100;

export class DebugRun<Output> {
  breakpoints: BreakpointResult[] = [];
  readonly reachedIds = new Set<string>();
  readonly skippedStops: SkippedStop[] = [];
  readonly #listener: Listener;
  readonly #triggerController = new AbortController();
  readonly #waitDeadline = Date.now() + REQUEST_WAIT_MS;
  /** Its record lists the breakpoints, so closing it deletes them. */
  #controlSession: StatefulSession | undefined;
  #debuggee: Debuggee | undefined;
  #output: Promise<Output> | undefined;
  #cleanup: Promise<string[]> | undefined;
  #otherRequestCount = 0;

  /** Without `trigger`, the run is the user's next request that reaches a breakpoint. */
  constructor(
    private readonly adt: AdtClient,
    private readonly pool: SessionPool,
    private readonly identity: DebuggerIdentity,
    private readonly trigger?: Trigger<Output>,
  ) {
    this.#listener = new Listener(adt, identity, trigger ? TRIGGERED_POLL_SECONDS : WAITING_POLL_SECONDS);
  }

  get wasTriggered(): boolean {
    return this.#output !== undefined;
  }

  /** How often another request stopped at a breakpoint and was released. */
  get otherRequestCount(): number {
    return this.#otherRequestCount + this.#listener.releasedCount;
  }

  /** Runs nothing if SAP refuses every breakpoint. */
  async start(breakpoints: Breakpoint[]): Promise<void> {
    await endOrphanedContexts(this.adt.logon);
    if (this.trigger) await this.adt.runGate.close();
    await awaitAllResults([
      this.#listener.assertNoConflict(),
      this.pool.openSession().then((session) => void (this.#controlSession = session)),
    ]);
    await this.#setBreakpoints(this.#controlSession!, breakpoints);
    if (!this.breakpoints.some(({ id }) => id)) return;
    throwIfCancelled();
    await this.#listener.start();
    const { trigger, adt: { logon, cache } } = this;
    if (!trigger) return;
    const adt = new AdtClient(
      logon,
      cache,
      (request) => logon.send({ ...request, idempotent: false, blockingTimeoutMs: TRIGGER_TIMEOUT_MS }),
    );
    this.#output = suppressUnhandledRejection(
      runInContext({ signal: this.#triggerController.signal }, () => trigger.run(adt)),
    );
  }

  /** Uses a stateful context, so that SAP refuses a request that arrives after the cleanup. */
  async #setBreakpoints(session: StatefulSession, breakpoints: Breakpoint[]): Promise<void> {
    if (!session.hasContext) {
      throw new Failure("unsupported", "Cannot debug: this SAP release keeps no session between requests", {
        next: objectMessages.installExtension,
      });
    }
    const scope = { identity: this.identity, scopeUris: listScopeUris(breakpoints) };
    const request = buildBreakpointRequest(this.identity, scope.scopeUris, breakpoints);
    // Processes with the same state directory have the same `ideId`, so SAP reports no conflict between them.
    session.saveRecord({ breakpoints: { ...scope, ids: [] } });
    if (countDebuggerRecords(this.adt.logon) > 1) {
      throw new Failure("conflict", "Cannot debug: another abap-adt-mcp process has breakpoints for this user", {
        next: debuggerMessages.awaitOtherRun,
      });
    }
    session.saveRecord({ breakpoints: scope });
    const { body } = await runWithoutCancellation(() => session.send(request));
    this.breakpoints = await parseBreakpointResults(body, breakpoints);
    session.saveRecord({ breakpoints: { ...scope, ids: this.breakpoints.flatMap(({ id }) => id ?? []) } });
  }

  /** Continues to the next stop at one of `breakpoints`. Returns `undefined` if there is none. */
  async continueToBreakpoint(): Promise<Stop | undefined> {
    const isForeign = ({ id }: ReachedBreakpoint) => !this.breakpoints.some((each) => each.id === id);
    for (let foreignStopCount = 0; foreignStopCount < MAX_FOREIGN_STOPS; foreignStopCount++) {
      const wasAttached = this.#debuggee !== undefined;
      const stop = wasAttached ? await this.step("continue") : await this.#catchDebuggee();
      // A request that stopped only at Eclipse's breakpoints is not the awaited one.
      if (!stop && (!wasAttached || this.reachedIds.size > 0)) return undefined;
      if (stop && (stop.reached.length === 0 || !stop.reached.every(isForeign))) return stop;
    }
    throw new Failure("conflict", `The program stopped ${MAX_FOREIGN_STOPS} times at another debugger's breakpoints`, {
      next: debuggerMessages.stopOtherDebugger,
    });
  }

  /** Valid at a stop. Returns `undefined` if the program has ended. */
  async step(action: StepAction): Promise<Stop | undefined> {
    const debuggee = this.#debuggee!;
    const reached = await debuggee.step(action);
    if (reached) return this.#recordStop({ reached, stack: await debuggee.readStack(), session: debuggee.session });
    this.#debuggee = undefined;
    await this.#closeSession(debuggee.session);
    return undefined;
  }

  #recordStop(stop: Stop): Stop {
    for (const { id } of stop.reached) if (this.breakpoints.some((each) => each.id === id)) this.reachedIds.add(id);
    return stop;
  }

  async #catchDebuggee(): Promise<Stop | undefined> {
    const deadline = this.trigger ? Date.now() + this.adt.logon.settings.timeoutMs : this.#waitDeadline;
    while (this.skippedStops.length === 0) {
      const caught = await this.#listener.waitForDebuggee(deadline, this.#output);
      if (!caught && this.trigger && Date.now() >= deadline) throw this.#createTimeoutFailure();
      if (!caught) break;
      const stop = await this.#attachDebuggee(caught);
      if (stop) return this.#recordStop(stop);
      await this.#releaseDebuggee();
    }
    return undefined;
  }

  /** Returns `undefined` if the debuggee must be released. */
  async #attachDebuggee(caught: CaughtDebuggee): Promise<Stop | undefined> {
    const { hasThrottledRequests } = this.adt.logon.httpClient;
    const session = caught.isAttachable
      ? await this.pool.openSession(caught.headers).catch(async (error) => {
        await runCleanup(() => releaseDebuggerResources(this.adt, { debuggee: caught }));
        throw error;
      })
      : undefined;
    if (!session) {
      await releaseDebuggerResources(this.adt, { debuggee: caught });
      return void this.skippedStops.push({ uri: caught.uri, reason: "notAttachable" });
    }
    const debuggee = this.#debuggee = new Debuggee(session);
    const { isExclusive, reached } = await debuggee.attach(caught, this.identity);
    if (!isExclusive) return void this.skippedStops.push({ uri: caught.uri, reason: "nonExclusive" });
    const stack = await debuggee.readStack();
    const isOtherRequest = this.trigger
      ? !this.trigger.matchesStack(stack)
      : hasThrottledRequests && isAdtRequest(stack);
    if (isOtherRequest) return void this.#otherRequestCount++;
    await this.#listener.pause();
    this.adt.runGate.open();
    return { stack, reached, session };
  }

  /** The pool keeps retrying a session that it could not close. */
  async #closeSession(session: StatefulSession | undefined): Promise<boolean> {
    return !session || await this.pool.closeSession(session) || await this.pool.closeSession(session);
  }

  async #releaseDebuggee(): Promise<boolean> {
    const debuggee = this.#debuggee;
    this.#debuggee = undefined;
    return await runCleanup(async () => {
      await debuggee?.detach();
      return this.#closeSession(debuggee?.session);
    });
  }

  /** Lets the program run on. Returns what may remain in SAP. Never throws. */
  release(): Promise<string[]> {
    return this.#cleanup ??= runCleanup(async () => {
      const listenerClosed = this.#listener.close();
      // The breakpoints go first, because an open poll can catch a released program again.
      const released = {
        breakpoints: await this.#closeSession(this.#controlSession),
        "stopped program": await this.#releaseDebuggee().finally(() => this.adt.runGate.open()),
        listener: await listenerClosed,
      };
      return Object.entries(released).flatMap(([name, isReleased]) => isReleased ? [] : name);
    });
  }

  /** Waits for the released program to end. Returns `undefined` without a trigger. */
  async waitForOutput(): Promise<Output | undefined> {
    if (!this.#output) return undefined;
    const { timeoutMs } = this.adt.logon.settings;
    const result = await awaitUnlessCancelled(awaitWithTimeout(timeoutMs, this.#output.then((output) => ({ output }))));
    if (!result) throw this.#createTimeoutFailure();
    return result.output;
  }

  /** Like `release`, and stops waiting for the program. */
  close(): Promise<string[]> {
    return this.release().finally(() => this.#triggerController.abort());
  }

  #createTimeoutFailure(): Failure {
    const message = `The program neither stopped nor ended within ${this.adt.logon.settings.timeoutMs / 1000} s`;
    return new Failure("timeout", message, { next: connectionMessages.increaseTimeout });
  }
}
