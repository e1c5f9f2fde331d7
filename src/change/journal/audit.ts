// One JSON line for each attempted change, refusals included.
import { isFailure } from "../../base/failure.ts";
import { appendPrivateFile } from "../../base/private-files.ts";
import type { Settings } from "../../settings/settings.ts";

const FORMAT = 1;

export interface AuditEntry {
  tool: string;
  object: string;
  /** The user that SAP reports. Defaults to `SAP_USER`. */
  user?: string;
  status: "success" | "refused" | "question" | "failed" | "cancelled" | "dryRun" | "cutOff";
  transport?: string;
  changeId?: string;
  message?: string;
  /** The consequences that `confirm: true` covered, in English. */
  confirmed?: string[];
}

/** Tests that the log is writable by appending a space, which JSON ignores at the start of the next line. */
export function assertAuditable({ auditLog }: Settings): void {
  appendPrivateFile(auditLog, " ", { flush: false });
}

/** Spells out every stored key. */
function encodeAuditEntry({ connection }: Settings, entry: AuditEntry): object {
  const system = isFailure(connection) ? undefined : connection;
  return {
    format: FORMAT,
    time: new Date().toISOString(),
    system: system?.origin ?? null,
    client: system?.client ?? null,
    user: entry.user ?? system?.user ?? null,
    tool: entry.tool,
    object: entry.object,
    status: entry.status,
    changeId: entry.changeId,
    message: entry.message,
    confirmed: entry.confirmed,
    transport: entry.transport ?? null,
  };
}

export function writeAuditLine(settings: Settings, entry: AuditEntry): void {
  appendPrivateFile(settings.auditLog, `${JSON.stringify(encodeAuditEntry(settings, entry))}\n`, { flush: false });
}
