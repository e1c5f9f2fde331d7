import type { Tool } from "../tool.ts";
import { createDataElementTool, createDomainTool } from "./data-types.ts";
import { createPackageTool } from "./package.ts";
import { createTableTool } from "./table.ts";

export const dictionaryTools: Tool[] = [createPackageTool, createDomainTool, createDataElementTool, createTableTool];
