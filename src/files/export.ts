// Writes a package tree to a directory. A file that was edited since the last export or import is never overwritten.
import { join } from "node:path";
import { parseSapName } from "../adt/objects/object.ts";
import type { ObjectContent } from "../adt/objects/types/files/mapping.ts";
import { formatNameList } from "../base/collections.ts";
import { Failure, ignoreFailureKinds, isFailure } from "../base/failure.ts";
import type { ChangeEnv } from "../change/env.ts";
import { fileMessages } from "../messages/files.ts";
import {
  type FileTexts,
  normalizeContent,
  parseLocalFiles,
  readLocalFiles,
  type SerializationContext,
  serializeContent,
} from "./conversion.ts";
import { type ExportedObject, readPackageTree } from "./export-source.ts";
import { formatObjectKey, getFileName, listLocalObjects, type LocalObject } from "./local-objects.ts";
import { Omissions, RESULT_LIMITS } from "./omissions.ts";
import {
  findDirectoryName,
  type FolderLogic,
  formatRepositoryFile,
  readRepository,
  type Repository,
  REPOSITORY_FILE,
} from "./repository.ts";
import {
  areFilesUnedited,
  computeContentRevision,
  computeFileRevision,
  computeFileRevisions,
  type SyncEntry,
  SyncRecord,
} from "./sync-record.ts";
import { Workspace } from "./workspace.ts";

const MAX_LISTED_OBJECTS = 20;
const NEVER_EXPORTED = "never exported: translations, documentation, component descriptions, ABAP language versions, " +
  "package interfaces and application components";

/** The operations on the files of one object, and its entry after them. */
interface ExportPlan {
  key: string;
  status: "synchronized" | "localEdit" | "conflict" | "notInPackage";
  /** By path. `undefined` removes the file. */
  changes?: Map<string, string | undefined>;
  entry?: SyncEntry;
}

/** Without a folder logic, the first that can name every package is chosen. */
function mapDirectories(repository: Repository, packages: { name: string; parent: string }[]) {
  const root = packages[0]!.name;
  const logics: FolderLogic[] = repository.folderLogic ? [repository.folderLogic] : ["PREFIX", "FULL"];
  let unnamedPackage: string | undefined;
  for (const folderLogic of logics) {
    const directories = new Map([[root, repository.sourceDirectory]]);
    unnamedPackage = packages.slice(1).find(({ name, parent }) => {
      const directoryName = findDirectoryName(folderLogic, root, parent, name);
      if (directoryName) directories.set(name, join(directories.get(parent)!, directoryName));
      return !directoryName;
    })?.name;
    if (!unnamedPackage) return { folderLogic, directories };
  }
  throw new Failure(
    "input",
    `The folder logic ${logics.at(-1)} has no directory name for the package ${unnamedPackage}`,
    {
      next: fileMessages.changeFolderLogic,
    },
  );
}

class ExportPlanner {
  constructor(
    private readonly workspace: Workspace,
    private readonly record: SyncRecord,
    private readonly context: SerializationContext,
    private readonly omissions: Omissions,
  ) {}

  /** After an undone import, the files have the only copy of its edits, so none counts as unedited. */
  async #findBase(
    key: string,
    remote: ObjectContent,
    computeRemoteRevision: () => Promise<string>,
  ): Promise<SyncEntry | undefined> {
    const entry = this.record.entries.get(key);
    if (entry?.revisionBeforeImport && entry.revisionBeforeImport === await computeRemoteRevision()) {
      return { content: remote, package: entry.package, fileRevisions: {} };
    }
    return entry && this.record.isImportUndone(entry) ? { ...entry, fileRevisions: {} } : entry;
  }

  async planObject(
    object: ExportedObject,
    content: ObjectContent,
    directory: string,
    local?: LocalObject,
  ): Promise<ExportPlan> {
    const key = formatObjectKey(object);
    const computeRemoteRevision = async () =>
      computeContentRevision((await normalizeContent(object.directoryType, content)).content);
    const base = await this.#findBase(key, content, computeRemoteRevision);
    const { files, omissions } = serializeContent(object.directoryType, content, this.context);
    for (const label of omissions) this.omissions.addOmission(label, object.name);
    const baseFiles = base && serializeContent(object.directoryType, base.content, this.context).files;
    const localFiles: FileTexts = local ? readLocalFiles(this.workspace, local) : new Map();
    const isMoved = base !== undefined && base.package !== object.package;
    const getPath = (suffix: string) =>
      !isMoved && local?.paths.get(suffix) ||
      join(!isMoved && local?.directory || directory, getFileName(object, suffix));

    const entry = { content, package: object.package, fileRevisions: { ...base?.fileRevisions } };
    const updatedFiles = new Map<string, string | undefined>();
    let status: ExportPlan["status"] = "synchronized";
    let isChangedInSap = false;
    for (const suffix of new Set([...files.keys(), ...baseFiles?.keys() ?? []])) {
      const [remote, previous, current] = [files, baseFiles, localFiles].map((each) =>
        computeFileRevision(each?.get(suffix))
      );
      const isEdited = current !== undefined && current !== base?.fileRevisions[suffix];
      isChangedInSap ||= remote !== previous;
      if (current !== remote) {
        if (isEdited) status = remote !== previous ? "conflict" : status === "conflict" ? status : "localEdit";
        if (isEdited || current !== undefined && remote === previous) continue;
        updatedFiles.set(suffix, files.get(suffix));
      }
      if (remote) entry.fileRevisions[suffix] = remote;
      else delete entry.fileRevisions[suffix];
    }
    const parsed = local && (status === "conflict" || updatedFiles.size > 0) &&
      await parseLocalFiles(this.workspace, local, localFiles).catch(
        ignoreFailureKinds("input", "unreadable", "unsupported"),
      );
    if (status === "conflict") {
      // Another tool's files can differ in layout and in derived values.
      const isEquivalent = parsed && computeContentRevision(parsed.content) === await computeRemoteRevision();
      if (!isEquivalent) return { key, status, entry: base };
      return { key, status: "synchronized", entry: { ...entry, fileRevisions: computeFileRevisions(localFiles) } };
    }
    if (parsed && [...updatedFiles.keys()].some((suffix) => suffix.endsWith("xml") && localFiles.has(suffix))) {
      for (const label of parsed.omissions) this.omissions.addOmission(`${label} of the replaced file`, object.name);
    }
    const changes = new Map<string, string | undefined>();
    for (const [suffix, path] of isMoved && local ? local.paths : []) {
      changes.set(path, undefined).set(getPath(suffix), localFiles.get(suffix));
    }
    for (const [suffix, text] of updatedFiles) changes.set(getPath(suffix), text);
    const { revisionBeforeImport, importChangeId } = !isChangedInSap && base || {};
    return { key, status, changes, entry: { ...entry, revisionBeforeImport, importChangeId } };
  }

  /** Removes the files only if an export wrote them. */
  planMissingObject(local: LocalObject): ExportPlan {
    const key = formatObjectKey(local);
    const entry = this.record.entries.get(key);
    if (!entry || entry.revisionBeforeImport || !areFilesUnedited(entry, readLocalFiles(this.workspace, local))) {
      return { key, status: "notInPackage", entry };
    }
    return {
      key,
      status: "synchronized",
      changes: new Map([...local.paths.values()].map((path) => [path, undefined])),
    };
  }
}

