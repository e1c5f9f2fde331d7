// What all debugger requests share: the client's identity, and the subtypes by which SAP reports debugger states.
import { createHash } from "node:crypto";
import { hostname } from "node:os";
import type { AdtClient } from "../client.ts";
import { getSapErrorInfo } from "../errors.ts";

/** The keys are SAP's parameter names, and part of the stored format. */
export type DebuggerIdentity = Record<"debuggingMode" | "requestUser" | "terminalId" | "ideId", string>;

const ENDED_SUBTYPES = ["debuggeeEnded", "terminateDebuggee"];
const ENDED_EXCEPTIONS = ["CX_TPDAPI_DEBUGGEE_ENDED", "CX_TPDA_SYS_COMM_DBGSESSIONEND"];

/** The ids are stable, so that a restarted process does not conflict with the last poll of its predecessor. */
export function createDebuggerIdentity({ logon }: AdtClient, user: string): DebuggerIdentity {
  const digest = createHash("sha256").update(`${hostname()}\n${logon.directory}`).digest("hex").toUpperCase();
  return {
    debuggingMode: "user",
    requestUser: user.toUpperCase(),
    terminalId: digest.slice(0, 32),
    ideId: digest.slice(32),
  };
}

export const getErrorSubtype = (error: unknown): string | undefined =>
  getSapErrorInfo(error)?.properties["com.sap.adt.communicationFramework.subType"];

/** SAP reports the regular end of the debugged program with HTTP 500. */
export function hasDebuggeeEnded(error: unknown): boolean {
  return ENDED_SUBTYPES.includes(getErrorSubtype(error) ?? "") ||
    Object.entries(getSapErrorInfo(error)?.properties ?? {})
      .some(([key, value]) => /^previous\d+ExceptionClassName$/.test(key) && ENDED_EXCEPTIONS.includes(value));
}
