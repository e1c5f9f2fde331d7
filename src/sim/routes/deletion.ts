import {
  createXmlResponse,
  EMPTY_RESPONSE,
  getAdtMediaType,
  negotiateMediaType,
  requireContentType,
  type RouteCall,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { getKindBehavior } from "../kinds/behaviors.ts";
import { listTableIndexes } from "../kinds/table-index.ts";
import { SapError } from "../sap-error.ts";
import { createReference } from "../render/references.ts";
import { removeObject } from "../state/editing.ts";
import { editableKinds } from "../state/kinds.ts";
import { createLockConflictError } from "../state/locks.ts";
import type { RepositoryObject } from "../state/objects.ts";
import { getPackageContents } from "../state/packages.ts";
import { recordChange } from "../state/change-recording.ts";
import {
  declareNamespaces,
  findElements,
  getElementText,
  parseXml,
  renderTextElements,
  renderXml,
  type XmlNode,
} from "../xml.ts";
import { requireDeveloper, requireLock, resolveObject } from "./lookup.ts";

function deleteObject({ system, user }: RouteCall, object: RepositoryObject, corrNr: string | undefined): void {
  if (object.kind.code === "DEVC" && getPackageContents(system.repository, object.name).length) {
    throw new SapError(400, "ExceptionResourceDeletionFailure", `Package ${object.name} still contains objects`);
  }
  if (object.attributes["srvb:published"] === "true") {
    throw new SapError(400, "ExceptionResourceDeletionFailure", `Service binding ${object.name} is still published`);
  }
  getKindBehavior(object.kind).assertDeletable?.(system, object);
  const outcome = object.kind.format === "json" ? system.switches.serverDrivenDeletion : "executed";
  if (outcome === "publishing") throw new SapError(400, "ExceptionResourceDeletionFailure", "Publishing in process");
  recordChange(system, { object, user, corrNr });
  if (outcome === "ignored") return;
  if (object.kind.code === "TABL") {
    listTableIndexes(system.repository, object).forEach((index) => removeObject(system, index));
  }
  removeObject(system, object);
}

/** The deletion service acquires the lock itself, and reports errors in the body of an HTTP 200 response. */
function deleteWithImplicitLock(call: RouteCall, node: XmlNode): string {
  const uri = node.attributes["adtcore:uri"] ?? "";
  try {
    const { object } = resolveObject(call, uri);
    const lock = call.system.locks.findLock(object);
    if (lock) throw createLockConflictError(lock);
    requireDeveloper(call, object);
    deleteObject(call, object, getElementText(node, "del:transportNumber"));
    return renderXml("del:object", { "del:isDeleted": true, ...createReference(call.system, object) });
  } catch (error) {
    if (!(error instanceof SapError)) throw error;
    const message = renderXml(
      "del:message",
      { "del:priority": 0, "del:type": "E" },
      renderTextElements({ "del:text": error.message }),
    );
    return renderXml("del:object", { "del:isDeleted": false, "adtcore:uri": uri }, message);
  }
}

export const deletionRoutes: Route[] = [
  ...editableKinds.map(({ collection }): Route => ({
    method: "DELETE",
    path: `${collection}/:name`,
    handle(call) {
      const target = resolveObject(call);
      requireLock(call, target);
      deleteObject(call, target.object, call.request.query.corrNr);
      return EMPTY_RESPONSE;
    },
  })),
  {
    method: "POST",
    path: "deletion/delete",
    discovery: { title: "Deletion", accept: () => [getAdtMediaType("deletion.request.v1+xml")] },
    handle(call) {
      requireContentType(call, getAdtMediaType("deletion.request.v1+xml"));
      const type = negotiateMediaType(call, getAdtMediaType("deletion.response.v1+xml"));
      const objects = findElements(parseXml(call.request.body, "del:deletionRequest"), "del:object");
      const results = objects.map((node) => deleteWithImplicitLock(call, node));
      return createXmlResponse(renderXml("del:deletionResult", declareNamespaces("del", "adtcore"), results), type);
    },
  },
];
