import { activateObjectTool } from "./activate.ts";
import { createObjectTool } from "./create.ts";
import { pingTool } from "./ping.ts";
import { readSourceTool } from "./read.ts";
import { searchObjectsTool } from "./search.ts";
import { objectStructureTool } from "./structure.ts";
import { syntaxCheckTool } from "./syntax-check.ts";
import { editSourceTool, writeSourceTool } from "./write.ts";

export const sourceTools = [
  pingTool,
  searchObjectsTool,
  readSourceTool,
  objectStructureTool,
  syntaxCheckTool,
  editSourceTool,
  writeSourceTool,
  activateObjectTool,
  createObjectTool,
];
