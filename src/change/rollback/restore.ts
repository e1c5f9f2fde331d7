// The steps that revert the effect of a change on one object. Undo and rollback both use them.
import { createDiff } from "../../abap/diff.ts";
import { hasNoCode, hasSameTokens, isSameSource } from "../../abap/text.ts";
import { createFinding } from "../../adt/checks/findings.ts";
import type { AdtClient } from "../../adt/client.ts";
import { isOutcomeUnknown } from "../../adt/errors.ts";
import { type Metadata, readMetadata } from "../../adt/objects/metadata.ts";
import {
  type Creation,
  getObjectLabel,
  getPart,
  getPartAddress,
  getPartLabel,
  type Part,
  type SapObject,
} from "../../adt/objects/object.ts";
import { createRevertedContent, parseContent } from "../../adt/source/content.ts";
import { getIdentity } from "../../adt/system.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { Failure, ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { changeMessages } from "../../messages/changes.ts";
import { undoMessages } from "../../messages/undo.ts";
import type { Step } from "../change.ts";
import { RESPONSIBLE_ATTRIBUTE } from "../journal/deleted-object.ts";
import { type ObjectEffect, type PartEffect, wasNeverActive } from "../journal/effects.ts";
import { parseDocumentAuthor } from "../steps/concurrent-save.ts";
import { createCreationStep } from "../steps/create.ts";
import { createDeleteStep, type DeletionGuard } from "../steps/delete.ts";
import { createMoveStep } from "../steps/move.ts";
import { createSetAttributesStep } from "../steps/set-attributes.ts";
import { createWriteStep } from "../steps/write.ts";

/** The steps for one object, in the order in which the stages run across all objects. */
export interface Restoration {
  object: SapObject;
  effect: ObjectEffect;
  /** Recreates a deleted object. */
  recreation: Step[];
  /** Saves the previous active texts. */
  beforeActivation: Step[];
  activate: Part[];
  /** Saves the previous drafts. */
  afterActivation: Step[];
  /** Restores the package, and then the other attributes. They run one after the other. */
  attributes: Step[];
  /** Deletes an object that the change created. */
  removal: Step[];
}

function createConflictFailure(part: Part, diff?: string): Failure {
  return new Failure(
    "conflict",
    `Someone has changed ${getPartLabel(part)} since${diff ? ". The diff shows what the undo would do" : ""}`,
    { next: changeMessages.revertWithEdit, details: { diff } },
  );
}

function createRestoreTextStep(effect: PartEffect, stored: string, isRecreated: boolean): Step {
  const { part, revisions, before, unverifiedText } = effect;
  return createWriteStep(part, {
    async apply(current) {
      const previous = await createRevertedContent(part, current, stored);
      const isPartlyRestored = async () =>
        before?.active != null && isSameSource((await parseContent(part, before.active)).text, current.text);
      const isJournalledText = revisions.includes(getContentRevision(current)) ||
        unverifiedText !== undefined && hasSameTokens(unverifiedText, current.text) ||
        // The initial text of an include that the change added.
        before?.active === "" && hasNoCode(current.text);
      if (isRecreated || isJournalledText || await isPartlyRestored()) return previous;
      throw createConflictFailure(part, await createDiff(current.text, previous.text));
    },
  }, { checkSyntax: false });
}

/** The author is stored before the save, so that no interruption leaves another user's draft as the user's own. */
function createRestoreDraftStep(effect: PartEffect, stored: string, isRecreated: boolean): Step {
  const { part, before } = effect;
  const step = createRestoreTextStep(effect, stored, isRecreated);
  const author = before?.foreignAuthor;
  if (author === undefined) return step;
  return {
    ...step,
    async apply(context) {
      const revision = getContentRevision(await parseContent(part, stored));
      context.env.system.draftAuthorStore.saveAuthor(part, revision, author);
      await step.apply(context);
      const warning = `The restored draft of ${getPartLabel(part)} was written by ${author || "another user"}, ` +
        "but SAP lists it under your user";
      context.progress.warnings.push(createFinding("W", warning, getPartAddress(part)));
    },
  };
}

/** The undo of a change that only saved drafts must not replace a text that another editor has activated since. */
function createStillInactiveCheck(object: SapObject, parts: PartEffect[]): Step {
  const drafts = object.type.alwaysActive ? [] : parts.filter(({ part }) => !part.kind.activatesAlone);
  return {
    objects: [object],
    plan: ({ objectStates }) =>
      awaitAllResults(drafts.map(async ({ part, before }) => {
        const [{ parts: states }, { text }] = await Promise.all([
          objectStates.readMetadata(object),
          objectStates.readContent(part),
        ]);
        if (states.find(({ name }) => name === part.name)?.hasDraft !== false) return;
        const previousText = before!.active ? (await parseContent(part, before!.active)).text : "";
        if (isSameSource(text, previousText) || !previousText && hasNoCode(text)) return;
        throw createConflictFailure(part, await createDiff(text, previousText));
      })),
    apply: () => Promise.resolve(),
  };
}

