// SAP's where-used list. It covers active versions only.
import { splitIntoBatches } from "../../base/collections.ts";
import { Failure, getErrorMessage } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { createElement, toXmlDocument, type XmlElement } from "../../base/xml.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { type AdtClient, IDEMPOTENT_POST } from "../client.ts";
import { createMissingObjectHandler, createMissingServiceHandler } from "../discovery.ts";
import { getSapErrorInfo } from "../errors.ts";
import { getSapRelease } from "../system.ts";
import { isPackageType } from "../objects/object-types.ts";
import { getObjectLabel, type SapObject } from "../objects/object.ts";
import { type ObjectReference, parseReference } from "./search.ts";
import { parseMethodName, parseSourcePosition, tryParsePartUri } from "../objects/uri.ts";

export interface ReferencingObject extends ObjectReference {
  /** The keys for the snippet request: one for each method or include with a usage. */
  identifiers: string[];
  /** The methods of a global class that have a row of their own. */
  methods: string[];
}

export interface UsageLocation {
  uri: string;
  /** The class include, if it is not the main source. */
  include?: string;
  line?: number;
  /** Inside a method, SAP counts the lines from the method's start. */
  method?: string;
  lineInMethod?: number;
  text: string;
}

const IDENTIFIERS_PER_REQUEST = 100;
const SERVICE_ROOT = "repository/informationsystem";

function buildUsageRequest(service: string, root: string, content: XmlElement[]) {
  const namespace = { "xmlns:usagereferences": "http://www.sap.com/adt/ris/usageReferences" };
  return {
    ...IDEMPOTENT_POST,
    path: `${SERVICE_ROOT}/${service}`,
    contentType: "application/*",
    accept: "application/*",
    body: toXmlDocument(createElement(`usagereferences:${root}`, namespace, content)),
  };
}

/** The object that contains `row`, which may be a method or an include of a class. */
function getContainingObject(row: XmlElement, rowsByUri: Map<string, XmlElement>): ObjectReference {
  const uri = row.getAttribute("uri");
  const objectRow = uri.includes("#") && rowsByUri.get(uri.split("#")[0]!) || row;
  const objectElement = objectRow.findChild("adtObject") ?? objectRow;
  const reportedReference = {
    ...parseReference(objectElement),
    uri: objectRow.getAttribute("uri"),
    package: objectElement.findChild("packageRef")?.getAttribute("name"),
  };
  const object = tryParsePartUri(uri, reportedReference)?.object;
  if (!object?.type.collection) return reportedReference;
  const ownerElement = rowsByUri.get(object.uri)?.findChild("adtObject");
  return {
    name: object.name,
    type: object.type.id,
    uri: object.uri,
    package: ownerElement?.findChild("packageRef")?.getAttribute("name") || reportedReference.package || undefined,
  };
}

/** 7.50 returns a 500 exception for a table or function module whose usages it cannot convert to references. */
async function rethrowConversionFailure(adt: AdtClient, error: unknown): Promise<never> {
  const errorInfo = getSapErrorInfo(error);
  if (errorInfo?.status !== 500 || !errorInfo.type || await getSapRelease(adt) !== "750") throw error;
  throw new Failure("unsupported", getErrorMessage(error), { next: connectionMessages.useSapGui, cause: error });
}

