// Compares the files of one object with SAP and with their last common state, and decides what to create and write.
import { findDefinitionLabel } from "../abap/ddl-label.ts";
import { createDiff } from "../abap/diff.ts";
import { hasNoCode, isSameSource, toComparableSource } from "../abap/text.ts";
import type { AdtClient } from "../adt/client.ts";
import { hasService } from "../adt/discovery.ts";
import {
  type Creation,
  getPart,
  getPartAddress,
  getPartLabel,
  getParts,
  type Part,
  type SapObject,
} from "../adt/objects/object.ts";
import type { ObjectContent } from "../adt/objects/types/files/mapping.ts";
import { assertPackageExists } from "../adt/search/package-tree.ts";
import { isTextPart } from "../adt/source/text-pool.ts";
import { Failure, ignoreFailureKinds } from "../base/failure.ts";
import { createRewrite, type Rewrite } from "../change/commands/rewrite.ts";
import { MAX_DIFF_CHARS } from "../change/result.ts";
import { fileMessages } from "../messages/files.ts";
import { type ContentObject, getPartTexts, listContentObjects, normalizeContent } from "./conversion.ts";
import type { LocalObject } from "./local-objects.ts";
import { type Omissions, TARGET_PACKAGE_LABEL } from "./omissions.ts";
import { readRemoteObject } from "./remote-content.ts";
import { ABSENT_REVISION, computeContentRevision, type SyncEntry } from "./sync-record.ts";

export interface ImportedObject extends LocalObject {
  content: ObjectContent;
  fileRevisions: Record<string, string>;
  base?: SyncEntry;
}

export interface Conflict {
  part: Part;
  base: string;
  remote: string;
}

export interface ImportPlan {
  local: ImportedObject;
  /** In SAP. Absent if the object does not exist. */
  remote?: ObjectContent;
  remoteRevision: string;
  creations: [SapObject, Creation][];
  writes: [Part, Rewrite][];
  /** Of existing objects whose main text does not hold their description. */
  descriptions: { object: SapObject; description: string; expected?: string }[];
  conflicts: Conflict[];
  /** `remote` has an inactive draft. */
  hasDraft?: boolean;
  /** Each needs a confirmation. */
  overwritesUnknown?: boolean;
  recreatesDeleted?: boolean;
  lostAttributes?: string[];
}

export const formatConflict = async ({ part, base, remote }: Conflict) => ({
  objectUri: getPartAddress(part),
  diff: await createDiff(base, remote, MAX_DIFF_CHARS),
});

/** Whether `local` has every change that leads from `base` to `remote`. */
async function containsChanges(local: string, base: string, remote: string): Promise<boolean> {
  const { applyPatch, structuredPatch } = await import("diff");
  const [localText = "", baseText = "", remoteText = ""] = [local, base, remote].map((text) =>
    `${toComparableSource(text)}\n`
  );
  const createPatch = (from: string, to: string) =>
    structuredPatch("", "", from, to, "", "", { context: 1, maxEditLength: 1000 });
  const [forward, reverse] = [createPatch(baseText, remoteText), createPatch(remoteText, baseText)];
  if (!forward || !reverse || applyPatch(localText, reverse) === false) return false;
  // In repetitive code, the reverse patch can match at another location.
  return forward.hunks.every((hunk) => applyPatch(localText, { ...forward, hunks: [hunk] }) === false);
}

/** `expected` is the text that the plan was made for, and absent for a new object. */
function createImportRewrite(part: Part, text: string, expected: string | undefined): Rewrite {
  const { kind, object } = part;
  return createRewrite(part, async (stored) => {
    if (expected !== undefined && !isSameSource(stored, expected)) {
      throw new Failure("conflict", `The ${getPartLabel(part)} changed in SAP during the import`, {
        next: fileMessages.mergeRemoteChanges,
        details: await formatConflict({ part, base: expected, remote: stored }),
      });
    }
    // A file's signature is complete, so an empty one must not inherit the stored one.
    return kind.convertBeforeSave?.(text, kind.language === "abap" ? "" : stored, object) ?? text;
  });
}

const getPackageLabel = (local: LocalObject) =>
  local.package ? "attributes of an existing package" : TARGET_PACKAGE_LABEL;

const isDefaultText = ({ kind }: Part, text: string) => kind.isEmpty?.(text) ?? (kind.optional && hasNoCode(text));

/** SAP derives the description from such a text on each save. */
const holdsDescription = ({ object, content }: ContentObject) =>
  object.type.parts.main!.codec !== undefined ||
  object.type.parts.main!.language === "ddl" && findDefinitionLabel(content.texts.main!) !== undefined;

/** The normalized contents of one object or member. `remote` and `base` are absent where it does not exist. */
interface Versions extends ContentObject {
  remote?: ObjectContent;
  base?: ObjectContent;
}

class ObjectPlanner {
  constructor(
    private readonly adt: AdtClient,
    private readonly plan: ImportPlan,
    private readonly omissions: Omissions,
    /** The files have nothing to write. A change in SAP is still a conflict. */
    private readonly keepsRemote: boolean,
  ) {}

  planCreation({ object, content, base }: Versions): void {
    const { description, attributes, properties, texts } = content;
    const packageName = object.group ? undefined : this.plan.local.package;
    const creation = {
      description: description || object.name,
      package: packageName,
      text: texts.main,
      attributes,
      properties,
    };
    this.plan.creations.push([object, creation]);
    this.plan.recreatesDeleted ||= base !== undefined;
  }

