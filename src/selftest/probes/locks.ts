// Probes of locks. A conflict is provoked between two sessions of the self-test, on its own object.
import { getSapErrorInfo } from "../../adt/errors.ts";
import { getPart, type SapObject } from "../../adt/objects/object.ts";
import { type Failure, isFailure } from "../../base/failure.ts";
import { assertResult, type Session } from "../session.ts";

/** Locks `second` while `first` is locked. Returns the conflict, if there is one. */
function findLockConflict({ system: { lockManager } }: Session, first: SapObject, second: SapObject) {
  return lockManager.runWithLock(
    getPart(first),
    () =>
      lockManager.runWithLock(getPart(second), () => Promise.resolve(undefined)).catch((error): Failure => {
        if (!isFailure(error, "locked")) throw error;
        return error;
      }),
  );
}

export async function probeLocks(session: Session, object: SapObject): Promise<void> {
  await session.runProbe("lockConflict", async () => {
    const conflict = await findLockConflict(session, object, object);
    if (!conflict) return "not at all";
    return getSapErrorInfo(conflict.cause)?.isHtmlPage ? "HTML page" : "exception";
  });
  await session.runProbe("lockHandle", () => {
    const handles = session.recorder.exchanges.flatMap(({ request }) => request.query?.lockHandle ?? []);
    assertResult(handles.length > 0, "No lock was acquired");
    return handles.every((handle) => /^[0-9A-F]+$/.test(String(handle))) ? "hexadecimal" : "base64";
  });
}

export function probeGroupLock(session: Session, module: SapObject): Promise<void> {
  return session.runProbe("moduleLock", async () => Boolean(await findLockConflict(session, module, module.group!)));
}
