// Compares the active versions of objects on two systems.
import { isSameSource } from "../../abap/text.ts";
import { reportProgress } from "../../base/call-context.ts";
import { copyWithDetails, type Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults, suppressUnhandledRejection } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { readEnhancedObjects } from "../enhancements/plugin-index.ts";
import { formatTypeAndName } from "../objects/object-types.ts";
import type { Part, SapObject } from "../objects/object.ts";
import { listIncludeNames, tryParseInclude } from "../source/program-sources.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { formatAspectPair, type PluginLookup } from "./aspects.ts";
import { type ObjectSnapshot, type PartSnapshot, readSnapshot, type SnapshotResult } from "./snapshot.ts";

export interface ComparedSystem {
  name: string;
  adt: AdtClient;
}

export type SystemPair = readonly [ComparedSystem, ComparedSystem];

export interface PartDifference {
  /** Of the part or aspect. */
  name: string;
  /** In the order of the systems. */
  texts: [string, string];
}

/** An object is equal only if all three lists are empty. */
export interface ObjectComparison {
  label: string;
  differences: PartDifference[];
  /** The names of the systems that have no active version. */
  missingIn: string[];
  /** Why the object, or a part of it, was not compared. */
  errors: string[];
}

/** Bounds the sources that are in memory at one time. */
const OBJECTS_PER_BATCH = 100;

export const UNREADABLE_TYPE = "this server cannot read the type";

export const isComparable = ({ type }: SapObject): boolean => Boolean(type.parts.main ?? type.definitions?.main);

export const createUncomparedResult = (label: string, reason: string): ObjectComparison => ({
  label,
  differences: [],
  missingIn: [],
  errors: [reason],
});

export const nameFailedSystem = (failure: Failure, name: string): Failure =>
  copyWithDetails(failure, { failedSystem: name }, { message: `${name}: ${failure.message}` });

/** Runs `read` on both systems concurrently. A failure names the system that it comes from. */
export async function readBothSystems<T>(systems: SystemPair, read: (adt: AdtClient) => Promise<T>): Promise<[T, T]> {
  return await awaitAllResults(systems.map(({ name, adt }) =>
    read(adt).catch((error) => {
      throw isFailure(error) ? nameFailedSystem(error, name) : error;
    })
  )) as [T, T];
}

function isSameContent({ kind }: Part, texts: [string, string]): boolean {
  const [first = "", second = ""] = texts.map((text) =>
    text && (kind.codec || kind.regenerated) && kind.normalizeForComparison?.(text) || text
  );
  return kind.verbatim ? first.replace(/\n+$/, "") === second.replace(/\n+$/, "") : isSameSource(first, second);
}

function compareSnapshots(object: SapObject, snapshots: SnapshotResult[], systems: SystemPair): ObjectComparison {
  const listErrors = (values: unknown[]) =>
    systems.flatMap(({ name }, index) => {
      const value = values[index];
      return isFailure(value) ? `${name}: ${value.message}` : [];
    });
  const comparison: ObjectComparison = {
    label: formatTypeAndName(object),
    differences: [],
    missingIn: systems.filter((_, index) => snapshots[index] === "missing").map(({ name }) => name),
    errors: listErrors(snapshots),
  };
  const [first, second] = snapshots.filter(isPresent);
  if (!first || !second) return comparison;
  if (first.parts[0]?.part.kind !== second.parts[0]?.part.kind) {
    return createUncomparedResult(comparison.label, "the systems serve it in different formats");
  }
  comparison.errors.push(...listErrors([first.members, second.members]));
  for (const [index, { part, content }] of first.parts.entries()) {
    const otherContent = second.parts[index]!.content;
    if (isFailure(content) || isFailure(otherContent)) comparison.errors.push(...listErrors([content, otherContent]));
    else if (!isSameContent(part, [content.text, otherContent.text])) {
      comparison.differences.push({ name: part.name, texts: [content.text, otherContent.text] });
    }
  }
  for (const [index, { name, content }] of first.aspects.entries()) {
    const otherContent = second.aspects[index]!.content;
    if (isFailure(content) || isFailure(otherContent)) {
      comparison.errors.push(...listErrors([content, otherContent]));
      continue;
    }
    const texts = formatAspectPair([content, otherContent]);
    if (!isSameSource(...texts)) comparison.differences.push({ name, texts });
    comparison.errors.push(...[content, otherContent].flatMap(({ limitation }) => limitation ?? []));
  }
  return { ...comparison, errors: [...new Set(comparison.errors)] };
}

