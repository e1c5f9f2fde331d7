// The requests of a debug session: attach, stack, steps, variables and release.
import { createDebuggerError } from "../debugger/errors.ts";
import { countFrameworkFrames, renderStack } from "../debugger/positions.ts";
import type { Debuggee } from "../debugger/state.ts";
import { renderChildVariables, renderVariable } from "../debugger/variables.ts";
import {
  ASX_MEDIA_TYPE,
  createAsxResponse,
  createXmlResponse,
  EMPTY_RESPONSE,
  negotiateMediaType,
  requireContentType,
  requireParameter,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import type { StepAction } from "../runtime/api.ts";
import { createInvalidParameterError, SapError } from "../sap-error.ts";
import { declareNamespaces, findElements, type Markup, parseXml, renderAsx, renderXml } from "../xml.ts";
import { assertOwnUser, getInstanceName } from "./debugger-control.ts";

/** Also restarts the idle timer, after which SAP aborts the program. */
function requireStop({ system, context }: RouteCall) {
  const debuggee = system.debugger.attachments.get(context);
  if (!debuggee) throw createDebuggerError(404, "noSessionAttached");
  if (!debuggee.stop) throw createDebuggerError(500, "", { previous1ExceptionClassName: "CX_TPDAPI_DEBUGGEE_ENDED" });
  debuggee.setTimer(
    system.debugger.settings.idleTimeoutMs,
    () => system.debugger.releaseDebuggee(debuggee, "terminate"),
  );
  return { debuggee, stop: debuggee.stop };
}

/** The response has no position. */
function createStopResponse(call: RouteCall, rootName: string): SimResponse {
  const { reached } = requireStop(call).stop;
  const rows = reached.map(({ breakpoint: { id, condition }, isUnresolvable }) =>
    renderXml("dbg:breakpoint", { id, kind: "line", unresolvableCondition: isUnresolvable ? condition : "" })
  );
  const attributes = { isNonExclusive: !call.system.debugger.settings.isExclusive, isSteppingPossible: true };
  return createXmlResponse(renderXml(
    rootName,
    { ...attributes, isPostMortem: false, ...declareNamespaces("dbg") },
    rows.length > 0 && renderXml("dbg:reachedBreakpoints", {}, rows),
  ));
}

function requireCaughtDebuggee(call: RouteCall): Debuggee {
  const { system, request, user } = call;
  const id = requireParameter(call, "debuggeeId");
  const debuggee = [...system.debugger.debuggees].find((each) => each.id === id && each.request.user === user);
  const isOnSameServer = !system.debugger.settings.usesSecondServer ||
    request.headers.saplb === getInstanceName(system);
  if (!debuggee || debuggee.context || !isOnSameServer) throw createDebuggerError(500, "invalidDebuggee");
  return debuggee;
}

function attachDebuggee(call: RouteCall): SimResponse {
  const { system, context } = call;
  assertOwnUser(call);
  if (system.debugger.attachments.has(context)) throw new SapError(500, "AdiFailed", "Debuggee already attached");
  const debuggee = requireCaughtDebuggee(call);
  debuggee.context = context;
  system.debugger.attachments.set(context, debuggee);
  return createStopResponse(call, "dbg:attach");
}

const createStepHandler = (action: StepAction) => async (call: RouteCall) => {
  const { debuggee } = requireStop(call);
  if (!call.system.debugger.settings.isExclusive) call.system.debugger.implicitCommitCount++;
  await debuggee.resume(action);
  if (!debuggee.stop) throw createDebuggerError(500, "debuggeeEnded");
  return createStopResponse(call, "dbg:step");
};

function detachDebugger(call: RouteCall): SimResponse {
  const { system, request } = call;
  if (!system.debugger.settings.supportsDetach) throw createInvalidParameterError("method", "detachDebugger");
  system.debugger.releaseDebuggee(request.query.debuggeeId ? requireCaughtDebuggee(call) : requireStop(call).debuggee);
  return EMPTY_RESPONSE;
}

function terminateDebuggee(call: RouteCall): SimResponse {
  call.system.debugger.releaseDebuggee(requireStop(call).debuggee, "terminate");
  if (call.system.release.isCloud) return EMPTY_RESPONSE;
  throw createDebuggerError(500, "terminateDebuggee", {
    previous2ExceptionClassName: "CX_TPDA_SYS_COMM_DBGSESSIONEND",
  });
}

function getStack(call: RouteCall): SimResponse {
  const { debuggee, stop } = requireStop(call);
  return createXmlResponse(renderStack(call.system, debuggee, stop.stack));
}

function setStackPosition(call: RouteCall): SimResponse {
  const { debuggee, stop } = requireStop(call);
  const position = call.params.position ?? requireParameter(call, "position");
  const frameIndex = stop.stack.length + countFrameworkFrames(debuggee) - Number(position);
  if (!stop.stack[frameIndex]) throw createInvalidParameterError("position", position);
  debuggee.frameIndex = frameIndex;
  return EMPTY_RESPONSE;
}

function parseIds(call: RouteCall, ...path: string[]): string[] {
  requireContentType(call, ASX_MEDIA_TYPE);
  return findElements(parseXml(call.request.body, "asx:abap"), "asx:values", "DATA", ...path).map(({ text }) => text);
}

const createDataResponse = (data: Markup, name: string) =>
  data ? createAsxResponse(renderAsx(data), `com.sap.adt.debugger.${name}`) : EMPTY_RESPONSE;

async function getVariables(call: RouteCall): Promise<SimResponse> {
  const { debuggee, stop } = requireStop(call);
  const variables = await stop.readVariables(parseIds(call, "STPDA_ADT_VARIABLE", "ID"), debuggee.frameIndex);
  return createDataResponse(variables.map(renderVariable).join(""), "Variables");
}

async function getChildVariables(call: RouteCall): Promise<SimResponse> {
  const { debuggee, stop } = requireStop(call);
  const parentIds = parseIds(call, "HIERARCHIES", "STPDA_ADT_VARIABLE_HIERARCHY", "PARENT_ID");
  return createDataResponse(await renderChildVariables(stop, parentIds, debuggee.frameIndex), "ChildVariables");
}

const methodHandlers = new Map<string, Route["handle"]>(Object.entries({
  attach: attachDebuggee,
  stepInto: createStepHandler("into"),
  stepOver: createStepHandler("over"),
  stepReturn: createStepHandler("return"),
  stepContinue: createStepHandler("continue"),
  detachDebugger,
  terminateDebuggee,
  getStack,
  setStackPosition,
  getVariables,
  getChildVariables,
}));

export const debuggerSessionRoutes: Route[] = [
  {
    method: "POST",
    path: "debugger",
    discovery: { title: "Debugger" },
    handle(call) {
      const method = requireParameter(call, "method");
      const handler = methodHandlers.get(method);
      if (!handler) throw createInvalidParameterError("method", method);
      negotiateMediaType(call, method.endsWith("Variables") ? ASX_MEDIA_TYPE : "application/xml");
      return handler(call);
    },
  },
  { method: "GET", path: "debugger/stack", discovery: { title: "Debugger Stack" }, handle: getStack },
  { method: "PUT", path: "debugger/stack/type/ABAP/position/:position", handle: setStackPosition },
];
