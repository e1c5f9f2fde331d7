// Objects as the runtime and the transport system see them: main programs and their includes.
import { getGroupProgramName } from "../abap/skeletons.ts";
import { getActiveRevision, getSourceParts, type RepositoryObject } from "./objects.ts";
import { getPackageContents } from "./packages.ts";
import { getIncludesRecursively } from "./programs.ts";
import type { Repository } from "./repository.ts";

export interface Source {
  object: RepositoryObject;
  part: string;
  text: string;
}

const classSuffixes: Record<string, string> = {
  main: "CP",
  definitions: "CCDEF",
  implementations: "CCIMP",
  macros: "CCMAC",
  testclasses: "CCAU",
};

/** The name of the program or include that holds this part. */
export function getPartProgramName({ kind, name, group, attributes }: RepositoryObject, part = "main"): string {
  if (kind.code === "CLAS") return name.padEnd(30, "=") + classSuffixes[part];
  if (kind.code === "FUGR") return getGroupProgramName(name, "SAPL");
  return kind.code === "FUNC" ? getGroupProgramName(group?.name ?? "", "L", `U${attributes.includeNumber}`) : name;
}

/** The object's own active texts. */
export function getActiveSources(object: RepositoryObject): Source[] {
  return getSourceParts(object).flatMap((part) => {
    const revision = getActiveRevision(object, part);
    return revision ? { object, part, text: revision.text } : [];
  });
}

/** The active sources of `main`, its includes and its function modules. */
export function getCompiledSources(repository: Repository, main: RepositoryObject): Source[] {
  const members = new Set([
    main,
    ...getIncludesRecursively(repository, main, getActiveRevision),
    ...repository.getMembers(main),
  ]);
  return [...members].flatMap(getActiveSources);
}

/** The objects of package `root` and its sub-packages, or `[root]` if it is not a package. */
export function getObjectsRecursively(repository: Repository, root: RepositoryObject): RepositoryObject[] {
  if (root.kind.code !== "DEVC") return [root];
  return getPackageContents(repository, root.name).flatMap((object) => getObjectsRecursively(repository, object));
}
