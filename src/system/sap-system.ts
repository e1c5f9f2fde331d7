// All state of one SAP system, from its first use to its logoff.
import { join } from "node:path";
import { createBatchingClient } from "../adt/batch.ts";
import { AdtClient } from "../adt/client.ts";
import { DebugSlot } from "../adt/debugger/debug-slot.ts";
import { LockManager } from "../adt/session/lock-manager.ts";
import { SessionPool } from "../adt/session/session-pool.ts";
import { DiskCache } from "../adt/source/disk-cache.ts";
import { SourceStore } from "../adt/source/source-store.ts";
import { SystemCache } from "../adt/system-cache.ts";
import { runCleanup } from "../base/call-context.ts";
import { getErrorMessage } from "../base/failure.ts";
import { awaitWithTimeout } from "../base/promises.ts";
import type { ChangeSystem } from "../change/env.ts";
import { recoverInterruptedChanges } from "../change/journal/recovery.ts";
import { JournalStore } from "../change/journal/store.ts";
import { ObjectQueue } from "../change/object-queue.ts";
import { ConfirmationStore } from "../change/policy/confirmation-store.ts";
import { DraftAuthorStore } from "../change/policy/draft-author-store.ts";
import { IcfClient } from "../icf/client.ts";
import type { HttpClient } from "../sap/http-client.ts";
import { Logon } from "../sap/logon.ts";
import { getSystemDirectory } from "../sap/system-directory.ts";
import type { ConnectionSettings, Settings } from "../settings/settings.ts";

/** A session that is still open after this is recorded on disk for the next start, or expires in SAP. */
const CLOSE_TIMEOUT_MS = 3000;
/** Allows for the expiry of the debugger's last poll. */
const DEBUG_CLOSE_TIMEOUT_MS = 8000;

/** The self-test records its exchanges, and keeps its changes out of the user's journal. */
export interface SystemOverrides {
  httpClient?: HttpClient;
  journalDirectory?: string;
}

export class SapSystem implements ChangeSystem {
  readonly adt: AdtClient;
  readonly lockManager: LockManager;
  readonly journalStore: JournalStore;
  readonly confirmationStore: ConfirmationStore;
  readonly draftAuthorStore: DraftAuthorStore;
  readonly objectQueue: ObjectQueue;
  readonly sessionPool: SessionPool;
  readonly debugSlot = new DebugSlot();
  readonly #diskCache: DiskCache;
  readonly #notices: string[] = [];
  #icfClient: IcfClient | undefined;
  #lockRecovery: Promise<unknown> | undefined;

  /** Sends no request: the first one logs on. */
  constructor(readonly connection: ConnectionSettings, stateDirectory: string, overrides: SystemOverrides = {}) {
    const systemDirectory = getSystemDirectory(stateDirectory, connection);
    this.#diskCache = new DiskCache(join(systemDirectory, "source-cache"), connection.maxCacheBytes);
    const cache = new SystemCache(new SourceStore(undefined, this.#diskCache, connection.language));
    this.adt = createBatchingClient(new AdtClient(new Logon(connection, systemDirectory, overrides.httpClient), cache));
    this.sessionPool = new SessionPool(this.adt);
    this.lockManager = new LockManager(this.adt, this.sessionPool);
    this.journalStore = new JournalStore(systemDirectory, overrides.journalDirectory);
    this.confirmationStore = new ConfirmationStore(systemDirectory);
    this.draftAuthorStore = new DraftAuthorStore(systemDirectory);
    this.objectQueue = new ObjectQueue(systemDirectory);
  }

  /** Undefined until SAP has reported it. With a token or a certificate, the settings name no user. */
  get auditUser(): string | undefined {
    return this.adt.cache.identifiedUser;
  }

  /** Undefined if `SAP_ICF_URL` is not set. Throws if the credentials may not be sent to that URL. */
  getIcfClient(): IcfClient | undefined {
    const { icfUrl } = this.connection;
    return icfUrl ? this.#icfClient ??= new IcfClient(this.adt.logon, icfUrl) : undefined;
  }

  /** Releases the locks of killed processes in the background, and closes their journal files. Never throws. */
  startRecovery(settings: Settings): void {
    const logError = (error: unknown) =>
      console.error(`Cannot recover the state of an earlier process: ${getErrorMessage(error)}`);
    this.#lockRecovery = this.lockManager.releaseOrphanedLocks().catch(logError);
    try {
      this.#notices.push(...recoverInterruptedChanges(this.journalStore, settings));
    } catch (error) {
      logError(error);
    }
  }

  /** The notices about recovered changes that no client has received. */
  get undeliveredNotice(): string | undefined {
    return this.#notices.join(" ") || undefined;
  }

  markNoticeDelivered(): void {
    this.#notices.length = 0;
  }

  /** Closes the stateful sessions, which releases their locks, and logs off. */
  async close(): Promise<void> {
    await awaitWithTimeout(DEBUG_CLOSE_TIMEOUT_MS, this.debugSlot.endSession("the connection was closed"));
    await awaitWithTimeout(
      CLOSE_TIMEOUT_MS,
      Promise.all([this.#lockRecovery, runCleanup(() => this.sessionPool.close(), 0)]),
    );
    await awaitWithTimeout(CLOSE_TIMEOUT_MS, Promise.allSettled([this.adt.logon.logOff(), this.#icfClient?.logOff()]));
    this.#diskCache.close();
  }
}
