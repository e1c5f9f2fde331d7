// A pull overwrites local objects, drafts included, and continues after an object fails.
import { SapError } from "../sap-error.ts";
import { activateAllParts, createSkeletonObject, type EditingState, insertObject, savePart } from "./editing.ts";
import { getLocalFiles, getOwningObject, type GitFile, type GitRepository } from "./git.ts";
import type { Kind } from "./kinds.ts";
import { createLockConflictError, type Locks } from "./locks.ts";
import { createView, getPackageName, type RepositoryObject, type View } from "./objects.ts";
import { getObjectsRecursively } from "./program-sources.ts";
import { recordChange, type RecordingState } from "./change-recording.ts";

export interface PullJob {
  system: EditingState & RecordingState & { locks: Locks };
  repo: GitRepository;
  user: string;
  corrNr: string;
  /** Returns the text of the first syntax error of `object` in `view`, if any. */
  findSyntaxError(object: RepositoryObject, view: View): Promise<string | undefined>;
}

export interface PullResult {
  kind: Kind;
  name: string;
  package: string;
  error?: string;
}

function importFile(
  { system, repo, user, corrNr }: PullJob,
  file: GitFile,
  packageObjects: Set<RepositoryObject>,
): RepositoryObject {
  const { repository, locks } = system;
  const { kind, name, part, text } = file;
  const createSaveError = (reason: string) => new SapError(500, "ExceptionResourceSaveFailure", reason);
  const existing = repository.findInNameScope(kind, name);
  if (existing && (existing.kind !== kind || !packageObjects.has(existing.group ?? existing))) {
    throw createSaveError(`Object ${name} already exists in package ${getPackageName(existing)}`);
  }
  const group = repository.get("FUGR", file.group ?? "");
  if (file.group && !group) throw createSaveError(`Function group ${file.group} does not exist`);
  const header = { kind, name, group, package: repo.package, description: name, responsible: user };
  const object = existing ?? createSkeletonObject(system, header, user);
  const lock = locks.findLock(object);
  if (lock) throw createLockConflictError(lock);
  recordChange(system, { object, user, corrNr, isCreation: !existing });
  savePart(system, object, part, text, user);
  if (!existing) insertObject(system, object);
  packageObjects.add(object);
  return object;
}

/** Returns one result per object that differed from the remote. An object with a syntax error stays inactive. */
export async function pullRepository(job: PullJob): Promise<PullResult[]> {
  const { system, repo, user } = job;
  const localFilesByName = getLocalFiles(system, repo.package);
  const root = system.repository.get("DEVC", repo.package);
  const packageObjects = new Set(root && getObjectsRecursively(system.repository, root));
  const results = new Map<string, PullResult>();
  const imported = new Map<RepositoryObject, PullResult>();
  for (const [fileName, file] of repo.remote) {
    if (localFilesByName.get(fileName)?.text === file.text) continue;
    const { kind, name } = getOwningObject(file);
    const existing = system.repository.findInNameScope(kind, name);
    const result = results.get(`${kind.code} ${name}`) ?? { kind, name, package: existing?.package ?? repo.package };
    results.set(`${kind.code} ${name}`, result);
    try {
      imported.set(importFile(job, file, packageObjects), result);
    } catch (error) {
      if (!(error instanceof SapError)) throw error;
      result.error = error.message;
    }
  }
  const view = createView((object) => imported.has(object));
  for (const [object, result] of imported) {
    result.error ??= await job.findSyntaxError(object, view);
  }
  for (const [object, { error }] of imported) if (!error) activateAllParts(object);
  for (const [fileName, file] of getLocalFiles(system, repo.package)) {
    if (repo.remote.get(fileName)?.text === file.text) repo.synchronized.set(fileName, file);
  }
  repo.lastPull = { user, at: new Date(), failed: [...results.values()].some(({ error }) => error) };
  return [...results.values()];
}
