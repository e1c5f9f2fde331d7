// The `SapSystem` of each configured system, created on first use and replaced when its connection settings change.
import { isFailure } from "../base/failure.ts";
import type { LoadedSettings } from "../settings/settings.ts";
import { getSystemName } from "../settings/system-selection.ts";
import type { SapSystem } from "../system/sap-system.ts";

interface RegistryEntry {
  connectionSignature: string;
  system: Promise<SapSystem>;
}

export class SystemRegistry {
  readonly #entries = new Map<string, RegistryEntry>();

  /** Undefined if `settings` have no valid connection. */
  getSystem(settings: LoadedSettings): Promise<SapSystem> | undefined {
    const { connection, connectionSignature } = settings;
    if (isFailure(connection)) return undefined;
    const name = getSystemName(settings);
    if (!this.#entries.has(name)) {
      const system = import("../system/sap-system.ts").then(({ SapSystem }) => {
        const system = new SapSystem(connection, settings.stateDir);
        system.startRecovery(settings);
        return system;
      });
      this.#entries.set(name, { connectionSignature, system });
    }
    return this.#entries.get(name)!.system;
  }

  listOpenSystems(): Promise<SapSystem>[] {
    return [...this.#entries.values()].map(({ system }) => system);
  }

  /** Removes the systems that none of `retained` describes, and returns them for the caller to close. */
  removeOutdatedSystems(retained: LoadedSettings[]): Promise<SapSystem>[] {
    const signatures = new Map(retained.map((settings) => [getSystemName(settings), settings.connectionSignature]));
    const outdated = [...this.#entries].filter(([name, entry]) => signatures.get(name) !== entry.connectionSignature);
    for (const [name] of outdated) this.#entries.delete(name);
    return outdated.map(([, { system }]) => system);
  }
}
