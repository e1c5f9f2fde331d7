// Moves an object to another package with SAP's refactoring, which takes no lock.
import { Failure } from "../../base/failure.ts";
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { attributeMessages } from "../../messages/attributes.ts";
import { type AdtClient, CORE_NAMESPACE, IDEMPOTENT_POST } from "../client.ts";
import { createUnreadableError } from "../errors.ts";
import { createLegacyRefusalHandler } from "../legacy-refusal.ts";
import { getObjectLabel, type SapObject } from "./object.ts";
import { tryParsePartUri } from "./uri.ts";

export interface Move {
  object: SapObject;
  oldPackage: string;
  newPackage: string;
  transport?: string;
}

const NAMESPACE_ROOT = "http://www.sap.com/adt/refactoring";
const RELATION = "http://www.sap.com/adt/relations/refactoring/changepackage";
const REQUEST_OPTIONS = { path: "refactorings", accept: "application/*", contentType: "application/*" };

export const describeMove = ({ object, newPackage }: Move): string => `move ${getObjectLabel(object)} to ${newPackage}`;

function buildPreviewRequest({ object, oldPackage, newPackage, transport = "" }: Move): XmlElement {
  const createGeneric = (name: string, content: string | XmlElement[] = "") =>
    createElement(`generic:${name}`, {}, content);
  const affectedObject = createElement("generic:affectedObject", {
    "adtcore:uri": object.uri,
    "adtcore:type": object.type.id,
    "adtcore:name": object.name,
    "adtcore:packageName": oldPackage,
  }, [createGeneric("userContent"), createGeneric("changePackageDelta", [createGeneric("newPackage", newPackage)])]);
  return createElement("changepackage:changePackageRefactoring", {
    "xmlns:adtcore": CORE_NAMESPACE,
    "xmlns:generic": `${NAMESPACE_ROOT}/genericrefactoring`,
    "xmlns:changepackage": `${NAMESPACE_ROOT}/changepackagerefactoring`,
  }, [
    createElement("changepackage:oldPackage", {}, oldPackage),
    createElement("changepackage:newPackage", {}, newPackage),
    createGeneric("genericRefactoring", [
      createGeneric("title", "Change Package"),
      createGeneric("adtObjectUri", object.uri),
      createGeneric("affectedObjects", [affectedObject]),
      createGeneric("transport", transport),
      createGeneric("ignoreSyntaxErrorsAllowed", "false"),
      createGeneric("ignoreSyntaxErrors", "false"),
      createGeneric("userContent"),
    ]),
    createElement("changepackage:userContent"),
  ]);
}

/** Changes nothing. Returns the document for `executeMove`, unless SAP would move other objects too. */
export async function previewMove(adt: AdtClient, move: Move): Promise<XmlElement> {
  const operation = describeMove(move);
  const preview = await adt.requestXml({
    ...IDEMPOTENT_POST,
    ...REQUEST_OPTIONS,
    operation,
    query: { step: "preview", rel: RELATION },
    body: toXmlDocument(buildPreviewRequest(move)),
  }, "genericRefactoring").catch(
    createLegacyRefusalHandler(adt, "SAP moves no object over ADT", attributeMessages.moveInSapGui),
  );
  const otherObjects = preview.findAll("affectedObject").filter((element) => {
    const affected = tryParsePartUri(element.getAttribute("uri"))?.object;
    return (affected?.group ?? affected)?.uri !== move.object.uri;
  }).map((element) => `${element.getAttribute("type")} ${element.getAttribute("name")}`);
  if (otherObjects.length) {
    throw new Failure("refused", `Cannot ${operation}: SAP would also move ${otherObjects.join(", ")}`, {
      next: attributeMessages.moveInSapGui,
    });
  }
  const transport = preview.findChild("transport");
  if (!transport) throw createUnreadableError(operation, "a preview without a transport element");
  transport.text = move.transport ?? "";
  return preview;
}

/** The response is empty, so the package must be read back. */
export async function executeMove(adt: AdtClient, move: Move, preview: XmlElement): Promise<void> {
  const body = toXmlDocument(preview);
  await adt.send({
    ...REQUEST_OPTIONS,
    operation: describeMove(move),
    method: "POST",
    query: { step: "execute" },
    body,
  });
}
