// The documents of a trace. As in SAP, a row is located at the calling statement, and framework code is included.
import { ADT, SYSTEM_ID } from "../releases.ts";
import type { CallProfile, Frame } from "../runtime/api.ts";
import { getProgramName } from "../sql/repository/includes.ts";
import type { System } from "../state/system.ts";
import type { Trace } from "../state/traces.ts";
import { getPartUri } from "../state/uris.ts";
import { addPrefix, declareNamespaces, renderTextElements, renderXml } from "../xml.ts";
import { createReferenceWithPackage, toIsoSeconds } from "./references.ts";

export const TRACES_PATH = "runtime/traces/abaptraces";
const RETENTION_MS = 28 * 24 * 3_600_000;
/** The fixed cost of the request around the measured code, in microseconds. */
const FRAMEWORK = { abapTime: 708, kernelAccessTime: 210 };
/** SAP can omit the URI of a calling program. */
const FRAMEWORK_PROGRAM = { "adtcore:context": "CL_HTTP_SERVER_NET============CP", byteCodeOffset: 28249 };

const getTraceUri = ({ id }: Trace) => `${ADT}${TRACES_PATH}/${id.replace(",", "%2c")}`;
const sumTimes = (times: number[]) => Math.round(times.reduce((sum, time) => sum + time, 0));
const getContext = ({ source: { object } }: Frame) => getProgramName(object.group ?? object);

function getTotals({ measurement }: Trace) {
  const abap = FRAMEWORK.abapTime + sumTimes(measurement?.calls.map(({ netTime }) => netTime) ?? []);
  const database = FRAMEWORK.kernelAccessTime + sumTimes(measurement?.tableAccesses.map(({ time }) => time) ?? []);
  return { runtime: abap + database, runtimeABAP: abap, runtimeSystem: 0, runtimeDatabase: database };
}

const listTableAccesses = (trace: Trace) => trace.tracesDatabase && trace.measurement?.tableAccesses || [];

function renderCallingProgram(system: System, frame: Frame | undefined): string {
  const attributes = !frame ? FRAMEWORK_PROGRAM : {
    "adtcore:context": getContext(frame),
    ...createReferenceWithPackage(system, frame.source.object, {
      uri: `${getPartUri(system.release, frame.source.object, frame.source.part)}#start=${frame.line}`,
    }),
  };
  return renderXml("trc:callingProgram", { ...attributes, ...declareNamespaces("adtcore") });
}

function describeCall({ callee: { eventType, eventName, className } }: CallProfile): string {
  if (eventType === "METHOD") return `Call M. ${className}->${eventName}`;
  return `${{ FORM: "Perform", FUNCTION: "Call Function", EVENT: "Event" }[eventType]} ${eventName}`;
}

export function renderTraceEntry(trace: Trace): string {
  const details = {
    ...getTotals(trace),
    expiration: toIsoSeconds(new Date(trace.at.getTime() + RETENTION_MS)),
    system: SYSTEM_ID,
    client: trace.client,
    isAggregated: trace.isAggregated,
    objectName: trace.objectName,
  };
  return renderXml(
    "atom:entry",
    {},
    renderXml("atom:author", {}, renderTextElements({ "atom:name": trace.user })),
    renderTextElements(
      addPrefix("atom", { id: getTraceUri(trace), published: toIsoSeconds(trace.at), title: trace.description }),
    ),
    renderXml(
      "trc:extendedData",
      declareNamespaces("trc"),
      renderTextElements(addPrefix("trc", details)),
      renderXml("trc:state", { value: trace.state, text: trace.state === "R" ? "Finished" : "Active" }),
    ),
  );
}

export function renderHitList(system: System, trace: Trace): string {
  const { runtime } = getTotals(trace);
  const renderTime = (name: string, time: number) =>
    renderXml(name, { time: Math.round(time), percentage: (100 * time / runtime).toFixed(4) });
  const calls = trace.tracesProcedures && trace.measurement?.calls || [];
  const events: (Partial<CallProfile> & { netTime: number; description: string; dbAccessAnchor?: number })[] = [
    { description: "Runtime Analysis On ", hitCount: 1, grossTime: runtime, netTime: FRAMEWORK.abapTime },
    ...calls.map((call) => ({ ...call, description: describeCall(call) })),
    ...listTableAccesses(trace).map(({ table, operation, caller, hitCount, time }, index) => (
      { description: `DB: ${operation} ${table}`, caller, hitCount, netTime: time, dbAccessAnchor: index + 2 }
    )),
  ];
  const entries = events.sort((a, b) => b.netTime - a.netTime).map((event, index) => {
    const { description, hitCount, dbAccessAnchor, caller, callee, netTime, grossTime = netTime } = event;
    return renderXml(
      "trc:entry",
      { topDownIndex: index + 1, hitCount, description, dbAccessAnchor },
      renderCallingProgram(system, caller),
      renderXml("trc:calledProgram", {
        "adtcore:context": callee ? getContext(callee) : "",
        ...declareNamespaces("adtcore"),
      }),
      renderTime("trc:grossTime", grossTime),
      renderTime("trc:traceEventNetTime", netTime),
    );
  });
  return renderXml("trc:hitlist", declareNamespaces("trc"), entries);
}

/** The rows are in the order of execution, and `totalDbTime` is 0 as in the recording. */
export function renderTableAccesses(system: System, trace: Trace): string {
  const kernelAccess = { table: "<DB Access from Kernel>", operation: "", hitCount: 6, caller: undefined };
  const accesses = [{ ...kernelAccess, time: FRAMEWORK.kernelAccessTime }, ...listTableAccesses(trace)];
  const rows = accesses.map(({ table, operation, hitCount, caller, time }, index) =>
    renderXml(
      "trc:dbAccess",
      { index: index + 1, tableName: table, statement: operation, totalCount: hitCount, bufferedCount: 0 },
      renderXml("trc:accessTime", { total: Math.round(time), applicationServer: 0, database: Math.round(time) }),
      caller && renderCallingProgram(system, caller),
    )
  );
  return renderXml("trc:dbAccesses", { totalDbTime: 0, ...declareNamespaces("trc") }, rows);
}
