// The `system` parameter, which every tool has if the server has several systems.
import { isRecord } from "../base/collections.ts";
import { Failure } from "../base/failure.ts";
import { systemMessages } from "../messages/systems.ts";
import type { LoadedSettings } from "../settings/settings.ts";
import { selectSystem } from "../settings/system-selection.ts";

/** `systemName` is the result field, which a model may send back. */
const SYSTEM_KEY = /^system(?:[_-]?name)?$/i;

/** Returns the settings of the selected system, and the tool's own arguments. With one system, `system` stays in them. */
export function extractSystemArgument(
  input: unknown,
  main: LoadedSettings,
): { settings: LoadedSettings; args: unknown } {
  if (main.addedSystems.length === 0 || !isRecord(input)) return { settings: main, args: input };
  const entries = Object.entries(input);
  const selected = entries.filter(([key, value]) => SYSTEM_KEY.test(key) && value != null && value !== "")
    .map(([, value]) => selectSystem(main, typeof value === "string" ? value : JSON.stringify(value)));
  if (new Set(selected).size > 1) {
    throw new Failure("input", "system is given twice in different spellings, with different values", {
      next: systemMessages.selectSystem,
    });
  }
  return { settings: selected[0] ?? main, args: Object.fromEntries(entries.filter(([key]) => !SYSTEM_KEY.test(key))) };
}
