import type { Tool } from "../tool.ts";
import { listFunctionModulesTool, readFunctionModuleTool } from "./read.ts";
import { readTextElementsTool, writeTextElementsTool } from "./text-elements.ts";
import { createFunctionGroupTool, createFunctionModuleTool, writeFunctionModuleSourceTool } from "./write.ts";

export const functionTools: Tool[] = [
  listFunctionModulesTool,
  readFunctionModuleTool,
  readTextElementsTool,
  createFunctionGroupTool,
  createFunctionModuleTool,
  writeFunctionModuleSourceTool,
  writeTextElementsTool,
];
