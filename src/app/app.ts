// Wires settings, the SAP systems and the tools together for any front end. Heavy modules are imported on first use.
import { type Failure, isFailure } from "../base/failure.ts";
import { listFiles } from "../base/private-files.ts";
import { awaitWithTimeout } from "../base/promises.ts";
import { runInContext } from "../base/call-context.ts";
import { getLockSessionsDirectory, getSystemDirectory } from "../sap/system-directory.ts";
import { type LoadOptions, loadSettings } from "../settings/load.ts";
import type { LoadedSettings } from "../settings/settings.ts";
import { getSystemName, listSystems, selectSystem } from "../settings/system-selection.ts";
import type { SapSystem } from "../system/sap-system.ts";
import { listEnabledTools } from "../tools/tool-list.ts";
import type { RenderedResult } from "../tools/render.ts";
import type { NamedSystem } from "../tools/tool.ts";
import type { ClientCall, ClientStateStore } from "./client-state.ts";
import { extractSystemArgument } from "./system-argument.ts";
import { SystemRegistry } from "./system-registry.ts";

/** Long enough to roll back a change. */
const SHUTDOWN_TIMEOUT_MS = 20_000;

export class App {
  #settings: LoadedSettings;
  readonly #systems = new SystemRegistry();
  #clients: Promise<ClientStateStore> | undefined;
  /** By system name, so that the calls to an unresponsive system do not block those to the others. */
  readonly #executionCounts = new Map<string, number>();
  readonly #runningTasks = new Set<Promise<unknown>>();
  readonly #shutdownController = new AbortController();
  /** Called when the settings have changed, which can change the tool list. */
  readonly listeners = new Set<() => void>();

  constructor(readonly options: LoadOptions) {
    this.#settings = loadSettings(options);
  }

  /** Reloaded on each access, so that a corrected file works without a restart. */
  get settings(): LoadedSettings {
    const settings = loadSettings(this.options);
    if (settings.signature === this.#settings.signature) return this.#settings;
    // The new settings may forbid the calls that would release a stopped program.
    for (const system of this.#systems.listOpenSystems()) {
      this.#trackTask(system.then(({ debugSlot }) => debugSlot.endSession("the settings changed")));
    }
    for (const system of this.#systems.removeOutdatedSystems(listSystems(settings))) this.#retireSystem(system);
    this.#settings = settings;
    for (const listener of this.listeners) listener();
    return settings;
  }

  /** The running calls finish on the previous `SapSystem`, which is then closed. */
  #retireSystem(previous: Promise<SapSystem>): void {
    this.#trackTask(Promise.allSettled([...this.#runningTasks]).then(async () => (await previous).close()));
  }

  /** The settings that the last call or tool listing loaded. */
  get lastSettings(): LoadedSettings {
    return this.#settings;
  }

  /** Connects early if a killed process may have left locks, because connecting releases them. */
  recoverOrphanedLocks(): void {
    for (const settings of listSystems(this.#settings)) {
      const { connection, stateDir } = settings;
      if (isFailure(connection)) continue;
      const lockRecords = listFiles(getLockSessionsDirectory(getSystemDirectory(stateDir, connection)));
      if (lockRecords.length > 0) this.#systems.getSystem(settings);
    }
  }

  /** For a call that reads a second system. It uses the current settings, as they decide which `SapSystem` is open. */
  async #getNamedSystem(name: string): Promise<NamedSystem> {
    const settings = selectSystem(this.#settings, name);
    const system = await this.#systems.getSystem(settings);
    if (!system) throw settings.connection;
    return { settings, adt: system.adt };
  }

  /** Returns the previous count. */
  #addExecutions(systemName: string, count: number): number {
    const previousCount = this.#executionCounts.get(systemName) ?? 0;
    this.#executionCounts.set(systemName, previousCount + count);
    return previousCount;
  }

  listTools() {
    return listEnabledTools(this.settings);
  }

  /** Never throws. */
  call(call: ClientCall): Promise<RenderedResult> {
    const main = this.settings;
    try {
      const { settings, args } = extractSystemArgument(call.args, main);
      return this.#callSystem({ ...call, args }, settings, listSystems(main).map(getSystemName));
    } catch (error) {
      return import("./dispatch.ts").then(({ renderRejection }) =>
        renderRejection(call.name, error as Failure, { ...main, systemName: undefined })
      );
    }
  }

  #callSystem(call: ClientCall, settings: LoadedSettings, systemNames: string[]): Promise<RenderedResult> {
    const systemName = getSystemName(settings);
    this.#clients ??= import("./client-state.ts").then(({ ClientStateStore }) => new ClientStateStore());
    const pendingDependencies = Promise.all([
      import("./dispatch.ts"),
      this.#clients,
      this.#systems.getSystem(settings),
    ]);
    let execution: Promise<RenderedResult> | undefined;
    const response = pendingDependencies.then(([{ dispatchCall }, clients, system]) =>
      clients.runCall(call, settings, {
        execute: (clientEnv, context) => {
          const signal = AbortSignal.any([this.#shutdownController.signal, ...context.signal ? [context.signal] : []]);
          const dispatchedCall = {
            name: call.name,
            args: call.args,
            clientEnv,
            systems: { names: systemNames, getSystem: (name: string) => this.#getNamedSystem(name) },
            promptUser: call.promptUser,
            runningCallCount: this.#addExecutions(systemName, 1),
          };
          execution = runInContext({ ...context, signal }, () => dispatchCall(dispatchedCall, settings, system));
          return execution.finally(() => this.#addExecutions(systemName, -1));
        },
        findLaterChange: (changeId) => system?.journalStore.findLaterChange(changeId),
      })
    );
    // The execution of a slow call outlives its response.
    this.#trackTask(response.then(() => execution));
    return response;
  }

  removeClient(clientId: string): void {
    this.#clients?.then((clients) => clients.deleteClientState(clientId));
  }

  #trackTask<T>(task: Promise<T>): Promise<T> {
    this.#runningTasks.add(task);
    return task.finally(() => this.#runningTasks.delete(task));
  }

  /** Waits for the running calls, for at most `timeoutMs`. */
  async waitForRunningCalls(timeoutMs: number): Promise<void> {
    await awaitWithTimeout(timeoutMs, Promise.allSettled([...this.#runningTasks]));
  }

  /** Cancels the running calls, waits for their unlocks, and logs off. */
  async close(): Promise<void> {
    this.recoverOrphanedLocks();
    this.#shutdownController.abort();
    await this.waitForRunningCalls(SHUTDOWN_TIMEOUT_MS);
    await Promise.all(this.#systems.removeOutdatedSystems([]).map(async (system) => (await system).close()));
  }
}
