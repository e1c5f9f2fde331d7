// Reads the parts that a request carries: their content, their drafts and their last released versions.
import { uniqueBy } from "../../base/collections.ts";
import { type Failure, ignoreFailureKinds, isFailure } from "../../base/failure.ts";
import { awaitAllResults, suppressUnhandledRejection } from "../../base/promises.ts";
import type { AdtClient } from "../client.ts";
import { hasService } from "../discovery.ts";
import { listMembers } from "../objects/members.ts";
import type { Metadata } from "../objects/metadata.ts";
import { findTypesByDirectoryType, formatTypeAndName } from "../objects/object-types.ts";
import { getParts, type Part, type SapObject } from "../objects/object.ts";
import { findObjectsByName } from "../objects/resolve.ts";
import { listSubobjectParts } from "../objects/types/transport-content.ts";
import { type Content, readContent } from "../source/content.ts";
import { readMetadataWithDrafts } from "../source/drafts.ts";
import { hasInactiveTextPool, isTextPart } from "../source/text-pool.ts";
import { readVersion, type VersionEntry } from "../source/versions.ts";
import { tolerateFailure } from "../tolerated-failures.ts";
import { isModuleEntry, listRequestObjects, type RequestObject } from "../transport/objects.ts";
import { getEntryLabel, type TransportRequest } from "../transport/request.ts";
import { type Baseline, listNumberedVersions, type ReleaseHistory } from "./release-history.ts";

export interface PartChange {
  part: Part;
  /** The active text or, for a released request, the released one. For a part that was never active, its draft. */
  text: string;
  /** The version of `text`, for a released request. */
  releasedVersion?: VersionEntry;
  /** The author of a draft; "" if SAP does not report one. */
  draftAuthor?: string;
  /** False if SAP serves no history for the part. */
  isVersioned: boolean;
  /** Still pending, so that the references in `text` can be looked up meanwhile. */
  pendingBaseline: Promise<Baseline | Failure | undefined>;
}

export interface ObjectChange extends RequestObject {
  state: "read" | "deleted" | "notRead";
  /** The request has an `R3TR` entry for the object or its group. */
  isWhole: boolean;
  parts: PartChange[];
  /** Set for a whole object without versions, and for an object that the request holds a subobject of. */
  packageName?: string;
  notChecked: string[];
}

interface ReadContext {
  adt: AdtClient;
  history: ReleaseHistory;
  isReleased: boolean;
}

const hasWholeEntry = ({ entries }: RequestObject) => entries.some(({ pgmid }) => pgmid === "R3TR");

class ObjectReader {
  #metadata: Promise<Metadata> | undefined;
  #hasTextDraft: Promise<boolean | undefined> | undefined;
  readonly #notChecked: string[] = [];

  constructor(
    private readonly context: ReadContext,
    private readonly listed: RequestObject,
    private readonly object: SapObject,
  ) {}

