// Stores what is needed to end a stateful context, so that a later process can release the locks and debugger resources
// of a killed one.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers";
import { listFiles, readJsonFile, removeFile, writePrivateFile } from "../../base/private-files.ts";
import { getProcessIdentity, hasProcessEnded, type ProcessIdentity } from "../../base/process-identity.ts";
import { ContextCookie } from "../../sap/cookies.ts";
import { LOGOFF_PATH, type Logon, PROBE_PATH } from "../../sap/logon.ts";
import { requiresLogon } from "../../sap/pages.ts";
import { getLockSessionsDirectory } from "../../sap/system-directory.ts";
import { AdtClient, SESSION_HEADER } from "../client.ts";
import type { DebuggerResources } from "../debugger/resources.ts";

const FORMAT = 1;
const TRACE_RETRY_MS = 5_000;

/** The keys are part of the stored format. */
export interface ContextReference {
  /** The logon's cookie header. */
  cookies: string;
  mayLogOff: boolean;
  /** The context's cookie, if SAP has set one. */
  context: string;
  debugger?: DebuggerResources;
}

type StoredRecord = ContextReference & ProcessIdentity & { format: number };

export class LockRecord {
  readonly #path: string;
  #content: string | undefined;

  constructor(private readonly logon: Logon) {
    this.#path = join(getLockSessionsDirectory(logon.directory), `${randomUUID()}.json`);
  }

  get wasSaved(): boolean {
    return this.#content !== undefined;
  }

  save(reference: ContextReference): void {
    const identity = getProcessIdentity(this.logon.directory);
    const content = JSON.stringify({ format: FORMAT, ...identity, ...reference } satisfies StoredRecord);
    // The state directory can be deleted while the process runs.
    if (content === this.#content && existsSync(this.#path)) return;
    writePrivateFile(this.#path, content);
    this.#content = content;
  }

  remove(): void {
    if (this.wasSaved) removeFile(this.#path);
  }
}

/**
 * A stateless request with a context's cookie ends the context. Without such a cookie, only a logoff does.
 * Returns false if SAP was unreachable, so that the context's locks may remain.
 */
export async function endContext(logon: Logon, { cookies, context, mayLogOff }: ContextReference): Promise<boolean> {
  const headers = { [SESSION_HEADER]: "stateless" };
  try {
    let response = await logon.httpClient.send({
      path: context || !mayLogOff ? PROBE_PATH : LOGOFF_PATH,
      headers: { ...headers, cookie: [cookies, context].filter(Boolean).join("; ") },
    });
    // Some systems require credentials with every request.
    if (context && requiresLogon(response)) {
      response = await logon.send({ path: PROBE_PATH, headers, context: new ContextCookie(context) });
    }
    return response.status < 500;
  } catch {
    return false;
  }
}

/** Runs after `endContext`, so that no late request of the context sets a breakpoint. False if a resource may remain. */
export async function releaseRecordedResources(logon: Logon, reference: ContextReference): Promise<boolean> {
  if (!reference.debugger) return true;
  const { releaseDebuggerResources } = await import("../debugger/resources.ts");
  return releaseDebuggerResources(new AdtClient(logon), reference.debugger);
}

function readRecords(logon: Logon): { path: string; record: StoredRecord }[] {
  const directory = getLockSessionsDirectory(logon.directory);
  return listFiles(directory).flatMap((name) => {
    const path = join(directory, name);
    const record = readJsonFile<StoredRecord>(path);
    return record?.format === FORMAT ? [{ path, record }] : [];
  });
}

/** The number of sessions with breakpoints, in all running processes. */
export const countDebuggerRecords = (logon: Logon): number =>
  readRecords(logon).filter(({ record }) => record.debugger?.breakpoints && !hasProcessEnded(record, logon.directory))
    .length;

/** The run of a killed process continues in SAP, so that its trace can appear after this process has started. */
async function releaseOrphanedResources(logon: Logon, path: string, record: StoredRecord): Promise<void> {
  const isTraceExpected = Date.now() < (record.debugger?.trace?.expectedUntil ?? 0);
  if (await releaseRecordedResources(logon, record)) return removeFile(path);
  const retry = () => existsSync(path) && releaseOrphanedResources(logon, path, record).catch(() => {});
  if (isTraceExpected) setTimeout(retry, TRACE_RETRY_MS).unref();
}

/** Releases what terminated processes have left. Returns true if there were records of such processes. */
export async function endOrphanedContexts(logon: Logon): Promise<boolean> {
  const orphans = readRecords(logon).filter(({ record }) => hasProcessEnded(record, logon.directory));
  for (const { path, record } of orphans) {
    if (!await endContext(logon, record)) continue;
    if (record.mayLogOff) {
      await logon.httpClient.send({ path: LOGOFF_PATH, headers: { cookie: record.cookies } }).catch(() => {});
    }
    await releaseOrphanedResources(logon, path, record);
  }
  return orphans.length > 0;
}
