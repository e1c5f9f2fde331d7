// A source's ETag is the second of its last save, followed by 001 for the active version or 000 for a draft.
// An ETag in any other format is opaque. For the exceptions, see `PartKind.etagOmitsVersion`.
import type { Version } from "./source-store.ts";

const ETAG_PATTERN = /^(?:W\/)?"?(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(?:00([01]))?/;
const SAME_SECOND_TOLERANCE_MS = 2000;
const ZONE_STEP_MS = 15 * 60_000;
const MAX_ZONE_OFFSET_MS = 14 * 3_600_000;

export function parseEtagVersion(etag: string): Version | undefined {
  const flag = ETAG_PATTERN.exec(etag)?.[7];
  if (flag === undefined) return undefined;
  return flag === "1" ? "active" : "inactive";
}

/** Parses the leading YYYYMMDDhhmmss of an ETag or a change timestamp. Returns NaN if there is none. */
export function parseTimestamp(text: string): number {
  const [, year, month, day, hour, minute, second] = ETAG_PATTERN.exec(text) ?? [];
  return Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}Z`);
}

/** Whether the times are equal under some time zone offset, since SAP's time zone is unknown. */
export function isSameTimeInAnyZone(firstMs: number, secondMs: number, toleranceMs = 0): boolean {
  const differenceMs = Math.abs(firstMs - secondMs);
  return differenceMs <= MAX_ZONE_OFFSET_MS + toleranceMs &&
    Math.abs(differenceMs - Math.round(differenceMs / ZONE_STEP_MS) * ZONE_STEP_MS) <= toleranceMs;
}

/** A later save in the same second would get the same `timestamp`, so it cannot validate a cache entry. */
export function isFromResponseSecond(timestamp: string, responseHeaders: Headers): boolean {
  const responseTimeMs = Date.parse(responseHeaders.get("date") ?? "") || Date.now();
  const ageMs = 1000 * (Number(responseHeaders.get("age")) || 0);
  return isSameTimeInAnyZone(parseTimestamp(timestamp), responseTimeMs, SAME_SECOND_TOLERANCE_MS + ageMs);
}
