import { parseIncludeNames } from "../abap/statements.ts";
import { getKind } from "./kinds.ts";
import { getLatestRevision, type RepositoryObject, type View } from "./objects.ts";
import type { Repository } from "./repository.ts";

/** The includes of a program, at any depth. */
export function getIncludesRecursively(
  repository: Repository,
  program: RepositoryObject,
  view: View,
): RepositoryObject[] {
  const visited = new Set([program]);
  for (const object of visited) {
    for (const name of parseIncludeNames(view(object)?.text ?? "")) {
      const include = repository.findInNameScope(getKind("INCL"), name);
      if (include && view(include)) visited.add(include);
    }
  }
  return [...visited].slice(1);
}

export function getMainPrograms(repository: Repository, include: RepositoryObject): RepositoryObject[] {
  if (include.group) return [include.group];
  const programs = [...repository.getAll("PROG"), ...repository.getAll("FUGR")];
  return programs.filter((program) => getIncludesRecursively(repository, program, getLatestRevision).includes(include));
}
