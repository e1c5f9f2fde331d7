// The per-client state, independent of the MCP connection that carries its requests.
import { LRUCache } from "lru-cache";
import type { CallContext } from "../base/call-context.ts";
import { limits } from "../base/limits.ts";
import type { ChangeEnv } from "../change/env.ts";
import { ReadTracker } from "../change/policy/read-tracker.ts";
import { ChangeHistory } from "../change/rollback/change-history.ts";
import type { Settings } from "../settings/settings.ts";
import { getSystemName } from "../settings/system-selection.ts";
import type { RenderedResult } from "../tools/render.ts";
import type { Env } from "../tools/tool.ts";
import { describeCall } from "./call-descriptor.ts";
import type { Caller, Execution } from "./pending-call.ts";
import { PendingCallRegistry } from "./pending-calls.ts";

const IDLE_TIMEOUT_MS = 24 * 60 * 60_000;

export class ClientState {
  readonly #pendingCalls = new Map<string, PendingCallRegistry>();
  readonly #readTrackers = new Map<string, ReadTracker>();
  readonly #changeHistories = new Map<string, ChangeHistory>();

  constructor(readonly id: string) {}

  getPendingCalls(systemName: string): PendingCallRegistry {
    let registry = this.#pendingCalls.get(systemName);
    if (!registry) this.#pendingCalls.set(systemName, registry = new PendingCallRegistry());
    return registry;
  }

  /** Two system names can have the same `systemId`. */
  discardPendingReads(systemId: string): void {
    for (const registry of this.#pendingCalls.values()) registry.discardReads(systemId);
  }

  /** A read on one system, client and user is no proof for a write on another. */
  getReadTracker(systemId: string): ReadTracker {
    let tracker = this.#readTrackers.get(systemId);
    if (!tracker) this.#readTrackers.set(systemId, tracker = new ReadTracker());
    return tracker;
  }

  getChangeHistory(systemId: string): ChangeHistory {
    let history = this.#changeHistories.get(systemId);
    if (!history) this.#changeHistories.set(systemId, history = new ChangeHistory());
    return history;
  }
}

/** Buffers reads until the client has received their text. */
class ReadBuffer extends ReadTracker {
  readonly #reads: Parameters<ReadTracker["recordRead"]>[] = [];

  override recordRead(...read: Parameters<ReadTracker["recordRead"]>): void {
    this.#reads.push(read);
  }

  commitTo(tracker: ReadTracker): void {
    for (const read of this.#reads.splice(0)) tracker.recordRead(...read);
  }
}

export interface ClientCall {
  name: string;
  args: unknown;
  clientId: string;
  /** With a caller, a slow call responds with `stillRunning`. Without one, it is awaited to its end. */
  caller?: Caller;
  signal?: AbortSignal;
  /** Receives each progress message of a call without a caller. */
  onProgress?: CallContext["onProgress"];
  promptUser?: Env["promptUser"];
}

/** The members of a tool's environment that belong to the calling client. */
export type ClientEnv = Pick<ChangeEnv, "client" | "readTracker" | "changeHistory" | "addDeliveryListener">;

export interface Executor {
  execute(clientEnv: ClientEnv, context: CallContext): Promise<RenderedResult>;
  /** The id of a journalled change to the objects of change `changeId` that is newer than it. */
  findLaterChange(changeId: string): string | undefined;
}

export class ClientStateStore {
  readonly #states = new LRUCache<string, ClientState>({
    max: 2 * limits.httpSessions,
    ttl: IDLE_TIMEOUT_MS,
    updateAgeOnGet: true,
  });

  getClientState(clientId: string): ClientState {
    let state = this.#states.get(clientId);
    if (!state) this.#states.set(clientId, state = new ClientState(clientId));
    return state;
  }

  deleteClientState(clientId: string): void {
    this.#states.delete(clientId);
  }

  /** Calls `executor.execute` unless the call is a repeat that collects an earlier outcome. */
  runCall({ name, args, clientId, caller, signal, onProgress }: ClientCall, settings: Settings, executor: Executor) {
    const client = this.getClientState(clientId);
    const descriptor = describeCall(name, args, settings);
    const tracker = client.getReadTracker(descriptor.systemId);
    const startExecution = (context: CallContext): Execution => {
      const buffer = descriptor.isReadTool && caller ? new ReadBuffer() : undefined;
      const deliveryListeners = [() => buffer?.commitTo(tracker)];
      const clientEnv: ClientEnv = {
        client: { id: clientId, isSession: caller !== undefined, isConnected: (id) => this.#states.has(id) },
        readTracker: buffer ?? tracker,
        changeHistory: client.getChangeHistory(descriptor.systemId),
        addDeliveryListener: (listener) => void deliveryListeners.push(listener),
      };
      const result = executor.execute(clientEnv, context).finally(() => {
        if (descriptor.isChange) this.#states.forEach((each) => each.discardPendingReads(descriptor.systemId));
      });
      const onDelivered = () => deliveryListeners.splice(0).forEach((listener) => listener());
      return { result, onDelivered, findLaterChange: executor.findLaterChange };
    };
    if (caller) {
      return client.getPendingCalls(getSystemName(settings)).call({
        descriptor,
        settings,
        caller,
        start: startExecution,
      });
    }
    const { result, onDelivered } = startExecution({ signal, onProgress });
    return result.finally(onDelivered);
  }
}
