// The plug-ins of a source as result fields. They stay out of the numbered text, which a client may write back.
import type { AdtClient } from "../../adt/client.ts";
import { listHostObjects } from "../../adt/enhancements/options.ts";
import {
  canContainPlugins,
  getImplementationAddress,
  listPlugins,
  type Plugin,
} from "../../adt/enhancements/plugins.ts";
import type { Part, SapObject } from "../../adt/objects/object.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { type Failure, isFailure } from "../../base/failure.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";

export interface PluginLookup {
  plugins: Plugin[];
  /** Why the list may be incomplete. */
  incompleteReason?: string;
}

/** Each main program of an include costs a request. */
const MAX_MAIN_PROGRAMS = 10;
const MAX_PLUGIN_CHARS = 12_000;
const MAX_REASON_CHARS = 150;
const NO_LIST_REASON = "this SAP release does not list them over ADT";

const toIncompleteLookup = ({ message }: Failure) => ({
  plugins: [],
  incompleteReason: message.slice(0, MAX_REASON_CHARS),
});

const listUris = (objects: SapObject[]) => objects.map(({ uri }) => uri);

/** A failure does not fail the read of the source. */
export async function findPlugins(adt: AdtClient, part: Part): Promise<PluginLookup> {
  if (!canContainPlugins(part)) return { plugins: [] };
  const { includeHostUris } = adt.cache;
  const requestPlugins = (hosts: SapObject[]) =>
    listPlugins(adt, part, hosts.slice(0, MAX_MAIN_PROGRAMS)).catch(tolerateFailure);
  // Main programs rarely change, so the plug-ins of the previous ones are requested concurrently with the current list.
  const previousHosts = includeHostUris.get(part.object.uri)?.flatMap((uri) => tryParsePartUri(uri)?.object ?? []);
  const prefetchedPlugins = previousHosts && suppressUnhandledRejection(requestPlugins(previousHosts));
  const hosts = await listHostObjects(adt, part.object).catch(tolerateFailure);
  if (isFailure(hosts)) return toIncompleteLookup(hosts);
  if (part.object.type.needsMainProgram) includeHostUris.set(part.object.uri, listUris(hosts));
  const isPrefetched = previousHosts && listUris(previousHosts).join() === listUris(hosts).join();
  const plugins = await (isPrefetched ? prefetchedPlugins : requestPlugins(hosts));
  if (isFailure(plugins)) return toIncompleteLookup(plugins);
  // Where a list has been served, a 404 means that the source is missing.
  if (!plugins && !adt.cache.pluginListPath) return { plugins: [], incompleteReason: NO_LIST_REASON };
  const isTruncated = hosts.length > MAX_MAIN_PROGRAMS;
  return {
    plugins: plugins ?? [],
    incompleteReason: isTruncated
      ? `only ${MAX_MAIN_PROGRAMS} of ${hosts.length} main programs were checked`
      : undefined,
  };
}

/** The keys are public result fields. */
export const describePlugin = ({ implementation, line, parent, isReplacing, option, state }: Plugin) => ({
  objectUri: getImplementationAddress(implementation),
  line,
  nestedIn: parent,
  replaces: isReplacing ? option : undefined,
  state,
});

/** The characters that a result reserves for `buildPluginFields`, of the `maxChars` that it has in all. */
export function getPluginBudget({ plugins }: PluginLookup, maxChars: number): number {
  const size = plugins.reduce(
    (sum, plugin) => sum + JSON.stringify([describePlugin(plugin), plugin.source]).length + 20,
    0,
  );
  return Math.min(size, MAX_PLUGIN_CHARS, Math.floor(maxChars / 3));
}

/** `range` is that of the page, if it counts lines as the active version does. The code of active plug-ins is shown while it fits. */
export function buildPluginFields(
  { plugins, incompleteReason }: PluginLookup,
  range: { from: number; to: number } | undefined,
  maxChars: number,
) {
  // The option at the end of a source is one line after its last.
  const onPage = plugins.filter(({ line }) => !range || !line || line >= range.from && line <= range.to + 1);
  let remainingChars = maxChars;
  const tryReserveChars = (value: unknown) => {
    const size = JSON.stringify(value).length + 10;
    return size <= remainingChars && (remainingChars -= size) >= 0;
  };
  const listed = onPage.filter((plugin) => tryReserveChars(describePlugin(plugin)));
  return {
    plugins: omitIfEmpty(listed.map((plugin) => ({
      ...describePlugin(plugin),
      source: plugin.state === "active" && tryReserveChars(plugin.source) ? plugin.source : undefined,
    }))),
    pluginLinesOf: listed.length > 0 && !range ? "the active version" : undefined,
    morePlugins: plugins.length - listed.length || undefined,
    pluginsIncomplete: incompleteReason,
  };
}
