// The response to tools/list. The build generates listing.json, so that no tool is loaded before its first call.
import { type LoadedSettings, MAIN_SYSTEM_NAME, type Settings } from "../settings/settings.ts";
import { getSystemName, listSystems } from "../settings/system-selection.ts";
import generatedListing from "./listing.json" with { type: "json" };
import type { Schema, ToolListing } from "./schema.ts";
import { getToolRefusal, listDisabledParameters } from "./visibility.ts";

function omitParameters<T extends Schema>(schema: T, names: string[]): T {
  if (names.length === 0) return schema;
  const { items, properties } = schema;
  const enabledEntries = Object.entries(properties ?? {}).filter(([name]) => !names.includes(name));
  return {
    ...schema,
    items: items && omitParameters(items, names),
    properties: properties &&
      Object.fromEntries(enabledEntries.map(([name, field]) => [name, omitParameters(field, names)])),
  };
}

function getEnabledSchema({ inputSchema, alternativeParameters = {} }: ToolListing, disabledNames: string[]) {
  const isReplaceable = (name: string) =>
    name in alternativeParameters && !disabledNames.includes(alternativeParameters[name]!);
  return {
    ...omitParameters(inputSchema, disabledNames),
    required: inputSchema.required?.filter((name) => !isReplaceable(name)),
  };
}

async function listSystemTools(settings: Settings) {
  const listings = settings.icfCatalogFile
    ? (await import("./catalog.ts")).getCatalogListing(settings)
    : generatedListing as ToolListing[];
  return listings.filter((tool) => !getToolRefusal(tool, settings)).map((tool) => ({
    name: tool.name,
    description: tool.description,
    inputSchema: getEnabledSchema(tool, listDisabledParameters(tool, settings)),
    annotations: tool.annotations,
  }));
}

/** With several systems: each tool that one of them enables, with those systems as the values of `system`. */
export async function listEnabledTools(main: LoadedSettings) {
  if (main.addedSystems.length === 0) return listSystemTools(main);
  const entries = await Promise.all(
    listSystems(main).map(async (settings) =>
      (await listSystemTools(settings)).map((tool) => ({ tool, systemName: getSystemName(settings) }))
    ),
  );
  return [...Map.groupBy(entries.flat(), ({ tool }) => tool.name).values()].map((group) => {
    const { tool } = group[0]!;
    const names = group.map(({ systemName }) => systemName);
    const { properties, required } = tool.inputSchema;
    const inputSchema = {
      ...tool.inputSchema,
      properties: { ...properties, system: { type: "string", enum: names } },
      required: names.includes(MAIN_SYSTEM_NAME) ? required : [...required ?? [], "system"],
    };
    return { ...tool, inputSchema };
  });
}
