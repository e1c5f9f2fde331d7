// Adds `sourceFile` to each tool that writes a `source`, or a list of `changes` that have one.
import { z } from "zod";
import { Failure } from "../../base/failure.ts";
import { fileMessages } from "../../messages/files.ts";
import { assertUnused, text } from "../parameters.ts";
import type { Env, Tool } from "../tool.ts";

type Arguments = Record<string, unknown>;

const sourceFile = text.optional().describe("A file in the workspace, instead of source");

async function readSourceFile({ sourceFile, ...args }: Arguments, { settings }: Env): Promise<Arguments> {
  if (!sourceFile) return args;
  assertUnused(args, ["source"], "with sourceFile");
  const { Workspace } = await import("../../files/workspace.ts");
  const source = new Workspace(settings).readText(String(sourceFile));
  if (source.trim()) return { ...args, source };
  throw new Failure("input", `The sourceFile ${sourceFile} is empty`, { next: fileMessages.fixFile });
}

function addParameter(input: z.ZodRawShape): z.ZodRawShape {
  const { changes } = input;
  const hasSourceList = changes instanceof z.ZodArray && changes.element instanceof z.ZodObject;
  if (!hasSourceList) return { ...input, sourceFile };
  const element = (changes.element as z.ZodObject).extend({ sourceFile });
  return { ...input, changes: changes.clone({ ...changes.def, element }) };
}

export function addSourceFile(tool: Tool): Tool {
  if (tool.effect === "read" || !("source" in tool.input || "changes" in tool.input)) return tool;
  return {
    ...tool,
    input: addParameter(tool.input),
    parameterFeatures: { ...tool.parameterFeatures, sourceFile: "workspace" },
    alternativeParameters: "source" in tool.input ? { source: "sourceFile" } : undefined,
    async run(args, env) {
      const changes = args.changes as Arguments[] | undefined;
      const resolvedChanges = changes &&
        { changes: await Promise.all(changes.map((each) => readSourceFile(each, env))) };
      return tool.run({ ...await readSourceFile(args, env), ...resolvedChanges }, env);
    },
  };
}
