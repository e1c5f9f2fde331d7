import { createHash } from "node:crypto";
import { join } from "node:path";
import type { ConnectionSettings } from "../settings/settings.ts";

/** Uniquely identifies a combination of system, client and user. */
export function getSystemKey({ origin, pathPrefix, client = "", user = "" }: ConnectionSettings): string {
  return JSON.stringify([origin + pathPrefix, client, user.toUpperCase()]);
}

/** The directory for the journal, lock sessions, rejected logons and tokens of one system, client and user. */
export function getSystemDirectory(stateDir: string, settings: ConnectionSettings): string {
  const nameParts = [new URL(settings.origin).hostname, settings.client, settings.user?.toUpperCase()].filter(Boolean);
  const digest = createHash("sha256").update(getSystemKey(settings)).digest("hex").slice(0, 12);
  return join(stateDir, "systems", `${nameParts.join("-").replace(/[^\w.-]/g, "_").slice(0, 60)}-${digest}`);
}

export const getLockSessionsDirectory = (systemDirectory: string): string => join(systemDirectory, "lock-sessions");
