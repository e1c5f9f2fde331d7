// The profiler's parameters and trace files. A run does not return its trace, which appears some time after it.
import { setTimeout as sleep } from "node:timers/promises";
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { type AdtClient, ATOM_FEED, IDEMPOTENT_POST } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { createUnreadableError } from "../errors.ts";

export interface Trace {
  /** As SAP has encoded it. */
  id: string;
  time: string;
  /** The description and the object, which may be a URL, can contain business data. */
  description: string;
  objectName: string;
  /** SAP's text for any state but "finished". */
  unfinishedState?: string;
  /** In microseconds. */
  times: { total: number; abap: number; database: number; system: number };
}

/** Identifies the trace of one run. The keys are part of the stored format. */
export interface TraceReference {
  user: string;
  /** Unique. An id is not, because older releases reuse the file name of a deleted trace. */
  description: string;
  /** Until this timestamp, the trace may still appear or be written to. */
  expectedUntil: number;
}

export const TRACES_PATH = "runtime/traces/abaptraces";
export const MAX_TRACING_SECONDS = 600;
const FIRST_POLL_DELAY_MS = 100;
const MAX_POLL_DELAY_MS = 2000;

/** Returns the `profilerId` for a run. SAP's schema fixes the order of the elements. */
export async function createTraceParameters(adt: AdtClient, description: string): Promise<string> {
  const operation = "set up the profiler";
  const values = {
    allMiscAbapStatements: false,
    allProceduralUnits: true,
    allInternalTableEvents: true,
    allDynproEvents: false,
    description,
    aggregate: true,
    explicitOnOff: false,
    // An RFC would write a further trace.
    withRfcTracing: false,
    allSystemKernelEvents: false,
    sqlTrace: false,
    allDbEvents: true,
    maxSizeForTraceFile: 30_720,
    maxTimeForTracing: MAX_TRACING_SECONDS,
  };
  const elements = Object.entries(values).map(([name, value]) => createElement(`trc:${name}`, { value: `${value}` }));
  const namespace = { "xmlns:trc": `http://www.sap.com/adt/${TRACES_PATH}` };
  const { headers } = await adt.send({
    // A parameter set has no effect until a run names it.
    ...IDEMPOTENT_POST,
    operation,
    path: `${TRACES_PATH}/parameters`,
    contentType: "application/xml",
    body: toXmlDocument(createElement("trc:parameters", namespace, elements)),
  }).catch(createMissingServiceHandler(adt, TRACES_PATH, "profiler"));
  const profilerId = headers.get("location");
  if (!profilerId) throw createUnreadableError(operation, "without a Location header");
  return profilerId;
}

function parseTrace(entry: XmlElement): Trace {
  const getTime = (name: string) => Number(entry.getChildText("extendedData", name));
  const state = entry.findChild("extendedData", "state");
  return {
    id: entry.getChildText("id").trim().split("/").at(-1)!,
    time: entry.getChildText("published"),
    description: entry.getChildText("title").trim(),
    objectName: entry.getChildText("extendedData", "objectName"),
    unfinishedState: state && state.getAttribute("value") !== "R"
      ? state.getAttribute("text") || state.getAttribute("value")
      : undefined,
    times: {
      total: getTime("runtime"),
      abap: getTime("runtimeABAP"),
      database: getTime("runtimeDatabase"),
      system: getTime("runtimeSystem"),
    },
  };
}

export async function listTraces(adt: AdtClient, user: string): Promise<Trace[]> {
  const request = { operation: "list the traces", path: TRACES_PATH, query: { user }, accept: ATOM_FEED };
  const feed = await adt.requestXml(request, "feed").catch(createMissingServiceHandler(adt, TRACES_PATH, "profiler"));
  return feed.getChildren("entry").filter((entry) => entry.getChildText("author", "name").trim() === user)
    .map(parseTrace);
}

const listOwnTraces = async (adt: AdtClient, { user, description }: TraceReference) =>
  (await listTraces(adt, user)).filter((trace) => trace.description === description);

/** Polls until the trace is finished. After `timeoutMs`, returns it in any state, if it exists. */
export async function waitForTrace(
  adt: AdtClient,
  reference: TraceReference,
  timeoutMs: number,
): Promise<Trace | undefined> {
  const deadline = Date.now() + timeoutMs;
  for (let delayMs = FIRST_POLL_DELAY_MS;; delayMs = Math.min(2 * delayMs, MAX_POLL_DELAY_MS)) {
    const [trace] = await listOwnTraces(adt, reference);
    if (trace && !trace.unfinishedState || Date.now() >= deadline) return trace;
    await sleep(Math.min(delayMs, deadline - Date.now()));
  }
}

/** Returns false if the trace remains or may still appear, so that the call must be repeated. Never throws. */
export async function deleteOwnTrace(adt: AdtClient, reference: TraceReference): Promise<boolean> {
  try {
    const isExpected = Date.now() < reference.expectedUntil;
    const traces = await listOwnTraces(adt, reference);
    if (traces.length === 0) return !isExpected;
    if (isExpected && traces.some(({ unfinishedState }) => unfinishedState)) return false;
    await Promise.allSettled(
      traces.map(({ id }) =>
        adt.send({ operation: "delete the trace", method: "DELETE", path: `${TRACES_PATH}/${id}` })
      ),
    );
    return (await listOwnTraces(adt, reference)).length === 0;
  } catch {
    return false;
  }
}
