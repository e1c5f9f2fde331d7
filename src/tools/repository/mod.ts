import { type Failure, isFailure } from "../../base/failure.ts";
import { memoizeByKey } from "../../base/memoize.ts";
import { readCatalog } from "../../icf/catalog-file.ts";
import { builtInMethods, type Method } from "../../icf/methods.ts";
import type { Settings } from "../../settings/settings.ts";
import type { Tool } from "../tool.ts";
import { createConnectionInfoTool } from "./connection-info.ts";
import { createExplainFieldsTool } from "./explain-fields.ts";
import { createMethodTool } from "./method-tool.ts";

const createTools = (methods: readonly Method[]) => [
  ...methods.map((method) => createMethodTool(method, methods)),
  createExplainFieldsTool(methods),
  createConnectionInfoTool(methods),
];

/** Inherits from `tool` instead of copying it, so that the `input` getter stays lazy. */
const createFailingTool = (tool: Tool, failure: Failure): Tool =>
  Object.assign(Object.create(tool), { run: () => Promise.reject(failure) });

export const getRepositoryTools = memoizeByKey(({ icfCatalogFile }: Settings): Tool[] => {
  try {
    return createTools(icfCatalogFile ? readCatalog(icfCatalogFile) : builtInMethods);
  } catch (error) {
    if (!isFailure(error)) throw error;
    return createTools(builtInMethods).map((tool) => createFailingTool(tool, error));
  }
});
