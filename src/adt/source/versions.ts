// The version history of a part, as SAP's version management keeps it.
import { isFailure } from "../../base/failure.ts";
import type { XmlElement } from "../../base/xml.ts";
import { ADT_ROOT, type AdtClient, ATOM_FEED } from "../client.ts";
import { parseContent } from "./content.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { createUnreadableError } from "../errors.ts";
import { readMetadata } from "../objects/metadata.ts";
import { getPartLabel, type Part } from "../objects/object.ts";

export const ACTIVE_VERSION = "00000";
export const DRAFT_VERSION = "99999";

export interface VersionEntry {
  part: Part;
  /** Five digits, as in `00003`. */
  id: string;
  author?: string;
  /** ISO 8601. */
  date?: string;
  transport?: string;
  /** The transport's description. */
  description?: string;
  contentPath: string;
}

/** The feed path of most types. Trying it first saves a metadata request. */
function getDefaultFeedPath({ object, name, uri }: Part): string {
  const hasIncludes = Object.values(object.type.parts).some(({ path }) => path.startsWith("includes/"));
  return hasIncludes && name === "main" ? `${object.uri}/includes/main/versions` : `${uri}/versions`;
}

async function readLinkedFeedPath(adt: AdtClient, part: Part): Promise<string | undefined> {
  const { document } = await readMetadata(adt, part.object);
  const include = document.getChildren("include").find((each) => each.getAttribute("includeType") === part.name);
  const linkParent = include ?? (part.name === "main" ? document : undefined);
  const href = linkParent?.getChildren("link").find((link) => link.getAttribute("rel").endsWith("/relations/versions"))
    ?.getAttribute("href");
  return href && resolvePath(href, part.object.uri);
}

const resolvePath = (href: string, base: string): string =>
  URL.parse(href, `http://sap.invalid${base}/`)?.pathname ?? "";

function parseVersionEntry(entry: XmlElement, part: Part): VersionEntry {
  return {
    part,
    id: entry.getChildText("id").trim(),
    author: entry.getChildText("author", "name") || undefined,
    date: entry.getChildText("updated") || undefined,
    transport: entry.getChildren("link").map((link) => link.getAttribute("name")).find(Boolean),
    description: entry.getChildText("title") || undefined,
    contentPath: resolvePath(entry.findChild("content")?.getAttribute("src") ?? "", part.object.uri),
  };
}

/** In SAP's order, which is newest first. The active version can be listed more than once. */
export async function listVersions(adt: AdtClient, part: Part): Promise<VersionEntry[]> {
  const readFeed = (path: string) =>
    adt.requestXml({ operation: `list the versions of ${getPartLabel(part)}`, path, accept: ATOM_FEED }, "feed");
  const feed = await readFeed(getDefaultFeedPath(part)).catch(async (error) => {
    const linkedPath = isFailure(error, "notFound") && await readLinkedFeedPath(adt, part);
    if (linkedPath && linkedPath !== getDefaultFeedPath(part)) return readFeed(linkedPath);
    const { collection, label, notInEveryRelease } = part.object.type;
    if (!notInEveryRelease) throw error;
    return createMissingServiceHandler(adt, collection, `versions of a ${label}`)(error);
  });
  return feed.getChildren("entry").map((entry) => parseVersionEntry(entry, part));
}

/** Returns the text in the same format as `readContent`. */
export async function readVersion(adt: AdtClient, { part, id, contentPath }: VersionEntry): Promise<string> {
  const operation = `read version ${id} of ${getPartLabel(part)}`;
  if (!contentPath.startsWith(`${ADT_ROOT}/`) || !contentPath.includes("/versions/")) {
    throw createUnreadableError(operation, "without a link to its text");
  }
  const { body } = await adt.send({
    operation,
    path: contentPath,
    accept: part.kind.codec ? "*/*" : "text/plain",
  });
  return (await parseContent(part, body, operation)).text;
}
