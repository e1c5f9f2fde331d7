// Selects the transport request for a change of one object. It never guesses or creates a request.
import type { AdtClient } from "../../adt/client.ts";
import { getObjectLabel, type SapObject } from "../../adt/objects/object.ts";
import { getIdentity } from "../../adt/system.ts";
import { checkTransport, type RequestHeader } from "../../adt/transport/check.ts";
import { parseTransportNumber, readRequest } from "../../adt/transport/request.ts";
import { uniqueBy } from "../../base/collections.ts";
import { Failure } from "../../base/failure.ts";
import { objectMessages } from "../../messages/objects.ts";
import { questionMessages } from "../../messages/questions.ts";
import { ClarificationRequest } from "./clarification.ts";

export interface TransportAssignment {
  /** Absent for a local object. */
  request?: string;
  /** The request already contained the object before this change. */
  wasAlreadyRecorded?: boolean;
}

export interface TransportTarget {
  object: SapObject;
  package: string;
  isNew: boolean;
}

export async function decideTransport(
  adt: AdtClient,
  target: TransportTarget,
  requestedTransport: string | undefined,
): Promise<TransportAssignment> {
  if (target.package.startsWith("$")) return {};
  const { isLocal, lockingRequests, candidates } = await checkTransport(
    adt,
    target.object,
    target.package,
    target.isNew,
  );
  if (isLocal) return {};
  const number = requestedTransport && parseTransportNumber(requestedTransport);
  const holder = lockingRequests.find((each) => !number || each.number === number || each.tasks.includes(number));
  if (holder) return { request: holder.number, wasAlreadyRecorded: true };
  if (lockingRequests[0]) throw createRequestConflictError(target.object, lockingRequests[0]);
  if (!number) throw createTransportClarification(target, candidates, (await getIdentity(adt)).user);
  return {
    request: candidates.some((each) => each.number === number) ? number : await resolveOpenRequest(adt, number),
  };
}

/** SAP checks an existing object against its current package, so `newPackage` is checked instead. */
export async function decideMoveTransport(
  adt: AdtClient,
  object: SapObject,
  newPackage: SapObject,
  requestedTransport: string | undefined,
): Promise<string | undefined> {
  if (newPackage.name.startsWith("$")) return undefined;
  const { isLocal, lockingRequests, candidates } = await checkTransport(adt, newPackage, newPackage.name, false);
  if (isLocal) return undefined;
  if (requestedTransport) return resolveOpenRequest(adt, requestedTransport);
  const requests = uniqueBy([...lockingRequests, ...candidates], ({ number }) => number);
  const target = { object, package: newPackage.name, isNew: false };
  throw createTransportClarification(target, requests, (await getIdentity(adt)).user);
}

async function resolveOpenRequest(adt: AdtClient, number: string): Promise<string> {
  const request = await readRequest(adt, number);
  const reason = !["D", "L"].includes(request.status)
    ? "it is no longer open"
    : request.type === "W" && "it is a customizing request";
  if (reason) {
    throw new Failure("transport", `Cannot use transport ${number}: ${reason}`, {
      next: objectMessages.chooseOpenRequest,
    });
  }
  return request.number;
}

export function createRequestConflictError(
  object: SapObject,
  { number, owner }: { number: string; owner: string },
): Failure {
  return new Failure(
    "transport",
    `The ${getObjectLabel(object)} is already in request ${number} of ${owner} and cannot be recorded in another`,
    {
      next: objectMessages.useRequest(number),
    },
  );
}

function createTransportClarification(
  target: TransportTarget,
  candidates: RequestHeader[],
  user: string | undefined,
): ClarificationRequest {
  const { name } = target.object;
  const ownRequests = candidates.filter(({ owner }) => !user || owner === user);
  return new ClarificationRequest("transport", questionMessages.askForTransport(name, target.package), name, [
    {
      action: "create_transport",
      label: questionMessages.createTransportLabel,
      description: questionMessages.describeTransportCreation(target.package),
      requiredInputs: ["description"],
    },
    ...ownRequests.map(({ number, description }) => ({
      action: "use_transport",
      label: number,
      description,
      transport: number,
    })),
  ]);
}
