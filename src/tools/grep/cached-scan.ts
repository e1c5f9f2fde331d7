// Searches cached sources. A result counts only if the timestamp is unchanged, and one that shows any text only if
// SAP also confirms the entry over ADT: REPOSRC says nothing about the user's authorization to read a source.
import type { AdtClient } from "../../adt/client.ts";
import type { Part } from "../../adt/objects/object.ts";
import { isEtagCurrent, isMissingByTimestamp, type Version } from "../../adt/source/content.ts";
import type { SourceStore } from "../../adt/source/source-store.ts";
import type { ChangeTimestamp } from "../../adt/source/source-timestamps.ts";
import { throwIfCancelled } from "../../base/call-context.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import type { LineMatch } from "./pattern.ts";

export interface TextMatches {
  lines: LineMatch[];
  includeNames: string[];
}

export type SourceMatches = TextMatches & { exists: boolean; version?: Version };

/** It does not retain the text, so that memory does not grow with the scope. */
interface CachedMatches {
  matches: SourceMatches;
  signature: string;
  charCount: number;
  etag?: string;
  isConfirmed?: Promise<boolean>;
}

/** ETag checks start after this much searched text, so that they overlap the search and still fill batches. */
const CHARS_PER_CONFIRMATION = 24_000_000;

export class CachedScan {
  readonly #prefetchedMatches = new Map<string, CachedMatches | undefined>();

  constructor(
    private readonly sources: SourceStore,
    private readonly searchText: (part: Part, text: string) => Promise<TextMatches>,
  ) {}

  /** Searches `parts` until `maxLines` lines match or `pendingScope` settles. It sends no request, so `parts` may be a guess. */
  async searchAhead(parts: Part[], maxLines: number, pendingScope: Promise<unknown>): Promise<void> {
    let isSettled = false;
    Promise.allSettled([pendingScope]).then(() => isSettled = true);
    for await (const _ of this.#searchEntries(parts, maxLines)) if (isSettled) break;
  }

  /** Searches `parts` until `maxLines` lines match, so that their ETag checks run concurrently with the timestamp query. */
  async prefetchMatches(adt: AdtClient, parts: Part[], maxLines: number): Promise<void> {
    let charCount = 0;
    const confirmableEntries: [Part, CachedMatches][] = [];
    const startConfirmations = () => {
      charCount = 0;
      for (const entry of confirmableEntries.splice(0)) suppressUnhandledRejection(confirmEntry(adt, ...entry));
    };
    for await (const [part, cached] of this.#searchEntries(parts, maxLines)) {
      confirmableEntries.push([part, cached]);
      if ((charCount += cached.charCount) >= CHARS_PER_CONFIRMATION) startConfirmations();
    }
    startConfirmations();
  }

  /** Undefined if `part` must be read. */
  async getValidMatches(adt: AdtClient, part: Part, timestamp: ChangeTimestamp): Promise<SourceMatches | undefined> {
    const isPrefetched = this.#prefetchedMatches.has(part.uri);
    const prefetched = this.#prefetchedMatches.get(part.uri);
    this.#prefetchedMatches.delete(part.uri);
    if (timestamp.times.length === 0) {
      return isMissingByTimestamp(adt, part, timestamp) ? { lines: [], includeNames: [], exists: false } : undefined;
    }
    const cached = isPrefetched ? prefetched : await this.#searchEntry(part);
    const isValid = cached?.signature === timestamp.signature && await confirmEntry(adt, part, cached);
    return isValid ? cached.matches : undefined;
  }

  async *#searchEntries(parts: Part[], maxLines: number): AsyncGenerator<[Part, CachedMatches]> {
    let lineCount = 0;
    for (const part of parts) {
      if (lineCount >= maxLines) break;
      throwIfCancelled();
      if (!this.#prefetchedMatches.has(part.uri)) this.#prefetchedMatches.set(part.uri, await this.#searchEntry(part));
      const cached = this.#prefetchedMatches.get(part.uri);
      if (cached) yield [part, cached];
      lineCount += cached?.matches.lines.length ?? 0;
    }
  }

  async #searchEntry(part: Part): Promise<CachedMatches | undefined> {
    const entry = this.sources.loadEntry(part, "inactive");
    if (!entry?.signature) return undefined;
    const { content: { text, exists, version }, signature, etag } = entry;
    return {
      matches: { ...await this.searchText(part, text), exists, version },
      signature,
      charCount: text.length,
      etag,
    };
  }
}

function confirmEntry(adt: AdtClient, part: Part, cached: CachedMatches): Promise<boolean> {
  const { matches: { lines, includeNames }, etag } = cached;
  if (lines.length + includeNames.length === 0) return Promise.resolve(true);
  return cached.isConfirmed ??= isEtagCurrent(adt, part, etag);
}
