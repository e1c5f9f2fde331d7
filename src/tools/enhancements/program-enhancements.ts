// What can be enhanced in a program, class or function group, and what is. The keys are public result fields.
import { type EnhancementCall, findEnhancementCalls } from "../../abap/enhancement-calls.ts";
import type { AdtClient } from "../../adt/client.ts";
import { getHostProgramName, listOptions } from "../../adt/enhancements/options.ts";
import { listIndexedPlugins } from "../../adt/enhancements/plugin-index.ts";
import { getImplementationAddress, listPlugins } from "../../adt/enhancements/plugins.ts";
import { selectClassicBadis } from "../../adt/enhancements/registrations.ts";
import { formatTypeAndName } from "../../adt/objects/object-types.ts";
import type { Part, SapObject } from "../../adt/objects/object.ts";
import { type ProgramSource, readProgramSources } from "../../adt/source/program-sources.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { summarizeNames } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults, suppressUnhandledRejection } from "../../base/promises.ts";
import { readBadiImplementations, readExitAssignments } from "./implementations.ts";
import { describePlugin } from "./plugin-fields.ts";
import type { EnhancementReport } from "./report.ts";

const MAX_SOURCE_CHARS = 20_000_000;

const formatAddress = ({ object, name }: Part) => formatTypeAndName(object) + (name === "main" ? "" : ` ${name}`);

const formatLocation = (part: Part, line: number | undefined) => formatAddress(part) + (line ? `:${line}` : "");

/** Replaces the interface of a classic BAdI with its name. */
async function resolveClassicCalls(adt: AdtClient, report: EnhancementReport, calls: EnhancementCall[]) {
  const interfaceNames = calls.flatMap(({ kind, name }) => kind === "classicBadiInterface" && name ? [name] : []);
  const rows = await report.awaitOptional("Classic BAdI names", selectClassicBadis(adt, "INTER_NAME", interfaceNames));
  return calls.map((call): EnhancementCall => {
    if (call.kind !== "classicBadiInterface") return call;
    return { ...call, kind: "classicBadi", name: rows?.find((row) => row.INTER_NAME === call.name)?.EXIT_NAME ?? "" };
  });
}

async function describeCalls(adt: AdtClient, report: EnhancementReport, host: SapObject, sources: ProgramSource[]) {
  const foundCalls = findEnhancementCalls(sources.map(({ text }) => text), getHostProgramName(host));
  const calls = await resolveClassicCalls(adt, report, foundCalls);
  const formatCalls = (group: EnhancementCall[]) =>
    summarizeNames(group.map(({ sourceIndex, line }) => formatLocation(sources[sourceIndex]!.part, line)));
  const unnamedCalls = calls.filter(({ name }) => !name);
  if (unnamedCalls.length) report.addGap("BAdIs that the source does not name", formatCalls(unnamedCalls));
  const listEntries = (kind: EnhancementCall["kind"]) =>
    [...Map.groupBy(calls.filter((call) => call.kind === kind && call.name), ({ name }) => name)]
      .map(([name, group]) => ({ name, at: formatCalls(group) }));
  const [badis, classicBadis, exits] = [listEntries("badi"), listEntries("classicBadi"), listEntries("customerExit")];
  const getNames = (entries: { name: string }[]) => entries.map(({ name }) => name);
  const [getImplementations, getAssignment] = await Promise.all([
    readBadiImplementations(adt, report, getNames(badis), getNames(classicBadis)),
    readExitAssignments(adt, report, getNames(exits)),
  ]);
  const addImplementations = (entries: typeof badis) =>
    entries.map((entry) => ({ ...entry, implementations: getImplementations(entry.name) }));
  return {
    badis: report.selectEntries("badis", addImplementations(badis)),
    classicBadis: report.selectEntries("classicBadis", addImplementations(classicBadis)),
    customerExits: report.selectEntries(
      "customerExits",
      exits.map((exit) => ({ ...exit, ...getAssignment(exit.name) })),
    ),
    userExits: report.selectEntries("userExits", listEntries("userExit")),
  };
}

/** SAP's index says whether to ask for the plug-ins of each source, and supplies those that no source lists. */
async function describePlugins(
  adt: AdtClient,
  report: EnhancementReport,
  host: SapObject,
  pendingSources: Promise<ProgramSource[]>,
  isWholeHost: boolean,
) {
  const indexed = await listIndexedPlugins(adt, host).catch(tolerateFailure);
  if (!isFailure(indexed) && indexed.length === 0) return undefined;
  const parts = (await pendingSources).filter(({ text }) => text).map(({ part }) => part);
  const lists = await awaitAllResults(
    parts.map((part) => report.awaitOptional("Plug-ins", listPlugins(adt, part, [host]))),
  );
  if (lists.every((list) => !list)) {
    report.addGap("The state and position of plug-ins", "SAP does not list them over ADT");
  }
  const plugins = parts.flatMap((part, index) => (lists[index] ?? []).map((plugin) => ({ part, plugin })));
  const listedNames = new Set(plugins.map(({ plugin }) => plugin.implementation));
  const unlisted = isFailure(indexed) || !isWholeHost
    ? []
    : indexed.filter((row) => !listedNames.has(row.implementation));
  return report.selectEntries<object>("plugins", [
    ...plugins.map(({ part, plugin }) => (
      { ...describePlugin(plugin), line: undefined, at: formatLocation(part, plugin.line), option: plugin.option }
    )),
    ...unlisted.map(({ implementation, option }) => ({ objectUri: getImplementationAddress(implementation), option })),
  ]);
}

/** `object` is `host`, or one of its includes or function modules. */
export async function describeProgram(adt: AdtClient, report: EnhancementReport, object: SapObject, host: SapObject) {
  const isWholeHost = object.uri === host.uri;
  const pendingSources = suppressUnhandledRejection(
    readProgramSources(adt, object, { version: "active", maxChars: MAX_SOURCE_CHARS }).then(
      ({ sources, unreadNames }) => {
        if (unreadNames.length) report.addGap("Includes that were not read", summarizeNames(unreadNames));
        return sources;
      },
    ),
  );
  const [sources, calls, plugins, allOptions = []] = await Promise.all([
    pendingSources,
    pendingSources.then((sources) => describeCalls(adt, report, host, sources)),
    describePlugins(adt, report, host, pendingSources, isWholeHost),
    report.awaitOptional("Enhancement options", listOptions(adt, host)),
  ]);
  if (!host.type.isProgram && !host.type.hasMembers) {
    report.addGap("Added methods and method exits", "ADT does not list them");
  }
  const sourceUris = new Set(sources.map(({ part }) => part.uri));
  const options = allOptions.filter(({ part }) => isWholeHost || sourceUris.has(part?.uri ?? ""))
    .sort((a, b) => Number(!a.explicitName) - Number(!b.explicitName))
    .map(({ fullName, part, line, isStatic }) => (
      { option: fullName, at: part && formatLocation(part, line), static: isStatic || undefined }
    ));
  return {
    searched: `${sources.length} active sources, not the programs, modules or classes that they call`,
    ...calls,
    plugins,
    options: report.selectEntries("options", options),
  };
}
