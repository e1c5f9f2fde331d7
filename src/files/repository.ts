// A directory's `.abapgit.xml`, and the folder logic that maps packages to subdirectories.
import { relative } from "node:path";
import { parseSapName } from "../adt/objects/object.ts";
import { formatAsxml, parseAsxml, rejectContent } from "../adt/objects/types/files/asxml.ts";
import { decodeFileName, encodeFileName } from "../adt/objects/types/files/mapping.ts";
import { copyWithDetails, Failure, isFailure } from "../base/failure.ts";
import { createWildcardMatcher } from "../base/wildcard.ts";
import { fileMessages } from "../messages/files.ts";
import { isPortableName, type Workspace } from "./workspace.ts";

export const REPOSITORY_FILE = ".abapgit.xml";
/** The name, type and suffix. */
export const OBJECT_FILE_NAME = /^([^.]+)\.([a-z0-9]{4})\.(.+)$/i;
const FOLDER_LOGICS = ["PREFIX", "FULL", "MIXED"] as const;
export type FolderLogic = typeof FOLDER_LOGICS[number];
const MAX_PACKAGE_NAME_LENGTH = 30;

export interface Repository {
  /** The real path. */
  directory: string;
  /** The directory of the root package. */
  sourceDirectory: string;
  /** Absent without `.abapgit.xml`. */
  folderLogic?: FolderLogic;
  language?: string;
  isIgnored(path: string): boolean;
}

/** Prefixes the message of an invalid content with the file's path. */
export async function runWithFileName<T>(path: string, parse: () => Promise<T>): Promise<T> {
  try {
    return await parse();
  } catch (error) {
    if (!isFailure(error, "input", "unreadable", "limit") || error.next === fileMessages.checkFileAccess) throw error;
    const message = `Cannot use ${path}: ${error.message}`;
    throw copyWithDetails(error, { file: path }, { message, next: fileMessages.fixFile });
  }
}

/** Without `.abapgit.xml`, the root package is in `src`, unless there is none and `directory` itself has object files. */
function findSourceDirectory(workspace: Workspace, directory: string): string {
  const defaultDirectory = workspace.findEntryPath(directory, "src");
  const hasOwnObjects = workspace.exists(directory) && !workspace.exists(defaultDirectory) &&
    workspace.listEntries(directory).some(({ name }) => OBJECT_FILE_NAME.test(name));
  return hasOwnObjects ? directory : defaultDirectory;
}

export async function readRepository(workspace: Workspace, input: string): Promise<Repository> {
  const directory = workspace.resolvePath(input);
  const path = workspace.findEntryPath(directory, REPOSITORY_FILE);
  if (!workspace.exists(path)) {
    return { directory, sourceDirectory: findSourceDirectory(workspace, directory), isIgnored: () => false };
  }
  return await runWithFileName(workspace.getRelativePath(path), async () => {
    const values = (await parseAsxml(workspace.readText(path))).requireChild("DATA");
    const logicName = values.getText("FOLDER_LOGIC").toUpperCase() || "PREFIX";
    const startNames = values.getText("STARTING_FOLDER").split(/[\\/]/).filter(Boolean);
    if (startNames.includes("..")) rejectContent("STARTING_FOLDER leads outside the directory");
    const matchers = values.getChild("IGNORE").getTexts("item").map((each) =>
      createWildcardMatcher(each.toLowerCase())
    );
    return {
      directory,
      sourceDirectory: startNames.reduce((parent, name) => workspace.findEntryPath(parent, name), directory),
      folderLogic: FOLDER_LOGICS.find((logic) => logic === logicName) ??
        rejectContent(`FOLDER_LOGIC is ${logicName}, and must be one of ${FOLDER_LOGICS.join(", ")}`),
      language: values.getText("MASTER_LANGUAGE") || undefined,
      isIgnored: (filePath) =>
        matchers.some((matches) => matches(filePath.slice(directory.length).replaceAll("\\", "/").toLowerCase())),
    };
  });
}

export function formatRepositoryFile({ directory, sourceDirectory, folderLogic, language }: Repository): string {
  const startingFolder = `/${relative(directory, sourceDirectory)}/`.replace("//", "/");
  return formatAsxml({
    DATA: { MASTER_LANGUAGE: language, STARTING_FOLDER: startingFolder, FOLDER_LOGIC: folderLogic },
  });
}

function getNamePrefix(logic: FolderLogic, root: string, parent: string): string {
  if (logic === "FULL") return root.startsWith("$") ? "$" : "";
  return `${logic === "MIXED" ? root : parent}_`;
}

export function getSubpackageName(logic: FolderLogic, root: string, parent: string, directoryName: string): string {
  const [prefix, suffix] = [getNamePrefix(logic, root, parent), decodeFileName(directoryName)];
  const candidates = [prefix + suffix, prefix.replace(/_$/, "") + suffix].map((name) => name.replace(/^\$\$/, "$$"));
  const name = candidates.find(({ length }) => length <= MAX_PACKAGE_NAME_LENGTH);
  if (name) return parseSapName(name);
  throw new Failure(
    "input",
    `The directory ${directoryName} stands for the package ${
      candidates[0]
    }, which has more than ${MAX_PACKAGE_NAME_LENGTH} characters`,
    { next: fileMessages.changeFolderLogic },
  );
}

/** `undefined` if `logic` has no directory name that stands for the package `name`. */
export function findDirectoryName(logic: FolderLogic, root: string, parent: string, name: string): string | undefined {
  const prefix = getNamePrefix(logic, root, parent).replace(/_$/, "");
  if (!name.startsWith(prefix)) return undefined;
  const directoryName = encodeFileName(name.slice(prefix.length).replace(/^_/, ""));
  const isUsable = directoryName && isPortableName(directoryName) &&
    getSubpackageName(logic, root, parent, directoryName) === name;
  return isUsable ? directoryName : undefined;
}
