import { Failure, isFailure } from "../../base/failure.ts";
import { sessionMessages } from "../../messages/sessions.ts";
import { PROBE_PATH } from "../../sap/logon.ts";
import type { AdtClient } from "../client.ts";
import { getSapErrorInfo } from "../errors.ts";
import { getSapRelease } from "../system.ts";

const FIRST_RELEASE_WITH_STATEFUL_HTTP = 751;

/** Only the oldest releases do not report their number. */
export async function isOldRelease(adt: AdtClient): Promise<boolean> {
  return !(Number(await getSapRelease(adt)) >= FIRST_RELEASE_WITH_STATEFUL_HTTP);
}

/**
 * For `.catch` on a LOCK or an activation: 7.50 reports a lock conflict by its logon error page.
 * The page is translated, so it is identified by its status and by the logon working for another request.
 */
export function createLockConflictHandler(adt: AdtClient, operation: string): (error: unknown) => Promise<never> {
  return async (error) => {
    const errorInfo = getSapErrorInfo(error);
    if (!errorInfo?.isHtmlPage || errorInfo.isSessionExpired || ![400, 401, 403].includes(errorInfo.status)) {
      throw error;
    }
    const isConflict = await Promise.all([isOldRelease(adt), adt.send({ operation, path: PROBE_PATH })])
      .then(([isOld]) => isOld || isFailure(error, "logon"), () => false);
    if (!isConflict) throw error;
    const reason = `SAP responded with an error page (HTTP ${errorInfo.status}) although the logon is valid`;
    throw new Failure("locked", `Cannot ${operation}: it is probably being edited. ${reason}`, {
      next: sessionMessages.findLockOwner,
      cause: error,
    });
  };
}
