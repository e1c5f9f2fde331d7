// Validates and authorizes a call of adt_debug, and starts its session.
import type { Breakpoint } from "../../adt/debugger/breakpoints.ts";
import { DebugRun } from "../../adt/debugger/debug-run.ts";
import { createDebuggerIdentity } from "../../adt/debugger/protocol.ts";
import { isFrameworkProgram } from "../../adt/debugger/stack.ts";
import { createUnreadableError } from "../../adt/errors.ts";
import { getObjectLabel, getPartLabel, type Part } from "../../adt/objects/object.ts";
import { resolvePart } from "../../adt/objects/resolve.ts";
import { getIdentity } from "../../adt/system.ts";
import { uniqueBy } from "../../base/collections.ts";
import { Failure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { prepareWrite, type Step } from "../../change/change.ts";
import { runChange } from "../../change/pipeline.ts";
import { debuggerMessages } from "../../messages/debugger.ts";
import { hasAbapSource, resolveMainPrograms } from "../inspect/check-target.ts";
import { assertUnused, createInputFailure } from "../parameters.ts";
import type { Env } from "../tool.ts";
import { DebugSession } from "./session.ts";
import type { DebugArguments } from "./input.ts";
import { type PlannedTrigger, planTrigger } from "./trigger.ts";

const WAIT_LABEL = "the user's own request";

async function resolveBreakpoint(
  { adt }: Env,
  { objectUri, line, condition }: DebugArguments["breakpoints"][number],
  defaultPart: Part | undefined,
): Promise<Breakpoint> {
  const part = objectUri ? await resolvePart(adt, objectUri) : defaultPart;
  if (!part) throw createInputFailure(`The breakpoint at line ${line} needs an objectUri`);
  const { object } = part;
  if (part.kind.language !== "abap") throw createInputFailure(`The ${getPartLabel(part)} has no ABAP source`);
  if (isFrameworkProgram(object.name)) {
    throw createInputFailure(`A breakpoint in ${getObjectLabel(object)} would stop the debugger's own requests`);
  }
  const [mainProgram] = object.type.needsMainProgram && !object.group ? await resolveMainPrograms(adt, [object]) : [];
  return { part, line, condition: condition || undefined, mainProgram };
}

export async function startDebugging(args: DebugArguments, env: Env): Promise<object> {
  const { adt, system: { debugSlot, sessionPool }, client } = env;
  // Whether a conditional breakpoint is reached reveals the value that it tests.
  if (!env.settings.allowData && args.breakpoints.some(({ condition }) => condition)) {
    throw new Failure("refused", "A breakpoint condition needs ABAP_MCP_ALLOW_DATA", {
      next: debuggerMessages.allowValues,
    });
  }
  if (!args.objectUri) assertUnused(args, ["test"], "without objectUri");
  const part = args.objectUri ? await resolvePart(adt, args.objectUri) : undefined;
  if (part && !hasAbapSource(part.object)) {
    throw createInputFailure(`Cannot run ${getObjectLabel(part.object)}: it has no ABAP source`);
  }
  const [breakpoints, programs] = await Promise.all([
    awaitAllResults(args.breakpoints.map((each) => resolveBreakpoint(env, each, part))),
    resolveMainPrograms(adt, part ? [part.object] : []),
  ]);
  const duplicates = breakpoints.length - uniqueBy(breakpoints, ({ part, line }) => `${part.uri}#${line}`).length;
  if (duplicates) throw createInputFailure("breakpoints names a line twice: join its conditions with OR");
  // It would otherwise wait in the object queue behind this client's earlier call.
  if (debugSlot.findSession(client.id)) await debugSlot.endSession("another call of adt_debug replaced it");

  let trigger: PlannedTrigger | undefined;
  let result: object;
  const step: Step = {
    objects: programs,
    async plan({ authorizer }) {
      await awaitAllResults<unknown>([
        ...programs.map((program) => authorizer.authorizeObject(program, "none")),
        part ? planTrigger(env, programs, args).then((planned) => trigger = planned) : Promise.resolve(),
      ]);
    },
    async apply(context) {
      await prepareWrite(context);
      const { user } = await getIdentity(adt);
      if (!user) throw createUnreadableError("identify the user to debug", "without a user name");
      const run = new DebugRun(adt, sessionPool, createDebuggerIdentity(adt, user), trigger);
      const session = new DebugSession(run, context.plan.targetLabels.join(", "), args.variables ?? []);
      try {
        result = await debugSlot.startSession(client.id, session, () => session.start(env, breakpoints, args));
      } catch (error) {
        if (run.wasTriggered) context.progress.unverifiedOperation = "save";
        throw error;
      }
    },
  };
  return runChange(env, { steps: [step], targetLabel: part ? undefined : WAIT_LABEL }, () => result);
}