function applyPlans(workspace: Workspace, record: SyncRecord, plans: ExportPlan[]): void {
  try {
    for (const { key, changes = new Map<string, undefined>(), entry } of plans) {
      for (const [path, text] of changes) if (text !== undefined) workspace.writeText(path, text);
      for (const [path, text] of changes) if (text === undefined && workspace.exists(path)) workspace.removeFile(path);
      if (entry) record.entries.set(key, entry);
      else record.entries.delete(key);
    }
  } finally {
    record.saveEntries();
  }
}

export async function exportPackage(env: ChangeEnv, args: { package: string; directory: string }) {
  const workspace = new Workspace(env.settings);
  const rootPackage = parseSapName(args.package);
  const repository = await readRepository(workspace, args.directory);
  const omissions = new Omissions();
  const { packages, objects, context } = await readPackageTree(env.adt, rootPackage, omissions);
  const { folderLogic, directories } = mapDirectories(repository, packages);
  const localObjects = listLocalObjects(workspace, { ...repository, folderLogic }, rootPackage, new Omissions());
  const record = new SyncRecord(env, repository.directory, rootPackage);
  const planner = new ExportPlanner(workspace, record, context, omissions);

  const plans: ExportPlan[] = [];
  for (const object of objects) {
    const [directory, local] = [directories.get(object.package)!, localObjects.get(formatObjectKey(object))];
    localObjects.delete(formatObjectKey(object));
    if (!object.content || repository.isIgnored(join(directory, getFileName(object, "xml")))) continue;
    try {
      plans.push(await planner.planObject(object, object.content, directory, local));
    } catch (error) {
      if (!isFailure(error, "input", "unreadable", "unsupported")) throw error;
      omissions.addOmission(`object (${error.message})`, object.name);
    }
  }
  const objectCount = plans.length;
  for (const local of localObjects.values()) if (local.paths.size) plans.push(planner.planMissingObject(local));

  const changes = plans.flatMap((plan) => [...plan.changes ?? []]);
  // A refused path must stop the export before its first write.
  for (const [path] of changes) workspace.resolvePath(path);
  if (!repository.folderLogic) {
    workspace.writeText(
      join(repository.directory, REPOSITORY_FILE),
      formatRepositoryFile({ ...repository, folderLogic, language: context.language }),
    );
  }
  applyPlans(workspace, record, plans);

  const listKeys = (status: ExportPlan["status"]) =>
    formatNameList(plans.filter((plan) => plan.status === status).map(({ key }) => key), MAX_LISTED_OBJECTS) ||
    undefined;
  const removedCount = changes.filter(([, text]) => text === undefined).length;
  return {
    success: true,
    directory: repository.directory,
    objects: objectCount,
    filesWritten: changes.length - removedCount,
    filesRemoved: removedCount || undefined,
    localEdits: listKeys("localEdit"),
    conflicts: listKeys("conflict"),
    notInPackage: listKeys("notInPackage"),
    notCarried: [...omissions.formatLines({ ...RESULT_LIMITS, maxNames: 5 }) ?? [], NEVER_EXPORTED],
    next: listKeys("conflict") && fileMessages.keptLocalFiles[env.settings.language],
  };
}
