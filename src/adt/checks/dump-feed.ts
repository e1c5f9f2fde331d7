// The feed of short dumps, newest first. SAP filters it by user and time, but not by program.
import type { XmlElement } from "../../base/xml.ts";
import { type AdtClient, ATOM_FEED } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { type FeedQuery, type FeedSearchResult, searchFeed, toSapTimestamp } from "../feed-search.ts";

export interface DumpHead {
  id: string;
  time: string;
  user: string;
  error: string;
  program?: string;
}

export interface FeedEntry extends DumpHead {
  /** It can contain business data. */
  summaryHtml: string;
}

const FEED_PATH = "runtime/dumps";

function parseEntry(entry: XmlElement): FeedEntry {
  const [error = "", program] = entry.getChildren("category").map((category) => category.getAttribute("term"));
  return {
    id: entry.getChildText("id").trim().replace(/^.*\/dumps?\//, ""),
    time: entry.getChildText("published"),
    user: entry.getChildText("author", "name"),
    error,
    program,
    summaryHtml: entry.getChildText("summary"),
  };
}

async function readPage(adt: AdtClient, { user, from, to }: FeedQuery<FeedEntry>, pageSize: number) {
  const feed = await adt.requestXml({
    operation: "list the short dumps",
    path: FEED_PATH,
    query: {
      $top: pageSize,
      $query: user && `and(equals(user,${user}))`,
      from: toSapTimestamp(from),
      to: toSapTimestamp(to),
    },
    accept: ATOM_FEED,
  }, "feed").catch(createMissingServiceHandler(adt, FEED_PATH, "short dumps"));
  const entries = feed.getChildren("entry").map(parseEntry);
  const hasNextLink = feed.getChildren("link").some((link) => link.getAttribute("rel") === "next");
  return { entries, hasNextLink };
}

export const searchDumps = (adt: AdtClient, query: FeedQuery<FeedEntry>): Promise<FeedSearchResult<FeedEntry>> =>
  searchFeed(query, (to, pageSize) => readPage(adt, { ...query, to }, pageSize));
