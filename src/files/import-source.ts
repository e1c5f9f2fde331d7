// Reads the objects of a directory for an import, and selects those that SAP can accept.
import type { AdtClient } from "../adt/client.ts";
import { hasService } from "../adt/discovery.ts";
import { getDirectoryType } from "../adt/objects/object-types.ts";
import { Failure, isFailure } from "../base/failure.ts";
import type { ChangeEnv } from "../change/env.ts";
import { fileMessages } from "../messages/files.ts";
import { findFileMapping, listContentObjects, MAIN_XML_SUFFIX, parseLocalFiles, readLocalFiles } from "./conversion.ts";
import type { ImportedObject } from "./import-plan.ts";
import { formatObjectKey, listLocalObjects, type LocalObject, PACKAGE_TYPE } from "./local-objects.ts";
import type { Omissions } from "./omissions.ts";
import { readDirectoryTypes } from "./remote-content.ts";
import { readRepository } from "./repository.ts";
import { computeFileRevisions, SyncRecord } from "./sync-record.ts";
import { Workspace } from "./workspace.ts";

/** `undefined` for an object that is not imported. */
async function parseLocalObject(workspace: Workspace, local: LocalObject, omissions: Omissions) {
  const { directoryType, name, paths } = local;
  if (directoryType === PACKAGE_TYPE && paths.size === 0) {
    const texts = { main: JSON.stringify({ description: name }) };
    return { content: { typeName: PACKAGE_TYPE, name, description: name, texts }, fileRevisions: {} };
  }
  const isJsonFormat = !paths.has(MAIN_XML_SUFFIX) && paths.has("json");
  if (isJsonFormat || !findFileMapping(directoryType)) {
    omissions.addOmission(`object type ${directoryType}${isJsonFormat ? " as JSON" : ""}`, name);
    return undefined;
  }
  const files = readLocalFiles(workspace, local);
  try {
    const parsed = await parseLocalFiles(workspace, local, files);
    for (const label of parsed.omissions) omissions.addOmission(label, name);
    return { content: parsed.content, fileRevisions: computeFileRevisions(files) };
  } catch (error) {
    if (!isFailure(error, "unsupported")) throw error;
    omissions.addOmission(`object (${error.message})`, name);
    return undefined;
  }
}

/** Sends no request, so that a malformed file is found first. */
export async function readDirectory(env: ChangeEnv, input: string, rootPackage: string, omissions: Omissions) {
  const workspace = new Workspace(env.settings);
  const repository = await readRepository(workspace, input);
  const localObjects = listLocalObjects(workspace, repository, rootPackage, omissions);
  if (localObjects.size === 0) {
    const path = workspace.getRelativePath(repository.sourceDirectory);
    throw new Failure("input", `Cannot find an object file, such as zcl_x.clas.xml, in ${path}`, {
      next: fileMessages.useOtherDirectory,
    });
  }
  const record = new SyncRecord(env, repository.directory, rootPackage);
  const objects: ImportedObject[] = [];
  for (const [key, local] of localObjects) {
    const parsed = await parseLocalObject(workspace, local, omissions);
    if (parsed) objects.push({ ...local, ...parsed, base: record.entries.get(key) });
  }
  return { objects, localKeys: new Set(localObjects.keys()), record, language: repository.language };
}

/** Those of `keys` whose object exists in SAP. */
async function listExistingKeys(adt: AdtClient, keys: string[]): Promise<string[]> {
  const hits = await readDirectoryTypes(adt, [...new Set(keys.map((key) => key.slice(key.indexOf(" ") + 1)))]);
  const hitKeys = new Set(
    hits.map(({ name, type }) => formatObjectKey({ directoryType: getDirectoryType(type), name })),
  );
  return keys.filter((key) => hitKeys.has(key));
}

/** An object whose files were deleted or renamed stays in SAP. */
export async function reportDeletedObjects(
  adt: AdtClient,
  { record, localKeys }: { record: SyncRecord; localKeys: Set<string> },
  omissions: Omissions,
): Promise<void> {
  const keysWithoutFiles = [...record.entries.keys()].filter((key) => !localKeys.has(key));
  for (const key of await listExistingKeys(adt, keysWithoutFiles)) omissions.addOmission("deletion of object", key);
}

/** Omits the objects that would fail the whole import: for a missing service, or a prerequisite that is not carried. */
export async function selectImportableObjects(
  adt: AdtClient,
  { objects, localKeys }: { objects: ImportedObject[]; localKeys: Set<string> },
  omissions: Omissions,
): Promise<ImportedObject[]> {
  const listPrerequisites = ({ directoryType, content }: ImportedObject) =>
    findFileMapping(directoryType)?.listPrerequisites?.(content).filter((key) => localKeys.has(formatObjectKey(key))) ??
      [];
  const existingKeys = await listExistingKeys(adt, objects.flatMap(listPrerequisites).map(formatObjectKey));
  const selected: ImportedObject[] = [];
  for (const local of objects) {
    const { notInEveryRelease, collection, fallbackCollection, label } =
      listContentObjects(local.content)[0]!.object.type;
    const missingKey = listPrerequisites(local).map(formatObjectKey).find((key) => !existingKeys.includes(key));
    if (missingKey) omissions.addOmission(`object (needs ${missingKey})`, local.name);
    else if (notInEveryRelease && !fallbackCollection && !await hasService(adt, collection)) {
      omissions.addOmission(`${label}, which this release does not serve`, local.name);
    } else selected.push(local);
  }
  return selected;
}
