// Hosts time out after about a minute. A slower call responds with `stillRunning`, and its repeat collects the outcome.
import { type CallContext, createCancellationFailure } from "../base/call-context.ts";
import { limits } from "../base/limits.ts";
import { connectionMessages } from "../messages/connection.ts";
import { pendingCallMessages } from "../messages/pending-calls.ts";
import type { Settings } from "../settings/settings.ts";
import { renderCompletion, type RenderedResult } from "../tools/render.ts";
import { type CallDescriptor, haveSameEdits, isIdenticalCall } from "./call-descriptor.ts";
import { type Caller, type Execution, PendingCall } from "./pending-call.ts";
import { isExpired, isNewChangeRequest, isSuperseded } from "./repeat-policy.ts";
import { addFields, parseHeader, truncateResult } from "./result-fields.ts";

export interface CallRequest {
  descriptor: CallDescriptor;
  settings: Settings;
  caller: Caller;
  start(context: CallContext): Execution;
}

/** The calls of one client whose outcomes it has not received. */
export class PendingCallRegistry {
  /** In order of their start. */
  readonly #calls = new Set<PendingCall>();

  async call(request: CallRequest): Promise<RenderedResult> {
    const { caller, descriptor, settings } = request;
    const deadline = Date.now() + settings.responseTimeoutMs;
    let call = this.#joinOrStart(request);
    let isRepeat = call.isDetached;
    let wasFinished = call.outcome !== undefined;
    const wasCancelled = call.isCancelled;
    let outcome = await this.#awaitOutcome(call, caller, settings.responseTimeoutMs);
    // Other arguments may be the correction of what made the earlier call fail.
    const needsOwnExecution = wasCancelled || isRepeat && !isIdenticalCall(call.descriptor, descriptor);
    if (needsOwnExecution && call.hadNoEffect && !caller.signal.aborted) {
      call = this.#joinOrStart(request);
      isRepeat = call.isDetached;
      wasFinished = call.outcome !== undefined;
      outcome = await this.#awaitOutcome(call, caller, Math.max(1, deadline - Date.now()));
    }
    // The response to a cancelled request is never sent.
    if (caller.signal.aborted) {
      return outcome ??
        renderCompletion({ status: "failed", error: createCancellationFailure() }, undefined, settings, {});
    }
    if (!outcome) return renderStillRunning(call, settings);
    this.#calls.delete(call);
    if (isRepeat && call.descriptor.isChange) {
      const hasOtherOptions =
        call.descriptor.getEditIdentity()?.optionsKey !== descriptor.getEditIdentity()?.optionsKey;
      if (hasOtherOptions || isSuperseded(call) || wasFinished && call.findLaterChangeId()) {
        call.execution.onDelivered();
        return renderNotRepeated(call, settings);
      }
    }
    const mayBeOutdated = call.descriptor.isChange ? wasFinished : isRepeat;
    const result = this.#addEarlierOutcomes(mayBeOutdated ? addAge(outcome, call, settings) : outcome, request);
    // After the earlier outcomes, so that a question of this call replaces theirs.
    call.execution.onDelivered();
    return result;
  }

  /** To be called when a change to `systemId` has finished: reads that started before its end are out of date. */
  discardReads(systemId: string): void {
    for (const call of this.#calls) {
      if (!call.descriptor.isChange && call.descriptor.systemId === systemId) this.#discardCall(call);
    }
  }

