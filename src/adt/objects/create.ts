// Creates an empty object. The content is written by a subsequent save.
import { Failure, getErrorMessage } from "../../base/failure.ts";
import { createElement, toXmlDocument } from "../../base/xml.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { inputMessages } from "../../messages/inputs.ts";
import { objectMessages } from "../../messages/objects.ts";
import { type AdtClient, CORE_NAMESPACE } from "../client.ts";
import { createMissingServiceHandler, getCreationMediaType } from "../discovery.ts";
import { getSapErrorInfo } from "../errors.ts";
import { type Creation, getObjectLabel, type ObjectType, type SapObject } from "./object.ts";
import { getIdentity, isCloud } from "../system.ts";

const MAX_USER_NAME_LENGTH = 12;

/** SAP rejects a longer logon alias as `responsible`, and defaults to the logged-on user without one. */
const isUserName = (name: string | undefined) => name !== undefined && name.length <= MAX_USER_NAME_LENGTH;

function getCreationRules(object: SapObject): NonNullable<ObjectType["creation"]> {
  if (object.type.creation) return object.type.creation;
  throw new Failure("unsupported", `The ${getObjectLabel(object)} cannot be created here`, {
    next: connectionMessages.useSapGui,
  });
}

/** Validates the name and description, which SAP would truncate or reject with an unspecific message. */
export function assertCreatable(object: SapObject, { description }: Creation): void {
  const { maxNameLength, maxDescriptionLength, getRequiredPrefix, findNameError } = getCreationRules(
    object,
  );
  const createInputError = (reason: string) =>
    new Failure("input", `Cannot create ${getObjectLabel(object)}: ${reason}`, {
      next: connectionMessages.correctArguments,
    });
  if (object.name.length > maxNameLength) {
    throw createInputError(`its name has ${object.name.length} characters, and the maximum is ${maxNameLength}`);
  }
  const nameError = findNameError?.(object.name);
  if (nameError) throw createInputError(nameError);
  const prefix = getRequiredPrefix?.(object) ?? "";
  if (!object.name.startsWith(prefix)) {
    throw createInputError(
      `${
        object.group ? `in ${getObjectLabel(object.group)}, ` : ""
      }its name must start with ${prefix}, as in ${prefix}F01`,
    );
  }
  if (description.length > maxDescriptionLength) {
    throw createInputError(
      `its description has ${description.length} characters, and the maximum is ${maxDescriptionLength}`,
    );
  }
  if (/\p{Cc}/u.test(description)) {
    throw createInputError("its description contains a line break or another control character");
  }
}

export async function createEmptyObject(
  adt: AdtClient,
  object: SapObject,
  creation: Creation,
  transport: string | undefined,
): Promise<void> {
  const { root, namespace, attributes, deriveAttributes, createTemplate, createContent } = getCreationRules(object);
  const { type, name, group, uri } = object;
  // If `language` is unknown, SAP defaults to the logon language.
  const [{ user, language }, isCloudSystem, contentType, children, template] = await Promise.all([
    getIdentity(adt),
    isCloud(adt),
    getCreationMediaType(adt, type),
    createContent?.(object, creation, adt),
    createTemplate?.(creation, adt),
  ]);
  const rootAttributes = {
    [`xmlns:${root.split(":")[0]}`]: namespace,
    "xmlns:adtcore": CORE_NAMESPACE,
    "adtcore:name": name,
    "adtcore:type": type.id,
    "adtcore:description": creation.description,
    "adtcore:language": language,
    "adtcore:masterLanguage": language,
    "adtcore:responsible": type.isPackage || !isCloudSystem && isUserName(user) ? user : undefined,
    "adtcore:abapLanguageVersion": isCloudSystem && !type.isPackage && !group ? "cloudDevelopment" : undefined,
    ...attributes,
    ...deriveAttributes?.(creation.text ?? ""),
    ...creation.attributes,
  };
  const parent = group
    ? createElement("adtcore:containerRef", {
      "adtcore:name": group.name,
      "adtcore:type": group.type.id,
      "adtcore:uri": group.uri,
    })
    : createElement("adtcore:packageRef", { "adtcore:name": creation.package });
  await adt.send({
    operation: `create ${getObjectLabel(object)}`,
    method: "POST",
    path: uri.slice(0, uri.lastIndexOf("/")),
    query: { corrNr: transport },
    contentType,
    body: toXmlDocument(
      createElement(root, rootAttributes, [template, parent, ...children ?? []]),
    ),
  }).catch((error) => {
    // This exception means a name conflict only on creation: SAP also uses it for rejected saves.
    if (getSapErrorInfo(error)?.type === "ResourceAlreadyExists") {
      throw new Failure("conflict", getErrorMessage(error), { next: objectMessages.chooseOtherName, cause: error });
    }
    // SAP reports an unusable transport request as a missing authorization.
    if (transport && getSapErrorInfo(error)?.type === "ResourceNoAuthorization") {
      throw new Failure("sap", getErrorMessage(error), {
        next: objectMessages.checkRequestAndAuthorization(transport),
        cause: error,
      });
    }
    if (
      isCloudSystem && creation.package === "$TMP" && getSapErrorInfo(error) && getErrorMessage(error).includes("$TMP")
    ) {
      throw new Failure("sap", getErrorMessage(error), { next: inputMessages.useCloudPackage, cause: error });
    }
    if (!type.notInEveryRelease) throw error;
    return createMissingServiceHandler(adt, type.collection, `${type.label} service`)(error);
  });
}
