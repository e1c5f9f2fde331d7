import type { StepAction } from "../../adt/debugger/debuggee.ts";
import { Failure } from "../../base/failure.ts";
import { Journal } from "../../change/journal/journal.ts";
import { ChangeOutcome, toCompletion } from "../../change/outcome.ts";
import { connectionMessages } from "../../messages/connection.ts";
import type { Env } from "../tool.ts";
import type { DebugSession } from "./session.ts";

interface StepArguments {
  action: StepAction | "inspect" | "stop";
  variables?: string[];
}

export async function stepHeldSession({ action, variables = [] }: StepArguments, env: Env): Promise<object> {
  const { debugSlot } = env.system;
  const session = debugSlot.findSession(env.client.id) as DebugSession | undefined;
  const auditFields = { objects: session ? [session.label] : [] };
  if (session && !session.hasStopped) {
    if (action !== "stop") {
      throw new Failure("input", "adt_debug has not reached a breakpoint yet", {
        next: connectionMessages.repeatCallForResult,
      });
    }
    await debugSlot.endSession("adt_debug_step stopped it");
    return new ChangeOutcome({ status: "success", result: { held: false } }, auditFields);
  }
  // If the process is killed, the next start writes the audit line from the open journal.
  const journal = new Journal({ store: env.system.journalStore, description: { tool: env.tool, ...auditFields } });
  try {
    if (session) journal.begin(env.system.auditUser);
    const result = await debugSlot.runOperation(env.client.id, () => {
      if (action === "stop") return session!.finish(env);
      return action === "inspect" ? session!.inspect(env, variables) : session!.step(env, action, variables);
    });
    return new ChangeOutcome({ status: "success", result }, auditFields);
  } catch (error) {
    const state = session && { written: "unknown" };
    return new ChangeOutcome(toCompletion(error, env.tool, state), auditFields);
  } finally {
    journal.close("nothing");
  }
}
