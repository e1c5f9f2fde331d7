// Formats a comparison as one line of JSON and the diffs, within the output budget.
import { createDiff } from "../../abap/diff.ts";
import type { ObjectComparison, SystemPair } from "../../adt/compare/comparison.ts";
import type { ScopeComparison } from "../../adt/compare/scopes.ts";
import { omitIfEmpty } from "../../base/collections.ts";
import { TextResult } from "../tool.ts";

const MAX_DIFF_TEXT_CHARS = 40_000;
/** A diff is omitted rather than cut to less than this. */
const MIN_DIFF_CHARS = 400;
const MAX_REASON_CHARS = 300;
const OMITTED_FIELDS_CHARS = 250;

const isEqual = ({ differences, missingIn, errors }: ObjectComparison) =>
  differences.length + errors.length === 0 && missingIn.length !== 1;

const listPartLabels = ({ label, differences }: ObjectComparison) =>
  differences.map(({ name }) => name === "main" ? label : `${label} ${name}`);

class ReportBuilder {
  constructor(readonly systems: SystemPair, readonly maxRows: number) {}

  limitList(items: string[]): string[] | undefined {
    const omittedCount = items.length - this.maxRows;
    return omitIfEmpty(omittedCount > 0 ? [...items.slice(0, this.maxRows), `… and ${omittedCount} more`] : items);
  }

  limitGroups(groups: [string, string[]][]): object | undefined {
    const entries = groups.filter(([, items]) => items.length > 0).map(([key, items]) => [key, this.limitList(items)]);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  summarizeObjects(objects: ObjectComparison[]) {
    const listLabels = (predicate: (object: ObjectComparison) => boolean) =>
      objects.filter(predicate).map(({ label }) => label);
    const errors = objects.flatMap(({ label, errors }) =>
      errors.map((error) => `${label}: ${error.slice(0, MAX_REASON_CHARS)}`)
    );
    return {
      equalCount: objects.filter((object) => isEqual(object) && object.missingIn.length === 0).length,
      different: this.limitList(objects.flatMap(listPartLabels)),
      missingIn: this.limitGroups(
        this.systems.map(({ name }) => [
          name,
          listLabels(({ missingIn }) => missingIn.length === 1 && missingIn[0] === name),
        ]),
      ),
      missingInBoth: this.limitList(listLabels(({ missingIn }) => missingIn.length === 2)),
      notCompared: this.limitList(errors),
    };
  }
}

/** Each diff gets an equal share of what the earlier ones have left. */
async function formatDiffs(objects: ObjectComparison[], [first, second]: SystemPair, maxChars: number) {
  const diffs = objects.flatMap((object) =>
    listPartLabels(object).map((label, index) => ({ label, ...object.differences[index]! }))
  );
  const sections: string[] = [];
  let remainingChars = maxChars;
  for (const { label, texts } of diffs) {
    const heading = `=== ${label} (- ${first.name}, + ${second.name})\n`;
    const availableChars = remainingChars - heading.length - 1;
    if (availableChars < MIN_DIFF_CHARS) break;
    const share = Math.max(MIN_DIFF_CHARS, Math.floor(availableChars / (diffs.length - sections.length)));
    const section = heading + (await createDiff(...texts, share) || "[only trailing spaces differ]");
    sections.push(section);
    remainingChars -= section.length + 1;
  }
  const isTruncated = sections.length < diffs.length ||
    sections.some((section) => /^\[diff cut.*$(?!\n)/m.test(section));
  return { text: sections.join("\n"), omittedCount: diffs.length - sections.length, isTruncated };
}

function getStatus({ objects, dependencies = [], onlyInPackageTree = {} }: ScopeComparison): string {
  const all = [...objects, ...dependencies];
  const hasDifference = ({ differences, missingIn, errors }: ObjectComparison) =>
    differences.length > 0 || missingIn.length === 1 && errors.length === 0;
  if (all.some(hasDifference) || Object.values(onlyInPackageTree).flat().length > 0) return "different";
  if (all.length === 0) return "empty";
  return all.every(isEqual) ? "equal" : "incomplete";
}

export async function formatComparison(
  comparison: ScopeComparison,
  systems: SystemPair,
  { maxChars, maxRows, note }: { maxChars: number; maxRows: number; note?: string },
): Promise<object> {
  const { objects, dependencies, onlyInPackageTree = {} } = comparison;
  const buildHeader = (builder: ReportBuilder) => ({
    status: getStatus(comparison),
    otherSystem: systems[1].name,
    ...builder.summarizeObjects(objects),
    dependencies: dependencies && builder.summarizeObjects(dependencies),
    onlyInPackageTree: builder.limitGroups(Object.entries(onlyInPackageTree)),
    note,
  });
  let header = buildHeader(new ReportBuilder(systems, maxRows));
  // The lists may take half of the budget.
  while (maxRows > 1 && JSON.stringify(header).length > maxChars / 2) {
    header = buildHeader(new ReportBuilder(systems, maxRows = Math.ceil(maxRows / 2)));
  }
  const maxTextChars = Math.min(MAX_DIFF_TEXT_CHARS, maxChars - JSON.stringify(header).length - OMITTED_FIELDS_CHARS);
  const { text, omittedCount, isTruncated } = await formatDiffs(
    [...objects, ...dependencies ?? []],
    systems,
    maxTextChars,
  );
  const fields = {
    ...header,
    omittedDiffCount: omittedCount || undefined,
    next: isTruncated
      ? "Diffs are cut. Compare one object, or read it on both systems with adt_read_source, version active."
      : undefined,
  };
  return text ? new TextResult(fields, text) : fields;
}
