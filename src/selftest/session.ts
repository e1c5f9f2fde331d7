// One self-test's connection: it dispatches tool calls, and collects the results of steps and probes.
import type { AdtClient } from "../adt/client.ts";
import { ClientStateStore } from "../app/client-state.ts";
import { dispatchCall } from "../app/dispatch.ts";
import { getCallContext, runInContext } from "../base/call-context.ts";
import { Failure, type FailureKind, getErrorMessage, isFailure } from "../base/failure.ts";
import { createLocalizedText } from "../messages/localized-text.ts";
import { selftestMessages } from "../messages/selftest.ts";
import { getSystemDirectory } from "../sap/system-directory.ts";
import type { ConnectionSettings, Settings } from "../settings/settings.ts";
import { SapSystem } from "../system/sap-system.ts";
import type { Observation, ProbeId, Release } from "./probes/definitions.ts";
import { RecordingHttpClient } from "./recorder.ts";
import { createRunId, RunRecord } from "./run-record.ts";

const MAX_OUTPUT_CHARS = 200_000;

export interface StepResult {
  subject: string;
  operation: string;
  status: "passed" | "failed" | "unavailable" | "skipped";
  /** Unredacted. */
  detail?: string;
  failure?: Failure;
}

/** The JSON fields of a tool's result, and in `body` the source lines that follow them. */
export type ToolResult = Record<string, unknown> & { body: string };

export const getStepLabel = (subject: string, operation: string): string => `${subject}: ${operation}`;

export function assertResult(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Failure("unreadable", message, { next: selftestMessages.attachReport });
}

export class Session {
  readonly steps: StepResult[] = [];
  readonly observations = new Map<ProbeId, Observation>();
  /** The sources that were sent to SAP. Only their lines may appear in the report. */
  readonly ownTexts = new Set<string>();
  readonly systemDirectory: string;
  readonly record: RunRecord;
  readonly recorder: RecordingHttpClient;
  readonly system: SapSystem;
  readonly settings: Settings;
  /** Known after the logon step. */
  release: Release = { basis: 0, isCloud: false };
  readonly #clients = new ClientStateStore();

  /** After `stopSignal`, running calls finish and only cleanup steps start. */
  constructor(
    settings: Settings,
    connection: ConnectionSettings,
    private readonly stopSignal: AbortSignal,
    private readonly onStep: (result: StepResult) => void,
  ) {
    // The user has agreed to the whole run, and its cleanup needs the delete tool. The write policy stays in force.
    this.settings = {
      ...settings,
      toolsets: ["core", "workflow"],
      confirmedBy: "agent",
      maxOutputChars: MAX_OUTPUT_CHARS,
    };
    this.systemDirectory = getSystemDirectory(settings.stateDir, connection);
    this.record = new RunRecord(this.systemDirectory, createRunId());
    this.recorder = new RecordingHttpClient(connection);
    this.system = new SapSystem(connection, settings.stateDir, {
      httpClient: this.recorder,
      journalDirectory: this.record.journalDirectory,
    });
  }

  get adt(): AdtClient {
    return this.system.adt;
  }

  get isStopped(): boolean {
    return this.stopSignal.aborted;
  }

  /** Answers a confirmation with yes. Throws the tool's failure, and any other question as a failure. */
  async callTool(name: string, args: object = {}): Promise<ToolResult> {
    const { settings, system } = this;
    const systems = { names: [], getSystem: () => Promise.resolve({ settings, adt: system.adt }) };
    const call = { name, args, clientId: "selftest", signal: getCallContext().signal };
    const { text, isError } = await this.#clients.runCall(call, settings, {
      execute: (clientEnv, context) =>
        runInContext(
          context,
          () => dispatchCall({ name, args, clientEnv, systems, runningCallCount: 0 }, settings, system),
        ),
      findLaterChange: (changeId) => system.journalStore.findLaterChange(changeId),
    });
    const [header, ...lines] = text.split("\n");
    const result: ToolResult = { ...JSON.parse(header!), body: lines.join("\n") };
    if (result.topic === "confirmation" && !("confirm" in args)) return this.callTool(name, { ...args, confirm: true });
    assertResult(!result.needsClarification, `${name} asks about ${result.topic}: ${result.message}`);
    if (!isError) return result;
    const findings = (result.findings as { text: string }[] | undefined)?.map((finding) => finding.text) ?? [];
    throw new Failure(result.error as FailureKind, [result.message, ...findings].join("; "), {
      next: createLocalizedText(() => String(result.next)),
    });
  }

  /** The signal is never aborted. It keeps the reads of different steps out of one batch. */
  #runWithLabel<T>(label: string, work: () => T): T {
    return runInContext({ signal: new AbortController().signal }, () => this.recorder.runWithLabel(label, work));
  }

  addStep(result: StepResult): void {
    this.steps.push(result);
    this.onStep(result);
  }

  /** Returns true if the step passed. */
  async runStep(subject: string, operation: string, work: () => Promise<unknown>): Promise<boolean> {
    return !this.isStopped && await this.runCleanupStep(subject, operation, work, "unavailable");
  }

  /** Also runs after the stop signal. */
  async runCleanupStep(
    subject: string,
    operation: string,
    work: () => Promise<unknown>,
    statusIfUnsupported: StepResult["status"] = "failed",
  ): Promise<boolean> {
    try {
      await this.#runWithLabel(getStepLabel(subject, operation), work);
      this.addStep({ subject, operation, status: "passed" });
      return true;
    } catch (error) {
      const failure = isFailure(error) ? error : undefined;
      const status = failure?.kind === "unsupported" ? statusIfUnsupported : "failed";
      this.addStep({ subject, operation, status, detail: getErrorMessage(error), failure });
      return false;
    }
  }

  /** A boolean from `observe` is stored as yes or no. If it throws, the probe is unanswered. */
  async runProbe(id: ProbeId, observe: () => Promise<string | boolean> | string | boolean): Promise<void> {
    if (this.isStopped) return;
    const startTime = performance.now();
    try {
      const value = await this.#runWithLabel(id, observe);
      const answer = typeof value === "string" ? value : value ? "yes" : "no";
      this.observations.set(id, { answer, durationMs: Math.round(performance.now() - startTime) });
    } catch (error) {
      this.observations.set(id, { reason: getErrorMessage(error) });
    }
  }
}
