// The services that analyze a position in a source: definition, element info and type hierarchy.
import { parseXml, type XmlElement } from "../../base/xml.ts";
import { IDEMPOTENT_POST } from "../client.ts";
import { createMissingServiceHandler } from "../discovery.ts";
import { createUnreadableError, getSapErrorInfo } from "../errors.ts";
import { type MemberLocation, readPositionUri } from "./member-location.ts";
import { type ObjectReference, parseReference } from "./search.ts";
import type { SourceReader } from "./source-reader.ts";

export type NamePosition = Pick<MemberLocation, "part" | "name" | "line" | "column" | "source">;

export interface ElementInfo {
  name: string;
  properties: Record<string, string>;
  /** Plain text. */
  documentation?: string;
  /** Parameters, components, or the data sources of a CDS view. */
  children: ElementInfo[];
}

/** SAP's message for a position that is the definition itself. */
const ALREADY_AT_DEFINITION = "ED/263";

/** Returns `undefined` for an empty response. */
async function postPosition(reader: SourceReader, position: NamePosition, path: string, feature: string, query = {}) {
  const { adt } = reader;
  const operation = `read the ${feature} of ${position.name}`;
  const { body } = await adt.send({
    ...IDEMPOTENT_POST,
    operation,
    path,
    query: { uri: await readPositionUri(reader, position), ...query },
    contentType: "text/plain",
    accept: "application/*",
    body: position.source,
  }).catch(createMissingServiceHandler(adt, path, feature));
  const root = await parseXml(body);
  if (body && !root) throw createUnreadableError(operation, "not XML");
  return root;
}

/** The URI of the definition, with a position if it lies in a source. */
export async function readDefinitionUri(reader: SourceReader, position: NamePosition): Promise<string> {
  try {
    const root = await postPosition(reader, position, "navigation/target", "definition", { filter: "definition" });
    const uri = root?.getAttribute("uri");
    if (!uri) throw createUnreadableError(`read the definition of ${position.name}`, "without a target");
    return uri;
  } catch (error) {
    if (getSapErrorInfo(error)?.t100 !== ALREADY_AT_DEFINITION) throw error;
    return readPositionUri(reader, position);
  }
}

export function parseElementInfo(element: XmlElement): ElementInfo {
  const entries = element.findChild("properties")?.getChildren("entry") ?? [];
  const findText = (rel: string) =>
    element.getChildren("documentation").find((each) => each.getAttribute("rel") === rel)?.text;
  const shortText = findText("shorttext") ?? "";
  const longText = (findText("abapdoc") ?? "").replace(/<[^<>]*>/g, " ").replace(/\s+/g, " ").trim();
  return {
    name: element.getAttribute("name"),
    properties: Object.fromEntries(entries.map((entry) => [entry.getAttribute("key"), entry.text])),
    documentation: (longText.includes(shortText) ? longText : `${shortText} ${longText}`.trim()) || undefined,
    children: element.getChildren("elementInfo").map(parseElementInfo),
  };
}

/** Returns `undefined` if SAP finds no element at `position`. */
export async function readElementInfo(reader: SourceReader, position: NamePosition): Promise<ElementInfo | undefined> {
  const root = await postPosition(reader, position, "abapsource/codecompletion/elementinfo", "element information");
  return root?.getAttribute("name") ? parseElementInfo(root) : undefined;
}

/** The direct and indirect super- or subtypes of the class or interface at `position`. */
export async function readTypeHierarchy(
  reader: SourceReader,
  position: NamePosition,
  type: "superTypes" | "subTypes",
): Promise<ObjectReference[]> {
  const root = await postPosition(reader, position, "abapsource/typehierarchy", "type hierarchy", { type });
  if (root?.local !== "info") {
    throw createUnreadableError(`read the type hierarchy of ${position.name}`, "no hierarchy");
  }
  return root.findAll("entry").map(parseReference).filter(({ name }) => name.toUpperCase() !== position.name);
}
