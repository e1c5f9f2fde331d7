// The part of `init` that names a further system and lists it in the main settings file.
import { dirname } from "node:path";
import { Failure } from "../../base/failure.ts";
import { systemMessages } from "../../messages/systems.ts";
import { isValidSystemName, readSystemSources } from "../../settings/added-systems.ts";
import type { LoadedSettings } from "../../settings/settings.ts";
import { getSystemName } from "../../settings/system-selection.ts";
import type { Dialog } from "./dialog.ts";
import type { Answers } from "./questions.ts";
import { SettingsFile } from "./settings-file.ts";

export function promptSystemName(dialog: Dialog): Promise<string> {
  return dialog.promptText(
    systemMessages.askSystemName,
    undefined,
    (answer) => isValidSystemName(answer.toLowerCase()) ? undefined : systemMessages.useValidSystemName,
  );
}

/** Opens the file that the server would read for `name`, in whichever spelling it exists. */
export function openSystemFile(name: string, main: LoadedSettings): SettingsFile {
  if (!isValidSystemName(name)) {
    throw new Failure("input", `${JSON.stringify(name)} cannot be the name of a system`, {
      next: systemMessages.useValidSystemName,
    });
  }
  return new SettingsFile(readSystemSources(dirname(main.report.settingsFile), name).settingsFile, { name, main });
}

/** The value of ABAP_MCP_SYSTEMS that also lists `name`. */
export const buildSystemList = (name: string, main: LoadedSettings): Answers => ({
  ABAP_MCP_SYSTEMS: [...new Set([...main.addedSystems.map(getSystemName), name])].join(),
});
