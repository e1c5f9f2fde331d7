// Reads a part's content, and converts between SAP's stored form and the text that tools read and write.
import { normalizeSource } from "../../abap/text.ts";
import { isFailure } from "../../base/failure.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import { toXmlDocument, type XmlElement } from "../../base/xml.ts";
import type { HttpResponse } from "../../sap/http-client.ts";
import { type AdtClient, parseJsonResponse, parseXmlResponse } from "../client.ts";
import { createMissingObjectHandler, hasService } from "../discovery.ts";
import { createUnreadableError, getSapErrorInfo } from "../errors.ts";
import { isUnsavedObjectError, readMetadata } from "../objects/metadata.ts";
import { assertHasContent, getPart, getPartLabel, type Part, toSapObject } from "../objects/object.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { isFromResponseSecond, isSameTimeInAnyZone, parseEtagVersion, parseTimestamp } from "./etag.ts";
import { assertExistsAfterServerError, createNoActiveVersionError, isListedAsActive } from "./source-existence.ts";
import { type ChangeTimestamp, getKindKey } from "./source-timestamps.ts";
import type { Content, SourceEntry, Version } from "./source-store.ts";

export type { Content, Version };

/**
 * How a cached text is validated. `etag`: by a conditional request. `bypass`: the cache is not used.
 * `timestamp`: like `etag`, but a missing part needs no request, and the entry is stored with the timestamp,
 * which must have been read in this call, before the source.
 */
export type Validation = "etag" | "bypass" | { timestamp: ChangeTimestamp };

export const MISSING_CONTENT: Content = { stored: "", text: "", exists: false };

const getTimestamp = (validation: Validation) => typeof validation === "object" ? validation.timestamp : undefined;

/**
 * `inactive` returns the draft, or the active version if there is none.
 * If no active version exists, `active` throws `notFound` or returns the draft with `version: "inactive"`.
 * If `isWithoutDraft` resolves to true, it replaces the metadata request that some parts need to determine this.
 */
export async function readContent(
  adt: AdtClient,
  part: Part,
  version: Version,
  validation: Validation = "etag",
  isWithoutDraft?: (part: Part) => Promise<boolean>,
): Promise<Content> {
  assertHasContent(part);
  const { sources } = adt.cache;
  const timestamp = getTimestamp(validation);
  if (timestamp && isMissingByTimestamp(adt, part, timestamp, version)) return MISSING_CONTENT;
  const cached = validation === "bypass" ? undefined : findCachedEntry(adt, part, version, timestamp);

  let entry: SourceEntry;
  try {
    const download = version === "active" && part.kind.etagOmitsVersion ? downloadActiveVersion : downloadSource;
    entry = await download({ adt, part, version, cached, timestamp, isWithoutDraft });
  } catch (error) {
    const isGone = isFailure(error, "notFound") && (!part.kind.optional || cached?.content.exists);
    if (isGone || getSapErrorInfo(error)?.status === 403) sources.invalidateEntries(part.uri);
    if (isUnsavedObjectError(part.object, error) && (await readMetadata(adt, part.object)).isNeverSaved) {
      if (version === "active" && !part.kind.optional) throw createNoActiveVersionError(part);
      return { stored: "", text: "", exists: !part.kind.optional, version };
    }
    await assertExistsAfterServerError(adt, part, error);
    if (!isFailure(error, "notFound") || !getSapErrorInfo(error)) throw error;
    const { type, name } = part.object;
    if (type.fallbackCollection && !part.kind.optional && !await hasService(adt, type.collection)) {
      const substitute = toSapObject(
        { ...type, collection: type.fallbackCollection, fallbackCollection: undefined },
        name,
      );
      return readContent(adt, getPart(substitute, part.name), version, validation);
    }
    if (!part.kind.optional) return createMissingObjectHandler(adt, part.object)(error);
    const signature = timestamp?.times.length === 0 ? timestamp.signature : undefined;
    entry = { content: MISSING_CONTENT, signature };
  }
  if (entry.content.exists && timestamp?.times.length === 0) sources.addKindWithoutTimestamp(getKindKey(part));
  sources.setEntry(part.uri, version, entry);
  if (entry.content !== cached?.content || entry.signature !== cached.signature) {
    sources.persistEntry(part, version, entry);
  }
  return entry.content;
}

