// Reads what the files of an object are made from.
import { listMembers } from "../adt/objects/members.ts";
import { type Metadata, readMetadata } from "../adt/objects/metadata.ts";
import { getParts, type Part, type SapObject } from "../adt/objects/object.ts";
import type { ObjectContent } from "../adt/objects/types/files/mapping.ts";
import type { AdtClient } from "../adt/client.ts";
import { listExactHits } from "../adt/search/search.ts";
import { readContent, type Version } from "../adt/source/content.ts";
import type { TimestampLookup } from "../adt/source/source-timestamps.ts";
import { matchAnyValue } from "../adt/sql/conditions.ts";
import { selectRows } from "../adt/sql/select.ts";
import { fromObjectDirectory } from "../adt/sql/tables.ts";
import { getIdentity } from "../adt/system.ts";
import { assertTolerable } from "../adt/tolerated-failures.ts";
import { reportProgress, throwIfCancelled } from "../base/call-context.ts";
import { splitIntoBatches } from "../base/collections.ts";
import { ignoreFailureKinds } from "../base/failure.ts";
import { awaitAllResults } from "../base/promises.ts";
import { findLanguageKey } from "../settings/values.ts";

/** Enough to fill the read batches, and few enough to bound the memory of pending responses. */
const OBJECTS_PER_BATCH = 100;

export interface RemoteObject {
  /** Absent if the active version was requested and none exists. */
  content?: ObjectContent;
  package: string;
  /** Of the object and its members. */
  objectsWithDraft: SapObject[];
}

async function readPartText(
  adt: AdtClient,
  part: Part,
  metadata: Metadata,
  version: Version,
  getTimestamp?: TimestampLookup,
) {
  const { kind } = part;
  const isUnlistedInclude = kind.language && kind.optional && metadata.parts.length > 1 &&
    !metadata.parts.some(({ name }) => name === part.name);
  if (isUnlistedInclude) return "";
  // Without a draft, the latest version is the active one, and is cheaper to read.
  const needsActive = version === "active" && (metadata.hasDraft || kind.getLockTargetUri);
  if (
    kind.codec && !("format" in kind.codec) && part.uri === part.object.uri && !needsActive && !metadata.unchangeable
  ) {
    return kind.codec.toText(metadata.document);
  }
  const timestamp = kind.language === "abap" ? getTimestamp?.(part) : undefined;
  const content = await readContent(adt, part, needsActive ? "active" : "inactive", timestamp && { timestamp })
    .catch(ignoreFailureKinds("notFound"));
  return needsActive && content?.version === "inactive" ? undefined : content?.text;
}

/** Throws `notFound` if the object does not exist. */
export async function readRemoteObject(
  adt: AdtClient,
  object: SapObject,
  version: Version,
  getTimestamp?: TimestampLookup,
): Promise<RemoteObject> {
  const metadata = await readMetadata(adt, object);
  const parts = getParts(object);
  const [partTexts, members] = await Promise.all([
    awaitAllResults(parts.map((part) => readPartText(adt, part, metadata, version, getTimestamp))),
    listMembers(adt, object).then((members) =>
      awaitAllResults(members.map((member) => readRemoteObject(adt, member, version, getTimestamp)))
    ),
  ]);
  const texts = Object.fromEntries(
    parts.flatMap(({ name }, index) => partTexts[index] === undefined ? [] : [[name, partTexts[index]]]),
  );
  const attributes = object.type.creation?.preservedAttributes
    ?.map((name) => [name, metadata.document.getAttribute(name.split(":")[1]!)]);
  const content = {
    typeName: object.type.id,
    name: object.name,
    description: metadata.description,
    texts,
    attributes: attributes && Object.fromEntries(attributes),
    properties: object.type.creation?.parseProperties?.(metadata.document),
    members: members.flatMap((member) => member.content ?? []),
  };
  return {
    content: "main" in texts ? content : undefined,
    package: metadata.package,
    objectsWithDraft: [...metadata.hasDraft ? [object] : [], ...members.flatMap((member) => member.objectsWithDraft)],
  };
}

/** Maps `items` concurrently, in batches, and reports the count after `operation`. */
export async function mapInBatches<Item, Result>(
  operation: string,
  items: Item[],
  mapItem: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let finishedCount = 0;
  for (const batch of splitIntoBatches(items, OBJECTS_PER_BATCH)) {
    throwIfCancelled();
    results.push(
      ...await awaitAllResults(
        batch.map((item) =>
          mapItem(item).finally(() => reportProgress(`${operation} (${++finishedCount}/${items.length})`))
        ),
      ),
    );
  }
  return results;
}

/** SAP's one-character key of the logon language. */
export const readLanguageKey = async (adt: AdtClient): Promise<string> =>
  findLanguageKey((await getIdentity(adt)).language ?? "") ?? "E";

/** The directory types of the objects with each of `names`, from TADIR or else from the search. */
export async function readDirectoryTypes(adt: AdtClient, names: string[]): Promise<{ name: string; type: string }[]> {
  const batches = await awaitAllResults(
    splitIntoBatches(names, OBJECTS_PER_BATCH).map(async (batch) => {
      try {
        const tables = [fromObjectDirectory(undefined, "OBJECT OBJ_NAME", matchAnyValue("OBJ_NAME", batch))];
        return (await selectRows(adt, { tables })).rows.map((row) => ({ name: row.OBJ_NAME!, type: row.OBJECT! }));
      } catch (error) {
        assertTolerable(error);
        return (await awaitAllResults(batch.map((name) => listExactHits(adt, name)))).flat();
      }
    }),
  );
  return batches.flat();
}
