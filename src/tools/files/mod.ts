import { confirm, flag, text, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";

const directory = text.describe("Relative to the workspace");

const exportPackageTool = defineTool({
  name: "adt_export_package",
  toolset: "workflow",
  requiredFeature: "workspace",
  effect: "read",
  writesFiles: true,
  description:
    "Write a package tree to a directory in abapGit's file format. A repeat updates it and keeps local edits.",
  input: { package: text, directory },
  run: async (args, env) => (await import("../../files/export.ts")).exportPackage(env, args),
});

const importPackageTool = defineTool({
  name: "adt_import_package",
  toolset: "workflow",
  requiredFeature: "workspace",
  effect: "write",
  description:
    "Create or update the objects of an abapGit directory in an existing package, as one undoable change set. " +
    "Deletes nothing. dryRun shows what would change and what is not carried.",
  input: { directory, package: text, transport, dryRun: flag, confirm },
  run: async (args, env) => (await import("../../files/import.ts")).importPackage(env, args),
});

export const fileTools = [exportPackageTool, importPackageTool];