/** The entry whose ETag a conditional request may use. */
function findCachedEntry(adt: AdtClient, part: Part, version: Version, timestamp?: ChangeTimestamp) {
  const { sources } = adt.cache;
  // Such an ETag can survive a change, so an entry from another process needs an equal timestamp too.
  if (part.kind.etagOmitsVersion && !timestamp) return sources.getEntry(part.uri, version);
  const entry = sources.loadEntry(part, version);
  return timestamp && entry?.signature && entry.signature !== timestamp.signature ? undefined : entry;
}

/** Whether `timestamp` proves that the optional `part` does not exist. */
export function isMissingByTimestamp(
  { cache: { sources } }: AdtClient,
  part: Part,
  { times, signature, isKindListed }: ChangeTimestamp,
  version: Version = "inactive",
): boolean {
  if (!part.kind.optional || times.length > 0 || sources.isKindWithoutTimestamp(getKindKey(part))) return false;
  return isKindListed || sources.loadEntry(part, version)?.signature === signature;
}

/** Whether SAP lets the user read the latest version of `part`, and `etag` identifies it. */
export async function isEtagCurrent(adt: AdtClient, part: Part, etag: string | undefined): Promise<boolean> {
  const response = await requestSource(adt, part, "inactive", etag).catch(tolerateFailure);
  // Older releases ignore If-None-Match.
  return !isFailure(response) && etag !== undefined &&
    (response.status === 304 || response.status === 200 && response.headers.get("etag") === etag);
}

function requestSource(adt: AdtClient, part: Part, version: Version, etag?: string): Promise<HttpResponse> {
  return adt.send({
    operation: `read ${getPartLabel(part)}`,
    path: part.uri,
    query: { version },
    accept: part.kind.mediaType ?? (part.kind.codec ? "*/*" : "text/plain"),
    headers: etag ? { "if-none-match": etag } : undefined,
  });
}

interface SourceRequest {
  adt: AdtClient;
  part: Part;
  version: Version;
  cached?: SourceEntry;
  timestamp?: ChangeTimestamp;
  isWithoutDraft?: (part: Part) => Promise<boolean>;
}

async function downloadSource(request: SourceRequest): Promise<SourceEntry> {
  const { adt, part, version, cached, timestamp } = request;
  const operation = `read ${getPartLabel(part)}`;
  const response = await requestSource(adt, part, version, cached?.etag);
  const revalidatedEntry = response.status === 304 && cached?.etag ? cached : undefined;
  if (response.status !== 200 && !revalidatedEntry) throw createUnreadableError(operation, `HTTP ${response.status}`);
  const etag = response.headers.get("etag") ?? revalidatedEntry?.etag ?? "";
  const content = revalidatedEntry?.content ?? await parseResponse(request, response, etag);
  const times = timestamp?.times ?? [];
  if (!etag || isFromResponseSecond(etag, response.headers)) return { content };
  // A timestamp that does not reflect the last change may not reflect the next one either.
  const isTimestampUsable = times.some((time) => isSameTimeInAnyZone(parseTimestamp(time), parseTimestamp(etag))) &&
    !times.some((time) => isFromResponseSecond(time, response.headers));
  return {
    content,
    etag,
    signature: isTimestampUsable ? timestamp?.signature : timestamp ? undefined : revalidatedEntry?.signature,
  };
}

