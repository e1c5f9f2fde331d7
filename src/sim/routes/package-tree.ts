import {
  ASX_MEDIA_TYPE,
  createAsxResponse,
  EMPTY_RESPONSE,
  negotiateMediaType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { listTableIndexes, splitIndexName } from "../kinds/table-index.ts";
import { type Kind, kinds } from "../state/kinds.ts";
import { getActiveRevision, getLatestRevision, type RepositoryObject } from "../state/objects.ts";
import { getPackageContents } from "../state/packages.ts";
import { getIncludesRecursively } from "../state/programs.ts";
import { getObjectUri, getVitUri } from "../state/uris.ts";
import { findElements, parseXml, renderAsx, renderTextElements, renderXml } from "../xml.ts";

function getChildObjects({ system: { repository }, request: { query }, user }: RouteCall): RepositoryObject[] {
  const name = query.parent_name?.toUpperCase() ?? "";
  const parent = repository.get(kinds.find(({ type }) => type === query.parent_type)?.code ?? "DEVC", name);
  if (parent?.kind.code === "FUGR") return repository.getMembers(parent);
  if (parent?.kind.code === "TABL") return listTableIndexes(repository, parent);
  if (parent?.kind.code === "PROG") return getIncludesRecursively(repository, parent, getLatestRevision);
  const contents = parent?.kind.code === "DEVC" ? getPackageContents(repository, name) : [];
  const owner = query.user_name?.toUpperCase() || user;
  return name === "$TMP" ? contents.filter(({ responsible }) => responsible === owner) : contents;
}

function getNodeId(kind: Kind): string {
  return String(kinds.indexOf(kind) + 1).padStart(6, "0");
}

function getCategory({ code, format }: Kind): string {
  return code === "DEVC" ? "packages" : format === "abap" ? "source_library" : "dictionary";
}

function readNodeStructure(call: RouteCall): SimResponse {
  const { body, query } = call.request;
  negotiateMediaType(call, ASX_MEDIA_TYPE);
  const keys = findElements(body ? parseXml(body, "asx:abap") : undefined, "asx:values", "DATA", "TV_NODEKEY")
    .map(({ text }) => text).filter(Number);
  const children = getChildObjects(call).filter(({ kind }) => !keys.length || keys.includes(getNodeId(kind)));
  if (!children.length) return EMPTY_RESPONSE;

  const isShifted = call.system.switches.shiftedPackageDescriptions &&
    children.some(({ kind }) => kind.code === "DEVC");
  const childKinds = kinds.filter((kind) => children.some((child) => child.kind === kind));
  if (isShifted) childKinds.sort((a, b) => Number(b.code === "DEVC") - Number(a.code === "DEVC"));
  const rows = childKinds.flatMap((kind) =>
    children.filter((child) => child.kind === kind).sort((a, b) => a.name < b.name ? -1 : 1)
  );
  const descriptions = new Map(rows.map((row, index) => [row, rows[isShifted ? index - 1 : index]?.description ?? ""]));
  const renderNode = (fields: Record<string, string>) =>
    renderXml("SEU_ADT_REPOSITORY_OBJ_NODE", {}, renderTextElements(fields));
  const nodes = childKinds.map((kind) => [
    // The group node of an object type is a row without a name.
    kind.code !== "DEVC" &&
    renderNode({ OBJECT_TYPE: kind.type, OBJECT_NAME: "", TECH_NAME: "", OBJECT_URI: "", EXPANDABLE: "X" }),
    rows.filter((child) => child.kind === kind).map((child) =>
      renderNode({
        OBJECT_TYPE: kind.type,
        OBJECT_NAME: query.parent_type === "TABL/DT" ? splitIndexName(child).id : child.name,
        TECH_NAME: child.name,
        OBJECT_URI: getObjectUri(call.system.release, child),
        OBJECT_VIT_URI: getVitUri(child),
        EXPANDABLE: ["DEVC", "FUGR", "PROG", "CLAS", "INTF"].includes(kind.code) ? "X" : "",
        DESCRIPTION: query.withShortDescriptions === "true" ? descriptions.get(child)! : "",
        VERSION: getActiveRevision(child) ? "" : "I",
      })
    ),
  ]);
  const categories = [...new Set(childKinds.map(getCategory))].map((CATEGORY) =>
    renderXml("SEU_ADT_OBJECT_CATEGORY_INFO", {}, renderTextElements({ CATEGORY, CATEGORY_LABEL: CATEGORY }))
  );
  const types = childKinds.map((kind) => {
    const info = { OBJECT_TYPE: kind.type, CATEGORY_TAG: getCategory(kind), OBJECT_TYPE_LABEL: kind.label };
    return renderXml("SEU_ADT_OBJECT_TYPE_INFO", {}, renderTextElements({ ...info, NODE_ID: getNodeId(kind) }));
  });
  const data = renderAsx(
    renderXml("TREE_CONTENT", {}, nodes),
    renderXml("CATEGORIES", {}, categories),
    renderXml("OBJECT_TYPES", {}, types),
  );
  return createAsxResponse(data, "com.sap.adt.RepositoryObjectTreeContent");
}

export const packageTreeRoutes: Route[] = [
  {
    method: "POST",
    path: "repository/nodestructure",
    discovery: { title: "Node Structure" },
    handle: readNodeStructure,
  },
];
