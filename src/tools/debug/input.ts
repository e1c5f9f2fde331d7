import { z } from "zod";
import { RISK_LEVELS } from "../../adt/checks/unit-tests.ts";
import { count, flag, text } from "../parameters.ts";

/** SAP's limit. */
const MAX_BREAKPOINTS = 30;

export const variables = z.array(text.trim().min(1).max(255)).max(50).optional()
  .describe("Such as lv_x, ls-f, lt[2], me->a. Default: parameters and locals");

export const debugInput = {
  objectUri: text.optional().describe(
    "Runs its IF_OO_ADT_CLASSRUN main method, else its tests. Omit to wait for the user's own HTTP or RFC request",
  ),
  test: text.trim().max(200).optional().describe("Run this test class or method instead"),
  breakpoints: z.array(z.object({
    objectUri: text.optional().describe("Default: the object that runs"),
    line: z.int().min(1).describe("Of the active version. Stops before it executes"),
    condition: text.trim().max(255).optional().describe("Such as lv_i > 3"),
  })).min(1).max(MAX_BREAKPOINTS),
  variables,
  maxStops: z.int().min(0).max(50).optional().describe("Default 5"),
  hold: flag.describe("Keep the first stop open for adt_debug_step"),
  riskLevel: z.enum(RISK_LEVELS).optional().describe("Above harmless only if the user asked"),
};

export type DebugArguments = z.output<z.ZodObject<typeof debugInput>>;

export const profileInput = {
  objectUri: text.optional().describe("An IF_OO_ADT_CLASSRUN class to run"),
  traceId: text.trim().max(200).optional().describe("Read this stored trace instead"),
  maxResults: count.describe("Rows per list, default 10"),
};

export type ProfileArguments = z.output<z.ZodObject<typeof profileInput>>;
