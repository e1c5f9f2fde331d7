// The long poll that catches debuggees. Polls are short and overlap, so that the listener ends by expiry within seconds.
import { setTimeout as sleep } from "node:timers/promises";
import { awaitUnlessCancelled, runInContext } from "../../base/call-context.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { awaitWithTimeout } from "../../base/promises.ts";
import { debuggerMessages } from "../../messages/debugger.ts";
import { parseAsxData } from "../asx.ts";
import type { AdtClient } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { createUnreadableError, getSapErrorInfo } from "../errors.ts";
import { type DebuggerIdentity, getErrorSubtype } from "./protocol.ts";
import { releaseDebuggerResources } from "./resources.ts";

export interface CaughtDebuggee {
  id: string;
  /** They route a request to the debuggee's application server. */
  headers: Record<string, string>;
  /** The source position. */
  uri: string;
  /** False also for a program that has already dumped. */
  isAttachable: boolean;
}

const LISTENERS_PATH = "debugger/listeners";
const OPERATION = "listen for a breakpoint";
/** A request that reaches a breakpoint between two polls runs through. */
const POLL_OVERLAP_MS = 1000;
const MAX_OPEN_POLLS = 2;
const MIN_POLL_INTERVAL_MS = 100;
const EXPIRY_TOLERANCE_MS = 2000;
const REGISTRATION_TIMEOUT_MS = 1000;
const REGISTRATION_CHECK_INTERVAL_MS = 20;

/** Returns `undefined` for a poll that has expired. */
export async function parseCaughtDebuggee(body: string): Promise<CaughtDebuggee | undefined> {
  if (!body) return undefined;
  const row = (await parseAsxData(OPERATION, body)).findChild("STPDA_DEBUGGEE");
  const id = row?.getChildText("DEBUGGEE_ID");
  if (!row || !id) throw createUnreadableError(OPERATION, "without a debuggee");
  const instanceName = row.getChildText("INSTANCE_NAME");
  return {
    id,
    headers: instanceName ? { saplb: instanceName } : {},
    uri: row.getChildText("URI"),
    isAttachable: row.getChildText("DBGEE_KIND") === "DEBUGGEE" && row.getChildText("IS_ATTACH_IMPOSSIBLE") !== "true",
  };
}

function convertConflict(error: unknown): unknown {
  const errorInfo = getSapErrorInfo(error);
  if (errorInfo?.status !== 409) return error;
  const reason = getErrorSubtype(error) === "conflictNotification"
    ? "another debugger has taken over"
    : `another debugger is listening (${errorInfo.properties.conflictText ?? "HTTP 409"})`;
  return new Failure("conflict", `Cannot debug: ${reason}`, { next: debuggerMessages.stopOtherDebugger, cause: error });
}

export class Listener {
  readonly #openPolls = new Set<Promise<void>>();
  readonly #caught: CaughtDebuggee[] = [];
  readonly #abortController = new AbortController();
  #pollCount = 0;
  #nextPollAt = 0;
  #failure: { error: unknown } | undefined;
  #isPaused = false;
  #wasRegistered = true;
  /** The debuggees that were caught while the listener was paused. */
  releasedCount = 0;

  constructor(
    private readonly adt: AdtClient,
    private readonly identity: DebuggerIdentity,
    private readonly pollSeconds: number,
  ) {}

  #throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }

