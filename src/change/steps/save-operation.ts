// Saves one part: lock, read again, journal, save, unlock, read back. The syntax check runs concurrently with the lock request.
import { hasNoCode, isSameSource } from "../../abap/text.ts";
import { createFinding } from "../../adt/checks/findings.ts";
import type { CheckResult } from "../../adt/checks/syntax-check.ts";
import { isOutcomeUnknown } from "../../adt/errors.ts";
import { findDiscardedTexts } from "../../adt/objects/documents/discarded-texts.ts";
import { findDiscardedValues } from "../../adt/objects/documents/discarded-values.ts";
import { type PartState, readMetadata } from "../../adt/objects/metadata.ts";
import { getObjectLabel, getPartAddress, getPartLabel, type Part } from "../../adt/objects/object.ts";
import type { Lock } from "../../adt/session/lock.ts";
import type { Content } from "../../adt/source/content.ts";
import { getIdentity } from "../../adt/system.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { Failure, isFailure } from "../../base/failure.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import { changeMessages } from "../../messages/changes.ts";
import { dictionaryMessages } from "../../messages/dictionary.ts";
import { savedDefinitionMessages } from "../../messages/saved-definitions.ts";
import { type ChangeContext, prepareWrite } from "../change.ts";
import { checkForeignTextDrafts } from "../policy/text-drafts.ts";
import type { SaveRecord } from "../progress.ts";
import { assertCheckPassed, runSyntaxCheck } from "./check.ts";
import { createConcurrentSaveError, isSameSave, parseDocumentAuthor } from "./concurrent-save.ts";
import { createNoEffectError, executeWrite, requireEffect, throwIfLockRemains } from "./execute-write.ts";
import { readStateWithRetry } from "./read-back.ts";

/** The submitted text lets an undo recognize it in another layout. A larger text is identified by its revision only. */
const MAX_JOURNALLED_CHARS = 500_000;
/** Nobody can find, open and save a new object this quickly, so locking it sooner needs no author check. */
const MIN_FOREIGN_SAVE_MS = 1000;
const MAX_LISTED_TEXTS = 5;
/** The content of an object that does not exist yet. */
export const EMPTY_CONTENT: Content = { stored: "", text: "", exists: true };

interface StoredText {
  content: Content;
  /** What another user has saved since the unlock. */
  foreignContent?: Content;
}

export class SaveOperation {
  /** The save that was sent to SAP. */
  #submitted: SaveRecord | undefined;
  #isAcknowledged = false;
  #isIncludeAdded = false;
  #hadDraft = false;
  /** The read-back that starts as soon as SAP acknowledges the save. */
  #earlyReadBack: Promise<Content> | undefined;
  /** What SAP generated for the main part of an object that this change has created. */
  #generatedContent: Promise<Content> | undefined;
  #syntaxCheck: { text: string; result: Promise<CheckResult> } | undefined;

  constructor(
    private readonly context: ChangeContext,
    private readonly planned: SaveRecord,
    private readonly proposeSave: (before: Content) => Promise<SaveRecord>,
    private readonly checksSyntax: boolean,
  ) {}

  /** `isWholeText` is true if the caller wrote all of the new text. */
  async execute(isWholeText: boolean): Promise<void> {
    const { context, planned: { part } } = this;
    const { env, journal, progress } = context;
    if (this.checksSyntax) suppressUnhandledRejection(this.#checkSyntax(this.planned));
    if (this.planned.before === EMPTY_CONTENT && part.name === "main") {
      this.#generatedContent = suppressUnhandledRejection(context.objectStates.readFreshContent(part));
    }
    const result = await executeWrite(progress, {
      kind: "save",
      description: `save ${getPartLabel(part)}`,
      sendRequest: () => env.system.lockManager.runWithLock(part, (lock) => this.#saveUnderLock(lock)),
      wasSentUnderLock: () => this.#submitted !== undefined,
      readEffect: async () => this.#submitted ? await this.#readStoredText(this.#submitted) : "unchanged" as const,
    });
    if (result.status === "notApplied") {
      this.#recordNotSaved();
      if (isFailure(result.error, "notFound")) await this.#assertCreated();
    }
    const stored = requireEffect(result);
    if (stored === "unchanged") return;
    const { before, after } = this.#submitted!;
    if (!stored.foreignContent) {
      journal.appendEntry({ kind: "stored", uri: part.uri, revision: getContentRevision(stored.content) });
    }
    // An undo saves the active text and then the draft. Having once read the former is no proof for the latter.
    const previousSave = progress.saves.findLast((save) => save.part.uri === part.uri);
    const isKnownToClient = isWholeText ||
      (previousSave?.isKnownToClient ?? true) && env.readTracker.hasReadRevision(part, before);
    progress.saves.push({ part, before, after: stored.content, isKnownToClient });
    if (isKnownToClient) env.readTracker.recordWrite(part, stored.content);
    this.#trackOwnDraft(before, stored.content);
    throwIfLockRemains(result);
    if (stored.foreignContent) {
      throw await createConcurrentSaveError(part, after, stored.foreignContent, "their text has replaced this save");
    }
    if (part.kind.codec) assertTextsStored(part, after, stored.content);
  }

  /** A draft that an undo restores may be from another editor. */
  #trackOwnDraft(before: Content, stored: Content): void {
    const { context: { change, env, previousState }, planned: { part: { uri } } } = this;
    const { ownDraftRevisions } = env.changeHistory;
    const hadDraft = previousState.listStates().some(({ part, draft }) => draft && part.uri === uri);
    const isOwn = !change.undoes && (!hadDraft || ownDraftRevisions.get(uri) === getContentRevision(before));
    if (isOwn) ownDraftRevisions.set(uri, getContentRevision(stored));
    else ownDraftRevisions.delete(uri);
  }

  /** The save of a new object's main part replaces the read-back of its creation. */
  async #assertCreated(): Promise<void> {
    const { context: { env, journal, progress }, planned: { part: { object } } } = this;
    if (!progress.hasCreated(object) || progress.saves.some(({ part }) => part.object.uri === object.uri)) return;
    if (await readMetadata(env.adt, object).then(() => true, (error) => !isFailure(error, "notFound"))) return;
    journal.appendEntry({ kind: "void", of: "create", uri: object.uri });
    progress.revokeCreation(object);
    throw createNoEffectError(`create ${getObjectLabel(object)}`);
  }

