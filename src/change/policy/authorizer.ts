// Applies the write policy to an object as SAP reports it, and detects other users' drafts.
import type { Metadata, PartState } from "../../adt/objects/metadata.ts";
import { getObjectLabel, getPart, type SapObject } from "../../adt/objects/object.ts";
import { readContent } from "../../adt/source/content.ts";
import { getIdentity } from "../../adt/system.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { questionMessages } from "../../messages/questions.ts";
import type { ChangeEnv } from "../env.ts";
import type { ChangePlan } from "../plan/change-plan.ts";
import type { ObjectStateCache } from "../plan/object-state-cache.ts";
import type { ChangeProgress } from "../progress.ts";
import type { Confirmations } from "./confirmations.ts";
import { assertPermittedName, assertPermittedPackage } from "./policy.ts";

/** What the change does to the object's existing drafts. */
export type DraftImpact = "none" | "changed" | "deleted";

export class Authorizer {
  constructor(
    private readonly env: ChangeEnv,
    private readonly plan: ChangePlan,
    private readonly progress: ChangeProgress,
    private readonly objectStates: ObjectStateCache,
    private readonly confirmations: Confirmations,
    private readonly isUndo: boolean,
  ) {}

  async authorizeObject(object: SapObject, draftImpact: DraftImpact = "changed"): Promise<void> {
    const { writes } = this.env.settings;
    const metadata = this.plan.isNew(object) ? undefined : await this.objectStates.readMetadata(object);
    if (metadata?.unchangeable) throw metadata.unchangeable;
    // An undo deletes only what a journalled change created.
    const isNew = !metadata || this.isUndo && draftImpact === "deleted";
    // SAP can serve an object under a group that is not its own, or under none.
    assertPermittedName(writes, metadata?.group ? { ...object, group: metadata.group } : object, { isNew });
    const isInExpectedGroup = !object.group || !metadata || metadata.group?.uri === object.group.uri;
    assertPermittedPackage(writes, getObjectLabel(object), isInExpectedGroup ? await this.plan.getPackage(object) : "");
    if (!metadata || draftImpact === "none") return;
    await awaitAllResults(metadata.parts.map(async (state) => {
      const changedBy = await this.findForeignAuthor(object, state);
      if (changedBy !== undefined) {
        await this.#recordForeignDraft(object, metadata, { ...state, changedBy }, draftImpact);
      }
    }));
  }

  /** Undefined if the part has no draft, or one of the user's own. "" for an unidentified author. */
  async findForeignAuthor(object: SapObject, { name, hasDraft, changedBy }: PartState): Promise<string | undefined> {
    const { adt, system: { draftAuthorStore } } = this.env;
    if (!hasDraft) return undefined;
    if (changedBy !== (await getIdentity(adt)).user) return changedBy;
    const part = name in object.type.parts ? getPart(object, name) : undefined;
    if (!part || !draftAuthorStore.hasRecord(part)) return undefined;
    return draftAuthorStore.findAuthor(part, getContentRevision(await readContent(adt, part, "inactive", "bypass")));
  }

  /** The consent covers this revision of the draft only. */
  async #recordForeignDraft(object: SapObject, metadata: Metadata, state: PartState, draftImpact: DraftImpact) {
    const part = state.name in object.type.parts ? getPart(object, state.name) : undefined;
    const draftRevision = part && getContentRevision(await readContent(this.env.adt, part, "inactive", "bypass"));
    // The metadata can still name the previous author of a text that this change has saved.
    if (
      this.progress.saves.some((save) =>
        save.part.uri === part?.uri && getContentRevision(save.after) === draftRevision
      )
    ) {
      return;
    }
    const describe = draftImpact === "deleted"
      ? questionMessages.warnOtherUserDraftDeletion
      : questionMessages.warnOtherUserDraft;
    this.confirmations.addConsequence({
      kind: "draft",
      subject: part?.uri ?? `${object.uri} ${state.name}`,
      content: [state.changedBy, draftRevision ?? metadata.changedAt],
      text: describe(object.name, state.changedBy || "?"),
    });
  }
}