  #sendCheck(checkConflict: boolean): Promise<unknown> {
    const query = { ...this.identity, checkConflict };
    return this.adt.send({ operation: "check for another debugger", path: LISTENERS_PATH, query });
  }

  #isRegistered(): Promise<boolean> {
    return this.#sendCheck(false).then(() => true, (error) => {
      if (!isFailure(error, "notFound")) throw convertConflict(error);
      return false;
    });
  }

  /** Throws if another debugger listens for this user. Changes nothing. */
  async assertNoConflict(): Promise<void> {
    [this.#wasRegistered] = await Promise.all([
      this.#isRegistered(),
      this.#sendCheck(true).catch((error) => Promise.reject(convertConflict(error)))
        .catch(createMissingServiceHandler(this.adt, LISTENERS_PATH, "debugger")),
    ]);
  }

  /** Opens a poll, and waits until SAP has registered it. A registration that existed before proves nothing. */
  async start(): Promise<void> {
    this.#openPoll();
    const deadline = Date.now() + REGISTRATION_TIMEOUT_MS;
    do {
      await awaitUnlessCancelled(sleep(REGISTRATION_CHECK_INTERVAL_MS));
      this.#throwIfFailed();
    } while (Date.now() < deadline && (this.#wasRegistered || !await this.#isRegistered()));
    this.#throwIfFailed();
    if (Date.now() >= this.#nextPollAt) this.#openPoll();
  }

  /** Polls until a debuggee is caught. Returns `undefined` if `end` settles first or `deadline` passes. */
  async waitForDebuggee(deadline: number, end?: Promise<unknown>): Promise<CaughtDebuggee | undefined> {
    this.#isPaused = false;
    let hasEnded = false;
    const endings = end ? [Promise.allSettled([end]).then(() => hasEnded = true)] : [];
    while (this.#caught.length === 0 && Date.now() < deadline) {
      const delayMs = Math.max(this.#nextPollAt - Date.now(), this.#openPolls.size < MAX_OPEN_POLLS ? 0 : 100);
      await awaitUnlessCancelled(awaitWithTimeout(delayMs, Promise.race([...this.#openPolls, ...endings])));
      this.#throwIfFailed();
      if (hasEnded || this.#caught.length) break;
      if (Date.now() >= this.#nextPollAt && this.#openPolls.size < MAX_OPEN_POLLS) this.#openPoll();
    }
    return this.#caught.shift();
  }

  /** Until the next `waitForDebuggee`, each debuggee that an open poll catches is released. */
  async pause(): Promise<void> {
    this.#isPaused = true;
    await Promise.all(this.#caught.splice(0).map((debuggee) => this.#releaseDebuggee(debuggee)));
  }

  /** Waits for the open polls to expire. Returns false if one has not. */
  async close(): Promise<boolean> {
    await this.pause();
    const timeoutMs = this.pollSeconds * 1000 + EXPIRY_TOLERANCE_MS;
    const hasExpired = Boolean(await awaitWithTimeout(timeoutMs, Promise.all(this.#openPolls)));
    this.#abortController.abort();
    return hasExpired;
  }

  async #releaseDebuggee(debuggee: CaughtDebuggee): Promise<void> {
    this.releasedCount++;
    await releaseDebuggerResources(this.adt, { debuggee });
  }

  /** A poll ignores the call's cancellation, because it must release what it catches afterwards. */
  #openPoll(): void {
    const pollNumber = ++this.#pollCount;
    const startedAt = Date.now();
    this.#nextPollAt = startedAt + this.pollSeconds * 1000 - POLL_OVERLAP_MS;
    const poll: Promise<void> = runInContext({ signal: this.#abortController.signal }, async () => {
      try {
        const debuggee = await this.#sendPoll();
        if (debuggee && this.#isPaused) await this.#releaseDebuggee(debuggee);
        else if (debuggee) this.#caught.push(debuggee);
      } catch (error) {
        const isSuperseded = pollNumber < this.#pollCount && getErrorSubtype(error) === "conflictNotification";
        if (!isSuperseded) this.#failure ??= { error: convertConflict(error) };
      }
      if (pollNumber === this.#pollCount) this.#nextPollAt = startedAt + MIN_POLL_INTERVAL_MS;
      this.#openPolls.delete(poll);
    });
    this.#openPolls.add(poll);
  }

  async #sendPoll(): Promise<CaughtDebuggee | undefined> {
    const { body } = await this.adt.send({
      operation: OPERATION,
      method: "POST",
      path: LISTENERS_PATH,
      // Without the two conflict parameters, SAP displaces another listener.
      query: { ...this.identity, timeout: this.pollSeconds, checkConflict: true, isNotifiedOnConflict: true },
      accept: "application/vnd.sap.as+xml",
      blockingTimeoutMs: this.pollSeconds * 1000 + this.adt.logon.settings.timeoutMs,
    });
    return parseCaughtDebuggee(body);
  }
}
