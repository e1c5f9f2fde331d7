// Tracks the revisions and lines that a client has read. Replacing a whole source requires a read of its current text.
import { LRUCache } from "lru-cache";
import { createDiff } from "../../abap/diff.ts";
import { findRemovedLinesOutside, type LineRange } from "../../abap/removed-lines.ts";
import { computeRevision, countLines, hasNoCode, isSameSource } from "../../abap/text.ts";
import type { Content, Version } from "../../adt/source/content.ts";
import { getContentRevision, type SourceStore } from "../../adt/source/source-store.ts";
import { getPartLabel, type Part } from "../../adt/objects/object.ts";
import { Failure } from "../../base/failure.ts";
import { changeMessages } from "../../messages/changes.ts";
import { inputMessages } from "../../messages/inputs.ts";
import type { Settings } from "../../settings/settings.ts";
import { loadPages } from "./paged-reads.ts";

interface ReplaceOptions {
  expectedRevision?: string;
  settings: Settings;
  /** Supplies the text that was read, for the diff in a refusal. */
  sources: SourceStore;
}

interface PartialRead {
  revision: string;
  ranges: LineRange[];
}

function mergeRanges(ranges: LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1] + 1) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** The hash of a partial read differs from `revision`, so that it is no proof of a whole read without its range. */
const getPartialHash = (revision: string): string => computeRevision(`partial ${revision}`);

/** The revision token of a partial read carries its line range (`28e848904287:1-1339`), for a write in another process. */
export const formatPartialRevision = (content: Content, range: LineRange): string =>
  `${getPartialHash(getContentRevision(content))}:${range.join("-")}`;

export const isWholeText = (content: Content, [from, to]: LineRange): boolean =>
  from <= 1 && to >= countLines(content.text);

function parseRevision(token: string): { hash: string; range?: LineRange } {
  const [, hash, from, to] = /^(\w+):(\d+)-(\d+)$/.exec(token.trim()) ?? [];
  return hash ? { hash, range: [Number(from), Number(to)] } : { hash: token.trim() };
}

export class ReadTracker {
  /** By part URI and requested version, so that reading the active text does not overwrite the entry of the draft. */
  readonly #fullReads = new LRUCache<string, string>({ max: 5000 });
  readonly #partialReads = new LRUCache<string, PartialRead>({ max: 500 });
  /** By part URI and hash of the routine's text. */
  readonly #writtenRoutines = new LRUCache<string, true>({ max: 2000 });

