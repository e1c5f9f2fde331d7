// Resolves the object list of a transport request to the target of a test or check run.
import type { AdtClient } from "../../adt/client.ts";
import { readMetadata } from "../../adt/objects/metadata.ts";
import { listDirectoryRows } from "../../adt/objects/object-types.ts";
import { tolerateFailure } from "../../adt/tolerated-failures.ts";
import type { RequestObject } from "../../adt/transport/objects.ts";
import { isFailure } from "../../base/failure.ts";
import { awaitAllResults } from "../../base/promises.ts";
import { type CheckTarget, resolveMainPrograms } from "./check-target.ts";
import { createDraftReason, createReason } from "./incomplete-reasons.ts";

type ObjectState = "active" | "draft" | "deleted" | "withoutCode" | "unsupported" | "unreadable";

async function readObjectState(
  adt: AdtClient,
  { object, directoryType, isDeleted }: RequestObject,
): Promise<ObjectState> {
  if (!object) {
    if (isDeleted) return "deleted";
    return listDirectoryRows(directoryType).some((row) => row.hasNoCode) ? "withoutCode" : "unsupported";
  }
  // The entry of a package holds its attributes only, whereas a run on it would cover all its objects.
  if (object.type.isPackage) return "withoutCode";
  const metadata = await readMetadata(adt, object).catch(tolerateFailure);
  if (isFailure(metadata)) return metadata.kind === "notFound" ? "deleted" : "unreadable";
  return metadata.hasDraft ? "draft" : "active";
}

export async function resolveTransportTarget(adt: AdtClient, requestObjects: RequestObject[]): Promise<CheckTarget> {
  const states = await awaitAllResults(requestObjects.map((each) => readObjectState(adt, each)));
  const filterByState = (...selected: ObjectState[]) =>
    requestObjects.filter((_, index) => selected.includes(states[index]!));
  const listLabels = (state: ObjectState) => filterByState(state).map(({ label }) => label);
  const objects = await resolveMainPrograms(adt, filterByState("active", "draft").map(({ object }) => object!));
  return {
    objects,
    contents: objects.filter(({ type }) => type.parts.main?.language),
    incompleteReasons: [
      ...createDraftReason(filterByState("draft").map(({ name }) => name)),
      ...createReason("Objects of types that this server cannot test or check", listLabels("unsupported")),
      ...createReason("Objects that could not be read", listLabels("unreadable")),
    ],
    omittedLabels: [...listLabels("withoutCode"), ...listLabels("deleted").map((label) => `${label} (deleted)`)],
  };
}
