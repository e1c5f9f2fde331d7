import { Failure, getErrorMessage } from "../base/failure.ts";
import type { LocalizedText } from "../messages/localized-text.ts";
import type { AdtClient } from "./client.ts";
import { getSapErrorInfo } from "./errors.ts";
import { getSapRelease } from "./system.ts";

export const FIRST_CURRENT_RELEASE = 751;

/** For `.catch`: reports a refusal by a release before 7.51 as `unsupported`. `limitation` completes "Before 7.51, …". */
export function createLegacyRefusalHandler(adt: AdtClient, limitation: string, next: LocalizedText) {
  return async (error: unknown): Promise<never> => {
    const mayBeUnsupported = [400, 404, 405, 501].includes(getSapErrorInfo(error)?.status ?? 0);
    // 7.40 does not report its release.
    if (!mayBeUnsupported || Number(await getSapRelease(adt)) >= FIRST_CURRENT_RELEASE) throw error;
    throw new Failure("unsupported", `${getErrorMessage(error)}. Before 7.51, ${limitation}`, { next, cause: error });
  };
}
