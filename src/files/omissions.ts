// What an export or import does not carry, grouped so that the result stays small.
import { formatNameList, omitIfEmpty } from "../base/collections.ts";

export interface ListLimits {
  maxLabels: number;
  maxNames: number;
}

export const RESULT_LIMITS: ListLimits = { maxLabels: 30, maxNames: 1 };
export const DETAILED_LIMITS: ListLimits = { maxLabels: 200, maxNames: 50 };

/** The user has chosen that package, so this omission alone needs no confirmation. */
export const TARGET_PACKAGE_LABEL = "attributes of the target package";

export class Omissions {
  readonly #namesByLabel = new Map<string, Set<string>>();

  addOmission(label: string, name: string): void {
    this.#namesByLabel.set(label, (this.#namesByLabel.get(label) ?? new Set()).add(name));
  }

  /** Every label with all of its names, in a stable order. */
  listEntries(): [label: string, names: string[]][] {
    return [...this.#namesByLabel.keys()].sort().map((label) => [label, [...this.#namesByLabel.get(label)!].sort()]);
  }

  /** One line for each label. With few labels, each line lists more than `maxNames` names. */
  formatLines({ maxLabels, maxNames }: ListLimits): string[] | undefined {
    const entries = [...this.#namesByLabel];
    const nameCount = Math.max(maxNames, Math.floor(20 / entries.length));
    const lines = entries.slice(0, maxLabels).map(([label, names]) =>
      `${label}: ${formatNameList([...names].sort(), nameCount)}`
    );
    if (entries.length > maxLabels) lines.push(`${entries.length - maxLabels} further kinds`);
    return omitIfEmpty(lines.sort());
  }
}
