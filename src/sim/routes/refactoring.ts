// The rename refactoring. `evaluate` and `preview` change nothing; `execute` saves and activates without a lock.
import { formatUriFragment } from "../abap/statements.ts";
import { createXmlResponse, requireParameter, type RouteCall, type SimResponse } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { findSymbolAt, listOccurrences, parseUriPosition } from "../references/reference-index.ts";
import { createInvalidParameterError, SapError } from "../sap-error.ts";
import { recordChange } from "../state/change-recording.ts";
import { savePart } from "../state/editing.ts";
import { activatePart, getActiveRevision } from "../state/objects.ts";
import { getObjectUri, getPartUri } from "../state/uris.ts";
import {
  addPrefix,
  declareNamespaces,
  findElement,
  findElements,
  getElementText,
  parseXml,
  renderTextElements,
  renderXml,
  type XmlNode,
} from "../xml.ts";
import { resolveObject } from "./lookup.ts";
import {
  executePackageChange,
  findPackageDelta,
  PACKAGE_CHANGE_RELATION,
  previewPackageChange,
} from "./package-change.ts";

const RENAME_RELATION = "http://www.sap.com/adt/relations/refactoring/rename";
const NAMESPACES = declareNamespaces("adtcore", "generic", "rename");

const parseStart = (uri: string) => parseUriPosition(uri) ?? { line: 0, column: 0 };

/** Without `newName`, the deltas have ranges and no content. */
async function renderRefactoring(call: RouteCall, uri: string, newName = "", transport = "") {
  const { system } = call;
  const { object, part = "main" } = resolveObject(call, uri);
  const symbol = await findSymbolAt(system, { object, part, ...parseStart(uri) });
  if (!symbol) throw new SapError(400, "ExceptionResourceFailure", "The selection cannot be renamed");
  const occurrences = (await listOccurrences(system, symbol)).filter(({ viaAlias }) => !viaAlias);
  const occurrencesByUri = Map.groupBy(occurrences, (each) => getPartUri(system.release, each.object, each.part));
  const affectedObjects = [...occurrencesByUri].map(([sourceUri, group]) => {
    const { name, kind } = group[0]!.object;
    const parentUri = getObjectUri(system.release, group[0]!.object);
    const deltas = group.map(({ line, column, text }) =>
      renderXml(
        "generic:textReplaceDelta",
        {},
        renderTextElements(addPrefix("generic", {
          rangeFragment: formatUriFragment({ line, column }, { line, column: column + text.length }),
          contentOld: newName && text,
          contentNew: newName,
        })),
      )
    );
    return renderXml(
      "generic:affectedObject",
      addPrefix("adtcore", { uri: sourceUri, type: kind.type, name, parentUri }),
      renderXml("generic:textReplaceDeltas", {}, deltas),
      renderXml("generic:userContent"),
    );
  });
  const options = { transport, ignoreSyntaxErrorsAllowed: false, ignoreSyntaxErrors: false, userContent: "" };
  const markup = renderXml(
    "generic:genericRefactoring",
    NAMESPACES,
    renderTextElements(addPrefix("generic", { title: "Rename", adtObjectUri: uri })),
    renderXml("generic:affectedObjects", {}, affectedObjects),
    renderTextElements(addPrefix("generic", options)),
  );
  return { oldName: symbol.name.toLowerCase(), markup };
}

async function evaluateRename(call: RouteCall): Promise<SimResponse> {
  const { oldName, markup } = await renderRefactoring(call, requireParameter(call, "uri"));
  const names = renderTextElements(addPrefix("rename", { oldName, newName: oldName }));
  return createXmlResponse(renderXml("rename:renameRefactoring", NAMESPACES, names, markup));
}

async function previewRename(call: RouteCall): Promise<SimResponse> {
  const root = parseXml(call.request.body, "rename:renameRefactoring");
  const generic = findElement(root, "generic:genericRefactoring");
  const uri = getElementText(generic, "generic:adtObjectUri");
  const transport = getElementText(generic, "generic:transport");
  const { markup } = await renderRefactoring(call, uri, getElementText(root, "rename:newName"), transport);
  return createXmlResponse(markup);
}

function applyDeltas(source: string, affectedObject: XmlNode): string {
  const lines = source.split("\n");
  const deltas = findElements(affectedObject, "generic:textReplaceDeltas", "generic:textReplaceDelta")
    .map((delta) => ({ delta, ...parseStart(getElementText(delta, "generic:rangeFragment")) }));
  for (const { delta, line, column } of deltas.sort((a, b) => b.column - a.column)) {
    const text = lines[line - 1] ?? "";
    const end = column + getElementText(delta, "generic:contentOld").length;
    lines[line - 1] = text.slice(0, column) + getElementText(delta, "generic:contentNew") + text.slice(end);
  }
  return lines.join("\n");
}

function executeRefactoring(call: RouteCall): SimResponse {
  const { system, user } = call;
  const root = parseXml(call.request.body, "generic:genericRefactoring");
  if (findPackageDelta(root)) return executePackageChange(call, root);
  for (const affectedObject of findElements(root, "generic:affectedObjects", "generic:affectedObject")) {
    const { object, part = "main" } = resolveObject(call, affectedObject.attributes["adtcore:uri"] ?? "");
    recordChange(system, { object, user, corrNr: getElementText(root, "generic:transport") || undefined });
    savePart(system, object, part, applyDeltas(getActiveRevision(object, part)?.text ?? "", affectedObject), user);
    activatePart(object, part);
  }
  return createXmlResponse(call.request.body.replace(/^<\?xml.*?\?>/, ""));
}

function handleRefactoringStep(call: RouteCall): SimResponse | Promise<SimResponse> {
  const step = requireParameter(call, "step");
  if (step === "execute") return executeRefactoring(call);
  const relation = requireParameter(call, "rel");
  if (relation === PACKAGE_CHANGE_RELATION && step === "preview" && !call.system.release.isLegacy) {
    return previewPackageChange(call);
  }
  if (relation !== RENAME_RELATION) throw createInvalidParameterError("rel", relation);
  if (step === "evaluate") return evaluateRename(call);
  if (step === "preview") return previewRename(call);
  throw createInvalidParameterError("step", step);
}

export const refactoringRoutes: Route[] = [{
  method: "POST",
  path: "refactorings",
  discovery: { title: "Refactoring", templates: ["{?step,rel,uri}"] },
  handle: handleRefactoringStep,
}];
