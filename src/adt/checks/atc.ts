// One run of the ABAP Test Cockpit, from its start until its worklist is final.
import { setTimeout as sleep } from "node:timers/promises";
import { awaitUnlessCancelled } from "../../base/call-context.ts";
import { createElement, toXmlDocument } from "../../base/xml.ts";
import type { HttpResponse } from "../../sap/http-client.ts";
import { type AdtClient, IDEMPOTENT_POST, parseXmlResponse } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { createUnreadableError } from "../errors.ts";
import type { SapObject } from "../objects/object.ts";
import {
  COUNTERS_INFO_TYPE,
  createWorklist,
  MAX_VERDICTS,
  parseProblemInfos,
  readWorklist,
  type Worklist,
  WORKLISTS_PATH,
} from "./atc-worklist.ts";
import { buildObjectSets } from "./object-set.ts";

export interface AtcRun extends Omit<Worklist, "exemptionCount"> {
  /** How many findings an approved exemption keeps out of `findings`. */
  exemptedCount: number;
}

const START_OPERATION = "run ATC";
const FIRST_POLL_INTERVAL_MS = 100;
const MAX_POLL_INTERVAL_MS = 2000;
/** How long a synchronous run's worklist must stay unchanged, and how long if it seems to lack findings. */
const STABLE_MS = 1000;
const STABLE_IF_PARTIAL_MS = 5000;
const PENDING_STATUS = /^(?:not yet started|scheduled|running|in process)$/i;
const COMPLETED_STATUS = /^(?:completed|finished)$/i;
const FAILED_STATUS = /fail|abort|cancel|error/i;

/** Repeats `read` until `isFinal` accepts its value or the connection's timeout expires. */
async function pollUntil<T>(adt: AdtClient, read: () => Promise<T>, isFinal: (value: T) => boolean) {
  const { timeoutMs } = adt.logon.settings;
  const deadline = Date.now() + timeoutMs;
  for (let intervalMs = FIRST_POLL_INTERVAL_MS;; intervalMs = Math.min(intervalMs * 1.5, MAX_POLL_INTERVAL_MS)) {
    const value = await read();
    if (isFinal(value)) return { value, timeoutReasons: [] };
    if (Date.now() >= deadline) {
      return { value, timeoutReasons: [`The run did not complete within ${timeoutMs / 1000} s (ABAP_MCP_TIMEOUT)`] };
    }
    await awaitUnlessCancelled(sleep(intervalMs));
  }
}

function startRun(adt: AdtClient, worklistId: string, objects: SapObject[]): Promise<HttpResponse> {
  const attributes = { "xmlns:atc": "http://www.sap.com/adt/atc", maximumVerdicts: String(MAX_VERDICTS) };
  return adt.send({
    ...IDEMPOTENT_POST,
    operation: START_OPERATION,
    path: "atc/runs",
    query: { worklistId, clientWait: false },
    contentType: "application/xml",
    accept: "application/xml",
    body: toXmlDocument(createElement("atc:run", attributes, [buildObjectSets("objectSets", objects)])),
  });
}

const addReasons = (worklist: Worklist, reasons: string[]): Worklist => ({
  ...worklist,
  incompleteReasons: [...reasons, ...worklist.incompleteReasons],
});

async function awaitAsynchronousRun(adt: AdtClient, worklistId: string, location: string): Promise<Worklist> {
  const runId = /\/atc\/runs\/([\w-]+)(?:\?|$)/.exec(location)?.[1];
  if (!runId) throw createUnreadableError(START_OPERATION, "without a run id in its Location header");
  const request = {
    operation: "read the status of the ATC run",
    path: `atc/runs/${runId}`,
    accept: "application/vnd.sap.atc.run.v1+xml",
  };
  const { value: run, timeoutReasons } = await pollUntil(
    adt,
    () => adt.requestXml(request, "run"),
    (root) => !PENDING_STATUS.test(root.getAttribute("status")),
  );
  const hasFailed = timeoutReasons.length === 0 && !COMPLETED_STATUS.test(run.getAttribute("status"));
  return addReasons(await readWorklist(adt, worklistId), [
    ...timeoutReasons,
    ...hasFailed ? [`The run ended with status "${run.getAttribute("status")}"`] : [],
    ...run.findAll("phase").filter((phase) => FAILED_STATUS.test(phase.getAttribute("status")))
      .map((phase) => `Phase "${phase.getAttribute("title")}" has status "${phase.getAttribute("status")}"`),
    ...parseProblemInfos(run),
  ]);
}

/** A synchronous run has no status, and its worklist can still grow after the response, even when marked as complete. */
async function awaitSynchronousRun(adt: AdtClient, worklistId: string, responseBody: string): Promise<Worklist> {
  const run = await parseXmlResponse(START_OPERATION, responseBody, "worklistRun");
  const counters = run.findAll("info").find((info) => info.getChildText("type") === COUNTERS_INFO_TYPE)?.getChildText(
    "description",
  );
  const counterSum = (counters ?? "").split(",").reduce((sum, counter) => sum + (Number(counter) || 0), 0);
  let snapshot = { json: "", since: 0 };
  function isStable(worklist: Worklist): boolean {
    const json = JSON.stringify(worklist);
    if (json !== snapshot.json) snapshot = { json, since: Date.now() };
    const seemsPartial = worklist.findings.length < counterSum || worklist.objectKeys.length === 0;
    return Date.now() - snapshot.since >= (seemsPartial ? STABLE_IF_PARTIAL_MS : STABLE_MS);
  }
  const { value, timeoutReasons } = await pollUntil(adt, () => readWorklist(adt, worklistId), isStable);
  return addReasons(value, [...timeoutReasons, ...parseProblemInfos(run)]);
}

/** Checks the active versions. A run without a worklist for its variant checks nothing, and does not report that. */
export async function runAtc(adt: AdtClient, objects: SapObject[], variant: string): Promise<AtcRun> {
  const worklistId = await createWorklist(adt, variant).catch(createMissingServiceHandler(adt, WORKLISTS_PATH, "ATC"));
  const { status, headers, body } = await startRun(adt, worklistId, objects);
  const { exemptionCount, ...worklist } = status === 200
    ? await awaitSynchronousRun(adt, worklistId, body)
    : await awaitAsynchronousRun(adt, worklistId, headers.get("location") ?? "");
  const unfiltered = await readWorklist(adt, worklistId, true);
  return { ...worklist, exemptedCount: Math.max(0, unfiltered.exemptionCount - exemptionCount) };
}
