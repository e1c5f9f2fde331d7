import { objectUri, text } from "../parameters.ts";
import { defineTool } from "../tool.ts";

export const findEnhancementsTool = defineTool({
  name: "adt_find_enhancements",
  toolset: "workflow",
  effect: "read",
  description: 'BAdIs, exits, options, plug-ins and appends of a program, class, group, table, "TRAN X" or "BADI X".',
  input: { objectUri, contains: text.optional() },
  truncationHint: "Narrow the lists with contains.",
  run: async (args, { adt }) => (await import("./search.ts")).findEnhancements(adt, args),
});
