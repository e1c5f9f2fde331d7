// What a change has done to SAP so far. Steps add to it; the result is derived from it.
import type { Finding } from "../adt/checks/findings.ts";
import type { Part, SapObject } from "../adt/objects/object.ts";
import type { Content } from "../adt/source/content.ts";
import type { AttributeChange } from "./journal/entries.ts";

export interface SaveRecord {
  part: Part;
  before: Content;
  after: Content;
  /** Whether the client knows `after`, having read or written the text that this change started from. */
  isKnownToClient?: boolean;
}

export interface PreviousDraft {
  part: Part;
  /** Absent if the part has never been active. */
  active?: Content;
  draft: Content;
}

export interface TextDraft extends PreviousDraft {
  /** Set if the draft is another user's; "" as SAP does not name that user. */
  foreignAuthor?: string;
}

export type WriteKind = "save" | "activation" | "creation" | "deletion";

export class ChangeProgress {
  readonly saves: SaveRecord[] = [];
  readonly created: SapObject[] = [];
  readonly deleted: SapObject[] = [];
  readonly attributeChanges: ({ object: SapObject } & AttributeChange)[] = [];
  activated = false;
  /** The objects of the phase that a change set has started, to which an earlier phase's `activated` does not apply. */
  pendingPhaseUris: ReadonlySet<string> = new Set();
  /** A write whose effect could not be read back. */
  unverifiedOperation: WriteKind | undefined;
  /** A write timed out, so SAP may still execute it. */
  isRequestPending = false;
  /** Includes that were created, but whose source was not saved. */
  readonly emptyIncludes: Part[] = [];
  readonly warnings: Finding[] = [];
  /** Why a syntax check was skipped, one sentence for each part. */
  readonly uncheckedReasons: string[] = [];

  /** Objects in which the activation made active what another user saved during the change. No rollback reverts that. */
  readonly foreignActivations: { object: SapObject; message: string }[] = [];
  /** Drafts that existed before the change, and that its activation made active. */
  readonly activatedDrafts: { objectUri: string; diff?: string }[] = [];
  /** The text elements that had a draft when they were last read before a save, by object URI. */
  readonly textDrafts = new Map<string, TextDraft[]>();

  /** By object URI. */
  readonly #creationTimes = new Map<string, number>();

  recordCreation(object: SapObject): void {
    this.created.push(object);
    this.#creationTimes.set(object.uri, performance.now());
  }

  /** For a creation that SAP acknowledged without executing it. */
  revokeCreation(object: SapObject): void {
    this.created.splice(this.created.findIndex(({ uri }) => uri === object.uri), 1);
    this.#creationTimes.delete(object.uri);
  }

  hasCreated(object: SapObject): boolean {
    return this.#creationTimes.has(object.uri);
  }

  getMsSinceCreation(object: SapObject): number {
    return performance.now() - (this.#creationTimes.get(object.uri) ?? -Infinity);
  }
}
