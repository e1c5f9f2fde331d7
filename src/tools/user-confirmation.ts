// ABAP_MCP_CONFIRM=user: the user answers a confirmation in the MCP host, and the tool runs again with that consent.
import { getCallContext, reportProgress, throwIfCancelled } from "../base/call-context.ts";
import { Failure } from "../base/failure.ts";
import { ChangeOutcome, toCompletion } from "../change/outcome.ts";
import { ConfirmationRequest } from "../change/plan/clarification.ts";
import { createConsent } from "../change/policy/confirmations.ts";
import { confirmationMessages } from "../messages/confirmations.ts";
import type { Env, UserResponse } from "./tool.ts";

/** The consequences can change while the user decides, which needs a new question. */
const MAX_QUESTIONS = 3;

const REFUSAL_REASONS: Record<Exclude<UserResponse, "accepted"> | "changed", string> = {
  declined: "the host reports that the user declined",
  timedOut: "the user did not answer within ABAP_MCP_TIMEOUT",
  unavailable: "this client cannot ask the user (no MCP elicitation)",
  changed: `the consequences changed after each of ${MAX_QUESTIONS} questions`,
};

function askUser({ settings, system, tool, promptUser }: Env, { object, sentences }: ConfirmationRequest) {
  const { language, systemName } = settings;
  const { origin, pathPrefix, client, timeoutMs } = system.connection;
  const systemLabel = [systemName, origin + pathPrefix, client].filter(Boolean).join(", ");
  reportProgress("Waiting for the user's confirmation");
  return promptUser?.({
    message: [`${tool}: ${object} (${systemLabel})`, ...sentences.map((each) => each[language])].join("\n"),
    label: confirmationMessages.consentLabel[language],
    timeoutMs,
    signal: getCallContext().signal,
  }) ?? "unavailable" as const;
}

/** A run that ends in a question has changed nothing and holds no lock, so `runTool` can be repeated. */
export async function runWithUserConfirmation(
  env: Env,
  runTool: (env: Env) => Promise<ChangeOutcome>,
): Promise<ChangeOutcome> {
  let outcome = await runTool(env);
  for (let questionCount = 0;; questionCount++) {
    const { completion, auditFields } = outcome;
    if (completion.status !== "question" || !(completion.request instanceof ConfirmationRequest)) return outcome;
    const { request } = completion;
    const response = questionCount < MAX_QUESTIONS ? await askUser(env, request) : "changed";
    throwIfCancelled();
    if (response !== "accepted") {
      const failure = new Failure(
        "refused",
        `Nothing was changed: ${request.object} needs the user's confirmation (ABAP_MCP_CONFIRM=user), and ${
          REFUSAL_REASONS[response]
        }`,
        {
          next: response === "unavailable"
            ? confirmationMessages.useHostWithElicitation
            : confirmationMessages.respectDecision,
          details: { consequences: request.sentences.map((each) => each[env.settings.language]) },
        },
      );
      return new ChangeOutcome(toCompletion(failure, env.tool), auditFields);
    }
    outcome = await runTool({ ...env, userConsent: createConsent(new Set(request.consequenceIds)) });
  }
}
