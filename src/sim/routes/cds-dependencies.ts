// The SQL dependency tree of a CDS view. It has no edges for associations.
import { maskComments } from "../abap/table-definition.ts";
import { createXmlResponse, getAdtMediaType, negotiateMediaType, requireParameter } from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { renderElementInfo } from "../render/element-info.ts";
import { SapError } from "../sap-error.ts";
import { getActiveRevision } from "../state/objects.ts";
import type { System } from "../state/system.ts";
import { getObjectUri } from "../state/uris.ts";

const DATA_SOURCE =
  /\b(?:FROM|PROJECTION\s+ON|(?:(LEFT|RIGHT|CROSS)\s+(?:OUTER\s+)?(?:TO\s+\w+\s+)?)?(JOIN))[\s(]+([\w/]+)/g;

/** `ancestors` ends the recursion at a cyclic definition. */
function renderNode(system: System, name: string, relation: string, ancestors: string[]): string {
  const view = system.repository.get("DDLS", name);
  const object = view ?? system.repository.get("TABL", name);
  const text = view && !ancestors.includes(name) ? getActiveRevision(view)?.text ?? "" : "";
  const code = maskComments(text).replace(/'[^'\n]*'/g, "").toUpperCase();
  const viewType = /\bPROJECTION\s+ON\b/.test(code)
    ? "CDS_PROJECTION_VIEW"
    : `CDS_VIEW${/\bVIEW\s+ENTITY\b/.test(code) ? "_ENTITY" : ""}`;
  const children = [...code.matchAll(DATA_SOURCE)].map(([, side = "INNER", join, sourceName = ""]) => {
    const joinType = `${side}${side === "LEFT" || side === "RIGHT" ? "_OUTER" : ""}_JOIN`;
    return renderNode(system, sourceName, join ? joinType : "FROM", [...ancestors, name]);
  });
  return renderElementInfo({ uri: object && getObjectUri(system.release, object), type: object?.kind.type, name }, {
    TYPE: view ? viewType : "TABLE",
    RELATION: relation,
    ENTITY_NAME: view ? name : "",
    NODE_NAME: name,
    DB_EXISTS: "X",
  }, children);
}

export const cdsDependencyRoutes: Route[] = [{
  method: "GET",
  path: "ddic/ddl/dependencies/graphdata",
  discovery: { title: "CDS Dependency Graph" },
  handle(call) {
    const type = negotiateMediaType(call, getAdtMediaType("ddl.SQLDependencyModel.v3+xml"));
    const view = call.system.repository.get("DDLS", requireParameter(call, "ddlsourceName"));
    if (!view || !getActiveRevision(view)) {
      throw new SapError(400, "NoDependencyGraphDataCalculationPossible", "The dependency graph cannot be calculated");
    }
    return createXmlResponse(renderNode(call.system, view.name, "", []), type);
  },
}];