  async readChange(): Promise<ObjectChange> {
    const { listed, object } = this;
    const isWhole = hasWholeEntry(listed);
    const carriedNames = listed.entries.flatMap((entry) => {
      if (entry.pgmid === "R3TR") return Object.keys(object.type.parts);
      const names = listSubobjectParts(entry.type, entry.name, object).filter((name) => name in object.type.parts);
      if (names.length === 0) this.#notChecked.push(`${getEntryLabel(entry)}: its content cannot be read over ADT`);
      return names;
    });
    const carriedParts = getParts(object).filter(({ name }) => carriedNames.includes(name));
    const mainPart = carriedParts.find(({ name }) => name === "main");
    // Optional parts read as empty, so only the main part or the metadata shows that the object is deleted.
    const mainVersions = mainPart ? this.#listVersions(mainPart) : this.#getMetadata().then(() => undefined);
    const [main, versions] = await Promise.all([mainPart && this.#readPart(mainPart, mainVersions), mainVersions]);
    const hasNoVersions = isWhole && !versions?.length;
    const isShareable = !isWhole && !object.group && getParts(object).length > 1;
    const metadata = await ((hasNoVersions && !object.group) || isShareable ? this.#getMetadata() : this.#metadata);
    const otherParts = carriedParts.filter((part) =>
      part !== mainPart && !(part.kind.language && isMissingInclude(part, metadata))
    );
    const others = await awaitAllResults(otherParts.map((part) => {
      const skipsHistory = hasNoVersions && part.kind.language;
      return this.#readPart(part, skipsHistory ? Promise.resolve(versions) : this.#listVersions(part));
    }));
    return {
      ...listed,
      object,
      state: "read",
      isWhole,
      parts: [main, ...others].filter((part) => part !== undefined),
      packageName: hasNoVersions || isShareable ? metadata?.package : undefined,
      notChecked: [...new Set(this.#notChecked)],
    };
  }

  #getMetadata(): Promise<Metadata> {
    return this.#metadata ??= suppressUnhandledRejection(readMetadataWithDrafts(this.context.adt, this.object));
  }

  #listVersions(part: Part): Promise<VersionEntry[] | undefined> {
    return suppressUnhandledRejection(listNumberedVersions(this.context.adt, part));
  }

  async #readPart(part: Part, pendingVersions: Promise<VersionEntry[] | undefined>): Promise<PartChange | undefined> {
    const { adt, history, isReleased } = this.context;
    const [current, versions] = await Promise.all([this.#readCurrent(part), pendingVersions]);
    if (!current) return undefined;
    const readBaseline = (candidates: VersionEntry[]) =>
      suppressUnhandledRejection(history.readBaseline(candidates).catch(tolerateFailure));
    const isVersioned = versions !== undefined;
    if (!isReleased) return { part, ...current, isVersioned, pendingBaseline: readBaseline(versions ?? []) };
    const index = versions?.findIndex(({ transport }) => history.isOwnNumber(transport)) ?? -1;
    const releasedVersion = versions?.[index];
    if (versions && releasedVersion) {
      const pendingBaseline = readBaseline(versions.slice(index + 1));
      return { part, text: await readVersion(adt, releasedVersion), releasedVersion, isVersioned, pendingBaseline };
    }
    // An include that a release did not change need not get a version.
    if (part.name === "main" || !isVersioned && !part.kind.isEmpty?.(current.text)) {
      this.#notChecked.push(`${this.#getLabel(part)}: SAP has no version of it for this request`);
    }
    return undefined;
  }

  /** Undefined if the part does not exist. */
  async #readCurrent(part: Part): Promise<Pick<PartChange, "text" | "draftAuthor"> | undefined> {
    const { adt, isReleased } = this.context;
    if (part.kind.etagOmitsVersion) this.#getMetadata();
    if (isTextPart(part) && !isReleased) {
      this.#hasTextDraft ??= suppressUnhandledRejection(hasInactiveTextPool(adt, part));
    }
    const latest = await readContent(adt, part, "inactive");
    if (!latest.exists) {
      if (isTextPart(part) && !await hasService(adt, "textelements")) {
        this.#notChecked.push(`${this.listed.label}: this SAP release serves no text elements over ADT`);
      }
      return undefined;
    }
    if (isReleased || !await this.#isDraft(part, latest)) return { text: latest.text };
    const [active, metadata] = await Promise.all([
      readContent(adt, part, "active").catch(ignoreFailureKinds("notFound")),
      this.#getMetadata(),
    ]);
    const draftAuthor = metadata.parts.find(({ name, hasDraft }) => hasDraft && name === part.name)?.changedBy ?? "";
    return { text: (active?.exists ? active : latest).text, draftAuthor };
  }

  async #isDraft(part: Part, { version }: Content): Promise<boolean> {
    if (this.object.type.alwaysActive) return false;
    if (isTextPart(part)) return await this.#hasTextDraft ?? version === "inactive";
    if (version && !part.kind.etagOmitsVersion) return version === "inactive";
    return (await this.#getMetadata()).parts.some(({ name, hasDraft }) => hasDraft && name === part.name);
  }

  #getLabel({ name }: Part): string {
    return name === "main" ? this.listed.label : `${this.listed.label} ${name}`;
  }
}

function isMissingInclude(part: Part, metadata: Metadata | undefined): boolean {
  return metadata !== undefined && metadata.parts.length > 1 && !metadata.parts.some(({ name }) => name === part.name);
}

function createUnreadChange(listed: RequestObject, reason?: string): ObjectChange {
  const notChecked = reason ? [`${listed.label}: ${reason}`] : [];
  return { ...listed, state: reason ? "notRead" : "deleted", isWhole: hasWholeEntry(listed), parts: [], notChecked };
}

async function readObjectChange(context: ReadContext, listed: RequestObject): Promise<ObjectChange> {
  const { object, isDeleted, directoryType } = listed;
  if (!object) {
    return createUnreadChange(listed, isDeleted ? undefined : "this server cannot read its type");
  }
  const result = await new ObjectReader(context, listed, object).readChange().catch(tolerateFailure);
  if (!isFailure(result)) return result;
  if (result.kind !== "notFound") return createUnreadChange(listed, result.message);
  // The entry can name another row of the directory type, such as a program for an include.
  const otherRows = object.group || object.type.tableIndex
    ? []
    : findTypesByDirectoryType(directoryType).filter((row) => row !== object.type);
  const hits = otherRows.length ? await findObjectsByName(context.adt, object.name).catch(tolerateFailure) : [];
  if (isFailure(hits)) return createUnreadChange(listed, hits.message);
  const actual = hits.find(({ type }) => otherRows.includes(type));
  return actual
    ? readObjectChange(context, { ...listed, object: actual, label: formatTypeAndName(actual) })
    : createUnreadChange(listed);
}

/** A whole function group is followed by its modules and includes. */
async function readWithMembers(context: ReadContext, listed: RequestObject): Promise<ObjectChange[]> {
  const [change, members] = await Promise.all([
    readObjectChange(context, listed),
    listed.object && hasWholeEntry(listed) ? listMembers(context.adt, listed.object).catch(tolerateFailure) : [],
  ]);
  if (change.state !== "read") return [change];
  if (isFailure(members)) {
    return [{ ...change, notChecked: [...change.notChecked, `${change.label}: ${members.message}`] }];
  }
  const memberChanges = members.map((object) =>
    readObjectChange(context, { ...listed, object, name: object.name, label: formatTypeAndName(object) })
  );
  return [change, ...await awaitAllResults(memberChanges)];
}

export async function readObjectChanges(context: ReadContext, request: TransportRequest): Promise<ObjectChange[]> {
  // A function module needs a search for its group, which the other objects do not wait for.
  const entryGroups = [...Map.groupBy(request.objects, isModuleEntry).values()];
  const changes = await awaitAllResults(entryGroups.map(async (objects) => {
    const requestObjects = await listRequestObjects(context.adt, { ...request, objects });
    return (await awaitAllResults(requestObjects.map((listed) => readWithMembers(context, listed)))).flat();
  }));
  // A member can have an entry of its own besides that of its group.
  const wholeChanges = changes.flat().filter(({ isWhole }) => isWhole);
  return uniqueBy([...changes.flat(), ...wholeChanges], ({ label }) => label);
}
