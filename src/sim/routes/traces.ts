// The profiler. A class run with `profilerId` writes a trace. Trace requests and call trees are not simulated.
import {
  createXmlResponse,
  EMPTY_RESPONSE,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { ADT } from "../releases.ts";
import { renderHitList, renderTableAccesses, renderTraceEntry, TRACES_PATH } from "../render/traces.ts";
import { createInvalidParameterError, SapError } from "../sap-error.ts";
import type { Trace, TraceParameters } from "../state/traces.ts";
import { findElement, parseXml } from "../xml.ts";
import { createFeedResponse } from "./feeds.ts";

function createParameters(call: RouteCall): SimResponse {
  requireContentType(call, "application/xml");
  const root = parseXml(call.request.body, "trc:parameters");
  const getValue = (name: string) => findElement(root, `trc:${name}`)?.attributes.value ?? "";
  const location = `${ADT}${TRACES_PATH}/parameters/${call.system.traces.createId()}`;
  call.system.traces.parameterSets.set(location, {
    description: getValue("description"),
    isAggregated: getValue("aggregate") === "true",
    tracesProcedures: getValue("allProceduralUnits") === "true",
    tracesDatabase: getValue("allDbEvents") === "true",
  });
  return { status: 201, headers: { location } };
}

/** The parameter set of a run with `profilerId`. */
export function findTraceParameters({ system, request: { query } }: RouteCall): TraceParameters | undefined {
  if (!query.profilerId) return undefined;
  const parameters = system.traces.parameterSets.get(query.profilerId);
  if (!parameters) throw createInvalidParameterError("profilerId", query.profilerId);
  return parameters;
}

/** Oldest first. Without `user`, the traces of all users. */
function listTraces(call: RouteCall): SimResponse {
  const { user } = call.request.query;
  const traces = call.system.traces.listVisible().filter((trace) => !user || trace.user === user);
  return createFeedResponse(call, [], traces.map(renderTraceEntry));
}

function requireTrace({ system, params }: RouteCall): Trace {
  const trace = system.traces.listVisible().find(({ id }) => id === params.id);
  if (!trace) throw new SapError(404, "ExceptionResourceNotFound", `Trace file ${params.id} does not exist`);
  return trace;
}

export const traceRoutes: Route[] = [
  { method: "GET", path: TRACES_PATH, discovery: { title: "ABAP Traces" }, handle: listTraces },
  { method: "POST", path: `${TRACES_PATH}/parameters`, handle: createParameters },
  {
    method: "GET",
    path: `${TRACES_PATH}/:id/hitlist`,
    handle: (call) => createXmlResponse(renderHitList(call.system, requireTrace(call))),
  },
  {
    method: "GET",
    path: `${TRACES_PATH}/:id/dbAccesses`,
    handle: (call) => createXmlResponse(renderTableAccesses(call.system, requireTrace(call))),
  },
  {
    method: "DELETE",
    path: `${TRACES_PATH}/:id`,
    handle(call) {
      call.system.traces.files.delete(requireTrace(call));
      return EMPTY_RESPONSE;
    },
  },
];
