// The text of the doctor's report. Its inputs hold no secret.
import type { Language } from "../messages/localized-text.ts";
import { describeMisspelledKey } from "../settings/interpret.ts";
import type { SettingsReport } from "../settings/settings.ts";
import type { CheckFinding } from "./checks.ts";

/** Text from SAP or a file must not inject terminal escape sequences. */
export const replaceControlCharacters = (text: string): string => text.replace(/(?!\n)\p{Cc}/gu, " ");

export function describeSettings({ files, values, misspelledKeys, notices }: SettingsReport): string {
  const sections = {
    "Settings files": files.map(({ path, state }) => `${state.padEnd(10)} ${path}`),
    "Settings": values.map(({ key, value, location }) => `${key}=${value}  (${location})`),
    "Warnings": [...misspelledKeys.map(describeMisspelledKey), ...notices],
  };
  return Object.entries(sections).filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `${title}\n${lines.map((line) => `  ${line}\n`).join("")}\n`).join("");
}

export function describeFinding(finding: CheckFinding, language: Language): string {
  const [state, text] = finding.state === "failed"
    ? ["FAILED", `${finding.failure.message}\n\n${finding.failure.next[language]}`]
    : [finding.state, finding.text];
  return `  ${state.padEnd(8)} ${finding.step.padEnd(9)} ${text}`;
}
