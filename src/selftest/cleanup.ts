// Deletes the recorded objects of a run, if SAP confirms that they are still that run's.
import { listMembers } from "../adt/objects/members.ts";
import { type Metadata, readMetadata } from "../adt/objects/metadata.ts";
import { getObjectLabel, type SapObject } from "../adt/objects/object.ts";
import { parsePartUri } from "../adt/objects/uri.ts";
import { getIdentity } from "../adt/system.ts";
import { Failure } from "../base/failure.ts";
import { selftestMessages } from "../messages/selftest.ts";
import { findMetadata, getDescriptionPrefix } from "./chain.ts";
import type { RecordedObject, RunRecord } from "./run-record.ts";
import { assertResult, type Session } from "./session.ts";

/** The chain of the package that contains the objects of all other chains. */
export const ROOT_CHAIN = "root";

const listAuthors = (metadata: Metadata) =>
  [metadata, ...metadata.parts.filter((part) => part.hasDraft)].map((each) => each.changedBy);

async function findOwnershipViolation({ adt }: Session, object: SapObject, metadata: Metadata, runId: string) {
  // SAP stores the description of some types only with their first save.
  const isDescribedAsOwn = !metadata.description || metadata.description.startsWith(getDescriptionPrefix(runId));
  if (!object.name.includes(runId) || !isDescribedAsOwn) return "its description is not that of the self-test";
  const [{ user }, members] = await Promise.all([getIdentity(adt), listMembers(adt, object)]);
  if (members.some(({ name }) => !name.includes(runId))) return "it contains an object that is not the self-test's";
  const memberMetadata = await Promise.all(members.map((member) => readMetadata(adt, member)));
  const authors = [metadata, ...memberMetadata].flatMap(listAuthors);
  return user && authors.some((author) => author && author !== user) ? "another user has changed it" : undefined;
}

/** A create request without a definite response may still be executed. */
const hasPendingCreation = ({ recorder }: Session, name: string) =>
  recorder.exchanges.some(({ request, response }) =>
    (!response || response.status > 500) && request.method === "POST" && request.body?.includes(`:name="${name}"`)
  );

export async function deleteAndVerify(session: Session, object: SapObject): Promise<void> {
  await session.callTool("adt_delete_object", { objectUri: object.uri });
  assertResult(!await findMetadata(session, object), `The ${getObjectLabel(object)} exists after its deletion`);
}

async function deleteObject(session: Session, record: RunRecord, { uri, subject }: RecordedObject): Promise<void> {
  const { object } = parsePartUri(uri);
  const pendingMetadata = findMetadata(session, object);
  if (await pendingMetadata.then((metadata) => !metadata, () => false)) {
    if (!hasPendingCreation(session, object.name)) record.removeObject(uri);
    return;
  }
  await session.runCleanupStep(record === session.record ? subject : "earlier run", "delete", async () => {
    const violation = await findOwnershipViolation(session, object, (await pendingMetadata)!, record.runId);
    if (violation) {
      record.removeObject(uri);
      throw new Failure("refused", `The ${getObjectLabel(object)} was not deleted: ${violation}`, {
        next: selftestMessages.deleteManually,
      });
    }
    await deleteAndVerify(session, object);
    record.removeObject(uri);
  });
}

/** An object that cannot be deleted stays in `record`, for the next run. */
export async function deleteRecordedObjects(session: Session, record: RunRecord): Promise<void> {
  const chains = Map.groupBy(record.objects, ({ chain }) => chain);
  const deleteChain = async (name: string) => {
    for (const object of chains.get(name)?.toReversed() ?? []) await deleteObject(session, record, object);
  };
  await Promise.all([...chains.keys()].filter((name) => name !== ROOT_CHAIN).map(deleteChain));
  await deleteChain(ROOT_CHAIN);
}
