import { ChangeOutcome, toCompletion } from "../change/outcome.ts";
import type { Env, Tool } from "./tool.ts";

/** Never throws. */
export async function runTool(tool: Tool, args: Record<string, unknown>, env: Env): Promise<ChangeOutcome> {
  try {
    const result = await tool.run(args, env);
    return result instanceof ChangeOutcome ? result : new ChangeOutcome({ status: "success", result });
  } catch (error) {
    return new ChangeOutcome(toCompletion(error, tool.name));
  }
}
