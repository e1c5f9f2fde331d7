// List results from ADT's object search, for a system that refuses SQL.
import type { AdtClient } from "../../../adt/client.ts";
import { type ObjectReference, searchObjects } from "../../../adt/search/search.ts";
import { MAX_ROWS } from "../../../adt/sql/query.ts";
import { createWildcardMatcher } from "../../../base/wildcard.ts";
import type { Fields } from "../response.ts";
import {
  compareByName,
  createSqlRequiredFailure,
  formatMissingFieldsWarning,
  limitRows,
  type MethodRequest,
  type MethodResult,
} from "./handler.ts";

const MAX_CONTAINERS = 100;

/** The packages or function groups that match `pattern`. The search accepts only one container per request. */
export async function listMatchingContainers(adt: AdtClient, objectType: string, pattern: string): Promise<string[]> {
  if (!pattern.includes("*")) return [pattern];
  const hits = await searchObjects(adt, { query: pattern, objectType, maxResults: MAX_CONTAINERS + 1 });
  if (hits.length > MAX_CONTAINERS) {
    throw createSqlRequiredFailure(`Searching more than ${MAX_CONTAINERS} matches of ${pattern}`);
  }
  return hits.filter(({ type }) => type === objectType).map(({ name }) => name).filter(createWildcardMatcher(pattern))
    .sort();
}

/** Hits are filtered again: the search has wildcards besides `*`, and ignores the package for some types. */
export async function listBySearch(
  { adt, textArgs: { pattern = "*", package: packagePattern }, limit }: MethodRequest,
  objectType: string | undefined,
  toRow: (hit: ObjectReference) => Fields | undefined,
  missingFields: string,
): Promise<MethodResult> {
  const matchesName = createWildcardMatcher(pattern);
  const rows: Fields[] = [];
  const buildResult = (isExhaustive: boolean) => (
    {
      ...limitRows(rows, limit),
      ...!isExhaustive && { isComplete: false, total: undefined },
      warnings: [formatMissingFieldsWarning(missingFields)],
    }
  );
  for (
    const packageName of packagePattern ? await listMatchingContainers(adt, "DEVC/K", packagePattern) : [undefined]
  ) {
    if (rows.length > limit) return buildResult(false);
    for (let maxResults = limit + 1;; maxResults = Math.min(4 * maxResults, MAX_ROWS + 1)) {
      const hits = await searchObjects(adt, { query: pattern, objectType, package: packageName, maxResults });
      const matchingRows = hits.sort(compareByName)
        .filter((hit) =>
          matchesName(hit.name.toUpperCase()) && (!packageName || (hit.package ?? packageName) === packageName)
        )
        .map(toRow).filter((row) => row !== undefined);
      const isExhaustive = hits.length < maxResults;
      if (!isExhaustive && rows.length + matchingRows.length <= limit && maxResults <= MAX_ROWS) continue;
      for (const row of matchingRows) rows.push(row);
      if (!isExhaustive) return buildResult(false);
      break;
    }
  }
  return buildResult(true);
}
