// Formats the diffs of a review, and fits them into the output budget.
import { createDiff } from "../../abap/diff.ts";
import { countLines, hasNoCode } from "../../abap/text.ts";
import type { ReviewedObject, ReviewedPart } from "../../adt/review/review.ts";

interface PartDiff {
  text: string;
  addedLines: number;
  removedLines: number;
  /** The call that returns what `text` shows. */
  call: Record<string, string>;
  /** False if there are too many changes to compare. */
  isComplete: boolean;
}

export interface ObjectDiff {
  object: ReviewedObject;
  parts: PartDiff[];
}

function countUnmatchedLines(text: string, otherText: string): number {
  const otherLines = new Set(otherText.split("\n"));
  return text.split("\n").filter((line) => !otherLines.has(line)).length;
}

/** Undefined if the part is unchanged, or has only default content. */
async function diffPart(reviewed: ReviewedPart, { state }: ReviewedObject): Promise<PartDiff | undefined> {
  const { label, part, text, baseline, releasedVersion, isVersioned } = reviewed;
  const version = releasedVersion?.id ?? "active";
  const readCall: PartDiff["call"] = {
    tool: releasedVersion ? "adt_get_versions" : "adt_read_source",
    objectUri: label,
    // A part with a draft may have no active version.
    ...reviewed.draftAuthor === undefined && { version },
  };
  if (!baseline) {
    if (part.name !== "main" && (part.kind.isEmpty?.(text) ?? hasNoCode(text))) return undefined;
    const isNew = state === "new" || state === "compared" && isVersioned;
    const heading = `=== ${label} (${isNew ? "new" : "current content; no released version to compare with"})`;
    return {
      text: `${heading}\n${text.trimEnd().replace(/^/gm, isNew ? "+" : " ")}`,
      addedLines: isNew ? countLines(text.trimEnd()) : 0,
      removedLines: 0,
      call: readCall,
      isComplete: true,
    };
  }
  const normalizeText = part.kind.codec && part.kind.normalizeForComparison || ((each: string) => each);
  if (normalizeText(baseline.text) === normalizeText(text)) return undefined;
  const diff = await createDiff(baseline.text, text, Infinity);
  if (!diff) return undefined;
  const lines = diff.split("\n");
  const isComplete = !lines.at(-1)!.startsWith("[");
  const countBySign = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  const { id, transport } = baseline.version;
  return {
    text: `=== ${label} (against version ${id}${transport ? ` of ${transport}` : ""})\n${diff}`,
    addedLines: isComplete ? countBySign("+") : countUnmatchedLines(text, baseline.text),
    removedLines: isComplete ? countBySign("-") : countUnmatchedLines(baseline.text, text),
    call: isComplete ? { tool: "adt_get_versions", objectUri: label, version: id, diffTo: version } : readCall,
    isComplete,
  };
}

export async function diffObject(object: ReviewedObject): Promise<ObjectDiff> {
  const parts = await Promise.all(object.parts.map((part) => diffPart(part, object)));
  return { object, parts: parts.filter((part) => part !== undefined) };
}

function summarizeObject({ object: { label, state }, parts }: ObjectDiff, shownParts: Set<PartDiff>) {
  const sumLines = (key: "addedLines" | "removedLines") => parts.reduce((sum, part) => sum + part[key], 0) || undefined;
  const calls = parts.filter((part) => !shownParts.has(part)).map(({ call }) => call);
  const hasChangedLines = Boolean(sumLines("addedLines") ?? sumLines("removedLines"));
  return {
    object: label,
    status: state !== "compared" ? state : hasChangedLines ? "changed" : parts.length ? "sourceUnchanged" : "unchanged",
    added: sumLines("addedLines"),
    removed: sumLines("removedLines"),
    diffOmitted: calls.length ? calls : undefined,
  };
}

/** Shows whole diffs only, the smallest first, so that the summaries and the text together fit in `maxChars`. */
export function fitDiffs(diffs: ObjectDiff[], maxChars: number, maxTextChars: number) {
  const shownParts = new Set<PartDiff>();
  const summarizeObjects = () => diffs.map((diff) => summarizeObject(diff, shownParts));
  const allParts = diffs.flatMap(({ parts }) => parts);
  let remainingChars = maxChars - JSON.stringify(summarizeObjects()).length;
  let remainingTextChars = maxTextChars;
  for (const part of allParts.filter(({ isComplete }) => isComplete).sort((a, b) => a.text.length - b.text.length)) {
    remainingChars -= part.text.length + 1 - JSON.stringify(part.call).length;
    remainingTextChars -= part.text.length + 1;
    if (remainingChars < 0 || remainingTextChars < 0) break;
    shownParts.add(part);
  }
  const text = allParts.filter((part) => shownParts.has(part)).map((part) => part.text).join("\n");
  return { objects: summarizeObjects(), text };
}
