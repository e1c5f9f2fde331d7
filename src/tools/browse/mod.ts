import { findEnhancementsTool } from "../enhancements/find.ts";
import type { Tool } from "../tool.ts";
import { describeSymbolTool } from "./describe-symbol.ts";
import { listPackageTool } from "./list-package.ts";
import { whereUsedTool } from "./where-used.ts";

export const browseTools: Tool[] = [listPackageTool, whereUsedTool, describeSymbolTool, findEnhancementsTool];
