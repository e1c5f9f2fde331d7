// Drives a debug run for adt_debug and adt_debug_step, and builds their results.
import { isDeepStrictEqual } from "node:util";
import type { Breakpoint } from "../../adt/debugger/breakpoints.ts";
import { type DebugRun, REQUEST_WAIT_MS, type Stop } from "../../adt/debugger/debug-run.ts";
import type { SlotSession } from "../../adt/debugger/debug-slot.ts";
import type { StepAction } from "../../adt/debugger/debuggee.ts";
import { isAdtRequest } from "../../adt/debugger/stack.ts";
import { readVariableValues } from "../../adt/debugger/variables.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { deduplicateObjects, getPartAddress } from "../../adt/objects/object.ts";
import { reportProgress } from "../../base/call-context.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { debuggerMessages } from "../../messages/debugger.ts";
import type { Env } from "../tool.ts";
import { formatPosition, formatSkippedStop } from "./position.ts";
import type { DebugArguments } from "./input.ts";

const DEFAULT_MAX_STOPS = 5;

const formatBreakpoint = ({ part, line }: Breakpoint) => ({ objectUri: getPartAddress(part), line });
const getProcedureKey = ({ stack }: Stop) => `${stack.length} ${stack[0].program} ${stack[0].procedure}`;

export class DebugSession implements SlotSession {
  isHeld = false;
  #stop: Stop | undefined;
  #shownValues: Record<string, unknown> = {};
  /** The notes for the next result. */
  readonly #notes = new Set<string>();

  /** `label` names the target in the audit log. */
  constructor(
    private readonly run: DebugRun<(env: Env) => Promise<object>>,
    readonly label: string,
    private variableNames: string[],
  ) {}

  get hasStopped(): boolean {
    return this.#stop !== undefined;
  }

  close(): Promise<string[]> {
    return this.run.close();
  }

