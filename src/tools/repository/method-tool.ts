// Creates the MCP tool for a method of the catalog.
import { z } from "zod";
import type { Method, Parameter } from "../../icf/methods.ts";
import { count } from "../parameters.ts";
import type { Tool } from "../tool.ts";
import type { MethodArguments } from "./response.ts";
import { updateAfterTruncation } from "./envelope.ts";

/** Also accepts `YYYYMMDD`, `YYYY.MM.DD` and `YYYY/MM/DD`. */
const toIsoDate = (date: string) => date.replace(/^(\d{4})[./]?(\d\d)[./]?(\d\d)$/, "$1-$2-$3");

function createParameterSchema({ type, required, description }: Parameter): z.ZodType {
  const createTextSchema = () => required ? z.string().trim().min(1, "must not be empty") : z.string().trim();
  const schema = {
    name: () => createTextSchema().max(200).toUpperCase(),
    text: () => createTextSchema().max(1000),
    flag: () => z.boolean(),
    date: () => createTextSchema().overwrite(toIsoDate).check(z.iso.date("must be a date, as YYYY-MM-DD")),
    number: () => z.int().min(0),
  }[type]();
  const parameterSchema = required ? schema : schema.optional();
  return description ? parameterSchema.describe(description) : parameterSchema;
}

function createInputSchema({ parameters, source }: Method): z.ZodRawShape {
  return {
    ...Object.fromEntries(
      Object.entries(parameters).map(([name, parameter]) => [name, createParameterSchema(parameter)]),
    ),
    ...source && { line_from: count, line_to: count },
    ...source && parameters.with_includes && { include_from: count.describe("Read on from the nth include") },
  };
}

function getTruncationHint({ source, list, parameters }: Method): string | undefined {
  if (!source) return list ? "Narrow the filter, or raise ABAP_MCP_MAX_OUTPUT_CHARS." : undefined;
  const lineHint = "For more of a source, call again with line_from after its SOURCE_CODE_RANGE.";
  if (!parameters.with_includes) return lineHint;
  return `${lineHint} An include's NAME works as program. For more includes, set include_from after INCLUDES_RANGE.`;
}

export function createMethodTool(method: Method, catalog: readonly Method[]): Tool {
  let input: z.ZodRawShape | undefined;
  return {
    name: method.tool,
    toolset: "repository",
    effect: "read",
    executesCode: method.origin === "added",
    description: method.description,
    get input() {
      return input ??= createInputSchema(method);
    },
    truncationHint: getTruncationHint(method),
    updateAfterTruncation,
    run: async (args, env) => (await import("./call.ts")).callMethod(method, args as MethodArguments, env, catalog),
  };
}
