import { defineTool } from "../tool.ts";
import { logsInput } from "./input.ts";

export const logsTool = defineTool({
  name: "adt_get_logs",
  toolset: "workflow",
  effect: "read",
  description: "Background jobs (SM37), application log headers (SLG1) or gateway errors, newest first.",
  input: logsInput,
  truncationHint: "Narrow the filters.",
  run: async (args, env) => (await import("./read.ts")).readLogs(env, args),
});