  #discardCall(call: PendingCall): void {
    this.#calls.delete(call);
    if (call.waiterCount === 0) call.cancel();
  }

  async #awaitOutcome(call: PendingCall, caller: Caller, timeoutMs: number): Promise<RenderedResult | undefined> {
    const detach = () => call.isDetached = true;
    caller.signal.addEventListener("abort", detach);
    const outcome = await call.awaitOutcome(caller, timeoutMs);
    caller.signal.removeEventListener("abort", detach);
    if (!outcome || caller.signal.aborted) detach();
    return outcome;
  }

  #joinOrStart({ descriptor, start }: CallRequest): PendingCall {
    this.#removeObsoleteCalls();
    const detached = [...this.#calls].filter((call) => call.isDetached);
    const identical = detached.filter((call) => isIdenticalCall(call.descriptor, descriptor));
    const earlier = identical.find((call) => call.waiterCount === 0) ?? identical[0] ??
      detached.find((call) => !call.hadNoEffect && haveSameEdits(call.descriptor, descriptor));
    if (earlier) {
      // Another user may have changed SAP since a read finished. One restart at most keeps a slow read collectable.
      const canJoin = descriptor.isChange ? !isNewChangeRequest(earlier) : !earlier.outcome || earlier.isRestart;
      if (canJoin) return earlier;
      this.#calls.delete(earlier);
    }
    const call = new PendingCall(descriptor, start, earlier !== undefined);
    for (const each of this.#calls) {
      const isAffected = each.isDetached && each.descriptor.systemId === descriptor.systemId;
      if (descriptor.isChange && isAffected && each.laterChanges.length < limits.queuedCalls) {
        each.laterChanges.push(call);
      }
    }
    this.#calls.add(call);
    return call;
  }

  #removeObsoleteCalls(): void {
    for (const call of this.#calls) {
      const isObsolete = call.descriptor.isChange
        ? call.isCancelled && call.hadNoEffect || call.isReported && this.#calls.size > limits.queuedCalls
        : call.isCancelled || isExpired(call);
      if (isObsolete) this.#calls.delete(call);
    }
  }

  /** Passes on the outcomes of changes that the client has evidently stopped polling for. */
  #addEarlierOutcomes(result: RenderedResult, { descriptor, settings }: CallRequest): RenderedResult {
    this.#removeObsoleteCalls();
    const unreported = [...this.#calls].filter((call) =>
      call.descriptor.isChange && call.outcome && call.isDetached && !call.isReported && call.waiterCount === 0 &&
      (call.laterChanges.length > 0 || call.isCancelled || isExpired(call) ||
        call.descriptor.systemId !== descriptor.systemId)
    );
    if (unreported.length === 0) return result;
    const notice = pendingCallMessages.earlierOutcomes[settings.language];
    const extended = addFields(result, { notice, earlierOutcomes: unreported.map(summarizeOutcome) });
    const fitted = descriptor.isChange && !result.text.includes("\n")
      ? truncateResult(extended, settings.maxOutputChars)
      : extended;
    const { earlierOutcomes } = parseHeader(fitted);
    // Outcomes that do not fit go with a later result.
    if (fitted.text.length > settings.maxOutputChars || !Array.isArray(earlierOutcomes)) return result;
    for (const call of unreported.slice(0, earlierOutcomes.length)) {
      call.isReported = true;
      call.execution.onDelivered();
    }
    return fitted;
  }
}

function summarizeOutcome(call: PendingCall): object {
  const { descriptor: { tool, target }, outcome } = call;
  return { tool, object: target, ...parseHeader(outcome!), diff: undefined, laterChangeId: call.findLaterChangeId() };
}

function renderStillRunning(call: PendingCall, { language, systemName }: Settings): RenderedResult {
  const fields = {
    stillRunning: true,
    systemName,
    tool: call.descriptor.tool,
    doing: call.operation,
    seconds: Math.round(call.elapsedSeconds),
    next: connectionMessages.repeatCallForResult[language],
  };
  return { text: JSON.stringify(fields), isError: false };
}

function renderNotRepeated(call: PendingCall, { language, maxOutputChars, systemName }: Settings): RenderedResult {
  const fields = {
    repeated: false,
    systemName,
    notice: pendingCallMessages.duplicateCallSkipped[language],
    earlierOutcomes: [summarizeOutcome(call)],
  };
  return truncateResult({ text: JSON.stringify(fields), isError: false }, maxOutputChars);
}

function addAge(outcome: RenderedResult, call: PendingCall, { language, maxOutputChars }: Settings): RenderedResult {
  const withAge = addFields(outcome, { startedSecondsAgo: Math.round(call.elapsedSeconds) });
  const withNotice = addFields(withAge, { notice: pendingCallMessages.resultMayBeStale[language] });
  return withNotice.text.length <= maxOutputChars ? withNotice : withAge;
}