/** The usages of `object`, or of the name at `positionUri`. `description` and `identifier` say what SAP resolved. */
export async function readUsageList(adt: AdtClient, object: SapObject, positionUri?: string) {
  const request = buildUsageRequest("usageReferences", "usageReferenceRequest", [
    createElement("usagereferences:affectedObjects"),
  ]);
  const root = await adt
    .requestXml(
      {
        ...request,
        operation: `find the usages of ${getObjectLabel(object)}`,
        query: { uri: positionUri ?? object.uri },
      },
      "usageReferenceResult",
    )
    .catch(createMissingServiceHandler(adt, request.path, "where-used list"))
    .catch(createMissingObjectHandler(adt, object))
    .catch((error) => rethrowConversionFailure(adt, error));
  const rows = root.findAll("referencedObject");
  const rowsByUri = new Map(rows.map((row) => [row.getAttribute("uri"), row]));
  const parentUris = new Set(rows.map((row) => row.getAttribute("parentUri")));
  const referencingObjects = new Map<string, ReferencingObject>();
  for (const row of rows) {
    const identifier = row.getChildText("objectIdentifier");
    // The rows are a flattened tree. `isResult` alone does not distinguish a usage from its ancestor nodes.
    const isUsage = row.getAttribute("isResult") === "true" || identifier || row.getAttribute("usageInformation") ||
      !parentUris.has(row.getAttribute("uri"));
    if (!isUsage || isPackageType(row.findChild("adtObject")?.getAttribute("type") ?? "")) continue;
    const owner = getContainingObject(row, rowsByUri);
    if (!positionUri && `${owner.uri}/`.startsWith(`${object.uri}/`)) continue;
    const referencingObject = referencingObjects.get(owner.uri) ?? { ...owner, identifiers: [], methods: [] };
    referencingObjects.set(owner.uri, referencingObject);
    if (identifier) referencingObject.identifiers.push(identifier);
    const method = /#type=CLAS%2FOM;/i.test(row.getAttribute("uri")) && parseMethodName(row.getAttribute("uri"));
    if (method) referencingObject.methods.push(method.trim().toUpperCase());
  }
  return {
    description: root.getAttribute("resultDescription").replace(/^\[\w+\][^:]*: /, ""),
    identifier: root.getAttribute("referencedObjectIdentifier"),
    users: [...referencingObjects.values()],
  };
}

/** The distinct objects that reference `object`, excluding itself and its members. */
export async function readReferencingObjects(adt: AdtClient, object: SapObject): Promise<ReferencingObject[]> {
  return (await readUsageList(adt, object)).users;
}

function parseUsageLocation(snippet: XmlElement): UsageLocation {
  const uri = snippet.getAttribute("uri");
  const part = tryParsePartUri(uri)?.name;
  const method = parseMethodName(uri)?.trim();
  const { line } = parseSourcePosition(uri);
  return {
    uri,
    include: part === "main" ? undefined : part,
    ...method ? { method, lineInMethod: line } : { line },
    text: (snippet.getChildText("content") || snippet.getChildText("description")).trim(),
  };
}

async function readSnippets(adt: AdtClient, identifiers: string[]): Promise<[string, UsageLocation[]][]> {
  const identifierElements = identifiers.map((each) =>
    createElement("usagereferences:objectIdentifier", { optional: "false" }, each)
  );
  const request = buildUsageRequest("usageSnippets", "usageSnippetRequest", [
    createElement("usagereferences:objectIdentifiers", {}, identifierElements),
    createElement("usagereferences:affectedObjects"),
  ]);
  const root = await adt.requestXml({ ...request, operation: "read the usage locations" }, "usageSnippetResult");
  return root.findAll("codeSnippetObject").map((
    each,
  ) => [each.getChildText("objectIdentifier"), each.findAll("codeSnippet").map(parseUsageLocation)]);
}

/** The usage locations for each of `referencingObjects`. An object without source code has none. */
export async function readUsageLocations(
  adt: AdtClient,
  referencingObjects: ReferencingObject[],
): Promise<UsageLocation[][]> {
  const identifiers = [...new Set(referencingObjects.flatMap((referencingObject) => referencingObject.identifiers))];
  const batches = splitIntoBatches(identifiers, IDENTIFIERS_PER_REQUEST);
  const locationsByIdentifier = new Map(
    (await awaitAllResults(batches.map((batch) => readSnippets(adt, batch)))).flat(),
  );
  return referencingObjects.map((referencingObject) =>
    [...new Set(referencingObject.identifiers)].flatMap((identifier) => locationsByIdentifier.get(identifier) ?? [])
  );
}