  /** The line ranges of one revision accumulate. */
  recordRead(part: Part, version: Version, content: Content, from: number, to: number): void {
    const key = `${part.uri}?${version}`;
    const hash = getContentRevision(content);
    const ranges = mergeRanges([...this.#getRanges(part, hash), [from, to]]);
    this.#partialReads.set(key, { revision: hash, ranges });
    if (isWholeText(content, ranges[0]!)) this.#fullReads.set(key, hash);
  }

  #getRanges({ uri }: Part, hash: string): LineRange[] {
    return [this.#partialReads.get(`${uri}?inactive`), this.#partialReads.get(`${uri}?active`)]
      .flatMap((read) => read?.revision === hash ? read.ranges : []);
  }

  recordWrite(part: Part, content: Content): void {
    this.#fullReads.delete(`${part.uri}?active`);
    this.#fullReads.set(`${part.uri}?inactive`, getContentRevision(content));
  }

  #getReadRevisions({ uri }: Part): string[] {
    return [this.#fullReads.get(`${uri}?inactive`), this.#fullReads.get(`${uri}?active`)].filter((each) =>
      each !== undefined
    );
  }

  /** Each revision of which this client has read or written lines. `expectedRevision` proves a read by another process. */
  listReads(part: Part, current: Content, expectedRevision?: string): PartialRead[] {
    const wholeText: LineRange = [1, Infinity];
    const expected = expectedRevision ? parseRevision(expectedRevision) : undefined;
    const expectedReads = !expected ? [] : [{
      revision: expected.range ? this.#resolveHash(part, current, expected.hash) : expected.hash,
      ranges: [expected.range ?? wholeText],
    }];
    return [
      ...expectedReads,
      ...["inactive", "active"].flatMap((version) => this.#partialReads.get(`${part.uri}?${version}`) ?? []),
      ...this.#getReadRevisions(part).map((revision) => ({ revision, ranges: [wholeText] })),
    ];
  }

  recordWrittenRoutine({ uri }: Part, hash: string): void {
    this.#writtenRoutines.set(`${uri}#${hash}`, true);
  }

  hasWrittenRoutine({ uri }: Part, hash: string): boolean {
    return this.#writtenRoutines.has(`${uri}#${hash}`);
  }

  hasReadRevision(part: Part, content: Content): boolean {
    return this.#getReadRevisions(part).includes(getContentRevision(content));
  }

  /** The revision that `hash` stands for. */
  #resolveHash({ uri }: Part, current: Content, hash: string): string {
    const reads = [this.#partialReads.get(`${uri}?inactive`), this.#partialReads.get(`${uri}?active`)];
    return [getContentRevision(current), ...reads.flatMap((read) => read?.revision ?? [])]
      .find((revision) => getPartialHash(revision) === hash) ?? hash;
  }

  /** For a client that passed the current revision. `range` is set if that came from a partial read. */
  async #assertKeepsUnreadLines(part: Part, current: Content, next: string, settings: Settings, range?: LineRange) {
    const ranges = this.#getRanges(part, getContentRevision(current));
    if (this.hasReadRevision(part, current) || !range && ranges.length === 0) return;
    if (range && ranges.length === 0) {
      const pages = loadPages(settings, part, getContentRevision(current));
      if (pages.some((page) => String(page) === String(range))) ranges.push(...pages);
    }
    const shownRanges = mergeRanges(range ? [...ranges, range] : ranges);
    const removed = await findRemovedLinesOutside(shownRanges, current.text, next);
    if (!removed) return;
    throw new Failure(
      "conflict",
      `Cannot replace ${getPartLabel(part)}: you have read lines ${
        shownRanges.map((each) => each.join("-")).join(", ")
      } ` +
        `of ${countLines(current.text)}, and the source would remove ${removed.lineCount} other line(s), ` +
        `starting at line ${removed.firstLine}`,
      { next: inputMessages.readRemainingLines, details: { wouldRemoveLines: removed.lineCount } },
    );
  }

  async assertMayReplace(part: Part, current: Content, next: string, options: ReplaceOptions) {
    const { expectedRevision, settings, sources } = options;
    if (hasNoCode(current.text) || isSameSource(current.text, next)) return;
    const expected = expectedRevision ? parseRevision(expectedRevision) : undefined;
    const currentRevision = getContentRevision(current);
    const provesNoLines = expected?.hash === getPartialHash(currentRevision) && !expected.range &&
      this.#getRanges(part, currentRevision).length === 0;
    const knownRevisions = expected && !provesNoLines
      ? [this.#resolveHash(part, current, expected.hash)]
      : this.#getReadRevisions(part);
    if (knownRevisions.includes(currentRevision)) {
      return await this.#assertKeepsUnreadLines(part, current, next, settings, expected?.range);
    }
    if (expected && !/^[\da-f]{12}$/.test(expected.hash)) {
      const value = JSON.stringify(expected.hash.slice(0, 60));
      throw new Failure(
        "conflict",
        `Cannot replace ${getPartLabel(part)}: expectedRevision ${value} is not the revision of a read result`,
        {
          next: changeMessages.readSourceFirst,
        },
      );
    }
    if (knownRevisions.length === 0) {
      throw new Failure("conflict", `Cannot replace ${getPartLabel(part)}: you have not read all of its current text`, {
        next: changeMessages.readSourceFirst,
      });
    }
    const earlier = sources.findByRevision(part.uri, knownRevisions[0]!);
    const [from, to] = earlier === undefined ? [current.text, next] : [earlier, current.text];
    const diffDescription = earlier === undefined ? "what your write would do to it" : "what has changed";
    throw new Failure(
      "conflict",
      `Cannot replace ${getPartLabel(part)}: it has changed since you read it. The diff shows ${diffDescription}`,
      {
        next: changeMessages.mergeConcurrentChange,
        details: { diff: await createDiff(from, to) },
      },
    );
  }
}
