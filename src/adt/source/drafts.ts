// Which parts of an object have a draft. With drafts in several includes, the metadata of `main` is not reliable.
import { ignoreFailureKinds } from "../../base/failure.ts";
import { suppressUnhandledRejection } from "../../base/promises.ts";
import { parseXml } from "../../base/xml.ts";
import { listInactiveObjects } from "../checks/activation.ts";
import type { AdtClient } from "../client.ts";
import { type Metadata, parsePartState, readMetadata } from "../objects/metadata.ts";
import type { PartState } from "../objects/metadata-fields.ts";
import { getPart, type Part, type SapObject } from "../objects/object.ts";
import { getIdentity } from "../system.ts";
import { type Content, readContent, type Version } from "./content.ts";

const hasIncludeDraft = ({ parts }: Metadata) => parts.some(({ name, hasDraft }) => hasDraft && name !== "main");

async function hasDraft(adt: AdtClient, part: Part, metadata: Metadata): Promise<boolean> {
  if (metadata.parts.find(({ name }) => name === part.name)?.hasDraft) return true;
  if (part.name !== "main" || !hasIncludeDraft(metadata)) return false;
  const [latest, active] = await Promise.all([
    readContent(adt, part, "inactive"),
    readContent(adt, part, "active").catch(ignoreFailureKinds("notFound")),
  ]);
  return active?.version !== "active" || active.text !== latest.text;
}

/** Whether the user's own inactive objects include `main`. Undefined if the list has no entry for any part. */
async function isInOwnWorklist(adt: AdtClient, main: Part): Promise<boolean | undefined> {
  const entries = await listInactiveObjects(adt).catch(ignoreFailureKinds("notFound", "unsupported")) ?? [];
  const hasEntryWithPrefix = (prefix: string) => entries.some(({ uri }) => uri.toLowerCase().startsWith(prefix));
  if (hasEntryWithPrefix(main.uri) || hasEntryWithPrefix(`${main.object.uri}#`)) return true;
  return hasEntryWithPrefix(`${main.object.uri}/`) ? false : undefined;
}

/**
 * A part with a resource of its own, such as a table's technical settings, is activated with its object but is not in
 * its metadata. Returns the states of those that another user saved last.
 */
async function readForeignUnlistedParts(adt: AdtClient, object: SapObject): Promise<PartState[]> {
  const unlisted = Object.entries(object.type.parts).filter(([, kind]) =>
    kind.getLockTargetUri && !kind.activatesAlone
  );
  const states = await Promise.all(unlisted.map(async ([name]) => {
    const [content, { user }] = await Promise.all([
      readContent(adt, getPart(object, name), "inactive", "bypass").catch(
        ignoreFailureKinds("notFound", "unsupported"),
      ),
      getIdentity(adt),
    ]);
    const document = content?.exists && await parseXml(content.stored);
    const state = document && parsePartState(document, name);
    return state && state.changedBy && state.changedBy !== user ? [state] : [];
  }));
  return states.flat();
}

/** `readMetadata` with the drafts that SAP omits from it. `changedBy` is "" for a draft of an unidentified author. */
export async function readMetadataWithDrafts(adt: AdtClient, object: SapObject): Promise<Metadata> {
  const pendingParts = suppressUnhandledRejection(readForeignUnlistedParts(adt, object));
  const metadata = await verifyMainState(adt, object, await readMetadata(adt, object));
  const parts = [...metadata.parts, ...await pendingParts];
  return { ...metadata, parts, hasDraft: metadata.hasDraft || parts.some((part) => part.hasDraft) };
}

async function verifyMainState(adt: AdtClient, object: SapObject, metadata: Metadata): Promise<Metadata> {
  const reported = metadata.parts.find(({ name }) => name === "main");
  if (!reported || !hasIncludeDraft(metadata)) return metadata;
  const main = getPart(object);
  const [isDraft, isOwn, { user }] = await Promise.all([
    hasDraft(adt, main, metadata),
    isInOwnWorklist(adt, main),
    getIdentity(adt),
  ]);
  if (!isDraft) return metadata;
  const isAuthorPlausible = reported.hasDraft && (reported.changedBy !== user || isOwn !== false);
  const changedBy = isAuthorPlausible ? reported.changedBy : isOwn && user || "";
  const verified: PartState = { ...reported, hasDraft: true, changedBy };
  return { ...metadata, parts: metadata.parts.map((state) => state === reported ? verified : state) };
}

/** The version that a request for `inactive` returns. */
export async function readLatestVersion(adt: AdtClient, part: Part): Promise<Version> {
  return await hasDraft(adt, part, await readMetadata(adt, part.object)) ? "inactive" : "active";
}

/** The version of `pendingContent`. Where the ETag cannot identify it, the metadata is requested concurrently. */
export async function identifyVersion(
  adt: AdtClient,
  part: Part,
  requestedVersion: Version,
  pendingContent: Promise<Content>,
): Promise<Version> {
  if (requestedVersion === "inactive" && part.kind.etagOmitsVersion) return await readLatestVersion(adt, part);
  const { version, exists } = await pendingContent;
  return version ?? (exists && requestedVersion === "active" ? "active" : await readLatestVersion(adt, part));
}
