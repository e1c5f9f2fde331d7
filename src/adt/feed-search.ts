// Pages through a feed that lists the newest entries first, with the time of the last entry as the cursor.
export interface FeedItem {
  id: string;
  time: string;
}

export interface FeedQuery<Item> {
  user?: string;
  /** Inclusive bounds in ISO 8601, UTC. */
  from?: string;
  to?: string;
  /** A filter that is applied to the entries after they are read. */
  predicate?: (entry: Item) => boolean;
  /** The search stops after this many matches. */
  maxMatches: number;
}

export interface FeedSearchResult<Item> {
  matches: Item[];
  /** The time of the oldest entry read, if the search gave up before the feed's end or `maxMatches`. */
  stoppedAt?: string;
}

/** SAP silently reduces a larger `$top` to this. */
const MAX_PAGE_SIZE = 100;
const MAX_PAGES = 20;

export const toSapTimestamp = (isoTime?: string): string | undefined => isoTime?.replace(/\D/g, "").slice(0, 14);

/** The time bounds are also applied here, because a release may ignore them. */
export async function searchFeed<Item extends FeedItem>(
  { from, to, predicate, maxMatches }: FeedQuery<Item>,
  readPage: (to: string | undefined, pageSize: number) => Promise<{ entries: Item[]; hasNextLink?: boolean }>,
): Promise<FeedSearchResult<Item>> {
  const isTooOld = ({ time }: Item) => Date.parse(time) < Date.parse(from ?? "");
  const isTooNew = ({ time }: Item) => Date.parse(time) > Date.parse(to ?? "");
  const pageSize = predicate || to ? MAX_PAGE_SIZE : Math.min(maxMatches, MAX_PAGE_SIZE);
  const visitedIds = new Set<string>();
  const matches: Item[] = [];
  let cursor = to;
  for (let pageCount = 1;; pageCount++) {
    const { entries, hasNextLink } = await readPage(cursor, pageSize);
    // A page begins with the entries of the previous page's last second.
    const newEntries = entries.filter(({ id }) => !visitedIds.has(id) && visitedIds.add(id));
    matches.push(...newEntries.filter((entry) => !isTooOld(entry) && !isTooNew(entry) && (predicate?.(entry) ?? true)));
    const mayContinue = hasNextLink || entries.length >= pageSize;
    if (!mayContinue || matches.length >= maxMatches || entries.some(isTooOld)) return { matches };
    cursor = entries.at(-1)?.time ?? cursor ?? new Date().toISOString();
    if (newEntries.length === 0 || pageCount === MAX_PAGES) return { matches, stoppedAt: cursor };
  }
}
