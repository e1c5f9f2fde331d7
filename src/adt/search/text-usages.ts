// The fallback for SAP's where-used index: a text search of the sources that can refer to an object.
import { uniqueBy } from "../../base/collections.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { readMetadata } from "../objects/metadata.ts";
import { deduplicateObjects, type SapObject } from "../objects/object.ts";
import { tryParsePartUri } from "../objects/uri.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { listPackageContents } from "./package-tree.ts";
import type { ObjectReference } from "./search.ts";
import type { IndexedSource, SourceReader } from "./source-reader.ts";
import { createSourceUsage, type UsageSearch } from "./source-usage.ts";
import { readReferencingObjects } from "./where-used.ts";

export interface TextQuery {
  name: string;
  /** The offsets of the usages in `source`, which is one of `programSources`. */
  findOffsets(source: IndexedSource, programSources: IndexedSource[]): number[];
  /** An include's whole program is searched, because a usage need not name the object in the same source. */
  searchesMainPrograms?: boolean;
}

export const isCustomerObject = ({ name }: { name: string }): boolean => /^[YZ]/.test(name);

async function listScope(
  { adt }: SourceReader,
  object: SapObject,
): Promise<{ references: ObjectReference[]; label: string }> {
  try {
    return { references: await readReferencingObjects(adt, object), label: `the users of ${object.name}` };
  } catch (error) {
    if (!isFailure(error, "unsupported")) throw error;
    const { package: packageName } = await readMetadata(adt, object);
    const { objects } = await listPackageContents(adt, packageName, { recursive: true });
    return { references: objects, label: `package ${packageName} only (adt_grep searches others)` };
  }
}

export async function searchText(
  reader: SourceReader,
  object: SapObject,
  query: TextQuery,
  maxObjects: number,
): Promise<UsageSearch> {
  const { references, label } = await listScope(reader, object);
  const objects = deduplicateObjects([
    object,
    ...references.flatMap((each) => tryParsePartUri(each.uri, each)?.object ?? []),
  ])
    .filter(({ type }) => type.parts.main?.language)
    .sort((a, b) => Number(isCustomerObject(b)) - Number(isCustomerObject(a)));
  const searchObject = async (candidate: SapObject) => {
    const programs = query.searchesMainPrograms ? await reader.listMainObjects(candidate) : [candidate];
    const programSources = await awaitAllResults(programs.map((program) => reader.readAllSources(program)));
    return programSources.flatMap((sources) =>
      sources.flatMap((source) =>
        query.findOffsets(source, sources).map((offset) =>
          createSourceUsage(source, source.index.getPosition(offset).line, query.name)
        )
      )
    );
  };
  const results = await awaitAllResults(
    objects.slice(0, maxObjects).map((each) => searchObject(each).catch(tolerateFailure)),
  );
  const usages = results.flatMap((result) => isFailure(result) ? [] : result);
  return {
    method: "text",
    description: label,
    usages: uniqueBy(usages, ({ part, line }) => `${part.uri} ${line}`),
    objectsWithoutLines: [],
    omittedObjectCount: objects.length - results.length,
    errors: results.flatMap((result) => isFailure(result) ? result.message : []),
  };
}
