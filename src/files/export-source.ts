// Reads a package tree from SAP for an export.
import { isBatchServiceListed } from "../adt/batch.ts";
import type { AdtClient } from "../adt/client.ts";
import { findTypesByName, getDirectoryType } from "../adt/objects/object-types.ts";
import { type SapObject, toSapObject } from "../adt/objects/object.ts";
import type { ObjectContent } from "../adt/objects/types/files/mapping.ts";
import { abapPackage } from "../adt/objects/types/packages.ts";
import { listPackageContents } from "../adt/search/package-tree.ts";
import { readTimestamps } from "../adt/source/source-timestamps.ts";
import { isFailure } from "../base/failure.ts";
import { awaitAllResults } from "../base/promises.ts";
import { findFileMapping, type SerializationContext } from "./conversion.ts";
import { reportAttachments } from "./export-attachments.ts";
import { assertObjectCount, formatObjectKey, getFileName, type ObjectKey, PACKAGE_TYPE } from "./local-objects.ts";
import type { Omissions } from "./omissions.ts";
import { mapInBatches, readDirectoryTypes, readLanguageKey, readRemoteObject } from "./remote-content.ts";
import { isPortableName } from "./workspace.ts";

export interface ExportedObject extends ObjectKey {
  /** The package whose directory has its files. */
  package: string;
  /** Absent if it cannot be exported. */
  content?: ObjectContent;
}

/** Parents precede their children. */
async function listTree(
  adt: AdtClient,
  name: string,
  parent = "",
): Promise<{ name: string; parent: string; objects: { name: string; type: string }[] }[]> {
  const { objects, packages } = await listPackageContents(adt, name);
  const subtrees = await awaitAllResults(
    packages.filter((each) => each !== parent).map((each) => listTree(adt, each, name)),
  );
  return [{ name, parent, objects }, ...subtrees.flat()];
}

/** Looks up the data types that `objects` refer to. */
async function createTypeLookup(
  adt: AdtClient,
  objects: ExportedObject[],
): Promise<SerializationContext["listDirectoryTypes"]> {
  const referencedNames = objects.flatMap(({ directoryType, content }) => {
    try {
      return content && findFileMapping(directoryType)?.listReferencedTypes?.(content) || [];
    } catch (error) {
      // The serialization reports it.
      if (isFailure(error, "input")) return [];
      throw error;
    }
  });
  const hits = Map.groupBy(await readDirectoryTypes(adt, [...new Set(referencedNames)]), ({ name }) => name);
  return (name) => hits.get(name)?.map(({ type }) => getDirectoryType(type)) ?? [];
}

export async function readPackageTree(adt: AdtClient, rootPackage: string, omissions: Omissions) {
  // Otherwise the first reads would not be batched.
  isBatchServiceListed(adt);
  const packages = await listTree(adt, rootPackage);
  const listed = packages.flatMap(({ name: packageName, objects }) =>
    [{ name: packageName, type: abapPackage.id }, ...objects].map(({ name, type: typeId }) => {
      const key = { directoryType: getDirectoryType(typeId), name, package: packageName };
      const type = findTypesByName(typeId)[0];
      return {
        key,
        type,
        object: type?.files && isPortableName(getFileName(key, "xml")) ? toSapObject(type, name) : undefined,
      };
    }).filter(({ type }) => !type?.inGroup)
  );
  assertObjectCount(listed.length - packages.length, `The package ${rootPackage}`);
  const mappedObjects = listed.flatMap(({ object }) => object ?? []);
  const [getTimestamp] = await Promise.all([
    readTimestamps(adt, mappedObjects),
    reportAttachments(adt, mappedObjects, omissions),
  ]);

  async function readExportedContent(object: SapObject): Promise<ObjectContent | undefined> {
    const { content, objectsWithDraft } = await readRemoteObject(adt, object, "active", getTimestamp);
    for (const { name } of objectsWithDraft) {
      omissions.addOmission(content ? "inactive draft" : "object that was never activated", name);
    }
    return content;
  }

  const objects = await mapInBatches(
    "Reading objects",
    listed,
    async ({ key, type, object }): Promise<ExportedObject> => {
      if (!object) {
        omissions.addOmission(
          type?.files ? "name that Windows reserves" : `object type ${key.directoryType}`,
          key.name,
        );
        return key;
      }
      try {
        return { ...key, content: await readExportedContent(object) };
      } catch (error) {
        if (!isFailure(error, "notFound", "unsupported", "sap", "limit")) throw error;
        // `$TMP` and the packages of old releases have no readable definition.
        if (key.directoryType === PACKAGE_TYPE) omissions.addOmission("package attributes", key.name);
        else omissions.addOmission(`unreadable object (${error.kind})`, formatObjectKey(key));
        return key;
      }
    },
  );
  const [language, listDirectoryTypes] = await Promise.all([readLanguageKey(adt), createTypeLookup(adt, objects)]);
  const appendsByBase = Map.groupBy(
    objects,
    ({ content }) =>
      content && findTypesByName(content.typeName)[0]?.storage?.getExtendedName?.(content.texts.main!)?.toUpperCase(),
  );
  const listAppends = (name: string) => appendsByBase.get(name)?.map((append) => append.name).sort() ?? [];
  return { packages, objects, context: { language, listDirectoryTypes, listAppends } };
}
