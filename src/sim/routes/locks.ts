import {
  ASX_MEDIA_TYPE,
  createAsxResponse,
  EMPTY_RESPONSE,
  negotiateMediaType,
  requireParameter,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { createInvalidParameterError } from "../sap-error.ts";
import { editableKinds } from "../state/kinds.ts";
import { getPackageName } from "../state/objects.ts";
import { isRecorded } from "../state/packages.ts";
import { TABLE_SETTINGS_COLLECTION, textCollections } from "../state/uris.ts";
import { renderAsx, renderTextElements } from "../xml.ts";
import { requireDeveloper, resolveObject } from "./lookup.ts";

function lockObject(call: RouteCall): SimResponse {
  const { locks, transports, repository } = call.system;
  const { object, facet } = resolveObject(call);
  negotiateMediaType(call, ASX_MEDIA_TYPE);
  requireParameter(call, "accessMode");
  requireDeveloper(call, object);
  const { handle } = locks.acquire(object, facet, call.context);
  const isLocalObject = !isRecorded(call.system.switches, repository.get("DEVC", getPackageName(object)));
  const lockingRequest = isLocalObject ? undefined : transports.findLockingRequest(object);
  const result = renderTextElements({
    LOCK_HANDLE: handle,
    CORRNR: lockingRequest?.number,
    CORRUSER: lockingRequest?.owner,
    CORRTEXT: lockingRequest?.text,
    IS_LOCAL: isLocalObject ? "X" : "",
    IS_LINK_UP: "",
    MODIFICATION_SUPPORT: isLocalObject && object.kind.code === "CLAS" ? "NoModification" : "",
    SCOPE_MESSAGES: "",
  });
  return createAsxResponse(renderAsx(result), "com.sap.adt.lock.Result");
}

function handleLockAction(call: RouteCall): SimResponse {
  const action = requireParameter(call, "_action");
  if (action === "LOCK") return lockObject(call);
  if (action !== "UNLOCK") throw createInvalidParameterError("_action", action);
  call.system.locks.release(call.context, requireParameter(call, "lockHandle"));
  return EMPTY_RESPONSE;
}

const lockableCollections = [
  ...editableKinds.map(({ collection }) => collection),
  ...Object.values(textCollections).map((collection) => `textelements/${collection}`),
  TABLE_SETTINGS_COLLECTION,
];

export const lockRoutes = lockableCollections.map((collection): Route => ({
  method: "POST",
  path: `${collection}/:name`,
  handle: handleLockAction,
}));
