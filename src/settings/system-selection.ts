// Finds the settings of a system by its name.
import { Failure } from "../base/failure.ts";
import { systemMessages } from "../messages/systems.ts";
import { type LoadedSettings, MAIN_SYSTEM_NAME, type Settings } from "./settings.ts";

export const getSystemName = ({ systemName }: Settings): string => systemName ?? MAIN_SYSTEM_NAME;

/** The main system comes first. */
export const listSystems = (main: LoadedSettings): LoadedSettings[] => [main, ...main.addedSystems];

/** `name` is case-insensitive. */
export function selectSystem(main: LoadedSettings, name: string): LoadedSettings {
  const systems = listSystems(main);
  const settings = systems.find((each) => getSystemName(each) === name.trim().toLowerCase());
  if (settings) return settings;
  const notices = main.report.notices.filter((notice) => notice.includes("ABAP_MCP_SYSTEMS"));
  const names = systems.map(getSystemName);
  const message = `There is no system ${JSON.stringify(name.slice(0, 60))}; there are ${names.join(", ")}.`;
  throw new Failure("input", [message, ...notices].join(" "), {
    next: systemMessages.selectSystem,
    details: { systems: names },
  });
}
