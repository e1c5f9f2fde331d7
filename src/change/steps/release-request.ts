// Releases a transport request with its tasks. Each release is stated by SAP's report or read back.
import { listInactiveObjects } from "../../adt/checks/activation.ts";
import { AdtClient } from "../../adt/client.ts";
import { reviewRequest } from "../../adt/review/review.ts";
import { getIdentity } from "../../adt/system.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { assertReleaseSupported, type ReleaseReport, requestRelease } from "../../adt/transport/release.ts";
import { isReleased, readRequest, readWholeRequest, type TransportRequest } from "../../adt/transport/request.ts";
import { reportProgress } from "../../base/call-context.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { transportMessages } from "../../messages/transports.ts";
import { type ChangeContext, prepareWrite, type Step } from "../change.ts";
import {
  assertNoInactiveObjects,
  assertReleasable,
  createReleaseConsequences,
  listDraftNames,
  listInactiveNames,
  listObjectLabels,
  listTasksToRelease,
} from "../policy/release-checks.ts";
import { assertPermittedContents } from "../policy/request-guard.ts";
import { executeWrite } from "./execute-write.ts";

/** SAP has begun the release, and the export is still running. */
const STATUS_RELEASE_STARTED = "O";
const MAX_ERRORS_IN_MESSAGE = 3;

function createAbortFailure(number: string, { status, findings }: ReleaseReport): Failure {
  const errors = findings.filter(({ severity }) => severity === "error").slice(0, MAX_ERRORS_IN_MESSAGE);
  const reason = errors.map(({ text }) => text).join("; ") || "SAP's checks stopped it";
  return new Failure("transport", `Cannot release ${number}: ${reason} (${status})`, {
    next: transportMessages.fixReleaseFindings,
  });
}

export class ReleaseRequestStep implements Step {
  readonly objects = [];
  request!: TransportRequest;
  readonly #releasedTasks: string[] = [];
  readonly #findings: { of: string; severity: string; text: string }[] = [];
  readonly #notes: string[] = [];
  #released: boolean | "unknown" | "started" = false;

  /** `inputNumber` is that of the request, or of one of its tasks. */
  constructor(readonly inputNumber: string) {}

  async plan({ env, plan, transports, confirmations }: ChangeContext): Promise<void> {
    const [request, { user }, inactiveEntries] = await Promise.all([
      readWholeRequest(env.adt, this.inputNumber),
      getIdentity(env.adt),
      listInactiveObjects(env.adt).catch(tolerateFailure),
    ]);
    this.request = request;
    plan.targetLabels = [request.number];
    transports.addRequest(request.number);
    assertReleasable(request, user);
    await awaitAllResults([assertReleaseSupported(env.adt, request.number), assertPermittedContents(env, request)]);
    if (!isFailure(inactiveEntries)) assertNoInactiveObjects(request, listInactiveNames(request, inactiveEntries));
    const review = await reviewRequest(env.adt, request);
    assertNoInactiveObjects(request, listDraftNames(review));
    for (const consequence of createReleaseConsequences(request, review)) confirmations.addConsequence(consequence);
    if (!isFailure(inactiveEntries)) return;
    const text = transportMessages.inactiveObjectsUnknown;
    confirmations.addConsequence({ kind: "release", subject: "inactive objects", text });
  }

  async apply(context: ChangeContext): Promise<void> {
    try {
      for (const task of listTasksToRelease(this.request)) {
        await this.#releaseNumber(context, task.number);
        this.#releasedTasks.push(task.number);
      }
      if (this.#releasedTasks.length) await this.#assertObjectsUnchanged(context);
      await this.#releaseNumber(context, this.request.number);
      this.#released ||= true;
    } catch (error) {
      throw isFailure(error)
        ? copyWithDetails(error, { request: this.request.number, ...this.getResultFields() })
        : error;
    }
  }

  getResultFields() {
    return {
      released: this.#released,
      tasksReleased: this.#releasedTasks,
      findings: omitIfEmpty(this.#findings),
      note: this.#notes.join(" ") || undefined,
    };
  }

  /** The checks of a task can run for minutes, and only the release of the request exports anything. */
  async #assertObjectsUnchanged({ env: { adt } }: ChangeContext): Promise<void> {
    const { number } = this.request;
    const confirmedLabels = new Set(listObjectLabels(this.request));
    const addedObjects = listObjectLabels(await readRequest(adt, number)).filter((label) =>
      !confirmedLabels.has(label)
    );
    if (addedObjects.length === 0) return;
    throw new Failure("conflict", `Cannot release ${number}: objects were added to it after the confirmation`, {
      next: transportMessages.repeatRelease,
      details: { addedObjects },
    });
  }

  async #releaseNumber(context: ChangeContext, number: string): Promise<void> {
    reportProgress(`Releasing ${number}`);
    await prepareWrite(context);
    const { adt } = context.env;
    let report: ReleaseReport | undefined;
    const result = await executeWrite(context.progress, {
      description: `release ${number}`,
      sendRequest: async () => report = await requestRelease(adt, number),
      readEffect: () => this.#readReleaseState(adt, number, report),
    });
    this.#findings.push(...report?.findings.map(({ severity, text }) => ({ of: number, severity, text })) ?? []);
    const isReportedReleased = report?.status === "released";
    const summary = report
      ? `SAP reported "${report.status}" for ${number}`
      : `SAP sent no release report for ${number}`;
    if (result.status === "applied") {
      if (result.effect === "started") {
        this.#released = "started";
        this.#notes.push(
          `${summary}. Its export has started and is not finished; adt_get_transports shows when it is.`,
        );
      } else if (!isReportedReleased) this.#notes.push(`${summary}, yet it is released.`);
    } else if (result.status === "unknown" && isReportedReleased) {
      this.#notes.push(`${summary}, but its status could not be read again.`);
    } else if (result.status === "notApplied" && !isReportedReleased) {
      throw report ? createAbortFailure(number, report) : result.error;
    } else {
      if (number === this.request.number) this.#released = "unknown";
      const currentState = result.status === "unknown" ? "its status cannot be read" : "it is not released yet";
      throw new Failure("transport", `${summary}, and ${currentState}`, {
        next: transportMessages.checkRequestBeforeRetry,
        cause: result.error,
      });
    }
  }

  /** The status that SAP shows afterwards decides, as its report can be wrong. */
  async #readReleaseState(adt: AdtClient, number: string, report: ReleaseReport | undefined) {
    const isRequest = number === this.request.number;
    // SAP would refuse the request if this task were still open.
    if (report?.status === "released" && !isRequest) return "released";
    const request = await readRequest(adt, this.request.number);
    const state = [request, ...request.tasks].find((each) => each.number === number);
    if (state && isReleased(state)) return "released";
    return isRequest && request.status === STATUS_RELEASE_STARTED ? "started" : undefined;
  }
}
