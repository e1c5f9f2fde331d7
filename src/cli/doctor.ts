import process from "node:process";
import manifest from "../../deno.json" with { type: "json" };
import { runChecks } from "../doctor/checks.ts";
import { describeFinding, describeSettings } from "../doctor/report.ts";
import { doctorMessages } from "../messages/doctor.ts";
import { systemMessages } from "../messages/systems.ts";
import { loadSettings } from "../settings/load.ts";
import type { LoadedSettings } from "../settings/settings.ts";
import { getSystemName, listSystems, selectSystem } from "../settings/system-selection.ts";
import { type GlobalOptions, prepareLoadOptions } from "./options.ts";
import { printLine } from "./terminal.ts";

/** Returns false if a check fails. */
async function checkSystem(settings: LoadedSettings): Promise<boolean> {
  if (settings.systemName) printLine(`=== System ${settings.systemName} ===\n`);
  printLine(`${describeSettings(settings.report)}Checks`);
  for await (const finding of runChecks(settings, { freshAttempt: true })) {
    printLine(describeFinding(finding, settings.language));
    if (finding.state === "failed") return false;
  }
  return true;
}

/** Checks every system if `systemName` is empty. */
export async function runDoctorCommand(systemName: string, options: GlobalOptions): Promise<number> {
  const main = loadSettings(await prepareLoadOptions(options));
  const systems = systemName ? [selectSystem(main, systemName)] : listSystems(main);
  printLine(`abap-adt-mcp ${manifest.version}, ${process.platform} ${process.arch}, ${process.execPath}`);
  printLine(`State directory: ${main.stateDir}`);
  const failedNames: string[] = [];
  for (const settings of systems) {
    printLine("");
    if (!await checkSystem(settings)) failedNames.push(getSystemName(settings));
  }
  if (failedNames.length === 0) printLine(`\n${doctorMessages.noCheckFailed[main.language]}`);
  else if (systems.length > 1) {
    printLine(`\n${systemMessages.reportFailedSystems(failedNames.join(", "))[main.language]}`);
  }
  return Number(failedNames.length > 0);
}
