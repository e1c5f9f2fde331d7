// The report file: results, and the redacted exchanges about the run's own objects.
import process from "node:process";
import manifest from "../../deno.json" with { type: "json" };
import { uniqueBy } from "../base/collections.ts";
import type { ProbeResult } from "./probes/definitions.ts";
import { type RedactedExchange, Redactor } from "./redactor.ts";
import { getStepLabel, type Session, type StepResult } from "./session.ts";

const FORMAT = 1;

/** A step that passed needs only one exchange of each shape as evidence. Other steps and the probes keep all. */
function omitRepetitions(exchanges: RedactedExchange[], steps: StepResult[]): RedactedExchange[] {
  const passedLabels = new Set(
    steps.filter(({ status }) => status === "passed").map(({ subject, operation }) => getStepLabel(subject, operation)),
  );
  return uniqueBy(
    [...exchanges.entries()],
    ([index, { step, request, response }]) =>
      passedLabels.has(step)
        ? JSON.stringify([request, response?.status, response?.body]).replace(/\d{4}-[\d:TZ.-]+|\d{14,}/g, "")
        : String(index),
  ).map(([, exchange]) => exchange);
}

/** `namePrefix` is absent in a read-only run, whose report has no exchange. */
export async function buildReport(session: Session, probes: ProbeResult[], namePrefix: string | undefined) {
  const { adt, record: { runId }, ownTexts, recorder, release, steps } = session;
  const { user, password, origin } = adt.logon.settings;
  const knownSecrets = [user, password, new URL(origin).hostname, adt.logon.systemId, adt.cache.identifiedUser];
  const redactor = new Redactor(runId, namePrefix ?? runId, ownTexts, knownSecrets);
  const exchanges = namePrefix ? recorder.exchanges.filter(({ request }) => redactor.isOwnRequest(request)) : [];
  return {
    format: FORMAT,
    version: manifest.version,
    platform: `${process.platform} ${process.arch}`,
    release,
    readOnly: !namePrefix,
    interrupted: session.isStopped,
    steps: steps.map(({ subject, operation, status, detail, failure }) => ({
      subject,
      operation,
      status,
      error: failure?.kind,
      detail: detail && redactor.redactMessage(detail),
    })),
    probes: probes.map((probe) => ({ ...probe, reason: probe.reason && redactor.redactMessage(probe.reason) })),
    exchanges: omitRepetitions(await Promise.all(exchanges.map((each) => redactor.redactExchange(each))), steps),
  };
}
