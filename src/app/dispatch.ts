// Finds a tool by name and invokes it. Imported at the first call, because it loads the tool catalog.
import { Failure } from "../base/failure.ts";
import { limits } from "../base/limits.ts";
import { connectionMessages } from "../messages/connection.ts";
import type { Settings } from "../settings/settings.ts";
import type { SapSystem } from "../system/sap-system.ts";
import { getCatalog } from "../tools/catalog.ts";
import { invokeTool } from "../tools/invoke.ts";
import { renderCompletion, type RenderedResult } from "../tools/render.ts";
import type { Env } from "../tools/tool.ts";
import type { ClientEnv } from "./client-state.ts";

export interface DispatchedCall extends Pick<Env, "systems" | "promptUser"> {
  name: string;
  args: unknown;
  clientEnv: ClientEnv;
  /** The number of calls that were running on its system when this one arrived. */
  runningCallCount: number;
}

const findTool = (name: string, settings: Settings) => getCatalog(settings).find((each) => each.name === name);

/** The result of a call that does not reach the tool `name`. */
export const renderRejection = (name: string, error: Failure, settings: Settings): RenderedResult =>
  renderCompletion({ status: "failed", error }, findTool(name, settings), settings, {});

export function dispatchCall(
  { name, args, clientEnv, runningCallCount, systems, promptUser }: DispatchedCall,
  settings: Settings,
  system?: SapSystem,
): Promise<RenderedResult> {
  const tool = findTool(name, settings);
  if (!tool || runningCallCount >= limits.queuedCalls) {
    const failure = tool
      ? new Failure("limit", `${limits.queuedCalls} calls are already running`, {
        next: connectionMessages.awaitRunningCalls,
      })
      : new Failure("input", `Unknown tool ${name.slice(0, 80)}`, { next: connectionMessages.useListedTool });
    return Promise.resolve(renderRejection(name, failure, settings));
  }
  const env: Env = {
    settings,
    get system() {
      if (!system) throw settings.connection;
      return system;
    },
    get adt() {
      return env.system.adt;
    },
    ...clientEnv,
    systems,
    promptUser,
    callStartTime: Date.now(),
    tool: name,
  };
  const notice = system?.undeliveredNotice;
  if (notice) env.addDeliveryListener(() => system?.markNoticeDelivered());
  return invokeTool(tool, args, env, { notice });
}