const isPresent = (snapshot: SnapshotResult): snapshot is ObjectSnapshot =>
  snapshot !== "missing" && !isFailure(snapshot);

/** The members and appends, the objects that a definition contains, and the includes that a source names. */
function listChildObjects(object: SapObject, snapshot: SnapshotResult): SapObject[] {
  if (!isPresent(snapshot)) return [];
  const includeNames = snapshot.parts.flatMap(({ part, content }) =>
    isFailure(content) || !part.kind.language ? [] : listIncludeNames({ part, text: content.text })
  );
  const includes = includeNames.flatMap((name) => tryParseInclude(object, name) ?? []);
  const contained = snapshot.aspects.flatMap(({ content }) => isFailure(content) ? [] : content.children ?? []);
  return [...isFailure(snapshot.members) ? [] : snapshot.members, ...contained, ...includes];
}

/** One query for all `objects` saves a request for each source without plug-ins. */
function createPluginLookup(adt: AdtClient, objects: SapObject[]): PluginLookup {
  const pendingIndex = suppressUnhandledRejection(readEnhancedObjects(adt, objects).catch(tolerateFailure));
  return async (object) => {
    const isEnhanced = await pendingIndex;
    return isFailure(isEnhanced) ? undefined : isEnhanced(object);
  };
}

/** Compares each object once, also over several calls of `compareObjects`. */
export class Comparer {
  readonly #visitedUris = new Set<string>();
  /** After a network failure, each further request would wait for its own timeout. */
  #outageReason: string | undefined;

  constructor(readonly systems: SystemPair) {}

  /** Also compares the members and includes of `objects`. `onPartRead` gets each part of each system. */
  async compareObjects(
    objects: SapObject[],
    onPartRead?: (snapshot: PartSnapshot) => void,
  ): Promise<ObjectComparison[]> {
    const comparisons: ObjectComparison[] = [];
    const queue = this.#takeUnvisited(objects);
    while (queue.length > 0) {
      reportProgress(`Comparing objects: ${comparisons.length} done, ${queue.length} to go`);
      const outageReason = this.#outageReason;
      const batch = queue.splice(0, OBJECTS_PER_BATCH);
      const pluginLookups = new Map(
        this.systems.map(({ adt }) => [adt, createPluginLookup(adt, outageReason ? [] : batch)]),
      );
      comparisons.push(
        ...await awaitAllResults(
          batch.map(async (object) => {
            if (outageReason) return createUncomparedResult(formatTypeAndName(object), outageReason);
            if (!isComparable(object)) return createUncomparedResult(formatTypeAndName(object), UNREADABLE_TYPE);
            const snapshots = await readBothSystems(
              this.systems,
              (adt) => readSnapshot(adt, object, pluginLookups.get(adt)!),
            );
            this.#detectOutage(snapshots);
            if (onPartRead) snapshots.filter(isPresent).flatMap(({ parts }) => parts).forEach(onPartRead);
            queue.push(...this.#takeUnvisited(snapshots.flatMap((snapshot) => listChildObjects(object, snapshot))));
            return compareSnapshots(object, snapshots, this.systems);
          }),
        ),
      );
    }
    return comparisons;
  }

  #takeUnvisited(objects: SapObject[]): SapObject[] {
    return objects.filter(({ uri }) => !this.#visitedUris.has(uri) && this.#visitedUris.add(uri));
  }

  #detectOutage(snapshots: SnapshotResult[]): void {
    const system = this.systems.find((_, index) => isFailure(snapshots[index], "network", "timeout"));
    if (system) this.#outageReason = `not read, because ${system.name} stopped responding`;
  }
}
