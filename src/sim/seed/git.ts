// Links a package to an abapGit repository, for the seed and for tests.
import { normalizeSource } from "../state/editing.ts";
import { type Credentials, getLocalFiles, type GitFile, toFileEntry } from "../state/git.ts";
import { getKind } from "../state/kinds.ts";
import type { System } from "../state/system.ts";
import { ensurePackage } from "./add-object.ts";

export interface RepositorySpec {
  package: string;
  url: string;
  branch?: string;
  /** The remote sources that differ from the package's current ones, by object name. */
  remote?: Record<string, string | { source: string; type?: string; group?: string; include?: string }>;
  credentials?: Credentials;
}

function createRemoteFile(system: System, name: string, input: NonNullable<RepositorySpec["remote"]>[string]): GitFile {
  const { source, type, group, include = "main" } = typeof input === "string" ? { source: input } : input;
  const existing = system.repository.getAll().find((object) =>
    object.name === name && (!type || object.kind === getKind(type))
  );
  const firstKeyword = /^(CLASS|INTERFACE|REPORT)\b/im.exec(source)?.[1]?.toUpperCase() ?? "";
  const kind = existing?.kind ?? getKind(type ?? { CLASS: "CLAS", INTERFACE: "INTF" }[firstKeyword] ?? "PROG");
  return {
    kind,
    name,
    group: existing?.group?.name ?? group,
    part: include,
    text: normalizeSource(system, kind, source),
  };
}

/** Installs abapGit if necessary and replaces the package's repository. Returns the repository key. */
export function linkRepository(system: System, spec: RepositorySpec): string {
  const { git } = system;
  const { url, credentials, branch = "main" } = spec;
  const packageName = ensurePackage(system, spec.package);
  const synchronized = getLocalFiles(system, packageName);
  const remoteChanges = Object.entries(spec.remote ?? {}).map(([name, input]) =>
    toFileEntry(createRemoteFile(system, name.toUpperCase(), input))
  );
  const key = String(Number(git.repositories.at(-1)?.key ?? 0) + 1).padStart(12, "0");
  git.installed = true;
  git.repositories = [...git.repositories.filter((other) => other.package !== packageName), {
    key,
    package: packageName,
    url,
    branch: branch.replace(/^(?!refs\/)/, "refs/heads/"),
    credentials,
    linkedAt: new Date(),
    remote: new Map([...synchronized, ...remoteChanges]),
    synchronized,
    commits: [],
  }];
  return key;
}
