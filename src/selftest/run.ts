// The phases of a self-test: logon, reads, the cleanup of earlier runs, the chains, and their cleanup.
import { getSapRelease, isCloud } from "../adt/system.ts";
import { getErrorMessage } from "../base/failure.ts";
import { assertWritableSystem } from "../change/policy/policy.ts";
import { runChains } from "./chains.ts";
import { deleteRecordedObjects } from "./cleanup.ts";
import { probeSystem } from "./probes/system.ts";
import { RunRecord } from "./run-record.ts";
import { assertResult, type Session } from "./session.ts";
import { planTarget, prepareTarget, type TargetPlan } from "./target.ts";

/** Matches classes of SAP's that every release has. */
const STANDARD_CLASS_PATTERN = "CL_ABAP_*";

/** Returns false if the logon fails. */
export function logOn(session: Session): Promise<boolean> {
  return session.runStep("system", "log on", async () => {
    await session.callTool("adt_ping");
    session.release = { basis: Number(await getSapRelease(session.adt)) || 0, isCloud: await isCloud(session.adt) };
  });
}

/** Throws if the system, the prefixes or the package may not be written. */
export async function planWrites(session: Session, requestedPackage: string | undefined): Promise<TargetPlan> {
  await assertWritableSystem(session);
  return planTarget(session, requestedPackage);
}

async function readStandardClass(session: Session): Promise<void> {
  let objectUri: string | undefined;
  const isFound = await session.runStep("system", "search for a standard class", async () => {
    const args = { query: STANDARD_CLASS_PATTERN, objectType: "CLAS", maxResults: 1 };
    objectUri = ((await session.callTool("adt_search_objects", args)).objects as { objectUri: string }[])[0]?.objectUri;
    assertResult(objectUri, `No class matches ${STANDARD_CLASS_PATTERN}`);
  });
  if (!isFound) return;
  await session.runStep("system", "read a standard class", async () => {
    const { body } = await session.callTool("adt_read_source", { objectUri });
    assertResult(/\bCLASS\b/i.test(body), "The source has no CLASS statement");
  });
}

export async function runReads(session: Session): Promise<void> {
  const runTool = (operation: string, tool: string) =>
    session.runStep("system", operation, () => session.callTool(tool, { maxResults: 1 }));
  await Promise.all([
    readStandardClass(session),
    runTool("list transport requests", "adt_get_transports"),
    runTool("list dumps", "adt_get_dumps"),
    probeSystem(session),
  ]);
}

async function deleteOrphanedObjects(session: Session, record: RunRecord): Promise<void> {
  record.claimOwnership();
  await deleteRecordedObjects(session, record);
  record.close();
}

export async function runWrites(session: Session, plan: TargetPlan): Promise<void> {
  const { lockManager } = session.system;
  const hasLocks = await session.runStep("system", "change objects", async () => {
    await lockManager.releaseOrphanedLocks();
    const failure = await lockManager.checkLockSupport();
    if (failure) throw failure;
  });
  if (!hasLocks) return;
  const addFailure = (error: unknown) =>
    session.addStep({ subject: "system", operation: "run", status: "failed", detail: getErrorMessage(error) });
  for (const record of RunRecord.listOrphaned(session.systemDirectory)) {
    await deleteOrphanedObjects(session, record).catch(addFailure);
  }
  if (await prepareTarget(session, plan)) await runChains(session, plan).catch(addFailure);
  await deleteRecordedObjects(session, session.record).catch(addFailure);
}
