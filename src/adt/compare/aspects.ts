// What determines an object's behavior apart from its sources: attributes, plug-ins and read-only definitions.
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { extensionMessages } from "../../messages/extensions.ts";
import type { AdtClient } from "../client.ts";
import { createMissingServiceError } from "../discovery.ts";
import { listHostObjects } from "../enhancements/options.ts";
import { listIndexedPlugins } from "../enhancements/plugin-index.ts";
import { canContainPlugins, getImplementationAddress, listPlugins, type Plugin } from "../enhancements/plugins.ts";
import { getObjectLabel, getPart, getParts, type SapObject, toSapObject } from "../objects/object.ts";
import { parseUnambiguousAddress } from "../objects/resolve.ts";
import type { DefinitionKind } from "../objects/type-definition.ts";
import { sourcePlugin } from "../objects/types/enhancements.ts";
import { readContent } from "../source/content.ts";
import { tolerateFailure } from "../tolerated-failures.ts";

export interface AspectContent {
  value: string | Record<string, unknown>;
  /** A key that `value` lacks is unknown, not unset. */
  isPartial?: boolean;
  /** What could not be read, so that equal values do not prove equality. */
  limitation?: string;
  /** The objects that the definition contains, such as the files of a directory. */
  children?: SapObject[];
}

export interface Aspect {
  name: string;
  content: AspectContent | Failure;
}

/** Whether SAP's index lists plug-ins for the object's main program. `undefined` if the index cannot be read. */
export type PluginLookup = (object: SapObject) => Promise<boolean | undefined>;

/** The other attributes repeat the source, or describe a version or the system. */
const COMPARED_ATTRIBUTES = [
  "programType",
  "fixPointArithmetic",
  "activeUnicodeCheck",
  "abapLanguageVersion",
  "category",
  "sharedMemoryEnabled",
  "transformationType",
  "rfcScope",
  "releaseState",
];

/** Releases report different sets of attributes, so the result is partial. */
async function readAttributes(adt: AdtClient, object: SapObject): Promise<AspectContent> {
  const document = await adt.requestXml({
    operation: `read the attributes of ${getObjectLabel(object)}`,
    path: object.uri,
    query: { version: "active" },
  });
  const attributes = COMPARED_ATTRIBUTES.map((name) => [name, document.getAttribute(name)]);
  const description = {
    [`description ${document.getAttribute("language")}`.trim()]: document.getAttribute("description"),
  };
  return { value: { ...Object.fromEntries(attributes.filter(([, value]) => value)), ...description }, isPartial: true };
}

/** The list may hold a draft's code, so the active code of such a plug-in is read from its implementation. */
async function formatPlugin(adt: AdtClient, plugin: Plugin): Promise<string[]> {
  const { implementation, option, state } = plugin;
  const heading = `${getImplementationAddress(implementation)} at ${option}`;
  if (state !== "inactive") return [`${heading}, ${state}\n${plugin.source.trim()}`];
  const active = await readContent(adt, getPart(toSapObject(sourcePlugin, implementation)), "active")
    .catch(ignoreFailureKinds("notFound"));
  if (!active || active.version === "inactive") return [];
  throw new Failure("conflict", `The plug-in ${implementation} has a draft, which hides its active code`, {
    next: extensionMessages.readPluginInHost,
  });
}

async function readPlugins(adt: AdtClient, object: SapObject, hasPlugins: PluginLookup): Promise<AspectContent> {
  const isIndexed = await hasPlugins(object);
  if (isIndexed === false) return { value: "" };
  const hosts = await listHostObjects(adt, object);
  const lists = await awaitAllResults(
    getParts(object).filter(canContainPlugins).map(async (part) => {
      const plugins = await listPlugins(adt, part, hosts);
      if (!plugins && !part.kind.optional) throw createMissingServiceError("plug-in lists");
      return plugins ?? [];
    }),
  );
  const plugins = lists.flat();
  const sections = await awaitAllResults(plugins.map((plugin) => formatPlugin(adt, plugin)));
  // The index of a program or group also has the plug-ins of its includes, which are compared as objects of their own.
  const usesIndex = isIndexed && object.type.hostsPlugins && !object.type.expandsIncludes;
  const unlistedNames = (usesIndex ? await listIndexedPlugins(adt, object) : [])
    .map(({ implementation }) => implementation)
    .filter((name) => !plugins.some(({ implementation }) => implementation === name));
  const addresses = [...new Set(unlistedNames)].sort().map(getImplementationAddress);
  return {
    value: [...sections.flat(), ...addresses].join("\n"),
    limitation: addresses.length > 0 ? `ADT does not list the code of ${addresses.join(", ")}` : undefined,
  };
}

/** The package is omitted, as it is for an object with a source. */
async function readDefinition(
  adt: AdtClient,
  object: SapObject,
  name: string,
  definition: DefinitionKind,
): Promise<AspectContent> {
  const content = await definition.read(adt, object);
  if (typeof content === "string") return { value: content };
  const { package: _package, missing, note, ...value } = content as Record<string, unknown>;
  const isEmpty = name !== "main" && Object.values(value).flat().length === 0;
  return {
    // Without SQL, the entries of a list lack fields that the other system may have.
    value: missing && name !== "main" ? {} : value,
    isPartial: Boolean(missing),
    limitation: isEmpty ? undefined : (missing ?? note) as string | undefined,
    children: definition.listChildAddresses?.(object, content).flatMap((each) =>
      parseUnambiguousAddress(each)?.object ?? []
    ),
  };
}

/** The aspects depend on the object's type only. */
export function readAspects(adt: AdtClient, object: SapObject, hasPlugins: PluginLookup): Promise<Aspect[]> {
  const { parts, definitions = {} } = object.type;
  const readers = Object.entries(definitions).filter(([, { isClientData }]) => !isClientData).map((
    [name, definition],
  ): [string, () => Promise<AspectContent>] => [name, () => readDefinition(adt, object, name, definition)]);
  // A DDL source and a document have their attributes in their text.
  if (parts.main?.language && parts.main.language !== "ddl") {
    readers.push(["attributes", () => readAttributes(adt, object)]);
  }
  if (getParts(object).some(canContainPlugins)) readers.push(["plug-ins", () => readPlugins(adt, object, hasPlugins)]);
  return awaitAllResults(readers.map(async ([name, read]) => ({ name, content: await read().catch(tolerateFailure) })));
}

/** The texts to compare. Of partial values, only the keys that both have are included. */
export function formatAspectPair(contents: [AspectContent, AspectContent]): [string, string] {
  const isKnown = (key: string) =>
    contents.every(({ value, isPartial }) => !isPartial || Object.hasOwn(value as object, key));
  return contents.map(({ value }) =>
    typeof value === "string"
      ? value
      : JSON.stringify(Object.fromEntries(Object.entries(value).filter(([key]) => isKnown(key))), null, 1)
  ) as [string, string];
}