  #checkSyntax({ part, after: { text } }: SaveRecord): Promise<CheckResult> {
    if (!this.#syntaxCheck || !isSameSource(this.#syntaxCheck.text, text)) {
      const version = this.context.plan.isNew(part.object) ? "inactive" : "active";
      this.#syntaxCheck = { text, result: runSyntaxCheck(this.context, [{ part, text, version }]) };
    }
    return this.#syntaxCheck.result;
  }

  /** Runs again if SAP reports that the lock was lost before it acted. */
  async #saveUnderLock(lock: Lock): Promise<void> {
    const { context, planned } = this;
    const { part } = planned;
    this.#recordNotSaved();
    const current = await this.#readUnderLock(part);
    const isAsPlanned = current.exists === planned.before.exists && current.stored === planned.before.stored;
    const save = isAsPlanned ? planned : await this.proposeSave(current);
    if (current !== EMPTY_CONTENT && isSameText(part, current, save.after)) {
      // Some types get their content with the creation.
      if (context.plan.isNew(part.object)) {
        context.journal.appendEntry({ kind: "stored", uri: part.uri, revision: getContentRevision(current) });
      }
      return;
    }
    if (this.checksSyntax) {
      const result = await this.#checkSyntax(save);
      assertCheckPassed(context, `the new text of ${getPartLabel(part)}`, result, [save], changeMessages.fixSyntax);
    }
    const transport = await context.transports.getRequestUnderLock(lock);
    await prepareWrite(context);
    await context.previousState.recordObject(part.object, [part]);
    const text = save.after.text.length <= MAX_JOURNALLED_CHARS ? save.after.text : undefined;
    context.journal.writeIntentEntry({ kind: "save", uri: part.uri, revision: getContentRevision(save.after), text });
    this.#submitted = save;
    if (!current.exists && part.kind.needsExplicitCreation) {
      await lock.addTestInclude(transport);
      this.#isIncludeAdded = true;
    }
    await lock.save(save.after.stored, transport).catch(async (error) => {
      // The refusal may be due to an include that SAP acknowledged without creating it.
      if (this.#isIncludeAdded && !isOutcomeUnknown(error)) {
        this.#isIncludeAdded = await context.objectStates.readFreshContent(part).then(
          ({ exists }) => exists,
          () => true,
        );
      }
      throw error;
    });
    this.#isAcknowledged = true;
    this.#earlyReadBack = suppressUnhandledRejection(
      readStateWithRetry(() => context.objectStates.readFreshContent(part)),
    );
    // Only the lock proves that a regenerated text is ours. Any other text is read concurrently with the unlock.
    if (isRewrittenOnSave(part)) await Promise.allSettled([this.#earlyReadBack]);
  }

  /** Uses the read session: a stateless request in the lock's own session would release the lock. */
  async #readUnderLock(part: Part): Promise<Content> {
    const { context } = this;
    const { object, kind } = part;
    if (context.plan.isNew(object)) return this.#readNewPart(part);
    const [current, metadata] = await Promise.all([
      context.objectStates.readFreshContent(part),
      context.objectStates.readFreshMetadata(object),
      checkForeignTextDrafts(context, part, { isUnderLock: true }),
    ]);
    this.#hadDraft = metadata.hasDraft;
    await context.authorizer.authorizeObject(object, kind.activatesAlone ? "none" : "changed");
    return current;
  }

  async #readNewPart(part: Part): Promise<Content> {
    const { env: { adt }, objectStates, progress } = this.context;
    const { object, kind } = part;
    const pendingRead = this.#generatedContent ?? suppressUnhandledRejection(objectStates.readFreshContent(part));
    if (!this.#generatedContent || progress.getMsSinceCreation(object) > MIN_FOREIGN_SAVE_MS) {
      const [{ parts }, { user }] = await Promise.all([readMetadata(adt, object), getIdentity(adt)]);
      const documentAuthor = kind.codec && await parseDocumentAuthor(part, await pendingRead);
      const author = [...parts.map(({ changedBy }) => changedBy), documentAuthor].find((name) => name && name !== user);
      if (author) {
        const message = `${author} saved ${getObjectLabel(object)} after this change created it`;
        throw new Failure("conflict", message, { next: changeMessages.mergeConcurrentChange });
      }
    }
    if (!this.#generatedContent || kind.codec || kind.convertBeforeSave) return pendingRead;
    // The generated text is needed only to recognize a save that had no effect.
    await Promise.allSettled([pendingRead]);
    return EMPTY_CONTENT;
  }

  #recordNotSaved(): void {
    const { context: { journal, progress }, planned: { part } } = this;
    if (!this.#submitted) return;
    // An added include is a change by itself: it leaves its class inactive, and in a request.
    if (this.#isIncludeAdded) progress.emptyIncludes.push(part);
    else journal.appendEntry({ kind: "void", of: "save", uri: part.uri });
    this.#submitted = undefined;
  }

  /** Returns `undefined` if the part still holds its previous text. */
  async #readStoredText({ part, before, after }: SaveRecord): Promise<StoredText | undefined> {
    const { objectStates, plan, progress } = this.context;
    const pendingRead = this.#earlyReadBack ?? objectStates.readFreshContent(part);
    this.#earlyReadBack = undefined;
    const content = await pendingRead;
    if (isSameText(part, content, after)) return { content };
    const previous = before === EMPTY_CONTENT ? await this.#generatedContent?.catch(() => undefined) : before;
    if (content.exists && !before.exists && hasNoCode(content.text) && !isSameSave(part, after, content)) {
      this.#isIncludeAdded = true;
      return undefined;
    }
    if (previous && isSameText(part, content, previous)) {
      const mayBeNormalized = plan.isNew(part.object) || this.#hadDraft || part.object.type.alwaysActive
        ? isSameSave(part, after, content) && (isRewrittenOnSave(part) || plan.isNew(part.object))
        : (await this.#readPartState(part))?.hasDraft;
      if (!mayBeNormalized) return undefined;
      if (!isSameSave(part, after, content)) {
        const warning = `SAP saved ${getPartLabel(part)} with its previous text, and discarded the difference`;
        progress.warnings.push(createFinding("W", warning, getPartAddress(part)));
      }
      return { content };
    }
    if (isSameSave(part, after, content) || part.kind.regenerated) return { content };
    if (!this.#isAcknowledged) {
      const message = "the stored source matches neither the previous nor the submitted source";
      throw new Failure("unreadable", message, { next: changeMessages.readStateBeforeRetry });
    }
    if (part.kind.codec) return { content };
    // SAP has reassembled the text, or another user has saved since the unlock.
    const [state, { user }] = await Promise.all([this.#readPartState(part), getIdentity(this.context.env.adt)]);
    return state?.changedBy === user ? { content } : { content: after, foreignContent: content };
  }

  async #readPartState({ object, name }: Part): Promise<PartState | undefined> {
    const { parts } = await readMetadata(this.context.env.adt, object);
    return parts.find((state) => state.name === name);
  }
}

function assertTextsStored(part: Part, submitted: Content, stored: Content): void {
  const { verifiesValues } = part.kind;
  const discarded = (verifiesValues ? findDiscardedValues : findDiscardedTexts)(submitted.text, stored.text);
  if (discarded.length === 0) return;
  const listed = discarded.slice(0, MAX_LISTED_TEXTS).join(", ") + (discarded.length > MAX_LISTED_TEXTS ? ", …" : "");
  throw new Failure("sap", `SAP saved ${getPartLabel(part)} without ${listed}`, {
    next: verifiesValues ? savedDefinitionMessages.compareStoredDefinition : dictionaryMessages.useMasterLanguage,
  });
}

const isRewrittenOnSave = ({ kind }: Part) => Boolean(kind.regenerated || kind.codec);

const isSameText = ({ kind }: Part, a: Content, b: Content) =>
  kind.verbatim
    ? a.text === b.text || Boolean(kind.isEmpty?.(a.text) && kind.isEmpty(b.text))
    : isSameSource(a.text, b.text);
