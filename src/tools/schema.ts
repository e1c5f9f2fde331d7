// A tool's entry in tools/list: one type for each field, and only the JSON Schema keywords that every host accepts.
import { z } from "zod";
import { memoizeByKey } from "../base/memoize.ts";
import type { Tool } from "./tool.ts";
import type { ToolConditions } from "./visibility.ts";

export interface Schema {
  type?: string;
  description?: string;
  enum?: string[];
  items?: Schema;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}

export const getArgumentParser = memoizeByKey((tool: Tool) => z.object(tool.input));

/** Omits formats, and bounds other than `maxItems`: `parseArguments` enforces them and reports the violated one. */
function simplifySchema({ type, description, enum: values, items, maxItems, properties, required }: Schema): Schema {
  const fields = properties &&
    Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, simplifySchema(field)]));
  return {
    type,
    description,
    enum: values,
    items: items && simplifySchema(items),
    maxItems,
    properties: fields,
    required,
  };
}

export const getInputSchema = memoizeByKey((tool: Tool) =>
  simplifySchema(z.toJSONSchema(getArgumentParser(tool), { io: "input" }) as Schema)
);

const getConditions = ({ requiredFeature, parameterFeatures, alternativeParameters }: Tool): ToolConditions => ({
  requiredFeature,
  parameterFeatures,
  alternativeParameters,
});

export type ToolListing = ReturnType<typeof buildToolListing>;

export function buildToolListing(tool: Tool) {
  return {
    toolset: tool.toolset,
    effect: tool.effect,
    ...getConditions(tool),
    name: tool.name,
    description: tool.description,
    inputSchema: { ...getInputSchema(tool), type: "object" as const },
    annotations: tool.effect === "read" && !tool.executesCode && !tool.writesFiles
      ? { readOnlyHint: true }
      : { readOnlyHint: false, destructiveHint: tool.effect !== "create" },
  };
}
