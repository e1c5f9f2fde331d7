// The source texts of one system, in memory and on disk. `readContent` decides whether an entry is still valid.
import { LRUCache } from "lru-cache";
import { computeRevision } from "../../abap/text.ts";
import { memoizeByKey } from "../../base/memoize.ts";
import type { DiskCache } from "./disk-cache.ts";

export type Version = "active" | "inactive";

export interface Content {
  /** The request body that would store this content again. */
  stored: string;
  text: string;
  /** False for an optional part that has not been created. */
  exists: boolean;
  /** Undefined if the response does not identify the version. */
  version?: Version;
}

export const getContentRevision = memoizeByKey((content: Content) => computeRevision(content.text));

export interface SourceEntry {
  content: Content;
  /** Set only if a 304 for it proves that `content` is current. */
  etag?: string;
  /** Set only if an equal timestamp signature proves that `content` is current. It proves no read authorization. */
  signature?: string;
}

/** The fields of a `Part` that select its entry. */
interface StoredPart {
  uri: string;
  kind: { codec?: object; etagOmitsVersion?: boolean };
}

const MAX_CHARS = 64_000_000;
const ENTRY_OVERHEAD_CHARS = 500;

export class SourceStore {
  readonly #entries: LRUCache<string, SourceEntry>;
  readonly #kindsWithoutTimestamp = new Map<string, boolean>();

  /** `language` is the logon language, in which SAP renders the labels of some sources. */
  constructor(maxChars = MAX_CHARS, private readonly diskCache?: DiskCache, private readonly language = "") {
    this.#entries = new LRUCache({
      maxSize: maxChars,
      sizeCalculation: ({ content, signature = "" }) => content.stored.length + signature.length + ENTRY_OVERHEAD_CHARS,
    });
  }

  /** The entry in memory, or else the one on disk. The latter enters memory only through `setEntry`. */
  loadEntry({ uri, kind }: StoredPart, version: Version): SourceEntry | undefined {
    const entry = this.getEntry(uri, version);
    const value = entry || kind.codec ? undefined : this.diskCache?.getValue(this.#getDiskKey(uri, version));
    if (value === undefined) return entry;
    const headerEnd = value.indexOf("\n");
    const { etag, signature, ...contentFields } = JSON.parse(value.slice(0, headerEnd));
    const text = value.slice(headerEnd + 1);
    return { content: { ...contentFields, stored: text, text }, etag, signature };
  }

  /** Keeps `entry` for other processes, if they can validate it. A codec's text depends on the program version. */
  persistEntry({ uri, kind }: StoredPart, version: Version, { content, etag, signature }: SourceEntry): void {
    if (kind.codec || signature === undefined && (!etag || kind.etagOmitsVersion)) return;
    const header = JSON.stringify({ etag, signature, exists: content.exists, version: content.version });
    this.diskCache?.setValue(this.#getDiskKey(uri, version), `${header}\n${content.text}`);
  }

  /** For a part that SAP no longer returns. Its text remains in memory for `findByRevision` only. */
  invalidateEntries(uri: string): void {
    for (const version of ["active", "inactive"] as const) {
      const content = this.getEntry(uri, version)?.content;
      if (content) this.#entries.set(`${uri}?${version}`, { content });
      this.diskCache?.setValue(this.#getDiskKey(uri, version), undefined);
    }
  }

  #getDiskKey(uri: string, version: Version): string {
    return `${uri}?${version}&${this.language}`;
  }

  /** Whether a part of this kind has existed without a timestamp. If so, a missing timestamp does not prove absence. */
  isKindWithoutTimestamp(kindKey: string): boolean {
    const isKnown = this.#kindsWithoutTimestamp.get(kindKey) ?? this.diskCache?.getValue(kindKey) !== undefined;
    this.#kindsWithoutTimestamp.set(kindKey, isKnown);
    return isKnown;
  }

  addKindWithoutTimestamp(kindKey: string): void {
    this.#kindsWithoutTimestamp.set(kindKey, true);
    this.diskCache?.setValue(kindKey, "");
  }

  /** The JSON of the objects that the last search of `packageName` covered. Nothing validates it. */
  loadSearchScope(packageName: string): string | undefined {
    return this.diskCache?.getValue(`scope ${packageName}`);
  }

  persistSearchScope(packageName: string, json: string): void {
    if (json !== this.loadSearchScope(packageName)) this.diskCache?.setValue(`scope ${packageName}`, json);
  }

  /** The result of this process's last request for `version` of the part at `uri`, without any validation. */
  getEntry(uri: string, version: Version): SourceEntry | undefined {
    return this.#entries.get(`${uri}?${version}`);
  }

  /** The text that `entry` replaces remains available to `findByRevision`. */
  setEntry(uri: string, version: Version, entry: SourceEntry): void {
    const replaced = this.getEntry(uri, version)?.content;
    if (replaced && replaced.text !== entry.content.text) {
      this.#entries.set(`${uri}#${getContentRevision(replaced)}`, { content: replaced });
    }
    this.#entries.set(`${uri}?${version}`, entry);
  }

  /** The text that the part at `uri` had at `revision`, if it was read and has not been evicted. */
  findByRevision(uri: string, revision: string): string | undefined {
    return [`${uri}#${revision}`, `${uri}?inactive`, `${uri}?active`]
      .map((key) => this.#entries.get(key)?.content)
      .find((content) => content && getContentRevision(content) === revision)?.text;
  }
}
