// The debugger's state: the breakpoint sets, the open polls, and the runs that are stopped.
import { randomBytes } from "node:crypto";
import type { DebugHook, Location, RunRequest, StepAction, Stop } from "../runtime/api.ts";
import type { SessionContext } from "../state/sessions.ts";
import { evaluateCondition } from "./conditions.ts";

export interface Breakpoint extends Location {
  id: string;
  /** The set belongs to the user, not to an IDE. */
  user: string;
  mainProgram: string;
  condition?: string;
}

export interface Poll {
  user: string;
  ideId: string;
  isNotifiedOnConflict: boolean;
  end(outcome: Debuggee | "expired" | "displaced"): void;
}

export interface ReachedBreakpoint {
  breakpoint: Breakpoint;
  isUnresolvable: boolean;
}

/** A run that has been caught at least once. */
export class Debuggee {
  readonly id = randomBytes(16).toString("hex").toUpperCase();
  /** Set while the run is stopped. */
  stop: (Stop & { reached: ReachedBreakpoint[] }) | undefined;
  context: SessionContext | undefined;
  frameIndex = 0;
  #resume: ((action: StepAction) => void) | undefined;
  #onStopOrEnd: (() => void) | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly request: RunRequest) {}

  pause(stop: Stop, reached: ReachedBreakpoint[]): Promise<StepAction> {
    const { stack, breakpoints, isStepEnd } = stop;
    const [readVariables, readChildren] = [stop.readVariables.bind(stop), stop.readChildren.bind(stop)];
    this.stop = { stack, breakpoints, isStepEnd, readVariables, readChildren, reached };
    this.frameIndex = 0;
    this.#onStopOrEnd?.();
    return new Promise((resolve) => this.#resume = resolve);
  }

  /** Resolves at the next stop, or when the run ends or is released. */
  resume(action: StepAction): Promise<void> {
    clearTimeout(this.#timer);
    this.stop = undefined;
    this.#onStopOrEnd?.();
    this.#resume?.(action);
    return new Promise((resolve) => this.#onStopOrEnd = resolve);
  }

  setTimer(timeoutMs: number, onTimeout: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(onTimeout, timeoutMs);
    this.#timer.unref?.();
  }
}

export class Debugger {
  /** Mutable while the simulator runs. The last three are not established for real systems. */
  readonly settings = {
    /** `rdisp/max_debug_attach_wait_time`. */
    attachWaitMs: 30_000,
    /** `rdisp/max_debug_lazy_time`. */
    idleTimeoutMs: 600_000,
    /** False: no work process is free for debugging, so each step commits. */
    isExclusive: true,
    /** True: debuggees run on another application server, which only the header `saplb` selects. */
    usesSecondServer: false,
    supportsDetach: true,
    /** What happens to a poll when the same IDE opens another. */
    supersededPoll: "staysOpen" as "staysOpen" | "displaced",
    invalidCondition: "stops" as "stops" | "refused",
  };
  breakpoints: Breakpoint[] = [];
  /** Oldest first. */
  readonly polls = new Set<Poll>();
  /** Those that are caught or attached. */
  readonly debuggees = new Set<Debuggee>();
  /** A context keeps its debuggee after the run has ended. */
  readonly attachments = new Map<SessionContext, Debuggee>();
  /** The steps of non-exclusive sessions, each of which has committed. */
  implicitCommitCount = 0;

  listPolls(user: string): Poll[] {
    return [...this.polls].filter((poll) => poll.user === user);
  }

  waitForDebuggee(poll: Omit<Poll, "end">, timeoutMs: number): Promise<Parameters<Poll["end"]>[0]> {
    return new Promise((resolve) => {
      const end: Poll["end"] = (outcome) => {
        clearTimeout(timer);
        this.polls.delete(openPoll);
        resolve(outcome);
      };
      const openPoll = { ...poll, end };
      const timer = setTimeout(end, timeoutMs, "expired");
      timer.unref?.();
      this.polls.add(openPoll);
    });
  }

  releaseDebuggee(debuggee: Debuggee, action: StepAction = "continue"): void {
    this.debuggees.delete(debuggee);
    debuggee.context = undefined;
    debuggee.resume(action);
  }

  endContext(context: SessionContext): void {
    const debuggee = this.attachments.get(context);
    this.attachments.delete(context);
    if (debuggee?.context === context) this.releaseDebuggee(debuggee);
  }

  /** A run sees only the breakpoints that were set before it started. */
  createHook(request: RunRequest): DebugHook | undefined {
    const initialIds = new Set(this.breakpoints.filter(({ user }) => user === request.user).map(({ id }) => id));
    if (initialIds.size === 0) return undefined;
    const getBreakpoints = () => this.breakpoints.filter(({ id, user }) => user === request.user && initialIds.has(id));
    let debuggee: Debuggee | undefined;
    return {
      getBreakpoints,
      onStop: async (stop) => {
        const reached = await findReachedBreakpoints(stop, getBreakpoints());
        if (debuggee?.context) return reached.length || stop.isStepEnd ? debuggee.pause(stop, reached) : "ignore";
        const poll = this.listPolls(request.user).at(-1);
        if (!poll || reached.length === 0) return "continue";
        const caught = debuggee = new Debuggee(request);
        this.debuggees.add(caught);
        caught.setTimer(this.settings.attachWaitMs, () => this.releaseDebuggee(caught));
        const action = caught.pause(stop, reached);
        poll.end(caught);
        return action;
      },
      onEnd: () => debuggee && this.releaseDebuggee(debuggee),
    };
  }
}

async function findReachedBreakpoints(stop: Stop, breakpoints: Breakpoint[]): Promise<ReachedBreakpoint[]> {
  const reached = [];
  for (const breakpoint of breakpoints) {
    const { source: { object, part }, line, condition } = breakpoint;
    const isHere = ({ source, line: stopLine }: Location) =>
      source.object === object && source.part === part && stopLine === line;
    if (!stop.breakpoints.some(isHere)) continue;
    const isMet = condition ? await evaluateCondition(condition, stop) : true;
    if (isMet !== false) reached.push({ breakpoint, isUnresolvable: isMet === undefined });
  }
  return reached;
}
