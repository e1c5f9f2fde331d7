// Debugger and profiler resources in SAP that outlive a stateful context. They are stored in the context's record.
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { getSapErrorInfo } from "../errors.ts";
import { deleteOwnTrace, type TraceReference } from "../profiler/traces.ts";
import { BREAKPOINTS_PATH, buildBreakpointRequest } from "./breakpoints.ts";
import type { DebuggerIdentity } from "./protocol.ts";

/** The keys are part of the stored format. */
export interface DebuggerResources {
  /** `ids` is absent until SAP's response is known. */
  breakpoints?: { identity: DebuggerIdentity; scopeUris: string[]; ids?: string[] };
  /** A debuggee that was caught and may not be attached. */
  debuggee?: { id: string; headers: Record<string, string> };
  /** The only resource of a profiler run. */
  trace?: TraceReference;
}

/** For `.catch`: an ADT exception is final, such as the one for a resource that no longer exists. */
function ignoreSapException(error: unknown): void {
  const { type, status } = getSapErrorInfo(error) ?? {};
  if (!type && status !== 404) throw error;
}

/** Never deletes the listener: that request also deletes Eclipse's breakpoints and ends its listener. */
function deleteBreakpoints(
  adt: AdtClient,
  { identity, scopeUris, ids }: NonNullable<DebuggerResources["breakpoints"]>,
): Promise<unknown>[] {
  return ids?.map((id) =>
    adt.send({
      operation: "delete a breakpoint",
      method: "DELETE",
      idempotent: true,
      path: `${BREAKPOINTS_PATH}/${encodeURIComponent(id)}`,
      query: { scope: "external", ...identity },
    })
  ) ?? [adt.requestXml(buildBreakpointRequest(identity, scopeUris, []), "breakpoints")];
}

/** Returns false if a resource may remain, so that the call must be repeated. */
export function releaseDebuggerResources(
  adt: AdtClient,
  { breakpoints, debuggee, trace }: DebuggerResources,
): Promise<boolean> {
  if (trace) return deleteOwnTrace(adt, trace);
  const requests = breakpoints ? deleteBreakpoints(adt, breakpoints) : [];
  if (debuggee) {
    requests.push(adt.send({
      operation: "release the debuggee",
      method: "POST",
      idempotent: true,
      path: "debugger",
      query: { method: "detachDebugger", debuggeeId: debuggee.id },
      accept: "application/xml",
      headers: debuggee.headers,
    }));
  }
  return awaitAllResults(requests.map((request) => request.catch(ignoreSapException))).then(() => true, () => false);
}
