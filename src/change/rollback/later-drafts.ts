// An undo activates whole objects, and with them any draft that was saved in another part after the change.
import { isSameSource } from "../../abap/text.ts";
import { getPart, getPartLabel } from "../../adt/objects/object.ts";
import { readContent } from "../../adt/source/content.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { undoMessages } from "../../messages/undo.ts";
import type { ChangeContext, Step } from "../change.ts";
import type { ObjectEffect } from "../journal/effects.ts";

/** Another user's draft is detected by the authorizer. */
async function detectLaterDrafts(context: ChangeContext, effect: ObjectEffect) {
  const { env: { adt }, authorizer, objectStates, plan, confirmations } = context;
  const { object, parts } = effect;
  if (plan.isNew(object)) return;
  const drafts = (await objectStates.readMetadata(object)).parts
    .filter(({ name, hasDraft }) => hasDraft && name in object.type.parts);
  await awaitAllResults(drafts.map(async (state) => {
    const part = getPart(object, state.name);
    if (parts.has(part.uri) || await authorizer.findForeignAuthor(object, state) !== undefined) return;
    const [draft, active] = await Promise.all([
      readContent(adt, part, "inactive", "bypass"),
      readContent(adt, part, "active").catch(ignoreFailureKinds("notFound")),
    ]);
    // SAP can mark a part as inactive because another part has a draft.
    if (active && active.version !== "inactive" && isSameSource(active.text, draft.text)) return;
    const text = undoMessages.warnLaterDraft(getPartLabel(part));
    confirmations.addConsequence({ kind: "draft", subject: part.uri, content: getContentRevision(draft), text });
  }));
}

/** `effects` are those whose objects the undo activates. It checks again when applied, with the metadata read under the locks. */
export function createLaterDraftsStep(effects: ObjectEffect[]): Step {
  const detectDrafts = async (context: ChangeContext) => {
    await awaitAllResults(effects.map((effect) => detectLaterDrafts(context, effect)));
  };
  return { objects: [], plan: detectDrafts, apply: detectDrafts };
}
