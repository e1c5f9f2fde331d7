// Reads back what an activation did: which objects are still inactive, and whose text is active.
import { type InactiveEntry, listInactiveObjects } from "../../adt/checks/activation.ts";
import { isTopInclude } from "../../adt/objects/members.ts";
import { type Metadata, type PartState, readMetadata } from "../../adt/objects/metadata.ts";
import {
  getLockTargetUri,
  getObjectLabel,
  isWithinLockTarget,
  type Part,
  type SapObject,
} from "../../adt/objects/object.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import { type Content, readContent } from "../../adt/source/content.ts";
import { hasInactiveTextPool } from "../../adt/source/text-pool.ts";
import { getIdentity } from "../../adt/system.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { changeMessages } from "../../messages/changes.ts";
import type { ChangeContext } from "../change.ts";
import { createConcurrentSaveError, isSameSave, parseDocumentAuthor, recordStoredText } from "./concurrent-save.ts";

/** A draft that the activation is expected to make active. */
export interface ExpectedDraft {
  part: Part;
  content: Content;
}

export interface ActivationScope {
  /** The objects that are activated whole. */
  objects: SapObject[];
  /** The parts that are activated apart from their object. */
  separateParts: Part[];
  expectedDrafts: ExpectedDraft[];
  /** By object URI. Absent for a new object. */
  previousMetadata: Map<string, Metadata>;
}

export interface ActivationState {
  /** The entries of SAP's inactive list that belong to the scope. */
  entries: InactiveEntry[];
  inactiveNames: string[];
  /** The active text of each expected draft, by part URI. */
  activeContents: Map<string, Content | undefined>;
  /** By object URI. */
  metadata: Map<string, Metadata>;
  user: string | undefined;
}

export const getListedObject = ({ uri }: InactiveEntry): SapObject | undefined => tryParsePartUri(uri)?.object;

/** SAP also lists whatever else is inactive in the request. A member needs its group's frame, but not its siblings. */
export function filterRelatedEntries(entries: InactiveEntry[], objects: SapObject[]): InactiveEntry[] {
  const objectUris = new Set(objects.map(({ uri }) => uri));
  const groupUris = new Set(objects.flatMap(({ group }) => group?.uri ?? []));
  return entries.filter((entry) => {
    const listed = getListedObject(entry);
    if (!listed) return false;
    const frameUri = isTopInclude(listed) ? listed.group!.uri : listed.uri;
    return objectUris.has(listed.uri) || objectUris.has(listed.group?.uri ?? "") || groupUris.has(frameUri);
  });
}

/** All requests are concurrent, so the read-back costs one round trip. */
export async function readActivationState(
  context: ChangeContext,
  scope: ActivationScope,
  { readsInactiveList }: { readsInactiveList: boolean },
): Promise<ActivationState> {
  const { env: { adt }, objectStates } = context;
  const { objects, separateParts, expectedDrafts } = scope;
  const needsList = readsInactiveList || separateParts.length > 0 || objects.some(({ type }) => type.hasMembers);
  const [{ user }, allEntries, metadata, activeContents, inactivePools] = await Promise.all([
    getIdentity(adt),
    needsList ? listInactiveObjects(adt) : [],
    Promise.all(objects.map(async (object) => [object.uri, await objectStates.readFreshMetadata(object)] as const)),
    Promise.all(expectedDrafts.map(async ({ part }) => {
      const content = await readContent(adt, part, "active", "bypass").catch(ignoreFailureKinds("notFound"));
      return [part.uri, content] as const;
    })),
    Promise.all(separateParts.map((part) => hasInactiveTextPool(adt, part))),
  ]);
  const state = { metadata: new Map(metadata), activeContents: new Map(activeContents), user };
  const entries = filterRelatedEntries(allEntries, objects);
  // An object's metadata takes precedence over the inactive list, which can retain an active function group.
  const inactiveMembers = entries.flatMap((entry) => getListedObject(entry) ?? [])
    .filter(({ uri, group }) => !state.metadata.has(uri) && state.metadata.has(group?.uri ?? ""));
  const partsWithDrafts = separateParts.filter((part, index) =>
    inactivePools[index] ?? (
      allEntries.some(({ uri }) => isWithinLockTarget(part, uri)) ||
      expectedDrafts.some((draft) =>
        getLockTargetUri(draft.part) === getLockTargetUri(part) && !isDraftActive(state, draft)
      )
    )
  );
  const superseded = await Promise.all(partsWithDrafts.map((part) => hasLaterDraft(context, scope, state, part)));
  const inactiveSeparateParts = partsWithDrafts.filter((_, index) => !superseded[index]);
  const inactive = [
    ...objects.filter((object) => isStillInactive(scope, state, object)),
    ...inactiveMembers,
    ...inactiveSeparateParts.map(({ object }) => object),
  ];
  return { ...state, entries, inactiveNames: [...new Set(inactive.map(({ name }) => name))] };
}

