// The `install` and `uninstall` commands. Both return the exit code.
import { homedir } from "node:os";
import process from "node:process";
import { Failure } from "../base/failure.ts";
import { createEntry, type EntryOptions, type ServerEntry } from "../hosts/entry.ts";
import { findHost, type Host, type Machine } from "../hosts/hosts.ts";
import { formatEntry, registerEntry, type RegistrationOutcome, unregisterEntry } from "../hosts/register.ts";
import { hostMessages } from "../messages/hosts.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import type { LoadedSettings } from "../settings/settings.ts";
import { loadCommandSettings } from "./options.ts";

export interface InstallOptions extends EntryOptions {
  /** Shows the entry and changes nothing. */
  print?: boolean;
}

interface InstallContext {
  host: Host;
  entry: ServerEntry;
  machine: Machine;
  settings: LoadedSettings;
}

export function runInstallCommand(hostName: string, options: InstallOptions = {}): Promise<number> {
  return runHostCommand(hostName, options, function* ({ host, entry, machine, settings }) {
    const { connection, report } = settings;
    const unconfigured = !options.demo && connection instanceof Failure;
    if (unconfigured && options.envFile !== undefined && !report.files.some(({ state }) => state === "read")) {
      throw connection;
    }
    for (const outcome of registerEntry(host, entry, machine)) yield describeOutcome(outcome, entry);
    if (unconfigured) yield hostMessages.warnNotConfigured(report.settingsFile);
    yield host.postInstallMessage ?? hostMessages.restartHost(host.label);
  });
}

export function runUninstallCommand(hostName: string, options: InstallOptions = {}): Promise<number> {
  return runHostCommand(hostName, options, function* ({ host, entry, machine }) {
    for (const outcome of unregisterEntry(host, entry, machine)) yield describeOutcome(outcome, entry);
  });
}

function describeOutcome({ file, change }: RegistrationOutcome, { name }: ServerEntry): LocalizedText {
  return hostMessages[change](name, file);
}

async function runHostCommand(
  hostName: string,
  options: InstallOptions,
  work: (context: InstallContext) => Iterable<LocalizedText>,
): Promise<number> {
  const settings = loadCommandSettings(options);
  const machine = { platform: process.platform, home: homedir(), environment: process.env };
  try {
    const context = { host: findHost(hostName), entry: createEntry(process.execPath, options), machine, settings };
    if (options.print) await writeAndFlush(process.stdout, formatEntry(context.host, context.entry, machine));
    else for (const message of work(context)) await writeAndFlush(process.stdout, `${message[settings.language]}\n`);
    return 0;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    await writeAndFlush(process.stderr, `${error.message}\n${error.next[settings.language]}\n`);
    return 1;
  }
}

/** Waits until `text` is flushed, so that the caller may exit. */
function writeAndFlush(stream: NodeJS.WriteStream, text: string): Promise<unknown> {
  return new Promise((resolve) => stream.write(text, resolve));
}
