// The one debug session that a system can have: its owner, its idle timeout, and its end from outside a call.
import { getCallContext, runInContext } from "../../base/call-context.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { debuggerMessages } from "../../messages/debugger.ts";

export interface SlotSession {
  /** True between calls while a stop is held. */
  readonly isHeld: boolean;
  /** Idempotent. Returns what may remain in SAP. */
  close(): Promise<string[]>;
}

interface ActiveSession<Session> {
  session: Session;
  clientId: string;
  abortController: AbortController;
  /** Settles when the queued operations have ended. */
  queueTail: Promise<unknown>;
  idleTimer?: ReturnType<typeof setTimeout>;
}

const IDLE_TIMEOUT_MS = 2 * 60_000;

export class DebugSlot<Session extends SlotSession = SlotSession> {
  #active: ActiveSession<Session> | undefined;
  /** Why the last session was ended from outside. */
  #endReason: string | undefined;

  constructor(private readonly idleTimeoutMs = IDLE_TIMEOUT_MS) {}

  /** The session of the client `clientId`, if it has one. */
  findSession(clientId: string): Session | undefined {
    return this.#active?.clientId === clientId ? this.#active.session : undefined;
  }

  /** Makes `session` the active one, and runs `operation` like `runOperation`. */
  startSession<T>(clientId: string, session: Session, operation: (session: Session) => Promise<T>): Promise<T> {
    if (this.#active) {
      throw new Failure("conflict", "Cannot debug: another call of this server is debugging", {
        next: debuggerMessages.awaitOtherRun,
      });
    }
    this.#endReason = undefined;
    this.#active = { session, clientId, abortController: new AbortController(), queueTail: Promise.resolve() };
    return this.runOperation(clientId, operation);
  }

  /** Operations run one at a time. The session is closed after one that fails, or that leaves no stop held. */
  runOperation<T>(clientId: string, operation: (session: Session) => Promise<T>): Promise<T> {
    const active = this.#active;
    if (active?.clientId !== clientId) throw this.#createNoStopFailure();
    const context = getCallContext();
    const signal = AbortSignal.any([active.abortController.signal, ...context.signal ? [context.signal] : []]);
    const result = active.queueTail.then(async () => {
      if (active !== this.#active || active.abortController.signal.aborted) throw this.#createNoStopFailure();
      clearTimeout(active.idleTimer);
      try {
        const value = await runInContext({ ...context, signal }, () => operation(active.session));
        if (!active.session.isHeld || signal.aborted) await this.#closeSession(active);
        else {
          const endIdleSession = () => this.endSession(`it was idle for ${this.idleTimeoutMs / 1000} s`);
          active.idleTimer = setTimeout(endIdleSession, this.idleTimeoutMs);
        }
        return value;
      } catch (error) {
        const mayRemain = omitIfEmpty(await this.#closeSession(active));
        if (!isFailure(error)) throw error;
        const message = isFailure(error, "cancelled") && this.#endReason
          ? `The debug session was ended because ${this.#endReason}`
          : error.message;
        throw copyWithDetails(error, { held: false, mayRemain }, { message });
      }
    });
    active.queueTail = result.catch(() => {});
    return result;
  }

  /** Cancels the running operation and closes the session. `reason` completes "because …". Never throws. */
  async endSession(reason: string): Promise<void> {
    const active = this.#active;
    if (!active) return;
    this.#endReason ??= reason;
    active.abortController.abort();
    await active.queueTail;
    await this.#closeSession(active);
  }

  async #closeSession(active: ActiveSession<Session>): Promise<string[]> {
    clearTimeout(active.idleTimer);
    const mayRemain = await active.session.close();
    if (this.#active === active) this.#active = undefined;
    return mayRemain;
  }

  #createNoStopFailure(): Failure {
    const reason = this.#endReason ? `. The last debug session was ended because ${this.#endReason}` : "";
    return new Failure("input", `This client holds no stop${reason}`, { next: debuggerMessages.holdStop });
  }
}
