import { gitReposTool } from "../git/repos.ts";
import { gitSyncTool } from "../git/sync.ts";
import { grepTool } from "../grep/grep.ts";
import { logsTool } from "../logs/tool.ts";
import type { Tool } from "../tool.ts";
import { atcTool } from "./atc.ts";
import { dumpsTool } from "./dumps.ts";
import { lintTool } from "./lint.ts";
import { queryTool } from "./query.ts";
import { runClassTool } from "./run-class.ts";
import { unitTestsTool } from "./unit-tests.ts";
import { versionsTool } from "./versions.ts";

export const inspectTools: Tool[] = [
  grepTool,
  unitTestsTool,
  atcTool,
  lintTool,
  versionsTool,
  dumpsTool,
  logsTool,
  queryTool,
  gitReposTool,
  gitSyncTool,
  runClassTool,
];