async function parseResponse(
  { adt, part, version }: SourceRequest,
  response: HttpResponse,
  etag: string,
): Promise<Content> {
  const { body, headers } = response;
  const { kind, object } = part;
  if (!body && !kind.optional) {
    // SAP also sends an empty 200 for a missing object and for a missing active version.
    const { hasDraft } = await readMetadata(adt, object);
    const lacksActiveVersion = version === "active" && hasDraft &&
      (kind.language !== "abap" || !await isListedAsActive(adt, part));
    if (lacksActiveVersion) throw createNoActiveVersionError(part);
  }
  const hasSourceType = /^(text\/plain|application\/vnd\.sap\.)/.test(headers.get("content-type") ?? "");
  if (!body && !etag && !hasSourceType) throw createUnreadableError(`read ${getPartLabel(part)}`, "empty");
  const content = await parseContent(part, body);
  return { ...content, version: content.version ?? (kind.etagOmitsVersion ? undefined : parseEtagVersion(etag)) };
}

/** The ETag can survive an activation, so the request is unconditional, and the metadata supplies the version. */
async function downloadActiveVersion(request: SourceRequest): Promise<SourceEntry> {
  const { adt, part, version, cached, isWithoutDraft } = request;
  const confirmActive = async () => await isWithoutDraft?.(part) || isListedAsActive(adt, part);
  const pendingEntry = downloadSource({ adt, part, version });
  const wasActive = cached?.etag !== undefined && cached.content.version === "active";
  const pendingConfirmation = wasActive ? undefined : suppressUnhandledRejection(confirmActive());
  const { content, etag } = await pendingEntry;
  if (wasActive && etag === cached.etag && content.stored === cached.content.stored) return cached;
  const isActive = await (pendingConfirmation ?? confirmActive()) ||
    content.stored !== (await readContent(adt, part, "inactive")).stored;
  return { content: { ...content, version: isActive ? "active" : "inactive" }, etag };
}

function parseDocumentVersion(document: XmlElement): Version | undefined {
  const version = document.getAttribute("version");
  if (!version) return undefined;
  return version === "active" ? "active" : "inactive";
}

export async function parseContent(
  part: Part,
  stored: string,
  operation = `read ${getPartLabel(part)}`,
): Promise<Content> {
  const { codec } = part.kind;
  if (!codec) {
    const text = normalizeSource(stored);
    return { stored: text, text, exists: true };
  }
  if ("format" in codec) return { stored, text: codec.toText(parseJsonResponse(operation, stored)), exists: true };
  const root = await parseXmlResponse(operation, stored);
  return { stored, text: codec.toText(root), exists: true, version: parseDocumentVersion(root) };
}

/** The content that results from writing `text` over `current`. */
export async function mergeContent(
  part: Part,
  current: Content,
  text: string,
  isFragmentEdit = false,
): Promise<Content> {
  const { codec } = part.kind;
  if (!codec) return { stored: text, text, exists: true };
  const operation = `change ${getPartLabel(part)}`;
  if ("format" in codec) {
    const merged = codec.toText(codec.merge(parseJsonResponse(operation, current.stored), text, isFragmentEdit));
    return { stored: merged, text: merged, exists: true };
  }
  const root = await parseXmlResponse(operation, current.stored);
  codec.merge(root, text, isFragmentEdit);
  return { stored: toXmlDocument(root), text: codec.toText(root), exists: true };
}

/** Applies `PartKind.completeDocument` to a merged `content`. */
export async function completeContent(adt: AdtClient, part: Part, content: Content): Promise<Content> {
  if (!part.kind.completeDocument || !content.stored) return content;
  const root = await parseXmlResponse(`change ${getPartLabel(part)}`, content.stored);
  await part.kind.completeDocument(adt, root);
  return { ...content, stored: toXmlDocument(root) };
}

/** The content that results from restoring the previously `stored` body. */
export async function createRevertedContent(part: Part, current: Content, stored: string): Promise<Content> {
  const previous = await parseContent(part, stored);
  const { codec } = part.kind;
  if (!codec || "format" in codec || !codec.revert || !current.stored) return previous;
  const operation = `restore ${getPartLabel(part)}`;
  const root = await parseXmlResponse(operation, stored);
  return codec.revert(root, await parseXmlResponse(operation, current.stored))
    ? { ...previous, stored: toXmlDocument(root) }
    : previous;
}
