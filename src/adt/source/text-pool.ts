// Resolves the owner of an object's text elements, and checks that the system supports them.
import type { TextCategory } from "../../abap/text-elements.ts";
import { Failure, ignoreFailureKinds } from "../../base/failure.ts";
import { functionMessages } from "../../messages/functions.ts";
import type { AdtClient } from "../client.ts";
import { createMissingServiceError, hasService } from "../discovery.ts";
import { listMainPrograms } from "../objects/main-program.ts";
import { isUnsavedObjectError, readMetadata } from "../objects/metadata.ts";
import {
  getLockTargetUri,
  getObjectLabel,
  getPart,
  getPartLabel,
  type Part,
  type SapObject,
} from "../objects/object.ts";
import { TEXT_CATEGORIES } from "../objects/types/text-elements.ts";
import { parsePartUri } from "../objects/uri.ts";

/** A module or an include shares the texts of its group or its one main program. */
export async function resolveTextOwner(adt: AdtClient, object: SapObject): Promise<SapObject> {
  // The group in the URI can differ from the object's actual group.
  if (object.group) return (await readMetadata(adt, object)).group ?? object.group;
  if (!object.type.needsMainProgram) return object;
  const programs = await listMainPrograms(adt, object);
  if (programs.length === 1) return parsePartUri(programs[0]!.uri, programs[0]).object;
  const usageText = programs.length ? `${programs.length} programs use it` : "no program uses it";
  throw new Failure("input", `The ${getObjectLabel(object)} has no text elements of its own, and ${usageText}`, {
    next: functionMessages.specifyTextOwner,
    details: { candidates: programs.map(({ name, uri }) => ({ name, objectUri: uri })) },
  });
}

export const isTextPart = ({ name }: Part): boolean => TEXT_CATEGORIES.some((category) => category === name);

/** One part for each category that the owner has, or only for `requestedCategory`. */
export function getTextParts(owner: SapObject, requestedCategory?: TextCategory): Part[] {
  const categories = (requestedCategory ? [requestedCategory] : TEXT_CATEGORIES).filter((category) =>
    category in owner.type.parts
  );
  if (categories.length) return categories.map((category) => getPart(owner, category));
  throw new Failure("input", `The ${getObjectLabel(owner)} has no ${requestedCategory ?? "text elements"}`, {
    next: functionMessages.specifyTextOwner,
  });
}

/** `undefined` if SAP does not state the version. The list of inactive objects can omit an inactive text pool. */
export async function hasInactiveTextPool(adt: AdtClient, part: Part): Promise<boolean | undefined> {
  const request = {
    operation: `read the state of ${getPartLabel(part)}`,
    path: getLockTargetUri(part),
    query: { version: "inactive" },
  };
  const pool = await adt.requestXml(request).catch(ignoreFailureKinds("notFound", "unsupported")).catch(
    async (error) => {
      // An object that was never saved has no texts.
      if (!isUnsavedObjectError(part.object, error) || !(await readMetadata(adt, part.object)).isNeverSaved) {
        throw error;
      }
    },
  );
  const version = pool?.getAttribute("version");
  return version ? version !== "active" : undefined;
}

/** After a 404, which may mean no texts, no object or no service. Only the first is not a failure. */
export async function assertTextServiceAndOwnerExist(adt: AdtClient, owner: SapObject): Promise<void> {
  const [hasTextService] = await Promise.all([hasService(adt, "textelements"), readMetadata(adt, owner)]);
  if (!hasTextService) throw createMissingServiceError("text elements");
}
