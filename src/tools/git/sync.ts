import { z } from "zod";
import { toSapObject } from "../../adt/objects/object.ts";
import { abapPackage } from "../../adt/objects/types/packages.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { Failure } from "../../base/failure.ts";
import { runChange } from "../../change/pipeline.ts";
import { createExecuteStep } from "../../change/steps/execute.ts";
import { workflowMessages } from "../../messages/workflow.ts";
import { confirm, createInputFailure, text, transport } from "../parameters.ts";
import { defineTool } from "../tool.ts";
import { AUTHOR_PATTERN, planSync, type SyncOutcome } from "./plan.ts";
import { gitLogonParameters, redactErrors, runWithRedaction } from "./repository.ts";

function buildSyncResult(
  { repository, log, failureReason, pushed }: SyncOutcome,
  action: string,
  redact: (text: string) => string,
) {
  const entries = log.map(({ objectType, name, type, text }) => (
    { object: `${objectType} ${name}`.trim(), type: type || undefined, text: redact(text) || undefined }
  ));
  const report = {
    package: repository.package,
    status: pushed ? undefined : redact(repository.statusText || repository.status),
    log: omitIfEmpty(entries),
    pushed,
  };
  if (!failureReason) return report;
  throw new Failure("sap", `The ${action} of ${repository.package} did not go as asked: ${redact(failureReason)}`, {
    next: workflowMessages.checkRepositoryBeforeRetry,
    details: { written: log.some(({ type }) => type === "S") || "unknown", ...report },
  });
}

export const gitSyncTool = defineTool({
  name: "adt_git_sync",
  toolset: "git",
  effect: "write",
  description:
    "Pull a package's abapGit repository, or commit and push its changes. Cannot be undone, so it asks first.",
  input: {
    action: z.enum(["pull", "push"]),
    package: text,
    message: text.optional().describe("Of the commit"),
    objects: z.array(text).optional().describe("Names to push; default all changed"),
    author: text.trim().regex(AUTHOR_PATTERN, 'must be "Name <address>"').optional().describe("Name <address>"),
    transport,
    confirm,
    ...gitLogonParameters,
  },
  run: (args, env) =>
    runWithRedaction(args, async (redact) => {
      if (args.action === "push" && !args.message?.trim()) throw createInputFailure("A push needs a commit message");
      if (args.action === "pull" && args.objects) {
        throw createInputFailure("objects cannot be used with action pull, which covers the whole repository");
      }
      const rootPackage = toSapObject(abapPackage, args.package);
      const step = createExecuteStep(
        [rootPackage],
        (context) => redactErrors(redact, () => planSync(context, rootPackage, args)),
        (send) => redactErrors(redact, send),
        workflowMessages.checkRepositoryBeforeRetry,
      );
      const options = { transport: args.transport, confirm: args.confirm };
      const change = { ...options, steps: [step], targetLabel: `git ${args.action} ${rootPackage.name}` };
      return await runChange(env, change, ({ transports }) => ({
        success: true,
        action: args.action,
        transport: transports.listRequests()[0],
        ...buildSyncResult(step.getOutcome(), args.action, redact),
      }));
    }),
});