/** True for the text that SAP generates for a new class include, or for the top include of a new group. */
const isInitialInclude = (text: string) =>
  hasNoCode(text.replace(/^(FUNCTION-POOL [\w/]+\.|\* INCLUDE \S+\.\.\.) *(".*)?$/gim, ""));

/** How `metadata` shows that the created object was moved or replaced. `text` is that of its main part. */
function describeChangedAttribute(
  { object, created }: ObjectEffect,
  metadata: Metadata,
  text: string,
  user: string | undefined,
): string | undefined {
  if (created?.package && metadata.package && created.package.toUpperCase() !== metadata.package) {
    return `it is in package ${metadata.package}, but was created in ${created.package}`;
  }
  // SAP can truncate or ignore a description, and derives that of a definition by itself.
  const { description, changedBy } = metadata;
  const isDerived = text.includes(description) || getPart(object).kind.language !== "abap" && changedBy === user;
  return !created?.description || created.description.trim().startsWith(description.trim()) || isDerived
    ? undefined
    : `its description is "${description}", but was "${created.description}"`;
}

/** Refuses to delete a created object that another editor has changed since. */
function createUnchangedCheck(adt: AdtClient, effect: ObjectEffect): DeletionGuard {
  const { object, created, parts } = effect;
  return async (part, content, metadata) => {
    const { hasDraft, changedBy, description } = metadata;
    const difference = part.uri === getPart(object).uri &&
      describeChangedAttribute(effect, metadata, content.text, (await getIdentity(adt)).user);
    if (difference) {
      throw new Failure("conflict", `Someone has changed ${getObjectLabel(object)} since: ${difference}`, {
        next: undoMessages.deleteOrEdit,
      });
    }
    const journalled = parts.get(part.uri);
    if (journalled?.revisions.includes(getContentRevision(content))) {
      // A text that the change only read after the creation may already have been another user's.
      if (journalled.saved || [(await getIdentity(adt)).user, ""].includes(changedBy)) return;
      throw createConflictFailure(part);
    }
    if (part.uri !== getPart(object).uri) {
      // A document has more fields than its text shows, so its author counts too.
      const author = await parseDocumentAuthor(part, content);
      const isForeign = author !== undefined && author !== (await getIdentity(adt)).user;
      if (!isForeign && (part.kind.isEmpty ?? isInitialInclude)(content.text)) return;
      throw createConflictFailure(part);
    }
    // The journal lacks the content that SAP generated. For some types, SAP ignores the description of a creation.
    const isInitialObject = (hasDraft || object.type.alwaysActive) &&
      [created?.description, ""].includes(description) && changedBy === (await getIdentity(adt)).user;
    if (!isInitialObject || journalled?.isVerified) throw createConflictFailure(part);
  };
}

/** SAP may refuse the previous responsible user, who may no longer exist. That must not make the undo impossible. */
function createRecreationStep(object: SapObject, creation: Creation): Step {
  const step = createCreationStep(object, creation, { checkExistsFirst: false });
  const { [RESPONSIBLE_ATTRIBUTE]: responsible, ...attributes } = creation.attributes ?? {};
  return {
    ...step,
    apply: (context) =>
      step.apply(context).catch(async (error) => {
        const isRefusal = isFailure(error, "sap") && !isOutcomeUnknown(error) && !context.progress.hasCreated(object);
        if (!isRefusal || !responsible || responsible === (await getIdentity(context.env.adt)).user) throw error;
        const fallback = createCreationStep(object, { ...creation, attributes }, { checkExistsFirst: false });
        await fallback.plan(context);
        await fallback.apply(context);
      }),
  };
}

function createAttributeSteps({ object, attributeChange }: ObjectEffect): Step[] {
  if (!attributeChange) return [];
  const { package: oldPackage, ...values } = attributeChange.before;
  return [
    ...oldPackage ? [createMoveStep(object, oldPackage, attributeChange)] : [],
    ...Object.keys(values).length ? [createSetAttributesStep(object, values, attributeChange.after)] : [],
  ];
}

/** The journal of an interrupted change cannot tell whether its last creation or deletion happened, so SAP is asked. */
export async function planRestoration(adt: AdtClient, effect: ObjectEffect): Promise<Restoration> {
  const { object, created, deleted } = effect;
  const noSteps = {
    object,
    effect,
    recreation: [],
    beforeActivation: [],
    activate: [],
    afterActivation: [],
    attributes: createAttributeSteps(effect),
    removal: [],
  };
  // The activation that follows a change of attributes has made no text active.
  if (effect.attributeChange && ![...effect.parts.values()].some(({ saved }) => saved)) return noSteps;
  const exists = !created && !deleted || Boolean(await readMetadata(adt, object).catch(ignoreFailureKinds("notFound")));
  if (created) {
    return { ...noSteps, removal: exists ? [createDeleteStep(object, createUnchangedCheck(adt, effect))] : [] };
  }
  const isRecreated = !exists;
  const parts = [...effect.parts.values()].filter(({ before }) => before);
  // SAP cannot discard a draft. Only an activation of the previous text removes one.
  const needsActivation = !wasNeverActive(effect) &&
    (isRecreated || effect.activated || parts.some(({ saved, before }) => saved && before!.draft === undefined));
  return {
    ...noSteps,
    recreation: isRecreated ? [createRecreationStep(object, deleted!.creation)] : [],
    beforeActivation: !needsActivation ? [] : [
      ...isRecreated || effect.activated ? [] : [createStillInactiveCheck(object, parts)],
      ...parts.map((state) => createRestoreTextStep(state, state.before!.active!, isRecreated)),
    ],
    activate: !needsActivation ? [] : parts.length ? parts.map(({ part }) => part) : [getPart(object)],
    afterActivation: parts.flatMap((state) => {
      const stored = state.before!.draft ?? (needsActivation ? null : state.before!.active);
      return stored === null ? [] : [createRestoreDraftStep(state, stored, isRecreated)];
    }),
  };
}
