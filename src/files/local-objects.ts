// Finds the objects of a directory, and the files of each.
import { join } from "node:path";
import { getTypeName } from "../adt/objects/object-types.ts";
import { decodeFileName, encodeFileName } from "../adt/objects/types/files/mapping.ts";
import { abapPackage } from "../adt/objects/types/packages.ts";
import { Failure } from "../base/failure.ts";
import { limits } from "../base/limits.ts";
import { fileMessages } from "../messages/files.ts";
import type { Omissions } from "./omissions.ts";
import { getSubpackageName, OBJECT_FILE_NAME, type Repository } from "./repository.ts";
import type { Workspace } from "./workspace.ts";

export const PACKAGE_TYPE = getTypeName(abapPackage);
const PACKAGE_FILE_NAME = "package";
/** Any other file, such as a readme or a tool's configuration, has no SAP content. */
const SAP_FILE_NAME = /^[^.].*\.(abap|xml|as(ddls|ddlxs|dcls|bdef)|srvdsrv|acds)$/i;
const MAX_DIRECTORY_ENTRIES = 50 * limits.objectsPerImport;

export interface ObjectKey {
  /** The type in the object directory, such as `CLAS`. */
  directoryType: string;
  name: string;
}

export interface LocalObject extends ObjectKey {
  directory: string;
  /** For a package, its parent. "" for the root package. */
  package: string;
  /** By suffix, in lower case. Empty for a directory without `package.devc.xml`. */
  paths: Map<string, string>;
}

export const formatObjectKey = ({ directoryType, name }: ObjectKey): string => `${directoryType} ${name}`;

export const getFileName = ({ directoryType, name }: ObjectKey, suffix: string): string =>
  `${
    directoryType === PACKAGE_TYPE ? PACKAGE_FILE_NAME : encodeFileName(name)
  }.${directoryType.toLowerCase()}.${suffix}`;

export function assertObjectCount(count: number, subject: string): void {
  if (count <= limits.objectsPerImport) return;
  throw new Failure("limit", `${subject} has more than ${limits.objectsPerImport} objects`, {
    next: fileMessages.splitDirectory,
  });
}

/** By object key. Reads no file. */
export function listLocalObjects(
  workspace: Workspace,
  repository: Repository,
  rootPackage: string,
  omissions: Omissions,
): Map<string, LocalObject> {
  const objects = new Map<string, LocalObject>();
  const visitedPaths = new Set<string>();
  let entryCount = 0;
  let objectCount = 0;
  function rejectDuplicate(first: string, second: string, subject: string): never {
    const paths = [first, second].map((path) => workspace.getRelativePath(path));
    throw new Failure("input", `${paths.join(" and ")} both stand for ${subject}`, { next: fileMessages.fixFile });
  }

  function addObject(key: ObjectKey, directory: string, packageName: string): LocalObject {
    const label = formatObjectKey(key);
    const known = objects.get(label);
    if (known) return known.directory === directory ? known : rejectDuplicate(known.directory, directory, label);
    if (key.directoryType !== PACKAGE_TYPE) assertObjectCount(++objectCount, "The directory");
    objects.set(label, { ...key, directory, package: packageName, paths: new Map() });
    return objects.get(label)!;
  }

  /** `addPackage` runs only for a directory that has objects, so that any other needs no valid package name. */
  function visitDirectory(directory: string, addPackage: () => LocalObject): void {
    const realPath = workspace.resolvePath(directory);
    if (visitedPaths.has(realPath)) rejectDuplicate(realPath, directory, "one directory");
    visitedPaths.add(realPath);
    for (const { name: entryName, isDirectory } of workspace.listEntries(directory)) {
      const path = join(directory, entryName);
      if (++entryCount > MAX_DIRECTORY_ENTRIES) {
        throw new Failure("limit", `The directory has more than ${MAX_DIRECTORY_ENTRIES} files and subdirectories`, {
          next: fileMessages.useOtherDirectory,
        });
      }
      if (repository.isIgnored(isDirectory ? `${path}/` : path)) continue;
      if (isDirectory) {
        let subpackage: LocalObject | undefined;
        visitDirectory(path, () => subpackage ??= addSubpackage(path, entryName, addPackage().name));
        continue;
      }
      const [, baseName, type = "", suffix = ""] = OBJECT_FILE_NAME.exec(entryName) ?? [];
      if (!baseName) {
        if (SAP_FILE_NAME.test(entryName)) omissions.addOmission("file of no object", entryName);
        continue;
      }
      const key = { directoryType: type.toUpperCase(), name: decodeFileName(baseName) };
      const object = key.directoryType === PACKAGE_TYPE ? addPackage() : addObject(key, directory, addPackage().name);
      const duplicate = object.paths.get(suffix.toLowerCase());
      if (duplicate) rejectDuplicate(duplicate, path, formatObjectKey(object));
      object.paths.set(suffix.toLowerCase(), path);
    }
  }

  function addSubpackage(directory: string, directoryName: string, parent: string): LocalObject {
    const name = getSubpackageName(repository.folderLogic ?? "PREFIX", rootPackage, parent, directoryName);
    return addObject({ directoryType: PACKAGE_TYPE, name }, directory, parent);
  }

  const { sourceDirectory } = repository;
  if (workspace.exists(sourceDirectory)) {
    visitDirectory(
      sourceDirectory,
      () => addObject({ directoryType: PACKAGE_TYPE, name: rootPackage }, sourceDirectory, ""),
    );
  }
  if (sourceDirectory !== repository.directory && workspace.exists(repository.directory)) {
    for (const { name } of workspace.listEntries(repository.directory)) {
      const isObjectFile = OBJECT_FILE_NAME.test(name) && SAP_FILE_NAME.test(name);
      if (isObjectFile && !repository.isIgnored(join(repository.directory, name))) {
        omissions.addOmission("file outside STARTING_FOLDER", name);
      }
    }
  }
  return objects;
}
