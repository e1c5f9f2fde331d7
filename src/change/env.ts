import type { AdtClient } from "../adt/client.ts";
import type { LockManager } from "../adt/session/lock-manager.ts";
import type { Settings } from "../settings/settings.ts";
import type { JournalStore } from "./journal/store.ts";
import type { ObjectQueue } from "./object-queue.ts";
import type { ConfirmationStore, RequestingClient } from "./policy/confirmation-store.ts";
import type { Consent } from "./policy/confirmations.ts";
import type { DraftAuthorStore } from "./policy/draft-author-store.ts";
import type { ChangeHistory } from "./rollback/change-history.ts";
import type { ReadTracker } from "./policy/read-tracker.ts";

/** The members of a `SapSystem` that changes need besides its ADT client. */
export interface ChangeSystem {
  readonly lockManager: LockManager;
  readonly journalStore: JournalStore;
  readonly confirmationStore: ConfirmationStore;
  readonly draftAuthorStore: DraftAuthorStore;
  readonly objectQueue: ObjectQueue;
}

export interface ChangeEnv {
  settings: Settings;
  /** Throws if the settings name no system. */
  readonly system: ChangeSystem;
  /** The ADT client of `system`. Throws like it. */
  readonly adt: AdtClient;
  /** The source revisions that this MCP client has read. */
  readTracker: ReadTracker;
  /** What this MCP client has changed. */
  changeHistory: ChangeHistory;
  client: RequestingClient;
  /** Registers `listener` to run when the client receives the result of this call, which may never happen. */
  addDeliveryListener(listener: () => void): void;
  /** What the user has accepted in the MCP host during this call. With ABAP_MCP_CONFIRM=user it is the only consent. */
  userConsent?: Consent;
  tool: string;
  /** In milliseconds since the epoch. */
  callStartTime: number;
}
