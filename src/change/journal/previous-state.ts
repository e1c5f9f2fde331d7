// Journals the texts of an object before a change replaces or activates them.
import type { AdtClient } from "../../adt/client.ts";
import { getPart, type Part, type SapObject } from "../../adt/objects/object.ts";
import { type Content, readContent } from "../../adt/source/content.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { ignoreFailureKinds } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { ChangePlan } from "../plan/change-plan.ts";
import type { ObjectStateCache } from "../plan/object-state-cache.ts";
import type { Authorizer } from "../policy/authorizer.ts";
import { ChangeProgress } from "../progress.ts";
import { getEffects } from "./effects.ts";
import type { Journal } from "./journal.ts";

export interface PreviousState {
  part: Part;
  /** Absent if the part has never been active. */
  active?: Content;
  draft?: Content;
}

export class PreviousStateRecorder {
  /** By part URI. */
  readonly #states = new Map<string, PreviousState>();

  constructor(
    private readonly adt: AdtClient,
    private readonly plan: ChangePlan,
    private readonly objectStates: ObjectStateCache,
    private readonly journal: Journal,
    private readonly progress: ChangeProgress,
    private readonly authorizer: Authorizer,
  ) {}

  listStates(): PreviousState[] {
    return [...this.#states.values()];
  }

  /** Journals `parts`, and every draft that an activation of `object` would make active. */
  async recordObject(object: SapObject, parts: Part[]): Promise<void> {
    if (this.plan.isNew(object)) return;
    const { parts: partStates } = await this.objectStates.readMetadata(object);
    const separateParts = parts.filter(({ kind }) => kind.activatesAlone);
    const textDrafts = separateParts.length ? this.progress.textDrafts.get(object.uri) ?? [] : [];
    const sourceDrafts = separateParts.length && separateParts.length === parts.length
      ? []
      : partStates.filter(({ hasDraft, name }) => hasDraft && name in object.type.parts);
    const drafts = [
      ...textDrafts,
      ...await awaitAllResults(sourceDrafts.map(async (state) => ({
        part: getPart(object, state.name),
        foreignAuthor: await this.authorizer.findForeignAuthor(object, state),
      }))),
    ];
    const allParts = [...parts, ...drafts.map(({ part }) => part)];
    if (parts.some(({ uri }) => this.#states.has(uri))) this.#discardUnchangedStates(object, parts, allParts);
    await awaitAllResults(
      allParts.map((part) => this.#recordPart(part, drafts.find((draft) => draft.part.uri === part.uri))),
    );
  }

  /** A write that is repeated after a lost lock must journal what another user saved in between. */
  #discardUnchangedStates(object: SapObject, writtenParts: Part[], allParts: Part[]): void {
    const effect = getEffects(this.journal.entries).find((each) => each.object.uri === object.uri);
    if (effect?.activated || effect?.deleted) return;
    for (const { uri } of effect ? writtenParts : allParts) {
      if (!effect?.parts.get(uri)?.saved) this.#states.delete(uri);
    }
  }

  async #recordPart(part: Part, draft: { foreignAuthor?: string } | undefined): Promise<void> {
    if (this.#states.has(part.uri)) return;
    const [newest, active] = await Promise.all([
      this.objectStates.readContent(part),
      draft ? readContent(this.adt, part, "active", "bypass").catch(ignoreFailureKinds("notFound")) : undefined,
    ]);
    const state: PreviousState = draft
      ? { part, active: active?.version === "inactive" ? undefined : active, draft: newest }
      : { part, active: newest };
    this.journal.writeIntentEntry({
      kind: "before",
      uri: part.uri,
      active: state.active?.stored ?? null,
      draft: state.draft?.stored,
      foreignAuthor: draft?.foreignAuthor,
      revision: getContentRevision(newest),
    });
    this.#states.set(part.uri, state);
  }
}
