// Terminal prompts in the language of ABAP_MCP_LANG.
import * as prompts from "@clack/prompts";
import { createCancellationFailure } from "../../base/call-context.ts";
import type { Failure } from "../../base/failure.ts";
import { replaceControlCharacters } from "../../doctor/report.ts";
import type { Language, LocalizedText } from "../../messages/localized-text.ts";
import { setupMessages } from "../../messages/setup.ts";

async function awaitPrompt<T>(prompt: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await prompt;
  if (prompts.isCancel(answer)) throw createCancellationFailure();
  return answer as Exclude<T, symbol>;
}

export class Dialog {
  constructor(readonly language: Language) {}

  /** `validateInput` returns an error message for invalid input. */
  async promptText(
    question: LocalizedText,
    initialValue: string | undefined,
    validateInput: (answer: string) => LocalizedText | undefined,
  ): Promise<string> {
    const validate = (answer = "") => validateInput(answer.trim())?.[this.language];
    return (await awaitPrompt(prompts.text({ message: question[this.language], initialValue, validate }))).trim();
  }

  promptPassword(question: LocalizedText): Promise<string> {
    const validate = (answer = "") => answer.trim() ? undefined : setupMessages.valueRequired[this.language];
    return awaitPrompt(prompts.password({ message: question[this.language], validate }));
  }

  promptChoice<T extends string>(
    question: LocalizedText,
    choices: Partial<Record<T, LocalizedText>>,
    initialValue?: string,
  ): Promise<T> {
    const options = Object.entries<LocalizedText | undefined>(choices).flatMap(([value, label]) =>
      label ? { value, label: label[this.language] } : []
    );
    return awaitPrompt(prompts.select({ message: question[this.language], options, initialValue })) as Promise<T>;
  }

  promptConfirmation(question: LocalizedText, initialValue: boolean): Promise<boolean> {
    const { language } = this;
    return awaitPrompt(
      prompts.confirm({
        message: question[language],
        initialValue,
        active: setupMessages.yes[language],
        inactive: setupMessages.no[language],
      }),
    );
  }

  printMessage(kind: "info" | "success" | "warn", message: LocalizedText | string): void {
    prompts.log[kind](replaceControlCharacters(typeof message === "string" ? message : message[this.language]));
  }

  printFailure({ message, next }: Failure): void {
    prompts.log.error(replaceControlCharacters(`${message}\n${next[this.language]}`));
  }
}
