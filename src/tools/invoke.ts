// The single entry point of a tool for stdio, HTTP and `call`: apply policy, parse arguments, run, audit, render.
import { copyWithDetails, getErrorMessage, isFailure } from "../base/failure.ts";
import { assertAuditable, type AuditEntry, writeAuditLine } from "../change/journal/audit.ts";
import { ChangeOutcome, type Completion, toCompletion } from "../change/outcome.ts";
import { objectMessages } from "../messages/objects.ts";
import { parseArguments } from "./arguments.ts";
import { renderCompletion, type RenderedResult } from "./render.ts";
import { runTool } from "./run-tool.ts";
import { unqualifyRevisions } from "./system-revisions.ts";
import type { Env, Tool } from "./tool.ts";
import { runWithUserConfirmation } from "./user-confirmation.ts";
import { assertParametersEnabled, getToolRefusal, listDisabledParameters } from "./visibility.ts";

const MAX_AUDITED_CHARS = 300;
const REFUSAL_KINDS = ["input", "limit", "refused", "notFound", "conflict"] as const;

/** Never throws. `extraFields` are added to the result. */
export async function invokeTool(tool: Tool, input: unknown, env: Env, extraFields: object): Promise<RenderedResult> {
  const { settings } = env;
  const fields: Record<string, unknown> = { ...extraFields };
  let isAudited = tool.effect !== "read";
  let outcome: ChangeOutcome;
  const attempt = isAudited && !tool.managesHistory ? env.changeHistory.beginAttempt(tool.name) : undefined;
  try {
    const refusal = getToolRefusal(tool, settings);
    if (refusal) throw refusal;
    const { args, ignored } = parseArguments(tool, input, listDisabledParameters(tool, settings));
    assertParametersEnabled(tool, args, settings);
    if (ignored.length) fields.ignoredArguments = ignored;
    isAudited = tool.isAudited?.(args) ?? isAudited;
    if (isAudited) assertAuditable(settings);
    const toolArgs = unqualifyRevisions(args, settings);
    outcome = settings.confirmedBy === "user"
      ? await runWithUserConfirmation(env, (each) => runTool(tool, { ...toolArgs, confirm: undefined }, each))
      : await runTool(tool, toolArgs, env);
  } catch (error) {
    outcome = new ChangeOutcome(toCompletion(error, tool.name));
  }
  if (attempt) {
    env.changeHistory.endAttempt(attempt, { changeId: outcome.auditFields.changeId, isNoOp: isNoOp(outcome) });
  }
  try {
    const user = isFailure(settings.connection) ? undefined : env.system.auditUser;
    if (isAudited) writeAuditLine(settings, { ...buildAuditEntry(tool, input, outcome), user });
  } catch (error) {
    fields.notAudited = getErrorMessage(error);
  }
  return renderCompletion(addCreationAdvice(outcome.completion, tool), tool, settings, fields);
}

/** A refusal is a no-op. Any other failure is not, as the client may mean that attempt with a following undo. */
function isNoOp({ completion, auditFields }: ChangeOutcome): boolean {
  if (auditFields.hasAttemptedWrite) return false;
  return completion.status !== "failed" || isFailure(completion.error, ...REFUSAL_KINDS);
}

/** A source may have been meant for a new object. */
function addCreationAdvice(completion: Completion<object>, { effect, input }: Tool): Completion<object> {
  if (completion.status !== "failed" || effect !== "write" || !("source" in input || "changes" in input)) {
    return completion;
  }
  const { error } = completion;
  if (error.kind !== "notFound" || error.next !== objectMessages.findWithSearch) return completion;
  return { ...completion, error: copyWithDetails(error, {}, { next: objectMessages.findOrCreate }) };
}

function getAuditStatus(completion: Completion<object>): AuditEntry["status"] {
  if (completion.status !== "failed") return completion.status;
  if (isFailure(completion.error, "refused", "settings")) return "refused";
  return isFailure(completion.error, "cancelled") ? "cancelled" : "failed";
}

const truncateText = (value: unknown) =>
  typeof value === "string" && value ? value.slice(0, MAX_AUDITED_CHARS) : undefined;

/** A call that did not reach the pipeline is described by its arguments. */
function buildAuditEntry(tool: Tool, input: unknown, { completion, auditFields }: ChangeOutcome): AuditEntry {
  const args = Object(input) as Record<string, unknown>;
  const requestedTarget = [args.objectUri, args.objectUris, args.name, args.transport, args.package, args.changeId]
    .flat().map(truncateText).find(Boolean);
  const message = completion.status === "question"
    ? completion.request.topic
    : truncateText(completion.status === "failed" && completion.error.message);
  return {
    tool: tool.name,
    object: auditFields.objects.join(", ") || requestedTarget || "",
    transport: auditFields.transport ?? (message && truncateText(args.transport)?.toUpperCase()),
    status: getAuditStatus(completion),
    changeId: auditFields.changeId,
    message,
    confirmed: auditFields.confirmed,
  };
}
