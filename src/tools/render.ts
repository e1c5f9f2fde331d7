// Serializes a tool's result, question or failure to the text of the MCP response.
import type { Failure } from "../base/failure.ts";
import type { Completion } from "../change/outcome.ts";
import { ClarificationRequest } from "../change/plan/clarification.ts";
import type { Language, LocalizedText } from "../messages/localized-text.ts";
import type { Settings } from "../settings/settings.ts";
import { serializeWithinLimit } from "./budget.ts";
import { qualifyRevisions } from "./system-revisions.ts";
import { TextResult, type Tool } from "./tool.ts";

/** A setting of one system. Some settings, which the lookahead lists, are read from the main file only. */
const SYSTEM_SETTING_NAME = /\b(?:SAP_|ABAP_MCP_(?!SYSTEMS|WORKSPACE|STATE_DIR|SQL|CONFIRM))[A-Z_]+/;

/** Without it, the user would follow the advice in the main file, and so change the permissions of another system. */
function findAdvisedFile({ next, details }: Failure, { addedSystemFile }: Settings): string | undefined {
  const concernsOtherSystem = details?.failedSystem !== undefined;
  return !concernsOtherSystem && SYSTEM_SETTING_NAME.test(next.en) ? addedSystemFile : undefined;
}

export interface RenderedResult {
  text: string;
  isError: boolean;
}

/** Reserved for `startedSecondsAgo`, which a result gets if a repeated call collects it. */
const AGE_FIELD_CHARS = 30;

function buildQuestionResult(question: ClarificationRequest, tool: string, language: Language): object {
  const localizeText = (text: LocalizedText | string) => typeof text === "string" ? text : text[language];
  return {
    needsClarification: true,
    topic: question.topic,
    message: question.text[language],
    tool,
    object: question.object,
    options: question.options.map(({ action, label, description, requiredInputs, ...toolArguments }) => ({
      action,
      label: localizeText(label),
      description: localizeText(description),
      requiredInputs,
      ...toolArguments,
    })),
    missingFields: question.missingFields?.map(({ name, label, hint }) => ({
      name,
      label: localizeText(label),
      hint: localizeText(hint),
    })),
  };
}

const omitUndefined = (fields = {}) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));

function buildFailureResult(
  { kind, message, next, details }: Failure,
  state: object | undefined,
  tool: Tool | undefined,
  language: Language,
): object {
  const statusFields = tool && tool.effect !== "read" && { success: false, written: false };
  return { error: kind, message, ...statusFields, ...details, ...omitUndefined(state), next: next[language] };
}

/** `callFields` are added to the result, such as `ignoredArguments`. */
export function renderCompletion(
  completion: Completion<object>,
  tool: Tool | undefined,
  settings: Settings,
  callFields: object,
): RenderedResult {
  const { language, maxOutputChars, systemName } = settings;
  const extraFields = { systemName, ...callFields };
  const maxChars = maxOutputChars - AGE_FIELD_CHARS;
  const serializeResult = (result: object) =>
    serializeWithinLimit(
      { ...qualifyRevisions(result, settings), ...extraFields },
      maxChars,
      (truncations, truncatedResult) => {
        tool?.updateAfterTruncation?.(truncatedResult, truncations);
        return {
          cuts: truncations.map(({ field, shown, total, unit }) => ({ field, shown, total, unit })),
          next: tool?.truncationHint ?? "Ask for less, or raise ABAP_MCP_MAX_OUTPUT_CHARS.",
        };
      },
    );
  if (completion.status === "failed") {
    const result = buildFailureResult(completion.error, completion.state, tool, language);
    return {
      text: serializeResult({ ...result, settingsFile: findAdvisedFile(completion.error, settings) }),
      isError: true,
    };
  }
  if (completion.status === "question") {
    const question = buildQuestionResult(completion.request, tool?.name ?? "", language);
    return { text: serializeResult({ ...question, ...completion.state }), isError: false };
  }
  const result = completion.result;
  if (!(result instanceof TextResult)) return { text: serializeResult(result), isError: false };
  const text = `${JSON.stringify({ ...qualifyRevisions(result.header, settings), ...extraFields })}\n${result.text}`;
  return {
    text: text.length <= maxChars ? text : serializeResult({ ...result.header, text: result.text }),
    isError: false,
  };
}
