// One stateful context in SAP, within the shared logon. It serves one call at a time.
import { ContextCookie } from "../../sap/cookies.ts";
import type { HttpResponse } from "../../sap/http-client.ts";
import { PROBE_PATH } from "../../sap/logon.ts";
import { type AdtClient, type AdtRequest, SESSION_HEADER } from "../client.ts";
import type { DebuggerResources } from "../debugger/resources.ts";
import { type ContextReference, endContext, LockRecord, releaseRecordedResources } from "./lock-records.ts";

export class StatefulSession {
  readonly #cookie = new ContextCookie();
  readonly #record: LockRecord;
  #logonId: number | undefined;
  #logonData = { cookies: "", mayLogOff: false };
  #debuggerResources: DebuggerResources | undefined;

  private constructor(readonly adt: AdtClient, private readonly headers: Record<string, string>) {
    this.#record = new LockRecord(adt.logon);
  }

  static async open(adt: AdtClient, headers: Record<string, string>): Promise<StatefulSession> {
    const session = new StatefulSession(adt, headers);
    await session.send({ operation: "open a stateful session", path: PROBE_PATH });
    session.#logonId = adt.logon.sessionId;
    session.#logonData = adt.logon.recoveryData;
    return session;
  }

  /** False if SAP ignores the stateful header. */
  get hasContext(): boolean {
    return this.#cookie.header !== "";
  }

  get isInCurrentLogon(): boolean {
    return this.#logonId === this.adt.logon.sessionId;
  }

  send(request: AdtRequest): Promise<HttpResponse> {
    const headers = { ...this.headers, ...request.headers, [SESSION_HEADER]: "stateful" };
    return this.adt.send({ ...request, headers, needsToken: true, context: this.#cookie });
  }

  /** Lets a later process end the context if this one is killed. `debuggerResources` are released with the context. */
  saveRecord(debuggerResources?: DebuggerResources): void {
    this.#debuggerResources = debuggerResources;
    this.#record.save(this.#getReference());
  }

  /** Forces a new logon for the next request, unless this session's logon has been replaced already. */
  invalidateLogon(): void {
    this.adt.logon.invalidateSession(this.#logonId);
  }

  /** Returns false if SAP was unreachable, so that the context, its locks or its debugger resources may remain. */
  async close(): Promise<boolean> {
    const mustEnd = this.hasContext || this.#record.wasSaved;
    const reference = this.#getReference();
    if (mustEnd && !await endContext(this.adt.logon, reference)) return false;
    if (!await releaseRecordedResources(this.adt.logon, reference)) return false;
    this.#debuggerResources = undefined;
    this.#record.remove();
    return true;
  }

  #getReference(): ContextReference {
    // SAP can reissue the logon's cookies at any time.
    if (this.isInCurrentLogon) this.#logonData = this.adt.logon.recoveryData;
    return { ...this.#logonData, context: this.#cookie.header, debugger: this.#debuggerResources };
  }
}