  planDescription(versions: Versions): void {
    const { object, content: { description }, remote, base } = versions;
    if (!remote || !description || description === remote.description || holdsDescription(versions)) return;
    if (base && base.description !== remote.description) {
      this.plan.conflicts.push({ part: getPart(object), base: base.description, remote: remote.description });
    } else if (!this.keepsRemote) {
      this.plan.descriptions.push({ object, description, expected: remote.description || undefined });
      this.plan.overwritesUnknown ||= !this.plan.local.base;
    }
  }

  /** `stored` is the part's text in SAP. Returns whether a different text replaces it. */
  async planPart(part: Part, { content, remote, base }: Versions, stored: string, hasDraft: boolean): Promise<boolean> {
    const { plan, omissions, keepsRemote } = this;
    const [text, remoteText, baseText] = [
      content.texts[part.name],
      remote?.texts[part.name] ?? "",
      base?.texts[part.name] ?? "",
    ];
    const isChangedInSap = remote && base && !isSameSource(remoteText, baseText);
    const conflict = { part, base: baseText, remote: remoteText };
    if (text === undefined) {
      if (isChangedInSap) plan.conflicts.push(conflict);
      else if (remoteText) omissions.addOmission(`deletion of ${part.name}`, part.object.name);
      return false;
    }
    if (remote && isSameSource(text, remoteText) || !remoteText && isDefaultText(part, text)) {
      // Saving an unchanged text has no effect, but adds its draft to the activation.
      if (hasDraft && part.name === "main" && !keepsRemote) {
        plan.writes.push([part, createImportRewrite(part, stored, stored)]);
      }
    } else if (isChangedInSap && !await containsChanges(text, baseText, remoteText)) plan.conflicts.push(conflict);
    else if (remote && keepsRemote) {
      if (!base) omissions.addOmission(getPackageLabel(plan.local), part.object.name);
    } else if (isTextPart(part) && !await hasService(this.adt, "textelements")) {
      omissions.addOmission("text elements, which this release does not serve", part.object.name);
    } else {
      plan.writes.push([part, createImportRewrite(part, text, remote && stored)]);
      return remote !== undefined;
    }
    return false;
  }
}

const createEmptyPlan = (
  local: ImportedObject,
  remote: ObjectContent | undefined,
  remoteRevision: string,
): ImportPlan => ({
  local,
  remote,
  remoteRevision,
  creations: [],
  writes: [],
  descriptions: [],
  conflicts: [],
});

const indexContents = (content: ObjectContent | undefined) =>
  new Map((content ? listContentObjects(content) : []).map(({ object, content }) => [object.uri, content]));

export async function planObjectImport(
  adt: AdtClient,
  local: ImportedObject,
  omissions: Omissions,
): Promise<ImportPlan> {
  const { base, directoryType } = local;
  const contentObjects = listContentObjects(local.content);
  const { object: mainObject } = contentObjects[0]!;
  if (mainObject.type.isPackage && !await hasService(adt, mainObject.type.collection)) {
    // Such a release can neither read nor create a package.
    await assertPackageExists(adt, local.name);
    if (local.paths.size > 0) omissions.addOmission(getPackageLabel(local), local.name);
    return createEmptyPlan(local, undefined, ABSENT_REVISION);
  }
  const isUnedited = Object.entries(local.fileRevisions).every(([suffix, revision]) =>
    base?.fileRevisions[suffix] === revision
  );
  // A draft concerns only an object that the import may write.
  const version = base && isUnedited ? "active" : "inactive";
  const remote = await readRemoteObject(adt, mainObject, version)
    .then((found) => found.content ? found : readRemoteObject(adt, mainObject, "inactive"))
    .catch(ignoreFailureKinds("notFound"));
  const normalized = remote?.content && await normalizeContent(directoryType, remote.content);
  const remoteRevision = computeContentRevision(normalized?.content);
  const plan = createEmptyPlan(local, remote?.content, remoteRevision);
  plan.hasDraft = version === "inactive" && Boolean(remote?.objectsWithDraft.length);
  if (remote && remote.package !== local.package && local.package) {
    omissions.addOmission("move to another package", local.name);
  }

  // A directory without package.devc.xml states no attributes.
  if (remote && local.paths.size === 0) return plan;
  const isUndone = base?.revisionBeforeImport === remoteRevision;
  const baseContents = indexContents(
    base && !isUndone ? (await normalizeContent(directoryType, base.content)).content : undefined,
  );
  const [storedTexts, remoteContents] = [getPartTexts(remote?.content), indexContents(normalized?.content)];
  const planner = new ObjectPlanner(
    adt,
    plan,
    omissions,
    base ? isUnedited && !isUndone : Boolean(mainObject.type.isPackage),
  );
  const localContents = indexContents(local.content);
  for (const { object } of normalized ? listContentObjects(normalized.content) : []) {
    // A member that is new since the last export is not one that the files have dropped.
    if (!localContents.has(object.uri) && (!base || baseContents.has(object.uri))) {
      omissions.addOmission(`deletion of ${object.type.label}`, object.name);
    }
  }
  for (const { object, content } of contentObjects) {
    const versions = { object, content, remote: remoteContents.get(object.uri), base: baseContents.get(object.uri) };
    if (!versions.remote) planner.planCreation(versions);
    planner.planDescription(versions);
    const hasDraft = remote?.objectsWithDraft.some(({ uri }) => uri === object.uri) ?? false;
    for (const part of getParts(object)) {
      if (!await planner.planPart(part, versions, storedTexts.get(part.uri) ?? "", hasDraft)) continue;
      plan.overwritesUnknown ||= !base;
      if (part.name === "main" && part.kind.regenerated) plan.lostAttributes = normalized?.omissions;
    }
  }
  return plan;
}
