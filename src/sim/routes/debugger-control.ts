// The debugger's external breakpoints and listeners.
import { parseCondition } from "../debugger/conditions.ts";
import { createDebuggerError } from "../debugger/errors.ts";
import { getIncludePosition, getLocationUri, getMainProgramName, isExecutableLine } from "../debugger/positions.ts";
import type { Breakpoint, Debuggee } from "../debugger/state.ts";
import {
  ASX_MEDIA_TYPE,
  createAsxResponse,
  createXmlResponse,
  EMPTY_RESPONSE,
  negotiateMediaType,
  requireContentType,
  requireParameter,
  type RouteCall,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import type { SourcePart } from "../runtime/api.ts";
import { createMissingParameterError, SapError } from "../sap-error.ts";
import type { System } from "../state/system.ts";
import { parseObjectUri } from "../state/uris.ts";
import {
  declareNamespaces,
  findElement,
  findElements,
  parseXml,
  renderAsx,
  renderTextElements,
  renderXml,
  type XmlNode,
} from "../xml.ts";

const MAX_BREAKPOINTS = 30;
const DEFAULT_POLL_SECONDS = 240;

export const getInstanceName = ({ debugger: { settings } }: System): string =>
  settings.usesSecondServer ? "simhost_SIM_01" : "simhost_SIM_00";

/** No user of the simulator may debug another. */
export function assertOwnUser({ request, user }: RouteCall, requestUser = request.query.requestUser): void {
  if (!requestUser) throw createMissingParameterError("requestUser");
  if (requestUser !== user) throw new SapError(403, "AdiFailed", `No authorization to debug user ${requestUser}`);
}

function findSource(system: System, uri: string): SourcePart | undefined {
  const paddedNames = /\/object_type\/progi%20%20\/object_name\/([^#]+)/.exec(uri)?.[1];
  const target = paddedNames
    ? { object: system.repository.get("INCL", decodeURIComponent(paddedNames).slice(40).trim()), part: "main" }
    : parseObjectUri(system, uri);
  return target?.object && { object: target.object, part: target.part ?? "main" };
}

/** Returns the error message for a row that is refused. */
function createBreakpoint({ system, user }: RouteCall, { attributes }: XmlNode, scope?: string[]): Breakpoint | string {
  const { kind, condition, "adtcore:uri": uri = "" } = attributes;
  if (kind !== "line") return "The simulator supports line breakpoints only";
  const source = findSource(system, uri);
  const location = source && { source, line: Number(/#start=(\d+)/.exec(uri)?.[1]) };
  if (!location || !isExecutableLine(location)) return "Cannot create a breakpoint at this position";
  const mainProgram = getMainProgramName(system, location.source.object);
  if (scope && !scope.includes(mainProgram)) return "The breakpoint is outside the synchronization scope";
  if (condition && system.debugger.settings.invalidCondition === "refused" && !parseCondition(condition)) {
    return "The condition has a syntax error";
  }
  const { include, line } = getIncludePosition(location);
  const id = `KIND=0.SOURCETYPE=ABAP.MAIN_PROGRAM=${mainProgram}.INCLUDE=${include}.LINE_NR=${line}`;
  return { ...location, id, user, mainProgram, condition };
}

/** Without a partial scope, the request replaces the user's whole set, even with `validationOnly`. */
function setBreakpoints(call: RouteCall) {
  const { system, user } = call;
  requireContentType(call, "application/xml");
  const root = parseXml(call.request.body, "dbg:breakpoints");
  assertOwnUser(call, root.attributes.requestUser);
  const scope = findElement(root, "syncScope")?.attributes.mode === "partial"
    ? findElements(root, "syncScope", "adtcore:objectReference")
      .flatMap(({ attributes }) => findSource(system, attributes["adtcore:uri"] ?? "") ?? [])
      .map(({ object }) => getMainProgramName(system, object))
    : undefined;
  const breakpoints = system.debugger.breakpoints = system.debugger.breakpoints
    .filter((each) => each.user !== user || scope && !scope.includes(each.mainProgram));
  const [refusedRows, acceptedRows]: [string[], string[]] = [[], []];
  for (const row of findElements(root, "breakpoint")) {
    const { kind, clientId, condition } = row.attributes;
    const isFull = breakpoints.filter((each) => each.user === user).length >= MAX_BREAKPOINTS;
    const result = isFull ? "Too many breakpoints" : createBreakpoint(call, row, scope);
    if (typeof result === "string") {
      refusedRows.push(renderXml("breakpoint", { kind, clientId, errorMessage: result }));
      continue;
    }
    breakpoints.push(result);
    const reference = { "adtcore:uri": getLocationUri(system, result), ...declareNamespaces("adtcore") };
    acceptedRows.push(renderXml("breakpoint", { kind, clientId, id: result.id, condition, ...reference }));
  }
  return createXmlResponse(renderXml("dbg:breakpoints", declareNamespaces("dbg"), refusedRows, acceptedRows));
}

function deleteBreakpoints(call: RouteCall, id?: string) {
  assertOwnUser(call);
  const state = call.system.debugger;
  state.breakpoints = state.breakpoints.filter((each) => each.user !== call.user || id && each.id !== id);
  return EMPTY_RESPONSE;
}

function assertNoConflict(call: RouteCall): void {
  const { system, user, request } = call;
  assertOwnUser(call);
  const ideId = requireParameter(call, "ideId");
  if (request.query.checkConflict !== "true") return;
  if (system.debugger.listPolls(user).every((poll) => poll.ideId === ideId)) return;
  const conflictText = `Another session already exists with global debugging scope for user ${user}`;
  throw createDebuggerError(409, "conflictDetected", { conflictText, ideUser: user });
}

function renderDebuggee(system: System, { id, request, stop }: Debuggee): string {
  const frame = stop!.stack[0]!;
  const { include, line } = getIncludePosition(frame);
  const fields = {
    CLIENT: request.client,
    DEBUGGEE_ID: id,
    DEBUGGEE_USER: request.user,
    PRG_CURR: getMainProgramName(system, frame.source.object),
    INCL_CURR: include,
    LINE_CURR: line,
    DBGEE_KIND: "DEBUGGEE",
    IS_ATTACH_IMPOSSIBLE: false,
    IS_SAME_SERVER: !system.debugger.settings.usesSecondServer,
    INSTANCE_NAME: getInstanceName(system),
    URI: getLocationUri(system, frame),
  };
  return renderAsx(renderXml("STPDA_DEBUGGEE", {}, renderTextElements(fields)));
}

async function pollForDebuggee(call: RouteCall) {
  const { system, user, request: { query } } = call;
  negotiateMediaType(call, ASX_MEDIA_TYPE);
  assertNoConflict(call);
  const poll = { user, ideId: query.ideId!, isNotifiedOnConflict: query.isNotifiedOnConflict === "true" };
  for (const other of system.debugger.listPolls(user)) {
    if (other.ideId !== poll.ideId || system.debugger.settings.supersededPoll === "displaced") other.end("displaced");
  }
  const outcome = await system.debugger.waitForDebuggee(poll, Number(query.timeout ?? DEFAULT_POLL_SECONDS) * 1000);
  if (outcome === "displaced" && poll.isNotifiedOnConflict) throw createDebuggerError(409, "conflictNotification");
  if (typeof outcome === "string") return EMPTY_RESPONSE;
  return createAsxResponse(renderDebuggee(system, outcome), "com.sap.adt.debugger.DebuggeesList");
}

export const debuggerControlRoutes: Route[] = [
  { method: "POST", path: "debugger/breakpoints", discovery: { title: "Breakpoints" }, handle: setBreakpoints },
  { method: "GET", path: "debugger/breakpoints", handle: () => EMPTY_RESPONSE },
  { method: "DELETE", path: "debugger/breakpoints/:id", handle: (call) => deleteBreakpoints(call, call.params.id) },
  { method: "POST", path: "debugger/listeners", discovery: { title: "Debugger Listeners" }, handle: pollForDebuggee },
  {
    method: "GET",
    path: "debugger/listeners",
    handle(call) {
      assertNoConflict(call);
      const isFound = call.request.query.checkConflict === "true" || call.system.debugger.listPolls(call.user).length;
      if (!isFound) throw new SapError(404, "ExceptionResourceNotFound", "Resource does not exist.");
      return EMPTY_RESPONSE;
    },
  },
  {
    method: "DELETE",
    path: "debugger/listeners",
    // It affects every IDE of the user.
    handle(call) {
      const response = deleteBreakpoints(call);
      for (const poll of call.system.debugger.listPolls(call.user)) poll.end("expired");
      return response;
    },
  },
];
