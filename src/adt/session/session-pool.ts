// Opens and closes the stateful sessions of one connection.
import { runCleanup, runWithoutCancellation } from "../../base/call-context.ts";
import { awaitWithTimeout } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { StatefulSession } from "./stateful-session.ts";

/** An idle context holds memory in SAP, and some systems expire it after two minutes. */
const IDLE_TIMEOUT_MS = 100_000;
const BACKGROUND_WAIT_MS = 2_000;
const CLOSE_RETRY_MS = 5_000;

function trackPromise(pending: Set<Promise<unknown>>, promise: Promise<unknown>): void {
  const tracked: Promise<unknown> = promise.catch(() => {}).then(() => pending.delete(tracked));
  pending.add(tracked);
}

export class SessionPool {
  readonly #idle: StatefulSession[] = [];
  /** Every session that is not known to have ended. */
  readonly #open = new Set<StatefulSession>();
  /** Sessions whose closing failed. */
  readonly #unclosed = new Set<StatefulSession>();
  #idleTimer: ReturnType<typeof setTimeout> | undefined;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;
  readonly #pendingOpens = new Set<Promise<unknown>>();
  readonly #pendingCloses = new Set<Promise<unknown>>();

  constructor(private readonly adt: AdtClient) {}

  /** Opens a session in the background if there is none, so that `acquireSession` need not wait for it. */
  prepareSession(): void {
    if (this.#idle.length + this.#pendingOpens.size === 0) this.openInBackground();
  }

  openInBackground(): void {
    const pendingOpen = runWithoutCancellation(() => this.openSession()).then(
      (session) => this.releaseSession(session),
      () => {},
    );
    trackPromise(this.#pendingOpens, pendingOpen);
  }

  closeInBackground(session: StatefulSession): void {
    trackPromise(this.#pendingCloses, runCleanup(() => this.closeSession(session), 0));
  }

  /** Waits for a limited time, as an unresponsive request is retried or abandoned anyway. */
  async waitForBackgroundRequests(): Promise<void> {
    await awaitWithTimeout(BACKGROUND_WAIT_MS, Promise.all([...this.#pendingOpens, ...this.#pendingCloses]));
  }

  /** The caller must pass the session to `releaseSession` or `closeSession`. */
  async acquireSession(): Promise<StatefulSession> {
    while (this.#idle.length === 0 && this.#pendingOpens.size > 0) await Promise.race(this.#pendingOpens);
    this.closeIdleSessions((session) => !session.isInCurrentLogon);
    return this.#idle.pop() ?? await this.openSession();
  }

  /** Like `acquireSession`, but always a new session, each of whose requests has `headers`. */
  async openSession(headers: Record<string, string> = {}): Promise<StatefulSession> {
    const session = await StatefulSession.open(this.adt, headers);
    this.#open.add(session);
    return session;
  }

  releaseSession(session: StatefulSession): void {
    this.#idle.push(session);
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.closeIdleSessions(), IDLE_TIMEOUT_MS);
  }

  /** Returns false if SAP was unreachable. Closing is then retried periodically. */
  async closeSession(session: StatefulSession): Promise<boolean> {
    if (await session.close()) {
      this.#open.delete(session);
      this.#unclosed.delete(session);
      return true;
    }
    this.#unclosed.add(session);
    this.#retryTimer ??= setTimeout(() => {
      this.#retryTimer = undefined;
      this.retryClosing();
    }, CLOSE_RETRY_MS);
    return false;
  }

  /** Does not wait for SAP. */
  closeIdleSessions(shouldClose = (_session: StatefulSession) => true): void {
    for (const session of this.#idle.splice(0)) {
      if (shouldClose(session)) this.closeInBackground(session);
      else this.#idle.push(session);
    }
  }

  isUnclosed(session: StatefulSession): boolean {
    return this.#unclosed.has(session);
  }

  async retryClosing(): Promise<void> {
    await runCleanup(() => Promise.all([...this.#unclosed].map((session) => this.closeSession(session))), 0);
  }

  /** Closes every session, including those in use. */
  async close(): Promise<void> {
    await this.waitForBackgroundRequests();
    clearTimeout(this.#idleTimer);
    this.#idle.length = 0;
    await Promise.all([...this.#open].map((session) => this.closeSession(session)));
  }
}
