// The transport check, which Eclipse also runs before a lock: whether a change needs a request, and which.
import { Failure, isFailure } from "../../base/failure.ts";
import type { XmlElement } from "../../base/xml.ts";
import { connectionMessages } from "../../messages/connection.ts";
import { type AdtClient, IDEMPOTENT_POST } from "../client.ts";
import { buildAsxBody, getAsxMediaType, parseAsxData } from "../asx.ts";
import { createMissingServiceError, hasService, sendToTransportService } from "../discovery.ts";
import { createUnreadableError } from "../errors.ts";
import { getObjectLabel, type SapObject } from "../objects/object.ts";
import { LOCAL_COMPONENTS } from "../objects/types/packages.ts";

export interface RequestHeader {
  number: string;
  owner: string;
  description: string;
}

export interface TransportCheck {
  isLocal: boolean;
  /** The requests that lock the object or a part of it, each with its tasks' numbers. */
  lockingRequests: (RequestHeader & { tasks: string[] })[];
  /** Eligible open requests of any owner. */
  candidates: RequestHeader[];
}

const CHECK_MEDIA_TYPE = getAsxMediaType("com.sap.adt.transport.service.checkData");

const parseRequestHeader = (header: XmlElement): RequestHeader => ({
  number: header.getChildText("TRKORR"),
  owner: header.getChildText("AS4USER"),
  description: header.getChildText("AS4TEXT"),
});

/** Where the flags disagree, the change counts as recorded unless its software component is a local one. */
function isLocal(data: XmlElement): boolean {
  if (data.getChildText("RECORDING") === "X" || data.find("LOCK_HOLDER")) return false;
  return data.getChildText("KORRFLAG") !== "X" || LOCAL_COMPONENTS.includes(data.getChildText("DLVUNIT"));
}

export async function checkTransport(
  adt: AdtClient,
  object: SapObject,
  packageName: string,
  isNew: boolean,
): Promise<TransportCheck> {
  const operation = `record ${getObjectLabel(object)} in a transport`;
  const { body } = await sendToTransportService(adt, {
    ...IDEMPOTENT_POST,
    operation,
    path: "transportchecks",
    accept: CHECK_MEDIA_TYPE,
    contentType: CHECK_MEDIA_TYPE,
    body: buildAsxBody({ DEVCLASS: packageName, OPERATION: isNew ? "I" : "", URI: object.uri }),
  }).catch(async (error) => {
    // SAP cannot resolve the URI of a type that its release lacks.
    if (object.type.notInEveryRelease && isFailure(error, "sap") && !await hasService(adt, object.type.collection)) {
      throw createMissingServiceError(`${object.type.label} service`, error);
    }
    throw error;
  });
  const data = await parseAsxData(operation, body);
  const errors = data.findAll("CTS_MESSAGE").filter((message) => /^[EAX]$/.test(message.getChildText("SEVERITY")));
  if (data.getChildText("RESULT") === "E" || errors.length) {
    const reason = errors.map((message) => message.getChildText("TEXT")).join("; ") || "SAP gave no reason";
    throw new Failure("transport", `Cannot ${operation}: ${reason}`, { next: connectionMessages.fixSapError });
  }
  if (!data.findChild("KORRFLAG")) {
    throw createUnreadableError(operation, "without KORRFLAG, which states whether a request is needed");
  }
  return {
    isLocal: isLocal(data),
    lockingRequests: data.findAll("LOCK_HOLDER").flatMap((holder) =>
      holder.getChildren("REQ_HEADER").map((header) => ({
        ...parseRequestHeader(header),
        tasks: holder.findAll("CTS_TASK_HEADER").map((task) => task.getChildText("TRKORR")),
      }))
    ),
    candidates: data.findChild("REQUESTS")?.findAll("REQ_HEADER").map(parseRequestHeader) ?? [],
  };
}
