// SAP's lock ends with each save, so another editor can save before the change has activated its own text.
import { createDiff } from "../../abap/diff.ts";
import { hasSameTokens } from "../../abap/text.ts";
import { getPartLabel, type Part } from "../../adt/objects/object.ts";
import type { Content } from "../../adt/source/content.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { Failure } from "../../base/failure.ts";
import { parseXml } from "../../base/xml.ts";
import { changeMessages } from "../../messages/changes.ts";
import type { ChangeContext } from "../change.ts";

/** Whether `actual` is `expected`, apart from what SAP changes by itself. */
export function isSameSave({ kind }: Part, expected: Content, actual: Content): boolean {
  const normalize = kind.normalizeForComparison;
  if (kind.codec || kind.verbatim) {
    return (normalize?.(expected.text) ?? expected.text) === (normalize?.(actual.text) ?? actual.text);
  }
  return hasSameTokens(expected.text, actual.text) ||
    normalize !== undefined && hasSameTokens(normalize(expected.text), normalize(actual.text));
}

/** The last author that an XML document names. The metadata of its object may be older, or not cover the part. */
export async function parseDocumentAuthor({ kind }: Part, { stored }: Content): Promise<string | undefined> {
  return kind.codec && (await parseXml(stored))?.getAttribute("changedBy") || undefined;
}

export async function createConcurrentSaveError(
  part: Part,
  expected: Content,
  actual: Content,
  consequence: string,
): Promise<Failure> {
  const message = `Someone else saved ${getPartLabel(part)} during this change, and ${consequence}. ` +
    "The diff shows how their text differs from the expected text";
  const diff = await createDiff(expected.text, actual.text);
  return new Failure("conflict", message, { next: changeMessages.mergeConcurrentChange, details: { diff } });
}

/** Reads the draft of `part` again, and throws unless it is still `expected`. */
export async function assertDraftUnchanged(context: ChangeContext, part: Part, expected: Content): Promise<void> {
  const actual = await context.objectStates.readFreshContent(part);
  if (!isSameSave(part, expected, actual)) {
    throw await createConcurrentSaveError(part, expected, actual, "nothing was activated");
  }
  recordStoredText(context, part, expected, actual);
}

/** Journals SAP's own rewrite of a text, so that an undo does not take it for another user's work. */
export function recordStoredText(
  { env, journal, progress }: ChangeContext,
  part: Part,
  expected: Content,
  actual: Content,
): void {
  if (actual.text === expected.text) return;
  journal.appendEntry({ kind: "stored", uri: part.uri, revision: getContentRevision(actual) });
  const save = progress.saves.findLast((each) => each.part.uri === part.uri);
  if (save) save.after = actual;
  if (env.readTracker.hasReadRevision(part, expected)) env.readTracker.recordWrite(part, actual);
}
