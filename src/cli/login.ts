// The `login` command: a browser logon that is stored for later processes.
import { spawn } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { AdtClient } from "../adt/client.ts";
import { getIdentity } from "../adt/system.ts";
import { logInWithServiceKey } from "../sap/auth/oauth.ts";
import { logInWithTicket } from "../sap/auth/ticket.ts";
import { Failure, isFailure } from "../base/failure.ts";
import { replaceControlCharacters } from "../doctor/report.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import { setupMessages } from "../messages/setup.ts";
import { Logon } from "../sap/logon.ts";
import { getSystemDirectory } from "../sap/system-directory.ts";
import type { Settings } from "../settings/settings.ts";
import { selectSystem } from "../settings/system-selection.ts";
import { type GlobalOptions, loadCommandSettings } from "./options.ts";
import { printLine } from "./terminal.ts";

export async function runLoginCommand(
  systemName: string,
  options: GlobalOptions & { browser: boolean },
): Promise<number> {
  const settings = loadCommandSettings(options);
  const printMessage = (message: LocalizedText) => printLine(message[settings.language]);
  if (options.demo) {
    printMessage(setupMessages.demoNeedsNoSettings);
    return 0;
  }
  try {
    const logon = await logInThroughBrowser(systemName ? selectSystem(settings, systemName) : settings, options);
    const { user = "?", client = "?" } = await getIdentity(new AdtClient(logon));
    await logon.logOff().catch(() => {});
    printMessage(setupMessages.reportLogon(logon.settings.origin, user, client));
    return 0;
  } catch (error) {
    if (!isFailure(error)) throw error;
    console.error(replaceControlCharacters(`${error.message}\n${error.next[settings.language]}`));
    return 1;
  }
}

export async function logInThroughBrowser(
  { connection, stateDir, language }: Settings,
  { browser = true } = {},
): Promise<Logon> {
  if (isFailure(connection)) throw connection;
  const { serviceKeyFile, passwordSource, user, usesKerberos } = connection;
  if (usesKerberos || user && passwordSource && !serviceKeyFile) {
    throw new Failure("settings", `A browser logon would not be used, because of ${passwordSource ?? "SAP_AUTH"}`, {
      next: setupMessages.removePassword,
    });
  }
  const directory = getSystemDirectory(stateDir, connection);
  await (serviceKeyFile ? logInWithServiceKey : logInWithTicket)(connection, directory, (url) => {
    process.stdout.write(`${setupMessages.openLogonUrl[language]}\n${url}\n`);
    if (browser) openInBrowser(url);
  });
  return new Logon(connection, directory);
}

/** Spawns without a shell. Errors are ignored, as `url` has already been printed. */
function openInBrowser(url: URL): void {
  const [program, ...args] = process.platform === "win32"
    ? [join(process.env.SYSTEMROOT ?? "C:\\Windows", "System32", "rundll32.exe"), "url.dll,FileProtocolHandler"]
    : [process.platform === "darwin" ? "open" : "xdg-open"];
  spawn(program!, [...args, url.href], { stdio: "ignore", detached: true }).on("error", () => {}).unref();
}
