// Adds the entry to a host's files, or removes it. Every edit is checked by parsing its result.
import { deepStrictEqual } from "node:assert";
import { isDeepStrictEqual } from "node:util";
import { Failure, getErrorMessage } from "../base/failure.ts";
import { hostMessages } from "../messages/hosts.ts";
import { readConfig, writeConfig } from "./config-file.ts";
import { isOwnCommand, type ServerEntry } from "./entry.ts";
import { type ConfigTable, type EntryPath, isTable } from "./format.ts";
import { findConfigFiles, type Host, type Machine } from "./hosts.ts";
import { jsonFormat } from "./json-format.ts";
import { tomlFormat } from "./toml-format.ts";

export interface RegistrationOutcome {
  file: string;
  change: "added" | "updated" | "unchanged" | "removed" | "absent";
}

const formats = { json: jsonFormat, toml: tomlFormat };

export function formatEntry(host: Host, entry: ServerEntry, machine: Machine): string {
  return formats[host.format].setEntry("", [host.section, entry.name], getEntryFields(host, entry, machine));
}

/** Fields that the user added to the entry, such as `env` or a timeout, stay. */
export function registerEntry(host: Host, entry: ServerEntry, machine: Machine): Iterable<RegistrationOutcome> {
  return editConfigFiles(host, entry, machine, (current) => getEntryFields(host, entry, machine, current));
}

export function unregisterEntry(host: Host, entry: ServerEntry, machine: Machine): Iterable<RegistrationOutcome> {
  return editConfigFiles(host, entry, machine, () => undefined);
}

function getEntryFields(
  host: Host,
  { command, args }: ServerEntry,
  machine: Machine,
  current?: ConfigTable,
): ConfigTable {
  return { ...host.getDefaultFields?.(machine), ...current, command, args };
}

type Rewrite = (current?: ConfigTable) => ConfigTable | undefined;

/** No file is written unless all of them can be edited. Each outcome is yielded after its file is written. */
function* editConfigFiles(
  host: Host,
  entry: ServerEntry,
  machine: Machine,
  rewrite: Rewrite,
): Iterable<RegistrationOutcome> {
  const plans = findConfigFiles(host, machine).map((file) =>
    runWithFileContext(file, () => planEdit(file, host, entry, rewrite))
  );
  for (const { text, ...outcome } of plans) {
    if (text !== undefined) runWithFileContext(outcome.file, () => writeConfig(outcome.file, text));
    yield outcome;
  }
}

function runWithFileContext<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    const next = cause instanceof Failure ? cause.next : hostMessages.editFileManually;
    throw new Failure("storage", `Cannot change ${file}: ${getErrorMessage(cause)}.`, { next, cause });
  }
}

function planEdit(
  file: string,
  host: Host,
  entry: ServerEntry,
  rewrite: Rewrite,
): RegistrationOutcome & { text?: string } {
  const format = formats[host.format];
  const path: EntryPath = [host.section, entry.name];
  const before = readConfig(file);
  const { own, others } = splitDocument(format.parse(before), path);
  const current = own === undefined ? undefined : requireOwnEntry(own, entry);
  const expected = rewrite(current);
  if (isDeepStrictEqual(current, expected)) return { file, change: expected ? "unchanged" : "absent" };

  const changed = Object.entries(expected ?? {}).filter(([key, value]) => !isDeepStrictEqual(value, current?.[key]));
  const text = expected ? format.setEntry(before, path, Object.fromEntries(changed)) : format.removeEntry(before, path);
  try {
    deepStrictEqual(splitDocument(format.parse(text), path), { own: expected, others });
  } catch {
    throw new Error(`"${host.section}" is written in a form that cannot be edited safely`);
  }
  return { file, text, change: !expected ? "removed" : current ? "updated" : "added" };
}

function splitDocument(parsed: unknown, [section, name]: EntryPath): { own: unknown; others: unknown } {
  // The copy has ordinary prototypes, regardless of the parser.
  const document = structuredClone(parsed);
  if (!isTable(document)) throw new Error("it does not contain an object");
  const { [section]: servers = {}, ...rest } = document;
  if (!isTable(servers)) throw new Error(`its "${section}" is not an object`);
  const otherServers = Object.entries(servers).filter(([key]) => key !== name);
  return { own: Object.hasOwn(servers, name) ? servers[name] : undefined, others: [rest, otherServers] };
}

function requireOwnEntry(existing: unknown, entry: ServerEntry): ConfigTable {
  if (!isTable(existing) || !isOwnCommand(existing.command, entry)) {
    throw new Failure("conflict", `its entry "${entry.name}" does not start this program`, {
      next: hostMessages.useOtherName,
    });
  }
  if (!entry.hasExplicitName && !isDeepStrictEqual(existing.args ?? [], entry.args)) {
    throw new Failure("conflict", `its entry "${entry.name}" has other arguments, so it may be another SAP system`, {
      next: hostMessages.specifyEntryName(entry.name),
    });
  }
  return existing;
}