  async start(env: Env, breakpoints: Breakpoint[], { hold, maxStops }: DebugArguments): Promise<object> {
    const { run } = this;
    const mayHold = hold && env.client.isSession;
    if (hold && !mayHold) this.#notes.add("hold has no effect in the call command, whose process ends with the call");
    if (!env.settings.allowData) this.#notes.add("Variables, output and failure texts need ABAP_MCP_ALLOW_DATA");
    await this.#addDraftNotes(env, breakpoints);
    await run.start(breakpoints);
    const refusedBreakpoints = omitIfEmpty(
      run.breakpoints.filter(({ id }) => !id).map((each) => ({ ...formatBreakpoint(each), reason: each.refusal })),
    );
    if (refusedBreakpoints?.length === breakpoints.length) {
      throw new Failure("input", "SAP refused every breakpoint, so nothing was run", {
        next: debuggerMessages.chooseExecutableLine,
        details: { refusedBreakpoints, note: this.#takeNotes() },
      });
    }
    reportProgress(run.wasTriggered ? "Running under the debugger" : "Listening: ask the user to send the request now");
    const stops: object[] = [];
    try {
      while (stops.length < (maxStops || DEFAULT_MAX_STOPS)) {
        const stop = await run.continueToBreakpoint();
        if (!stop) return { stops, refusedBreakpoints, ...await this.finish(env, true) };
        if (!run.wasTriggered && isAdtRequest(stop.stack)) {
          this.#notes.add("The request came through ADT, from Eclipse or another process");
        }
        stops.push(await this.#readStop(env, stop));
        this.isHeld = Boolean(mayHold);
        if (this.isHeld) return { stops, refusedBreakpoints, held: true, note: this.#takeNotes() };
      }
      this.#notes.add(`Released after maxStops (${stops.length}); later stops are not recorded`);
      return { stops, refusedBreakpoints, ...await this.finish(env) };
    } catch (error) {
      // The stops before a dump show its cause.
      throw isFailure(error) ? copyWithDetails(error, { stops: omitIfEmpty(stops), refusedBreakpoints }) : error;
    }
  }

  async step(env: Env, action: StepAction, variableNames: string[]): Promise<object> {
    if (variableNames.length) this.variableNames = variableNames;
    const [previousStop, previousValues] = [this.#stop!, this.#shownValues];
    const stop = await (action === "continue" ? this.run.continueToBreakpoint() : this.run.step(action));
    if (!stop) return this.finish(env, true);
    const { variables, ...position } = await this.#readStop(env, stop);
    const isComparable = variables && getProcedureKey(stop) === getProcedureKey(previousStop);
    const changed = Object.entries(variables ?? {}).filter(([name, value]) =>
      !isDeepStrictEqual(value, previousValues[name])
    );
    const values = isComparable ? { changedVariables: Object.fromEntries(changed) } : { variables };
    return { ...position, ...values, held: true, note: this.#takeNotes() };
  }

  async inspect(env: Env, variableNames: string[]): Promise<object> {
    if (!env.settings.allowData) this.#notes.add("Variables need ABAP_MCP_ALLOW_DATA");
    const description = await describeStop(env, this.#stop!, variableNames.length ? variableNames : this.variableNames);
    return { ...description, held: true, note: this.#takeNotes() };
  }

  /** Lets the program finish. `wasObservedToEnd` is false if it may reach further breakpoints unobserved. */
  async finish(env: Env, wasObservedToEnd = false): Promise<object> {
    const { run } = this;
    this.isHeld = false;
    const mayRemain = omitIfEmpty(await run.release());
    const buildOutcome = await run.waitForOutput();
    const unreached = omitIfEmpty(
      run.breakpoints.filter(({ id }) => id && !run.reachedIds.has(id)).map(formatBreakpoint),
    );
    const isComplete = wasObservedToEnd && run.skippedStops.length === 0;
    if (isComplete && !run.wasTriggered && !this.#stop) {
      this.#notes.add(`No request reached a breakpoint within ${REQUEST_WAIT_MS / 60_000} minutes`);
    }
    if (run.otherRequestCount) {
      this.#notes.add("Another request of this user, or another call, stopped at a breakpoint and was released");
    }
    return {
      [isComplete ? "neverReached" : "notReachedBeforeRelease"]: unreached,
      skippedStops: omitIfEmpty(run.skippedStops.map(formatSkippedStop)),
      ...await buildOutcome?.(env),
      held: false,
      mayRemain,
      note: this.#takeNotes(),
    };
  }

  async #readStop(env: Env, stop: Stop) {
    this.#stop = stop;
    if (stop.reached.some((each) => each.hasUnresolvableCondition)) {
      this.#notes.add(`SAP could not evaluate the condition at line ${stop.stack[0].line}, and stopped regardless`);
    }
    const description = await describeStop(env, stop, this.variableNames);
    this.#shownValues = description.variables ?? {};
    return description;
  }

  /** Also fails for an object that does not exist, which SAP would report as a refused breakpoint. */
  async #addDraftNotes({ adt }: Env, breakpoints: Breakpoint[]): Promise<void> {
    await Promise.all(
      deduplicateObjects(breakpoints.map(({ part }) => part.object)).map(async (object) => {
        const { hasDraft } = await readMetadata(adt, object);
        if (hasDraft) this.#notes.add(`${object.name} has an inactive draft; lines are those of the active version`);
      }),
    );
  }

  #takeNotes(): string | undefined {
    const text = [...this.#notes].join(". ");
    this.#notes.clear();
    return text || undefined;
  }
}

async function describeStop({ adt, settings }: Env, stop: Stop, variableNames: string[]) {
  const [position, variables] = await Promise.all([
    formatPosition(adt, stop.stack),
    settings.allowData ? readVariableValues(stop.session, variableNames) : undefined,
  ]);
  return { ...position, variables: variables?.values, unknownVariables: omitIfEmpty(variables?.unknownNames ?? []) };
}
