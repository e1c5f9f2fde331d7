// Every tool, in the order in which hosts list them.
import type { Settings } from "../settings/settings.ts";
import { addIncludeFallback } from "./address-fallback.ts";
import { browseTools } from "./browse/mod.ts";
import { compareTool } from "./compare/compare.ts";
import { debugTools } from "./debug/mod.ts";
import { dictionaryTools } from "./dictionary/mod.ts";
import { functionTools } from "./functions/mod.ts";
import { inspectTools } from "./inspect/mod.ts";
import { getRepositoryTools } from "./repository/mod.ts";
import { buildToolListing, type ToolListing } from "./schema.ts";
import { sourceTools } from "./source/mod.ts";
import type { Tool } from "./tool.ts";
import { transportTools } from "./transports/mod.ts";
import { changeSetTools } from "./change-sets/mod.ts";
import { fileTools } from "./files/mod.ts";
import { addSourceFile } from "./files/source-file.ts";

const adtTools = [
  ...sourceTools,
  ...browseTools,
  ...transportTools,
  ...dictionaryTools,
  ...functionTools,
  ...changeSetTools,
  ...inspectTools,
  ...debugTools,
  ...fileTools,
  compareTool,
].map(addIncludeFallback).map(addSourceFile);

export const getCatalog = (settings: Settings): Tool[] => [...adtTools, ...getRepositoryTools(settings)];

export const getCatalogListing = (settings: Settings): ToolListing[] => getCatalog(settings).map(buildToolListing);