type ReadState = Pick<ActivationState, "metadata" | "activeContents" | "user">;

function isDraftActive({ activeContents }: ReadState, { part, content }: ExpectedDraft): boolean {
  const active = activeContents.get(part.uri);
  return active !== undefined && isSameSave(part, content, active);
}

/** Whether the expected texts of a separate part are active, and its draft is one that was saved afterwards. */
async function hasLaterDraft(
  { objectStates }: ChangeContext,
  scope: ActivationScope,
  state: ReadState,
  part: Part,
): Promise<boolean> {
  const expected = scope.expectedDrafts.filter((draft) => getLockTargetUri(draft.part) === getLockTargetUri(part));
  if (!expected.every((draft) => isDraftActive(state, draft))) return false;
  const isReplaced = async ({ part, content }: ExpectedDraft) =>
    !isSameSave(part, content, await objectStates.readFreshContent(part));
  return (await Promise.all(expected.map(isReplaced))).includes(true);
}

/** The parts that another user has saved since the metadata was read before the activation. */
function listForeignSaves(scope: ActivationScope, state: ReadState, object: SapObject): PartState[] {
  const previous = scope.previousMetadata.get(object.uri);
  return state.metadata.get(object.uri)!.parts.filter(({ name, changedBy, changedAt }) => {
    const before = previous?.parts.find((each) => each.name === name);
    return changedBy && changedBy !== state.user && (before?.changedBy !== changedBy || before.changedAt !== changedAt);
  });
}

/** A draft that another user saved after the activation does not make the activation a failure. */
function isStillInactive(scope: ActivationScope, state: ReadState, object: SapObject): boolean {
  const drafts = state.metadata.get(object.uri)!.parts.filter(({ hasDraft }) => hasDraft);
  if (drafts.length === 0) return false;
  const foreignSaves = listForeignSaves(scope, state, object);
  const expected = scope.expectedDrafts.filter(({ part }) => part.object.uri === object.uri);
  return !drafts.every((draft) => foreignSaves.includes(draft)) ||
    !expected.every((each) => isDraftActive(state, each));
}

/** Throws if the activation made another editor's text active. Call only if nothing is still inactive. */
export async function assertExpectedTextsActive(
  context: ChangeContext,
  scope: ActivationScope,
  state: ActivationState,
): Promise<void> {
  const conflicts: Failure[] = [];
  for (const draft of scope.expectedDrafts) {
    const { part, content } = draft;
    const active = state.activeContents.get(part.uri);
    if (!active) continue;
    if (isDraftActive(state, draft) || await isRewrittenByActivation(context, draft, active)) {
      recordStoredText(context, part, content, active);
      continue;
    }
    const conflict = await createConcurrentSaveError(part, content, active, "their text is now active");
    conflicts.push(conflict);
    // For a part that this change saved, the rollback finds the other text by itself.
    if (!context.progress.saves.some((save) => save.part.uri === part.uri)) {
      context.progress.foreignActivations.push({ object: part.object, message: conflict.message });
    }
  }
  if (conflicts[0]) throw conflicts[0];
  for (const object of scope.objects) {
    const previousParts = scope.previousMetadata.get(object.uri)?.parts;
    // A draft that this change did not save was read after its author was authorized, and may be a later one.
    const isExpected = ({ name, changedBy }: PartState) => {
      const isThisPart = ({ part }: { part: Part }) => part.object.uri === object.uri && part.name === name;
      return context.progress.saves.some(isThisPart) || scope.expectedDrafts.some(isThisPart) &&
          previousParts?.find((each) => each.name === name)?.changedBy === changedBy;
    };
    const foreign = listForeignSaves(scope, state, object).find((each) => !each.hasDraft && !isExpected(each));
    if (!foreign) continue;
    const message = `${foreign.changedBy} saved ${getObjectLabel(object)} (${foreign.name}) during this change, ` +
      "and their text is now active";
    context.progress.foreignActivations.push({ object, message });
    throw new Failure("conflict", message, { next: changeMessages.mergeConcurrentChange });
  }
}

/** SAP may complete a definition when it activates it. That loses no data, and keeps the author. */
async function isRewrittenByActivation(
  { env: { adt } }: ChangeContext,
  { part, content }: ExpectedDraft,
  active: Content,
): Promise<boolean> {
  const { object, kind } = part;
  if (!kind.codec && !kind.regenerated || kind.activatesAlone) return false;
  if (part.name === "main" && object.type.detectDataLoss?.(content.text, active.text).length) return false;
  // Metadata that was read concurrently with `active` can be older than it.
  const author = await parseDocumentAuthor(part, active) ?? (await readMetadata(adt, object)).changedBy;
  return author === (await getIdentity(adt)).user;
}
