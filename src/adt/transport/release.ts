import { Failure } from "../../base/failure.ts";
import { transportMessages } from "../../messages/transports.ts";
import { type AdtClient, parseXmlResponse } from "../client.ts";
import { sendToTransportService } from "../discovery.ts";
import { createUnreadableError } from "../errors.ts";
import { createLegacyRefusalHandler, FIRST_CURRENT_RELEASE } from "../legacy-refusal.ts";
import { getSapRelease } from "../system.ts";
import { tolerateFailure } from "../tolerated-failures.ts";

export interface ReleaseReport {
  /** `released`, or an abort status such as `abortrelinacobj`. The request can be released despite an abort status. */
  status: string;
  findings: { severity: string; text: string }[];
}

const SEVERITIES: Record<string, string> = { E: "error", A: "error", X: "error", W: "warning" };

/** Call it after a request to the transport service, which shows 7.40 by its location. */
export async function assertReleaseSupported(adt: AdtClient, number: string): Promise<void> {
  const release = await getSapRelease(adt).catch(tolerateFailure);
  if (!adt.cache.usesLegacyTransportRoot && !(Number(release) < FIRST_CURRENT_RELEASE)) return;
  throw new Failure("unsupported", `Cannot release ${number}: before 7.51, SAP releases nothing over ADT`, {
    next: transportMessages.releaseInSe09,
    details: { request: number, released: false, tasksReleased: [] },
  });
}

/** Asks SAP to release one task or request, with all of its checks. */
export async function requestRelease(adt: AdtClient, number: string): Promise<ReleaseReport> {
  const operation = `release ${number}`;
  const { body } = await sendToTransportService(adt, {
    operation,
    method: "POST",
    path: `transportrequests/${number}/newreleasejobs`,
    accept: "application/*",
  }).catch(createLegacyRefusalHandler(adt, "SAP releases nothing over ADT", transportMessages.releaseInSe09));
  const reports = (await parseXmlResponse(operation, body, "root")).findAll("checkReport");
  const decisiveReport = reports.find((report) => report.getAttribute("status") !== "released") ?? reports[0];
  if (!decisiveReport) throw createUnreadableError(operation, "without a release report");
  const findings = reports.flatMap((report) => report.findAll("checkMessage")).map((message) => ({
    severity: SEVERITIES[message.getAttribute("type")] ?? "info",
    text: message.getAttribute("shortText"),
  }));
  const status = decisiveReport.getAttribute("status");
  if (status !== "released" && findings.length === 0) {
    findings.push({ severity: "error", text: decisiveReport.getAttribute("statusText") || "SAP gave no reason" });
  }
  return { status, findings };
}
