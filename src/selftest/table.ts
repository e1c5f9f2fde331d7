// Formats the results for the terminal. Unlike the report, this text is not redacted.
import type { Language } from "../messages/localized-text.ts";
import { LIFECYCLE_OPERATIONS } from "./lifecycle.ts";
import type { ProbeResult } from "./probes/definitions.ts";
import { getStepLabel, type StepResult } from "./session.ts";

const STATUS_LABELS: Record<StepResult["status"], string> = {
  passed: "ok",
  failed: "FAILED",
  unavailable: "not available",
  skipped: "skipped",
};
/** A cell that stands for several steps shows the first of these that one of them has. */
const STATUS_PRECEDENCE = ["failed", "unavailable", "skipped", "passed"] as const;

function alignColumns(rows: string[][]): string[] {
  const getWidth = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(getWidth(column))).join("  ")}`.trimEnd());
}

const formatSection = (title: string, lines: string[]) => lines.length ? ["", title, ...lines] : [];

export const formatProgress = ({ subject, operation, status }: StepResult): string =>
  `${getStepLabel(subject, operation)}: ${STATUS_LABELS[status]}`;

function formatMatrix(steps: StepResult[]): string[] {
  const rows = [...Map.groupBy(steps, ({ subject }) => subject)].map(([subject, results]) => [
    subject,
    ...LIFECYCLE_OPERATIONS.map((operation) => {
      const status = STATUS_PRECEDENCE.find((status) =>
        results.some((each) => each.operation === operation && each.status === status)
      );
      return status ? STATUS_LABELS[status] : "-";
    }),
  ]);
  return rows.length ? alignColumns([["", ...LIFECYCLE_OPERATIONS], ...rows]) : [];
}

function formatProbes(probes: ProbeResult[]): string[] {
  const listProbes = (status: ProbeResult["status"]) => probes.filter((probe) => probe.status === status);
  const unanswered = [...Map.groupBy(listProbes("unanswered"), ({ reason }) => reason)];
  return [
    ...formatSection("As assumed", alignColumns(listProbes("asAssumed").map((each) => [each.question, each.answer!]))),
    ...formatSection(
      "Not answered",
      unanswered.flatMap(([reason, group]) => [`  ${reason}:`, ...group.map(({ question }) => `    ${question}`)]),
    ),
    ...formatSection(
      "Deviations",
      listProbes("deviation").map(({ id, question, answer, assumed }) =>
        `  ${id}: ${question} ${answer} (assumed: ${assumed})`
      ),
    ),
  ];
}

export function formatResults(unsortedSteps: StepResult[], probes: ProbeResult[], language: Language): string {
  const steps = unsortedSteps.toSorted((a, b) => a.subject.localeCompare(b.subject));
  const isLifecycleStep = ({ operation }: StepResult) => LIFECYCLE_OPERATIONS.includes(operation);
  const otherRows = steps.filter((step) => !isLifecycleStep(step))
    .map(({ subject, operation, status }) => [getStepLabel(subject, operation), STATUS_LABELS[status]]);
  const explanations = steps.filter(({ detail }) => detail).flatMap((step) => [
    `  ${formatProgress(step)}. ${step.detail}`,
    ...step.failure && (step.status === "failed" || step.subject === "system")
      ? [`    ${step.failure.next[language]}`]
      : [],
  ]);
  const countSteps = (status: StepResult["status"]) => steps.filter((step) => step.status === status).length;
  const deviationCount = probes.filter(({ status }) => status === "deviation").length;
  return [
    ...formatProbes(probes),
    ...formatSection("Objects", formatMatrix(steps.filter(isLifecycleStep))),
    ...formatSection("Other operations", alignColumns(otherRows)),
    ...formatSection("Details", explanations),
    "",
    `${countSteps("passed")} passed, ${countSteps("failed")} failed, ${countSteps("unavailable")} not available, ` +
    `${countSteps("skipped")} skipped; deviations: ${deviationCount}`,
  ].join("\n");
}
