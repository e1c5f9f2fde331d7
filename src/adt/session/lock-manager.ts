// The lock manager. A session is opened and recorded on disk before a lock is requested in it,
// so that closing the session releases the lock even if the response is lost or the process is killed.
import PQueue from "p-queue";
import { CachedLookup } from "../../base/cached-lookup.ts";
import { awaitUnlessCancelled, runCleanup, runWithoutCancellation, throwIfCancelled } from "../../base/call-context.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import { objectMessages } from "../../messages/objects.ts";
import type { AdtClient } from "../client.ts";
import { getSapErrorInfo, isOutcomeUnknown } from "../errors.ts";
import { getObjectLabel, type Part } from "../objects/object.ts";
import { preloadLibrary } from "./library.ts";
import { isOldRelease } from "./lock-conflict.ts";
import { endOrphanedContexts } from "./lock-records.ts";
import { Lock } from "./lock.ts";
import type { SessionPool } from "./session-pool.ts";
import type { StatefulSession } from "./stateful-session.ts";

export const MAX_STATEFUL_SESSIONS = 8;
/** Allows for an expired idle session, an expired logon, and one more loss under the lock. */
const MAX_ATTEMPTS = 4;

function createUnsupportedFailure(target: string, cause?: unknown): Failure {
  const message = `Cannot change ${target}: this SAP release keeps no lock between requests (HTTP 423)`;
  return new Failure("unsupported", message, { next: objectMessages.installExtension, cause });
}

/** SAP did not execute the request, as its context or lock is gone. */
function isLockLost(error: unknown): boolean {
  const { status, isSessionExpired } = getSapErrorInfo(error) ?? {};
  return isSessionExpired || status === 423;
}

export class LockManager {
  readonly #queue = new PQueue({ concurrency: MAX_STATEFUL_SESSIONS });
  /** The labels of the objects that were not unlocked, by the unclosed session that may hold the lock. */
  #unreleasedLocks: { session: StatefulSession; label: string }[] = [];
  readonly #orphanRelease = new CachedLookup<boolean>();
  #supportProbe: Promise<boolean> | undefined;

  constructor(private readonly adt: AdtClient, private readonly pool: SessionPool) {}

  /** Ends the contexts of killed processes. Runs once, at the latest before the first lock. */
  async releaseOrphanedLocks(): Promise<void> {
    await this.#orphanRelease.getValue(() => endOrphanedContexts(this.adt.logon));
  }

  /** Opens a session in parallel with other requests, so that the lock need not wait for it. */
  prepareSession(): void {
    this.pool.prepareSession();
    suppressUnhandledRejection(preloadLibrary());
  }

  /**
   * Runs `callback` under the lock of `part`, and always releases the lock.
   * If SAP refuses a request because the lock was lost, `callback` runs again under a new lock, and must reread.
   */
  runWithLock<T>(part: Part, callback: (lock: Lock) => Promise<T>): Promise<T> {
    return this.#queue.add(async () => {
      await this.releaseOrphanedLocks();
      for (let attempt = 1;; attempt++) {
        throwIfCancelled();
        const session = await this.pool.acquireSession();
        try {
          return await this.#runUnderLock(session, part, callback, attempt > 1);
        } catch (error) {
          const isLastAttempt = attempt === MAX_ATTEMPTS;
          if (getSapErrorInfo(error)?.status === 423 && (isLastAttempt || !session.hasContext)) {
            if (await isOldRelease(this.adt)) throw createUnsupportedFailure(getObjectLabel(part.object), error);
          }
          if (isLastAttempt) throw error;
          const isResolved = isFailure(error, "locked") ? await endOrphanedContexts(this.adt.logon) : isLockLost(error);
          if (!isResolved) throw error;
        }
      }
    });
  }

  async #runUnderLock<T>(
    session: StatefulSession,
    part: Part,
    callback: (lock: Lock) => Promise<T>,
    isRetry: boolean,
  ): Promise<T> {
    const label = getObjectLabel(part.object);
    let lock: Lock | undefined;
    let result: T;
    try {
      session.saveRecord();
      lock = await Lock.acquire(session, part);
      session.saveRecord();
      result = await callback(lock);
    } catch (error) {
      const isLost = isLockLost(error);
      // The idle sessions have most likely expired too.
      if (isLost) this.pool.closeIdleSessions();
      const isReleased = await this.#releaseLock(session, part, lock, !isLost && !isOutcomeUnknown(error));
      // A retry runs in a new session. If even that has expired, the logon has, although SAP may still accept GETs.
      if (isRetry && !lock && getSapErrorInfo(error)?.isSessionExpired) session.invalidateLogon();
      throw isFailure(error) && !isReleased ? copyWithDetails(error, { lockMayRemain: label }) : error;
    }
    if (await this.#releaseLock(session, part, lock, true)) return result;
    throw new Failure("network", `Cannot unlock ${label}: SAP does not respond`, {
      next: objectMessages.deleteRemainingLock,
      details: { lockMayRemain: label },
    });
  }

  /** Returns false if the lock may remain. */
  #releaseLock(session: StatefulSession, part: Part, lock: Lock | undefined, isHealthy: boolean): Promise<boolean> {
    return runCleanup(async () => {
      // Also after a lost response: the UNLOCK queues behind a running save, and invalidates one that arrives late.
      const pendingUnlock = lock?.release().then(() => true, () => false);
      // A context serves one lock: SAP also returns 200 for an UNLOCK without effect, and its session buffers
      // refuse a second change of a package (PAK/058). The replacement is opened now, to save a round trip later.
      const mustDiscardSession = lock && session.hasContext;
      if (isHealthy && mustDiscardSession) this.pool.openInBackground();
      const isUnlocked = await pendingUnlock;
      if (isHealthy && isUnlocked !== false) {
        if (mustDiscardSession) this.pool.closeInBackground(session);
        else this.pool.releaseSession(session);
        return true;
      }
      if (await this.pool.closeSession(session) || isUnlocked) return true;
      this.#unreleasedLocks.push({ session, label: getObjectLabel(part.object) });
      return false;
    });
  }

  /** Returns a failure if locks would not persist. Acquires none: a release without lock support opens no context. */
  async checkLockSupport(target = "objects"): Promise<Failure | undefined> {
    if (!await isOldRelease(this.adt)) return undefined;
    // One probe serves all objects of a change set.
    this.#supportProbe ??= runWithoutCancellation(() => this.#probeContext()).finally(() =>
      this.#supportProbe = undefined
    );
    return await awaitUnlessCancelled(this.#supportProbe) ? undefined : createUnsupportedFailure(target);
  }

  async #probeContext(): Promise<boolean> {
    const session = await this.pool.acquireSession();
    if (session.hasContext) this.pool.releaseSession(session);
    else await this.pool.closeSession(session);
    return session.hasContext;
  }

  async assertLockSupport(part: Part): Promise<void> {
    const failure = await this.checkLockSupport(getObjectLabel(part.object));
    if (failure) throw failure;
  }

  /** The objects whose locks could not be released. */
  get unreleasedLockLabels(): string | undefined {
    this.#unreleasedLocks = this.#unreleasedLocks.filter(({ session }) => this.pool.isUnclosed(session));
    return [...new Set(this.#unreleasedLocks.map(({ label }) => label))].join(", ") || undefined;
  }

  /** Runs before a change, so that it does not conflict with an unreleased lock of this process. */
  retryClosingSessions(): Promise<void> {
    return this.pool.retryClosing();
  }

  /** Runs after a change, so that its contexts have ended before its result is reported. */
  waitForCleanup(): Promise<void> {
    return this.pool.waitForBackgroundRequests();
  }
}
