// XML-only objects are stored as their document, normalized as SAP returns it.
import { createInvalidDataError } from "../sap-error.ts";
import { declareNamespaces, parseXml, renderXml, serializeNode, type XmlNode } from "../xml.ts";
import type { Revision } from "./objects.ts";
import { type Field, schemas } from "./schemas.ts";

const parsedDocuments = new WeakMap<Revision, XmlNode>();

export function getDocument(revision: Revision | undefined): XmlNode | undefined {
  if (!revision) return undefined;
  if (!parsedDocuments.has(revision)) parsedDocuments.set(revision, parseXml(revision.text));
  return parsedDocuments.get(revision);
}

export function createEmptyNode(name: string): XmlNode {
  return { name, attributes: {}, children: [], text: "" };
}

function normalizeValue(field: Field, text: string): string {
  const createInvalidValueError = () =>
    createInvalidDataError(`Value '${text}' is not valid for the element '${field.name}'`);
  if (field.digits) {
    if (!/^\d*$/.test(text) || String(Number(text)).length > field.digits) throw createInvalidValueError();
    return String(Number(text)).padStart(field.digits, "0");
  }
  if (text.length > (field.maxLength ?? Infinity)) throw createInvalidValueError();
  if (text && field.oneOf && !field.oneOf.includes(text)) throw createInvalidValueError();
  return text || (field.oneOf?.[0] ?? "");
}

/** Omitted elements get their initial value, because a PUT replaces the whole document. */
function normalizeChildren(parent: XmlNode, fields: Field[]): XmlNode[] {
  const submitted = parent.children.filter(({ name }) => name !== "atom:link" && name !== "adtcore:packageRef");
  let nextIndex = 0;
  const children = fields.flatMap((field) => {
    const startIndex = nextIndex;
    while (submitted[nextIndex]?.name === field.name && (field.repeats || nextIndex === startIndex)) nextIndex++;
    const nodes = submitted.slice(startIndex, nextIndex);
    if (!nodes.length && !field.repeats && !field.optional) {
      nodes.push({ ...createEmptyNode(field.name), text: field.initial ?? "" });
    }
    return nodes.map((node) =>
      field.opaque ? node : {
        ...node,
        children: normalizeChildren(node, field.fields ?? []),
        text: field.fields ? "" : normalizeValue(field, node.text),
      }
    );
  });
  if (submitted[nextIndex]) {
    throw createInvalidDataError(
      `System expected the end of the element '${parent.name}', but found '${submitted[nextIndex]?.name}'`,
    );
  }
  return children;
}

const getMessageNumber = (node: XmlNode) => node.attributes["mc:msgno"] ?? "";

function normalizeMessages(children: XmlNode[]): XmlNode[] {
  const deletedNumbers = children.filter(({ name }) => name === "mc:deletedmessages").map(getMessageNumber);
  const keptMessages = children.filter((node) => !deletedNumbers.includes(getMessageNumber(node)));
  return keptMessages.sort((a, b) => getMessageNumber(a).localeCompare(getMessageNumber(b))).map((node, index) => {
    const { "mc:lockhandle": _handle, "mc:msgtext": text = "", ...attributes } = node.attributes;
    const number = getMessageNumber(node);
    const isRepeated = keptMessages.findIndex((other) => getMessageNumber(other) === number) !== index;
    if (!/^\d{3}$/.test(number) || isRepeated) throw createInvalidDataError(`Message number '${number}' is not valid`);
    if (text.length > 73) throw createInvalidDataError(`The text of message ${number} is longer than 73 characters`);
    return {
      ...node,
      attributes: { "mc:selfexplainatory": "false", ...attributes, ...(text && { "mc:msgtext": text }) },
    };
  });
}

/** Adds the `stored` messages that `submitted` omits: SAP deletes only those listed as deleted. */
export function mergeStoredMessages(submitted: XmlNode, stored: XmlNode | undefined): XmlNode {
  const submittedNumbers = new Set(submitted.children.map(getMessageNumber));
  const keptMessages =
    stored?.children.filter((node) => node.name === "mc:messages" && !submittedNumbers.has(getMessageNumber(node))) ??
      [];
  const children = normalizeChildren(submitted, schemas[submitted.name] ?? []);
  return { ...submitted, children: [...keptMessages, ...children] };
}

/** The prefixes that a document with this root uses. */
export function getNamespacePrefixes(root: string): string[] {
  const contentPrefixes = root === "wbobj:wbobj" ? ["dtel"] : /^enh[os]:/.test(root) ? ["enhcore", "xsi"] : [];
  return [root.replace(/:.*/, ""), ...contentPrefixes, "adtcore", "atom"];
}

/** Validates `root` against its schema and returns the normalized XML to store. */
export function normalizeDocument(root: XmlNode, name: string, description: string): string {
  const children = normalizeChildren(root, schemas[root.name] ?? []);
  const content = root.name === "mc:messageClass" ? normalizeMessages(children) : children;
  const attributes = {
    "adtcore:name": name,
    "adtcore:description": description,
    ...declareNamespaces(...getNamespacePrefixes(root.name)),
  };
  return renderXml(root.name, attributes, content.map(serializeNode));
}
