import { debugStepTool, debugTool, profileTool } from "./tools.ts";

export const debugTools = [debugTool, debugStepTool, profileTool];
