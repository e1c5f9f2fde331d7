// Executes ABAP in a child process, and applies the effects to the system: committed rows and dumps.
import { addDump } from "../state/dumps.ts";
import { SYSTEM_ID } from "../releases.ts";
import type { System } from "../state/system.ts";
import type { DebugHook, Failure, RunRequest, RunResult, SourcePart, StepAction } from "./api.ts";
import { ExecutionProcess } from "./child-process.ts";
import { collectProgram } from "./program.ts";
import { type ChildMessage, MEMORY_LIMIT_MARKER, type ParentMessage } from "./protocol.ts";
import { applyTableChanges } from "./tables.ts";

const COMPILE_TIMEOUT_MS = 120_000;
/** The child enforces the time limit between statements. It is killed only if one statement does not return. */
const KILL_GRACE_MS = 2000;

/** The title of every result that says nothing about the correctness of the code. */
export const formatUnsupported = ({ text }: { text: string }): string => `Not supported by the simulator: ${text}`;

/** Replaces each `source` index in `value` with the part that it stands for. */
function resolveSources<T>(value: unknown, sources: SourcePart[]): T {
  return JSON.parse(JSON.stringify(value), (key, each) => key === "source" ? sources[each] : each);
}

function encodeBreakpoints(hook: DebugHook | undefined, sources: SourcePart[]) {
  const locations = hook?.getBreakpoints() ?? [];
  const encoded = locations.map(({ line, source }) => ({
    line,
    source: sources.findIndex(({ object, part }) => object === source.object && part === source.part),
  }));
  return { locations, encoded };
}

function describeExit(child: ExecutionProcess, hasTimedOut: boolean, isCompiled: boolean): Failure {
  const isOutOfMemory = child.errorOutput.includes(MEMORY_LIMIT_MARKER);
  if (isCompiled && (hasTimedOut || isOutOfMemory)) {
    const [error, limit] = isOutOfMemory ? ["TSV_TNEW_PAGE_ALLOC_FAILED", "memory"] : ["TIME_OUT", "time"];
    return { kind: "runtimeError", error, text: `The simulator's ${limit} limit was exceeded`, stack: [] };
  }
  const text = hasTimedOut || isOutOfMemory
    ? "the program is too large to compile"
    : `the child process ended unexpectedly ${child.errorOutput}`.trim();
  return { kind: "unsupported", text, stack: [] };
}

async function executeInChild(system: System, request: RunRequest): Promise<RunResult> {
  const { limits, shutdown: { signal } } = system.engine;
  const { sources, ...program } = collectProgram(system, request);
  const hook = system.engine.getDebugHook(request);
  let breakpoints = encodeBreakpoints(hook, sources);
  const child = ExecutionProcess.acquire();
  const killChild = () => child.kill();
  signal.addEventListener("abort", killChild);

  async function readVariables(query: ParentMessage) {
    child.send(query);
    const response = await child.receive();
    return response?.type === "variables" ? response.variables : [];
  }

  function handleStop({ stack, breakpointIndexes, isStepEnd }: ChildMessage & { type: "stopped" }) {
    return hook?.onStop({
      stack: resolveSources(stack, sources),
      breakpoints: breakpoints.locations.filter((_, index) => breakpointIndexes.includes(index)),
      isStepEnd,
      readVariables: (ids, frameIndex = 0) => readVariables({ type: "readVariables", ids, frameIndex }),
      readChildren: (id, frameIndex = 0) => readVariables({ type: "readChildren", id, frameIndex }),
    });
  }

  let [remainingMs, isCompiled, hasTimedOut, isReusable] = [COMPILE_TIMEOUT_MS, false, false, false];
  let hasCommitted = false;
  try {
    child.send({
      type: "run",
      ...program,
      entryPoint: request.entryPoint,
      systemFields: { uname: request.user, mandt: request.client, sysid: SYSTEM_ID },
      limits,
      measure: !!request.measure,
      breakpoints: breakpoints.encoded,
    });
    while (true) {
      const startedAt = performance.now();
      const timer = setTimeout(() => (hasTimedOut = true, killChild()), remainingMs);
      const message = await child.receive();
      clearTimeout(timer);
      // The child's own clock is exact. This one also counts message transfer, so it never drops below the grace time.
      remainingMs = Math.max(remainingMs - (performance.now() - startedAt), KILL_GRACE_MS);
      if (!message) {
        return { output: "", testClasses: [], hasCommitted, failure: describeExit(child, hasTimedOut, isCompiled) };
      }
      if (message.type === "compiled") [isCompiled, remainingMs] = [true, limits.timeMs + KILL_GRACE_MS];
      else if (message.type === "committed") {
        hasCommitted = true;
        applyTableChanges(system, request.client, message.changes);
      } else if (message.type === "stopped") {
        const action: StepAction = await handleStop(message) ?? "continue";
        breakpoints = encodeBreakpoints(hook, sources);
        child.send({ type: "resume", action, breakpoints: breakpoints.encoded });
      } else if (message.type === "finished") {
        isReusable = message.isReusable;
        return { ...resolveSources<RunResult>(message.result, sources), hasCommitted };
      }
    }
  } finally {
    signal.removeEventListener("abort", killChild);
    if (isReusable) child.release();
    else child.kill();
    hook?.onEnd?.();
  }
}

/** ABAP Unit catches the class-based exceptions of a test, so that only the other runtime errors are dumps. */
function recordDumps(system: System, { program, user }: RunRequest, { failure, testClasses }: RunResult): void {
  const testFailures = testClasses.flatMap((each) => [each, ...each.methods]).flatMap(({ failures }) => failures);
  for (const each of [...testFailures, failure]) {
    if (each?.kind !== "runtimeError" || each.exception && each !== failure) continue;
    const { source, line } = each.stack[0] ?? { source: { object: program, part: "main" }, line: 1 };
    const { error, exception = "", text: shortText } = each;
    const analysis = exception ? `The exception ${exception} was not caught.` : shortText;
    addDump(system, source.object, { error, exception, shortText, analysis, user, include: source.part, line });
  }
}

export async function runProgram(system: System, request: RunRequest): Promise<RunResult> {
  const result = await executeInChild(system, request);
  recordDumps(system, request, result);
  return result;
}
