import type { Tool } from "../tool.ts";
import { getTransportsTool } from "./get.ts";
import { manageTransportTool } from "./manage.ts";
import { reviewTransportTool } from "./review.ts";

export const transportTools: Tool[] = [getTransportsTool, manageTransportTool, reviewTransportTool];
