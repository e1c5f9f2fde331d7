// Deletes an object, after journalling everything needed to recreate it.
import { listMembers } from "../../adt/objects/members.ts";
import { type Metadata, readMetadata } from "../../adt/objects/metadata.ts";
import { getObjectLabel, getPart, getParts, type Part, type SapObject } from "../../adt/objects/object.ts";
import type { Lock } from "../../adt/session/lock.ts";
import type { Content } from "../../adt/source/content.ts";
import { isTextPart } from "../../adt/source/text-pool.ts";
import { reportProgress } from "../../base/call-context.ts";
import { Failure, getErrorMessage, ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { changeMessages } from "../../messages/changes.ts";
import { questionMessages } from "../../messages/questions.ts";
import { type ChangeContext, prepareWrite, type Step } from "../change.ts";
import { createDeleteEntry } from "../journal/deleted-object.ts";
import type { Entry } from "../journal/entries.ts";
import { checkDataLoss } from "../policy/data-loss.ts";
import { checkForeignTextDrafts } from "../policy/text-drafts.ts";
import { executeWrite, requireEffect, throwIfLockRemains } from "./execute-write.ts";
import { addUnpublishing } from "./publish.ts";

const MAX_LISTED_LOSSES = 30;

/** Throws if this content must not be deleted. */
export type DeletionGuard = (part: Part, content: Content, metadata: Metadata) => Promise<void>;

export function createDeleteStep(object: SapObject, assertDeletable?: DeletionGuard): Step {
  async function journalObject(context: ChangeContext, each: SapObject): Promise<Entry> {
    const [metadata] = await Promise.all([
      context.objectStates.readFreshMetadata(each),
      checkTextDrafts(context, each, { isUnderLock: true }),
    ]);
    await context.authorizer.authorizeObject(each, "deleted");
    const parts = getParts(each).filter(({ name, kind }) =>
      !kind.language || metadata.parts.some((state) => state.name === name)
    );
    const contents = await awaitAllResults(parts.map((part) => context.objectStates.readFreshContent(part)));
    for (const [index, part] of parts.entries()) await assertDeletable?.(part, contents[index]!, metadata);
    await prepareWrite(context);
    await context.previousState.recordObject(each, parts.filter((_, index) => contents[index]!.exists));
    return createDeleteEntry(each, metadata, contents[0]?.text);
  }

  async function assertUnchanged(context: ChangeContext, metadata: Metadata): Promise<void> {
    const main = getPart(object);
    await assertDeletable?.(main, await context.objectStates.readContent(main), metadata);
  }

  const step: Step = {
    objects: [object],
    plan(context) {
      context.env.system.lockManager.prepareSession();
      const authorization = context.authorizer.authorizeObject(object, "deleted");
      return awaitAllResults<unknown>([
        authorization,
        authorization.then(() => context.transports.assignRequest(object)),
        checkDataLoss(context, object, "deletion"),
        checkUnrecoverableData(context, object),
        checkTextDrafts(context, object, { isUnderLock: false }),
      ]);
    },
    async apply(context) {
      reportProgress(`Deleting ${getObjectLabel(object)}`);
      const { env: { adt, system }, journal, progress } = context;
      let submitted: SapObject[] = [];
      const voidDeleteEntries = () =>
        submitted.splice(0).forEach(({ uri }) => journal.appendEntry({ kind: "void", of: "delete", uri }));
      const deleteUnderLock = async (lock: Lock) => {
        voidDeleteEntries();
        const objects = [object, ...await listMembers(adt, object)];
        const entries = await awaitAllResults(objects.map((each) => journalObject(context, each)));
        const transport = await context.transports.getRequestUnderLock(lock);
        for (const entry of entries) journal.writeIntentEntry(entry);
        submitted = objects;
        await lock.deleteObject(transport);
      };
      const result = await executeWrite(progress, {
        kind: "deletion",
        description: `delete ${getObjectLabel(object)}`,
        sendRequest: () => system.lockManager.runWithLock(getPart(object), deleteUnderLock),
        wasSentUnderLock: () => submitted.length > 0,
        verifiesRefusal: true,
        readEffect: async () =>
          await readMetadata(adt, object).catch(ignoreFailureKinds("notFound")) ? undefined : true,
      });
      if (result.status === "notApplied") {
        // 7.50 refuses the deletion of a CDS view that is in use with HTTP 404.
        const isRefusal = submitted.length > 0 && isFailure(result.error, "notFound");
        voidDeleteEntries();
        if (isRefusal) {
          throw new Failure("sap", getErrorMessage(result.error), {
            next: changeMessages.removeUsages,
            cause: result.error,
          });
        }
      }
      requireEffect(result);
      progress.deleted.push(object);
      throwIfLockRemains(result);
    },
  };
  return object.type.isPublishable ? addUnpublishing(object, step, assertUnchanged) : step;
}

async function checkTextDrafts(context: ChangeContext, object: SapObject, options: { isUnderLock: boolean }) {
  const textPart = getParts(object).find(isTextPart);
  if (!textPart || context.confirmations.hasFullConsent) return;
  await checkForeignTextDrafts(context, textPart, { ...options, isDeletion: true });
}

async function checkUnrecoverableData(context: ChangeContext, object: SapObject): Promise<void> {
  if (context.confirmations.hasFullConsent) return;
  const { adt } = context.env;
  const lists = await awaitAllResults([object, ...await context.objectStates.listMembers(object)].flatMap((each) => {
    const readDocument = async () => (await context.objectStates.readMetadata(each)).document;
    return (each.type.unrecoverableDataProbes ?? []).map((probe) => probe(adt, each, readDocument));
  }));
  const losses = [...new Set(lists.flat())];
  const listedLosses = losses.length > MAX_LISTED_LOSSES ? [...losses.slice(0, MAX_LISTED_LOSSES), "…"] : losses;
  if (losses.length === 0) return;
  const text = questionMessages.warnUnrecoverableDeletion(object.name, listedLosses.join(", "));
  context.confirmations.addConsequence({ kind: "attachments", subject: object.uri, content: losses.toSorted(), text });
}
