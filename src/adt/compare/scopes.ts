// What a comparison covers: an object with its direct dependencies, a package tree, or the objects of a request.
import { compareStrings, uniqueBy } from "../../base/collections.ts";
import { type Failure, isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { formatTypeAndName, getDirectoryType } from "../objects/object-types.ts";
import { resolveObject } from "../objects/resolve.ts";
import { tryParsePartUri } from "../objects/uri.ts";
import { type Dependency, getDependencyKey } from "../search/dependency.ts";
import { findDependencyObject, GLOBAL_NAME, parseDependencies } from "../search/dependency-lookup.ts";
import { listPackageContents } from "../search/package-tree.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { listRequestObjects } from "../transport/objects.ts";
import { getEntryLabel, readWholeRequest, type TransportEntry } from "../transport/request.ts";
import {
  Comparer,
  createUncomparedResult,
  isComparable,
  type ObjectComparison,
  readBothSystems,
  type SystemPair,
  UNREADABLE_TYPE,
} from "./comparison.ts";
import { listExtensions } from "./extensions.ts";
import type { PartSnapshot } from "./snapshot.ts";

export interface ScopeComparison {
  objects: ObjectComparison[];
  /** The objects that a single object uses directly. */
  dependencies?: ObjectComparison[];
  /** By system: the packages of the tree that only it has, and the objects that only it has in that package. */
  onlyInPackageTree?: Record<string, string[]>;
}

const MAX_DEPENDENCIES = 100;

/** One result for each system, `undefined` where `read` finds nothing. Throws if it does so on both. */
async function readWherePresent<T>(
  systems: SystemPair,
  read: (adt: AdtClient) => Promise<T>,
): Promise<(T | undefined)[]> {
  const results = await readBothSystems<T | Failure>(
    systems,
    (adt) => read(adt).catch((error) => isFailure(error, "notFound") ? error : Promise.reject(error)),
  );
  if (results.every((result) => isFailure(result))) throw results[0];
  return results.map((result) => isFailure(result) ? undefined : result);
}

async function compareDependencies(comparer: Comparer, sources: PartSnapshot[]): Promise<ObjectComparison[]> {
  const { systems } = comparer;
  const references = await Promise.all(
    sources.map(({ part, content }) =>
      isFailure(content) || part.name === "testclasses" ? [] : parseDependencies(part, content, content.text)
    ),
  );
  const isCustomerName = ({ name }: Dependency) => /^[YZ/]/.test(name);
  const dependencies = uniqueBy(references.flat().filter(({ name }) => GLOBAL_NAME.test(name)), getDependencyKey)
    .sort((a, b) => Number(isCustomerName(b)) - Number(isCustomerName(a)));
  const uncompared = dependencies.slice(MAX_DEPENDENCIES).map(({ name }) =>
    createUncomparedResult(name, `only the first ${MAX_DEPENDENCIES} dependencies are compared`)
  );
  const objects = await awaitAllResults(
    dependencies.slice(0, MAX_DEPENDENCIES).map(async (dependency) => {
      for (const { name, adt } of systems) {
        const object = await findDependencyObject(adt, dependency).catch(tolerateFailure);
        if (isFailure(object)) {
          uncompared.push(createUncomparedResult(dependency.name, `${name}: ${object.message}`));
          return [];
        }
        if (object) return [object];
      }
      // A name that neither system knows is declared in another include, or in a type group.
      return [];
    }),
  );
  return [...await comparer.compareObjects(objects.flat()), ...uncompared];
}

export async function compareObject(systems: SystemPair, address: string): Promise<ScopeComparison> {
  const candidates = await readWherePresent(systems, (adt) => resolveObject(adt, address));
  const object = candidates.find(Boolean)!;
  if (object.type.isPackage) return comparePackage(systems, object.name);
  const comparer = new Comparer(systems);
  const sources: PartSnapshot[] = [];
  const [objects, extensions] = await Promise.all([
    comparer.compareObjects([object], (snapshot) => sources.push(snapshot)),
    readBothSystems(systems, (adt) => listExtensions(adt, object).catch(tolerateFailure)),
  ]);
  for (const [index, result] of extensions.entries()) {
    if (!isFailure(result)) objects.push(...await comparer.compareObjects(result));
    else if (result.kind !== "notFound") {
      objects.push(
        createUncomparedResult(
          `extensions of ${formatTypeAndName(object)}`,
          `${systems[index]!.name}: ${result.message}`,
        ),
      );
    }
  }
  return { objects, dependencies: await compareDependencies(comparer, sources) };
}

export async function comparePackage(systems: SystemPair, name: string): Promise<ScopeComparison> {
  const trees = await readWherePresent(systems, (adt) => listPackageContents(adt, name, { recursive: true }));
  const listings = trees.map((tree) =>
    (tree?.objects ?? []).map((reference) => {
      const parsed = tryParsePartUri(reference.uri, reference)?.object;
      const object = parsed && isComparable(parsed) ? parsed : undefined;
      const label = object ? formatTypeAndName(object) : `${getDirectoryType(reference.type)} ${reference.name}`;
      return { object, label, location: `${label} in ${reference.package}` };
    })
  );
  const entries = uniqueBy(listings.flat(), ({ label }) => label).sort((a, b) => compareStrings(a.label, b.label));
  const objects = await new Comparer(systems).compareObjects(entries.flatMap(({ object }) => object ?? []));
  const missingLabels = new Set(objects.filter(({ missingIn }) => missingIn.length > 0).map(({ label }) => label));
  const [first, second] = trees.map((tree, index) =>
    new Set([
      ...tree ? [name.trim().toUpperCase(), ...tree.packages].map((each) => `package ${each}`) : [],
      ...listings[index]!.filter(({ label }) => !missingLabels.has(label)).map(({ location }) => location),
    ])
  ) as [Set<string>, Set<string>];
  return {
    objects: [
      ...objects,
      ...entries.filter(({ object }) => !object).map(({ label }) => createUncomparedResult(label, UNREADABLE_TYPE)),
    ],
    onlyInPackageTree: {
      [systems[0].name]: [...first.difference(second)],
      [systems[1].name]: [...second.difference(first)],
    },
  };
}

const isTextEntry = ({ pgmid, type }: TransportEntry) => pgmid === "LANG" || type === "DOCU";

export async function compareTransport(systems: SystemPair, number: string): Promise<ScopeComparison> {
  // A system knows a request only once it is imported, so one object list suffices.
  const readObjects = async (adt: AdtClient) => listRequestObjects(adt, await readWholeRequest(adt, number));
  const entries = await readObjects(systems[0].adt).catch((error) =>
    isFailure(error, "transport") ? readObjects(systems[1].adt) : Promise.reject(error)
  );
  const objects = await new Comparer(systems).compareObjects(entries.flatMap(({ object }) => object ?? []));
  const uncompared = entries.filter(({ object }) => !object).map(({ label }) =>
    createUncomparedResult(label, UNREADABLE_TYPE)
  );
  const texts = entries.filter(({ object }) => object).flatMap(({ entries }) => entries).filter(isTextEntry).map((
    entry,
  ) => createUncomparedResult(getEntryLabel(entry), "documentation and translations are not compared"));
  return { objects: [...objects, ...uncompared, ...texts] };
}
