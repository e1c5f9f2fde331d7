// The services that analyze a position in a posted source: definition, element info and type hierarchy.
import { formatUriFragment } from "../abap/statements.ts";
import { createXmlResponse, requireParameter, type RouteCall } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import type { Declaration } from "../references/declarations.ts";
import { findSymbolAt, parseUriPosition } from "../references/reference-index.ts";
import { SymbolTable } from "../references/symbol-table.ts";
import { renderElementInfo, renderSymbolInfo } from "../render/element-info.ts";
import { createInvalidParameterError, SapError } from "../sap-error.ts";
import { getActiveRevision, getLatestRevision, getSourceParts, type View } from "../state/objects.ts";
import { getObjectUri, getPartUri } from "../state/uris.ts";
import { addPrefix, declareNamespaces, renderXml } from "../xml.ts";
import { resolveObject } from "./lookup.ts";

const DICTIONARY_CODES = ["TABL", "STRU", "DTEL", "TTYP", "DDLS", "VIEW"];

/** The symbol at the position, or else the repository object that is named there. */
async function resolvePosition(call: RouteCall) {
  const { system, request } = call;
  const uri = requireParameter(call, "uri");
  const { object, part = "main" } = resolveObject(call, uri);
  const start = parseUriPosition(uri);
  if (!start) throw createInvalidParameterError("uri", uri);
  const text = request.body.replaceAll("\r\n", "\n");
  const view: View = (other, otherPart = "main") => {
    const revision = getActiveRevision(other, otherPart) ?? getLatestRevision(other, otherPart);
    return revision && other === object && otherPart === part ? { ...revision, text } : revision;
  };
  const position = { object, part, ...start };
  const symbol = await findSymbolAt(system, position, view);
  const lineText = text.split("\n")[start.line - 1] ?? "";
  const word = [...lineText.matchAll(/[\w/]+/g)].findLast(({ index }) => index <= start.column);
  const precedingText = lineText.slice(0, word?.index);
  const codes = /FUNCTION\s+'$/i.test(precedingText)
    ? ["FUNC"]
    : /[->~]$/.test(precedingText)
    ? []
    : [...DICTIONARY_CODES, "CLAS", "INTF"];
  const namedObject = codes.map((code) => system.repository.get(code, word?.[0] ?? "")).find(Boolean);
  return { position, view, symbol, namedObject };
}

async function navigateToDefinition(call: RouteCall) {
  const { release } = call.system;
  const { position, symbol, namedObject } = await resolvePosition(call);
  const createResponse = (uri: string) =>
    createXmlResponse(renderXml("adtcore:objectReference", { "adtcore:uri": uri, ...declareNamespaces("adtcore") }));
  if (!symbol && namedObject) return createResponse(getObjectUri(release, namedObject));
  if (!symbol) throw new SapError(400, "NavigationFailure", "Navigation is not possible at this position");
  const { object, part, line, column, text } = symbol.declaration;
  const isOnDeclaration = object === position.object && part === position.part && line === position.line &&
    column <= position.column && position.column <= column + text.length;
  if (isOnDeclaration) {
    throw new SapError(400, "NavigationFailure", "Definition location found; where-used list may be possible", {
      t100: ["ED", "263"],
    });
  }
  return createResponse(getPartUri(release, object, part) + formatUriFragment({ line, column }));
}

async function readElementInfo(call: RouteCall) {
  const { symbol, namedObject, view } = await resolvePosition(call);
  const reference = { type: namedObject?.kind.type, name: namedObject?.name };
  return createXmlResponse(symbol ? renderSymbolInfo(symbol, view) : renderElementInfo(reference, {}));
}

async function readTypeHierarchy(call: RouteCall) {
  const { system } = call;
  const direction = requireParameter(call, "type");
  if (direction !== "superTypes" && direction !== "subTypes") throw createInvalidParameterError("type", direction);
  const { symbol, view } = await resolvePosition(call);
  const table = new SymbolTable(system, view);
  const allTypes = system.repository.getAll().filter(({ kind }) => kind.format === "abap").flatMap((object) =>
    getSourceParts(object).flatMap((part) => table.getScan(object, part).declarations)
  );
  const listSupertypes = (type: Declaration) =>
    table.listSupertypes(table.listUnits(type.range.object)[0] ?? type.range.object, type);
  const origin = symbol &&
    table.getScan(symbol.declaration.object, symbol.declaration.part).findDeclaration(symbol.declaration);
  const types = new Set(origin && !origin.owner && origin.kind !== "form" ? [origin] : []);
  for (const type of types) {
    const relatedTypes = direction === "superTypes"
      ? listSupertypes(type)
      : allTypes.filter((each) =>
        [each.superclass, ...each.interfaces].includes(type.name) && listSupertypes(each).includes(type)
      );
    for (const relatedType of relatedTypes) types.add(relatedType);
  }
  const entries = [...types].map(({ name, kind, range }) => {
    const uri = getPartUri(system.release, range.object, range.part) + formatUriFragment(range);
    return renderXml("entry", addPrefix("adtcore", { name, type: kind === "class" ? "CLAS/OC" : "INTF/OI", uri }));
  });
  const namespaces = { "xmlns:hierarchy": "http://www.sap.com/adt/hierarchy", ...declareNamespaces("adtcore") };
  return createXmlResponse(renderXml("hierarchy:info", namespaces, renderXml("entries", {}, entries)));
}

export const navigationRoutes: Route[] = [
  { method: "POST", path: "navigation/target", discovery: { title: "Navigation" }, handle: navigateToDefinition },
  {
    method: "POST",
    path: "abapsource/codecompletion/elementinfo",
    discovery: { title: "Element Info" },
    handle: readElementInfo,
  },
  {
    method: "POST",
    path: "abapsource/typehierarchy",
    discovery: { title: "Type Hierarchy" },
    handle: readTypeHierarchy,
  },
];
