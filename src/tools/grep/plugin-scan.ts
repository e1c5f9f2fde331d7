// Searches the plug-ins of the sources that a scan has covered.
import type { AdtClient } from "../../adt/client.ts";
import { canHostPlugins, listHostObjects } from "../../adt/enhancements/options.ts";
import { readEnhancedObjects } from "../../adt/enhancements/plugin-index.ts";
import { canContainPlugins, listPlugins, type Plugin } from "../../adt/enhancements/plugins.ts";
import type { Part, SapObject } from "../../adt/objects/object.ts";
import { isSqlRefusal } from "../../adt/sql/data-preview.ts";
import { assertTolerable } from "../../adt/tolerated-failures.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import type { LineMatch, LineMatcher } from "./pattern.ts";

/** Without SAP's index, each source costs a further request, so a larger scope omits its plug-ins. */
const MAX_OBJECTS_WITHOUT_INDEX = 50;
const INDEX_REFUSAL = "table ENHINCINX";

export interface PluginMatches {
  part: Part;
  plugin: Plugin;
  /** Sorts directly after the position of the source. */
  position: string;
  lines: LineMatch[];
}

export class PluginScan {
  /** Set if plug-ins may have been missed. */
  incompleteReason: string | undefined;
  readonly #mayBeEnhanced: Promise<(object: SapObject) => boolean>;
  /** These are searched as objects of their own. */
  readonly #implementationsInScope: Set<string>;

  constructor(adt: AdtClient, objects: SapObject[], scope: SapObject[]) {
    this.#implementationsInScope = new Set(scope.filter(({ type }) => type.enhancementKind).map(({ name }) => name));
    this.#mayBeEnhanced = suppressUnhandledRejection(this.#readIndex(adt, objects.filter(canHostPlugins)));
  }

  async #readIndex(adt: AdtClient, hosts: SapObject[]): Promise<(object: SapObject) => boolean> {
    try {
      if (!adt.cache.sqlRefusals.has(INDEX_REFUSAL)) return await readEnhancedObjects(adt, hosts);
    } catch (error) {
      assertTolerable(error);
      // The query for includes has a join, so its refusal may not concern the table.
      if (isSqlRefusal(error) && !hosts.some(({ type }) => type.needsMainProgram)) {
        adt.cache.sqlRefusals.add(INDEX_REFUSAL);
      }
    }
    if (hosts.length <= MAX_OBJECTS_WITHOUT_INDEX) return canHostPlugins;
    this.incompleteReason =
      `SAP's index of them cannot be read. Search at most ${MAX_OBJECTS_WITHOUT_INDEX} objects at a time.`;
    return () => false;
  }

  /** The main objects under which the sources of `object` may have plug-ins. */
  async listEnhancedHosts(adt: AdtClient, object: SapObject): Promise<SapObject[]> {
    return (await this.#mayBeEnhanced)(object) ? listHostObjects(adt, object) : [];
  }

  async scanSource(
    adt: AdtClient,
    { part, position = part.uri, exists }: { part: Part; position?: string; exists?: boolean },
    hosts: SapObject[],
    { matcher, from, maxLines }: {
      matcher: LineMatcher;
      from: { uri: string; line: number };
      maxLines: number;
    },
  ): Promise<PluginMatches[]> {
    const isBeforeCursor = position < from.uri && !from.uri.startsWith(`${position}/~`);
    if (exists === false || isBeforeCursor || !canContainPlugins(part)) return [];
    const plugins = await listPlugins(adt, part, hosts);
    if (!plugins && exists) this.incompleteReason = "This SAP release does not list them over ADT.";
    const results: PluginMatches[] = [];
    for (const plugin of plugins ?? []) {
      const pluginPosition = `${position}/~${encodeURIComponent(plugin.implementation)}/${plugin.id}`;
      if (pluginPosition < from.uri || this.#implementationsInScope.has(plugin.implementation)) continue;
      const paddedSource = "\n".repeat(plugin.firstLine - 1) + plugin.source;
      const startLine = Math.max(plugin.firstLine, pluginPosition === from.uri ? from.line : 1);
      const lines = await matcher.findMatches(paddedSource, startLine, maxLines);
      results.push({ part, plugin, position: pluginPosition, lines });
    }
    return results;
  }
}
