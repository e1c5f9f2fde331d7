// The consequences of a change that need the user's consent. They are asked as one question.
import { createHash } from "node:crypto";
import { formatNameList, uniqueBy } from "../../base/collections.ts";
import type { LocalizedText } from "../../messages/localized-text.ts";
import { questionMessages } from "../../messages/questions.ts";
import { ConfirmationRequest } from "../plan/clarification.ts";

export interface Consequence {
  kind:
    | "draft"
    | "dataLoss"
    | "host"
    | "attachments"
    | "unknownUsers"
    | "release"
    | "request"
    | "git"
    | "overwrite"
    | "omission"
    | "undo";
  /** What is affected. A consequence replaces an earlier one of the same `kind` and `subject`. */
  subject: string;
  /** A JSON value with all that the user agrees to, also what `text` abbreviates. If it changes, the call asks again. */
  content?: unknown;
  text: LocalizedText;
  /** The table that loses data, for the kind `dataLoss`. */
  table?: string;
}

/** Whether a consequence needs no question. */
export type Consent = (consequence: Consequence) => boolean;

const MAX_LISTED_TARGETS = 20;

export const consentToAll: Consent = () => true;

function computeConsequenceId({ kind, subject, content }: Consequence): string {
  return createHash("sha256").update(JSON.stringify([kind, subject, content])).digest("hex").slice(0, 32);
}

/** The consent that `confirm: true` gives to a question that listed `consequenceIds`. */
export function createConsent(consequenceIds: ReadonlySet<string>): Consent {
  return (consequence) => consequenceIds.has(computeConsequenceId(consequence));
}

export class Confirmations {
  readonly #consequences = new Map<string, Consequence>();

  /** `consent` is absent if the call answers no question, even if `hasConfirmArgument` is true. */
  constructor(private readonly consent: Consent | undefined, private readonly hasConfirmArgument: boolean) {}

  /** If true, a step need not spend requests on finding consequences. */
  get hasFullConsent(): boolean {
    return this.consent === consentToAll;
  }

  addConsequence(consequence: Consequence): void {
    this.#consequences.set(`${consequence.kind} ${consequence.subject}`, consequence);
  }

  listConfirmed(): Consequence[] {
    return [...this.#consequences.values()].filter((consequence) => this.consent?.(consequence));
  }

  listTablesLosingData(): string[] {
    return [...new Set(this.listConfirmed().flatMap(({ table }) => table ?? []))];
  }

  listSentences(): LocalizedText[] {
    return uniqueBy([...this.#consequences.values()].map(({ text }) => text), ({ en }) => en);
  }

  assertConfirmed(targetLabels: string[]): void {
    const consequences = [...this.#consequences.values()];
    if (this.listConfirmed().length === consequences.length) return;
    const reason = this.consent ? questionMessages.consequencesChanged : questionMessages.noPendingQuestion;
    const sentences = this.listSentences();
    throw new ConfirmationRequest(
      formatNameList(targetLabels, MAX_LISTED_TARGETS),
      this.hasConfirmArgument ? [reason, ...sentences] : sentences,
      consequences.map(computeConsequenceId),
    );
  }

  /**
   * A rollback has consequences that no question could list, such as dropping a column that the change added.
   * It inherits the consent, except for a draft that the user was not told about. Restoring an earlier host needs none.
   */
  deriveRollbackConsent(): Consent {
    const subjects = new Set(this.listConfirmed().filter(({ kind }) => kind === "draft").map(({ subject }) => subject));
    return ({ kind, subject }) =>
      kind === "host" || Boolean(this.consent) && (kind !== "draft" || subjects.has(subject));
  }
}
