// The target of a test or check run: the objects that SAP must receive.
import type { AdtClient } from "../../adt/client.ts";
import { listMainPrograms } from "../../adt/objects/main-program.ts";
import { deduplicateObjects, type SapObject, toSapObject } from "../../adt/objects/object.ts";
import { abapPackage } from "../../adt/objects/types/packages.ts";
import { tryParsePartUri } from "../../adt/objects/uri.ts";
import { listPackageContents } from "../../adt/search/package-tree.ts";
import { awaitAllResults } from "../../base/promises.ts";

export interface CheckTarget {
  /** Main programs, or the packages of a tree. */
  objects: SapObject[];
  /** For a package tree or a transport, its objects that have a source, without includes. */
  contents?: SapObject[];
  /** The name of the requested object, if its metadata shows a draft of any user. */
  draftName?: Promise<string | undefined>;
  /** Why `objects` does not cover all that was requested. */
  incompleteReasons?: string[];
  /** The labels of the objects that need no run: deleted ones, and those without code. */
  omittedLabels?: string[];
}

/** Tests and checks apply to a main program: a function group, or the programs that use an include. */
export async function resolveMainPrograms(adt: AdtClient, objects: SapObject[]): Promise<SapObject[]> {
  const programs = await awaitAllResults(objects.map(async (object) => {
    const references = object.type.needsMainProgram ? await listMainPrograms(adt, object) : [];
    const mainPrograms = references.flatMap(({ uri }) => tryParsePartUri(uri)?.object ?? []);
    return mainPrograms.length ? mainPrograms : [object.group ?? object];
  }));
  return deduplicateObjects(programs.flat());
}

export async function resolvePackageTree(adt: AdtClient, root: SapObject): Promise<CheckTarget> {
  const { objects, packages } = await listPackageContents(adt, root.name, { recursive: true });
  return {
    objects: [root, ...packages.map((name) => toSapObject(abapPackage, name))],
    contents: objects.flatMap((each) => tryParsePartUri(each.uri, each)?.object ?? [])
      .filter(({ type }) => type.parts.main?.language && !type.needsMainProgram),
  };
}

export const hasAbapSource = ({ type }: SapObject): boolean => type.parts.main?.language === "abap";
