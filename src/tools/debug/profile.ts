// Runs a class under the profiler, or reads a stored trace. A run names its parameters, so it needs no trace request.
import { randomBytes } from "node:crypto";
import { isOutcomeUnknown } from "../../adt/errors.ts";
import type { SapObject } from "../../adt/objects/object.ts";
import {
  createTraceParameters,
  listTraces,
  MAX_TRACING_SECONDS,
  type TraceReference,
  waitForTrace,
} from "../../adt/profiler/traces.ts";
import { getIdentity } from "../../adt/system.ts";
import { runCleanup } from "../../base/call-context.ts";
import { compareStrings } from "../../base/collections.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import type { ChangeContext, Step } from "../../change/change.ts";
import { runChange } from "../../change/pipeline.ts";
import { createExecuteStep } from "../../change/steps/execute.ts";
import { logMessages } from "../../messages/logs.ts";
import { describeDraft, resolveClass, runAndReadOutput } from "../inspect/run-class.ts";
import { assertUnused } from "../parameters.ts";
import { type Env, TextResult } from "../tool.ts";
import { buildProfileReport, summarizeTrace } from "./profile-report.ts";
import type { ProfileArguments } from "./input.ts";
import { createErrorTextFilter } from "./trigger.ts";

const DEFAULT_ROW_COUNT = 10;
const TRACE_TIMEOUT_MS = 30_000;
/** How long a call waits for the trace of a failed run. The session pool deletes a later one. */
const FAILED_RUN_TIMEOUT_MS = 1500;
/** How long after the end of its run a trace is still expected. */
const MAX_TRACE_DELAY_MS = 2 * 60_000;
const MAX_OUTPUT_CHARS = 4000;

async function getLogonUser({ adt }: Env): Promise<string> {
  const { user } = await getIdentity(adt);
  if (user) return user;
  throw new Failure("unsupported", "Cannot profile: SAP does not name the logon user", {
    next: logMessages.useTransaction("SAT"),
  });
}

async function readStoredTraces(env: Env, traceId: string | undefined, maxRows: number) {
  const user = await getLogonUser(env);
  const traces = await listTraces(env.adt, user);
  if (!traceId) {
    const newestTraces = traces.sort((a, b) => compareStrings(b.time, a.time)).slice(0, maxRows);
    return {
      traces: newestTraces.map((trace) => summarizeTrace(env, trace)),
      more: traces.length > maxRows ? `There are ${traces.length}. Raise maxResults.` : undefined,
    };
  }
  const normalizeId = (id: string) => id.split("/").at(-1)!.toUpperCase().replaceAll("%2C", ",");
  const trace = traces.find(({ id }) => normalizeId(id) === normalizeId(traceId));
  if (!trace) throw new Failure("notFound", `${user} has no trace '${traceId}'`, { next: logMessages.listTraces });
  return { ...summarizeTrace(env, trace), ...await buildProfileReport(env, trace, maxRows) };
}

/** `saveReference` records on disk until when the trace can appear. */
async function runAndMeasure(
  env: Env,
  runClass: () => Promise<void>,
  reference: TraceReference,
  saveReference: (remainingMs: number) => void,
  maxRows: number,
) {
  async function receiveTrace(timeoutMs: number) {
    const trace = await waitForTrace(env.adt, reference, timeoutMs);
    if (trace) saveReference(trace.unfinishedState ? MAX_TRACE_DELAY_MS : 0);
    return trace;
  }
  saveReference(MAX_TRACING_SECONDS * 1000 + MAX_TRACE_DELAY_MS);
  try {
    await runClass();
  } catch (error) {
    const mayBeRunning = isFailure(error) && isOutcomeUnknown(error.cause);
    const mayHaveTrace = mayBeRunning || isFailure(error, "sap");
    if (!mayBeRunning) saveReference(mayHaveTrace ? MAX_TRACE_DELAY_MS : 0);
    if (mayHaveTrace) await runCleanup(() => receiveTrace(FAILED_RUN_TIMEOUT_MS), 0).catch(() => {});
    throw error;
  }
  saveReference(MAX_TRACE_DELAY_MS);
  const trace = await receiveTrace(TRACE_TIMEOUT_MS);
  if (trace) return buildProfileReport(env, trace, maxRows);
  throw new Failure("timeout", `SAP listed no trace of it within ${TRACE_TIMEOUT_MS / 1000} s`, {
    next: logMessages.profileAgain,
  });
}

function profileClass(env: Env, object: SapObject, maxRows: number) {
  const { adt, system: { sessionPool }, settings: { allowData } } = env;
  const description = `abap-adt-mcp ${randomBytes(8).toString("hex")}`;
  let profilerId: string;
  let report: object;
  const runStep = createExecuteStep(
    [object],
    (context) => context.authorizer.authorizeObject(object, "none"),
    () => runAndReadOutput(adt, object, { profilerId }).catch(createErrorTextFilter(env)),
  );

  async function apply(context: ChangeContext) {
    const reference = { user: await getLogonUser(env), description, expectedUntil: 0 };
    const pendingProfilerId = suppressUnhandledRejection(createTraceParameters(adt, description));
    // The session only carries the record: closing it deletes the trace, in this process or in the next.
    const session = await sessionPool.openSession();
    const saveReference = (remainingMs: number) =>
      session.saveRecord({ trace: { ...reference, expectedUntil: Date.now() + remainingMs } });
    const deleteTrace = async () => {
      const isDeleted = await runCleanup(() => sessionPool.closeSession(session), 0);
      return { traceMayRemain: isDeleted ? undefined : `'${description}' in SAT. The server retries its deletion` };
    };
    let hasRun = false;
    const runClass = () => runStep.apply(context).then(() => void (hasRun = true));
    try {
      profilerId = await pendingProfilerId;
      report = { ...await runAndMeasure(env, runClass, reference, saveReference, maxRows), ...await deleteTrace() };
    } catch (error) {
      const details = await deleteTrace();
      if (!isFailure(error)) throw error;
      if (!hasRun) throw copyWithDetails(error, details);
      context.progress.unverifiedOperation = "save";
      throw copyWithDetails(error, details, {
        message: `The class has run. ${error.message}`,
        next: logMessages.profileAgain,
      });
    }
  }

  const step: Step = { ...runStep, apply };
  return runChange(env, { steps: [step] }, async (context) => {
    const result = { success: true, objectUri: object.uri, ...report, note: await describeDraft(context, object) };
    const output = runStep.getOutcome();
    if (!allowData) {
      return { ...result, withheld: output ? "The class's output, because ABAP_MCP_ALLOW_DATA is off" : undefined };
    }
    const isTooLong = output.length > MAX_OUTPUT_CHARS;
    return new TextResult(result, isTooLong ? `${output.slice(0, MAX_OUTPUT_CHARS)}\n[truncated]` : output);
  });
}

export async function runProfiler(args: ProfileArguments, env: Env): Promise<object> {
  const maxRows = args.maxResults || DEFAULT_ROW_COUNT;
  if (!args.objectUri) return readStoredTraces(env, args.traceId, maxRows);
  assertUnused(args, ["traceId"], "with objectUri, which makes a new trace");
  return profileClass(env, await resolveClass(env.adt, args.objectUri), maxRows);
}
