// The limits of one result of adt_find_enhancements, and what it could not determine.
import { SqlUnavailableError } from "../../adt/sql/query.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import { omitIfEmpty } from "../../base/collections.ts";

const MAX_LIST_ENTRIES = 30;

export class EnhancementReport {
  readonly #notDetermined = new Set<string>();
  readonly #omittedCounts: Record<string, number> = {};

  /** `searchText` selects the entries of each list. */
  constructor(private readonly searchText = "") {}

  addGap(subject: string, reason: string): void {
    this.#notDetermined.add(`${subject}: ${reason}`);
  }

  /** Returns `undefined` if `lookup` fails, and reports `subject` as not determined. */
  async awaitOptional<T>(subject: string, lookup: Promise<T>): Promise<T | undefined> {
    try {
      return await lookup;
    } catch (error) {
      this.addGap(subject, (error instanceof SqlUnavailableError ? error : tolerateFailure(error)).message);
      return undefined;
    }
  }

  /** Filters and limits the list `listName`. */
  selectEntries<T extends object>(listName: string, entries: T[]): T[] | undefined {
    const searchText = JSON.stringify(this.searchText.trim().toUpperCase()).slice(1, -1);
    const matches = entries.filter((entry) => JSON.stringify(Object.values(entry)).toUpperCase().includes(searchText));
    if (matches.length > MAX_LIST_ENTRIES) this.#omittedCounts[listName] = matches.length - MAX_LIST_ENTRIES;
    return omitIfEmpty(matches.slice(0, MAX_LIST_ENTRIES));
  }

  getSummaryFields() {
    const isTruncated = Object.keys(this.#omittedCounts).length > 0;
    return {
      omitted: isTruncated ? this.#omittedCounts : undefined,
      more: isTruncated ? "Set contains to a part of a name, routine or include." : undefined,
      notDetermined: omitIfEmpty([...this.#notDetermined]),
    };
  }
}
