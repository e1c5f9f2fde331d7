// Validates the transport request `corrNr` and records a change in it.
import type { Switches } from "../options.ts";
import { createMissingParameterError, SapError } from "../sap-error.ts";
import { getPackageName, type RepositoryObject } from "./objects.ts";
import { isRecorded } from "./packages.ts";
import type { Repository } from "./repository.ts";
import { getTransportEntry, type TransportRequest, type Transports } from "./transports.ts";

/** The system state that recording a change depends on. */
export interface RecordingState {
  repository: Repository;
  transports: Transports;
  switches: Switches;
}

interface Change {
  object: RepositoryObject;
  user: string;
  corrNr: string | undefined;
  isCreation?: boolean;
}

function requireModifiableRequest(
  transports: Transports,
  { object, isCreation }: Change,
  corrNr: string,
): TransportRequest {
  const createRequestError = (text: string) => new SapError(403, "ExceptionResourceNoAuthorization", text);
  const found = transports.find(corrNr);
  if (!found) throw createRequestError(`Task/request ${corrNr} does not exist in system ${transports.systemId}`);
  if (found.task) {
    const text = `Request ${corrNr} is not a change request`;
    if (object.kind.code === "PROG") throw createRequestError(text);
    const type = isCreation ? "ExceptionResourceCreationFailure" : "ExceptionResourceSaveFailure";
    throw new SapError(400, type, text, { t100: ["CTS_WBO_API", "037", corrNr, "S"], properties: { LONGTEXT: "" } });
  }
  if (found.request.status === "R") {
    throw createRequestError(`Request/task ${corrNr} already released (not modifiable)`);
  }
  if (found.request.type !== "K") throw createRequestError(`Request ${corrNr} is not a workbench request`);
  return found.request;
}

/** Records the change or throws. Call it after all other validation, directly before applying the change. */
export function recordChange({ transports, repository, switches }: RecordingState, change: Change): void {
  const { object, user, corrNr, isCreation } = change;
  const packageObject = object.kind.code === "DEVC" ? object : repository.get("DEVC", getPackageName(object));
  if (!isRecorded(switches, packageObject)) return;
  const lockingRequest = transports.findLockingRequest(object);
  if (!corrNr) {
    if (!isCreation) throw createMissingParameterError("corrNr");
    const request = lockingRequest ?? transports.create(user, "Generated Request for Change Recording");
    return transports.recordObject(request, object, user);
  }
  const request = requireModifiableRequest(transports, change, corrNr);
  if (lockingRequest && lockingRequest !== request) {
    const [entry, { number, owner }] = [getTransportEntry(object), lockingRequest];
    throw new SapError(500, "ExceptionResourceSaveFailure", {
      EN: `Object ${entry} is already locked in request ${number} of user ${owner}`,
      DE: `Objekt ${entry} ist bereits im Auftrag ${number} von Benutzer ${owner} gesperrt`,
    }, { t100: ["CTS_WBO_API", "020", entry, corrNr, number, owner], properties: { corrNr: number } });
  }
  transports.recordObject(request, object, user);
}
