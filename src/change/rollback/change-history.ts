// The write calls of one client on one system. They decide what `adt_undo` reverts when it gets no `changeId`.
import { LRUCache } from "lru-cache";

const MAX_CHANGE_IDS = 1000;

export interface WriteAttempt {
  readonly tool: string;
}

export class ChangeHistory {
  /** Oldest first, without those that have been undone. */
  #changeIds: string[] = [];
  readonly #runningAttempts = new Set<WriteAttempt>();
  #isLastChangeAmbiguous = false;
  /** By part URI: the revision of a saved text that includes no draft from another editor. */
  readonly ownDraftRevisions = new LRUCache<string, string>({ max: 5000 });

  get lastChangeId(): string | undefined {
    return this.#changeIds.at(-1);
  }

  /** True if the client may take a later call, which cannot be undone, for its last change. */
  get isLastChangeAmbiguous(): boolean {
    return this.#isLastChangeAmbiguous;
  }

  findRunningAttempt(): WriteAttempt | undefined {
    return this.#runningAttempts.values().next().value;
  }

  beginAttempt(tool: string): WriteAttempt {
    const attempt = { tool };
    this.#runningAttempts.add(attempt);
    return attempt;
  }

  /** `changeId` is absent if the attempt left no journal entry. `isNoOp` says that the client cannot take it for a change. */
  endAttempt(attempt: WriteAttempt, { changeId, isNoOp }: { changeId?: string; isNoOp: boolean }): void {
    this.#runningAttempts.delete(attempt);
    if (changeId) this.addChange(changeId);
    else if (!isNoOp) this.#isLastChangeAmbiguous = true;
  }

  addChange(changeId: string): void {
    this.#changeIds = [...this.#changeIds, changeId].slice(-MAX_CHANGE_IDS);
    this.#isLastChangeAmbiguous = false;
  }

  /** After an undo that failed permanently, a repeat must not revert the next older change without confirmation. */
  removeChange(changeId: string, reason: "undone" | "notUndoable"): void {
    if (changeId === this.lastChangeId) this.#isLastChangeAmbiguous = reason === "notUndoable";
    this.#changeIds = this.#changeIds.filter((id) => id !== changeId);
  }
}
