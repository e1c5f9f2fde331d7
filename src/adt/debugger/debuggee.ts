// An attached debuggee. It has a stateful context of its own, and ending that context releases it.
import { isFailure } from "../../base/failure.ts";
import type { XmlElement } from "../../base/xml.ts";
import { type AdtRequest, parseXmlResponse } from "../client.ts";
import { createUnreadableError } from "../errors.ts";
import type { StatefulSession } from "../session/stateful-session.ts";
import type { CaughtDebuggee } from "./listener.ts";
import { type DebuggerIdentity, getErrorSubtype, hasDebuggeeEnded } from "./protocol.ts";
import { type Frame, parseStack } from "./stack.ts";

const STEP_METHODS = { into: "stepInto", over: "stepOver", return: "stepReturn", continue: "stepContinue" };
export type StepAction = keyof typeof STEP_METHODS;

export interface ReachedBreakpoint {
  id: string;
  hasUnresolvableCondition: boolean;
}

const parseReachedBreakpoints = (root: XmlElement): ReachedBreakpoint[] =>
  (root.findChild("reachedBreakpoints")?.getChildren("breakpoint") ?? []).map((row) => ({
    id: row.getAttribute("id"),
    hasUnresolvableCondition: row.getAttribute("unresolvableCondition") !== "",
  }));

export class Debuggee {
  constructor(readonly session: StatefulSession) {}

  async #requestXml(request: Omit<AdtRequest, "path"> & { path?: string }, rootName: string): Promise<XmlElement> {
    const { body } = await this.session.send({
      method: "POST",
      path: "debugger",
      accept: "application/xml",
      ...request,
    });
    return parseXmlResponse(request.operation, body, rootName);
  }

  /** Unless `isExclusive` is true, each step would commit the program's database changes. */
  async attach({ id, headers }: CaughtDebuggee, { debuggingMode, requestUser }: DebuggerIdentity) {
    this.session.saveRecord({ debuggee: { id, headers } });
    const root = await this.#requestXml({
      operation: "attach to the stopped program",
      query: { method: "attach", debuggeeId: id, debuggingMode, requestUser, dynproDebugging: true },
    }, "attach");
    this.session.saveRecord({});
    return { isExclusive: root.getAttribute("isNonExclusive") !== "true", reached: parseReachedBreakpoints(root) };
  }

  /** Blocks until the next stop. Returns `undefined` if the program has ended. */
  step(action: StepAction): Promise<ReachedBreakpoint[] | undefined> {
    return this.#requestXml({
      operation: "resume the stopped program",
      query: { method: STEP_METHODS[action] },
      blockingTimeoutMs: this.session.adt.logon.settings.timeoutMs,
    }, "step").then(parseReachedBreakpoints, (error) => {
      if (!hasDebuggeeEnded(error)) throw error;
      return undefined;
    });
  }

  async readStack(): Promise<[Frame, ...Frame[]]> {
    const operation = "read the call stack";
    const query = { emode: "_", semanticURIs: true };
    const root = await this.#requestXml({ operation, method: "GET", path: "debugger/stack", query }, "stack")
      .catch((error) => {
        // 7.40 lacks the resource.
        if (!isFailure(error, "notFound") || getErrorSubtype(error)) throw error;
        return this.#requestXml({ operation, query: { method: "getStack", ...query } }, "stack");
      });
    const [top, ...callers] = parseStack(root);
    if (!top) throw createUnreadableError(operation, "an empty list");
    return [top, ...callers];
  }

  /** Lets the program run on. Never throws: if SAP refuses, the end of the context has the same effect. */
  async detach(): Promise<void> {
    await this.session.send({
      operation: "release the stopped program",
      method: "POST",
      idempotent: true,
      path: "debugger",
      query: { method: "detachDebugger" },
      accept: "application/xml",
    }).catch(() => {});
  }
}
