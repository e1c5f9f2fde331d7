// Decides whether a repeated call collects the outcome of the earlier identical call or starts a new execution.
import type { PendingCall } from "./pending-call.ts";

/** After this time, an outcome is too old to be the result of a call. */
const MAX_OUTCOME_AGE_MS = 10 * 60_000;

export const isExpired = ({ finishedAt }: PendingCall): boolean =>
  finishedAt !== undefined && performance.now() - finishedAt > MAX_OUTCOME_AGE_MS;

/** Whether the outcome of the finished change `call` may no longer describe SAP or what its arguments mean. */
export function isSuperseded(call: PendingCall): boolean {
  return isExpired(call) || call.laterChanges.some((laterDescriptor) =>
    !laterDescriptor.hadNoEffect &&
    (call.descriptor.undoes === "latest" || (laterDescriptor.finishedAt ?? Infinity) > (call.finishedAt ?? Infinity))
  );
}

/** Whether a call identical to the change `earlier` requests a new execution, as opposed to the earlier outcome. */
export function isNewChangeRequest(earlier: PendingCall): boolean {
  if (earlier.hadNoEffect) return earlier.isCancelled || earlier.isReported || isSuperseded(earlier);
  if (!earlier.isReported) return false;
  if (earlier.descriptor.readsFiles && !earlier.descriptor.hasEdits) return true;
  // A host may send the repeat before its model has seen the report, so a later change must also explain the repeat.
  const { undoes, hasEdits, target } = earlier.descriptor;
  return earlier.laterChanges.some(({ descriptor: laterDescriptor, hadNoEffect }) =>
    !hadNoEffect &&
    (undoes || laterDescriptor.undoes || !hasEdits && target !== undefined && laterDescriptor.target === target)
  );
}
