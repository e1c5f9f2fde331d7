import {
  ASX_MEDIA_TYPE,
  createAsxResponse,
  negotiateMediaType,
  requireContentType,
  type RouteCall,
  type SimResponse,
} from "../http/exchange.ts";
import type { Route } from "../http/router.ts";
import { CTS_ROOTS } from "../render/transports.ts";
import { getPackageName } from "../state/objects.ts";
import { getPackageProperties, isRecorded } from "../state/packages.ts";
import type { Task, TransportRequest } from "../state/transports.ts";
import { parseAsx, renderAsx, renderTextElements, renderXml } from "../xml.ts";
import { resolveTarget } from "./lookup.ts";

function renderHeader(request: TransportRequest, task?: Task): string {
  const { number, status, owner, changedAt } = task ?? request;
  const [date, time] = changedAt.toISOString().split(/[T.]/);
  return renderTextElements({
    TRKORR: number,
    TRFUNCTION: task ? task.entries.length ? "S" : "X" : request.type,
    TRSTATUS: status,
    ...(!task && { TARSYSTEM: request.target }),
    AS4USER: owner,
    AS4DATE: date,
    AS4TIME: time,
    AS4TEXT: request.text,
    ...(!task && { CLIENT: "001" }),
  });
}

function renderRequestWithTasks(element: string, request: TransportRequest, tasks: Task[]): string {
  const taskHeaders = tasks.map((task) => renderXml("CTS_TASK_HEADER", {}, renderHeader(request, task)));
  return renderXml(
    element,
    {},
    renderXml("REQ_HEADER", {}, renderHeader(request)),
    renderXml("REQ_ATTRS"),
    renderXml("TASK_HEADERS", {}, taskHeaders),
  );
}

function checkTransport(call: RouteCall): SimResponse {
  const { repository, transports, switches } = call.system;
  requireContentType(call, ASX_MEDIA_TYPE);
  negotiateMediaType(call, ASX_MEDIA_TYPE);
  const getField = parseAsx(call.request.body);
  const { kind, name, object, groupName = "" } = resolveTarget(call, getField("URI"));
  const group = repository.get("FUGR", groupName);
  const existing = object ?? group;
  const packageName = existing ? getPackageName(existing) : getField("DEVCLASS").toUpperCase();
  const packageObject = repository.get("DEVC", packageName);
  const isNewPackage = kind.code === "DEVC" && packageName === name;
  const isKnown = packageObject !== undefined || isNewPackage;
  const needsRequest = isKnown && (packageObject ? isRecorded(switches, packageObject) : !name.startsWith("$"));
  const isZlocal = packageObject !== undefined && getPackageProperties(packageObject).softwareComponent === "ZLOCAL";
  const isFlagged = isZlocal ? switches.zlocalTransportCheck === "flagged" : needsRequest;
  const lockingRequests = needsRequest ? transports.listLockingRequests({ kind, name, group }) : [];
  const [lockingRequest] = lockingRequests;
  const isOpen = ({ type, status }: TransportRequest) => type === "K" && status === "D";
  const candidates = needsRequest && !lockingRequest ? transports.requests.filter(isOpen).reverse() : [];
  const [PGMID, OBJECT] = (kind.nameScope === "PROG" ? "LIMU REPS" : kind.transportEntryPrefix).split(" ");

  const errorFields = { SEVERITY: "E", SPRSL: "E", ARBGB: "TO", MSGNR: "123", VARIABLES: "" };
  const key = renderXml("OBJECT_KEY", {}, renderTextElements({ PGMID, OBJECT, OBJ_NAME: name }));
  const data = renderAsx(
    renderTextElements({
      PGMID,
      OBJECT,
      OBJECTNAME: name,
      OPERATION: getField("OPERATION"),
      DEVCLASS: packageName,
      CTEXT: packageObject?.description,
      KORRFLAG: isFlagged ? "X" : "",
      AS4USER: packageObject?.responsible,
      PDEVCLASS: packageObject && getPackageProperties(packageObject).transportLayer,
      DLVUNIT: packageObject
        ? getPackageProperties(packageObject).softwareComponent
        : isKnown && !needsRequest
        ? "LOCAL"
        : "",
      NAMESPACE: needsRequest ? "/0CUST/" : "/*/",
      RESULT: isKnown ? "S" : "E",
      RECORDING: needsRequest && !lockingRequest ? "X" : "",
      EXISTING_REQ_ONLY: "",
    }),
    renderXml(
      "MESSAGES",
      {},
      !isKnown &&
        renderXml(
          "CTS_MESSAGE",
          {},
          renderTextElements({ ...errorFields, TEXT: `Package ${packageName} does not exist` }),
        ),
    ),
    renderXml("REQUESTS", {}, candidates.map((request) => renderRequestWithTasks("CTS_REQUEST", request, []))),
    renderXml(
      "LOCKS",
      {},
      lockingRequests.map((request) =>
        renderXml("CTS_OBJECT_LOCK", {}, key, renderRequestWithTasks("LOCK_HOLDER", request, request.tasks))
      ),
    ),
    renderTextElements({ TADIRDEVC: packageName, URI: getField("URI"), CTS_PROJECTS: "" }),
  );
  return createAsxResponse(data, "com.sap.adt.transport.service.checkData");
}

export const transportCheckRoutes = CTS_ROOTS.map((root): Route => ({
  method: "POST",
  path: `${root}transportchecks`,
  discovery: { title: "Transport Checks" },
  handle: checkTransport,
}));
