// The gateway's error log (/IWFND/ERROR_LOG). Discovery does not reliably list it.
import { isFailure } from "../../base/failure.ts";
import { convertHtmlToText } from "../../base/html.ts";
import type { XmlElement } from "../../base/xml.ts";
import { type AdtClient, ATOM_FEED } from "../client.ts";
import { createMissingServiceError } from "../discovery.ts";
import { createUnreadableError, getSapErrorInfo } from "../errors.ts";
import { type FeedQuery, type FeedSearchResult, searchFeed, toSapTimestamp } from "../feed-search.ts";

export interface GatewayError {
  /** The type and the transaction id, such as `FrontendError/5F1C…`. */
  id: string;
  time: string;
  user: string;
  service?: string;
  /** It can contain business data. */
  text: string;
}

const FEED_PATH = "gw/errorlog";
const EARLIEST_TIMESTAMP = "19700101000000";

/** The texts of an error's sections by anchor, such as STACK, because their titles are translated. */
function parseSections(html: string): Map<string, string> {
  const sections = html.split(/(?=<h4\b)/i).map((section) => /^<h4 id="(\w+)"[^]*?<\/h4>([^]*)/i.exec(section));
  return new Map(sections.filter((match) => match !== null).map(([, id, body]) => [id!, convertHtmlToText(body!)]));
}

/** Recognizes the English and the German label. */
export const findServiceName = (sections: Map<string, string>): string | undefined =>
  /^Service ?name:? ([\w/]+)$/im.exec(sections.get("SERVICE") ?? "")?.[1];

const parseEntry = (entry: XmlElement): GatewayError => ({
  id: entry.getChildText("id").trim().split("/").slice(-2).join("/"),
  time: entry.getChildText("updated"),
  // The full name follows in parentheses.
  user: entry.getChildText("author", "name").replace(/\(.*/s, "").trim(),
  service: findServiceName(parseSections(entry.getChildText("summary"))),
  text: entry.getChildText("title").replace(/^\w+ Error: /, ""),
});

async function readPage(adt: AdtClient, pageSize: number, conditions: (string | undefined)[]) {
  const operands = conditions.filter(Boolean).join();
  const feed = await adt.requestXml({
    operation: "list the gateway errors",
    path: FEED_PATH,
    query: { $top: pageSize, $query: operands ? `and(${operands})` : undefined },
    accept: ATOM_FEED,
  }, "feed").catch((error) => {
    throw isFailure(error, "notFound") ? createMissingServiceError("gateway error log", error) : error;
  });
  return { entries: feed.getChildren("entry").map(parseEntry) };
}

/** `isRecentOnly`: SAP refused the time conditions, without which it may list only recent errors. */
export async function searchGatewayErrors(
  adt: AdtClient,
  query: FeedQuery<GatewayError>,
): Promise<FeedSearchResult<GatewayError> & { isRecentOnly: boolean }> {
  const userCondition = query.user && `equals(username,${query.user})`;
  let isRecentOnly = false;
  const result = await searchFeed(query, (to, pageSize) =>
    readPage(adt, pageSize, [
      userCondition,
      `greaterOrEquals(timestamp,${toSapTimestamp(query.from) ?? EARLIEST_TIMESTAMP})`,
      to && `lessOrEquals(timestamp,${toSapTimestamp(to)})`,
    ]).catch((error) => {
      const { status, type } = getSapErrorInfo(error) ?? {};
      if (status !== 400 || !type) throw error;
      isRecentOnly = true;
      return readPage(adt, pageSize, [userCondition]);
    }));
  return { ...result, isRecentOnly };
}

export async function readGatewayError(adt: AdtClient, id: string): Promise<Map<string, string>> {
  const operation = `read the gateway error ${id}`;
  const { body } = await adt.send({ operation, path: `${FEED_PATH}/${id}`, accept: "text/html", acceptsHtml: true })
    .catch(async (error) => {
      // Throws if it is the service that is missing.
      if (isFailure(error, "notFound")) await readPage(adt, 1, []);
      throw error;
    });
  const sections = parseSections(body);
  if (sections.size === 0) throw createUnreadableError(operation, "not a gateway error");
  return sections;
}
