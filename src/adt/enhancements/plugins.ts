// The plug-ins of a source. SAP stores them apart from it, so neither a read nor a search of the source finds them.
import { Buffer } from "node:buffer";
import { normalizeSource } from "../../abap/text.ts";
import { uniqueBy } from "../../base/collections.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { XmlElement } from "../../base/xml.ts";
import type { AdtClient } from "../client.ts";
import { getTypeName } from "../objects/object-types.ts";
import { getPartLabel, type Part, type SapObject } from "../objects/object.ts";
import { sourcePlugin } from "../objects/types/enhancements.ts";
import { parseSourcePosition } from "../objects/uri.ts";
import { canHostPlugins } from "./options.ts";

export interface Plugin {
  /** The name of its enhancement implementation, which can hold several plug-ins. */
  implementation: string;
  id: string;
  option: string;
  /** In the active version of the host. Absent for a replacement of a section. */
  line?: number;
  /** The implementation that it is nested in. */
  parent?: string;
  isReplacing: boolean;
  state: "active" | "inactive" | "switched off" | "replaced";
  source: string;
  /** The line of the implementation's own source at which `source` starts. 1 if SAP does not report it. */
  firstLine: number;
}

/** Relative to the source. A system serves one of them. */
const LIST_PATHS = ["enhancements/elements", "enhancements"];
const LIST_MEDIA_TYPES = ["enhancements.v3", "enhancements.v2", "enhancements"]
  .map((name) => `application/vnd.sap.adt.${name}+xml`).join(", ");

/** It is resolved by search, since the type that SAP lists for a plug-in does not determine its collection. */
export const getImplementationAddress = (name: string): string => `${getTypeName(sourcePlugin)} ${name}`;

export const canContainPlugins = ({ kind, object }: Part): boolean =>
  kind.language === "abap" && canHostPlugins(object);

function getState(implementation: XmlElement, plugin: XmlElement): Plugin["state"] {
  if (implementation.find("switch")?.getAttribute("state") === "off") return "switched off";
  if ([implementation, plugin].some((each) => each.getAttribute("replaced") === "true")) return "replaced";
  return implementation.getAttribute("version") === "inactive" ? "inactive" : "active";
}

function parsePlugins(root: XmlElement): Plugin[] {
  const plugins = root.getChildren("enhancementImplementations").flatMap((implementation) => {
    const enhanced = implementation.findChild("enhancedObject");
    const isNested = enhanced?.getAttribute("type").startsWith(getTypeName(sourcePlugin));
    return implementation.findAll("sourceCodePlugin").map((plugin): Plugin => ({
      implementation: implementation.getAttribute("name"),
      id: plugin.getAttribute("id").trim(),
      option: plugin.getAttribute("full_name") || plugin.getAttribute("fullname"),
      line: isNested ? undefined : parseSourcePosition(plugin.find("position")?.getAttribute("uri") ?? "").line,
      parent: isNested ? enhanced?.getAttribute("name") : undefined,
      isReplacing: plugin.getAttribute("replacing") === "true",
      state: getState(implementation, plugin),
      source: normalizeSource(Buffer.from(plugin.getChildText("source"), "base64").toString()),
      firstLine: parseSourcePosition(plugin.getAttribute("uri")).line || 1,
    }));
  });
  // The position of a nested plug-in is in its parent, so it gets the parent's line where that is unambiguous.
  const getHostLine = ({ line, parent }: Plugin, depth = 0): number | undefined => {
    const parents = plugins.filter(({ implementation }) => implementation === parent);
    return parents.length === 1 && depth < plugins.length ? getHostLine(parents[0]!, depth + 1) : line;
  };
  return plugins.map((plugin) => ({ ...plugin, line: getHostLine(plugin) }));
}

/** Until one path has worked, both are requested at once, which saves a round trip. */
async function requestPluginList(adt: AdtClient, part: Part, host: SapObject): Promise<XmlElement | undefined> {
  const { pluginListPath } = adt.cache;
  const roots = await awaitAllResults((pluginListPath ? [pluginListPath] : LIST_PATHS).map(async (path) => {
    const root = await adt.requestXml({
      operation: `list the plug-ins of ${getPartLabel(part)}`,
      path: `${part.uri}/${path}`,
      query: { context: host.uri === part.object.uri ? undefined : host.uri },
      accept: LIST_MEDIA_TYPES,
    }, "enhancements").catch(ignoreFailureKinds("notFound"));
    if (root) adt.cache.pluginListPath = path;
    return root;
  }));
  return roots.find(Boolean);
}

/** `hosts` are the main objects of `part`: with another context, SAP lists nothing. `undefined` if SAP has no list. */
export async function listPlugins(adt: AdtClient, part: Part, hosts: SapObject[]): Promise<Plugin[] | undefined> {
  const roots = await awaitAllResults(hosts.map((host) => requestPluginList(adt, part, host)));
  if (roots.includes(undefined)) return undefined;
  return uniqueBy(roots.flatMap((root) => parsePlugins(root!)), ({ implementation, id }) => `${implementation} ${id}`)
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}
