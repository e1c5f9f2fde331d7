import { z } from "zod";
import { defineTool } from "../tool.ts";
import { debugInput, profileInput, variables } from "./input.ts";

export const debugTool = defineTool({
  name: "adt_debug",
  toolset: "debug",
  effect: "write",
  description: "Run a test or class with breakpoints and get position, stack and variables at each stop. " +
    "The program then finishes. Replaces the user's Eclipse breakpoints in the same programs.",
  input: debugInput,
  truncationHint: "The program has run. Name fewer variables, or lower maxStops.",
  run: async (args, env) => (await import("./start.ts")).startDebugging(args, env),
});

export const debugStepTool = defineTool({
  name: "adt_debug_step",
  toolset: "debug",
  effect: "write",
  managesHistory: true,
  description: "Step from the stop that adt_debug holds, and get the new position and the changed variables. " +
    "inspect only reads; stop lets the program finish. Released after two idle minutes.",
  input: { action: z.enum(["into", "over", "return", "continue", "inspect", "stop"]), variables },
  truncationHint: "Use action inspect with fewer variables.",
  run: async (args, env) => (await import("./step.ts")).stepHeldSession(args, env),
});

export const profileTool = defineTool({
  name: "adt_profile",
  toolset: "debug",
  effect: "write",
  description: "Run a class under the profiler (SAT) and get the costliest own code and table accesses, " +
    "each with the line of the calling statement. The run cannot be undone. Without arguments, lists stored traces.",
  input: profileInput,
  truncationHint: "Lower maxResults.",
  run: async (args, env) => (await import("./profile.ts")).runProfiler(args, env),
});
