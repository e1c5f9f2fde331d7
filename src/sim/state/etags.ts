// The ETag of a source. Two kinds deviate from the rule that digits 15 to 17 identify the version.
import type { Switches } from "../options.ts";
import { formatTimestamp, getEtag, type RepositoryObject, type Revision } from "./objects.ts";

/** All versions of a class's main source share one 23-digit ETag, whose flag is always `001`. */
function getSharedClassEtag(switches: Switches, object: RepositoryObject, served: Revision): string {
  const latest = object.parts.get("main")?.inactive ?? object.parts.get("main")?.active ?? served;
  const { changedAt, serial } = switches.classEtagChangesOn === "save" ? latest.activatedDraft ?? latest : latest;
  return `${formatTimestamp(changedAt)}001${String(serial % 1_000_000).padStart(6, "0")}`;
}

/** The flag in a DDL source's ETag repeats `requestedVersion`, whichever version is served. */
export function getSourceEtag(
  { switches }: { switches: Switches },
  object: RepositoryObject,
  part: string,
  served: Revision,
  requestedVersion?: string,
): string {
  if (object.kind.code === "CLAS" && part === "main") return getSharedClassEtag(switches, object, served);
  const echoesVersion = object.kind.code === "DDLS" &&
    (requestedVersion === "active" || requestedVersion === "inactive");
  return getEtag(echoesVersion ? { ...served, state: requestedVersion } : served);
}
