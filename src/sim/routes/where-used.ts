import { formatUriFragment } from "../abap/statements.ts";
import {
  createXmlResponse,
  getAdtMediaType,
  negotiateMediaType,
  requireContentType,
  requireParameter,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { createMethodLookup, listUsageNodes, type UsageNode } from "../references/member-usages.ts";
import { type AbapSymbol, findSymbolAt, parseUriPosition } from "../references/reference-index.ts";
import { SapError } from "../sap-error.ts";
import { SYSTEM_ID } from "../releases.ts";
import { renderPackageReference } from "../render/references.ts";
import { hasSource } from "../state/kinds.ts";
import { getActiveRevision, getPackageName, type RepositoryObject } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { getObjectUri, getPartUri } from "../state/uris.ts";
import { findReferencingObjects, findUsages, type UsageLocation } from "../state/usage.ts";
import {
  addPrefix,
  type Attributes,
  declareNamespaces,
  findElements,
  type Markup,
  parseXml,
  renderTextElements,
  renderXml,
} from "../xml.ts";
import { resolveObject } from "./lookup.ts";

/** The same namespace has another prefix on BTP. */
function createElementRenderer({ release }: System) {
  const prefix = release.isCloud ? "usagereferences" : "usageReferences";
  const renderElement = (name: string, attributes: Attributes, ...children: Markup[]) =>
    renderXml(`${prefix}:${name}`, attributes, children);
  return {
    renderElement,
    declaration: { [`xmlns:${prefix}`]: declareNamespaces("usageReferences")["xmlns:usageReferences"] },
  };
}

function buildObjectIdentifier(referencingObject: RepositoryObject, referencedObject: RepositoryObject): string {
  return [
    "ABAPFullName",
    referencingObject.kind.code,
    referencingObject.name,
    referencedObject.kind.code,
    referencedObject.name,
  ].join(";");
}

const getFullName = ({ name, owner }: AbapSymbol) => `${owner ? `\\TY:${owner}` : ""}\\ME:${name}`;

/** Ends with the position of the declaration, from which the snippet request finds `symbol` again. */
function buildNodeIdentifier({ object, part, method = "" }: UsageNode, symbol: AbapSymbol): string {
  const { declaration } = symbol;
  const position = [declaration.part, declaration.line, declaration.column];
  return [buildObjectIdentifier(object, declaration.object), ...position, part, method].join(";");
}

/** A position that holds no member stands for the whole object. */
async function findMemberAt(call: RouteCall, uri: string): Promise<AbapSymbol | undefined> {
  const { object, part = "main" } = resolveObject(call, uri);
  const position = parseUriPosition(uri);
  const symbol = position && await findSymbolAt(call.system, { object, part, ...position });
  return symbol?.name === object.name && !symbol.owner && symbol.kind !== "form" ? undefined : symbol;
}

/** The row of a method or an include below the row of its class, or else the row of the referencing object. */
function renderUsageNode(system: System, node: UsageNode, symbol: AbapSymbol): string {
  const { renderElement } = createElementRenderer(system);
  const { object, part, method } = node;
  const fragment = method ? `#type=CLAS%2FOM;name=${encodeURIComponent(method).replace("~", "%7e")}` : "";
  const attributes = {
    uri: getPartUri(system.release, object, part) + fragment,
    parentUri: getObjectUri(system.release, object),
    isResult: false,
    canHaveChildren: true,
    usageInformation: `gradeDirect,${part === "testclasses" ? "includeTest" : "includeProductive"}`,
  };
  return renderElement(
    "referencedObject",
    attributes,
    renderElement(
      "adtObject",
      { "adtcore:name": method ?? object.name, ...declareNamespaces("adtcore") },
      renderPackageReference(system, getPackageName(object)),
    ),
    renderTextElements({ objectIdentifier: buildNodeIdentifier(node, symbol) }),
  );
}

async function listUsageReferences(call: RouteCall): Promise<SimResponse> {
  const { system } = call;
  requireContentType(call, getAdtMediaType("repository.usagereferences.request.v1+xml"));
  const type = negotiateMediaType(call, getAdtMediaType("repository.usagereferences.result.v1+xml"));
  parseXml(call.request.body, "usageReferences:usageReferenceRequest");
  const uri = requireParameter(call, "uri");
  const { object: referencedObject } = resolveObject(call, uri);
  if (system.release.name === "750" && ["TABL", "FUNC"].includes(referencedObject.kind.code)) {
    throw new SapError(500, "ExceptionResourceFailure", "Error while converting object references");
  }
  const { renderElement, declaration } = createElementRenderer(system);
  const getParent = (object: RepositoryObject) =>
    object.kind.code === "DEVC" ? undefined : object.group ?? system.repository.get("DEVC", object.package);

  // The response is a flattened tree: the referencing objects, then their function groups and packages.
  const symbol = await findMemberAt(call, uri);
  const usageNodes = symbol ? await listUsageNodes(system, symbol) : [];
  const referencingObjects = symbol ? [] : findReferencingObjects(system.repository, referencedObject);
  const nodes = new Set([...referencingObjects, ...usageNodes.map(({ object }) => object)]);
  const numberOfResults = nodes.size;
  for (const node of nodes) nodes.add(getParent(node) ?? node);
  const rows = [...nodes].map((node) => {
    const [parent, isReferencing, { kind, name, responsible }] = [
      getParent(node),
      referencingObjects.includes(node),
      node,
    ];
    const hasLines = isReferencing && hasSource(kind);
    const attributes = {
      uri: getObjectUri(system.release, node),
      parentUri: parent && getObjectUri(system.release, parent),
      isResult: isReferencing && !hasLines,
      canHaveChildren: !isReferencing || hasLines,
      usageInformation: isReferencing ? "gradeDirect,includeProductive" : undefined,
    };
    const objectAttributes = {
      ...addPrefix("adtcore", { responsible, name, type: kind.type }),
      ...declareNamespaces("adtcore"),
    };
    const object = renderElement("adtObject", objectAttributes, renderPackageReference(system, getPackageName(node)));
    return renderElement(
      "referencedObject",
      attributes,
      object,
      hasLines && renderTextElements({ objectIdentifier: buildObjectIdentifier(node, referencedObject) }),
    );
  });
  if (symbol) rows.push(...usageNodes.map((node) => renderUsageNode(system, node, symbol)));
  const subject = symbol
    ? `${symbol.owner ?? referencedObject.name} - ${symbol.name} (${symbol.kind})`
    : `${referencedObject.name} (${referencedObject.kind.label})`;
  const attributes = {
    numberOfResults,
    resultDescription: `[${SYSTEM_ID}] Where-Used List: ${subject}`,
    referencedObjectIdentifier: symbol && `ABAPFullName;${getFullName(symbol)}`,
    ...declaration,
  };
  return createXmlResponse(
    renderElement("usageReferenceResult", attributes, renderElement("referencedObjects", {}, rows)),
    type,
  );
}

/** In a class's main source, the line number of a usage is relative to the start of its method. */
function createFragmentBuilder(
  referencingObject: RepositoryObject,
): (part: string, line: number, column: number) => string {
  const findMethod = createMethodLookup(referencingObject);
  return (part, line, column) => {
    const method = findMethod(part, line);
    if (!method) return formatUriFragment({ line, column });
    return `#type=CLAS%2FOM;name=${encodeURIComponent(method.name)};start=${line - method.first + 1},${column}`;
  };
}

/** One usage for each line of `node`. */
function toUsages({ object, part, occurrences }: UsageNode): (UsageLocation & { length?: number })[] {
  const lines = getActiveRevision(object, part)?.text.split("\n") ?? [];
  return occurrences.filter(({ line }, index) => line !== occurrences[index - 1]?.line).map((
    { line, column, text },
  ) => ({ part, line, column, length: text.length, content: lines[line - 1] ?? "" }));
}

async function listUsageSnippets(call: RouteCall): Promise<SimResponse> {
  const { release, repository } = call.system;
  const { renderElement, declaration } = createElementRenderer(call.system);
  const root = parseXml(call.request.body, "usageReferences:usageSnippetRequest");
  const identifiers = findElements(root, "usageReferences:objectIdentifiers", "usageReferences:objectIdentifier");
  const nodesByDeclaration = new Map<string, Promise<UsageNode[]>>();
  const findNodeUsages = async (referencingObject: RepositoryObject, object: RepositoryObject, fields: string[]) => {
    const [part = "main", line, column, nodePart, method] = fields;
    const key = [object.kind.code, object.name, part, line, column].join();
    const nodes = nodesByDeclaration.get(key) ??
      findSymbolAt(call.system, { object, part, line: Number(line), column: Number(column) })
        .then((symbol) => symbol ? listUsageNodes(call.system, symbol) : []);
    nodesByDeclaration.set(key, nodes);
    return (await nodes).filter((node) =>
      node.object === referencingObject && node.part === nodePart && (node.method ?? "") === method
    ).flatMap(toUsages);
  };
  const objects = await Promise.all(identifiers.map(async ({ text }) => {
    const [, referencingCode, referencingName, referencedCode, referencedName, ...memberFields] = text.split(";");
    const findObject = (code?: string, name?: string) => repository.getAll(code).find((object) => object.name === name);
    const [referencingObject, referencedObject] = [
      findObject(referencingCode, referencingName),
      findObject(referencedCode, referencedName),
    ];
    if (!referencingObject || !referencedObject) return undefined;
    const buildFragment = createFragmentBuilder(referencingObject);
    const usages: ReturnType<typeof toUsages> = memberFields.length
      ? await findNodeUsages(referencingObject, referencedObject, memberFields)
      : findUsages(referencingObject, referencedObject);
    const codeSnippets = usages.map(({ part, line, column, content, length = referencedObject.name.length }) => {
      const uri = getPartUri(release, referencingObject, part) + buildFragment(part, line, column);
      const matches = `${column}-${column + length},accessRead,gradeDirect`;
      return renderElement(
        "codeSnippet",
        { uri, matches },
        renderTextElements({ content, description: content.trim() }),
      );
    });
    return renderElement(
      "codeSnippetObject",
      {},
      renderTextElements({ objectIdentifier: text }),
      renderElement("codeSnippets", {}, codeSnippets),
    );
  }));
  return createXmlResponse(
    renderElement("usageSnippetResult", declaration, renderElement("codeSnippetObjects", {}, objects)),
  );
}

export const whereUsedRoutes: Route[] = [{
  method: "POST",
  path: "repository/informationsystem/usageReferences",
  discovery: { title: "Usage References", templates: ["{?uri}"] },
  handle: listUsageReferences,
}, {
  method: "POST",
  path: "repository/informationsystem/usageSnippets",
  discovery: { title: "Usage Snippets" },
  handle: listUsageSnippets,
}];
