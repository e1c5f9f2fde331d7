// The `selftest` command: consent, progress, signals, the result table and the report file.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { Failure, getErrorMessage, ignoreFailureKinds, isFailure } from "../base/failure.ts";
import { selftestMessages } from "../messages/selftest.ts";
import { evaluateProbes } from "../selftest/probes/definitions.ts";
import { buildReport } from "../selftest/report.ts";
import { RunRecord } from "../selftest/run-record.ts";
import { logOn, planWrites, runReads, runWrites } from "../selftest/run.ts";
import { Session, type StepResult } from "../selftest/session.ts";
import { formatProgress, formatResults } from "../selftest/table.ts";
import type { TargetPlan } from "../selftest/target.ts";
import { loadSettings } from "../settings/load.ts";
import type { Settings } from "../settings/settings.ts";
import { selectSystem } from "../settings/system-selection.ts";
import { waitForStopSignal } from "./lifetime.ts";
import { type GlobalOptions, prepareLoadOptions } from "./options.ts";
import { printErrorLine, printLine } from "./terminal.ts";

interface SelftestOptions extends GlobalOptions {
  yes?: boolean;
  report?: string;
  readOnly?: boolean;
  package?: string;
}

/** Returns the path. An unwritable file must fail before the run, not after it. */
function prepareReportFile(requestedPath: string | undefined, { stateDir }: Settings): string {
  const path = requestedPath ?? join(stateDir, "selftest-report.json");
  try {
    if (requestedPath === undefined) mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    appendFileSync(path, "", { mode: 0o600 });
    return path;
  } catch (cause) {
    throw new Failure("storage", `Cannot write the report: ${getErrorMessage(cause)}`, {
      next: selftestMessages.chooseReportFile,
    });
  }
}

async function requireConsent({ settings, system }: Session, plan: TargetPlan): Promise<void> {
  const { origin, pathPrefix, client } = system.connection;
  const systemLabel = [origin + pathPrefix, client].filter(Boolean).join(", ");
  const question = selftestMessages.confirmRun(systemLabel, plan.namePrefix, plan.parentPackage ?? plan.packageName);
  const { Dialog } = await import("./init/dialog.ts");
  const hasAgreed = process.stdin.isTTY &&
    await new Dialog(settings.language).promptConfirmation(question, false).catch(ignoreFailureKinds("cancelled"));
  if (hasAgreed) return;
  const message = process.stdin.isTTY ? "The self-test was declined" : `No terminal to ask: ${question.en}`;
  throw new Failure("refused", message, { next: selftestMessages.passYes });
}

function describeMissingProbes({ isStopped }: Session, { readOnly }: SelftestOptions): string {
  if (isStopped) return "The run was interrupted";
  return readOnly ? "It needs a write" : "Its objects or services are not available here";
}

async function runAndReport(session: Session, options: SelftestOptions): Promise<number> {
  const { settings, record, steps } = session;
  const isLoggedOn = await logOn(session);
  const plan = isLoggedOn && !options.readOnly ? await planWrites(session, options.package) : undefined;
  if (plan && !options.yes) await requireConsent(session, plan);
  const reportPath = prepareReportFile(options.report, settings);
  if (isLoggedOn) await runReads(session);
  if (plan) await runWrites(session, plan);
  const probes = evaluateProbes(session.observations, session.release, describeMissingProbes(session, options));
  printLine(formatResults(steps, session.observations.size > 0 ? probes : [], settings.language));
  const remainingUris = [record, ...RunRecord.listOrphaned(session.systemDirectory)]
    .flatMap(({ objects }) => objects.map(({ uri }) => uri));
  if (remainingUris.length) {
    printLine(selftestMessages.reportRemainingObjects(remainingUris.join(" "))[settings.language]);
  }
  writeFileSync(reportPath, `${JSON.stringify(await buildReport(session, probes, plan?.namePrefix), null, 1)}\n`);
  printLine(`Report: ${reportPath}`);
  return Number(steps.some(({ status }) => status === "failed") || record.objects.length > 0);
}

/** The first signal stops the run and waits for its cleanup. The second one leaves the cleanup to the next run. */
async function runUntilStopped(settings: Settings, options: SelftestOptions): Promise<number> {
  const { connection, language } = settings;
  if (isFailure(connection)) throw connection;
  const stopController = new AbortController();
  const onStep = (step: StepResult) => printErrorLine(`[${session.steps.length}] ${formatProgress(step)}`);
  const session: Session = new Session(settings, connection, stopController.signal, onStep);
  let signalExitCode: number | undefined;
  const secondSignal = waitForStopSignal().then((exitCode) => {
    signalExitCode = exitCode;
    stopController.abort();
    printErrorLine(selftestMessages.stopping[language]);
    return waitForStopSignal();
  });
  try {
    const exitCode = await Promise.race([runAndReport(session, options), secondSignal]);
    return signalExitCode ?? exitCode;
  } finally {
    await session.system.close();
    session.record.close();
  }
}

export async function runSelftestCommand(systemName: string, options: SelftestOptions): Promise<number> {
  // A closed terminal must not end the cleanup.
  process.stderr.on("error", () => {});
  const main = loadSettings(await prepareLoadOptions(options));
  try {
    return await runUntilStopped(systemName ? selectSystem(main, systemName) : main, options);
  } catch (error) {
    if (!isFailure(error)) throw error;
    printErrorLine(`${error.message}\n${error.next[main.language]}`);
    if (error.kind === "refused") printErrorLine(selftestMessages.useReadOnly[main.language]);
    return 1;
  }
}
