import { isFailure } from "../../base/failure.ts";
import { runCleanup } from "../../base/call-context.ts";

/** Reads the outcome of a write. It ignores cancellation, and retries once after an error or an unreadable response. */
export const readStateWithRetry = <T>(read: () => Promise<T>): Promise<T> =>
  runCleanup(() => read().catch((error) => isFailure(error, "sap", "unreadable") ? read() : Promise.reject(error)));
