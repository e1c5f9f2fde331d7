// abapGit repositories. A remote is a set of files, one for each source or document.
import { getKind, type Kind } from "./kinds.ts";
import { getActiveSources, getObjectsRecursively } from "./program-sources.ts";
import type { Repository } from "./repository.ts";

export interface GitFile {
  kind: Kind;
  name: string;
  group?: string;
  part: string;
  text: string;
}

/** By file name. */
export type GitFiles = Map<string, GitFile>;

export interface Credentials {
  user: string;
  password: string;
}

export interface GitRepository {
  key: string;
  package: string;
  url: string;
  branch: string;
  credentials?: Credentials;
  linkedAt: Date;
  lastPull?: { user: string; at: Date; failed: boolean };
  remote: GitFiles;
  /** The files as of the last pull or push. */
  synchronized: GitFiles;
  commits: { message: string; author: string; email: string; objects: string[] }[];
}

/** The object as abapGit lists it: the members of a function group are files of the group. */
export function getOwningObject({ kind, name, group }: GitFile): { kind: Kind; name: string } {
  return group ? { kind: getKind("FUGR"), name: group } : { kind, name };
}

export function toFileEntry(file: GitFile): [string, GitFile] {
  const { kind, name } = getOwningObject(file);
  const extension = { abap: "abap", cds: `as${kind.code}` }[kind.format as string] ?? "xml";
  const nameSegments = [
    name,
    kind.type.slice(0, 4),
    file.group && file.name,
    file.part !== "main" && file.part,
    extension,
  ];
  return [nameSegments.filter(Boolean).join(".").toLowerCase().replaceAll("/", "#"), file];
}

/** The active texts of the package and its sub-packages. */
export function getLocalFiles({ repository }: { repository: Repository }, packageName: string): GitFiles {
  const root = repository.get("DEVC", packageName);
  const sources = (root ? getObjectsRecursively(repository, root) : [])
    .flatMap((object) => [object, ...repository.getMembers(object)]).flatMap(getActiveSources);
  return new Map(
    sources.map(({ object: { kind, name, group }, part, text }) =>
      toFileEntry({ kind, name, group: group?.name, part, text })
    ),
  );
}

/** The files added, modified or deleted locally since the last pull or push. */
export function getLocalChanges(
  system: { repository: Repository },
  { package: packageName, synchronized }: GitRepository,
) {
  const local = getLocalFiles(system, packageName);
  return [...new Map([...synchronized, ...local])].flatMap(([fileName, file]) => {
    const [previous, current] = [synchronized.get(fileName), local.get(fileName)];
    return previous?.text === current?.text ? [] : { fileName, file, state: !previous ? "A" : current ? "M" : "D" };
  });
}
