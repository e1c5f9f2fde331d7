// The definition of a knowledge transfer document. SAP generates its elements, so only their texts can be changed.
import { Buffer } from "node:buffer";
import { Failure } from "../../../base/failure.ts";
import { createElement, type XmlElement } from "../../../base/xml.ts";
import { objectMessages } from "../../../messages/objects.ts";
import type { AdtClient } from "../../client.ts";
import { listExactHits } from "../../search/search.ts";
import type { Codec, CreateParameters, SapObject } from "../type-definition.ts";
import {
  assertRequiredValues,
  createDefinitionError,
  formatJson,
  type JsonSchema,
  mergeDefinition,
  parseDefinition,
} from "./json-shape.ts";

type Definition = {
  description?: string;
  objectType?: string;
  objectName?: string;
  /** The Markdown for the documented object itself. */
  text?: string;
  /** The Markdown for each further element, by id. */
  elements?: Record<string, string>;
};

const commonShape = { description: "string", objectType: "string", objectName: "string", text: "string" } as const;
const schema: JsonSchema = {
  label: "knowledge transfer document",
  shape: { ...commonShape, elements: "any" },
  required: ["objectType"],
};

const decodeText = (element?: XmlElement) => Buffer.from(element?.getChildText("text") ?? "", "base64").toString();

function writeText(element: XmlElement, markdown = ""): void {
  if (markdown !== decodeText(element)) element.findChild("text")!.text = Buffer.from(markdown).toString("base64");
}

function readDefinition(root: XmlElement): Required<Definition> {
  const [first, ...others] = root.getChildren("element");
  return {
    description: root.getAttribute("description"),
    objectType: root.findChild("refObject")?.getAttribute("type") ?? "",
    objectName: root.findChild("refObject")?.getAttribute("name") ?? "",
    text: decodeText(first),
    elements: Object.fromEntries(others.map((element) => [element.getChildText("id"), decodeText(element)])),
  };
}

function parseNewDefinition(text: string): Definition {
  const definition = mergeDefinition(schema, {}, parseDefinition(schema, text));
  assertRequiredValues(schema, definition);
  return definition;
}

/** `typeName` can omit the subtype of `id`. */
const matchesType = (id: string, typeName: string) => `${id}/`.startsWith(`${typeName.toUpperCase()}/`);

export const knowledgeDocumentCodec: Codec = {
  toText: (stored) => formatJson(readDefinition(stored)),
  validate: parseNewDefinition,
  merge(root, text, isFragmentEdit) {
    const stored = readDefinition(root);
    const elementShape = Object.fromEntries(Object.keys(stored.elements).map((id) => [id, "string" as const]));
    const storedSchema = { ...schema, shape: { ...commonShape, elements: elementShape } };
    const merged: Definition = mergeDefinition(storedSchema, stored, parseDefinition(schema, text), isFragmentEdit);
    const { objectType = "", objectName = "", description = "" } = merged;
    if (!matchesType(stored.objectType, objectType) || objectName.toUpperCase() !== stored.objectName) {
      throw createDefinitionError(
        schema,
        `it documents ${stored.objectType} ${stored.objectName}, which cannot change`,
      );
    }
    const [first, ...others] = root.getChildren("element");
    if (!first && merged.text) throw createDefinitionError(schema, "SAP has generated no element for text");
    root.setAttribute("adtcore:description", description);
    if (first) writeText(first, merged.text);
    for (const element of others) writeText(element, merged.elements?.[element.getChildText("id")]);
  },
};

/** The documented object has the document's name, unless the definition has `objectName`. */
export async function createDocumentedObjectReference(
  document: SapObject,
  { text = "{}" }: CreateParameters,
  adt: AdtClient,
): Promise<XmlElement[]> {
  const { objectType = "", objectName = document.name } = parseNewDefinition(text);
  const name = objectName.toUpperCase();
  const hit = (await listExactHits(adt, name, objectType.toUpperCase())).find(({ type }) =>
    matchesType(type, objectType)
  );
  if (!hit) {
    throw new Failure("input", `Cannot create ${document.name}: there is no ${objectType} ${name} to document`, {
      next: objectMessages.findWithSearch,
    });
  }
  return [createElement("sktd:refObject", { "adtcore:uri": hit.uri, "adtcore:type": hit.type, "adtcore:name": name })];
}
