// Detects drafts of text elements, which an object's metadata does not report.
import { listInactiveObjects } from "../../adt/checks/activation.ts";
import { isWithinLockTarget, type Part } from "../../adt/objects/object.ts";
import { readContent } from "../../adt/source/content.ts";
import {
  assertTextServiceAndOwnerExist,
  getTextParts,
  hasInactiveTextPool,
  isTextPart,
} from "../../adt/source/text-pool.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { awaitAllResults, suppressUnhandledRejection } from "../../base/promises.ts";
import { functionMessages } from "../../messages/functions.ts";
import type { ChangeContext } from "../change.ts";

/**
 * SAP activates all categories together, and does not name the author of a draft.
 * A draft that is not in the user's own list of inactive objects is another user's. `isUnderLock` repeats the check.
 */
export async function checkForeignTextDrafts(
  { env: { adt, system }, plan, progress, confirmations }: ChangeContext,
  part: Part,
  { isUnderLock = false, isDeletion = false } = {},
): Promise<void> {
  const { object } = part;
  if (!isTextPart(part) || plan.isNew(object) || !isUnderLock && progress.textDrafts.has(object.uri)) return;
  progress.textDrafts.set(object.uri, []);
  const pendingPoolState = suppressUnhandledRejection(hasInactiveTextPool(adt, part));
  const categories = await awaitAllResults(
    getTextParts(object).map(async (category) => {
      const [draft, active] = await Promise.all([
        readContent(adt, category, "inactive"),
        readContent(adt, category, "active"),
      ]);
      return { part: category, draft, active };
    }),
  );
  if (!isDeletion && categories.some(({ draft }) => !draft.exists)) await assertTextServiceAndOwnerExist(adt, object);
  const isSavedByThisChange = ({ uri }: Part) => progress.saves.some((save) => save.part.uri === uri);
  const drafts = categories.filter((each) => each.draft.text !== each.active.text && !isSavedByThisChange(each.part));
  progress.textDrafts.set(object.uri, drafts);
  // A category that has never been active can return its draft for both versions, so only the pool's state shows it.
  const hasHiddenDraft = await pendingPoolState && !categories.some((each) => isSavedByThisChange(each.part));
  if (drafts.length === 0 && !hasHiddenDraft) return;
  const isOwn = (await listInactiveObjects(adt)).some(({ uri }) => isWithinLockTarget(part, uri));
  const isRestoredForeignDraft = drafts.some((each) =>
    system.draftAuthorStore.findAuthor(each.part, getContentRevision(each.draft)) !== undefined
  );
  if (isOwn && !isRestoredForeignDraft) return;
  progress.textDrafts.set(object.uri, drafts.map((draft) => ({ ...draft, foreignAuthor: "" })));
  const describe = isDeletion ? functionMessages.warnOtherUserTextDeletion : functionMessages.warnOtherUserTextDraft;
  confirmations.addConsequence({
    kind: "draft",
    subject: `${object.uri} text elements`,
    content: categories.map(({ part, draft }) => [part.name, draft.text]),
    text: describe(object.name),
  });
}
