// One activation: SAP's preaudit round, the follow-up requests, and the read-back.
import { createDiff } from "../../abap/diff.ts";
import {
  type ActivationResponse,
  type InactiveEntry,
  isBatchRefusal,
  listInactiveObjects,
  requestActivation,
} from "../../adt/checks/activation.ts";
import { filterErrors, filterWarnings, type Finding, formatFinding } from "../../adt/checks/findings.ts";
import { isOutcomeUnknown } from "../../adt/errors.ts";
import { addMainProgramContext } from "../../adt/objects/main-program.ts";
import {
  deduplicateObjects,
  getLockTargetUri,
  getObjectLabel,
  getPart,
  getPartAddress,
  type Part,
  type SapObject,
} from "../../adt/objects/object.ts";
import { getContentRevision } from "../../adt/source/source-store.ts";
import { reportProgress } from "../../base/call-context.ts";
import { summarizeNames, uniqueBy } from "../../base/collections.ts";
import { copyWithDetails, Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { activationMessages } from "../../messages/activation.ts";
import { changeMessages } from "../../messages/changes.ts";
import { type ChangeContext, prepareWrite } from "../change.ts";
import { assertTableHasNoDraft, assertUniqueIndexCreated } from "../policy/table-index.ts";
import type { PreviousDraft } from "../progress.ts";
import {
  type ActivationScope,
  type ActivationState,
  assertExpectedTextsActive,
  filterRelatedEntries,
  getListedObject,
  readActivationState,
} from "./activation-state.ts";
import { assertDraftUnchanged, isSameSave } from "./concurrent-save.ts";
import { executeWrite, requireEffect } from "./execute-write.ts";

const MAX_REASON_CHARS = 600;
const MAX_DRAFT_DIFFS = 5;
const DRAFT_DIFF_CHARS = 2500;

interface ActivationReference {
  uri: string;
  name: string;
}

interface RoundResult {
  /** Absent if the response was lost. */
  response?: ActivationResponse;
  /** Absent if SAP only asked which objects are meant. */
  state?: ActivationState;
}

/** Undefined unless SAP's response stated that the activation failed. No other failure permits a further request. */
const getReportedErrors = (error: unknown) =>
  isFailure(error, "activation") ? error.details.errors as Finding[] | undefined : undefined;

export class Activation {
  readonly #scope: ActivationScope;
  readonly #label: string;

  constructor(private readonly context: ChangeContext, private readonly parts: Part[]) {
    this.#scope = {
      objects: listActivatedObjects(parts),
      separateParts: uniqueBy(parts.filter(({ kind }) => kind.activatesAlone), getLockTargetUri),
      expectedDrafts: [],
      previousMetadata: new Map(),
    };
    this.#label = summarizeNames(parts.map(({ object }) => getObjectLabel(object)));
  }

  /** Resolves when the parts are active. Sets `progress.activated` even if another editor's text became active. */
  async execute(): Promise<void> {
    reportProgress(`Activating ${this.#label}`);
    const { objects } = this.#scope;
    await this.#prepareObjects(objects);
    await this.#assertDictionaryDraftsUnchanged();
    await awaitAllResults(objects.map((object) => assertTableHasNoDraft(this.context, object, objects)));
    const references = await this.#buildReferences(this.parts);
    let { response, state } = await this.#sendRound(references, true).catch((error) => this.#recoverFromFailure(error));
    // "Nothing done" can mean that everything is active, or that SAP needs the inactive parts named.
    const entries = response?.status === "selectionRequired"
      ? filterRelatedEntries(response.entries, objects)
      : state?.inactiveNames.length
      ? state.entries
      : [];
    if (!state || entries.length) {
      await this.#prepareObjects(
        deduplicateObjects([...objects, ...entries.flatMap((entry) => getListedObject(entry) ?? [])]),
      );
      const unlisted = references.filter(({ uri }) => !entries.some((entry) => entry.uri === uri));
      ({ response, state } = await this.#sendRound([...unlisted, ...entries], false)
        .catch((error) => this.#activateIndividually(error)));
    }
    if (!state || state.inactiveNames.length) throw this.#createInactiveError(response, state);
    this.context.progress.activated = true;
    await assertExpectedTextsActive(this.context, this.#scope, state).catch((error) => {
      throw isFailure(error) ? copyWithDetails(error, { activated: true }) : error;
    });
    await this.#reportPreviousDrafts(state);
    for (const object of objects) {
      const activeText = state.activeContents.get(getPart(object).uri)?.text;
      assertUniqueIndexCreated(object, activeText, filterWarnings(response?.findings ?? []));
    }
  }

  /** Authorizes and journals `objects`, and records which drafts their activation must make active. */
  async #prepareObjects(objects: SapObject[]): Promise<void> {
    const { context } = this;
    const { authorizer, journal, objectStates, plan, previousState, progress } = context;
    await awaitAllResults(objects.map((object) => authorizer.authorizeObject(object)));
    await prepareWrite(context);
    await awaitAllResults(objects.map((object) => previousState.recordObject(object, [])));
    const { separateParts } = this.#scope;
    await awaitAllResults(separateParts.map((part) => previousState.recordObject(part.object, [part])));
    for (const object of objects.filter((each) => !plan.isNew(each) && !this.#scope.previousMetadata.has(each.uri))) {
      this.#scope.previousMetadata.set(object.uri, await objectStates.readMetadata(object));
    }
    const drafts = [
      ...this.#listPreviousDrafts(objects).map(({ part, draft }) => ({ part, content: draft })),
      ...progress.saves.map(({ part, after }) => ({ part, content: after })),
    ];
    this.#scope.expectedDrafts = uniqueBy(
      drafts.filter(({ part }) => this.#isInScope(objects, part)),
      ({ part }) => part.uri,
    );
    journal.writeIntentEntry({ kind: "activate", uris: [...objects, ...separateParts].map(({ uri }) => uri) });
  }

  #isInScope(objects: SapObject[], part: Part): boolean {
    return part.kind.activatesAlone
      ? this.#scope.separateParts.some((each) => getLockTargetUri(each) === getLockTargetUri(part))
      : objects.some(({ uri }) => uri === part.object.uri);
  }

  #listPreviousDrafts(objects: SapObject[]): PreviousDraft[] {
    return this.context.previousState.listStates()
      .flatMap(({ draft, ...state }) => draft && this.#isInScope(objects, state.part) ? [{ ...state, draft }] : []);
  }

  /** Activating another editor's Dictionary draft can drop data, which no undo restores. That is worth a round trip. */
  async #assertDictionaryDraftsUnchanged(): Promise<void> {
    const { context } = this;
    const drafts = this.#scope.expectedDrafts.filter(({ part }) =>
      part.object.type.detectDataLoss && !context.plan.isNew(part.object)
    );
    await awaitAllResults(drafts.map(({ part, content }) => assertDraftUnchanged(context, part, content)));
  }

  async #buildReferences(parts: Part[]): Promise<ActivationReference[]> {
    const activatedParts = [
      ...listActivatedObjects(parts).map((object) => getPart(object)),
      ...parts.filter(({ kind }) => kind.getLockTargetUri),
      ...parts.flatMap(({ object }) => object.type.tableIndex ? getPart(object.type.tableIndex.getTable(object)) : []),
    ];
    const references = await Promise.all(activatedParts.map(async (part) => ({
      uri: addMainProgramContext(getLockTargetUri(part), await this.context.plan.getMainProgram(part.object)),
      name: part.object.name,
    })));
    return uniqueBy(references, ({ uri }) => uri);
  }

  async #sendRound(references: ActivationReference[], preaudit: boolean, scope = this.#scope): Promise<RoundResult> {
    const { context } = this;
    const result = await executeWrite<ActivationResponse, RoundResult>(context.progress, {
      kind: "activation",
      description: `activate ${this.#label}`,
      sendRequest: async () => {
        const response = await requestActivation(context.env.adt, references, { preaudit });
        if (response.status !== "failed") return response;
        throw new Failure("activation", `SAP did not activate ${this.#label}`, {
          next: changeMessages.fixAndActivate,
          details: { errors: filterErrors(response.findings).map((error) => formatFinding(error)) },
        });
      },
      readEffect: async (response) => {
        if (response?.status === "selectionRequired") return { response };
        const state = await readActivationState(context, scope, {
          readsInactiveList: response?.status !== "activated",
        });
        return response || state.inactiveNames.length === 0 ? { response, state } : undefined;
      },
    });
    if (result.status === "pending" && isFailure(result.error)) {
      throw copyWithDetails(result.error, { activated: "unknown" });
    }
    if (result.status === "notApplied" && isFailure(result.error) && isOutcomeUnknown(result.error)) {
      throw new Failure("activation", `SAP did not activate ${this.#label}: ${result.error.message}`, {
        next: changeMessages.fixAndActivate,
        cause: result.error,
      });
    }
    const round = requireEffect(result);
    context.progress.warnings.push(...filterWarnings(round.response?.findings ?? []));
    return round;
  }

  /** A member can fail only because its group's frame is inactive, and SAP does not always ask about the frame. */
  async #recoverFromFailure(error: unknown): Promise<RoundResult> {
    const { objects } = this.#scope;
    if (!getReportedErrors(error) || !objects.some(({ group }) => group)) {
      return this.#activateIndividually(error);
    }
    const entries = filterRelatedEntries(await listInactiveObjects(this.context.env.adt).catch(() => []), objects);
    const isRequested = (entry: InactiveEntry) => objects.some(({ uri }) => uri === getListedObject(entry)?.uri);
    return entries.every(isRequested)
      ? this.#activateIndividually(error)
      : { response: { status: "selectionRequired", findings: [], entries } };
  }

  /**
   * Rethrows `error` unless SAP refused the batch as such. Definitions are then activated one at a time, repeating
   * while any succeeds, since they depend on each other. What remains, code included, goes in a last batch.
   */
  async #activateIndividually(error: unknown): Promise<RoundResult> {
    const errors = getReportedErrors(error) ?? [];
    if (errors.length === 0 || !errors.every(isBatchRefusal)) throw error;
    let remaining = this.#scope.objects.filter(({ type }) => type.parts.main?.language !== "abap");
    let lastError = error;
    for (let previousCount = Infinity; remaining.length < previousCount;) {
      previousCount = remaining.length;
      for (const object of [...remaining]) {
        const scope = { ...this.#scope, objects: [object], separateParts: [], expectedDrafts: [] };
        const references = await this.#buildReferences(this.parts.filter((part) => part.object.uri === object.uri));
        const round = await this.#sendRound(references, false, scope).catch((singleError) => {
          if (!getReportedErrors(singleError)) throw singleError;
          lastError = singleError;
        });
        if (round?.state?.inactiveNames.length === 0) remaining = remaining.filter((each) => each !== object);
      }
    }
    return await this.#sendRound(await this.#buildReferences(this.parts), false)
      .catch((batchError) =>
        Promise.reject(remaining.length && isFailure(batchError, "activation") ? lastError : batchError)
      );
  }

  #createInactiveError(response: ActivationResponse | undefined, state: ActivationState | undefined): Failure {
    const names = state ? summarizeNames(state.inactiveNames) : this.#label;
    const reason = response?.findings.map(({ text }) => text).join("; ").slice(0, MAX_REASON_CHARS);
    const isTextPool = this.#scope.objects.length === 0;
    const message = `SAP did not activate ${isTextPool ? "the text elements of " : ""}${names}: ${
      reason || "it gave no reason"
    }`;
    return new Failure("activation", message, {
      next: isTextPool ? activationMessages.activateTextOwner : changeMessages.fixAndActivate,
    });
  }

  #getExpectedRevision({ uri }: Part): string {
    const content = this.context.progress.saves.findLast(({ part }) => part.uri === uri)?.after ??
      this.#scope.expectedDrafts.find(({ part }) => part.uri === uri)?.content;
    return content ? getContentRevision(content) : "";
  }

  /** A draft from another editor must not become active unreported. Each diff starts at the previous active text. */
  async #reportPreviousDrafts({ activeContents }: ActivationState): Promise<void> {
    const { activatedDrafts } = this.context.progress;
    const objects = this.#scope.expectedDrafts.map(({ part }) => part.object);
    for (const { part, active: previous, draft } of this.#listPreviousDrafts(objects)) {
      const active = activeContents.get(part.uri);
      if (!active || previous && [draft, active].some((content) => isSameSave(part, previous, content))) continue;
      if (this.context.env.changeHistory.ownDraftRevisions.get(part.uri) === this.#getExpectedRevision(part)) continue;
      const showsDiff = previous && activatedDrafts.length < MAX_DRAFT_DIFFS;
      const diff = showsDiff ? await createDiff(previous.text, active.text, DRAFT_DIFF_CHARS) : undefined;
      activatedDrafts.push({ objectUri: getPartAddress(part), diff });
    }
  }
}

export const listActivatedObjects = (parts: Part[]): SapObject[] =>
  deduplicateObjects(parts.filter(({ kind }) => !kind.activatesAlone).map(({ object }) => object));
